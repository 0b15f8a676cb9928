#include <ferrule/module.h>
#include "ledger.h"

#include <ferrule/wrappers.h>

/* ledger.h:16 */
FERRULE_SHARED const FerruleLayout ferrule_layout_entry = FERRULE_C_LAYOUT(entry);

/* ledger.h:16 */
FERRULE_SHARED const FerruleSize ferrule_offset_entry_amount_dd52842293 = __builtin_offsetof(entry, amount);

/* ledger.h:16 */
FERRULE_SHARED const FerruleSize ferrule_offset_entry_kind_f79b4e93a8 = __builtin_offsetof(entry, kind);

/* ledger.h:16 */
FERRULE_INVOKE(ferrule_access_entry_cleared_8bde185c5a) {
    if (ferrule_count == 1) { ferrule_v[0].as_uint = ((entry *)ferrule_v[1].as_pointer)->cleared; return; }
    ((entry *)ferrule_v[1].as_pointer)->cleared = (unsigned int)((unsigned int)ferrule_v[2].as_uint);
}

/* ledger.h:16 */
FERRULE_SHARED const FerruleSize ferrule_offset_entry_code_978573b256 = __builtin_offsetof(entry, code);

/* ledger.h:16 */
FERRULE_SHARED const FerruleSize ferrule_offset_entry_note_852c82fa73 = __builtin_offsetof(entry, note);

/* ledger.h:17 */
FERRULE_SHARED const FerruleLayout ferrule_layout_schedule = FERRULE_C_LAYOUT(schedule);

/* ledger.h:17 */
FERRULE_SHARED const FerruleSize ferrule_offset_schedule_days_b7420ff56a = __builtin_offsetof(schedule, days);

/* ledger.h:17 */
FERRULE_SHARED const FerruleSize ferrule_offset_schedule_count_62c6b91246 = __builtin_offsetof(schedule, count);

FERRULE_INVOKE(ferrule_call_int_7948e897b1) {
    ferrule_v[0].as_int = ((int (*)(int))ferrule_v[2].as_pointer)((int)ferrule_v[1].as_int);
}

FERRULE_SHARED int ferrule_thunk_int_7948e897b1(int ferrule_1) {
    FerruleValue ferrule_v[2];
    ferrule_v[1].as_int = ferrule_1;
    ferrule_api->call_back(ferrule_v);
    return (int)ferrule_v[0].as_int;
}

/* ledger.h:17 */
FERRULE_SHARED const FerruleSize ferrule_offset_schedule_adjust_1b0f43d79b = __builtin_offsetof(schedule, adjust);

/* ledger.h:18 */
FERRULE_SHARED const FerruleLayout ferrule_layout_figure = FERRULE_C_LAYOUT(figure);

/* ledger.h:18 */
FERRULE_SHARED const FerruleSize ferrule_offset_figure_whole_da0fa2ac9b = __builtin_offsetof(figure, whole);

/* ledger.h:18 */
FERRULE_SHARED const FerruleSize ferrule_offset_figure_real_33d9be6401 = __builtin_offsetof(figure, real);

/* ledger.h:19 */
FERRULE_SHARED const FerruleLayout ferrule_layout_page = FERRULE_C_LAYOUT(page);

/* ledger.h:19 */
FERRULE_SHARED const FerruleSize ferrule_offset_page_size_e08346f4fa = __builtin_offsetof(page, size);

/* ledger.h:19 */
FERRULE_SHARED const FerruleSize ferrule_offset_page_items_22775991ab = __builtin_offsetof(page, items);

/* ledger.h:20 */
FERRULE_SHARED const FerruleLayout ferrule_layout_vault = FERRULE_C_LAYOUT(vault);

/* ledger.h:9 */
FERRULE_SHARED const char *const ferrule_value_LEDGER_NAME = LEDGER_NAME;

/* ledger.h:10 */
FERRULE_SHARED const unsigned int ferrule_value_LEDGER_MASK = LEDGER_MASK;

/* ledger.h:11 */
FERRULE_SHARED const double ferrule_value_LEDGER_RATE = LEDGER_RATE;

/* ledger.h:12 */
FERRULE_SHARED const int ferrule_value_LEDGER_PAGES = LEDGER_PAGES;

/* ledger.h:29 */
FERRULE_INVOKE(ferrule_call_ledger_open) {
    ferrule_v[0].as_pointer = (void *)(ledger_open)(ferrule_v[1].as_pointer);
}

/* ledger.h:30 */
FERRULE_INVOKE(ferrule_call_ledger_close) {
    (void)(ledger_close)(ferrule_v[1].as_pointer);
}

/* ledger.h:31 */
FERRULE_INVOKE(ferrule_call_ledger_title) {
    ferrule_v[0].as_pointer = (void *)(ledger_title)(ferrule_v[1].as_pointer);
}

/* ledger.h:32 */
FERRULE_INVOKE(ferrule_call_ledger_add) {
    ferrule_v[0].as_int = (ledger_add)(ferrule_v[1].as_pointer, *(entry *)ferrule_v[2].as_pointer);
}

/* ledger.h:33 */
FERRULE_INVOKE(ferrule_call_ledger_error) {
    ferrule_v[0].as_pointer = (void *)(ledger_error)((int)ferrule_v[1].as_int);
}

/* ledger.h:34 */
FERRULE_INVOKE(ferrule_call_ledger_at) {
    ferrule_v[0].as_pointer = (void *)(ledger_at)(ferrule_v[1].as_pointer, (int)ferrule_v[2].as_int);
}

/* ledger.h:35 */
FERRULE_INVOKE(ferrule_call_ledger_clear) {
    (void)(ledger_clear)(ferrule_v[1].as_pointer);
}

/* ledger.h:36 */
FERRULE_INVOKE(ferrule_call_ledger_merge) {
    (void)(ledger_merge)(ferrule_v[1].as_pointer, ferrule_v[2].as_pointer);
}

FERRULE_INVOKE(ferrule_call_void_171ca7d71c) {
    (void)((void (*)(double))ferrule_v[2].as_pointer)((double)ferrule_v[1].as_double);
}

FERRULE_SHARED void ferrule_thunk_void_171ca7d71c(double ferrule_1) {
    FerruleValue ferrule_v[2];
    ferrule_v[1].as_double = ferrule_1;
    ferrule_api->call_back(ferrule_v);
}

/* ledger.h:37 */
FERRULE_INVOKE(ferrule_call_ledger_watch) {
    (void)(ledger_watch)(ferrule_v[1].as_pointer, ferrule_v[2].as_pointer);
}

FERRULE_INVOKE(ferrule_call_void_27a7e25b78) {
    (void)((void (*)(const double *, int))ferrule_v[3].as_pointer)(ferrule_v[1].as_pointer, (int)ferrule_v[2].as_int);
}

FERRULE_SHARED void ferrule_thunk_void_27a7e25b78(const double *ferrule_1, int ferrule_2) {
    FerruleValue ferrule_v[3];
    ferrule_v[1].as_pointer = (void *)ferrule_1;
    ferrule_v[2].as_int = ferrule_2;
    ferrule_api->call_back(ferrule_v);
}

/* ledger.h:38 */
FERRULE_INVOKE(ferrule_call_ledger_visit) {
    (void)(ledger_visit)(ferrule_v[1].as_pointer, ferrule_v[2].as_pointer);
}

/* ledger.h:39 */
FERRULE_INVOKE(ferrule_call_ledger_amounts) {
    (void)(ledger_amounts)(ferrule_v[1].as_pointer, ferrule_v[2].as_pointer, ferrule_v[3].as_pointer);
}

/* ledger.h:40 */
FERRULE_INVOKE(ferrule_call_ledger_size) {
    ferrule_v[0].as_int = (ledger_size)(ferrule_v[1].as_pointer);
}

/* ledger.h:42 */
FERRULE_INVOKE(ferrule_call_outcome_new) {
    ferrule_v[0].as_pointer = (void *)(outcome_new)();
}

/* ledger.h:43 */
FERRULE_INVOKE(ferrule_call_outcome_free) {
    (void)(outcome_free)(ferrule_v[1].as_pointer);
}

/* ledger.h:44 */
FERRULE_INVOKE(ferrule_call_outcome_code) {
    ferrule_v[0].as_int = (outcome_code)(ferrule_v[1].as_pointer);
}

/* ledger.h:45 */
FERRULE_INVOKE(ferrule_call_outcome_text) {
    ferrule_v[0].as_pointer = (void *)(outcome_text)(ferrule_v[1].as_pointer);
}

/* ledger.h:46 */
FERRULE_INVOKE(ferrule_call_share) {
    ferrule_v[0].as_int = (share)((int)ferrule_v[1].as_int, (int)ferrule_v[2].as_int, ferrule_v[3].as_pointer, ferrule_v[4].as_pointer);
}

/* ledger.h:48 */
FERRULE_INVOKE(ferrule_call_total) {
    ferrule_v[0].as_double = (total)(ferrule_v[1].as_pointer, (unsigned long)ferrule_v[2].as_uint);
}

/* ledger.h:49 */
FERRULE_INVOKE(ferrule_call_last_day) {
    ferrule_v[0].as_int = (last_day)(ferrule_v[1].as_pointer);
}

/* ledger.h:50 */
FERRULE_INVOKE(ferrule_call_is_even) {
    ferrule_v[0].as_int = (_Bool)((is_even)((int)ferrule_v[1].as_int));
}

/* ledger.h:51 */
FERRULE_INVOKE(ferrule_call_pick) {
    ferrule_v[0].as_int = (pick)((int)ferrule_v[1].as_int);
}

/* ledger.h:51 */
FERRULE_INVOKE(ferrule_call_pick_d93facdc61) {
    ferrule_v[0].as_int = (pick)((int)ferrule_v[1].as_int, (int)ferrule_v[2].as_int, (int)ferrule_v[3].as_int);
}

/* ledger.h:52 */
FERRULE_INVOKE(ferrule_call_fail_with) {
    ferrule_v[0].as_int = (fail_with)((int)ferrule_v[1].as_int);
}

/* ledger.h:53 */
FERRULE_INVOKE(ferrule_call_holds_gil) {
    ferrule_v[0].as_int = (holds_gil)();
}

/* ledger.h:54 */
FERRULE_INVOKE(ferrule_call_doubler) {
    ferrule_v[0].as_pointer = (void *)(doubler)();
}

/* ledger.h:55 */
FERRULE_INVOKE(ferrule_call_bump) {
    (void)(bump)(ferrule_v[1].as_pointer);
}

/* ledger.h:56 */
FERRULE_INVOKE(ferrule_call_halve) {
    FERRULE_STORE(ferrule_v[0], long double, (halve)(*(long double *)ferrule_v[1].as_pointer));
}

/* ledger.h:57 */
FERRULE_INVOKE(ferrule_call_from_source) {
    ferrule_v[0].as_int = (from_source)();
}

/* ledger.h:58 */
FERRULE_INVOKE(ferrule_call_from_hidden_source) {
    ferrule_v[0].as_int = (from_hidden_source)();
}

/* ledger.h:59 */
FERRULE_INVOKE(ferrule_call_in_a_later_version) {
    ferrule_v[0].as_int = (in_a_later_version)();
}

/* ledger.h:13 */
FERRULE_INVOKE(ferrule_call_ledger_open_default) {
    ferrule_v[0].as_pointer = (void *)ledger_open_default();
}

/* ledger.h:25 */
FERRULE_SHARED void *ferrule_address_ledgers_open(void) {
    return FERRULE_ADDRESS(ledgers_open);
}

/* ledger.h:26 */
FERRULE_SHARED void *ferrule_address_month_lengths(void) {
    return FERRULE_ADDRESS(month_lengths);
}

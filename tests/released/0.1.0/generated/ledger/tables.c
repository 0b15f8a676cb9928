#include <ferrule/tables.h>

FERRULE_EXTERN const FerruleDatum ferrule_layout_entry;
FERRULE_EXTERN const FerruleDatum ferrule_offset_entry_amount_dd52842293;
FERRULE_EXTERN const FerruleDatum ferrule_offset_entry_kind_f79b4e93a8;
FERRULE_INVOKE(ferrule_access_entry_cleared_8bde185c5a);
FERRULE_EXTERN const FerruleDatum ferrule_offset_entry_code_978573b256;
FERRULE_EXTERN const FerruleDatum ferrule_offset_entry_note_852c82fa73;
FERRULE_EXTERN const FerruleDatum ferrule_layout_schedule;
FERRULE_EXTERN const FerruleDatum ferrule_offset_schedule_days_b7420ff56a;
FERRULE_EXTERN const FerruleDatum ferrule_offset_schedule_count_62c6b91246;
FERRULE_INVOKE(ferrule_call_int_7948e897b1);
FERRULE_EXTERN void ferrule_thunk_int_7948e897b1(void);
FERRULE_EXTERN const FerruleDatum ferrule_offset_schedule_adjust_1b0f43d79b;
FERRULE_EXTERN const FerruleDatum ferrule_layout_figure;
FERRULE_EXTERN const FerruleDatum ferrule_offset_figure_whole_da0fa2ac9b;
FERRULE_EXTERN const FerruleDatum ferrule_offset_figure_real_33d9be6401;
FERRULE_EXTERN const FerruleDatum ferrule_layout_page;
FERRULE_EXTERN const FerruleDatum ferrule_offset_page_size_e08346f4fa;
FERRULE_EXTERN const FerruleDatum ferrule_offset_page_items_22775991ab;
FERRULE_EXTERN const FerruleDatum ferrule_layout_vault;
FERRULE_EXTERN const FerruleDatum ferrule_value_LEDGER_NAME;
FERRULE_EXTERN const FerruleDatum ferrule_value_LEDGER_MASK;
FERRULE_EXTERN const FerruleDatum ferrule_value_LEDGER_RATE;
FERRULE_EXTERN const FerruleDatum ferrule_value_LEDGER_PAGES;
FERRULE_INVOKE(ferrule_call_ledger_open);
FERRULE_INVOKE(ferrule_call_ledger_close);
FERRULE_INVOKE(ferrule_call_ledger_title);
FERRULE_INVOKE(ferrule_call_ledger_add);
FERRULE_INVOKE(ferrule_call_ledger_error);
FERRULE_INVOKE(ferrule_call_ledger_at);
FERRULE_INVOKE(ferrule_call_ledger_clear);
FERRULE_INVOKE(ferrule_call_ledger_merge);
FERRULE_INVOKE(ferrule_call_void_171ca7d71c);
FERRULE_EXTERN void ferrule_thunk_void_171ca7d71c(void);
FERRULE_INVOKE(ferrule_call_ledger_watch);
FERRULE_INVOKE(ferrule_call_void_27a7e25b78);
FERRULE_EXTERN void ferrule_thunk_void_27a7e25b78(void);
FERRULE_INVOKE(ferrule_call_ledger_visit);
FERRULE_INVOKE(ferrule_call_ledger_amounts);
FERRULE_INVOKE(ferrule_call_ledger_size);
FERRULE_INVOKE(ferrule_call_outcome_new);
FERRULE_INVOKE(ferrule_call_outcome_free);
FERRULE_INVOKE(ferrule_call_outcome_code);
FERRULE_INVOKE(ferrule_call_outcome_text);
FERRULE_INVOKE(ferrule_call_share);
FERRULE_INVOKE(ferrule_call_total);
FERRULE_INVOKE(ferrule_call_last_day);
FERRULE_INVOKE(ferrule_call_is_even);
FERRULE_INVOKE(ferrule_call_pick);
FERRULE_INVOKE(ferrule_call_pick_d93facdc61);
FERRULE_INVOKE(ferrule_call_fail_with);
FERRULE_INVOKE(ferrule_call_holds_gil);
FERRULE_INVOKE(ferrule_call_doubler);
FERRULE_INVOKE(ferrule_call_bump);
FERRULE_INVOKE(ferrule_call_halve);
FERRULE_INVOKE(ferrule_call_from_source);
FERRULE_INVOKE(ferrule_call_from_hidden_source);
FERRULE_INVOKE(ferrule_call_in_a_later_version);
FERRULE_INVOKE(ferrule_call_ledger_open_default);
FERRULE_EXTERN void *ferrule_address_ledgers_open(void);
FERRULE_EXTERN void *ferrule_address_month_lengths(void);

FERRULE_EXTERN FerruleClass ferrule_class_entry;
FERRULE_EXTERN FerruleClass ferrule_class_schedule;
FERRULE_EXTERN FerruleClass ferrule_class_figure;
FERRULE_EXTERN FerruleClass ferrule_class_page;
FERRULE_EXTERN FerruleClass ferrule_class_vault;
FERRULE_EXTERN FerruleClass ferrule_class_struct_ledger_4d18398a55;
FERRULE_EXTERN FerruleClass ferrule_class_struct_outcome_3b56440fec;
FERRULE_EXTERN FerruleEnum ferrule_enum_side;
FERRULE_EXTERN FerruleCallbackType ferrule_callback_int_7948e897b1;
FERRULE_EXTERN FerruleCallbackType ferrule_callback_void_171ca7d71c;
FERRULE_EXTERN FerruleCallbackType ferrule_callback_void_a82d81c57d;
FERRULE_EXTERN FerruleSignature ferrule_signature_int_7948e897b1;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_open;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_close;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_title;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_add;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_error;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_at;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_clear;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_merge;
FERRULE_EXTERN FerruleSignature ferrule_signature_void_171ca7d71c;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_watch;
FERRULE_EXTERN FerruleSignature ferrule_signature_void_a82d81c57d;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_visit;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_amounts;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_size;
FERRULE_EXTERN FerruleSignature ferrule_signature_outcome_new;
FERRULE_EXTERN FerruleSignature ferrule_signature_outcome_free;
FERRULE_EXTERN FerruleSignature ferrule_signature_outcome_code;
FERRULE_EXTERN FerruleSignature ferrule_signature_outcome_text;
FERRULE_EXTERN FerruleSignature ferrule_signature_share;
FERRULE_EXTERN FerruleSignature ferrule_signature_total;
FERRULE_EXTERN FerruleSignature ferrule_signature_last_day;
FERRULE_EXTERN FerruleSignature ferrule_signature_is_even;
FERRULE_EXTERN FerruleSignature ferrule_signature_pick;
FERRULE_EXTERN FerruleSignature ferrule_signature_pick_d93facdc61;
FERRULE_EXTERN FerruleSignature ferrule_signature_fail_with;
FERRULE_EXTERN FerruleSignature ferrule_signature_holds_gil;
FERRULE_EXTERN FerruleSignature ferrule_signature_doubler;
FERRULE_EXTERN FerruleSignature ferrule_signature_bump;
FERRULE_EXTERN FerruleSignature ferrule_signature_halve;
FERRULE_EXTERN FerruleSignature ferrule_signature_from_source;
FERRULE_EXTERN FerruleSignature ferrule_signature_from_hidden_source;
FERRULE_EXTERN FerruleSignature ferrule_signature_in_a_later_version;
FERRULE_EXTERN FerruleSignature ferrule_signature_ledger_open_default;
FERRULE_EXTERN const FerruleHandle ferrule_handle_ledger_830d84c4a2;
FERRULE_EXTERN const FerruleStatus ferrule_status_outcome_504dcffbc5;

static FerruleType type0 = {.kind = FERRULE_FLOAT, .name = "double", .size = 8};
static FerruleType type1 = {.kind = FERRULE_SIGNED, .name = "int", .size = 4};
static FerruleType type2 = {.kind = FERRULE_ENUM, .name = "side", .size = 4, .target = &type1, .detail = (void *)&ferrule_enum_side};
static FerruleType type3 = {.kind = FERRULE_UNSIGNED, .name = "unsigned int", .size = 4};
static FerruleType type4 = {.kind = FERRULE_SIGNED, .flags = FERRULE_CHAR, .name = "char", .size = 1};
static FerruleType type5 = {.kind = FERRULE_ARRAY, .name = "char [4]", .target = &type4, .count = 4};
static FerruleType type6 = {.kind = FERRULE_STRING, .name = "const char *", .size = sizeof(void *)};
static FerruleType type7 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST, .name = "const int *", .size = sizeof(void *), .target = &type1};
static FerruleType type8 = {.kind = FERRULE_FUNCTION, .name = "int (int)", .size = sizeof(void *), .detail = (void *)&ferrule_callback_int_7948e897b1};
static FerruleType type9 = {.kind = FERRULE_FLOAT, .name = "float", .size = 4};
static FerruleType type10 = {.kind = FERRULE_SIGNED, .name = "short", .size = 2};
static FerruleType type11 = {.kind = FERRULE_ARRAY, .name = "short []", .target = &type10, .count = -1};
static FerruleType type12 = {.kind = FERRULE_STRING, .name = "const char *", .size = sizeof(void *), .count = 7};
static FerruleType type13 = {.kind = FERRULE_ARRAY, .flags = FERRULE_CONST, .name = "const int [2]", .target = &type1, .count = 2};
static FerruleType type14 = {.kind = FERRULE_RECORD, .name = "ledger", .detail = (void *)&ferrule_class_struct_ledger_4d18398a55};
static FerruleType type15 = {.kind = FERRULE_POINTER, .name = "ledger *", .size = sizeof(void *), .target = &type14};
static FerruleType type16 = {.kind = FERRULE_VOID, .name = "void"};
static FerruleType type17 = {.kind = FERRULE_RECORD, .name = "entry", .detail = (void *)&ferrule_class_entry};
static FerruleType type18 = {.kind = FERRULE_POINTER, .name = "entry *", .size = sizeof(void *), .target = &type17};
static FerruleType type19 = {.kind = FERRULE_FUNCTION, .name = "void (double)", .size = sizeof(void *), .detail = (void *)&ferrule_callback_void_171ca7d71c};
static FerruleType type20 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST, .name = "const double *", .size = sizeof(void *), .target = &type0};
static FerruleType type21 = {.kind = FERRULE_FUNCTION, .name = "void (const double *, int)", .size = sizeof(void *), .detail = (void *)&ferrule_callback_void_a82d81c57d};
static FerruleType type22 = {.kind = FERRULE_POINTER, .name = "double *", .size = sizeof(void *), .target = &type0};
static FerruleType type23 = {.kind = FERRULE_POINTER, .name = "int *", .size = sizeof(void *), .target = &type1};
static FerruleType type24 = {.kind = FERRULE_RECORD, .name = "outcome", .detail = (void *)&ferrule_class_struct_outcome_3b56440fec};
static FerruleType type25 = {.kind = FERRULE_POINTER, .name = "outcome *", .size = sizeof(void *), .target = &type24};
static FerruleType type26 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST, .name = "const outcome *", .size = sizeof(void *), .target = &type24};
static FerruleType type27 = {.kind = FERRULE_UNSIGNED, .flags = FERRULE_SIZE_T, .name = "size_t", .size = 8};
static FerruleType type28 = {.kind = FERRULE_RECORD, .name = "schedule", .detail = (void *)&ferrule_class_schedule};
static FerruleType type29 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST, .name = "const schedule *", .size = sizeof(void *), .target = &type28};
static FerruleType type30 = {.kind = FERRULE_BOOL, .name = "bool", .size = 1};
static FerruleType type31 = {.kind = FERRULE_FLOAT, .name = "long double", .size = 16};

static const FerruleField fields_of_ferrule_class_entry[5] = {
    {.name = "amount", .type = &type0, .offset = (const void *)&ferrule_offset_entry_amount_dd52842293},
    {.name = "kind", .type = &type2, .offset = (const void *)&ferrule_offset_entry_kind_f79b4e93a8},
    {.name = "cleared", .type = &type3, .bits = 1, .access = ferrule_access_entry_cleared_8bde185c5a},
    {.name = "code", .type = &type5, .offset = (const void *)&ferrule_offset_entry_code_978573b256},
    {.name = "note", .type = &type6, .offset = (const void *)&ferrule_offset_entry_note_852c82fa73},
};
FERRULE_HIDDEN FerruleClass ferrule_class_entry = {.qualname = "entry", .key = "entry", .doc = "entry(amount=..., kind=..., cleared=..., code=..., note=...)\n--\n\n", .flags = FERRULE_AGGREGATE | FERRULE_HOLDS_POINTERS, .layout = (const void *)&ferrule_layout_entry, .field_count = 5, .fields = fields_of_ferrule_class_entry};
static const FerruleField fields_of_ferrule_class_schedule[3] = {
    {.name = "days", .type = &type7, .offset = (const void *)&ferrule_offset_schedule_days_b7420ff56a, .length = &fields_of_ferrule_class_schedule[1]},
    {.name = "count", .type = &type1, .offset = (const void *)&ferrule_offset_schedule_count_62c6b91246},
    {.name = "adjust", .type = &type8, .offset = (const void *)&ferrule_offset_schedule_adjust_1b0f43d79b},
};
FERRULE_HIDDEN FerruleClass ferrule_class_schedule = {.qualname = "schedule", .key = "schedule", .doc = "schedule(days=..., count=..., adjust=...)\n--\n\n", .flags = FERRULE_AGGREGATE | FERRULE_HOLDS_POINTERS, .layout = (const void *)&ferrule_layout_schedule, .field_count = 3, .fields = fields_of_ferrule_class_schedule};
static const FerruleField fields_of_ferrule_class_figure[2] = {
    {.name = "whole", .type = &type1, .flags = FERRULE_OVERLAPS, .offset = (const void *)&ferrule_offset_figure_whole_da0fa2ac9b},
    {.name = "real", .type = &type9, .flags = FERRULE_OVERLAPS, .offset = (const void *)&ferrule_offset_figure_real_33d9be6401},
};
FERRULE_HIDDEN FerruleClass ferrule_class_figure = {.qualname = "figure", .key = "figure", .doc = "figure(whole=..., real=...)\n--\n\n", .flags = FERRULE_AGGREGATE | FERRULE_UNION, .layout = (const void *)&ferrule_layout_figure, .field_count = 2, .fields = fields_of_ferrule_class_figure};
static const FerruleField fields_of_ferrule_class_page[2] = {
    {.name = "size", .type = &type1, .offset = (const void *)&ferrule_offset_page_size_e08346f4fa},
    {.name = "items", .type = &type11, .offset = (const void *)&ferrule_offset_page_items_22775991ab},
};
FERRULE_HIDDEN FerruleClass ferrule_class_page = {.qualname = "page", .key = "page", .doc = "page(size=..., items=...)\n--\n\n", .flags = FERRULE_AGGREGATE, .layout = (const void *)&ferrule_layout_page, .field_count = 2, .fields = fields_of_ferrule_class_page};
FERRULE_HIDDEN FerruleClass ferrule_class_vault = {.qualname = "vault", .key = "vault", .doc = "vault()\n--\n\n", .layout = (const void *)&ferrule_layout_vault};
FERRULE_HIDDEN FerruleClass ferrule_class_struct_ledger_4d18398a55 = {.qualname = "ledger", .key = "struct ledger", .doc = "ledger()\n--\n\n", .handle = &ferrule_handle_ledger_830d84c4a2};
FERRULE_HIDDEN FerruleClass ferrule_class_struct_outcome_3b56440fec = {.qualname = "outcome", .key = "struct outcome", .doc = "outcome()\n--\n\n"};
FERRULE_HIDDEN FerruleEnum ferrule_enum_side = {.qualname = "side", .key = "side", .is_signed = 1, .count = 2, .enumerators = (const FerruleEnumerator[]){
    {"DEBIT", 18446744073709551615ull},
    {"CREDIT", 1ull},
}};
static const FerruleVariable ferrule_constant_LEDGER_NAME = {.type = &type12, .flags = FERRULE_READ_ONLY, .value = &ferrule_value_LEDGER_NAME};
static const FerruleVariable ferrule_constant_LEDGER_MASK = {.type = &type3, .flags = FERRULE_READ_ONLY, .value = &ferrule_value_LEDGER_MASK};
static const FerruleVariable ferrule_constant_LEDGER_RATE = {.type = &type0, .flags = FERRULE_READ_ONLY, .value = &ferrule_value_LEDGER_RATE};
static const FerruleVariable ferrule_constant_LEDGER_PAGES = {.type = &type1, .flags = FERRULE_READ_ONLY, .value = &ferrule_value_LEDGER_PAGES};
static const FerruleVariable ferrule_variable_ledgers_open = {.type = &type1, .symbol = "ledgers_open", .address = ferrule_address_ledgers_open};
static const FerruleVariable ferrule_variable_month_lengths = {.type = &type13, .symbol = "month_lengths", .flags = FERRULE_READ_ONLY, .address = ferrule_address_month_lengths};
FERRULE_HIDDEN FerruleSignature ferrule_signature_int_7948e897b1 = {.name = "callback", .prototype = "int (int)", .invoke = ferrule_call_int_7948e897b1, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_open = {.name = "ledger_open", .prototype = "ledger *ledger_open(const char *title)", .symbol = "ledger_open", .invoke = ferrule_call_ledger_open, .count = 1, .required = 1, .result = &type15, .result_length = FERRULE_NONE, .result_handle = &ferrule_handle_ledger_830d84c4a2, .parameters = (const FerruleParameter[]){
    {.name = "title", .type = &type6, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_close = {.name = "ledger_close", .prototype = "void ledger_close(ledger *book)", .symbol = "ledger_close", .invoke = ferrule_call_ledger_close, .count = 1, .required = 1, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_DESTROYED | FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_title = {.name = "title_of", .prototype = "const char *ledger_title(ledger *book)", .symbol = "ledger_title", .invoke = ferrule_call_ledger_title, .count = 1, .required = 1, .result = &type6, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_add = {.name = "ledger_add", .prototype = "int ledger_add(ledger *book, entry item)", .symbol = "ledger_add", .invoke = ferrule_call_ledger_add, .count = 2, .required = 2, .result = &type1, .result_length = FERRULE_NONE, .check = &(const FerruleCheck){.success = FERRULE_LISTED, .count = 1, .codes = (const long long[]){
    (long long)0ull,
}, .drops_result = 1, .message = &ferrule_signature_ledger_error, .message_argument = FERRULE_RESULT}, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "item", .type = &type17, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_error = {.name = "ledger_error", .prototype = "const char *ledger_error(int code)", .symbol = "ledger_error", .invoke = ferrule_call_ledger_error, .count = 1, .required = 1, .result = &type6, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "code", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_at = {.name = "ledger_at", .prototype = "entry *ledger_at(ledger *book, int index)", .symbol = "ledger_at", .invoke = ferrule_call_ledger_at, .count = 2, .required = 2, .result = &type18, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_BORROWED | FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "index", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_clear = {.name = "ledger_clear", .prototype = "void ledger_clear(ledger *book)", .symbol = "ledger_clear", .invoke = ferrule_call_ledger_clear, .count = 1, .required = 1, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_INVALIDATED | FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_merge = {.name = "ledger_merge", .prototype = "void ledger_merge(ledger *book, ledger *other)", .symbol = "ledger_merge", .invoke = ferrule_call_ledger_merge, .count = 2, .required = 2, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "other", .type = &type15, .flags = FERRULE_CONSUMED | FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_void_171ca7d71c = {.name = "callback", .prototype = "void (double)", .invoke = ferrule_call_void_171ca7d71c, .count = 1, .required = 1, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_watch = {.name = "ledger_watch", .prototype = "void ledger_watch(ledger *book, void (*changed)(double))", .symbol = "ledger_watch", .invoke = ferrule_call_ledger_watch, .count = 2, .required = 2, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "changed", .type = &type19, .flags = FERRULE_REPLACE, .length = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_void_a82d81c57d = {.name = "visitor", .prototype = "void (const double *, int)", .invoke = ferrule_call_void_27a7e25b78, .count = 2, .required = 2, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "amounts", .type = &type20, .length = 1, .keeper = FERRULE_NONE},
    {.name = "count", .type = &type1, .role = FERRULE_COUNT, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_visit = {.name = "ledger_visit", .prototype = "void ledger_visit(ledger *book, visitor visit)", .symbol = "ledger_visit", .invoke = ferrule_call_ledger_visit, .count = 2, .required = 2, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "visit", .type = &type21, .flags = FERRULE_TRANSIENT, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_amounts = {.name = "ledger_amounts", .prototype = "void ledger_amounts(ledger *book, double *out, int *count)", .symbol = "ledger_amounts", .invoke = ferrule_call_ledger_amounts, .count = 3, .required = 3, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .flags = FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "out", .type = &type22, .role = FERRULE_OUT, .length = 2, .keeper = FERRULE_NONE},
    {.name = "count", .type = &type23, .role = FERRULE_CAPACITY, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_size = {.name = "ledger_size", .prototype = "int ledger_size(ledger *book)", .symbol = "ledger_size", .invoke = ferrule_call_ledger_size, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type15, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_outcome_new = {.name = "outcome_new", .prototype = "outcome *outcome_new()", .symbol = "outcome_new", .invoke = ferrule_call_outcome_new, .result = &type25, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_outcome_free = {.name = "outcome_free", .prototype = "void outcome_free(outcome *result)", .symbol = "outcome_free", .invoke = ferrule_call_outcome_free, .count = 1, .required = 1, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "result", .type = &type25, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_outcome_code = {.name = "outcome_code", .prototype = "int outcome_code(const outcome *result)", .symbol = "outcome_code", .invoke = ferrule_call_outcome_code, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "result", .type = &type26, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_outcome_text = {.name = "outcome_text", .prototype = "const char *outcome_text(const outcome *result)", .symbol = "outcome_text", .invoke = ferrule_call_outcome_text, .count = 1, .required = 1, .result = &type6, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "result", .type = &type26, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_share = {.name = "share", .prototype = "int share(int amount, int people, int *left, outcome *result)", .symbol = "share", .invoke = ferrule_call_share, .count = 4, .required = 4, .result = &type1, .result_length = FERRULE_NONE, .status = &ferrule_status_outcome_504dcffbc5, .parameters = (const FerruleParameter[]){
    {.name = "amount", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "people", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "left", .type = &type23, .role = FERRULE_OUT, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "result", .type = &type25, .role = FERRULE_STATUS, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_total = {.name = "total", .prototype = "double total(const double *amounts, size_t count)", .symbol = "total", .invoke = ferrule_call_total, .count = 2, .required = 2, .result = &type0, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "amounts", .type = &type20, .length = 1, .keeper = FERRULE_NONE},
    {.name = "count", .type = &type27, .role = FERRULE_COUNT, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_last_day = {.name = "last_day", .prototype = "int last_day(const schedule *plan)", .symbol = "last_day", .invoke = ferrule_call_last_day, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "plan", .type = &type29, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_is_even = {.name = "is_even", .prototype = "int is_even(int number)", .symbol = "is_even", .invoke = ferrule_call_is_even, .count = 1, .required = 1, .result = &type30, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "number", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_pick = {.name = "pick", .prototype = "int pick(int index, ...)", .symbol = "pick", .invoke = ferrule_call_pick, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "index", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_pick_d93facdc61 = {.name = "pick_of_two", .prototype = "int pick(int index, int, int, ...)", .symbol = "pick", .invoke = ferrule_call_pick_d93facdc61, .count = 3, .required = 3, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "index", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "arg2", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "arg3", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_fail_with = {.name = "fail_with", .prototype = "int fail_with(int number)", .symbol = "fail_with", .invoke = ferrule_call_fail_with, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .check = &(const FerruleCheck){.success = FERRULE_NONNEGATIVE, .uses_errno = 1, .message_argument = FERRULE_NONE}, .parameters = (const FerruleParameter[]){
    {.name = "number", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_holds_gil = {.name = "holds_gil", .prototype = "_Bool holds_gil()", .symbol = "holds_gil", .invoke = ferrule_call_holds_gil, .flags = FERRULE_RELEASE_GIL, .result = &type30, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_doubler = {.name = "doubler", .prototype = "int (*doubler())(int)", .symbol = "doubler", .invoke = ferrule_call_doubler, .result = &type8, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_bump = {.name = "bump", .prototype = "void bump(int *number)", .symbol = "bump", .invoke = ferrule_call_bump, .count = 1, .required = 1, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "number", .type = &type23, .flags = FERRULE_NONNULL, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_halve = {.name = "halve", .prototype = "long double halve(long double value)", .symbol = "halve", .invoke = ferrule_call_halve, .count = 1, .required = 1, .result = &type31, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "value", .type = &type31, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_from_source = {.name = "from_source", .prototype = "int from_source()", .symbol = "from_source", .invoke = ferrule_call_from_source, .result = &type1, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_from_hidden_source = {.name = "from_hidden_source", .prototype = "int from_hidden_source()", .symbol = "from_hidden_source", .invoke = ferrule_call_from_hidden_source, .result = &type1, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_in_a_later_version = {.name = "in_a_later_version", .prototype = "int in_a_later_version()", .symbol = "in_a_later_version", .invoke = ferrule_call_in_a_later_version, .result = &type1, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_ledger_open_default = {.name = "ledger_open_default", .prototype = "ledger *ledger_open_default()", .invoke = ferrule_call_ledger_open_default, .result = &type15, .result_length = FERRULE_NONE, .result_handle = &ferrule_handle_ledger_830d84c4a2};
FERRULE_HIDDEN const FerruleHandle ferrule_handle_ledger_830d84c4a2 = {.count = 1, .steps = (FerruleSignature *const[]){
    &ferrule_signature_ledger_close,
}};
FERRULE_HIDDEN const FerruleStatus ferrule_status_outcome_504dcffbc5 = {.create = &ferrule_signature_outcome_new, .destroy = &ferrule_signature_outcome_free, .code = &ferrule_signature_outcome_code, .message = &ferrule_signature_outcome_text};
FERRULE_HIDDEN FerruleCallbackType ferrule_callback_int_7948e897b1 = {.signature = &ferrule_signature_int_7948e897b1, .thunk = ferrule_thunk_int_7948e897b1};
FERRULE_HIDDEN FerruleCallbackType ferrule_callback_void_171ca7d71c = {.signature = &ferrule_signature_void_171ca7d71c, .thunk = ferrule_thunk_void_171ca7d71c};
FERRULE_HIDDEN FerruleCallbackType ferrule_callback_void_a82d81c57d = {.signature = &ferrule_signature_void_a82d81c57d, .thunk = ferrule_thunk_void_27a7e25b78};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_open = {.name = "ledger_open", .doc = "ledger_open($module, /, title)\n--\n\nledger *ledger_open(const char *title)\n\nOpens an empty ledger.", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_open,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_close = {.name = "ledger_close", .doc = "ledger_close($module, /, book)\n--\n\nvoid ledger_close(ledger *book)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_close,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_title_of = {.name = "title_of", .doc = "title_of($module, /, book)\n--\n\nconst char *ledger_title(ledger *book)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_title,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_add = {.name = "ledger_add", .doc = "ledger_add($module, /, book, item)\n--\n\nint ledger_add(ledger *book, entry item)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_add,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_error = {.name = "ledger_error", .doc = "ledger_error($module, /, code)\n--\n\nconst char *ledger_error(int code)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_error,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_at = {.name = "ledger_at", .doc = "ledger_at($module, /, book, index)\n--\n\nentry *ledger_at(ledger *book, int index)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_at,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_clear = {.name = "ledger_clear", .doc = "ledger_clear($module, /, book)\n--\n\nvoid ledger_clear(ledger *book)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_clear,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_merge = {.name = "ledger_merge", .doc = "ledger_merge($module, /, book, other)\n--\n\nvoid ledger_merge(ledger *book, ledger *other)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_merge,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_watch = {.name = "ledger_watch", .doc = "ledger_watch($module, /, book, changed)\n--\n\nvoid ledger_watch(ledger *book, void (*changed)(double))", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_watch,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_visit = {.name = "ledger_visit", .doc = "ledger_visit($module, /, book, visit)\n--\n\nvoid ledger_visit(ledger *book, visitor visit)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_visit,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_amounts = {.name = "ledger_amounts", .doc = "ledger_amounts($module, /, book, count)\n--\n\nvoid ledger_amounts(ledger *book, double *out, int *count)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_amounts,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_size = {.name = "ledger_size", .doc = "ledger_size($module, /, book)\n--\n\nint ledger_size(ledger *book)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_size,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_outcome_new = {.name = "outcome_new", .doc = "outcome_new($module, /)\n--\n\noutcome *outcome_new()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_outcome_new,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_outcome_free = {.name = "outcome_free", .doc = "outcome_free($module, /, result)\n--\n\nvoid outcome_free(outcome *result)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_outcome_free,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_outcome_code = {.name = "outcome_code", .doc = "outcome_code($module, /, result)\n--\n\nint outcome_code(const outcome *result)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_outcome_code,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_outcome_text = {.name = "outcome_text", .doc = "outcome_text($module, /, result)\n--\n\nconst char *outcome_text(const outcome *result)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_outcome_text,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_share = {.name = "share", .doc = "share($module, /, amount, people)\n--\n\nint share(int amount, int people, int *left, outcome *result)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_share,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_total = {.name = "total", .doc = "total($module, /, amounts)\n--\n\ndouble total(const double *amounts, size_t count)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_total,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_last_day = {.name = "last_day", .doc = "last_day($module, /, plan)\n--\n\nint last_day(const schedule *plan)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_last_day,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_is_even = {.name = "is_even", .doc = "is_even($module, /, number)\n--\n\nint is_even(int number)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_is_even,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_pick_of_two = {.name = "pick_of_two", .doc = "pick_of_two($module, /, index, arg2, arg3)\n--\n\nint pick(int index, int, int, ...)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_pick_d93facdc61,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_pick = {.name = "pick", .doc = "pick($module, /, index)\n--\n\nint pick(int index, ...)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_pick,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_fail_with = {.name = "fail_with", .doc = "fail_with($module, /, number)\n--\n\nint fail_with(int number)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_fail_with,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_holds_gil = {.name = "holds_gil", .doc = "holds_gil($module, /)\n--\n\n_Bool holds_gil()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_holds_gil,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_doubler = {.name = "doubler", .doc = "doubler($module, /)\n--\n\nint (*doubler())(int)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_doubler,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_bump = {.name = "bump", .doc = "bump($module, /, number)\n--\n\nvoid bump(int *number)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_bump,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_halve = {.name = "halve", .doc = "halve($module, /, value)\n--\n\nlong double halve(long double value)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_halve,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_from_source = {.name = "from_source", .doc = "from_source($module, /)\n--\n\nint from_source()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_from_source,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_from_hidden_source = {.name = "from_hidden_source", .doc = "from_hidden_source($module, /)\n--\n\nint from_hidden_source()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_from_hidden_source,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_in_a_later_version = {.name = "in_a_later_version", .doc = "in_a_later_version($module, /)\n--\n\nint in_a_later_version()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_in_a_later_version,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_ledger_open_default = {.name = "ledger_open_default", .doc = "ledger_open_default($module, /)\n--\n\nledger *ledger_open_default()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_ledger_open_default,
}};

static FerruleModule module = {.abi_version = FERRULE_ABI_VERSION, .name = "ledger", .doc = "Bindings for ledger, generated by Ferrule.", .namespaces = (FerruleNamespace *const[]){
    0,
}, .classes = (FerruleClass *const[]){
    &ferrule_class_entry,
    &ferrule_class_schedule,
    &ferrule_class_figure,
    &ferrule_class_page,
    &ferrule_class_vault,
    &ferrule_class_struct_ledger_4d18398a55,
    &ferrule_class_struct_outcome_3b56440fec,
    0,
}, .enums = (FerruleEnum *const[]){
    &ferrule_enum_side,
    0,
}, .signatures = (FerruleSignature *const[]){
    &ferrule_signature_int_7948e897b1,
    &ferrule_signature_ledger_open,
    &ferrule_signature_ledger_close,
    &ferrule_signature_ledger_title,
    &ferrule_signature_ledger_add,
    &ferrule_signature_ledger_error,
    &ferrule_signature_ledger_at,
    &ferrule_signature_ledger_clear,
    &ferrule_signature_ledger_merge,
    &ferrule_signature_void_171ca7d71c,
    &ferrule_signature_ledger_watch,
    &ferrule_signature_void_a82d81c57d,
    &ferrule_signature_ledger_visit,
    &ferrule_signature_ledger_amounts,
    &ferrule_signature_ledger_size,
    &ferrule_signature_outcome_new,
    &ferrule_signature_outcome_free,
    &ferrule_signature_outcome_code,
    &ferrule_signature_outcome_text,
    &ferrule_signature_share,
    &ferrule_signature_total,
    &ferrule_signature_last_day,
    &ferrule_signature_is_even,
    &ferrule_signature_pick,
    &ferrule_signature_pick_d93facdc61,
    &ferrule_signature_fail_with,
    &ferrule_signature_holds_gil,
    &ferrule_signature_doubler,
    &ferrule_signature_bump,
    &ferrule_signature_halve,
    &ferrule_signature_from_source,
    &ferrule_signature_from_hidden_source,
    &ferrule_signature_in_a_later_version,
    &ferrule_signature_ledger_open_default,
    0,
}, .parents = (const char *const[]){
    0,
}, .attribute_count = 49, .attributes = (const FerruleAttribute[]){
    {0, "entry", FERRULE_IS_CLASS, 0, &ferrule_class_entry},
    {0, "schedule", FERRULE_IS_CLASS, 0, &ferrule_class_schedule},
    {0, "figure", FERRULE_IS_CLASS, 0, &ferrule_class_figure},
    {0, "page", FERRULE_IS_CLASS, 0, &ferrule_class_page},
    {0, "vault", FERRULE_IS_CLASS, 0, &ferrule_class_vault},
    {0, "ledger", FERRULE_IS_CLASS, 0, &ferrule_class_struct_ledger_4d18398a55},
    {0, "outcome", FERRULE_IS_CLASS, 0, &ferrule_class_struct_outcome_3b56440fec},
    {0, "side", FERRULE_IS_ENUM, 0, &ferrule_enum_side},
    {0, "LEDGER_NAME", FERRULE_IS_CONSTANT, 0, &ferrule_constant_LEDGER_NAME},
    {0, "LEDGER_MASK", FERRULE_IS_CONSTANT, 0, &ferrule_constant_LEDGER_MASK},
    {0, "LEDGER_RATE", FERRULE_IS_CONSTANT, 0, &ferrule_constant_LEDGER_RATE},
    {0, "LEDGER_PAGES", FERRULE_IS_CONSTANT, 0, &ferrule_constant_LEDGER_PAGES},
    {0, "ledger_open", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_open},
    {0, "ledger_close", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_close},
    {0, "title_of", FERRULE_IS_FUNCTION, 0, &ferrule_function_title_of},
    {0, "ledger_add", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_add},
    {0, "ledger_error", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_error},
    {0, "ledger_at", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_at},
    {0, "ledger_clear", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_clear},
    {0, "ledger_merge", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_merge},
    {0, "ledger_watch", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_watch},
    {0, "ledger_visit", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_visit},
    {0, "ledger_amounts", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_amounts},
    {0, "ledger_size", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_size},
    {0, "outcome_new", FERRULE_IS_FUNCTION, 0, &ferrule_function_outcome_new},
    {0, "outcome_free", FERRULE_IS_FUNCTION, 0, &ferrule_function_outcome_free},
    {0, "outcome_code", FERRULE_IS_FUNCTION, 0, &ferrule_function_outcome_code},
    {0, "outcome_text", FERRULE_IS_FUNCTION, 0, &ferrule_function_outcome_text},
    {0, "share", FERRULE_IS_FUNCTION, 0, &ferrule_function_share},
    {0, "total", FERRULE_IS_FUNCTION, 0, &ferrule_function_total},
    {0, "last_day", FERRULE_IS_FUNCTION, 0, &ferrule_function_last_day},
    {0, "is_even", FERRULE_IS_FUNCTION, 0, &ferrule_function_is_even},
    {0, "pick_of_two", FERRULE_IS_FUNCTION, 0, &ferrule_function_pick_of_two},
    {0, "pick", FERRULE_IS_FUNCTION, 0, &ferrule_function_pick},
    {0, "fail_with", FERRULE_IS_FUNCTION, 0, &ferrule_function_fail_with},
    {0, "holds_gil", FERRULE_IS_FUNCTION, 0, &ferrule_function_holds_gil},
    {0, "doubler", FERRULE_IS_FUNCTION, 0, &ferrule_function_doubler},
    {0, "bump", FERRULE_IS_FUNCTION, 0, &ferrule_function_bump},
    {0, "halve", FERRULE_IS_FUNCTION, 0, &ferrule_function_halve},
    {0, "from_source", FERRULE_IS_FUNCTION, 0, &ferrule_function_from_source},
    {0, "from_hidden_source", FERRULE_IS_FUNCTION, 0, &ferrule_function_from_hidden_source},
    {0, "in_a_later_version", FERRULE_IS_FUNCTION, 0, &ferrule_function_in_a_later_version},
    {0, "ledger_open_default", FERRULE_IS_FUNCTION, 0, &ferrule_function_ledger_open_default},
    {0, "ledgers_open", FERRULE_IS_VARIABLE, 0, &ferrule_variable_ledgers_open},
    {0, "month_lengths", FERRULE_IS_CONSTANT, 0, &ferrule_variable_month_lengths},
    {0, "DEBIT", FERRULE_IS_ENUMERATOR, 0, &ferrule_enum_side},
    {0, "CREDIT", FERRULE_IS_ENUMERATOR, 1, &ferrule_enum_side},
    {0, "ledger_print", FERRULE_IS_SKIPPED, 0, "ledger_print is not bound: it takes a va_list, which only C can make"},
    {&ferrule_class_entry, "", FERRULE_IS_MIXIN, 0, "ledger_methods:EntryMethods"},
}};
FERRULE_MODULE(ledger, module)

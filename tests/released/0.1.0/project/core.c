/* The shared library, which another wheel installs. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ledger.h"

struct ledger { char title[16]; entry entries[3]; int size; void (*changed)(double); };
struct outcome { int code; };

int ledgers_open;
const int month_lengths[2] = {31, 28};

ledger *ledger_open(const char *title) {
    ledger *book = calloc(1, sizeof *book);
    strncpy(book->title, title, sizeof book->title - 1);
    ledgers_open++;
    return book;
}
void ledger_close(ledger *book) { ledgers_open--, free(book); }
const char *ledger_title(ledger *book) { return book->title; }
int ledger_add(ledger *book, entry item) {
    if (book->size == 3) return 7;
    book->entries[book->size++] = item;
    if (book->changed) book->changed(item.amount);
    return 0;
}
const char *ledger_error(int code) { return code == 7 ? "the ledger is full" : "unknown"; }
entry *ledger_at(ledger *book, int index) { return &book->entries[index]; }
void ledger_clear(ledger *book) { book->size = 0; }
void ledger_merge(ledger *book, ledger *other) {
    for (int i = 0; i < other->size; i++) ledger_add(book, other->entries[i]);
    ledger_close(other);
}
void ledger_watch(ledger *book, void (*changed)(double)) { book->changed = changed; }
void ledger_amounts(ledger *book, double *out, int *count) {
    if (*count > book->size) *count = book->size;
    for (int i = 0; i < *count; i++) out[i] = book->entries[i].amount;
}
void ledger_visit(ledger *book, visitor visit) {
    double amounts[3];
    int count = 3;
    ledger_amounts(book, amounts, &count);
    visit(amounts, count);
}
int ledger_size(ledger *book) { return book ? book->size : -1; }

outcome *outcome_new(void) { return calloc(1, sizeof(outcome)); }
void outcome_free(outcome *result) { free(result); }
int outcome_code(const outcome *result) { return result->code; }
const char *outcome_text(const outcome *result) { return "nobody to share with"; }
int share(int amount, int people, int *left, outcome *result) {
    result->code = people ? 0 : 3;
    *left = people ? amount % people : 0;
    return people ? amount / people : 0;
}

double total(const double *amounts, size_t count) {
    return count ? amounts[0] + total(amounts + 1, count - 1) : 0;
}
int last_day(const schedule *plan) { return plan->adjust(plan->days[plan->count - 1]); }
int is_even(int number) { return number % 2 == 0; }
int pick(int index, ...) {
    va_list arguments;
    va_start(arguments, index);
    int first = va_arg(arguments, int), second = va_arg(arguments, int);
    va_end(arguments);
    return index ? second : first;
}
int fail_with(int number) { return errno = number, -1; }
static int twice(int number) { return 2 * number; }
int (*doubler(void))(int) { return twice; }
void bump(int *number) { ++*number; }
long double halve(long double value) { return value / 2; }

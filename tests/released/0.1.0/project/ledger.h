#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif

#define LEDGER_NAME "ledger"
#define LEDGER_MASK (1u << 31)
#define LEDGER_RATE 0.25
#define LEDGER_PAGES PAGES
#define ledger_open_default() ledger_open(LEDGER_NAME)

typedef enum { DEBIT = -1, CREDIT = 1 } side;
typedef struct { double amount; side kind; unsigned cleared : 1; char code[4]; const char *note; } entry;
typedef struct { const int *days; int count; int (*adjust)(int); } schedule;
typedef union { int whole; float real; } figure;
typedef struct { int size; short items[]; } page;
typedef struct { int secret; } vault;
typedef struct ledger ledger;
typedef struct outcome outcome;
typedef void (*visitor)(const double *amounts, int count);

extern int ledgers_open;
extern const int month_lengths[2];

/** Opens an empty ledger. */
ledger *ledger_open(const char *title);
void ledger_close(ledger *book);
const char *ledger_title(ledger *book);
int ledger_add(ledger *book, entry item);
const char *ledger_error(int code);
entry *ledger_at(ledger *book, int index);
void ledger_clear(ledger *book);
void ledger_merge(ledger *book, ledger *other);
void ledger_watch(ledger *book, void (*changed)(double));
void ledger_visit(ledger *book, visitor visit);
void ledger_amounts(ledger *book, double *out, int *count);
int ledger_size(ledger *book);

outcome *outcome_new(void);
void outcome_free(outcome *result);
int outcome_code(const outcome *result);
const char *outcome_text(const outcome *result);
int share(int amount, int people, int *left, outcome *result);

double total(const double *amounts, size_t count);
int last_day(const schedule *plan);
int is_even(int number);
int pick(int index, ...);
int fail_with(int number);
bool holds_gil(void);
int (*doubler(void))(int);
void bump(int *number);
long double halve(long double value);
int from_source(void);
int from_hidden_source(void);
int in_a_later_version(void);
int ledger_debug(void);
int ledger_print(const char *format, va_list arguments);

#ifdef __cplusplus
}
#endif

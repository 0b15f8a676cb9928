int required(int *first, int *second) __attribute__((nonnull(1)));
int *never_null(void) __attribute__((returns_nonnull));
int old(void) __attribute__((deprecated("use required")));
int relabelled(void) __asm__("other_symbol");
_Noreturn void stop(void);
int unprototyped();
static inline int defined_here(int x) { return x + 1; }

/* C has no exceptions, so a failed `assert`, or a rule's expression with no value, jumps out. */
#include "private.h"

__thread Landing *current_landing __attribute__((tls_model("initial-exec")));

NEVER_INLINE int c_guard(FerruleInvoke invoke, FerruleValue *values, int count) {
    Landing landing, *volatile outer = current_landing;
    if (sigsetjmp(landing.place, 0)) {
        current_landing = outer;
        return 1;
    }
    current_landing = &landing;
    invoke(values, count);
    current_landing = outer;
    return 0;
}

void c_fail(FerruleThrown thrown, const char *message) {
    if (!current_landing) return;
    note_exception(thrown, message, 0, NULL);
    siglongjmp(current_landing->place, 1);
}

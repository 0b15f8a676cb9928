/* Calls native code, and gives up the GIL if it may call back or has a rule that says so. */
#include "private.h"

__thread Frame *current_frame __attribute__((tls_model("initial-exec")));

Py_ssize_t calls_in_flight;

static NEVER_INLINE Outcome run_unlocked(FerruleGuard guard, FerruleInvoke invoke,
                                         FerruleValue *values, int count) {
    Frame frame = {NULL, NULL}, *outer = current_frame;
    int threw = 0;
    current_frame = &frame;
    calls_in_flight++;
    frame.thread = PyEval_SaveThread();
    if (guard) threw = guard(invoke, values, count);
    else invoke(values, count);
    PyEval_RestoreThread(frame.thread);
    calls_in_flight--;
    current_frame = outer;
    int error_number = errno;
    if (threw) native_raise();
    error_give(frame.error);
    if (UNLIKELY(atomic_load_explicit(&queued_actions, memory_order_relaxed)))
        release_queued_objects();
    errno = error_number;
    return threw ? NATIVE_THREW : frame.error ? NATIVE_CALLBACK_FAILED : NATIVE_RETURNED;
}

Outcome native_run(Module *module, FerruleInvoke invoke, FerruleValue *values, int count,
                   unsigned flags) {
    FerruleGuard guard = flags & FERRULE_MAY_THROW ? module->description->guard : NULL;
    if (module->live_callbacks || (flags & FERRULE_RELEASE_GIL))
        return run_unlocked(guard, invoke, values, count);
    if (!guard) invoke(values, count);
    else if (guard(invoke, values, count)) return native_raise(), NATIVE_THREW;
    return NATIVE_RETURNED;
}

void module_count_callbacks(Module *module, Py_ssize_t change) {
    Module *each = module;
    do __atomic_store_n(&each->live_callbacks, each->live_callbacks + change, __ATOMIC_RELAXED);
    while ((each = each->relative) != module);
}

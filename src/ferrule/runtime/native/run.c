/* Calls native code, and gives up the GIL if it may call back or has a rule that says so. */
#include "private.h"

__thread Frame *current_frame __attribute__((tls_model("initial-exec")));

const Watcher *watcher;

Py_ssize_t calls_in_flight;

bool calls_need_exit;

enum { LEFT = -1 }; /* beside what a guard gives */

static int run(FerruleGuard guard, FerruleInvoke invoke, FerruleValue *values, int count) {
    return guard ? guard(invoke, values, count) : (invoke(values, count), 0);
}

static NEVER_INLINE int run_with_exit(Frame *frame, FerruleGuard guard, FerruleInvoke invoke,
                                      FerruleValue *values, int count) {
    sigjmp_buf exit;
    Landing *volatile landing = current_landing;
    if (sigsetjmp(exit, 0)) return current_landing = landing, LEFT;
    frame->exit = &exit;
    return run(guard, invoke, values, count);
}

bool is_in_call(void) {
    return current_frame;
}

void leave_call(const char *callback_type) {
    Frame *frame = current_frame;
    if (!frame || !frame->exit) return;
    frame->left_by = callback_type;
    siglongjmp(*frame->exit, 1);
}

static NEVER_INLINE Outcome run_unlocked(FerruleGuard guard, FerruleInvoke invoke,
                                         FerruleValue *values, int count) {
    Stack *stack = LIKELY(own_stack) ? own_stack : stack_register();
    bool in_callback = stack->calls++ || unawaited_visits;
    JumpWatch watch;
    Frame frame = {.unusual = in_callback || watcher || PyErr_Occurred()}, *outer = current_frame;
    current_frame = &frame;
    calls_in_flight++;
    if (UNLIKELY(in_callback)) jump_watch(frame.watch = &watch, stop_before_jump, &frame);
    bool needs_exit = calls_need_exit;
    frame.thread = PyEval_SaveThread();
    int threw = UNLIKELY(needs_exit) ? run_with_exit(&frame, guard, invoke, values, count)
                                     : run(guard, invoke, values, count);
    if (UNLIKELY(current_frame != &frame)) stop_after_jump(); /* one that no watch could see */
    if (UNLIKELY(in_callback)) jump_unwatch(&watch);
    int error_number = errno;
    PyEval_RestoreThread(frame.thread);
    calls_in_flight--;
    current_frame = outer;
    const char *ceiling = --stack->calls ? __builtin_frame_address(0) : stack->high;
    if (UNLIKELY(stack->lowest_lent) && (uintptr_t)stack->lowest_lent < (uintptr_t)ceiling)
        stack->close_below(stack, ceiling);
    if (UNLIKELY(threw > 0)) native_raise();
    else if (UNLIKELY(threw == LEFT) && !frame.error)
        raise_ferrule("Error", "the NoReturn callback `%s` had to raise an exception, and did not",
                      frame.left_by);
    if (UNLIKELY(frame.error)) error_give(frame.error);
    if (UNLIKELY(atomic_load_explicit(&queued_actions, memory_order_relaxed)))
        release_queued_objects();
    errno = error_number;
    return threw ? NATIVE_THREW : frame.error ? NATIVE_CALLBACK_FAILED : NATIVE_RETURNED;
}

Outcome native_run(Module *module, FerruleInvoke invoke, FerruleValue *values, int count,
                   unsigned flags) {
    FerruleGuard guard = guard_for(module, flags);
    if (module->live_callbacks || (flags & FERRULE_RELEASE_GIL))
        return run_unlocked(guard, invoke, values, count);
    if (run_in_turn(guard, invoke, values, count)) return native_raise(), NATIVE_THREW;
    return NATIVE_RETURNED;
}

void module_count_callbacks(Module *module, Py_ssize_t change) {
    Module *each = module;
    do __atomic_store_n(&each->live_callbacks, each->live_callbacks + change, __ATOMIC_RELAXED);
    while ((each = each->relative) != module);
}

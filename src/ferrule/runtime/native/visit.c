/* Enters Python from native code, on any thread, for as long as the interpreter runs. */
#include "private.h"

/* Python ends any other thread that asks for the GIL while it shuts down, in the middle of whatever
 * native frames that thread has. So from the first sign of exit, other threads are turned away. */
static atomic_int phase;
enum { RUNNING, EXITING, GONE };
static pthread_t exiting_thread;
static atomic_long visitors;

static bool admit(void) {
    visitors++;
    if (LIKELY(phase == RUNNING) ||
        (phase == EXITING && pthread_equal(pthread_self(), exiting_thread)))
        return true;
    visitors--;
    return false;
}

static NEVER_INLINE void begin_unusually(Visit *visit) {
    Frame *frame = visit->frame;
    if (visit->resumes) PyEval_RestoreThread(frame->thread);
    else visit->state = PyGILState_Ensure();
    lock_enter(&visit->lock);
    visit->interrupted = error_take();
    if (watcher) visit->watch = watcher->pause();
    if (!frame) unawaited_visits++;
    /* A greenlet may put this stack aside while Python runs, so nothing may point into it. */
    if (frame && frame->watch) jump_unwatch(frame->watch);
    if (frame) frame_check_patience(frame);
}

static NEVER_INLINE void end_unusually(Visit *visit) {
    Frame *frame = visit->frame;
    if (watcher) watcher->resume(visit->watch);
    error_give(visit->interrupted);
    if (frame && frame->watch) jump_watch(frame->watch, stop_before_jump, frame);
    if (!frame && --unawaited_visits == 0) remind_of_interrupt();
    lock_leave(&visit->lock);
    if (visit->resumes) PyEval_SaveThread();
    else PyGILState_Release(visit->state);
}

bool visit_begin(Visit *visit) {
    if (!admit()) return false;
    visit->error_number = *(visit->error_place = &errno);
    Frame *frame = visit->frame = current_frame;
    current_frame = NULL;
    visit->landing = current_landing;
    current_landing = NULL;
    /* Native code may have taken the GIL by other means since the call gave it up. */
    visit->resumes = frame && PyThreadState_GetUnchecked() != frame->thread;
    visit->usual = visit->resumes && !frame->unusual;
    if (LIKELY(visit->usual)) PyEval_RestoreThread(frame->thread), lock_enter(&visit->lock);
    else begin_unusually(visit);
    return true;
}

void visit_end(Visit *visit) {
    if (LIKELY(visit->usual)) lock_leave(&visit->lock), PyEval_SaveThread();
    else end_unusually(visit);
    current_frame = visit->frame;
    current_landing = visit->landing;
    visitors--;
    *visit->error_place = visit->error_number;
}

/* A thread that Python has never seen does not wait for the GIL to drop a reference: whoever holds
 * the GIL may be joining it. */
struct Queued {
    struct Queued *next;
    void (*action)(void *);
    void *argument;
} * _Atomic queued_actions;

void release_queued_objects(void) {
    if (LIKELY(!atomic_load_explicit(&queued_actions, memory_order_relaxed))) return;
    PyObject *interrupted = error_take();
    for (struct Queued *next, *each = atomic_exchange(&queued_actions, NULL); each; each = next) {
        next = each->next;
        each->action(each->argument);
        free(each);
    }
    error_give(interrupted);
}

static void release_queue(void *unused UNUSED) {
    release_queued_objects();
}

static int run_queue(void *unused UNUSED) {
    run_locked(release_queue, NULL, NULL);
    return 0;
}

static void run_visiting(void *argument) {
    struct Queued *queued = argument;
    Visit visit;
    if (visit_begin(&visit)) {
        queued->action(queued->argument);
        visit_end(&visit);
    }
    free(queued);
}

void run_with_python(void (*action)(void *), void *argument) {
    if (!admit()) return;
    Visit visit;
    /* Python code has dropped something, such as the array that a DLPack export became. */
    bool must_not_wait = FREE_THREADED && PyThreadState_GetUnchecked();
    struct Queued *queued =
        must_not_wait || !PyGILState_GetThisThreadState() ? malloc(sizeof *queued) : NULL;
    if (queued && must_not_wait) {
        *queued = (struct Queued){NULL, action, argument};
        run_locked(run_visiting, queued, NULL);
    } else if (queued) {
        struct Queued *first = queued_actions;
        do *queued = (struct Queued){first, action, argument};
        while (!atomic_compare_exchange_weak(&queued_actions, &first, queued));
        if (!first) Py_AddPendingCall(run_queue, NULL);
    } else if (visit_begin(&visit)) {
        action(argument);
        visit_end(&visit);
    }
    visitors--;
}

static void drop(void *object) {
    unwinding_end(object);
    Py_DECREF(object);
}

void release_object(PyObject *object) {
    if (object) run_with_python(drop, object);
}

static PyObject *begin_exit(PyObject *self UNUSED, PyObject *unused UNUSED) {
    enum { PATIENCE_MILLISECONDS = 2000 };
    exiting_thread = pthread_self();
    phase = EXITING;
    native_turns_stay_in_python(); /* where finalization waits for them */
    Py_BEGIN_ALLOW_THREADS
    for (int waited = 0; visitors > 0 && waited < PATIENCE_MILLISECONDS; waited++) usleep(1000);
    Py_END_ALLOW_THREADS
    Lock lock;
    if (lock_enter_within(&lock, PATIENCE_MILLISECONDS)) {
        release_queued_objects();
        lock_leave(&lock);
    }
    Py_RETURN_NONE;
}

static void end_exit(void) {
    phase = GONE;
}
static void forget_visitors(void) {
    visitors = 0;
}

int native_ready(void) {
    static PyMethodDef definition = {"begin_exit", begin_exit, METH_NOARGS, NULL};
    pthread_atfork(NULL, NULL, forget_visitors);
    Py_AtExit(end_exit);
    PyObject *result = python_call("atexit", "register", "(N)", PyCFunction_New(&definition, NULL));
    Py_XDECREF(result);
    return result ? 0 : -1;
}

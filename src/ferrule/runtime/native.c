/* Leaving Python for native code, and entering it again from any thread. */
#include "runtime.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

/* A native call in flight, which takes the exceptions of the callbacks that run beneath it. */
typedef struct Frame {
    PyObject *error;
    PyThreadState *thread; /* what it gave up with the GIL */
} Frame;

static __thread Frame *current_frame __attribute__((tls_model("initial-exec")));

static __thread struct Thrown {
    FerruleThrown kind;
    int code;
    char *message;
    PyObject *python;
} thrown;

void note_exception(FerruleThrown kind, const char *message, int code, PyObject *python) {
    Visit visit;
    free(thrown.message);
    thrown = (struct Thrown){kind, code, message ? strdup(message) : NULL, NULL};
    if (!python || !visit_begin(&visit)) return;
    thrown.python = Py_NewRef(python);
    visit_end(&visit);
}

char *describe_error(PyObject *error) {
    Visit visit;
    if (!error || !visit_begin(&visit)) return NULL;
    PyObject *text = PyUnicode_FromFormat("%s: %S", Py_TYPE(error)->tp_name, error);
    const char *encoded = text ? PyUnicode_AsUTF8(text) : NULL;
    char *copy = strdup(encoded ? encoded : Py_TYPE(error)->tp_name);
    PyErr_Clear();
    Py_XDECREF(text);
    visit_end(&visit);
    return copy;
}

static PyObject *exception_for(FerruleThrown kind) {
    switch (kind) {
    case FERRULE_THREW_MEMORY: return PyExc_MemoryError;
    case FERRULE_THREW_VALUE: return PyExc_ValueError;
    case FERRULE_THREW_INDEX: return PyExc_IndexError;
    case FERRULE_THREW_OVERFLOW: return PyExc_OverflowError;
    case FERRULE_THREW_ARITHMETIC: return PyExc_ArithmeticError;
    case FERRULE_THREW_TYPE: return PyExc_TypeError;
    case FERRULE_THREW_OS: return PyExc_OSError;
    case FERRULE_THREW_ASSERTION: return PyExc_AssertionError;
    default: return PyExc_RuntimeError;
    }
}

void native_raise(void) {
    struct Thrown caught = thrown;
    thrown = (struct Thrown){0};
    const char *text = caught.message ? caught.message : "a C++ exception of unknown type";
    PyObject *message = caught.python ? NULL : text_decode(text, strlen(text));
    free(caught.message);
    if (!message) error_give(caught.python);
    else if (caught.kind == FERRULE_THREW_OS)
        error_give(PyObject_CallFunction(PyExc_OSError, "iO", caught.code, message));
    else PyErr_SetObject(exception_for(caught.kind), message);
    Py_XDECREF(message);
}

static NEVER_INLINE Outcome run_unlocked(FerruleGuard guard, FerruleInvoke invoke,
                                         FerruleValue *values, int count) {
    Frame frame = {NULL, NULL}, *outer = current_frame;
    int threw = 0;
    current_frame = &frame;
    frame.thread = PyEval_SaveThread();
    if (guard) threw = guard(invoke, values, count);
    else invoke(values, count);
    PyEval_RestoreThread(frame.thread);
    current_frame = outer;
    int error_number = errno;
    if (threw) native_raise();
    error_give(frame.error);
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

bool visit_begin(Visit *visit) {
    if (!admit()) return false;
    visit->error_number = errno;
    Frame *frame = visit->frame = current_frame;
    /* Native code may have taken the GIL by other means since the call gave it up. */
    visit->resumes = frame && _PyThreadState_UncheckedGet() != frame->thread;
    if (LIKELY(visit->resumes)) PyEval_RestoreThread(frame->thread);
    else visit->state = PyGILState_Ensure();
    current_frame = NULL;
    visit->interrupted = UNLIKELY(PyErr_Occurred()) ? error_take() : NULL;
    return true;
}

void visit_carry_error(Visit *visit, PyObject *culprit) {
    if (!visit->frame) PyErr_WriteUnraisable(culprit);
    else if (visit->frame->error) PyErr_Clear(); /* most likely a consequence of the first */
    else visit->frame->error = error_take();
}

void visit_end(Visit *visit) {
    if (UNLIKELY(visit->interrupted)) error_give(visit->interrupted);
    current_frame = visit->frame;
    if (LIKELY(visit->resumes)) PyEval_SaveThread();
    else PyGILState_Release(visit->state);
    visitors--;
    errno = visit->error_number;
}

/* A thread that Python has never seen does not wait for the GIL to drop a reference: whoever holds
 * the GIL may be joining it. */
static struct Queued {
    struct Queued *next;
    void (*action)(void *);
    void *argument;
} * _Atomic queue;

void release_queued_objects(void) {
    if (LIKELY(!atomic_load_explicit(&queue, memory_order_relaxed))) return;
    PyObject *interrupted = error_take();
    for (struct Queued *next, *each = atomic_exchange(&queue, NULL); each; each = next) {
        next = each->next;
        each->action(each->argument);
        free(each);
    }
    error_give(interrupted);
}

static int run_queue(void *unused UNUSED) {
    release_queued_objects();
    return 0;
}

void run_with_python(void (*action)(void *), void *argument) {
    if (!admit()) return;
    Visit visit;
    struct Queued *queued = PyGILState_GetThisThreadState() ? NULL : malloc(sizeof *queued);
    if (queued) {
        struct Queued *first = queue;
        do *queued = (struct Queued){first, action, argument};
        while (!atomic_compare_exchange_weak(&queue, &first, queued));
        if (!first) Py_AddPendingCall(run_queue, NULL);
    } else if (visit_begin(&visit)) {
        action(argument);
        visit_end(&visit);
    }
    visitors--;
}

static void drop(void *object) {
    Py_DECREF(object);
}

void release_object(PyObject *object) {
    if (object) run_with_python(drop, object);
}

static PyObject *begin_exit(PyObject *self UNUSED, PyObject *unused UNUSED) {
    enum { PATIENCE_MILLISECONDS = 2000 };
    exiting_thread = pthread_self();
    phase = EXITING;
    Py_BEGIN_ALLOW_THREADS
    for (int waited = 0; visitors > 0 && waited < PATIENCE_MILLISECONDS; waited++) usleep(1000);
    Py_END_ALLOW_THREADS
    release_queued_objects();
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

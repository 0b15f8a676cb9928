/* Says why the process ends, where nothing can save it. */
#include "private.h"

void print_fatal(const char *reason, PyObject *error) {
    Visit visit;
    fprintf(stderr, "Ferrule: %s\n", reason);
    if (!error || !visit_begin(&visit)) return;
    PyObject *traceback = PyException_GetTraceback(error);
    PyErr_Display((PyObject *)Py_TYPE(error), error, traceback);
    Py_XDECREF(traceback);
    visit_end(&visit);
}

/* The Python exceptions that C++ holds, newest first, guarded by the GIL. The list borrows C++'s
 * references, so an exception leaves it just before that reference is dropped. */
static struct Unwinding {
    PyObject *error;
    pthread_t thread;
    struct Unwinding *next;
} *_Atomic unwinding;

typedef void (*Terminate)(void);
static Terminate earlier_terminate;

/* Prints this thread's exception, or else another's: a std::future passes them between threads. */
static void on_terminate(void) {
    Visit visit;
    if (unwinding && visit_begin(&visit)) {
        release_queued_objects();
        struct Unwinding *found = unwinding;
        while (found && !pthread_equal(found->thread, pthread_self())) found = found->next;
        if (!found) found = unwinding;
        PyObject *error = found ? Py_NewRef(found->error) : NULL;
        if (error)
            print_fatal("C++ is ending the process, while it holds this exception from a Python "
                        "callback. No exception may leave a native thread, a destructor or a "
                        "noexcept function: catch it in the callback, or add an OnError rule.",
                        error);
        visit_end(&visit);
    }
    if (earlier_terminate) earlier_terminate();
    abort();
}

static void hook_terminate(Module *module) {
    static bool hooked;
    if (hooked) return;
    Terminate (*set_terminate)(Terminate) = (Terminate(*)(Terminate))library_symbol(
        module->library, "_ZSt13set_terminatePFvvE");
    if ((hooked = set_terminate)) earlier_terminate = set_terminate(on_terminate);
}

void unwinding_begin(Module *module, PyObject *error) {
    hook_terminate(module);
    struct Unwinding *self = malloc(sizeof *self);
    if (!self) return;
    *self = (struct Unwinding){error, pthread_self(), unwinding};
    unwinding = self;
}

void unwinding_end(PyObject *object) {
    if (LIKELY(!unwinding)) return;
    struct Unwinding *before = NULL, *self = unwinding;
    for (; self && self->error != object; self = self->next) before = self;
    if (self && before) before->next = self->next;
    else if (self) unwinding = self->next;
    free(self);
}

#define JUMPED                                                                                    \
    "native code is leaving a Python callback with longjmp, as Lua's errors do. Python cannot "   \
    "survive that. In a callback, call no function that may jump out of it: return a failure, "   \
    "or raise, with a NoReturn rule if the library must not go on"

void stop_before_jump(void *frame) {
    if (!Py_IsInitialized()) return; /* it is no jump: Python is ending this thread */
    if (PyThreadState_GetUnchecked() != ((Frame *)frame)->thread)
        PyEval_RestoreThread(((Frame *)frame)->thread);
    (Py_FatalError)(JUMPED);
}

void stop_after_jump(void) {
    print_fatal(JUMPED, NULL);
    abort();
}

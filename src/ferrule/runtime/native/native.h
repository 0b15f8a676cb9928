/* Crossing between Python and native code: the GIL, threads, exceptions and exit. */
#pragma once
#include "support/support.h"

typedef struct Module Module;

struct Module {
    PyModuleDef definition;
    FerruleModule *description;
    PyObject *name;
    PyObject *contents;        /* its attributes, for when it is imported again */
    PyObject *parents;         /* a list of the modules that it inherits */
    Py_ssize_t live_callbacks; /* in its whole family */
    Module *relative;          /* the next in a ring of the modules that inheritance connects */
    void *library;             /* for dlsym */
};

/* Reads a member that abi.h gained in `version`: zero if the module that holds it is older. A hot
 * path reads a copy, made when its Prepared, Class or Field is set up. */
#define SINCE(version, module, member) \
    ((module)->description->abi_version >= (version) ? (member) : (__typeof__(member))0)

typedef enum Outcome {
    NATIVE_RETURNED,
    NATIVE_THREW = -1,           /* there is no result */
    NATIVE_CALLBACK_FAILED = -2, /* there is a result, and an exception */
} Outcome;

/* Python, entered from native code on any thread. */
typedef struct Visit {
    bool resumes; /* the thread of the call in flight, so `state` is not used */
    PyGILState_STATE state;
    struct Frame *frame;
    PyObject *interrupted;
    int error_number;
} Visit;

/* ---- visit.c ---- */
bool visit_begin(Visit *visit); /* false when Python is shutting down */
void visit_carry_error(Visit *visit, PyObject *culprit); /* to the call in flight, or unraisable */
void visit_end(Visit *visit);
/* From any thread, with or without the GIL. On a library's own thread these are queued. */
void run_with_python(void (*action)(void *), void *argument);
void release_object(PyObject *object);
void release_queued_objects(void);
int native_ready(void);

/* ---- run.c ---- */
extern Py_ssize_t calls_in_flight; /* without the GIL, so that Python code can run meanwhile */
/* Runs native code: through the module's guard, and without the GIL while callbacks are live. */
Outcome native_run(Module *module, FerruleInvoke invoke, FerruleValue *values, int count,
                   unsigned signature_flags);
void module_count_callbacks(Module *module, Py_ssize_t change);

/* ---- exceptions.c ---- */
void native_raise(void); /* what the guard has just caught */
void note_exception(FerruleThrown thrown, const char *message, int code, PyObject *python);
char *describe_error(PyObject *error); /* from any thread; the caller frees it */

static inline bool module_has_symbol(Module *module, const char *symbol) {
    return library_has_symbol(&module->library, module->description, symbol);
}

/* Python functions that native code calls, and the reverse. Part of runtime.h. */

/* ---- trampoline.c: the only code that depends on the processor. It does not use Python. ---- */
#include "trampoline.h"

/* ---- callback.c ---- */

int function_rank(const FerruleType *type, PyObject *object);
int function_pass(Call *call, const FerruleType *type, PyObject *object, void **address);
void callbacks_keep_for_good(Pointer *holder); /* those that it pins */
/* For a std::function; `type` is its FERRULE_FUNCTION. `call` holds it until the call ends, so
 * every native copy, the first too, uses retain_callback() and release_callback(). */
FerruleCallback *callback_hold(Call *call, const FerruleType *type, PyObject *callable);
PyObject *callback_callable(FerruleCallback *callback); /* borrowed; NULL once it is released */
void retain_callback(FerruleCallback *callback);
void release_callback(FerruleCallback *callback);
int callbacks_ready(PyObject *module);

/* ---- function_pointer.c ---- */

PyObject *function_receive(const FerruleType *type, void *address);
/* A callable over `callee`, as call_with() takes it. It keeps `owner`, which may be NULL. */
PyObject *native_function_new(const FerruleType *type, void *callee, PyObject *owner);
/* The callee of such a callable if it suits `type` (any type when NULL), or else NULL. */
void *native_function_callee(PyObject *object, const FerruleType *type);
int native_function_require_open(PyObject *object); /* for such a callable: ReferenceError */
int function_pointers_ready(PyObject *module);

/* ---- upcall.c ---- */

struct FerruleCallback {
    PyObject_HEAD
    PyObject *callable; /* NULL once it is released */
    Prepared *prepared;
    Slot *slot;        /* NULL for a std::function */
    PyObject *key;     /* in `prepared->callbacks` */
    PyObject *results; /* what it returned pointers into */
    Py_ssize_t copies; /* native ones, which share one reference */
    bool permanent;    /* holds a reference to itself */
    bool transient;    /* its slot may be used again */
};

int call_back(FerruleValue *values);
int call_held(FerruleCallback *callback, FerruleValue *values, PyObject **error);
int call_override(PyObject **link, FerruleSignature *signature, FerruleValue *values,
                  PyObject **error);

/* ---- subclass.c ---- */

/* Room for the object that __init__ constructs: a FerruleSubclass, if `overridable` and there is
 * one. */
int subclass_allocate(Pointer *root, bool overridable);
int subclass_link(Pointer *root); /* once its FerruleSubclass is constructed */
void subclass_unlink(Pointer *root);
void subclass_destroyed(PyObject **link);

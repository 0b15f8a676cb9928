/* Python functions that native code calls, and native function pointers that Python calls. */
#pragma once
#include "call/call.h"

/* ---- callback.c ---- */
/* For a std::function; `type` is its FERRULE_FUNCTION. `call` holds it until the call ends, so
 * every native copy, the first too, uses retain_callback() and release_callback(). */
FerruleCallback *callback_hold(Call *call, const FerruleType *type, PyObject *callable);
PyObject *callback_callable(FerruleCallback *callback); /* borrowed; NULL once it is released */
void retain_callback(FerruleCallback *callback);
void release_callback(FerruleCallback *callback);
int callbacks_ready(PyObject *module);

/* ---- function_pointer.c ---- */
/* A callable over `callee`, as call_with() takes it. It keeps `owner`, which may be NULL. */
PyObject *native_function_new(const FerruleType *type, void *callee, PyObject *owner);
/* What a field of a table of functions points to. `object` is the part of `table` that has it. */
PyObject *entry_receive(Pointer *table, char *object, const Field *field);
int native_function_require_open(PyObject *object); /* for such a callable: ReferenceError */
extern PyTypeObject NativeFunctionType;

/* ---- upcall.c ---- */
int call_back(FerruleValue *values);
int call_held(FerruleCallback *callback, FerruleValue *values, PyObject **error);
int call_override(PyObject **link, FerruleSignature *signature, FerruleValue *values,
                  PyObject **error);

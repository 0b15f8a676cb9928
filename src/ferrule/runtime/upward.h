/* All that a folder uses from a later one. Values nest and destructors run any code, so some calls
 * have to run upward. tests/test_runtime_layers.py says which folder may use each. */
#pragma once
#include "types/types.h"

typedef struct Call Call;
typedef struct Origin Origin;
struct Root;

/* Ownership recognises a Pointer by its metaclass, and freeing one runs its destructors. */
extern PyTypeObject PointerMeta;
void value_destruct(const FerruleType *type, void *address);
int handle_run(const FerruleHandle *handle, int count, void *address, Class *record);
/* A root's handle may have its steps in a table of functions, which is known when it is made. */
int handle_remember_table(Pointer *root);
int handle_finish(const struct Root *details); /* runs every step */

/* Converting an argument to a class can call an implicit constructor. */
Prepared *overload_converting(Class *record, PyObject *object, int *rank); /* never raises */
PyObject *method_run(FerruleSignature *signature, PyObject *self); /* or a conversion operator */
int overload_rank_tuple(Class *record, PyObject *tuple); /* as arguments for a constructor */

/* The FERRULE_FUNCTION cases of convert/. */
int function_rank(const FerruleType *type, PyObject *object);
int function_pass(Call *call, const FerruleType *type, PyObject *object, void **address);
PyObject *function_receive(const FerruleType *type, void *address);
/* What a native function object calls, if it suits `type` (any when NULL). Otherwise NULL. */
void *native_function_callee(PyObject *object, const FerruleType *type);
void callbacks_keep_for_good(Pointer *holder); /* those that it pins */

/* The FERRULE_STANDARD cases of convert/, each like its namesake there. */
int standard_rank(const FerruleType *type, PyObject *object, bool implicit);
/* Default-constructs when `object` is NULL. */
int standard_construct(Call *call, const FerruleType *type, PyObject *object, void *address);
void standard_destruct(const FerruleType *type, void *address);
PyObject *standard_load(const FerruleType *type, void *address, const Origin *origin);
int standard_field_store(Call *call, Pointer *owner, const FerruleType *type, char *address,
                         PyObject *object);
int standard_write_back(const FerruleType *type, void *address, PyObject *object,
                        const Origin *origin);
/* For a new root of a class whose layout has `shared`: makes shared_from_this() work at once. */
int shared_adopt(Pointer *root);

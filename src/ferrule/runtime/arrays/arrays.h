/* Arrays from Python, in place of a class with an Array rule. */
#pragma once
#include "ownership/ownership.h"

/* ---- source.c ---- */
bool is_sequence(PyObject *object); /* of elements: not text, not a Pointer */

/* ---- argument.c ---- */
/* How the callee gets an object: by const reference, by value, or by writable reference. */
typedef enum Access { ACCESS_READ, ACCESS_COPY, ACCESS_WRITE } Access;

/* These are for a class that `takes_arrays`. */
int array_argument_rank(Class *record, PyObject *object, Access access);
Pointer *array_argument(Call *call, Class *record, PyObject *object, Access access); /* `call`'s */
/* For the quick path: constructs a `record` from a buffer that needs no copy, and leaves that in
 * `view`. Otherwise false, with no exception. */
bool array_lend(Class *record, PyObject *object, bool is_const, void *address, Py_buffer *view);
int array_require_same_place(Call *call, const Held *held); /* for a HELD_PLACE, after the call */
extern unsigned long shapes_ranked; /* grows when a Pointer's rank depends on more than its class */

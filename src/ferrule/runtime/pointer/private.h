/* What only the files of this folder share. */
#pragma once
#include "pointer.h"

/* ---- construct.c ---- */
PyObject *pointer_new(PyTypeObject *type, PyObject *args, PyObject *keywords);
int pointer_init(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *pointer_new_array(PyTypeObject *type, PyObject *count);

/* ---- meaning.c ---- */
Py_ssize_t meaning_length(PyObject *self);
PyObject *meaning_iterate(PyObject *self);
int meaning_contains(PyObject *self, PyObject *value);
PyObject *meaning_reversed(PyObject *self, PyObject *unused);
PyObject *meaning_int(PyObject *self);
int meaning_bool(PyObject *self);
bool meaning_hides_arithmetic(PyObject *object);
PyObject *meaning_compare(PyObject *left, PyObject *right, int operation);
Py_hash_t meaning_hash(PyObject *self);
PyObject *meaning_copy(PyObject *self, PyObject *memo);

/* ---- casts.c ---- */
PyObject *pointer_from_pointer(PyTypeObject *type, PyObject *source);
PyObject *pointer_from_address(PyTypeObject *type, PyObject *address);
PyObject *pointer_from_buffer(PyTypeObject *type, PyObject *buffer);
PyObject *pointer_get_pointer(Pointer *self, PyObject *args, PyObject *keywords);

/* ---- bulk.c ---- */
int parse_byte(PyObject *object, void *result); /* for "O&": an int from -128 to 255 */
PyObject *pointer_put(Pointer *self, PyObject *source);
PyObject *pointer_fill(Pointer *self, PyObject *byte);
PyObject *pointer_zero(Pointer *self, PyObject *unused);
PyObject *pointer_string(Pointer *self, PyObject *unused);

/* ---- buffer.c ---- */
int pointer_get_buffer(PyObject *self, Py_buffer *view, int flags);
void pointer_release_buffer(PyObject *self, Py_buffer *view);
PyObject *pointer_as_buffer(Pointer *self, PyObject *unused);
PyObject *pointer_as_byte_buffer(Pointer *self, PyObject *unused);
PyObject *pointer_as_array(Pointer *self, PyObject *args, PyObject *keywords);

/* ---- dlpack.c ---- */
PyObject *dlpack_export(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *dlpack_device(PyObject *self, PyObject *unused);

/* ---- field.c ---- */
Field *field_find(Class *record, const char *name); /* in its bases too; NULL without raising */
int field_assign(Pointer *self, Field *field, PyObject *value); /* const members too */
int fields_require_agreement(Pointer *self, Class *record); /* of arrays that share a length */

/* ---- owning_field.c ---- */
int owning_field_store(Pointer *self, const Field *field, char *address, PyObject *value,
                       const char *subject, Py_ssize_t *count); /* as value_store() */

/* ---- pickle.c ---- */
PyObject *pointer_reduce(Pointer *self, PyObject *unused);

/* ---- repr.c ---- */
PyObject *pointer_repr(PyObject *self);

/* ---- items.c ---- */
int items_get_buffer(Pointer *self, Py_buffer *view, int flags);

/* The Pointer class as Python sees it: constructors, methods and fields. */
#pragma once
#include "standard/standard.h"

/* ---- pointer.c ---- */
void pointer_fill_slots(PyHeapTypeObject *heap);

/* ---- construct.c ---- */
PyObject *pointer_vectorcall(PyObject *type, PyObject *const *args, size_t count, PyObject *names);

/* ---- field.c ---- */
int fields_create(Class *record);

/* ---- cursor.c ---- */
PyObject *cursor_iterate(PyObject *self, PyObject *unused);
extern PyTypeObject CursorType;

/* ---- layout.c ---- */
extern PyMethodDef layout_functions[];

/* ---- allocator.c ---- */
extern PyMethodDef allocator_functions[];

/* ---- spans.c ---- */
extern PyMethodDef span_functions[];

/* ---- pickle.c ---- */
extern PyMethodDef pickle_functions[];

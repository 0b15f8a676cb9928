/* What only the files of this folder share. */
#pragma once
#include "arrays.h"

/* ---- source.c ---- */
/* An array that Python gave. */
typedef struct Source {
    PyObject *owner; /* of the buffer; NULL for nested sequences */
    Py_buffer view;
    bool swapped;  /* its bytes are in the other order */
    bool is_plain; /* native code can use its items where they are */
    Py_ssize_t steps[FERRULE_MAX_RANK]; /* the strides, in bytes */
    Grid grid;
} Source;

/* False if it is no array of numbers. An exception may then say why. */
bool source_open(Source *source, PyObject *object, bool may_be_nested);
bool source_read(Source *source, const Py_buffer *view); /* sets all but `owner` and `view` */
/* The type of its items. For nested sequences, `grid` has only that of the first. */
const Dtype *source_widest(const Source *source, PyObject *object);
void source_close(Source *source);
/* Fills new memory in the layout of `grid`, and points that at it. Gives the memory's owner. */
PyObject *source_copy(Call *call, const Source *source, PyObject *object, Grid *grid);
bool dtype_converts(const Dtype *from, const Dtype *to); /* as from int to float, and not back */

/* ---- numpy.c ---- */
/* A view that needs no release, and no `len`. Its shape must be read before any Python code runs. */
bool numpy_view(PyObject *object, Py_buffer *view);

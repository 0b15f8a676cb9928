/* Many strings at once, as pairs of an address and a size. */
#include "private.h"

typedef struct {
    const char *text;
    Py_ssize_t size;
} Span;

/* Text that has no UTF-8 form of its own is replaced in `strings` by its bytes. */
static int span_of(PyObject *strings, Py_ssize_t index, Span *span) {
    PyObject *item = PyList_GET_ITEM(strings, index);
    if (PyUnicode_Check(item)) {
        if ((span->text = PyUnicode_AsUTF8AndSize(item, &span->size))) return 0;
        PyErr_Clear();
        item = PyUnicode_AsEncodedString(item, "utf-8", "surrogateescape");
        if (!item || PyList_SetItem(strings, index, item) < 0) return -1;
    } else if (!PyBytes_Check(item)) {
        return fail_with(PyExc_TypeError, "a string must be str or bytes, not %s",
                         Py_TYPE(item)->tp_name);
    }
    *span = (Span){PyBytes_AS_STRING(item), PyBytes_GET_SIZE(item)};
    return 0;
}

/* A new list. A flat array of objects is read in place, several times as fast as it iterates. */
static PyObject *listed(PyObject *items) {
    Py_buffer view;
    if (PyObject_GetBuffer(items, &view, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return PySequence_List(items);
    }
    bool is_flat = view.ndim == 1 && view.strides && view.format && strcmp(view.format, "O") == 0;
    PyObject *list = is_flat ? PyList_New(view.shape[0]) : PySequence_List(items);
    for (Py_ssize_t i = 0; is_flat && list && i < view.shape[0]; i++) {
        PyObject *item;
        memcpy(&item, (char *)view.buf + i * view.strides[0], sizeof item);
        PyList_SET_ITEM(list, i, Py_NewRef(item ? item : Py_None));
    }
    PyBuffer_Release(&view);
    return list;
}

/* Fills a new bytearray, and gives the list of what its spans point into. */
static PyObject *write_spans(PyObject *module UNUSED, PyObject *args) {
    PyObject *items, *table;
    if (!PyArg_ParseTuple(args, "OY", &items, &table)) return NULL;
    PyObject *strings = listed(items);
    if (strings && PyByteArray_Resize(table, PyList_GET_SIZE(strings) * sizeof(Span)) < 0)
        Py_CLEAR(strings);
    Span *spans = (Span *)PyByteArray_AS_STRING(table);
    for (Py_ssize_t i = 0; strings && i < PyList_GET_SIZE(strings); i++)
        if (span_of(strings, i, &spans[i]) < 0) Py_CLEAR(strings);
    return strings;
}

static PyObject *bytes_of(const char *pair) {
    Span span;
    memcpy(&span, pair, sizeof span);
    if (span.size < 0 || (span.size && !span.text))
        return PyErr_Format(PyExc_ValueError, "read_spans: no string has %zu bytes at %p",
                            (size_t)span.size, span.text);
    return PyBytes_FromStringAndSize(span.text, span.size);
}

static PyObject *read_spans(PyObject *module UNUSED, PyObject *table) {
    Py_buffer view;
    if (PyObject_GetBuffer(table, &view, PyBUF_SIMPLE) < 0) return NULL;
    PyObject *strings = view.len % sizeof(Span)
                            ? PyErr_Format(PyExc_ValueError, "read_spans takes pairs of size_t")
                            : PyList_New(view.len / sizeof(Span));
    for (Py_ssize_t i = 0; strings && i < PyList_GET_SIZE(strings); i++) {
        PyObject *string = bytes_of((const char *)view.buf + i * sizeof(Span));
        if (string)
            PyList_SET_ITEM(strings, i, string);
        else
            Py_CLEAR(strings);
    }
    PyBuffer_Release(&view);
    return strings;
}

PyMethodDef span_functions[] = {
    {"_write_spans", write_spans, METH_VARARGS, NULL},
    {"read_spans", read_spans, METH_O,
     "read_spans(spans, /)\n--\n\nCopy out the bytes at each pair of an address and a size."},
    {0},
};

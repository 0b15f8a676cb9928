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

static bool is_flat_array_of_objects(const Py_buffer *view) {
    return view->ndim == 1 && view->strides && view->format && strcmp(view->format, "O") == 0;
}

/* A new list. A flat array of objects is read in place, several times as fast as it iterates. */
static PyObject *listed(PyObject *items) {
    Py_buffer view;
    if (PyObject_GetBuffer(items, &view, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return PySequence_List(items);
    }
    bool is_flat = is_flat_array_of_objects(&view);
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

static int store_strings(const Py_buffer *spans, const Py_buffer *into) {
    if (!is_flat_array_of_objects(into))
        return fail_with(PyExc_TypeError, "read_spans fills a flat array of objects");
    if (spans->len != into->shape[0] * (Py_ssize_t)sizeof(Span))
        return fail_with(PyExc_ValueError, "read_spans needs two size_t for each of %zd strings",
                         into->shape[0]);
    for (Py_ssize_t i = 0; i < into->shape[0]; i++) {
        PyObject *old, *string = bytes_of((const char *)spans->buf + i * sizeof(Span));
        if (!string) return -1;
        char *place = (char *)into->buf + i * into->strides[0];
        memcpy(&old, place, sizeof old);
        memcpy(place, &string, sizeof string);
        Py_XDECREF(old);
    }
    return 0;
}

static PyObject *read_spans(PyObject *module UNUSED, PyObject *args) {
    Py_buffer spans, into;
    PyObject *array;
    if (!PyArg_ParseTuple(args, "y*O:read_spans", &spans, &array)) return NULL;
    int status = PyObject_GetBuffer(array, &into, PyBUF_RECORDS);
    if (status == 0) {
        status = store_strings(&spans, &into);
        PyBuffer_Release(&into);
    }
    PyBuffer_Release(&spans);
    return status < 0 ? NULL : Py_NewRef(Py_None);
}

PyMethodDef span_functions[] = {
    {"_write_spans", write_spans, METH_VARARGS, NULL},
    {"read_spans", read_spans, METH_VARARGS,
     "read_spans(spans, into, /)\n--\n\nFill an array of objects with the bytes at each address "
     "and size."},
    {0},
};

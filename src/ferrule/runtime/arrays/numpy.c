/* Reads a plain NumPy array as NumPy's own PyArray_DATA() and its like do. The buffer protocol costs
 * as much as the rest of a call, and serves for any other version, subclass or type of item. */
#include "private.h"

/* How these begin is part of NumPy's ABI, which is the same here in versions 1 and 2. */
typedef struct Descriptor {
    PyObject_HEAD
    PyTypeObject *scalar_type;
    char kind, code, byte_order, flags;
    int number;
} Descriptor;

typedef struct NumpyArray {
    PyObject_HEAD
    char *data;
    int rank;
    Py_ssize_t *shape, *strides;
    PyObject *base;
    Descriptor *descriptor;
    int flags;
} NumpyArray;

enum { NUMPY_UBYTE = 2, NUMPY_INT = 5, NUMPY_LONG = 7, NUMPY_FLOAT = 11, NUMPY_DOUBLE = 12 };
enum { NUMPY_WRITEABLE = 0x400 }; /* and the sign bit means that it warns of a write */

static PyTypeObject *ndarray;

static NEVER_INLINE bool recognise(PyTypeObject *type) {
    static bool is_settled;
    if (is_settled || PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) ||
        strcmp(type->tp_name, "numpy.ndarray") != 0)
        return false;
    is_settled = true;
    PyObject *numpy = PyImport_ImportModule("numpy");
    PyObject *version = numpy ? PyObject_GetAttrString(numpy, "__version__") : NULL;
    const char *text = version ? PyUnicode_AsUTF8(version) : NULL;
    if (text && (atoi(text) == 1 || atoi(text) == 2)) ndarray = type;
    Py_XDECREF(version);
    Py_XDECREF(numpy);
    PyErr_Clear();
    return ndarray != NULL;
}

bool numpy_view(PyObject *object, Py_buffer *view) {
    if (UNLIKELY(!Py_IS_TYPE(object, ndarray)) && !recognise(Py_TYPE(object))) return false;
    const NumpyArray *array = (NumpyArray *)object;
    if (array->flags < 0 || array->descriptor->byte_order == (PY_LITTLE_ENDIAN ? '>' : '<'))
        return false;
    switch (array->descriptor->number) {
    case NUMPY_DOUBLE: view->format = "d", view->itemsize = sizeof(double); break;
    case NUMPY_FLOAT: view->format = "f", view->itemsize = sizeof(float); break;
    case NUMPY_UBYTE: view->format = "B", view->itemsize = sizeof(char); break;
    case NUMPY_INT: view->format = "i", view->itemsize = sizeof(int); break;
    case NUMPY_LONG: view->format = "l", view->itemsize = sizeof(long); break;
    default: return false;
    }
    view->obj = NULL;
    view->buf = array->data;
    view->ndim = array->rank;
    view->shape = array->shape;
    view->strides = array->strides;
    view->readonly = !(array->flags & NUMPY_WRITEABLE);
    return true;
}

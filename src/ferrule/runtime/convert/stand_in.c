/* Objects that are passed in place of another. */
#include "private.h"

static PyObject *native_in(PyObject *namespace, PyObject *otherwise) {
    PyObject *native = PyDict_GetItemString(namespace, "_ferrule_native");
    return native ? native : otherwise;
}

PyObject *native_class(PyObject *type) {
    PyObject *namespace = PyExceptionClass_Check(type) ? ((PyTypeObject *)type)->tp_dict : NULL;
    return namespace ? native_in(namespace, type) : type;
}

PyObject *exception_object(PyObject *error) {
    PyObject *namespace = PyObject_GenericGetDict(error, NULL);
    if (!namespace) return PyErr_Clear(), error;
    PyObject *native = native_in(namespace, error);
    Py_DECREF(namespace);
    return native;
}

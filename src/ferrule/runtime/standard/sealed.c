/* The list, dict and set that refuse changes: see sealed.py. */
#include "private.h"

static PyObject *classes;

PyObject *container_seal(PyObject *container) {
    if (!container) return NULL;
    int index = PyList_CheckExact(container)   ? 0
                : PyDict_CheckExact(container) ? 1
                : Py_IS_TYPE(container, &PySet_Type) ? 2
                                                     : -1;
    if (index < 0) return container;
    if (!classes) classes = python_call("ferrule.runtime.sealed", "classes", "()");
    Py_SETREF(container,
              classes ? PyObject_CallOneArg(PyTuple_GET_ITEM(classes, index), container) : NULL);
    return container;
}

bool container_is_sealed(PyObject *container) {
    for (Py_ssize_t i = 0; classes && i < PyTuple_GET_SIZE(classes); i++)
        if ((PyObject *)Py_TYPE(container) == PyTuple_GET_ITEM(classes, i)) return true;
    return false;
}

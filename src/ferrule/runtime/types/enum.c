/* The Python side of an enum, and finding its members by value. */
#include "types.h"

enum { SMALL_VALUES = 32 };

typedef struct Enum {
    PyTypeObject *python;
    PyObject *listed;              /* a tuple, in the description's order */
    PyObject *by_value;            /* a dict */
    PyObject *small[SMALL_VALUES]; /* borrowed, as they are first asked for */
} Enum;

static PyObject *integer(const FerruleEnum *description, FerruleValue value) {
    return description->is_signed ? PyLong_FromLongLong(value.as_int)
                                  : PyLong_FromUnsignedLongLong(value.as_uint);
}

int enum_create(FerruleEnum *description, PyObject *module_name) {
    PyObject *pairs = PyTuple_New(description->count);
    for (int i = 0; pairs && i < description->count; i++) {
        const FerruleEnumerator *each = &description->enumerators[i];
        PyObject *pair = Py_BuildValue("sN", each->name,
                                       integer(description, (FerruleValue){.as_uint = each->bits}));
        if (pair) PyTuple_SET_ITEM(pairs, i, pair);
        else Py_CLEAR(pairs);
    }
    PyObject *made =
        !pairs ? NULL
               : python_call("ferrule.runtime.enums", "create", "(OsziN)", module_name,
                             description->qualname, description->doc, description->scoped, pairs);
    if (!made) return -1;
    Enum *self = description->runtime = PyMem_RawCalloc(1, sizeof *self);
    if (!self) PyErr_NoMemory();
    /* `made` is never dropped: an enum lives for good. */
    return self && PyArg_ParseTuple(made, "OOO", &self->python, &self->listed, &self->by_value)
               ? 0
               : -1;
}

PyTypeObject *enum_class(const FerruleEnum *description) {
    return ((Enum *)description->runtime)->python;
}

PyObject *enum_listed(const FerruleEnum *description, int index) {
    return Py_XNewRef(PyTuple_GetItem(((Enum *)description->runtime)->listed, index));
}

PyObject *enum_member(const FerruleEnum *description, FerruleValue value) {
    Enum *self = description->runtime;
    if (LIKELY(value.as_uint < SMALL_VALUES && self->small[value.as_uint]))
        return Py_NewRef(self->small[value.as_uint]);
    PyObject *number = integer(description, value);
    PyObject *member = number ? PyDict_GetItemWithError(self->by_value, number) : NULL;
    if (member && value.as_uint < SMALL_VALUES) self->small[value.as_uint] = member;
    if (member || PyErr_Occurred()) Py_XSETREF(number, Py_XNewRef(member));
    else if (description->scoped)
        return python_call("ferrule.runtime.enums", "unlisted", "(ON)", self->python, number);
    return number;
}

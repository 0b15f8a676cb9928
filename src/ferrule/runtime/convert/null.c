/* `ferrule.NULL`, and the `None` that a strict module refuses. */
#include "private.h"

static PyObject *null_repr(PyObject *self UNUSED) {
    return PyUnicode_FromString("ferrule.NULL");
}

static int null_bool(PyObject *self UNUSED) {
    return 0;
}

static PyObject *null_reduce(PyObject *self UNUSED, PyObject *unused UNUSED) {
    return PyUnicode_FromString("NULL");
}

static PyTypeObject NullType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.Null",
    .tp_doc = "A null pointer of any type, given on purpose. A strict module takes it for None.",
    .tp_basicsize = sizeof(PyObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_repr = null_repr,
    .tp_as_number = &(PyNumberMethods){.nb_bool = null_bool},
    .tp_methods = (PyMethodDef[]){{"__reduce__", null_reduce, METH_NOARGS, NULL}, {0}},
};

PyObject *null_object;

int null_ready(PyObject *module) {
    if (PyType_Ready(&NullType) < 0 || !(null_object = PyObject_New(PyObject, &NullType)))
        return -1;
    return PyModule_AddObjectRef(module, "NULL", null_object);
}

bool has_null(const FerruleType *type) {
    if (type->kind == FERRULE_POINTER) return !(type->flags & FERRULE_REFERENCE);
    return type->kind == FERRULE_STRING || type->kind == FERRULE_FUNCTION ||
           has_shape(type, FERRULE_UNIQUE) || has_shape(type, FERRULE_SHARED_POINTER) ||
           has_shape(type, FERRULE_CALLABLE);
}

int null_rank(const FerruleType *type, PyObject *object) {
    if (object == Py_None && (type->flags & FERRULE_REFUSES_NONE)) return RANK_FAILS;
    return RANK_EXACT + 1 + (type->kind == FERRULE_FUNCTION);
}

int null_check(Call *call, const FerruleType *type, PyObject *object) {
    if (call->flags & FERRULE_NONNULL)
        return call_fail(call, PyExc_TypeError, "is a `%s`, which cannot be %s", type->name,
                         object == Py_None ? "None" : "null. A Nullable rule allows that");
    if (object != Py_None || !(type->flags & FERRULE_REFUSES_NONE)) return 0;
    return call_fail(call, PyExc_TypeError,
                     "is a `%s`, which cannot be None in a strict module. If the library takes a "
                     "null pointer here, give ferrule.NULL or add a Nullable rule",
                     type->name);
}

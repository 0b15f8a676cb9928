// The least that a CPython extension can do: no check of argument counts, types, ranges or errors,
// and no C++ exception is caught. A wrong argument crashes it. It is C++ only to reach the class.
#include <Python.h>

#include <new>

#include "subject.h"
#include "subject.hpp"

namespace {

struct PointObject {
    PyObject_HEAD
    Point value;
};

struct ScaleObject {
    PyObject_HEAD
    Scale value;
};

PyTypeObject *point_type;

Point &as_point(PyObject *object) { return reinterpret_cast<PointObject *>(object)->value; }

Scale &as_scale(PyObject *object) { return reinterpret_cast<ScaleObject *>(object)->value; }

int as_int(PyObject *object) { return static_cast<int>(PyLong_AsLong(object)); }

PyObject *call_add(PyObject *, PyObject *const *args, Py_ssize_t) {
    return PyLong_FromLong(add(as_int(args[0]), as_int(args[1])));
}

PyObject *call_norm_squared(PyObject *, PyObject *point) {
    return PyFloat_FromDouble(norm_squared(&as_point(point)));
}

PyObject *call_make_point(PyObject *, PyObject *const *args, Py_ssize_t) {
    PointObject *point = PyObject_New(PointObject, point_type);
    point->value = make_point(PyFloat_AS_DOUBLE(args[0]), PyFloat_AS_DOUBLE(args[1]));
    return reinterpret_cast<PyObject *>(point);
}

PyObject *call_total(PyObject *, PyObject *values) {
    Py_buffer view;
    PyObject_GetBuffer(values, &view, PyBUF_SIMPLE);
    double result = total(static_cast<double *>(view.buf), view.len / sizeof(double));
    PyBuffer_Release(&view);
    return PyFloat_FromDouble(result);
}

PyObject *call_skip_spaces(PyObject *, PyObject *text) {
    return PyUnicode_FromString(skip_spaces(PyUnicode_AsUTF8(text)));
}

PyObject *call_multiply(PyObject *, PyObject *const *args, Py_ssize_t) {
    return PyLong_FromLong(multiply(as_int(args[0]), as_int(args[1])));
}

PyObject *call_weigh(PyObject *, PyObject *value) {
    if (PyLong_CheckExact(value)) return PyLong_FromLong(weigh(as_int(value)));
    if (PyFloat_CheckExact(value)) return PyLong_FromLong(weigh(PyFloat_AS_DOUBLE(value)));
    return PyLong_FromLong(weigh(as_scale(value)));
}

PyObject *call_echo(PyObject *, PyObject *text) {
    Py_ssize_t size;
    const char *data = PyUnicode_AsUTF8AndSize(text, &size);
    std::string result = echo(std::string(data, size));
    return PyUnicode_FromStringAndSize(result.data(), result.size());
}

PyObject *call_digest_vector(PyObject *, PyObject *list) {
    std::vector<double> values(PyList_GET_SIZE(list));
    for (size_t i = 0; i < values.size(); i++) {
        values[i] = PyFloat_AS_DOUBLE(PyList_GET_ITEM(list, i));
    }
    return PyFloat_FromDouble(digest_vector(values));
}

PyObject *call_make_vector(PyObject *, PyObject *count) {
    std::vector<double> values = make_vector(as_int(count));
    PyObject *list = PyList_New(values.size());
    for (size_t i = 0; i < values.size(); i++) {
        PyList_SET_ITEM(list, i, PyFloat_FromDouble(values[i]));
    }
    return list;
}

PyObject *scale_new(PyObject *type, PyObject *const *args, size_t, PyObject *) {
    ScaleObject *scale = PyObject_New(ScaleObject, reinterpret_cast<PyTypeObject *>(type));
    new (&scale->value) Scale(as_int(args[0]));
    return reinterpret_cast<PyObject *>(scale);
}

PyObject *scale_apply(PyObject *self, PyObject *value) {
    return PyLong_FromLong(as_scale(self).apply(as_int(value)));
}

void free_object(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

void free_scale(PyObject *self) {
    as_scale(self).~Scale();
    free_object(self);
}

PyObject *get_x(PyObject *self, void *) { return PyFloat_FromDouble(as_point(self).x); }

PyObject *get_y(PyObject *self, void *) { return PyFloat_FromDouble(as_point(self).y); }

int set_x(PyObject *self, PyObject *value, void *) {
    as_point(self).x = PyFloat_AS_DOUBLE(value);
    return 0;
}

template <class Function> PyCFunction method(Function *function) {
    return reinterpret_cast<PyCFunction>(reinterpret_cast<void *>(function));
}

PyGetSetDef point_fields[] = {
    {"x", get_x, set_x, nullptr, nullptr},
    {"y", get_y, nullptr, nullptr, nullptr},
    {},
};
PyType_Slot point_slots[] = {
    {Py_tp_dealloc, reinterpret_cast<void *>(free_object)},
    {Py_tp_getset, point_fields},
    {},
};
PyMethodDef scale_methods[] = {{"apply", scale_apply, METH_O, nullptr}, {}};
PyType_Slot scale_slots[] = {
    {Py_tp_dealloc, reinterpret_cast<void *>(free_scale)},
    {Py_tp_methods, scale_methods},
    {},
};

// CPython specialises calls of an immutable type that has a vectorcall and no inherited tp_new.
constexpr unsigned type_flags = Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
PyType_Spec point_spec = {"floor.Point", sizeof(PointObject), 0, type_flags, point_slots};
PyType_Spec scale_spec = {"floor.Scale", sizeof(ScaleObject), 0, type_flags, scale_slots};

PyMethodDef functions[] = {
    {"add", method(call_add), METH_FASTCALL, nullptr},
    {"norm_squared", call_norm_squared, METH_O, nullptr},
    {"make_point", method(call_make_point), METH_FASTCALL, nullptr},
    {"total", call_total, METH_O, nullptr},
    {"skip_spaces", call_skip_spaces, METH_O, nullptr},
    {"multiply", method(call_multiply), METH_FASTCALL, nullptr},
    {"weigh", call_weigh, METH_O, nullptr},
    {"echo", call_echo, METH_O, nullptr},
    {"digest_vector", call_digest_vector, METH_O, nullptr},
    {"make_vector", call_make_vector, METH_O, nullptr},
    {},
};
PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "floor", nullptr, -1, functions, nullptr, nullptr, nullptr, nullptr,
};

}  // namespace

PyMODINIT_FUNC PyInit_floor() {
    PyObject *module = PyModule_Create(&definition);
    point_type = reinterpret_cast<PyTypeObject *>(PyType_FromSpec(&point_spec));
    auto *scale_type = reinterpret_cast<PyTypeObject *>(PyType_FromSpec(&scale_spec));
    scale_type->tp_vectorcall = scale_new;
    PyModule_AddType(module, point_type);
    PyModule_AddType(module, scale_type);
    return module;
}

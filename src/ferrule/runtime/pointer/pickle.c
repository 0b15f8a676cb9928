/* Tells pickling.py which structs are values, and what they are made of. */
#include "private.h"

static int list_fields(PyObject *layout, const Class *record) {
    for (int i = 0; i < record->description->base_count; i++)
        if (list_fields(layout, base_of(record, i)) < 0) return -1;
    for (int i = 0; i < record->description->field_count; i++) {
        const FerruleField *field = record->fields[i].description;
        int rank = 0;
        for (const FerruleType *type = field->type; type->kind == FERRULE_ARRAY; type = type->target)
            rank++;
        PyObject *row = Py_BuildValue("(sinis)", field->name, rank, record->fields[i].offset,
                                      field->bits, field->type->name);
        int result = row ? PyList_Append(layout, row) : -1;
        Py_XDECREF(row);
        if (result < 0) return -1;
    }
    return 0;
}

static PyObject *value_layout(PyObject *module UNUSED, PyObject *type) {
    const Class *record =
        PyObject_TypeCheck(type, &PointerMeta) ? class_item((PyTypeObject *)type)->record : NULL;
    if (!record) return PyErr_Format(PyExc_TypeError, "%R is not a bound struct or class", type);
    unsigned flags = record->description->flags;
    bool is_bytes = (flags & FERRULE_PLAIN_BYTES) && record->item.trivial;
    const char *refusal =
        !record->layout || record->description->handle ? "is a handle to the library's memory"
        : record->layout->flags & FERRULE_POLYMORPHIC  ? "has virtual methods"
        : is_bytes                                     ? NULL
        : !(flags & FERRULE_PLAIN_FIELDS) ? "holds pointers, or state that Python cannot assign"
        : !record->layout->construct      ? "has no default constructor"
                                          : NULL;
    if (refusal)
        return PyErr_Format(PyExc_TypeError,
                            "cannot pickle a %s, which %s. A mixin from an Extend rule can give it "
                            "__getstate__ and __setstate__, or __reduce__",
                            record->item.python->tp_name, refusal);
    PyObject *layout = PyList_New(0);
    if (layout && list_fields(layout, record) < 0) Py_CLEAR(layout);
    return Py_BuildValue("(OON)", record->item.python, is_bytes ? Py_True : Py_False, layout);
}

PyObject *pointer_reduce(Pointer *self, PyObject *unused UNUSED) {
    if (self->item->record)
        return python_call("ferrule.runtime.pickling", "reduce_object", "(Oi)", self,
                           is_usable(self) && pointer_is_single(self));
    return PyErr_Format(PyExc_TypeError,
                        "cannot pickle a %s, which is an address in this process: send "
                        "bytes(p), and use from_buffer() on the other side",
                        Py_TYPE(self)->tp_name);
}

PyMethodDef pickle_functions[] = {{"_value_layout", value_layout, METH_O, NULL}, {0}};

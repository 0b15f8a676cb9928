/* Tells pickling.py which structs are values, and what they are made of. */
#include "private.h"

static PyObject *fields_of(const Class *record);

static const FerruleType *unconverted(const FerruleType *type) {
    return has_shape(type, FERRULE_CONVERTED) ? type->target : type;
}

/* The rows are pickling.py's `_Field`. */
static int list_fields(PyObject *layout, const Class *record) {
    for (int i = 0; i < record->description->base_count; i++)
        if (list_fields(layout, base_of(record, i)) < 0) return -1;
    for (int i = 0; i < record->description->field_count; i++) {
        const FerruleField *field = record->fields[i].description;
        const FerruleType *element = field->type;
        int rank = 0;
        for (; element->kind == FERRULE_ARRAY; element = element->target) rank++;
        element = unconverted(element);
        PyObject *row = Py_BuildValue(
            "(sinisnN)", field->name, rank, record->fields[i].offset, field->bits, field->type->name,
            field->flags & FERRULE_PICKLED_RAW ? value_size(field->type) : 0,
            element->kind == FERRULE_RECORD && field->offset ? fields_of(class_of(element))
                                                             : PyTuple_New(0));
        int result = row ? PyList_Append(layout, row) : -1;
        Py_XDECREF(row);
        if (result < 0) return -1;
    }
    return 0;
}

static PyObject *fields_of(const Class *record) {
    if (record->pending) Py_RETURN_NONE;
    PyObject *layout = PyList_New(0);
    PyObject *rows = layout && list_fields(layout, record) == 0 ? PyList_AsTuple(layout) : NULL;
    Py_XDECREF(layout);
    return rows;
}

static bool is_its_fields(const Class *record) {
    for (int i = 0; i < record->description->base_count; i++)
        if (!is_its_fields(base_of(record, i))) return false;
    return !record->pending && (record->description->flags & FERRULE_PLAIN_FIELDS);
}

static PyObject *value_layout(PyObject *module UNUSED, PyObject *type) {
    const Class *record =
        PyObject_TypeCheck(type, &PointerMeta) ? class_item((PyTypeObject *)type)->record : NULL;
    if (!record) return PyErr_Format(PyExc_TypeError, "%R is not a bound struct or class", type);
    unsigned flags = record->description->flags;
    const FerruleCopying *copying = record->description->copying;
    bool is_bytes = (flags & FERRULE_PLAIN_BYTES) && record->item.trivial;
    const char *refusal =
        !record->layout || record->description->handle ? "is a handle to the library's memory"
        : record->layout->flags & FERRULE_POLYMORPHIC  ? "has virtual methods"
        : is_bytes                                     ? NULL
        : !is_its_fields(record)
            ? "holds pointers, or state that Python cannot assign or read exactly"
        : !record->item.trivial && !(copying && copying->copy) ? "cannot be copied"
        : !record->layout->construct                           ? "has no default constructor"
                                                               : NULL;
    if (refusal)
        return PyErr_Format(PyExc_TypeError,
                            "cannot pickle a %s, which %s. A mixin from an Extend rule can give it "
                            "__getstate__ and __setstate__, or __reduce__",
                            record->item.python->tp_name, refusal);
    return Py_BuildValue("(ON)", is_bytes ? Py_True : Py_False, fields_of(record));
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

static PyObject *exchange_bytes(const FerruleField *field, char *address, PyObject *data) {
    Py_ssize_t size = value_size(field->type);
    if (!data) return PyBytes_FromStringAndSize(address, size);
    if (!PyBytes_Check(data) || PyBytes_GET_SIZE(data) != size)
        return PyErr_Format(PyExc_TypeError, "%s is pickled as %zd bytes", field->name, size);
    memcpy(address, PyBytes_AS_STRING(data), size);
    Py_RETURN_NONE;
}

/* Reads a field, or with a third argument sets it. The attribute would not do: a method may hide
 * it, and a Length or a Convert rule shows less than is stored. */
static PyObject *stored_field(PyObject *module UNUSED, PyObject *args) {
    Pointer *self;
    const char *name;
    PyObject *value = NULL;
    if (!PyArg_ParseTuple(args, "O!s|O", PointerType, &self, &name, &value)) return NULL;
    Field *field = self->item->record ? field_find(self->item->record, name) : NULL;
    if (!field) return PyErr_Format(PyExc_AttributeError, "there is no field '%s'", name);
    if (pointer_require_element(self) < 0) return NULL;
    if (field->offset < 0) {
        if (!value) return field->definition.get((PyObject *)self, field);
        return field_assign(self, field, value) < 0 ? NULL : Py_NewRef(Py_None);
    }
    char *address = (char *)class_upcast(self->item->record, field->record, self->at) + field->offset;
    if (field->description->flags & FERRULE_PICKLED_RAW)
        return exchange_bytes(field->description, address, value);
    const FerruleType *type = unconverted(field->description->type);
    if (value)
        return value_store(self, type, address, value, name, NULL) < 0 ? NULL : Py_NewRef(Py_None);
    bool constant = self->flags & POINTER_CONST;
    return type->kind == FERRULE_RECORD || type->kind == FERRULE_ARRAY
               ? value_load(type, address, &(Origin){LOAD_VIEW, constant, .parent = self})
               : field->definition.get((PyObject *)self, field);
}

/* __copy__ would also ask a Python subclass for its state, which it does not have yet. */
static PyObject *native_copy(PyObject *module UNUSED, PyObject *args) {
    Pointer *self;
    return PyArg_ParseTuple(args, "O!", PointerType, &self) ? pointer_copy(self, NULL) : NULL;
}

PyMethodDef pickle_functions[] = {{"_native_copy", native_copy, METH_VARARGS, NULL},
                                  {"_value_layout", value_layout, METH_O, NULL},
                                  {"_stored_field", stored_field, METH_VARARGS, NULL},
                                  {0}};

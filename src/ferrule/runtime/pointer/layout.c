/* ferrule.sizeof, ferrule.offsetof and ferrule.addressof. */
#include "private.h"

static Item *item_behind(PyObject *object, const char *function, bool needs_fields) {
    object = native_class(native_object(object));
    Item *item = is_pointer(object)                         ? ((Pointer *)object)->item
                 : PyObject_TypeCheck(object, &PointerMeta) ? class_item((PyTypeObject *)object)
                                                            : NULL;
    if (item && item->record && (item->opaque || needs_fields) && record_complete(item->record) < 0)
        return NULL;
    if (!item)
        PyErr_Format(PyExc_TypeError, "%s needs a Pointer or its class, not %R", function, object);
    else if (item->opaque)
        PyErr_Format(PyExc_TypeError, "%s: %s is opaque", function, item->python->tp_name);
    else return item;
    return NULL;
}

static PyObject *size_of(PyObject *module UNUSED, PyObject *object) {
    Item *item = item_behind(object, "sizeof", false);
    return item ? PyLong_FromSsize_t(value_size(item->type)) : NULL;
}

static PyObject *offset_of(PyObject *module UNUSED, PyObject *args) {
    PyObject *object;
    const char *name;
    Item *item = PyArg_ParseTuple(args, "Os:offsetof", &object, &name)
                     ? item_behind(object, "offsetof", true)
                     : NULL;
    if (!item) return NULL;
    const char *class_name = item->python->tp_name;
    Field *field = item->record ? field_find(item->record, name) : NULL;
    if (!field) return PyErr_Format(PyExc_AttributeError, "%s has no field '%s'", class_name, name);
    if (field->offset < 0)
        return PyErr_Format(PyExc_TypeError,
                            "%s.%s is a bit-field or a reference, so it has no offset", class_name,
                            name);
    char *start = (char *)(uintptr_t)(1 << 20);
    if (field->record != item->record &&
        !item->trivial) { /* finding a virtual base reads the object */
        if (!is_pointer(object))
            return PyErr_Format(PyExc_TypeError, "%s inherits %s, so offsetof needs an instance",
                                class_name, name);
        if (pointer_require_element((Pointer *)object) < 0) return NULL;
        start = ((Pointer *)object)->at;
    }
    return PyLong_FromSsize_t((char *)class_upcast(item->record, field->record, start) - start +
                              field->offset);
}

static PyObject *address_of(PyObject *module UNUSED, PyObject *args) {
    Pointer *self;
    const char *name;
    if (!PyArg_ParseTuple(args, "O!s:addressof", PointerType, &self, &name) ||
        pointer_require_element(self) < 0)
        return NULL;
    const char *class_name = Py_TYPE(self)->tp_name;
    Field *field = self->item->record ? field_find(self->item->record, name) : NULL;
    if (!field) return PyErr_Format(PyExc_AttributeError, "%s has no field '%s'", class_name, name);
    if (field->offset < 0)
        return PyErr_Format(PyExc_TypeError,
                            "%s.%s is a bit-field or a reference, so it has no address", class_name,
                            name);
    const FerruleType *type = field->description->type;
    unsigned flags = field->description->flags;
    bool constant = (flags & FERRULE_READ_ONLY) ||
                    ((self->flags & POINTER_CONST) && !(flags & FERRULE_MUTABLE));
    char *address = (char *)class_upcast(self->item->record, field->record, self->at) + field->offset;
    if (type->kind == FERRULE_ARRAY)
        return value_load(type, address, &(Origin){LOAD_VIEW, constant, .parent = self});
    Item *item = item_of(type);
    return item ? (PyObject *)pointer_view(self, item, address, address + item->size,
                                           POINTER_INTERIOR | (constant ? POINTER_CONST : 0))
                : NULL;
}

PyMethodDef layout_functions[] = {
    {"addressof", address_of, METH_VARARGS,
     "addressof(obj, field, /)\n--\n\nA pointer to the field, as `&obj->field` is in C."},
    {"sizeof", size_of, METH_O,
     "sizeof(type, /)\n--\n\nThe bytes in one element of a Pointer class or instance."},
    {"offsetof", offset_of, METH_VARARGS,
     "offsetof(type, field, /)\n--\n\nWhere a field starts, in bytes."},
    {0},
};

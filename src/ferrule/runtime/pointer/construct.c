/* Calling a Pointer class: arrays of numbers, structs from their fields, and C++ constructors. */
#include "private.h"

/* Moves what a new array owns into the object that __init__ was given. Steals `source`. */
static Pointer *move_into(Pointer *target, Pointer *source) {
    if (!target || !source) return source;
    if (root_details(target)) {
        Root *spare = target->details;
        target->details = source->details;
        source->details = spare;
        for (Pin *pin = pins_next_of(target, NULL); pin; pin = pins_next_of(target, pin))
            pin->holder = target;
        pointer_aim(target, source->address, source->stop);
        target->end = source->end;
        target->flags = source->flags;
        target->storage = source->storage;
        source->flags = source->storage = 0;
    }
    Py_DECREF(source);
    return target->details ? (Pointer *)Py_NewRef(target) : NULL;
}

static Pointer *construct_array(Item *item, PyObject *values) {
    const char *text;
    Py_ssize_t size;
    if (item->size == 1 && item->type->kind != FERRULE_BOOL && PyUnicode_Check(values)) {
        Call call;
        call_begin(&call, "the text");
        Pointer *self =
            text_of(&call, values, &text, &size) > 0 ? string_copy(item, text, size) : NULL;
        call_end(&call);
        return self;
    }
    if (!PyIndex_Check(values) || PySequence_Check(values))
        return array_from(item == void_item ? unsigned_byte_item : item, values, "the element");
    size = PyNumber_AsSsize_t(values, PyExc_OverflowError);
    return size == -1 && PyErr_Occurred() ? NULL : array_new(item, size);
}

/* The bytes past the struct that the value for its flexible member needs. */
static Py_ssize_t flexible_bytes(Class *record, PyObject *const *args, Py_ssize_t count,
                                 PyObject *names) {
    int last = record->description->field_count - 1;
    const FerruleField *field = last < 0 ? NULL : &record->description->fields[last];
    if (!field || field->type->kind != FERRULE_ARRAY || field->type->count > 0) return 0;
    PyObject *value = count > last ? args[last] : NULL;
    for (Py_ssize_t i = 0; names && i < PyTuple_GET_SIZE(names); i++)
        if (PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(names, i), field->name) == 0)
            value = args[count + i];
    if (!value) return 0;
    PyObject *encoded = PyUnicode_Check(value)
                            ? PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape")
                            : Py_NewRef(value);
    Py_ssize_t length = encoded ? PyObject_Length(encoded) : -1, bytes;
    Py_XDECREF(encoded);
    if (length < 0) return -1;
    if (!__builtin_mul_overflow((size_t)length + (encoded != value),
                                value_size(field->type->target), &bytes))
        return Py_MAX(bytes - (record->item.size - (Py_ssize_t)*field->offset), 0);
    return no_memory();
}

static Field *field_named(Class *record, PyObject *name, Py_ssize_t positional) {
    const char *text = PyUnicode_AsUTF8(name), *class_name = record->item.python->tp_name;
    Field *field = text ? field_find(record, text) : NULL;
    if (text && !field) PyErr_Format(PyExc_TypeError, "%s has no field %R", class_name, name);
    if (!field || field->record != record || field - record->fields >= positional) return field;
    return (Field *)PyErr_Format(PyExc_TypeError, "%s got two values for its field %R", class_name,
                                 name);
}

static int fill_fields(Pointer *self, Class *record, PyObject *const *args, Py_ssize_t count,
                       PyObject *names) {
    Py_ssize_t total = count + (names ? PyTuple_GET_SIZE(names) : 0);
    for (Py_ssize_t i = 0; i < total; i++) {
        Field *field = i < count ? &record->fields[i]
                                 : field_named(record, PyTuple_GET_ITEM(names, i - count), count);
        if (!field || field_assign(self, field, args[i]) < 0) return -1;
    }
    return fields_require_agreement(self, record);
}

static Pointer *construct_aggregate(Class *record, Pointer *target, PyObject *const *args,
                                    Py_ssize_t count, PyObject *names) {
    const FerruleClass *description = record->description;
    const char *name = record->item.python->tp_name;
    Py_ssize_t most = Py_MIN(description->field_count,
                             description->flags & FERRULE_UNION ? 1 : INT_MAX),
               tail = 0;
    if (count || names) {
        if (!(description->flags & FERRULE_AGGREGATE))
            return (Pointer *)PyErr_Format(PyExc_TypeError,
                                           "%s has no constructor that takes arguments", name);
        /* C++ would give the first values to the bases. */
        if (count && description->base_count)
            return (Pointer *)PyErr_Format(PyExc_TypeError,
                                           "%s has a base class, so name each field", name);
        if (count > most)
            return (Pointer *)PyErr_Format(PyExc_TypeError, "%s takes at most %zd fields, not %zd",
                                           name, most, count);
        if ((tail = flexible_bytes(record, args, count, names)) < 0) return NULL;
    }
    Pointer *self = target ? (Pointer *)Py_NewRef(target)
                    : tail ? pointer_allocate(record->item.python, &record->item, 0)
                           : record_allocate(record);
    if (!self) return NULL;
    int result = tail     ? root_allocate(self, 1, tail, true)
                 : target ? subclass_allocate(self, true)
                          : 0;
    if (result == 0 && self->storage == STORAGE_NEW && record->item.trivial)
        memset(self->at, 0, record->item.size);
    if (result == 0 && (self->flags & ROOT_SUBCLASS) && root_layout(self)->construct)
        result = record_operate(record, root_layout(self)->construct, self->at, NULL);
    else if (result == 0 && (self->flags & ROOT_SUBCLASS))
        result = (PyErr_Format(PyExc_TypeError, "%s has no default constructor", name), -1);
    else if (result == 0 && record->module->description->guard)
        result = record_construct_default(record, self->at);
    if (result == 0) root_constructed(self);
    if (result == 0 && (self->flags & ROOT_SUBCLASS)) result = subclass_link(self);
    if (result == 0 && (count || names)) result = fill_fields(self, record, args, count, names);
    if (result < 0 && target) root_kill(target);
    if (result < 0) Py_CLEAR(self);
    return self;
}

static PyObject *construct(Item *item, Pointer *target, PyObject *const *args, Py_ssize_t count,
                           PyObject *names) {
    Class *record = item->record;
    const char *name = item->python->tp_name;
    const char *refusal = record ? SINCE(2, record->module, record->description->refusal) : NULL;
    if (refusal && !(target && record->description->subclass))
        return PyErr_Format(PyExc_TypeError, "%s", refusal);
    if (!record || item->opaque ||
        (item->trivial && (record->description->flags & FERRULE_LIBRARY_MADE))) {
        if (names || count > (record || item == void_item ? 0 : 1))
            return PyErr_Format(PyExc_TypeError,
                                record || item == void_item
                                    ? "%s() is a null pointer, and takes no arguments: see "
                                      "from_address and from_pointer"
                                    : "%s() takes one argument: a count, a sequence or a buffer",
                                name);
        if (count && args[0] != Py_None)
            return announce(move_into(target, construct_array(item, args[0])));
        return target ? Py_NewRef(target) : (PyObject *)pointer_foreign(item, NULL, NULL);
    }
    const FerruleClass *description = record->description;
    FerruleFunction *constructors = description->constructors;
    if ((description->flags & FERRULE_ABSTRACT) &&
        !(target && description->subclass && Py_TYPE(target) != item->python))
        return PyErr_Format(PyExc_TypeError,
                            description->subclass
                                ? "%s is abstract: subclass it in Python"
                                : "%s is abstract: a Virtual rule lets Python subclass it",
                            name);
    bool aggregate = description->flags & FERRULE_AGGREGATE;
    if (constructors && !constructors->count && !count && !names) constructors = NULL;
    Prepared *chosen =
        constructors ? overload_choose(constructors, NULL, args, count, names, !aggregate) : NULL;
    if (chosen) return call_with(chosen, NULL, args, count, names, target, NULL);
    if (constructors && PyErr_Occurred()) return NULL;
    return record_publish(construct_aggregate(record, target, args, count, names), NULL);
}

/* A call that Python has specialised skips the metaclass, which gives a pending class its members. */
static PyObject *call_through_metaclass(PyObject *type, PyObject *const *args, size_t flags,
                                        PyObject *names) {
    PyObject *call = PyObject_GetAttrString((PyObject *)Py_TYPE(type), "__call__");
    PyObject *bound = call ? PyMethod_New(call, type) : NULL;
    PyObject *result = bound ? PyObject_Vectorcall(bound, args, flags, names) : NULL;
    Py_XDECREF(bound);
    Py_XDECREF(call);
    return result;
}

PyObject *pointer_vectorcall(PyObject *object, PyObject *const *args, size_t flags,
                             PyObject *names) {
    PyTypeObject *type = (PyTypeObject *)object;
    if (UNLIKELY(type->tp_init != LOCKED(pointer_init) || type->tp_new != LOCKED(pointer_new))) {
        type->tp_vectorcall = NULL; /* a mixin brought its own */
        return PyObject_Vectorcall(object, args, flags, names);
    }
    Item *item = ((PointerClass *)type)->item;
    FerruleFunction *maker = item->record ? item->record->maker : NULL;
    if (maker) return maker->entry(NULL, args, PyVectorcall_NARGS(flags), names, maker);
    if (UNLIKELY(Py_TYPE(type)->tp_call != PyType_Type.tp_call))
        return call_through_metaclass(object, args, flags, names);
    return construct(item, NULL, args, PyVectorcall_NARGS(flags), names);
}

PyObject *pointer_new(PyTypeObject *type, PyObject *args UNUSED, PyObject *keywords UNUSED) {
    return (PyObject *)pointer_allocate(type, class_item(type), 0);
}

static PyObject *initialise(PyObject *object, PyObject *const *args, Py_ssize_t count,
                            PyObject *names) {
    Pointer *self = (Pointer *)object;
    if (self->address || self->flags & ~ROOT_FINALIZED || self->root != self || self->details ||
        self->busy)
        return PyErr_Format(PyExc_TypeError, "this %s is already initialised",
                            Py_TYPE(self)->tp_name);
    root_enter(self);
    PyObject *result = construct(self->item, self, args, count, names);
    root_leave(self);
    return result;
}

/* Through a builtin, which turns the tuple and the dict into a vector. */
int pointer_init(PyObject *self, PyObject *args, PyObject *keywords) {
    static PyMethodDef definition = {"__init__", AS_METHOD(initialise),
                                     METH_FASTCALL | METH_KEYWORDS, NULL};
    PyObject *method = PyCFunction_New(&definition, self);
    PyObject *result = method ? PyObject_Call(method, args, keywords) : NULL;
    Py_XDECREF(method);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

PyObject *pointer_new_array(PyTypeObject *type, PyObject *object) {
    Py_ssize_t count = PyNumber_AsSsize_t(object, PyExc_OverflowError);
    if (count == -1 && PyErr_Occurred()) return NULL;
    Item *item = class_item(type);
    if (type == item->python) return announce(array_new(item, count));
    Pointer *target = pointer_allocate(type, item, 0);
    PyObject *self = target ? announce(move_into(target, array_new(item, count))) : NULL;
    Py_XDECREF(target);
    return self;
}

/* New arrays that Python owns: of default values, from Python values, and as copies. */
#include "private.h"

static int construct_defaults(Pointer *self, Py_ssize_t count) {
    Item *item = self->item;
    if (item->trivial && !(item->record && item->record->module->description->guard)) return 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (value_construct_default(item->type, self->at + i * item->size) == 0) continue;
        while (i-- > 0) value_destruct(item->type, self->at + i * item->size);
        return -1;
    }
    root_constructed(self);
    return 0;
}

Pointer *array_new(Item *item, Py_ssize_t count) {
    if (item->opaque)
        return (Pointer *)PyErr_Format(PyExc_TypeError, "%s is opaque: its size is unknown",
                                       item->python->tp_name);
    if (count < 0)
        return (Pointer *)PyErr_Format(PyExc_ValueError, "a count cannot be negative: %zd", count);
    Pointer *self = pointer_allocate(item->python, item, 0);
    if (self && (root_allocate(self, count, 0, true) < 0 || construct_defaults(self, count) < 0))
        Py_CLEAR(self);
    return self;
}

Pointer *string_copy(Item *item, const char *text, Py_ssize_t size) {
    Pointer *self = array_new(item, size + 1);
    if (!self) return NULL;
    memcpy(self->at, text, size * item->size);
    self->end -= item->size; /* the NUL is within the capacity, but past the limit */
    return self;
}

/* NULL with no exception when `values` is not a buffer of such items. */
static Pointer *copy_buffer(Item *item, PyObject *values) {
    Py_buffer view;
    if (is_pointer(values) || !item->trivial || !PyObject_CheckBuffer(values)) return NULL;
    if (PyObject_GetBuffer(values, &view, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return NULL;
    }
    Pointer *self = buffer_holds(&view, item) > 0 && view.len % item->size == 0
                        ? array_new(item, view.len / item->size)
                        : NULL;
    if (self && PyBuffer_ToContiguous(self->at, &view, view.len, 'C') < 0) Py_CLEAR(self);
    PyBuffer_Release(&view);
    return self;
}

static int construct_element(Pointer *self, char *address, PyObject *value, const char *subject) {
    Call call;
    call_begin(&call, subject);
    call.lasting = call.kept = true;
    int result = value_construct(&call, self->item->type, value, address);
    Pin anywhere = {.span = self->item->record ? self->item->size : 0};
    if (result == 0 && (result = pin_held(&call, self, address, &anywhere)) < 0)
        value_destruct(self->item->type, address);
    call_end(&call);
    return result;
}

Pointer *array_from(Item *item, PyObject *values, const char *subject) {
    if (item->opaque) return array_new(item, 0);
    Pointer *self = copy_buffer(item, values);
    if (self || PyErr_Occurred()) return self;
    if (PyUnicode_Check(values) || (!Py_TYPE(values)->tp_iter && !PySequence_Check(values)))
        return (Pointer *)PyErr_Format(PyExc_TypeError,
                                       "%s must come from a sequence of %s, not from %s", subject,
                                       item->type->name, type_name(values));
    /* A tuple, because converting an element can run code that changes a list. */
    PyObject *elements = is_pointer(values) ? pointer_iterate(values) : Py_NewRef(values);
    if (elements) Py_SETREF(elements, PySequence_Tuple(elements));
    if (!elements) return NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(elements);
    self = pointer_allocate(item->python, item, 0);
    if (self && root_allocate(self, count, 0, true) < 0) Py_CLEAR(self);
    for (Py_ssize_t i = 0; self && i < count; i++) {
        char *address = self->at + i * item->size;
        PyObject *element = PyTuple_GET_ITEM(elements, i);
        if (item->trivial ? value_store(self, item->type, address, element, subject, NULL) == 0
                          : construct_element(self, address, element, subject) == 0)
            continue;
        while (i-- > 0) value_destruct(item->type, self->at + i * item->size);
        Py_CLEAR(self);
    }
    if (self) root_constructed(self);
    Py_DECREF(elements);
    return self;
}

int bytes_copy(Pointer *destination, char *to, Pointer *source, const char *from, Py_ssize_t size) {
    memmove(to, from, size);
    /* Numbers point at nothing, so they need none of the pins that their root has. */
    if (is_number(source->item->type) && !pin_holder(source)->details) return 0;
    return pins_copy(destination, to, source, from, size);
}

/* From position to limit. A struct of unknown bounds is taken to stand alone. */
Py_ssize_t pointer_bytes(Pointer *self, const char *operation) {
    if (self->end != UNBOUNDED) return self->end - self->at;
    if (self->item->record) return self->item->size;
    return fail_with(PyExc_ValueError,
                     "%s: this %s has no known length: set its capacity, or slice it", operation,
                     Py_TYPE(self)->tp_name);
}

static bool is_copyable(const Item *item) {
    const FerruleClass *description = item->record ? item->record->description : NULL;
    if (item->opaque || (description && description->handle) || has_owning_field(item->type))
        return false;
    return description && description->copying ? description->copying->copy != NULL : item->trivial;
}

/* An allocation that is longer than its one struct ends in a flexible array. */
static Py_ssize_t tail_of(Pointer *self) {
    Pointer *root = self->root;
    bool whole = root->item == self->item && root->address == self->at &&
                 root->stop == self->at + self->item->size;
    return whole && self->item->trivial ? Py_MAX(root_bytes(root) - self->item->size, 0) : 0;
}

static Pointer *copy_of(Pointer *self, Py_ssize_t bytes) {
    Item *item = self->item;
    char *from = self->at;
    Py_ssize_t tail = tail_of(self);
    bool single = item->record && bytes == item->size && !tail;
    if (!single && !item->trivial) return array_from(item, (PyObject *)self, "the element");
    Pointer *root = self->root;
    root_enter(root);
    bool plain = single && Py_IS_TYPE(self, item->python);
    Pointer *copy =
        plain ? record_allocate(item->record) : pointer_allocate(Py_TYPE(self), item, 0);
    if (copy && single && !plain && subclass_allocate(copy, false) < 0) Py_CLEAR(copy);
    if (copy && !single && root_allocate(copy, bytes / item->size, tail, false) < 0) Py_CLEAR(copy);
    if (copy && !item->trivial && record_construct_copy(item->record, copy->at, from, false) < 0)
        Py_CLEAR(copy);
    if (copy && item->trivial) memcpy(copy->at, from, bytes + tail);
    if (copy) root_constructed(copy);
    if (copy && !is_number(item->type) && pins_copy(copy, copy->at, root, from, bytes + tail) < 0)
        Py_CLEAR(copy);
    root_leave(root);
    return copy;
}

PyObject *pointer_copy(Pointer *self, PyObject *unused UNUSED) {
    if (pointer_require_open(self) < 0) return NULL;
    if (!is_copyable(self->item))
        return PyErr_Format(PyExc_TypeError, "a %s cannot be copied", Py_TYPE(self)->tp_name);
    if (!self->at) return (PyObject *)pointer_foreign(self->item, NULL, NULL);
    Py_ssize_t bytes = pointer_bytes(self, "copy");
    return bytes < 0 ? NULL : record_publish(copy_of(self, bytes), NULL);
}

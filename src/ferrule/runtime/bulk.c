/* What a Pointer does to all of its elements at once. */
#include "runtime.h"

int bytes_copy(Pointer *destination, char *to, Pointer *source, const char *from, Py_ssize_t size) {
    Pin *replaced = NULL;
    memmove(to, from, size);
    /* Numbers point at nothing, so they need none of the pins that their root has. */
    if (is_number(source->item->type) && !pin_holder(source)->details) return 0;
    int result = pins_copy(pin_holder(destination), to, source, from, size, &replaced);
    pins_drop(replaced);
    return result;
}

int parse_byte(PyObject *object, void *result) {
    long byte = PyLong_AsLong(object);
    if (byte == -1 && PyErr_Occurred()) return 0;
    *(int *)result = (unsigned char)byte;
    if (byte < -128 || byte > 255)
        PyErr_Format(PyExc_OverflowError, "%ld does not fit in a byte", byte);
    return byte >= -128 && byte <= 255;
}

static int require_trivial(Pointer *self, const char *operation) {
    if (pointer_require_address(self) < 0) return -1;
    if (self->item->trivial && !self->item->opaque) return 0;
    PyErr_Format(PyExc_TypeError, "%s: %s is not trivially copyable", operation,
                 Py_TYPE(self)->tp_name);
    return -1;
}

/* From position to limit. A struct of unknown bounds is taken to stand alone. */
static Py_ssize_t bytes_of(Pointer *self, const char *operation) {
    if (self->end != UNBOUNDED) return self->end - self->at;
    if (self->item->record) return self->item->size;
    PyErr_Format(PyExc_ValueError, "%s: this %s has no known length: set its capacity, or slice it",
                 operation, Py_TYPE(self)->tp_name);
    return -1;
}

static int put(Pointer *self, Pointer *source) {
    if (require_trivial(self, "put") < 0 || require_trivial(source, "put") < 0) return -1;
    if (pointer_require_writable(self) < 0) return -1;
    Py_ssize_t bytes = bytes_of(source, "put"), reach = pointer_reach(self);
    if (bytes < 0) return -1;
    if (reach < 0 || bytes <= reach) return bytes_copy(self, self->at, source, source->at, bytes);
    PyErr_Format(PyExc_IndexError, "put: %zd bytes do not fit in %zd", bytes, reach);
    return -1;
}

PyObject *pointer_put(Pointer *self, PyObject *object) {
    if (require_trivial(self, "put") < 0) return NULL;
    Item *item = self->item == void_item ? unsigned_byte_item : self->item;
    Pointer *source =
        is_pointer(object) ? (Pointer *)Py_NewRef(object) : array_from(item, object, "the element");
    int result = source ? put(self, source) : -1;
    Py_XDECREF(source);
    return result < 0 ? NULL : Py_NewRef(self);
}

static PyObject *fill(Pointer *self, int byte, const char *operation) {
    if (require_trivial(self, operation) < 0 || pointer_require_writable(self) < 0) return NULL;
    Py_ssize_t bytes = bytes_of(self, operation);
    if (bytes < 0) return NULL;
    memset(self->at, byte, bytes);
    pins_drop(pins_detach(pin_holder(self), self->at, bytes, true));
    return Py_NewRef(self);
}

PyObject *pointer_fill(Pointer *self, PyObject *object) {
    int byte;
    return parse_byte(object, &byte) ? fill(self, byte, "fill") : NULL;
}

PyObject *pointer_zero(Pointer *self, PyObject *unused UNUSED) {
    return fill(self, 0, "zero");
}

PyObject *pointer_string(Pointer *self, PyObject *unused UNUSED) {
    if (pointer_require_address(self) < 0) return NULL;
    if (self->item->size != 1 || self->item->record)
        return PyErr_Format(PyExc_TypeError, "a %s does not point at characters",
                            Py_TYPE(self)->tp_name);
    Py_ssize_t reach = pointer_reach(self);
    return text_decode(self->at, reach < 0 ? strlen(self->at) : strnlen(self->at, reach));
}

static bool is_copyable(const Item *item) {
    const FerruleClass *description = item->record ? item->record->description : NULL;
    if (item->opaque || (description && description->handle)) return false;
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
    Pointer *copy =
        single ? record_allocate(item->record) : pointer_allocate(item->python, item, 0);
    if (copy && !single && root_allocate(copy, bytes / item->size, tail, false) < 0) Py_CLEAR(copy);
    if (copy && !item->trivial && record_construct_copy(item->record, copy->at, from, false) < 0)
        Py_CLEAR(copy);
    if (copy && item->trivial) memcpy(copy->at, from, bytes + tail);
    if (copy) root_constructed(copy);
    Pin *replaced;
    if (copy && !is_number(item->type) &&
        pins_copy(copy, copy->at, root, from, bytes + tail, &replaced) < 0)
        Py_CLEAR(copy);
    root_leave(root);
    return copy;
}

PyObject *pointer_copy(Pointer *self, PyObject *unused UNUSED) {
    if (pointer_require_open(self) < 0) return NULL;
    if (!is_copyable(self->item))
        return PyErr_Format(PyExc_TypeError, "a %s cannot be copied", Py_TYPE(self)->tp_name);
    if (!self->at) return (PyObject *)pointer_foreign(self->item, NULL, NULL);
    Py_ssize_t bytes = bytes_of(self, "copy");
    return bytes < 0 ? NULL : record_publish(copy_of(self, bytes), NULL);
}

/* What a Pointer does to all of its elements at once. */
#include "private.h"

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
    return fail_with(PyExc_TypeError, "%s: %s is not trivially copyable", operation,
                     Py_TYPE(self)->tp_name);
}

static int put(Pointer *self, Pointer *source) {
    if (require_trivial(self, "put") < 0 || require_trivial(source, "put") < 0) return -1;
    if (pointer_require_writable(self) < 0) return -1;
    Py_ssize_t bytes = pointer_bytes(source, "put"), reach = pointer_reach(self);
    if (bytes < 0) return -1;
    if (reach < 0 || bytes <= reach) return bytes_copy(self, self->at, source, source->at, bytes);
    return fail_with(PyExc_IndexError, "put: %zd bytes do not fit in %zd", bytes, reach);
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
    Py_ssize_t bytes = pointer_bytes(self, operation);
    if (bytes < 0) return NULL;
    memset(self->at, byte, bytes);
    pins_retire(self, pins_detach(pin_holder(self), self->at, bytes, true));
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
    const FerruleType *unit = self->item->type;
    if (self->wide_text) {
        char *end = pointer_reach(self) < 0 ? UNBOUNDED : self->at + pointer_reach(self);
        return c_string_receive(&(FerruleType){FERRULE_POINTER, .target = unit}, self->at, -1, end);
    }
    if (self->item->size != 1 || self->item->record)
        return PyErr_Format(PyExc_TypeError, "a %s does not point at characters",
                            Py_TYPE(self)->tp_name);
    Py_ssize_t reach = pointer_reach(self);
    return text_decode(self->at, reach < 0 ? strlen(self->at) : strnlen(self->at, reach));
}

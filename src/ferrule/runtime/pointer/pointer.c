/* The Pointer class: its attributes, its operators, and the table of its methods. */
#include "private.h"

static PyObject *get_address(Pointer *self, void *unused UNUSED) {
    return pointer_require_open(self) < 0 ? NULL
                                          : PyLong_FromVoidPtr(self->at ? self->address : NULL);
}

static PyObject *count_to(Pointer *self, const char *bound) {
    if (pointer_require_open(self) < 0) return NULL;
    if (bound == UNBOUNDED) Py_RETURN_NONE;
    return PyLong_FromSsize_t(self->at ? (bound - self->address) / self->item->size : 0);
}

static PyObject *get_position(Pointer *self, void *unused UNUSED) {
    return count_to(self, self->at);
}
static PyObject *get_limit(Pointer *self, void *unused UNUSED) {
    return count_to(self, self->end);
}
static PyObject *get_capacity(Pointer *self, void *unused UNUSED) {
    return count_to(self, self->stop);
}

/* The address `value` elements from the base. */
static int parse_bound(Pointer *self, PyObject *value, const char *name, char **bound) {
    if (!value) return fail_with(PyExc_AttributeError, "cannot delete %s", name);
    Py_ssize_t count = value == Py_None ? 0 : PyNumber_AsSsize_t(value, PyExc_OverflowError), bytes;
    if ((count == -1 && PyErr_Occurred()) || pointer_require_open(self) < 0) return -1;
    if (count && pointer_require_address(self) < 0) return -1;
    if (count && self->item->opaque)
        return fail_with(PyExc_TypeError, "%s is opaque, so it has no %s", Py_TYPE(self)->tp_name,
                         name);
    if (count < 0 || __builtin_mul_overflow(count, self->item->size, &bytes) ||
        (size_t)bytes >= UINTPTR_MAX - (uintptr_t)self->address)
        return fail_with(count < 0 ? PyExc_ValueError : PyExc_OverflowError, "%s cannot be %zd",
                         name, count);
    *bound = value == Py_None ? UNBOUNDED : (char *)((uintptr_t)self->address + bytes);
    return 0;
}

static int refuse_bound(Pointer *self, const char *name, PyObject *value) {
    PyErr_Format(PyExc_ValueError,
                 "%s cannot be %R: 0 <= position <= limit <= capacity must hold, "
                 "inside the allocation, for %R",
                 name, value, self);
    return -1;
}

static int set_position(Pointer *self, PyObject *value, void *unused UNUSED) {
    char *at;
    if (parse_bound(self, value, "position", &at) < 0) return -1;
    if (!self->at) return 0;
    if (at == UNBOUNDED || at > self->end || at > root_end(self->root, self->address))
        return refuse_bound(self, "position", value);
    self->at = at;
    if (self->end == UNBOUNDED && !self->item->opaque && pointer_reach(self) >= 0 &&
        pointer_reach(self) < self->item->size)
        self->end = self->stop = at; /* it has reached the end of the allocation */
    return 0;
}

static int set_limit(Pointer *self, PyObject *value, void *unused UNUSED) {
    char *end;
    if (parse_bound(self, value, "limit", &end) < 0) return -1;
    if (!self->at) return 0;
    if (end < self->at || end > self->stop ||
        (end != UNBOUNDED && end > root_end(self->root, self->address)))
        return refuse_bound(self, "limit", value);
    self->end = end;
    return 0;
}

static int set_capacity(Pointer *self, PyObject *value, void *unused UNUSED) {
    char *stop;
    if (parse_bound(self, value, "capacity", &stop) < 0) return -1;
    if (!self->at) return 0;
    if (stop < self->at || stop > root_end(self->root, self->address))
        return refuse_bound(self, "capacity", value);
    self->end = self->stop = stop;
    return 0;
}

static PyObject *get_is_null(Pointer *self, void *unused UNUSED) {
    return PyBool_FromLong(!self->at || is_closed(self));
}
static PyObject *get_closed(Pointer *self, void *unused UNUSED) {
    return PyBool_FromLong(is_closed(self));
}

static PyObject *get_reference_count(Pointer *self, void *unused UNUSED) {
    bool owned = (self->flags & ROOT_OWNED) && !is_closed(self);
    return owned ? PyLong_FromLong(self->references) : Py_NewRef(Py_None);
}

/* `address` stays, for an owner still has to free it. */
static PyObject *pointer_set_null(Pointer *self, PyObject *unused UNUSED) {
    self->at = self->end = self->stop = NULL;
    Py_RETURN_NONE;
}

static PyObject *pointer_enter(Pointer *self, PyObject *unused UNUSED) {
    return pointer_require_open(self) < 0 ? NULL : Py_NewRef(self);
}

static PyObject *move_by(PyObject *self, PyObject *distance, int sign) {
    if (!is_pointer(self) || !PyIndex_Check(distance) || meaning_hides_arithmetic(self))
        Py_RETURN_NOTIMPLEMENTED;
    Py_ssize_t count = PyNumber_AsSsize_t(distance, PyExc_OverflowError);
    if (count == -1 && PyErr_Occurred()) return NULL;
    return pointer_moved((Pointer *)self, Py_MAX(count, -PY_SSIZE_T_MAX) * sign);
}

static PyObject *pointer_add(PyObject *left, PyObject *right) {
    return is_pointer(left) ? move_by(left, right, 1) : move_by(right, left, 1);
}

static PyObject *pointer_subtract(PyObject *left, PyObject *right) {
    if (!is_pointer(left) || !is_pointer(right)) return move_by(left, right, -1);
    if (meaning_hides_arithmetic(left) && meaning_hides_arithmetic(right)) Py_RETURN_NOTIMPLEMENTED;
    Pointer *to = (Pointer *)left, *from = (Pointer *)right;
    if (to->item->opaque || !item_accepts(to->item, from->item)) Py_RETURN_NOTIMPLEMENTED;
    if (pointer_require_address(to) < 0 || pointer_require_address(from) < 0) return NULL;
    return PyLong_FromSsize_t((Py_ssize_t)((uintptr_t)to->at - (uintptr_t)from->at) /
                              to->item->size);
}

static PyGetSetDef attributes[] = {
    {"address", (getter)get_address, NULL, "The address at position 0.", NULL},
    {"position", (getter)get_position, (setter)set_position,
     "The element that index 0 and native calls see.", NULL},
    {"limit", (getter)get_limit, (setter)set_limit,
     "Where the usable elements end; None if unknown.", NULL},
    {"capacity", (getter)get_capacity, (setter)set_capacity,
     "How many elements there are; None if unknown. Setting it sets `limit`.", NULL},
    {"is_null", (getter)get_is_null, NULL, "Whether it is null, or closed.", NULL},
    {"closed", (getter)get_closed, NULL, "Whether it, or what it borrows from, is closed.", NULL},
    {"reference_count", (getter)get_reference_count, NULL,
     "How often it is retained; None if not owned.", NULL},
    {"deallocator", (getter)pointer_get_deallocator, NULL,
     "A callable that frees it; None if not owned.", NULL},
    {0},
};

#define METHOD(name, function, flags, parameters, doc) \
    { name, AS_METHOD(function), flags, name "(" parameters ")\n--\n\n" doc }

static PyMethodDef methods[] = {
    METHOD("from_pointer", pointer_from_pointer, METH_O | METH_CLASS, "$type, pointer, /",
           "Reinterpret a pointer. The result borrows from it, with rescaled bounds."),
    METHOD("from_address", pointer_from_address, METH_O | METH_CLASS, "$type, address, /",
           "A pointer with no owner and no known bounds."),
    METHOD("from_buffer", pointer_from_buffer, METH_O | METH_CLASS, "$type, buffer, /",
           "View a contiguous buffer, without a copy."),
    METHOD("new_array", pointer_new_array, METH_O | METH_CLASS, "$type, count, /",
           "An owned array of default elements."),
    METHOD("get_pointer", pointer_get_pointer, METH_VARARGS | METH_KEYWORDS,
           "$self, /, i=0, type=None",
           "A view `i` elements on, after casting to `type` if it is given."),
    METHOD("put", pointer_put, METH_O, "$self, source, /",
           "Copy the source's elements to the position."),
    METHOD("fill", pointer_fill, METH_O, "$self, byte, /",
           "Set every byte from position to limit."),
    METHOD("zero", pointer_zero, METH_NOARGS, "$self, /",
           "Clear every byte from position to limit."),
    METHOD("string", pointer_string, METH_NOARGS, "$self, /",
           "The UTF-8 text up to the first NUL, or the limit."),
    METHOD("as_buffer", pointer_as_buffer, METH_NOARGS, "$self, /",
           "A memoryview of the elements."),
    METHOD("as_byte_buffer", pointer_as_byte_buffer, METH_NOARGS, "$self, /",
           "A memoryview of the bytes."),
    METHOD("set_null", pointer_set_null, METH_NOARGS, "$self, /",
           "Point at nothing. An owner stays one."),
    METHOD("close", pointer_close, METH_NOARGS, "$self, /",
           "Release one reference, or close this view."),
    METHOD("deallocate", pointer_deallocate, METH_NOARGS, "$self, /",
           "Free it, whatever its reference count."),
    METHOD("disown", pointer_disown, METH_NOARGS, "$self, /", "Give up ownership without freeing."),
    METHOD("with_deallocator", pointer_with_deallocator, METH_VARARGS | METH_KEYWORDS,
           "$self, /, f=None",
           "Take ownership: `f` will free it, or by default the type's Handle rule."),
    METHOD("retain_reference", pointer_retain_reference, METH_NOARGS, "$self, /",
           "Add one reference."),
    METHOD("release_reference", pointer_release_reference, METH_NOARGS, "$self, /",
           "Take one reference away. True if that freed it."),
    METHOD("__enter__", pointer_enter, METH_NOARGS, "$self, /", ""),
    METHOD("__exit__", pointer_close, METH_VARARGS, "$self, /, *args", ""),
    METHOD("__copy__", meaning_copy, METH_NOARGS, "$self, /", ""),
    METHOD("__deepcopy__", meaning_copy, METH_O, "$self, memo, /", ""),
    METHOD("__reversed__", meaning_reversed, METH_NOARGS, "$self, /", ""),
    METHOD("__reduce__", pointer_reduce, METH_NOARGS, "$self, /", ""),
    METHOD("__array__", pointer_as_array, METH_VARARGS | METH_KEYWORDS,
           "$self, /, dtype=None, copy=None", ""),
    METHOD("__dlpack__", dlpack_export, METH_VARARGS | METH_KEYWORDS,
           "$self, /, *, stream=None, max_version=None, dl_device=None, copy=None", ""),
    METHOD("__dlpack_device__", dlpack_device, METH_NOARGS, "$self, /", ""),
#if PY_VERSION_HEX < 0x030C0000 /* later Pythons add it, and type checkers know a buffer by it */
    METHOD("__buffer__", pointer_as_buffer, METH_O, "$self, flags, /", ""),
#endif
    {0},
};

static PyObject *pointer_element(PyObject *self, Py_ssize_t index) {
    PyObject *key = PyLong_FromSsize_t(index);
    PyObject *element = key ? PyObject_GetItem(self, key) : NULL;
    Py_XDECREF(key);
    return element;
}

void pointer_fill_slots(PyHeapTypeObject *heap) {
    PyTypeObject *type = &heap->ht_type;
    type->tp_new = pointer_new;
    type->tp_init = pointer_init;
    type->tp_finalize = pointer_finalize;
    type->tp_weaklistoffset = offsetof(Pointer, weak_references);
    type->tp_repr = pointer_repr;
    type->tp_hash = meaning_hash;
    type->tp_richcompare = meaning_compare;
    type->tp_iter = meaning_iterate;
    type->tp_methods = methods;
    type->tp_getset = attributes;
    heap->as_number.nb_bool = meaning_bool;
    heap->as_number.nb_int = meaning_int;
    heap->as_number.nb_add = pointer_add;
    heap->as_number.nb_subtract = pointer_subtract;
    heap->as_sequence.sq_length = heap->as_mapping.mp_length = meaning_length;
    heap->as_sequence.sq_contains = meaning_contains;
    heap->as_sequence.sq_item = pointer_element;
    heap->as_mapping.mp_subscript = pointer_subscript;
    heap->as_mapping.mp_ass_subscript = pointer_assign_subscript;
    heap->as_buffer.bf_getbuffer = pointer_get_buffer;
    heap->as_buffer.bf_releasebuffer = pointer_release_buffer;
}

/* Indexing, slicing, iterating and moving a Pointer. */
#include "private.h"

#define PROTOCOLS "ferrule.runtime.protocols"

static int require_elements(Pointer *self) {
    if (pointer_require_address(self) < 0) return -1;
    if (LIKELY(!self->item->opaque)) return 0;
    return fail_with(PyExc_TypeError, "%s is opaque, so it has no elements",
                     Py_TYPE(self)->tp_name);
}

Py_ssize_t pointer_length(PyObject *object) {
    Pointer *self = (Pointer *)object;
    if (pointer_require_open(self) < 0) return -1;
    Py_ssize_t count = pointer_count(self);
    if (count < 0)
        PyErr_Format(PyExc_TypeError, "this %s has no known length: set its capacity, or slice it",
                     Py_TYPE(self)->tp_name);
    return count;
}

/* The address of `count` elements from `index` on, which must all be within reach. */
static char *locate(Pointer *self, Py_ssize_t index, Py_ssize_t count) {
    Py_ssize_t reach = pointer_reach(self), last, bytes;
    if (LIKELY(index >= 0 && !__builtin_add_overflow(index, count, &last) &&
               !__builtin_mul_overflow(last, self->item->size, &bytes) &&
               (reach < 0 ? (size_t)bytes < UINTPTR_MAX - (uintptr_t)self->at : bytes <= reach)))
        return self->at + index * self->item->size;
    if (reach < 0)
        PyErr_Format(PyExc_IndexError, "%s index %zd is out of range", Py_TYPE(self)->tp_name,
                     index);
    else
        PyErr_Format(PyExc_IndexError, "%s index is out of range: it has %zd elements",
                     Py_TYPE(self)->tp_name, reach / self->item->size);
    return NULL;
}

static char *locate_key(Pointer *self, PyObject *key) {
    long long index;
    if (!PyLong_CheckExact(key) || !small_int(key, &index)) {
        if (!PyIndex_Check(key))
            return (char *)PyErr_Format(PyExc_TypeError,
                                        "%s indices must be integers or slices, not %s",
                                        Py_TYPE(self)->tp_name, type_name(key));
        if ((index = PyNumber_AsSsize_t(key, PyExc_IndexError)) == -1 && PyErr_Occurred())
            return NULL;
    }
    if (require_elements(self) < 0 ||
        (index > 0 && strict_require_bounds(self, PyExc_IndexError, "an index past 0") < 0))
        return NULL;
    return locate(self, index < 0 && self->end != UNBOUNDED ? index + pointer_count(self) : index,
                  1);
}

static const FerruleType *element_type(const Pointer *self) {
    return self->item == void_item ? unsigned_byte_item->type : self->item->type;
}

static PyObject *load(Pointer *self, char *address) {
    const FerruleType *type = element_type(self);
    if (is_number(type)) return number_load(type, address);
    if (type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING)
        return stored_pointer_load(self, type, address);
    Origin origin = {LOAD_VIEW, self->flags & POINTER_CONST, .frozen = true, .parent = self};
    Pointer *root = self->root;
    root_enter(root);
    PyObject *element = value_load(type, address, &origin);
    root_leave(root);
    return element;
}

static Pointer *slice_of(Pointer *self, PyObject *slice) {
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(slice, &start, &stop, &step) < 0 || require_elements(self) < 0) return NULL;
    if (step != 1)
        return (Pointer *)PyErr_Format(PyExc_ValueError,
                                       "a slice of a %s is a view, so it cannot have a step: "
                                       "slice numpy.asarray(p) instead",
                                       Py_TYPE(self)->tp_name);
    bool endless = self->end == UNBOUNDED && stop == PY_SSIZE_T_MAX;
    if (endless) { /* unless the stop was given, and is huge */
        PyObject *given = PyObject_GetAttrString(slice, "stop");
        if (!given) return NULL;
        endless = given == Py_None;
        Py_DECREF(given);
    }
    if (endless && start > 0 &&
        strict_require_bounds(self, PyExc_IndexError, "a slice with no end") < 0)
        return NULL;
    if (self->end != UNBOUNDED) PySlice_AdjustIndices(pointer_count(self), &start, &stop, 1);
    else if (stop < 0) start = stop; /* to be refused: there is no end to count from */
    Py_ssize_t count = endless || start < 0 || stop < start ? 0 : stop - start;
    char *address = locate(self, start, count);
    if (!address) return NULL;
    unsigned flags = self->flags & (POINTER_CONST | POINTER_INTERIOR);
    return pointer_view(self, self->item, address,
                        endless ? UNBOUNDED : address + count * self->item->size,
                        start ? flags | POINTER_INTERIOR : flags);
}

/* On a container, `x[i]` is about its elements, and not about the objects at its address. */
static int refuse_container(Pointer *self, const char *lack) {
    bool is_container = class_means(self, FERRULE_OWN_INDEX)
                            ? self->at && !pointer_is_array(self)
                            : class_means(self, FERRULE_OWN_ELEMENTS) && pointer_is_single(self);
    return is_container ? fail_with(PyExc_TypeError, "%s has no bound operator[]%s",
                                    Py_TYPE(self)->tp_name, lack)
                        : 0;
}

static NEVER_INLINE PyObject *subscript(Pointer *self, PyObject *key) {
    if (refuse_container(self, "") < 0) return NULL;
    if (PySlice_Check(key)) return (PyObject *)slice_of(self, key);
    char *address = locate_key(self, key);
    return address ? load(self, address) : NULL;
}

/* Whether a small, non-negative index is within bounds that the pointer alone can tell. */
ALWAYS_INLINE bool is_plainly_within(const Pointer *self, long long index, Py_ssize_t size) {
    if (self->end == UNBOUNDED &&
        (self->strict || self->root->details || self->root->storage != STORAGE_NATIVE))
        return false;
    return is_usable(self) &&
           (uintptr_t)(index + 1) * size <= (uintptr_t)self->end - (uintptr_t)self->at;
}

PyObject *pointer_subscript(PyObject *object, PyObject *key) {
    Pointer *self = (Pointer *)object;
    const FerruleType *type = self->item->type;
    long long index;
    if (UNLIKELY(!PyLong_CheckExact(key) || !small_int(key, &index) || index < 0 ||
                 !is_number(type) || !is_plainly_within(self, index, self->item->size)))
        return has_items(self) ? python_call(PROTOCOLS, "item", "(OO)", self, key)
                               : subscript(self, key);
    const char *address = self->at + index * self->item->size;
    if (type->kind != FERRULE_SIGNED || type->size != sizeof(int))
        return number_load(type, address);
    int value;
    memcpy(&value, address, sizeof value);
    return int_from(value);
}

int pointer_assign_subscript(PyObject *object, PyObject *key, PyObject *value) {
    if (UNLIKELY(has_items((Pointer *)object)) && value) {
        PyObject *done = python_call(PROTOCOLS, "set_item", "(OOO)", object, key, value);
        Py_XDECREF(done);
        return done ? 0 : -1;
    }
    Pointer *self = (Pointer *)object;
    if (!value)
        return fail_with(PyExc_TypeError, "cannot delete the elements of a %s",
                         Py_TYPE(self)->tp_name);
    if (refuse_container(self, " that can be assigned to") < 0) return -1;
    if (pointer_require_open(self) < 0 || pointer_require_writable(self) < 0) return -1;
    if (PySlice_Check(key)) {
        Pointer *part = slice_of(self, key);
        Py_ssize_t count = part ? elements_assign(part, value, true, "the element") : -1;
        Py_XDECREF(part);
        return count < 0 ? -1 : 0;
    }
    char *address = locate_key(self, key);
    return address ? value_store(self, element_type(self), address, value, "the element", NULL)
                   : -1;
}

/* How far back a pointer may be moved: to the start of whatever is known around it. */
static char *floor_of(const Pointer *self) {
    const Pointer *root = self->root;
    bool within_root =
        root->stop != UNBOUNDED && root->address <= self->address && self->address <= root->stop;
    if (within_root || root_end(root, self->address) != UNBOUNDED) return root->address;
    return self->stop == UNBOUNDED ? NULL : self->address;
}

PyObject *pointer_moved(Pointer *self, Py_ssize_t count) {
    if (pointer_require_open(self) < 0 || (count && require_elements(self) < 0)) return NULL;
    if (count && strict_require_array(self, "arithmetic") < 0) return NULL;
    unsigned flags = self->flags & (POINTER_CONST | POINTER_INTERIOR);
    char *address = self->at, *end = self->end;
    if (count < 0) {
        if ((size_t)-count >
            ((uintptr_t)address - Py_MAX((uintptr_t)floor_of(self), 1)) / self->item->size)
            return PyErr_Format(PyExc_IndexError,
                                "%zd elements back is before the start of this %s", -count,
                                Py_TYPE(self)->tp_name);
        address += count * self->item->size;
    } else if (count > 0) {
        if (!(address = locate(self, count, 0))) return NULL;
        if (end == UNBOUNDED) end = root_end(self->root, self->at);
        /* Of known memory the address alone tells whether it is the start. */
        if (root_bytes(self->root) < 0 && address != self->root->address) flags |= POINTER_INTERIOR;
    }
    return (PyObject *)pointer_view(self, self->item, address, end, flags);
}

/* Converts into a new array first, so that a bad element leaves the destination as it was. */
Py_ssize_t elements_assign(Pointer *self, PyObject *values, bool exact, const char *subject) {
    Item *item = self->item == void_item ? unsigned_byte_item : self->item;
    Pointer *source = array_from(item, values, subject);
    if (!source) return -1;
    Py_ssize_t count = pointer_count(source), bytes = count * item->size,
               reach = pointer_reach(self);
    int result = require_elements(self);
    if (result == 0 && reach >= 0 &&
        (bytes > reach || (exact && self->end != UNBOUNDED && bytes != reach))) {
        PyErr_Format(PyExc_ValueError, "%s: %zd elements were given for %zd",
                     exact ? "the slice" : subject, count, reach / item->size);
        result = -1;
    }
    if (result == 0 && item->trivial)
        result = bytes_copy(self, self->at, source, source->at, bytes);
    for (Py_ssize_t i = 0; result == 0 && !item->trivial && i < count; i++) {
        PyObject *element = load(source, source->at + i * item->size);
        char *address = element && require_elements(self) == 0 ? locate(self, i, 1) : NULL;
        result = address ? value_store(self, item->type, address, element, subject, NULL) : -1;
        Py_XDECREF(element);
    }
    Py_DECREF(source);
    return result < 0 ? -1 : count;
}

typedef struct Iterator {
    PyObject_HEAD
    Pointer *pointer;
    Py_ssize_t index;
} Iterator;

static PyObject *iterator_next(Iterator *self) {
    Pointer *pointer = self->pointer;
    if (pointer_require_open(pointer) < 0 || self->index >= pointer_count(pointer)) return NULL;
    return load(pointer, pointer->at + self->index++ * pointer->item->size);
}

static int iterator_traverse(Iterator *self, visitproc visit, void *arg) {
    Py_VISIT(self->pointer);
    return 0;
}

static void iterator_dealloc(Iterator *self) {
    PyObject_GC_UnTrack(self);
    Py_DECREF(self->pointer);
    PyObject_GC_Del(self);
}

PyTypeObject IteratorType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.PointerIterator",
    .tp_basicsize = sizeof(Iterator),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = (destructor)iterator_dealloc,
    .tp_traverse = (traverseproc)iterator_traverse,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = (iternextfunc)iterator_next,
};

PyObject *pointer_iterate(PyObject *pointer) {
    if (pointer_length(pointer) < 0) return NULL;
    Iterator *self = PyObject_GC_New(Iterator, &IteratorType);
    if (!self) return NULL;
    self->pointer = (Pointer *)Py_NewRef(pointer);
    self->index = 0;
    PyObject_GC_Track(self);
    return (PyObject *)self;
}

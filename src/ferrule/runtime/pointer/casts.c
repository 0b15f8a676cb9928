/* Pointers of one type from pointers, addresses and buffers of another. */
#include "private.h"

static Pointer *typed_view(PyTypeObject *type, Pointer *root, char *address, char *end,
                           unsigned flags) {
    Item *item = class_item(type);
    uint32_t generation = root ? root->generation : 0;
    Py_XINCREF(root);
    Pointer *self = pointer_allocate(type, item, 0);
    if (self) {
        pointer_aim(self, address, item->opaque ? UNBOUNDED : end);
        self->flags = flags;
    }
    if (self && root) {
        pointer_borrow(self, root);
        self->generation = generation;
    }
    Py_XDECREF(root);
    return self;
}

/* Between related C++ classes, the same object may be at another address. */
static int adjust(Pointer *source, Class *wanted, char **address, char **end) {
    Class *given = source->item->record;
    if (!given || !wanted || given == wanted || !is_usable(source)) return 0;
    void *object = source->at;
    Class *actual = class_distance(given, wanted) > 0 ? given : class_most_derived(given, &object);
    if (class_distance(actual, wanted) >= 0) {
        *address = class_upcast(actual, wanted, object);
        *end = *end == UNBOUNDED ? UNBOUNDED : *address + wanted->item.size;
    } else if (class_distance(wanted, given) > 0 && given->layout &&
               (given->layout->flags & FERRULE_POLYMORPHIC)) {
        PyErr_Format(PyExc_TypeError, "this %s is not a %s", actual->item.python->tp_name,
                     wanted->item.python->tp_name);
        return -1;
    }
    return 0;
}

PyObject *pointer_from_pointer(PyTypeObject *type, PyObject *object) {
    if (is_null(object)) return (PyObject *)typed_view(type, NULL, NULL, NULL, 0);
    if (!is_pointer(object))
        return PyErr_Format(
            PyExc_TypeError,
            "from_pointer needs a Pointer, not %s: see from_address and from_buffer",
            type_name(object));
    Pointer *source = (Pointer *)object;
    if (pointer_require_open(source) < 0) return NULL;
    char *address = source->at,
         *end = source->end == UNBOUNDED ? root_end(source->root, address) : source->end;
    if (adjust(source, class_item(type)->record, &address, &end) < 0) return NULL;
    Pointer *self = typed_view(type, address ? source->root : NULL, address, end,
                               source->flags & (POINTER_CONST | POINTER_INTERIOR));
    if (self) self->strict = pointer_is_strict(source);
    return (PyObject *)self;
}

PyObject *pointer_from_address(PyTypeObject *type, PyObject *object) {
    PyObject *number = PyNumber_Index(object);
    size_t address = number ? PyLong_AsSize_t(number) : 0;
    Py_XDECREF(number);
    return PyErr_Occurred() ? NULL
                            : (PyObject *)typed_view(type, NULL, (char *)address, UNBOUNDED, 0);
}

/* The root is out of sight, so the buffer is released when its last view closes. */
PyObject *pointer_from_buffer(PyTypeObject *type, PyObject *object) {
    if (is_pointer(object)) return pointer_from_pointer(type, object);
    Item *item = class_item(type);
    if (!item->trivial && !item->opaque)
        return PyErr_Format(PyExc_TypeError, "from_buffer: %s is not trivially copyable",
                            type->tp_name);
    PyObject *buffer = PyMemoryView_FromObject(object);
    if (!buffer) return NULL;
    const Py_buffer *view = PyMemoryView_GET_BUFFER(buffer);
    Pointer *root = NULL, *self = NULL;
    if (!PyBuffer_IsContiguous(view, 'C') || holds_objects(view->format))
        PyErr_Format(PyExc_TypeError, "from_buffer needs a C-contiguous buffer of plain data");
    else root = pointer_foreign(void_item, view->buf, (char *)view->buf + view->len);
    if (root && root_details(root)) {
        root->flags |= ROOT_OWNED;
        root->storage = STORAGE_BUFFER;
        root->details->bytes = view->len;
        root->details->buffer = Py_NewRef(buffer);
        self = typed_view(type, root, root->at, root->end, view->readonly ? POINTER_CONST : 0);
    }
    Py_XDECREF(root);
    Py_DECREF(buffer);
    return (PyObject *)self;
}

PyObject *pointer_get_pointer(Pointer *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"i", "type", NULL};
    Py_ssize_t count = 0;
    PyObject *type = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|nO:get_pointer", names, &count, &type))
        return NULL;
    count = Py_MAX(count, -PY_SSIZE_T_MAX);
    if (type == Py_None) return pointer_moved(self, count);
    if (!PyObject_TypeCheck(type, &PointerMeta))
        return PyErr_Format(PyExc_TypeError, "get_pointer: type must be a Pointer class, not %R",
                            type);
    PyObject *cast = pointer_from_pointer((PyTypeObject *)type, (PyObject *)self);
    if (cast && count) Py_SETREF(cast, pointer_moved((Pointer *)cast, count));
    return cast;
}

/* A Pointer as a buffer. The export belongs to the root, which it keeps from being freed. */
#include "private.h"

static int require_exportable(Pointer *self) {
    if (pointer_require_address(self) < 0) return -1;
    const char *name = Py_TYPE(self)->tp_name;
    if (self->item->opaque || !self->item->trivial)
        PyErr_Format(PyExc_TypeError, "%s is %s, so it has no buffer", name,
                     self->item->opaque ? "opaque" : "not trivially copyable");
    else if (self->end == UNBOUNDED)
        PyErr_Format(PyExc_BufferError,
                     "this %s has no known length: set its capacity, or slice it", name);
    else return 0;
    return -1;
}

static int export(Pointer *self, Py_buffer *view, int flags) {
    Item *item = self->item;
    int dimensions = 1;
    for (; item && item->type->kind == FERRULE_ARRAY; dimensions++)
        item = item_of(item->type->target);
    const char *format = item && item->trivial && !item->opaque ? item_format(item) : "B";
    if (!item || !format || require_exportable(self) < 0) return -1;
    if ((flags & PyBUF_WRITABLE) && (self->flags & POINTER_CONST))
        return fail_with(PyExc_BufferError, "a const %s is not writable", Py_TYPE(self)->tp_name);
    Py_ssize_t *shape = PyMem_Malloc(2 * dimensions * sizeof *shape);
    if (!shape) return no_memory();
    Py_ssize_t *strides = shape + dimensions;
    shape[0] = pointer_count(self);
    strides[0] = self->item->size;
    const FerruleType *type = self->item->type;
    for (int i = 1; i < dimensions; i++, type = type->target) {
        shape[i] = type->count;
        strides[i] = value_size(type->target);
    }
    root_enter(self->root);
    *view = (Py_buffer){
        .buf = self->at,
        .obj = (PyObject *)self->root,
        .len = self->end - self->at,
        .itemsize = item->size,
        .readonly = (self->flags & POINTER_CONST) != 0,
        .ndim = flags & PyBUF_ND ? dimensions : 1,
        .format = flags & PyBUF_FORMAT ? (char *)format : NULL,
        .shape = flags & PyBUF_ND ? shape : NULL,
        .strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? strides : NULL,
        .internal = shape,
    };
    return 0;
}

/* Whoever asks a container for its bytes means its elements, and not the pointers to them. */
static int refuse_indirect(Pointer *self) {
    if (!class_means(self, FERRULE_OWN_ELEMENTS) || has_items(self) || !pointer_is_single(self) ||
        !(self->item->record->description->flags & FERRULE_HOLDS_POINTERS))
        return 0;
    return fail_with(PyExc_TypeError,
                     "%s holds pointers, so its bytes are not its elements: iterate over it, or "
                     "use as_byte_buffer() for the object itself",
                     Py_TYPE(self)->tp_name);
}

int pointer_get_buffer(PyObject *self, Py_buffer *view, int flags) {
    static PyObject *switch_name;
    view->obj = NULL;
    if (has_items((Pointer *)self)) return items_get_buffer((Pointer *)self, view, flags);
    if (!switch_name && !(switch_name = PyUnicode_InternFromString("__ferrule_buffer__")))
        return -1;
    /* NumPy asks for a buffer before it asks __array__, so a mixin with its own dtype declines. */
    if (type_lookup(Py_TYPE(self), switch_name) != Py_False)
        return refuse_indirect((Pointer *)self) < 0 ? -1 : export((Pointer *)self, view, flags);
    return fail_with(PyExc_BufferError,
                     "%s gives its memory through as_buffer() and numpy.asarray()",
                     Py_TYPE(self)->tp_name);
}

static void end_export(void *root) {
    root_leave(root);
}

void pointer_release_buffer(PyObject *root, Py_buffer *view) {
    PyMem_Free(view->internal);
    run_locked(end_export, Py_NewRef(root), NULL);
}

static PyObject *view_as(Pointer *self, Item *item) {
    if (require_exportable(self) < 0) return NULL;
    Pointer *plain =
        pointer_view(self, void_item, self->at, self->end, self->flags & POINTER_CONST);
    if (!plain) return NULL;
    plain->item = item;
    PyObject *view = PyMemoryView_FromObject((PyObject *)plain);
    Py_DECREF(plain);
    return view;
}

PyObject *pointer_as_buffer(Pointer *self, PyObject *unused UNUSED) {
    if (has_items(self)) return PyMemoryView_FromObject((PyObject *)self);
    return view_as(self, self->item);
}

PyObject *pointer_as_byte_buffer(Pointer *self, PyObject *unused UNUSED) {
    return view_as(self, void_item);
}

/* NumPy swallows the buffer's errors and then comes here, where they can be raised. */
PyObject *pointer_as_array(Pointer *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"dtype", "copy", NULL};
    PyObject *dtype = Py_None, *copy = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|OO:__array__", names, &dtype, &copy))
        return NULL;
    PyObject *view = refuse_indirect(self) < 0 ? NULL : pointer_as_buffer(self, NULL);
    return view ? python_call("numpy", copy == Py_True ? "array" : "asarray", "(NO)", view, dtype)
                : NULL;
}

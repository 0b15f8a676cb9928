/* ferrule.IntegerHandle: an id or a file descriptor that closes itself. */
#include "private.h"

bool frees_integers(const FerruleHandle *handle) {
    return handle && handle->count && handle->steps[0]->count &&
           is_number(handle->steps[0]->parameters[0].type);
}

/* A negative number is how such libraries say that they made nothing, so it is never destroyed. */
PyObject *integer_handle_new(Call *call, const FerruleType *type, FerruleValue value,
                             const FerruleHandle *handle) {
    bool is_signed = type->kind == FERRULE_SIGNED, owned = !is_signed || value.as_int >= 0;
    Pointer *root = pointer_allocate(PointerType, void_item, 1);
    if (!root) return NULL;
    pointer_aim(root, (char *)(root + 1), (char *)(root + 1) + 1); /* an address of its own */
    IntegerHandle *self = NULL;
    if (!owned || (root_own_handle(root, handle, (void *)(uintptr_t)value.as_uint, NULL) == 0 &&
                   (!call || call_pin_output(call, root, false) == 0) &&
                   (!totals.open_scopes || scope_attach_new(root) == 0)))
        self = (IntegerHandle *)PyType_GenericAlloc(&IntegerHandleType, 0);
    if (!self) {
        Py_DECREF(root);
        return NULL;
    }
    self->root = root;
    self->number = is_signed ? PyLong_FromLongLong(value.as_int)
                             : PyLong_FromUnsignedLongLong(value.as_uint);
    if (!self->number) Py_CLEAR(self);
    return (PyObject *)self;
}

PyObject *integer_handle_pass(Call *call, PyObject *object) {
    IntegerHandle *self = (IntegerHandle *)object;
    if (is_closed(self->root)) call_fail(call, PyExc_ReferenceError, "is a closed IntegerHandle");
    else if (call_hold_root(call, self->root) == 0) return Py_NewRef(self->number);
    return NULL;
}

static PyObject *number_of(IntegerHandle *self) {
    if (!is_closed(self->root)) return Py_NewRef(self->number);
    return PyErr_Format(PyExc_ReferenceError, "this IntegerHandle is closed");
}

static int is_true(IntegerHandle *self) {
    return !is_closed(self->root) && PyObject_IsTrue(self->number);
}

static PyObject *compare(IntegerHandle *self, PyObject *other, int operation) {
    /* A closed handle's number may belong to something else by now. */
    if (is_closed(self->root) && (operation == Py_EQ || operation == Py_NE))
        return PyBool_FromLong(((PyObject *)self == other) == (operation == Py_EQ));
    PyObject *number = number_of(self);
    if (number) Py_SETREF(number, PyObject_RichCompare(number, other, operation));
    return number;
}

static Py_hash_t hash(IntegerHandle *self) {
    return PyObject_Hash(self->number);
}

static PyObject *repr(IntegerHandle *self) {
    return PyUnicode_FromFormat("<IntegerHandle %S%s>", self->number,
                                is_closed(self->root) ? ", closed" : "");
}

static PyObject *close_handle(IntegerHandle *self, PyObject *unused UNUSED) {
    return pointer_close(self->root, NULL);
}

static PyObject *enter(IntegerHandle *self, PyObject *unused UNUSED) {
    PyObject *number = number_of(self);
    if (number) Py_SETREF(number, Py_NewRef(self));
    return number;
}

static PyObject *disown(IntegerHandle *self, PyObject *unused UNUSED) {
    PyObject *number = number_of(self), *root = number ? pointer_disown(self->root, NULL) : NULL;
    if (!root) Py_CLEAR(number);
    Py_XDECREF(root);
    return number;
}

static PyObject *get_closed(IntegerHandle *self, void *unused UNUSED) {
    return PyBool_FromLong(is_closed(self->root));
}

static int traverse(IntegerHandle *self, visitproc visit, void *arg) {
    Py_VISIT(self->root);
    return 0;
}

static void dealloc(IntegerHandle *self) {
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->root);
    Py_XDECREF(self->number);
    PyObject_GC_Del(self);
}

static PyMethodDef methods[] = {
    {"close", AS_METHOD(close_handle), METH_NOARGS,
     "close($self, /)\n--\n\nDestroy it, once no call uses it and nothing keeps it."},
    {"disown", AS_METHOD(disown), METH_NOARGS,
     "disown($self, /)\n--\n\nGive up ownership without destroying it, and return the number."},
    {"__enter__", AS_METHOD(enter), METH_NOARGS, "__enter__($self, /)\n--\n\n"},
    {"__exit__", AS_METHOD(close_handle), METH_VARARGS, "__exit__($self, /, *args)\n--\n\n"},
    {0},
};

PyTypeObject IntegerHandleType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule.IntegerHandle",
    .tp_doc = "An integer that a Handle rule owns. It passes wherever an int does.",
    .tp_basicsize = sizeof(IntegerHandle),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = (destructor)dealloc,
    .tp_traverse = (traverseproc)traverse,
    .tp_repr = (reprfunc)repr,
    .tp_hash = (hashfunc)hash,
    .tp_richcompare = (richcmpfunc)compare,
    .tp_methods = methods,
    .tp_getset = (PyGetSetDef[]){{"closed", (getter)get_closed, NULL, "Whether it is closed.", NULL},
                                 {0}},
    .tp_as_number = &(PyNumberMethods){.nb_bool = (inquiry)is_true,
                                       .nb_int = (unaryfunc)number_of,
                                       .nb_index = (unaryfunc)number_of},
};

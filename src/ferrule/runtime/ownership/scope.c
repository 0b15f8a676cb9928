/* PointerScope: retains what becomes owned inside it. */
#include "private.h"

typedef struct Scope {
    PyObject_HEAD
    PyObject *types;    /* a tuple; empty for all */
    PyObject *attached; /* a list */
    /* While it is open. A new task inherits a copy of the context, so the context's identity is
     * what tells this scope's own thread and task from the others. */
    PyObject *context;
    struct Scope *outer;
    bool extended;
} Scope;

static PyObject *innermost; /* a context variable: a Scope, or None */

static int get_innermost(Scope **scope) {
    PyObject *value;
    if (PyContextVar_Get(innermost, Py_None, &value) < 0) return -1;
    if (value == Py_None) Py_CLEAR(value);
    *scope = (Scope *)value;
    return 0;
}

static int set_innermost(Scope *scope) {
    PyObject *token = PyContextVar_Set(innermost, scope ? (PyObject *)scope : Py_None);
    Py_XDECREF(token);
    return token ? 0 : -1;
}

static int accepts(Scope *self, PyObject *pointer) {
    return PyTuple_GET_SIZE(self->types) ? PyObject_IsInstance(pointer, self->types) : 1;
}

static int attach(Scope *self, Pointer *pointer) {
    if (PyList_Append(self->attached, (PyObject *)pointer) < 0) return -1;
    Py_XDECREF(pointer_retain_reference(pointer, NULL));
    return PyErr_Occurred() ? -1 : 0;
}

int scope_attach_new(Pointer *root) {
    PyObject *context;
    Scope *first;
    if (!(root->flags & ROOT_OWNED)) return 0;
    if (context_identity(&context) < 0 || get_innermost(&first) < 0) return -1;
    int result = 0;
    for (Scope *scope = first; scope && result == 0; scope = scope->outer)
        if (context && scope->context == context && (result = accepts(scope, (PyObject *)root)) > 0)
            result = attach(scope, root) < 0 ? -1 : 1;
    Py_XDECREF(first);
    return result < 0 ? -1 : 0;
}

/* Every pointer has its turn, newest first. The first failure is raised. */
static PyObject *release_all(Scope *self, PyObject *(*release)(Pointer *, PyObject *)) {
    PyObject *attached = self->attached, *first_error = NULL, *empty = PyList_New(0);
    if (!empty) return NULL;
    self->attached = empty;
    for (Py_ssize_t i = PyList_GET_SIZE(attached); i-- > 0;) {
        PyObject *result = release((Pointer *)PyList_GET_ITEM(attached, i), NULL);
        if (!result && first_error) report_unraisable((PyObject *)self);
        else if (!result) first_error = error_take();
        Py_XDECREF(result);
    }
    Py_DECREF(attached);
    error_give(first_error);
    return first_error ? NULL : Py_NewRef(Py_None);
}

static PyObject *release_owned(Pointer *pointer, PyObject *unused) {
    return is_closed(pointer) ? Py_NewRef(Py_None) : pointer_release_reference(pointer, unused);
}

static PyObject *scope_new(PyTypeObject *type, PyObject *types, PyObject *keywords) {
    if (keywords && PyDict_GET_SIZE(keywords))
        return PyErr_Format(PyExc_TypeError, "PointerScope takes no keyword arguments");
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(types); i++)
        if (!PyObject_TypeCheck(PyTuple_GET_ITEM(types, i), &PointerMeta))
            return PyErr_Format(PyExc_TypeError, "PointerScope takes Pointer classes, not %R",
                                PyTuple_GET_ITEM(types, i));
    Scope *self = (Scope *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->types = Py_NewRef(types);
    if (!(self->attached = PyList_New(0))) Py_CLEAR(self);
    return (PyObject *)self;
}

static PyObject *scope_enter(Scope *self, PyObject *unused UNUSED) {
    if (self->context) return PyErr_Format(PyExc_RuntimeError, "this PointerScope is already open");
    Scope *outer;
    if (get_innermost(&outer) < 0) return NULL;
    PyObject *context;
    if (set_innermost(self) < 0 || context_identity(&context) < 0) {
        Py_XDECREF(outer);
        return NULL;
    }
    self->context = Py_NewRef(context);
    /* Only open scopes are chained, so a scope that is entered again can never lead to itself. */
    Scope *open = outer;
    while (open && (open == self || open->context != self->context)) open = open->outer;
    Py_XSETREF(self->outer, (Scope *)Py_XNewRef(open));
    Py_XDECREF(outer);
    totals.open_scopes++;
    return Py_NewRef(self);
}

/* Generators can leave their scopes in any order, so this one may be anywhere in the chain. */
static int unchain(Scope *self) {
    Scope *first;
    if (get_innermost(&first) < 0) return -1;
    int result = first == self ? set_innermost(self->outer) : 0;
    for (Scope *scope = first; scope; scope = scope->outer)
        if (scope->outer == self) Py_SETREF(scope->outer, (Scope *)Py_XNewRef(self->outer));
    Py_XDECREF(first);
    return result;
}

static PyObject *scope_close(Scope *self, PyObject *unused UNUSED) {
    if (self->context) {
        totals.open_scopes--;
        Py_CLEAR(self->context);
        if (unchain(self) < 0) return NULL;
        Py_CLEAR(self->outer);
    }
    if (!self->extended) return release_all(self, release_owned);
    self->extended = false;
    Py_RETURN_NONE;
}

static Py_ssize_t index_of(Scope *self, PyObject *pointer) {
    Py_ssize_t index = PyList_GET_SIZE(self->attached);
    while (index-- > 0 && PyList_GET_ITEM(self->attached, index) != pointer) {}
    return index;
}

static PyObject *scope_attach(Scope *self, PyObject *pointer) {
    int accepted = is_pointer(pointer) ? accepts(self, pointer) : 0;
    if (accepted == 0)
        return PyErr_Format(PyExc_TypeError, "this PointerScope does not take a %s",
                            type_name(pointer));
    if (accepted < 0 || pointer_require_open((Pointer *)pointer) < 0) return NULL;
    return attach(self, (Pointer *)pointer) < 0 ? NULL : Py_NewRef(self);
}

static PyObject *scope_detach(Scope *self, PyObject *object) {
    Py_ssize_t index = index_of(self, object);
    if (index < 0)
        return PyErr_Format(PyExc_ValueError, "this %s is not in the scope", type_name(object));
    if (((Pointer *)object)->references > 0) ((Pointer *)object)->references--;
    return PySequence_DelItem(self->attached, index) < 0 ? NULL : Py_NewRef(self);
}

static PyObject *scope_extend(Scope *self, PyObject *unused UNUSED) {
    self->extended = true;
    return Py_NewRef(self);
}

static PyObject *scope_deallocate(Scope *self, PyObject *unused UNUSED) {
    return release_all(self, pointer_deallocate);
}

static int scope_traverse(Scope *self, visitproc visit, void *arg) {
    Py_VISIT(self->types);
    Py_VISIT(self->attached);
    Py_VISIT(self->context);
    Py_VISIT(self->outer);
    return 0;
}

static void forget_open_scope(void *unused UNUSED) {
    totals.open_scopes--;
}

static void scope_dealloc(Scope *self) {
    PyObject_GC_UnTrack(self);
    if (self->context) run_locked(forget_open_scope, NULL, NULL);
    Py_XDECREF(self->types);
    Py_XDECREF(self->attached);
    Py_XDECREF(self->context);
    Py_XDECREF(self->outer);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef methods[] = {
    {"__enter__", AS_METHOD(scope_enter), METH_NOARGS, "__enter__($self, /)\n--\n\n"},
    {"__exit__", AS_METHOD(scope_close), METH_VARARGS, "__exit__($self, /, *args)\n--\n\n"},
    {"close", AS_METHOD(scope_close), METH_NOARGS,
     "close($self, /)\n--\n\nRelease every pointer, newest first, as the end of `with` does."},
    {"attach", AS_METHOD(scope_attach), METH_O,
     "attach($self, pointer, /)\n--\n\nRetain a pointer until the scope closes."},
    {"detach", AS_METHOD(scope_detach), METH_O,
     "detach($self, pointer, /)\n--\n\nLet a pointer outlive the scope."},
    {"extend", AS_METHOD(scope_extend), METH_NOARGS,
     "extend($self, /)\n--\n\nKeep the pointers past the next close, until the one after."},
    {"deallocate", AS_METHOD(scope_deallocate), METH_NOARGS,
     "deallocate($self, /)\n--\n\nFree every pointer now, whatever its reference count."},
    {0},
};

static PyTypeObject ScopeType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule.PointerScope",
    .tp_doc =
        "PointerScope(*types)\n--\n\nRetains what becomes owned inside its `with` block, in this "
        "thread and task,\nand releases it at the end. With `types`, only their instances.",
    .tp_basicsize = sizeof(Scope),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE,
    .tp_new = scope_new,
    .tp_dealloc = (destructor)scope_dealloc,
    .tp_traverse = (traverseproc)scope_traverse,
    .tp_methods = methods,
};

int scopes_ready(PyObject *module) {
    innermost = PyContextVar_New("ferrule.PointerScope", NULL);
    return innermost ? PyModule_AddType(module, locked_type(&ScopeType)) : -1;
}

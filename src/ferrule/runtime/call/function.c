/* Bound functions as Python builtins. Each settles on its quickest entry when it is first called.
 */
#include "private.h"

static PyTypeObject BuiltinType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.Builtin",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
};

static PyObject *shared_namespace;
/* By how much a module overruns the room that a Builtin leaves it. Our fields lie that much further
 * on, and every call then goes through first_builtin() to find them. */
static Py_ssize_t overrun;

static Builtin *fields_of(PyObject *object) {
    return (Builtin *)((char *)object + overrun);
}

int functions_ready(void) {
    overrun = Py_MAX(PyModule_Type.tp_basicsize - (Py_ssize_t)offsetof(Builtin, prepared), 0);
    BuiltinType.tp_basicsize = sizeof(Builtin) + overrun;
    BuiltinType.tp_base = &PyModule_Type;
    shared_namespace = Py_BuildValue("{ss}", "__name__", "ferrule._runtime");
    return shared_namespace ? PyType_Ready(&BuiltinType) : -1;
}

static bool is_overloaded(const FerruleFunction *function) {
    return function->count > 1 || (function->flags & (FERRULE_OPERATOR | FERRULE_OPEN));
}

static PyObject *first_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *names, FerruleFunction *function);

static FerruleEntry entry_of(const FerruleFunction *function) {
    return is_overloaded(function) ? overload_entry : ((Prepared *)function->runtime)->path->entry;
}

/* Without a GIL, every call still comes through first_entry() or first_builtin(), for the lock. */
static int settle(FerruleFunction *function) {
    if (function->runtime) return 0;
    if (is_overloaded(function)) overloads_prepare(function);
    else {
        Prepared *prepared = prepare(function->overloads[0]);
        /* The path is known only once there is a wrapper. */
        if (prepared && is_waiting(prepared) && wrapper_fetch(prepared) < 0) return -1;
        function->runtime = prepared;
    }
    if (!function->runtime) return -1;
    if (!FREE_THREADED) function->entry = entry_of(function);
    return 0;
}

static PyObject *first_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *names, FerruleFunction *function) {
    HOLD_LOCK;
    return settle(function) < 0 ? NULL : entry_of(function)(self, args, count, names, function);
}

void function_install(FerruleFunction *function) {
    if (!function->entry) function->entry = first_entry;
}

static PyObject *first_builtin(PyObject *object, PyObject *const *args, Py_ssize_t count,
                               PyObject *names) {
    HOLD_LOCK;
    Builtin *self = fields_of(object);
    if (settle(self->function) < 0) return NULL;
    self->prepared = is_overloaded(self->function) ? NULL : self->function->runtime;
    FerruleMethod method = self->prepared ? self->prepared->path->builtin : overloaded_builtin;
    if (!overrun && !FREE_THREADED) self->definition.ml_meth = AS_METHOD(method);
    return method((PyObject *)self, args, count, names);
}

static PyObject *skipped_builtin(PyObject *self, PyObject *const *args UNUSED,
                                 Py_ssize_t count UNUSED, PyObject *names UNUSED) {
    return raise_ferrule("Error", "%s", fields_of(self)->reason);
}

/* The Builtin is never dropped: the function's definition lies inside it. */
static PyObject *builtin_new(const char *name, FerruleMethod method, const char *doc,
                             Module *module, Builtin **made) {
    PyObject *nothing = PyTuple_New(0);
    PyObject *object = nothing ? PyModule_Type.tp_new(&BuiltinType, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    if (!object || PyObject_GenericSetDict(object, shared_namespace, NULL) < 0) return NULL;
    PyObject_GC_UnTrack(object);
    Builtin *self = *made = fields_of(object);
    self->definition = (PyMethodDef){name, AS_METHOD(method), METH_FASTCALL | METH_KEYWORDS, doc};
    return PyCFunction_NewEx(&self->definition, object, module->name);
}

PyObject *function_builtin(FerruleFunction *function, Module *module) {
    Builtin *self;
    PyObject *builtin = builtin_new(function->name, first_builtin, function->doc, module, &self);
    if (builtin) self->function = function;
    function_install(function);
    return builtin;
}

PyObject *function_skipped(const char *name, const char *reason, Module *module) {
    Builtin *self;
    PyObject *builtin = builtin_new(name, skipped_builtin, reason, module, &self);
    if (builtin) self->reason = reason;
    return builtin;
}

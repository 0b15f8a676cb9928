/* Native function pointers, and native std::function objects, as Python callables. */
#include "private.h"

typedef struct NativeFunction {
    PyObject_HEAD
    vectorcallfunc vectorcall;
    const FerruleType *type;
    void *callee;
    PyObject *owner;
    /* For a function from a table: the table, and the call that rules have shaped. */
    Pointer *table;
    FerruleFunction *entry;
} NativeFunction;

static FerruleSignature *signature_of(const FerruleType *type) {
    return ((FerruleCallbackType *)type->detail)->signature;
}

int native_function_require_open(PyObject *object) {
    Pointer *owner = (Pointer *)((NativeFunction *)object)->owner;
    if (!owner || !is_closed(owner)) return 0;
    PyErr_SetString(PyExc_ReferenceError,
                    "this std::function is closed: its source was given away or invalidated");
    return -1;
}

static PyObject *call_entry(NativeFunction *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *names) {
    Prepared *prepared = overload_choose(self->entry, NULL, args, count, names, true);
    if (!prepared || pointer_require_open(self->table) < 0) return NULL;
    return call_with(prepared, (PyObject *)self->table, args, count, names, NULL, self->callee);
}

static PyObject *call(PyObject *object, PyObject *const *args, size_t flags, PyObject *names) {
    NativeFunction *self = (NativeFunction *)object;
    FerruleSignature *signature = signature_of(self->type);
    if ((uintptr_t)self->callee + 4096 < 2 * 4096)
        return PyErr_Format(PyExc_ValueError,
                            "%R is a constant for the library to recognise, not a function", self);
    if (self->entry) return call_entry(self, args, PyVectorcall_NARGS(flags), names);
    if (!signature->invoke)
        return PyErr_Format(PyExc_TypeError, "Python cannot call a `%s`", self->type->name);
    Prepared *prepared = prepare(signature);
    if (!prepared || native_function_require_open(object) < 0) return NULL;
    if (self->owner) root_enter((Pointer *)self->owner);
    PyObject *result =
        call_with(prepared, NULL, args, PyVectorcall_NARGS(flags), names, NULL, self->callee);
    if (self->owner) root_leave((Pointer *)self->owner);
    return result;
}

PyObject *native_function_new(const FerruleType *type, void *callee, PyObject *owner) {
    NativeFunction *self = PyObject_New(NativeFunction, &NativeFunctionType);
    if (!self) return NULL;
    self->vectorcall = LOCKED(call);
    self->type = type;
    self->callee = callee;
    self->owner = Py_XNewRef(owner);
    self->table = NULL;
    self->entry = NULL;
    return (PyObject *)self;
}

PyObject *entry_receive(Pointer *table, char *object, const Field *field) {
    void *callee;
    memcpy(&callee, object + field->offset, sizeof callee);
    table_note(field->record, object);
    PyObject *function = function_receive(field->description->type, callee);
    if (function && Py_IS_TYPE(function, &NativeFunctionType) && Py_REFCNT(function) == 1) {
        ((NativeFunction *)function)->table = (Pointer *)Py_NewRef(table);
        ((NativeFunction *)function)->entry = field_extra(field)->call;
    }
    return function;
}

/* A Python function that went through native code comes back as itself. */
PyObject *function_receive(const FerruleType *type, void *address) {
    if (!address) Py_RETURN_NONE;
    Slot *slot = slot_at(address);
    FerruleCallback *callback = slot ? slot->callback : NULL;
    return callback && callback->key ? Py_NewRef(callback->callable)
                                     : native_function_new(type, address, NULL);
}

static bool travel_alike(const FerruleType *first, const FerruleType *second) {
    FerruleKind kind = first->kind == FERRULE_STRING ? FERRULE_POINTER : first->kind;
    return kind == (second->kind == FERRULE_STRING ? FERRULE_POINTER : second->kind) &&
           value_size(first) == value_size(second);
}

/* Rules and modules can describe one native type in several ways. */
static bool are_compatible(const FerruleSignature *first, const FerruleSignature *second) {
    bool same = first->count == second->count && travel_alike(first->result, second->result);
    for (int i = 0; same && i < first->count; i++)
        same = travel_alike(first->parameters[i].type, second->parameters[i].type);
    return same;
}

void *native_function_callee(PyObject *object, const FerruleType *type) {
    NativeFunction *self = (NativeFunction *)object;
    if (!Py_IS_TYPE(object, &NativeFunctionType)) return NULL;
    /* Only a std::function has an owner, and its address is no function's. */
    if (!type) return self->owner ? NULL : self->callee;
    if (self->type->detail == type->detail) return self->callee;
    bool both_pointers = !self->owner && ((FerruleCallbackType *)type->detail)->thunk;
    return both_pointers && are_compatible(signature_of(self->type), signature_of(type))
               ? self->callee
               : NULL;
}

static void dealloc(NativeFunction *self) {
    Py_XDECREF(self->owner);
    Py_XDECREF(self->table);
    PyObject_Free(self);
}

static PyObject *repr(NativeFunction *self) {
    return PyUnicode_FromFormat("<native function %s at %p>", self->type->name, self->callee);
}

static PyObject *compare(NativeFunction *self, PyObject *other, int operation) {
    if ((operation != Py_EQ && operation != Py_NE) || !Py_IS_TYPE(other, &NativeFunctionType))
        Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong((self->callee == ((NativeFunction *)other)->callee) ==
                           (operation == Py_EQ));
}

static Py_hash_t hash(NativeFunction *self) {
    return (Py_hash_t)address_hash(self->callee);
}
static PyObject *address_of(NativeFunction *self) {
    return PyLong_FromVoidPtr(self->callee);
}

PyTypeObject NativeFunctionType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.NativeFunction",
    .tp_doc =
        "A native function pointer. It can be called, and passed on; int() gives its address.",
    .tp_basicsize = sizeof(NativeFunction),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(NativeFunction, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_dealloc = (destructor)dealloc,
    .tp_repr = (reprfunc)repr,
    .tp_richcompare = (richcmpfunc)compare,
    .tp_hash = (hashfunc)hash,
    .tp_as_number = &(PyNumberMethods){.nb_int = (unaryfunc)address_of},
};

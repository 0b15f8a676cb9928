/* Python callables as function pointers and as std::function. A FerruleCallback ties one callable
 * to one signature. C never says when it has finished with a function pointer, so it stays callable
 * for good, unless a rule says that it is used only during the call (transient), an owner pins it,
 * or it is a ferrule.Callback that gets closed. */
#include "private.h"

/* A thread may still be in a released callback, and a call that kept the GIL could be joining it. */
void stop_lingering(void *type) {
    Prepared *prepared = type;
    if (!prepared->visitors)
        module_count_callbacks(prepared->module, -atomic_exchange(&prepared->lingering, 0));
}

static void release(FerruleCallback *self) {
    if (!self->callable) return;
    Prepared *prepared = self->prepared;
    if (self->slot) {
        __atomic_store_n(&self->slot->callback, NULL, __ATOMIC_SEQ_CST);
        prepared->lingering++;
        stop_lingering(prepared);
    }
    __atomic_store_n(&prepared->release_reported, false, __ATOMIC_RELAXED);
    if (self->key) {
        PyObject *interrupted = error_take();
        if (PyDict_DelItem(prepared->callbacks, self->key) < 0) PyErr_Clear();
        error_give(interrupted);
    }
    PyObject *callable = self->callable;
    __atomic_store_n(&self->callable, NULL, __ATOMIC_RELAXED);
    if (self->slot) slot_release(self->slot, callable, self->transient);
    Py_DECREF(callable);
    Py_CLEAR(self->key);
    Py_CLEAR(self->results);
}

static void binding_free(void *object) {
    FerruleCallback *self = object;
    PyObject_GC_UnTrack(self);
    release(self);
    /* A std::function counts while C++ holds it, so that a call is ready to take its error. */
    if (self->prepared && !self->slot) module_count_callbacks(self->prepared->module, -1);
    PyObject_GC_Del(self);
}

static void binding_dealloc(PyObject *self) {
    dealloc_locked(binding_free, self);
}

static int binding_traverse(FerruleCallback *self, visitproc visit, void *arg) {
    Py_VISIT(self->callable);
    Py_VISIT(self->results);
    return 0;
}

static PyTypeObject BindingType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.Binding",
    .tp_basicsize = sizeof(FerruleCallback),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = binding_dealloc,
    .tp_traverse = (traverseproc)binding_traverse,
};

static FerruleCallback *binding_new(const FerruleCallbackType *type, PyObject *callable,
                                    bool addressed, bool transient) {
    Prepared *prepared = prepare(type->signature);
    FerruleCallback *self =
        prepared ? (FerruleCallback *)BindingType.tp_alloc(&BindingType, 0) : NULL;
    if (self && addressed && !(self->slot = slot_take(type, prepared, callable, transient)))
        Py_CLEAR(self);
    if (!self) return NULL;
    allow_weak_pointers(self);
    self->callable = Py_NewRef(callable);
    self->prepared = prepared;
    self->transient = transient;
    if (self->slot) __atomic_store_n(&self->slot->callback, self, __ATOMIC_RELEASE);
    module_count_callbacks(prepared->module, 1);
    return self;
}

/* ferrule.Callback */
typedef struct Closable {
    PyObject_HEAD
    PyObject *callable; /* NULL once it is closed */
    PyObject *bindings; /* a list, until then */
} Closable;

static PyTypeObject ClosableType;

static FerruleCallback *bind_closable(Call *call, const FerruleCallbackType *type,
                                      Closable *closable, bool addressed) {
    if (!closable->callable) {
        call_fail(call, PyExc_ReferenceError, "is a closed Callback");
        return NULL;
    }
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(closable->bindings); i++) {
        FerruleCallback *each = (FerruleCallback *)PyList_GET_ITEM(closable->bindings, i);
        if (each->prepared->signature == type->signature && addressed == (each->slot != NULL))
            return (FerruleCallback *)Py_NewRef(each);
    }
    FerruleCallback *self = binding_new(type, closable->callable, addressed, false);
    if (self && PyList_Append(closable->bindings, (PyObject *)self) < 0) Py_CLEAR(self);
    return self;
}

static FerruleCallback *bind_callable(const FerruleCallbackType *type, PyObject *callable,
                                      bool transient) {
    Prepared *prepared = prepare(type->signature);
    if (!prepared || (!prepared->callbacks && !(prepared->callbacks = PyDict_New()))) return NULL;
    if (transient && !PyDict_GET_SIZE(prepared->callbacks))
        return binding_new(type, callable, true, true);
    PyObject *key = callable_key(prepared, callable),
             *found = key ? PyDict_GetItemWithError(prepared->callbacks, key) : NULL;
    if (FREE_THREADED && found && !is_alive(PyLong_AsVoidPtr(found))) {
        /* Another thread has dropped it, and must not remove the entry of its successor. */
        Py_CLEAR(((FerruleCallback *)PyLong_AsVoidPtr(found))->key);
        PyDict_DelItem(prepared->callbacks, key);
        found = NULL;
    }
    FerruleCallback *self = found ? (FerruleCallback *)Py_NewRef(PyLong_AsVoidPtr(found))
                            : PyErr_Occurred() ? NULL
                                               : binding_new(type, callable, true, transient);
    if (self && !found && !transient) {
        PyObject *address = PyLong_FromVoidPtr(self); /* the table must not keep it alive */
        if (address && PyDict_SetItem(prepared->callbacks, key, address) == 0)
            self->key = Py_NewRef(key);
        else Py_CLEAR(self);
        Py_XDECREF(address);
    }
    Py_XDECREF(key);
    return self;
}

static void keep_for_good(FerruleCallback *self) {
    if (!self->permanent) Py_INCREF(self);
    self->permanent = true;
}

void callbacks_keep_for_good(Pointer *holder) {
    for (Pin *pin = pins_next_of(holder, NULL); pin; pin = pins_next_of(holder, pin))
        if (pin->target && Py_IS_TYPE(pin->target, &BindingType) &&
            ((FerruleCallback *)pin->target)->slot)
            keep_for_good((FerruleCallback *)pin->target);
}

static bool is_plain_pointer(PyObject *object) {
    return Py_IS_TYPE(object, PointerType) && ((Pointer *)object)->item == void_item;
}

int function_rank(const FerruleType *type, PyObject *object) {
    if (is_null(object)) return null_rank(type, object);
    if (native_function_callee(object, type)) return RANK_EXACT;
    if (is_plain_pointer(object)) return 2 * RANK_CONVERTED;
    return !PyCallable_Check(object) ? RANK_NONE
           : is_pointer(object)      ? RANK_CONVERTED
                                     : RANK_EXACT + 1;
}

int function_pass(Call *call, const FerruleType *type, PyObject *object, void **address) {
    const FerruleCallbackType *callback_type = type->detail;
    if (is_null(object) || is_plain_pointer(object)) {
        if (!is_null(object) && pointer_require_open((Pointer *)object) < 0) return -1;
        *address = is_null(object) ? NULL : ((Pointer *)object)->at;
        return *address ? 0 : null_check(call, type, object);
    }
    if ((*address = native_function_callee(object, type))) return 0;
    if (native_function_callee(object, NULL))
        return call_fail(call, PyExc_TypeError, "is a `%s`, which %R is not", type->name, object);
    if (!PyCallable_Check(object)) return call_fail_type(call, "callable", object);
    if (!callback_type->thunk)
        return call_fail(call, PyExc_TypeError, "is a `%s`, which Python cannot provide",
                         type->name);
    bool transient = call->flags & FERRULE_TRANSIENT;
    FerruleCallback *self = Py_IS_TYPE(object, &ClosableType)
                                ? bind_closable(call, callback_type, (Closable *)object, true)
                                : bind_callable(callback_type, object, transient);
    if (!self) return -1;
    if (!transient && !call->kept) keep_for_good(self);
    *address = slot_address(self->slot);
    return call_hold_new(call, (PyObject *)self);
}

/* Lets the collector free an object whose std::function refers back to it. The native copies of a
 * std::function share one reference to the callback, which the collector cannot see. The owner pins
 * a Lease, which reports that reference as its own while there is just one copy. */
typedef struct Lease {
    PyObject_HEAD
    FerruleCallback *callback;
} Lease;

static int lease_traverse(Lease *self, visitproc visit, void *arg) {
    Py_VISIT(self->callback);
    if (self->callback && __atomic_load_n(&self->callback->copies, __ATOMIC_RELAXED) == 1)
        Py_VISIT(self->callback);
    return 0;
}

static void lease_dealloc(Lease *self) {
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->callback);
    PyObject_GC_Del(self);
}

static PyTypeObject LeaseType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.Lease",
    .tp_basicsize = sizeof(Lease),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = (destructor)lease_dealloc,
    .tp_traverse = (traverseproc)lease_traverse,
};

FerruleCallback *callback_hold(Call *call, const FerruleType *type, PyObject *callable) {
    bool closable = Py_IS_TYPE(callable, &ClosableType);
    FerruleCallback *self = closable
                                ? bind_closable(call, type->detail, (Closable *)callable, false)
                                : binding_new(type->detail, callable, false, false);
    if (call_hold_new(call, (PyObject *)self) < 0) return NULL;
    if (!call->kept || closable) return self;
    Lease *lease = (Lease *)LeaseType.tp_alloc(&LeaseType, 0);
    if (lease) lease->callback = (FerruleCallback *)Py_NewRef(self);
    return call_hold_new(call, (PyObject *)lease) < 0 ? NULL : self;
}

PyObject *callback_callable(FerruleCallback *callback) {
    return callback->callable;
}

void retain_callback(FerruleCallback *callback) {
    Visit visit;
    if (__atomic_fetch_add(&callback->copies, 1, __ATOMIC_ACQ_REL) > 0 || !visit_begin(&visit))
        return;
    Py_INCREF(callback);
    visit_end(&visit);
}

void release_callback(FerruleCallback *callback) {
    if (__atomic_sub_fetch(&callback->copies, 1, __ATOMIC_ACQ_REL) == 0)
        release_object((PyObject *)callback);
}

static PyObject *closable_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"", NULL};
    PyObject *callable;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:Callback", names, &callable)) return NULL;
    if (!PyCallable_Check(callable))
        return PyErr_Format(PyExc_TypeError, "Callback: %s is not callable", type_name(callable));
    Closable *self = (Closable *)type->tp_alloc(type, 0);
    if (self) self->callable = Py_NewRef(callable);
    if (self && !(self->bindings = PyList_New(0))) Py_CLEAR(self);
    return (PyObject *)self;
}

static PyObject *closable_close(Closable *self, PyObject *unused UNUSED) {
    PyObject *bindings = self->bindings, *callable = self->callable;
    self->bindings = self->callable = NULL;
    for (Py_ssize_t i = 0; bindings && i < PyList_GET_SIZE(bindings); i++) {
        FerruleCallback *each = (FerruleCallback *)PyList_GET_ITEM(bindings, i);
        release(each);
        if (each->permanent) Py_DECREF(each);
        each->permanent = false;
    }
    Py_XDECREF(bindings);
    Py_XDECREF(callable);
    Py_RETURN_NONE;
}

static PyObject *closable_call(Closable *self, PyObject *args, PyObject *keywords) {
    Lock lock;
    lock_enter(&lock);
    PyObject *callable = Py_XNewRef(self->callable);
    lock_leave(&lock);
    if (!callable) return PyErr_Format(PyExc_ReferenceError, "this Callback is closed");
    PyObject *result = PyObject_Call(callable, args, keywords);
    Py_DECREF(callable);
    return result;
}

static PyObject *closable_enter(PyObject *self, PyObject *unused UNUSED) {
    return Py_NewRef(self);
}
static PyObject *closable_closed(Closable *self, void *unused UNUSED) {
    return PyBool_FromLong(!self->callable);
}

static PyObject *closable_repr(Closable *self) {
    return self->callable ? PyUnicode_FromFormat("<Callback of %R>", self->callable)
                          : PyUnicode_FromString("<Callback closed>");
}

static int closable_traverse(Closable *self, visitproc visit, void *arg) {
    Py_VISIT(self->callable);
    Py_VISIT(self->bindings);
    return 0;
}

static void closable_dealloc(Closable *self) {
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->callable);
    Py_XDECREF(self->bindings);
    PyObject_GC_Del(self);
}

static PyMethodDef closable_methods[] = {
    {"close", AS_METHOD(closable_close), METH_NOARGS,
     "close($self, /)\n--\n\nRelease the function. Later native calls to it return zero."},
    {"__enter__", closable_enter, METH_NOARGS, "__enter__($self, /)\n--\n\n"},
    {"__exit__", AS_METHOD(closable_close), METH_VARARGS, "__exit__($self, /, *args)\n--\n\n"},
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL},
    {0},
};

static PyGetSetDef closable_attributes[] = {{"closed", (getter)closable_closed, NULL, NULL, NULL},
                                            {0}};

static PyTypeObject ClosableType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule.Callback",
    .tp_doc =
        "Callback(function, /)\n--\n\nA function to pass to native code, which close() takes back.",
    .tp_basicsize = sizeof(Closable),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = closable_new,
    .tp_dealloc = (destructor)closable_dealloc,
    .tp_traverse = (traverseproc)closable_traverse,
    .tp_repr = (reprfunc)closable_repr,
    .tp_methods = closable_methods,
    .tp_getset = closable_attributes,
};

int callbacks_ready(PyObject *module) {
    slots_ready();
    locked_type(&ClosableType)->tp_call = (ternaryfunc)closable_call; /* runs the function unlocked */
    return PyType_Ready(&BindingType) < 0 || PyType_Ready(&LeaseType) < 0
               ? -1
               : PyModule_AddType(module, &ClosableType);
}

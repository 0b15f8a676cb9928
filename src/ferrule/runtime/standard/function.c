/* std::function, in both directions. */
#include "private.h"

/* False only for a plain Python function or method that is sure to refuse this many arguments. */
static bool may_take(PyObject *callable, Py_ssize_t count) {
    if (PyMethod_Check(callable)) return may_take(PyMethod_GET_FUNCTION(callable), count + 1);
    if (!PyFunction_Check(callable)) return true;
    PyObject *code = PyFunction_GET_CODE(callable), *defaults = PyFunction_GET_DEFAULTS(callable);
    Py_ssize_t named = code_number(code, co_argcount);
    return count >= named - (defaults ? PyTuple_GET_SIZE(defaults) : 0) &&
           (count <= named || code_number(code, co_flags) & CO_VARARGS);
}

static int callable_rank(const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    if (object == Py_None) return RANK_EXACT + 1;
    const FerruleType *function = type->arguments[0];
    Prepared *prepared = prepare(((FerruleCallbackType *)function->detail)->signature);
    if (!prepared) PyErr_Clear();
    return prepared && !may_take(object, prepared->arity) ? RANK_FAILS
                                                          : function_rank(function, object);
}

static int callable_construct(Call *call, const FerruleType *type, PyObject *object,
                              void *address) {
    if (!object || object == Py_None) return standard_make(type, address, NULL, 0);
    const FerruleType *function = type->arguments[0];
    void *native = native_function_callee(object, function);
    if (native && native_function_require_open(object) < 0) return -1;
    if (native) return standard_run(type, standard_of(type)->keep, address, native, 0);
    FerruleCallback *callback = callback_hold(call, function, object);
    return callback ? standard_make(type, address, callback, 0) : -1;
}

/* A closure may have captured the object that it came from, so the callable keeps that too. */
static PyObject *closure_owner(Holder *holder, const Origin *origin) {
    Pointer *owner = pointer_foreign(void_item, holder->kept, UNBOUNDED);
    Pointer *source = container_owner(origin);
    if (!owner) {
        holder_free(holder);
        return NULL;
    }
    if (root_own_holder(owner, holder_free, holder) < 0 ||
        (source && pin_add(owner, (PyObject *)source->root) < 0) ||
        (origin->call && call_pin_output(origin->call, owner, false) < 0))
        Py_CLEAR(owner);
    return (PyObject *)owner;
}

static PyObject *callable_load(const FerruleType *type, void *address, const Origin *origin) {
    void *callback;
    if (!standard_of(type)->view(address, &callback)) Py_RETURN_NONE;
    PyObject *callable = callback ? callback_callable(callback) : NULL;
    if (callable) return Py_NewRef(callable);
    Holder *holder = holder_new(type, address);
    PyObject *owner = holder ? closure_owner(holder, origin) : NULL;
    if (!owner) return NULL;
    callable = native_function_new(type->arguments[0], holder->kept, owner);
    Py_DECREF(owner);
    return callable;
}

const Converter callable_converter = {callable_rank, callable_construct, callable_load};

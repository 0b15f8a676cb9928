/* Which address a callback gets. Native code may still hold that of a released callback, so it goes
 * only to the same callable again. A transient callback's is known to be free, and goes to any. */
#include "private.h"

/* For each signature and callable, a tuple: the first of its released slots, then weak references
 * to the objects whose addresses make the key. */
static PyObject *retired;

/* By identity, since equal callables need not behave alike. A bound method is a new object each
 * time, so it is known by its object and its function. */
typedef struct Identity {
    PyObject *object, *method; /* `method` is NULL unless it is a bound Python method */
    void *function;
} Identity;

static Identity identity_of(PyObject *callable) {
    if (PyMethod_Check(callable)) {
        PyObject *method = PyMethod_GET_FUNCTION(callable);
        return (Identity){PyMethod_GET_SELF(callable), method, method};
    }
    PyObject *self = PyCFunction_Check(callable) ? PyCFunction_GET_SELF(callable) : NULL;
    if (self && !PyModule_Check(self))
        return (Identity){self, NULL, (void *)PyCFunction_GET_FUNCTION(callable)};
    return (Identity){callable, NULL, NULL};
}

PyObject *callable_key(const Prepared *prepared, PyObject *callable) {
    Identity identity = identity_of(callable);
    const void *parts[] = {prepared, identity.object, identity.function};
    return PyBytes_FromStringAndSize((const char *)parts, sizeof parts);
}

static bool is_current(PyObject *entry) {
    bool alive = true;
    for (Py_ssize_t i = 1; alive && i < PyTuple_GET_SIZE(entry); i++) {
        PyObject *object = PyObject_CallNoArgs(PyTuple_GET_ITEM(entry, i));
        alive = object && object != Py_None;
        Py_XDECREF(object);
    }
    return alive;
}

/* Borrowed. The list's head is in a bytearray, so changing it cannot fail. */
static Slot **released_slots(PyObject *key) {
    PyObject *entry = retired ? PyDict_GetItem(retired, key) : NULL;
    return entry && is_current(entry) ? (Slot **)PyByteArray_AS_STRING(PyTuple_GET_ITEM(entry, 0))
                                      : NULL;
}

static void forget_dead_callables(void) {
    static Py_ssize_t next_sweep;
    if (PyDict_GET_SIZE(retired) < next_sweep) return;
    PyObject *living = PyDict_New(), *key, *entry;
    for (Py_ssize_t position = 0; living && PyDict_Next(retired, &position, &key, &entry);)
        if (is_current(entry) && PyDict_SetItem(living, key, entry) < 0) Py_CLEAR(living);
    if (living) Py_SETREF(retired, living);
    next_sweep = 2 * PyDict_GET_SIZE(retired) + 64;
}

/* A list cannot be watched, but its bound method can, and keeps it alive. */
static PyObject *watch(PyObject *part, PyObject *callable) {
    return PyWeakref_NewRef(PyType_SUPPORTS_WEAKREFS(Py_TYPE(part)) ? part : callable, NULL);
}

static Slot **add_entry(PyObject *key, PyObject *callable) {
    if (!retired && !(retired = PyDict_New())) return NULL;
    forget_dead_callables();
    Identity identity = identity_of(callable);
    PyObject *object = watch(identity.object, callable), *entry = NULL;
    PyObject *method =
        object && identity.method ? watch(identity.method, callable) : Py_XNewRef(object);
    if (method)
        entry = Py_BuildValue(
            "NOO", PyByteArray_FromStringAndSize((char *)&(Slot *){NULL}, sizeof(Slot *)), object,
            method);
    bool added = entry && PyDict_SetItem(retired, key, entry) == 0;
    Py_XDECREF(entry);
    Py_XDECREF(method);
    Py_XDECREF(object);
    return added ? released_slots(key) : NULL;
}

static void push(Slot **list, Slot *slot) {
    slot->next_spare = *list;
    *list = slot;
}

void slot_release(Slot *slot, PyObject *callable, bool transient) {
    Prepared *prepared = slot->type;
    if (transient) return push(&prepared->spare_slots, slot);
    PyObject *interrupted = error_take(), *key = callable_key(prepared, callable);
    Slot **list = key ? released_slots(key) : NULL;
    if (list || (key && (list = add_entry(key, callable)))) push(list, slot);
    Py_XDECREF(key);
    PyErr_Clear(); /* the slot is lost, as it is when its callable dies */
    error_give(interrupted);
}

Slot *slot_take(const FerruleCallbackType *type, Prepared *prepared, PyObject *callable,
                bool transient) {
    PyObject *key = transient ? NULL : callable_key(prepared, callable);
    if (!transient && !key) return NULL;
    Slot **list = transient ? &prepared->spare_slots : released_slots(key);
    Py_XDECREF(key);
    Slot *slot = list ? *list : NULL;
    if (slot) {
        *list = slot->next_spare;
    } else if ((slot = slot_new())) {
        slot->thunk = type->thunk;
        slot->type = prepared;
    } else {
        PyErr_Format(errno == ENOMEM ? PyExc_MemoryError : PyExc_OSError,
                     "cannot map Ferrule's runtime file, to give a callback its address: %s",
                     strerror(errno));
    }
    return slot;
}

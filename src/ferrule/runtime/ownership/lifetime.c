/* close(), disown(), with_deallocator() and the reference counts that users can see. Those are not
 * Python's: `references` counts retain_reference() calls and PointerScopes. */
#include "private.h"

static bool is_owner(const Pointer *self) {
    return (self->flags & (ROOT_OWNED | ROOT_DEAD)) == ROOT_OWNED;
}

PyObject *pointer_deallocate(Pointer *self, PyObject *unused UNUSED) {
    if (!is_owner(self)) pointer_close_view(self);
    else if (root_close(self) < 0) return NULL;
    Py_RETURN_NONE;
}

PyObject *pointer_close(Pointer *self, PyObject *unused) {
    if (!is_owner(self) || self->references <= 1) return pointer_deallocate(self, unused);
    self->references--;
    Py_RETURN_NONE;
}

PyObject *pointer_retain_reference(Pointer *self, PyObject *unused UNUSED) {
    if (pointer_require_open(self) < 0) return NULL;
    if (self->references == INT32_MAX)
        return PyErr_Format(PyExc_OverflowError, "too many references");
    self->references += is_owner(self);
    return Py_NewRef(self);
}

PyObject *pointer_release_reference(Pointer *self, PyObject *unused UNUSED) {
    if (!is_owner(self) || --self->references > 0) Py_RETURN_FALSE;
    return root_close(self) < 0 ? NULL : Py_NewRef(Py_True);
}

PyObject *pointer_disown(Pointer *self, PyObject *unused UNUSED) {
    if (pointer_require_open(self) < 0) return NULL;
    if (!is_owner(self)) return Py_NewRef(self);
    /* Native code may use it for ever now. If the memory is inside this Python object, or needs its
     * overrides or pins, then the object must stay too. */
    if (self->storage == STORAGE_INLINE || (self->flags & ROOT_SUBCLASS) ||
        (self->details && self->details->pin_count))
        root_keep(self);
    root_abandon(self, true);
    self->flags &= ~ROOT_OWNED;
    self->references = 0;
    return Py_NewRef(self);
}

static PyObject *deallocate_function(PyObject *module UNUSED, PyObject *pointer) {
    if (!is_pointer(pointer))
        return PyErr_Format(PyExc_TypeError, "needs a Pointer, not %s", type_name(pointer));
    return pointer_deallocate((Pointer *)pointer, NULL);
}

PyObject *pointer_get_deallocator(Pointer *self, void *unused UNUSED) {
    static PyMethodDef definition = {"deallocate", deallocate_function, METH_O, NULL};
    static PyObject *own;
    if (!is_owner(self)) Py_RETURN_NONE;
    if (self->details && self->details->deallocator) return Py_NewRef(self->details->deallocator);
    if (!own) own = PyCFunction_New(locked_method(&definition), NULL);
    return Py_XNewRef(own);
}

static PyObject *refuse(Pointer *self, const char *problem) {
    return PyErr_Format(PyExc_ValueError, "with_deallocator: this %s %s", Py_TYPE(self)->tp_name,
                        problem);
}

/* A view of unknown memory becomes a root, and keeps what it borrowed from. */
static int become_root(Pointer *self) {
    Pointer *former = self->root;
    if (former == self) return 0;
    if (pin_or_take_over(self, former) < 0) return -1;
    self->root = self;
    Py_DECREF(former);
    return 0;
}

static const FerruleHandle *default_handle(Class *record) {
    if (!record) return NULL;
    if (record->description->handle) return record->description->handle;
    return record->layout && record->layout->destroy ? &delete_handle : NULL;
}

PyObject *pointer_with_deallocator(Pointer *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"f", NULL};
    PyObject *function = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:with_deallocator", names, &function))
        return NULL;
    if (function != Py_None && !PyCallable_Check(function))
        return PyErr_Format(PyExc_TypeError, "with_deallocator: %s is not callable",
                            type_name(function));
    if (pointer_require_open(self) < 0) return NULL;
    Class *record = self->item->record;
    const FerruleHandle *handle = default_handle(record);
    if (function == Py_None && !handle && !is_owner(self))
        return PyErr_Format(
            PyExc_TypeError,
            "with_deallocator: %s has no Handle rule, so pass the function that frees it",
            Py_TYPE(self)->tp_name);
    if (!self->at) return Py_NewRef(self); /* there is nothing to free */

    bool was_owner = is_owner(self);
    if (was_owner && function == Py_None) {
        bool mistaken = handle && handle->count && self->storage != STORAGE_NATIVE &&
                        !(self->details && self->details->handle);
        return mistaken ? refuse(self, "was allocated by Ferrule, so the library cannot free it")
                        : Py_NewRef(self);
    }
    if (self->details && self->details->release) return refuse(self, "has shared ownership");
    if (!was_owner) {
        Pointer *allocation = self->at == self->address ? allocation_of(self) : NULL;
        if (!allocation) return refuse(self, "is a field, an element or a view of a buffer");
        if (allocation != self && (allocation->flags & ROOT_OWNED))
            return refuse(self, "already has an owner");
        if (function == Py_None && self->storage == STORAGE_INLINE) handle = NULL;
        if (become_root(self) < 0) return NULL;
    }
    Root *details = root_details(self);
    if (!details) return NULL;
    if (!was_owner && self->stop != UNBOUNDED && details->bytes < 0)
        details->bytes = self->stop - self->address;
    PyObject *previous = details->deallocator;
    details->deallocator = function == Py_None ? NULL : Py_NewRef(function);
    int result = root_own_handle(self, function == Py_None ? handle : NULL, self->address, record);
    Py_XDECREF(previous);
    if (result < 0) return NULL;
    if (was_owner) return Py_NewRef(self);
    root_unkeep(self);
    if (pins_claim(self) < 0) return NULL;
    return announce((Pointer *)Py_NewRef(self));
}

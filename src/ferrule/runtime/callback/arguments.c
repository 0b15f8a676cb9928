/* Closes a pointer that a callback has kept, when its memory is known to be gone: at once under a
 * Transient rule, and otherwise with the native stack frames that it points into. */
#include "private.h"

/* What a local's field pointed to, such as `event.window`, often lives on. */
static void close_local(const Stack *stack, Pointer *local) {
    if (pointer_is_strict(local)) root_kill(local);
    else root_close_within(local, stack->low, stack->high);
}

/* Drops from the stack's list all that lies below `ceiling`, closed, and all that is unused. */
static void close_below(Stack *stack, const char *ceiling) {
    PyObject *interrupted = error_take(), *lent = stack->lent;
    Py_ssize_t count = 0, size = PyList_GET_SIZE(lent);
    stack->lowest_lent = NULL;
    for (Py_ssize_t i = 0; i < size; i++) {
        Pointer *each = (Pointer *)PyList_GET_ITEM(lent, i);
        bool is_gone = (uintptr_t)each->address < (uintptr_t)ceiling && !root_is_known(each);
        if (is_gone) close_local(stack, each);
        if (is_gone || Py_REFCNT(each) == 1 || (each->flags & ROOT_DEAD)) continue;
        if (!count || each->address < stack->lowest_lent) stack->lowest_lent = each->address;
        PyList_SET_ITEM(lent, i, PyList_GET_ITEM(lent, count));
        PyList_SET_ITEM(lent, count++, (PyObject *)each);
    }
    stack->next_sweep = 2 * count + 64;
    if (PyList_SetSlice(lent, count, size, NULL) < 0) PyErr_Clear();
    error_give(interrupted);
}

/* A library may pass one local to many callbacks, so it stays open while the call lasts. */
static void close_with_stack(Pointer *self) {
    Stack *stack = stack_holding(self->address);
    if (!stack) return;
    PyObject *interrupted = error_take();
    if (stack->calls && (stack->lent || (stack->lent = PyList_New(0))) &&
        PyList_Append(stack->lent, (PyObject *)self) == 0) {
        stack->close_below = close_below;
        if (!stack->lowest_lent || self->address < stack->lowest_lent)
            stack->lowest_lent = self->address;
        if (PyList_GET_SIZE(stack->lent) >= stack->next_sweep) close_below(stack, NULL);
    } else {
        PyErr_Clear();
        close_local(stack, self);
    }
    error_give(interrupted);
}

/* Gives whether a buffer still exposes memory that is gone. */
static bool end_pointer(Pointer *self, bool transient) {
    if (self->root != self) {
        if (transient) pointer_close_view(self); /* its memory is that of a handle */
        return false;
    }
    if (root_is_known(self) || (self->flags & ROOT_DEAD)) return false;
    if (transient) root_kill(self);
    else close_with_stack(self);
    return transient && self->busy;
}

/* A container is followed only as deep as its type goes, since the callback may have changed it. */
static bool end_value(PyObject *object, const FerruleType *type, bool transient) {
    if (is_pointer(object))
        return Py_REFCNT(object) > 1 && end_pointer((Pointer *)object, transient);
    if (type->flags & FERRULE_REFERENCE) type = type->target;
    while (has_shape(type, FERRULE_CONVERTED)) type = type->arguments[0];
    bool exposed = false, is_dict = PyDict_CheckExact(object);
    if (type->kind != FERRULE_STANDARD || has_shape(type, FERRULE_TEXT) ||
        !(is_dict || PyList_CheckExact(object) || PyTuple_CheckExact(object)))
        return false;
    PyObject *interrupted = error_take();
    PyObject *items = is_dict ? PyDict_Values(object) : PySequence_List(object);
    PyErr_Clear();
    error_give(interrupted);
    for (Py_ssize_t i = 0; items && i < PyList_GET_SIZE(items); i++) {
        Py_ssize_t held = is_dict ? type->count - 1 : Py_MIN(i, type->count - 1);
        exposed |= end_value(PyList_GET_ITEM(items, i), type->arguments[held], transient);
    }
    Py_XDECREF(items);
    return exposed;
}

int argument_end(const Prepared *prepared, int index, PyObject *object) {
    const FerruleParameter *parameter = &prepared->signature->parameters[index];
    if (!end_value(object, parameter->type, parameter->flags & FERRULE_TRANSIENT) ||
        PyErr_Occurred())
        return 0;
    return fail_with(PyExc_BufferError,
                     "%s: `%s` lasts only until the callback returns, but an array or a memoryview "
                     "of it was kept. Keep a copy",
                     prepared->signature->name, parameter->name);
}

PyObject *argument_formatted(const FerruleSignature *signature, int index, FerruleValue *values) {
    const char *format = values[1 + index].as_pointer;
    if (!format) Py_RETURN_NONE;
    int list = index;
    while (list < signature->count && signature->parameters[list].role != FERRULE_VA_LIST) list++;
    /* On both processors, a va_list is passed as its address. */
    va_list *arguments = values[1 + list].as_pointer, copy;
    char *text;
    va_copy(copy, *arguments);
    int size = vasprintf(&text, format, copy);
    va_end(copy);
    if (size < 0) return PyErr_SetFromErrno(PyExc_OSError);
    PyObject *result = text_decode(text, size);
    free(text);
    return result;
}

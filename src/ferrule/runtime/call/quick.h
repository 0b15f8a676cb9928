/* The steps that the quick paths of a call share. Each `take_` gives false, and raises nothing,
 * when it cannot convert the object. */
#pragma once
#include "private.h"

#pragma GCC visibility push(hidden)

bool take_related(const Quick *quick, PyObject *object, FerruleValue *value);
bool take_other_number(const Quick *quick, PyObject *object, FerruleValue *value);
bool take_constant(const Quick *quick, PyObject *object, FerruleValue *value);
/* Makes the call, and gives a result that is not a number. */
PyObject *finish_object(Prepared *prepared, FerruleValue *values, int count, PyObject *self);

ALWAYS_INLINE bool take_integer(const Quick *quick, PyObject *object, FerruleValue *value) {
    return LIKELY(PyLong_Check(object)) && LIKELY(small_int(object, &value->as_int)) &&
           LIKELY(value->as_int >= quick->lowest) && LIKELY(value->as_int <= quick->highest);
}

ALWAYS_INLINE bool take_double(PyObject *object, FerruleValue *value) {
    if (UNLIKELY(!PyFloat_CheckExact(object))) return false;
    value->as_double = PyFloat_AS_DOUBLE(object);
    return true;
}

ALWAYS_INLINE bool take_pointer(const Quick *quick, PyObject *object, FerruleValue *value) {
    Pointer *pointer = (Pointer *)object;
    if (UNLIKELY(!Py_IS_TYPE(object, quick->python)) || UNLIKELY(pointer->item != quick->item) ||
        UNLIKELY(!is_usable(pointer)) || UNLIKELY(pointer->flags & quick->refused) ||
        UNLIKELY(pointer->root->flags & (ROOT_SUBCLASS | ROOT_RETIRING)))
        return false;
    value->as_pointer = pointer->at;
    return true;
}

ALWAYS_INLINE bool take_number(const Quick *quick, PyObject *object, FerruleValue *value) {
    if (quick->kind == QUICK_INTEGER ? take_integer(quick, object, value)
                                     : quick->kind == QUICK_DOUBLE && take_double(object, value))
        return true;
    return take_other_number(quick, object, value);
}

/* run_in_turn(), spelled out: gcc makes that an instruction longer here. */
ALWAYS_INLINE bool invoke(Prepared *prepared, FerruleValue *values, int count) {
    PyThreadState *thread = native_turn_begin();
    if (!prepared->guard) prepared->invoke(values, count);
    else if (UNLIKELY(prepared->guard(prepared->invoke, values, count)))
        return native_turn_end(thread), native_raise(), false;
    native_turn_end(thread);
    return true;
}

ALWAYS_INLINE bool gives_object(const Prepared *prepared) {
    return prepared->result >= QUICK_ENUM;
}

ALWAYS_INLINE PyObject *number_result(QuickKind kind, FerruleValue value) {
    if (kind == QUICK_INTEGER) return int_from(value.as_int);
    if (kind == QUICK_DOUBLE) return PyFloat_FromDouble(value.as_double);
    if (kind == QUICK_VOID) Py_RETURN_NONE;
    if (kind == QUICK_BOOL) return Py_NewRef(value.as_uint ? Py_True : Py_False);
    return PyLong_FromUnsignedLongLong(value.as_uint);
}

ALWAYS_INLINE PyObject *finish(Prepared *prepared, FerruleValue *values, int count,
                               PyObject *self) {
    if (UNLIKELY(gives_object(prepared))) return finish_object(prepared, values, count, self);
    return invoke(prepared, values, count) ? number_result(prepared->result, values[0]) : NULL;
}

#pragma GCC visibility pop

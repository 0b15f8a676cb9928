/* The quick path for calls with something to undo afterwards: a buffer to release, or a std::string
 * to destruct. It also passes lengths. What it cannot convert goes to the general path. */
#include "quick.h"

typedef struct Loan {
    enum { LOAN_ROOT, LOAN_BUFFER, LOAN_TEXT, LOAN_ARRAY } kind;
    const FerruleStandard *standard;
    union {
        Pointer *root;
        Py_buffer view;
        _Alignas(16) char text[QUICK_TEXT_SIZE];
        struct {
            const Class *record;
            Py_buffer view;
            _Alignas(16) char object[QUICK_ARRAY_SIZE];
        } array;
    };
} Loan;

ALWAYS_INLINE void end_text(const FerruleStandard *standard, void *text) {
    standard->destruct(&(FerruleValue){.as_pointer = text}, 0);
}

static NEVER_INLINE void end_array(Loan *loan) {
    const Class *record = loan->array.record;
    if (record->array->always.has_destructor)
        record->layout->destruct(&(FerruleValue){.as_pointer = loan->array.object}, 1);
    PyBuffer_Release(&loan->array.view);
}

ALWAYS_INLINE void repay(Loan *first, Loan *end) {
    while (end > first) {
        end--;
        if (end->kind == LOAN_TEXT) end_text(end->standard, end->text);
        else if (end->kind == LOAN_BUFFER) PyBuffer_Release(&end->view);
        else if (end->kind == LOAN_ROOT) root_leave(end->root);
        else end_array(end);
    }
}

ALWAYS_INLINE bool lend_text(const Quick *quick, PyObject *object, FerruleValue *value,
                             Loan *loan) {
    if (UNLIKELY(!PyUnicode_CheckExact(object) || !is_ascii(object))) return false;
    FerruleValue parts[] = {{.as_pointer = loan->text},
                            {.as_pointer = ascii_data(object)},
                            {.as_int = PyUnicode_GET_LENGTH(object)}};
    if (UNLIKELY(quick->text->guard(quick->text->make, parts, 2)))
        return native_raise(), PyErr_Clear(), false;
    loan->kind = LOAN_TEXT;
    loan->standard = quick->text;
    value->as_pointer = loan->text;
    return true;
}

static bool lend_buffer(const Quick *quick, PyObject *object, FerruleValue *value, Loan *loan) {
    Py_buffer *view = &loan->view;
    if (PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) < 0) return PyErr_Clear(), false;
    bool is_row = view->ndim == 1 && view->strides && view->strides[0] == view->itemsize;
    loan->kind = LOAN_BUFFER;
    value->as_pointer = view->buf;
    if (view->len && !(view->readonly && quick->refused) &&
        !((uintptr_t)view->buf & (quick->item->alignment - 1)) &&
        (is_row || PyBuffer_IsContiguous(view, 'C')) && buffer_holds(view, quick->item) > 0)
        return true;
    PyBuffer_Release(view);
    return false;
}

/* Gives how many bytes lie at the address, or -1 when that is unknown. `*next` moves past any loan.
 */
static NEVER_INLINE bool lend_address(const Quick *quick, PyObject *object, FerruleValue *value,
                                      Loan **next, Py_ssize_t *bytes) {
    Loan *loan = *next;
    *bytes = -1;
    if (is_pointer(object)) {
        Pointer *pointer = (Pointer *)object;
        if (!take_pointer(quick, object, value) && !take_related(quick, object, value))
            return false;
        if (pointer->item == quick->item && pointer->end != UNBOUNDED)
            *bytes = pointer->end - pointer->at;
        loan->kind = LOAN_ROOT;
        root_enter(loan->root = pointer->root);
    } else if (quick->takes_array) {
        loan->kind = LOAN_ARRAY;
        loan->array.record = quick->item->record;
        value->as_pointer = loan->array.object;
        if (!PyObject_CheckBuffer(object) || PyBytes_Check(object) ||
            !array_lend(quick->item->record, object, quick->takes_array == ARRAY_BY_CONST_REFERENCE,
                        loan->array.object, &loan->array.view))
            return false;
    } else if (PyBytes_Check(object) || PyUnicode_Check(object) || object == Py_None) {
        if (!take_constant(quick, object, value)) return false;
        if (object != Py_None)
            *bytes =
                PyBytes_Check(object) ? PyBytes_GET_SIZE(object) : PyUnicode_GET_LENGTH(object);
        return true;
    } else {
        if (!quick->takes_buffer || !PyObject_CheckBuffer(object) ||
            !lend_buffer(quick, object, value, loan))
            return false;
        *bytes = loan->view.len;
    }
    *next = loan + 1;
    return true;
}

ALWAYS_INLINE PyObject *finish_text(Prepared *prepared, FerruleValue *values, int count) {
    const FerruleStandard *standard = standard_of(prepared->signature->result);
    _Alignas(16) char storage[QUICK_TEXT_SIZE];
    void *text;
    values[0].as_pointer = storage;
    if (UNLIKELY(!invoke(prepared, values, count))) return NULL;
    Py_ssize_t size = (Py_ssize_t)standard->view(storage, &text);
    PyObject *result = text_decode(text, size);
    end_text(standard, storage);
    return result;
}

/* Only for numbers, which need no freeing when a callback has failed. */
static PyObject *finish_unlocked(Prepared *prepared, FerruleValue *values, int count) {
    unsigned flags = prepared->signature->flags;
    Outcome outcome = native_run(prepared->module, prepared->invoke, values, count, flags);
    return outcome == NATIVE_RETURNED ? number_result(prepared->result, values[0]) : NULL;
}

/* The usual case, which needs no call to checks_run(). */
ALWAYS_INLINE bool ties_plainly_hold(const Prepared *prepared, const Argument *arguments,
                                     const FerruleValue *values, int count) {
    for (int i = 0; i < count; i++) {
        const Quick *quick = &prepared->quick[i];
        long long needed;
        if (quick->tie != FERRULE_NONE &&
            (__builtin_mul_overflow(values[1 + quick->tie].as_uint, quick->tie_unit, &needed) ||
             needed > arguments[i].bytes))
            return false;
    }
    return prepared->only_ties;
}

/* `checks` is a constant, so a call with nothing to check pays nothing. */
ALWAYS_INLINE PyObject *run(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *names, Prepared *prepared, bool checks) {
    Argument arguments[QUICK_PARAMETERS];
    if (checks) arguments[0] = (Argument){self, -1};
    FerruleValue values[QUICK_PARAMETERS + 1];
    Loan loans[QUICK_PARAMETERS], *next = loans;
    Py_ssize_t bytes = -1;
    if (UNLIKELY(names || count != prepared->arity || *prepared->live_callbacks)) goto general;
    if (prepared->self_index == 0 &&
        !(self && is_pointer(self) &&
          lend_address(prepared->quick, self, &values[1], &next, &bytes)))
        goto general;
    for (Py_ssize_t i = 0; i < count; i++) {
        int index = prepared->positions[i];
        const Quick *quick = &prepared->quick[index];
        FerruleValue *value = &values[1 + index];
        if (quick->kind == QUICK_TEXT) {
            if (!lend_text(quick, args[i], value, next)) goto general;
            next++;
        } else if (quick->kind < QUICK_STRING) {
            if (!take_number(quick, args[i], value)) goto general;
        } else if (!lend_address(quick, args[i], value, &next, &bytes)) {
            if (PyErr_Occurred()) return repay(loans, next), NULL; /* a format may need compiling */
            goto general;
        } else if (quick->length != FERRULE_NONE) {
            long long length = values[1 + quick->length].as_int = bytes / quick->item->size;
            if (bytes < 0 || length > prepared->quick[quick->length].highest) goto general;
        }
        if (checks) arguments[index] = (Argument){args[i], bytes};
    }
    int total = prepared->signature->count;
    PyObject *result;
    if (checks && !ties_plainly_hold(prepared, arguments, values, total) &&
        checks_run(prepared, arguments, values, total) < 0)
        result = NULL;
    else if (prepared->result == QUICK_TEXT) result = finish_text(prepared, values, total);
    else if (prepared->signature->flags & FERRULE_RELEASE_GIL)
        result = finish_unlocked(prepared, values, total);
    else result = finish(prepared, values, total, self);
    repay(loans, next);
    return result;
general:
    repay(loans, next);
    return call_general(self, args, count, names, prepared);
}

PyObject *call_with_cleanup(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *names, Prepared *prepared) {
    return run(self, args, count, names, prepared, false);
}

PyObject *call_with_checks(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                           Prepared *prepared) {
    return run(self, args, count, names, prepared, true);
}

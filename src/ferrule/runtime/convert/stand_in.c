/* Objects that are passed in place of another. */
#include "private.h"

static PyObject *native_in(PyObject *namespace, PyObject *otherwise) {
    PyObject *native = PyDict_GetItemString(namespace, "_ferrule_native");
    return native ? native : otherwise;
}

PyObject *native_class(PyObject *type) {
    PyObject *namespace = PyExceptionClass_Check(type) ? ((PyTypeObject *)type)->tp_dict : NULL;
    return namespace ? native_in(namespace, type) : type;
}

PyObject *exception_object(PyObject *error) {
    PyObject *namespace = PyObject_GenericGetDict(error, NULL);
    if (!namespace) return PyErr_Clear(), error;
    PyObject *native = native_in(namespace, error);
    Py_DECREF(namespace);
    return native;
}

/* Whether a conversion that gives a `result` is what C++ would use for a `wanted`. */
static int result_rank(const FerruleType *wanted, const FerruleType *result) {
    bool writes = wanted->kind == FERRULE_POINTER && !(wanted->flags & (FERRULE_CONST | FERRULE_RVALUE));
    bool is_pointer = wanted->kind == FERRULE_POINTER && !(wanted->flags & FERRULE_REFERENCE);
    bool refers = result->kind == FERRULE_POINTER;
    const FerruleType *to = wanted->kind == FERRULE_POINTER ? wanted->target : wanted;
    const FerruleType *from = refers ? result->target : result;
    if ((writes || is_pointer) && (!refers || (writes && (result->flags & FERRULE_CONST))))
        return RANK_NONE;
    if (to->kind == FERRULE_RECORD && from->kind == FERRULE_RECORD) {
        int distance = class_distance(class_of(from), class_of(to));
        return distance < 0 ? RANK_NONE : 4 * distance;
    }
    if (is_pointer != (refers && !(result->flags & FERRULE_REFERENCE))) return RANK_NONE;
    if (to == from) return RANK_EXACT;
    if (writes || is_pointer) return RANK_NONE;
    bool widens = to->kind == FERRULE_FLOAT || from->kind != FERRULE_FLOAT;
    bool is_plain = to->kind >= FERRULE_SIGNED && to->kind <= FERRULE_FLOAT &&
                    from->kind >= FERRULE_BOOL && from->kind <= FERRULE_FLOAT;
    return is_plain && widens ? (to->kind == from->kind ? RANK_PROMOTED : RANK_CONVERTED) : RANK_NONE;
}

typedef struct Conversion {
    FerruleSignature *signature;
    int rank;
} Conversion;

static void find_conversion(const Class *record, const FerruleType *wanted, PyObject *object,
                            Conversion *best) {
    FerruleFunction *own = SINCE(2, record->module, record->description->conversions);
    for (int i = 0; own && i < own->count; i++) {
        FerruleSignature *each = own->overloads[i];
        int self = address_rank(each->parameters[0].type, object, false);
        int rank = self < RANK_FAILS ? result_rank(wanted, each->result) + self % 4 : RANK_NONE;
        if (rank < best->rank) *best = (Conversion){each, rank};
    }
    for (int i = 0; i < record->description->base_count; i++)
        find_conversion(base_of(record, i), wanted, object, best);
}

int conversion_rank(const FerruleType *type, PyObject *object) {
    Conversion best = {NULL, RANK_NONE};
    find_conversion(((Pointer *)object)->item->record, type, object, &best);
    return best.signature ? RANK_IMPLICIT + best.rank : RANK_NONE;
}

PyObject *conversion_apply(Call *call, const FerruleType *type, PyObject *object) {
    Class *record = ((Pointer *)object)->item->record;
    /* A pending class has neither its bases nor its conversions yet. */
    if (record->pending && own_rank(type, object, true) >= RANK_NONE &&
        record_complete_unasked(record) < 0)
        return NULL;
    Conversion best = {NULL, RANK_NONE};
    find_conversion(record, type, object, &best);
    if (!best.signature || own_rank(type, object, true) < RANK_NONE) return object;
    PyObject *converted = method_run(best.signature, object);
    /* Of a bare view the call would hold only the root, and the caller still needs the view. */
    bool is_view = converted && is_pointer(converted) &&
                   ((Pointer *)converted)->root != (Pointer *)converted;
    PyObject *held = is_view ? Py_BuildValue("(N)", converted) : converted;
    return call_hold_new(call, held) < 0 ? NULL : converted;
}

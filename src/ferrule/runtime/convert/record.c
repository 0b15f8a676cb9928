/* Structs and classes as values: passing, constructing, copying and assigning them. */
#include "private.h"

/* The class's own constructors have their turn with what is plainly not such an array. */
bool array_is_meant(Class *record, PyObject *object) {
    if (is_pointer(object) && class_distance(((Pointer *)object)->item->record, record) >= 0)
        return false;
    int rank;
    return !record->converts || (!is_pointer(object) && PyObject_CheckBuffer(object) &&
                                 !PyBytes_Check(object) && !PyFloat_Check(object)) ||
           array_argument_rank(record, object, ACCESS_COPY) < RANK_FAILS ||
           !overload_converting(record, object, &rank);
}

int record_rank(Class *record, PyObject *object, bool implicit) {
    int rank =
        is_pointer(object) ? 4 * class_distance(((Pointer *)object)->item->record, record) : -1;
    if (rank >= 0) return rank;
    if (record->takes_arrays && array_is_meant(record, object))
        return array_argument_rank(record, object, ACCESS_COPY);
    if (!implicit) return RANK_NONE;
    if (may_grow(record))
        *(is_pointer(object) || object == Py_None ? &doubts.last_resort : &doubts.urgent) = record;
    return overload_converting(record, object, &rank) ? RANK_IMPLICIT + rank
                                                      : shorthand_rank(record, object);
}

PyObject *record_convert(Call *call, Prepared *constructor, PyObject *object) {
    const FerruleParameter *source = &constructor->signature->parameters[constructor->positions[0]];
    if (call->prepared && !(object = container_lend(call, source->type, object))) return NULL;
    return constructor->path->run(NULL, &object, 1, NULL, constructor);
}

int record_pass(Call *call, Class *record, PyObject *object, bool implicit, void **address) {
    if (implicit && !(object = stand_in(call, &record->type, object))) return -1;
    Pointer *given = is_pointer(object) ? (Pointer *)object : NULL;
    if (!given ||
        (given->item != &record->item && class_distance(given->item->record, record) < 0)) {
        if (record->takes_arrays && array_is_meant(record, object)) {
            if (!(given = array_argument(call, record, object, ACCESS_COPY))) return -1;
            *address = given->at;
            return 0;
        }
        if (!implicit) return call_fail_type(call, record->item.python->tp_name, object);
        if (record_complete(record) < 0) return -1;
        int rank;
        Prepared *constructor = overload_converting(record, object, &rank);
        given = constructor ? (Pointer *)record_convert(call, constructor, object)
                            : shorthand_make(call, record, object);
        if (call_hold_new(call, (PyObject *)given) < 0) return -1;
        *address = given->at;
        return 0;
    }
    if (UNLIKELY(!is_usable(given)) && (is_closed(given) || !is_usable(given))) {
        const char *name = Py_TYPE(given)->tp_name;
        if (is_closed(given)) return call_fail(call, PyExc_ReferenceError, "is a closed %s", name);
        if (!given->at) return call_fail(call, PyExc_ValueError, "is a null %s", name);
        return call_fail(call, PyExc_IndexError,
                         "is a %s with no element between its position and its limit", name);
    }
    bool is_moved_from = UNLIKELY(given->root->flags & ROOT_RETIRING) && !can_copy(&record->type);
    if (is_moved_from && export_require_none(call, given) < 0) return -1;
    *address = class_upcast(given->item->record, record, given->at);
    return call_hold_root(call, given);
}

static int refuse(Class *record, const char *problem) {
    PyErr_Format(PyExc_TypeError, "%s %s", record->item.python->tp_name, problem);
    return -1;
}

/* `address` holds zeros, where the type is trivial. */
int record_construct_default(Class *record, void *address) {
    const FerruleLayout *layout = record->layout;
    if (!layout) return refuse(record, "is opaque: its size is unknown");
    if (!record->item.trivial && !layout->destruct)
        return refuse(record, "has no public destructor, so Python cannot own one");
    if (layout->construct) return record_operate(record, layout->construct, address, NULL);
    bool zeros_will_do =
        !record->module->description->guard || (record->description->flags & FERRULE_AGGREGATE);
    return record->item.trivial && zeros_will_do ? 0 : refuse(record, "has no default constructor");
}

int record_construct_copy(Class *record, void *address, void *source, bool move) {
    const FerruleCopying *copying = record->description->copying;
    FerruleInvoke operation = !copying                ? NULL
                              : move && copying->move ? copying->move
                                                      : copying->copy;
    if (record->item.trivial && (operation || !copying || move)) {
        memcpy(address, source, record->layout->size);
        return 0;
    }
    return operation ? record_operate(record, operation, address, source)
                     : refuse(record, "cannot be copied");
}

int record_assign(Class *record, void *address, void *source) {
    const FerruleCopying *copying = record->description->copying;
    if (copying && copying->assign) return record_operate(record, copying->assign, address, source);
    if (!record->item.trivial || (copying && !copying->copy))
        return refuse(record, "cannot be assigned");
    memmove(address, source, record->layout->size);
    return 0;
}

/* The elements of standard containers, on their way in and out. */
#include "private.h"

int scratch_open(Scratch *scratch, const FerruleType *type) {
    size_t size = (size_t)value_size(type), alignment = (size_t)value_alignment(type);
    scratch->address = scratch->bytes;
    if (LIKELY(size <= sizeof scratch->bytes && alignment <= 16)) return 0;
    if (posix_memalign(&scratch->address, alignment > 16 ? alignment : 16, size) == 0) return 0;
    scratch->address = scratch->bytes;
    return no_memory();
}

void scratch_close(Scratch *scratch) {
    if (scratch->address != scratch->bytes) free(scratch->address);
}

/* The message names the argument; this says where in it. */
static NEVER_INLINE void note_index(Py_ssize_t index) {
    PyObject *error = error_take();
    PyObject *text = PyUnicode_FromFormat("while converting element %zd", index);
    if (text) Py_XDECREF(PyObject_CallMethod(error, "add_note", "N", text));
    PyErr_Clear();
    error_give(error);
}

/* As for a by-value parameter, Python's object stays open and is left moved from. */
static int construct_by_moving(Call *call, Class *record, PyObject *object, void *address) {
    void *source;
    if (is_pointer(object) && pointer_require_writable((Pointer *)object) < 0) return -1;
    if (record_pass(call, record, object, true, &source) < 0) return -1;
    return record_construct_copy(record, address, source, true);
}

int element_construct(Call *call, const FerruleType *type, PyObject *object, void *address,
                      Py_ssize_t index) {
    if (!object) return value_construct_default(type, address);
    /* These describe the parameter as a whole. */
    unsigned flags = call->flags;
    bool counted = call->counted;
    Py_ssize_t count = call->count;
    call->flags &= ~(unsigned)FERRULE_NONNULL;
    call->counted = false;
    int status = type->kind == FERRULE_RECORD && !can_copy(type)
                     ? construct_by_moving(call, class_of(type), object, address)
                     : value_construct(call, type, object, address);
    call->flags = flags;
    call->counted = counted;
    call->count = count;
    if (UNLIKELY(status < 0) && index >= 0) note_index(index);
    return status;
}

Pointer *container_owner(const Origin *origin) {
    const Call *call = origin->call;
    if (origin->parent || !call || !call->prepared) return origin->parent;
    if (call->prepared->self_index >= 0)
        return call_root_of(origin->call, call->prepared->self_index);
    for (int i = 0; i < call->held_count; i++)
        if (call->held[i].kind == HELD_ROOT) return (Pointer *)call->held[i].object;
    return NULL;
}

Pointer *part_lender(const Origin *origin) {
    Pointer *owner = container_owner(origin);
    if (owner) owner->root->flags |= ROOT_LENDS_PARTS;
    return owner;
}

PyObject *element_load(const FerruleType *type, void *address, const Origin *origin) {
    if (is_number(type)) return number_load(type, address);
    Origin inner = *origin;
    if (inner.loading == LOAD_VIEW) inner.loading = LOAD_COPY;
    if (type->flags & FERRULE_REFERENCE) return value_load(type, &address, &inner);
    if (type->kind != FERRULE_RECORD) return value_load(type, address, &inner);

    if (inner.loading == LOAD_COPY && !can_copy(type)) {
        inner.loading = LOAD_VIEW;
        inner.parent = part_lender(origin);
    }
    PyObject *element = value_load(type, address, &inner);
    /* A change to a field's copy would be lost without a word. */
    if (element && (inner.frozen || inner.sealed) && inner.loading == LOAD_COPY)
        ((Pointer *)element)->flags |= POINTER_CONST;
    return element;
}

PyObject *key_load(const FerruleType *type, void *address, const Origin *origin) {
    Origin inner = *origin;
    inner.frozen = true;
    return element_load(type, address, &inner);
}

bool is_collection(PyObject *object) {
    if (PyList_Check(object) || PyTuple_Check(object) || PyAnySet_Check(object)) return true;
    if (is_pointer(object)) return false;
    return is_sequence(object) || PyDictViewSet_Check(object) || PyDictValues_Check(object) ||
           PyIter_Check(object);
}

int elements_rank(const FerruleType *type, PyObject *items, bool implicit) {
    /* Looking would use an iterator up, so only the type that would round its floats ranks lower. */
    if (PyIter_Check(items))
        return RANK_CONVERTED + (type->kind == FERRULE_FLOAT && type->size < sizeof(double));
    PyObject *iterator = PyObject_GetIter(items), *item;
    int rank = RANK_EXACT;
    bool seen_float = false;
    while (iterator && rank < RANK_NONE && (item = PyIter_Next(iterator))) {
        if (!seen_float || !PyFloat_CheckExact(item))
            rank = worse(rank, value_rank(type, item, implicit));
        seen_float |= PyFloat_CheckExact(item);
        Py_DECREF(item);
    }
    Py_XDECREF(iterator);
    if (!PyErr_Occurred()) return rank;
    PyErr_Clear();
    return RANK_NONE;
}

PyObject *elements_snapshot(Call *call, const FerruleType *type, PyObject *items) {
    PyObject *snapshot = PySequence_Tuple(items);
    if (call_hold_new(call, snapshot) < 0) return NULL;
    if (!has_shape(type, FERRULE_UNIQUE)) return snapshot;
    /* Converting gives objects up for good, so a bad item must be found before that starts. */
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(snapshot); i++) {
        PyObject *item = PyTuple_GET_ITEM(snapshot, i);
        int rank = settled_rank(type, item, false);
        if (rank < 0) return NULL;
        if (rank >= RANK_NONE) {
            call_fail_type(call, type->name, item);
            note_index(i);
            return NULL;
        }
        if (is_pointer(item) && pointer_require_open((Pointer *)item) < 0) return NULL;
    }
    return snapshot;
}

int elements_insert(Call *call, const FerruleType *type, PyObject *items, void *address) {
    const FerruleType *element = type->arguments[0];
    Scratch scratch;
    int status = scratch_open(&scratch, element);
    for (Py_ssize_t i = 0; status == 0 && i < PyTuple_GET_SIZE(items); i++) {
        status = element_construct(call, element, PyTuple_GET_ITEM(items, i), scratch.address, i);
        if (status < 0) break;
        status = standard_run(type, standard_of(type)->insert, address, scratch.address, 0);
        value_destruct(element, scratch.address);
    }
    scratch_close(&scratch);
    return status;
}

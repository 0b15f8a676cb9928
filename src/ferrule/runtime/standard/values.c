/* Pairs, tuples, optionals, variants and complex numbers. */
#include "private.h"

/* ---- pair and tuple ---- */

static bool is_row(PyObject *object) { return PyTuple_Check(object) || is_sequence(object); }

static int tuple_rank(const FerruleType *type, PyObject *object, bool implicit) {
    if (!is_row(object)) return RANK_NONE;
    PyObject *items = PyObject_Size(object) == type->count ? PySequence_Tuple(object) : NULL;
    int rank = items && PyTuple_GET_SIZE(items) == type->count ? RANK_EXACT : RANK_NONE;
    PyErr_Clear();
    for (Py_ssize_t i = 0; rank < RANK_NONE && i < type->count; i++)
        rank += value_rank(type->arguments[i], PyTuple_GET_ITEM(items, i), implicit);
    Py_XDECREF(items);
    return rank + (PyTuple_Check(object) ? RANK_EXACT : RANK_PROMOTED);
}

/* Converts the members from `index` on, each in its own frame, and then makes the tuple. */
static int tuple_build(Call *call, const FerruleType *type, PyObject *items, Py_ssize_t index,
                       void **members, void *address) {
    if (index == type->count) return standard_make(type, address, members, 0);
    const FerruleType *member = type->arguments[index];
    if (!items && member->flags & FERRULE_REFERENCE) return standard_refuse(type);
    Scratch scratch;
    if (scratch_open(&scratch, member) < 0) return -1;
    PyObject *item = items ? PyTuple_GET_ITEM(items, index) : NULL;
    int status = element_construct(call, member, item, scratch.address, index);
    if (status == 0) {
        members[index] = element_source(member, scratch.address);
        status = tuple_build(call, type, items, index + 1, members, address);
        value_destruct(member, scratch.address);
    }
    scratch_close(&scratch);
    return status;
}

static int tuple_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    PyObject *items = NULL;
    if (object) {
        if (!is_row(object)) return call_fail_type(call, "a tuple", object);
        if (call_hold_new(call, items = PySequence_Tuple(object)) < 0) return -1;
        if (PyTuple_GET_SIZE(items) != type->count)
            return call_fail(call, PyExc_TypeError, "must have %lld elements, not %zd", type->count,
                             PyTuple_GET_SIZE(items));
    }
    void *members[type->count + 1];
    return tuple_build(call, type, items, 0, members, address);
}

static PyObject *tuple_load(const FerruleType *type, void *address, const Origin *origin) {
    void *members[type->count + 1];
    standard_of(type)->view(address, members);
    PyObject *tuple = PyTuple_New(type->count);
    for (Py_ssize_t i = 0; tuple && i < type->count; i++) {
        PyObject *item = element_load(type->arguments[i], members[i], origin);
        if (item) PyTuple_SET_ITEM(tuple, i, item);
        else Py_CLEAR(tuple);
    }
    return tuple;
}

const Converter tuple_converter = {tuple_rank, tuple_construct, tuple_load};

/* ---- optional and variant ---- */

int make_holding(Call *call, const FerruleType *type, Py_ssize_t index, PyObject *object,
                 void *address) {
    const FerruleType *held = type->arguments[index];
    Scratch scratch;
    if (scratch_open(&scratch, held) < 0) return -1;
    int status = element_construct(call, held, object, scratch.address, -1);
    if (status == 0) {
        status = standard_make(type, address, scratch.address, (uintptr_t)index);
        value_destruct(held, scratch.address);
    }
    scratch_close(&scratch);
    return status;
}

static int optional_rank(const FerruleType *type, PyObject *object, bool implicit) {
    return object == Py_None ? RANK_EXACT : value_rank(type->arguments[0], object, implicit) + 1;
}

static int optional_construct(Call *call, const FerruleType *type, PyObject *object,
                              void *address) {
    if (!object || object == Py_None) return standard_make(type, address, NULL, 0);
    return make_holding(call, type, 0, object, address);
}

static PyObject *optional_load(const FerruleType *type, void *address, const Origin *origin) {
    void *value;
    if (!standard_of(type)->view(address, &value)) Py_RETURN_NONE;
    return element_load(type->arguments[0], value, origin);
}

const Converter optional_converter = {optional_rank, optional_construct, optional_load};

/* Alternatives compete as overloads do. */
static Py_ssize_t best_alternative(const FerruleType *type, PyObject *object, bool implicit,
                                   int *rank) {
    Py_ssize_t best = -1;
    *rank = RANK_NONE;
    for (Py_ssize_t i = 0; i < type->count; i++) {
        int candidate = value_rank(type->arguments[i], object, implicit);
        if (candidate >= *rank) continue;
        *rank = candidate;
        best = i;
    }
    return best;
}

static int variant_rank(const FerruleType *type, PyObject *object, bool implicit) {
    int rank;
    best_alternative(type, object, implicit, &rank);
    return rank + 1;
}

static int variant_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    int rank = RANK_EXACT;
    Py_ssize_t index = object ? best_alternative(type, object, true, &rank) : 0;
    if (rank >= RANK_IMPLICIT) {
        if (settled_rank(type, object, true) < 0) return -1;
        index = best_alternative(type, object, true, &rank);
    }
    if (index < 0) return call_fail_type(call, type->name, object);
    return make_holding(call, type, index, object, address);
}

static PyObject *variant_load(const FerruleType *type, void *address, const Origin *origin) {
    void *value;
    FerruleSize index = standard_of(type)->view(address, &value);
    if (index < (FerruleSize)type->count)
        return element_load(type->arguments[index], value, origin);
    return PyErr_Format(PyExc_ValueError, "this %s lost its value to an exception", type->name);
}

const Converter variant_converter = {variant_rank, variant_construct, variant_load};

static int monostate_rank(UNUSED const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    return object == Py_None ? RANK_EXACT : RANK_NONE;
}

static int monostate_construct(Call *call, const FerruleType *type, PyObject *object,
                               void *address) {
    memset(address, 0, standard_of(type)->size);
    return !object || object == Py_None ? 0 : call_fail_type(call, "None", object);
}

static PyObject *monostate_load(UNUSED const FerruleType *type, UNUSED void *address,
                                UNUSED const Origin *origin) {
    Py_RETURN_NONE;
}

const Converter monostate_converter = {monostate_rank, monostate_construct, monostate_load};

/* ---- complex, which is laid out as C's ---- */

static FerruleType as_c_complex(const FerruleType *type) {
    return (FerruleType){.kind = FERRULE_COMPLEX,
                         .name = type->name,
                         .size = standard_of(type)->size,
                         .target = type->arguments[0]};
}

static int complex_rank(const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    FerruleType plain = as_c_complex(type);
    return number_rank(&plain, object);
}

static int complex_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    FerruleType plain = as_c_complex(type);
    memset(address, 0, plain.size);
    return object ? number_construct(call, &plain, object, address) : 0;
}

static PyObject *complex_load(const FerruleType *type, void *address, UNUSED const Origin *origin) {
    FerruleType plain = as_c_complex(type);
    return number_load(&plain, address);
}

const Converter complex_converter = {complex_rank, complex_construct, complex_load};

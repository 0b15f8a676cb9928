/* Sets and maps. */
#include "private.h"

typedef struct Gathering {
    const FerruleType *type;
    const Origin *origin;
    PyObject *container;
} Gathering;

static int gather(void *context, void *key_address, void *value_address) {
    Gathering *gathering = context;
    const FerruleType *const *arguments = gathering->type->arguments;
    PyObject *key = key_load(arguments[0], key_address, gathering->origin);
    if (!key) return -1;
    int status = -1;
    Py_ssize_t before = PyObject_Size(gathering->container);
    if (value_address) {
        PyObject *value = element_load(arguments[1], value_address, gathering->origin);
        if (value) status = PyDict_SetItem(gathering->container, key, value);
        Py_XDECREF(value);
    } else {
        status = PySet_Add(gathering->container, key);
    }
    if (status == 0 && PyObject_Size(gathering->container) == before)
        status = fail_with(PyExc_ValueError,
                           "two keys of this %s both equal %R in Python, so one would be lost",
                           gathering->type->name, key);
    Py_DECREF(key);
    return status;
}

/* Steals `container`, and takes NULL. */
static PyObject *gather_all(const FerruleType *type, void *address, const Origin *origin,
                            PyObject *container) {
    Gathering gathering = {type, origin, container};
    if (container && standard_of(type)->each(address, gather, &gathering)) Py_CLEAR(container);
    return container;
}

/* ---- Sets ---- */

static int set_rank(const FerruleType *type, PyObject *object, bool implicit) {
    if (!is_collection(object)) return RANK_NONE;
    return (PyAnySet_Check(object) ? RANK_EXACT : RANK_CONVERTED) +
           elements_rank(type->arguments[0], object, implicit);
}

static int set_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (!object) return standard_make(type, address, NULL, 0);
    if (!is_collection(object)) return call_fail_type(call, "a set", object);
    PyObject *items = elements_snapshot(call, type->arguments[0], object);
    if (!items || standard_make(type, address, NULL, 0) < 0) return -1;
    if (elements_insert(call, type, items, address) == 0) return 0;
    standard_destruct(type, address);
    return -1;
}

static PyObject *set_load(const FerruleType *type, void *address, const Origin *origin) {
    return gather_all(type, address, origin,
                      origin->frozen ? PyFrozenSet_New(NULL) : PySet_New(NULL));
}

const Converter set_converter = {set_rank, set_construct, set_load};

/* ---- Maps ---- */

static bool is_mapping(PyObject *object) {
    return PyDict_Check(object) || PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_MAPPING);
}

static int map_rank(const FerruleType *type, PyObject *object, bool implicit) {
    if (!is_mapping(object)) return RANK_NONE;
    PyObject *values = PyMapping_Values(object);
    if (!values) {
        PyErr_Clear();
        return RANK_NONE;
    }
    int rank = elements_rank(type->arguments[0], object, implicit) +
               elements_rank(type->arguments[1], values, implicit);
    Py_DECREF(values);
    return rank;
}

static int map_fill(Call *call, const FerruleType *type, PyObject *keys, PyObject *values,
                    void *address) {
    const FerruleType *key_type = type->arguments[0], *value_type = type->arguments[1];
    Scratch key, value;
    if (scratch_open(&key, key_type) < 0) return -1;
    int status = scratch_open(&value, value_type);
    for (Py_ssize_t i = 0; status == 0 && i < PyTuple_GET_SIZE(keys); i++) {
        status = element_construct(call, key_type, PyTuple_GET_ITEM(keys, i), key.address, i);
        if (status < 0) break;
        status = element_construct(call, value_type, PyTuple_GET_ITEM(values, i), value.address, i);
        if (status == 0) {
            status = standard_run(type, standard_of(type)->insert, address, key.address,
                                  (uintptr_t)value.address);
            value_destruct(value_type, value.address);
        }
        value_destruct(key_type, key.address);
    }
    scratch_close(&value);
    scratch_close(&key);
    return status;
}

static int map_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (!object) return standard_make(type, address, NULL, 0);
    if (!is_mapping(object)) return call_fail_type(call, "a dict", object);
    /* A private copy, whose keys and values are sure to line up. */
    PyObject *copy = PyDict_New();
    if (call_hold_new(call, copy) < 0 || PyDict_Update(copy, object) < 0) return -1;
    PyObject *listed = PyDict_Values(copy);
    PyObject *values = listed ? elements_snapshot(call, type->arguments[1], listed) : NULL;
    Py_XDECREF(listed);
    PyObject *keys = values ? elements_snapshot(call, type->arguments[0], copy) : NULL;
    if (!keys || standard_make(type, address, NULL, 0) < 0) return -1;
    if (map_fill(call, type, keys, values, address) == 0) return 0;
    standard_destruct(type, address);
    return -1;
}

static PyObject *map_load(const FerruleType *type, void *address, const Origin *origin) {
    PyObject *dict = gather_all(type, address, origin, PyDict_New());
    if (dict && origin->frozen) Py_SETREF(dict, PyDictProxy_New(dict));
    return dict;
}

const Converter map_converter = {map_rank, map_construct, map_load};

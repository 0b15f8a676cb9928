/* A class that a Convert rule shows to Python as another type, which is called its `via`. */
#include "private.h"

/* An object of the class itself still passes. Without `make`, nothing else does. */
static bool takes_as_class(const FerruleType *type, PyObject *object) {
    return !standard_of(type)->make ||
           (is_pointer(object) && value_rank(type->target, object, false) < RANK_NONE);
}

static int converted_rank(const FerruleType *type, PyObject *object, bool implicit) {
    if (takes_as_class(type, object)) return value_rank(type->target, object, implicit);
    return value_rank(type->arguments[0], object, implicit) + 1;
}

/* What has nothing to destruct owns nothing, so its pointers are into the value. That must last. */
static int make_view(Call *call, const FerruleType *type, PyObject *object, void *address) {
    bool lasting = call->lasting;
    call->lasting = true;
    void *value = call_temporary(call, type->arguments[0], object);
    call->lasting = lasting;
    return value ? standard_make(type, address, value, 0) : -1;
}

static int converted_construct(Call *call, const FerruleType *type, PyObject *object,
                               void *address) {
    const Class *record = class_of(type->target);
    if (object && takes_as_class(type, object))
        return element_construct(call, type->target, object, address, -1);
    if (!object && (!standard_of(type)->make || (record->layout && record->layout->construct)))
        return value_construct_default(type->target, address);
    if (!standard_of(type)->destruct && (record->description->flags & FERRULE_HOLDS_POINTERS))
        return make_view(call, type, object, address);
    return make_holding(call, type, 0, object, address);
}

static int via_open(Scratch *via, const FerruleType *type, void *address) {
    if (scratch_open(via, type->arguments[0]) < 0) return -1;
    if (standard_run(type, standard_of(type)->get, via->address, address, 0) == 0) return 0;
    scratch_close(via);
    return -1;
}

static void via_close(Scratch *via, const FerruleType *type) {
    value_destruct(type->arguments[0], via->address);
    scratch_close(via);
}

static PyObject *converted_load(const FerruleType *type, void *address, const Origin *origin) {
    Scratch via;
    if (via_open(&via, type, address) < 0) return NULL;
    Origin inner = *origin;
    inner.loading = LOAD_MOVE;
    PyObject *value = value_load(type->arguments[0], via.address, &inner);
    via_close(&via, type);
    return value;
}

int converted_write_back(const FerruleType *type, void *address, PyObject *object,
                         const Origin *origin) {
    Scratch via;
    if (via_open(&via, type, address) < 0) return -1;
    int result = standard_write_back(type->arguments[0], via.address, object, origin);
    via_close(&via, type);
    return result;
}

const Converter converted_converter = {converted_rank, converted_construct, converted_load};

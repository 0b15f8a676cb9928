/* Sends each kind of value to its converter. */
#include "private.h"

__thread Doubts doubts;

int settled_rank(const FerruleType *type, PyObject *object, bool implicit) {
    for (;;) {
        doubts = (Doubts){0};
        int rank = value_rank(type, object, implicit);
        Class *doubted = doubts.urgent ? doubts.urgent : doubts.last_resort;
        if (rank < RANK_IMPLICIT || !doubted) return rank;
        if (record_complete(doubted) < 0) return -1;
    }
}

int value_rank(const FerruleType *type, PyObject *object, bool implicit) {
    object = native_object(object);
    int rank = own_rank(type, object, implicit);
    if (rank >= RANK_PROMOTED && is_pointer(object) && may_grow(((Pointer *)object)->item->record))
        doubts.last_resort = ((Pointer *)object)->item->record;
    bool converts = rank >= RANK_NONE && implicit && has_conversions(object);
    return converts ? conversion_rank(type, object) : rank;
}

int own_rank(const FerruleType *type, PyObject *object, bool implicit) {
    switch (type->kind) {
    case FERRULE_VOID: return RANK_NONE;
    case FERRULE_STRING:
    case FERRULE_POINTER: return address_rank(type, object, implicit);
    case FERRULE_RECORD:
        return record_rank(class_of(type), object, implicit) + 1; /* after a reference */
    case FERRULE_ARRAY:
        return is_sequence(object) || is_pointer(object) || PyBytes_Check(object) ? RANK_PROMOTED
                                                                                  : RANK_NONE;
    case FERRULE_FUNCTION: return function_rank(type, object);
    case FERRULE_STANDARD: return standard_rank(type, object, implicit);
    default: return number_rank(type, object);
    }
}

static bool holds_pointers(const Class *record) {
    return record->description->flags & FERRULE_HOLDS_POINTERS;
}

/* The copy does not need the original, only what that points at. */
static int construct_record(Call *call, Class *record, PyObject *object, void *address) {
    int mark = call->held_count;
    void *source;
    if (record_pass(call, record, object, true, &source) < 0) return -1;
    if (record_construct_copy(record, address, source, false) < 0) return -1;
    if (call->held_count != mark + 1) return 0;
    Pointer *root = (Pointer *)call->held[--call->held_count].object;
    int result = holds_pointers(record) ? call_hold_pins(call, root, source, record->item.size) : 0;
    root_leave(root);
    return result;
}

static int construct_array(Call *call, const FerruleType *type, PyObject *object, char *address) {
    Item *item = item_of(type->target);
    if (item && !item->trivial)
        return call_fail(call, PyExc_TypeError, "is a %s, which cannot be copied whole",
                         type->name);
    Pointer *array = item ? array_new(item, Py_MAX(type->count, 0)) : NULL;
    if (call_hold_new(call, (PyObject *)array) < 0 || array_store(array, object, "the array") < 0)
        return -1;
    memcpy(address, array->at, value_size(type));
    return 0;
}

int value_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (!(object = stand_in(call, type, object))) return -1;
    if (is_number(type)) return number_construct(call, type, object, address);
    if (type->kind == FERRULE_STANDARD) return standard_construct(call, type, object, address);
    if (type->kind == FERRULE_RECORD)
        return construct_record(call, class_of(type), object, address);
    if (type->kind == FERRULE_ARRAY) return construct_array(call, type, object, address);
    FerruleValue value;
    if (value_pass(call, type, object, &value) < 0) return -1;
    memcpy(address, &value.as_pointer, sizeof(void *));
    return 0;
}

int value_construct_default(const FerruleType *type, void *address) {
    if (type->kind == FERRULE_STANDARD) {
        Call call;
        call_begin(&call, NULL);
        int result = standard_construct(&call, type, NULL, address);
        call_end(&call);
        return result;
    }
    memset(address, 0, value_size(type));
    if (type->kind == FERRULE_RECORD) return record_construct_default(class_of(type), address);
    Py_ssize_t size =
        type->kind == FERRULE_ARRAY && !is_number(type->target) ? value_size(type->target) : 0;
    for (long long i = 0; size && i < type->count; i++) {
        if (value_construct_default(type->target, (char *)address + i * size) == 0) continue;
        while (i-- > 0) value_destruct(type->target, (char *)address + i * size);
        return -1;
    }
    return 0;
}

void value_destruct(const FerruleType *type, void *address) {
    if (type->kind == FERRULE_STANDARD) {
        standard_destruct(type, address);
    } else if (type->kind == FERRULE_ARRAY && !is_number(type->target)) {
        for (long long i = type->count; i-- > 0;)
            value_destruct(type->target, (char *)address + i * value_size(type->target));
    } else if (type->kind == FERRULE_RECORD && !class_of(type)->item.trivial &&
               class_of(type)->layout->destruct) {
        Class *record = class_of(type);
        PyObject *interrupted = error_take();
        if (record_operate(record, record->layout->destruct, address, NULL) < 0)
            report_unraisable((PyObject *)record->item.python);
        error_give(interrupted);
    }
}

static PyObject *load_view(Item *item, char *address, char *end, bool constant, Pointer *parent) {
    return (PyObject *)pointer_view(parent, item, address, end,
                                    POINTER_INTERIOR | (constant ? POINTER_CONST : 0));
}

static PyObject *load_record(Class *record, char *address, const Origin *origin) {
    if (origin->loading == LOAD_VIEW) {
        char *end = record->layout ? address + record->item.size : UNBOUNDED;
        PyObject *view = load_view(&record->item, address, end, origin->constant, origin->parent);
        if (view) ((Pointer *)view)->single = true;
        return view;
    }
    Pointer *copy = record_allocate(record);
    if (copy && record_construct_copy(record, copy->at, address, origin->loading == LOAD_MOVE) < 0)
        Py_CLEAR(copy);
    if (copy) root_constructed(copy);
    return record_publish(copy, origin);
}

static PyObject *load_array(const FerruleType *type, char *address, const Origin *origin) {
    Item *item = item_of(type->target);
    if (!item) return NULL;
    /* An array of no elements is how C spelled a flexible one before it had them. */
    char *end = type->count > 0  ? address + type->count * item->size
                : origin->parent ? root_end(origin->parent->root, address)
                                 : UNBOUNDED;
    PyObject *view = load_view(item, address, end,
                               origin->constant || (type->flags & FERRULE_CONST), origin->parent);
    if (view) ((Pointer *)view)->wide_text = (type->flags & FERRULE_TAKES_TEXT) != 0;
    if (view && origin->parent) ((Pointer *)view)->strict = pointer_is_strict(origin->parent);
    if (view && origin->loading != LOAD_VIEW) Py_SETREF(view, pointer_copy((Pointer *)view, NULL));
    return view;
}

static bool is_owned_integer(const FerruleType *type, const Origin *origin) {
    return origin && UNLIKELY(origin->handle) && is_number(type) && frees_integers(origin->handle);
}

PyObject *value_load(const FerruleType *type, void *address, const Origin *origin) {
    if (is_owned_integer(type, origin))
        return integer_handle_new(origin->call, type, number_read(type, address), origin->handle);
    uint64_t copy;
    if (UNLIKELY(type->flags & FERRULE_ATOMIC)) {
        atomic_read(address, &copy, value_size(type));
        address = &copy;
    }
    if (is_number(type)) return number_load(type, address);
    if (type->kind == FERRULE_STANDARD) return standard_load(type, address, origin);
    if (type->kind == FERRULE_RECORD) return load_record(class_of(type), address, origin);
    if (type->kind == FERRULE_ARRAY) return load_array(type, address, origin);
    FerruleValue value = {0};
    if (type->kind != FERRULE_VOID) memcpy(&value.as_pointer, address, sizeof(void *));
    return value_receive(type, &value, origin);
}

static int construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    return object ? value_construct(call, type, object, address)
                  : value_construct_default(type, address);
}

static void *lasting_temporary(Call *call, const FerruleType *type, PyObject *object) {
    Item *item = item_of(type);
    Pointer *root = item ? pointer_allocate(item->python, item, 0) : NULL;
    if (root && root_allocate(root, 1, 0, true) < 0) Py_CLEAR(root);
    if (call_hold_new(call, (PyObject *)root) < 0 || construct(call, type, object, root->at) < 0)
        return NULL;
    root_constructed(root);
    return root->at;
}

void *call_temporary(Call *call, const FerruleType *type, PyObject *object) {
    if (call->lasting) return lasting_temporary(call, type, object);
    void *address = call_allocate(call, value_size(type), value_alignment(type));
    if (!address || construct(call, type, object, address) < 0) return NULL;
    if (is_number(type)) return address;
    Held *held = call_hold(call, HELD_TEMPORARY, NULL);
    if (!held) {
        value_destruct(type, address);
        return NULL;
    }
    held->type = type;
    return held->data = address;
}

int value_pass(Call *call, const FerruleType *type, PyObject *object, FerruleValue *value) {
    if (!(object = stand_in(call, type, object))) return -1;
    if (type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING)
        return address_pass(call, type, object, &value->as_pointer);
    if (type->kind == FERRULE_RECORD)
        return record_pass(call, class_of(type), object, true, &value->as_pointer);
    if (type->kind == FERRULE_FUNCTION)
        return function_pass(call, type, object, &value->as_pointer);
    if (!travels_by_address(type)) return number_pass(call, type, object, value);
    return (value->as_pointer = call_temporary(call, type, object)) ? 0 : -1;
}

PyObject *value_receive(const FerruleType *type, FerruleValue *value, const Origin *origin) {
    if (type->kind == FERRULE_VOID) Py_RETURN_NONE;
    if (is_owned_integer(type, origin))
        return integer_handle_new(origin->call, type, *value, origin->handle);
    if (type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING)
        return address_receive(type, value->as_pointer, origin);
    if (type->kind == FERRULE_FUNCTION) return function_receive(type, value->as_pointer);
    return travels_by_address(type) ? value_load(type, value->as_pointer, origin)
                                    : number_receive(type, *value);
}

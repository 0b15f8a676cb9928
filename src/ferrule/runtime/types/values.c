/* What a type alone tells about its values, and the native operations on them. */
#include "types.h"

Py_ssize_t value_size(const FerruleType *type) {
    switch (type->kind) {
    case FERRULE_VOID: return 1;
    case FERRULE_ENUM: return type->target->size;
    case FERRULE_COMPLEX: return 2 * type->target->size;
    case FERRULE_STRING:
    case FERRULE_POINTER:
    case FERRULE_FUNCTION: return sizeof(void *);
    case FERRULE_RECORD:
        return class_of(type)->layout ? (Py_ssize_t)class_of(type)->layout->size : 0;
    case FERRULE_ARRAY: return Py_MAX(type->count, 0) * value_size(type->target);
    case FERRULE_STANDARD: return (Py_ssize_t)standard_of(type)->size;
    default: return type->size;
    }
}

Py_ssize_t value_alignment(const FerruleType *type) {
    switch (type->kind) {
    case FERRULE_RECORD: return class_of(type)->item.alignment;
    case FERRULE_ARRAY:
    case FERRULE_COMPLEX: return value_alignment(type->target);
    case FERRULE_STANDARD: return (Py_ssize_t)standard_of(type)->alignment;
    default: return value_size(type);
    }
}

bool can_copy(const FerruleType *record) {
    const Class *described = class_of(record);
    const FerruleCopying *copying = described->description->copying;
    return described->item.trivial || (copying && copying->copy);
}

bool has_only_owner(const FerruleType *type) {
    if (type->kind == FERRULE_RECORD) return !can_copy(type);
    if (type->kind != FERRULE_STANDARD || standard_of(type)->keep)
        return has_shape(type, FERRULE_UNIQUE);
    for (long long i = 0; i < type->count; i++)
        if (has_only_owner(type->arguments[i])) return true;
    return false;
}

int record_operate(Class *record, FerruleInvoke operation, void *address, void *source) {
    FerruleValue values[] = {{.as_pointer = address}, {.as_pointer = source}};
    Outcome outcome = UNLIKELY(watcher)
                          ? watcher->operate(record, operation, values)
                          : native_run(record->module, operation, values, 1, FERRULE_MAY_THROW);
    /* The object is made or gone all the same, so the operation has not failed. */
    if (outcome == NATIVE_CALLBACK_FAILED) report_unraisable((PyObject *)record->item.python);
    return outcome == NATIVE_THREW ? -1 : 0;
}

int standard_assign(const FerruleType *type, void *address, void *source) {
    return standard_run(type, standard_of(type)->assign, address, source, 0);
}

int standard_refuse(const FerruleType *type) {
    PyErr_Format(PyExc_TypeError,
                 "%s cannot be made from a Python value: its elements cannot be moved, or it needs "
                 "a comparator, an allocator or a deleter that only C++ can give",
                 type->name);
    return -1;
}

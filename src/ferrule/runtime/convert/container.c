/* Python containers behind pointers and references, which may take a callee's changes back. */
#include "private.h"

bool standard_can_write_back(const FerruleType *type, PyObject *object) {
    switch (standard_of(type)->shape) {
    case FERRULE_TEXT: return PyByteArray_Check(object) && type->arguments[0]->size == 1;
    case FERRULE_SEQUENCE:
    case FERRULE_FIXED: return PyList_Check(object);
    case FERRULE_SET: return PySet_Check(object);
    case FERRULE_MAP: return PyDict_Check(object);
    /* Many libraries take these by writable reference and only read them. */
    case FERRULE_SHARED_POINTER: return is_pointer(object);
    case FERRULE_CONVERTED:
        return standard_of(type)->make && type->arguments[0]->kind == FERRULE_STANDARD &&
               standard_can_write_back(type->arguments[0], object);
    case FERRULE_CALLABLE: return PyFunction_Check(object) || PyMethod_Check(object);
    default: return false;
    }
}

int container_pass(Call *call, const FerruleType *type, PyObject *object, void **address) {
    /* One list for two parameters is one container, or the second write-back would undo the first. */
    for (int i = 0; !call->lasting && i < call->held_count; i++) {
        const Held *earlier = &call->held[i];
        if (earlier->kind != HELD_WRITE_BACK || earlier->object != object ||
            standard_of(earlier->type) != standard_of(type->target))
            continue;
        *address = earlier->data;
        return 0;
    }
    if (!(*address = call_temporary(call, type->target, object))) return -1;
    if (is_constant(type)) return 0;
    Held *held = call_hold(call, HELD_WRITE_BACK, object);
    if (!held) return -1;
    held->type = type->target;
    held->data = *address;
    return 0;
}

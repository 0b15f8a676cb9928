/* How Python comes to own what a smart pointer or a std::function owns. */
#include "private.h"

Module *owner_module(const FerruleType *type) {
    const FerruleType *target = type->arguments[0];
    if (target->kind == FERRULE_RECORD) return class_of(target)->module;
    if (!has_shape(type, FERRULE_CALLABLE)) return NULL;
    void *runtime = ((FerruleCallbackType *)target->detail)->signature->runtime;
    return (uintptr_t)runtime & 1 ? (Module *)((uintptr_t)runtime - 1)
                                  : ((Prepared *)runtime)->module;
}

void owner_end(const FerruleStandard *standard, Module *module, FerruleInvoke end, void *address) {
    FerruleValue object = {.as_pointer = address};
    PyObject *pending = error_take();
    if (module) native_run(module, end, &object, 0, FERRULE_MAY_THROW);
    else if (run_in_turn(standard->guard, end, &object, 0)) native_raise();
    if (PyErr_Occurred()) report_unraisable(NULL);
    error_give(pending);
}

Holder *holder_new(const FerruleType *type, void *address) {
    const FerruleStandard *standard = standard_of(type);
    Holder *holder = PyMem_Malloc(sizeof *holder + standard->size + standard->alignment);
    if (!holder) return (void *)PyErr_NoMemory();
    uintptr_t mask = standard->alignment - 1;
    void *kept = (void *)(((uintptr_t)(holder + 1) + mask) & ~mask);
    *holder = (Holder){.standard = standard, .module = owner_module(type), .kept = kept};
    if (standard_run(type, standard->keep, holder->kept, address, 0) == 0) return holder;
    PyMem_Free(holder);
    return NULL;
}

void holder_free(void *address) {
    Holder *holder = address;
    if (holder->before_drop) holder->before_drop(holder->context);
    owner_end(holder->standard, holder->module, holder->standard->drop, holder->kept);
    PyMem_Free(holder);
}

Holder *holder_of(Pointer *self, FerruleShape shape) {
    Root *details = self->root->details;
    if (!details || details->release != holder_free) return NULL;
    Holder *holder = details->owned;
    return holder->standard->shape == shape ? holder : NULL;
}

/* A smart pointer to a number has exactly one, unless it is to an array. */
static Pointer *wrap_target(const FerruleType *type, const FerruleType *pointer, void *target) {
    bool constant = pointer->flags & FERRULE_CONST;
    if (pointer->target->kind == FERRULE_RECORD)
        return record_wrap(class_of(pointer->target), target, constant);
    Item *item = item_pointed_at(pointer);
    if (!item) return NULL;
    bool single = !item->opaque && pointer->target->kind != FERRULE_VOID &&
                  !(standard_of(type)->flags & FERRULE_OF_ARRAY);
    Pointer *self = pointer_foreign(item, target, single ? (char *)target + item->size : UNBOUNDED);
    if (self && constant) self->flags |= POINTER_CONST;
    return self;
}

PyObject *holder_load(const FerruleType *type, void *address, void *target, const Origin *origin) {
    const FerruleType *pointer = element_pointer(type);
    Pointer *self = pointer ? wrap_target(type, pointer, target) : NULL;
    if (!self || self->flags & ROOT_SUBCLASS) return (PyObject *)self;
    Holder *holder = holder_new(type, address);
    if (!holder || root_own_holder(self, holder_free, holder) < 0 ||
        (origin->call && call_pin_output(origin->call, self, false) < 0))
        Py_CLEAR(self);
    return announce(self);
}

int target_rank(const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    if (object == Py_None) return RANK_EXACT + 1;
    const FerruleType *pointer = element_pointer(type);
    if (!pointer) {
        PyErr_Clear();
        return RANK_NONE;
    }
    /* Behind a plain pointer or a reference, which give nothing up. */
    if (is_pointer(object)) return address_rank(pointer, object, false) + 2;
    return is_boxable(type, pointer) ? value_rank(pointer->target, object, false) + RANK_PROMOTED
                                     : RANK_NONE;
}

int target_pass(Call *call, const FerruleType *pointer, PyObject *object, void **target) {
    /* A Python subclass instance is kept by the smart pointer, not for good. */
    unsigned flags = call->flags;
    call->flags |= FERRULE_TRANSIENT;
    int status = address_pass(call, pointer, object, target);
    call->flags = flags;
    return status;
}

int target_refuse(Call *call, const FerruleType *pointer, PyObject *object) {
    bool record = pointer->target->kind == FERRULE_RECORD;
    return call_fail_type(
        call, record ? class_of(pointer->target)->description->qualname : "a Pointer", object);
}

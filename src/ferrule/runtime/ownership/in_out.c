/* A `T **` with an InOut rule, as in `av_dict_set(&options, ...)`. What the handle held is the
 * callee's to keep, free or replace, and afterwards the same Python object holds what was left. */
#include "private.h"

int in_out_accepts(Call *call, Pointer *self) {
    const Pointer *root = self->root;
    const char *name = Py_TYPE(self)->tp_name;
    bool is_record = self->item->record;
    if (root == self && !root_is_known(root) && !(self->flags & POINTER_INTERIOR))
        return is_record || !self->at;
    if (root == self && root->storage == STORAGE_NATIVE && self->at == root->address &&
        root->details && (root->details->handle || root->details->deallocator))
        return 1;
    /* A view of numbers or text is a cursor, which the callee may advance. */
    if (root != self && !frees_its_parts(root) &&
        (!is_record || !((self->flags & POINTER_INTERIOR) || allocation_of(self) != self)))
        return 0;
    if (root == self)
        return call_fail(call, PyExc_ValueError,
                         "may be freed by the call, but the library did not allocate this %s. "
                         "Start from a null handle: %s.from_address(0)",
                         name, name);
    return call_fail(call, PyExc_ValueError,
                     "may be freed by the call, but this %s is borrowed from a %s. Pass the handle "
                     "that owns it, or ferrule.addressof(obj, \"field\") for a pointer field",
                     name, Py_TYPE(root)->tp_name);
}

int in_out_require_unowned(Call *call, Pointer *array) {
    Pointer *holder = pin_holder(array);
    Py_ssize_t count = array->end == UNBOUNDED ? 1 : pointer_count(array);
    for (Py_ssize_t i = 0; i < count; i++) {
        char *field = array->at + i * array->item->size, *value;
        memcpy(&value, field, sizeof value);
        for (Pin *pin = value ? pin_first(holder, field) : NULL; pin; pin = pin_next(pin)) {
            const Pointer *target = pin->previous_link ? (Pointer *)pin->target : NULL;
            if (target && target->address == value && (target->flags & ROOT_OWNED))
                return call_fail(call, PyExc_ValueError,
                                 "holds a %s that Python owns, so the call must not free it. Pass "
                                 "that handle itself, or give the struct a Consumes(type, field) "
                                 "rule if it frees this field",
                                 Py_TYPE(target)->tp_name);
        }
    }
    return 0;
}

int in_out_update(Call *call, int index, Pointer *self, char *address) {
    const FerruleParameter *parameter = &call->prepared->signature->parameters[index];
    const FerruleType *type = parameter->type->target;
    bool was_owned = self->flags & ROOT_OWNED, closed = self->flags & POINTER_CLOSED;
    /* What the library lent stays the library's, whichever function has had it. */
    const FerruleHandle *handle = was_owned || !self->at ? parameter->handle : NULL;
    if (was_owned && !handle) handle = self->details->handle;
    if (address == self->at) {
        if (was_owned) self->details->handle = handle;
        return 0;
    }
    root_uncount(self);
    root_unregister(self);
    pointer_aim(self, address, UNBOUNDED);
    if (closed) self->end = NULL;
    if (type->kind == FERRULE_STRING || (type->flags & FERRULE_CONST)) self->flags |= POINTER_CONST;
    if (self->details) self->details->bytes = -1;
    if (!address) {
        root_abandon(self, true);
        self->flags &= ~ROOT_OWNED;
        return 0;
    }
    if (!was_owned && !handle) return 0;
    if (root_own_handle(self, handle, address, self->item->record) < 0 ||
        call_pin_output(call, self, false) < 0)
        return -1;
    return !was_owned && totals.open_scopes ? scope_attach_new(self) : 0;
}

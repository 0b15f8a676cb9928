/* A pointer field with a Consumes rule: the struct owns what it is given, and so what it had. */
#include "private.h"

/* A root for what the field held, which destroys that if the type's Handle rule says how. */
static Pointer *take_former(Pointer *self, const Field *field, char *address, void *value) {
    Item *item = item_pointed_at(field->description->type);
    Pointer *former = item ? pointer_foreign(item, value, UNBOUNDED) : NULL;
    if (former && pins_share(former, self, address, sizeof value) < 0) Py_CLEAR(former);
    return former;
}

static int destroy_later(Pointer *self, const Field *field, Pointer *former) {
    const FerruleHandle *handle = field_extra(field)->handle;
    Class *record = former->item->record;
    bool has_other_owner = root_at(former->address) && !(record && record->counted_by);
    if (handle && !has_other_owner && root_own_handle(former, handle, former->address, record) < 0)
        return -1;
    if (calls_in_flight && root_hold_while_busy(self->root, (PyObject *)former) < 0) return -1;
    return parts_replaced(self, former, true);
}

static int replace(Call *call, Pointer *self, const Field *field, char *address, PyObject *given) {
    void *value, *old;
    if (!is_null(given) && !is_pointer(given))
        return call_fail(call, PyExc_TypeError,
                         "is freed by the library, so it must be a Pointer, not %s",
                         type_name(given));
    if (address_pass(call, field->description->type, given, &value) < 0) return -1;
    memcpy(&old, address, sizeof old);
    if (value == old) return 0;
    Pointer *former = take_former(self, field, address, old);
    if (!former) return -1;
    Pin *replaced = pins_detach(pin_holder(self), address, sizeof old, true);
    int result = value ? pointer_give(call, (Pointer *)given, self, address, &value) : 0;
    if (result == 0) memcpy(address, &value, sizeof value);
    if (result == 0 && old) result = destroy_later(self, field, former);
    for (Pin *pin = replaced; result < 0 && pin; pin = pin->next) /* the old value may stay */
        pin_add_keyed(pin_holder(self), address, pin->target, true);
    pins_drop(replaced);
    Py_DECREF(former);
    return result;
}

int owning_field_store(Pointer *self, const Field *field, char *address, PyObject *value,
                       const char *subject, Py_ssize_t *count) {
    Call call;
    call_begin(&call, subject);
    call.kept = true;
    call.counted = count != NULL;
    int result = replace(&call, self, field, address, value);
    if (count) *count = call.count;
    call_end(&call);
    return result;
}

/* Standard-library values as fields. Assigning one destroys what it held, which may be in use. */
#include "private.h"

/* ---- Reading: a pointer element borrows from what Python stored, as a pointer field does ---- */

static int by_address(const void *left, const void *right) {
    uintptr_t first = (uintptr_t)(*(Pointer *const *)left)->address,
              second = (uintptr_t)(*(Pointer *const *)right)->address;
    return (first > second) - (first < second);
}

static Pointer *keeper_of(Pointer *owner, char *address) {
    Pointer *keeper = pointer_foreign(void_item, NULL, NULL);
    if (keeper && pins_share(keeper, owner, address, 1) < 0) Py_CLEAR(keeper);
    return keeper;
}

PyObject *standard_field_load(const FerruleType *type, char *address, const Origin *origin) {
    Pointer *holder = pin_holder(origin->parent);
    if (LIKELY(!holder->details || !holder->details->pin_count))
        return standard_load(type, address, origin);

    Stored stored = {0};
    if (origin->parent && owns_objects(type) &&
        !(stored.keeper = keeper_of(origin->parent, address)))
        return NULL;
    if (stored.keeper && !stored.keeper->details) Py_CLEAR(stored.keeper);
    Pin *first = pin_first(holder, address);
    size_t count = 0;
    for (Pin *pin = first; pin; pin = pin_next(pin)) count += pin->previous_link != NULL;
    if (!(stored.roots = PyMem_New(Pointer *, count))) {
        Py_XDECREF(stored.keeper);
        return PyErr_NoMemory();
    }
    for (Pin *pin = first; pin; pin = pin_next(pin))
        if (pin->previous_link && !(((Pointer *)pin->target)->flags & ROOT_RELEASED))
            stored.roots[stored.count++] = (Pointer *)Py_NewRef(pin->target);
    qsort(stored.roots, stored.count, sizeof *stored.roots, by_address);
    Origin inner = *origin;
    inner.stored = &stored;
    PyObject *value = standard_load(type, address, &inner);
    while (stored.count) Py_DECREF(stored.roots[--stored.count]);
    PyMem_Free(stored.roots);
    Py_XDECREF(stored.keeper);
    return value;
}

/* ---- Writing ---- */

/* Whether views of the owner's root may point into what the value owns. */
static int may_be_viewed(Pointer *owner, const FerruleType *type, char *address) {
    if (!owner || !(owner->root->flags & ROOT_LENDS_PARTS) || !frees_lent_parts(owner, type))
        return 0;
    if (!owns_objects(type)) return 1;
    PyObject *value = standard_load(type, address, &(Origin){LOAD_VIEW, .frozen = true});
    int result = !value ? -1 : is_pointer(value) ? 1 : PyObject_IsTrue(value);
    Py_XDECREF(value);
    return result;
}

/* Moves the value to a root of its own, so that it is destroyed once the field is sound again.
 * NULL, with no exception, for a type that has no default value to move it over. */
static Pointer *take_out(const FerruleType *type, char *address) {
    Item *item = item_of(type);
    Pointer *former = item ? array_new(item, 1) : NULL;
    if (former && standard_assign(type, former->at, address) < 0) Py_CLEAR(former);
    if (!former) PyErr_Clear();
    return former;
}

static int replace(Pointer *owner, const FerruleType *type, char *address, void *value,
                   Pointer **former) {
    if (owner && pointer_require_open(owner) < 0) return -1;
    int viewed = may_be_viewed(owner, type, address);
    if (viewed < 0 || (viewed && parts_note(owner, type, address) < 0)) return -1;
    bool may_be_read = owner && calls_in_flight;
    if (viewed || may_be_read || standard_may_wait(type)) *former = take_out(type, address);
    if (*former && owner && pins_share(*former, owner, address, 1) < 0) return -1;
    if (viewed &&
        parts_replaced(owner, *former, has_only_owner(type) || pointer_is_strict(owner)) < 0)
        return -1;
    if (may_be_read && *former && root_hold_while_busy(owner->root, (PyObject *)*former) < 0)
        return -1;
    return standard_assign(type, address, value);
}

int standard_field_store(Call *call, Pointer *owner, const FerruleType *type, char *address,
                         PyObject *object) {
    void *value = call_allocate(call, value_size(type), value_alignment(type));
    if (!value || standard_construct(call, type, object, value) < 0) return -1;
    Pointer *former = NULL, *holder = pin_holder(owner);
    int result = replace(owner, type, address, value, &former);
    Pin *replaced = result < 0 ? NULL : pins_detach(holder, address, 1, true);
    if (result == 0) result = pin_held(call, holder, address, NULL);
    for (int i = 0; result == 0 && i < call->held_count; i++)
        if (call->held[i].kind == HELD_SURRENDERED)
            result = pins_take_over(holder, (Pointer *)call->held[i].object);
    standard_destruct(type, value);
    Py_XDECREF(former); /* before what it may point at */
    pins_retire(owner, replaced);
    return result;
}

/* What becomes of a field's old value. A call in flight may have read it, so it lasts until that
 * call ends. If the field owned objects, the Pointers that may point at those close. */
#include "private.h"

static const char retired_key;

Pointer *retired_by(Pointer *root) {
    Pin *pin = root->flags & ROOT_RETIRING ? pin_first(root, &retired_key) : NULL;
    return pin ? (Pointer *)pin->target : NULL;
}

void root_drop_retired(Pointer *root) {
    root->flags &= ~ROOT_RETIRING;
    pins_drop(pins_detach(root, &retired_key, 1, false));
}

static int retire(Pointer *user, PyObject *target) {
    Pointer *retired = retired_by(user);
    if (retired) return pin_add(retired, target);
    if (!(retired = pointer_foreign(void_item, NULL, NULL))) return -1;
    retired->flags |= ROOT_OWNED;
    user->flags |= ROOT_RETIRING;
    bool kept = pin_add_keyed(user, &retired_key, (PyObject *)retired, false) &&
                pin_add(retired, target) == 0;
    Py_DECREF(retired);
    return kept ? 0 : -1;
}

/* Keeps `target`, and those of `list`, for every call that can reach `root`. */
static int retire_for_users(Pointer *root, PyObject *target, const Pin *list) {
    Holders holders;
    if (holders_find(root, &holders) < 0) return no_memory();
    int result = 0;
    for (size_t i = 0; result == 0 && i < holders.count; i++) {
        Pointer *user = holders.roots[i];
        if (!user->busy) continue;
        if (target) result = retire(user, target);
        for (const Pin *pin = list; pin && result == 0; pin = pin->next)
            if (pin->target) result = retire(user, pin->target);
    }
    holders_free(&holders);
    return result;
}

int root_hold_while_busy(Pointer *root, PyObject *target) {
    return retire_for_users(root, target, NULL);
}

void pins_retire(Pointer *owner, Pin *list) {
    if (UNLIKELY(calls_in_flight) && list && owner && !PyErr_Occurred() &&
        retire_for_users(owner->root, NULL, list) < 0)
        report_unraisable(NULL);
    pins_drop(list);
}

static bool has_records(const FerruleType *type) {
    if (type->kind == FERRULE_RECORD || has_shape(type, FERRULE_UNIQUE)) return true;
    for (long long i = 0; type->kind == FERRULE_STANDARD && i < type->count; i++)
        if (has_records(type->arguments[i])) return true;
    return false;
}

bool owns_objects(const FerruleType *type) {
    if (type->kind == FERRULE_ARRAY) return owns_objects(type->target);
    if (type->kind != FERRULE_RECORD) return has_records(type);
    const Class *record = class_of(type);
    if (record->item.trivial) return false;
    for (int i = 0; i < record->description->field_count; i++)
        if (owns_objects(record->description->fields[i].type)) return true;
    for (int i = 0; i < record->description->base_count; i++)
        if (owns_objects(&base_of(record, i)->type)) return true;
    return !can_copy(type);
}

bool frees_lent_parts(const Pointer *owner, const FerruleType *type) {
    const Root *details = owner->root->details;
    bool is_trivial = type->kind == FERRULE_RECORD && class_of(type)->item.trivial;
    return (details && details->lends_span && !is_trivial) || owns_objects(type);
}

bool has_owning_field(const FerruleType *type) {
    if (type->kind == FERRULE_ARRAY) return has_owning_field(type->target);
    if (type->kind != FERRULE_RECORD || !class_of(type)->item.trivial) return false;
    const FerruleClass *record = class_of(type)->description;
    for (int i = 0; (record->flags & FERRULE_HOLDS_POINTERS) && i < record->field_count; i++)
        if ((record->fields[i].flags & FERRULE_OWNING) || has_owning_field(record->fields[i].type))
            return true;
    return false;
}

static bool has_just_gone(const Pointer *root, const char *address) {
    return part_is_gone(root, address, root->generation - 1);
}

/* Without this test, a viewer that pins a scene would keep every value of `scene.points`. */
static bool is_seen_to_use_parts(const Pointer *holder, const Pointer *root) {
    if (holder->item == void_item) return holder->details->release; /* a loop's iterators */
    Py_ssize_t bytes = Py_MAX(root_bytes(holder), 0);
    for (size_t at = 0; at + sizeof(char *) <= (size_t)bytes; at += sizeof(char *)) {
        char *value;
        memcpy(&value, holder->address + at, sizeof value);
        if (has_just_gone(root, value)) return true;
    }
    return false;
}

/* A plain pointer closes. Any other holder has a use of its own, and keeps the old parts instead. */
static int tell_holder(const Pin *pin, Pointer *root, Pointer *former, bool all) {
    Pointer *holder = pin->holder;
    if (!holder || (FREE_THREADED ? holder->details->is_deallocated : !Py_REFCNT(holder)) ||
        (holder->flags & ROOT_RELEASED) || holder == former ||
        (pin->stored && !has_just_gone(root, pin->stored)))
        return 0;
    bool closes = !root_is_known(holder) && holder->at && has_just_gone(root, holder->at);
    if (closes) root_kill(holder);
    bool needs_parts = closes ? holder->busy || root_is_held(holder)
                              : all || pin->stored || is_seen_to_use_parts(holder, root);
    if (!former || !needs_parts) return 0;
    return pin->in_field ? pin_copy(holder, pin->key, (PyObject *)former, &(Pin){0}, pin->span)
                         : pin_add(holder, (PyObject *)former);
}

int parts_replaced(Pointer *owner, Pointer *former, bool all) {
    Pointer *root = owner->root;
    if (!(root->flags & ROOT_LENDS_PARTS) || is_closed(owner)) return 0;
    if (parts_close(root, all) < 0) return -1;
    owner->generation = root->generation;
    for (const Pin *pin = root->details->holders; pin; pin = pin->next_holder)
        if (tell_holder(pin, root, former, all) < 0) return -1;
    return former ? root_hold_while_busy(root, (PyObject *)former) : 0;
}

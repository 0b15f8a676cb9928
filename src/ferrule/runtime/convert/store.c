/* Values inside a Pointer's memory. Its root pins what they point at, field by field. */
#include "private.h"

static int pin_one(Pointer *holder, char *address, PyObject *target, const Pin *stored,
                   bool direct) {
    Pin *pin = pin_add_keyed(holder, address, target, true);
    if (!pin) return -1;
    if (stored) {
        pin->constant = stored->constant;
        pin->stored = stored->stored;
        pin->stored_end = stored->stored_end;
        pin->stored_item = direct ? stored->stored_item : NULL;
        pin_widen(pin, stored->span);
    }
    return 0;
}

int pin_held(Call *call, Pointer *holder, char *address, const Pin *stored) {
    PyObject *taken_over = NULL; /* the elements of one container all hold the same root */
    for (int i = 0; i < call->held_count; i++) {
        PyObject *object = call->held[i].object;
        /* Nothing points into the tuple or dict that a container was made from. */
        if (!object || object == taken_over || PyTuple_CheckExact(object) ||
            PyDict_CheckExact(object))
            continue;
        PyObject *target = held_target(&call->held[i]);
        if (!target && PyErr_Occurred()) return -1;
        Pointer *root = call->held[i].kind == HELD_ROOT ? (Pointer *)target : NULL;
        int result = 0;
        /* Pinning a pointer of unknown owner would make a chain, or a cycle through this holder. */
        if (root && !root_is_known(root) && root->details && root->details->pin_count) {
            taken_over = target;
            for (Pin *pin = pins_next_of(root, NULL); pin && result == 0;
                 pin = pins_next_of(root, pin))
                if (pin->target) result = pin_one(holder, address, pin->target, stored, false);
        } else if (target) {
            result = pin_one(holder, address, target, stored, i == call->held_count - 1);
        }
        Py_XDECREF(target);
        if (result < 0) return -1;
    }
    return 0;
}

static int check_owner(Pointer *owner) {
    return owner ? pointer_require_open(owner) : 0;
}

static Pin describe_stored(Call *call, const FerruleType *type, PyObject *object, char *value) {
    Pin stored = {.stored = value, .stored_end = UNBOUNDED, .stored_item = void_item};
    if (is_pointer(object)) {
        Pointer *given = (Pointer *)object;
        stored.constant = given->flags & POINTER_CONST;
        if (given->at == value) stored.stored_end = given->end;
        if (given->at == value) stored.stored_item = given->item;
    } else if (type->kind != FERRULE_FUNCTION && call->count >= 0 && call->held_count) {
        const Held *last = &call->held[call->held_count - 1];
        stored.stored_item =
            last->kind == HELD_ROOT ? ((Pointer *)last->object)->item : item_pointed_at(type);
        stored.stored_end = value + call->count * stored.stored_item->size;
        stored.constant = last->kind == HELD_OBJECT ||
                          (last->kind == HELD_BUFFER && ((Py_buffer *)last->data)->readonly);
    }
    return stored;
}

static void write_scalar(const FerruleType *type, void *address, const void *value, size_t size) {
    if (UNLIKELY(type->flags & FERRULE_ATOMIC)) atomic_write(address, value, size);
    else memcpy(address, value, size);
}

static int store_address(Call *call, Pointer *owner, const FerruleType *type, char *address,
                         PyObject *object) {
    FerruleValue value;
    if (value_pass(call, type, object, &value) < 0 || check_owner(owner) < 0) return -1;
    Pin stored = describe_stored(call, type, object, value.as_pointer);
    Pointer *holder = pin_holder(owner);
    Pin *replaced = pins_detach(holder, address, sizeof(void *), true);
    int result = pin_held(call, holder, address, &stored);
    if (result < 0) value.as_pointer = NULL;
    write_scalar(type, address, &value.as_pointer, sizeof(void *));
    pins_retire(owner, replaced);
    return result;
}

static int store_record(Call *call, Pointer *owner, Class *record, char *address,
                        PyObject *object) {
    void *source;
    if (record->description->handle)
        return call_fail(call, PyExc_TypeError, "is a %s, a handle, which cannot be copied",
                         record->item.python->tp_name);
    if (has_owning_field(&record->type))
        return call_fail(call, PyExc_TypeError, "is a %s, which owns a field and cannot be copied",
                         record->item.python->tp_name);
    if (record_pass(call, record, object, true, &source) < 0 || check_owner(owner) < 0) return -1;
    bool holds_pointers = record->description->flags & FERRULE_HOLDS_POINTERS;
    bool replaces =
        holds_pointers && owner && address != source && frees_lent_parts(owner, &record->type);
    if (replaces && parts_note(owner, &record->type, address) < 0) return -1;
    if (record_assign(record, address, source) < 0) return -1;
    if (!holds_pointers) return 0;
    if (replaces &&
        parts_replaced(owner, NULL, has_only_owner(&record->type) || pointer_is_strict(owner)) < 0)
        return -1;
    return pins_copy(owner, address, (Pointer *)call->held[0].object, source, record->item.size);
}

static Py_ssize_t store_text(Pointer *array, PyObject *object, const char *subject) {
    Call call;
    call_begin(&call, subject);
    const char *text;
    Py_ssize_t size = -1;
    if (text_of(&call, object, &text, &size) > 0 && pointer_require_address(array) == 0) {
        Py_ssize_t reach = pointer_reach(array), needed = size + !PyBytes_Check(object);
        if (reach >= 0 && needed > reach)
            size =
                call_fail(&call, PyExc_ValueError, "has room for %zd bytes, but %zd are needed%s",
                          reach, needed, needed > size ? ", with the NUL" : "");
        else memcpy(array->at, text, needed);
    } else {
        size = -1;
    }
    call_end(&call);
    return size;
}

/* As in a C initialiser, the elements that are not given become zero. */
Py_ssize_t array_store(Pointer *array, PyObject *object, const char *subject) {
    bool is_text = array->item->size == 1 && is_number(array->item->type) &&
                   (PyUnicode_Check(object) || PyBytes_Check(object) || is_path(object));
    Py_ssize_t count = is_text ? store_text(array, object, subject)
                               : elements_assign(array, object, false, subject);
    if (count >= 0 && array->item->trivial && array->end != UNBOUNDED && !is_closed(array)) {
        char *rest = array->at + count * array->item->size;
        Py_ssize_t bytes = array->end - rest;
        memset(rest, 0, bytes);
        pins_retire(array, pins_detach(pin_holder(array), rest, bytes, true));
    }
    return count;
}

static Py_ssize_t store_wide_text(Call *call, const FerruleType *type, Pointer *array,
                                  PyObject *text) {
    void *address;
    if (c_string_pass(call, type, text, &address) < 0) return -1;
    Py_ssize_t count = call->count, room = pointer_count(array);
    if (room >= 0 && count >= room)
        return call_fail(call, PyExc_ValueError,
                         "has room for %zd code units, but %zd are needed, with the NUL", room,
                         count + 1);
    Pointer *units = (Pointer *)call->held[call->held_count - 1].object;
    units->end = units->stop; /* with the NUL */
    return array_store(array, (PyObject *)units, call->subject) < 0 ? -1 : count;
}

static int store(Call *call, Pointer *owner, const FerruleType *type, char *address,
                 PyObject *object) {
    if (is_number(type)) {
        char value[32];
        if (number_construct(call, type, object, value) < 0 || check_owner(owner) < 0) return -1;
        write_scalar(type, address, value, value_size(type));
        if (!call->held_count) return 0;
        /* An integer handle stays open for the struct, as a pointer would. */
        Pin *replaced = pins_detach(pin_holder(owner), address, value_size(type), true);
        int result = pin_held(call, pin_holder(owner), address, NULL);
        pins_retire(owner, replaced);
        return result;
    }
    const Item *item = owner && (owner->root->flags & ROOT_RETIRING) ? item_of(type) : NULL;
    const ArrayClass *array_class = item && item->record ? item->record->array : NULL;
    bool owns = array_class ? array_class->always.has_destructor : item && !item->trivial;
    if (owns && export_require_none(call, owner) < 0) return -1;
    if (type->kind == FERRULE_RECORD)
        return store_record(call, owner, class_of(type), address, object);
    if (type->kind == FERRULE_STANDARD)
        return standard_field_store(call, owner, type, address, object);
    if (type->kind != FERRULE_ARRAY) return store_address(call, owner, type, address, object);
    PyObject *array = value_load(type, address, &(Origin){LOAD_VIEW, .parent = owner});
    if (array && (type->flags & FERRULE_TAKES_TEXT) && PyUnicode_Check(object))
        call->count = store_wide_text(call, type, (Pointer *)array, object);
    else call->count = array ? array_store((Pointer *)array, object, call->subject) : -1;
    Py_XDECREF(array);
    return call->count < 0 ? -1 : 0;
}

int value_store(Pointer *owner, const FerruleType *type, char *address, PyObject *object,
                const char *subject, Py_ssize_t *count) {
    FerruleValue value;
    FerruleKind kind = type->flags & FERRULE_ATOMIC ? FERRULE_VOID : type->kind;
    if (kind == FERRULE_FLOAT && type->size == sizeof(double) && PyFloat_CheckExact(object)) {
        memcpy(address, &(double){PyFloat_AS_DOUBLE(object)}, sizeof(double));
        return 0;
    }
    if ((kind == FERRULE_SIGNED || kind == FERRULE_UNSIGNED) && type->size <= 8 &&
        PyLong_CheckExact(object) && small_int(object, &value.as_int) &&
        integer_fits(type, 0, value, value.as_int < 0)) {
        number_write(type, value, address);
        return 0;
    }
    Call call;
    call_begin(&call, subject);
    call.lasting = call.kept = true;
    call.counted = count != NULL;
    Pointer *root = owner ? owner->root : NULL;
    if (root) root_enter(root);
    int result = store(&call, owner, type, address, object);
    if (count) *count = call.count;
    call_end(&call);
    if (root) root_leave(root);
    return result;
}

/* A library may advance a pointer through the buffer that it was given. */
static bool still_describes(const Pin *pin, const char *value) {
    return pin->in_field &&
           (value == pin->stored || (pin->stored && pin->stored_end != UNBOUNDED &&
                                     value > pin->stored && value <= pin->stored_end));
}

static int pin_like_field(Pointer *self, Pointer *holder, const char *address) {
    for (Pin *pin = pin_first(holder, address); pin; pin = pin_next(pin))
        if (pin_add(self, pin->target ? pin->target : (PyObject *)holder) < 0) return -1;
    return 0;
}

/* It may point at what came with a copied struct, and goes when that is assigned again. */
static PyObject *load_undescribed(Pointer *owner, const FerruleType *type, char *address,
                                  char *value) {
    const Root *fields = pin_holder(owner)->details;
    Pointer *keeper = NULL;
    if (owner && value && fields && fields->widest && !gives_text(type)) {
        if (!(keeper = pointer_foreign(void_item, NULL, NULL))) return NULL;
        if (pins_share(keeper, owner, address, sizeof value) < 0 ||
            (keeper->details && pin_or_take_over(keeper, owner->root) < 0)) {
            Py_DECREF(keeper);
            return NULL;
        }
    }
    Origin origin = {.parent = keeper && keeper->details ? keeper : owner};
    PyObject *self = address_receive(type, value, &origin);
    Py_XDECREF(keeper);
    return self;
}

PyObject *stored_pointer_load(Pointer *owner, const FerruleType *type, char *address) {
    char *value;
    if (UNLIKELY(type->flags & FERRULE_ATOMIC)) atomic_read(address, &value, sizeof value);
    else memcpy(&value, address, sizeof value);
    Pointer *holder = pin_holder(owner);
    Pin *pin = value ? pin_first(holder, address) : NULL;
    for (Pin *other = pin; other; other = pin_next(other))
        if (other->stored_item) pin = other;
    if (!pin || !still_describes(pin, value)) return load_undescribed(owner, type, address, value);

    Pin stored = *pin;
    Pointer *root = !stored.stored_item    ? NULL
                    : !stored.target       ? holder
                    : stored.previous_link ? (Pointer *)stored.target
                                           : NULL;
    if (gives_text(type)) {
        if (root && (root->flags & ROOT_RELEASED))
            return PyErr_Format(PyExc_ReferenceError, "the string in this field was freed");
        return c_string_receive(type, value, -1, root ? root_end(root, value) : stored.stored_end);
    }
    Py_XINCREF(root);
    Py_INCREF(holder);
    Item *item = type == any_pointer_item->type && stored.stored_item ? stored.stored_item
                                                                      : item_of(type->target);
    Pointer *self = NULL;
    if (item && (type == any_pointer_item->type || (root && (root->flags & ROOT_DEAD))))
        self = pointer_view(root, item, value, UNBOUNDED, 0);
    else if (item) self = (Pointer *)address_receive(type, value, &(Origin){.parent = root});
    if (self && !(self->flags & ROOT_SUBCLASS) && self->end) {
        if (self->at == value && !self->item->opaque) pointer_aim(self, value, stored.stored_end);
        self->flags |= stored.constant ? POINTER_CONST : 0;
        if (self->root == self && pin_like_field(self, holder, address) < 0) Py_CLEAR(self);
    }
    Py_DECREF(holder);
    Py_XDECREF(root);
    return (PyObject *)self;
}

/* Native pointers and references as Python objects. */
#include "private.h"

void pointer_bound(Pointer *self, Py_ssize_t count) {
    Py_ssize_t reach = pointer_reach(self), size = self->item->size;
    if (!self->end || self->item->opaque) return;
    count = Py_MIN(Py_MAX(count, 0), (reach < 0 ? PY_SSIZE_T_MAX / 2 : reach) / size);
    self->end = self->stop = self->at + count * size;
}

static NEVER_INLINE Pointer *stored_root_at(const Stored *stored, const char *address) {
    size_t low = 0, high = stored->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)stored->roots[middle]->address <= (uintptr_t)address) low = middle + 1;
        else high = middle;
    }
    Pointer *root = low ? stored->roots[low - 1] : NULL;
    if (!root || root->address == address) return root;
    char *end = root_end(root, address);
    return end != UNBOUNDED && address < end ? root : NULL;
}

/* Gives a new pointer or record what `origin` says it must pin, borrow from or own. */
static int origin_apply(const Origin *origin, Pointer *output, bool by_value) {
    Class *record = output->item->record;
    if (by_value && origin->handle && origin->handle->count &&
        root_own_handle(output, origin->handle, output->address, record) < 0)
        return -1;
    Pointer *parent = origin->stored ? stored_root_at(origin->stored, output->at) : NULL;
    if (!parent) parent = origin->parent;
    if (parent && by_value && record && (record->description->flags & FERRULE_HOLDS_POINTERS)) {
        PyObject *keeper = origin->stored ? (PyObject *)origin->stored->keeper : NULL;
        if (pin_or_take_over(output, parent->root) < 0 || (keeper && pin_add(output, keeper) < 0))
            return -1;
    }
    if (parent && !(output->flags & ROOT_OWNED) && output->root == output) {
        parent->root->flags |= ROOT_LENDS_PARTS;
        int stored = 0;
        if (!origin->stored && !by_value)
            stored = pins_share_if_stored(output, parent->root, parent->at, parent->item->size);
        if (stored < 0) return -1;
        if (!stored) pointer_borrow(output, parent->root);
    }
    return origin->call ? call_pin_output(origin->call, output, by_value) : 0;
}

PyObject *record_publish(Pointer *made, const Origin *origin) {
    if (made && origin && origin_apply(origin, made, true) < 0) Py_CLEAR(made);
    Class *record = made ? made->item->record : NULL;
    if (record && UNLIKELY(record->layout->shared) && shared_adopt(made) < 0) Py_CLEAR(made);
    return announce(made);
}

static Pointer *registered_as(Class *record, void *address) {
    Pointer *root = record->registered ? root_at(address) : NULL;
    return root && root->item == &record->item && !(root->flags & ROOT_DEAD) ? root : NULL;
}

Pointer *record_wrap(Class *record, void *address, bool constant) {
    record = class_most_derived(record, &address);
    Pointer *known = registered_as(record, address);
    if (known && (known->flags & ROOT_SUBCLASS)) return (Pointer *)Py_NewRef(known);
    return pointer_view(NULL, &record->item, address, UNBOUNDED, constant ? POINTER_CONST : 0);
}

/* C++ hands back an instance of a Python subclass that it had been given. */
static PyObject *take_back(Pointer *self) {
    if (!(self->flags & ROOT_OWNED)) {
        self->storage = STORAGE_NEW;
        self->flags |= ROOT_CONSTRUCTED;
        root_count(self);
        root_unkeep(self);
    }
    return (PyObject *)self;
}

static int own(Pointer *self, const FerruleHandle *handle, void *address, Class *declared) {
    Class *actual = self->item->record;
    /* The derived class can be deleted even where the base has no virtual destructor. */
    if (!handle->count && actual && actual->layout && actual->layout->destroy)
        return root_own_handle(self, handle, self->address, actual);
    return root_own_handle(self, handle, address, declared);
}

static PyObject *receive_string(const FerruleType *type, char *address, const Origin *origin) {
    PyObject *text = c_string_receive(type, address, type->count - 1, UNBOUNDED);
    if (text && origin->handle &&
        handle_run(origin->handle, origin->handle->count, address, NULL) < 0)
        Py_CLEAR(text);
    return text;
}

PyObject *address_receive(const FerruleType *type, void *address, const Origin *origin) {
    if (!address) Py_RETURN_NONE;
    if (gives_text(type)) return receive_string(type, address, origin);
    const FerruleType *target = type->target;
    bool constant = type->flags & FERRULE_CONST;
    char *end = UNBOUNDED;
    if ((type->flags & FERRULE_REFERENCE) && target->kind == FERRULE_ARRAY) {
        if (target->count > 0) end = (char *)address + value_size(target);
        constant |= target->flags & FERRULE_CONST;
        target = target->target;
    } else if ((type->flags & FERRULE_REFERENCE) && target->kind != FERRULE_RECORD) {
        Origin value = *origin;
        value.loading = type->flags & FERRULE_RVALUE ? LOAD_MOVE : LOAD_COPY;
        value.sealed = !(type->flags & (FERRULE_CONST | FERRULE_RVALUE)) && !origin->written_back;
        return value_load(target, address, &value);
    }
    Item *item = target == type->target ? item_pointed_at(type) : item_of(target);
    if (!item) return NULL;
    Pointer *self = item->record && end == UNBOUNDED
                        ? record_wrap(item->record, address, constant)
                        : pointer_view(NULL, item, address, end, constant ? POINTER_CONST : 0);
    if (!self) return NULL;
    self->strict = (type->flags & FERRULE_NEEDS_BOUNDS) != 0;
    self->single = (type->flags & FERRULE_REFERENCE) && target == type->target;
    if (self->flags & ROOT_SUBCLASS) return origin->handle ? take_back(self) : (PyObject *)self;
    if (UNLIKELY(item->record && self->item->record->counted_by) && !origin->handle &&
        !(type->flags & FERRULE_REFERENCE)) {
        if (root_retain(self) < 0 || origin_apply(origin, self, false) < 0) Py_CLEAR(self);
        return announce(self);
    }
    /* Another pointer to a handle that Python owns dies with it. */
    Pointer *known = !origin->handle && self->item->record
                         ? registered_as(self->item->record, self->address)
                         : NULL;
    if (known) pointer_borrow(self, known);
    else if ((origin->handle && own(self, origin->handle, address, item->record) < 0) ||
             origin_apply(origin, self, false) < 0)
        Py_CLEAR(self);
    return origin->handle ? announce(self) : (PyObject *)self;
}

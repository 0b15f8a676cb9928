/* Calls that free memory or take it over, as the Consumes, Invalidates and Handle rules say. They
 * cannot wait for pins to go, so they work in three steps. plan() checks every argument and changes
 * nothing. start() closes the Python objects before the call, so that no callback or other thread
 * can reach them. transfers_end() makes that final, or reopens them if the call failed. */
#include "private.h"

typedef struct Transfer {
    struct Transfer *next;
    Pointer *argument;
    Pointer *root;  /* what dies: the argument itself, if that is a view of unknown memory */
    unsigned flags; /* the parameter's */
    bool takes_storage;
    bool done;
    int parameter;
    char **cell, *before; /* for a `T **` that the callee may replace, and what it was given */
    void *moved; /* a heap copy of inline storage */
    char *end;   /* with `generation`, what a failed call restores */
    uint32_t generation;
} Transfer;

static bool lies_inside(const Pointer *root, const char *address) {
    char *end = root_end(root, address);
    return end != UNBOUNDED && (address < end || address == root->address);
}

static bool is_whole(const Pointer *self, const Pointer *root) {
    Class *derived = root->item->record, *base = self->item->record;
    return self->at == root->address ||
           (derived && base && class_distance(derived, base) > 0 && !(root->flags & ROOT_DEAD) &&
            class_upcast(derived, base, root->address) == self->at);
}

Pointer *allocation_of(Pointer *self) {
    Pointer *root = self->root;
    if ((self->flags & POINTER_INTERIOR) || root->storage == STORAGE_BUFFER) return NULL;
    if (root_is_known(root) && is_whole(self, root)) return root;
    Pointer *registered = root_at(self->at);
    if (registered) return registered;
    if (self->at != root->address && (self == root || lies_inside(root, self->at))) return NULL;
    /* A result that points into one of its call's arguments pins that argument. */
    for (Pin *pin = root_is_known(root) ? NULL : pins_next_of(root, NULL); pin;
         pin = pins_next_of(root, pin)) {
        Pointer *pinned = pin->previous_link ? (Pointer *)pin->target : NULL;
        if (pinned && lies_inside(pinned, self->at))
            return self->at == pinned->address && pinned->storage != STORAGE_BUFFER ? pinned : NULL;
        Py_buffer *view = pin->target && PyMemoryView_Check(pin->target)
                              ? PyMemoryView_GET_BUFFER(pin->target)
                              : NULL;
        if (view && (uintptr_t)self->at - (uintptr_t)view->buf < (size_t)view->len) return NULL;
    }
    return self->at == root->address ? root : self;
}

bool frees_its_parts(const Pointer *root) {
    const Root *details = root->details;
    return (root->flags & ROOT_CONSTRUCTED) ||
           (details && (details->handle || details->deallocator || details->release));
}

static Pointer *require_allocation(Call *call, Pointer *self, const char *verb) {
    Pointer *root = allocation_of(self);
    if (is_closed(self) || (root && root != self && (root->flags & ROOT_DEAD)))
        call_fail(call, PyExc_ReferenceError, "is a closed %s", Py_TYPE(self)->tp_name);
    else if (!root)
        call_fail(call, PyExc_ValueError,
                  "is a field, an element or a view of a buffer, so it cannot be %s", verb);
    else if (root->root != root && frees_its_parts(root->root))
        call_fail(call, PyExc_ValueError,
                  "is borrowed from a %s, so it cannot be %s. If the library says that the caller "
                  "frees it, name the function that gave it in a Handle rule's `create`",
                  Py_TYPE(root->root)->tp_name, verb);
    else if (root->details && root->details->release)
        call_fail(call, PyExc_ValueError, "has shared ownership, so it cannot be %s", verb);
    else if (root->root != root || call_hold_root(call, root) == 0) return root;
    return NULL;
}

/* Native code will free or delete what it is given, which inline storage does not allow. */
static void *move_to_heap(Pointer *root) {
    Pointer *heap = pointer_allocate(root->item->python, root->item, 0);
    if (!heap || root_allocate_record(heap, root->item->record->layout) < 0) {
        Py_XDECREF(heap);
        return NULL;
    }
    void *moved = memcpy(heap->address, root->address, root->item->size);
    root_abandon(heap, true);
    Py_DECREF(heap);
    return moved;
}

static void free_moved(Pointer *root, void *moved) {
    const FerruleLayout *layout = root->item->record->layout;
    if (!layout->allocate) free(moved);
    else if (layout->release) layout->release(&(FerruleValue){.as_pointer = moved}, 0);
}

static void give_up(Pointer *root, bool storage) {
    if (root->root != root) {
        pointer_close_view(root);
    } else if (root->flags &
               ROOT_SUBCLASS) { /* its overrides still need it: see subclass_destroyed() */
        root_abandon(root, true);
        root->flags &= ~ROOT_OWNED;
        root_keep(root);
    } else {
        root_abandon(root, storage);
        root_kill(root);
    }
}

void *pointer_surrender(Call *call, Pointer *self, Class *record) {
    if (!self->item->record || class_distance(self->item->record, record) < 0) {
        call_fail_type(call, record->item.python->tp_name, (PyObject *)self);
        return NULL;
    }
    Pointer *root = require_allocation(call, self, "given away");
    if (!root || pointer_require_element(self) < 0) return NULL;
    if (!(root->flags & ROOT_OWNED) || root->storage == STORAGE_MALLOC) {
        call_fail(call, PyExc_ValueError,
                  "is not a single object that Python owns, so it cannot be given away");
        return NULL;
    }
    if (root_require_idle(root, call) < 0 || !call_hold(call, HELD_SURRENDERED, (PyObject *)root))
        return NULL;
    char *address = class_upcast(self->item->record, record, self->at);
    if (root->storage == STORAGE_INLINE) {
        char *moved = move_to_heap(root);
        if (!moved) return NULL;
        address = moved + (address - root->address);
    }
    if (!(root->flags & ROOT_SUBCLASS)) root_orphan_holders(root, true);
    give_up(root, true);
    return address;
}

int pointer_give(Call *call, Pointer *self, Pointer *owner, char *field, void **address) {
    Pointer *root = require_allocation(call, self, "given away");
    if (!root) return -1;
    if (root == owner->root || (root->flags & ROOT_SUBCLASS))
        return call_fail(call, PyExc_ValueError, "cannot own itself, or a Python subclass");
    if (root->root == root && root_require_idle(root, call) < 0) return -1;
    if (root->storage == STORAGE_INLINE && root->details && root->details->handle)
        return call_fail(call, PyExc_ValueError, "is given a value that native code cannot free");
    root_orphan_holders(root, true);
    if (pointer_require_open(owner) < 0) return -1;
    for (Pin *pin = pins_next_of(root, NULL); pin; pin = pins_next_of(root, pin))
        if (pin->target && !pin_add_keyed(pin_holder(owner), field, pin->target, true)) return -1;
    if (root->storage == STORAGE_INLINE) {
        char *moved = move_to_heap(root);
        if (!moved) return -1;
        *address = moved + ((char *)*address - root->address);
    }
    give_up(root, true);
    if (self != root) pointer_close_view(self);
    return 0;
}

static Transfer *add_transfer(Call *call, Pointer *argument, Pointer *root) {
    for (Transfer *other = call->transfers; other; other = other->next) {
        if (other->root != root || (other->flags & call->flags & FERRULE_INVALIDATED)) continue;
        call_fail(call, PyExc_ValueError, "is given away twice");
        return NULL;
    }
    Transfer *transfer = call_allocate(call, sizeof *transfer, _Alignof(Transfer));
    if (!transfer || !call_hold(call, HELD_OBJECT, (PyObject *)argument)) return NULL;
    call->held[call->held_count - 1].parameter = FERRULE_NONE;
    *transfer = (Transfer){
        .next = call->transfers, .argument = argument, .root = root, .flags = call->flags};
    return call->transfers = transfer;
}

static int plan_consume(Call *call, const FerruleType *type, Pointer *argument,
                        FerruleValue *value) {
    Pointer *root = require_allocation(call, argument, "given away");
    if (!root || (root->root == root && root_require_idle(root, call) < 0)) return -1;
    Transfer *transfer = add_transfer(call, argument, root);
    if (!transfer) return -1;
    /* A handle that was returned by value gives up its contents, and Ferrule frees the rest. */
    transfer->takes_storage = type->kind != FERRULE_RECORD && !(type->flags & FERRULE_REFERENCE) &&
                              !(root->details && root->details->handle);
    if (!transfer->takes_storage || root->storage != STORAGE_INLINE) return 0;
    if (!value)
        return call_fail(call, PyExc_ValueError, "holds a value that native code cannot free");
    if (!(transfer->moved = move_to_heap(root))) return -1;
    value->as_pointer = (char *)transfer->moved + ((char *)value->as_pointer - root->address);
    return 0;
}

/* For an explicit `thing_free(thing)`. If the thing is pinned or busy, or has a deallocator of its
 * own, this only closes it and gives 1: it is then freed as close() would free it. */
static int plan_destroy(Call *call, Pointer *argument) {
    Pointer *root = require_allocation(call, argument, "destroyed");
    if (!root) return -1;
    const Root *details = root->details;
    const FerruleHandle *handle = details ? details->handle : NULL;
    if (!handle && root->storage != STORAGE_NATIVE)
        return call_fail(call, PyExc_ValueError,
                         "was allocated by Ferrule, not by the library: use close()");
    uint32_t uses = 0;
    for (int i = 0; i < call->held_count; i++)
        uses += call->held[i].kind == HELD_ROOT && call->held[i].object == (PyObject *)root;
    if ((root->flags & ROOT_OWNED) && (!handle || root_is_held(root) || root->busy > uses)) {
        root_kill(root);
        return 1;
    }
    if (root->root == root && root_require_idle(root, call) < 0) return -1;
    /* One integer type serves many kinds of id, and the function for another kind only fails. */
    if (!frees_integers(handle) ||
        handle->steps[handle->count - 1]->invoke == call->prepared->invoke)
        call->flags |= FERRULE_CONSUMED_ON_FAILURE;
    return add_transfer(call, argument, root) ? 0 : -1;
}

/* Whether it is `addressof(obj, "field")`, for a function that frees a `T **`'s handle. */
static bool is_handle_field(const FerruleType *type, const Pointer *argument) {
    const FerruleType *field = argument->item->type;
    return (argument->flags & POINTER_INTERIOR) && type->kind == FERRULE_POINTER &&
           type->target->kind == FERRULE_POINTER && field->kind == FERRULE_POINTER &&
           field->target->kind == FERRULE_RECORD && class_of(field->target)->description->handle;
}

/* `object` is a handle, whose address is in a cell of the call's, or else an array of them. */
static int plan_in_out(Call *call, int index, PyObject *object) {
    if (!is_pointer(object))
        return call_fail(call, PyExc_TypeError,
                         "may be replaced by the call, which a %s cannot show: pass the handle "
                         "itself",
                         type_name(object));
    Pointer *argument = (Pointer *)object;
    char **cell = call->values[1 + index].as_pointer;
    if (!cell) return 0;
    if ((char *)cell == argument->at) {
        if (in_out_require_unowned(call, argument) < 0) return -1;
        if (!(argument->flags & POINTER_INTERIOR) || !pointer_count(argument)) return 0;
    } else if (in_out_accepts(call, argument) <= 0) {
        return PyErr_Occurred() ? -1 : 0;
    } else if (root_require_idle(argument, call) < 0) {
        return -1;
    }
    call->flags = FERRULE_IN_OUT;
    Transfer *transfer = add_transfer(call, argument, argument);
    if (!transfer) return -1;
    transfer->parameter = index;
    transfer->cell = cell;
    memcpy(&transfer->before, cell, sizeof *cell);
    return 0;
}

static int plan(Call *call, int index) {
    const FerruleParameter *parameter = &call->prepared->signature->parameters[index];
    PyObject *object = call->objects[index];
    call->parameter = index;
    call->flags = parameter->flags;
    if (!(call->flags & TRANSFERRING) || parameter->role == FERRULE_CAPACITY) return 0;
    if (!object || object == Py_None || parameter->type->kind == FERRULE_STANDARD) return 0;
    if (call->flags & FERRULE_IN_OUT) return plan_in_out(call, index, object);
    if (is_integer_handle(object)) object = (PyObject *)((IntegerHandle *)object)->root;
    else if (is_number(parameter->type)) return 0;
    if (is_pointer(object)) {
        Pointer *argument = (Pointer *)object;
        if (!argument->at) return 0;
        if ((call->flags & FERRULE_DESTROYED) && is_handle_field(parameter->type, argument))
            return plan_in_out(call, index, object);
        if (call->flags & FERRULE_DESTROYED) return plan_destroy(call, argument);
        if (call->flags & FERRULE_CONSUMED)
            return plan_consume(call, parameter->type, argument, &call->values[1 + index]);
        if (root_require_idle(argument->root, call) < 0) return -1;
        return add_transfer(call, argument, argument->root) ? 0 : -1;
    }
    if (call->flags & FERRULE_INVALIDATED) return 0;
    const FerruleType *element = parameter->type->target;
    if ((!PyList_Check(object) && !PyTuple_Check(object)) || !element ||
        element->kind != FERRULE_POINTER)
        return call_fail(call, PyExc_TypeError,
                         "is freed by the library, so it must be a Pointer, not %s",
                         type_name(object));
    call->flags = (call->flags & ~FERRULE_DESTROYED) | FERRULE_CONSUMED;
    PyObject *items = PySequence_Tuple(object); /* another thread may change a list */
    int result = items ? 0 : -1;
    for (Py_ssize_t i = 0; result >= 0 && i < PyTuple_GET_SIZE(items); i++) {
        PyObject *each = PyTuple_GET_ITEM(items, i);
        if (is_pointer(each) && ((Pointer *)each)->at)
            result = plan_consume(call, element, (Pointer *)each, NULL);
    }
    Py_XDECREF(items);
    return result < 0 ? -1 : 0;
}

static void invalidate(Transfer *transfer) {
    Pointer *argument = transfer->argument;
    bool survives = argument->root == transfer->root && !is_closed(argument);
    transfer->root->generation++;
    if (survives) argument->generation = transfer->root->generation;
}

static bool is_for_field(const Transfer *transfer) {
    return transfer->cell && (transfer->argument->flags & POINTER_INTERIOR);
}

static int end_in_out(Call *call, Transfer *transfer) {
    char *after;
    memcpy(&after, transfer->cell, sizeof after);
    if (is_for_field(transfer))
        return transfer->before && after != transfer->before
                   ? parts_replaced(transfer->argument, NULL, true)
                   : 0;
    invalidate(transfer);
    return in_out_update(call, transfer->parameter, transfer->argument, after);
}

static void start(Call *call, Transfer *transfer) {
    Pointer *root = transfer->root;
    if (is_for_field(transfer)) return;
    if (!(transfer->flags & (FERRULE_CONSUMED | FERRULE_DESTROYED))) {
        invalidate(transfer);
        root_orphan_holders(root, true);
        return;
    }
    if (root->root != root || (root->flags & ROOT_SUBCLASS)) return;
    transfer->end = root->end;
    transfer->generation = root->generation++;
    root->end = NULL;
    root->flags |= POINTER_CLOSED;
    if (transfer->flags & FERRULE_CONSUMED_ON_FAILURE) root_orphan_holders(root, true);
    const FerruleHandle *handle = root->details ? root->details->handle : NULL;
    if ((transfer->flags & FERRULE_DESTROYED) && handle && handle->count > 1 &&
        handle->steps[handle->count - 1]->invoke == call->prepared->invoke &&
        handle_run(handle, handle->count - 1, root->details->owned, root->details->owned_as) < 0)
        report_unraisable((PyObject *)root->item->python);
}

int transfers_begin(Call *call) {
    for (int i = 0; i < call->prepared->signature->count; i++) {
        int result = plan(call, i);
        if (result == 0) continue;
        for (Transfer *transfer = call->transfers; transfer; transfer = transfer->next)
            if (transfer->moved) free_moved(transfer->root, transfer->moved);
        call->transfers = NULL;
        return result;
    }
    for (Transfer *transfer = call->transfers; transfer; transfer = transfer->next)
        start(call, transfer);
    return 0;
}

void transfers_end(Call *call, bool failed) {
    for (Transfer *transfer = call->transfers; transfer; transfer = transfer->next) {
        Pointer *root = transfer->root;
        if (transfer->cell) {
            if (end_in_out(call, transfer) < 0) report_unraisable(NULL);
        } else if (!(transfer->flags & (FERRULE_CONSUMED | FERRULE_DESTROYED))) {
            invalidate(transfer); /* again, for what callbacks borrowed meanwhile */
        } else if (!failed || (transfer->flags & FERRULE_CONSUMED_ON_FAILURE)) {
            if (!(root->flags & ROOT_SUBCLASS)) root_orphan_holders(root, false);
            bool forgets = (transfer->flags & FERRULE_DESTROYED) && !root_is_known(root);
            Pin *stored = forgets ? pins_detach_unknown(root, root->at) : NULL;
            give_up(root, transfer->takes_storage);
            pins_drop(stored);
            if (!(root->flags & ROOT_SUBCLASS) && transfer->argument != root)
                pointer_close_view(transfer->argument);
            transfer->done = !(transfer->flags & FERRULE_DESTROYED);
        } else {
            if (transfer->moved) free_moved(root, transfer->moved);
            if (root->root != root || (root->flags & (ROOT_DEAD | ROOT_SUBCLASS))) continue;
            root->flags &= ~POINTER_CLOSED;
            root->end = transfer->end;
            root->generation = transfer->generation;
        }
    }
}

int transfers_hand_over(Call *call, Pointer *output) {
    call->handed_over = true;
    for (Transfer *transfer = call->transfers; transfer; transfer = transfer->next)
        if (transfer->done && pins_take_over(output, transfer->root) < 0) return -1;
    for (int i = 0; call->has_hooks && i < call->held_count; i++)
        if (call->held[i].kind == HELD_SURRENDERED &&
            pins_take_over(output, (Pointer *)call->held[i].object) < 0)
            return -1;
    return 0;
}

/* What keeps what alive after a call. In `child = tree_first(tree)` the result borrows from or pins
 * its argument, and after `tree_add(tree, leaf)` a Keeps rule makes `tree` pin `leaf`. */
#include "private.h"

Pointer *call_root_of(Call *call, int index) {
    for (int i = 0; i < call->held_count; i++)
        if (call->held[i].parameter == index && call->held[i].kind == HELD_ROOT)
            return (Pointer *)call->held[i].object;
    return NULL;
}

static bool is_output(const FerruleSignature *signature, int keeper) {
    return keeper == FERRULE_RESULT ||
           (keeper >= 0 && signature->parameters[keeper].role == FERRULE_OUT);
}

/* A result that lies inside an argument's allocation belongs to that, whatever the rule guessed. */
static Pointer *root_to_borrow(Call *call, const Pointer *output) {
    const FerruleSignature *signature = call->prepared->signature;
    Pointer *named = NULL, *around = NULL;
    int count = 0;
    for (int i = 0; i < call->held_count; i++) {
        const Held *held = &call->held[i];
        if (held->parameter < 0 || held->kind > HELD_BUFFER) continue;
        Pointer *root = held->kind == HELD_ROOT ? (Pointer *)held->object : NULL;
        char *end = root ? root_end(root, output->at) : UNBOUNDED;
        if (end != UNBOUNDED && output->at < end) around = root;
        if ((signature->parameters[held->parameter].flags & FERRULE_BORROWED) && !count++)
            named = root;
    }
    return count && around ? around : count == 1 ? named : NULL;
}

static int borrow(Call *call, Pointer *output, Pointer *lender) {
    const Held *held = call->held;
    while (held->kind != HELD_ROOT || held->object != (PyObject *)lender) held++;
    lender->flags |= ROOT_LENDS_PARTS;
    int stored = pins_share_if_stored(output, lender, held->data, held->size);
    if (!stored) pointer_borrow(output, lender);
    return stored;
}

/* Whether the output copies the argument's pins instead of pinning the argument. Otherwise a loop
 * of `x = step(x)` would keep every earlier x. It is also right for an argument passed by value:
 * the callee saw only a copy, so nothing can point into the original. */
static bool is_taken_over(const FerruleParameter *parameter, const Pointer *root,
                          const Pointer *output, bool by_value) {
    if (!root_is_known(root)) return true;
    if (!(parameter->flags & FERRULE_PINNED) || parameter->keeper != FERRULE_NONE) return false;
    if ((root->details && root->details->handle) || root_bytes(root) != root->item->size)
        return false;
    return (by_value && root->item == output->item) ||
           (parameter->type->kind == FERRULE_RECORD &&
            root->item == &class_of(parameter->type)->item);
}

static int take_over(Pointer *holder, Pointer *root, bool by_value) {
    bool alike = by_value && root != holder && root->item == holder->item && root->item->trivial;
    return alike ? pins_carry_over(holder, root) : pins_take_over(holder, root);
}

static int pin_root(Pointer *holder, const FerruleParameter *parameter, const Held *argument,
                    const Pointer *output, bool by_value) {
    Pointer *root = (Pointer *)argument->object;
    bool taken_over = is_taken_over(parameter, root, output, by_value);
    if (!taken_over) root->flags |= ROOT_LENDS_PARTS;
    if ((taken_over ? take_over(holder, root, by_value) : pin_add(holder, argument->object)) < 0)
        return -1;
    bool has_its_fields = taken_over && pin_holder(root) == root;
    return has_its_fields || holder != output ? 0
                                              : pins_share_with_output(holder, argument, by_value);
}

int call_pin_output(Call *call, Pointer *output, bool by_value) {
    if (!call->prepared) return 0;
    const FerruleSignature *signature = call->prepared->signature;
    Class *record = output->item->record;
    bool owned = output->flags & ROOT_OWNED;
    Pointer *lender = call->prepared->pins && !owned && output->root == output
                          ? root_to_borrow(call, output)
                          : NULL;
    if (lender && borrow(call, output, lender) < 0) return -1;
    Pointer *holder = output->root == output ? output : pin_holder(output);
    bool points = !by_value || !record || (record->description->flags & FERRULE_HOLDS_POINTERS);
    bool is_handle = output->details && (output->details->handle || output->details->release);
    unsigned pinning = (points && !lender ? FERRULE_BORROWED : 0) |
                       (points && !is_handle && holder == output ? FERRULE_PINNED : 0);
    for (int i = 0; call->prepared->pins && i < call->held_count; i++) {
        const Held *held = &call->held[i];
        const FerruleParameter *parameter =
            held->parameter >= 0 ? &signature->parameters[held->parameter] : NULL;
        if (!parameter ||
            !((parameter->flags & pinning) || is_output(signature, parameter->keeper)))
            continue;
        bool is_guess = !(parameter->flags & FERRULE_BORROWED) && parameter->keeper == FERRULE_NONE;
        if (by_value && record && record->array && is_guess && array_stands_apart(output, held))
            continue;
        PyObject *target = held_target(held);
        if (!target && PyErr_Occurred()) return -1;
        int result = !target                   ? 0
                     : held->kind == HELD_ROOT ? pin_root(holder, parameter, held, output, by_value)
                                               : pin_add(holder, target);
        Py_XDECREF(target);
        if (result < 0) return -1;
    }
    return (call->transfers || call->has_hooks) && points ? transfers_hand_over(call, holder) : 0;
}

static int keep(Call *call, int index, bool failed) {
    const FerruleParameter *parameter = &call->prepared->signature->parameters[index];
    PyObject *keeper = call->objects[parameter->keeper];
    Pointer *root = call_root_of(call, parameter->keeper);
    Pointer *holder = pin_holder(root                           ? root
                                 : keeper && is_pointer(keeper) ? (Pointer *)keeper
                                                                : NULL);
    /* One root can stand for many objects, and each has its own last value. */
    const void *key =
        (void *)((uintptr_t)parameter ^ call->values[1 + parameter->keeper].as_uint << 16);
    bool replaces = parameter->flags & FERRULE_REPLACE;
    Pin *replaced = replaces && !failed ? pins_detach(holder, key, 1, false) : NULL;
    int result = 0;
    for (int i = 0; result == 0 && i < call->held_count; i++) {
        PyObject *target = call->held[i].parameter == index ? held_target(&call->held[i]) : NULL;
        if (target && target != (PyObject *)holder)
            pin_add_keyed(holder, replaces ? key : target, target, false);
        result = PyErr_Occurred() ? -1 : 0;
        Py_XDECREF(target);
    }
    pins_retire(root, replaced);
    return result;
}

static Class *record_behind(const FerruleType *type) {
    if (type->flags & FERRULE_REFERENCE) type = type->target;
    return type->kind == FERRULE_RECORD ? class_of(type) : NULL;
}

/* `x.assign(value)`, which has FERRULE_REPLACE, or `x[key] = value`. A class with a copy
 * constructor of its own is taken to copy what it needs from a value of another type. */
static int assigned(Call *call, int index) {
    const FerruleParameter *parameters = call->prepared->signature->parameters;
    int keeper = parameters[index].keeper;
    Pointer *self = (Pointer *)call->objects[keeper], *source = call_root_of(call, index);
    Class *own = record_behind(parameters[keeper].type),
          *given = record_behind(parameters[index].type);
    char *to = call->values[1 + keeper].as_pointer, *from = call->values[1 + index].as_pointer;
    bool is_whole = parameters[index].flags & FERRULE_REPLACE;
    if (!own || !is_pointer((PyObject *)self)) return 0;
    if (is_whole && to != from && frees_lent_parts(self, &own->type) &&
        parts_replaced(self, NULL, true) < 0)
        return -1;
    if (!given || !source) return keep(call, index, false);
    if (is_whole && given == own) return pins_copy(self, to, source, from, own->item.size);
    if (!given->item.trivial && !(is_whole && own->item.trivial)) return 0;
    if (call_hold_pins(call, source, from, given->item.size) < 0) return -1;
    for (int i = 0; !is_whole && i < call->held_count; i++) /* the element is a copy */
        if (call->held[i].parameter == index && call->held[i].object == (PyObject *)source) {
            call->held[i].parameter = FERRULE_NONE;
            break;
        }
    return keep(call, index, false);
}

/* Also after a failure, since the library may have stored the argument by then. */
int call_apply_keeps(Call *call, bool failed) {
    const FerruleSignature *signature = call->prepared->signature;
    for (int i = 0; i < signature->count; i++) {
        int keeper = signature->parameters[i].keeper;
        if (keeper < 0 || is_output(signature, keeper) || !call->objects[i]) continue;
        bool assigns = !failed && (signature->parameters[i].flags & FERRULE_ASSIGNED);
        call->parameter = i;
        if ((assigns ? assigned(call, i) : keep(call, i, failed)) < 0) return -1;
    }
    return 0;
}

/* Pins follow pointers that are copied. It is not enough for a copy to pin its source: after
 * `saved = copy_of(config)`, assigning `config.label` frees the text that `saved` points at. */
#include "private.h"

/* Copies of the pins for a range of bytes, taken before any changes, since source and destination
 * may be one root. Each is cut to the range, and has a target. */
typedef struct Snapshot {
    Pointer *root;
    const char *start, *end;
    const char *values; /* when set, only the pins that one of these `value_count` may point into */
    size_t value_count;
    Pin *pins;
    size_t count, size;
    bool failed;
} Snapshot;

static char *pointer_in(const void *field) {
    char *value;
    memcpy(&value, field, sizeof value);
    return value;
}

/* The memory that `pin` keeps valid, both ends included. False if that cannot be told. */
static bool find_kept_memory(const Pin *pin, char **first, char **last) {
    const Pointer *root = pin->previous_link ? (Pointer *)pin->target : NULL;
    bool keeps_more =
        root && (root->details->pin_count || root->details->handle || !root->item->trivial);
    if (keeps_more || !pin->stored) return false;
    *first = root ? root->address : pin->stored;
    *last = root ? root_end(root, pin->stored) : pin->stored_end;
    return *last != UNBOUNDED;
}

static bool may_point_into(const Pin *pin, const char *address) {
    char *first, *last;
    return !find_kept_memory(pin, &first, &last) || (first <= address && address <= last);
}

static bool is_wanted(const Snapshot *snapshot, const Pin *pin) {
    for (size_t i = 0; i < snapshot->value_count; i++)
        if (may_point_into(pin, pointer_in(snapshot->values + i * sizeof(void *)))) return true;
    return !snapshot->values;
}

static bool note(Pin **link, void *context) {
    Snapshot *snapshot = context;
    if (!is_wanted(snapshot, *link)) return false;
    Pin pin = **link;
    if (!pin.in_field) { /* it is for a pointer that native code put somewhere in the root */
        pin.key = snapshot->start;
        pin.span = snapshot->end - snapshot->start;
    }
    const char *key = pin.key, *end = Py_MIN(key + pin.span, snapshot->end);
    if (key < snapshot->start && end <= snapshot->start) return false;
    pin.key = key = Py_MAX(key, snapshot->start);
    pin.span = end - key;
    if (!pin.target) pin.target = (PyObject *)snapshot->root;
    if (snapshot->count == snapshot->size) {
        Pin *larger = PyMem_Realloc(snapshot->pins, (snapshot->size * 2 + 4) * sizeof(Pin));
        if (!larger) return !(snapshot->failed = true);
        snapshot->pins = larger;
        snapshot->size = snapshot->size * 2 + 4;
    }
    snapshot->pins[snapshot->count++] = pin;
    return false;
}

static void note_fields(Snapshot *snapshot) {
    Root *fields = pin_holder(snapshot->root)->details;
    Py_ssize_t size = snapshot->end - snapshot->start;
    if (fields && size)
        pins_each(fields, snapshot->start - fields->widest, size + fields->widest, true, note,
                  snapshot);
}

static Snapshot snapshot_take(Pointer *source, const char *from, Py_ssize_t size, bool loose) {
    Pointer *root = source->root;
    Snapshot snapshot = {.root = root, .start = from, .end = from + size};
    note_fields(&snapshot);
    if (size && loose && root->details && root->details->has_loose_pins)
        for (Pin *pin = pins_next_of(root, NULL); pin; pin = pins_next_of(root, pin))
            if (!pin->in_field) note(&pin, &snapshot);
    return snapshot;
}

static int snapshot_end(Snapshot *snapshot) {
    PyMem_Free(snapshot->pins);
    return !snapshot->failed ? 0 : PyErr_Occurred() ? -1 : no_memory();
}

/* A class's `operator=` may copy what its pointer points at, and leave the pointer as it was. */
static bool was_left_alone(const Pin *pin, const char *to, const char *from, Py_ssize_t size) {
    Py_ssize_t offset = (const char *)pin->key - to;
    return pin->stored && (to + size <= from || from + size <= to) &&
           offset + (Py_ssize_t)sizeof(void *) <= size && pointer_in(pin->key) == pin->stored &&
           pointer_in(from + offset) != pin->stored;
}

int pins_copy(Pointer *destination, char *to, Pointer *source, const char *from, Py_ssize_t size) {
    if (to == from) return 0;
    Pointer *holder = pin_holder(destination);
    Snapshot snapshot = snapshot_take(source, from, size, source->root != holder);
    Pin *replaced = pins_detach(holder, to, size, true);
    for (size_t i = 0; i < snapshot.count && !snapshot.failed; i++) {
        const Pin *old = &snapshot.pins[i];
        char *key = to + ((const char *)old->key - from);
        snapshot.failed = pin_copy(holder, key, old->target, old, old->span) < 0;
    }
    for (Pin *old = replaced; old && !snapshot.failed; old = old->next)
        if (was_left_alone(old, to, from, size))
            snapshot.failed = pin_copy(holder, old->key, old->target, old, 0) < 0;
    int result = snapshot_end(&snapshot);
    pins_retire(destination, replaced);
    return result;
}

int pins_share(Pointer *holder, Pointer *source, const char *from, Py_ssize_t size) {
    Snapshot snapshot = snapshot_take(source, from, size, false);
    for (size_t i = 0; i < snapshot.count && !snapshot.failed; i++)
        snapshot.failed = pin_add(holder, snapshot.pins[i].target) < 0;
    return snapshot_end(&snapshot);
}

int call_hold_pins(Call *call, Pointer *source, const char *from, Py_ssize_t size) {
    Snapshot snapshot = snapshot_take(source, from, size, true);
    for (size_t i = 0; i < snapshot.count && !snapshot.failed; i++)
        snapshot.failed = call_hold_new(call, Py_NewRef(snapshot.pins[i].target)) < 0;
    return snapshot_end(&snapshot);
}

/* Whether the same field of `result`, and nothing else in it, points at what `pin` holds. */
static bool stays_in_field(const Pin *pin, const Pointer *result, size_t offset) {
    enum { LARGEST_SEARCHED = 1024 };
    char *first, *last;
    if (!pin->in_field || result->item->size > LARGEST_SEARCHED ||
        !find_kept_memory(pin, &first, &last))
        return false;
    bool stays = false;
    for (size_t at = 0; at + sizeof(char *) <= (size_t)result->item->size; at++) {
        char *value = pointer_in(result->address + at);
        if (value < first || value > last) continue;
        if (at != offset) return false;
        stays = true;
    }
    return stays;
}

/* In a loop of `x = step(x); x.name = ...`, each result copies the pins of the last. A pin that
 * stays tied to its field is dropped by the assignment; otherwise x would keep every name. */
static int carry_over(Pointer *result, const Pin *old, const char *source) {
    size_t offset = (uintptr_t)old->key - (uintptr_t)source;
    return result->item->trivial && stays_in_field(old, result, offset)
               ? pin_copy(result, result->address + offset, old->target, old, 0)
               : pin_add(result, old->target);
}

int pins_carry_over(Pointer *result, Pointer *source) {
    for (Pin *old = pins_next_of(source, NULL); old; old = pins_next_of(source, old))
        if (old->target && carry_over(result, old, source->address) < 0) return -1;
    return 0;
}

/* A pointer or a plain struct shows what it points at, so `nth(array, i)` takes only its share. */
int pins_share_with_output(Pointer *output, const Held *argument, bool by_value) {
    Pointer *root = (Pointer *)argument->object, *retired = retired_by(root);
    const char *from = argument->data;
    const Item *item = output->item;
    Snapshot snapshot = {.root = root, .start = from, .end = from + argument->size};
    if (!by_value || (item->trivial && item->alignment >= (Py_ssize_t) _Alignof(void *))) {
        snapshot.values = by_value ? output->address : (const char *)&output->at;
        snapshot.value_count = by_value ? item->size / sizeof(void *) : 1;
    }
    note_fields(&snapshot);
    snapshot.failed |= retired && pins_take_over(output, retired) < 0;
    for (size_t i = 0; i < snapshot.count && !snapshot.failed; i++) {
        const Pin *old = &snapshot.pins[i];
        int result = by_value ? carry_over(output, old, from) : pin_add(output, old->target);
        snapshot.failed = result < 0;
    }
    return snapshot_end(&snapshot);
}

int pins_share_if_stored(Pointer *output, Pointer *root, const char *from, Py_ssize_t size) {
    if (LIKELY(!root->details || !root->details->pin_count)) return 0;
    Snapshot snapshot = snapshot_take(root, from, size, false);
    int found = 0;
    for (size_t i = 0; i < snapshot.count && !snapshot.failed; i++) {
        const Pin *pin = &snapshot.pins[i];
        bool inside = pin->stored == output->at ||
                      (pin->stored && pin->stored_end != UNBOUNDED && pin->stored < output->at &&
                       output->at < pin->stored_end);
        if (!inside || pin->target == (PyObject *)root) continue;
        snapshot.failed = pin_add(output, pin->target) < 0;
        found = 1;
    }
    snapshot.failed |= found && pin_or_take_over(output, root) < 0;
    return snapshot_end(&snapshot) < 0 ? -1 : found;
}

/* Pins, by which a root keeps alive what its memory points at. They are hashed by key, so that
 * filling an array of many pointers takes linear time. */
#include "private.h"

/* The holder for memory of unknown lifetime, such as a global. What Python stores there lives until
 * the field is assigned again: a leak is better than a dangling pointer. */
static Pointer *unknown_memory;

static Pointer *anchor_new(void) {
    Pointer *anchor = pointer_foreign(void_item, NULL, NULL);
    if (anchor && !root_details(anchor)) Py_CLEAR(anchor);
    if (!anchor) return NULL;
    anchor->flags |= ROOT_OWNED;
    anchor->details->is_anchor = true;
    return anchor;
}

int pins_ready(void) {
    return (unknown_memory = anchor_new()) ? 0 : -1;
}

Pointer *pin_holder(Pointer *self) {
    /* A Python buffer outlives the root that stands for it, and so does a retained object. */
    bool owns = self && root_is_known(self->root) && self->root->storage != STORAGE_BUFFER &&
                !(self->root->details && self->root->details->is_retained);
    return owns ? self->root : unknown_memory;
}

static Pin **bucket_of(const Root *details, const void *key) {
    return &details->buckets[address_hash(key) & (details->bucket_count - 1)];
}

static Pin *with_key(Pin *pin, const void *key) {
    while (pin && pin->key != key) pin = pin->next;
    return pin;
}

Pin *pin_first(Pointer *holder, const void *key) {
    return holder->details ? with_key(*bucket_of(holder->details, key), key) : NULL;
}

Pin *pin_next(Pin *pin) {
    return with_key(pin->next, pin->key);
}

Pin *pins_next_of(Pointer *holder, Pin *previous) {
    const Root *details = holder->details;
    if (!details) return NULL;
    if (previous && previous->next) return previous->next;
    Pin **bucket = previous ? bucket_of(details, previous->key) + 1 : details->buckets;
    for (; bucket < details->buckets + details->bucket_count; bucket++)
        if (*bucket) return *bucket;
    return NULL;
}

static void insert(Root *details, Pin *pin) {
    Pin **bucket = bucket_of(details, pin->key);
    pin->next = *bucket;
    *bucket = pin;
    details->pin_count++;
}

/* Without memory for more buckets, the ones there are will do. */
static void grow(Pointer *holder) {
    Root *details = holder->details;
    size_t count = details->bucket_count * 8;
    Pin **buckets = PyMem_Calloc(count, sizeof *buckets);
    if (!buckets) return;
    Pin *pins = pins_detach_all(holder);
    details->buckets = buckets;
    details->bucket_count = count;
    for (Pin *next; pins; pins = next) {
        next = pins->next;
        insert(details, pins);
    }
}

Pin *pin_add_keyed(Pointer *holder, const void *key, PyObject *target, bool in_field) {
    if (target == (PyObject *)holder) target = NULL;
    /* Many targets can share a field's key, and repeats among them do no harm. */
    for (Pin *pin = in_field ? NULL : pin_first(holder, key); pin; pin = pin_next(pin))
        if (pin->target == target && !pin->in_field) return pin;
    Root *details = root_details(holder), *pinned = NULL;
    if (!details) return NULL;
    if (target && is_pointer(target) && !(pinned = root_details((Pointer *)target))) return NULL;
    Pin *pin = PyMem_Malloc(sizeof *pin);
    if (!pin) return (Pin *)PyErr_NoMemory();
    *pin = (Pin){.key = key, .target = Py_XNewRef(target), .holder = holder, .in_field = in_field};
    if (pinned) {
        pin->previous_link = &pinned->holders;
        if ((pin->next_holder = pinned->holders))
            pin->next_holder->previous_link = &pin->next_holder;
        pinned->holders = pin;
    }
    details->has_loose_pins |= !in_field;
    if (details->pin_count >= details->bucket_count * 4) grow(holder);
    insert(details, pin);
    return pin;
}

int pin_add(Pointer *holder, PyObject *target) {
    return target == (PyObject *)holder || pin_add_keyed(holder, target, target, false) ? 0 : -1;
}

int pins_take_over(Pointer *holder, Pointer *source) {
    if (holder == source) return 0;
    for (Pin *pin = pins_next_of(source, NULL); pin; pin = pins_next_of(source, pin))
        if (pin->target && pin_add(holder, pin->target) < 0) return -1;
    return 0;
}

int pin_or_take_over(Pointer *holder, Pointer *root) {
    return root_is_known(root) ? pin_add(holder, (PyObject *)root) : pins_take_over(holder, root);
}

void pin_widen(Pin *pin, Py_ssize_t span) {
    pin->span = span;
    pin->holder->details->widest = Py_MAX(pin->holder->details->widest, span);
}

int pin_copy(Pointer *holder, const void *key, PyObject *target, const Pin *like, Py_ssize_t span) {
    Pin *pin = pin_add_keyed(holder, key, target, true);
    if (!pin) return -1;
    pin->constant = like->constant;
    pin->stored = like->stored;
    pin->stored_end = like->stored_end;
    pin->stored_item = like->stored_item;
    pin_widen(pin, span);
    return 0;
}

void pins_each(Root *details, const char *start, Py_ssize_t size, bool in_field,
               bool (*visit)(Pin **link, void *context), void *context) {
    if (!details || !details->pin_count) return;
    bool by_key = (size_t)size < details->bucket_count;
    for (size_t i = 0; i < (by_key ? (size_t)size : details->bucket_count); i++) {
        Pin **link = by_key ? bucket_of(details, start + i) : &details->buckets[i];
        while (*link) {
            size_t offset = (uintptr_t)(*link)->key - (uintptr_t)start;
            bool wanted =
                (*link)->in_field == in_field && (by_key ? offset == i : offset < (size_t)size);
            if (!wanted || !visit(link, context)) link = &(*link)->next;
        }
    }
}

static bool detach(Pin **link, void *list) {
    Pin *pin = *link;
    *link = pin->next;
    pin->holder->details->pin_count--;
    pin->next = *(Pin **)list;
    *(Pin **)list = pin;
    return true;
}

typedef struct Detaching {
    Pin *list;
    uintptr_t end;
} Detaching;

/* A pin that spans more than the range may be for a pointer outside it. */
static bool detach_if_covered(Pin **link, void *context) {
    Detaching *detaching = context;
    return (uintptr_t)(*link)->key + (*link)->span <= detaching->end &&
           detach(link, &detaching->list);
}

Pin *pins_detach(Pointer *holder, const void *start, Py_ssize_t size, bool in_field) {
    Detaching detaching = {NULL, (uintptr_t)start + size};
    pins_each(holder->details, start, size, in_field, detach_if_covered, &detaching);
    return detaching.list;
}

Pin *pins_detach_all(Pointer *holder) {
    Root *details = holder->details;
    Pin *list = NULL;
    if (!details) return NULL;
    for (size_t i = 0; i < details->bucket_count; i++)
        while (details->buckets[i]) detach(&details->buckets[i], &list);
    if (details->buckets != &details->first_bucket) PyMem_Free(details->buckets);
    details->buckets = &details->first_bucket;
    details->bucket_count = 1;
    return list;
}

static void drop(Pin *pin) {
    PyObject *target = pin->target;
    bool on_root = pin->previous_link;
    if (on_root && (*pin->previous_link = pin->next_holder))
        pin->next_holder->previous_link = pin->previous_link;
    PyMem_Free(pin);
    if (on_root) root_settle((Pointer *)target);
    Py_XDECREF(target);
}

/* Dropping a pin can release a root, which drops its own. Past some depth they wait for the
 * outermost call, so that a chain of any length needs little stack. */
void pins_drop(Pin *list) {
    static __thread int depth;
    static __thread Pin *waiting;
    enum { DEEPEST = 16 };
    if (!list) return;
    for (Pin *pin = list; pin; pin = pin->next) pin->holder = NULL;
    depth++;
    while (list) {
        Pin *pin = list;
        list = pin->next;
        if (depth > DEEPEST) {
            pin->next = waiting;
            waiting = pin;
        } else {
            drop(pin);
        }
        if (!list && depth == 1) {
            list = waiting;
            waiting = NULL;
        }
    }
    depth--;
}

char *pinned_end(Pointer *root, const char *address) {
    enum { MOST_SEARCHED = 16 }; /* indexing stays quick however much a root pins */
    if (root_is_known(root) || root->details->pin_count > MOST_SEARCHED) return UNBOUNDED;
    for (Pin *pin = pins_next_of(root, NULL); pin; pin = pins_next_of(root, pin)) {
        char *end = pin->previous_link ? root_end((Pointer *)pin->target, address) : UNBOUNDED;
        if (end != UNBOUNDED && address < end) return end;
        if (!pin->target || !PyMemoryView_Check(pin->target)) continue;
        const Py_buffer *view = PyMemoryView_GET_BUFFER(pin->target);
        if ((uintptr_t)address - (uintptr_t)view->buf < (size_t)view->len)
            return (char *)view->buf + view->len;
    }
    return UNBOUNDED;
}

static Py_ssize_t known_extent(const Pointer *self) {
    return self->stop && self->stop != UNBOUNDED ? self->stop - self->address : self->item->size;
}

Pin *pins_detach_unknown(const Pointer *self, const char *address) {
    return pins_detach(unknown_memory, address, known_extent(self), true);
}

int pins_claim(Pointer *root) {
    Pin *list = pins_detach_unknown(root, root->address);
    for (Pin *old = list; old; old = old->next) {
        if (pin_copy(root, old->key, old->target, old, old->span) < 0) {
            /* They stay for good, rather than dangle. */
            for (Pin *next; list; list = next) {
                next = list->next;
                insert(unknown_memory->details, list);
            }
            return -1;
        }
    }
    pins_drop(list);
    return 0;
}

PyObject *pin_object(Pointer *self) {
    Pointer *root = (Pointer *)Py_NewRef(self->root), *anchor = anchor_new();
    if (anchor && pin_add(anchor, (PyObject *)root) < 0) Py_CLEAR(anchor);
    Py_DECREF(root);
    return (PyObject *)anchor;
}

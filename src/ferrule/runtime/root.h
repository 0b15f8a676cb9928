/* Ownership: roots, the pins between them, and what they cost. Part of runtime.h. */

/* One edge from a holder to what it keeps alive. */
typedef struct Pin {
    const void *key;  /* the address of a field, or else what keeps equal pins from repeating */
    PyObject *target; /* a root or any other object; NULL in a field that points at its own root */
    Pointer *holder;
    struct Pin *next;                         /* in the holder's bucket */
    struct Pin *next_holder, **previous_link; /* among the pins on `target`, when that is a root */
    bool in_field;
    /* What the field was given, if that was `target`'s own memory. */
    bool constant;
    char *stored, *stored_end;
    Item *stored_item;
} Pin;

/* What only some roots need. */
typedef struct Root {
    Py_ssize_t bytes; /* of the allocation, or -1 */
    Pin **buckets, *first_bucket;
    size_t bucket_count, pin_count;
    bool has_loose_pins; /* some are not in a field */
    Pin *holders;
    /* At most one of these three runs first when the root is released. */
    const FerruleHandle *handle;
    PyObject *deallocator;
    void (*release)(void *owned);
    void *owned;       /* what `handle` or `release` is given */
    Class *owned_as;   /* the class of `owned`, for `handle` */
    PyObject *buffer;  /* a memoryview, for STORAGE_BUFFER */
    PyObject **link;   /* where a ROOT_SUBCLASS object points back here */
    PyObject *results; /* what its overrides returned pointers into */
} Root;

/* ---- root.c ---- */

Root *root_details(Pointer *root);
/* Gives a null pointer owned, uninitialised room for one record, or zeroed room for anything. */
int root_allocate_record(Pointer *root, const FerruleLayout *layout);
int root_allocate(Pointer *root, Py_ssize_t count, Py_ssize_t extra_bytes, bool zeroed);
Pointer *record_allocate_new(Class *record); /* see record_allocate() */
ALWAYS_INLINE void record_clear_inline(Pointer *root, unsigned units) {
    for (char *storage = (char *)(root + 1); units--; storage += INLINE_UNIT) {
        memset(storage, 0, INLINE_UNIT);
        __asm__(""); /* or the loop becomes a call to memset, which is slower at these sizes */
    }
}
static inline void root_constructed(Pointer *root) {
    if (!root->item->trivial) root->flags |= ROOT_CONSTRUCTED;
}
/* Makes `root` own what it points at. `address` is the same object as a `record` (or NULL). */
int root_own_handle(Pointer *root, const FerruleHandle *handle, void *address, Class *record);
/* Makes `root` own through any native holder. On failure `release(holder)` has already run. */
int root_own_holder(Pointer *root, void (*release)(void *), void *holder);
extern const FerruleHandle delete_handle; /* C++'s `delete` */
void root_count(Pointer *root);           /* becomes owned, and enters the totals */
void root_uncount(Pointer *root);
const FerruleLayout *root_layout(const Pointer *root);
/* Whether Ferrule knows how long the root's memory lives. */
static inline bool root_is_known(const Pointer *root) {
    return root->flags & (ROOT_OWNED | ROOT_SUBCLASS | ROOT_KEPT);
}
Py_ssize_t root_bytes(const Pointer *root); /* of its allocation, or -1 */
/* Where the known allocation around `address` ends, or UNBOUNDED. */
char *root_end(const Pointer *root, const char *address);
int root_register(Pointer *root);
void root_unregister(Pointer *root);
Pointer *root_at(const void *address); /* a live handle or Python subclass instance; borrowed */
void root_keep(Pointer *root);
void root_unkeep(Pointer *root);

/* ---- release.c ---- */

void root_kill(Pointer *root);        /* its handles die, and nothing is freed yet */
int root_close(Pointer *root);        /* kills it, and releases it unless it is pinned */
void root_settle(Pointer *root);      /* releases it if it was only waiting; cannot fail */
void root_release_now(Pointer *root); /* whatever pins it; cannot fail */
/* Forgets how to finalize it, and with `storage` its memory too: native code has taken over. */
void root_abandon(Pointer *root, bool storage);
static inline bool root_is_held(const Pointer *root) {
    return root->details && root->details->holders;
}
/* Runs the first `count` steps of `root`'s handle. */
int handle_run(const FerruleHandle *handle, int count, void *address, Class *record);

ALWAYS_INLINE void root_enter(Pointer *root) {
    Py_INCREF(root);
    root->busy++;
}

__attribute__((cold)) void root_leave_last(Pointer *root);

ALWAYS_INLINE void root_leave(Pointer *root) {
    root->busy--;
    if (UNLIKELY(root->flags & ROOT_DEAD) || UNLIKELY(Py_REFCNT(root) == 1)) root_leave_last(root);
    else Py_SET_REFCNT(root, Py_REFCNT(root) - 1);
}

/* ---- pins.c ---- */

/* The root that keeps what is stored in `self`: its own, or for unknown memory one that never dies.
 */
Pointer *pin_holder(Pointer *self);
/* `target` is a root or any other object. */
int pin_add(Pointer *holder, PyObject *target);
Pin *pin_add_keyed(Pointer *holder, const void *key, PyObject *target, bool in_field);
int pins_take_over(Pointer *holder, Pointer *source); /* copies every pin of `source` */
int pins_carry_over(Pointer *result, Pointer *source); /* the same, for a value of its type */
int pin_or_take_over(Pointer *holder,
                     Pointer *root); /* as befits a root with or without an owner */
Pin *pin_first(Pointer *holder, const void *key);
Pin *pin_next(Pin *pin);                           /* with the same key */
Pin *pins_next_of(Pointer *holder, Pin *previous); /* all of them, starting from NULL */
/* Detached pins still hold their targets, until pins_drop(). Both give a list. */
Pin *pins_detach(Pointer *holder, const void *start, Py_ssize_t size, bool in_field);
Pin *pins_detach_all(Pointer *holder);
void pins_drop(Pin *list);
/* For `size` bytes of `source` that were copied to `to`, inside `holder`. Gives what to drop. */
int pins_copy(Pointer *holder, char *to, Pointer *source, const char *from, Py_ssize_t size,
              Pin **replaced);
/* For a result that lies inside an argument, which `root` pins: where that ends, or UNBOUNDED. */
char *pinned_end(Pointer *root, const char *address);
/* For memory of unknown owner: what was stored in `self`'s fields, detached. */
Pin *pins_detach_unknown(const Pointer *self, const char *address);
/* The same pins, moved to `root` now that it owns that memory. */
int pins_claim(Pointer *root);
/* A new object that keeps `self`'s memory valid for as long as it lives. */
PyObject *pin_object(Pointer *self);
int pins_ready(void);

/* ---- holders.c: everything that pins a root, however indirectly ---- */

/* BufferError if anything but `call` (which may be NULL) is using the root or one of its holders.
 */
int root_require_idle(Pointer *root, Call *call);
/* Closes them, outermost first. Without `finalize`, their destroy functions never run. */
void root_orphan_holders(Pointer *root, bool finalize);
void root_collect(Pointer *root); /* for garbage: releases its holders, and then it */

/* ---- transfer.c: what cannot wait for pins ---- */

/* The root whose whole allocation `self` names; `self` if it is a view of unknown memory; and NULL,
 * with no exception, if it is only a part of something. */
Pointer *allocation_of(Pointer *self);
/* Takes the object out of Python's hands for a unique_ptr, and gives its address as a `record`,
 * which `delete` accepts. The handle closes; a Python subclass instance lives until C++ deletes it.
 */
void *pointer_surrender(Call *call, Pointer *self, Class *record);
int transfers_begin(Call *call); /* 1 when pins put a destroy function off: skip the call */
void transfers_end(Call *call, bool failed);
int transfers_hand_over(Call *call, Pointer *output);

/* ---- accounting.c ---- */

typedef struct Totals {
    Py_ssize_t bytes, count;
    bool limited;
    int open_scopes;
} Totals;

extern Totals totals;
enum { TRACE_DOMAIN = 0x46455252 };

int memory_make_room(Py_ssize_t bytes);
ALWAYS_INLINE int memory_reserve(Py_ssize_t bytes) {
    return UNLIKELY(totals.limited) ? memory_make_room(bytes) : 0;
}
int accounting_ready(PyObject *module);
int allocator_ready(PyObject *module); /* allocator.c */

/* ---- scope.c ---- */

int scope_attach_new(Pointer *root);
int scopes_ready(PyObject *module);

/* Hands a newly owned root to Python: the innermost scope retains it. Steals it; takes NULL. */
ALWAYS_INLINE PyObject *announce(Pointer *root) {
    if (UNLIKELY(totals.open_scopes) && root && scope_attach_new(root) < 0) Py_CLEAR(root);
    return (PyObject *)root;
}

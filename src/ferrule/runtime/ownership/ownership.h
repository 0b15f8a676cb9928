/* Who owns native memory, and when it is freed. The words that this folder uses:
 *
 * root    The Pointer that stands for an allocation. In `box = Box()`, `box` is a root.
 * view    A Pointer into a root's memory, such as `box.corner` or `array[2:]`. It holds a reference
 *         to the root. It also remembers the root's `generation`, so the root closes all of its
 *         views at once by adding one to that number.
 * pin     After `box.name = text`, native memory points at `text`, so `box` (the holder) pins
 *         `text` (the target). Closing a pinned root makes it unusable from Python at once, but
 *         its memory stays until the last pin is gone.
 * busy    A root is busy while a call uses it or its buffer is exported. That delays freeing too.
 * known   A root is known if Ferrule can tell how long its memory lives. A plain `T *` result is a
 *         root that is not known: it frees nothing.
 * kill    To close a root and its views. To release it is to free it, which may come later. */
#pragma once
#include "types/types.h"
#include "upward.h"

#define UNBOUNDED ((char *)UINTPTR_MAX)

enum {
    POINTER_CLOSED = 1 << 0,
    POINTER_CONST = 1 << 1,
    POINTER_INTERIOR = 1 << 2, /* a field or an element: never an allocation of its own */
    /* The rest describe roots. One that is not ROOT_OWNED stands for memory of unknown owner. */
    ROOT_OWNED = 1 << 3,
    ROOT_DEAD = 1 << 4, /* killed: it is released once it is neither pinned nor busy */
    ROOT_RELEASED = 1 << 5,
    ROOT_CONSTRUCTED = 1 << 6, /* its storage holds objects that need destructing */
    ROOT_COUNTED = 1 << 7,     /* in total_bytes() and total_count() */
    ROOT_REGISTERED = 1 << 8,  /* root_at() finds it */
    ROOT_SUBCLASS = 1 << 9,    /* a C++ object whose virtual methods call this Python object */
    ROOT_KEPT = 1 << 10,       /* holds a reference to itself, on behalf of native code */
    ROOT_FINALIZED = 1 << 11,  /* the cycle collector has given it up */
    ROOT_VISITED = 1 << 12,    /* only during a walk over pins */
    ROOT_TRACED = 1 << 13,     /* tracemalloc knows its storage */
    /* Until it is no longer busy: it holds what its fields used to, or it has `exports`. */
    ROOT_RETIRING = 1 << 14,
    ROOT_LENDS_PARTS = 1 << 15, /* a view or a holder may point at what one of its fields owns */
};

/* Who gave a root its memory. */
typedef enum Storage {
    STORAGE_NATIVE, /* the library, or nobody */
    STORAGE_INLINE, /* the bytes after the Pointer */
    STORAGE_NEW,    /* the layout's `allocate` */
    STORAGE_MALLOC,
    STORAGE_BUFFER, /* a Python object's buffer */
} Storage;

/* 96 bytes: with the collector's header and a 16-byte value, 128. */
struct Pointer {
    PyObject_HEAD
    char *at;      /* at `position` */
    char *end;     /* at `limit`; NULL when closed or null, so `at < end` tests all three */
    Pointer *root; /* itself, or a strong reference to a Pointer that is its own root */
    Item *item;
    uint32_t generation; /* a view is closed once this differs from its root's */
    uint16_t flags;
    uint8_t storage;
    uint8_t inline_units : 5; /* of INLINE_UNIT bytes */
    bool wide_text : 1;       /* an array of wide characters, and not of plain integers */
    bool strict : 1;          /* it came from a strict module; see convert/strict.c */
    bool single : 1;          /* a view of one object; see pointer_is_single() */
    uint32_t busy;        /* calls in flight and exported buffers */
    int32_t references;
    char *address;        /* at position 0 */
    char *stop;           /* at `capacity` */
    struct Root *details; /* made when a root first needs it */
    PyObject *weak_references;
};

enum { INLINE_UNIT = 16, INLINE_UNITS = 8 };

/* How many dropped objects are kept for reuse. None under the sanitizer, from which that would hide
 * a use after free. */
#if KNOWN_CPYTHON && !defined(__SANITIZE_ADDRESS__)
enum { SPARES = 32, CLASS_SPARES = 8 };
#else
enum { SPARES = 0, CLASS_SPARES = 0 };
#endif

enum { LARGEST_SPARE = 512 };

/* An instance of the metaclass. */
typedef struct PointerClass {
    PyHeapTypeObject heap;
    Item *item; /* see class_item() */
    bool bound; /* made by the runtime, not by a class statement */
} PointerClass;

/* `holder` keeps `target` alive. Each pin is in two lists, so it can be found from either end. */
typedef struct Pin {
    const void *key;  /* with `in_field` the field's address; otherwise it only tells pins apart */
    PyObject *target; /* a root or any other object; NULL in a field that points at its own root */
    Pointer *holder;
    struct Pin *next;                         /* in the holder's bucket */
    struct Pin *next_holder, **previous_link; /* among the pins on `target`, when that is a root */
    bool in_field;
    Py_ssize_t span; /* when not 0, it is for some unknown field in this many bytes from `key` */
    /* What Python assigned, so that reading the field back gives the same type and bounds. */
    bool constant;
    char *stored, *stored_end;
    Item *stored_item;
} Pin;

/* The part of a root that few need, so it is allocated on first use. */
typedef struct Root {
    Py_ssize_t bytes; /* of the allocation, or -1 */
    Pin **buckets, *first_bucket;
    size_t bucket_count, pin_count;
    bool has_loose_pins; /* some are not in a field */
    bool lends_span;     /* a Span may point at numbers or text that one of its fields owns */
    bool is_anchor;      /* it pins for native code, so it is never closed with its target */
    bool is_retained;    /* it owns one reference to an object that was there before it */
    bool is_deallocated; /* without a GIL: tp_dealloc has got the lock */
    Py_ssize_t widest;   /* the largest `span` of its pins */
    struct History *history; /* see parts.c */
    Py_ssize_t exports; /* buffers of memory that a change to it could free */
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
    const struct Helpers *helpers; /* where `handle` finds steps that lie in a table of functions */
} Root;

typedef struct Totals {
    Py_ssize_t bytes, count;
    bool limited;
    int open_scopes;
} Totals;

typedef enum HeldKind {
    HELD_ROOT, /* `object` is a root, busy until the call ends, which sees `size` bytes at `data` */
    HELD_OBJECT,
    HELD_BUFFER,     /* `data` is the Py_buffer of `object` */
    HELD_TEMPORARY,  /* a `type` at `data`, to destruct */
    HELD_WRITE_BACK, /* a standard container `type` at `data`, to copy back into `object` */
    HELD_FILL, /* `object` is a handle; `data` is the `type` that the callee sets, then a copy */
    HELD_PLACE, /* `object` is a view of an array, which must still be at the Grid in `data` */
    HELD_SURRENDERED, /* `object` is a root whose pins need a new holder */
} HeldKind;

typedef struct Held {
    HeldKind kind;
    int parameter;
    PyObject *object;
    void *data;
    const FerruleType *type;
    Py_ssize_t size;
} Held;

/* The parameters that transfer.c acts on. */
enum { TRANSFERRING = FERRULE_CONSUMED | FERRULE_DESTROYED | FERRULE_INVALIDATED | FERRULE_IN_OUT };

enum { CALL_HELD = 12, CALL_ARENA = 512 };

/* Also the context of a conversion outside any call, such as assigning to a field. */
struct Call {
    Prepared *prepared;  /* NULL outside a call */
    const char *subject; /* what is being converted, outside a call */
    PyObject **objects;  /* what Python passed for each parameter, or NULL */
    FerruleValue *values;
    /* About the value that is being converted. */
    int parameter;
    unsigned flags;   /* the parameter's: FERRULE_NONNULL and so on */
    bool lasting;     /* something may pin its temporaries, so they must be objects */
    bool kept;        /* an owner will keep it: a callback need not be kept for good */
    bool counted;     /* its length is passed too */
    Py_ssize_t count; /* set by pointer conversions: how many elements, or -1 */
    bool has_hooks;   /* a HELD_WRITE_BACK, HELD_FILL or HELD_SURRENDERED is present */
    bool handed_over; /* an output has taken the consumed arguments' pins */
    struct Transfer *transfers;
    int held_count, held_size;
    Held *held;
    size_t arena_used;
    void *blocks;
    Held first_held[CALL_HELD];
    _Alignas(16) char arena[CALL_ARENA];
};

/* ---- object.c ---- */
Item *class_item(PyTypeObject *type);
/* A null pointer that is its own root, followed by `units` of uninitialised inline storage. */
Pointer *pointer_allocate(PyTypeObject *type, Item *item, unsigned units);
/* `end` is rounded down to whole elements. */
void pointer_aim(Pointer *self, char *address, char *end);
Pointer *pointer_foreign(Item *item, void *address, char *end);
/* Borrows from `parent`'s root, or has no owner when `parent` is NULL. */
Pointer *pointer_view(Pointer *parent, Item *item, void *address, char *end, unsigned flags);
void pointer_borrow(Pointer *self, Pointer *root); /* makes a view of what was its own root */
void pointer_close_view(Pointer *self);
int pointer_require_open(Pointer *self); /* ReferenceError */
int pointer_require_address(Pointer *self); /* and ValueError for null */
int pointer_require_element(Pointer *self); /* and IndexError at the limit */
int pointer_require_writable(Pointer *self);
/* The bytes that may be touched from `self`'s position, or -1 when that is unknown. */
Py_ssize_t pointer_reach(const Pointer *self);
void pointer_dealloc(PyObject *self);
int pointer_traverse(PyObject *self, visitproc visit, void *arg);
int pointer_clear(PyObject *self);
void pointer_finalize(PyObject *self);
extern PyTypeObject Allocator;

/* ---- root.c ---- */
Root *root_details(Pointer *root);
/* Gives a null pointer `count` elements of its own, from malloc. */
int root_allocate(Pointer *root, Py_ssize_t count, Py_ssize_t extra_bytes, bool zeroed);
Pointer *record_allocate_new(Class *record); /* see record_allocate() */
/* Makes `root` own what it points at. `address` is the same object as a `record` (or NULL). */
int root_own_handle(Pointer *root, const FerruleHandle *handle, void *address, Class *record);
/* Makes `root` own through any native holder. On failure `release(holder)` has already run. */
int root_own_holder(Pointer *root, void (*release)(void *), void *holder);
extern const FerruleHandle delete_handle; /* C++'s `delete` */
void root_count(Pointer *root); /* becomes owned, and enters the totals */
const FerruleLayout *root_layout(const Pointer *root);
Py_ssize_t root_bytes(const Pointer *root); /* of its allocation, or -1 */
/* Where the known allocation around `address` ends, or UNBOUNDED. */
char *root_end(const Pointer *root, const char *address);
/* For a class that counts references: takes one for `root`, which then owns that. */
int root_retain(Pointer *root);
Pointer *root_at(const void *address); /* a live handle or Python subclass instance; borrowed */
void root_keep(Pointer *root); /* for native code, until root_unkeep() */
void root_unkeep(Pointer *root);

/* ---- release.c ---- */
void root_kill(Pointer *root); /* closes it and its views, and frees nothing */
int root_close(Pointer *root); /* kills it, and frees it unless it is pinned or busy */
void root_settle(Pointer *root); /* frees it if it is killed, and no longer pinned or busy */
/* Native code now owns it: no destroy function will run. With `storage`, no free() either. */
void root_abandon(Pointer *root, bool storage);
__attribute__((cold)) void root_leave_last(Pointer *root);

/* ---- pins.c ---- */
/* The holder for what is stored in `self`: its root, or if that is not known, an immortal one. */
Pointer *pin_holder(Pointer *self);
/* `target` is a root or any other object. */
int pin_add(Pointer *holder, PyObject *target);
Pin *pin_add_keyed(Pointer *holder, const void *key, PyObject *target, bool in_field);
int pins_take_over(Pointer *holder, Pointer *source); /* copies every pin of `source` */
/* Pins a known root. Any other owns nothing, so `holder` copies its pins instead. */
int pin_or_take_over(Pointer *holder, Pointer *root);
Pin *pin_first(Pointer *holder, const void *key);
Pin *pin_next(Pin *pin); /* with the same key */
Pin *pins_next_of(Pointer *holder, Pin *previous); /* all of them, starting from NULL */
/* Takes pins out of a holder, as a list. Their targets live on until pins_drop(), which can run
 * destructors: so call that last, once the memory is consistent again. */
Pin *pins_detach(Pointer *holder, const void *start, Py_ssize_t size, bool in_field);
Pin *pins_detach_all(Pointer *holder);
void pins_drop(Pin *list);
void pin_widen(Pin *pin, Py_ssize_t span);
/* A new object that keeps `self`'s memory valid for as long as it lives. */
PyObject *pin_object(Pointer *self);
int pins_ready(void);

/* ---- copies.c ---- */
/* Bytes were copied from `source` to `destination`, so pointers among them need their pins too. */
int pins_copy(Pointer *destination, char *to, Pointer *source, const char *from, Py_ssize_t size);
/* `holder` may have copied any pointer in these bytes of `source`, so it pins what those do. */
int pins_share(Pointer *holder, Pointer *source, const char *from, Py_ssize_t size);
/* A getter may return what Python stored in a field among these bytes, and the field may be
 * assigned again. If so this gives 1, and `output` pins that and `root` in place of borrowing. */
int pins_share_if_stored(Pointer *output, Pointer *root, const char *from, Py_ssize_t size);
/* pins_share() for a copy that `call` makes, which holds them until it knows their new holder. */
int call_hold_pins(Call *call, Pointer *source, const char *from, Py_ssize_t size);

/* ---- replacing.c ---- */
/* As pins_drop(), for the pins of fields of `owner` (or NULL) that were overwritten. */
void pins_retire(Pointer *owner, Pin *list);
bool owns_objects(const FerruleType *type); /* whether assigning one destroys objects elsewhere */
/* The same, or it may free the elements of a Span that `owner` has lent. */
bool frees_lent_parts(const Pointer *owner, const FerruleType *type);
bool has_owning_field(const FerruleType *type); /* so that a copy would free it a second time */
/* A field of `owner` has given up what parts_note() found, so what points there closes. With `all`,
 * so does whatever points outside the root's own bytes. `former` now owns the parts, or is NULL
 * when they are already destroyed. */
int parts_replaced(Pointer *owner, Pointer *former, bool all);
int root_hold_while_busy(Pointer *root, PyObject *target); /* or while anything that pins it is */

/* ---- parts.c ---- */
/* Before a value in `owner` is assigned: finds what that destroys, as far as bound fields show. */
int parts_note(Pointer *owner, const FerruleType *type, char *address);
/* Closes a root that owns nothing, and those of its views that lie in this range. */
void root_close_within(Pointer *root, const char *low, const char *high);
__attribute__((cold)) bool view_survives(const Pointer *self);

/* ---- exports.c ---- */
/* What keeps the exported items of an object with an Array rule valid. */
typedef struct ItemsLoan {
    Pointer *root;
    PyObject *copy;   /* shares them; may be NULL */
    PyObject *locked; /* a list of roots; may be NULL */
} ItemsLoan;

int export_begin(ItemsLoan *export, Pointer *self, const Grid *grid); /* end it even if this fails */
void export_end(ItemsLoan *export);
int export_refuse(Call *call, Pointer *self);

/* ---- holders.c ---- */
/* BufferError if the root, or anything that pins it, is busy outside `call` (which may be NULL). */
int root_require_idle(Pointer *root, Call *call);
/* The root is about to be freed whatever pins it, so this closes all that does, outermost first.
 * Without `finalize` their destroy functions never run. */
void root_orphan_holders(Pointer *root, bool finalize);

/* ---- held.c ---- */
void call_end(Call *call); /* keeps any exception that is set */
Held *call_hold(Call *call, HeldKind kind, PyObject *object); /* takes its own reference */
int call_hold_root(Call *call, Pointer *pointer);
int call_hold_new(Call *call, PyObject *object); /* steals `object`, and takes NULL */
void *call_allocate(Call *call, Py_ssize_t size, Py_ssize_t alignment); /* until the call ends */
/* A new reference to what keeps `held` valid, or NULL with no exception if nothing need. */
PyObject *held_target(const Held *held);
/* Raises "crc32: argument 2 " followed by the PyUnicode_FromFormat text. Always gives -1. */
int call_fail(Call *call, PyObject *exception, const char *format, ...);
int call_fail_type(Call *call, const char *wanted, PyObject *object); /* "must be X, not Y" */

/* ---- keeping.c ---- */
Pointer *call_root_of(Call *call, int index); /* the first root that a parameter holds, or NULL */
/* Makes a result keep alive the arguments that it may point into. */
int call_pin_output(Call *call, Pointer *output, bool by_value);
int call_apply_keeps(Call *call, bool failed);

/* ---- transfer.c ---- */
/* The root whose whole allocation `self` names; `self` if it is a view of unknown memory; and NULL,
 * with no exception, if it is only a part of something. */
Pointer *allocation_of(Pointer *self);
/* Gives the object to a unique_ptr, and returns an address that `delete` accepts as a `record`. The
 * Python object closes, unless it is of a Python subclass: that lives until C++ deletes it. */
void *pointer_surrender(Call *call, Pointer *self, Class *record);
/* The same for an owning field of `owner`. `*address` is `self`'s, and changes if that must move.
 * The field, at `field`, takes over its pins. */
int pointer_give(Call *call, Pointer *self, Pointer *owner, char *field, void **address);
int transfers_begin(Call *call); /* 1: skip the call, since its argument will be freed later */
void transfers_end(Call *call, bool failed);
/* The library moved a consumed argument into `output`, which now pins what that argument did. */
int transfers_hand_over(Call *call, Pointer *output);

/* ---- in_out.c ---- */
/* Whether a `T **` with an InOut rule updates `self` in place: 1, 0, or -1 when it must not. */
int in_out_accepts(Call *call, Pointer *self);

/* ---- integer_handle.c ---- */
/* An integer that a Handle rule owns. Its root does the owning, as for any other handle. */
typedef struct IntegerHandle {
    PyObject_HEAD
    Pointer *root;
    PyObject *number;
} IntegerHandle;

extern PyTypeObject IntegerHandleType;
bool frees_integers(const FerruleHandle *handle); /* which may be NULL */
PyObject *integer_handle_new(Call *call, const FerruleType *type, FerruleValue value,
                             const FerruleHandle *handle);
PyObject *integer_handle_pass(Call *call, PyObject *object); /* its int, open until `call` ends */

/* ---- subclass.c ---- */
/* Room for the object that __init__ constructs: a FerruleSubclass, if `overridable` and there is
 * one. */
int subclass_allocate(Pointer *root, bool overridable);
int subclass_link(Pointer *root); /* once its FerruleSubclass is constructed */
void subclass_destroyed(PyObject **link);

/* ---- accounting.c ---- */
extern Totals totals;
int memory_make_room(Py_ssize_t bytes);
int accounting_ready(PyObject *module);

/* ---- scope.c ---- */
int scope_attach_new(Pointer *root);
int scopes_ready(PyObject *module);

/* ---- lifetime.c ---- */
PyObject *pointer_close(Pointer *self, PyObject *unused);
PyObject *pointer_deallocate(Pointer *self, PyObject *unused);
PyObject *pointer_disown(Pointer *self, PyObject *unused);
PyObject *pointer_with_deallocator(Pointer *self, PyObject *args, PyObject *keywords);
PyObject *pointer_get_deallocator(Pointer *self, void *unused);
PyObject *pointer_retain_reference(Pointer *self, PyObject *unused);
PyObject *pointer_release_reference(Pointer *self, PyObject *unused);

ALWAYS_INLINE bool is_pointer(PyObject *object) {
    PyTypeObject *meta = Py_TYPE(Py_TYPE(object));
    return meta == &PointerMeta ||
           (meta != &PyType_Type && PyObject_TypeCheck(object, PointerType));
}

static inline bool is_integer_handle(PyObject *object) {
    return Py_IS_TYPE(object, &IntegerHandleType);
}

ALWAYS_INLINE bool is_closed(const Pointer *self) {
    return (self->flags & POINTER_CLOSED) ||
           (UNLIKELY(self->generation != self->root->generation) && !view_survives(self));
}

/* Open, not null, and with an element at its position. It can turn true in is_closed(). */
ALWAYS_INLINE bool is_usable(const Pointer *self) {
    return LIKELY((uintptr_t)self->at < (uintptr_t)self->end) &&
           LIKELY(self->generation == self->root->generation);
}

/* Elements from position to limit, or -1 when that is unknown. */
static inline Py_ssize_t pointer_count(const Pointer *self) {
    return self->end == UNBOUNDED ? -1 : self->end ? (self->end - self->at) / self->item->size : 0;
}

/* Whether it is certainly one object: a value, an owned result, a reference, a field or an element.
 * An array of one is not, and a plain `T *` may be either. */
static inline bool pointer_is_single(const Pointer *self) {
    if (!self->item->record) return false;
    if (self->end == UNBOUNDED) return self->single || (self->flags & ROOT_OWNED);
    bool made_alone = (self->flags & ROOT_OWNED && self->storage != STORAGE_MALLOC) ||
                      (self->flags & ROOT_SUBCLASS);
    return (self->single || made_alone) && self->stop - self->address == self->item->size;
}

static inline bool pointer_is_array(const Pointer *self) {
    return self->end != UNBOUNDED && !pointer_is_single(self);
}

/* Whether it stands for the items that its class's Array rule describes. */
static inline bool has_items(const Pointer *self) {
    return self->item->record && self->item->record->array && !pointer_is_array(self);
}

/* Before something that may change `self`. BufferError if that could free exported items. */
static inline int export_require_none(Call *call, Pointer *self) {
    const Root *details = UNLIKELY(self->root->flags & ROOT_RETIRING) ? self->root->details : NULL;
    return details && details->exports ? export_refuse(call, self) : 0;
}

/* Whether its class has any of these FERRULE_OWN_ flags. */
static inline bool class_means(const Pointer *self, unsigned meanings) {
    return self->item->record && (self->item->record->meanings & meanings);
}

/* Whether Ferrule knows how long the root's memory lives. */
static inline bool root_is_known(const Pointer *root) {
    return root->flags & (ROOT_OWNED | ROOT_SUBCLASS | ROOT_KEPT);
}

static inline bool root_is_held(const Pointer *root) {
    return root->details && root->details->holders;
}

static inline void root_constructed(Pointer *root) {
    if (!root->item->trivial) root->flags |= ROOT_CONSTRUCTED;
}

ALWAYS_INLINE void root_enter(Pointer *root) {
    Py_INCREF(root);
    root->busy++;
}

ALWAYS_INLINE void root_leave(Pointer *root) {
    root->busy--;
    if (UNLIKELY(root->flags & (ROOT_DEAD | ROOT_RETIRING)) ||
        (!FREE_THREADED && UNLIKELY(Py_REFCNT(root) == 1)))
        root_leave_last(root);
    else if (FREE_THREADED) Py_DECREF(root);
    else Py_SET_REFCNT(root, Py_REFCNT(root) - 1);
}

ALWAYS_INLINE int memory_reserve(Py_ssize_t bytes) {
    return UNLIKELY(totals.limited) ? memory_make_room(bytes) : 0;
}

ALWAYS_INLINE void record_clear_inline(Pointer *root, unsigned units) {
    for (char *storage = (char *)(root + 1); units--; storage += INLINE_UNIT) {
        memset(storage, 0, INLINE_UNIT);
        __asm__(""); /* or the loop becomes a call to memset, which is slower at these sizes */
    }
}

/* An owned record that is not constructed yet; root_constructed() says when it is. */
ALWAYS_INLINE Pointer *record_allocate(Class *record) {
    Pointer *root = record->spares;
    if (UNLIKELY(!root || totals.limited)) return record_allocate_new(record);
    record->spares = root->root;
    record->spare_room++;
    root->root = root;
    object_revive((PyObject *)root);
    record_clear_inline(root, record->inline_units);
    totals.count++;
    totals.bytes += record->item.size;
    return root;
}

/* Hands a newly owned root to Python: the innermost scope retains it. Steals it; takes NULL. */
ALWAYS_INLINE PyObject *announce(Pointer *root) {
    if (UNLIKELY(totals.open_scopes) && root && scope_attach_new(root) < 0) Py_CLEAR(root);
    return (PyObject *)root;
}

ALWAYS_INLINE void call_begin(Call *call, const char *subject) {
    memset(call, 0, offsetof(Call, first_held));
    call->subject = subject;
    call->held = call->first_held;
    call->held_size = CALL_HELD;
}

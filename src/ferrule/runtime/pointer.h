/* The object behind every bound type, and what it knows of its elements. Part of runtime.h. */

/* What a pointer points at. Items live for good, and equal types share one where they can. */
struct Item {
    Py_ssize_t size; /* the stride: never 0, so that bounds always mean something */
    Py_ssize_t alignment;
    const FerruleType *type;
    PyTypeObject *python; /* the class of pointers to it */
    Class *record;        /* or NULL */
    bool opaque;          /* its size is unknown */
    bool trivial;         /* bytes are enough to copy it */
    PyObject *format;     /* for the buffer protocol; bytes, made on first use */
    PyObject *accepted;   /* the last foreign format that was found to match it */
    void *standard;       /* for standard*.c */
};

#define UNBOUNDED ((char *)UINTPTR_MAX)

enum {
    POINTER_CLOSED = 1 << 0,
    POINTER_CONST = 1 << 1,
    POINTER_INTERIOR = 1 << 2, /* a field or an element: never an allocation of its own */
    /* The rest describe roots. One that is not ROOT_OWNED stands for memory of unknown owner. */
    ROOT_OWNED = 1 << 3,
    ROOT_DEAD = 1 << 4, /* its handles are dead, and it is released once nothing pins it */
    ROOT_RELEASED = 1 << 5,
    ROOT_CONSTRUCTED = 1 << 6, /* its storage holds objects that need destructing */
    ROOT_COUNTED = 1 << 7,     /* in total_bytes() and total_count() */
    ROOT_REGISTERED = 1 << 8,  /* root_at() finds it */
    ROOT_SUBCLASS = 1 << 9,    /* a C++ object whose virtual methods call this Python object */
    ROOT_KEPT = 1 << 10,       /* holds a reference to itself, on behalf of native code */
    ROOT_FINALIZED = 1 << 11,  /* the cycle collector has given it up */
    ROOT_VISITED = 1 << 12,    /* only during a walk over pins */
    ROOT_TRACED = 1 << 13,     /* tracemalloc knows its storage */
    ROOT_ANCHOR = 1 << 14,     /* pins on behalf of native code, so nothing can orphan it */
    ROOT_LENDS_PARTS = 1 << 15, /* a view may point at what one of its unique_ptrs owns */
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
    uint32_t generation; /* a view is dead once its root's has moved on */
    uint16_t flags;
    uint8_t storage;
    uint8_t inline_units; /* of INLINE_UNIT bytes */
    uint32_t busy;        /* calls in flight and exported buffers */
    int32_t references;
    char *address;        /* at position 0 */
    char *stop;           /* at `capacity` */
    struct Root *details; /* made when a root first needs it */
    PyObject *weak_references;
};

enum { INLINE_UNIT = 16, INLINE_UNITS = 8 };

/* How many dropped objects are kept for reuse, which would hide a use after free from the
 * sanitizer. */
#ifdef __SANITIZE_ADDRESS__
enum { SPARES = 0, CLASS_SPARES = 0 };
#else
enum { SPARES = 32, CLASS_SPARES = 8 };
#endif
enum { LARGEST_SPARE = 512 };

/* An instance of the metaclass. */
typedef struct PointerClass {
    PyHeapTypeObject heap;
    Item *item; /* see class_item() */
    bool bound; /* made by the runtime, not by a class statement */
} PointerClass;

extern PyTypeObject PointerMeta;
extern PyTypeObject *PointerType;

ALWAYS_INLINE bool is_pointer(PyObject *object) {
    PyTypeObject *meta = Py_TYPE(Py_TYPE(object));
    return meta == &PointerMeta ||
           (meta != &PyType_Type && PyObject_TypeCheck(object, PointerType));
}

ALWAYS_INLINE bool is_closed(const Pointer *self) {
    return (self->flags & POINTER_CLOSED) || self->generation != self->root->generation;
}

/* Open, not null, and with an element at its position. */
ALWAYS_INLINE bool is_usable(const Pointer *self) {
    return LIKELY((uintptr_t)self->at < (uintptr_t)self->end) &&
           LIKELY(self->generation == self->root->generation);
}

/* Elements from position to limit, or -1 when that is unknown. */
static inline Py_ssize_t pointer_count(const Pointer *self) {
    return self->end == UNBOUNDED ? -1 : self->end ? (self->end - self->at) / self->item->size : 0;
}

/* ---- item.c ---- */

extern Item *void_item, *byte_item, *unsigned_byte_item, *any_pointer_item;

Item *item_of(const FerruleType *type);
Item *item_pointed_at(const FerruleType *pointer);        /* also for strings and arrays */
bool item_accepts(const Item *wanted, const Item *given); /* without converting the address */
int items_ready(PyObject *module);

/* ---- metaclass.c ---- */

int metaclass_ready(PyObject *module);
PyTypeObject *class_create(const char *qualname, PyObject *module_name, const char *doc,
                           PyObject *bases, Item *item);
Item *class_item(PyTypeObject *type);

/* ---- object.c ---- */

/* A null pointer that is its own root, followed by `units` of uninitialised inline storage. */
Pointer *pointer_allocate(PyTypeObject *type, Item *item, unsigned units);
/* `end` is rounded down to whole elements. */
void pointer_aim(Pointer *self, char *address, char *end);
Pointer *pointer_foreign(Item *item, void *address, char *end);
/* Borrows from `parent`'s root, or has no owner when `parent` is NULL. */
Pointer *pointer_view(Pointer *parent, Item *item, void *address, char *end, unsigned flags);
void pointer_borrow(Pointer *self, Pointer *root); /* makes a view of what was its own root */
void pointer_close_view(Pointer *self);
int pointer_require_open(Pointer *self);    /* ReferenceError */
int pointer_require_address(Pointer *self); /* and ValueError for null */
int pointer_require_element(Pointer *self); /* and IndexError at the limit */
int pointer_require_writable(Pointer *self);
/* The bytes that may be touched from `self`'s position, or -1 when that is unknown. */
Py_ssize_t pointer_reach(const Pointer *self);
void pointer_dealloc(PyObject *self);
int pointer_traverse(PyObject *self, visitproc visit, void *arg);
int pointer_clear(PyObject *self);
void pointer_finalize(PyObject *self);
int objects_ready(void);

/* ---- pointer.c, elements.c, bulk.c, casts.c, lifetime.c, repr.c: the methods of Pointer ---- */

void pointer_fill_slots(PyHeapTypeObject *heap);
Py_ssize_t pointer_length(PyObject *self);
PyObject *pointer_subscript(PyObject *self, PyObject *key);
int pointer_assign_subscript(PyObject *self, PyObject *key, PyObject *value);
PyObject *pointer_iterate(PyObject *self);
PyObject *pointer_moved(Pointer *self, Py_ssize_t count);
int elements_ready(void);
/* Writes a sequence or a buffer over the start of `self`. Gives how many elements it had. */
Py_ssize_t elements_assign(Pointer *self, PyObject *values, bool exact, const char *subject);
int bytes_copy(Pointer *destination, char *to, Pointer *source, const char *from, Py_ssize_t size);
int parse_byte(PyObject *object, void *result); /* for "O&": an int from -128 to 255 */
PyObject *pointer_put(Pointer *self, PyObject *source);
PyObject *pointer_fill(Pointer *self, PyObject *byte);
PyObject *pointer_zero(Pointer *self, PyObject *unused);
PyObject *pointer_copy(Pointer *self, PyObject *unused);
PyObject *pointer_string(Pointer *self, PyObject *unused);
PyObject *pointer_from_pointer(PyTypeObject *type, PyObject *source);
PyObject *pointer_from_address(PyTypeObject *type, PyObject *address);
PyObject *pointer_from_buffer(PyTypeObject *type, PyObject *buffer);
PyObject *pointer_get_pointer(Pointer *self, PyObject *args, PyObject *keywords);
PyObject *pointer_close(Pointer *self, PyObject *unused);
PyObject *pointer_deallocate(Pointer *self, PyObject *unused);
PyObject *pointer_disown(Pointer *self, PyObject *unused);
PyObject *pointer_with_deallocator(Pointer *self, PyObject *args, PyObject *keywords);
PyObject *pointer_get_deallocator(Pointer *self, void *unused);
PyObject *pointer_retain_reference(Pointer *self, PyObject *unused);
PyObject *pointer_release_reference(Pointer *self, PyObject *unused);
PyObject *pointer_repr(PyObject *self);

/* ---- construct.c ---- */

PyObject *pointer_new(PyTypeObject *type, PyObject *args, PyObject *keywords);
int pointer_init(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *pointer_vectorcall(PyObject *type, PyObject *const *args, size_t count, PyObject *names);
PyObject *pointer_new_array(PyTypeObject *type, PyObject *count);
/* Owned default elements. Like all that the runtime makes, they join no scope until announced. */
Pointer *array_new(Item *item, Py_ssize_t count);
Pointer *array_from(Item *item, PyObject *values, const char *subject);
Pointer *string_copy(Item *item, const char *text, Py_ssize_t size);

/* ---- buffer.c, format.c ---- */

int pointer_get_buffer(PyObject *self, Py_buffer *view, int flags);
void pointer_release_buffer(PyObject *self, Py_buffer *view);
PyObject *pointer_as_buffer(Pointer *self, PyObject *unused);
PyObject *pointer_as_byte_buffer(Pointer *self, PyObject *unused);
PyObject *pointer_as_array(Pointer *self, PyObject *args, PyObject *keywords);
const char *item_format(Item *item);
bool holds_objects(const char *format);
int buffer_holds(const Py_buffer *view, Item *item); /* 1 when its items are `item`s */

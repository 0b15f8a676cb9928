/* What the runtime works out about each type and signature. All of it lives for good. */
#pragma once
#include "native/native.h"

typedef struct Item Item;
typedef struct Class Class;
typedef struct Prepared Prepared;
typedef struct Pointer Pointer;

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
};

/* A type of item, as NumPy has them. */
typedef struct Dtype {
    const char *name, *format;
    char kind; /* b, i, u, f or c */
    int size;
} Dtype;

/* The items of one array, with every stride set. */
typedef struct Grid {
    const Dtype *dtype;
    Py_ssize_t count;
    FerruleItems items;
} Grid;

typedef struct Region {
    uintptr_t start, end;
} Region;

/* What an Array rule says of a class. */
typedef struct ArrayClass {
    Class *record;
    const FerruleArray *rule;
    const Dtype *dtype; /* NULL when it varies, or is no number */
    bool protects;      /* a const object's items are const */
    FerruleItems always;
} ArrayClass;

typedef enum Counts { COUNTS_NONE = -1, COUNTS_UNKNOWN, COUNTS_SOME } Counts;

struct Class {
    Item item;
    FerruleType type;
    FerruleClass *description;
    const FerruleLayout *layout; /* NULL when opaque */
    Module *module;
    struct Field *fields;
    PyObject *exception; /* the class that stands for it in its module, if it is thrown */
    struct TableClass *as_table; /* when rules call its function pointers: see call/tables.c */
    Class **derived;
    int derived_count;
    Table dynamic_types;       /* by virtual table */
    Py_ssize_t registered;     /* how many roots of this class root_at() finds */
    unsigned inline_units;     /* 0 when it does not fit inside a Pointer */
    unsigned long types_epoch; /* `dynamic_types` is stale once more classes are defined */
    Pointer *spares;           /* dropped instances with their storage, linked through `root` */
    int spare_room;            /* for how many more */
    FerruleFunction *maker; /* its constructors, when calling the class can only mean one of them */
    const FerruleHandle *counted_by; /* its Handle rule, or a base's, if that has `retain` */
    const ArrayClass *array; /* its own or a base's; may be NULL */
    bool pending;           /* its members are still to come */
    bool stays_pending;     /* they were asked for in vain */
    bool takes_arrays;      /* its own Array rule has `make` */
    bool converts;          /* it has an implicit constructor */
    bool has_conversions;   /* it or a base may have a conversion operator, or `operator->` */
    Counts counts;          /* of arrays, at any depth */
    unsigned meanings;      /* its flags and its bases', of which the FERRULE_OWN_ ones count */
};

typedef struct Field {
    const FerruleField *description;
    Class *record;
    Py_ssize_t offset; /* -1 when it is reached through `access` */
    PyGetSetDef definition;
    char *subject;
} Field;

typedef enum QuickKind {
    QUICK_NONE,
    QUICK_VOID,
    QUICK_INTEGER,
    QUICK_UNSIGNED, /* only for results */
    QUICK_DOUBLE,
    QUICK_FLOAT,
    QUICK_BOOL,
    QUICK_ENUM,
    QUICK_STRING,
    QUICK_POINTER,
    QUICK_RECORD, /* only for results */
    QUICK_TEXT,   /* a std::string */
    QUICK_COUNT,  /* set from the one argument that it counts */
} QuickKind;

/* How the commonest objects convert, with no Python code run and nothing to clean up. */
typedef struct Quick {
    QuickKind kind;
    unsigned refused; /* Pointer flags that need the general path */
    long long lowest, highest;
    PyTypeObject *python;
    Item *item;
    const struct FerruleStandard *text;
    short length; /* the QUICK_COUNT of its elements, or FERRULE_NONE */
    short tie;    /* the count that it is tied to, or FERRULE_NONE */
    int tie_unit; /* in bytes */
    enum { ARRAY_NOT_TAKEN, ARRAY_BY_VALUE, ARRAY_BY_CONST_REFERENCE } takes_array : 8;
    bool takes_bytes, takes_none, takes_buffer, gives_text;
} Quick;

enum { QUICK_PARAMETERS = 8, QUICK_TEXT_SIZE = 48, QUICK_ARRAY_SIZE = 96 };

typedef PyObject *(*Runner)(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *names, Prepared *prepared);

/* One way to run a signature, in the three forms in which it is entered. */
typedef struct Path {
    Runner run;
    FerruleEntry entry;    /* the function's `runtime` is the Prepared */
    FerruleMethod builtin; /* `self` is a Builtin */
} Path;

/* What the runtime works out about a signature, on its first use. */
struct Prepared {
    const struct Path *path;
    FerruleInvoke invoke;
    FerruleGuard guard; /* NULL when it cannot throw */
    const Py_ssize_t *live_callbacks;
    Py_ssize_t arity; /* how many arguments Python can pass */
    QuickKind result;
    Class *result_class; /* for QUICK_RECORD */
    int self_index;
    FerruleSignature *signature;
    Module *module;
    PyObject *refusal; /* the error of a deferred wrapper that cannot be made */
    bool linked;    /* it has its wrapper, and its symbol was found */
    bool plain;     /* every parameter is an argument or `self`, with no length or extent */
    bool checks;    /* see call/checks.c */
    bool only_ties; /* are checked */
    bool cleans_up; /* call_with_cleanup() can run it */
    bool transfers; /* it consumes, invalidates or destroys */
    bool keeps;     /* one parameter keeps another */
    bool pins;      /* outputs pin or borrow */
    int output_count;
    short *positions;    /* the parameter behind each argument */
    PyObject **names;    /* of the parameters, interned; made when keywords are first used */
    PyObject *callbacks; /* for a callback type: the live ones, by callable */
    struct Slot *spare_slots;
    atomic_long visitors;  /* the library's threads that are in such a callback, or entering one */
    atomic_long lingering; /* released ones that count as live until those threads have left */
    bool release_reported; /* a library's thread has called a released one, since the last release */
    PyObject *method_name; /* for an override */
    const FerrulePlace *place;
    Quick quick[];
};

typedef int (*AddClass)(PyObject *module, const char *name, const char *doc, Item *item);

/* How well an object suits a type. An overload's ranks are summed, and the lowest sum wins. */
enum {
    RANK_EXACT = 0,      /* add 1 or 2 to break a tie */
    RANK_PROMOTED = 8,   /* the same kind of value in another form: a tuple for a vector */
    RANK_CONVERTED = 32, /* another kind: an int for a double */
    RANK_IMPLICIT = 256, /* through a converting constructor */
    RANK_FAILS = 4096,   /* the right kind, but converting will raise, and say why */
    RANK_NONE = 1 << 20,
};

/* ---- item.c ---- */
extern PyTypeObject *PointerType;
extern Item *void_item, *byte_item, *unsigned_byte_item, *any_pointer_item;
Item *item_of(const FerruleType *type);
Item *item_pointed_at(const FerruleType *pointer); /* also for strings and arrays */
bool item_accepts(const Item *wanted, const Item *given); /* without converting the address */
int items_ready(PyObject *module, AddClass add_class); /* Pointer, IntPointer and their like */

/* ---- hierarchy.c ---- */
int class_distance(const Class *derived, const Class *base); /* -1 when it is no base */
void *class_upcast(const Class *derived, const Class *base, void *address);
Class *class_most_derived(Class *record, void **address);
int class_link_to_bases(Class *record);
/* Asks for the members of a pending class. 1 if it has got them, and 0 if nothing has changed. */
int record_complete(Class *record);
/* But not of NULL, or of a class with an Array rule, whose operators would then change. */
int record_complete_unasked(Class *record);

/* ---- array.c ---- */
const Dtype *dtype_sized(char kind, Py_ssize_t size);              /* may be NULL */
const Dtype *dtype_of_buffer(const Py_buffer *view, bool *swapped); /* likewise */
int array_class_define(Class *record);
int array_run(Class *record, FerruleInvoke operation, void *address, FerruleItems *items);
int array_describe(Class *record, void *address, Grid *grid);
Region grid_region(const Grid *grid); /* from its lowest byte to past its highest */

static inline bool regions_overlap(Region one, Region other) {
    return one.start < other.end && other.start < one.end;
}

/* ---- enum.c ---- */
int enum_create(FerruleEnum *description, PyObject *module_name);
PyTypeObject *enum_class(const FerruleEnum *description);
PyObject *enum_member(const FerruleEnum *description, FerruleValue value);
PyObject *enum_listed(const FerruleEnum *description, int index);

/* ---- format.c ---- */
const char *item_format(Item *item);
bool holds_objects(const char *format);
int buffer_holds(const Py_buffer *view, Item *item); /* 1 when its items are `item`s */

/* ---- values.c ---- */
Py_ssize_t value_size(const FerruleType *type);
Py_ssize_t value_alignment(const FerruleType *type);
int record_operate(Class *record, FerruleInvoke operation, void *address, void *source);
/* Moves the value at `source` over the live one at `address`. The caller destructs `source`. */
int standard_assign(const FerruleType *type, void *address, void *source);
/* Whether it is, or holds, something that cannot be copied out: such parts load as views. */
bool has_only_owner(const FerruleType *type);
int standard_refuse(const FerruleType *type); /* TypeError: Python cannot make one */
bool can_copy(const FerruleType *record);

static inline bool travels_by_address(const FerruleType *type) {
    return type->kind == FERRULE_RECORD || type->kind == FERRULE_ARRAY ||
           type->kind == FERRULE_STANDARD || type->kind == FERRULE_COMPLEX || type->size > 8;
}

static inline bool is_number(const FerruleType *type) {
    return type->kind >= FERRULE_BOOL && type->kind <= FERRULE_ENUM;
}

static inline bool gives_text(const FerruleType *type) {
    return type->kind == FERRULE_STRING || (type->flags & FERRULE_GIVES_TEXT);
}

static inline Class *class_of(const FerruleType *record) {
    return ((FerruleClass *)record->detail)->runtime;
}

/* These two never give NULL: where a module says nothing more, every member is zero. */
static inline const FerruleParameterExtra *parameter_extra(const Prepared *prepared, int index) {
    static const FerruleParameterExtra nothing;
    const FerruleParameterExtra *const *extras =
        SINCE(2, prepared->module, prepared->signature->parameter_extras);
    return extras && extras[index] ? extras[index] : &nothing;
}

static inline const FerruleFieldExtra *field_extra(const Field *field) {
    static const FerruleFieldExtra nothing;
    const Class *record = field->record;
    const FerruleFieldExtra *const *extras =
        SINCE(2, record->module, record->description->field_extras);
    return extras && extras[field - record->fields] ? extras[field - record->fields] : &nothing;
}

static inline Class *base_of(const Class *record, int index) {
    return record->description->bases[index].base->runtime;
}

ALWAYS_INLINE const FerruleStandard *standard_of(const FerruleType *type) { return type->detail; }

ALWAYS_INLINE bool has_shape(const FerruleType *type, FerruleShape shape) {
    return type->kind == FERRULE_STANDARD && standard_of(type)->shape == shape;
}

ALWAYS_INLINE int standard_run(const FerruleType *type, FerruleInvoke operation, void *address,
                               const void *first, uintptr_t second) {
    if (UNLIKELY(!operation)) return standard_refuse(type);
    FerruleValue values[] = {
        {.as_pointer = address}, {.as_pointer = (void *)first}, {.as_uint = second}};
    if (LIKELY(standard_of(type)->guard(operation, values, 2) == 0)) return 0;
    native_raise();
    return -1;
}

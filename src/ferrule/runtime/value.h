/* Conversions between Python objects and native values of any FerruleType. Part of runtime.h. */

/* How well an object suits a type. An overload's ranks are summed, and the lowest sum wins. */
enum {
    RANK_EXACT = 0,      /* add 1 or 2 to break a tie */
    RANK_PROMOTED = 8,   /* the same kind of value in another form: a tuple for a vector */
    RANK_CONVERTED = 32, /* another kind: an int for a double */
    RANK_IMPLICIT = 256, /* through a converting constructor */
    RANK_FAILS = 4096,   /* the right kind, but converting will raise, and say why */
    RANK_NONE = 1 << 20,
};

typedef enum Loading {
    LOAD_VIEW, /* records and arrays are views into `parent` */
    LOAD_COPY, /* the native value is left as it is */
    LOAD_MOVE, /* it is about to be destructed, so it may be moved from */
} Loading;

/* Where a native value came from, which decides what keeps the Python object valid. */
typedef struct Origin {
    Loading loading;
    bool constant;   /* views are read-only */
    bool frozen;     /* a field or a constant: containers load as tuple, frozenset, mappingproxy */
    Pointer *parent; /* pointers borrow from it; may be NULL */
    Call *call; /* the value is an output of this call, and pins as its rules say; may be NULL */
    const FerruleHandle *handle; /* pointers are owned, and freed so; may be NULL */
    const struct Stored *stored; /* what Python put in this container; may be NULL */
} Origin;

/* ---- value.c: values in memory, of every kind ---- */

Py_ssize_t value_size(const FerruleType *type);
Py_ssize_t value_alignment(const FerruleType *type);
/* Never raises. `implicit` allows one converting constructor. */
int value_rank(const FerruleType *type, PyObject *object, bool implicit);
/* Into raw storage, which is left raw on failure. What the value points at is held by `call`. */
int value_construct(Call *call, const FerruleType *type, PyObject *object, void *address);
int value_construct_default(const FerruleType *type, void *address);
void value_destruct(const FerruleType *type, void *address);
PyObject *value_load(const FerruleType *type, void *address, const Origin *origin);

/* The same, for values as they travel in a FerruleValue. */
bool travels_by_address(const FerruleType *type);
int value_pass(Call *call, const FerruleType *type, PyObject *object, FerruleValue *value);
PyObject *value_receive(const FerruleType *type, FerruleValue *value, const Origin *origin);

/* ---- store.c: values inside a Pointer, whose root keeps what they point at ---- */

/* `owner` is checked again after converting, which can run any Python code. It may be NULL. */
int value_store(Pointer *owner, const FerruleType *type, char *address, PyObject *object,
                const char *subject, Py_ssize_t *count);
Py_ssize_t array_store(Pointer *array, PyObject *object, const char *subject); /* gives the count */
/* Pins what `call` holds in the name of the field at `address`. `stored` describes its value. */
int pin_held(Call *call, Pointer *holder, char *address, const Pin *stored);
/* Reads a pointer: one that Python stored borrows from what it was given. */
PyObject *stored_pointer_load(Pointer *owner, const FerruleType *type, char *address);

/* ---- number.c: bools, integers, floats, complex numbers and enums ---- */

static inline bool is_number(const FerruleType *type) {
    return type->kind >= FERRULE_BOOL && type->kind <= FERRULE_ENUM;
}

int number_rank(const FerruleType *type, PyObject *object);
int number_pass(Call *call, const FerruleType *type, PyObject *object, FerruleValue *value);
int number_construct(Call *call, const FerruleType *type, PyObject *object, void *address);
PyObject *number_receive(const FerruleType *type, FerruleValue value);
PyObject *number_load(const FerruleType *type, const void *address);
FerruleValue number_read(const FerruleType *type, const void *address); /* of up to 8 bytes */
void number_write(const FerruleType *type, FerruleValue value, void *address);
bool integer_fits(const FerruleType *type, int bits, FerruleValue value, bool negative);

/* ---- enum.c ---- */

int enum_create(FerruleEnum *description, PyObject *module_name);
PyTypeObject *enum_class(const FerruleEnum *description);
PyObject *enum_member(const FerruleEnum *description, FerruleValue value);
PyObject *enum_listed(const FerruleEnum *description, int index);

/* ---- address.c: Python objects as pointers and references ---- */

int address_rank(const FerruleType *type, PyObject *object, bool implicit);
int address_pass(Call *call, const FerruleType *type, PyObject *object, void **address);
int array_pass(Call *call, Pointer *array, void **address); /* steals `array`, and takes NULL */
bool is_sequence(PyObject *object); /* of elements: not text, not a Pointer */

/* ---- text.c ---- */

static inline bool gives_text(const FerruleType *type) {
    return type->kind == FERRULE_STRING || (type->flags & FERRULE_GIVES_TEXT);
}

bool takes_narrow_text(const FerruleType *type);
bool is_path(PyObject *object);
/* The UTF-8 of a str or a path, or the contents of bytes: 1, or 0 for any other object. */
int text_of(Call *call, PyObject *object, const char **text, Py_ssize_t *size);
int c_string_rank(const FerruleType *type, PyObject *object);
int c_string_pass(Call *call, const FerruleType *type, PyObject *object,
                  void **address); /* 1 or 0 too */
/* `count` characters, or with -1 up to the NUL, but nothing from `end` on. */
PyObject *c_string_receive(const FerruleType *type, const char *address, Py_ssize_t count,
                           const char *end);

/* ---- result.c: native pointers as Python objects ---- */

/* None for null. A polymorphic record has its most derived class. */
PyObject *address_receive(const FerruleType *type, void *address, const Origin *origin);
/* The same with no owner, for root_own_holder(). A Python subclass instance comes back as itself.
 */
Pointer *record_wrap(Class *record, void *address, bool constant);
/* Gives a new pointer or record what `origin` says it must pin, borrow from or own. */
int origin_apply(const Origin *origin, Pointer *output, bool by_value);
/* Hands a newly constructed root to Python. Steals `made`. Both may be NULL. */
PyObject *record_publish(Pointer *made, const Origin *origin);
void pointer_bound(Pointer *self, Py_ssize_t count); /* narrows it to `count` elements */

/* ---- class.c, record.c ---- */

struct Class {
    Item item;
    FerruleType type;
    FerruleClass *description;
    const FerruleLayout *layout; /* NULL when opaque */
    Module *module;
    struct Field *fields;
    Class **derived;
    int derived_count;
    Table dynamic_types;       /* by virtual table */
    Py_ssize_t registered;     /* how many roots of this class root_at() finds */
    unsigned inline_units;     /* 0 when it does not fit inside a Pointer */
    unsigned long types_epoch; /* `dynamic_types` is stale once more classes are defined */
    Pointer *spares;           /* dropped instances with their storage, linked through `root` */
    int spare_room;            /* for how many more */
    FerruleFunction *maker; /* its constructors, when calling the class can only mean one of them */
    bool converts;          /* it has an implicit constructor */
};

static inline Class *class_of(const FerruleType *record) {
    return ((FerruleClass *)record->detail)->runtime;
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

int class_define(FerruleClass *description, Module *module);
int layouts_ready(PyObject *module);                         /* sizeof and offsetof */
int class_distance(const Class *derived, const Class *base); /* -1 when it is no base */
void *class_upcast(const Class *derived, const Class *base, void *address);
Class *class_most_derived(Class *record, void **address);
int record_rank(Class *record, PyObject *object, bool implicit);
/* The address of `object` as a `record`, held by `call`. */
int record_pass(Call *call, Class *record, PyObject *object, bool implicit, void **address);
int record_construct_default(Class *record, void *address);
int record_construct_copy(Class *record, void *address, void *source, bool move);
int record_assign(Class *record, void *address, void *source);
int record_operate(Class *record, FerruleInvoke operation, void *address, void *source);

/* ---- field.c ---- */

typedef struct Field {
    const FerruleField *description;
    Class *record;
    Py_ssize_t offset; /* -1 when it is reached through `access` */
    PyGetSetDef definition;
    char *subject;
} Field;

int fields_create(Class *record);
Field *field_find(Class *record, const char *name); /* in its bases too; NULL without raising */
PyObject *field_get(PyObject *self, void *field);
int field_assign(Pointer *self, Field *field, PyObject *value); /* const members too */
int fields_require_agreement(Pointer *self, Class *record); /* of arrays that share a length */
void field_read_count(const FerruleField *field, char *object, Py_ssize_t *count);

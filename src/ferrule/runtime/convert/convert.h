/* Conversions between Python objects and native values of any FerruleType. */
#pragma once
#include "arrays/arrays.h"

typedef enum Loading {
    LOAD_VIEW, /* records and arrays are views into `parent` */
    LOAD_COPY, /* the native value is left as it is */
    LOAD_MOVE, /* it is about to be destructed, so it may be moved from */
} Loading;

/* The roots that Python put in a container field, which its pointer elements borrow from. */
typedef struct Stored {
    Pointer **roots; /* strong references, by address */
    size_t count;
    Pointer *keeper; /* pins all that the field does, for copies of its elements; may be NULL */
} Stored;

/* Where a native value came from, which decides what keeps the Python object valid. */
typedef struct Origin {
    Loading loading;
    bool constant;   /* views are read-only */
    bool frozen;     /* a field or a constant: containers load as tuple, frozenset, mappingproxy */
    Pointer *parent; /* pointers borrow from it; may be NULL */
    Call *call; /* the value is an output of this call, and pins as its rules say; may be NULL */
    const FerruleHandle *handle; /* pointers are owned, and freed so; may be NULL */
    const struct Stored *stored; /* what Python put in this container; may be NULL */
    bool sealed;       /* C++ meant it to be changed in place, so its copy refuses changes */
    bool written_back; /* changes to its copy reach C++ */
} Origin;

/* ---- value.c ---- */
/* Never raises. `implicit` allows one converting constructor. */
int value_rank(const FerruleType *type, PyObject *object, bool implicit);
/* A rank compiles nothing, so it notes a pending class whose members might change it. */
typedef struct Doubts {
    Class *urgent;      /* a parameter's, whose constructor may convert a Python value */
    Class *last_resort; /* an argument's, or a parameter's that None or an object does not fit */
} Doubts;
extern __thread Doubts doubts;
/* As value_rank, after completing such classes if nothing takes `object` as it is. -1 on error. */
int settled_rank(const FerruleType *type, PyObject *object, bool implicit);
/* Into raw storage, which is left raw on failure. What the value points at is held by `call`. */
int value_construct(Call *call, const FerruleType *type, PyObject *object, void *address);
int value_construct_default(const FerruleType *type, void *address);
PyObject *value_load(const FerruleType *type, void *address, const Origin *origin);
/* The same, for values as they travel in a FerruleValue. */
int value_pass(Call *call, const FerruleType *type, PyObject *object, FerruleValue *value);
PyObject *value_receive(const FerruleType *type, FerruleValue *value, const Origin *origin);
/* A `type` made from `object` (by default when NULL), destructed when nothing needs it any more. */
void *call_temporary(Call *call, const FerruleType *type, PyObject *object);

/* ---- stand_in.c ---- */
/* The bound class or object behind an exception class or its instance. Anything else is its own.
 * They give borrowed references, and never raise. */
PyObject *native_class(PyObject *type);
PyObject *exception_object(PyObject *error);

static inline PyObject *native_object(PyObject *object) {
    return UNLIKELY(PyExceptionInstance_Check(object)) ? exception_object(object) : object;
}

/* ---- number.c ---- */
int number_rank(const FerruleType *type, PyObject *object);
int number_pass(Call *call, const FerruleType *type, PyObject *object, FerruleValue *value);
int number_construct(Call *call, const FerruleType *type, PyObject *object, void *address);
PyObject *number_load(const FerruleType *type, const void *address);
FerruleValue number_read(const FerruleType *type, const void *address); /* of up to 8 bytes */
void number_write(const FerruleType *type, FerruleValue value, void *address);
bool integer_fits(const FerruleType *type, int bits, FerruleValue value, bool negative);
void field_read_count(const FerruleField *field, char *object, Py_ssize_t *count);

/* ---- text.c ---- */
bool is_path(PyObject *object);
/* The UTF-8 of a str or a path, or the contents of bytes: 1, or 0 for any other object. */
int text_of(Call *call, PyObject *object, const char **text, Py_ssize_t *size);
/* `count` characters, or with -1 up to the NUL, but nothing from `end` on. */
PyObject *c_string_receive(const FerruleType *type, const char *address, Py_ssize_t count,
                           const char *end);

/* ---- address.c ---- */
int address_rank(const FerruleType *type, PyObject *object, bool implicit);
int address_pass(Call *call, const FerruleType *type, PyObject *object, void **address);

/* ---- container.c ---- */
/* For a writable reference or a pointer: whether `object` can take the callee's changes back. */
bool standard_can_write_back(const FerruleType *type, PyObject *object);

/* ---- null.c ---- */
extern PyObject *null_object; /* ferrule.NULL */
int null_ready(PyObject *module);
bool has_null(const FerruleType *type);
/* These two are for an object that is_null(), and a type that has_null(). */
int null_rank(const FerruleType *type, PyObject *object);
int null_check(Call *call, const FerruleType *type, PyObject *object);

static inline bool is_null(PyObject *object) {
    return object == Py_None || object == null_object;
}

/* ---- strict.c ---- */
bool pointer_is_strict(const Pointer *self);
/* `attempt` is what is being done, for the message. It passes any pointer that is not strict. */
int strict_require_array(Pointer *self, const char *attempt);

/* ---- stream.c ---- */
long long use_stream(PyObject *adapter, FerruleStreamAction action, char *data, long long count);

/* ---- record.c ---- */
/* A new reference to what `constructor` makes from `object`. */
PyObject *record_convert(Call *call, Prepared *constructor, PyObject *object);
/* The address of `object` as a `record`, held by `call`. */
int record_pass(Call *call, Class *record, PyObject *object, bool implicit, void **address);
int record_construct_default(Class *record, void *address);
int record_construct_copy(Class *record, void *address, void *source, bool move);

/* ---- result.c ---- */
/* None for null. A polymorphic record has its most derived class. */
PyObject *address_receive(const FerruleType *type, void *address, const Origin *origin);
/* The same with no owner. An instance of a Python subclass comes back as itself. */
Pointer *record_wrap(Class *record, void *address, bool constant);
/* Hands a newly constructed root to Python. Steals `made`. Both may be NULL. */
PyObject *record_publish(Pointer *made, const Origin *origin);
void pointer_bound(Pointer *self, Py_ssize_t count); /* narrows it to `count` elements */

/* ---- store.c ---- */
/* `owner` is checked again after converting, which can run any Python code. It may be NULL. */
int value_store(Pointer *owner, const FerruleType *type, char *address, PyObject *object,
                const char *subject, Py_ssize_t *count);
Py_ssize_t array_store(Pointer *array, PyObject *object, const char *subject); /* gives the count */
/* Pins what `call` holds in the name of the field at `address`. `stored` describes its value. */
int pin_held(Call *call, Pointer *holder, char *address, const Pin *stored);
/* Reads a pointer: one that Python stored borrows from what it was given. */
PyObject *stored_pointer_load(Pointer *owner, const FerruleType *type, char *address);

/* ---- elements.c ---- */
Py_ssize_t pointer_length(PyObject *self);
PyObject *pointer_subscript(PyObject *self, PyObject *key);
int pointer_assign_subscript(PyObject *self, PyObject *key, PyObject *value);
PyObject *pointer_iterate(PyObject *self);
PyObject *pointer_moved(Pointer *self, Py_ssize_t count);
extern PyTypeObject IteratorType;

/* ---- arrays.c ---- */
int bytes_copy(Pointer *destination, char *to, Pointer *source, const char *from, Py_ssize_t size);
PyObject *pointer_copy(Pointer *self, PyObject *unused);
/* Owned default elements. Like all that the runtime makes, they join no scope until announced. */
Pointer *array_new(Item *item, Py_ssize_t count);
Pointer *array_from(Item *item, PyObject *values, const char *subject);
Pointer *string_copy(Item *item, const char *text, Py_ssize_t size);
Py_ssize_t pointer_bytes(Pointer *self, const char *operation); /* ValueError if unknown */

/* ---- counts.c ---- */
Py_ssize_t pointer_extent(const Pointer *self); /* as pointer_reach(), but past a slice's limit */
bool tie_holds(FerruleTie tie, unsigned long long count, Py_ssize_t bytes, Py_ssize_t size);
Py_ssize_t row_bytes(Pointer *rows, Py_ssize_t index); /* behind one pointer of an array, or -1 */
extern bool some_field_has_length; /* by a rule, in any module */
bool counted_class(const FerruleParameter *parameter); /* it takes a struct that counts an array */
int counts_verify(Pointer *self, bool is_array);       /* ValueError; else only its first element */

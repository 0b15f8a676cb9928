/* What the files of this folder share: one Converter for each FerruleShape, and their tools. */
#pragma once
#include "standard.h"

/* As their namesakes in upward.h. `construct` makes the default value when `object` is NULL,
 * and then `call` may be NULL too. */
typedef struct Converter {
    int (*rank)(const FerruleType *type, PyObject *object, bool implicit);
    int (*construct)(Call *call, const FerruleType *type, PyObject *object, void *address);
    PyObject *(*load)(const FerruleType *type, void *address, const Origin *origin);
} Converter;

/* Room for one element on its way into a container. */
typedef struct Scratch {
    void *address;
    _Alignas(16) char bytes[128];
} Scratch;

/* What Python holds of a smart pointer or a std::function: see FerruleStandard.keep. */
typedef struct Holder {
    const FerruleStandard *standard;
    Module *module; /* whose code runs when it is dropped; may be NULL */
    void *kept;
    void (*before_drop)(void *context); /* may be NULL */
    void *context;
} Holder;

/* ---- converted.c ---- */
extern const Converter converted_converter;
int converted_write_back(const FerruleType *type, void *address, PyObject *object,
                         const Origin *origin);

/* ---- dispatch.c ---- */
/* Whether destructing it can run a destructor that has to be called without the GIL. */
bool standard_may_wait(const FerruleType *type);
/* `T *` for the first argument of a span or a smart pointer. It lives for good. */
const FerruleType *element_pointer(const FerruleType *type);

/* ---- elements.c ---- */
int scratch_open(Scratch *scratch, const FerruleType *type);
void scratch_close(Scratch *scratch);
/* By default when `object` is NULL. `index` is for the message, unless it is negative. */
int element_construct(Call *call, const FerruleType *type, PyObject *object, void *address,
                      Py_ssize_t index);
/* What views of elements borrow from: the field's object, or the call's first. May be NULL. */
Pointer *container_owner(const Origin *origin);
Pointer *part_lender(const Origin *origin); /* the same, for a view that is about to be made */
PyObject *element_load(const FerruleType *type, void *address, const Origin *origin);
PyObject *key_load(const FerruleType *type, void *address, const Origin *origin); /* hashable */
/* The worst rank among what iterating `items` gives. */
int elements_rank(const FerruleType *type, PyObject *items, bool implicit);
/* A tuple of the items, which no Python code can change, and which `call` keeps. Borrowed. */
PyObject *elements_snapshot(Call *call, const FerruleType *type, PyObject *items);
/* Converts each of a tuple's items, and gives it to the container's `insert`. */
int elements_insert(Call *call, const FerruleType *type, PyObject *items, void *address);
bool is_collection(PyObject *object); /* a sequence, a set, a dict's view or an iterator */

/* ---- holder.c ---- */
Holder *holder_new(const FerruleType *type, void *address);
void holder_free(void *holder);
Holder *holder_of(Pointer *self, FerruleShape shape); /* what owns its root, or NULL */
/* Runs an operation that may run the library's destructors, which may call Python. */
void owner_end(const FerruleStandard *standard, Module *module, FerruleInvoke end, void *address);
Module *owner_module(const FerruleType *type);
/* The target of a smart pointer, owned by a holder that is made from the one at `address`. */
PyObject *holder_load(const FerruleType *type, void *address, void *target, const Origin *origin);
int target_rank(const FerruleType *type, PyObject *object, bool implicit);
int target_pass(Call *call, const FerruleType *pointer, PyObject *object, void **target);
int target_refuse(Call *call, const FerruleType *pointer, PyObject *object);

/* ---- keyed.c ---- */
extern const Converter set_converter, map_converter;

/* ---- sequence.c ---- */
extern const Converter sequence_converter, fixed_converter, span_converter;

/* ---- shared.c ---- */
bool shared_is_lent(Pointer *root);

/* ---- span_view.c ---- */
PyObject *span_view(const FerruleType *type, void *address, const Origin *origin);
PyObject *span_unwrap(PyObject *object); /* a Span's Pointer, or else `object`; borrowed */

/* ---- text.c ---- */
extern const Converter text_converter, path_converter;

/* ---- time.c ---- */
extern const Converter duration_converter, time_point_converter;

/* ---- unique.c ---- */
extern const Converter unique_converter, shared_converter, callable_converter;
void unique_end_loan(const FerruleType *type, void *address);

/* ---- values.c ---- */
/* Makes a `type` from one value, of the type's argument `index`. */
int make_holding(Call *call, const FerruleType *type, Py_ssize_t index, PyObject *object,
                 void *address);
extern const Converter tuple_converter, optional_converter, variant_converter;
extern const Converter monostate_converter, complex_converter;

/* ---- watched.c ---- */
/* For the shared_ptr at `address`, whose control block pins `root`. When the result is dropped,
 * `root` keeps a share if a weak_ptr has been made by then. */
PyObject *watch_until_dropped(const FerruleType *type, Pointer *root, void *address);
Holder *watched_share(Pointer *root); /* that share, or NULL */

ALWAYS_INLINE int worse(int rank, int other) { return rank > other ? rank : other; }

ALWAYS_INLINE int standard_make(const FerruleType *type, void *address, const void *first,
                                uintptr_t second) {
    return standard_run(type, standard_of(type)->make, address, first, second);
}

/* Where a container finds the element that was constructed at `address`. */
static inline void *element_source(const FerruleType *type, void *address) {
    return type->flags & FERRULE_REFERENCE ? *(void **)address : address;
}

/* Whether a plain Python value can be copied to make the target. */
static inline bool is_boxable(const FerruleType *type, const FerruleType *pointer) {
    return !(standard_of(type)->flags & FERRULE_OF_ARRAY) &&
           (is_number(pointer->target) || pointer->target->kind == FERRULE_STANDARD);
}

/* ---- sealed.c ---- */
PyObject *container_seal(PyObject *container); /* steals it, and takes NULL or any other value */
bool container_is_sealed(PyObject *container);

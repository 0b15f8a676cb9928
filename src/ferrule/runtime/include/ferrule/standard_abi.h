/* How the runtime, which is C, builds and reads values of the C++ standard library.
 * Part of the contract in abi.h, and it grows in the same way. */
#ifndef FERRULE_STANDARD_ABI_H
#define FERRULE_STANDARD_ABI_H

#include "abi.h"

/* Beside each shape: what `make` finds in values[1] and values[2]; then what `view` gives.
 * Elements always travel by address, and those given to `make` or `insert` are moved from. */
typedef enum FerruleShape {
    FERRULE_TEXT,      /* characters, count; the same */
    FERRULE_TEXT_VIEW, /* likewise, with no copy */
    FERRULE_PATH,      /* likewise */
    /* vector, deque, list. Makes an empty one with room for values[2]. With FERRULE_BULK it has
     * that many elements instead: copies of values[1], or zeros when that is null. */
    FERRULE_SEQUENCE,
    FERRULE_FIXED, /* std::array. No `make`: `extent` elements lie at its address */
    /* And initializer_list: elements, count; the same. Since version 2, a type that has its element
     * as its `target` too loads as a view. */
    FERRULE_SPAN,
    FERRULE_SET,   /* makes an empty one */
    FERRULE_MAP,
    FERRULE_TUPLE,    /* and pair: an array of members; fills such an array */
    FERRULE_OPTIONAL, /* the value or null; the same */
    FERRULE_VARIANT,  /* the value, its index; the same, with index -1 when it has none */
    FERRULE_MONOSTATE, /* and nullptr_t */
    FERRULE_COMPLEX_NUMBER, /* no `make`: two parts lie at its address */
    FERRULE_DURATION,       /* a long double of ticks; writes one where `data` points */
    FERRULE_TIME_POINT,     /* likewise, from the Unix epoch */
    FERRULE_CALLABLE,       /* a FerruleCallback or null; that if it holds one, and 0 when empty */
    FERRULE_UNIQUE,         /* the pointer; the same. Without FERRULE_DELETES only null is made */
    /* The pointer, a FerruleSharing; the pointer, and the use count. Null needs no FerruleSharing. */
    FERRULE_SHARED_POINTER,
    /* A class with a Convert rule. The type's `target` is the class, and its one argument is what
     * Python sees, which `make` finds in values[1]. Since version 2. */
    FERRULE_CONVERTED,
} FerruleShape;

enum {
    FERRULE_CONTIGUOUS = 1 << 0,     /* `view` gives the elements; otherwise only their count */
    FERRULE_BULK = 1 << 1,           /* a vector of numbers, enums or pointers */
    FERRULE_CONST_ELEMENTS = 1 << 2, /* of a span or a smart pointer */
    FERRULE_WHOLE_TICKS = 1 << 3,
    FERRULE_DELETES = 1 << 4,         /* a unique_ptr with the default deleter, not of an array */
    FERRULE_VIRTUAL_DELETE = 1 << 5,  /* and that is right for a subclass too */
    FERRULE_OF_ARRAY = 1 << 6,        /* a smart pointer to T[] */
};

/* Who owns what a new shared_ptr points to. */
typedef struct FerruleSharing {
    const void *kept;              /* a share that `keep` made, which it joins; or else */
    void (*release)(void *context); /* runs once, when the last share goes or `make` fails */
    void *context;
} FerruleSharing;

/* `value` is null except in a map. Returns nonzero to stop. */
typedef int (*FerruleVisit)(void *context, void *element, void *value);

/* Each FerruleInvoke takes the object in values[0], runs through `guard`, and is null where the
 * shape has no use for it or the elements do not allow it. */
struct FerruleStandard {
    FerruleShape shape;
    unsigned flags;
    FerruleSize size;
    FerruleSize alignment;
    long long extent;                 /* of an array or a span; -1 when it varies */
    long long numerator, denominator; /* a tick, in seconds */
    FerruleGuard guard;
    FerruleInvoke make;
    FerruleInvoke insert;   /* values[1] is the element or key, and values[2] a map's value */
    FerruleInvoke assign;   /* moves values[1] into a live object */
    FerruleInvoke destruct; /* null when there is nothing to do */
    FerruleSize (*view)(void *object, void **data);
    int (*each)(void *object, FerruleVisit visit, void *context);
    /* Constructs, in `size` bytes, what Python holds of values[1]: a copy of a function, a
     * unique_ptr's successor, or a share that has the same type for every shared_ptr. */
    FerruleInvoke keep;
    FerruleInvoke drop;             /* ends what `keep` made */
    void *(*detach)(void *object);  /* unique_ptr::release */
    FerruleInvoke allocate, release; /* with FERRULE_DELETES: raw storage for one element */
    /* For enable_shared_from_this: makes one more share of `target`, or gives 0 if it has none. */
    int (*join)(void *object, void *target);
    /* Of a share that `keep` made. Unless `watched` is null, sets it to whether a weak_ptr exists. */
    long (*count_owners)(const void *kept, int *watched);
    /* The `context` of a shared_ptr that was made with this `release`, or null. */
    void *(*context)(void *object, void (*release)(void *context));
    /* Since version 2, and read only for FERRULE_CONVERTED. */
    FerruleInvoke get; /* constructs what Python sees of the object in values[1] */
};

#endif

/* How the runtime reads and makes a class that an Array rule names.
 * Part of the contract in abi.h since version 2, and it grows in the same way. */
#ifndef FERRULE_ARRAY_ABI_H
#define FERRULE_ARRAY_ABI_H

#include "abi.h"

enum { FERRULE_MAX_RANK = 64 };

/* Where an array's items are. Frozen. */
typedef struct FerruleItems {
    void *data;
    int rank;
    int stride_count; /* -1 for C order */
    int is_const;
    short has_destructor;
    short destructs_quietly; /* it is public, and cannot throw */
    char dtype[16]; /* NumPy's name for an item; empty if it has none */
    __PTRDIFF_TYPE__ shape[FERRULE_MAX_RANK];
    __PTRDIFF_TYPE__ strides[FERRULE_MAX_RANK]; /* in items */
} FerruleItems;

enum {
    FERRULE_COPIES_SHARE = 1 << 0,  /* a copy of the object keeps its items alive */
    FERRULE_TAKES_STRIDES = 1 << 1, /* `make` reads them; otherwise it needs its own order */
    FERRULE_DTYPE_VARIES = 1 << 2,
};

/* Each may throw, and finds a FerruleItems in values[2]. */
struct FerruleArray {
    unsigned flags;
    FerruleInvoke describe; /* the object in values[1] */
    FerruleInvoke foresee;  /* as that, for every object: a rank, extent or stride that varies is -1 */
    FerruleInvoke protects; /* gives whether a const object's items are const; may be null */
    FerruleInvoke make;     /* constructs an object in values[0]; may be null */
};

#endif

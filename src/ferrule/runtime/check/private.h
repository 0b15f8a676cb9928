/* What only the files of this folder share. The words that they use:
 *
 * block   One allocation. All that native code allocates comes from heap.c, which remembers it.
 * paged   A block with pages of its own, so that touching it once it is freed is a fault. Those of
 *         Python also end at a guard page. The other blocks are packed, which is far cheaper.
 * mirror  A paged copy of a Python buffer, which the library gets in its place.
 * site    One native function, as called from one place in Python.
 * watch   One call in flight. */
#pragma once
#include "check.h"

typedef struct Site {
    PyObject *code; /* or NULL */
    int instruction;
    const void *callee;
    struct Site *next; /* with the same hash */
    Py_ssize_t credit; /* see site_spend() */
    bool frees;        /* Ferrule makes this call, to free what Python owns */
    char *json;
} Site;

/* A call, and the parameter by which it got a block or gave it (or FERRULE_RESULT, FERRULE_NONE). */
typedef struct Use {
    Site *site;
    short parameter;
    short keeper; /* of one that it got: where it was seen to store the address */
} Use;

typedef struct Block {
    char *start; /* NULL until its slot is first used */
    size_t size;
    struct Block *next; /* among the freed ones, or those still to be scanned */
    uint64_t call;      /* the number of the watch that allocated it, or 0 */
    Use made;           /* it was a new result of this call */
    Use given;          /* the last call that returned it */
    Use lent, first_lent;
    Use freed;
    union {
        PyObject *holder;      /* a weak reference to the Pointer that `made` gave */
        struct Mirror *mirror; /* with `is_mirror` */
    };
    bool is_freed, is_paged, is_mirror;
    bool is_pythons;    /* Python allocated it */
    bool is_owned;      /* Python will free it */
    bool is_terminated; /* its last byte is a hidden NUL */
    bool is_open;       /* it is paged, and its pages can be touched */
    bool made_from_object;    /* the call that made it was given another object */
    bool freed_with_argument; /* the call that freed it also freed one of its arguments */
    unsigned char mark;       /* only during the search for leaks */
} Block;

enum { NEW_BLOCKS = 16 };

typedef struct Watch {
    Site *site;
    uint64_t number;
    Call *call; /* NULL when Ferrule makes the call by itself */
    const FerruleSignature *signature; /* NULL for a constructor or destructor that Ferrule runs */
    FerruleValue *values;
    int count;
    bool allocates_for_python;
    int paged_count, freed_count;
    Block *paged[NEW_BLOCKS], *freed[NEW_BLOCKS];
} Watch;

/* ---- heap.c ---- none of it needs the GIL */
typedef enum Placement { PACKED, PAGED, GUARDED /* paged, and ends at a guard page */ } Placement;
bool heap_ready(Addresses *extent);
Block *heap_take(size_t size, size_t alignment, Placement placement, bool zeroed); /* or NULL */
void heap_give_back(Block *block);
bool heap_resize(Block *block, size_t size);
Block *block_at(const void *address); /* in whose slot that lies, or NULL */
bool block_open(Block *block, bool usable);
void blocks_visit(void (*visit)(Block *));
void heap_lock(void);
void heap_unlock(void);

static inline bool block_holds(const Block *block, const void *address) {
    return (size_t)((const char *)address - block->start) <= block->size;
}

/* ---- sites.c ---- */
Site *site_here(const Prepared *prepared, const Class *record, bool frees); /* never fails */
bool site_spend(Site *site, size_t bytes); /* whether it can afford to page that many */

/* ---- log.c ---- none of it needs the GIL, or allocates */
typedef struct Event {
    const char *kind;
    Use at;
    const Block *block; /* or NULL */
    const Watch *watch; /* or NULL */
    bool is_fatal;
} Event;

void log_open(const char *path);
void log_event(Event event);
void log_counts(void);
void log_forget(void); /* after a fork */

/* ---- calls.c ---- */
extern __thread Watch *current_watch __attribute__((tls_model("initial-exec")));
extern uint64_t calls_watched;
extern const Watcher call_watcher;
Use watch_use(const Watch *watch, const Block *block); /* `watch` may be NULL */

static inline bool is_address(const FerruleType *type) {
    return type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING;
}

/* ---- mirrors.c ---- */
typedef struct Mirror Mirror;
void mirrors_ready(void);
Mirror *mirror_begin(Watch *watch, int index); /* changes that argument, unless it gives NULL */
void mirror_restore(const Mirror *mirror, void **address); /* if that points into it */
void mirror_end(Mirror *mirror);
void mirrors_exchange(void); /* whenever control passes between Python and native code */
bool mirror_wake(Block *block); /* from a fault: false if its buffer is gone */

/* ---- leaks.c ---- */
void leaks_report(uint64_t after_call);

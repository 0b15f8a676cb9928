/* All that depends on Linux or on the processor. Nothing here uses Python. */
#pragma once
#include <stdbool.h>

#include "include/ferrule/needs_abi.h"
#include "preload.h"

/* Calling a slot's address sets `entered_slot` and jumps to `thunk`, with the arguments intact. */
typedef struct Slot {
    void (*thunk)(void);
    void *callback; /* NULL once it is released */
    void *type;
    struct Slot *next_spare;
} Slot;

/* ---- function_addresses.c ---- */
extern __thread Slot *entered_slot __attribute__((tls_model("initial-exec")));
void slots_ready(void); /* a failure is left for slot_new() to report */
/* One thread at a time. Slots are never freed. */
Slot *slot_new(void); /* NULL with errno set */
void *slot_address(const Slot *slot);
Slot *slot_at(const void *address); /* NULL for any other function */

/* ---- libc.c ---- */
void *library_holding(const void *address); /* a handle of the loader's */
bool library_has_symbol(void *library, const char *symbol);
void *library_symbol(void *library, const char *symbol); /* or NULL */
bool heap_trim(void); /* whether any free memory went back to the system */

/* ---- binding.c ---- */
/* The loader prefers the C library's functions to their namesakes in anything that is loaded later.
 * This gives a module and its libraries their own, as a C program would. False without memory. */
bool library_prefer_own_functions(void *library);
/* `*lacking` stays NULL, or becomes a list that ends with NULL. False without memory. */
bool library_find_lacking(void *library, const FerruleNeed ***lacking);
/* The loader gives libraries the module's copy of an inline function, which may call what an older
 * library lacks. False without memory. */
bool library_keep_own_inline_functions(void *library);

/* ---- watching.c ---- */
typedef struct Addresses {
    char *low, *high;
} Addresses;

static inline bool extent_holds(Addresses extent, const void *address) {
    return (const char *)address >= extent.low && (const char *)address < extent.high;
}

void *pages_reserve(size_t size, bool usable); /* zeros, which cost nothing until touched; or NULL */
bool pages_allow(void *start, size_t size, bool usable);
void pages_discard(void *start, size_t size);
bool preload_find(void); /* whether `ferrule check` has put its library in this process */
/* `explain` sees every fault first. If it gives true, the access is repeated. */
void preload_attach(const Heap *heap, bool (*explain)(char *address));
Addresses file_extent(const void *inside); /* of the program or the library that holds this */
void globals_visit(void (*visit)(Addresses)); /* of every other file, with this thread's own */

/* ---- stacks.c ---- */
void stack_bounds(char **low, char **high); /* of this thread; both NULL when unknown */
bool is_main_thread(void);
/* While a JumpWatch on the stack is set, a longjmp past it first runs `action`, where the C library
 * allows that. So does the end of the thread. Watches are taken away in reverse order. */
typedef struct JumpWatch {
    void *words[4];
} JumpWatch;
void jump_watch(JumpWatch *watch, void (*action)(void *), void *argument);
void jump_unwatch(JumpWatch *watch);

/* All that depends on Linux or on the processor. Nothing here uses Python. */
#pragma once
#include <stdbool.h>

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
/* `*library` starts as NULL, and remembers the shared object that holds the address `inside`. */
bool library_has_symbol(void **library, const void *inside, const char *symbol);
void *library_symbol(void **library, const void *inside, const char *symbol); /* or NULL */
bool heap_trim(void); /* whether any free memory went back to the system */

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

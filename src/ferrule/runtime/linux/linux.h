/* All that depends on Linux or on the processor. Nothing here uses Python. */
#pragma once
#include <stdbool.h>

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

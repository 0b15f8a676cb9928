/* Any number of distinct function addresses, each of which says which one was called. */
#ifndef FERRULE_TRAMPOLINE_H
#define FERRULE_TRAMPOLINE_H

/* Calling a slot's address sets `entered_slot` and jumps to `thunk`, with the arguments intact. */
typedef struct Slot {
    void (*thunk)(void);
    void *callback; /* NULL once it is released */
    void *type;
    struct Slot *next_spare;
} Slot;

extern __thread Slot *entered_slot __attribute__((tls_model("initial-exec")));

/* One thread at a time. Slots are never freed. */
Slot *slot_new(void); /* NULL with errno set */
void *slot_address(const Slot *slot);
Slot *slot_at(const void *address); /* NULL for any other function */

#endif

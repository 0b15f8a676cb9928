/* What the runtime shares with check/linux/preload.c, the library that `ferrule check` preloads to
 * stand in for malloc. Until the runtime fills this in, every call goes to the C library. */
#pragma once
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Heap {
    char *low, *high; /* every block lies in between */
    /* NULL leaves the request to the C library. `caller` is the code that asked. */
    void *(*allocate)(size_t size, size_t alignment, bool zeroed, const void *caller);
    bool (*resize)(void *block, size_t size); /* in place, if it can */
    void (*release)(void *block);
    size_t (*size_of)(void *block);
} Heap;

typedef struct Preload {
    const Heap *heap;
    /* Once set, the handler of SIGSEGV stays, and sigaction() reads and writes `program_handler`. */
    bool holds_faults;
    struct sigaction program_handler;
} Preload;

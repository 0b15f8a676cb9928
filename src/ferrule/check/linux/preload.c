/* Stands in for malloc in a program under `ferrule check`, and in every process that it starts. */
#define _GNU_SOURCE
#include "../../runtime/linux/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void *);
int __sigaction(int, const struct sigaction *, struct sigaction *);

Preload ferrule_preload;

#define CALLER __builtin_return_address(0)
enum { USUAL_ALIGNMENT = 16 };

static const Heap *current_heap(void) {
    return __atomic_load_n(&ferrule_preload.heap, __ATOMIC_ACQUIRE);
}

static const Heap *heap_of(void *block) {
    const Heap *heap = current_heap();
    return heap && (char *)block >= heap->low && (char *)block < heap->high ? heap : NULL;
}

static void *allocate(size_t size, size_t alignment, bool zeroed, const void *caller) {
    const Heap *heap = current_heap();
    void *block = heap ? heap->allocate(size, alignment, zeroed, caller) : NULL;
    if (block) return block;
    if (alignment > USUAL_ALIGNMENT) return __libc_memalign(alignment, size);
    return zeroed ? __libc_calloc(size, 1) : __libc_malloc(size);
}

void *malloc(size_t size) {
    return allocate(size, USUAL_ALIGNMENT, false, CALLER);
}

void *calloc(size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size)) return errno = ENOMEM, NULL;
    return allocate(size, USUAL_ALIGNMENT, true, CALLER);
}

void *memalign(size_t alignment, size_t size) {
    return allocate(size, alignment, false, CALLER);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return allocate(size, alignment, false, CALLER);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1))) return EINVAL;
    void *block = allocate(size, alignment, false, CALLER);
    if (block) *result = block;
    return block ? 0 : ENOMEM;
}

void free(void *block) {
    const Heap *heap = heap_of(block);
    if (heap) heap->release(block);
    else __libc_free(block);
}

void *realloc(void *block, size_t size) {
    if (!block) return allocate(size, USUAL_ALIGNMENT, false, CALLER);
    const Heap *heap = heap_of(block);
    if (!heap) return __libc_realloc(block, size);
    if (!size) return heap->release(block), NULL;
    if (heap->resize(block, size)) return block;
    void *moved = allocate(size, USUAL_ALIGNMENT, false, CALLER);
    if (!moved) return NULL;
    size_t old_size = heap->size_of(block);
    memcpy(moved, block, old_size < size ? old_size : size);
    heap->release(block);
    return moved;
}

size_t malloc_usable_size(void *block) {
    static size_t (*usual)(void *);
    const Heap *heap = heap_of(block);
    if (heap) return heap->size_of(block);
    if (!usual) usual = (size_t(*)(void *))dlsym(RTLD_NEXT, "malloc_usable_size");
    return usual(block);
}

/* Python's faulthandler, which pytest turns on, would otherwise see every fault first. */
int sigaction(int number, const struct sigaction *wanted, struct sigaction *former) {
    if (number != SIGSEGV || !ferrule_preload.holds_faults)
        return __sigaction(number, wanted, former);
    struct sigaction before = ferrule_preload.program_handler;
    if (wanted) ferrule_preload.program_handler = *wanted;
    if (former) *former = before;
    return 0;
}

sighandler_t signal(int number, sighandler_t handler) {
    static sighandler_t (*usual)(int, sighandler_t);
    if (number != SIGSEGV) {
        if (!usual) usual = (sighandler_t(*)(int, sighandler_t))dlsym(RTLD_NEXT, "signal");
        return usual(number, handler);
    }
    struct sigaction wanted = {.sa_handler = handler, .sa_flags = SA_RESTART}, former;
    return sigaction(number, &wanted, &former) ? SIG_ERR : former.sa_handler;
}

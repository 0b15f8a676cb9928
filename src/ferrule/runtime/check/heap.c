/* The allocator behind malloc. Each size has a region of equal slots, so that any address leads to
 * its block at once. A freed slot waits in a queue, which keeps its history for a while. */
#include "private.h"

enum { SMALLEST = 5, LARGEST = 30, REGION = 31 }; /* as powers of two */
enum { SIZES = LARGEST - SMALLEST + 1, MOST_SLOTS = 1 << 24 };
/* Linux gives a process 65,530 mappings, and each paged block takes two. */
enum { MOST_PAGED = 6000, MOST_GUARDED = 10000 };
enum { PACKED_QUEUE_BYTES = 1 << 19, PAGED_QUEUE_BYTES = 1 << 25, DISCARDED_FROM = 1 << 22 };
/* Some libraries read a little past their own blocks, which is no business of a rule. */
enum { SLACK = 64 };

typedef struct SizeRegion {
    Block *blocks, *oldest, *newest;
    size_t used, waiting;
} SizeRegion;

static size_t page_size;
static char *base;
static SizeRegion regions[2 * SIZES]; /* the packed ones, then the paged */
static size_t paged_count, guarded_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void heap_lock(void) {
    pthread_mutex_lock(&lock);
}

void heap_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static int shift_of(size_t region) {
    return SMALLEST + region % SIZES;
}

static size_t slots_in(size_t region) {
    return Py_MIN((size_t)1 << (REGION - shift_of(region)), (size_t)MOST_SLOTS);
}

static size_t region_of(const void *address) {
    return ((uintptr_t)address - (uintptr_t)base) >> REGION;
}

bool heap_ready(Addresses *extent) {
    size_t half = (size_t)SIZES << REGION;
    page_size = sysconf(_SC_PAGESIZE);
    if (!(base = pages_reserve(2 * half, false)) || !pages_allow(base, half, true)) return false;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(regions); i++)
        if (!(regions[i].blocks = pages_reserve(slots_in(i) * sizeof(Block), true))) return false;
    *extent = (Addresses){base, base + 2 * half};
    return true;
}

Block *block_at(const void *address) {
    size_t region = region_of(address);
    if (region >= Py_ARRAY_LENGTH(regions)) return NULL;
    size_t slot = ((const char *)address - base - (region << REGION)) >> shift_of(region);
    Block *block = slot < regions[region].used ? &regions[region].blocks[slot] : NULL;
    return block && block->start ? block : NULL;
}

static size_t whole_pages(size_t size) {
    return (size + page_size - 1) & -page_size;
}

static char *first_page(const Block *block) {
    return (char *)((uintptr_t)block->start & -page_size);
}

static size_t pages_size(const Block *block) {
    return whole_pages(block->start - first_page(block) + block->size +
                       (block->is_pythons ? 0 : SLACK));
}

bool block_open(Block *block, bool usable) {
    if (!block->is_paged || block->is_open == usable) return true;
    block->is_open = usable;
    if (pages_allow(first_page(block), pages_size(block), usable)) return true;
    block->is_open = !usable;
    return false;
}

static Block *free_slot(size_t index, bool *is_new) {
    SizeRegion *region = &regions[index];
    size_t delay = (index < SIZES ? PACKED_QUEUE_BYTES : PAGED_QUEUE_BYTES) >> shift_of(index);
    bool has_room = region->used < slots_in(index);
    *is_new = has_room && region->waiting <= Py_MAX(delay, 1);
    if (*is_new) return &region->blocks[region->used++];
    Block *block = region->oldest;
    if (!block) return NULL;
    region->oldest = block->next;
    region->waiting--;
    return block;
}

Block *heap_take(size_t size, size_t alignment, Placement placement, bool zeroed) {
    if (size >> LARGEST || alignment > page_size || (alignment & (alignment - 1))) return NULL;
    /* The address just past a block is never in the next slot. */
    size_t span = placement == PACKED ? Py_MAX(size + 1, alignment)
                  : placement == PAGED ? whole_pages(size + SLACK) + page_size
                                       : whole_pages(size) + page_size;
    int shift = span <= 1 << SMALLEST ? SMALLEST : 64 - __builtin_clzll(span - 1);
    if (shift > LARGEST) return NULL;
    size_t index = shift - SMALLEST + (placement == PACKED ? 0 : SIZES);
    bool is_new = false;
    heap_lock();
    bool is_full = (placement == PAGED && paged_count >= MOST_PAGED) ||
                   (placement == GUARDED && guarded_count >= MOST_GUARDED);
    Block *block = is_full ? NULL : free_slot(index, &is_new);
    paged_count += block && placement == PAGED;
    guarded_count += block && placement == GUARDED;
    heap_unlock();
    if (!block) return NULL;

    char *start = base + (index << REGION) + ((size_t)(block - regions[index].blocks) << shift);
    if (placement == GUARDED) start += (whole_pages(size) - size) & -alignment;
    if (!is_new) block_open(block, false);
    PyObject *holder = block->is_mirror ? NULL : block->holder; /* dropping it needs the GIL */
    *block = (Block){.start = start, .size = size, .holder = holder,
                     .is_paged = placement != PACKED, .is_pythons = placement == GUARDED};
    if (!block_open(block, true)) return heap_give_back(block), NULL;
    /* An address that was left in the slot would hide a leak. */
    if (!is_new && (zeroed || size <= page_size)) memset(start, 0, size);
    return block;
}

void heap_give_back(Block *block) {
    block->is_freed = true;
    block_open(block, false);
    if (block->size >= DISCARDED_FROM) pages_discard(first_page(block), block->size & -page_size);
    SizeRegion *region = &regions[region_of(block->start)];
    heap_lock();
    if (block->is_paged) --*(block->is_pythons ? &guarded_count : &paged_count);
    block->next = NULL;
    *(region->waiting++ ? &region->newest->next : &region->oldest) = block;
    region->newest = block;
    heap_unlock();
}

bool heap_resize(Block *block, size_t size) {
    if (block->is_paged || size >> shift_of(region_of(block->start))) return false;
    block->size = size;
    return true;
}

void blocks_visit(void (*visit)(Block *)) {
    for (SizeRegion *region = regions; region < regions + Py_ARRAY_LENGTH(regions); region++)
        for (Block *block = region->blocks; block < region->blocks + region->used; block++)
            if (block->start && !block->is_freed) visit(block);
}

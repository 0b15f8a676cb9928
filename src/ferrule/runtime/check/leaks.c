/* At exit, finds the results that Python dropped and that nothing else points to. As in
 * LeakSanitizer, any word that looks like an address counts as one. */
#include "private.h"

enum { UNSEEN, UNDER_DROPPED, IN_USE, LEAKED, UNDER_LEAKED };

static uint64_t first_call;
static Block *pending;
static unsigned char marking;
static const Block *leader; /* the leak whose parts are being marked */

static bool is_held(const Block *block) {
    if (block->is_owned || block->is_pythons) return true;
    PyObject *pointer = block->holder && block->made.site ? PyObject_CallNoArgs(block->holder) : NULL;
    Py_XDECREF(pointer);
    return pointer && pointer != Py_None;
}

static bool is_dropped(const Block *block) {
    return block->made.site && block->call > first_call && !is_held(block);
}

static void mark(Block *block) {
    if (block->mark == LEAKED && block != leader) block->mark = UNDER_LEAKED;
    if (block->mark > UNDER_DROPPED || block->mark == marking) return;
    block->mark = marking;
    block->next = pending;
    pending = block;
}

static void mark_words(Addresses extent) {
    for (char **word = (char **)(((uintptr_t)extent.low + sizeof word - 1) & -sizeof word);
         (char *)(word + 1) <= extent.high; word++) {
        Block *block = block_at(*word);
        if (block && !block->is_freed && block_holds(block, *word)) mark(block);
    }
}

static void mark_pending(void) {
    while (pending) {
        Block *block = pending;
        pending = block->next;
        if (!block->is_mirror && (block->is_open || !block->is_paged))
            mark_words((Addresses){block->start, block->start + block->size});
    }
}

static void mark_if_dropped(Block *block) {
    if (is_dropped(block)) mark(block);
}

/* What no dropped result leads to is taken to be in use, since not every root can be seen. */
static void mark_if_in_use(Block *block) {
    if (block->mark == UNSEEN || is_held(block)) mark(block);
}

static void mark_if_leaked(Block *block) {
    if (block->mark != UNDER_DROPPED || !is_dropped(block)) return;
    leader = block;
    mark(block);
    block->mark = LEAKED;
    mark_pending();
}

/* A parent and its child may point at each other, and then the parent is the one to free. */
static void mark_parents_first(Block *block) {
    if (!block->made_from_object) mark_if_leaked(block);
}

static void report_if_leaked(Block *block) {
    if (block->mark == LEAKED)
        log_event((Event){"leak", block->made, &(Block){.size = block->size}, NULL, false});
}

void leaks_report(uint64_t after_call) {
    first_call = after_call;
    marking = UNDER_DROPPED;
    blocks_visit(mark_if_dropped);
    if (!pending) return;
    mark_pending();
    marking = IN_USE;
    blocks_visit(mark_if_in_use);
    globals_visit(mark_words);
    mark_pending();
    marking = UNDER_LEAKED;
    blocks_visit(mark_parents_first);
    blocks_visit(mark_if_leaked);
    blocks_visit(report_if_leaked);
}

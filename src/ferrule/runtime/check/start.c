/* Takes over malloc and faults in a process under `ferrule check`, and says what each one means. */
#include "private.h"

enum { NEAR_NULL = 1 << 16 }; /* Linux maps nothing below this */

static Addresses python_code;
static uint64_t calls_before_fork;
static atomic_bool is_frozen; /* while the search for leaks reads the heap */

/* Python's own objects stay with the C library: an address left in one would hide a leak. */
static void *allocate(size_t size, size_t alignment, bool zeroed, const void *caller) {
    Watch *watch = current_watch;
    if (extent_holds(python_code, caller) || is_frozen) return NULL;
    Block *block = NULL;
    if (watch && watch->paged_count < NEW_BLOCKS && site_spend(watch->site, size) &&
        (block = heap_take(size, watch->allocates_for_python && alignment <= 16 ? 1 : alignment,
                           watch->allocates_for_python ? GUARDED : PAGED, zeroed)))
        watch->paged[watch->paged_count++] = block;
    if (!block && !(block = heap_take(size, alignment, PACKED, zeroed))) return NULL;
    block->call = watch ? watch->number : 0;
    return block->start;
}

static void note_freeing(Watch *watch, Block *block) {
    bool python_knows = block->given.site || block->is_owned || block->is_pythons;
    block->freed = watch_use(watch, python_knows ? block : NULL);
    if (!watch || !python_knows) return;
    if (block->freed.parameter >= 0 && block->made.site && (!watch->site->frees || !block->is_owned))
        log_event((Event){"destructor", block->freed, &(Block){.made = block->made}, NULL, false});
    if (watch->freed_count < NEW_BLOCKS) watch->freed[watch->freed_count++] = block;
    else if (block->freed.parameter >= 0) watch->freed[NEW_BLOCKS - 1] = block;
    bool with_argument = false;
    for (int i = 0; i < watch->freed_count; i++) with_argument |= watch->freed[i]->freed.parameter >= 0;
    block->freed_with_argument = with_argument;
    for (int i = 0; i < watch->freed_count; i++) watch->freed[i]->freed_with_argument = with_argument;
}

/* The place in Python, when there is no native call to name. */
static Use use_now(const Block *block, bool frees) {
    if (current_watch || !Py_IsInitialized() || !PyGILState_Check())
        return watch_use(current_watch, block);
    return (Use){site_here(NULL, NULL, frees), FERRULE_NONE, FERRULE_NONE};
}

static void release(void *address) {
    Block *block = block_at(address);
    if (!block || block->start != address) {
        fputs("free(): invalid pointer\n", stderr);
        abort();
    }
    if (block->is_freed) {
        log_event((Event){"freed again", use_now(block, true), block, NULL, false});
    } else if (block->is_mirror) {
        log_event((Event){"freed buffer", use_now(block, true), block, NULL, false});
    } else if (!is_frozen) {
        note_freeing(current_watch, block);
        heap_give_back(block);
    }
}

static bool resize(void *address, size_t size) {
    Block *block = block_at(address);
    return block && !block->is_freed && !block->is_pythons && heap_resize(block, size);
}

static size_t size_of(void *address) {
    Block *block = block_at(address);
    return block ? block->size : 0;
}

/* Gives true only for a sleeping mirror, which is no error. After any other fault the process ends. */
static bool explain_fault(char *address) {
    Block *block = block_at(address);
    bool is_inside = block && address < block->start + block->size;
    if (is_inside && block->is_mirror && mirror_wake(block)) return true;
    const char *kind = "crash";
    if (block && (block->is_freed || is_inside)) kind = "touched freed";
    else if (block && block->is_pythons) kind = "overrun";
    else if ((uintptr_t)address < NEAR_NULL) kind = "null";
    log_event((Event){kind, block ? use_now(block, false) : watch_use(current_watch, NULL), block,
                      current_watch, true});
    return false;
}

static PyObject *finish(PyObject *self UNUSED, PyObject *unused UNUSED) {
    PyGC_Collect();
    is_frozen = true;
    heap_lock();
    leaks_report(calls_before_fork);
    heap_unlock();
    is_frozen = false;
    if (calls_watched > calls_before_fork) log_event((Event){.kind = "watched"});
    log_counts();
    Py_RETURN_NONE;
}

static void after_fork(void) {
    heap_unlock();
    log_forget();
    calls_before_fork = calls_watched;
}

int check_ready(void) {
    static Heap heap = {.allocate = allocate, .resize = resize, .release = release, .size_of = size_of};
    static PyMethodDef definition = {"finish_check", finish, METH_NOARGS, NULL};
    const char *log = getenv("FERRULE_CHECK_LOG");
    if (!log || watcher || !preload_find()) return 0;
    Addresses extent;
    if (!heap_ready(&extent) || !(log = strdup(log)))
        return fail_with(PyExc_MemoryError, "ferrule check cannot reserve its address space, of "
                                            "about 120 GiB: lift the limit of `ulimit -v`");
    heap.low = extent.low;
    heap.high = extent.high;
    python_code = file_extent(Py_GetVersion());
    log_open(log);
    mirrors_ready();
    pthread_atfork(heap_lock, heap_unlock, after_fork);
    preload_attach(&heap, explain_fault);
    watcher = &call_watcher;
    native_turns_stay_in_python(); /* with the GIL, which `ferrule check` turns on */
    Py_AtExit(log_counts);
    PyObject *result = python_call("atexit", "register", "(N)",
                                   PyCFunction_New(locked_method(&definition), NULL));
    Py_XDECREF(result);
    return result ? 0 : -1;
}

/* How a root comes to own memory, and what is known about that memory. */
#include "private.h"

const FerruleHandle delete_handle = {0};

static Table registry;

Root *root_details(Pointer *root) {
    if (LIKELY(root->details)) return root->details;
    Root *details = PyMem_Malloc(sizeof *details);
    if (!details) return (Root *)PyErr_NoMemory();
    *details = (Root){.bytes = -1, .buckets = &details->first_bucket, .bucket_count = 1};
    if (!PyObject_GC_IsTracked((PyObject *)root)) PyObject_GC_Track(root);
    return root->details = details;
}

Py_ssize_t root_bytes(const Pointer *root) {
    if (root->details && root->details->bytes >= 0) return root->details->bytes;
    return root->storage == STORAGE_NATIVE ? -1 : root->item->size;
}

char *root_end(const Pointer *root, const char *address) {
    Py_ssize_t bytes = root_bytes(root);
    bool inside = bytes >= 0 && (uintptr_t)address - (uintptr_t)root->address <= (size_t)bytes;
    return inside ? root->address + bytes : UNBOUNDED;
}

const FerruleLayout *root_layout(const Pointer *root) {
    const Class *record = root->item->record;
    return root->flags & ROOT_SUBCLASS ? record->description->subclass->layout : record->layout;
}

void root_count(Pointer *root) {
    if (root->flags & ROOT_COUNTED) return;
    Py_ssize_t bytes = Py_MAX(root_bytes(root), 0);
    root->flags |= ROOT_OWNED | ROOT_COUNTED;
    totals.count++;
    totals.bytes += bytes;
    /* Inline storage is part of a Python object, which tracemalloc has seen. */
    if (bytes && root->storage != STORAGE_INLINE &&
        PyTraceMalloc_Track(TRACE_DOMAIN, (uintptr_t)root->address, bytes) == 0)
        root->flags |= ROOT_TRACED;
}

void root_uncount(Pointer *root) {
    if (!(root->flags & ROOT_COUNTED)) return;
    if (root->flags & ROOT_TRACED) PyTraceMalloc_Untrack(TRACE_DOMAIN, (uintptr_t)root->address);
    root->flags &= ~(ROOT_COUNTED | ROOT_TRACED);
    totals.count--;
    totals.bytes -= Py_MAX(root_bytes(root), 0);
}

static int refuse_allocation(Py_ssize_t count, const Item *item) {
    PyErr_Format(PyExc_MemoryError, "cannot allocate %zd elements of %zd bytes", count, item->size);
    return -1;
}

int root_allocate(Pointer *root, Py_ssize_t count, Py_ssize_t extra_bytes, bool zeroed) {
    const Item *item = root->item;
    /* A hidden zero ends every array of characters or pointers, for functions that look for one. */
    Py_ssize_t terminator = item->record ? 0 : item->size, elements, bytes, total;
    if (UNLIKELY(watcher) && is_number(item->type) && item->size > 1)
        terminator = 0; /* it would hide a count that is one too large */
    if (__builtin_mul_overflow(count, item->size, &elements) ||
        __builtin_add_overflow(elements, extra_bytes, &bytes) ||
        __builtin_add_overflow(bytes, terminator, &total))
        return refuse_allocation(count, item);
    if (memory_reserve(bytes) < 0 || !root_details(root)) return -1;
    total = Py_MAX(total, 1);
    void *memory = UNLIKELY(watcher) ? watcher->allocate(total, item->alignment, terminator) : NULL;
    if (!memory && item->alignment <= (Py_ssize_t) _Alignof(max_align_t))
        memory = zeroed ? calloc(total, 1) : malloc(total);
    else if (!memory && posix_memalign(&memory, item->alignment, total) == 0)
        memset(memory, 0, total);
    if (!memory) return refuse_allocation(count, item);
    memset((char *)memory + bytes, 0, terminator);
    pointer_aim(root, memory, (char *)memory + elements);
    root->storage = STORAGE_MALLOC;
    root->details->bytes = bytes;
    root_count(root);
    return 0;
}

int root_allocate_record(Pointer *root, const FerruleLayout *layout) {
    root->single = true;
    if (!layout->allocate) return root_allocate(root, 1, 0, true);
    if (memory_reserve(layout->size) < 0) return -1;
    if (layout != root->item->record->layout) {
        if (!root_details(root)) return -1;
        root->details->bytes = layout->size;
    }
    FerruleValue memory = {0};
    FerruleGuard guard = root->item->record->module->description->guard;
    if (UNLIKELY(watcher) ? watcher->allocate_object(root->item->record, layout->allocate, &memory)
                          : guard(layout->allocate, &memory, 0)) {
        native_raise();
        return -1;
    }
    if (!memory.as_pointer) return refuse_allocation(1, root->item);
    pointer_aim(root, memory.as_pointer, (char *)memory.as_pointer + root->item->size);
    root->storage = STORAGE_NEW;
    root_count(root);
    return 0;
}

Pointer *record_allocate_new(Class *record) {
    Item *item = &record->item;
    if (UNLIKELY(!record->inline_units)) {
        if (item->opaque)
            return (Pointer *)PyErr_Format(PyExc_TypeError, "%s is opaque: its size is unknown",
                                           item->python->tp_name);
        Pointer *root = pointer_allocate(item->python, item, 0);
        if (root && root_allocate_record(root, record->layout) < 0) Py_CLEAR(root);
        return root;
    }
    if (memory_reserve(item->size) < 0) return NULL;
    Pointer *root = pointer_allocate(item->python, item, record->inline_units);
    if (UNLIKELY(!root)) return NULL;
    char *storage = (char *)(root + 1);
    record_clear_inline(root, record->inline_units);
    root->at = root->address = storage;
    root->end = root->stop = storage + item->size;
    root->storage = STORAGE_INLINE;
    root->flags = ROOT_OWNED | ROOT_COUNTED;
    totals.count++;
    totals.bytes += item->size;
    return root;
}

int root_own_handle(Pointer *root, const FerruleHandle *handle, void *address, Class *record) {
    Root *details = root_details(root);
    if (!details) return -1;
    details->handle = handle;
    details->owned = address;
    details->owned_as = record;
    root_count(root);
    return handle_remember_table(root) < 0 ? -1 : root_register(root);
}

int root_retain(Pointer *root) {
    Class *record = root->item->record;
    const FerruleHandle *handle = record->counted_by;
    Pointer *first = root_at(root->address);
    if (!root_details(root) || (first && pins_take_over(root, first) < 0) ||
        handle_run(&(FerruleHandle){.count = 1, .steps = &handle->retain}, 1, root->address,
                   record) < 0)
        return -1;
    root->details->is_retained = true;
    return root_own_handle(root, handle, root->address, record);
}

int root_own_holder(Pointer *root, void (*release)(void *), void *holder) {
    Root *details = root_details(root);
    if (!details) {
        release(holder);
        return -1;
    }
    details->release = release;
    details->owned = holder;
    root_count(root);
    return 0;
}

/* A library that counts references gives out one address many times. The first handle stands for
 * it. */
int root_register(Pointer *root) {
    if (!root->address || table_get(&registry, root->address)) return 0;
    if (table_set(&registry, root->address, root) < 0) return -1;
    root->flags |= ROOT_REGISTERED;
    if (root->item->record) root->item->record->registered++;
    return 0;
}

void root_unregister(Pointer *root) {
    if (!(root->flags & ROOT_REGISTERED)) return;
    root->flags &= ~ROOT_REGISTERED;
    table_remove(&registry, root->address);
    if (root->item->record) root->item->record->registered--;
}

Pointer *root_at(const void *address) {
    Pointer *root = table_get(&registry, address);
    return root && is_alive(root) ? root : NULL;
}

void root_keep(Pointer *root) {
    if (!(root->flags & ROOT_KEPT)) Py_INCREF(root);
    root->flags |= ROOT_KEPT;
}

void root_unkeep(Pointer *root) {
    if (!(root->flags & ROOT_KEPT)) return;
    root->flags &= ~ROOT_KEPT;
    Py_DECREF(root);
}

/* The life of a Pointer as a Python object: allocation, views, state checks and collection. */
#include "private.h"

/* Allocates a Pointer with inline storage behind it. No instance keeps this type. */
PyTypeObject Allocator = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.Allocator",
    .tp_basicsize = sizeof(Pointer),
    .tp_itemsize = INLINE_UNIT,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = pointer_traverse,
};

static struct Spares {
    Pointer *first;
    int count;
} spares[INLINE_UNITS + 1];

ALWAYS_INLINE Pointer *start_null(Pointer *self, Item *item, unsigned units) {
    self->at = self->end = self->address = self->stop = NULL;
    self->root = self;
    self->item = item;
    self->generation = self->flags = self->storage = 0;
    self->inline_units = units;
    self->single = self->strict = self->wide_text = false;
    self->busy = self->references = 0;
    self->details = NULL;
    self->weak_references = NULL;
    return self;
}

static NEVER_INLINE Pointer *allocate_afresh(PyTypeObject *type, Item *item, unsigned units) {
    bool bound = ((PointerClass *)type)->bound;
    Pointer *self = bound ? PyObject_GC_NewVar(Pointer, &Allocator, units)
                          : (Pointer *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    if (bound) Py_SET_TYPE(self, (PyTypeObject *)Py_NewRef(type));
    allow_weak_pointers(self);
    return start_null(self, item, units);
}

Pointer *pointer_allocate(PyTypeObject *type, Item *item, unsigned units) {
    Pointer *self = spares[units].first;
    if (UNLIKELY(!self || !((PointerClass *)type)->bound))
        return allocate_afresh(type, item, units);
    spares[units].first = self->root;
    spares[units].count--;
    Py_SET_TYPE(self, (PyTypeObject *)Py_NewRef(type));
    object_revive((PyObject *)self);
    return start_null(self, item, units);
}

void pointer_aim(Pointer *self, char *address, char *end) {
    if (!address) end = NULL;
    else if (end < address) end = address;
    else if (end != UNBOUNDED && end - address != self->item->size)
        end -= (end - address) % self->item->size;
    self->at = self->address = address;
    self->end = self->stop = end;
}

Pointer *pointer_foreign(Item *item, void *address, char *end) {
    Pointer *self = pointer_allocate(item->python, item, 0);
    if (self) pointer_aim(self, address, end);
    return self;
}

void pointer_borrow(Pointer *self, Pointer *root) {
    self->root = (Pointer *)Py_NewRef(root);
    self->generation = root->generation;
    if (!PyObject_GC_IsTracked((PyObject *)self)) PyObject_GC_Track(self);
    if (UNLIKELY(root->flags & ROOT_DEAD)) pointer_close_view(self);
}

Pointer *pointer_view(Pointer *parent, Item *item, void *address, char *end, unsigned flags) {
    /* Allocating can run the collector, and so any Python code: the parent may close meanwhile. */
    Pointer *root = parent ? (Pointer *)Py_NewRef(parent->root) : NULL;
    uint32_t generation = root ? root->generation : 0;
    Pointer *self = pointer_foreign(item, address, end);
    if (self) self->flags = flags;
    if (self && root) {
        pointer_borrow(self, root);
        self->generation = generation;
        self->strict = parent->strict;
    }
    Py_XDECREF(root);
    return self;
}

void pointer_close_view(Pointer *self) {
    Pointer *root = self->root;
    self->flags |= POINTER_CLOSED;
    self->end = NULL;
    self->root = self;
    if (root != self) Py_DECREF(root);
}

int pointer_require_open(Pointer *self) {
    if (LIKELY(!is_closed(self))) return 0;
    return fail_with(PyExc_ReferenceError, self->flags & POINTER_CLOSED ? "this %s is closed"
                     : "this %s is closed: what it was borrowed from was closed or invalidated",
                     Py_TYPE(self)->tp_name);
}

int pointer_require_address(Pointer *self) {
    if (pointer_require_open(self) < 0) return -1;
    if (LIKELY(self->at)) return 0;
    bool forgot = self->item->record && !((PointerClass *)Py_TYPE(self))->bound;
    return fail_with(PyExc_ValueError, "this %s is null%s", Py_TYPE(self)->tp_name,
                     forgot ? ": its __init__ must call super().__init__()" : "");
}

int pointer_require_element(Pointer *self) {
    if (LIKELY(is_usable(self))) return 0;
    if (pointer_require_address(self) < 0) return -1;
    if (is_usable(self)) return 0;
    return fail_with(PyExc_IndexError, "this %s has no element between its position and its limit",
                     Py_TYPE(self)->tp_name);
}

int pointer_require_writable(Pointer *self) {
    if (LIKELY(!(self->flags & POINTER_CONST))) return 0;
    return fail_with(PyExc_TypeError, "cannot write through a const %s", Py_TYPE(self)->tp_name);
}

Py_ssize_t pointer_reach(const Pointer *self) {
    if (!self->end) return 0;
    char *end = self->end == UNBOUNDED ? root_end(self->root, self->at) : self->end;
    if (end == UNBOUNDED && self->root->details) end = pinned_end(self->root, self->at);
    return end == UNBOUNDED ? -1 : end - self->at;
}

static NEVER_INLINE void discard(Pointer *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_Del(self);
    Py_DECREF(type);
}

ALWAYS_INLINE void recycle(Pointer *self) {
    PyTypeObject *type = Py_TYPE(self);
    struct Spares *list = &spares[self->inline_units];
    /* The collector's header remembers a finalizer, which would then not run for the next object.
     */
    if (LIKELY(list->count < SPARES && ((PointerClass *)type)->bound &&
               !(self->flags & ROOT_FINALIZED))) {
        self->root = list->first;
        list->first = self;
        list->count++;
        Py_DECREF(type);
    } else {
        discard(self);
    }
}

static NEVER_INLINE void dealloc_slowly(Pointer *self) {
    PyTypeObject *type = Py_TYPE(self);
    if (((PointerClass *)type)->bound && type->tp_finalize != pointer_finalize) { /* a mixin's */
        PyObject_GC_Track(self);
        if (PyObject_CallFinalizerFromDealloc((PyObject *)self) < 0) return;
        PyObject_GC_UnTrack(self);
        self->flags |= ROOT_FINALIZED;
    }
    root_unregister(self);
    Py_TRASHCAN_BEGIN(self, pointer_dealloc)
    if (self->weak_references) PyObject_ClearWeakRefs((PyObject *)self);
    if (self->root != self) {
        pointer_close_view(self);
    } else {
        root_kill(self);
        root_settle(self);
    }
    if (self->details) PyMem_Free(self->details->history);
    PyMem_Free(self->details);
    recycle(self);
    Py_TRASHCAN_END
}

static NEVER_INLINE void dealloc_plainly(Pointer *self) {
    Pointer *root = self->root;
    PyObject_GC_UnTrack(self);
    if (UNLIKELY(self->details || self->weak_references || self->storage > STORAGE_INLINE ||
                 Py_TYPE(self)->tp_finalize != pointer_finalize)) {
        dealloc_slowly(self);
        return;
    }
    if (self->flags & ROOT_COUNTED) {
        totals.count--;
        totals.bytes -= self->item->size;
    }
    recycle(self);
    if (root != self) Py_DECREF(root);
}

/* A record as record_allocate() gave it. Having no details, it is unknown to the collector. */
ALWAYS_INLINE bool is_untouched(const Pointer *self, const Class *record) {
    return (self->flags & ~ROOT_CONSTRUCTED) == (ROOT_OWNED | ROOT_COUNTED) && record &&
           self->storage != STORAGE_NATIVE && self->inline_units == record->inline_units &&
           Py_IS_TYPE(self, record->item.python) &&
           Py_TYPE(self)->tp_finalize == pointer_finalize &&
           !((uintptr_t)self->details | (uintptr_t)self->weak_references | self->references);
}

/* Owns nothing, borrows nothing, and is unknown to the collector too. */
ALWAYS_INLINE bool is_bare_address(const Pointer *self) {
    return !(self->flags & ~POINTER_CONST) && self->root == self &&
           self->storage == STORAGE_NATIVE && Py_IS_TYPE(self, self->item->python) &&
           Py_TYPE(self)->tp_finalize == pointer_finalize &&
           !((uintptr_t)self->details | (uintptr_t)self->weak_references);
}

ALWAYS_INLINE void keep_spare(Pointer *self, Class *record) {
    totals.count--;
    totals.bytes -= record->item.size;
    self->at = self->address;
    self->end = self->stop = self->address + record->item.size;
    self->root = record->spares;
    record->spares = self;
    record->spare_room--;
}

static NEVER_INLINE void destruct_and_keep(Pointer *self, Class *record) {
    self->flags &= ~ROOT_CONSTRUCTED;
    record->layout->destruct(&(FerruleValue){.as_pointer = self->address}, 1);
    keep_spare(self, record);
}

static void dealloc(void *object) {
    Pointer *self = object;
    if (FREE_THREADED && self->details) {
        self->details->is_deallocated = true;
        if (self->busy) return; /* see release_dropped_holders() */
    }
    Class *record = self->item->record;
    if (is_bare_address(self)) recycle(self);
    else if (!is_untouched(self, record) || record->spare_room <= 0) dealloc_plainly(self);
    else if (!(self->flags & ROOT_CONSTRUCTED)) keep_spare(self, record);
    else if (LIKELY(!record->module->live_callbacks)) destruct_and_keep(self, record);
    else dealloc_plainly(self);
}

void pointer_dealloc(PyObject *object) {
    dealloc_locked(dealloc, object);
}

int pointer_traverse(PyObject *object, visitproc visit, void *arg) {
    Pointer *self = (Pointer *)object;
    Py_VISIT(Py_TYPE(self));
    if (self->root != self) Py_VISIT(self->root);
    /* The collector gave this up, but it is pinned or busy, so its deallocator has yet to run.
     * Reporting no references stops the collector from clearing what that will need. */
    if (!self->details || (self->flags & ROOT_FINALIZED)) return 0;
    Py_VISIT(self->details->deallocator);
    Py_VISIT(self->details->buffer);
    Py_VISIT(self->details->results);
    for (Pin *pin = pins_next_of(self, NULL); pin; pin = pins_next_of(self, pin))
        Py_VISIT(pin->target);
    return 0;
}

/* Finalizers run before anything in a cycle is cleared, so destructors can still call Python. */
static void finalize(void *object) {
    Pointer *self = object;
    self->flags |= ROOT_FINALIZED;
    if (self->root == self) root_collect(self);
}

void pointer_finalize(PyObject *object) {
    run_locked(finalize, object, object);
}

static void clear(void *object) {
    Pointer *self = object;
    if (self->root != self) pointer_close_view(self);
    else root_collect(self); /* it came back to life after its one finalizer had run */
}

int pointer_clear(PyObject *object) {
    run_locked(clear, object, object);
    return 0;
}

Item *class_item(PyTypeObject *type) {
    PointerClass *self = (PointerClass *)type;
    for (Py_ssize_t i = 0; !self->item && i < PyTuple_GET_SIZE(type->tp_mro); i++) {
        PyObject *base = PyTuple_GET_ITEM(type->tp_mro, i);
        if (PyObject_TypeCheck(base, &PointerMeta) && ((PointerClass *)base)->bound)
            self->item = ((PointerClass *)base)->item;
    }
    return self->item;
}

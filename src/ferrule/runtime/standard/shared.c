/* std::shared_ptr: Python holds a share of what C++ made, and C++ one of what Python made. */
#include "private.h"

/* The context of a control block whose object came from Python. */
typedef struct Loan {
    PyObject *keeper; /* keeps the native object valid */
    Pointer *object;  /* a strong reference, unless `moved`; then NULL once that is released */
    bool moved;       /* `keeper` has taken over the ownership, and `object` holds a share */
} Loan;

/* How many control blocks pin each root. */
static Table lent;

bool shared_is_lent(Pointer *root) { return table_get(&lent, root) != NULL; }

static void loan_free(void *context) {
    Loan *loan = context;
    if (!loan->moved) {
        Pointer *root = loan->object;
        char *others = (char *)table_get(&lent, root) - 1;
        if (others) table_set(&lent, root, others);
        else table_remove(&lent, root);
    }
    Py_DECREF(loan->keeper);
    if (!loan->moved) Py_DECREF(loan->object);
    PyMem_Free(loan);
}

/* From any thread. */
static void loan_end(void *loan) { run_with_python(loan_free, loan); }

/* Steals `keeper`, and takes NULL. */
static Loan *loan_new(PyObject *keeper, Pointer *object, bool moved) {
    Loan *loan = keeper ? PyMem_Malloc(sizeof *loan) : NULL;
    if (loan) *loan = (Loan){keeper, object, moved};
    else if (keeper) PyErr_NoMemory();
    if (!loan) Py_XDECREF(keeper);
    return loan;
}

static int make_owning(const FerruleType *type, void *address, void *target, Loan *loan) {
    FerruleSharing sharing = {.release = loan_end, .context = loan};
    return standard_make(type, address, target, (uintptr_t)&sharing);
}

/* A control block of its own pins the Python object, with its attributes and overrides. */
static int lend(const FerruleType *type, Pointer *self, void *target, void *address) {
    Pointer *root = self->root;
    Loan *loan = loan_new(pin_object(self), root, false);
    if (!loan) return -1;
    if (table_set(&lent, root, (char *)table_get(&lent, root) + 1) < 0) {
        Py_DECREF(loan->keeper);
        PyMem_Free(loan);
        return -1;
    }
    Py_INCREF(root);
    PyObject_GC_UnTrack(loan->keeper); /* only the control block may end this pin */
    return make_owning(type, address, target, loan);
}

/* Whether the native object is all that there is to keep, and can outlive its Python object. */
static bool can_move_ownership(Pointer *self) {
    Pointer *root = self->root;
    const Root *details = root->details;
    if (!(root->flags & ROOT_OWNED) || !((PointerClass *)Py_TYPE(root))->bound) return false;
    if (allocation_of(self) != root || shared_is_lent(root)) return false;
    if (details && (details->deallocator || details->release)) return false;
    return details && details->handle ? root->storage == STORAGE_NATIVE
                                      : root->storage == STORAGE_NEW;
}

/* The native object may live on, and so must what its fields point at. */
static void loan_outlive(void *context) {
    Loan *loan = context;
    if (pins_take_over((Pointer *)loan->keeper, loan->object) < 0) report_unraisable(NULL);
    loan->object = NULL;
}

/* The object goes to a control block, and Python's root becomes one of its owners, as if C++ had
 * made it. So use counts, weak_ptr and shared_from_this() all see one and the same block. */
static int move_ownership(const FerruleType *type, Pointer *root, void *target, void *address) {
    Pointer *keeper =
        root_details(root) ? pointer_foreign(root->item, root->address, root->stop) : NULL;
    if (keeper && !root_details(keeper)) Py_CLEAR(keeper);
    Loan *loan = loan_new((PyObject *)keeper, root, true);
    if (!loan || make_owning(type, address, target, loan) < 0) return -1;
    Holder *holder = holder_new(type, address);
    if (!holder) {
        standard_destruct(type, address);
        return -1;
    }
    keeper->storage = root->storage;
    keeper->flags |= root->flags & (ROOT_OWNED | ROOT_CONSTRUCTED);
    keeper->details->handle = root->details->handle;
    keeper->details->owned = root->details->owned;
    keeper->details->owned_as = root->details->owned_as;
    root->details->bytes = root_bytes(root);
    root_abandon(root, true);
    holder->before_drop = loan_outlive;
    holder->context = loan;
    return root_own_holder(root, holder_free, holder);
}

/* A number or a container, copied into memory of its own. */
static int box(Call *call, const FerruleType *type, const FerruleType *pointer, PyObject *object,
               void *address) {
    Item *item = item_of(pointer->target);
    Pointer *storage = item ? array_new(item, 1) : NULL;
    if (call_hold_new(call, (PyObject *)storage) < 0) return -1;
    if (value_store(storage, pointer->target, storage->at, object, type->name, NULL) < 0) return -1;
    return lend(type, storage, storage->at, address);
}

/* Gives 1 when the control block is new, and pins the Python object. */
static int share(const FerruleType *type, Pointer *self, void *target, void *address) {
    Holder *holder = holder_of(self, FERRULE_SHARED_POINTER);
    if (!holder) holder = watched_share(self->root);
    if (holder)
        return standard_make(type, address, target,
                             (uintptr_t)&(FerruleSharing){.kept = holder->kept});
    if (standard_of(type)->join && standard_of(type)->join(address, target)) return 0;
    if (can_move_ownership(self)) return move_ownership(type, self->root, target, address);
    return lend(type, self, target, address) < 0 ? -1 : 1;
}

int shared_adopt(Pointer *root) {
    Class *record = root->item->record;
    const FerruleType *element = &record->type;
    FerruleType type = {.kind = FERRULE_STANDARD,
                        .name = "std::shared_ptr",
                        .count = 1,
                        .detail = (void *)record->layout->shared,
                        .arguments = &element};
    void *first[2];
    if (root->storage != STORAGE_NEW) return 0;
    int status = share(&type, root, root->at, first);
    if (status < 0) return -1;
    PyObject *watch = status ? watch_until_dropped(&type, root, first) : Py_NewRef(Py_None);
    standard_destruct(&type, first);
    Py_XDECREF(watch);
    return watch ? 0 : -1;
}

static int shared_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (!object || object == Py_None) return standard_make(type, address, NULL, 0);
    const FerruleType *pointer = element_pointer(type);
    if (!pointer) return -1;
    if (!is_pointer(object))
        return is_boxable(type, pointer) ? box(call, type, pointer, object, address)
                                         : target_refuse(call, pointer, object);
    Pointer *self = (Pointer *)object;
    void *target = NULL;
    if ((self->flags & (ROOT_SUBCLASS | ROOT_OWNED | ROOT_DEAD)) == ROOT_SUBCLASS)
        return call_fail(call, PyExc_ValueError, "was given to C++, so a shared_ptr cannot own it");
    int mark = call->held_count;
    if (pointer_require_open(self) < 0 ||
        (self->at && target_pass(call, pointer, object, &target) < 0))
        return -1;
    if (!target) return standard_make(type, address, NULL, 0);
    int status = share(type, self, target, address);
    /* The shared_ptr keeps it now. A field or a result that pinned it too would outlast a reset. */
    if (status >= 0 && call->held_count == mark + 1)
        root_leave((Pointer *)call->held[--call->held_count].object);
    if (status <= 0) return status;
    bool is_argument = call->prepared && call->parameter >= 0;
    if (!is_argument || call_hold_new(call, watch_until_dropped(type, self->root, address)) == 0)
        return 0;
    standard_destruct(type, address);
    return -1;
}

/* The object that Python gave, if `target` is that very one. Borrowed. */
static Pointer *given_object(const FerruleType *type, const FerruleType *pointer, void *address,
                             void *target) {
    Loan *loan = standard_of(type)->context(address, loan_end);
    Pointer *object = loan ? loan->object : NULL;
    if (!object || !is_alive(object) || !is_usable(object)) return NULL;
    if (pointer->target->kind != FERRULE_RECORD || !object->item->record) return NULL;
    Class *given = object->item->record, *wanted = class_of(pointer->target);
    return class_distance(given, wanted) >= 0 && class_upcast(given, wanted, object->at) == target
               ? object
               : NULL;
}

static PyObject *shared_load(const FerruleType *type, void *address, const Origin *origin) {
    const FerruleType *pointer = element_pointer(type);
    void *target;
    if (!pointer) return NULL;
    FerruleSize owners = standard_of(type)->view(address, &target);
    if (!target) Py_RETURN_NONE;
    if (pointer->target->kind == FERRULE_STANDARD) {
        Origin inner = *origin;
        inner.loading = LOAD_COPY; /* others may share it */
        inner.sealed = (owners > 1 || origin->loading != LOAD_MOVE) &&
                       !(standard_of(type)->flags & FERRULE_CONST_ELEMENTS);
        return element_load(pointer->target, target, &inner);
    }
    Pointer *original = given_object(type, pointer, address, target);
    return original ? Py_NewRef(original) : holder_load(type, address, target, origin);
}

const Converter shared_converter = {target_rank, shared_construct, shared_load};

/* std::shared_ptr: Python holds a share of what C++ made, and C++ pins what Python made. */
#include "standard_shapes.h"

/* The context of a control block whose object is Python's. */
typedef struct Loan {
    Pointer *object;
    PyObject *pin;
} Loan;

/* How many control blocks each root has. */
static Table lent;

bool shared_is_lent(Pointer *root) { return table_get(&lent, root) != NULL; }

/* From any thread. */
static void loan_end(void *context) {
    Loan *loan = context;
    Visit visit;
    if (!visit_begin(&visit)) return;
    Pointer *root = loan->object->root;
    char *others = (char *)table_get(&lent, root) - 1;
    if (others) table_set(&lent, root, others);
    else table_remove(&lent, root);
    Py_DECREF(loan->pin);
    Py_DECREF(loan->object);
    PyMem_Free(loan);
    visit_end(&visit);
}

static int lend(const FerruleType *type, Pointer *self, void *target, void *address) {
    Loan *loan = PyMem_Malloc(sizeof *loan);
    if (!loan) {
        PyErr_NoMemory();
        return -1;
    }
    if (!(loan->pin = pin_object(self)) ||
        table_set(&lent, self->root, (char *)table_get(&lent, self->root) + 1) < 0) {
        Py_XDECREF(loan->pin);
        PyMem_Free(loan);
        return -1;
    }
    loan->object = (Pointer *)Py_NewRef(self);
    FerruleSharing sharing = {.release = loan_end, .context = loan};
    return standard_make(type, address, target, (uintptr_t)&sharing);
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

static int shared_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (!object || object == Py_None) return standard_make(type, address, NULL, 0);
    const FerruleType *pointer = element_pointer(type);
    if (!pointer) return -1;
    if (!is_pointer(object))
        return is_boxable(type, pointer) ? box(call, type, pointer, object, address)
                                         : target_refuse(call, pointer, object);
    Pointer *self = (Pointer *)object;
    void *target = NULL;
    if (pointer_require_open(self) < 0 || (self->at && target_pass(call, pointer, object, &target) < 0)) return -1;
    if (!target) return standard_make(type, address, NULL, 0);
    Holder *holder = holder_of(self, FERRULE_SHARED_POINTER);
    if (!holder) return lend(type, self, target, address);
    FerruleSharing sharing = {.kept = holder->kept};
    return standard_make(type, address, target, (uintptr_t)&sharing);
}

/* The object that Python lent, if `target` is that very one. Borrowed. */
static Pointer *lent_object(const FerruleType *type, const FerruleType *pointer, void *address,
                            void *target) {
    Loan *loan = standard_of(type)->context(address, loan_end);
    if (!loan || is_closed(loan->object) || pointer->target->kind != FERRULE_RECORD) return NULL;
    Class *given = loan->object->item->record, *wanted = class_of(pointer->target);
    if (!given || class_distance(given, wanted) < 0) return NULL;
    return class_upcast(given, wanted, loan->object->at) == target ? loan->object : NULL;
}

static PyObject *shared_load(const FerruleType *type, void *address, const Origin *origin) {
    const FerruleType *pointer = element_pointer(type);
    void *target;
    if (!pointer) return NULL;
    standard_of(type)->view(address, &target);
    if (!target) Py_RETURN_NONE;
    if (pointer->target->kind == FERRULE_STANDARD) {
        Origin inner = *origin;
        inner.loading = LOAD_COPY; /* others may share it */
        return element_load(pointer->target, target, &inner);
    }
    Pointer *original = lent_object(type, pointer, address, target);
    return original ? Py_NewRef(original) : holder_load(type, address, target, origin);
}

const Converter shared_converter = {target_rank, shared_construct, shared_load};

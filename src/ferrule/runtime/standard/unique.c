/* std::unique_ptr: passing one gives the object up, and receiving one takes it over. */
#include "private.h"

/* Temporaries that point at an object which Python still owns, by address. */
static Table loans;

void unique_end_loan(const FerruleType *type, void *address) {
    if (!loans.count || !table_get(&loans, address)) return;
    table_remove(&loans, address);
    standard_of(type)->detach(address);
}

/* Through `const unique_ptr<T> &` the callee can only look. */
static bool only_looks(const Call *call) {
    if (!call->prepared || call->parameter < 0) return false;
    const FerruleType *parameter = call->prepared->signature->parameters[call->parameter].type;
    return parameter->kind == FERRULE_POINTER && parameter->flags & FERRULE_CONST &&
           has_shape(parameter->target, FERRULE_UNIQUE);
}

static int lend(Call *call, const FerruleType *type, const FerruleType *pointer, PyObject *object,
                void *address) {
    void *target;
    if (target_pass(call, pointer, object, &target) < 0 || table_set(&loans, address, address) < 0)
        return -1;
    if (standard_make(type, address, target, 0) == 0) return 0;
    table_remove(&loans, address);
    return -1;
}

/* A number or a container, in storage of its own that `delete` accepts. */
static int box(Call *call, const FerruleType *type, const FerruleType *target, PyObject *object,
               void *address) {
    const FerruleStandard *standard = standard_of(type);
    FerruleValue storage;
    if (!standard->allocate) return standard_refuse(type);
    if (standard->guard(standard->allocate, &storage, 0)) {
        native_raise();
        return -1;
    }
    if (element_construct(call, target, object, storage.as_pointer, -1) == 0)
        return standard_make(type, address, storage.as_pointer, 0);
    standard->release(&storage, 0);
    return -1;
}

/* Gives back the very unique_ptr that Python received, with its deleter's state. */
static int give_back(Call *call, const FerruleType *type, Pointer *self, Holder *holder,
                     void *address) {
    Pointer *root = self->root;
    if (root_require_idle(root, call) < 0) return -1;
    root_orphan_holders(root, true);
    if (standard_run(type, standard_of(type)->keep, address, holder->kept, 0) < 0) return -1;
    if (root_close(root) == 0) return 0;
    standard_destruct(type, address);
    return -1;
}

static int take(Call *call, const FerruleType *type, const FerruleType *pointer, Pointer *self,
                void *address) {
    const FerruleStandard *standard = standard_of(type);
    if (pointer_require_open(self) < 0) return -1;
    if (!self->at) return standard_make(type, address, NULL, 0);
    if (address_rank(pointer, (PyObject *)self, false) >= RANK_FAILS) {
        void *unused;
        if (target_pass(call, pointer, (PyObject *)self, &unused) < 0) return -1;
        return target_refuse(call, pointer, (PyObject *)self);
    }
    if (holder_of(self, FERRULE_SHARED_POINTER) || shared_is_lent(self->root))
        return call_fail(call, PyExc_ValueError,
                         "is owned by a shared_ptr, so a unique_ptr cannot take it");

    Holder *holder = holder_of(self, FERRULE_UNIQUE);
    if (holder && holder->standard->keep == standard->keep && allocation_of(self) == self->root)
        return give_back(call, type, self, holder, address);
    if (holder || !(standard->flags & FERRULE_DELETES) || pointer->target->kind != FERRULE_RECORD)
        return call_fail(call, PyExc_ValueError, "must have come from a %s, whose deleter frees it",
                         type->name);

    Class *record = class_of(pointer->target);
    bool exact = self->item->record == record && !(self->root->flags & ROOT_SUBCLASS);
    if (!exact && !(standard->flags & FERRULE_VIRTUAL_DELETE))
        return call_fail(call, PyExc_TypeError,
                         "cannot be deleted as a %s, which has no virtual destructor",
                         record->description->qualname);
    void *target = pointer_surrender(call, self, record);
    return target ? standard_make(type, address, target, 0) : -1;
}

static int unique_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (!object || object == Py_None) return standard_make(type, address, NULL, 0);
    const FerruleType *pointer = element_pointer(type);
    if (!pointer) return -1;
    if (is_pointer(object))
        return only_looks(call) ? lend(call, type, pointer, object, address)
                                : take(call, type, pointer, (Pointer *)object, address);
    if (is_boxable(type, pointer)) return box(call, type, pointer->target, object, address);
    return target_refuse(call, pointer, object);
}

static bool class_deletes(const FerruleType *target) {
    if (target->kind != FERRULE_RECORD) return false;
    const FerruleLayout *layout = class_of(target)->layout;
    return layout && layout->destroy;
}

static PyObject *unique_load(const FerruleType *type, void *address, const Origin *origin) {
    const FerruleStandard *standard = standard_of(type);
    const FerruleType *pointer = element_pointer(type);
    void *target;
    if (!pointer) return NULL;
    if (!standard->view(address, &target)) Py_RETURN_NONE;
    if (pointer->target->kind == FERRULE_STANDARD)
        return element_load(pointer->target, target, origin);
    if (origin->loading != LOAD_MOVE)
        return address_receive(pointer, target, &(Origin){.parent = part_lender(origin)});
    if (!(standard->flags & FERRULE_DELETES) || !class_deletes(pointer->target))
        return holder_load(type, address, target, origin);
    standard->detach(address);
    return address_receive(pointer, target,
                           &(Origin){.handle = &delete_handle, .call = origin->call});
}

const Converter unique_converter = {target_rank, unique_construct, unique_load};

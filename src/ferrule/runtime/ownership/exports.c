/* The memory behind a class with an Array rule: who owns it, and what must wait while NumPy has it.
 *
 * After `view = numpy.asarray(grid)`, `grid.resize(9)` could free what `view` points at. So the
 * export locks the root, and a call that may change anything in it raises BufferError. */
#include "private.h"

static bool lies_inside(const Pointer *self, const Grid *grid) {
    return (uintptr_t)grid->items.data - (uintptr_t)self->at < (size_t)self->item->size;
}

static Region region_of(const Held *held) {
    Region anywhere = {0, UINTPTR_MAX};
    if (held->kind == HELD_OBJECT && PyMemoryView_Check(held->object)) {
        const Py_buffer *view = PyMemoryView_GET_BUFFER(held->object);
        if (!PyBuffer_IsContiguous(view, 'A')) return anywhere;
        return (Region){(uintptr_t)view->buf, (uintptr_t)view->buf + view->len};
    }
    const Pointer *root = held->kind == HELD_ROOT ? (Pointer *)held->object : NULL;
    Class *record = root && pointer_is_single(root) && !is_closed(root) ? root->item->record : NULL;
    Grid grid;
    if (!record || !record->array) return anywhere;
    if (array_describe(record, root->at, &grid) == 0) return grid_region(&grid);
    PyErr_Clear();
    return anywhere;
}

bool array_stands_apart(Pointer *output, const Held *argument) {
    Grid grid;
    if (array_describe(output->item->record, output->at, &grid) < 0) return PyErr_Clear(), false;
    if (!grid.items.has_destructor && !lies_inside(output, &grid)) return false;
    Region theirs = region_of(argument);
    return theirs.end != UINTPTR_MAX && !regions_overlap(grid_region(&grid), theirs);
}

static bool may_reallocate(const Pointer *self) {
    const ArrayClass *array = self->item->record ? self->item->record->array : NULL;
    return array && (array->always.has_destructor || (self->details && self->details->handle));
}

static int lock(PyObject *locked, Pointer *root) {
    Root *details = root_details(root);
    if (!details || PyList_Append(locked, (PyObject *)root) < 0) return -1;
    details->exports++;
    root->flags |= ROOT_RETIRING;
    root_enter(root);
    return 0;
}

/* A view such as `grid.row(0)` owns nothing, but pins the object that does. */
static int lock_pinned(PyObject *locked, Pointer *holder, int depth) {
    for (Pin *pin = NULL; depth && holder->details && (pin = pins_next_of(holder, pin));) {
        Pointer *target = pin->target && is_pointer(pin->target) ? (Pointer *)pin->target : NULL;
        if (!target) continue;
        const Class *record = target->item->record;
        bool owns = record && (record->array ? may_reallocate(target) : !record->item.trivial);
        if ((owns ? lock(locked, target) : lock_pinned(locked, target, depth - 1)) < 0) return -1;
    }
    return 0;
}

static PyObject *shared_copy(Pointer *self) {
    Class *record = self->item->record->array->record;
    char *source = class_upcast(self->item->record, record, self->at);
    Pointer *copy = record_allocate(record);
    const FerruleCopying *copying = record->description->copying;
    if (copy && !(copying && copying->copy))
        PyErr_Format(PyExc_TypeError, "%s cannot be copied, so its Array rule cannot say `shared`",
                     Py_TYPE(self)->tp_name);
    else if (copy && record_operate(record, copying->copy, copy->at, source) == 0) {
        root_constructed(copy);
        if (pins_share(copy, self, source, record->item.size) == 0) return (PyObject *)copy;
    }
    Py_XDECREF(copy);
    return NULL;
}

int export_begin(ItemsLoan *export, Pointer *self, const Grid *grid) {
    *export = (ItemsLoan){self->root, NULL, NULL};
    root_enter(self->root);
    bool is_own_root = self->root == self;
    if (!grid->count || (is_own_root && lies_inside(self, grid) && root_is_known(self))) return 0;
    if (self->item->record->array->rule->flags & FERRULE_COPIES_SHARE)
        return (export->copy = shared_copy(self)) ? 0 : -1;
    /* A field whose items lie in the root's own bytes is as lasting as the root. */
    char *end = root_end(self->root, grid->items.data);
    if (lies_inside(self, grid) && end != UNBOUNDED && (char *)grid->items.data < end) return 0;
    if (!(export->locked = PyList_New(0))) return -1;
    bool owns = may_reallocate(self) || lies_inside(self, grid);
    if (owns && lock(export->locked, self->root) < 0) return -1;
    return owns && root_is_known(self->root) ? 0 : lock_pinned(export->locked, self->root, 4);
}

void export_end(ItemsLoan *export) {
    for (Py_ssize_t i = 0; export->locked && i < PyList_GET_SIZE(export->locked); i++) {
        Pointer *root = (Pointer *)PyList_GET_ITEM(export->locked, i);
        root->details->exports--;
        root_leave(root);
    }
    Py_XDECREF(export->locked);
    Py_XDECREF(export->copy);
    root_leave(export->root);
}

/* As `grid.first_row()`. Only the compiler knows that its result owns nothing. */
static bool only_gives_view(const Prepared *prepared) {
    const FerruleType *result = prepared->signature->result;
    const ArrayClass *array = result->kind == FERRULE_RECORD ? class_of(result)->array : NULL;
    return array && !array->always.has_destructor && !prepared->arity &&
           (array->record->description->flags & FERRULE_HOLDS_POINTERS);
}

int export_refuse(Call *call, Pointer *self) {
    const FerruleSignature *signature = call->prepared ? call->prepared->signature : NULL;
    if (signature && ((signature->flags & FERRULE_IN_PLACE) || only_gives_view(call->prepared)))
        return 0;
    return call_fail(call, PyExc_BufferError,
                     "could give a %s new memory while a view of it exists. Drop its NumPy views "
                     "and memoryviews first, or keep copies%s", Py_TYPE(self)->tp_name,
                     signature ? ". If the function never does that, list it in `in_place` of the "
                                 "Array rule" : "");
}

/* Iteration over a C++ object's begin() and end(). */
#include "private.h"

typedef struct Cursor {
    PyObject_HEAD
    Class *record;
    Pointer *container;
    Pointer *state; /* owns the native iterators, and pins the container; NULL at the end */
    Pointer *latest; /* the last element, if the next step may overwrite it */
    bool reuses;     /* two elements were at one address */
    bool running;
} Cursor;

static Class *class_with_cursor(Class *record) {
    Class *found = record && record->description->cursor ? record : NULL;
    for (int i = 0; record && !found && i < record->description->base_count; i++)
        found = class_with_cursor(record->description->bases[i].base->runtime);
    return found;
}

typedef struct State {
    FerruleInvoke stop;
    void *native;
} State;

static void stop(void *holder) {
    State *state = holder;
    state->stop((FerruleValue[]){{0}, {.as_pointer = state->native}}, 1);
    PyMem_Free(state);
}

static int run(Cursor *self, FerruleInvoke operation, FerruleValue *values) {
    return native_run(self->record->module, operation, values, 1, FERRULE_MAY_THROW) ? -1 : 0;
}

/* A root that stops the native state, and pins the container's root. */
static Pointer *own_state(Cursor *self, void *native) {
    FerruleInvoke operation = self->record->description->cursor->stop;
    Pointer *root = pointer_foreign(void_item, native, UNBOUNDED);
    State *state = root ? PyMem_Malloc(sizeof *state) : NULL;
    if (!state) {
        operation((FerruleValue[]){{0}, {.as_pointer = native}}, 1);
        Py_XDECREF(root);
        return (Pointer *)PyErr_NoMemory();
    }
    *state = (State){operation, native};
    if (root_own_holder(root, stop, state) < 0 ||
        pin_add(root, (PyObject *)self->container->root) < 0)
        Py_CLEAR(root);
    return root;
}

/* Closes the previous element once the one at `address`, or the end, may have overwritten it. */
static void retire_latest(Cursor *self, const void *address) {
    Pointer *latest = self->latest;
    if (!latest) return;
    self->latest = NULL;
    self->reuses |= latest->address == address;
    if (self->reuses) pointer_close_view(latest);
    Py_DECREF(latest);
}

static PyObject *referenced_element(Cursor *self, FerruleValue *values, char *native) {
    const FerruleType *type = self->record->description->element;
    FerruleLasting lasting = values[2].as_int;
    Pointer *copy = NULL;
    if (lasting == FERRULE_IN_STATE_COPY && !(copy = own_state(self, values[3].as_pointer)))
        return NULL;
    bool inside = (uintptr_t)values[0].as_pointer - (uintptr_t)(copy ? copy->at : native) <
                  self->record->description->cursor->size;
    bool copied = inside || (lasting == FERRULE_TO_BE_COPIED &&
                             type->target->kind == FERRULE_RECORD && can_copy(type->target));
    self->reuses |= lasting >= FERRULE_UNTIL_NEXT;
    retire_latest(self, values[0].as_pointer);
    Origin origin = {copied ? LOAD_COPY : LOAD_MOVE, .parent = self->container};
    if (copy && !copied && type->target->kind == FERRULE_RECORD) origin.parent = copy;
    else if (self->reuses && !copied && type->target->kind == FERRULE_RECORD)
        origin.parent = self->state;
    PyObject *element = copied ? value_load(type->target, values[0].as_pointer, &origin)
                               : value_receive(type, values, &origin);
    Pointer *view = element && !copied && is_pointer(element) ? (Pointer *)element : NULL;
    if (view && view->root != view) {
        view->flags |= self->container->flags & POINTER_CONST;
        if (lasting != FERRULE_LASTS) self->latest = (Pointer *)Py_NewRef(view);
    }
    Py_XDECREF(copy);
    return element;
}

static PyObject *current_element(Cursor *self, Call *call, char *native) {
    const FerruleType *type = self->record->description->element;
    const FerruleCursor *cursor = self->record->description->cursor;
    FerruleValue values[4] = {{0}, {.as_pointer = native}};
    Origin origin = {LOAD_MOVE, .parent = self->container};
    Pointer *made = type->kind == FERRULE_RECORD ? record_allocate(class_of(type)) : NULL;
    if (travels_by_address(type)) {
        values[0].as_pointer = made ? made->at
                               : PyErr_Occurred()
                                   ? NULL
                                   : call_allocate(call, value_size(type), value_alignment(type));
        if (!values[0].as_pointer) return NULL;
    }
    if (run(self, cursor->current, values) < 0) {
        if (values[3].as_pointer) cursor->stop(&values[2], 1);
        Py_XDECREF(made);
        return NULL;
    }
    if (made) {
        root_constructed(made);
        return record_publish(made, &origin);
    }
    if (type->kind == FERRULE_POINTER && (type->flags & FERRULE_REFERENCE))
        return referenced_element(self, values, native);
    PyObject *element = value_receive(type, values, &origin);
    if (travels_by_address(type)) value_destruct(type, values[0].as_pointer);
    return element;
}

static PyObject *cursor_next(Cursor *self) {
    if (!self->state) return NULL;
    if (self->running) return PyErr_Format(PyExc_ValueError, "this iterator is already running");
    if (pointer_require_open(self->container) < 0) return NULL;
    if (is_closed(self->state))
        return PyErr_Format(PyExc_ReferenceError, "this %s was changed during iteration",
                            Py_TYPE(self->container)->tp_name);
    Call call;
    call_begin(&call, NULL);
    self->running = true;
    FerruleValue values[] = {{0}, {.as_pointer = self->state->address}};
    /* What borrows from the state, such as a field of the last element, ends with this step. */
    self->state->generation += self->reuses;
    bool advanced = call_hold_root(&call, self->state) == 0 &&
                    run(self, self->record->description->cursor->advance, values) == 0;
    PyObject *element =
        advanced && values[0].as_int ? current_element(self, &call, self->state->address) : NULL;
    self->running = false;
    call_end(&call);
    if (!advanced || !values[0].as_int) {
        retire_latest(self, NULL);
        Py_CLEAR(self->state);
    }
    return element;
}

static int cursor_traverse(Cursor *self, visitproc visit, void *arg) {
    Py_VISIT(self->container);
    Py_VISIT(self->state);
    Py_VISIT(self->latest);
    return 0;
}

static void cursor_dealloc(Cursor *self) {
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->latest);
    Py_XDECREF(self->state);
    Py_XDECREF(self->container);
    PyObject_GC_Del(self);
}

PyTypeObject CursorType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.Cursor",
    .tp_basicsize = sizeof(Cursor),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = (destructor)cursor_dealloc,
    .tp_traverse = (traverseproc)cursor_traverse,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = (iternextfunc)cursor_next,
};

static int start(Cursor *self, Call *call) {
    FerruleValue values[2] = {{0}};
    const FerruleCursor *cursor = self->record->description->cursor;
    if (record_pass(call, self->record, (PyObject *)self->container, false, &values[1].as_pointer) <
        0)
        return -1;
    if (run(self, cursor->start, values) < 0) return -1;
    return (self->state = own_state(self, values[0].as_pointer)) ? 0 : -1;
}

PyObject *cursor_iterate(PyObject *container, PyObject *unused UNUSED) {
    Class *record = class_with_cursor(((Pointer *)container)->item->record);
    if (!record) return pointer_iterate(container);
    Cursor *self = (Cursor *)CursorType.tp_alloc(&CursorType, 0);
    if (!self) return NULL;
    self->record = record;
    self->container = (Pointer *)Py_NewRef(container);
    Call call;
    call_begin(&call, "the container");
    if (start(self, &call) < 0) Py_CLEAR(self);
    call_end(&call);
    return (PyObject *)self;
}

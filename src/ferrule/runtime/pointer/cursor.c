/* Iteration over a C++ object's begin() and end(). */
#include "private.h"

typedef struct Cursor {
    PyObject_HEAD
    Class *record;
    Pointer *container;
    Pointer *state; /* owns the native iterators, and pins the container; NULL at the end */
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

static PyObject *current_element(Cursor *self, Call *call, char *native) {
    const FerruleType *type = self->record->description->element;
    const FerruleCursor *cursor = self->record->description->cursor;
    FerruleValue values[] = {{0}, {.as_pointer = native}};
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
        Py_XDECREF(made);
        return NULL;
    }
    if (made) {
        root_constructed(made);
        return record_publish(made, &origin);
    }
    bool inside = type->kind == FERRULE_POINTER && (type->flags & FERRULE_REFERENCE) &&
                  (uintptr_t)values[0].as_pointer - (uintptr_t)native < cursor->size;
    if (inside) origin.loading = LOAD_COPY;
    PyObject *element = inside ? value_load(type->target, values[0].as_pointer, &origin)
                               : value_receive(type, values, &origin);
    if (travels_by_address(type)) value_destruct(type, values[0].as_pointer);
    if (element && !inside && is_pointer(element) &&
        ((Pointer *)element)->root != (Pointer *)element && (type->flags & FERRULE_REFERENCE))
        ((Pointer *)element)->flags |= self->container->flags & POINTER_CONST;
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
    bool advanced = call_hold_root(&call, self->state) == 0 &&
                    run(self, self->record->description->cursor->advance, values) == 0;
    PyObject *element =
        advanced && values[0].as_int ? current_element(self, &call, self->state->address) : NULL;
    self->running = false;
    call_end(&call);
    if (!advanced || !values[0].as_int) Py_CLEAR(self->state);
    return element;
}

static int cursor_traverse(Cursor *self, visitproc visit, void *arg) {
    Py_VISIT(self->container);
    Py_VISIT(self->state);
    return 0;
}

static void cursor_dealloc(Cursor *self) {
    PyObject_GC_UnTrack(self);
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
    if (!(self->state = pointer_foreign(void_item, NULL, NULL))) return -1;
    State *state = PyMem_Malloc(sizeof *state);
    if (!state || run(self, cursor->start, values) < 0) {
        if (!state) PyErr_NoMemory();
        PyMem_Free(state);
        return -1;
    }
    *state = (State){cursor->stop, values[0].as_pointer};
    pointer_aim(self->state, state->native, UNBOUNDED);
    return root_own_holder(self->state, stop, state) < 0
               ? -1
               : pin_add(self->state, call->held[0].object);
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

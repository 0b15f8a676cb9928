/* Instances of Python classes that C++ watches through a weak_ptr.
 *
 * Their control block keeps the Python object alive, so if the object also held a share, neither
 * would ever go. Without one, a weak_ptr expires as soon as C++ has no share of its own. So an
 * object keeps a share only once a weak_ptr exists, and the cycle collector ends the pair. */
#include "private.h"

typedef struct Watched {
    PyObject_HEAD Pointer *root; /* the control block holds it twice: directly, and by its pin */
    Holder *holder;              /* NULL once the share is dropped */
} Watched;

static Table by_root;

Holder *watched_share(Pointer *root) {
    Watched *self = table_get(&by_root, root);
    return self ? self->holder : NULL;
}

static int traverse(PyObject *object, visitproc visit, void *arg) {
    Watched *self = (Watched *)object;
    if (!self->holder || self->holder->standard->count_owners(self->holder->kept, NULL) > 1)
        return 0;
    Py_VISIT(self->root);
    Py_VISIT(self->root);
    return 0;
}

static void drop_share(void *object) {
    Watched *self = object;
    Holder *holder = self->holder;
    if (!holder) return;
    self->holder = NULL;
    if (table_get(&by_root, self->root) == self) table_remove(&by_root, self->root);
    holder_free(holder);
}

static void finalize(PyObject *object) {
    run_locked(drop_share, object, object);
}

static void destroy(void *object) {
    PyObject_GC_UnTrack(object);
    drop_share(object);
    PyObject_GC_Del(object);
}

static void dealloc(PyObject *object) {
    dealloc_locked(destroy, object);
}

static PyTypeObject WatchedType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "ferrule._runtime.Watched",
    .tp_basicsize = sizeof(Watched),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = traverse,
    .tp_finalize = finalize,
    .tp_dealloc = dealloc,
};

/* Runs when the call ends, by which time the callee has made any weak_ptr that it wants. */
static void keep_if_watched(PyObject *capsule) {
    HOLD_LOCK;
    Watched *self = PyCapsule_GetPointer(capsule, NULL);
    PyObject *pending = error_take();
    int watched;
    self->holder->standard->count_owners(self->holder->kept, &watched);
    if (watched && !is_closed(self->root) && !watched_share(self->root)) {
        if (pin_add(self->root, (PyObject *)self) == 0 &&
            table_set(&by_root, self->root, self) == 0)
            PyObject_GC_Track(self);
        else report_unraisable(NULL);
    }
    Py_DECREF(self);
    error_give(pending);
}

PyObject *watch_until_dropped(const FerruleType *type, Pointer *root, void *address) {
    Watched *self = PyType_Ready(&WatchedType) < 0 ? NULL : PyObject_GC_New(Watched, &WatchedType);
    if (!self) return NULL;
    self->root = root;
    self->holder = holder_new(type, address);
    PyObject *capsule = self->holder ? PyCapsule_New(self, NULL, keep_if_watched) : NULL;
    if (!capsule) Py_DECREF(self);
    return capsule;
}

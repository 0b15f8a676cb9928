/* A writable span that a function returns. span.py has all of its class but the buffer. */
#include "private.h"

typedef struct Span {
    PyObject_HEAD
    PyObject *pointer; /* bounded, and never null */
} Span;

static int span_get_buffer(Span *self, Py_buffer *view, int flags) {
    return PointerType->tp_as_buffer->bf_getbuffer(self->pointer, view, flags);
}

static int span_traverse(Span *self, visitproc visit, void *arg) {
    Py_VISIT(self->pointer);
    return 0;
}

static void span_dealloc(Span *self) {
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->pointer);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *get_pointer(Span *self, void *unused UNUSED) { return Py_NewRef(self->pointer); }

#if PY_VERSION_HEX < 0x030C0000 /* later Pythons add it, and type checkers know a buffer by it */
static PyObject *span_buffer(PyObject *self, PyObject *flags UNUSED) {
    return PyMemoryView_FromObject(self);
}
static PyMethodDef methods[] = {
    {"__buffer__", span_buffer, METH_O, "__buffer__($self, flags, /)\n--\n\n"}, {0}};
#else
static PyMethodDef methods[] = {{0}};
#endif

PyTypeObject SpanBaseType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.SpanBase",
    .tp_basicsize = sizeof(Span),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE,
    .tp_dealloc = (destructor)span_dealloc,
    .tp_traverse = (traverseproc)span_traverse,
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = (getbufferproc)span_get_buffer},
    .tp_methods = methods,
    .tp_getset = (PyGetSetDef[]){
        {"pointer", (getter)get_pointer, NULL, "The same elements, as a Pointer.", NULL}, {0}},
};

PyObject *span_unwrap(PyObject *object) {
    return Py_TYPE(object)->tp_base == &SpanBaseType ? ((Span *)object)->pointer : object;
}

static bool covers(const Py_buffer *view, const char *data) {
    const char *low = view->buf, *high = low + view->itemsize;
    for (int i = 0; i < view->ndim; i++)
        *(view->strides[i] < 0 ? &low : &high) += (view->shape[i] - 1) * view->strides[i];
    return view->len && low <= data && data < high;
}

/* An export of the argument with an Array rule whose items `data` is among, or NULL. Never raises. */
static PyObject *export_around(const Origin *origin, const char *data) {
    const Call *call = origin->call;
    int count = call && call->prepared ? call->prepared->signature->count : 0;
    for (int i = -1; i < count; i++) {
        PyObject *object = i < 0 ? (PyObject *)origin->parent : call->objects[i];
        if (!object || !is_pointer(object) || !has_items((Pointer *)object)) continue;
        PyObject *export = PyMemoryView_FromObject(object);
        if (export && covers(PyMemoryView_GET_BUFFER(export), data)) return export;
        Py_XDECREF(export);
        PyErr_Clear();
    }
    return NULL;
}

/* While the export lasts, nothing gives the array new memory. Steals it. */
static PyObject *elements_in_export(Item *item, char *data, long long count, PyObject *export) {
    Pointer *self = pointer_foreign(item, data, data + count * item->size);
    if (self && pin_add(self, export) < 0) Py_CLEAR(self);
    Py_DECREF(export);
    return (PyObject *)self;
}

/* Other elements are received as a reference to an array is, and so keep alive what that would. */
static PyObject *elements_of(const FerruleType *type, void *address, const Origin *origin) {
    void *data;
    long long count = (long long)standard_of(type)->view(address, &data);
    Item *item = item_of(type->target);
    if (!item) return NULL;
    if (!count || !data) return (PyObject *)array_new(item, 0);
    PyObject *export = export_around(origin, data);
    if (export) return elements_in_export(item, data, count, export);
    FerruleType array = {.kind = FERRULE_ARRAY, .target = type->target, .count = count};
    FerruleType reference = {.kind = FERRULE_POINTER, .flags = FERRULE_REFERENCE, .target = &array};
    Origin inner = *origin;
    inner.handle = NULL;
    return address_receive(&reference, data, &inner);
}

static int note_lender(Pointer *lender) {
    Root *details = root_details(lender->root);
    if (details) details->lends_span = true;
    return details ? 0 : -1;
}

static int note_lenders(const Origin *origin) {
    int result = origin->parent ? note_lender(origin->parent) : 0;
    for (int i = 0; result == 0 && origin->call && i < origin->call->held_count; i++)
        if (origin->call->held[i].kind == HELD_ROOT)
            result = note_lender((Pointer *)origin->call->held[i].object);
    return result;
}

PyObject *span_view(const FerruleType *type, void *address, const Origin *origin) {
    static PyTypeObject *class;
    if (!class) {
        PyObject *module = PyImport_ImportModule("ferrule.runtime.span");
        if (module) Py_SETREF(module, PyObject_GetAttrString(module, "Span"));
        if (!(class = (PyTypeObject *)module)) return NULL;
    }
    PyObject *pointer = note_lenders(origin) < 0 ? NULL : elements_of(type, address, origin);
    Span *self = pointer ? (Span *)class->tp_alloc(class, 0) : NULL;
    if (self) self->pointer = pointer;
    else Py_XDECREF(pointer);
    return (PyObject *)self;
}

/* DLPack, by which array libraries share memory, for any object that exports a buffer. */
#include "private.h"

/* The layouts and numbers of DLPack 1.0. */
typedef struct ItemType {
    uint8_t code, bits;
    uint16_t lanes;
} ItemType;

typedef struct Tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t rank;
    ItemType type;
    int64_t *shape, *strides; /* strides count items */
    uint64_t byte_offset;
} Tensor;

typedef struct Unversioned {
    Tensor tensor;
    void *context;
    void (*deleter)(struct Unversioned *self);
} Unversioned;

typedef struct Versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct Versioned *self);
    uint64_t flags;
    Tensor tensor;
} Versioned;

enum { CPU = 1 };
enum { READ_ONLY = 1 << 0, IS_COPIED = 1 << 1 };
enum { SIGNED_CODE = 0, UNSIGNED_CODE = 1, FLOAT_CODE = 2, COMPLEX_CODE = 5, BOOL_CODE = 6 };
static const char UNVERSIONED[] = "dltensor", VERSIONED[] = "dltensor_versioned";

typedef struct Export {
    union {
        Unversioned unversioned;
        Versioned versioned;
    };
    PyObject *memory; /* a memoryview, or the bytearray of a copy */
    int64_t sizes[];  /* the shape, then the strides */
} Export;

/* The consumer may call these from any thread, with or without the GIL. */
static void end_export(Export *export) {
    release_object(export->memory);
    free(export);
}
static void end_unversioned(Unversioned *self) { end_export(self->context); }
static void end_versioned(Versioned *self) { end_export(self->context); }

/* A consumer renames the capsule, and from then on the export is its to end. */
static void end_capsule(PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule);
    if (name != UNVERSIONED && name != VERSIONED) return;
    Export *export = PyCapsule_GetPointer(capsule, name);
    Py_DECREF(export->memory);
    free(export);
}

static int item_type(const Py_buffer *view, PyObject *self, ItemType *type) {
    const char *format = view->format + strspn(view->format, PY_LITTLE_ENDIAN ? "@=^<" : "@=^>");
    char letter = format[0] && !format[1] ? format[0] : ' ';
    int code = strchr("bhilqn", letter)                         ? SIGNED_CODE
               : strchr("BHILQN", letter)                       ? UNSIGNED_CODE
               : strchr("efd", letter)                          ? FLOAT_CODE
               : letter == '?'                                  ? BOOL_CODE
               : !strcmp(format, "Zf") || !strcmp(format, "Zd") ? COMPLEX_CODE
                                                                : -1;
    *type = (ItemType){(uint8_t)code, (uint8_t)(8 * view->itemsize), 1};
    if (code >= 0) return 0;
    return fail_with(PyExc_BufferError,
                     "DLPack has no type for the items of this %s, whose format is '%s': use "
                     "numpy.asarray()",
                     type_name(self), view->format);
}

static int require_shareable(const Py_buffer *view, PyObject *self, bool versioned) {
    if (view->readonly && !versioned)
        return fail_with(PyExc_BufferError,
                         "this %s is read-only, which a consumer older than DLPack 1.0 cannot be "
                         "told: ask for a copy, or use numpy.asarray()",
                         type_name(self));
    /* Consumers read items as native numbers, a complex one as two. */
    Py_ssize_t alignment = view->itemsize / (strchr(view->format, 'Z') ? 2 : 1);
    bool fits = (uintptr_t)view->buf % (uintptr_t)alignment == 0;
    for (int i = 0; i < view->ndim; i++)
        fits &= view->shape[i] < 2 || view->strides[i] % view->itemsize == 0;
    if (fits || !view->len) return 0;
    return fail_with(PyExc_BufferError,
                     "the items of this %s are misaligned, or not a whole number of items apart: "
                     "ask for a copy, or use numpy.asarray()",
                     type_name(self));
}

static PyObject *capsule_of(PyObject *self, PyObject *memory, bool versioned, bool copies) {
    const Py_buffer *view = PyMemoryView_GET_BUFFER(memory);
    int rank = view->ndim;
    Tensor tensor = {.data = view->buf, .device_type = CPU, .rank = rank};
    if (item_type(view, self, &tensor.type) < 0 ||
        (!copies && require_shareable(view, self, versioned) < 0))
        return NULL;
    Export *export = malloc(sizeof *export + 2 * rank * sizeof *export->sizes);
    if (!export) return PyErr_NoMemory();
    export->memory = copies ? PyByteArray_FromObject(memory) : Py_NewRef(memory);
    if (copies && export->memory) tensor.data = view->len ? PyByteArray_AsString(export->memory) : 0;
    tensor.shape = export->sizes;
    tensor.strides = export->sizes + rank;
    for (int64_t i = rank, step = 1; i-- > 0; step *= view->shape[i]) {
        tensor.shape[i] = view->shape[i];
        tensor.strides[i] = copies ? step : view->strides[i] / view->itemsize;
    }
    uint64_t flags = copies ? IS_COPIED : view->readonly ? READ_ONLY : 0;
    if (versioned) export->versioned = (Versioned){1, 0, export, end_versioned, flags, tensor};
    else export->unversioned = (Unversioned){tensor, export, end_unversioned};
    PyObject *capsule =
        export->memory ? PyCapsule_New(export, versioned ? VERSIONED : UNVERSIONED, end_capsule)
                       : NULL;
    if (!capsule) {
        Py_XDECREF(export->memory);
        free(export);
    }
    return capsule;
}

/* A mixin may give the elements through `__array__` alone. */
static PyObject *memory_of(PyObject *self) {
    PyObject *memory = PyMemoryView_FromObject(self);
    if (memory || !is_pointer(self)) return memory;
    PyObject *error = error_take();
    PyObject *method = PyObject_GetAttrString((PyObject *)Py_TYPE(self), "__array__");
    bool is_native = method && Py_IS_TYPE(method, &PyMethodDescr_Type);
    if (is_native) error_give(error);
    else Py_DECREF(error);
    if (method && !is_native && (memory = PyObject_CallOneArg(method, self)))
        Py_SETREF(memory, PyMemoryView_FromObject(memory));
    Py_XDECREF(method);
    return memory;
}

static int parse_pair(PyObject *pair, const char *name, int *first, int *second) {
    if (pair == Py_None) return 0;
    if (PyTuple_Check(pair) && PyArg_ParseTuple(pair, "ii", first, second)) return 0;
    PyErr_Clear();
    return fail_with(PyExc_TypeError, "%s must be None or a tuple of two integers", name);
}

PyObject *dlpack_export(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
    PyObject *stream = Py_None, *version = Py_None, *device = Py_None;
    int copies = 0, major = 0, minor = 0, device_type = CPU, device_id = 0;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOp:__dlpack__", names, &stream, &version,
                                     &device, &copies) ||
        parse_pair(version, "max_version", &major, &minor) < 0 ||
        parse_pair(device, "dl_device", &device_type, &device_id) < 0)
        return NULL;
    if (stream != Py_None)
        return PyErr_Format(PyExc_ValueError, "stream must be None, since the memory is the CPU's");
    if (device_type != CPU || device_id != 0)
        return PyErr_Format(PyExc_BufferError, "the memory is the CPU's, and cannot go to device %R",
                            device);
    PyObject *memory = memory_of(self);
    if (memory) Py_SETREF(memory, capsule_of(self, memory, major >= 1, copies));
    return memory;
}

PyObject *dlpack_device(PyObject *self UNUSED, PyObject *unused UNUSED) {
    return Py_BuildValue("(ii)", CPU, 0);
}

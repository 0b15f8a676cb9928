/* The C library's memory functions, checked against known bounds. */
#include "private.h"

static FerruleType nothing = {.kind = FERRULE_VOID, .name = "void"};
static const FerruleType writable = {.kind = FERRULE_POINTER, .name = "void *", .target = &nothing};
static const FerruleType readable = {
    .kind = FERRULE_POINTER, .flags = FERRULE_CONST, .name = "const void *", .target = &nothing};

static int parse_size(PyObject *object, void *result) {
    Py_ssize_t size = *(Py_ssize_t *)result = PyNumber_AsSsize_t(object, PyExc_OverflowError);
    if (size < 0 && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "a size cannot be negative: %zd", size);
    return size >= 0;
}

static PyObject *allocate(Py_ssize_t size, bool zeroed) {
    Pointer *root = pointer_allocate(byte_item->python, byte_item, 0);
    if (root && root_allocate(root, size, 0, zeroed) < 0) Py_CLEAR(root);
    return announce(root);
}

static PyObject *memory_malloc(PyObject *module UNUSED, PyObject *size_object) {
    Py_ssize_t size;
    return parse_size(size_object, &size) ? allocate(size, false) : NULL;
}

static PyObject *memory_calloc(PyObject *module UNUSED, PyObject *args) {
    Py_ssize_t count, size, bytes;
    if (!PyArg_ParseTuple(args, "O&O&:calloc", parse_size, &count, parse_size, &size)) return NULL;
    if (__builtin_mul_overflow(count, size, &bytes))
        return PyErr_Format(PyExc_MemoryError, "cannot allocate %zd elements of %zd bytes", count,
                            size);
    return allocate(bytes, true);
}

/* The root of a block that came from malloc, whether Ferrule's or the library's. */
static Pointer *block_of(PyObject *object, const char *function) {
    if (!is_pointer(object))
        return (Pointer *)PyErr_Format(PyExc_TypeError, "%s: needs a Pointer, not %s", function,
                                       type_name(object));
    if (pointer_require_open((Pointer *)object) < 0) return NULL;
    Pointer *root = allocation_of((Pointer *)object);
    if (root && pointer_require_open(root) < 0) return NULL;
    bool foreign =
        root && root->storage == STORAGE_NATIVE && !(root->flags & (ROOT_OWNED | ROOT_SUBCLASS));
    if (foreign || (root && root->storage == STORAGE_MALLOC && root->item->trivial)) return root;
    return (Pointer *)PyErr_Format(PyExc_ValueError,
                                   "%s: this %s is not the start of a block from malloc", function,
                                   type_name(object));
}

static bool is_nothing(PyObject *object) {
    return object == Py_None ||
           (is_pointer(object) && !((Pointer *)object)->at && !is_closed((Pointer *)object));
}

static void close_block(PyObject *object, Pointer *root) {
    Py_INCREF(root);
    if (root->root == root) {
        root_kill(root);
        root_settle(root);
    }
    pointer_close_view((Pointer *)object);
    Py_DECREF(root);
}

static PyObject *memory_free(PyObject *module UNUSED, PyObject *object) {
    if (is_nothing(object)) Py_RETURN_NONE;
    Pointer *root = block_of(object, "free");
    if (!root) return NULL;
    if (root->root != root) free(root->at);
    else if (!(root->flags & ROOT_OWNED) && root_own_holder(root, free, root->address) < 0)
        return NULL;
    close_block(object, root);
    Py_RETURN_NONE;
}

static PyObject *reallocate(PyObject *object, Pointer *result, Py_ssize_t size) {
    Pointer *root = block_of(object, "realloc");
    if (!root || memory_reserve(size - Py_MAX(root_bytes(root), 0)) < 0) return NULL;
    /* Making room runs the collector, and closing the holders runs their deallocators. */
    for (int pass = 0; pass < 2; pass++) {
        if (!(root = block_of(object, "realloc")) || root_require_idle(root, NULL) < 0) return NULL;
        if (pass == 0) root_orphan_holders(root, true);
    }
    char *memory = realloc(root->root == root ? root->address : root->at, (size_t)size + 1);
    if (!memory) return PyErr_Format(PyExc_MemoryError, "cannot allocate %zd bytes", size);
    memory[size] = 0;
    root_abandon(root, true);
    pointer_aim(result, memory, memory + size);
    result->storage = STORAGE_MALLOC;
    result->details->bytes = size;
    root_count(result);
    int taken = pins_take_over(result, root);
    close_block(object, root);
    return taken < 0 ? NULL : announce((Pointer *)Py_NewRef(result));
}

static PyObject *memory_realloc(PyObject *module UNUSED, PyObject *args) {
    PyObject *object;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "OO&:realloc", &object, parse_size, &size)) return NULL;
    if (is_nothing(object)) return allocate(size, false);
    Pointer *result = pointer_allocate(byte_item->python, byte_item, 0);
    PyObject *moved = result && root_details(result) ? reallocate(object, result, size) : NULL;
    Py_XDECREF(result);
    return moved;
}

static char *span(Call *call, const char *subject, const FerruleType *type, PyObject *object,
                  Py_ssize_t size) {
    void *address;
    call->subject = subject;
    call->flags = FERRULE_NONNULL | FERRULE_TRANSIENT;
    call->counted = true;
    if (address_pass(call, type, object, &address) < 0) return NULL;
    Py_ssize_t reach = is_pointer(object) ? pointer_reach((Pointer *)object) : call->count;
    if (reach >= 0 && size > reach) {
        call_fail(call, PyExc_IndexError, "has %zd bytes, not %zd", reach, size);
        return NULL;
    }
    if (type == &writable && is_pointer(object) && !((Pointer *)object)->item->trivial &&
        !((Pointer *)object)->item->opaque) {
        call_fail(call, PyExc_TypeError, "is a %s, which is not trivially copyable",
                  type_name(object));
        return NULL;
    }
    return address;
}

/* memcpy is memmove too: overlap is then no error to make. */
static PyObject *memory_move(PyObject *module UNUSED, PyObject *args) {
    PyObject *destination, *source;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "OOO&", &destination, &source, parse_size, &size)) return NULL;
    Call call;
    call_begin(&call, NULL);
    char *to = span(&call, "the destination", &writable, destination, size);
    char *from = to ? span(&call, "the source", &readable, source, size) : NULL;
    if (from && is_pointer(destination) && is_pointer(source)) {
        if (bytes_copy((Pointer *)destination, to, (Pointer *)source, from, size) < 0) from = NULL;
    } else if (from) {
        memmove(to, from, size);
    }
    call_end(&call);
    return from ? Py_NewRef(destination) : NULL;
}

static PyObject *memory_set(PyObject *module UNUSED, PyObject *args) {
    PyObject *destination;
    int byte;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "OO&O&:memset", &destination, parse_byte, &byte, parse_size, &size))
        return NULL;
    Call call;
    call_begin(&call, NULL);
    char *to = span(&call, "the destination", &writable, destination, size);
    if (to) memset(to, byte, size);
    call_end(&call);
    return to ? Py_NewRef(destination) : NULL;
}

static PyObject *memory_compare(PyObject *module UNUSED, PyObject *args) {
    PyObject *first, *second;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "OOO&:memcmp", &first, &second, parse_size, &size)) return NULL;
    Call call;
    call_begin(&call, NULL);
    char *left = span(&call, "the first block", &readable, first, size);
    char *right = left ? span(&call, "the second block", &readable, second, size) : NULL;
    int order = right ? memcmp(left, right, size) : 0;
    call_end(&call);
    return right ? PyLong_FromLong((order > 0) - (order < 0)) : NULL;
}

static PyObject *memory_find(PyObject *module UNUSED, PyObject *args) {
    PyObject *block, *result = NULL;
    int byte;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "OO&O&:memchr", &block, parse_byte, &byte, parse_size, &size))
        return NULL;
    Pointer *bytes = (Pointer *)pointer_from_buffer(byte_item->python, block);
    if (!bytes) return NULL;
    Call call;
    call_begin(&call, NULL);
    char *start = span(&call, "the block", &readable, (PyObject *)bytes, size);
    char *found = start ? memchr(start, byte, size) : NULL;
    if (start) result = found ? pointer_moved(bytes, found - start) : Py_NewRef(Py_None);
    call_end(&call);
    Py_DECREF(bytes);
    return result;
}

static PyObject *buffer_address(PyObject *module UNUSED, PyObject *object) {
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_STRIDES) < 0) return NULL;
    PyObject *address = PyLong_FromVoidPtr(view.buf);
    PyBuffer_Release(&view);
    return address;
}

static PyObject *trim_memory(PyObject *module UNUSED, PyObject *unused UNUSED) {
    return PyBool_FromLong(heap_trim());
}

PyMethodDef allocator_functions[] = {
    {"malloc", memory_malloc, METH_O, "malloc(size, /)\n--\n\nOwned, uninitialised bytes."},
    {"calloc", memory_calloc, METH_VARARGS, "calloc(count, size, /)\n--\n\nOwned zeros."},
    {"realloc", memory_realloc, METH_VARARGS,
     "realloc(pointer, size, /)\n--\n\nResize a block. The old pointer closes."},
    {"free", memory_free, METH_O, "free(pointer, /)\n--\n\nFree a block, once nothing pins it."},
    {"memcpy", memory_move, METH_VARARGS,
     "memcpy(destination, source, size, /)\n--\n\nCopy bytes, and return the destination."},
    {"memmove", memory_move, METH_VARARGS,
     "memmove(destination, source, size, /)\n--\n\nCopy bytes, and return the destination."},
    {"memset", memory_set, METH_VARARGS,
     "memset(destination, byte, size, /)\n--\n\nSet bytes, and return the destination."},
    {"memcmp", memory_compare, METH_VARARGS,
     "memcmp(first, second, size, /)\n--\n\nCompare bytes: -1, 0 or 1."},
    {"memchr", memory_find, METH_VARARGS,
     "memchr(block, byte, size, /)\n--\n\nA view from the first such byte on, or None."},
    {"buffer_address", buffer_address, METH_O,
     "buffer_address(buffer, /)\n--\n\nThe address of a buffer's first element."},
    {"trim_memory", trim_memory, METH_NOARGS,
     "trim_memory()\n--\n\nReturn the C allocator's free memory to the system. True if there was "
     "any."},
    {0},
};

/* What Python gives for a class with an Array rule: a buffer or nested sequences of numbers. This
 * reads it, and copies it to another layout or type of item. */
#include "private.h"

bool is_sequence(PyObject *object) {
    if (PyList_Check(object) || PyTuple_Check(object)) return true;
    return PySequence_Check(object) && !PyUnicode_Check(object) && !PyBytes_Check(object) &&
           !PyByteArray_Check(object) && !is_pointer(object) &&
           !PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_MAPPING);
}

/* Any item, exactly. */
typedef struct Number {
    char kind;
    long double real, imaginary;
} Number;

static int order_of(char kind) { return kind == 'b' ? 0 : kind == 'f' ? 2 : kind == 'c' ? 3 : 1; }

bool dtype_converts(const Dtype *from, const Dtype *to) {
    return order_of(from->kind) <= order_of(to->kind);
}

static char kind_of(PyObject *number) {
    if (PyFloat_Check(number)) return 'f';
    if (PyBool_Check(number)) return 'b';
    if (PyLong_Check(number)) return 'i';
    if (PyComplex_Check(number)) return 'c';
    Py_buffer view; /* NumPy's scalars */
    bool swapped;
    if (is_pointer(number) || !PyNumber_Check(number)) return 0;
    if (PyObject_GetBuffer(number, &view, PyBUF_RECORDS_RO) < 0)
        return PyErr_Clear(), PyIndex_Check(number) ? 'i' : 'f';
    const Dtype *dtype = view.ndim ? NULL : dtype_of_buffer(&view, &swapped);
    PyBuffer_Release(&view);
    return !dtype ? 0 : dtype->kind == 'u' ? 'i' : dtype->kind;
}

static const Dtype *dtype_of_kind(char kind) {
    return dtype_sized(kind, kind == 'b' ? 1 : kind == 'c' ? 16 : 8);
}

/* The first element at each depth gives the shape. Copying finds out if the others agree. */
static bool open_nested(Source *source, PyObject *object) {
    Grid *grid = &source->grid;
    grid->items.rank = 0;
    grid->count = 1;
    char kind = 0;
    for (Py_INCREF(object); object && !(kind = kind_of(object));) {
        bool goes_on = is_sequence(object) && grid->items.rank < FERRULE_MAX_RANK;
        Py_ssize_t size = goes_on ? PySequence_Size(object) : -1;
        if (size < 0 || __builtin_mul_overflow(grid->count, size, &grid->count)) break;
        grid->items.shape[grid->items.rank++] = size;
        Py_SETREF(object, size ? PySequence_GetItem(object, 0) : Py_NewRef(Py_False));
    }
    Py_XDECREF(object);
    PyErr_Clear();
    grid->dtype = dtype_of_kind(kind);
    grid->items.data = NULL;
    source->is_plain = false;
    return grid->dtype != NULL;
}

/* The widest kind of number in nested sequences. What is no number is left for the copy to refuse. */
static char widest_kind(PyObject *object, int depth, char widest) {
    if (!depth) {
        char kind = kind_of(object);
        return kind && order_of(kind) > order_of(widest) ? kind : widest;
    }
    PyObject *row = is_sequence(object) ? PySequence_Tuple(object) : NULL;
    if (!row) return PyErr_Clear(), widest;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(row); i++)
        widest = widest_kind(PyTuple_GET_ITEM(row, i), depth - 1, widest);
    Py_DECREF(row);
    return widest;
}

const Dtype *source_widest(const Source *source, PyObject *object) {
    const Grid *grid = &source->grid;
    if (source->owner) return grid->dtype;
    return dtype_of_kind(widest_kind(object, grid->items.rank, grid->dtype->kind));
}

static bool offers(PyObject *object, const char *method) {
    return !PyList_Check(object) && !PyTuple_Check(object) && !PyType_Check(object) &&
           PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE) &&
           PyObject_HasAttrString(object, method);
}

bool source_read(Source *source, const Py_buffer *view) {
    Grid *grid = &source->grid;
    if (view->ndim > FERRULE_MAX_RANK || !(grid->dtype = dtype_of_buffer(view, &source->swapped)))
        return false;
    Py_ssize_t size = view->itemsize, part = grid->dtype->kind == 'c' ? size / 2 : size;
    source->is_plain = !source->swapped && !((uintptr_t)view->buf & (part - 1));
    grid->items.data = view->buf;
    grid->items.rank = view->ndim;
    grid->count = 1;
    for (int i = view->ndim; i-- > 0;) {
        source->steps[i] = view->strides ? view->strides[i] : grid->count * size;
        grid->items.strides[i] = source->steps[i] >> __builtin_ctzl(size);
        grid->count *= grid->items.shape[i] = view->shape[i];
        source->is_plain &= view->shape[i] < 2 || !(source->steps[i] & (size - 1));
    }
    return true;
}

bool source_open(Source *source, PyObject *object, bool may_be_nested) {
    Py_buffer *view = &source->view;
    view->obj = source->owner = NULL;
    if (is_pointer(object) && ((Pointer *)object)->item->record && !has_items((Pointer *)object))
        return false;
    if (LIKELY(PyObject_CheckBuffer(object))) source->owner = Py_NewRef(object);
    else if (offers(object, "__dlpack__"))
        source->owner = python_call("numpy", "from_dlpack", "(O)", object);
    else return may_be_nested && is_sequence(object) && open_nested(source, object);
    if (!source->owner || PyObject_GetBuffer(source->owner, view, PyBUF_RECORDS_RO) < 0 ||
        !source_read(source, view)) {
        view->obj = PyErr_Occurred() ? NULL : view->obj;
        source_close(source);
        return false;
    }
    return true;
}

void source_close(Source *source) {
    if (source->view.obj) PyBuffer_Release(&source->view);
    Py_CLEAR(source->owner);
}

#define READ(type) ({ type value; memcpy(&value, bytes, sizeof value); (long double)value; })
#define WRITE(type, value) memcpy(bytes, &(type){(type)(value)}, sizeof(type))

static long double read_part(char kind, int size, const char *from, bool swapped) {
    char bytes[sizeof(long double)];
    for (int i = 0; i < size; i++) bytes[i] = from[swapped ? size - 1 - i : i];
    if (kind == 'b') return *bytes != 0;
    if (kind == 'i')
        return size == 1 ? READ(int8_t) : size == 2 ? READ(int16_t) : size == 4 ? READ(int32_t) : READ(int64_t);
    if (kind == 'u')
        return size == 1 ? READ(uint8_t) : size == 2 ? READ(uint16_t) : size == 4 ? READ(uint32_t) : READ(uint64_t);
    if (size == 2) return PyFloat_Unpack2(bytes, PY_LITTLE_ENDIAN);
    return size == 4 ? READ(float) : size == 8 ? READ(double) : READ(long double);
}

static int write_real(int size, char *bytes, long double value) {
    if (size == 2) return PyFloat_Pack2((double)value, bytes, PY_LITTLE_ENDIAN);
    if (size == 4) WRITE(float, value);
    else if (size == 8) WRITE(double, value);
    else WRITE(long double, value);
    return 0;
}

static int write_item(Call *call, const Dtype *dtype, char *bytes, Number number) {
    int size = dtype->size;
    if (dtype->kind == 'f') return write_real(size, bytes, number.real);
    if (dtype->kind == 'c')
        return write_real(size / 2, bytes, number.real) |
               write_real(size / 2, bytes + size / 2, number.imaginary);
    long double half = 1ull << (8 * size - 1), lowest = dtype->kind == 'i' ? -half : 0;
    if (number.real < lowest || number.real >= lowest + 2 * half) {
        char text[48];
        snprintf(text, sizeof text, "%.21Lg", number.real);
        return call_fail(call, PyExc_OverflowError, "holds %s, which does not fit %s", text,
                         dtype->name);
    }
    uint64_t bits = number.real < 0 ? (uint64_t)(int64_t)number.real : (uint64_t)number.real;
    memcpy(bytes, (char *)&bits + (PY_LITTLE_ENDIAN ? 0 : 8 - size), size);
    return 0;
}

static int copy_row(Call *call, const Source *source, const char *from, Py_ssize_t from_step,
                    const Dtype *dtype, char *to, Py_ssize_t to_step, Py_ssize_t count) {
    const Dtype *given = source->grid.dtype;
    int size = given->size, part = given->kind == 'c' ? size / 2 : size;
    bool same = given == dtype && !source->swapped;
    if (same && from_step == size && to_step == size) return memcpy(to, from, count * size), 0;
    for (; count--; from += from_step, to += to_step) {
        if (same && size == 8) memcpy(to, from, 8);
        else if (same && size == 4) memcpy(to, from, 4);
        else if (same && size == 1) *to = *from;
        else if (same) memcpy(to, from, size);
        else {
            Number number = {given->kind, read_part(given->kind, part, from, source->swapped), 0};
            if (part < size) number.imaginary = read_part('f', part, from + part, source->swapped);
            if (write_item(call, dtype, to, number) < 0) return -1;
        }
    }
    return 0;
}

/* `axis` moves by `turn`, so that the innermost loop writes neighbours. */
static int copy_buffer(Call *call, const Source *source, const char *from, const Grid *grid,
                       char *to, int axis, int turn) {
    if (!grid->items.rank) return copy_row(call, source, from, 0, grid->dtype, to, 0, 1);
    Py_ssize_t count = grid->items.shape[axis], from_step = source->steps[axis],
               to_step = grid->items.strides[axis] * grid->dtype->size;
    if (axis + turn < 0 || axis + turn == grid->items.rank)
        return copy_row(call, source, from, from_step, grid->dtype, to, to_step, count);
    for (; count--; from += from_step, to += to_step)
        if (copy_buffer(call, source, from, grid, to, axis + turn, turn) < 0) return -1;
    return 0;
}

static int copy_number(Call *call, PyObject *object, const Dtype *dtype, char *to) {
    if (PyFloat_CheckExact(object) && dtype->kind == 'f' && dtype->size == 8)
        return memcpy(to, &(double){PyFloat_AS_DOUBLE(object)}, 8), 0;
    Number number = {kind_of(object), 0, 0};
    if (!number.kind || order_of(number.kind) > order_of(dtype->kind))
        return call_fail(call, PyExc_TypeError, "must hold %s items, not %s", dtype->name,
                         type_name(object));
    if (number.kind == 'i') {
        int overflow = 0;
        PyObject *whole = PyNumber_Index(object);
        if (whole) number.real = PyLong_AsLongLongAndOverflow(whole, &overflow);
        if (overflow && (overflow < 0 || order_of(dtype->kind) > 1)) {
            number.real = PyLong_AsDouble(whole);
            if (order_of(dtype->kind) == 1) number.real -= 1; /* it may have been rounded up */
        } else if (overflow) number.real = PyLong_AsUnsignedLongLong(whole);
        Py_XDECREF(whole);
    } else {
        Py_complex both = PyComplex_AsCComplex(object);
        number.real = both.real, number.imaginary = both.imag;
    }
    return PyErr_Occurred() ? -1 : write_item(call, dtype, to, number);
}

static int copy_nested(Call *call, PyObject *object, const Grid *grid, char *to, int axis) {
    if (axis == grid->items.rank) return copy_number(call, object, grid->dtype, to);
    if (!is_sequence(object))
        return call_fail(call, PyExc_ValueError, "is ragged: it has a %s in place of a row",
                         type_name(object));
    PyObject *row = PySequence_Tuple(object);
    int result = row ? 0 : -1;
    if (row && PyTuple_GET_SIZE(row) != grid->items.shape[axis])
        result = call_fail(call, PyExc_ValueError, "is ragged: it has rows of %zd and of %zd",
                           grid->items.shape[axis], PyTuple_GET_SIZE(row));
    Py_ssize_t step = grid->items.strides[axis] * grid->dtype->size;
    for (Py_ssize_t i = 0; result == 0 && i < PyTuple_GET_SIZE(row); i++)
        result = copy_nested(call, PyTuple_GET_ITEM(row, i), grid, to + i * step, axis + 1);
    Py_XDECREF(row);
    return result;
}

PyObject *source_copy(Call *call, const Source *source, PyObject *object, Grid *grid) {
    if (grid->count > PY_SSIZE_T_MAX / 64) return PyErr_NoMemory();
    grid->items.data = NULL;
    PyObject *storage = PyBytes_FromStringAndSize(NULL, Py_MAX(grid_region(grid).end, 2));
    if (!storage) return NULL;
    char *to = grid->items.data = PyBytes_AS_STRING(storage);
    int last = grid->items.rank - 1;
    bool backwards = last > 0 && grid->items.strides[0] < grid->items.strides[last];
    if ((!source->owner ? copy_nested(call, object, grid, to, 0)
         : !grid->count ? 0
                        : copy_buffer(call, source, source->view.buf, grid, to,
                                      backwards ? last : 0, backwards ? -1 : 1)) < 0)
        Py_CLEAR(storage);
    return storage;
}

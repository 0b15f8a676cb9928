/* vector, deque, list, array, span and initializer_list. */
#include "private.h"

static bool is_byte(const FerruleType *type) {
    return (type->kind == FERRULE_SIGNED || type->kind == FERRULE_UNSIGNED ||
            type->kind == FERRULE_ENUM) &&
           value_size(type) == 1;
}

/* One that its bytes are all there is to. */
static bool is_plain_struct(const FerruleType *type) {
    return type->kind == FERRULE_RECORD && class_of(type)->item.trivial && can_copy(type) &&
           !(class_of(type)->description->flags & FERRULE_HOLDS_POINTERS);
}

/* Whether `object` exports an array of `element`s. If so the caller releases `view`. Never raises. */
static bool open_array(const FerruleType *element, PyObject *object, Py_buffer *view) {
    bool bytes = PyBytes_Check(object) || PyByteArray_Check(object);
    if (!PyObject_CheckBuffer(object)) return false;
    bool fits = bytes                           ? is_byte(element)
                : element->kind == FERRULE_ENUM ? is_byte(element)
                : is_plain_struct(element) ? !is_pointer(object) || pointer_is_array((Pointer *)object)
                                           : is_number(element);
    if (!fits) return false;
    Item *item = item_of(element);
    if (item && PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) == 0) {
        if (view->ndim >= 1 && (bytes || buffer_holds(view, item) == 1)) return true;
        PyBuffer_Release(view);
    }
    PyErr_Clear();
    return false;
}

static bool open_row(const FerruleType *element, PyObject *object, Py_buffer *view) {
    if (!open_array(element, object, view)) return false;
    if (view->ndim == 1) return true;
    PyBuffer_Release(view);
    return false;
}

static bool is_bounded_array(PyObject *object) {
    return is_pointer(object) && pointer_count((Pointer *)object) >= 0 &&
           !((Pointer *)object)->item->record;
}

static int sequence_rank(const FerruleType *type, PyObject *object, bool implicit) {
    const FerruleType *element = type->arguments[0];
    long long extent = standard_of(type)->extent;
    Py_buffer view;
    int rank;
    if (open_row(element, object, &view)) {
        PyBuffer_Release(&view);
        rank = RANK_PROMOTED;
    } else if (is_collection(object)) {
        rank = PyList_Check(object)  ? RANK_EXACT
               : is_sequence(object) ? RANK_PROMOTED
                                     : RANK_CONVERTED;
        rank += elements_rank(element, object, implicit);
    } else {
        return RANK_NONE;
    }
    if (extent < 0 || PyIter_Check(object) || PyObject_Size(object) == extent) return rank;
    PyErr_Clear();
    return worse(rank, RANK_FAILS);
}

static int require_extent(Call *call, const FerruleType *type, Py_ssize_t count) {
    long long extent = standard_of(type)->extent;
    if (extent < 0 || count == extent) return 0;
    return call_fail(call, PyExc_ValueError, "must have %lld elements, not %zd", extent, count);
}

/* A tuple that `call` keeps, borrowed. */
static PyObject *items_of(Call *call, const FerruleType *type, PyObject *object) {
    Py_buffer view;
    if (open_row(type->arguments[0], object, &view)) {
        PyBuffer_Release(&view);
    } else if (!is_collection(object) && !is_bounded_array(object)) {
        call_fail_type(call, "a sequence", object);
        return NULL;
    }
    return elements_snapshot(call, type->arguments[0], object);
}

/* ---- Rows of numbers ---- */

/* Converts the leading items that need no Python code to run, and gives how many there were. */
static Py_ssize_t fill_plain(const FerruleType *element, PyObject *const *items, Py_ssize_t count,
                             void *data) {
    Py_ssize_t i = 0;
    long long number;
    if (element->kind == FERRULE_FLOAT && element->size == sizeof(double)) {
        for (double *out = data; i < count; i++) {
            if (LIKELY(PyFloat_CheckExact(items[i]))) out[i] = PyFloat_AS_DOUBLE(items[i]);
            else if (PyLong_CheckExact(items[i]) && small_int(items[i], &number))
                out[i] = (double)number;
            else break;
        }
    } else if (element->kind == FERRULE_FLOAT && element->size == sizeof(float)) {
        for (float *out = data; i < count && PyFloat_CheckExact(items[i]); i++)
            if (isinf(out[i] = (float)PyFloat_AS_DOUBLE(items[i]))) break;
    } else if ((element->kind == FERRULE_SIGNED || element->kind == FERRULE_UNSIGNED) &&
               (element->size == 4 || element->size == 8)) {
        /* A small int has 30 bits, so only its sign can fail to fit. */
        for (; i < count && PyLong_CheckExact(items[i]) && small_int(items[i], &number); i++) {
            if (number < 0 && element->kind == FERRULE_UNSIGNED) break;
            if (element->size == 4) ((int32_t *)data)[i] = (int32_t)number;
            else ((int64_t *)data)[i] = number;
        }
    }
    return i;
}

/* Constructs a tuple's items in place, and leaves `data` raw on failure. */
static int fill(Call *call, const FerruleType *element, PyObject *items, Py_ssize_t count,
                char *data) {
    Py_ssize_t size = value_size(element);
    Py_ssize_t i = items ? fill_plain(element, PySequence_Fast_ITEMS(items), count, data) : 0;
    for (; i < count; i++) {
        PyObject *item = items ? PyTuple_GET_ITEM(items, i) : NULL;
        if (element_construct(call, element, item, data + i * size, i) == 0) continue;
        while (i-- > 0) value_destruct(element, data + i * size);
        return -1;
    }
    return 0;
}

/* A vector of `count` zeros. Gives its elements in `data`. */
static int make_zeros(const FerruleType *type, void *address, Py_ssize_t count, void **data) {
    if (standard_make(type, address, NULL, (uintptr_t)count) < 0) return -1;
    standard_of(type)->view(address, data);
    return 0;
}

static int bulk_from_row(const FerruleType *type, Py_buffer *view, void *address) {
    Py_ssize_t count = view->len / view->itemsize;
    bool aligned = (uintptr_t)view->buf % (uintptr_t)value_alignment(type->arguments[0]) == 0;
    if (aligned && PyBuffer_IsContiguous(view, 'C'))
        return standard_make(type, address, view->buf, (uintptr_t)count);
    void *data;
    if (make_zeros(type, address, count, &data) < 0) return -1;
    if (count == 0 || PyBuffer_ToContiguous(data, view, view->len, 'C') == 0) return 0;
    standard_destruct(type, address);
    return -1;
}

static int bulk_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    const FerruleType *element = type->arguments[0];
    void *data;
    Py_buffer view;
    if ((PyList_CheckExact(object) && !FREE_THREADED) || PyTuple_CheckExact(object)) {
        /* Read in place: no Python code runs, so with a GIL the list cannot change. */
        Py_ssize_t count = Py_SIZE(object);
        if (make_zeros(type, address, count, &data) < 0) return -1;
        if (fill_plain(element, PySequence_Fast_ITEMS(object), count, data) == count) return 0;
        standard_destruct(type, address);
    } else if (open_row(element, object, &view)) {
        int status = bulk_from_row(type, &view, address);
        PyBuffer_Release(&view);
        return status;
    }
    PyObject *items = items_of(call, type, object);
    if (!items || make_zeros(type, address, PyTuple_GET_SIZE(items), &data) < 0) return -1;
    if (fill(call, element, items, PyTuple_GET_SIZE(items), data) == 0) return 0;
    standard_destruct(type, address);
    return -1;
}

/* ---- vector, deque and list ---- */

static int insert_row(const FerruleType *type, const Py_buffer *view, void *address) {
    if (standard_make(type, address, NULL, (uintptr_t)view->shape[0]) < 0) return -1;
    Scratch scratch; /* since the buffer need not be aligned */
    int status = scratch_open(&scratch, type->arguments[0]);
    Py_ssize_t stride = view->strides ? view->strides[0] : view->itemsize;
    for (Py_ssize_t i = 0; status == 0 && i < view->shape[0]; i++) {
        memcpy(scratch.address, (char *)view->buf + i * stride, (size_t)view->itemsize);
        status = standard_run(type, standard_of(type)->insert, address, scratch.address, 0);
    }
    scratch_close(&scratch);
    if (status < 0) standard_destruct(type, address);
    return status;
}

static int sequence_construct(Call *call, const FerruleType *type, PyObject *object,
                              void *address) {
    if (!object) return standard_make(type, address, NULL, 0);
    if (standard_of(type)->flags & FERRULE_BULK) return bulk_construct(call, type, object, address);
    Py_buffer view;
    if (type->arguments[0]->kind == FERRULE_RECORD && open_row(type->arguments[0], object, &view)) {
        int status = insert_row(type, &view, address);
        PyBuffer_Release(&view);
        return status;
    }
    PyObject *items = items_of(call, type, object);
    if (!items || standard_make(type, address, NULL, (uintptr_t)PyTuple_GET_SIZE(items)) < 0)
        return -1;
    if (elements_insert(call, type, items, address) == 0) return 0;
    standard_destruct(type, address);
    return -1;
}

typedef struct Listing {
    const FerruleType *element;
    const Origin *origin;
    PyObject *list;
} Listing;

static int list_element(void *context, void *address, UNUSED void *value) {
    Listing *listing = context;
    PyObject *item = element_load(listing->element, address, listing->origin);
    int status = item ? PyList_Append(listing->list, item) : -1;
    Py_XDECREF(item);
    return status;
}

/* Python keeps this many floats for reuse. Beyond that, asking it for one only adds to the cost. */
enum { FREE_FLOATS = 100 };

ALWAYS_INLINE PyObject *float_at(const char *row, Py_ssize_t index) {
    double value = ((const double *)row)[index];
    if (index < FREE_FLOATS) return PyFloat_FromDouble(value);
    return float_afresh(value);
}

static PyObject *list_row(const FerruleType *element, char *data, Py_ssize_t count,
                          const Origin *origin) {
    PyObject *list = PyList_New(count);
    if (!list) return NULL;
    Py_ssize_t size = value_size(element), i = 0;
    PyObject **items = PySequence_Fast_ITEMS(list);
    if (element->kind == FERRULE_FLOAT && size == sizeof(double))
        while (i < count && (items[i] = float_at(data, i))) i++;
    else if (element->kind == FERRULE_SIGNED && size == sizeof(int))
        while (i < count && (items[i] = PyLong_FromLong(((int *)data)[i]))) i++;
    else
        while (i < count && (items[i] = element_load(element, data + i * size, origin))) i++;
    if (i < count) Py_CLEAR(list);
    return list;
}

static PyObject *sequence_load(const FerruleType *type, void *address, const Origin *origin) {
    const FerruleStandard *standard = standard_of(type);
    Listing listing = {type->arguments[0], origin, NULL};
    if (standard->flags & FERRULE_CONTIGUOUS) {
        void *data;
        Py_ssize_t count = (Py_ssize_t)standard->view(address, &data);
        listing.list = list_row(listing.element, data, count, origin);
    } else if ((listing.list = PyList_New(0)) && standard->each(address, list_element, &listing)) {
        Py_CLEAR(listing.list);
    }
    if (listing.list && origin->frozen) Py_SETREF(listing.list, PyList_AsTuple(listing.list));
    return listing.list;
}

const Converter sequence_converter = {sequence_rank, sequence_construct, sequence_load};

/* ---- array ---- */

static int fixed_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    const FerruleType *element = type->arguments[0];
    Py_buffer view;
    if (object && open_row(element, object, &view)) {
        int status = require_extent(call, type, view.len / view.itemsize);
        if (status == 0) status = PyBuffer_ToContiguous(address, &view, view.len, 'C');
        PyBuffer_Release(&view);
        return status;
    }
    PyObject *items = object ? items_of(call, type, object) : NULL;
    if (object && (!items || require_extent(call, type, PyTuple_GET_SIZE(items)) < 0)) return -1;
    return fill(call, element, items, (Py_ssize_t)standard_of(type)->extent, address);
}

const Converter fixed_converter = {sequence_rank, fixed_construct, sequence_load};

/* ---- span and initializer_list: like a pointer and its length ---- */

/* Whether the elements are in native form already, so that the span can point straight at them. */
static bool is_memory(const FerruleType *type, PyObject *object) {
    Py_buffer view;
    if (is_pointer(object) || !(standard_of(type)->flags & FERRULE_CONST_ELEMENTS)) return true;
    if (!open_array(type->arguments[0], object, &view)) return false;
    bool contiguous = PyBuffer_IsContiguous(&view, 'C') &&
                      (uintptr_t)view.buf % (uintptr_t)value_alignment(type->arguments[0]) == 0;
    PyBuffer_Release(&view);
    return contiguous;
}

/* A span of objects exports no buffer. */
static PyObject *span_memory(const FerruleType *type, PyObject *object) {
    return standard_of(type)->flags & FERRULE_CONST_ELEMENTS ? object : span_unwrap(object);
}

static int span_rank(const FerruleType *type, PyObject *object, bool implicit) {
    if (object == Py_None) return RANK_NONE;
    Py_buffer view;
    if (!is_pointer(object) && open_array(type->arguments[0], object, &view)) {
        bool flattens = view.ndim > 1;
        PyBuffer_Release(&view);
        /* After a nested container, which keeps the rows apart. */
        if (flattens && (standard_of(type)->flags & FERRULE_CONST_ELEMENTS))
            return RANK_IMPLICIT - 1;
    }
    object = span_memory(type, object);
    if (!is_memory(type, object)) return sequence_rank(type, object, implicit) + 1;
    const FerruleType *pointer = element_pointer(type);
    if (pointer) return address_rank(pointer, object, false);
    PyErr_Clear();
    return RANK_NONE;
}

static int span_over_memory(Call *call, const FerruleType *type, PyObject *object, void **data,
                            Py_ssize_t *count) {
    const FerruleType *pointer = element_pointer(type);
    if (!pointer) return -1;
    if (!is_pointer(object) && !PyObject_CheckBuffer(object))
        return call_fail_type(call, "a Pointer or a writable buffer", object);
    bool counted = call->counted;
    call->counted = true;
    int status = address_pass(call, pointer, object, data);
    call->counted = counted;
    *count = call->count;
    if (status < 0 || *count >= 0) return status;
    return call_fail(call, PyExc_ValueError, "has no known length: set its capacity first");
}

static void end_copies(PyObject *capsule) {
    HOLD_LOCK;
    const FerruleType *element = PyCapsule_GetContext(capsule);
    Py_ssize_t *count = PyCapsule_GetPointer(capsule, NULL);
    char *data = (char *)count + worse((int)value_alignment(element), sizeof *count);
    for (Py_ssize_t i = *count; i-- > 0;) value_destruct(element, data + i * value_size(element));
    free(count);
}

/* The copies follow their count, in a capsule that `call` holds and a result may pin. */
static int span_over_copies(Call *call, const FerruleType *type, PyObject *object, void **data,
                            Py_ssize_t *count) {
    const FerruleType *element = type->arguments[0];
    Py_buffer view;
    if (open_array(element, object, &view)) {
        PyBuffer_Release(&view);
        Pointer *copy = array_from(item_of(element), object, "the element");
        if (call_hold_new(call, (PyObject *)copy) < 0) return -1;
        *data = copy->at;
        *count = pointer_count(copy);
        return 0;
    }
    PyObject *items = items_of(call, type, object);
    if (!items) return -1;
    *count = PyTuple_GET_SIZE(items);
    size_t header = (size_t)worse((int)value_alignment(element), sizeof *count);
    void *block;
    if (posix_memalign(&block, header, header + (size_t)(*count * value_size(element))) != 0)
        return no_memory();
    *(Py_ssize_t *)block = 0;
    *data = (char *)block + header;
    PyObject *capsule = PyCapsule_New(block, NULL, end_copies);
    if (capsule) PyCapsule_SetContext(capsule, (void *)element);
    else free(block);
    if (call_hold_new(call, capsule) < 0 || fill(call, element, items, *count, *data) < 0)
        return -1;
    *(Py_ssize_t *)block = *count;
    return 0;
}

static int span_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    void *data = NULL;
    Py_ssize_t count = 0;
    if (!object)
        return standard_of(type)->extent > 0 ? standard_refuse(type)
                                             : standard_make(type, address, NULL, 0);
    object = span_memory(type, object);
    int status = is_memory(type, object) ? span_over_memory(call, type, object, &data, &count)
                                         : span_over_copies(call, type, object, &data, &count);
    if (status < 0 || require_extent(call, type, count) < 0) return -1;
    return standard_make(type, address, data, (uintptr_t)count);
}

static PyObject *span_load(const FerruleType *type, void *address, const Origin *origin) {
    if (type->target) return span_view(type, address, origin);
    Origin inner = *origin;
    inner.loading = LOAD_COPY; /* the elements outlive the span */
    inner.sealed = !(standard_of(type)->flags & FERRULE_CONST_ELEMENTS);
    PyObject *list = sequence_load(type, address, &inner);
    return inner.sealed ? container_seal(list) : list;
}

const Converter span_converter = {span_rank, span_construct, span_load};

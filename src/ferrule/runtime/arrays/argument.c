/* An array in place of a class with an Array rule. `make` is tried on the array's own memory, and
 * the object that it gives is described again. That shows whether it is a view or a copy, and
 * whether it could follow the strides. If it could not, it is made from a copy in its own order,
 * unless it would write to that. */
#include "private.h"

static bool in_fortran_order(const FerruleItems *always) {
    return always->stride_count > 1 && always->strides[0] == 1 &&
           always->strides[always->stride_count - 1] != 1;
}

static Py_ssize_t fixed_stride(const FerruleItems *always, int axis) {
    return axis < always->stride_count ? always->strides[axis] : -1;
}

/* The strides that a copy has. */
static void own_strides(const FerruleItems *always, const FerruleItems *items, Py_ssize_t *strides) {
    bool fortran = in_fortran_order(always);
    Py_ssize_t next = 1;
    for (int i = 0; i < items->rank; i++) {
        int axis = fortran ? i : items->rank - 1 - i;
        strides[axis] = fixed_stride(always, axis) > 0 ? fixed_stride(always, axis) : next;
        next = strides[axis] * Py_MAX(items->shape[axis], 1);
    }
}

/* Also tidies the strides that lead nowhere, which NumPy leaves at any value. */
static bool strides_suit(const ArrayClass *array, Grid *grid) {
    Py_ssize_t own[FERRULE_MAX_RANK];
    own_strides(&array->always, &grid->items, own);
    bool are_read = array->rule->flags & FERRULE_TAKES_STRIDES;
    for (int i = 0; i < grid->items.rank; i++) {
        if (grid->items.shape[i] == 1 || !grid->count) grid->items.strides[i] = own[i];
        if (grid->items.strides[i] != own[i] && (!are_read || fixed_stride(&array->always, i) > 0))
            return false;
    }
    return true;
}

static bool shape_suits(const FerruleItems *always, const FerruleItems *given) {
    if (always->rank >= 0 && always->rank != given->rank) return false;
    for (int i = 0; i < always->rank; i++)
        if (always->shape[i] >= 0 && always->shape[i] != given->shape[i]) return false;
    return true;
}

/* Dimensions of one item do not count, since a class of varying rank may add or drop them. */
static bool same_extents(const Grid *first, const Grid *second, bool with_strides) {
    const FerruleItems *one = &first->items, *other = &second->items;
    if (!first->count && !second->count) return true;
    int same = 0;
    while (same < one->rank && same < other->rank && one->shape[same] == other->shape[same] &&
           (!with_strides || one->strides[same] == other->strides[same]))
        same++;
    for (int i = same, j = same;; i++, j++) {
        while (i < one->rank && one->shape[i] == 1) i++;
        while (j < other->rank && other->shape[j] == 1) j++;
        if (i == one->rank || j == other->rank) return i == one->rank && j == other->rank;
        if (one->shape[i] != other->shape[j]) return false;
        if (with_strides && one->strides[i] != other->strides[j]) return false;
    }
}

static bool same_place(const Grid *first, const Grid *second) {
    return first->dtype == second->dtype && same_extents(first, second, true) &&
           (!first->count || first->items.data == second->items.data);
}

/* ---- Errors ---- */

typedef struct Words {
    char text[200];
} Words;

/* As Python writes a tuple. With `may_vary`, -1 is any number. */
static Words as_tuple(const Py_ssize_t *numbers, int count, bool may_vary) {
    Words words = {"("};
    size_t used = 1;
    for (int i = 0; i < count && used < sizeof words.text - 32; i++)
        used += sprintf(words.text + used, may_vary && numbers[i] < 0 ? "%s*" : "%s%zd",
                        i ? ", " : "", numbers[i]);
    strcpy(words.text + used, count == 1 ? ",)" : ")");
    return words;
}

static Words in_words(const Dtype *dtype, const FerruleItems *items) {
    Words words;
    snprintf(words.text, sizeof words.text, "an array%s%s%s%.150s", dtype ? " of " : "",
             dtype ? dtype->name : "", items->rank < 0 ? "" : " with shape ",
             items->rank < 0 ? "" : as_tuple(items->shape, items->rank, true).text);
    return words;
}

static int refuse_form(Call *call, PyObject *exception, const Dtype *dtype,
                       const FerruleItems *wanted, const Grid *given, const char *why) {
    return call_fail(call, exception, "must be %s, not %s%s", in_words(dtype, wanted).text,
                     in_words(given->dtype, &given->items).text, why);
}

static int refuse_object(Call *call, const ArrayClass *array, PyObject *object) {
    PyObject *cause = error_take();
    if (cause && (PyErr_GivenExceptionMatches(cause, PyExc_ReferenceError) ||
                  !PyErr_GivenExceptionMatches(cause, PyExc_Exception)))
        return error_give(cause), -1;
    PyObject *dtype = PyObject_GetAttrString(object, "dtype");
    PyErr_Clear();
    PyObject *detail = cause   ? PyUnicode_FromFormat(": %S", cause)
                       : dtype ? PyUnicode_FromFormat(" of %S", dtype)
                               : NULL;
    call_fail(call, PyExc_TypeError, "must be %s or %s, not %s%V",
              array->record->item.python->tp_name, in_words(array->dtype, &array->always).text,
              type_name(object), detail, "");
    Py_XDECREF(detail);
    Py_XDECREF(dtype);
    Py_XDECREF(cause);
    return -1;
}

#define NO_COPY ": the call may write to it, so a copy will not do"

static int refuse_copy(Call *call, const ArrayClass *array, const Source *source, const Grid *copy,
                       PyObject *object) {
    const Grid *given = &source->grid;
    const FerruleItems *always = &array->always;
    if (!source->owner)
        return call_fail(call, PyExc_TypeError, "must be %s, not %s" NO_COPY,
                         in_words(copy->dtype, always).text, type_name(object));
    if (copy->dtype != given->dtype)
        return refuse_form(call, PyExc_TypeError, copy->dtype, always, given, NO_COPY);
    if (!source->is_plain)
        return call_fail(call, PyExc_ValueError,
                         "must be aligned, and in this machine's byte order" NO_COPY);
    int rank = given->items.rank;
    return call_fail(call, PyExc_ValueError,
                     "must have strides such as %s, counted in items, not %s" NO_COPY ". See numpy.%s",
                     as_tuple(copy->items.strides, rank, false).text,
                     as_tuple(given->items.strides, rank, false).text,
                     in_fortran_order(always) ? "asfortranarray" : "ascontiguousarray");
}

/* ---- Converting ---- */

int array_argument_rank(Class *record, PyObject *object, Access access) {
    const ArrayClass *array = record->array;
    Source source;
    if (!source_open(&source, object, array->dtype && access != ACCESS_WRITE))
        return PyErr_Clear(), RANK_NONE;
    const Dtype *given = source_widest(&source, object), *own = array->dtype ? array->dtype : given;
    bool is_nested = !source.owner;
    source_close(&source);
    shapes_ranked += is_pointer(object);
    if (!source.grid.items.rank && array->always.rank) return RANK_NONE;
    if ((PyBytes_Check(object) || PyByteArray_Check(object)) && own->size > 1) return RANK_NONE;
    if (!shape_suits(&array->always, &source.grid.items) || !dtype_converts(given, own))
        return RANK_FAILS;
    int varies = array->always.rank < 0;
    for (int i = 0; i < array->always.rank; i++) varies |= array->always.shape[i] < 0;
    if (given == own) return RANK_PROMOTED * (1 + is_nested) + varies;
    return RANK_CONVERTED + 4 * (given->kind != own->kind) + 2 * (own->size < given->size) + varies;
}

static int make_at(Class *record, Grid *from, void *address) {
    const FerruleArray *rule = record->array->rule;
    if (rule->flags & FERRULE_DTYPE_VARIES) strcpy(from->items.dtype, from->dtype->name);
    return array_run(record, rule->make, address, &from->items);
}

static Pointer *make(Class *record, Grid *from, Grid *made) {
    Pointer *object = record_allocate(record);
    if (object && make_at(record, from, object->at) < 0) Py_CLEAR(object);
    if (object) root_constructed(object);
    if (object && array_describe(record, object->at, made) < 0) Py_CLEAR(object);
    return object;
}

static bool is_view_of(const Grid *made, const Grid *from) {
    return made->items.data == from->items.data ||
           regions_overlap(grid_region(made), grid_region(from));
}

static bool is_true_to(const Grid *made, const Grid *from) {
    if (made->dtype != from->dtype) return false;
    if (made->items.data == from->items.data) return same_extents(made, from, true);
    return !is_view_of(made, from) && same_extents(made, from, false);
}

static bool may_write(const ArrayClass *array, Access access) {
    return !array->always.is_const && !(access == ACCESS_READ && array->protects);
}

/* A result or a field can only take over what the object pins. Otherwise the call holds it. */
static int hold_memory(Call *call, Pointer *object, Source *source) {
    if (call->lasting || !call->prepared) {
        PyObject *memory = PyMemoryView_FromObject(source->owner);
        int result = memory ? pin_add(object, memory) : -1;
        Py_XDECREF(memory);
        return result;
    }
    Py_buffer *view = call_allocate(call, sizeof *view, _Alignof(Py_buffer));
    Held *held = view ? call_hold(call, HELD_BUFFER, source->owner) : NULL;
    if (!held) return -1;
    *view = source->view;
    source->view.obj = NULL;
    held->data = view;
    return 0;
}

static int watch_place(Call *call, Pointer *object, const Grid *made) {
    Grid *before = call_allocate(call, sizeof *before, _Alignof(Grid));
    Held *held = before ? call_hold(call, HELD_PLACE, (PyObject *)object) : NULL;
    if (held) held->data = memcpy(before, made, sizeof *before);
    return held ? 0 : -1;
}

int array_require_same_place(Call *call, const Held *held) {
    const Pointer *object = (Pointer *)held->object;
    const Grid *before = held->data;
    Grid now;
    if (array_describe(object->item->record, object->at, &now) < 0) return -1;
    if (same_place(before, &now)) return 0;
    call->parameter = held->parameter;
    return call_fail(call, PyExc_ValueError,
                     "is %s, which cannot take the new memory that the call gave it: %s. Pass a %s",
                     in_words(before->dtype, &before->items).text,
                     in_words(now.dtype, &now.items).text, Py_TYPE(object)->tp_name);
}

/* Gives an object that is true to the array, or NULL with or without an exception. */
static Pointer *make_directly(Class *record, Source *source, Grid *made, const Dtype **dtype) {
    Grid *given = &source->grid;
    if (!source->is_plain || *dtype != given->dtype || !strides_suit(record->array, given))
        return NULL;
    Pointer *object = make(record, given, made);
    if (!object) return NULL;
    *dtype = made->dtype;
    if (!is_true_to(made, given)) Py_CLEAR(object);
    return object;
}

static NEVER_INLINE Pointer *make_from_copy(Call *call, Class *record, const Source *source,
                                            PyObject *given, Grid *made, const Dtype *dtype,
                                            bool writes) {
    const ArrayClass *array = record->array;
    Grid copy = {.dtype = dtype, .count = source->grid.count, .items.rank = source->grid.items.rank};
    memcpy(copy.items.shape, source->grid.items.shape, copy.items.rank * sizeof(Py_ssize_t));
    own_strides(&array->always, &copy.items, copy.items.strides);
    if (!dtype_converts(source->grid.dtype, dtype))
        return refuse_form(call, PyExc_TypeError, dtype, &array->always, &source->grid, ""), NULL;
    PyObject *storage = source_copy(call, source, given, &copy);
    Pointer *object = storage ? make(record, &copy, made) : NULL;
    if (object && made->dtype != dtype && dtype == source->grid.dtype) {
        Py_SETREF(object, make_from_copy(call, record, source, given, made, made->dtype, writes));
    } else if (object) {
        bool is_view = is_view_of(made, &copy);
        int result = 0;
        if (made->dtype != dtype || !same_extents(made, &copy, is_view))
            result = refuse_form(call, PyExc_ValueError, made->dtype, &made->items, &source->grid,
                                 ", which its class cannot hold");
        else if (is_view && writes) result = refuse_copy(call, array, source, &copy, given);
        else if (is_view) result = pin_add(object, storage);
        if (result < 0) Py_CLEAR(object);
    }
    Py_XDECREF(storage);
    return object;
}

static int convert(Call *call, Class *record, Source *source, PyObject *given, Access access,
                   Pointer **result) {
    const ArrayClass *array = record->array;
    if (!shape_suits(&array->always, &source->grid.items))
        return refuse_form(call, PyExc_ValueError, array->dtype, &array->always, &source->grid, "");
    bool writes = may_write(array, access);
    const Dtype *dtype = array->dtype ? array->dtype : source->grid.dtype;
    Grid made;
    Pointer *object = make_directly(record, source, &made, &dtype);
    bool is_view = object && is_view_of(&made, &source->grid);
    if (!object && !PyErr_Occurred())
        object = make_from_copy(call, record, source, given, &made, dtype, writes);
    if (call_hold_new(call, (PyObject *)(*result = object)) < 0) return -1;
    if (is_view && writes && source->view.readonly)
        return call_fail(call, PyExc_TypeError, "must be writable, but this %s is read-only",
                         type_name(given));
    if (!is_view && access == ACCESS_WRITE)
        return call_fail(call, PyExc_TypeError,
                         "must be %s, not %s" NO_COPY ", and that class holds a copy",
                         record->item.python->tp_name, type_name(given));
    if (is_view && hold_memory(call, object, source) < 0) return -1;
    return access == ACCESS_WRITE ? watch_place(call, object, &made) : 0;
}

Pointer *array_argument(Call *call, Class *record, PyObject *object, Access access) {
    Source source;
    Pointer *made = NULL;
    if (!source_open(&source, object, record->array->dtype != NULL))
        return refuse_object(call, record->array, object), NULL;
    int result = convert(call, record, &source, object, access, &made);
    source_close(&source);
    return result < 0 ? NULL : made;
}

__attribute__((flatten)) bool array_lend(Class *record, PyObject *object, bool is_const,
                                         void *address, Py_buffer *view) {
    const ArrayClass *array = record->array;
    Source source;
    Grid made, *given = &source.grid;
    if (!numpy_view(object, view) && PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) < 0)
        return PyErr_Clear(), false;
    if (source_read(&source, view) && source.is_plain && given->items.rank &&
        (!array->dtype || array->dtype == given->dtype) &&
        !(view->readonly && may_write(array, is_const ? ACCESS_READ : ACCESS_COPY)) &&
        shape_suits(&array->always, &given->items) && strides_suit(array, given) &&
        make_at(record, given, address) == 0) {
        if (array_describe(record, address, &made) == 0 && is_true_to(&made, given)) return true;
        value_destruct(&record->type, address);
    }
    PyErr_Clear();
    PyBuffer_Release(view);
    return false;
}

unsigned long shapes_ranked;

/* Classes with an Array rule: the types of their items, and where an object's items are. */
#include "types.h"

enum { COMMONEST = 5 }; /* they come first */
static const Dtype dtypes[] = {
    {"float64", "d", 'f', 8},    {"float32", "f", 'f', 4},     {"uint8", "B", 'u', 1},
    {"int32", "i", 'i', 4},      {"int64", "l", 'i', 8},       {"bool", "?", 'b', 1},
    {"int8", "b", 'i', 1},       {"int16", "h", 'i', 2},       {"uint16", "H", 'u', 2},
    {"uint32", "I", 'u', 4},     {"uint64", "L", 'u', 8},      {"float16", "e", 'f', 2},
    {"complex64", "Zf", 'c', 8}, {"complex128", "Zd", 'c', 16},
    {"longdouble", "g", 'f', sizeof(long double)},
    {"clongdouble", "Zg", 'c', 2 * sizeof(long double)},
};
#define EACH_DTYPE(each) \
    for (const Dtype *each = dtypes; each < dtypes + Py_ARRAY_LENGTH(dtypes); each++)

const Dtype *dtype_sized(char kind, Py_ssize_t size) {
    EACH_DTYPE(each) if (each->kind == kind && each->size == size) return each;
    return NULL;
}

/* "float32", "f4" or the buffer protocol's "f". */
static const Dtype *dtype_named(const char *name) {
    EACH_DTYPE(each) if (!strcmp(each->name, name) || !strcmp(each->format, name)) return each;
    if (!strcmp(name, "q") || !strcmp(name, "Q")) return dtype_sized(*name == 'q' ? 'i' : 'u', 8);
    return *name ? dtype_sized(*name, atoi(name + 1)) : NULL;
}

const Dtype *dtype_of_buffer(const Py_buffer *view, bool *swapped) {
    const char *format = view->format ? view->format : "B";
    *swapped = false;
    for (int i = 0; format[0] && !format[1] && i < COMMONEST; i++)
        if (*format == *dtypes[i].format && view->itemsize == dtypes[i].size) return &dtypes[i];
    *swapped = *format == (PY_LITTLE_ENDIAN ? '>' : '<') || (PY_LITTLE_ENDIAN && *format == '!');
    if (*format && strchr("@=^<>!", *format)) format++;
    if (*format == 'Z') return dtype_sized('c', view->itemsize);
    if (!format[0] || format[1]) return NULL;
    char kind = strchr("dfeg", *format)      ? 'f'
                : strchr("bhilqn", *format)  ? 'i'
                : strchr("BHILQNc", *format) ? 'u'
                                             : *format == '?' ? 'b' : 0;
    return dtype_sized(kind, view->itemsize);
}

int array_run(Class *record, FerruleInvoke operation, void *address, FerruleItems *items) {
    FerruleValue values[] = {{.as_pointer = address}, {.as_pointer = address}, {.as_pointer = items}};
    if (LIKELY(!record->module->description->guard(operation, values, 2))) return 0;
    native_raise();
    return -1;
}

int array_class_define(Class *record) {
    const FerruleArray *rule = SINCE(2, record->module, record->description->array);
    for (int i = 0; !rule && !record->array && i < record->description->base_count; i++)
        record->array = base_of(record, i)->array;
    if (!rule || !record->layout) return 0;
    ArrayClass *array = PyMem_RawCalloc(1, sizeof *array);
    if (!array) return no_memory();
    record->array = array;
    array->record = record;
    array->rule = rule;
    if (array_run(record, rule->foresee, NULL, &array->always) < 0) return -1;
    array->dtype = dtype_named(array->always.dtype);
    FerruleValue answer[2] = {{.as_int = 0}, {.as_pointer = NULL}};
    if (rule->protects) rule->protects(answer, 1);
    array->protects = answer[0].as_int;
    record->takes_arrays = rule->make && (array->dtype || (rule->flags & FERRULE_DTYPE_VARIES));
    return 0;
}

int array_describe(Class *record, void *address, Grid *grid) {
    const ArrayClass *array = record->array;
    FerruleItems *items = &grid->items;
    if (record != array->record) address = class_upcast(record, array->record, address);
    if (array_run(array->record, array->rule->describe, address, items) < 0) return -1;
    const char *name = record->item.python->tp_name;
    if (!(grid->dtype = array->dtype ? array->dtype : dtype_named(items->dtype)))
        return fail_with(PyExc_TypeError, "NumPy has no type '%s' for the items of this %s: see "
                         "`dtype` in its Array rule", items->dtype, name);
    if (items->stride_count >= 0 && items->stride_count != items->rank)
        return fail_with(PyExc_ValueError, "this %s has %d dimensions, but %d strides", name,
                         items->rank, items->stride_count);
    grid->count = 1;
    Py_ssize_t bytes;
    for (int i = items->rank; i-- > 0;) {
        if (items->stride_count < 0) items->strides[i] = grid->count;
        if (items->shape[i] < 0 ||
            __builtin_mul_overflow(grid->count, items->shape[i], &grid->count) ||
            __builtin_mul_overflow(grid->count, grid->dtype->size, &bytes))
            return fail_with(PyExc_ValueError, "this %s has an impossible extent, %zd", name,
                             items->shape[i]);
    }
    if (items->data || !grid->count) return 0;
    return fail_with(PyExc_ValueError, "this %s has %zd items, but no memory", name, grid->count);
}

Region grid_region(const Grid *grid) {
    Region region = {(uintptr_t)grid->items.data, (uintptr_t)grid->items.data};
    if (!grid->count) return region;
    for (int i = 0; i < grid->items.rank; i++) {
        Py_ssize_t reach = (grid->items.shape[i] - 1) * grid->items.strides[i] * grid->dtype->size;
        *(reach < 0 ? &region.start : &region.end) += reach;
    }
    region.end += grid->dtype->size;
    return region;
}

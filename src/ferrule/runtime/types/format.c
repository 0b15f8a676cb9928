/* The buffer protocol's format strings: writing one for a type, and checking one against a type. */
#include "types.h"

static const char *scalar_format(const FerruleType *type) {
    Py_ssize_t size = value_size(type);
    switch (type->kind) {
    case FERRULE_VOID: return "B";
    case FERRULE_BOOL: return "?";
    case FERRULE_ENUM: return scalar_format(type->target);
    case FERRULE_FLOAT: return size == 2 ? "e" : size == 4 ? "f" : size == 8 ? "d" : "g";
    case FERRULE_COMPLEX: return size == 8 ? "Zf" : size == 16 ? "Zd" : "Zg";
    case FERRULE_SIGNED:
        return size == 1 ? "b" : size == 2 ? "h" : size == 4 ? "i" : size == 8 ? "l" : "16s";
    default: return size == 1 ? "B" : size == 2 ? "H" : size == 4 ? "I" : size == 8 ? "L" : "16s";
    }
}

static PyObject *format_of(const FerruleType *type);

/* Adds (offset, size, format, name) for each field that has an address of its own. */
static int list_fields(Class *record, char *start, char *address, PyObject *fields) {
    if (record_complete_unasked(record) < 0) return -1;
    const FerruleClass *description = record->description;
    for (int i = 0; i < description->base_count; i++) {
        const FerruleBase *base = &description->bases[i];
        if (list_fields(base->base->runtime, start, base->casts->up(address), fields) < 0)
            return -1;
    }
    for (int i = 0; i < description->field_count; i++) {
        const FerruleField *field = &description->fields[i];
        if (!field->offset || value_size(field->type) <= 0) continue;
        PyObject *entry =
            Py_BuildValue("(nnNs)", address - start + (Py_ssize_t)*field->offset,
                          value_size(field->type), format_of(field->type), field->name);
        int result = entry ? PyList_Append(fields, entry) : -1;
        Py_XDECREF(entry);
        if (result < 0) return -1;
    }
    return 0;
}

static PyObject *array_format(long long count, const FerruleType *element) {
    return python_call("ferrule.runtime.formats", "array_format", "(LN)", count, format_of(element));
}

/* Of a field. Where C++ promises no layout, it is so many bytes. */
static PyObject *standard_format(const FerruleType *type) {
    const FerruleStandard *standard = standard_of(type);
    const FerruleType *element = type->count ? type->arguments[0] : NULL;
    if (standard->shape == FERRULE_CONVERTED) return format_of(type->target);
    if (standard->shape == FERRULE_FIXED && standard->extent)
        return array_format(standard->extent, element);
    if (standard->shape == FERRULE_COMPLEX_NUMBER && element && element->kind == FERRULE_FLOAT)
        return PyUnicode_FromFormat("Z%s", scalar_format(element));
    if (standard->flags & FERRULE_WHOLE_TICKS) return PyUnicode_FromString(scalar_format(type));
    return PyUnicode_FromFormat("%zds", value_size(type));
}

static PyObject *format_of(const FerruleType *type) {
    if (type->kind == FERRULE_ARRAY) return array_format(type->count, type->target);
    if (type->kind == FERRULE_STANDARD) return standard_format(type);
    if (type->kind != FERRULE_RECORD) return PyUnicode_FromString(scalar_format(type));
    /* A trivial class has no virtual base, so casting does arithmetic and reads nothing. */
    char *somewhere = (char *)(uintptr_t)(1 << 20);
    PyObject *fields = PyList_New(0);
    if (fields && list_fields(class_of(type), somewhere, somewhere, fields) < 0) Py_CLEAR(fields);
    return fields ? python_call("ferrule.runtime.formats", "struct_format", "(Nn)", fields,
                                class_of(type)->item.size)
                  : NULL;
}

const char *item_format(Item *item) {
    if (!item->format) {
        PyObject *text = format_of(item->type);
        item->format = text ? PyUnicode_AsUTF8String(text) : NULL;
        Py_XDECREF(text);
    }
    return item->format ? PyBytes_AS_STRING(item->format) : NULL;
}

static int holds_records(const Py_buffer *view, Item *item) {
    if (view->itemsize != item->size || !item->trivial || item->opaque) return 0;
    if (item->accepted && strcmp(PyBytes_AS_STRING(item->accepted), view->format) == 0) return 1;
    const char *own = item_format(item);
    PyObject *same =
        own ? python_call("ferrule.runtime.formats", "same_layout", "(ss)", own, view->format)
            : NULL;
    int result = same ? same == Py_True : -1;
    Py_XDECREF(same);
    if (result > 0) Py_XSETREF(item->accepted, PyBytes_FromString(view->format));
    return result > 0 && !item->accepted ? -1 : result;
}

/* Field names stand between colons. */
bool holds_objects(const char *format) {
    for (bool in_name = false; *format; in_name ^= *format++ == ':')
        if (*format == 'O' && !in_name) return true;
    return false;
}

int buffer_holds(const Py_buffer *view, Item *item) {
    const char *format = view->format ? view->format : "B";
    const FerruleType *type = item->type;
    while (type->kind == FERRULE_ARRAY) type = type->target;
    if (type->kind == FERRULE_RECORD)
        return view->format ? holds_records(view, &class_of(type)->item) : 0;
    if (type->kind == FERRULE_VOID) return !holds_objects(format);
    /* C libraries spell a complex number as an array of two reals. */
    if (item->type->kind == FERRULE_ARRAY && type->kind == FERRULE_FLOAT && *format == 'Z')
        return view->itemsize == item->size && item->size == 2 * value_size(type);
    if (!is_number(type) || view->itemsize != value_size(type)) return 0;
    if (view->itemsize == 1 && type->kind != FERRULE_BOOL) return 1;
    if (*format == '@' || *format == '=' || *format == '^' ||
        *format == (PY_LITTLE_ENDIAN ? '<' : '>'))
        format++;
    if (type->kind == FERRULE_COMPLEX) return *format == 'Z';
    if (!format[0] || format[1]) return 0;
    switch (type->kind) {
    case FERRULE_BOOL: return *format == '?';
    case FERRULE_FLOAT: return strchr("efdgH", *format) != NULL; /* a half, or its bits */
    case FERRULE_SIGNED: return strchr("hilqnuw", *format) != NULL;
    case FERRULE_UNSIGNED: return strchr("HILQNuw", *format) != NULL;
    default: return strchr("hilqnHILQN", *format) != NULL;
    }
}

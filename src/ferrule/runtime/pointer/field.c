/* Fields as attributes. */
#include "private.h"

Field *field_find(Class *record, const char *name) {
    const FerruleClass *description = record->description;
    for (int i = 0; i < description->field_count; i++)
        if (strcmp(description->fields[i].name, name) == 0) return &record->fields[i];
    Field *found = NULL;
    for (int i = 0; !found && i < description->base_count; i++)
        found = field_find(description->bases[i].base->runtime, name);
    return found;
}

/* The address of the part of `self` that declares the field. */
static char *object_of(Pointer *self, const Field *field) {
    if (pointer_require_element(self) < 0) return NULL;
    if (LIKELY(self->item == &field->record->item)) return self->at;
    if (class_distance(self->item->record, field->record) > 0)
        return class_upcast(self->item->record, field->record, self->at);
    return (char *)PyErr_Format(PyExc_TypeError, "this %s has no field %s", Py_TYPE(self)->tp_name,
                                field->description->name);
}

static const char *subject_of(Field *field) {
    const char *class_name = field->record->item.python->tp_name, *name = field->description->name;
    if (!field->subject &&
        (field->subject = PyMem_RawMalloc(strlen(class_name) + strlen(name) + 2)))
        sprintf(field->subject, "%s.%s", class_name, name);
    return field->subject ? field->subject : name;
}

static void write_number(const FerruleField *field, char *object, FerruleValue value) {
    if (field->offset) number_write(field->type, value, object + *field->offset);
    else field->access((FerruleValue[]){{0}, {.as_pointer = object}, value}, 2);
}

/* What its Length rule says, or -1. An expression is not asked about a null pointer. */
static int count_elements(Field *field, char *object, Py_ssize_t *count) {
    const FerruleField *description = field->description;
    const FerruleExpression *length = field_extra(field)->length;
    *count = -1;
    if (description->length) field_read_count(description->length, object, count);
    if (!length) return 0;
    char *first = object + field->offset;
    if (description->type->kind != FERRULE_ARRAY) memcpy(&first, object + field->offset, sizeof first);
    FerruleValue values[] = {{0}, {.as_pointer = object}};
    *count = first ? expression_length(field->record->module, length, values, subject_of(field)) : 0;
    return *count < 0 ? -1 : 0;
}

static PyObject *load(Pointer *self, Field *known, char *object) {
    const FerruleField *field = known->description;
    const FerruleType *type = field->type;
    bool constant = (field->flags & FERRULE_READ_ONLY) ||
                    ((self->flags & POINTER_CONST) && !(field->flags & FERRULE_MUTABLE));
    Origin origin = {LOAD_VIEW, constant, .frozen = true, .parent = self};
    if (!field->offset) {
        FerruleValue values[2] = {{0}, {.as_pointer = object}};
        field->access(values, 1);
        return value_receive(type, &values[0], &origin);
    }
    char *address = object + *field->offset, *text;
    Py_ssize_t count;
    if (count_elements(known, object, &count) < 0) return NULL;
    if (gives_text(type) && count >= 0) {
        memcpy(&text, address, sizeof text);
        Pin *pin = pin_first(pin_holder(self), address);
        char *end = pin && pin->stored == text ? pin->stored_end : UNBOUNDED;
        return text ? c_string_receive(type, text, count, end) : Py_NewRef(Py_None);
    }
    if (type->kind == FERRULE_STANDARD) return standard_field_load(type, address, &origin);
    PyObject *value = type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING
                          ? stored_pointer_load(self, type, address)
                          : value_load(type, address, &origin);
    if (value && count >= 0 && is_pointer(value)) pointer_bound((Pointer *)value, count);
    return value;
}

static PyObject *field_get(PyObject *object, void *closure) {
    Pointer *self = (Pointer *)object, *root = self->root;
    Field *field = closure;
    char *address = object_of(self, field);
    if (!address) return NULL;
    const FerruleType *type = field->description->type;
    if (field->offset >= 0 && is_number(type) && !(type->flags & FERRULE_ATOMIC))
        return number_load(type, address + field->offset);
    if (field_extra(field)->call) return entry_receive(self, address, field);
    root_enter(root);
    PyObject *value = load(self, field, address);
    root_leave(root);
    return value;
}

static int assign_bits(Pointer *self, Field *field, char *object, PyObject *given) {
    const FerruleField *description = field->description;
    const FerruleType *type =
        description->type->kind == FERRULE_ENUM ? description->type->target : description->type;
    Call call;
    call_begin(&call, subject_of(field));
    FerruleValue value;
    int result = number_pass(&call, description->type, given, &value);
    if (result == 0 && !integer_fits(type, description->bits, value,
                                     type->kind == FERRULE_SIGNED && value.as_int < 0))
        result = call_fail(&call, PyExc_OverflowError, "has %d bits, too few for %R",
                           description->bits, given);
    if (result == 0 && (result = pointer_require_open(self)) == 0)
        write_number(description, object, value);
    call_end(&call);
    return result;
}

static int assign_referent(Pointer *self, Field *field, char *object, PyObject *value) {
    const FerruleType *type = field->description->type;
    if (!(type->flags & FERRULE_REFERENCE) || (type->flags & FERRULE_CONST))
        return fail_with(PyExc_AttributeError, "%s cannot be assigned", subject_of(field));
    FerruleValue values[2] = {{0}, {.as_pointer = object}};
    field->description->access(values, 1);
    return value_store(self, type->target, values[0].as_pointer, value, subject_of(field), NULL);
}

/* How many elements Python stored in a pointer field, or -1. */
static Py_ssize_t stored_count(Pointer *self, const FerruleField *field, char *object) {
    const FerruleType *type = field->type;
    if (type->kind != FERRULE_POINTER && type->kind != FERRULE_STRING) return -1;
    char *address = object + *field->offset, *value;
    memcpy(&value, address, sizeof value);
    Pin *pin = value ? pin_first(pin_holder(self), address) : NULL;
    if (!pin || pin->stored != value || pin->stored_end == UNBOUNDED) return -1;
    return (pin->stored_end - value) / item_pointed_at(type)->size;
}

/* Arrays that share a length are assigned one at a time, so meanwhile it is the shortest one's. */
static Py_ssize_t shared_count(Pointer *self, Field *field, char *object, Py_ssize_t count) {
    const FerruleClass *description = field->record->description;
    for (int i = 0; i < description->field_count; i++) {
        const FerruleField *other = &description->fields[i];
        if (other == field->description || other->length != field->description->length) continue;
        Py_ssize_t theirs = stored_count(self, other, object);
        if (theirs >= 0 && (count < 0 || theirs < count)) count = theirs;
    }
    return Py_MAX(count, 0);
}

int fields_require_agreement(Pointer *self, Class *record) {
    for (int i = 0; i < record->description->field_count; i++) {
        Field *field = &record->fields[i];
        const FerruleField *length = field->description->length;
        Py_ssize_t count = length ? stored_count(self, field->description, self->at) : -1;
        Py_ssize_t shortest = count < 0 ? count : shared_count(self, field, self->at, count);
        if (shortest == count) continue;
        PyErr_Format(PyExc_ValueError,
                     "%s has %zd elements, but must have %zd like the other arrays that %s counts",
                     subject_of(field), count, shortest, length->name);
        return -1;
    }
    return 0;
}

static int store(Pointer *self, Field *field, char *address, PyObject *value, Py_ssize_t *count) {
    if (field->description->flags & FERRULE_OWNING)
        return owning_field_store(self, field, address, value, subject_of(field), count);
    return value_store(self, field->description->type, address, value, subject_of(field), count);
}

static int assign_counted(Pointer *self, Field *field, char *object, PyObject *value) {
    const FerruleField *description = field->description, *length = description->length;
    char *address = object + field->offset;
    Py_ssize_t count = -1;
    if (description->type->kind == FERRULE_ARRAY) {
        Pointer *array =
            (Pointer *)value_load(description->type, address, &(Origin){LOAD_VIEW, .parent = self});
        if (array &&
            array->end == UNBOUNDED) { /* all that is known of its room is its present length */
            field_read_count(length, object, &count);
            pointer_bound(array, count);
        }
        count = array ? array_store(array, value, subject_of(field)) : -1;
        Py_XDECREF(array);
        if (count < 0) return -1;
    } else if (store(self, field, address, value, &count) < 0) {
        return -1;
    }
    if (count < 0) return 0;
    count = shared_count(self, field, object, is_null(value) ? -1 : count);
    bool fits = integer_fits(length->type, length->bits, (FerruleValue){.as_int = count}, false);
    write_number(length, object, (FerruleValue){.as_int = fits ? count : 0});
    if (!fits)
        PyErr_Format(PyExc_OverflowError, "%s: %zd elements are too many for %s", subject_of(field),
                     count, length->name);
    return fits ? 0 : -1;
}

int field_assign(Pointer *self, Field *field, PyObject *value) {
    const FerruleField *description = field->description;
    char *object = object_of(self, field);
    if (!object) return -1;
    Pointer *root = self->root;
    Py_ssize_t count;
    root_enter(root);
    int result = description->bits   ? assign_bits(self, field, object, value)
                 : field->offset < 0 ? assign_referent(self, field, object, value)
                 : description->length
                     ? assign_counted(self, field, object, value)
                     : store(self, field, object + field->offset, value,
                             field_extra(field)->length ? &count : NULL);
    root_leave(root);
    return result;
}

static NEVER_INLINE int field_set(PyObject *object, PyObject *value, void *closure) {
    Pointer *self = (Pointer *)object;
    Field *field = closure;
    if (!value) return fail_with(PyExc_AttributeError, "cannot delete %s", subject_of(field));
    if (pointer_require_open(self) < 0) return -1;
    if (!(field->description->flags & FERRULE_MUTABLE) && pointer_require_writable(self) < 0)
        return -1;
    return field_assign(self, field, value);
}

ALWAYS_INLINE bool is_direct(PyObject *object, const Field *field) {
    return ((Pointer *)object)->item == &field->record->item && is_usable((Pointer *)object);
}

/* The commonest fields skip the general converters. */
#define QUICK_FIELD(type, box, unbox)                                                       \
    static PyObject *get_##type(PyObject *self, void *field) {                              \
        type value;                                                                         \
        if (UNLIKELY(!is_direct(self, field))) return field_get(self, field);               \
        memcpy(&value, ((Pointer *)self)->at + ((Field *)field)->offset, sizeof value);     \
        return box(value);                                                                  \
    }                                                                                       \
    static int set_##type(PyObject *self, PyObject *object, void *field) {                  \
        type value;                                                                         \
        if (UNLIKELY(!object || !is_direct(self, field) ||                                  \
                     (((Pointer *)self)->flags & POINTER_CONST) || !unbox(object, &value))) \
            return field_set(self, object, field);                                          \
        memcpy(((Pointer *)self)->at + ((Field *)field)->offset, &value, sizeof value);     \
        return 0;                                                                           \
    }

ALWAYS_INLINE bool unbox_int64(PyObject *object, int64_t *value) {
    long long number;
    if (!PyLong_CheckExact(object) || !small_int(object, &number)) return false;
    *value = number;
    return true;
}

ALWAYS_INLINE bool unbox_int32(PyObject *object, int32_t *value) {
    int64_t number;
    return unbox_int64(object, &number) && (*value = (int32_t)number) == number;
}

ALWAYS_INLINE bool unbox_double(PyObject *object, double *value) {
    if (!PyFloat_CheckExact(object)) return false;
    *value = PyFloat_AS_DOUBLE(object);
    return true;
}

ALWAYS_INLINE bool unbox_float(PyObject *object, float *value) {
    double number;
    return unbox_double(object, &number) && isfinite(*value = (float)number);
}

QUICK_FIELD(int32_t, PyLong_FromLong, unbox_int32)
QUICK_FIELD(int64_t, PyLong_FromLongLong, unbox_int64)
QUICK_FIELD(float, PyFloat_FromDouble, unbox_float)
QUICK_FIELD(double, PyFloat_FromDouble, unbox_double)

static PyGetSetDef definition_of(Field *field) {
    const FerruleField *description = field->description;
    PyGetSetDef definition = {description->name, field_get, field_set, description->doc, field};
    bool is_plain = field->offset >= 0 && !(description->type->flags & FERRULE_ATOMIC);
    FerruleKind kind = is_plain ? description->type->kind : FERRULE_VOID;
    size_t size = description->type->size;
    if (kind == FERRULE_SIGNED && size == 4)
        definition.get = get_int32_t, definition.set = set_int32_t;
    if (kind == FERRULE_SIGNED && size == 8)
        definition.get = get_int64_t, definition.set = set_int64_t;
    if (kind == FERRULE_FLOAT && size == 4) definition.get = get_float, definition.set = set_float;
    if (kind == FERRULE_FLOAT && size == 8)
        definition.get = get_double, definition.set = set_double;
    if (description->flags & FERRULE_READ_ONLY) definition.set = NULL;
    definition.get = LOCKED(definition.get), definition.set = LOCKED(definition.set);
    return definition;
}

int fields_create(Class *record) {
    int count = record->description->field_count;
    PyTypeObject *type = record->item.python;
    if (count && !(record->fields = PyMem_RawCalloc(count, sizeof(Field)))) return no_memory();
    for (int i = 0; i < count; i++) {
        Field *field = &record->fields[i];
        field->description = &record->description->fields[i];
        field->record = record;
        field->offset = field->description->offset ? (Py_ssize_t)*field->description->offset : -1;
        field->definition = definition_of(field);
        some_field_has_length |= field->description->length || field_extra(field)->length;
        PyObject *descriptor = PyDescr_NewGetSet(type, &field->definition);
        const char *name = field->definition.name;
        int result = descriptor ? PyDict_SetItemString(type->tp_dict, name, descriptor) : -1;
        Py_XDECREF(descriptor);
        if (result < 0) return -1;
    }
    PyType_Modified(type);
    return 0;
}

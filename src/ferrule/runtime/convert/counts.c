/* The counts inside a struct, against the arrays whose size Ferrule knows. A program may set a count
 * before it assigns the array, so they are compared when the struct is passed to a function. */
#include "private.h"

enum { DEEPEST = 4 }; /* pointers between structs can form a circle */

Py_ssize_t pointer_extent(const Pointer *self) {
    char *end = self->at ? root_end(self->root, self->at) : UNBOUNDED;
    return end == UNBOUNDED ? pointer_reach(self) : end - self->at;
}

bool tie_holds(FerruleTie tie, unsigned long long count, Py_ssize_t bytes, Py_ssize_t size) {
    if (tie.unit == FERRULE_IN_BITS) count = count / 8 + (count % 8 != 0);
    return count <= (size_t)(tie.unit == FERRULE_IN_ELEMENTS ? bytes / size : bytes);
}

static bool is_counted(const Field *field) {
    return field->description->length || field_extra(field)->length || field_extra(field)->tie.unit;
}

static Class *class_inside(const FerruleType *type) {
    while (type->kind == FERRULE_ARRAY) type = type->target;
    return type->kind == FERRULE_RECORD ? class_of(type) : NULL;
}

/* It stays unknown while a class in it is pending, and no other has any. */
static Counts counts_of(Class *record) {
    if (record->counts != COUNTS_UNKNOWN || (record->pending && !record->array))
        return record->counts;
    Counts found = COUNTS_NONE;
    for (int i = 0; i < record->description->base_count; i++) {
        Counts inherited = counts_of(base_of(record, i));
        found = Py_MAX(found, inherited);
    }
    for (int i = 0; i < record->description->field_count; i++) {
        const Field *field = &record->fields[i];
        Class *inner = class_inside(field->description->type);
        Counts own = is_counted(field) ? COUNTS_SOME : inner ? counts_of(inner) : COUNTS_NONE;
        found = Py_MAX(found, own);
    }
    return record->counts = found;
}

bool some_field_has_length;

bool counted_class(const FerruleParameter *parameter) {
    const FerruleType *type = parameter->type;
    if (type->kind == FERRULE_POINTER) type = type->target;
    if (type->kind != FERRULE_RECORD || parameter->role > FERRULE_SELF ||
        (parameter->flags & FERRULE_DESTROYED))
        return false;
    /* A call is prepared once, and a Length rule may yet reach a pending class. */
    return counts_of(class_of(type)) >= (some_field_has_length ? COUNTS_UNKNOWN : COUNTS_SOME);
}

/* The bytes behind an array or a pointer field, or -1. `*target` gets the root that holds them. */
static Py_ssize_t room_of(Pointer *owner, const FerruleType *type, char *address, char **first,
                          Pointer **target) {
    *target = owner;
    *first = address;
    if (type->kind == FERRULE_ARRAY) {
        /* Memory that only the library knows may not be initialised yet. */
        if (!root_is_known(owner->root)) return -1;
        if (type->count > 1) return value_size(type);
        char *end = root_end(owner->root, address);
        return end == UNBOUNDED ? -1 : end - address;
    }
    memcpy(first, address, sizeof *first);
    Pin *pin = *first ? pin_first(pin_holder(owner), address) : NULL;
    if (!pin || pin->stored_end == UNBOUNDED || *first < pin->stored || *first > pin->stored_end)
        return -1;
    *target = !pin->target ? owner : is_pointer(pin->target) ? (Pointer *)pin->target : NULL;
    char *end = *target ? root_end((*target)->root, pin->stored) : UNBOUNDED;
    return (end == UNBOUNDED ? pin->stored_end : end) - *first;
}

Py_ssize_t row_bytes(Pointer *rows, Py_ssize_t index) {
    char *address = rows->at + index * sizeof(void *), *first;
    Pin *pin = pin_first(pin_holder(rows), address);
    memcpy(&first, address, sizeof first);
    if (!first) return 0;
    bool is_known =
        pin && pin->stored_end != UNBOUNDED && first >= pin->stored && first <= pin->stored_end;
    return is_known ? pin->stored_end - first : -1;
}

static int verify(Pointer *owner, Class *record, char *object, int depth);

static int verify_each(Pointer *owner, Class *record, char *first, Py_ssize_t count, int depth) {
    if (!owner || !record || depth > DEEPEST || counts_of(record) != COUNTS_SOME) return 0;
    Pointer *root = owner->root;
    int result = 0;
    root_enter(root);
    for (Py_ssize_t i = 0; result == 0 && i < count; i++)
        result = verify(root, record, first + i * record->item.size, depth);
    root_leave(root);
    return result;
}

static int verify_count(Pointer *owner, const Field *field, char *object, int depth) {
    const FerruleField *array = field->description, *counter = array->length;
    const FerruleFieldExtra *extra = field_extra(field);
    const FerruleType *type = array->type;
    const char *class_name = field->record->item.python->tp_name;
    FerruleTie tie = extra->tie.unit ? extra->tie : (FerruleTie){.unit = FERRULE_IN_ELEMENTS};
    if (extra->tie.unit) counter = field->record->fields[tie.count].description;
    Pointer *target;
    char *first;
    if (room_of(owner, type, object + field->offset, &first, &target) < 0) return 0;
    Py_ssize_t count;
    if (counter) field_read_count(counter, object, &count);
    else if ((count = expression_length(field->record->module, extra->length,
                                        (FerruleValue[]){{0}, {.as_pointer = object}},
                                        class_name)) < 0)
        return -1;
    /* An expression can run Python code, which may have assigned the field. */
    Py_ssize_t bytes = room_of(owner, type, object + field->offset, &first, &target);
    Item *item = item_pointed_at(type);
    if (!item || bytes < 0 || count <= 0) return item ? 0 : -1;
    if (tie_holds(tie, count, bytes + (type->kind == FERRULE_STRING), item->size))
        return verify_each(target, item->record, first, Py_MIN(count, bytes / item->size),
                           depth + 1);
    return fail_with(PyExc_ValueError, "%s.%s has %zd elements, but `%s` is %zd", class_name,
                     array->name, bytes / item->size, counter ? counter->name : extra->length->text,
                     count);
}

static int verify(Pointer *owner, Class *record, char *object, int depth) {
    for (int i = 0; i < record->description->base_count; i++) {
        Class *base = base_of(record, i);
        if (verify_each(owner, base, class_upcast(record, base, object), 1, depth) < 0) return -1;
    }
    for (int i = 0; i < record->description->field_count; i++) {
        const Field *field = &record->fields[i];
        const FerruleType *type = field->description->type;
        if (field->offset < 0 || (field->description->flags & FERRULE_OVERLAPS)) continue;
        Class *inner = class_inside(type);
        int result = 0;
        if (is_counted(field)) result = verify_count(owner, field, object, depth);
        else if (inner && inner->layout && (type->kind == FERRULE_RECORD || type->count > 0))
            result = verify_each(owner, inner, object + field->offset,
                                 value_size(type) / inner->item.size, depth);
        if (result < 0) return -1;
    }
    return 0;
}

int counts_verify(Pointer *self, bool is_array) {
    if (!is_usable(self)) return 0;
    Py_ssize_t count = is_array ? Py_MAX(pointer_count(self), 1) : 1;
    return verify_each(self, self->item->record, self->at, count, 0);
}

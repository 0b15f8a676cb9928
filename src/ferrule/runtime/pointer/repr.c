/* repr of a Pointer. It never follows a pointer, which might be stale or never set. A string or a
 * container is shown only inside an object that is certainly alive. */
#include "private.h"

enum { SHOWN = 8, LONGEST_LOADED = 1000 };
enum { CONTAINER_DEPTH = 2 }; /* `depth` is how many more containers may be opened */

static int append(PyObject *parts, PyObject *text) {
    int result = text ? PyList_Append(parts, text) : -1;
    Py_XDECREF(text);
    return result;
}

/* Steals `parts`. */
static PyObject *join(const char *format, const char *separator, PyObject *parts) {
    PyObject *glue = parts ? PyUnicode_FromString(separator) : NULL;
    PyObject *joined = glue ? PyUnicode_Join(glue, parts) : NULL;
    PyObject *text = joined ? PyUnicode_FromFormat(format, joined) : NULL;
    Py_XDECREF(glue);
    Py_XDECREF(joined);
    Py_XDECREF(parts);
    return text;
}

static PyObject *describe(Pointer *self, const FerruleType *type, char *address, int depth);

static PyObject *describe_elements(Pointer *self, const FerruleType *type, char *address,
                                   Py_ssize_t count, int depth) {
    PyObject *parts = PyList_New(0);
    for (Py_ssize_t i = 0; parts && i < count && i <= SHOWN; i++)
        if (append(parts, i < SHOWN ? describe(self, type, address + i * value_size(type), depth)
                                    : PyUnicode_FromString("...")) < 0)
            Py_CLEAR(parts);
    return join("[%U]", ", ", parts);
}

static int describe_fields(Pointer *self, Class *record, char *address, PyObject *parts,
                           int depth) {
    const FerruleClass *description = record->description;
    for (int i = 0; i < description->base_count; i++) {
        const FerruleBase *base = &description->bases[i];
        if (describe_fields(self, base->base->runtime, base->casts->up(address), parts, depth) < 0)
            return -1;
    }
    for (int i = 0; i < description->field_count; i++) {
        const FerruleField *field = &description->fields[i];
        char storage[sizeof(FerruleValue)],
            *at = field->offset ? address + *field->offset : storage;
        if (!field->offset && !field->bits) continue;
        if (field->bits) {
            FerruleValue values[2] = {{0}, {.as_pointer = address}};
            field->access(values, 1);
            number_write(field->type, values[0], storage);
        }
        PyObject *text = describe(self, field->type, at, field->flags & FERRULE_OVERLAPS ? 0 : depth);
        if (text) Py_SETREF(text, PyUnicode_FromFormat("%s=%U", field->name, text));
        int result = text ? PySequence_Contains(parts, text) : -1; /* a virtual base is met twice */
        if (result == 0) result = PyList_Append(parts, text);
        Py_XDECREF(text);
        if (result < 0) return -1;
    }
    return 0;
}

/* Whether it is made of numbers and text that it owns, so that loading it runs no library code. */
static bool is_plain(const FerruleType *type) {
    if (type->kind != FERRULE_STANDARD) return is_number(type);
    FerruleShape shape = standard_of(type)->shape;
    bool plain = shape <= FERRULE_TIME_POINT && shape != FERRULE_TEXT_VIEW && shape != FERRULE_SPAN;
    for (long long i = 0; plain && i < type->count; i++) plain = is_plain(type->arguments[i]);
    return plain;
}

static PyObject *describe_standard(Pointer *self, const FerruleType *type, char *address,
                                   int depth) {
    const FerruleStandard *standard = standard_of(type);
    FerruleShape shape = standard->shape;
    bool is_row = shape == FERRULE_SEQUENCE || shape == FERRULE_FIXED;
    void *data = NULL;
    if (is_row && (standard->flags & FERRULE_CONTIGUOUS)) {
        Py_ssize_t count = (Py_ssize_t)standard->view(address, &data);
        return describe_elements(self, type->arguments[0], data, count, depth - 1);
    }
    if (shape == FERRULE_OPTIONAL) {
        standard->view(address, &data);
        return data ? describe(self, type->arguments[0], data, depth) : PyObject_Repr(Py_None);
    }
    bool is_long = (is_row || shape == FERRULE_SET || shape == FERRULE_MAP) && standard->view &&
                   standard->view(address, &data) > LONGEST_LOADED;
    PyObject *value =
        is_plain(type) && !is_long ? standard_load(type, address, &(Origin){.loading = LOAD_COPY}) : NULL;
    if (value) return python_call("ferrule.runtime.members", "short_repr", "(N)", value);
    PyErr_Clear(); /* such as a time that datetime cannot hold */
    return PyUnicode_FromString("...");
}

static PyObject *describe(Pointer *self, const FerruleType *type, char *address, int depth) {
    if (type->kind == FERRULE_STANDARD && depth)
        return describe_standard(self, type, address, depth);
    if (type->kind == FERRULE_STANDARD || (type->kind == FERRULE_ARRAY && type->count <= 0))
        return PyUnicode_FromString("...");
    if (type->kind == FERRULE_ARRAY)
        return describe_elements(self, type->target, address, type->count, depth);
    if (type->kind == FERRULE_RECORD) {
        PyObject *parts = PyList_New(0);
        if (parts && describe_fields(self, class_of(type), address, parts, depth) < 0)
            Py_CLEAR(parts);
        return join("{%U}", ", ", parts);
    }
    PyObject *value;
    if (is_number(type)) {
        value = number_load(type, address);
    } else {
        char *target;
        memcpy(&target, address, sizeof target);
        Pin *pin = type->kind == FERRULE_STRING ? pin_first(pin_holder(self), address) : NULL;
        if (!pin || pin->stored != target || !pin->target || is_pointer(pin->target))
            return target ? PyUnicode_FromFormat("%p", target) : PyUnicode_FromString("None");
        value = Py_NewRef(pin->target);
    }
    PyObject *text = value ? PyObject_Repr(value) : NULL;
    Py_XDECREF(value);
    return text;
}

/* A constructed object that Python owns and no call is changing. A part may be in a union. */
static bool is_certainly_alive(const Pointer *self) {
    const Pointer *root = self->root;
    if (!(root->flags & ROOT_OWNED) || root->item->trivial || root->busy > 1) return false;
    if (root->storage != STORAGE_NATIVE && !(root->flags & ROOT_CONSTRUCTED)) return false;
    char *end = root->stop == UNBOUNDED ? root->address + root->item->size : root->stop;
    return root->address <= self->at && self->at < end &&
           self->item == root->item;
}

static int describe_state(Pointer *self, PyObject *parts) {
    Py_ssize_t size = self->item->size, count = pointer_count(self);
    const char *state = self->flags & ROOT_OWNED                          ? "owned"
                        : root_is_known(self->root) && self->root != self ? "borrowed"
                                                                          : "unowned";
    char *at = self->at;
    if (append(parts, PyUnicode_FromFormat("at %p %s%s", at, state,
                                           self->flags & POINTER_CONST ? " const" : "")) < 0)
        return -1;
    if (count >= 0 && self->end &&
        !(self->item->record && self->stop == self->address + size && count == 1)) {
        PyObject *capacity = self->stop == UNBOUNDED
                                 ? Py_NewRef(Py_None)
                                 : PyLong_FromSsize_t((self->stop - self->address) / size);
        int result =
            !capacity
                ? -1
                : append(parts, PyUnicode_FromFormat("position=%zd limit=%zd capacity=%S",
                                                     (at - self->address) / size,
                                                     (self->end - self->address) / size, capacity));
        Py_XDECREF(capacity);
        if (result < 0) return -1;
    }
    /* Constants such as (T *)-1 point at nothing. */
    if (count == 0 || (uintptr_t)at + 4096 < 2 * 4096 || self->item == void_item) return 0;
    int depth = is_certainly_alive(self) ? CONTAINER_DEPTH : 0;
    if (has_items(self) && root_is_known(self->root))
        return append(parts, python_call("ferrule.runtime.protocols", "items_in_words", "(O)", self));
    if (self->item->record) return describe_fields(self, self->item->record, at, parts, depth);
    if (count < 0) return 0;
    return append(parts, describe_elements(self, self->item->type, at, count, depth));
}

PyObject *pointer_repr(PyObject *object) {
    Pointer *self = (Pointer *)object, *root = self->root;
    if (is_closed(self) || !self->at)
        return PyUnicode_FromFormat("<%s %s>", Py_TYPE(self)->tp_name,
                                    is_closed(self) ? "closed" : "null");
    root_enter(root);
    PyObject *parts = Py_BuildValue("[s]", Py_TYPE(self)->tp_name);
    if (parts && describe_state(self, parts) < 0) Py_CLEAR(parts);
    root_leave(root);
    return join("<%U>", " ", parts);
}

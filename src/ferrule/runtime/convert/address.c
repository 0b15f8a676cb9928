/* Python objects as native pointers and references. */
#include "private.h"

static bool is_reference(const FerruleType *type) {
    return type->flags & FERRULE_REFERENCE;
}

/* A reference that C++ would bind to a temporary. */
static bool takes_temporary(const FerruleType *type) {
    return is_reference(type) && (type->flags & (FERRULE_CONST | FERRULE_RVALUE));
}

static bool takes_value(const FerruleType *type) {
    if (type->kind == FERRULE_STRING || type->target->kind == FERRULE_RECORD ||
        type->target->kind == FERRULE_ARRAY)
        return false;
    return takes_temporary(type);
}

static bool holds_addresses(const Item *item) {
    return item->type->kind == FERRULE_POINTER || item->type->kind == FERRULE_STRING;
}

static bool suits(Item *wanted, const Pointer *given) {
    if (wanted->record && given->item->record)
        return class_distance(given->item->record, wanted->record) >= 0;
    return item_accepts(wanted, given->item);
}

/* A T, given for a `T **`: the call gets the address of its address, and may change that. */
static bool is_fillable(Item *wanted, const Pointer *given) {
    Item *inner = holds_addresses(wanted) ? item_pointed_at(wanted->type) : NULL;
    if (!inner && holds_addresses(wanted)) PyErr_Clear();
    if (!inner || (holds_addresses(given->item) && !holds_addresses(inner))) return false;
    if (given->at && (suits(wanted, given) || (inner == void_item && given->item != void_item)))
        return false;
    return item_accepts(inner, given->item);
}

static bool takes_sequence(const FerruleType *type, const Item *item) {
    if (item == void_item || item->opaque || type->kind == FERRULE_STRING || is_reference(type))
        return false;
    return is_constant(type) || holds_addresses(item) || item->type->kind == FERRULE_FUNCTION;
}

static bool takes_buffer(const FerruleType *type, const Item *item) {
    return item->trivial && !item->opaque &&
           !(item->record && takes_temporary(type) && item->record->converts);
}

/* Some buffers, such as NumPy's of user-defined types, have bytes but no format. */
static int get_buffer(PyObject *object, Py_buffer *view, const Item *item) {
    if (PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) == 0) return 0;
    if (item != void_item) return -1;
    PyErr_Clear();
    return PyObject_GetBuffer(object, view, PyBUF_STRIDES);
}

static int buffer_rank(const FerruleType *type, Item *item, PyObject *object) {
    Py_buffer view;
    int rank = RANK_NONE;
    if (get_buffer(object, &view, item) == 0) {
        if (buffer_holds(&view, item) > 0 && (view.ndim || !PyNumber_Check(object)))
            rank = view.readonly && !is_constant(type) ? RANK_FAILS
                   : item == void_item                 ? RANK_CONVERTED + is_constant(type)
                                                       : RANK_EXACT + 2 + is_constant(type);
        PyBuffer_Release(&view);
    }
    PyErr_Clear();
    return rank;
}

static int sequence_rank(const FerruleType *element, PyObject *object, bool implicit) {
    PyObject *elements = PySequence_Tuple(object);
    int worst = elements ? RANK_EXACT : RANK_NONE;
    for (Py_ssize_t i = 0; worst < RANK_NONE && i < PyTuple_GET_SIZE(elements); i++) {
        PyObject *each = PyTuple_GET_ITEM(elements, i);
        int rank = element->kind == FERRULE_POINTER && PyUnicode_Check(each) &&
                           (element->target->flags & FERRULE_CHAR)
                       ? RANK_PROMOTED
                       : value_rank(element, each, implicit);
        worst = Py_MAX(worst, rank);
    }
    Py_XDECREF(elements);
    PyErr_Clear();
    return worst + RANK_PROMOTED;
}

static int pointer_rank(const FerruleType *type, Item *item, Pointer *given) {
    if (is_fillable(item, given)) return RANK_EXACT;
    if (!suits(item, given)) return RANK_NONE;
    bool constant = given->flags & POINTER_CONST;
    if (constant && !is_constant(type)) return RANK_FAILS;
    int rank = item->record          ? 4 * class_distance(given->item->record, item->record)
               : item == given->item ? RANK_EXACT
               : item == void_item   ? RANK_CONVERTED
                                     : RANK_PROMOTED;
    /* Python's objects are lvalues, so `T &&` comes last. */
    return Py_MAX(rank, 0) + (is_constant(type) && !constant) +
           (type->flags & FERRULE_RVALUE ? 3 : 0);
}

/* Whether `object` is just memory for an atomic or a half, which Python has no pointer class for. */
static bool is_raw_memory_for(const FerruleType *type, Item *item, PyObject *object) {
    if (type->kind != FERRULE_POINTER || (type->flags & (FERRULE_REFERENCE | FERRULE_NEEDS_BOUNDS)))
        return false;
    bool is_atomic = type->target->flags & FERRULE_ATOMIC;
    if (LIKELY(!is_atomic && (type->target->kind != FERRULE_FLOAT || item->size != 2))) return false;
    Pointer *given = (Pointer *)object;
    if (is_pointer(object))
        return !suits(item, given) && !is_fillable(item, given) &&
               (is_atomic || given->item->size == 1);
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO) < 0) return PyErr_Clear(), false;
    bool is_raw = (is_atomic || view.itemsize == 1) && buffer_holds(&view, item) == 0;
    PyBuffer_Release(&view);
    return is_raw;
}

/* A tuple for a `const T *` is an array of T if it can be, and otherwise may be one T. */
static bool is_one_record(const FerruleType *type, Item *item, PyObject *object) {
    return item->record && PyTuple_Check(object) && is_constant(type) &&
           (item->record->description->flags & FERRULE_TAKES_TUPLE) &&
           sequence_rank(item->type, object, true) >= RANK_NONE;
}

/* The class behind a pointer to a converted type, when `object` is one of that class. */
static Item *unconverted(const FerruleType *type, PyObject *object) {
    if (type->kind != FERRULE_POINTER || LIKELY(!has_shape(type->target, FERRULE_CONVERTED)))
        return NULL;
    Item *item = item_of(type->target->target);
    return is_pointer(object) && suits(item, (Pointer *)object) ? item : NULL;
}

/* The class behind a pointer or a reference, if `object` is an array that stands in for one. */
static Class *array_class(const FerruleType *type, PyObject *object) {
    if (type->kind != FERRULE_POINTER || type->target->kind != FERRULE_RECORD) return NULL;
    Class *record = class_of(type->target);
    if (LIKELY(!record->takes_arrays)) return NULL;
    if (is_reference(type)) return array_is_meant(record, object) ? record : NULL;
    /* A pointer may be to several objects, which a list or a buffer of their bytes stands for. */
    int limit = record->description->flags & FERRULE_HOLDS_POINTERS ? RANK_NONE : RANK_FAILS;
    return !is_pointer(object) && array_argument_rank(record, object, ACCESS_WRITE) < limit ? record
                                                                                            : NULL;
}

static Access access_of(const FerruleType *type) {
    return is_constant(type) ? ACCESS_READ : takes_temporary(type) ? ACCESS_COPY : ACCESS_WRITE;
}

int address_rank(const FerruleType *type, PyObject *object, bool implicit) {
    Class *array = array_class(type, object);
    if (array) return array_argument_rank(array, object, access_of(type)) + takes_temporary(type);
    Item *own = unconverted(type, object);
    if (own) return pointer_rank(type, own, (Pointer *)object);
    if (takes_value(type)) return value_rank(type->target, object, implicit);
    Item *item = item_pointed_at(type);
    if (!item) PyErr_Clear();
    if (!item) return RANK_NONE;
    if (is_null(object) && !is_reference(type)) return null_rank(type, object);
    if (is_raw_memory_for(type, item, object)) item = void_item;
    int rank = RANK_NONE;
    if (is_pointer(object)) rank = pointer_rank(type, item, (Pointer *)object);
    else if ((type->flags & FERRULE_TAKES_FILE) && is_file(object)) rank = RANK_PROMOTED;
    else if (is_stream(type, object)) rank = RANK_PROMOTED;
    else if (c_string_rank(type, object) < RANK_NONE) rank = c_string_rank(type, object);
    else if (PyObject_CheckBuffer(object) && takes_buffer(type, item))
        rank = buffer_rank(type, item, object);
    else if (item->type->kind == FERRULE_STANDARD &&
             (is_constant(type) || standard_can_write_back(item->type, object)))
        rank = standard_rank(item->type, object, implicit);
    if (rank >= RANK_NONE && takes_sequence(type, item) && is_sequence(object) &&
        !PyObject_CheckBuffer(object))
        rank = sequence_rank(item->type, object, implicit);
    if (rank >= RANK_NONE && item->record &&
        (takes_temporary(type) || is_one_record(type, item, object)))
        rank = record_rank(item->record, object, implicit) + 1;
    return rank;
}

static int refuse(Call *call, const FerruleType *type, Item *item, PyObject *object) {
    const char *name = item->python->tp_name, *given = type_name(object);
    if (takes_narrow_text(type))
        return call_fail_type(call, "str, bytes, a path or a BytePointer", object);
    if (item->record && is_pointer(object) && ((Pointer *)object)->item == void_item)
        return call_fail(call, PyExc_TypeError,
                         "must be %s, not a plain Pointer: cast it with %s.from_pointer", name,
                         name);
    if (type->flags & FERRULE_TAKES_FILE)
        return call_fail_type(call, "a FILE, or a file from open() or tempfile", object);
    if (type->flags & FERRULE_TAKES_STREAM)
        return call_fail_type(call, "an open file, an io.StringIO or an io.BytesIO", object);
    if (item->record) return call_fail_type(call, name, object);
    if (item->type->kind == FERRULE_STANDARD)
        return call_fail(call, PyExc_TypeError,
                         "is a `%s` that the call may change, which a %s cannot show: "
                         "an Out rule returns it instead",
                         type->name, given);
    if (holds_addresses(item))
        return call_fail(call, PyExc_TypeError,
                         "is a `%s`, so it must be a null handle to fill, ferrule.addressof() a "
                         "field, or a sequence or a PointerPointer that is only read, not %s",
                         type->name, given);
    return call_fail(call, PyExc_TypeError,
                     "is a `%s`, so it must be a%s %s or a %sbuffer%s, not %s", type->name,
                     *name == 'I' ? "n" : "", name, is_constant(type) ? "" : "writable ",
                     takes_sequence(type, item) ? " or sequence" : "", given);
}

/* The callee might free or replace what the owner would then free again. */
static int refuse_owned(Call *call, Item *item, Pointer *given) {
    const FerruleSignature *signature = call->prepared->signature;
    const char *name = Py_TYPE(given)->tp_name;
    if (!given->item->record && !(given->root->details && given->root->details->handle))
        return call_fail(call, PyExc_TypeError,
                         "is a `%s *` that the call may set, but this %s has an owner: pass a null "
                         "handle to be filled, or the view `p + 0` if the call only advances it",
                         item->type->name, name);
    return call_fail(call, PyExc_TypeError,
                     "is a `%s *` that the call may set, but this %s has an owner. If the call "
                     "only sets it, pass a null handle: %s.from_address(0). If it also reads it, "
                     "add the rule InOut(\"%s\", \"%s\")",
                     item->type->name, name, name, signature->name,
                     signature->parameters[call->parameter].name);
}

/* Whether this is `thing_free(&thing)`, for a handle that Python owns. */
static bool is_destroyed(const Call *call, const Pointer *whole) {
    const FerruleHandle *handle = whole && whole->details ? whole->details->handle : NULL;
    return (call->flags & FERRULE_DESTROYED) && handle && handle->count &&
           (whole->item->record ||
            handle->steps[handle->count - 1]->invoke == call->prepared->invoke);
}

static int pass_fillable(Call *call, const FerruleType *type, Item *item, Pointer *given,
                         void **address) {
    Pointer *whole = given->at && given->item->record ? allocation_of(given) : given;
    int in_place = call->flags & FERRULE_IN_OUT ? in_out_accepts(call, given) : 0;
    if (in_place < 0) return -1;
    bool fills = !in_place && !is_destroyed(call, whole) && !(type->flags & FERRULE_CONST);
    if (fills && (!whole || (whole->root == whole && root_is_known(whole))))
        return refuse_owned(call, item, given);
    if (given->at && (given->flags & POINTER_CONST) && !is_constant(item->type))
        return call_fail(call, PyExc_TypeError, "is a const %s, but the call may write to it",
                         Py_TYPE(given)->tp_name);
    if (given->at && call_hold_root(call, given) < 0) return -1;
    void **cell = call_allocate(call, 2 * sizeof *cell, _Alignof(void *));
    if (!cell) return -1;
    cell[0] = cell[1] = given->at;
    *address = cell;
    call->count = 1;
    if (!fills) return 0;
    Held *held = call_hold(call, HELD_FILL, (PyObject *)given);
    if (!held) return -1;
    held->type = item->type;
    held->data = cell;
    return 0;
}

/* Ferrule's own arrays end in a hidden NUL, but a buffer or a struct's last field need not. */
static bool lacks_nul(const Pointer *text) {
    const Pointer *root = text->root;
    if (root->storage == STORAGE_MALLOC && !root->item->record) return false;
    char *end = root_end(root, text->at);
    return end != UNBOUNDED && !memchr(text->at, 0, end - text->at);
}

/* Whether the callee could learn of a second element: from a count, an index or an end. */
static bool may_take_array(const Call *call, const FerruleType *type) {
    if (is_reference(type)) return false;
    const FerruleSignature *signature = call->prepared ? call->prepared->signature : NULL;
    for (int i = 0; signature && i < signature->count; i++) {
        const FerruleParameter *parameter = &signature->parameters[i];
        const FerruleType *other = parameter->type;
        bool is_end = other->kind == FERRULE_POINTER && !is_reference(other) &&
                      other->target->detail == type->target->detail;
        if (i == call->parameter
                ? parameter->extent > 1
                : is_end || other->kind == FERRULE_SIGNED || other->kind == FERRULE_UNSIGNED)
            return true;
    }
    return call->counted;
}

static int pass_pointer(Call *call, const FerruleType *type, Item *item, Pointer *given,
                        void **address) {
    const char *name = Py_TYPE(given)->tp_name;
    if (is_closed(given)) return call_fail(call, PyExc_ReferenceError, "is a closed %s", name);
    if (call->prepared && is_fillable(item, given))
        return pass_fillable(call, type, item, given, address);
    if (item != given->item && !suits(item, given)) {
        if (item->record && takes_temporary(type))
            return record_pass(call, item->record, (PyObject *)given, true, address);
        return refuse(call, type, item, (PyObject *)given);
    }
    if (!given->at) {
        bool unmade = !((PointerClass *)Py_TYPE(given))->bound && given->item->record &&
                      !given->item->opaque && !given->address;
        if (unmade || is_reference(type) || (call->flags & FERRULE_NONNULL))
            return call_fail(call, PyExc_ValueError, "is a null %s%s", name,
                             ((PointerClass *)Py_TYPE(given))->bound
                                 ? ""
                                 : ": its __init__ must call super().__init__()");
        *address = NULL;
        call->count = 0;
        return 0;
    }
    if ((given->flags & POINTER_CONST) && !is_constant(type))
        return call_fail(call, PyExc_TypeError, "is a const %s, but `%s` may write to it", name,
                         type->name);
    if (item->record && !is_constant(type) && export_require_none(call, given) < 0) return -1;
    Py_ssize_t bytes = given->end == UNBOUNDED ? -1 : given->end - given->at;
    call->count = bytes < 0 ? -1 : bytes == item->size ? 1 : bytes / item->size;
    *address = given->at;
    if (item->record && item != given->item && given->item->record && bytes) {
        *address = class_upcast(given->item->record, item->record, given->at);
        bool same_stride = given->item->size == item->size;
        if (!same_stride && bytes > given->item->size && may_take_array(call, type))
            return call_fail(call, PyExc_TypeError,
                             "is an array of %s, whose elements are further apart than those of a "
                             "`%s`: pass one element, or a list of them",
                             name, type->name);
        if (!same_stride) call->count = bytes < 0 ? -1 : 1;
    }
    if (call->count == 0 && (is_reference(type) || (item->record && !call->counted)))
        return call_fail(call, PyExc_IndexError,
                         "is a %s with no element between its position and its limit", name);
    if (type->kind == FERRULE_STRING && !call->counted && lacks_nul(given)) {
        if (call_hold_root(call, given) < 0) return -1;
        return array_pass(call, string_copy(item, given->at, pointer_reach(given)), address);
    }
    bool is_self = call->prepared && call->parameter == call->prepared->self_index;
    if ((given->root->flags & ROOT_SUBCLASS) && !is_self && !call->kept &&
        !(call->flags & (FERRULE_TRANSIENT | FERRULE_DESTROYED)))
        root_keep(given->root);
    return call_hold_root(call, given);
}

int array_pass(Call *call, Pointer *array, void **address) {
    if (call_hold_new(call, (PyObject *)array) < 0) return -1;
    *address = array->at;
    call->count = pointer_count(array);
    return 0;
}

static int pass_sequence(Call *call, Item *item, PyObject *object, void **address) {
    char subject[200] = "an element";
    if (call->prepared)
        snprintf(subject, sizeof subject, "%s: an element of %s", call->prepared->signature->name,
                 call->prepared->signature->parameters[Py_MAX(call->parameter, 0)].name);
    if (array_pass(call, array_from(item, object, subject), address) < 0) return -1;
    for (Py_ssize_t i = 0;
         (call->flags & FERRULE_ELEMENTS_NONNULL) && holds_addresses(item) && i < call->count; i++)
        if (!((void **)*address)[i])
            return call_fail(call, PyExc_ValueError, "has a null element, at index %zd", i);
    /* Libraries copy tables of functions, and nothing in Python stands for this one after the call.
     */
    if (!call->kept && !(call->flags & FERRULE_TRANSIENT))
        callbacks_keep_for_good((Pointer *)call->held[call->held_count - 1].object);
    if (call->count == 0 && item->record && !call->counted)
        *address = NULL; /* there is nothing to read */
    return 0;
}

static int pass_buffer(Call *call, const FerruleType *type, Item *item, PyObject *object,
                       void **address) {
    Py_buffer *view = call_allocate(call, sizeof *view, _Alignof(Py_buffer));
    if (!view) return -1;
    if (get_buffer(object, view, item) < 0) return refuse(call, type, item, object);
    Held *held = call_hold(call, HELD_BUFFER, object);
    if (!held) {
        PyBuffer_Release(view);
        return -1;
    }
    held->data = view;
    int holds = buffer_holds(view, item);
    if (holds <= 0)
        return holds < 0
                   ? -1
                   : call_fail(call, PyExc_TypeError,
                               "is a `%s`, but the items of this %s have the format '%s'",
                               type->name, type_name(object), view->format ? view->format : "B");
    if (view->readonly && !is_constant(type))
        return call_fail(call, PyExc_TypeError,
                         "is a `%s`, which the library may write to, but this %s is read-only",
                         type->name, type_name(object));
    if (!(view->ndim == 1 && view->strides && view->strides[0] == view->itemsize) &&
        !PyBuffer_IsContiguous(view, 'C'))
        return call_fail(call, PyExc_TypeError, "is not C-contiguous: see numpy.ascontiguousarray%s",
                         is_constant(type) ? "" : ". The call will then write to that copy");
    if (view->len && ((uintptr_t)view->buf & (item->alignment - 1)))
        return call_fail(call, PyExc_ValueError, "is not aligned to the %zd bytes that `%s` needs",
                         item->alignment, type->name);
    *address = view->buf;
    call->count = view->len / item->size;
    if (call->count == 0 && (is_reference(type) || (item->record && !call->counted)))
        return call_fail(call, PyExc_IndexError, "is empty");
    if (type->kind == FERRULE_STRING && !call->counted && !PyByteArray_Check(object) &&
        !memchr(view->buf, 0, view->len))
        return array_pass(call, string_copy(item, view->buf, view->len), address);
    return 0;
}

PyObject *container_lend(Call *call, const FerruleType *type, PyObject *object) {
    Class *array = array_class(type, object);
    if (array) return (PyObject *)array_argument(call, array, object, access_of(type));
    if (type->kind != FERRULE_POINTER || type->target->kind != FERRULE_STANDARD ||
        is_constant(type) || takes_temporary(type) || standard_of(type->target)->keep ||
        !standard_can_write_back(type->target, object))
        return object;
    bool lasting = call->lasting;
    call->lasting = true; /* so that the container is in a Pointer */
    void *address;
    int result = container_pass(call, type, object, &address);
    call->lasting = lasting;
    for (int i = call->held_count; result == 0 && i-- > 0;) {
        PyObject *held = call->held[i].object;
        if (held && is_pointer(held) && ((Pointer *)held)->at == address) return held;
    }
    return NULL;
}

int address_pass(Call *call, const FerruleType *type, PyObject *object, void **address) {
    call->count = -1;
    Class *array = array_class(type, object);
    if (array) {
        Pointer *made = array_argument(call, array, object, access_of(type));
        call->count = 1;
        return made ? (*address = made->at, 0) : -1;
    }
    Item *own = unconverted(type, object);
    if (own) return pass_pointer(call, type, own, (Pointer *)object, address);
    if (takes_value(type)) return (*address = call_temporary(call, type->target, object)) ? 0 : -1;
    Item *item = item_pointed_at(type);
    if (!item) return -1;
    if (is_raw_memory_for(type, item, object)) {
        int result = is_pointer(object)
                         ? pass_pointer(call, type, void_item, (Pointer *)object, address)
                         : pass_buffer(call, type, void_item, object, address);
        if (call->count > 0) call->count /= item->size;
        return result;
    }
    if (is_pointer(object)) {
        Pointer *given = (Pointer *)object;
        if (item->type->kind != FERRULE_STANDARD || suits(item, given))
            return pass_pointer(call, type, item, given, address);
    }
    if (is_null(object) && !is_reference(type)) {
        *address = NULL;
        call->count = 0;
        return null_check(call, type, object);
    }
    if ((type->flags & FERRULE_TAKES_FILE) && is_file(object))
        return file_pass(call, object, address);
    if (is_stream(type, object)) return stream_pass(call, type, object, address);
    int found = c_string_pass(call, type, object, address);
    if (found) return found < 0 ? -1 : 0;
    if (PyObject_CheckBuffer(object) && takes_buffer(type, item))
        return pass_buffer(call, type, item, object, address);
    if (item->type->kind == FERRULE_STANDARD && !call->counted) {
        int rank = is_constant(type) ? settled_rank(item->type, object, true) : RANK_NONE;
        if (rank < 0) return -1;
        if (is_constant(type) ? rank < RANK_NONE : standard_can_write_back(item->type, object))
            return container_pass(call, type, object, address);
    }
    if (!call->counted && is_one_record(type, item, object)) {
        int result = record_pass(call, item->record, object, true, address);
        call->count = 1;
        return result;
    }
    if (takes_sequence(type, item) && is_sequence(object))
        return pass_sequence(call, item, object, address);
    if (item->record && takes_temporary(type))
        return record_pass(call, item->record, object, true, address);
    if (item == void_item && (*address = native_function_callee(object, NULL))) return 0;
    return refuse(call, type, item, object);
}

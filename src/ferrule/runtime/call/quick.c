/* The common calls, with no Call to set up. Anything unusual about an argument, an error
 * included, sends the whole call down a more general path before it has had any effect. */
#include "quick.h"

/* A derived class for its base, or any pointer for `void *`. */
NEVER_INLINE bool take_related(const Quick *quick, PyObject *object, FerruleValue *value) {
    Pointer *pointer = (Pointer *)object;
    if (!is_pointer(object) || !is_usable(pointer) || (pointer->flags & quick->refused) ||
        (pointer->root->flags & (ROOT_SUBCLASS | ROOT_RETIRING)))
        return false;
    Class *given = pointer->item->record, *wanted = quick->item->record;
    if (quick->item != void_item && !(wanted && class_distance(given, wanted) >= 0)) return false;
    if (wanted && pointer->end != UNBOUNDED && pointer->end - pointer->at > pointer->item->size)
        return false; /* an array, whose stride may not be the base's */
    value->as_pointer = wanted ? class_upcast(given, wanted, pointer->at) : pointer->at;
    return true;
}

NEVER_INLINE bool take_other_number(const Quick *quick, PyObject *object, FerruleValue *value) {
    if (quick->kind == QUICK_DOUBLE || quick->kind == QUICK_FLOAT) {
        long long integer;
        if (PyLong_CheckExact(object) && small_int(object, &integer)) value->as_double = integer;
        else if (!take_double(object, value)) return false;
        return quick->kind == QUICK_DOUBLE || isfinite((float)value->as_double);
    }
    int overflow = 0;
    if (!PyLong_Check(object)) return false;
    if (!small_int(object, &value->as_int))
        value->as_int = PyLong_AsLongLongAndOverflow(object, &overflow);
    return !overflow && value->as_int >= quick->lowest && value->as_int <= quick->highest;
}

/* Objects that the caller keeps alive, and that nothing can change. */
NEVER_INLINE bool take_constant(const Quick *quick, PyObject *object, FerruleValue *value) {
    if (quick->kind == QUICK_STRING && PyUnicode_CheckExact(object) && is_ascii(object)) {
        value->as_pointer = ascii_data(object);
        return strlen(value->as_pointer) == (size_t)PyUnicode_GET_LENGTH(object);
    }
    value->as_pointer = PyBytes_CheckExact(object) ? PyBytes_AS_STRING(object) : NULL;
    return value->as_pointer ? quick->takes_bytes : object == Py_None && quick->takes_none;
}

static NEVER_INLINE PyObject *finish_record(Prepared *prepared, FerruleValue *values, int count) {
    Pointer *made = record_allocate(prepared->result_class);
    if (UNLIKELY(!made)) return NULL;
    values[0].as_pointer = made->at;
    if (LIKELY(invoke(prepared, values, count))) root_constructed(made);
    else Py_CLEAR(made);
    return announce(made);
}

static NEVER_INLINE PyObject *finish_other(Prepared *prepared, FerruleValue *values, int count,
                                           PyObject *self) {
    const FerruleSignature *signature = prepared->signature;
    if (!invoke(prepared, values, count)) return NULL;
    const char *text =
        prepared->result == QUICK_STRING && !signature->result_handle ? values[0].as_pointer : NULL;
    if (text) return text_decode(text, strlen(text));
    Origin origin = {LOAD_MOVE, .parent = prepared->pins ? (Pointer *)self : NULL,
                     .handle = signature->result_handle};
    return value_receive(signature->result, values, &origin);
}

PyObject *finish_object(Prepared *prepared, FerruleValue *values, int count, PyObject *self) {
    return prepared->result == QUICK_RECORD ? finish_record(prepared, values, count)
                                            : finish_other(prepared, values, count, self);
}

/* The first three convert without calling anything, which keeps the registers free. */
typedef enum Shape { INTEGERS, DOUBLES, POINTERS, ANYTHING, SHAPES } Shape;
enum { ANY_ARITY = 4 };

#define ARGUMENTS PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names

static NEVER_INLINE PyObject *function_ANYTHING_4(ARGUMENTS, Prepared *prepared);
static NEVER_INLINE PyObject *method_ANYTHING_4(ARGUMENTS, Prepared *prepared);

/* The last three arguments are constants, so each use compiles to straight-line code. */
ALWAYS_INLINE PyObject *run(ARGUMENTS, Prepared *prepared, bool method, Shape shape, int arity) {
    FerruleValue values[QUICK_PARAMETERS + 1];
    Pointer *roots[QUICK_PARAMETERS];
    int root_count = 0;
    if (shape == ANYTHING && arity == 1) roots[0] = NULL; /* GCC cannot tell that it is set */
    if (UNLIKELY(count != (arity == ANY_ARITY ? prepared->arity : arity)) ||
        UNLIKELY((uintptr_t)names | *prepared->live_callbacks))
        return call_general(self, args, count, names, prepared);
    if (method) {
        if (UNLIKELY(!take_pointer(prepared->quick, self, &values[1])) &&
            !(shape == ANYTHING && take_related(prepared->quick, self, &values[1])))
            goto unusual;
        roots[root_count++] = ((Pointer *)self)->root;
    }
    int last = arity == ANY_ARITY ? (int)count : arity;
#pragma GCC unroll 3
    for (int i = 0; i < last; i++) {
        const Quick *quick = &prepared->quick[method + i];
        FerruleValue *value = &values[1 + method + i];
        if (shape == INTEGERS) {
            if (UNLIKELY(!take_integer(quick, args[i], value))) goto unusual;
        } else if (shape == DOUBLES) {
            if (UNLIKELY(!take_double(args[i], value))) goto unusual;
        } else if (shape == ANYTHING && quick->kind < QUICK_STRING) {
            if (UNLIKELY(!take_number(quick, args[i], value))) goto unusual;
        } else if (LIKELY(take_pointer(quick, args[i], value))) {
            roots[root_count++] = ((Pointer *)args[i])->root;
        } else if (shape == POINTERS) {
            goto unusual;
        } else if (!take_constant(quick, args[i], value)) {
            if (!take_related(quick, args[i], value)) goto unusual;
            roots[root_count++] = ((Pointer *)args[i])->root;
        }
    }
    /* No callback of this module is live, but the library may still reach Python some other way. */
    for (int i = 0; i < root_count; i++) root_enter(roots[i]);
    if (UNLIKELY(gives_object(prepared))) {
        PyObject *result = finish_object(prepared, values, method + last, self);
        for (int i = 0; i < root_count; i++) root_leave(roots[i]);
        return result;
    }
    if (UNLIKELY(!invoke(prepared, values, method + last))) {
        for (int i = 0; i < root_count; i++) root_leave(roots[i]);
        return NULL;
    }
    for (int i = 0; i < root_count; i++) root_leave(roots[i]);
    return number_result(prepared->result, values[0]);
unusual:
    if (shape == ANYTHING)
        return (prepared->cleans_up ? call_with_cleanup : call_general)(self, args, count, NULL,
                                                                        prepared);
    return (method ? method_ANYTHING_4 : function_ANYTHING_4)(self, args, count, NULL, prepared);
}

#define DEFINE_PATHS(shape, arity)                                                              \
    static PyObject *function_##shape##_##arity(ARGUMENTS, Prepared *prepared) {                \
        return run(self, args, count, names, prepared, false, shape, arity);                    \
    }                                                                                           \
    static PyObject *builtin_##shape##_##arity(ARGUMENTS) {                                     \
        return run(NULL, args, count, names, ((Builtin *)self)->prepared, false, shape, arity); \
    }                                                                                           \
    static PyObject *method_##shape##_##arity(ARGUMENTS, Prepared *prepared) {                  \
        return run(self, args, count, names, prepared, true, shape, arity);                     \
    }                                                                                           \
    static PyObject *entry_##shape##_##arity(ARGUMENTS, FerruleFunction *function) {            \
        return run(self, args, count, names, function->runtime, true, shape, arity);            \
    }

#define EACH_PATH(X)                                                   \
    X(INTEGERS, 0) X(INTEGERS, 1) X(INTEGERS, 2) X(INTEGERS, 3)        \
    X(DOUBLES, 1) X(DOUBLES, 2) X(DOUBLES, 3) X(POINTERS, 1)           \
    X(POINTERS, 2) X(ANYTHING, 1) X(ANYTHING, 2) X(ANYTHING, 4)

EACH_PATH(DEFINE_PATHS)

static PyObject *any_entry(ARGUMENTS, FerruleFunction *function) {
    Prepared *prepared = function->runtime;
    return prepared->path->run(self, args, count, names, prepared);
}

static PyObject *general_builtin(ARGUMENTS) {
    return call_with(((Builtin *)self)->prepared, NULL, args, count, names, NULL, NULL);
}

static PyObject *checked_builtin(ARGUMENTS) {
    return call_with_checks(NULL, args, count, names, ((Builtin *)self)->prepared);
}

static PyObject *cleanup_builtin(ARGUMENTS) {
    return call_with_cleanup(NULL, args, count, names, ((Builtin *)self)->prepared);
}

#define LIST_PATHS(shape, arity)                                                          \
    [shape][arity] = {{function_##shape##_##arity, any_entry, builtin_##shape##_##arity}, \
                      {method_##shape##_##arity, entry_##shape##_##arity, general_builtin}},

static const Path paths[SHAPES][ANY_ARITY + 1][2] = {EACH_PATH(LIST_PATHS)};
static const Path cleanup_path = {call_with_cleanup, any_entry, cleanup_builtin};
static const Path checked_path = {call_with_checks, any_entry, checked_builtin};
static const Path general_path = {call_general, any_entry, general_builtin};

/* The one pin that needs no Call: a method's pointer result borrows from `self`. */
static bool pins_simply(const Prepared *prepared) {
    const FerruleSignature *signature = prepared->signature;
    if (prepared->result < QUICK_POINTER || prepared->result == QUICK_TEXT ||
        signature->result->kind == FERRULE_STRING)
        return true;
    if (prepared->result != QUICK_POINTER || prepared->self_index != 0 || signature->result_handle)
        return false;
    for (int i = 1; i < signature->count; i++)
        if (prepared->quick[i].kind == QUICK_POINTER ||
            signature->parameters[i].keeper != FERRULE_NONE ||
            (signature->parameters[i].flags & (FERRULE_PINNED | FERRULE_BORROWED)))
            return false;
    return signature->parameters[0].flags & FERRULE_BORROWED;
}

static bool is_quick(const Prepared *prepared) {
    const FerruleSignature *signature = prepared->signature;
    unsigned slow_flags = FERRULE_DELETED | FERRULE_RETURNS_SELF;
    if (gives_object(prepared)) slow_flags |= FERRULE_RELEASE_GIL;
    return prepared->linked && signature->invoke && !prepared->transfers && !prepared->keeps &&
           prepared->result != QUICK_NONE && prepared->self_index <= 0 &&
           signature->count <= QUICK_PARAMETERS && !(signature->flags & slow_flags) &&
           !signature->check && signature->result_length == FERRULE_NONE &&
           !SINCE(2, prepared->module, signature->result_bound) &&
           !(signature->result_handle && (prepared->result == QUICK_RECORD || has_table_helpers)) &&
           (!prepared->pins || pins_simply(prepared));
}

/* Whether an array can stand in for this parameter, as an object on the stack. */
static bool lends_array(Prepared *prepared, int index) {
    Quick *quick = &prepared->quick[index];
    const FerruleType *type = prepared->signature->parameters[index].type;
    const Class *record = quick->kind == QUICK_POINTER ? quick->item->record : NULL;
    if (!record || !record->takes_arrays || prepared->checks || prepared->pins ||
        record->item.size > QUICK_ARRAY_SIZE || record->item.alignment > 16)
        return false;
    if (!record->array->always.destructs_quietly || !record->layout->destruct) return false;
    if (type->kind == FERRULE_RECORD) quick->takes_array = ARRAY_BY_VALUE;
    else if (type->flags == (FERRULE_CONST | FERRULE_REFERENCE))
        quick->takes_array = ARRAY_BY_CONST_REFERENCE;
    return quick->takes_array;
}

const Path *path_for(Prepared *prepared) {
    if (watcher || !is_quick(prepared)) return &general_path;
    bool method = prepared->self_index == 0, integers = true, doubles = true, pointers = true;
    bool must_clean = !prepared->plain || prepared->result == QUICK_TEXT, may_clean = false;
    must_clean |= (prepared->signature->flags & FERRULE_RELEASE_GIL) != 0;
    for (int i = 0; i < prepared->signature->count; i++) {
        const Quick *quick = &prepared->quick[i];
        if (quick->kind == QUICK_NONE) return &general_path;
        if (method && i == 0) continue;
        integers &=
            quick->kind == QUICK_INTEGER || quick->kind == QUICK_ENUM || quick->kind == QUICK_BOOL;
        doubles &= quick->kind == QUICK_DOUBLE;
        pointers &= quick->kind == QUICK_POINTER && quick->item->record;
        must_clean |= quick->kind == QUICK_TEXT || lends_array(prepared, i);
        may_clean |= quick->takes_buffer;
    }
    prepared->cleans_up = must_clean || may_clean;
    if (prepared->checks) return &checked_path;
    if (must_clean) return &cleanup_path;
    Shape shape = integers ? INTEGERS : doubles ? DOUBLES : pointers ? POINTERS : ANYTHING;
    const Path *path = &paths[shape][Py_MIN(prepared->arity, ANY_ARITY)][method];
    return path->run ? path : &paths[ANYTHING][ANY_ARITY][method];
}

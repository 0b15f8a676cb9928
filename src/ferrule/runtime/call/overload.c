/* Choosing among overloads, before anything is converted or called. */
#include "private.h"

static int rank_of(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count,
                   PyObject *names, bool implicit) {
    const FerruleSignature *signature = prepared->signature;
    PyObject *objects[signature->count + 1];
    if (arguments_match(prepared, self, args, count, names, objects, false) < 0) return RANK_NONE;
    int total = 0;
    for (int i = 0; i < signature->count && total < RANK_NONE; i++) {
        const FerruleParameter *parameter = &signature->parameters[i];
        if (!objects[i]) continue;
        const FerruleSignature *conversion = parameter_extra(prepared, i)->conversion;
        if (conversion) parameter = conversion->parameters;
        if (is_null(objects[i]) && (parameter->flags & FERRULE_NONNULL) &&
            !(parameter->type->flags & FERRULE_REFERENCE))
            return RANK_NONE;
        bool by_address =
            parameter->role == FERRULE_CAPACITY && parameter->type->kind == FERRULE_POINTER;
        total += value_rank(by_address ? parameter->type->target : parameter->type, objects[i],
                            implicit && parameter->role != FERRULE_SELF);
    }
    return total;
}

static void explain_mismatch(FerruleFunction *function, PyObject *const *args, Py_ssize_t count,
                             PyObject *names) {
    Py_ssize_t total = count + (names ? PyTuple_GET_SIZE(names) : 0);
    PyObject *text = PyUnicode_FromFormat("%s: no overload takes (", function->overloads[0]->name);
    for (Py_ssize_t i = 0; text && i < total; i++) {
        bool constant = is_pointer(args[i]) && (((Pointer *)args[i])->flags & POINTER_CONST);
        PyObject *name = i < count ? NULL : PyTuple_GET_ITEM(names, i - count);
        PyUnicode_AppendAndDel(
            &text, PyUnicode_FromFormat("%s%V%s%s%s", i ? ", " : "", name, "", name ? "=" : "",
                                        constant ? "const " : "", type_name(args[i])));
    }
    if (text) PyUnicode_AppendAndDel(&text, PyUnicode_FromString("). The candidates are:"));
    for (int i = 0; text && i < function->count; i++)
        if (!(function->overloads[i]->flags & FERRULE_DELETED))
            PyUnicode_AppendAndDel(
                &text, PyUnicode_FromFormat("\n    %s", function->overloads[i]->prototype));
    if (text) PyErr_SetObject(PyExc_TypeError, text);
    Py_XDECREF(text);
}

/* `name == None` asks whether there is a name. It must not hand C++ a null string. */
static bool reads_none_as_text(const Prepared *prepared) {
    const FerruleType *type = prepared->signature->parameters[prepared->positions[0]].type;
    if (type->flags & FERRULE_REFERENCE) type = type->target;
    if (type->kind != FERRULE_RECORD)
        return type->kind == FERRULE_STRING || (type->flags & FERRULE_TAKES_TEXT);
    int rank;
    const Prepared *constructor = overload_converting(class_of(type), Py_None, &rank);
    return constructor && reads_none_as_text(constructor);
}

/* As in C++, `Class.f(x)` means a static `f` if one takes `x`, and only otherwise `x.f()`. */
enum { RANK_UNBOUND = RANK_FAILS / 2 };

typedef struct Ranked {
    Prepared *prepared;
    int rank;
} Ranked;

/* An overload whose wrapper does not compile gives way, as if it had never been bound. */
static int rank_all(FerruleFunction *function, PyObject *self, PyObject *const *args,
                    Py_ssize_t count, PyObject *names, Ranked *best, Ranked *refused) {
    bool compares_to_none = (function->flags & FERRULE_OPERATOR) && count && args[0] == Py_None;
    *best = *refused = (Ranked){NULL, RANK_NONE};
    for (int i = 0; i < function->count && best->rank > RANK_EXACT; i++) {
        Prepared *prepared = prepare(function->overloads[i]);
        if (!prepared) return -1;
        int rank = rank_of(prepared, self, args, count, names, true);
        if (!self && prepared->self_index >= 0) rank += RANK_UNBOUND;
        if (compares_to_none && rank < best->rank && reads_none_as_text(prepared)) continue;
        Ranked *rival = prepared->refusal ? refused : best;
        if (rank < rival->rank) *rival = (Ranked){prepared, rank};
    }
    return 0;
}

/* As rank_all, until the best has its wrapper and no pending class could change the choice. */
static int rank_settled(FerruleFunction *function, PyObject *self, PyObject *const *args,
                        Py_ssize_t count, PyObject *names, Ranked *best, Ranked *refused) {
    for (;;) {
        doubts = (Doubts){0};
        if (rank_all(function, self, args, count, names, best, refused) < 0) return -1;
        Class *doubted = best->rank >= RANK_IMPLICIT ? doubts.urgent : NULL;
        /* An argument that goes as something else, such as `void *`, may have a better base. */
        if (!doubted && doubts.last_resort && best->rank < RANK_FAILS && function->count > 1) {
            doubts.last_resort = NULL;
            rank_of(best->prepared, self, args, count, names, true);
            doubted = doubts.last_resort;
        }
        if (doubted) {
            if (record_complete(doubted) < 0) return -1;
            continue;
        }
        if (best->rank >= RANK_FAILS) return 0;
        if (is_waiting(best->prepared) && wrapper_fetch(best->prepared) < 0) return -1;
        if (!best->prepared->refusal) return 0;
    }
}

/* C++ may find an instance that Python then refuses, as for `x == 0.5` with an integer. */
static bool takes(Prepared *instance, PyObject *self, PyObject *const *args, Py_ssize_t count,
                  PyObject *names) {
    return instance && rank_of(instance, self, args, count, names, true) < RANK_NONE;
}

static bool is_equality(const FerruleFunction *function) {
    return !strcmp(function->name, "__eq__") || !strcmp(function->name, "__ne__");
}

Prepared *overload_choose(FerruleFunction *function, PyObject *self, PyObject *const *args,
                          Py_ssize_t count, PyObject *names, bool explain) {
    bool is_open = function->flags & FERRULE_OPEN, is_sole = function->count == 1 && explain;
    if (is_sole && !is_open) return prepare(function->overloads[0]);
    if (UNLIKELY(function->flags & FERRULE_HAS_CALLS)) {
        Prepared *ready = instance_ready_for(function, self, args, count, names);
        if (takes(ready, self, args, count, names) || PyErr_Occurred()) return ready;
    }
    Ranked best, refused;
    if (rank_settled(function, self, args, count, names, &best, &refused) < 0) return NULL;
    if (best.rank < RANK_FAILS) return best.prepared;
    /* Members take long to compile, and a template may take the arguments as they are. */
    Class *last_resort = doubts.last_resort;
    PyObject *reason = NULL;
    Prepared *made = is_open ? instance_for(function, self, args, count, names, &reason) : NULL;
    doubts.last_resort = NULL;
    if (takes(made, self, args, count, names) || PyErr_Occurred()) return made;
    if (refused.rank < RANK_FAILS) return Py_XDECREF(reason), refused.prepared; /* which raises */
    if (!made && best.prepared) return Py_XDECREF(reason), best.prepared;
    if (last_resort || (last_resort = doubts.last_resort)) {
        Py_XDECREF(reason);
        if (record_complete(last_resort) < 0) return NULL;
        return overload_choose(function, self, args, count, names, explain);
    }
    if (made) return !explain && is_equality(function) ? NULL : made;
    if (!explain) return Py_XDECREF(reason), NULL;
    if (is_sole && !reason) return prepare(function->overloads[0]);
    if (function->count) explain_mismatch(function, args, count, names);
    PyObject *mismatch = reason && function->count ? error_take() : NULL;
    if (reason)
        error_give(python_call("ferrule.runtime.demand", "mismatch", "(NN)", reason,
                               mismatch ? mismatch : Py_NewRef(Py_None)));
    return NULL;
}

Prepared *overload_converting(Class *record, PyObject *object, int *rank) {
    FerruleFunction *constructors = record->description->constructors;
    Prepared *best = NULL;
    *rank = RANK_NONE;
    for (int i = 0; record->converts && !(record->description->flags & FERRULE_ABSTRACT) &&
                    i < constructors->count;
         i++) {
        if (!(constructors->overloads[i]->flags & FERRULE_IMPLICIT)) continue;
        Prepared *prepared = prepare(constructors->overloads[i]);
        if (!prepared) PyErr_Clear();
        if (prepared && prepared->refusal) continue;
        int own = prepared ? rank_of(prepared, NULL, &object, 1, NULL, false) : RANK_NONE;
        if (own < *rank) best = prepared, *rank = own;
    }
    return best && !(best->signature->flags & FERRULE_DELETED) ? best : NULL;
}

PyObject *method_run(FerruleSignature *signature, PyObject *self) {
    Prepared *prepared = prepare(signature);
    return prepared ? call_general(self, NULL, 0, NULL, prepared) : NULL;
}

int overload_rank_tuple(Class *record, PyObject *tuple) {
    FerruleFunction *constructors = record->description->constructors;
    Py_ssize_t count = PyTuple_GET_SIZE(tuple);
    int best = RANK_NONE;
    for (int i = 0; constructors && count > 1 && i < constructors->count; i++) {
        Prepared *prepared = prepare(constructors->overloads[i]);
        if (!prepared) PyErr_Clear();
        int rank = prepared ? rank_of(prepared, NULL, PySequence_Fast_ITEMS(tuple), count, NULL, true)
                            : RANK_NONE;
        best = Py_MIN(best, rank);
    }
    return best;
}

enum { REMEMBERED = 4, REMEMBERED_ARGUMENTS = 4 };
typedef enum Family { OF_INTS, OF_FLOATS, OF_POINTERS, OF_OTHERS, FAMILIES } Family;

typedef struct Choice {
    Prepared *prepared;
    Runner run;
    uintptr_t self, tokens[REMEMBERED_ARGUMENTS];
    Py_ssize_t count;
} Choice;

/* The latest choices, newest first, by the family of the first argument and by what the ranks
 * depended on. */
typedef Choice Choices[FAMILIES][REMEMBERED];

int overloads_prepare(FerruleFunction *function) {
    if (!(function->runtime = PyMem_RawCalloc(1, sizeof(Choices)))) PyErr_NoMemory();
    return function->runtime ? 0 : -1;
}

ALWAYS_INLINE uintptr_t pointer_token(PyObject *object) {
    return (uintptr_t)((Pointer *)object)->item |
           ((((Pointer *)object)->flags & POINTER_CONST) != 0);
}

/* It differs from the token that the object has once its class has its bases. It calls nothing,
 * since every dispatch would then have to save registers. */
ALWAYS_INLINE uintptr_t pending_token(PyObject *object) {
    const PyTypeObject *meta = Py_TYPE(Py_TYPE(object));
    while (meta && meta != &PointerMeta) meta = meta->tp_base;
    if (!meta || !((PointerClass *)Py_TYPE(object))->bound || !((Pointer *)object)->at) return 0;
    const Class *record = ((Pointer *)object)->item->record;
    return record && record->pending ? pointer_token(object) | 2 : 0;
}

/* Objects with equal tokens rank equally against any type. 0 when there is no such summary. */
ALWAYS_INLINE uintptr_t token_of(PyObject *object, Family *family) {
    PyTypeObject *type = Py_TYPE(object);
    long long value;
    if (type == &PyLong_Type) {
        *family = OF_INTS;
        if (UNLIKELY(!small_int(object, &value))) return 0;
        if (LIKELY((unsigned long long)value <= INT8_MAX)) return 1;
        if (value >= 0) return 2 + (value > UINT8_MAX) + (value > INT16_MAX) + (value > UINT16_MAX);
        return 6 + (value < INT8_MIN) + (value < INT16_MIN);
    }
    if (type == &PyFloat_Type) return *family = OF_FLOATS, (uintptr_t)type;
    if (Py_IS_TYPE(type, &PointerMeta)) {
        *family = OF_POINTERS;
        return LIKELY(((PointerClass *)type)->bound && ((Pointer *)object)->at)
                   ? pointer_token(object)
                   : 0;
    }
    *family = OF_OTHERS;
    if (type == &PyBool_Type || object == Py_None) return (uintptr_t)type;
    if (type == &PyUnicode_Type) return (uintptr_t)type | (PyUnicode_GET_LENGTH(object) == 1);
    return pending_token(object);
}

static NEVER_INLINE PyObject *choose_and_call(PyObject *self, PyObject *const *args,
                                              Py_ssize_t count, PyObject *names,
                                              FerruleFunction *function) {
    bool is_operator = function->flags & FERRULE_OPERATOR;
    unsigned long shapes = shapes_ranked;
    Prepared *prepared = overload_choose(function, self, args, count, names, !is_operator);
    if (!prepared && PyErr_Occurred()) return NULL;
    if (!prepared && (function->flags & FERRULE_OPEN))
        return operator_without_instance(function, self, args, count, names);
    if (!prepared) return Py_NewRef(Py_NotImplemented);
    if (!self && prepared->self_index >= 0) return call_general(self, args, count, names, prepared);
    Choice choice = {prepared, prepared->path->run, .self = self ? pointer_token(self) : 0,
                     .count = count};
    Family family = OF_OTHERS;
    bool memorable = !names && count <= REMEMBERED_ARGUMENTS && shapes == shapes_ranked &&
                     !is_waiting(prepared);
    for (Py_ssize_t i = count; memorable && i-- > 0;)
        memorable = (choice.tokens[i] = token_of(args[i], &family)) != 0;
    if (memorable) {
        Choice *recent = (*(Choices *)function->runtime)[family];
        memmove(recent + 1, recent, (REMEMBERED - 1) * sizeof *recent);
        *recent = choice;
    }
    return choice.run(self, args, count, names, prepared);
}

static NEVER_INLINE PyObject *recall_and_call(PyObject *self, PyObject *const *args,
                                              Py_ssize_t count, PyObject *names,
                                              FerruleFunction *function) {
    Family family = OF_OTHERS;
    uintptr_t self_token = self ? pointer_token(self) : 0,
              first = count ? token_of(args[0], &family) : 0;
    Choice *choices = (*(Choices *)function->runtime)[family];
    for (Choice *choice = choices; !names && choice < choices + REMEMBERED; choice++) {
        if (choice->tokens[0] != first || choice->count != count || choice->self != self_token ||
            !choice->prepared)
            continue;
        Py_ssize_t i = 1;
        while (i < count && choice->tokens[i] == token_of(args[i], &family)) i++;
        if (LIKELY(i >= count)) return choice->run(self, args, count, NULL, choice->prepared);
    }
    return choose_and_call(self, args, count, names, function);
}

/* One argument that is like the last of its family needs no search. */
ALWAYS_INLINE PyObject *dispatch(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                 PyObject *names, FerruleFunction *function) {
    if (LIKELY(count == 1 && !names)) {
        Family family;
        uintptr_t token = token_of(args[0], &family);
        const Choice *latest = (*(Choices *)function->runtime)[family];
        if (LIKELY(latest->tokens[0] == token && latest->count == 1 &&
                   latest->self == (self ? pointer_token(self) : 0)))
            return latest->run(self, args, 1, NULL, latest->prepared);
    }
    return recall_and_call(self, args, count, names, function);
}

PyObject *overload_entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                         FerruleFunction *function) {
    return dispatch(self, args, count, names, function);
}

PyObject *overloaded_builtin(PyObject *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *names) {
    return dispatch(NULL, args, count, names, ((Builtin *)self)->function);
}

/* Choosing among overloads, before anything is converted or called. */
#include "runtime.h"

static int rank_of(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names, bool implicit) {
    const FerruleSignature *signature = prepared->signature;
    PyObject *objects[signature->count + 1];
    if (arguments_match(prepared, self, args, count, names, objects, false) < 0) return RANK_NONE;
    int total = 0;
    for (int i = 0; i < signature->count && total < RANK_NONE; i++) {
        const FerruleParameter *parameter = &signature->parameters[i];
        if (!objects[i]) continue;
        if (objects[i] == Py_None && (parameter->flags & FERRULE_NONNULL) && !(parameter->type->flags & FERRULE_REFERENCE))
            return RANK_NONE;
        bool by_address = parameter->role == FERRULE_CAPACITY && parameter->type->kind == FERRULE_POINTER;
        total += value_rank(by_address ? parameter->type->target : parameter->type, objects[i],
                            implicit && parameter->role != FERRULE_SELF);
    }
    return total;
}

static void explain_mismatch(FerruleFunction *function, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    Py_ssize_t total = count + (names ? PyTuple_GET_SIZE(names) : 0);
    PyObject *text = PyUnicode_FromFormat("%s: no overload takes (", function->overloads[0]->name);
    for (Py_ssize_t i = 0; text && i < total; i++) {
        bool constant = is_pointer(args[i]) && (((Pointer *)args[i])->flags & POINTER_CONST);
        PyObject *name = i < count ? NULL : PyTuple_GET_ITEM(names, i - count);
        PyUnicode_AppendAndDel(&text, PyUnicode_FromFormat("%s%V%s%s%s", i ? ", " : "", name, "", name ? "=" : "",
                                                           constant ? "const " : "", type_name(args[i])));
    }
    if (text) PyUnicode_AppendAndDel(&text, PyUnicode_FromString("). The candidates are:"));
    for (int i = 0; text && i < function->count; i++)
        if (!(function->overloads[i]->flags & FERRULE_DELETED))
            PyUnicode_AppendAndDel(&text, PyUnicode_FromFormat("\n    %s", function->overloads[i]->prototype));
    if (text) PyErr_SetObject(PyExc_TypeError, text);
    Py_XDECREF(text);
}

Prepared *overload_choose(FerruleFunction *function, PyObject *self, PyObject *const *args, Py_ssize_t count,
                          PyObject *names, bool explain) {
    if (function->count == 1 && explain) return prepare(function->overloads[0]);
    Prepared *best = NULL;
    int best_rank = RANK_NONE;
    for (int i = 0; i < function->count && best_rank > RANK_EXACT; i++) {
        Prepared *prepared = prepare(function->overloads[i]);
        if (!prepared) return NULL;
        int rank = rank_of(prepared, self, args, count, names, true);
        if (rank < best_rank) best = prepared, best_rank = rank;
    }
    if (!best && explain) explain_mismatch(function, args, count, names);
    return best;
}

Prepared *overload_converting(Class *record, PyObject *object, int *rank) {
    FerruleFunction *constructors = record->description->constructors;
    Prepared *best = NULL;
    *rank = RANK_NONE;
    for (int i = 0; record->converts && !(record->description->flags & FERRULE_ABSTRACT) && i < constructors->count; i++) {
        if (!(constructors->overloads[i]->flags & FERRULE_IMPLICIT)) continue;
        Prepared *prepared = prepare(constructors->overloads[i]);
        if (!prepared) PyErr_Clear();
        int own = prepared ? rank_of(prepared, NULL, &object, 1, NULL, false) : RANK_NONE;
        if (own < *rank) best = prepared, *rank = own;
    }
    return best && !(best->signature->flags & FERRULE_DELETED) ? best : NULL;
}

enum { REMEMBERED = 4, REMEMBERED_ARGUMENTS = 4 };

/* The latest choices, by what the ranks depended on. */
typedef struct Choices {
    struct Choice {
        Prepared *prepared;
        uintptr_t self, tokens[REMEMBERED_ARGUMENTS];
        Py_ssize_t count;
    } choices[REMEMBERED];
    unsigned next;
} Choices;

int overloads_prepare(FerruleFunction *function) {
    if (!(function->runtime = PyMem_RawCalloc(1, sizeof(Choices)))) PyErr_NoMemory();
    return function->runtime ? 0 : -1;
}

ALWAYS_INLINE uintptr_t pointer_token(PyObject *object) {
    return (uintptr_t)((Pointer *)object)->item | ((((Pointer *)object)->flags & POINTER_CONST) != 0);
}

/* Objects with equal tokens rank equally against any type. 0 when there is no such summary. */
ALWAYS_INLINE uintptr_t token_of(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    long long value;
    if (type == &PyLong_Type) {
        if (!small_int(object, &value)) return 0;
        if (LIKELY(value >= 0)) return 1 + (value > INT8_MAX) + (value > UINT8_MAX) + (value > INT16_MAX) + (value > UINT16_MAX);
        return 6 + (value < INT8_MIN) + (value < INT16_MIN);
    }
    if (type == &PyFloat_Type || type == &PyBool_Type || object == Py_None) return (uintptr_t)type;
    if (Py_IS_TYPE(type, &PointerMeta)) return ((PointerClass *)type)->bound && ((Pointer *)object)->at ? pointer_token(object) : 0;
    if (type == &PyUnicode_Type) return (uintptr_t)type | (PyUnicode_GET_LENGTH(object) == 1);
    return 0;
}

static NEVER_INLINE PyObject *choose_and_call(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                                              FerruleFunction *function) {
    bool is_operator = function->flags & FERRULE_OPERATOR;
    Prepared *prepared = overload_choose(function, self, args, count, names, !is_operator);
    if (!prepared) return PyErr_Occurred() ? NULL : Py_NewRef(Py_NotImplemented);
    if (!self && prepared->self_index >= 0) return call_general(self, args, count, names, prepared);
    struct Choice choice = {.prepared = prepared, .self = self ? pointer_token(self) : 0, .count = count};
    bool memorable = !names && count <= REMEMBERED_ARGUMENTS;
    for (Py_ssize_t i = 0; memorable && i < count; i++) memorable = (choice.tokens[i] = token_of(args[i])) != 0;
    Choices *recent = function->runtime;
    if (memorable) recent->choices[recent->next++ % REMEMBERED] = choice;
    return prepared->path->run(self, args, count, names, prepared);
}

PyObject *overload_entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names, FerruleFunction *function) {
    struct Choice *choices = ((Choices *)function->runtime)->choices;
    uintptr_t self_token = self ? pointer_token(self) : 0, first = count ? token_of(args[0]) : 0;
    for (struct Choice *choice = choices; !names && choice < choices + REMEMBERED; choice++) {
        if (choice->tokens[0] != first || choice->count != count || choice->self != self_token || !choice->prepared) continue;
        Py_ssize_t i = 1;
        while (i < count && choice->tokens[i] == token_of(args[i])) i++;
        if (LIKELY(i >= count)) return choice->prepared->path->run(self, args, count, NULL, choice->prepared);
    }
    return choose_and_call(self, args, count, names, function);
}

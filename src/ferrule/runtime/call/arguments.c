/* From what Python passed to the values of a signature's parameters. */
#include "private.h"

static int refuse(const Prepared *prepared, bool explain, const char *format, ...) {
    if (!explain) return -1;
    va_list values;
    va_start(values, format);
    PyObject *problem = PyUnicode_FromFormatV(format, values);
    va_end(values);
    if (problem) PyErr_Format(PyExc_TypeError, "%s %U", prepared->signature->name, problem);
    Py_XDECREF(problem);
    return -1;
}

static int find_keyword(Prepared *prepared, PyObject *name) {
    const FerruleParameter *parameters = prepared->signature->parameters;
    if (!prepared->names &&
        !(prepared->names = PyMem_RawCalloc(prepared->arity + 1, sizeof(PyObject *))))
        return -1;
    for (Py_ssize_t i = 0; i < prepared->arity; i++)
        if (prepared->names[i] == name) return prepared->positions[i];
    const char *text = PyUnicode_AsUTF8(name);
    if (!text) PyErr_Clear();
    for (Py_ssize_t i = 0; text && i < prepared->arity; i++) {
        const char *own = parameters[prepared->positions[i]].name;
        if (!own || strcmp(own, text) != 0) continue;
        Py_XSETREF(prepared->names[i], Py_NewRef(name));
        return prepared->positions[i];
    }
    return -1;
}

/* C++ supplies defaults only at the end, so this many parameters need a value. */
static int parameters_passed(const Prepared *prepared, PyObject **objects) {
    const FerruleSignature *signature = prepared->signature;
    int passed = signature->required;
    for (int i = 0; i < signature->count; i++) {
        const FerruleParameter *parameter = &signature->parameters[i];
        FerruleRole role = parameter->role;
        if (!objects[i] && !parameter_extra(prepared, i)->is_read_by_rule &&
            (role == FERRULE_ARGUMENT || role == FERRULE_CAPACITY || role == FERRULE_COUNT))
            continue;
        passed = Py_MAX(passed, i + 1);
        if (parameter->length >= 0) passed = Py_MAX(passed, parameter->length + 1);
    }
    return passed;
}

int arguments_match(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count,
                    PyObject *names, PyObject **objects, bool explain) {
    const FerruleSignature *signature = prepared->signature;
    for (int i = 0; i < signature->count; i++) objects[i] = NULL;
    if (prepared->self_index >= 0) {
        if (!self && !count) return refuse(prepared, explain, "needs an object to be called on");
        objects[prepared->self_index] = self ? self : (count--, *args++);
    }
    if (count > prepared->arity)
        return refuse(prepared, explain, "takes %s%zd argument%s, not %zd",
                      signature->required < signature->count ? "at most " : "", prepared->arity,
                      prepared->arity == 1 ? "" : "s", count);
    for (Py_ssize_t i = 0; i < count; i++) objects[prepared->positions[i]] = args[i];
    if (LIKELY(count == prepared->arity && !names)) return signature->count;
    for (Py_ssize_t i = 0; names && i < PyTuple_GET_SIZE(names); i++) {
        PyObject *name = PyTuple_GET_ITEM(names, i);
        int index = find_keyword(prepared, name);
        if (index < 0) return refuse(prepared, explain, "has no parameter %R", name);
        if (objects[index]) return refuse(prepared, explain, "got two values for %R", name);
        objects[index] = args[count + i];
    }
    int passed = parameters_passed(prepared, objects);
    for (Py_ssize_t i = count; i < prepared->arity && prepared->positions[i] < passed; i++) {
        const FerruleParameter *parameter = &signature->parameters[prepared->positions[i]];
        if (objects[prepared->positions[i]] || parameter->default_literal ||
            parameter->default_maker)
            continue;
        if (prepared->positions[i] < signature->required)
            return refuse(prepared, explain, "is missing argument %zd, '%s'", i + 1,
                          parameter->name);
        return refuse(prepared, explain,
                      "needs argument %zd, '%s': C++ supplies its default only when the later "
                      "ones are left out too",
                      i + 1, parameter->name);
    }
    return passed;
}

/* Steals `value`, which may be NULL, and lends it until the call ends. */
static PyObject *hold_for_call(Call *call, PyObject *value) {
    Held *held = value ? call_hold(call, HELD_OBJECT, value) : NULL;
    if (held) held->parameter = FERRULE_NONE;
    Py_XDECREF(value);
    return held ? value : NULL;
}

static PyObject *default_of(Call *call, const FerruleParameter *parameter) {
    PyObject *value;
    if (parameter->default_maker) {
        Prepared *maker = prepare(parameter->default_maker);
        value = maker ? call_general(NULL, NULL, 0, NULL, maker) : NULL;
    } else {
        PyObject *scope = PyDict_Copy(call->prepared->module->contents);
        value =
            scope ? PyRun_String(parameter->default_literal, Py_eval_input, scope, scope) : NULL;
        Py_XDECREF(scope);
    }
    return hold_for_call(call, value);
}

/* An integer that the callee may take by address, to write it back. */
static int pass_integer(Call *call, const FerruleType *type, PyObject *number,
                        FerruleValue *value) {
    if (type->kind != FERRULE_POINTER) return value_pass(call, type, number, value);
    return (value->as_pointer = call_temporary(call, type->target, number)) ? 0 : -1;
}

static int convert(Call *call, int index) {
    const FerruleParameter *parameter = &call->prepared->signature->parameters[index];
    if (!call->objects[index] && !(call->objects[index] = default_of(call, parameter))) return -1;
    call->parameter = index;
    call->flags = parameter->flags;
    call->kept = parameter->keeper != FERRULE_NONE;
    call->lasting = call->kept || (parameter->flags & (FERRULE_PINNED | FERRULE_BORROWED));
    const FerruleParameterExtra *extra = parameter_extra(call->prepared, index);
    call->counted = parameter->length != FERRULE_NONE || extra->length;
    call->count = -1;
    PyObject *object = call->objects[index] = native_object(call->objects[index]);
    if (UNLIKELY(extra->conversion != NULL)) {
        Prepared *constructor = prepare(extra->conversion);
        object = constructor ? record_convert(call, constructor, object) : NULL;
        if (!(call->objects[index] = hold_for_call(call, object))) return -1;
    }
    if (object == null_object) call->objects[index] = Py_None; /* all that later steps know */
    FerruleValue *value = &call->values[1 + index];
    if (parameter->role == FERRULE_CAPACITY)
        return pass_integer(call, parameter->type, object, value);
    return value_pass(call, parameter->type, object, value);
}

int parameter_count(Call *call, int index, const FerruleField *field, Py_ssize_t *count) {
    const FerruleType *type = call->prepared->signature->parameters[index].type;
    FerruleValue value = call->values[1 + index];
    if ((field || type->kind == FERRULE_POINTER) && !value.as_pointer) {
        call->parameter = index;
        return call_fail(call, PyExc_ValueError, "gives a length, so it cannot be null");
    }
    if (field) {
        field_read_count(field, value.as_pointer, count);
        return 0;
    }
    if (type->kind == FERRULE_POINTER) value = number_read(type = type->target, value.as_pointer);
    *count = type->kind == FERRULE_UNSIGNED && value.as_int < 0 ? PY_SSIZE_T_MAX : value.as_int;
    return 0;
}

/* None takes no part in the agreement: it stands for an optional array. */
static int pass_count(Call *call, int index, const Py_ssize_t *counts) {
    const FerruleSignature *signature = call->prepared->signature;
    Py_ssize_t count = -1, none_count = 0;
    for (int i = 0; i < signature->count; i++) {
        const FerruleParameter *array = &signature->parameters[i];
        if (array->length != index || array->role != FERRULE_ARGUMENT || !call->objects[i])
            continue;
        call->parameter = i;
        if (!call->values[1 + i].as_pointer) none_count = array->none_count;
        else if (counts[i] < 0)
            return call_fail(call, PyExc_ValueError,
                             "has no known length: set its capacity, or slice it");
        else if (count >= 0 && counts[i] != count)
            return call_fail(
                call, PyExc_ValueError,
                "has %zd elements, but must have %zd like the other arrays that %s counts",
                counts[i], count, signature->parameters[index].name);
        else count = counts[i];
    }
    const FerruleType *type = signature->parameters[index].type;
    FerruleValue value = {.as_int = count < 0 ? none_count : count};
    if (type->kind != FERRULE_POINTER && (count < 0 || integer_fits(type, 0, value, false))) {
        call->values[1 + index] = value;
        return 0;
    }
    call->parameter = index;
    call->lasting = false;
    PyObject *number = PyLong_FromLongLong(value.as_int);
    int result = number ? pass_integer(call, type, number, &call->values[1 + index]) : -1;
    Py_XDECREF(number);
    return result;
}

static int check_room(Call *call, int index, Py_ssize_t count) {
    const FerruleParameter *parameters = call->prepared->signature->parameters,
                           *parameter = &parameters[index];
    Py_ssize_t needed = parameter->extent;
    if (count < 0 || !call->values[1 + index].as_pointer) return 0;
    if (parameter->length >= 0 && parameters[parameter->length].role != FERRULE_OUT_COUNT &&
        parameters[parameter->length].role != FERRULE_OUT &&
        parameter_count(call, parameter->length, parameter->length_field, &needed) < 0)
        return -1;
    call->parameter = index;
    return count >= needed ? 0
                           : call_fail(call, PyExc_IndexError,
                                       "has %zd elements, but %zd are needed", count, needed);
}

/* Converting to a smart pointer moves ownership, and a unique_ptr closes its handle for good. So
 * those wait until the rest have succeeded, and follow any of their kind that is sure to fail. */
static int round_of(const FerruleType *type, PyObject *object) {
    const FerruleType *value = type->kind == FERRULE_POINTER ? type->target : type;
    if (value->kind != FERRULE_STANDARD) return 0;
    if (!object || !has_only_owner(value)) return 1;
    bool closed = is_pointer(object) && is_closed((Pointer *)object);
    return closed || value_rank(type, object, true) >= RANK_FAILS ? 1 : 2;
}

int arguments_convert(Call *call, int passed, Py_ssize_t *counts) {
    const FerruleParameter *parameters = call->prepared->signature->parameters;
    int rounds[passed + 1];
    for (int round = 0, last = 0; round <= last; round++) {
        for (int i = 0; i < passed; i++) {
            FerruleRole role = parameters[i].role;
            if (role > FERRULE_SELF && role != FERRULE_CAPACITY) continue;
            if (round == 0) rounds[i] = round_of(parameters[i].type, call->objects[i]);
            last = Py_MAX(last, rounds[i]);
            if (rounds[i] != round) continue;
            if (convert(call, i) < 0) return -1;
            counts[i] = call->count;
        }
    }
    if (call->prepared->plain) return 0;
    for (int i = 0; i < passed; i++)
        if (parameters[i].role == FERRULE_COUNT && pass_count(call, i, counts) < 0) return -1;
    for (int i = 0; i < passed; i++)
        if (parameters[i].role == FERRULE_ARGUMENT && check_room(call, i, counts[i]) < 0) return -1;
    return 0;
}

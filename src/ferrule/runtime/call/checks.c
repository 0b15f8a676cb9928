/* What has to hold of a call's arguments together: `Requires` rules, and buffers that are as long
 * as their counts say. The quick path and the general one both come here. */
#include "private.h"

static Py_ssize_t element_size(const FerruleType *type) {
    Item *item = item_pointed_at(type);
    if (!item) PyErr_Clear();
    return item ? item->size : 1;
}

void checks_prepare(Prepared *self) {
    bool has_others = SINCE(2, self->module, self->signature->requirements), has_ties = false;
    for (int i = 0; i < self->signature->count; i++) {
        const FerruleParameter *parameter = &self->signature->parameters[i];
        const FerruleParameterExtra *extra = parameter_extra(self, i);
        FerruleTie tie = extra->tie;
        has_others |= extra->length || extra->row_length || counted_class(parameter);
        has_ties |= tie.unit != FERRULE_UNTIED;
        self->quick[i].tie = tie.unit ? tie.count : FERRULE_NONE;
        self->quick[i].tie_unit =
            tie.unit == FERRULE_IN_ELEMENTS ? element_size(parameter->type) : 1;
    }
    self->checks = has_others || has_ties;
    self->only_ties = !has_others;
}

static int check_requirement(const Prepared *prepared, const FerruleRaising *requirement,
                             FerruleValue *values) {
    const char *name = prepared->signature->name;
    if (expression_run(prepared->module, requirement->expression, values, name) < 0) return -1;
    if (values[0].as_int) return 0;
    error_give(python_call("builtins", requirement->exception, "(N)",
                           PyUnicode_FromFormat("%s requires `%s`", name,
                                                requirement->expression->text)));
    return -1;
}

/* The Pointer that was passed as it is, and not copied or converted. */
static Pointer *passed_pointer(PyObject *object, FerruleValue value) {
    bool is_same = is_pointer(object) && ((Pointer *)object)->at == value.as_pointer;
    return is_same ? (Pointer *)object : NULL;
}

static int check_length(const Prepared *prepared, int index, const Argument *argument,
                        FerruleValue *values) {
    const FerruleParameter *parameter = &prepared->signature->parameters[index];
    const FerruleParameterExtra *extra = parameter_extra(prepared, index);
    const char *name = prepared->signature->name;
    bool is_null = !values[1 + index].as_pointer;
    if (is_null && extra->may_be_absent) return 0;
    Py_ssize_t needed = expression_length(prepared->module, extra->length, values, name);
    if (needed < 0) return -1;
    Pointer *pointer = passed_pointer(argument->object, values[1 + index]);
    Py_ssize_t bytes = is_null ? 0 : pointer ? pointer_reach(pointer) : argument->bytes;
    Py_ssize_t size = element_size(parameter->type);
    if (bytes < 0 || needed <= bytes / size) return 0;
    if (is_null && argument->object == Py_None)
        return fail_with(PyExc_ValueError,
                         "%s: '%s' is None, but `%s` is %zd. If the library allows that, add a "
                         "Nullable rule",
                         name, parameter->name, extra->length->text, needed);
    return fail_with(PyExc_ValueError, "%s: '%s' has %zd %s, but `%s` is %zd", name,
                     parameter->name, bytes / size, size == 1 ? "bytes" : "elements",
                     extra->length->text, needed);
}

/* No rule asked for this check, so every doubt is settled in the caller's favour. */
static int check_tie(const Prepared *prepared, int index, FerruleTie tie, const Argument *argument,
                     const FerruleValue *values) {
    const FerruleParameter *parameters = prepared->signature->parameters;
    const FerruleType *type = parameters[index].type, *counter = parameters[tie.count].type;
    FerruleValue count = values[1 + tie.count];
    Py_ssize_t bytes = argument->bytes;
    if (!values[1 + index].as_pointer || (counter->kind == FERRULE_SIGNED && count.as_int < 0))
        return 0;
    bool is_sentinel = counter->size >= 4 && count.as_uint == ~0ull >> (64 - 8 * counter->size);
    bool is_text = type->kind == FERRULE_STRING || PyUnicode_Check(argument->object);
    /* (size_t)-1 may mean "up to the NUL", and for a str any count may be a maximum. */
    if (!tie.is_stated && (is_sentinel || PyUnicode_Check(argument->object))) return 0;
    Pointer *pointer = passed_pointer(argument->object, values[1 + index]);
    if (pointer) bytes = pointer_extent(pointer);
    Py_ssize_t size = element_size(type);
    if (bytes < 0 || tie_holds(tie, count.as_uint, bytes + (is_text ? size : 0), size)) return 0;
    return fail_with(PyExc_ValueError,
                     "%s: '%s' has %zd %s, but '%s' is %llu. If that is not its length, name "
                     "the function and '%s' in an Unchecked rule",
                     prepared->signature->name, parameters[index].name, bytes / size,
                     size == 1 ? "bytes" : "elements", parameters[tie.count].name, count.as_uint,
                     parameters[index].name);
}

static int check_argument(const Prepared *prepared, int index, const Argument *argument,
                          FerruleValue *values, int passed) {
    const FerruleParameter *parameter = &prepared->signature->parameters[index];
    const FerruleParameterExtra *extra = parameter_extra(prepared, index);
    if (extra->tie.unit && extra->tie.count < passed &&
        check_tie(prepared, index, extra->tie, argument, values) < 0)
        return -1;
    if (extra->length && check_length(prepared, index, argument, values) < 0) return -1;
    if (!counted_class(parameter) || !is_pointer(argument->object)) return 0;
    bool is_array = parameter->length != FERRULE_NONE || extra->length || extra->tie.unit;
    return counts_verify((Pointer *)argument->object, is_array);
}

int checks_run(const Prepared *prepared, const Argument *arguments, FerruleValue *values,
               int passed) {
    const FerruleSignature *signature = prepared->signature;
    const FerruleRaising *const *each = SINCE(2, prepared->module, signature->requirements);
    for (; each && *each; each++)
        if (check_requirement(prepared, *each, values) < 0) return -1;
    for (int i = 0; i < passed; i++)
        if (signature->parameters[i].role <= FERRULE_SELF &&
            check_argument(prepared, i, &arguments[i], values, passed) < 0)
            return -1;
    values[0].as_uint = 0;
    return 0;
}

/* The array of pointers that was passed, or that was made of a list. */
static Pointer *rows_of(const Call *call, int index) {
    Pointer *rows = passed_pointer(call->objects[index], call->values[1 + index]);
    for (int i = 0; !rows && i < call->held_count; i++)
        if (call->held[i].kind == HELD_ROOT && call->held[i].parameter == index)
            rows = passed_pointer(call->held[i].object, call->values[1 + index]);
    return rows;
}

static int check_rows(Call *call, int index, const FerruleExpression *length) {
    const FerruleSignature *signature = call->prepared->signature;
    const FerruleParameter *parameter = &signature->parameters[index];
    Pointer *rows = rows_of(call, index);
    /* One pointer may stand for an array that holds just it. */
    bool is_lone = !rows && call->values[1 + index].as_pointer && is_pointer(call->objects[index]);
    Py_ssize_t needed =
        expression_length(call->prepared->module, length, call->values, signature->name);
    Py_ssize_t size = element_size(parameter->type->target);
    call->values[0].as_uint = 0;
    for (Py_ssize_t i = 0; needed >= 0 && i < (rows ? pointer_count(rows) : is_lone); i++) {
        Py_ssize_t bytes = rows ? row_bytes(rows, i) : pointer_reach((Pointer *)call->objects[index]);
        if (bytes >= 0 && bytes / size < needed)
            return fail_with(PyExc_ValueError, "%s: '%s[%zd]' has %zd %s, but `%s` is %zd",
                             signature->name, parameter->name, i, bytes / size,
                             size == 1 ? "bytes" : "elements", length->text, needed);
    }
    return needed < 0 ? -1 : 0;
}

int checks_run_general(Call *call, int passed, const Py_ssize_t *counts) {
    const FerruleParameter *parameters = call->prepared->signature->parameters;
    Argument arguments[passed + 1];
    arguments[passed] = (Argument){0}; /* or gcc fears that none is set */
    for (int i = 0; i < passed; i++) {
        const FerruleType *type = parameters[i].type;
        bool is_known = parameters[i].role <= FERRULE_SELF && counts[i] >= 0 &&
                        (type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING);
        arguments[i] = (Argument){call->objects[i], is_known ? counts[i] * element_size(type) : -1};
    }
    int result = checks_run(call->prepared, arguments, call->values, passed);
    for (int i = 0; result == 0 && i < passed; i++)
        if (parameter_extra(call->prepared, i)->row_length)
            result = check_rows(call, i, parameter_extra(call->prepared, i)->row_length);
    return result;
}

/* Expressions that run after the call find the result behind the parameters. */
static FerruleValue *with_result(const Call *call, FerruleValue *values) {
    int count = call->prepared->signature->count;
    memcpy(values, call->values, (count + 1) * sizeof *values);
    values[count + 1] = call->values[0];
    return values;
}

int outcome_evaluate(Call *call, const FerruleExpression *expression, FerruleValue *answer) {
    const Prepared *prepared = call->prepared;
    FerruleValue values[prepared->signature->count + 2];
    int result = expression_run(prepared->module, expression, with_result(call, values),
                                prepared->signature->name);
    *answer = values[0];
    return result;
}

Py_ssize_t outcome_length(Call *call, const FerruleExpression *expression) {
    const Prepared *prepared = call->prepared;
    FerruleValue values[prepared->signature->count + 2];
    return expression_length(prepared->module, expression, with_result(call, values),
                             prepared->signature->name);
}

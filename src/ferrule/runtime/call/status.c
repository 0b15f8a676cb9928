/* Status objects and return codes, as NativeError. */
#include "private.h"

static Outcome run(Prepared *prepared, FerruleValue *values) {
    const FerruleSignature *signature = prepared->signature;
    if (UNLIKELY(watcher))
        return watcher->run(prepared, NULL, signature->invoke, values, signature->required);
    return native_run(prepared->module, signature->invoke, values, signature->required,
                      signature->flags);
}

static int invoke_prepared(Prepared *prepared, FerruleValue *values) {
    const FerruleType *type = prepared->signature->result;
    if (!travels_by_address(type)) return run(prepared, values) ? -1 : 0;
    Call scratch;
    call_begin(&scratch, NULL);
    void *result = values[0].as_pointer =
        call_allocate(&scratch, value_size(type), value_alignment(type));
    Outcome outcome = result ? run(prepared, values) : NATIVE_THREW;
    if (outcome != NATIVE_THREW) value_destruct(type, result);
    values[0].as_pointer = NULL;
    call_end(&scratch);
    return outcome ? -1 : 0;
}

int signature_invoke(FerruleSignature *signature, FerruleValue *values) {
    Prepared *prepared = prepare(signature);
    if (!prepared || prepared_link(prepared) < 0) return -1;
    if (LIKELY(!prepared->place)) return invoke_prepared(prepared, values);
    FerruleValue all[signature->count + 2];
    memcpy(all, values, (signature->count + 1) * sizeof *all);
    if (!(all[signature->count + 1].as_pointer = table_callee(prepared, values))) return -1;
    int result = invoke_prepared(prepared, all);
    values[0] = all[0];
    return result;
}

/* Calls a function of one argument, or of none. */
static int ask(FerruleSignature *signature, FerruleValue argument, FerruleValue *answer) {
    FerruleValue values[signature->count + 2];
    memset(values, 0, sizeof values);
    values[1] = argument;
    int result = signature_invoke(signature, values);
    *answer = values[0];
    return result;
}

/* `also` is the name of a built-in exception class, or NULL. */
static int raise_native(PyObject *message, long long code, const char *also) {
    if (message)
        error_give(python_call("ferrule.errors", "native_error", "(NLz)", message, code, also));
    return -1;
}

static PyObject *message_of(const char *text, const char *function, long long code) {
    return text && *text ? text_decode(text, strlen(text))
                         : PyUnicode_FromFormat("%s failed with code %lld", function, code);
}

/* As in C, -1 is the same code as an unsigned type's greatest value. */
static bool is_code(const FerruleType *type, long long value, long long code) {
    if (value == code) return true;
    if (type->kind == FERRULE_ENUM) type = type->target;
    if (type->size >= 8 || (type->kind != FERRULE_SIGNED && type->kind != FERRULE_UNSIGNED))
        return false;
    long long range = 1LL << 8 * type->size;
    return value < 0 ? code == value + range : value >= range / 2 && code == value - range;
}

int status_create(const FerruleStatus *status, FerruleValue *value) {
    if (ask(status->create, (FerruleValue){0}, value) < 0) return -1;
    if (!value->as_pointer) PyErr_NoMemory();
    return value->as_pointer ? 0 : -1;
}

int status_finish(const FerruleStatus *status, FerruleValue value, bool check) {
    FerruleValue code, text, nothing;
    int result = check ? ask(status->code, value, &code) : 0;
    if (check && result == 0 && !is_code(status->code->result, code.as_int, status->ok))
        result =
            ask(status->message, value, &text) < 0
                ? -1
                : raise_native(message_of(text.as_pointer, "the call", code.as_int), code.as_int,
                               NULL);
    PyObject *error = error_take();
    if (ask(status->destroy, value, &nothing) < 0) report_unraisable(NULL);
    error_give(error);
    return result;
}

static bool succeeded(const FerruleCheck *check, const FerruleType *type, FerruleValue result) {
    if (check->success == FERRULE_NONNEGATIVE) return result.as_int >= 0;
    if (check->success == FERRULE_NONZERO) return result.as_int != 0;
    for (int i = 0; i < check->count; i++)
        if (is_code(type, result.as_int, check->codes[i])) return true;
    return false;
}

static int describe_failure(Call *call, const FerruleCheck *check, long long code,
                            FerruleValue *text) {
    FerruleValue argument = call->values[0];
    if (check->message_argument == FERRULE_RESULT) {
        if (is_number(check->message->parameters[0].type)) argument.as_int = code;
        else if (!argument.as_pointer) return 0;
    }
    if (check->message_argument >= 0) {
        const FerruleType *given =
            call->prepared->signature->parameters[check->message_argument].type;
        const FerruleType *wanted = check->message->parameters[0].type;
        argument = call->values[1 + check->message_argument];
        bool by_address = given->kind == FERRULE_POINTER && given->target->kind == wanted->kind &&
                          (is_number(wanted) || (wanted->kind == FERRULE_POINTER &&
                                                 wanted->target->kind != FERRULE_POINTER));
        if (by_address && argument.as_pointer)
            argument = is_number(wanted) ? number_read(wanted, argument.as_pointer)
                                         : *(FerruleValue *)argument.as_pointer;
        if (wanted->kind == FERRULE_POINTER && !argument.as_pointer) return 0;
    }
    return ask(check->message, argument, text);
}

/* An expression that reads through a null pointer answers 0, and the failure is still raised. */
static int evaluate_if_possible(Call *call, const FerruleExpression *expression,
                                FerruleValue *answer) {
    if (outcome_evaluate(call, expression, answer) == 0) return 0;
    answer->as_uint = 0;
    if (!PyErr_ExceptionMatches(PyExc_ValueError)) return -1;
    PyErr_Clear();
    return 0;
}

static int code_of_failure(Call *call, const FerruleCheck *check, FerruleValue *code) {
    const Module *module = call->prepared->module;
    FerruleValue result = call->values[0];
    if (SINCE(2, module, check->code)) return evaluate_if_possible(call, check->code, code);
    if (SINCE(2, module, check->code_function) && result.as_pointer)
        return ask(check->code_function, result, code);
    const FerruleType *type = call->prepared->signature->result;
    bool is_code = is_number(type) && type->kind != FERRULE_FLOAT && !travels_by_address(type);
    code->as_int = is_code ? result.as_int : 0;
    return 0;
}

static int class_of_failure(Call *call, const FerruleCheck *check, long long code,
                            const char **name) {
    const FerruleRaising *const *each = SINCE(2, call->prepared->module, check->errors);
    for (FerruleValue listed; each && *each && !*name; each++) {
        if (outcome_evaluate(call, (*each)->expression, &listed) < 0) return -1;
        if (listed.as_int == code) *name = (*each)->exception;
    }
    return 0;
}

static PyObject *message_of_failure(Call *call, const FerruleCheck *check, long long code) {
    const char *name = call->prepared->signature->name;
    FerruleValue text = {0};
    if (SINCE(2, call->prepared->module, check->text)) {
        if (evaluate_if_possible(call, check->text, &text) < 0) return NULL;
        PyObject *message = message_of(text.as_pointer, name, code);
        free(text.as_pointer);
        return message;
    }
    if (check->uses_errno) text.as_pointer = code ? strerror(code) : NULL;
    else if (check->message && describe_failure(call, check, code, &text) < 0) return NULL;
    return message_of(text.as_pointer, name, code);
}

int check_result(Call *call, int error_number) {
    const FerruleCheck *check = call->prepared->signature->check;
    const FerruleExpression *condition = SINCE(2, call->prepared->module, check->condition);
    FerruleValue holds, code = {.as_int = error_number};
    if (!condition)
        holds.as_int = succeeded(check, call->prepared->signature->result, call->values[0]);
    else if (errno = error_number, outcome_evaluate(call, condition, &holds) < 0) return -1;
    if (holds.as_int) return 0;
    const char *also = NULL;
    errno = error_number;
    if (!check->uses_errno && code_of_failure(call, check, &code) < 0) return -1;
    if (class_of_failure(call, check, code.as_int, &also) < 0) return -1;
    errno = error_number;
    return raise_native(message_of_failure(call, check, code.as_int), code.as_int, also);
}

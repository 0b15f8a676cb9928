/* The general path of a call, from matching its arguments to collecting its outputs. */
#include "private.h"

/* `super().f()` in an override must not come back to the override. */
static int choose_invoke(Call *call, FerruleInvoke *invoke) {
    const Prepared *prepared = call->prepared;
    const FerruleSignature *signature = prepared->signature;
    PyObject *self = prepared->self_index >= 0 ? call->objects[prepared->self_index] : NULL;
    if (!self || !is_pointer(self) || !(((Pointer *)self)->flags & ROOT_SUBCLASS)) return 0;
    if (signature->invoke_direct) *invoke = signature->invoke_direct;
    if (!(signature->flags & FERRULE_PURE)) return 0;
    return fail_with(PyExc_NotImplementedError, "%s is pure virtual, so %s must define it",
                     signature->name, type_name(self));
}

/* Gives the result its storage. A record is made where Python will keep it. */
static int prepare_result(Call *call, Pointer *target, Pointer **made, FerruleInvoke *invoke) {
    const FerruleSignature *signature = call->prepared->signature;
    const FerruleType *type = signature->result;
    if (type->kind == FERRULE_RECORD) {
        *made = target ? (Pointer *)Py_NewRef(target) : record_allocate(class_of(type));
        if (!*made || (target && subclass_allocate(target, signature->invoke_direct) < 0))
            return -1;
        if ((*made)->flags & ROOT_SUBCLASS) *invoke = signature->invoke_direct;
        call->values[0].as_pointer = (*made)->at;
    } else if (travels_by_address(type)) {
        call->values[0].as_pointer = call_allocate(call, value_size(type), value_alignment(type));
        if (!call->values[0].as_pointer) return -1;
    }
    return 0;
}

static int status_index(const FerruleSignature *signature) {
    for (int i = 0; signature->status && i < signature->count; i++)
        if (signature->parameters[i].role == FERRULE_STATUS) return i;
    return FERRULE_NONE;
}

/* Outputs are made even when a callback failed, so that dropping them frees what they own. */
static PyObject *conclude(Call *call, Outcome outcome, bool failed, Pointer *made,
                          const Py_ssize_t *counts) {
    const Prepared *prepared = call->prepared;
    const FerruleType *type = prepared->signature->result;
    PyObject *error = outcome || failed ? error_take() : NULL, *result = NULL;
    if (call->transfers) transfers_end(call, failed);
    if (failed && outcome != NATIVE_THREW) outputs_discard(call, made);
    if (failed || !call->has_hooks || call_run_hooks(call) == 0) {
        bool kept = !prepared->keeps || call_apply_keeps(call, failed) == 0;
        if (kept && !failed) result = outputs_collect(call, (Pointer *)Py_XNewRef(made), counts);
    }
    /* With no output to take them, a consumed argument's pins go to the likeliest new owner. */
    if (result && !call->handed_over && (call->transfers || call->has_hooks)) {
        for (int i = 0; i < prepared->signature->count && !call->handed_over; i++) {
            Pointer *root = call_root_of(call, i);
            if (root && !(root->flags & ROOT_DEAD) &&
                !(prepared->signature->parameters[i].flags & FERRULE_CONSUMED) &&
                transfers_hand_over(call, pin_holder(root)) < 0)
                Py_CLEAR(result);
        }
    }
    if (type->kind == FERRULE_STANDARD && outcome != NATIVE_THREW)
        standard_destruct(type, call->values[0].as_pointer);
    if (error) {
        Py_CLEAR(result);
        error_give(error);
    }
    return result;
}

static PyObject *perform(Call *call, int passed, Py_ssize_t *counts, Pointer *target,
                         Pointer **made) {
    Prepared *prepared = call->prepared;
    const FerruleSignature *signature = prepared->signature;
    FerruleValue *values = call->values;
    if (arguments_convert(call, passed, counts) < 0) return NULL;
    if (prepared->checks && checks_run_general(call, passed, counts) < 0) return NULL;
    if (!prepared->plain && outputs_prepare(call, counts) < 0) return NULL;
    FerruleInvoke invoke = signature->invoke;
    if (choose_invoke(call, &invoke) < 0 || prepare_result(call, target, made, &invoke) < 0)
        return NULL;
    if (!invoke)
        return PyErr_Format(PyExc_TypeError, "%s is only for Python subclasses", signature->name);
    int status = status_index(signature);
    if (status >= 0 && status_create(signature->status, &values[1 + status]) < 0) return NULL;
    int put_off = prepared->transfers ? transfers_begin(call) : 0;
    if (put_off) {
        if (status >= 0) status_finish(signature->status, values[1 + status], false);
        return put_off < 0 ? NULL : Py_NewRef(Py_None);
    }

    if (signature->check) errno = 0;
    Outcome outcome = UNLIKELY(watcher)
                          ? watcher->run(prepared, call, invoke, values, passed)
                          : native_run(prepared->module, invoke, values, passed, signature->flags);
    int error_number = signature->check ? errno : 0;
    bool failed = outcome == NATIVE_THREW;
    if (*made && !failed) root_constructed(*made);
    if (*made && !failed && ((*made)->flags & ROOT_SUBCLASS)) failed = subclass_link(*made) < 0;

    /* A callback's exception is the cause of any failure that the library then reports. */
    PyObject *cause = outcome == NATIVE_CALLBACK_FAILED ? error_take() : NULL;
    if (status >= 0) failed |= status_finish(signature->status, values[1 + status], !failed) < 0;
    if (signature->check && !failed) failed = check_result(call, error_number) < 0;
    error_give(cause);
    return conclude(call, outcome, failed, *made, counts);
}

PyObject *call_with(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count,
                    PyObject *names, Pointer *target, void *callee) {
    const FerruleSignature *signature = prepared->signature;
    FerruleValue values[signature->count + 2];
    PyObject *objects[signature->count + 1];
    Py_ssize_t counts[signature->count + 1];
    int passed = arguments_match(prepared, self, args, count, names, objects, true);
    if (passed < 0 || (UNLIKELY(!prepared->linked) && prepared_link(prepared) < 0)) return NULL;
    if (UNLIKELY(signature->flags & FERRULE_DELETED))
        return PyErr_Format(PyExc_TypeError, "%s: these arguments choose a deleted function: %s",
                            signature->name, signature->prototype);
    values[0].as_uint = 0;
    for (int i = passed; i < signature->count; i++) values[1 + i].as_uint = 0;
    values[signature->count + 1].as_pointer = callee;

    Call call;
    call_begin(&call, NULL);
    call.prepared = prepared;
    call.objects = objects;
    call.values = values;
    Pointer *made = NULL;
    TableScope scope;
    bool scoped = UNLIKELY(has_table_helpers);
    if (scoped) table_scope_enter(&scope, &call, self);
    PyObject *result = perform(&call, passed, counts, target, &made);
    if (scoped) table_scope_leave(&scope);
    if (UNLIKELY(watcher) && result) watcher->returned(&call, result);
    if (!result && made && made == target) root_kill(target);
    Py_XDECREF(made);
    call_end(&call);
    return result;
}

PyObject *call_general(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                       Prepared *prepared) {
    return call_with(prepared, self, args, count, names, NULL, NULL);
}

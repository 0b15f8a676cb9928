/* What only the files of this folder share. */
#pragma once
#include "call.h"

/* The `self` of a free function. As it passes for a module, Python shows a plain builtin. */
typedef struct Builtin {
    PyObject_HEAD
    void *module_fields[MODULE_WORDS];
    Prepared *prepared;
    FerruleFunction *function;
    const char *reason; /* why it was skipped */
    PyMethodDef definition;
} Builtin;

static inline bool is_returned(const FerruleParameter *parameter) {
    return parameter->role == FERRULE_OUT ||
           (parameter->role == FERRULE_CAPACITY && (parameter->flags & FERRULE_IN_OUT));
}

static inline bool is_waiting(const Prepared *prepared) {
    return (prepared->signature->flags & FERRULE_DEFERRED) && !prepared->invoke &&
           !prepared->refusal;
}

/* ---- demand.c ---- */
int wrapper_fetch(Prepared *prepared); /* leaves it with its `invoke`, or with a `refusal` */
int wrapper_refuse(const Prepared *prepared); /* raises that */
/* The instance that a template makes for these arguments. Without one, and without an exception,
 * `*reason` may be set to an error that says why. */
Prepared *instance_for(FerruleFunction *function, PyObject *self, PyObject *const *args,
                       Py_ssize_t count, PyObject *names, PyObject **reason);
/* One that a rule has made for exactly these arguments. Otherwise NULL, perhaps with no exception. */
Prepared *instance_ready_for(FerruleFunction *function, PyObject *self, PyObject *const *args,
                             Py_ssize_t count, PyObject *names);
PyObject *operator_without_instance(FerruleFunction *function, PyObject *self,
                                    PyObject *const *args, Py_ssize_t count, PyObject *names);

/* ---- template.c ---- */
FerruleFunction *template_function(PyObject *object); /* NULL if it is no Template */

/* ---- prepare.c ---- */
int prepared_link(Prepared *prepared); /* MissingSymbolError */

/* ---- overload.c ---- */
PyObject *overload_entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                         FerruleFunction *function);
PyObject *overloaded_builtin(PyObject *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *names);
int overloads_prepare(FerruleFunction *function);

/* ---- quick.c ---- */
const Path *path_for(Prepared *prepared);

/* ---- quick_cleanup.c ---- */
PyObject *call_with_cleanup(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *names, Prepared *prepared);
PyObject *call_with_checks(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                           Prepared *prepared);

/* ---- general.c ---- */
PyObject *call_general(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                       Prepared *prepared);

/* ---- arguments.c ---- */
/* Sets `objects[i]` for each parameter that is given, and gives how many parameters are passed.
 * On a mismatch it gives -1, and raises only if `explain`. */
int arguments_match(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count,
                    PyObject *names, PyObject **objects, bool explain);
int arguments_convert(Call *call, int passed, Py_ssize_t *counts);

/* ---- outputs.c ---- */
int outputs_prepare(Call *call, Py_ssize_t *counts);
/* Steals `made`, the result when it is a record by value. */
PyObject *outputs_collect(Call *call, Pointer *made, const Py_ssize_t *counts);
void outputs_discard(Call *call, Pointer *made); /* frees the handles that a failed call gave */
int call_run_hooks(Call *call); /* fills null handles, and writes containers back */

/* ---- status.c ---- */
int signature_invoke(FerruleSignature *signature, FerruleValue *values); /* with native values */
int status_create(const FerruleStatus *status, FerruleValue *value);
int status_finish(const FerruleStatus *status, FerruleValue value, bool check);
int check_result(Call *call, int error_number);

/* ---- checks.c ---- */
typedef struct Argument {
    PyObject *object;
    Py_ssize_t bytes; /* that it passed the address of, or -1 */
} Argument;

void checks_prepare(Prepared *prepared);
int checks_run(const Prepared *prepared, const Argument *arguments, FerruleValue *values,
               int passed);
int checks_run_general(Call *call, int passed, const Py_ssize_t *counts);
/* An expression that sees the result and the outputs. */
int outcome_evaluate(Call *call, const FerruleExpression *expression, FerruleValue *answer);
Py_ssize_t outcome_length(Call *call, const FerruleExpression *expression);

/* ---- tables.c ---- */
typedef struct Helpers Helpers;

/* Where a helper's table is looked for, while a call or a destruction is in progress. */
typedef struct TableScope {
    struct TableScope *outer;
    Call *call;
    PyObject *through; /* the table that the called function was taken from, or a method's object */
    const Helpers *helpers;
} TableScope;

extern bool has_table_helpers; /* until a module has some, no call needs a scope */
void table_scope_enter(TableScope *scope, Call *call, PyObject *through);
void table_scope_leave(TableScope *scope);
void *table_callee(const Prepared *helper, const FerruleValue *values); /* NULL after raising */

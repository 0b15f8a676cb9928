/* Calls from Python to native functions: choosing an overload, arguments, results and errors. */
#pragma once
#include "convert/convert.h"

/* ---- prepare.c ---- */
/* Until it is prepared, a signature's `runtime` is its Module, with the low bit set. */
Prepared *prepare_now(FerruleSignature *signature);

/* ---- function.c ---- */
void function_install(FerruleFunction *function);
PyObject *function_builtin(FerruleFunction *function, Module *module); /* free or static */
PyObject *function_skipped(const char *name, const char *reason, Module *module);
int functions_ready(void);

/* ---- template.c ---- */
/* What takes brackets as well as calls. Steals `plain`, the function as it would otherwise be. */
PyObject *template_new(FerruleFunction *function, PyObject *plain, bool is_member);
int templates_ready(PyObject *module);

static inline Module *module_of_template(const FerruleFunction *function) {
    return (*function->module)->runtime;
}

/* ---- overload.c ---- */
/* The best overload. NULL with no exception when none matches and `explain` is false. */
Prepared *overload_choose(FerruleFunction *function, PyObject *self, PyObject *const *args,
                          Py_ssize_t count, PyObject *names, bool explain);

/* ---- general.c ---- */
/* `target` is the null pointer that a constructor fills, or NULL. `callee` is the function pointer,
 * or the std::function, that a callback type's signature calls. */
PyObject *call_with(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count,
                    PyObject *names, Pointer *target, void *callee);

/* ---- tables.c ---- */
int table_register(const FerrulePlace *place);
void table_note(const Class *table, const char *address); /* Python takes a function from it */

/* ---- arguments.c ---- */
int parameter_count(Call *call, int index, const FerruleField *field, Py_ssize_t *count);

ALWAYS_INLINE Prepared *prepare(FerruleSignature *signature) {
    return UNLIKELY((uintptr_t)signature->runtime & 1) ? prepare_now(signature)
                                                       : signature->runtime;
}

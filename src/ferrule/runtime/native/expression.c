/* Evaluates the expressions in rules. */
#include "private.h"

int expression_run(Module *module, const FerruleExpression *expression, FerruleValue *values,
                   const char *subject) {
    if (UNLIKELY(module->lacking) && module_require(module, NULL, expression->invoke, subject) < 0)
        return -1;
    if (LIKELY(!native_run(module, expression->invoke, values, 0, FERRULE_MAY_THROW))) return 0;
    PyObject *error = error_take();
    if (!Py_IS_TYPE(error, (PyTypeObject *)PyExc_ValueError)) return error_give(error), -1;
    PyErr_Format(PyExc_ValueError, "%s: cannot evaluate `%s`: %S", subject, expression->text,
                 error);
    Py_DECREF(error);
    return -1;
}

Py_ssize_t expression_length(Module *module, const FerruleExpression *expression,
                             FerruleValue *values, const char *subject) {
    if (expression_run(module, expression, values, subject) < 0) return -1;
    if (values[0].as_int >= 0) return values[0].as_int;
    return fail_with(PyExc_ValueError, "%s: `%s` is a length, so it cannot be %lld", subject,
                     expression->text, values[0].as_int);
}

/* Asks for what a module was built without: a wrapper, or an instance. See demand.py. */
#include "private.h"

#define DEMAND "ferrule.runtime.demand"

int wrapper_fetch(Prepared *prepared) {
    FerruleSignature *signature = prepared->signature;
    Module *module = prepared->module;
    /* One whose symbol is absent raises that, and has no need of a wrapper. */
    if (!module_can_use(module, signature->symbol, NULL)) return 0;
    if (!signature->invoke) {
        int position = 0;
        while (module->description->signatures[position] != signature) position++;
        PyObject *refusal =
            python_call(DEMAND, "supply", "(Ois)", module->python, position, signature->name);
        if (!refusal) return -1;
        if (refusal != Py_None) {
            Py_XSETREF(prepared->refusal, refusal);
            return 0;
        }
        Py_DECREF(refusal);
    }
    prepared->invoke = signature->invoke;
    prepared->linked = true;
    prepared->path = path_for(prepared);
    return 0;
}

int wrapper_refuse(const Prepared *prepared) {
    PyObject *text = PyObject_Str(prepared->refusal);
    if (text) PyErr_SetObject((PyObject *)Py_TYPE(prepared->refusal), text);
    Py_XDECREF(text);
    return -1;
}

static PyObject *ask_about_call(const char *whom, const char *question, FerruleFunction *function,
                                PyObject *self, PyObject *const *args, Py_ssize_t count,
                                PyObject *names) {
    Py_ssize_t total = count + (names ? PyTuple_GET_SIZE(names) : 0);
    PyObject *values = PyTuple_New(total);
    for (Py_ssize_t i = 0; values && i < total; i++) PyTuple_SET_ITEM(values, i, Py_NewRef(args[i]));
    return python_call(whom, question, "(OssiONN)", module_of_template(function)->python,
                       function->template_name, function->name, function->count > 0,
                       self ? self : Py_None, values, names ? Py_NewRef(names) : PyTuple_New(0));
}

/* Steals `answer`. */
static Prepared *instance_in(PyObject *answer) {
    FerruleFunction *instance = answer ? template_function(answer) : NULL;
    Py_XDECREF(answer);
    return instance ? prepare(instance->overloads[0]) : NULL;
}

Prepared *instance_for(FerruleFunction *function, PyObject *self, PyObject *const *args,
                       Py_ssize_t count, PyObject *names, PyObject **reason) {
    PyObject *answer = ask_about_call(DEMAND, "deduce", function, self, args, count, names);
    if (answer && PyExceptionInstance_Check(answer)) *reason = Py_NewRef(answer);
    return instance_in(answer);
}

Prepared *instance_ready_for(FerruleFunction *function, PyObject *self, PyObject *const *args,
                             Py_ssize_t count, PyObject *names) {
    return instance_in(ask_about_call(DEMAND, "find_call", function, self, args, count, names));
}

PyObject *operator_without_instance(FerruleFunction *function, PyObject *self,
                                    PyObject *const *args, Py_ssize_t count, PyObject *names) {
    return ask_about_call("ferrule.runtime.operators", "operate_otherwise", function, self, args,
                          count, names);
}

/* ferrule._runtime itself, and turning a generated module's tables into Python objects. */
#pragma once
#include "pointer/pointer.h"

/* ---- definition.c ---- */
PyObject *define_module(FerruleModule *description);

/* ---- attributes.c ---- */
int attributes_create(Module *module, PyObject *python);

/* ---- metaclass.c ---- */
int metaclass_ready(PyObject *module);
PyTypeObject *class_create(const char *qualname, PyObject *module_name, const char *doc,
                           PyObject *bases, Item *item);

/* ---- variable.c ---- */
extern PyTypeObject VariableType;
PyObject *variable_new(const FerruleVariable *variable, const char *name, Module *module);
PyObject *variable_read(const FerruleVariable *variable, const char *name, Module *module);

/* ---- class.c ---- */
int class_define(FerruleClass *description, Module *module);
int class_add_typed(PyObject *module, const char *name, const char *doc, Item *item);

/* ---- thrown.c ---- */
int thrown_define(Class *record);   /* makes its exception class, if it has one */
int thrown_finish(Module *module); /* once the classes have their members */

/* ---- threads.c ---- */
Pointer *thread_root(void); /* borrowed; it closes when this thread ends */

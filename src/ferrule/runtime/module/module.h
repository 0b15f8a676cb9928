/* ferrule._runtime itself, and turning a generated module's tables into Python objects. */
#pragma once
#include "pointer/pointer.h"

/* ---- definition.c ---- */
PyObject *define_module(FerruleModule *description);

Module *module_behind(PyObject *python); /* NULL if Ferrule did not generate it */

/* ---- lineage.c ---- */
int lineage_join(Module *module); /* finds its parents, and defines its types or shares theirs */
extern PyMethodDef lineage_functions[];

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
/* `description->runtime` is another module's Class. If that is pending, it gains what this has. */
int class_share(FerruleClass *description, Module *module);
int class_finish(FerruleClass *description); /* once such a class has its members */
int class_add_typed(PyObject *module, const char *name, const char *doc, Item *item);

/* ---- thrown.c ---- */
/* Makes its exception class, if it has one. `bases` are those that it is about to get, or None. */
int thrown_define(Class *record, PyObject *bases);
int thrown_finish(Module *module); /* once the classes have their members */

/* ---- threads.c ---- */
Pointer *thread_root(void); /* borrowed; it closes when this thread ends */

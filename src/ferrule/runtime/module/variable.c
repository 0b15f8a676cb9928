/* Global and static variables, as descriptors that read and write the native one each time. */
#include "module.h"

typedef struct Variable {
    PyObject_HEAD
    const FerruleVariable *description;
    const char *name;
    Module *module;
    bool found;
} Variable;

static const void *fragment_of(const FerruleVariable *variable) {
    return variable->value ? variable->value : (const void *)variable->address;
}

static char *locate(Variable *self) {
    const FerruleVariable *variable = self->description;
    if (!self->found &&
        module_require(self->module, variable->symbol, fragment_of(variable), self->name) < 0)
        return NULL;
    self->found = true;
    char *address = variable->value ? (char *)variable->value : variable->address();
    return address ? address
                   : (char *)raise_ferrule("MissingSymbolError", "%s is declared, but not defined",
                                           self->name);
}

static PyObject *variable_get(PyObject *object, PyObject *instance UNUSED, PyObject *type UNUSED) {
    Variable *self = (Variable *)object;
    const FerruleVariable *variable = self->description;
    char *address = locate(self);
    if (!address) return NULL;
    if (variable->type->kind == FERRULE_POINTER)
        return stored_pointer_load(NULL, variable->type, address);
    bool constant = variable->value || (variable->flags & FERRULE_READ_ONLY);
    Origin origin = {LOAD_VIEW, constant, .frozen = true};
    bool is_view = variable->type->kind == FERRULE_RECORD || variable->type->kind == FERRULE_ARRAY;
    if (is_view && (variable->flags & FERRULE_THREAD_LOCAL) && !(origin.parent = thread_root()))
        return NULL;
    return value_load(variable->type, address, &origin);
}

static int variable_set(PyObject *object, PyObject *instance UNUSED, PyObject *value) {
    Variable *self = (Variable *)object;
    const FerruleVariable *variable = self->description;
    if (!value || variable->value || (variable->flags & FERRULE_READ_ONLY))
        return fail_with(PyExc_AttributeError, value ? "%s is const" : "cannot delete %s",
                         self->name);
    char *address = locate(self);
    return address ? value_store(NULL, variable->type, address, value, self->name, NULL) : -1;
}

static PyObject *variable_doc(Variable *self, void *unused UNUSED) {
    return Py_BuildValue("z", self->description->doc);
}

static PyObject *variable_exists(Variable *self, void *unused UNUSED) {
    const FerruleVariable *variable = self->description;
    return PyBool_FromLong(module_can_use(self->module, variable->symbol, fragment_of(variable)));
}

PyTypeObject VariableType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.Variable",
    .tp_basicsize = sizeof(Variable),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_descr_get = variable_get,
    .tp_descr_set = variable_set,
    .tp_getset = (PyGetSetDef[]){{"__doc__", (getter)variable_doc, NULL, NULL, NULL},
                                 {"exists", (getter)variable_exists, NULL, NULL, NULL},
                                 {0}},
};

PyObject *variable_new(const FerruleVariable *description, const char *name, Module *module) {
    Variable *self = PyObject_New(Variable, &VariableType);
    if (!self) return NULL;
    self->description = description;
    self->name = name;
    self->module = module;
    self->found = false;
    return (PyObject *)self;
}

/* A plain module cannot raise when an attribute is read, so an absent one raises when it is used.
 */
PyObject *variable_read(const FerruleVariable *description, const char *name, Module *module) {
    Variable variable = {.description = description, .name = name, .module = module};
    if (locate(&variable)) return variable_get((PyObject *)&variable, NULL, NULL);
    return python_call("ferrule.runtime.members", "Absent", "(N)", error_take());
}

/* Turning a module's tables into Python objects. Part of runtime.h. */

struct Module {
    PyModuleDef definition;
    FerruleModule *description;
    PyObject *name;
    PyObject *contents;        /* its attributes, for when it is imported again */
    PyObject *parents;         /* a list of the modules that it inherits */
    Py_ssize_t live_callbacks; /* in its whole family */
    Module *relative;          /* the next in a ring of the modules that inheritance connects */
    void *library;             /* for dlsym */
};

/* ---- definition.c, attributes.c, variable.c, cursor.c ---- */

PyObject *define_module(FerruleModule *description);
bool module_has_symbol(Module *module, const char *symbol);
void module_count_callbacks(Module *module, Py_ssize_t change);
int attributes_create(Module *module, PyObject *python);
extern PyTypeObject VariableType;
PyObject *variable_new(const FerruleVariable *variable, const char *name, Module *module);
PyObject *variable_read(const FerruleVariable *variable, const char *name, Module *module);
PyObject *cursor_iterate(PyObject *self, PyObject *unused);
int cursors_ready(void);

extern const FerruleApi runtime_api;

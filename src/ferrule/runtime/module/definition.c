/* Defines a generated module from its tables, and joins it to the modules that it inherits. */
#include "module.h"

static int execute(PyObject *python);

static PyModuleDef_Slot slots[] = {{Py_mod_exec, execute}, {0}};

PyObject *define_module(FerruleModule *description) {
    if (description->abi_version > FERRULE_ABI_VERSION)
        return PyErr_Format(
            PyExc_ImportError,
            "%s was built with a newer Ferrule: it needs version %d of the runtime's "
            "interface, and this one has %d. Upgrade Ferrule",
            description->name, description->abi_version, FERRULE_ABI_VERSION);
    Module *module = description->runtime;
    if (!module) {
        if (!(module = description->runtime = PyMem_RawCalloc(1, sizeof *module)))
            return PyErr_NoMemory();
        module->definition = (PyModuleDef){PyModuleDef_HEAD_INIT, .m_name = description->name,
                                           .m_doc = description->doc, .m_slots = slots};
        module->description = description;
        module->relative = module;
    }
    return PyModuleDef_Init(&module->definition);
}

/* One module's callback can be called from a relative's function. */
static void join_family(Module *module, Module *parent) {
    for (Module *each = module->relative; each != module; each = each->relative)
        if (each == parent) return;
    Py_ssize_t own = module->live_callbacks;
    module_count_callbacks(module, parent->live_callbacks);
    module_count_callbacks(parent, own);
    Module *next = module->relative;
    module->relative = parent->relative;
    parent->relative = next;
}

static Module *module_behind(PyObject *python) {
    PyModuleDef *definition = PyModule_Check(python) ? PyModule_GetDef(python) : NULL;
    return definition && definition->m_slots == slots ? (Module *)definition : NULL;
}

static PyObject *import_parents(const FerruleModule *description) {
    PyObject *parents = PyList_New(0);
    for (const char *const *name = description->parents; parents && name && *name; name++) {
        PyObject *parent = PyImport_ImportModule(*name);
        if (!parent || PyList_Append(parents, parent) < 0) Py_CLEAR(parents);
        Py_XDECREF(parent);
    }
    return parents;
}

static int find_parents(Module *module, PyObject *python) {
    PyObject *given = PyDict_GetItemString(PyModule_GetDict(python), "__ferrule_parents__");
    Py_XSETREF(module->parents,
               given ? PySequence_List(given) : import_parents(module->description));
    for (Py_ssize_t i = 0; module->parents && i < PyList_GET_SIZE(module->parents); i++) {
        PyObject *parent = PyList_GET_ITEM(module->parents, i);
        /* A wheel or a built-in preset is a package that re-exports its generated module. */
        PyObject *native = module_behind(parent)
                               ? Py_NewRef(parent)
                               : PyObject_GetAttrString(parent, "__ferrule_native__");
        if (!native || !module_behind(native)) {
            Py_XDECREF(native);
            PyErr_Clear();
            return fail_with(PyExc_ImportError, "%U inherits %R, which Ferrule did not generate",
                             module->name, parent);
        }
        PyList_SetItem(module->parents, i, native);
        join_family(module, module_behind(native));
    }
    return module->parents ? 0 : -1;
}

static void *find_inherited(const Module *module, const char *key, bool is_enum) {
    void *found = NULL;
    for (Py_ssize_t i = 0; !found && i < PyList_GET_SIZE(module->parents); i++) {
        const Module *parent = module_behind(PyList_GET_ITEM(module->parents, i));
        for (FerruleClass *const *each = parent->description->classes; !is_enum && each && *each;
             each++)
            if (strcmp((*each)->key, key) == 0) return (*each)->runtime;
        for (FerruleEnum *const *each = parent->description->enums; is_enum && each && *each;
             each++)
            if (strcmp((*each)->key, key) == 0) return (*each)->runtime;
        found = parent->parents ? find_inherited(parent, key, is_enum) : NULL;
    }
    return found;
}

static int inherit(const Module *module, const char *key, bool is_enum, void **runtime) {
    if ((*runtime = find_inherited(module, key, is_enum))) return 0;
    PyErr_Format(PyExc_ImportError,
                 "%U needs the type %s from a module that it inherits, and none has it: rebuild "
                 "them together",
                 module->name, key);
    return -1;
}

static int define_types(Module *module) {
    const FerruleModule *description = module->description;
    for (FerruleEnum *const *each = description->enums; each && *each; each++)
        if (((*each)->imported ? inherit(module, (*each)->key, true, &(*each)->runtime)
                               : enum_create(*each, module->name)) < 0)
            return -1;
    for (FerruleClass *const *each = description->classes; each && *each; each++)
        if (!(*each)->runtime && ((*each)->flags & FERRULE_IMPORTED
                                      ? inherit(module, (*each)->key, false, &(*each)->runtime)
                                      : class_define(*each, module)) < 0)
            return -1;
    return 0;
}

static int register_tables(const Module *module) {
    for (FerruleSignature *const *each = module->description->signatures; each && *each; each++)
        if (SINCE(2, module, (*each)->place) && table_register((*each)->place) < 0) return -1;
    return 0;
}

/* The tables are static, so a second import of the same file shares the first one's objects. */
static int execute(PyObject *python) {
    Module *module = module_behind(python);
    PyObject *namespace = PyModule_GetDict(python);
    if (module->contents) return PyDict_Merge(namespace, module->contents, false);
    Py_XSETREF(module->name, PyModule_GetNameObject(python));
    if (!module->name || find_parents(module, python) < 0) return -1;
    for (FerruleSignature *const *each = module->description->signatures; each && *each; each++) {
        if (!(*each)->runtime) (*each)->runtime = (char *)module + 1;
        if ((*each)->flags & FERRULE_NO_RETURN) calls_need_exit = true;
    }
    if (define_types(module) < 0 || register_tables(module) < 0) return -1;
    if (attributes_create(module, python) < 0 || thrown_finish(module) < 0) return -1;
    return (module->contents = PyDict_Copy(namespace)) ? 0 : -1;
}

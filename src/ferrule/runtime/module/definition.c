/* Defines a generated module from its tables. */
#include "module.h"

static int execute(PyObject *python);

static PyModuleDef_Slot slots[] = {
    {Py_mod_exec, execute},
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0},
};

PyObject *define_module(FerruleModule *description) {
    if (description->abi_version > FERRULE_ABI_VERSION)
        return PyErr_Format(
            PyExc_ImportError,
            "%s was built with a newer Ferrule: it needs version %d of the runtime's "
            "interface, and this one has %d. Upgrade Ferrule",
            description->name, description->abi_version, FERRULE_ABI_VERSION);
    HOLD_LOCK;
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

Module *module_behind(PyObject *python) {
    PyModuleDef *definition = PyModule_Check(python) ? PyModule_GetDef(python) : NULL;
    return definition && definition->m_slots == slots ? (Module *)definition : NULL;
}

static int register_tables(const Module *module) {
    for (FerruleSignature *const *each = module->description->signatures; each && *each; each++)
        if (SINCE(2, module, (*each)->place) && table_register((*each)->place) < 0) return -1;
    return 0;
}

static void supply_wrappers(const Module *module) {
    const FerruleModule *description = module->description;
    for (int i = 0; i < SINCE(2, module, description->supply_count); i++) {
        const Module *parent = module_behind(PyList_GET_ITEM(module->parents, 0));
        const FerruleSupply *each = &description->supplies[i];
        parent->description->signatures[each->position]->invoke = each->invoke;
    }
}

/* The tables are static, so a second import of the same file shares the first one's objects. */
static int execute(PyObject *python) {
    HOLD_LOCK;
    Module *module = module_behind(python);
    PyObject *namespace = PyModule_GetDict(python);
    if (module->contents) return PyDict_Merge(namespace, module->contents, false);
    Py_XSETREF(module->name, PyModule_GetNameObject(python));
    if (!module->name || module_bind(module) < 0) return -1;
    Py_XSETREF(module->python, Py_NewRef(python));
    for (FerruleSignature *const *each = module->description->signatures; each && *each; each++) {
        if (!(*each)->runtime) (*each)->runtime = (char *)module + 1;
        if ((*each)->flags & FERRULE_NO_RETURN) calls_need_exit = true;
    }
    if (lineage_join(module) < 0 || register_tables(module) < 0) return -1;
    if (attributes_create(module, python) < 0) return -1;
    for (FerruleClass *const *each = module->description->classes; each && *each; each++)
        if (class_finish(*each) < 0) return -1;
    if (thrown_finish(module) < 0) return -1;
    supply_wrappers(module);
    return (module->contents = PyDict_Copy(namespace)) ? 0 : -1;
}

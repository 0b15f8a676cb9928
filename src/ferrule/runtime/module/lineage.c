/* Joins a module to those that it inherits or extends, so that one native type has one class. */
#include "module.h"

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

static PyObject *import_parents(const FerruleModule *description) {
    PyObject *parents = PyList_New(0);
    for (const char *const *name = description->parents; parents && name && *name; name++) {
        PyObject *parent = PyImport_ImportModule(*name);
        if (!parent || PyList_Append(parents, parent) < 0) Py_CLEAR(parents);
        Py_XDECREF(parent);
    }
    return parents;
}

static int find_parents(Module *module) {
    PyObject *given = PyDict_GetItemString(PyModule_GetDict(module->python), "__ferrule_parents__");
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

static Module *parent_of(const Module *module, Py_ssize_t index) {
    return module_behind(PyList_GET_ITEM(module->parents, index));
}

static bool is_extension(const Module *module) {
    return SINCE(2, module, module->description->is_extension);
}

/* An extension's types count as those of the module that it extends. */
static Module *host_of(Module *module) {
    return is_extension(module) ? host_of(parent_of(module, 0)) : module;
}

static int enter(Module *module, const char *key, bool is_enum, void *description) {
    PyObject **types = &host_of(module)->types[is_enum];
    if (!*types && !(*types = PyDict_New())) return -1;
    PyObject *address = PyLong_FromVoidPtr(description);
    int result = address ? PyDict_SetItemString(*types, key, address) : -1;
    Py_XDECREF(address);
    return result;
}

static void *find_own(const Module *module, const char *key, bool is_enum) {
    PyObject *types = module->types[is_enum];
    PyObject *address = types ? PyDict_GetItemString(types, key) : NULL;
    return address ? PyLong_AsVoidPtr(address) : NULL;
}

static void *find_inherited(const Module *module, const char *key, bool is_enum) {
    void *found = find_own(module, key, is_enum);
    for (Py_ssize_t i = 0; !found && module->parents && i < PyList_GET_SIZE(module->parents); i++)
        found = find_inherited(parent_of(module, i), key, is_enum);
    return found;
}

static bool descends_from(const Module *module, const Module *ancestor) {
    for (Py_ssize_t i = 0; module->parents && i < PyList_GET_SIZE(module->parents); i++)
        if (parent_of(module, i) == ancestor || descends_from(parent_of(module, i), ancestor))
            return true;
    return false;
}

/* A key that an extension has read in its host's headers means the same to the host's heirs. */
static void *find_description(Module *module, const char *key, bool is_enum) {
    void *found = find_inherited(module, key, is_enum);
    Module *host = host_of(module);
    for (Module *each = host->relative; !found && host != module && each != host;
         each = each->relative)
        if (descends_from(each, host)) found = find_own(each, key, is_enum);
    return found;
}

static int fail_to_inherit(const Module *module, const char *key) {
    return fail_with(PyExc_ImportError,
                     "%U needs the type %s from a module that it inherits, and none has it: "
                     "rebuild them together",
                     module->name, key);
}

static int define_enum(Module *module, FerruleEnum *description) {
    FerruleEnum *known = description->imported || is_extension(module)
                             ? find_description(module, description->key, true)
                             : NULL;
    if (known) description->runtime = known->runtime;
    else if (description->imported) return fail_to_inherit(module, description->key);
    else if (enum_create(description, module->name) < 0) return -1;
    return enter(module, description->key, true, description);
}

static int define_class(Module *module, FerruleClass *description) {
    FerruleClass *known = find_description(module, description->key, false);
    const Class *record = known ? known->runtime : NULL;
    bool is_imported = description->flags & FERRULE_IMPORTED;
    if (is_imported && !record) return fail_to_inherit(module, description->key);
    /* An heir's own class may be one that an ancestor was only to make on demand. */
    if (record && (is_imported || is_extension(module) || record->pending ||
                   is_extension(record->module))) {
        description->runtime = known->runtime;
        if (!is_imported && class_share(description, module) < 0) return -1;
    } else if (class_define(description, module) < 0) {
        return -1;
    }
    return enter(module, description->key, false, description);
}

int lineage_join(Module *module) {
    const FerruleModule *description = module->description;
    if (find_parents(module) < 0) return -1;
    for (FerruleEnum *const *each = description->enums; each && *each; each++)
        if (define_enum(module, *each) < 0) return -1;
    for (FerruleClass *const *each = description->classes; each && *each; each++)
        if (!(*each)->runtime && define_class(module, *each) < 0) return -1;
    return 0;
}

static PyObject *find_type(PyObject *unused UNUSED, PyObject *args) {
    PyObject *python;
    const char *key;
    if (!PyArg_ParseTuple(args, "Os", &python, &key)) return NULL;
    Module *module = module_behind(python);
    FerruleClass *known = module ? find_inherited(module, key, false) : NULL;
    if (known) {
        const Class *record = known->runtime;
        return Py_NewRef(record->exception ? record->exception : (PyObject *)record->item.python);
    }
    FerruleEnum *enumeration = module ? find_inherited(module, key, true) : NULL;
    return Py_NewRef(enumeration ? (PyObject *)enum_class(enumeration) : Py_None);
}

static PyObject *parents_of(PyObject *unused UNUSED, PyObject *python) {
    Module *module = module_behind(python);
    return module && module->parents ? PyList_AsTuple(module->parents) : PyTuple_New(0);
}

static PyObject *enum_key(PyObject *unused UNUSED, PyObject *args) {
    PyObject *python, *type, *key, *address;
    if (!PyArg_ParseTuple(args, "OO", &python, &type)) return NULL;
    Module *module = module_behind(python);
    PyObject *enums = module ? module->types[true] : NULL;
    for (Py_ssize_t position = 0; enums && PyDict_Next(enums, &position, &key, &address);)
        if ((PyObject *)enum_class(PyLong_AsVoidPtr(address)) == type) return Py_NewRef(key);
    Py_RETURN_NONE;
}

static PyObject *native_type(PyObject *unused UNUSED, PyObject *object) {
    object = native_class(native_object(object));
    bool is_class = PyObject_TypeCheck(object, &PointerMeta);
    if (!is_class && !is_pointer(object)) Py_RETURN_NONE;
    const Item *item = is_class ? class_item((PyTypeObject *)object) : ((Pointer *)object)->item;
    const Class *record = item->record;
    return Py_BuildValue("sOi", record ? record->description->key : item->type->name,
                         record ? host_of(record->module)->python : Py_None,
                         !is_class && (((Pointer *)object)->flags & POINTER_CONST));
}

PyMethodDef lineage_functions[] = {
    {"_find_type", find_type, METH_VARARGS,
     "_find_type($module, module, key, /)\n--\n\nThe class or enum with this key, or None."},
    {"_parents_of", parents_of, METH_O,
     "_parents_of($module, module, /)\n--\n\nThe generated modules that it inherits."},
    {"_enum_key", enum_key, METH_VARARGS,
     "_enum_key($module, module, enum, /)\n--\n\nIts key, or None if the module lacks it."},
    {"_native_type", native_type, METH_O,
     "_native_type($module, pointer, /)\n--\n\nFor a Pointer or its class: the native name of its "
     "elements, the module that binds them, and whether they are const."},
    {0},
};

/* Gives a module, its namespaces and its classes their attributes. */
#include "module.h"

typedef struct Builder {
    Module *module;
    PyObject *python;
    Table namespaces;
    Table functions; /* the builtins made so far, borrowed, so that an alias is the same object */
    PyObject *explanations; /* by the names that the module leaves out */
} Builder;

static bool has_static_overload(const FerruleFunction *function) {
    for (int i = 0; i < function->count; i++) {
        bool has_self = false;
        for (int j = 0; j < function->overloads[i]->count; j++)
            has_self |= function->overloads[i]->parameters[j].role == FERRULE_SELF;
        if (!has_self) return true;
    }
    return false;
}

static PyObject *make_method(Builder *builder, PyObject *scope, FerruleFunction *function) {
    PyMethodDef *definition = PyMem_RawMalloc(sizeof *definition);
    if (!definition) return PyErr_NoMemory();
    *definition = (PyMethodDef){function->name, AS_METHOD(function->stub),
                                METH_FASTCALL | METH_KEYWORDS, function->doc};
    function_install(function);
    PyObject *method = PyDescr_NewMethod((PyTypeObject *)scope, definition);
    if (!method || !has_static_overload(function)) return method;
    return python_call("ferrule.runtime.members", "PartlyStatic", "(NN)", method,
                       function_builtin(function, builder->module));
}

static PyObject *make_plain(Builder *builder, PyObject *scope, FerruleFunction *function) {
    if (function->stub && scope) return make_method(builder, scope, function);
    PyObject *builtin = table_get(&builder->functions, function);
    if (!builtin && (builtin = function_builtin(function, builder->module)) &&
        table_set(&builder->functions, function, builtin) < 0)
        return NULL;
    return Py_XNewRef(builtin);
}

static PyObject *make_function(Builder *builder, PyObject *scope, FerruleFunction *function) {
    PyObject *plain = make_plain(builder, scope, function);
    if (!plain || !(function->flags & FERRULE_OPEN)) return plain;
    return template_new(function, plain, scope && PyObject_TypeCheck(scope, &PointerMeta));
}

static PyObject *make_property(Builder *builder, PyObject *scope, const FerruleProperty *property) {
    PyObject *get = property->getter ? make_method(builder, scope, property->getter)
                                     : Py_NewRef(Py_None);
    if (!get) return NULL;
    return PyObject_CallFunction((PyObject *)&PyProperty_Type, "NN", get,
                                 property->setter ? make_method(builder, scope, property->setter)
                                                  : Py_NewRef(Py_None));
}

static PyObject *make_protected(Builder *builder, PyObject *scope, FerruleFunction *function,
                                bool is_field) {
    PyObject *method = make_method(builder, scope, function);
    if (!is_field) return python_call("ferrule.runtime.members", "ProtectedMethod", "(N)", method);
    return python_call("ferrule.runtime.members", "ProtectedField", "(Ni)", method,
                       function->count > 1);
}

static PyObject *make(Builder *builder, PyObject *scope, const FerruleAttribute *attribute) {
    void *entry = (void *)attribute->entry;
    switch (attribute->kind) {
    case FERRULE_IS_NAMESPACE: return Py_NewRef(((FerruleNamespace *)entry)->runtime);
    case FERRULE_IS_CLASS: {
        const Class *record = ((FerruleClass *)entry)->runtime;
        return Py_NewRef(record->exception ? record->exception : (PyObject *)record->item.python);
    }
    case FERRULE_IS_ENUM: return Py_NewRef(enum_class(entry));
    case FERRULE_IS_ENUMERATOR: return enum_listed(entry, attribute->index);
    case FERRULE_IS_FUNCTION: return make_function(builder, scope, entry);
    case FERRULE_IS_PROPERTY: return make_property(builder, scope, entry);
    case FERRULE_IS_PROTECTED: return make_protected(builder, scope, entry, attribute->index);
    case FERRULE_IS_SKIPPED: return function_skipped(attribute->name, entry, builder->module);
    case FERRULE_IS_CONSTANT:
        if (!PyObject_TypeCheck(scope, &PointerMeta))
            return variable_read(entry, attribute->name, builder->module);
        return variable_new(entry, attribute->name, builder->module);
    case FERRULE_IS_VARIABLE: return variable_new(entry, attribute->name, builder->module);
    default:
        return PyErr_Format(PyExc_ImportError, "%s is of a kind that this Ferrule does not know",
                            attribute->name);
    }
}

/* Only special methods go through the class, to update its slots; the rest need just the dict. */
static int assign(PyObject *scope, const char *name, PyObject *value) {
    if (!PyType_Check(scope)) return PyDict_SetItemString(PyModule_GetDict(scope), name, value);
    PyTypeObject *type = (PyTypeObject *)scope;
    if (name[0] != '_' || name[1] != '_') {
        PyType_Modified(type);
        return PyDict_SetItemString(type->tp_dict, name, value);
    }
    return PyObject_SetAttrString(scope, name, value);
}

static int discard(PyObject *result) {
    Py_XDECREF(result);
    return result ? 0 : -1;
}

static int add_enum_method(Builder *builder, const FerruleAttribute *attribute) {
    PyObject *builtin = make_function(builder, NULL, (FerruleFunction *)attribute->entry);
    PyObject *method = builtin ? PyInstanceMethod_New(builtin) : NULL;
    int result = method ? PyObject_SetAttrString((PyObject *)enum_class(attribute->scope),
                                                 attribute->name, method)
                        : -1;
    Py_XDECREF(method);
    Py_XDECREF(builtin);
    return result;
}

/* A live variable is never in the dictionary, so the class need not be searched first. */
static PyObject *module_attribute(PyObject *module, PyObject *name) {
    PyObject *found = PyDict_GetItemWithError(PyModule_GetDict(module), name);
    if (LIKELY(found)) return Py_NewRef(found);
    return PyErr_Occurred() ? NULL : PyModule_Type.tp_getattro(module, name);
}

/* Only the class of a module or namespace can see an assignment to it. CPython does not specialise
 * `scope.f()` once that class is not its own, so just the scopes with variables get one. */
static int give_own_class(PyObject *scope) {
    if (!PyModule_CheckExact(scope) && !PyType_CheckExact(scope)) return 0;
    PyObject *own = python_call("ferrule.runtime.members", "scope_class", "(O)", scope);
    if (!own) return -1;
    /* From 3.14 CPython specialises any module that leaves this slot alone. */
    if (PY_VERSION_HEX < 0x030E0000 && PyModule_Check(scope))
        ((PyTypeObject *)own)->tp_getattro = module_attribute;
    Py_SET_TYPE(scope, (PyTypeObject *)own);
    return 0;
}

static int add_computed(Builder *builder, PyObject *scope, const FerruleAttribute *attribute) {
    FerruleFunction *function = (FerruleFunction *)attribute->entry;
    if (give_own_class(scope) < 0) return -1;
    return discard(python_call("ferrule.runtime.members", "add_computed", "(OsNi)", scope,
                               attribute->name, make_function(builder, scope, function),
                               function->count > 1));
}

/* Asking a pending class itself would have it compiled. */
static bool has_attribute(PyObject *scope, const char *name) {
    PyObject *key = PyUnicode_FromString(name);
    PyObject *found = key ? PyType_Type.tp_getattro(scope, key) : NULL;
    PyErr_Clear();
    Py_XDECREF(key);
    Py_XDECREF(found);
    return found;
}

/* There can be thousands, so a module's are only listed. */
static int add_explanation(Builder *builder, PyObject *scope, const FerruleAttribute *attribute) {
    const char *name = attribute->name, *reason = attribute->entry;
    bool is_listed = scope == builder->python;
    /* It must not hide what every Pointer has. */
    if (!is_listed && has_attribute(scope, name)) return 0;
    if (is_listed && !builder->explanations && !(builder->explanations = PyDict_New())) return -1;
    PyObject *value = is_listed ? PyUnicode_FromString(reason)
                                : python_call("ferrule.runtime.members", "Unbound", "(ss)", name,
                                              reason);
    if (!value) return -1;
    int result = is_listed ? PyDict_SetItemString(builder->explanations, name, value)
                           : assign(scope, name, value);
    Py_XDECREF(value);
    return result;
}

static int add_variable(PyObject *scope, const FerruleAttribute *attribute, Module *module) {
    if (give_own_class(scope) < 0) return -1;
    return discard(python_call("ferrule.runtime.members",
                               attribute->kind == FERRULE_IS_VARIABLE ? "add_variable" : "add_setter",
                               "(OsN)", scope, attribute->name,
                               variable_new(attribute->entry, attribute->name, module)));
}

/* A struct or an array stays where it is, so it is read once though it can be assigned. */
static bool is_assignable_constant(const FerruleAttribute *attribute) {
    const FerruleVariable *variable = attribute->entry;
    return attribute->kind == FERRULE_IS_CONSTANT && !variable->value &&
           !(variable->flags & FERRULE_READ_ONLY);
}

/* Whether another module has given this class all that this one would. */
static bool is_superseded(const FerruleClass *description) {
    return ((Class *)description->runtime)->description != description &&
           !(description->flags & FERRULE_IMPORTED);
}

static int add(Builder *builder, const FerruleAttribute *attribute) {
    if (attribute->kind == FERRULE_IS_ENUM_METHOD) return add_enum_method(builder, attribute);
    PyObject *scope = builder->python;
    if (attribute->scope && !(scope = table_get(&builder->namespaces, attribute->scope))) {
        if (is_superseded(attribute->scope)) return 0;
        scope = (PyObject *)((Class *)((FerruleClass *)attribute->scope)->runtime)->item.python;
    }
    if (attribute->kind == FERRULE_IS_MIXIN)
        return discard(
            python_call("ferrule.runtime.members", "mix_in", "(Os)", scope, attribute->entry));
    if (attribute->kind == FERRULE_IS_COMPUTED) return add_computed(builder, scope, attribute);
    if (attribute->kind == FERRULE_IS_EXPLANATION)
        return add_explanation(builder, scope, attribute);
    bool in_class = PyObject_TypeCheck(scope, &PointerMeta);
    if (!in_class && attribute->kind == FERRULE_IS_VARIABLE)
        return add_variable(scope, attribute, builder->module);
    PyObject *value = make(builder, scope, attribute);
    int result = value ? assign(scope, attribute->name, value) : -1;
    Py_XDECREF(value);
    return result == 0 && !in_class && is_assignable_constant(attribute)
               ? add_variable(scope, attribute, builder->module)
               : result;
}

static int add_namespaces(Builder *builder) {
    for (FerruleNamespace *const *each = builder->module->description->namespaces; each && *each;
         each++) {
        const char *qualname = (*each)->qualname;
        PyObject *type = PyObject_CallFunction(
            (PyObject *)&PyType_Type, "s(){sOsss()}", last_name(qualname), "__module__",
            builder->module->name, "__qualname__", qualname, "__slots__");
        if (!type || table_set(&builder->namespaces, *each, type) < 0) return -1;
        ((PyTypeObject *)type)->tp_new = NULL;
        (*each)->runtime = type;
    }
    return 0;
}

static int add_cursors(Builder *builder) {
    static PyMethodDef definition = {"__iter__", cursor_iterate, METH_NOARGS,
                                     "__iter__($self, /)\n--\n\nFrom begin() to end()."};
    for (FerruleClass *const *each = builder->module->description->classes; each && *each; each++) {
        if (!(*each)->cursor || is_superseded(*each)) continue;
        PyTypeObject *type = ((Class *)(*each)->runtime)->item.python;
        PyObject *method = PyDescr_NewMethod(type, locked_method(&definition));
        if (!method || assign((PyObject *)type, "__iter__", method) < 0) return -1;
        Py_DECREF(method);
    }
    return 0;
}

static int add_pointee_members(Module *module) {
    for (FerruleClass *const *each = module->description->classes; each && *each; each++) {
        const FerruleClass *pointee = is_superseded(*each) ? NULL : SINCE(2, module, (*each)->pointee);
        if (pointee && discard(python_call("ferrule.runtime.members", "add_pointee_members", "(OsO)",
                                           ((Class *)(*each)->runtime)->item.python, (*each)->arrow,
                                           ((Class *)pointee->runtime)->item.python)) < 0)
            return -1;
    }
    return 0;
}

static int add_instances(Builder *builder) {
    const FerruleModule *description = builder->module->description;
    int count = SINCE(2, builder->module, description->instance_count);
    PyObject *instances = count ? PyDict_New() : NULL;
    int result = count ? -1 : 0;
    if (instances) result = assign(builder->python, "__ferrule_instances__", instances);
    for (int i = 0; result == 0 && i < count; i++) {
        const FerruleAttribute *each = &description->instances[i];
        FerruleFunction *function = (FerruleFunction *)each->entry;
        PyObject *made = each->kind == FERRULE_IS_FUNCTION
                             ? template_new(function, make_plain(builder, NULL, function), false)
                             : make(builder, NULL, each);
        result = made ? PyDict_SetItemString(instances, each->name, made) : -1;
        Py_XDECREF(made);
    }
    Py_XDECREF(instances);
    return result;
}

int attributes_create(Module *module, PyObject *python) {
    const FerruleModule *description = module->description;
    Builder builder = {.module = module, .python = python};
    int result = add_namespaces(&builder) < 0 || add_cursors(&builder) < 0
                     ? -1
                     : add_instances(&builder);
    /* Mixins come last, so that they find the module complete and can replace its methods. */
    for (int mixins = 0; mixins <= 1; mixins++)
        for (int i = 0; result == 0 && i < description->attribute_count; i++)
            if ((description->attributes[i].kind == FERRULE_IS_MIXIN) == mixins)
                result = add(&builder, &description->attributes[i]);
    if (result == 0) result = add_pointee_members(module);
    /* A `__getattr__` ends CPython's specialisation too, and our own lookup is then the quicker. */
    if (result == 0 && builder.explanations && (result = give_own_class(python)) == 0)
        result = discard(python_call("ferrule.runtime.members", "explain_misses", "(OO)", python,
                                     builder.explanations));
    if (result == 0 && description->namespaces && *description->namespaces &&
        !SINCE(2, module, description->is_extension))
        result = discard(
            python_call("ferrule.runtime.namespaces", "register", "(OO)", python, module->name));
    Py_XDECREF(builder.explanations);
    PyMem_Free(builder.namespaces.entries);
    PyMem_Free(builder.functions.entries);
    return result;
}

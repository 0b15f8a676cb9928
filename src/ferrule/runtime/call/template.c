/* A function that takes brackets too, as in `twice[float](1)` and `box.as_[int]()`. */
#include "private.h"

typedef struct Template {
    PyObject_HEAD
    vectorcallfunc vectorcall;
    FerruleFunction *function;
    PyObject *plain;     /* the builtin or the method that it stands for, which describes it */
    PyObject *self;      /* what it is bound to, or NULL */
    PyObject *instances; /* by the one class or string in the brackets; shared when it is bound */
} Template;

static PyTypeObject TemplateType, MemberTemplateType;

static PyObject *call(PyObject *object, PyObject *const *args, size_t flags, PyObject *names) {
    Template *self = (Template *)object;
    return self->function->entry(self->self, args, PyVectorcall_NARGS(flags), names, self->function);
}

/* Only Python itself calls the one in a class's dictionary, and always with the object first. */
static PyObject *call_member(PyObject *object, PyObject *const *args, size_t flags,
                             PyObject *names) {
    FerruleFunction *function = ((Template *)object)->function;
    Py_ssize_t count = PyVectorcall_NARGS(flags);
    if (LIKELY(count && is_pointer(args[0])))
        return function->entry(args[0], args + 1, count - 1, names, function);
    return call(object, args, flags, names);
}

static PyObject *make(PyTypeObject *type, FerruleFunction *function, PyObject *plain,
                      PyObject *object, PyObject *instances) {
    Template *self = PyObject_GC_New(Template, type);
    if (!self) return NULL;
    self->vectorcall = type == &TemplateType ? call : call_member;
    self->function = function;
    self->plain = Py_NewRef(plain);
    self->self = Py_XNewRef(object);
    self->instances = Py_NewRef(instances);
    PyObject_GC_Track(self);
    return (PyObject *)self;
}

static PyObject *bound_to(Template *self, PyObject *object) {
    return make(&TemplateType, self->function, self->plain, object, self->instances);
}

PyObject *template_new(FerruleFunction *function, PyObject *plain, bool is_member) {
    PyObject *instances = plain ? PyDict_New() : NULL;
    PyTypeObject *type = is_member ? &MemberTemplateType : &TemplateType;
    PyObject *self = instances ? make(type, function, plain, NULL, instances) : NULL;
    Py_XDECREF(instances);
    Py_XDECREF(plain);
    return self;
}

FerruleFunction *template_function(PyObject *object) {
    return Py_IS_TYPE(object, &TemplateType) ? ((Template *)object)->function : NULL;
}

static PyObject *bind(PyObject *self, PyObject *object, PyObject *type UNUSED) {
    return bound_to((Template *)self, object && is_pointer(object) ? object : NULL);
}

/* It never binds, but `help` and `inspect` know a routine by this slot. */
static PyObject *itself(PyObject *self, PyObject *object UNUSED, PyObject *type UNUSED) {
    return Py_NewRef(self);
}

static PyObject *subscript(PyObject *object, PyObject *key) {
    Template *self = (Template *)object;
    FerruleFunction *function = self->function;
    if (!(function->flags & FERRULE_OPEN))
        return PyErr_Format(PyExc_TypeError, "%s takes no template arguments", function->name);
    /* Other keys can be equal and mean different things, as 1 and True do. */
    bool is_plain = PyType_Check(key) || PyUnicode_CheckExact(key);
    PyObject *found = is_plain ? Py_XNewRef(PyDict_GetItemWithError(self->instances, key)) : NULL;
    if (!found && !PyErr_Occurred()) {
        found = python_call("ferrule.runtime.demand", "subscript", "(OsO)",
                            module_of_template(function)->python, function->template_name, key);
        if (found && is_plain && !PyDict_SetDefault(self->instances, key, found)) Py_CLEAR(found);
    }
    if (found && self->self && template_function(found))
        Py_SETREF(found, bound_to((Template *)found, self->self));
    return found;
}

/* What describes it: the plain function, bound as this is. */
static PyObject *get_plain(Template *self, void *closure UNUSED) {
    descrgetfunc get = Py_TYPE(self->plain)->tp_descr_get;
    if (!get) return Py_NewRef(self->plain);
    return get(self->plain, self->self, self->self ? (PyObject *)Py_TYPE(self->self) : Py_None);
}

static PyObject *get_description(Template *self, void *name) {
    PyObject *plain = get_plain(self, NULL);
    PyObject *value = plain ? PyObject_GetAttrString(plain, name) : NULL;
    Py_XDECREF(plain);
    return value;
}

static PyObject *get_native_name(Template *self, void *closure UNUSED) {
    FerruleFunction *function = self->function;
    return Py_BuildValue("z", function->flags & FERRULE_OPEN ? function->template_name : NULL);
}

static PyObject *get_compared(Template *self, void *closure UNUSED) {
    FerruleFunction *function = self->function;
    bool has_any = (function->flags & FERRULE_OPEN) && function->compared;
    return PyUnicode_FromString(has_any ? function->compared : "");
}

static PyObject *repr(Template *self) {
    FerruleFunction *function = self->function;
    return PyUnicode_FromFormat("<template %s>", function->flags & FERRULE_OPEN
                                                     ? function->template_name
                                                     : function->name);
}

static PyObject *compare(PyObject *left, PyObject *right, int operation) {
    if (!Py_IS_TYPE(right, Py_TYPE(left)) || (operation != Py_EQ && operation != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    const Template *one = (Template *)left, *other = (Template *)right;
    bool same = one->function == other->function && one->self == other->self;
    return PyBool_FromLong(same == (operation == Py_EQ));
}

static Py_hash_t hash(Template *self) {
    return (Py_hash_t)(address_hash(self->function) ^ address_hash(self->self));
}

static PyObject *reduce(Template *self, PyObject *unused UNUSED) {
    FerruleFunction *function = self->function;
    if (!(function->flags & FERRULE_OPEN))
        return PyErr_Format(PyExc_TypeError, "cannot pickle %s", function->name);
    return python_call("ferrule.runtime.pickling", "reduce_template", "(OOssO)", self,
                       module_of_template(function)->python, function->template_name,
                       function->name, self->self ? self->self : Py_None);
}

static int traverse(Template *self, visitproc visit, void *arg) {
    Py_VISIT(self->self);
    return 0;
}

static void dealloc(Template *self) {
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->self);
    Py_DECREF(self->plain);
    Py_DECREF(self->instances);
    PyObject_GC_Del(self);
}

#define DESCRIPTION(name) {name, (getter)get_description, NULL, NULL, name}

static PyGetSetDef attributes[] = {
    {"__wrapped__", (getter)get_plain, NULL, NULL, NULL},
    {"_ferrule_name", (getter)get_native_name, NULL, NULL, NULL},
    {"_ferrule_compared", (getter)get_compared, NULL, NULL, NULL},
    DESCRIPTION("__name__"),
    DESCRIPTION("__qualname__"),
    DESCRIPTION("__module__"),
    DESCRIPTION("__doc__"),
    DESCRIPTION("__text_signature__"),
    {0},
};

static PyMethodDef methods[] = {{"__reduce__", AS_METHOD(reduce), METH_NOARGS, NULL}, {0}};
static PyMappingMethods mapping = {.mp_subscript = subscript};

#define TEMPLATE_TYPE(name, flags, get)                                                    \
    {                                                                                      \
        PyVarObject_HEAD_INIT(NULL, 0)                                                     \
        .tp_name = name,                                                                   \
        .tp_basicsize = sizeof(Template),                                                  \
        .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL | \
                    Py_TPFLAGS_DISALLOW_INSTANTIATION | (flags),                           \
        .tp_vectorcall_offset = offsetof(Template, vectorcall),                            \
        .tp_call = PyVectorcall_Call,                                                      \
        .tp_descr_get = get,                                                               \
        .tp_as_mapping = &mapping,                                                         \
        .tp_repr = (reprfunc)repr,                                                         \
        .tp_richcompare = compare,                                                         \
        .tp_hash = (hashfunc)hash,                                                         \
        .tp_getset = attributes,                                                           \
        .tp_methods = methods,                                                             \
        .tp_traverse = (traverseproc)traverse,                                             \
        .tp_dealloc = (destructor)dealloc,                                                 \
    }

static PyTypeObject TemplateType = TEMPLATE_TYPE("ferrule._runtime.Template", 0, itself);
static PyTypeObject MemberTemplateType =
    TEMPLATE_TYPE("ferrule._runtime.MemberTemplate", Py_TPFLAGS_METHOD_DESCRIPTOR, bind);

/* They are not locked: nothing in one changes, and a function's entry takes the lock itself. */
int templates_ready(PyObject *module) {
    return PyType_Ready(&MemberTemplateType) < 0 ? -1 : PyModule_AddType(module, &TemplateType);
}

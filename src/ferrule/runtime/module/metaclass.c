/* The class of Pointer's classes: it knows their element type, and keeps static members live. */
#include "module.h"

/* What Python makes the finalizer of a class that defines __del__. */
static _Atomic destructor call_del;
static PyObject *plain_check; /* type.__instancecheck__ */

/* In a cycle the root must still be released before the collector clears what that will call. */
static void finalize_after_del(PyObject *self) {
    bool in_cycle = Py_REFCNT(self) > 1;
    allow_weak_pointers(self); /* Python has forgotten that, and __del__ may keep the object */
    call_del(self);
    if (in_cycle) pointer_finalize(self);
}

static void chain_finalizers(PyTypeObject *type) {
    destructor own = type->tp_finalize;
    if (!own || own == pointer_finalize || own == finalize_after_del) return;
    if (!call_del) call_del = own;
    if (own == call_del) type->tp_finalize = finalize_after_del;
}

static int meta_setattr(PyObject *type, PyObject *name, PyObject *value) {
    HOLD_LOCK;
    PyObject *found = PyUnicode_Check(name) ? type_lookup((PyTypeObject *)type, name) : NULL;
    if (found && Py_IS_TYPE(found, &VariableType))
        return VariableType.tp_descr_set(found, type, value);
    unsigned long *flags = &((PyTypeObject *)type)->tp_flags,
                  immutable = *flags & Py_TPFLAGS_IMMUTABLETYPE;
    *flags &= ~immutable; /* see class_create() */
    int result = PyType_Type.tp_setattro(type, name, value);
    *flags |= immutable;
    chain_finalizers((PyTypeObject *)type);
    return result;
}

/* is_pointer() goes by the metaclass alone. */
static int meta_init(PyObject *type, PyObject *args, PyObject *keywords) {
    if (!PyType_IsSubtype((PyTypeObject *)type, PointerType)) {
        PyErr_SetString(PyExc_TypeError, "only subclasses of Pointer can have its metaclass");
        return -1;
    }
    chain_finalizers((PyTypeObject *)type);
    return PyType_Type.tp_init(type, args, keywords);
}

/* An exception class also counts as the bound class behind it. */
static PyObject *meta_is_subclass(PyObject *type, PyObject *candidate) {
    return PyObject_CallMethod((PyObject *)&PyType_Type, "__subclasscheck__", "OO", type,
                               native_class(candidate));
}

/* A pending class has a metaclass of its own. It may lack some of its bases, and is never one. */
static bool may_gain_base(PyObject *object, PyObject *type) {
    const PointerClass *base = (PointerClass *)type;
    return !Py_IS_TYPE(Py_TYPE(object), &PointerMeta) && is_pointer(object) &&
           Py_IS_TYPE(type, &PointerMeta) && base->bound && base->item->record;
}

static PyObject *meta_is_instance(PyObject *type, PyObject *candidate) {
    PyObject *args[] = {type, native_object(candidate)};
    PyObject *answer = PyObject_Vectorcall(plain_check, args, 2, NULL);
    if (answer != Py_False || !may_gain_base(args[1], type)) return answer;
    Py_DECREF(answer);
    HOLD_LOCK;
    if (record_complete_unasked(((Pointer *)args[1])->item->record) < 0) return NULL;
    return PyObject_Vectorcall(plain_check, args, 2, NULL);
}

static PyMethodDef meta_methods[] = {
    {"__instancecheck__", meta_is_instance, METH_O, NULL},
    {"__subclasscheck__", meta_is_subclass, METH_O, NULL},
    {0},
};

PyTypeObject PointerMeta = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "ferrule._runtime.PointerMeta",
    .tp_doc = "The class of every Pointer class.",
    .tp_basicsize = sizeof(PointerClass),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_setattro = meta_setattr,
    .tp_init = meta_init,
    .tp_methods = meta_methods,
};

int metaclass_ready(PyObject *module) {
    PointerMeta.tp_base = &PyType_Type;
    plain_check = PyObject_GetAttrString((PyObject *)&PyType_Type, "__instancecheck__");
    /* It is not locked: isinstance() and class statements do not wait for a native call. */
    return plain_check ? PyModule_AddType(module, &PointerMeta) : -1;
}

/* Several times quicker than calling the metaclass, which looks up every special method. Pointer
 * itself is always made so: no other way gives a class both C slots and a metaclass in 3.11. */
static PyTypeObject *create_directly(PyObject *name, PyObject *bases, PyObject *namespace) {
    PyHeapTypeObject *heap = (PyHeapTypeObject *)PyType_GenericAlloc(&PointerMeta, 0);
    if (!heap) return NULL;
    PyTypeObject *type = &heap->ht_type;
    type->tp_flags =
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HEAPTYPE | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC;
    heap->ht_name = Py_NewRef(name);
    heap->ht_qualname = Py_NewRef(name);
    type->tp_name = PyUnicode_AsUTF8(name);
    type->tp_base = (PyTypeObject *)Py_NewRef(PyTuple_GET_ITEM(bases, 0));
    type->tp_dict = Py_NewRef(namespace);
    type->tp_basicsize = sizeof(Pointer);
    type->tp_traverse = pointer_traverse;
    type->tp_clear = pointer_clear;
    type->tp_as_async = &heap->as_async;
    type->tp_as_number = &heap->as_number;
    type->tp_as_sequence = &heap->as_sequence;
    type->tp_as_mapping = &heap->as_mapping;
    type->tp_as_buffer = &heap->as_buffer;
    if (!PointerType) pointer_fill_slots(heap), (void)locked_type(type);
    if (!type->tp_name || PyType_Ready(type) < 0) Py_CLEAR(type);
    return type;
}

PyTypeObject *class_create(const char *qualname, PyObject *module_name, const char *doc,
                           PyObject *bases, Item *item) {
    const char *signature_end = doc ? strstr(doc, ")\n--\n\n") : NULL;
    PyObject *name = PyUnicode_FromString(last_name(qualname));
    PyObject *full_name = name ? PyUnicode_FromString(qualname) : NULL;
    PyObject *namespace = !full_name
                              ? NULL
                              : Py_BuildValue("{sOszs()}", "__module__", module_name, "__doc__",
                                              signature_end ? signature_end + 6 : doc, "__slots__");
    PyTypeObject *type = NULL;
    if (namespace && PyTuple_GET_SIZE(bases) == 1 && (KNOWN_CPYTHON || !PointerType))
        type = create_directly(name, bases, namespace);
    else if (namespace)
        type = (PyTypeObject *)PyObject_CallFunctionObjArgs((PyObject *)&PointerMeta, name, bases,
                                                            namespace, NULL);
    if (type) {
        Py_SETREF(((PyHeapTypeObject *)type)->ht_qualname, Py_NewRef(full_name));
        if (signature_end) type->tp_doc = doc; /* never freed: these classes live for good */
        type->tp_dealloc = pointer_dealloc;
        type->tp_traverse = pointer_traverse;
        type->tp_clear = pointer_clear;
        type->tp_vectorcall = LOCKED(pointer_vectorcall);
        /* Python specialises calls only of such classes, and reads tp_vectorcall afresh for each.
         */
        type->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
        ((PointerClass *)type)->item = item;
        ((PointerClass *)type)->bound = true;
    }
    Py_XDECREF(name);
    Py_XDECREF(full_name);
    Py_XDECREF(namespace);
    return type;
}

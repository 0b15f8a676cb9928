/* Makes the Python class of a bound struct or C++ class. */
#include "module.h"

/* Python cannot order a base before a class that derives from it, and has no need to. */
static PyObject *python_bases(const Class *record) {
    int count = record->description->base_count;
    PyObject *bases = count ? PyList_New(0) : Py_BuildValue("[O]", PointerType);
    for (int i = 0; bases && i < count; i++) {
        bool implied = false;
        for (int j = 0; j < count; j++)
            implied |= class_distance(base_of(record, j), base_of(record, i)) > 0;
        if (!implied && PyList_Append(bases, (PyObject *)base_of(record, i)->item.python) < 0)
            Py_CLEAR(bases);
    }
    if (bases && record->pending) {
        PyObject *first = python_call("ferrule.runtime.pending", "base", "(i)", !!record->array);
        if (!count) PySequence_DelItem(bases, 0);
        if (!first || PyList_Insert(bases, 0, first) < 0) Py_CLEAR(bases);
        Py_XDECREF(first);
    }
    if (bases) Py_SETREF(bases, PyList_AsTuple(bases));
    return bases;
}

static PyTypeObject *create_type(Class *record) {
    const FerruleClass *description = record->description;
    PyObject *bases = python_bases(record);
    PyTypeObject *type = NULL;
    /* C++ allows orders of bases that Python cannot linearise; then the last ones are left out. */
    while (bases &&
           !(type = class_create(description->qualname, record->module->name, description->doc,
                                 bases, &record->item)) &&
           PyTuple_GET_SIZE(bases) > 1 && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        Py_SETREF(bases, PyTuple_GetSlice(bases, 0, PyTuple_GET_SIZE(bases) - 1));
    }
    if (type && record->pending)
        Py_SET_TYPE(type, (PyTypeObject *)Py_NewRef(Py_TYPE(PyTuple_GET_ITEM(bases, 0))));
    Py_XDECREF(bases);
    return type;
}

static unsigned meanings_of(const Class *record) {
    unsigned meanings = record->description->flags;
    if (record->description->cursor ||
        (meanings & (FERRULE_OWN_INDEX | FERRULE_OWN_SIZE | FERRULE_OWN_CONTAINS)))
        meanings |= FERRULE_OWN_ELEMENTS;
    for (int i = 0; i < record->description->base_count; i++)
        meanings |= base_of(record, i)->meanings;
    return meanings;
}

static void take_layout(Class *record, const FerruleLayout *layout) {
    FerruleClass *description = record->description;
    record->layout = layout;
    record->type =
        (FerruleType){.kind = FERRULE_RECORD, .name = description->qualname, .detail = description};
    record->item = (Item){
        .size = layout && layout->size ? (Py_ssize_t)layout->size : 1,
        .alignment = layout ? (Py_ssize_t)layout->alignment : 1,
        .type = &record->type,
        .python = record->item.python,
        .record = record,
        .opaque = !layout,
        .trivial = layout && (!record->module->description->guard ||
                              (layout->flags & FERRULE_TRIVIAL)),
    };
    if (record->item.trivial && record->item.alignment <= INLINE_UNIT &&
        record->item.size <= INLINE_UNITS * INLINE_UNIT)
        record->inline_units = (record->item.size + INLINE_UNIT - 1) / INLINE_UNIT;
    if (record->inline_units ||
        (layout && (layout->flags & FERRULE_REUSABLE) && layout->size <= LARGEST_SPARE))
        record->spare_room = CLASS_SPARES;
    if (watcher) record->inline_units = record->spare_room = 0; /* each object needs its own block */
}

/* Only a class that has had no layout, and so no object, gets another here. */
static int describe(Class *record, FerruleClass *description, Module *module) {
    const FerruleLayout *layout = record->layout ? record->layout : description->layout;
    record->description = description;
    record->module = module;
    if (!record->layout) take_layout(record, layout);
    if (description->flags & FERRULE_COUNTS_REFERENCES) record->counted_by = description->handle;
    for (int i = 0; !record->counted_by && i < description->base_count; i++)
        record->counted_by = base_of(record, i)->counted_by;
    FerruleFunction *constructors = description->constructors;
    if (layout && !(description->flags & (FERRULE_ABSTRACT | FERRULE_AGGREGATE)) &&
        !SINCE(2, module, description->refusal) && constructors && constructors->count)
        record->maker = constructors;
    for (int i = 0; constructors && i < constructors->count; i++)
        record->converts |= (constructors->overloads[i]->flags & FERRULE_IMPLICIT) != 0;
    if (constructors) function_install(constructors);
    record->has_conversions =
        SINCE(2, module, description->conversions) || (description->flags & FERRULE_PENDING);
    for (int i = 0; i < description->base_count; i++)
        record->has_conversions |= base_of(record, i)->has_conversions;
    record->meanings = meanings_of(record);
    return record->array ? 0 : array_class_define(record);
}

int class_define(FerruleClass *description, Module *module) {
    Class *record = description->runtime = PyMem_RawCalloc(1, sizeof *record);
    if (!record) return no_memory();
    record->pending = description->flags & FERRULE_PENDING;
    if (describe(record, description, module) < 0) return -1;
    if (!(record->item.python = create_type(record)) || thrown_define(record, Py_None) < 0)
        return -1;
    return class_link_to_bases(record) < 0 ? -1 : fields_create(record);
}

int class_share(FerruleClass *description, Module *module) {
    Class *record = description->runtime;
    bool has_more = !(description->flags & FERRULE_PENDING) || !record->layout;
    if (!record->pending || !description->layout || !has_more) return 0;
    if (describe(record, description, module) < 0 || class_link_to_bases(record) < 0 ||
        fields_create(record) < 0)
        return -1;
    PyObject *bases = python_bases(record);
    int result = bases ? thrown_define(record, bases) : -1;
    Py_XDECREF(bases);
    return result;
}

int class_finish(FerruleClass *description) {
    Class *record = description->runtime;
    if (!record->pending || record->description != description ||
        (description->flags & FERRULE_PENDING))
        return 0;
    record->pending = false;
    PyTypeObject *type = record->item.python;
    const char *doc = description->doc, *end = doc ? strstr(doc, ")\n--\n\n") : NULL;
    PyObject *result = python_call("ferrule.runtime.pending", "finish", "(ONz)", type,
                                   python_bases(record), end ? end + 6 : doc);
    if (!result) return -1;
    Py_DECREF(result);
    if (end) type->tp_doc = doc;
    type->tp_vectorcall = LOCKED(pointer_vectorcall);
    Py_SET_TYPE(type, &PointerMeta);
    PyType_Modified(type);
    return 0;
}

int class_add_typed(PyObject *module, const char *name, const char *doc, Item *item) {
    PyObject *package = PyUnicode_FromString("ferrule");
    PyObject *bases = PyTuple_Pack(1, PointerType ? PointerType : &PyBaseObject_Type);
    item->python = package && bases ? class_create(name, package, doc, bases, item) : NULL;
    Py_XDECREF(package);
    Py_XDECREF(bases);
    return item->python ? PyModule_AddObjectRef(module, name, (PyObject *)item->python) : -1;
}

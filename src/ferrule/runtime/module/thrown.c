/* Raises a thrown object as an instance of its exception class. See exceptions.py. */
#include "module.h"

#define ask_exceptions(function, ...) \
    python_call("ferrule.runtime.exceptions", function, __VA_ARGS__)

typedef struct Match {
    Class *record;
    void *address;
} Match;

static const FerruleException *exception_of(const Class *record) {
    return SINCE(2, record->module, record->description->exception);
}

/* A pending class does not know its bases yet, so a handler for one of those would miss it. */
static bool is_thrown(const Class *record) {
    return record->exception && !record->pending;
}

/* Each try is a rethrow, so a class is passed over when the answers so far rule it out. */
static bool may_be_closer(const Class *record, const Class *best) {
    if (record->description->base_count == 1 && base_of(record, 0)->exception)
        return base_of(record, 0) == best;
    return !best || class_distance(record, best) > 0;
}

/* Bases are listed before their subclasses, so the last match is the most derived. A host lists
 * the classes of its extensions too. */
static void find_class(const Module *module, void *held, Match *match) {
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(module->parents); i++)
        find_class((Module *)PyModule_GetDef(PyList_GET_ITEM(module->parents, i)), held, match);
    PyObject *classes = module->types[false], *each;
    for (Py_ssize_t position = 0; classes && PyDict_Next(classes, &position, NULL, &each);) {
        Class *record = ((FerruleClass *)PyLong_AsVoidPtr(each))->runtime;
        if (!record || !is_thrown(record) || !may_be_closer(record, match->record)) continue;
        void *address = exception_of(record)->catcher->find(held);
        if (address) *match = (Match){record, address};
    }
}

static void thrown_raise(const ThrownObject *thrown) {
    Match match = {0};
    find_class(thrown->module, thrown->held, &match);
    PyObject *plain = error_take();
    Item *item = match.record ? &match.record->item : NULL;
    Pointer *root =
        item ? pointer_foreign(item, match.address, (char *)match.address + item->size) : NULL;
    PyObject *error = NULL;
    if (!root) thrown->release(thrown->held);
    else if (root_own_holder(root, thrown->release, thrown->held) == 0)
        error = ask_exceptions("caught", "(OOOi)", match.record->exception, root, plain,
                               thrown->has_message);
    if (PyErr_Occurred()) report_unraisable(plain);
    Py_XDECREF(root);
    if (error) Py_SETREF(plain, error);
    PyErr_SetObject((PyObject *)Py_TYPE(plain), plain);
    Py_DECREF(plain);
}

int thrown_define(Class *record, PyObject *bases) {
    const FerruleException *exception = exception_of(record);
    record->exception = exception ? ask_exceptions("define", "(OssO)", record->item.python,
                                                   exception->builtin, exception->messages, bases)
                                  : NULL;
    return exception && !record->exception ? -1 : 0;
}

int thrown_finish(Module *module) {
    for (FerruleClass *const *each = module->description->classes; each && *each; each++) {
        const Class *record = (*each)->runtime;
        if (!is_thrown(record) || record->module != module) continue;
        PyObject *result = ask_exceptions("add_members", "(O)", record->exception);
        if (!result) return -1;
        Py_DECREF(result);
    }
    module->raise_object = thrown_raise;
    return 0;
}

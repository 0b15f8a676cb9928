/* ferrule._runtime itself, and the table through which generated modules reach it. */
#include "module.h"

#include "check/check.h"

static const FerruleApi runtime_api = {
    .abi_version = FERRULE_ABI_VERSION,
    .define_module = define_module,
    .note_exception = note_exception,
    .call_back = call_back,
    .call_held = call_held,
    .call_override = call_override,
    .subclass_destroyed = subclass_destroyed,
    .retain_callback = retain_callback,
    .release_callback = release_callback,
    .release_object = release_object,
    .describe_error = describe_error,
    .fail = c_fail,
    .note_object = note_object,
    .use_stream = use_stream,
};

/* Loading a library runs its constructors, which must not run beside another thread's call. */
static PyObject *call_in_turn(PyObject *module UNUSED, PyObject *const *args, Py_ssize_t count) {
    if (!count) return PyErr_Format(PyExc_TypeError, "_call_in_turn needs a function");
    HOLD_LOCK;
    return PyObject_Vectorcall(args[0], args + 1, count - 1, NULL);
}

static PyMethodDef functions[] = {
    {"_call_in_turn", AS_METHOD(call_in_turn), METH_FASTCALL, NULL},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "ferrule._runtime",
    .m_doc = "Ferrule's native core. Use it through the ferrule package.",
    .m_size = -1,
    .m_methods = functions,
};

static int populate(PyObject *module) {
    PyTypeObject *unnamed[] = {&Allocator, &IteratorType, &CursorType, &VariableType};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(unnamed); i++)
        if (PyType_Ready(locked_type(unnamed[i])) < 0) return -1;
    if (support_ready() < 0 || check_ready() < 0 ||
        metaclass_ready(module) < 0 ||
        items_ready(module, class_add_typed) < 0 || pins_ready() < 0 || scopes_ready(module) < 0 ||
        accounting_ready(module) < 0 || functions_ready() < 0 || callbacks_ready(module) < 0 ||
        PyModule_AddFunctions(module, locked_methods(allocator_functions)) < 0 ||
        PyModule_AddFunctions(module, locked_methods(lineage_functions)) < 0 ||
        templates_ready(module) < 0 ||
        PyModule_AddFunctions(module, locked_methods(span_functions)) < 0 ||
        PyModule_AddFunctions(module, locked_methods(layout_functions)) < 0 ||
        PyModule_AddFunctions(module, locked_methods(pickle_functions)) < 0 ||
        PyModule_AddType(module, locked_type(&IntegerHandleType)) < 0 ||
        PyModule_AddType(module, locked_type(&SpanBaseType)) < 0 ||
        PyModule_AddType(module, locked_type(&NativeFunctionType)) < 0 || native_ready() < 0 ||
        null_ready(module) < 0)
        return -1;
    PyObject *api = PyCapsule_New((void *)&runtime_api, FERRULE_API_CAPSULE, NULL);
    int result = api ? PyModule_AddObjectRef(module, "api", api) : -1;
    Py_XDECREF(api);
    return result;
}

PyMODINIT_FUNC PyInit__runtime(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (declare_free_threaded(module) < 0 || populate(module) < 0)) Py_CLEAR(module);
    return module;
}

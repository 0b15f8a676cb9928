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

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "ferrule._runtime",
    .m_doc = "Ferrule's native core. Use it through the ferrule package.",
    .m_size = -1,
};

static int populate(PyObject *module) {
    PyTypeObject *unnamed[] = {&Allocator, &IteratorType, &CursorType, &VariableType};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(unnamed); i++)
        if (PyType_Ready(unnamed[i]) < 0) return -1;
    if (support_ready() < 0 || check_ready() < 0 ||
        metaclass_ready(module) < 0 ||
        items_ready(module, class_add_typed) < 0 || pins_ready() < 0 || scopes_ready(module) < 0 ||
        accounting_ready(module) < 0 || functions_ready() < 0 || callbacks_ready(module) < 0 ||
        PyModule_AddFunctions(module, allocator_functions) < 0 ||
        PyModule_AddFunctions(module, span_functions) < 0 ||
        PyModule_AddFunctions(module, layout_functions) < 0 ||
        PyModule_AddFunctions(module, pickle_functions) < 0 ||
        PyModule_AddType(module, &IntegerHandleType) < 0 ||
        PyModule_AddType(module, &SpanBaseType) < 0 ||
        PyModule_AddType(module, &NativeFunctionType) < 0 || native_ready() < 0 ||
        null_ready(module) < 0)
        return -1;
    PyObject *api = PyCapsule_New((void *)&runtime_api, FERRULE_API_CAPSULE, NULL);
    int result = api ? PyModule_AddObjectRef(module, "api", api) : -1;
    Py_XDECREF(api);
    return result;
}

PyMODINIT_FUNC PyInit__runtime(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && populate(module) < 0) Py_CLEAR(module);
    return module;
}

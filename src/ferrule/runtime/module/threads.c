/* A thread's own structs and arrays end with it, so views of them must too. */
#include "module.h"

static void end_root(void *root) {
    root_kill(root);
    Py_DECREF(root);
}

static void end_thread(PyObject *capsule) {
    run_locked(end_root, PyCapsule_GetPointer(capsule, NULL), NULL);
}

Pointer *thread_root(void) {
    static const char key[] = "ferrule.thread_root";
    PyObject *state = PyThreadState_GetDict();
    if (!state) return (Pointer *)PyErr_NoMemory();
    PyObject *capsule = PyDict_GetItemString(state, key);
    if (capsule) return PyCapsule_GetPointer(capsule, NULL);
    Pointer *root = pointer_foreign(void_item, NULL, NULL);
    if (!root || !(capsule = PyCapsule_New(root, NULL, end_thread))) {
        Py_XDECREF(root);
        return NULL;
    }
    int result = PyDict_SetItemString(state, key, capsule);
    Py_DECREF(capsule);
    return result < 0 ? NULL : root;
}

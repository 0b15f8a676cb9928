/* Errors, text, and calls into the runtime's Python half. */
#include "support.h"

PyObject *python_call(const char *module, const char *function, const char *format, ...) {
    va_list values;
    va_start(values, format);
    PyObject *args = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *imported = args ? PyImport_ImportModule(module) : NULL;
    PyObject *callable = imported ? PyObject_GetAttrString(imported, function) : NULL;
    PyObject *result = callable ? PyObject_CallObject(callable, args) : NULL;
    Py_XDECREF(callable);
    Py_XDECREF(imported);
    Py_XDECREF(args);
    return result;
}

PyObject *raise_ferrule(const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    PyObject *message = PyUnicode_FromFormatV(format, values);
    va_end(values);
    if (message) error_give(python_call("ferrule.errors", name, "(N)", message));
    return NULL;
}

PyObject *error_take(void) {
#if PY_VERSION_HEX >= 0x030C0000
    return PyErr_GetRaisedException();
#else
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    if (!type) return NULL;
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(traceback);
    Py_DECREF(type);
    return error;
#endif
}

void error_give(PyObject *error) {
    if (error) PyErr_Restore(Py_NewRef(Py_TYPE(error)), error, PyException_GetTraceback(error));
}

/* Text of 8 to 64 bytes is read a word at a time. Python is as quick with the rest. */
ALWAYS_INLINE bool is_short_ascii(const char *text, Py_ssize_t size) {
    uint64_t word, seen;
    if (size < 8 || size > 64) return false;
    memcpy(&seen, text + size - 8, 8);
    for (const char *last = text + size - 8; text < last; text += 8) {
        memcpy(&word, text, 8);
        seen |= word;
    }
    return !(seen & 0x8080808080808080);
}

PyObject *text_decode(const char *text, Py_ssize_t size) {
    if (!is_short_ascii(text, size)) return PyUnicode_DecodeUTF8(text, size, "surrogateescape");
    PyObject *result = PyUnicode_New(size, 127);
    if (LIKELY(result)) memcpy(ascii_data(result), text, size);
    return result;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

PyObject *kept_ints[KEPT_INTS];

int support_ready(void) {
    for (int i = 0; i < KEPT_INTS; i++)
        if (!(kept_ints[i] = PyLong_FromLong(LOWEST_KEPT_INT + i))) return -1;
    return lock_ready();
}

const char *last_name(const char *dotted) {
    const char *dot = strrchr(dotted, '.');
    return dot ? dot + 1 : dotted;
}

const char *type_name(PyObject *object) {
    return object == Py_None ? "None" : Py_TYPE(object)->tp_name;
}

#if !KNOWN_CPYTHON
/* A token resets its variable only in the context that made it. So the identity is a cell that
 * holds one, and a context that finds another's cell makes its own. */
int context_identity(PyObject **identity) {
    static PyObject *variable;
    PyObject *cell;
    if (!variable && !(variable = PyContextVar_New("ferrule.context", NULL))) return -1;
    if (PyContextVar_Get(variable, NULL, &cell) < 0) return -1;
    if (!cell || !PyCell_GET(cell) || PyContextVar_Reset(variable, PyCell_GET(cell)) < 0) {
        PyErr_Clear();
        Py_XSETREF(cell, PyCell_New(NULL));
    }
    PyObject *token = cell ? PyContextVar_Set(variable, cell) : NULL;
    if (token) PyCell_Set(*identity = cell, token);
    Py_XDECREF(token);
    Py_XDECREF(cell);
    return token ? 0 : -1;
}
#endif

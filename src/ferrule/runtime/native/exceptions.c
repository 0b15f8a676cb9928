/* C++ exceptions as Python ones, and the text of a Python exception for C++. */
#include "private.h"

static __thread struct Thrown {
    FerruleThrown kind;
    int code;
    char *message;
    PyObject *python;
    ThrownObject object;
} thrown;

void note_exception(FerruleThrown kind, const char *message, int code, PyObject *python) {
    Visit visit;
    if (thrown.object.held) thrown.object.release(thrown.object.held);
    free(thrown.message);
    thrown = (struct Thrown){kind, code, .message = message ? strdup(message) : NULL};
    if (!python || !visit_begin(&visit)) return;
    thrown.python = Py_NewRef(python);
    visit_end(&visit);
}

void note_object(FerruleModule *module, void *held, void (*release)(void *), int has_message) {
    thrown.object = (ThrownObject){module->runtime, held, release, has_message};
}

char *describe_error(PyObject *error) {
    Visit visit;
    if (!error || !visit_begin(&visit)) return NULL;
    PyObject *text = PyUnicode_FromFormat("%s: %S", Py_TYPE(error)->tp_name, error);
    const char *encoded = text ? PyUnicode_AsUTF8(text) : NULL;
    char *copy = strdup(encoded ? encoded : Py_TYPE(error)->tp_name);
    PyErr_Clear();
    Py_XDECREF(text);
    visit_end(&visit);
    return copy;
}

static PyObject *exception_for(FerruleThrown kind) {
    switch (kind) {
    case FERRULE_THREW_MEMORY: return PyExc_MemoryError;
    case FERRULE_THREW_VALUE: return PyExc_ValueError;
    case FERRULE_THREW_INDEX: return PyExc_IndexError;
    case FERRULE_THREW_OVERFLOW: return PyExc_OverflowError;
    case FERRULE_THREW_ARITHMETIC: return PyExc_ArithmeticError;
    case FERRULE_THREW_TYPE: return PyExc_TypeError;
    case FERRULE_THREW_OS: return PyExc_OSError;
    case FERRULE_THREW_ASSERTION: return PyExc_AssertionError;
    default: return PyExc_RuntimeError;
    }
}

void native_raise(void) {
    struct Thrown caught = thrown;
    thrown = (struct Thrown){0};
    const char *text = caught.message ? caught.message : "a C++ exception of unknown type";
    PyObject *message = caught.python ? NULL : text_decode(text, strlen(text));
    free(caught.message);
    if (!message) error_give(caught.python);
    else if (caught.kind == FERRULE_THREW_OS)
        error_give(PyObject_CallFunction(PyExc_OSError, "iO", caught.code, message));
    else PyErr_SetObject(exception_for(caught.kind), message);
    Py_XDECREF(message);
    const ThrownObject *object = &caught.object;
    if (object->held && object->module->raise_object) object->module->raise_object(object);
    else if (object->held) object->release(object->held);
}

/* Python files for `std::istream` and `std::ostream`. See streams.py and streams.hpp. */
#include "private.h"

typedef struct Stream {
    const FerruleStream *operations;
    Module *module;
    PyObject *adapter;
    void *native;
} Stream;

bool is_stream(const FerruleType *type, PyObject *object) {
    if (!(type->flags & FERRULE_TAKES_STREAM) || is_pointer(object)) return false;
    const FerruleStream *operations = type->detail;
    return (!operations->reads || PyObject_HasAttrString(object, "read")) &&
           (!operations->writes || PyObject_HasAttrString(object, "write"));
}

static long long run_action(PyObject *adapter, FerruleStreamAction action, char *data,
                            long long count) {
    static const char *const names[] = {"read",    "write",   "flush",        "settle",
                                        "seek_to", "seek_by", "seek_from_end"};
    PyObject *answer = action == FERRULE_STREAM_WRITE
                           ? PyObject_CallMethod(adapter, names[action], "y#", data, (Py_ssize_t)count)
                           : PyObject_CallMethod(adapter, names[action], "L", count);
    if (!answer) return -1;
    long long result = action == FERRULE_STREAM_READ ? PyBytes_Size(answer) : PyLong_AsLongLong(answer);
    if (action == FERRULE_STREAM_READ && result > count)
        result = fail_with(PyExc_ValueError, "read() gave more than it was asked for");
    else if (action == FERRULE_STREAM_READ && result > 0)
        memcpy(data, PyBytes_AsString(answer), result);
    Py_DECREF(answer);
    return result;
}

long long use_stream(PyObject *adapter, FerruleStreamAction action, char *data, long long count) {
    Visit visit;
    if (!visit_begin(&visit)) return -1;
    long long result = run_action(adapter, action, data, count);
    if (PyErr_Occurred()) visit_carry_error(&visit, adapter);
    visit_end(&visit);
    return result;
}

static void destroy(void *argument) {
    Stream *stream = argument;
    stream->operations->destroy(stream->native);
    module_count_callbacks(stream->module, -1);
    Py_DECREF(stream->adapter);
    PyMem_Free(stream);
}

static void free_stream(PyObject *capsule) {
    run_locked(destroy, PyCapsule_GetPointer(capsule, NULL), NULL);
}

/* `model` says which stream to make. It counts as a callback, since any call may then use it. */
static PyObject *make_stream(PyObject *model, PyObject *adapter) {
    Stream *stream = PyMem_Malloc(sizeof *stream);
    if (!stream) return PyErr_NoMemory();
    *stream = *(Stream *)PyBytes_AsString(model);
    if (!(stream->native = stream->operations->create(adapter))) {
        PyMem_Free(stream);
        return PyErr_NoMemory();
    }
    stream->adapter = Py_NewRef(adapter);
    module_count_callbacks(stream->module, 1);
    return PyCapsule_New(stream, NULL, free_stream);
}

/* The call holds the loan, so this runs when it ends. */
static void end_loan(PyObject *loan) {
    PyObject *interrupted = error_take(), *pair = PyCapsule_GetPointer(loan, NULL);
    const Stream *stream = PyCapsule_GetPointer(PyTuple_GET_ITEM(pair, 1), NULL);
    stream->operations->settle(stream->native);
    Py_DECREF(pair);
    error_give(interrupted);
}

int stream_pass(Call *call, const FerruleType *type, PyObject *file, void **address) {
    static PyMethodDef maker = {"make_stream", make_stream, METH_O, NULL};
    Stream wanted = {.operations = type->detail, .module = call->prepared->module};
    PyObject *model = PyBytes_FromStringAndSize((char *)&wanted, sizeof wanted);
    PyObject *capsule =
        !model ? NULL
               : python_call("ferrule.runtime.streams", "stream_for", "(ONNi)", file,
                             PyLong_FromVoidPtr(type->detail),
                             PyCFunction_New(locked_method(&maker), model),
                             !(call->flags & FERRULE_TRANSIENT));
    Py_XDECREF(model);
    PyObject *pair = capsule ? Py_BuildValue("(ON)", file, capsule) : NULL;
    if (call_hold_new(call, pair) < 0) return -1; /* what a result or a Keeps rule pins */
    *address = ((Stream *)PyCapsule_GetPointer(capsule, NULL))->native;
    PyObject *loan = PyCapsule_New(pair, NULL, end_loan);
    if (loan) Py_INCREF(pair);
    if (call_hold_new(call, loan) < 0) return -1;
    call->held[call->held_count - 1].parameter = FERRULE_NONE; /* so that nothing pins it */
    return 0;
}

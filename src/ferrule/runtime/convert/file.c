/* Python files for `FILE *`. files.py says how the two stay in step. */
#include "private.h"

#define ask_files(function, ...) python_call("ferrule.runtime.files", function, __VA_ARGS__)

static int discard(PyObject *result) {
    Py_XDECREF(result);
    return result ? 0 : -1;
}

bool is_file(PyObject *object) {
    PyObject *answer = ask_files("is_file", "(O)", object);
    bool result = answer == Py_True;
    if (discard(answer) < 0) PyErr_Clear();
    return result;
}

static PyObject *close_stream(PyObject *self UNUSED, PyObject *stream) {
    fclose((FILE *)((Pointer *)stream)->at);
    Py_RETURN_NONE;
}

/* With a deallocator, as if Python had made it, so that a Consumes rule can take it. */
static PyObject *own_stream(FILE *stream) {
    static PyMethodDef closer = {"close_stream", close_stream, METH_O, NULL};
    PyObject *deallocator = PyCFunction_New(&closer, NULL);
    Pointer *root = deallocator ? pointer_foreign(void_item, stream, UNBOUNDED) : NULL;
    if (root && root_details(root)) {
        root->details->deallocator = deallocator;
        root_count(root);
        return (PyObject *)root;
    }
    Py_XDECREF(deallocator);
    Py_XDECREF(root);
    fclose(stream);
    return NULL;
}

static PyObject *open_stream(PyObject *self UNUSED, PyObject *args) {
    int descriptor, buffered;
    const char *mode;
    if (!PyArg_ParseTuple(args, "isp", &descriptor, &mode, &buffered)) return NULL;
    int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *stream = own < 0 ? NULL : fdopen(own, mode);
    if (!stream) {
        PyErr_SetFromErrno(PyExc_OSError);
        if (own >= 0) close(own);
        return NULL;
    }
    if (!buffered) setvbuf(stream, NULL, _IONBF, 0);
    return own_stream(stream);
}

/* The call holds the loan, so this runs when it ends. */
static void end_loan(PyObject *loan) {
    PyObject *interrupted = error_take(), *pair = PyCapsule_GetPointer(loan, NULL);
    PyObject *file = PyTuple_GET_ITEM(pair, 0);
    Pointer *stream = (Pointer *)PyTuple_GET_ITEM(pair, 1);
    if (!is_closed(stream)) fflush((FILE *)stream->at);
    if (discard(ask_files("take_back", "(O)", file)) < 0) report_unraisable(file);
    Py_DECREF(pair);
    error_give(interrupted);
}

static int lend(Call *call, PyObject *file, Pointer *stream) {
    fflush((FILE *)stream->at);
    clearerr((FILE *)stream->at);
    if (discard(ask_files("hand_over", "(O)", file)) < 0) return -1;
    if (!call->prepared) return 0;
    call->objects[call->parameter] = (PyObject *)stream; /* what a Consumes rule takes */
    PyObject *pair = PyTuple_Pack(2, file, stream);
    PyObject *loan = pair ? PyCapsule_New(pair, NULL, end_loan) : NULL;
    if (!loan) Py_XDECREF(pair);
    if (call_hold_new(call, loan) < 0) return -1;
    call->held[call->held_count - 1].parameter = FERRULE_NONE; /* so that nothing pins it */
    return 0;
}

int file_pass(Call *call, PyObject *file, void **address) {
    static PyMethodDef opener = {"open_stream", open_stream, METH_VARARGS, NULL};
    Pointer *stream = (Pointer *)ask_files("stream_for", "(ONi)", file,
                                           PyCFunction_New(&opener, NULL),
                                           !(call->flags & FERRULE_TRANSIENT));
    if (!stream) return -1;
    *address = stream->at;
    int result = call_hold_root(call, stream) < 0 ? -1 : lend(call, file, stream);
    Py_DECREF(stream);
    return result;
}

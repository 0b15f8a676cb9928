/* Python files for `FILE *`. files.py says how the two stay in step. */
#include "private.h"

#include <sys/stat.h>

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

/* With no Consumes rule, only its descriptor shows that the library has called fclose(). */
typedef struct Descriptor {
    int number;
    struct stat file;
} Descriptor;

static Table latest_users; /* for each number plus one, the Descriptor that had it last */

static bool is_still_open(PyObject *note) {
    const Descriptor *own = (Descriptor *)PyByteArray_AS_STRING(note);
    struct stat now;
    return table_get(&latest_users, (void *)(own->number + 1L)) == own &&
           fstat(own->number, &now) == 0 && now.st_dev == own->file.st_dev &&
           now.st_ino == own->file.st_ino;
}

static PyObject *close_stream(PyObject *note, PyObject *stream) {
    if (is_still_open(note)) fclose((FILE *)((Pointer *)stream)->at);
    Py_RETURN_NONE;
}

static bool has_ended(Pointer *stream) {
    if (is_closed(stream)) return true;
    PyObject *closer = stream->details->deallocator; /* Python can reach it through a field */
    if (!closer || !PyCFunction_Check(closer) ||
        PyCFunction_GET_FUNCTION(closer) != LOCKED(close_stream) ||
        is_still_open(PyCFunction_GET_SELF(closer)))
        return false;
    root_abandon(stream, true);
    root_kill(stream);
    return true;
}

static PyObject *closer_of(FILE *stream) {
    static PyMethodDef closer = {"close_stream", close_stream, METH_O, NULL};
    PyObject *note = PyByteArray_FromStringAndSize(NULL, sizeof(Descriptor));
    if (!note) return NULL;
    Descriptor *own = (Descriptor *)PyByteArray_AS_STRING(note);
    own->number = fileno(stream);
    if (fstat(own->number, &own->file) < 0) PyErr_SetFromErrno(PyExc_OSError);
    bool noted = !PyErr_Occurred() && table_set(&latest_users, (void *)(own->number + 1L), own) == 0;
    Py_SETREF(note, noted ? PyCFunction_New(locked_method(&closer), note) : NULL);
    return note;
}

/* With a deallocator, as if Python had made it, so that a Consumes rule can take it. */
static PyObject *own_stream(FILE *stream) {
    PyObject *deallocator = closer_of(stream);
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
    if (!has_ended(stream)) fflush((FILE *)stream->at);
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
                                           PyCFunction_New(locked_method(&opener), NULL),
                                           !(call->flags & FERRULE_TRANSIENT));
    if (!stream) return -1;
    if (has_ended(stream)) { /* it was kept from an earlier call, so now there will be a new one */
        Py_DECREF(stream);
        return file_pass(call, file, address);
    }
    *address = stream->at;
    int result = call_hold_root(call, stream) < 0 ? -1 : lend(call, file, stream);
    Py_DECREF(stream);
    return result;
}

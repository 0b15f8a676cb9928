/* What becomes of a Python exception that cannot be raised where it happened. Of several, one call
 * can raise only the first, but Ctrl-C is never dropped. */
#include "private.h"

static bool is_interrupt(PyObject *error) {
    return PyErr_GivenExceptionMatches(error, PyExc_KeyboardInterrupt);
}

static void say_still_running(void) {
    PySys_WriteStderr(
        "KeyboardInterrupt will be raised when the native call returns, but the library goes on "
        "calling back. An OnError rule gives the result that tells it to stop. Ctrl-\\ ends the "
        "process.\n");
}

void frame_check_patience(Frame *frame) {
    if (!frame->patient_until || seconds_now() < frame->patient_until) return;
    frame->patient_until = 0;
    say_still_running();
}

/* Steals `error`. */
static void carry(Frame *frame, PyObject *error) {
    PyObject *first = frame->error;
    if (is_interrupt(error) && !(first && is_interrupt(first))) {
        if (first) PyException_SetContext(error, first);
        frame->error = error;
        frame->patient_until = seconds_now() + 0.5;
        frame->unusual = true;
    } else if (!first) {
        frame->error = error;
    } else {
        if (is_interrupt(error) && error != first) {
            frame->patient_until = 0;
            say_still_running();
        }
        Py_DECREF(error); /* most likely a consequence of the first */
    }
}

/* A Ctrl-C that no call could take. The main thread raises it once it is outside callbacks. */
static PyObject *_Atomic owed;
__thread int unawaited_visits __attribute__((tls_model("initial-exec")));

static int raise_owed(void *unused UNUSED) {
    if (!owed || unawaited_visits) return 0;
    error_give(owed);
    owed = NULL;
    return -1;
}

void remind_of_interrupt(void) {
    if (owed) Py_AddPendingCall(raise_owed, NULL);
}

void report_unraisable(PyObject *culprit) {
    if (!PyErr_ExceptionMatches(PyExc_KeyboardInterrupt) || !is_main_thread() ||
        !Py_IsInitialized())
        return PyErr_WriteUnraisable(culprit);
    PyObject *error = error_take(), *earlier = owed;
    owed = NULL;
    if (earlier) say_still_running();
    Py_XDECREF(earlier);
    owed = error;
    remind_of_interrupt();
}

void visit_carry_error(Visit *visit, PyObject *culprit) {
    if (visit->frame) carry(visit->frame, error_take());
    else report_unraisable(culprit);
}

PyObject *visit_throw_error(Visit *visit, Module *module) {
    /* What runs while Python takes itself apart is destructors, which may not throw. */
    if (!Py_IsInitialized()) return visit_carry_error(visit, NULL), NULL;
    PyObject *error = error_take();
    /* C++ may catch it and carry on. */
    if (visit->frame && is_interrupt(error)) carry(visit->frame, Py_NewRef(error));
    unwinding_begin(module, error);
    return error;
}

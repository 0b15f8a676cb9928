/* What only the files of this folder share. */
#pragma once
#include "callback.h"

struct FerruleCallback {
    PyObject_HEAD
    PyObject *callable; /* NULL once it is released */
    Prepared *prepared;
    Slot *slot;        /* NULL for a std::function */
    PyObject *key;     /* in `prepared->callbacks` */
    PyObject *results; /* what it returned pointers into */
    Py_ssize_t copies; /* native ones, which share one reference */
    bool permanent;    /* holds a reference to itself */
    bool transient;    /* its slot may be used again */
};

/* ---- callback.c ---- */
void stop_lingering(void *prepared);

/* ---- slots.c ---- */
PyObject *callable_key(const Prepared *prepared, PyObject *callable);
Slot *slot_take(const FerruleCallbackType *type, Prepared *prepared, PyObject *callable,
                bool transient);
void slot_release(Slot *slot, PyObject *callable, bool transient); /* keeps any exception */

/* ---- arguments.c ---- */
/* After the callback has returned, or raised: then it keeps that exception, and gives 0. */
int argument_end(const Prepared *prepared, int index, PyObject *object);
/* The text that a FERRULE_FORMAT parameter makes of its arguments. */
PyObject *argument_formatted(const FerruleSignature *signature, int index, FerruleValue *values);

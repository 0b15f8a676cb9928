/* What only the files of this folder share. */
#pragma once
#include "native.h"

/* A native call in flight, which takes the exceptions of the callbacks that run beneath it. */
typedef struct Frame {
    PyObject *error;
    PyThreadState *thread; /* what it gave up with the GIL */
} Frame;

extern struct Queued *_Atomic queued_actions;

/* ---- run.c ---- */
extern __thread Frame *current_frame __attribute__((tls_model("initial-exec")));

/* What only the files of this folder share. */
#pragma once
#include "native.h"

/* A native call in flight, which takes the exceptions of the callbacks that run beneath it. */
typedef struct Frame {
    PyObject *error;
    PyThreadState *thread; /* what it gave up with the GIL */
    sigjmp_buf *exit;      /* where a NoReturn callback leaves it, or NULL */
    const char *left_by;   /* the type of that callback */
    bool unusual;          /* a visit must see to the two below, or to a pending exception */
    JumpWatch *watch;      /* set while its native code runs, if Python frames lie between calls */
    double patient_until;  /* after Ctrl-C, when to say why the call goes on; otherwise 0 */
} Frame;

extern struct Queued *_Atomic queued_actions;

/* ---- run.c ---- */
extern __thread Frame *current_frame __attribute__((tls_model("initial-exec")));

/* ---- stacks.c ---- */
extern __thread Stack *own_stack __attribute__((tls_model("initial-exec"))); /* starts as NULL */
Stack *stack_register(void);

/* ---- carried.c ---- */
/* How many this thread is in that have no Frame. */
extern __thread int unawaited_visits __attribute__((tls_model("initial-exec")));
void frame_check_patience(Frame *frame);
void remind_of_interrupt(void);

/* ---- fatal.c ---- */
/* While C++ holds `error`, std::terminate prints its traceback. */
void unwinding_begin(Module *module, PyObject *error);
void unwinding_end(PyObject *object); /* takes any object */
void stop_before_jump(void *frame);
_Noreturn void stop_after_jump(void);

/* ---- c_guard.c ---- */
/* Where c_fail() jumps to. There is none while Python runs, whose frames a jump must not cross. */
typedef struct Landing {
    sigjmp_buf place;
} Landing;

extern __thread Landing *current_landing __attribute__((tls_model("initial-exec")));

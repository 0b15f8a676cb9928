/* The runtime's lock, which does the GIL's job on free-threaded Python. With a GIL, all of this
 * compiles to nothing.
 *
 * It is one of CPython's critical sections, so like the GIL it can be entered again, and is given
 * up while its thread blocks, or is between PyEval_SaveThread() and PyEval_RestoreThread(). */
#pragma once

#ifdef Py_GIL_DISABLED

enum { FREE_THREADED = true };

/* One entry into the lock. It stays where it is until lock_leave(). */
typedef struct Lock {
    PyCriticalSection section;
    PyMutex decoy;
    enum { LOCK_OUTERMOST, LOCK_NESTED, LOCK_IN_NATIVE_CALL } kind;
} Lock;

/* ---- lock.c ---- */
void lock_enter(Lock *lock);
bool lock_enter_within(Lock *lock, int milliseconds);
void lock_leave(Lock *lock);
/* For freeing, which Python does anywhere, and so must not wait for a native call. If the lock does
 * not come soon, the thread that has it runs `action` later. `kept` (or NULL) lives until then. */
void run_locked(void (*action)(void *), void *argument, PyObject *kept);
/* Around a native call that takes its turn: the thread keeps the lock but leaves Python, whose
 * cycle collector would otherwise stop every thread until the call returned. */
PyThreadState *native_turn_begin(void);
void native_turn_end(PyThreadState *thread);
void native_turns_stay_in_python(void); /* from now on */
/* Calls the user's Python code without the lock. */
PyObject *call_unlocked(vectorcallfunc call, PyObject *callable, PyObject *const *args,
                        size_t count, PyObject *names);
/* For an object found through a pointer that is no reference: false if it has lost its last one.
 * Otherwise it lasts until Python code runs. It must have been through allow_weak_pointers(). */
bool is_alive(void *object);
int lock_ready(void);

/* ---- entries.c ---- */
/* A function that calls `function` under the lock: always the same one. */
#define LOCKED(function) ((__typeof__(&*(function)))locked_entry((void *)(function)))
void *locked_entry(void *function);
PyMethodDef *locked_method(PyMethodDef *method); /* changes it in place */
PyMethodDef *locked_methods(PyMethodDef *methods);
/* Locks its methods, attributes and operators, but nothing that frees or traverses an object. */
PyTypeObject *locked_type(PyTypeObject *type);

/* Until the end of the block. */
#define HOLD_LOCK                                        \
    Lock held_lock __attribute__((cleanup(lock_leave))); \
    lock_enter(&held_lock)

#else

enum { FREE_THREADED = false };

typedef struct Lock {
} Lock;

#define lock_enter(lock) ((void)(lock))
#define lock_enter_within(lock, milliseconds) ((void)(lock), true)
#define lock_leave(lock) ((void)(lock))
#define run_locked(action, argument, kept) (action)(argument)
#define native_turn_begin() NULL
#define native_turn_end(thread) ((void)(thread))
#define native_turns_stay_in_python() ((void)0)
#define call_unlocked(call, ...) (call)(__VA_ARGS__)
#define is_alive(object) (Py_REFCNT(object) > 0)
#define lock_ready() 0
#define LOCKED(function) (function)
#define locked_method(method) (method)
#define locked_methods(methods) (methods)
#define locked_type(type) (type)
#define HOLD_LOCK ((void)0)

#endif

/* run_locked() for a tp_dealloc. The collector must not meet the object while it waits. */
#define dealloc_locked(action, object) \
    (FREE_THREADED ? PyObject_GC_UnTrack(object) : (void)0, \
     run_locked(action, object, (PyObject *)Py_TYPE(object)))

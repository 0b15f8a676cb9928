/* The lock of a free-threaded build. See lock.h. */
#include "support.h"

#ifdef Py_GIL_DISABLED

static PyMutex usual_mutex;

/* A finalizing Python stops the other threads for good, and one may have been handed the mutex. */
static PyMutex *mutex(void) {
    static PyMutex last_mutex;
    return UNLIKELY(Py_IsFinalizing()) ? &last_mutex : &usual_mutex;
}

/* In a native call's turn, this thread has the mutex though none of its sections names it. */
static __thread bool has_turn __attribute__((tls_model("initial-exec")));

static atomic_int reasons_to_stay;

static bool is_in_own_section(void) {
    PyMutex **held = innermost_mutex();
    return held && *held == mutex();
}

/* ---- What waits for the lock's next holder ---- */

static struct Postponed {
    struct Postponed *next;
    void (*action)(void *);
    void *argument;
    PyObject *kept;
} *_Atomic postponed;

/* The references that is_alive() took for this thread. */
static __thread struct Found {
    PyObject **objects;
    size_t count, size;
} found __attribute__((tls_model("initial-exec")));

static void run_postponed(void) {
    struct Postponed *oldest = NULL, *each = atomic_exchange(&postponed, NULL), *next;
    for (; each; each = next) next = each->next, each->next = oldest, oldest = each;
    for (each = oldest; each; each = next) {
        next = each->next;
        each->action(each->argument);
        Py_XDECREF(each->kept);
        free(each);
    }
}

static void catch_up(void) {
    if (LIKELY(!found.count && !postponed)) return;
    PyObject *interrupted = error_take();
    run_postponed();
    while (found.count) Py_DECREF(found.objects[--found.count]);
    free(found.objects);
    found = (struct Found){0};
    error_give(interrupted);
}

bool is_alive(void *object) {
    if (!try_new_reference(object)) return false;
    if (found.count == found.size) {
        PyObject **larger = realloc(found.objects, (2 * found.size + 16) * sizeof *larger);
        if (!larger) return true; /* it lives for good */
        found.objects = larger;
        found.size = 2 * found.size + 16;
    }
    found.objects[found.count++] = object;
    return true;
}

/* ---- Entering and leaving ---- */

/* Begins a section on the mutex, which this thread has locked already. */
static void adopt(Lock *lock) {
    lock->decoy = (PyMutex){0};
    PyCriticalSection_BeginMutex(&lock->section, &lock->decoy);
    *innermost_mutex() = mutex();
}

static bool try_enter(Lock *lock) {
    if (!mutex_try_lock(mutex())) return false;
    lock->kind = LOCK_OUTERMOST;
    adopt(lock);
    return true;
}

void lock_enter(Lock *lock) {
    if (UNLIKELY(has_turn)) {
        has_turn = false;
        lock->kind = LOCK_IN_NATIVE_CALL;
        adopt(lock);
    } else if (is_in_own_section()) {
        lock->kind = LOCK_NESTED;
    } else {
        int error_number = errno;
        lock->kind = LOCK_OUTERMOST;
        PyCriticalSection_BeginMutex(&lock->section, mutex());
        catch_up();
        errno = error_number;
    }
}

/* CPython's mutex has no wait with a time limit. */
bool lock_enter_within(Lock *lock, int milliseconds) {
    enum { YIELDS = 40, NAP_MICROSECONDS = 100 };
    if (!KNOWN_SECTIONS || has_turn || is_in_own_section()) return lock_enter(lock), true;
    double deadline = 0;
    for (int tries = 0; !try_enter(lock); tries++) {
        if (!tries) deadline = seconds_now() + milliseconds * 1e-3;
        if (seconds_now() >= deadline) return false;
        PyThreadState *thread = PyEval_SaveThread();
        if (tries < YIELDS) sched_yield();
        else usleep(NAP_MICROSECONDS);
        PyEval_RestoreThread(thread);
    }
    catch_up();
    return true;
}

void lock_leave(Lock *lock) {
    if (lock->kind == LOCK_NESTED) return;
    int error_number = errno;
    if (lock->kind == LOCK_IN_NATIVE_CALL) {
        *innermost_mutex() = &lock->decoy;
        PyCriticalSection_End(&lock->section);
        has_turn = true;
    } else {
        do {
            catch_up();
            PyCriticalSection_End(&lock->section);
        } while (UNLIKELY(postponed) && try_enter(lock));
    }
    errno = error_number;
}

void run_locked(void (*action)(void *), void *argument, PyObject *kept) {
    enum { PATIENCE_MILLISECONDS = 5 }; /* once: what comes after that joins the queue at once */
    Lock lock;
    if (UNLIKELY(!lock_enter_within(&lock, postponed ? 0 : PATIENCE_MILLISECONDS))) {
        struct Postponed *self = malloc(sizeof *self), *first = postponed;
        if (self) {
            *self = (struct Postponed){NULL, action, argument, Py_XNewRef(kept)};
            do self->next = first;
            while (!atomic_compare_exchange_weak(&postponed, &first, self));
            if (try_enter(&lock)) lock_leave(&lock); /* its holder may have left just before */
            return;
        }
        lock_enter(&lock);
    }
    action(argument);
    lock_leave(&lock);
}

/* ---- Leaving Python with the lock, and running Python without it ---- */

/* CPython neither unlocks nor locks again a section that names no mutex. */
PyThreadState *native_turn_begin(void) {
    if (UNLIKELY(reasons_to_stay) || !KNOWN_SECTIONS || !is_in_own_section()) return NULL;
    *innermost_mutex() = NULL;
    has_turn = true;
    return PyEval_SaveThread();
}

void native_turn_end(PyThreadState *thread) {
    if (!thread) return;
    int error_number = errno;
    PyEval_RestoreThread(thread);
    has_turn = false;
    *innermost_mutex() = mutex();
    errno = error_number;
}

void native_turns_stay_in_python(void) {
    reasons_to_stay++;
}

PyObject *call_unlocked(vectorcallfunc call, PyObject *callable, PyObject *const *args,
                        size_t count, PyObject *names) {
    if (!KNOWN_SECTIONS || !is_in_own_section()) return call(callable, args, count, names);
    catch_up();
    PyMutex **held = innermost_mutex();
    *held = NULL;
    PyMutex_Unlock(mutex());
    PyObject *result = call(callable, args, count, names);
    PyMutex_Lock(mutex());
    *held = mutex();
    catch_up();
    return result;
}

/* ---- fork ---- */

/* As with a GIL, a child never starts in the middle of a call's turn. This waits for the call in
 * flight, and os.fork() itself for any that starts later, since that one stays in Python. */
static PyObject *before_fork(PyObject *self UNUSED, PyObject *unused UNUSED) {
    reasons_to_stay++;
    HOLD_LOCK;
    Py_RETURN_NONE;
}

static PyObject *after_fork(PyObject *self UNUSED, PyObject *unused UNUSED) {
    reasons_to_stay--;
    Py_RETURN_NONE;
}

/* A thread that the child does not have may have been handed the mutex, or be waiting for it. */
static void reset_in_child(void) {
    usual_mutex = (PyMutex){0};
    if (has_turn || is_in_section_on(&usual_mutex)) PyMutex_Lock(&usual_mutex);
}

int lock_ready(void) {
    static PyMethodDef before = {"before_fork", before_fork, METH_NOARGS, NULL};
    static PyMethodDef after = {"after_fork", after_fork, METH_NOARGS, NULL};
    pthread_atfork(NULL, NULL, reset_in_child);
    PyObject *hooks = Py_BuildValue("{sNsNsN}", "before", PyCFunction_New(&before, NULL),
                                    "after_in_parent", PyCFunction_New(&after, NULL),
                                    "after_in_child", PyCFunction_New(&after, NULL));
    PyObject *os = hooks ? PyImport_ImportModule("os") : NULL;
    PyObject *function = os ? PyObject_GetAttrString(os, "register_at_fork") : NULL;
    PyObject *result = function ? PyObject_VectorcallDict(function, NULL, 0, hooks) : NULL;
    Py_XDECREF(result);
    Py_XDECREF(function);
    Py_XDECREF(os);
    Py_XDECREF(hooks);
    return result ? 0 : -1;
}

#endif

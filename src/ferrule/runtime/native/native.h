/* Crossing between Python and native code: the GIL, threads, exceptions and exit. */
#pragma once
#include "support/support.h"

typedef struct Module Module;

/* What C++ threw, kept alive. See FerruleApi.note_object. */
typedef struct ThrownObject {
    Module *module;
    void *held;
    void (*release)(void *held);
    bool has_message;
} ThrownObject;

struct Module {
    PyModuleDef definition;
    FerruleModule *description;
    PyObject *name;
    PyObject *python;          /* the module object that was filled first */
    PyObject *types[2];        /* its classes, then its enums, by key: see module/lineage.c */
    PyObject *contents;        /* its attributes, for when it is imported again */
    PyObject *parents;         /* a list of the modules that it inherits */
    Py_ssize_t live_callbacks; /* in its whole family */
    Module *relative;          /* the next in a ring of the modules that inheritance connects */
    void *library;             /* for dlsym */
    const FerruleNeed **lacking; /* what a shipped module has loaded without; usually NULL */
    /* Replaces the current exception, if the object's class is an exception class. Releases it. */
    void (*raise_object)(const ThrownObject *thrown);
};

/* Reads a member that abi.h gained in `version`: zero if the module that holds it is older. A hot
 * path reads a copy, made when its Prepared, Class or Field is set up. */
#define SINCE(version, module, member) \
    ((module)->description->abi_version >= (version) ? (member) : (__typeof__(member))0)

typedef enum Outcome {
    NATIVE_RETURNED,
    NATIVE_THREW = -1,           /* there is no result */
    NATIVE_CALLBACK_FAILED = -2, /* there is a result, and an exception */
} Outcome;

/* Python, entered from native code on any thread. */
typedef struct Visit {
    bool resumes; /* the thread of the call in flight, so `state` is not used */
    bool usual;   /* it resumes, and has nothing else to see to */
    PyGILState_STATE state;
    Lock lock;
    struct Frame *frame;
    struct Landing *landing;
    PyObject *interrupted;
    void *watch; /* what the watcher paused */
    int error_number, *error_place; /* errno, which Python must not change */
} Visit;

/* A thread's stack, and the pointers into it that callbacks have kept. */
typedef struct Stack {
    char *low, *high;
    int calls;         /* in flight on this thread */
    PyObject *lent;    /* a list, or NULL */
    char *lowest_lent; /* NULL when there is none */
    Py_ssize_t next_sweep;
    void (*close_below)(struct Stack *stack, const char *ceiling); /* as a call returns */
    atomic_bool taken;
    struct Stack *next;
} Stack;

/* How `ferrule check` sees the crossings. Every call then takes the general path. */
struct Call;
struct Class;
struct Prepared;
typedef struct Watcher {
    /* These three stand in for native_run(), or for the guard. `call` may be NULL. */
    Outcome (*run)(struct Prepared *prepared, struct Call *call, FerruleInvoke invoke,
                   FerruleValue *values, int count);
    Outcome (*operate)(struct Class *record, FerruleInvoke operation, FerruleValue *values);
    int (*allocate_object)(struct Class *record, FerruleInvoke allocate, FerruleValue *memory);
    void (*returned)(struct Call *call, PyObject *result);
    void *(*allocate)(size_t size, size_t alignment, bool is_terminated); /* zeros, or NULL */
    void *(*pause)(void); /* for a visit */
    void (*resume)(void *paused);
    void (*called_released)(const Slot *slot); /* from any thread; NULL for a std::function */
} Watcher;

/* ---- visit.c ---- */
bool visit_begin(Visit *visit); /* false when Python is shutting down */
void visit_end(Visit *visit);
/* From any thread, with or without the GIL. On a library's own thread these are queued. */
void run_with_python(void (*action)(void *), void *argument);
void release_object(PyObject *object);
void release_queued_objects(void);
int native_ready(void);

/* ---- run.c ---- */
extern const Watcher *watcher; /* NULL unless the process runs under `ferrule check` */
extern Py_ssize_t calls_in_flight; /* without the GIL, so that Python code can run meanwhile */
/* Runs native code: through the module's guard, and without the GIL while callbacks are live. */
Outcome native_run(Module *module, FerruleInvoke invoke, FerruleValue *values, int count,
                   unsigned signature_flags);
bool is_in_call(void); /* whether such a call without the GIL waits on this thread */
void module_count_callbacks(Module *module, Py_ssize_t change);
extern bool calls_need_exit; /* once a module has a NoReturn callback type */
/* Outside a visit: makes this thread's call return at once. Returns if there is no such call. */
void leave_call(const char *callback_type);

/* ---- stacks.c ---- */
Stack *stack_holding(const char *address); /* this thread's, one that is in a call, or NULL */

/* ---- carried.c ---- */
void report_unraisable(PyObject *culprit); /* PyErr_WriteUnraisable, but Ctrl-C is raised later */
void visit_carry_error(Visit *visit, PyObject *culprit); /* to the call in flight, or unraisable */
/* Takes the exception for C++ to throw. Gives NULL, having carried it, if that is sure to abort. */
PyObject *visit_throw_error(Visit *visit, Module *module);

/* ---- fatal.c ---- */
void print_fatal(const char *reason, PyObject *error); /* from any thread; `error` may be NULL */

/* ---- exceptions.c ---- */
void native_raise(void); /* what the guard has just caught */
void note_exception(FerruleThrown thrown, const char *message, int code, PyObject *python);
void note_object(FerruleModule *module, void *held, void (*release)(void *), int has_message);
char *describe_error(PyObject *error); /* from any thread; the caller frees it */

/* ---- c_guard.c ---- */
int c_guard(FerruleInvoke invoke, FerruleValue *values, int count);
void c_fail(FerruleThrown thrown, const char *message); /* see FerruleApi.fail */

/* ---- expression.c ---- */
/* Errors start with `subject`. A length is never negative, so -1 is an error. */
int expression_run(Module *module, const FerruleExpression *expression, FerruleValue *values,
                   const char *subject);
Py_ssize_t expression_length(Module *module, const FerruleExpression *expression,
                             FerruleValue *values, const char *subject);

static inline FerruleGuard guard_for(const Module *module, unsigned signature_flags) {
    if (!(signature_flags & FERRULE_MAY_THROW)) return NULL;
    return module->description->guard ? module->description->guard : c_guard;
}

/* Runs native code that takes its turn, and gives whether it threw. `guard` may be NULL. */
ALWAYS_INLINE bool run_in_turn(FerruleGuard guard, FerruleInvoke invoke, FerruleValue *values,
                               int count) {
    PyThreadState *thread = native_turn_begin();
    bool threw = false;
    if (!guard) invoke(values, count);
    else threw = UNLIKELY(guard(invoke, values, count));
    native_turn_end(thread);
    return threw;
}

/* ---- symbols.c ---- */
int module_bind(Module *module);
/* Whether the libraries have `symbol`, which may be NULL, and all else that `fragment` can reach. */
bool module_can_use(Module *module, const char *symbol, const void *fragment);
int module_require(Module *module, const char *symbol, const void *fragment,
                   const char *subject); /* MissingSymbolError */

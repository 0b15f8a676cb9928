/* One native call, and all that must stay valid while it runs. Part of runtime.h. */

typedef enum HeldKind {
    HELD_ROOT, /* `object` is a root, busy until the call ends */
    HELD_OBJECT,
    HELD_BUFFER,     /* `data` is the Py_buffer of `object` */
    HELD_TEMPORARY,  /* a `type` at `data`, to destruct */
    HELD_WRITE_BACK, /* a standard container `type` at `data`, to copy back into `object` */
    HELD_FILL, /* `object` is a handle; `data` is the `type` that the callee sets, then a copy */
    HELD_SURRENDERED, /* `object` is a root whose pins need a new holder */
} HeldKind;

typedef struct Held {
    HeldKind kind;
    int parameter;
    PyObject *object;
    void *data;
    const FerruleType *type;
} Held;

enum { CALL_HELD = 12, CALL_ARENA = 512 };

/* Also the context of a conversion outside any call, such as assigning to a field. */
struct Call {
    Prepared *prepared;  /* NULL outside a call */
    const char *subject; /* what is being converted, outside a call */
    PyObject **objects;  /* what Python passed for each parameter, or NULL */
    FerruleValue *values;
    /* About the value that is being converted. */
    int parameter;
    unsigned flags;   /* the parameter's: FERRULE_NONNULL and so on */
    bool lasting;     /* something may pin its temporaries, so they must be objects */
    bool kept;        /* an owner will keep it: a callback need not be kept for good */
    bool counted;     /* its length is passed too */
    Py_ssize_t count; /* set by pointer conversions: how many elements, or -1 */
    bool has_hooks;   /* a HELD_WRITE_BACK, HELD_FILL or HELD_SURRENDERED is present */
    bool handed_over; /* an output has taken the consumed arguments' pins */
    struct Transfer *transfers;
    int held_count, held_size;
    Held *held;
    size_t arena_used;
    void *blocks;
    Held first_held[CALL_HELD];
    _Alignas(16) char arena[CALL_ARENA];
};

/* ---- context.c ---- */

ALWAYS_INLINE void call_begin(Call *call, const char *subject) {
    memset(call, 0, offsetof(Call, first_held));
    call->subject = subject;
    call->held = call->first_held;
    call->held_size = CALL_HELD;
}

void call_end(Call *call);                                    /* keeps any exception that is set */
Held *call_hold(Call *call, HeldKind kind, PyObject *object); /* takes its own reference */
int call_hold_root(Call *call, Pointer *pointer);
int call_hold_new(Call *call, PyObject *object); /* steals `object`, and takes NULL */
void *call_allocate(Call *call, Py_ssize_t size, Py_ssize_t alignment); /* until the call ends */
/* A `type` made from `object` (by default when NULL), destructed when nothing needs it any more. */
void *call_temporary(Call *call, const FerruleType *type, PyObject *object);
/* What can be pinned to keep `held` valid: a new reference, or NULL with no exception for nothing.
 */
PyObject *held_target(const Held *held);
/* Raises "crc32: argument 2 " followed by the PyUnicode_FromFormat text. Always gives -1. */
int call_fail(Call *call, PyObject *exception, const char *format, ...);
int call_fail_type(Call *call, const char *wanted, PyObject *object); /* "must be X, not Y" */

/* ---- prepare.c ---- */

typedef enum QuickKind {
    QUICK_NONE,
    QUICK_VOID,
    QUICK_INTEGER,
    QUICK_UNSIGNED, /* only for results */
    QUICK_DOUBLE,
    QUICK_FLOAT,
    QUICK_BOOL,
    QUICK_ENUM,
    QUICK_STRING,
    QUICK_POINTER,
    QUICK_RECORD, /* only for results */
    QUICK_TEXT,   /* a std::string */
    QUICK_COUNT,  /* set from the one argument that it counts */
} QuickKind;

/* How the commonest objects convert, with no Python code run and nothing to clean up. */
typedef struct Quick {
    QuickKind kind;
    unsigned refused; /* Pointer flags that need the general path */
    long long lowest, highest;
    PyTypeObject *python;
    Item *item;
    const struct FerruleStandard *text;
    short length; /* the QUICK_COUNT of its elements, or FERRULE_NONE */
    bool takes_bytes, takes_none, takes_buffer, gives_text;
} Quick;

enum { QUICK_PARAMETERS = 8, QUICK_TEXT_SIZE = 48 };

typedef PyObject *(*Runner)(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *names, Prepared *prepared);

/* What the runtime works out about a signature, on its first use. */
struct Prepared {
    const struct Path *path;
    FerruleInvoke invoke;
    FerruleGuard guard; /* NULL when it cannot throw */
    const Py_ssize_t *live_callbacks;
    Py_ssize_t arity; /* how many arguments Python can pass */
    QuickKind result;
    Class *result_class; /* for QUICK_RECORD */
    int self_index;
    FerruleSignature *signature;
    Module *module;
    bool linked;    /* its symbol was found */
    bool plain;     /* every parameter is an argument or `self`, with no length or extent */
    bool lends;     /* call_lending() can run it */
    bool transfers; /* it consumes, invalidates or destroys */
    bool keeps;     /* one parameter keeps another */
    bool pins;      /* outputs pin or borrow */
    int output_count;
    short *positions;    /* the parameter behind each argument */
    PyObject **names;    /* of the parameters, interned; made when keywords are first used */
    PyObject *callbacks; /* for a callback type: the live ones, by callable */
    struct Slot *spare_slots;
    PyObject *method_name; /* for an override */
    Quick quick[];
};

/* Until it is prepared, a signature's `runtime` is its Module, with the low bit set. */
Prepared *prepare_now(FerruleSignature *signature);
ALWAYS_INLINE Prepared *prepare(FerruleSignature *signature) {
    return UNLIKELY((uintptr_t)signature->runtime & 1) ? prepare_now(signature)
                                                       : signature->runtime;
}
int prepared_link(Prepared *prepared); /* MissingSymbolError */

/* ---- quick.c ---- */

/* One way to run a signature, in the three forms in which it is entered. */
typedef struct Path {
    Runner run;
    FerruleEntry entry;    /* the function's `runtime` is the Prepared */
    FerruleMethod builtin; /* `self` is a Builtin */
} Path;

/* The `self` of a free function. As it passes for a module, Python shows a plain builtin. */
typedef struct Builtin {
    PyObject_HEAD
    void *module_fields[8];
    Prepared *prepared;
    FerruleFunction *function;
    const char *reason; /* why it was skipped */
    PyMethodDef definition;
} Builtin;

const Path *path_for(Prepared *prepared);

/* ---- lending.c ---- */

PyObject *call_lending(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                       Prepared *prepared);

/* ---- arguments.c, call.c, outputs.c, keeping.c, status.c ---- */

/* Sets `objects[i]` for each parameter that is given, and gives how many parameters are passed.
 * On a mismatch it gives -1, and raises only if `explain`. */
int arguments_match(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count,
                    PyObject *names, PyObject **objects, bool explain);
int arguments_convert(Call *call, int passed, Py_ssize_t *counts);
int parameter_count(Call *call, int index, const FerruleField *field, Py_ssize_t *count);

PyObject *call_general(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                       Prepared *prepared);
/* `target` is the null pointer that a constructor fills, or NULL. `callee` is the function pointer,
 * or the std::function, that a callback type's signature calls. */
PyObject *call_with(Prepared *prepared, PyObject *self, PyObject *const *args, Py_ssize_t count,
                    PyObject *names, Pointer *target, void *callee);

Pointer *call_root_of(Call *call, int index); /* the first root that a parameter holds, or NULL */
int outputs_prepare(Call *call, Py_ssize_t *counts);
/* Steals `made`, the result when it is a record by value. */
PyObject *outputs_collect(Call *call, Pointer *made, const Py_ssize_t *counts);
void outputs_discard(Call *call); /* frees the handles that a failed call gave */
int call_pin_output(Call *call, Pointer *output, bool by_value);
int call_apply_keeps(Call *call, bool failed);
int call_run_hooks(Call *call); /* fills null handles, and writes containers back */

int signature_invoke(FerruleSignature *signature, FerruleValue *values); /* with native values */
int status_create(const FerruleStatus *status, FerruleValue *value);
int status_finish(const FerruleStatus *status, FerruleValue value, bool check);
int check_result(Call *call, int error_number);

/* ---- function.c, overload.c ---- */

void function_install(FerruleFunction *function);
PyObject *function_builtin(FerruleFunction *function, Module *module); /* free or static */
PyObject *function_skipped(const char *name, const char *reason, Module *module);
/* The best overload. NULL with no exception when none matches and `explain` is false. */
Prepared *overload_choose(FerruleFunction *function, PyObject *self, PyObject *const *args,
                          Py_ssize_t count, PyObject *names, bool explain);
PyObject *overload_entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names,
                         FerruleFunction *function);
PyObject *overloaded_builtin(PyObject *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *names);
int overloads_prepare(FerruleFunction *function);
Prepared *overload_converting(Class *record, PyObject *object, int *rank); /* never raises */
int functions_ready(void);

/* ---- native.c: leaving Python, and coming back ---- */

typedef enum Outcome {
    NATIVE_RETURNED,
    NATIVE_THREW = -1,           /* there is no result */
    NATIVE_CALLBACK_FAILED = -2, /* there is a result, and an exception */
} Outcome;

/* Runs native code: through the module's guard, and without the GIL while callbacks are live. */
Outcome native_run(Module *module, FerruleInvoke invoke, FerruleValue *values, int count,
                   unsigned signature_flags);
void native_raise(void); /* what the guard has just caught */
void note_exception(FerruleThrown thrown, const char *message, int code, PyObject *python);
char *describe_error(PyObject *error); /* from any thread; the caller frees it */

/* Python, entered from native code on any thread. */
typedef struct Visit {
    bool resumes; /* the thread of the call in flight, so `state` is not used */
    PyGILState_STATE state;
    struct Frame *frame;
    PyObject *interrupted;
    int error_number;
} Visit;

bool visit_begin(Visit *visit);                          /* false when Python is shutting down */
void visit_carry_error(Visit *visit, PyObject *culprit); /* to the call in flight, or unraisable */
void visit_end(Visit *visit);
/* From any thread, with or without the GIL. On a thread of the library these happen a little later.
 */
void run_with_python(void (*action)(void *), void *argument);
void release_object(PyObject *object);
void release_queued_objects(void);
int native_ready(void);

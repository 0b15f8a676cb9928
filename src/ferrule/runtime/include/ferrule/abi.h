/* The contract between a generated module and the runtime.
 *
 * A module is tables that describe a library, plus one small `FerruleInvoke` for each call. It
 * never touches a Python object, so it needs no Python headers and loads in every later Python.
 *
 * The contract only grows. Structs that stand in arrays are frozen; the others, the kinds, the
 * flags and `FerruleApi` gain members at their end, under a new FERRULE_ABI_VERSION. An older
 * module's struct ends before such a member, so the runtime reads it through SINCE(), and zero must
 * mean what the older module meant. What is new about a parameter or a field goes in its "extra".
 * Every `runtime` member starts null and is the runtime's to use.
 *
 * This file includes nothing, so that a library's header can still choose feature-test macros. */
#ifndef FERRULE_ABI_H
#define FERRULE_ABI_H

#ifdef __cplusplus
extern "C" {
#endif

#define FERRULE_ABI_VERSION 2
#define FERRULE_API_CAPSULE "ferrule._runtime.api"
#define FERRULE_HIDDEN __attribute__((visibility("hidden")))

typedef __SIZE_TYPE__ FerruleSize;
typedef struct _object FerruleObject; /* PyObject */
typedef struct FerruleType FerruleType;
typedef struct FerruleClass FerruleClass;
typedef struct FerruleSignature FerruleSignature;
typedef struct FerruleFunction FerruleFunction;
typedef struct FerruleModule FerruleModule;
typedef struct FerruleCallback FerruleCallback;   /* private to the runtime */
typedef struct FerruleStandard FerruleStandard;   /* see standard_abi.h */
typedef struct FerruleArray FerruleArray;         /* see array_abi.h */

/* ---- Values ---- */

/* One argument or result. Bools, enums and integers of up to 8 bytes are widened into `as_int` or
 * `as_uint`, and float and double into `as_double`. Pointers and references are `as_pointer`.
 * Everything else travels by its address; a result is constructed at the address it is given. */
typedef union FerruleValue {
    long long as_int;
    unsigned long long as_uint;
    double as_double;
    void *as_pointer;
} FerruleValue;

/* Makes one native call. `values[0]` is the result and `values[1 + i]` is parameter i. The first
 * `count` parameters are set, and C++ supplies the defaults of the rest. */
typedef void (*FerruleInvoke)(FerruleValue *values, int count);

/* An expression from a rule. `invoke` may throw, and puts its answer in `values[0]`. For a function
 * the parameters are as in the call, and the result follows them. For a type `values[1]` is the
 * object. Since version 2. */
typedef struct FerruleExpression {
    FerruleInvoke invoke;
    const char *text;
} FerruleExpression;

/* An expression, and the name of the built-in exception class that goes with it. */
typedef struct FerruleRaising {
    const FerruleExpression *expression;
    const char *exception;
} FerruleRaising;

typedef enum FerruleUnit {
    FERRULE_UNTIED,
    FERRULE_IN_ELEMENTS,
    FERRULE_IN_BYTES,
    FERRULE_IN_BITS,
} FerruleUnit;

/* A count that no rule names: it is checked against the array, and changes nothing. Frozen. */
typedef struct FerruleTie {
    FerruleUnit unit;
    short count;     /* the index of a parameter, or of a field */
    short is_stated; /* by the header, and not inferred from names */
} FerruleTie;

typedef enum FerruleKind {
    FERRULE_VOID,
    FERRULE_BOOL,
    FERRULE_SIGNED,   /* `size` is 1, 2, 4, 8 or 16 */
    FERRULE_UNSIGNED,
    FERRULE_FLOAT,    /* half, float, double or long double, by `size` */
    FERRULE_COMPLEX,  /* two of `target` */
    FERRULE_ENUM,     /* `detail` is a FerruleEnum, stored as `target` */
    FERRULE_STRING,   /* const char *; a literal has its length, with the NUL, in `count` */
    FERRULE_POINTER,  /* to `target` */
    FERRULE_RECORD,   /* `detail` is a FerruleClass */
    FERRULE_ARRAY,    /* `count` of `target`; -1 is flexible or unknown */
    FERRULE_FUNCTION, /* a function pointer; `detail` is a FerruleCallbackType */
    /* A standard-library value; `detail` is a FerruleStandard. `arguments` are the `count` types
     * that it holds: the element; key and value; each member or alternative; a string's character;
     * a smart pointer's target; for std::function a FERRULE_FUNCTION with no thunk. */
    FERRULE_STANDARD,
} FerruleKind;

enum {
    FERRULE_CONST = 1 << 0,     /* a pointer's target, or an array's elements, are read-only */
    FERRULE_REFERENCE = 1 << 1, /* a C++ reference; see below */
    FERRULE_RVALUE = 1 << 2,    /* with FERRULE_REFERENCE: `T &&` */
    FERRULE_CHAR = 1 << 3,      /* plain char: its pointer is BytePointer; takes one character too */
    FERRULE_SIZE_T = 1 << 4,    /* its pointer is SizeTPointer */
    /* A const pointer to UTF-16 or UTF-32 code units, by the size of its target. */
    FERRULE_TAKES_TEXT = 1 << 5, /* also takes a str */
    FERRULE_GIVES_TEXT = 1 << 6, /* gives a str; `count` is as for FERRULE_STRING */
    /* Of the pointers in a strict module. */
    FERRULE_REFUSES_NONE = 1 << 12, /* only ferrule.NULL stands for null */
    FERRULE_NEEDS_BOUNDS = 1 << 13, /* while its length is unknown, it reaches just one element */
    FERRULE_ATOMIC = 1 << 14,       /* a field or a variable that other threads may be changing */
    FERRULE_TAKES_FILE = 1 << 15,   /* a `FILE *`, which also takes a Python file */
    FERRULE_TAKES_STREAM = 1 << 24, /* likewise for a C++ stream; `detail` is a FerruleStream */
};

/* A reference is never null. To a record or an array it behaves as a pointer. To anything else:
 * a const or rvalue one takes a value, and a writable one takes a Pointer or a buffer (or, for a
 * standard container, a list, dict or set that is written back); all of them give the value.
 * A callback, though, gets a Pointer for a writable one to a number or a pointer. */
struct FerruleType {
    FerruleKind kind;
    unsigned flags;
    const char *name; /* as C spells it, for messages */
    FerruleSize size; /* 0 for records, arrays and standard values: ask their description */
    const FerruleType *target;
    void *detail;
    long long count;
    const FerruleType *const *arguments;
    void *runtime;
};

/* A C++ stream that calls FerruleApi.use_stream. Since version 2. */
typedef struct FerruleStream {
    int reads, writes;
    void *(*create)(FerruleObject *adapter); /* null when there is no memory */
    void (*destroy)(void *stream);
    void (*settle)(void *stream); /* after each call that it is passed to */
} FerruleStream;

/* Beside each: what `count` is; then what it gives, unless that is -1 for failure. */
typedef enum FerruleStreamAction {
    FERRULE_STREAM_READ,  /* the room at `data`; how much was read */
    FERRULE_STREAM_WRITE, /* the bytes at `data` */
    FERRULE_STREAM_FLUSH,
    FERRULE_STREAM_SETTLE,  /* bytes that were read and not consumed; 1 if it takes them back */
    FERRULE_STREAM_SEEK_TO, /* an offset; the new position */
    FERRULE_STREAM_SEEK_BY,
    FERRULE_STREAM_SEEK_FROM_END,
} FerruleStreamAction;

/* ---- Enums ---- */

typedef struct FerruleEnumerator {
    const char *name;
    unsigned long long bits; /* sign-extended when the enum is signed */
} FerruleEnumerator;

typedef struct FerruleEnum {
    void *runtime;
    const char *qualname; /* in Python, inside the module */
    const char *key;      /* the native name, by which an inheriting module finds it */
    const char *doc;
    int imported; /* an inherited module has made the class */
    int scoped;   /* Enum that refuses plain integers, rather than IntEnum */
    int is_signed;
    int count;
    const FerruleEnumerator *enumerators;
} FerruleEnum;

/* ---- Classes ---- */

enum {
    FERRULE_TRIVIAL = 1 << 0,     /* trivially copyable and destructible: bytes are enough */
    FERRULE_POLYMORPHIC = 1 << 1, /* starts with a virtual table pointer */
    FERRULE_REUSABLE = 1 << 2,    /* its storage is the global `new`'s, and `destruct` cannot throw */
};

/* What the compiler knows of a type. In C the operations are null: the type is trivial and starts
 * as zeros. In C++ an operation is null where the language forbids it. Each takes the object in
 * `values[0].as_pointer`, and runs through the module's `guard`. */
typedef struct FerruleLayout {
    FerruleSize size;
    FerruleSize alignment;
    unsigned flags;
    FerruleInvoke allocate;  /* sets values[0] to raw storage that `delete` accepts */
    FerruleInvoke release;   /* frees such storage, with no object in it */
    FerruleInvoke construct; /* T() */
    FerruleInvoke destruct;  /* ~T() */
    FerruleInvoke destroy;   /* delete */
    /* For a class that derives from enable_shared_from_this: its shared_ptr, which owns it. */
    const FerruleStandard *shared;
} FerruleLayout;

/* Apart from the layout because these can fail to compile where the traits allow them.
 * The source is in `values[1].as_pointer`. */
typedef struct FerruleCopying {
    FerruleInvoke copy;   /* constructs */
    FerruleInvoke move;   /* constructs */
    FerruleInvoke assign;
} FerruleCopying;

typedef struct FerruleCasts {
    void *(*up)(void *derived);
    void *(*down)(void *base); /* dynamic_cast; null when the base is not polymorphic */
} FerruleCasts;

typedef struct FerruleBase {
    FerruleClass *base;
    const FerruleCasts *casts;
} FerruleBase;

enum {
    FERRULE_READ_ONLY = 1 << 0,
    FERRULE_MUTABLE = 1 << 1,  /* writable through a const object */
    FERRULE_OVERLAPS = 1 << 2, /* in a union */
    FERRULE_THREAD_LOCAL = 1 << 8, /* of a variable: views of it close when the thread ends */
    FERRULE_OWNING = 1 << 8,   /* the struct owns what this pointer points at */
    FERRULE_PICKLED_RAW = 1 << 9, /* it has no pointers, and its Python value is less exact */
};

typedef struct FerruleField {
    const char *name;
    const char *doc;
    const FerruleType *type;
    unsigned flags;
    int bits;                  /* a bit-field's width, else 0 */
    const FerruleSize *offset; /* may be unaligned; null for bit-fields and references */
    /* Without an offset. values[1] is the object; with `count` 1 it reads into values[0], and
     * with `count` 2 it writes values[2]. */
    FerruleInvoke access;
    /* The field that counts this pointer's or array's elements. Assigning the pointer sets it. */
    const struct FerruleField *length;
} FerruleField;

/* Since version 2. Extras are listed by address, so they can grow. */
typedef struct FerruleFieldExtra {
    const FerruleExpression *length; /* counts its elements */
    const struct FerruleHandle *handle; /* with FERRULE_OWNING: frees what is replaced */
    FerruleTie tie;
    /* In a table of functions: how Python calls what the field points to. As for a
     * FerruleCallbackType, each `invoke` finds the function after the last parameter. */
    FerruleFunction *call;
} FerruleFieldExtra;

/* How an owned result is freed: each step is called with it, in order. A step's parameters are the
 * object and perhaps a status. With no steps, the class's `destroy`. */
typedef struct FerruleHandle {
    int count;
    FerruleSignature *const *steps;
    /* Since version 2. */
    FerruleSignature *retain; /* adds a reference; set for a class with FERRULE_COUNTS_REFERENCES */
} FerruleHandle;

/* How long what an iterator refers to lasts. Since version 2, `current` sets values[2] to this. */
typedef enum FerruleLasting {
    FERRULE_LASTS,          /* as long as the container */
    FERRULE_MAY_BE_REUSED,  /* the next step may put its element at the same address */
    FERRULE_IN_STATE_COPY,  /* as that, and only while the new state in values[3] is not stopped */
    FERRULE_UNTIL_NEXT,     /* the next step may destroy it */
    FERRULE_TO_BE_COPIED,   /* as that, but a copy is as good */
} FerruleLasting;

/* `for x in object`, over begin() and end(). */
typedef struct FerruleCursor {
    FerruleSize size;      /* of the state; an element that lies inside it is copied */
    FerruleInvoke start;   /* values[1] is the object; sets values[0] to a new state */
    FerruleInvoke advance; /* values[1] is the state; values[0].as_int is 0 past the last element */
    FerruleInvoke current; /* values[1] is the state; values[0] is a result of the element's type */
    FerruleInvoke stop;    /* values[1] is the state, which it frees */
} FerruleCursor;

typedef struct FerruleCatcher {
    void *(*find)(void *held); /* the thrown object, or null when it is of another class */
} FerruleCatcher;

/* What makes a class an exception class. Since version 2. */
typedef struct FerruleException {
    const FerruleCatcher *catcher;
    const char *builtin;  /* the name of the built-in class that it derives from */
    const char *messages; /* the members that may give its message, with spaces between */
} FerruleException;

/* The C++ class behind Python subclasses. Its base is at offset 0. */
typedef struct FerruleSubclass {
    const FerruleLayout *layout;
    FerruleObject **(*link)(void *object); /* where it keeps its Python object, borrowed */
} FerruleSubclass;

enum {
    FERRULE_IMPORTED = 1 << 0,       /* an inherited module has made the class; only names are set */
    FERRULE_HOLDS_POINTERS = 1 << 1,
    FERRULE_AGGREGATE = 1 << 2,      /* T(a, b) and T(field=value) fill the fields of T() */
    FERRULE_ABSTRACT = 1 << 3,       /* only a Python subclass can be constructed */
    FERRULE_UNION = 1 << 4,
    FERRULE_TAKES_TUPLE = 1 << 9,  /* a tuple of its fields, or of a constructor's arguments */
    FERRULE_TRANSPARENT = 1 << 10, /* a union parameter that takes what any member does */
    FERRULE_STRICT_CLASS = 1 << 8, /* one object has no arithmetic, iteration or index past 0 */
    /* What the class has a meaning of its own for, bound or not. Derived classes share it. */
    FERRULE_OWN_ELEMENTS = 1 << 16,   /* it is a container; the next three imply this */
    FERRULE_OWN_INDEX = 1 << 17,
    FERRULE_OWN_SIZE = 1 << 18,       /* its method `size` gives its length */
    FERRULE_OWN_CONTAINS = 1 << 19,   /* its method `contains` answers `in` */
    FERRULE_OWN_VALUE = 1 << 20,      /* it has a conversion operator */
    FERRULE_OWN_NUMBER = 1 << 21,     /* and C++ tests and compares it as a number */
    FERRULE_OWN_ARITHMETIC = 1 << 22, /* + or - */
    FERRULE_OWN_EQUALITY = 1 << 23,   /* == or !=, and yet no `__eq__` */
    FERRULE_PLAIN_BYTES = 1 << 29,  /* if it is trivial, its bytes mean the same in any process */
    FERRULE_PLAIN_FIELDS = 1 << 30, /* assigning its fields, none a pointer, sets all its state */
    FERRULE_LIBRARY_MADE = 1 << 12, /* T() is a null handle, although it has a layout */
    FERRULE_COUNTS_REFERENCES = 1 << 13, /* its `handle` has a `retain` */
    FERRULE_PENDING = 1 << 14, /* an extension or an heir may bring its members, and its layout */
};

struct FerruleClass {
    void *runtime;
    const char *qualname;
    const char *key;
    const char *doc;
    unsigned flags;
    const FerruleLayout *layout;   /* null when opaque: T() is a null handle */
    const FerruleCopying *copying; /* null in C, where bytes are copied */
    int base_count;
    const FerruleBase *bases;
    int field_count;
    const FerruleField *fields;
    /* Their result is this class by value. Without any, T() is the layout's `construct`. With
     * FERRULE_AGGREGATE as well, the fields are filled when no constructor matches. */
    FerruleFunction *constructors;
    const FerruleHandle *handle; /* set for `Handle` types, which cannot be copied */
    const FerruleCursor *cursor;
    const FerruleType *element;
    const FerruleSubclass *subclass;
    /* Since version 2. */
    const FerruleFieldExtra *const *field_extras; /* one for each field; it, or any, may be null */
    const char *refusal; /* calling the class raises this, since the library makes its objects */
    const FerruleArray *array;
    const FerruleException *exception;
    /* Methods that take nothing, and whose result may be passed in the object's place. */
    FerruleFunction *conversions;
    FerruleClass *pointee; /* of a smart pointer, which then has its members too */
    const char *arrow;     /* the method that gives that */
};

/* ---- Functions ---- */

enum { FERRULE_NONE = -1, FERRULE_RESULT = -2 }; /* in place of a parameter's index */

typedef enum FerruleRole {
    FERRULE_ARGUMENT, /* Python passes it */
    FERRULE_SELF,     /* the object; a reference. Not always first: see reflected operators */
    FERRULE_COUNT,    /* the common length of the arguments whose `length` it is */
    /* Points to zeroed or default-constructed storage, whose value is returned. With a `length`
     * that is known before the call, to that many: a list, or bytes for void and char. With a
     * `length` that is FERRULE_OUT_COUNT, to one pointer, which that count bounds. */
    FERRULE_OUT,
    FERRULE_OUT_COUNT, /* points to an integer that bounds an output or the result; not returned */
    FERRULE_CAPACITY,  /* Python passes an int, the callee gets its address and may lower it */
    FERRULE_STATUS,    /* made, checked and freed by the signature's `status` */
    FERRULE_VA_LIST,   /* a callback's: the arguments of its FERRULE_FORMAT */
} FerruleRole;

enum {
    FERRULE_NONNULL = 1 << 0,   /* None and null pointers are refused */
    FERRULE_TRANSIENT = 1 << 1, /* the callee does not keep it, be that native code or Python */
    FERRULE_BORROWED = 1 << 2,  /* outputs that are pointers, and not owned, share its root */
    FERRULE_PINNED = 1 << 3,    /* outputs that are not handles pin it, or take over its pins */
    FERRULE_REPLACE = 1 << 4,   /* the keeper drops what this parameter gave it before */
    FERRULE_CONSUMED = 1 << 5,
    FERRULE_CONSUMED_ON_FAILURE = 1 << 6,
    FERRULE_INVALIDATED = 1 << 7,
    FERRULE_DESTROYED = 1 << 8,        /* the call is the last step of a handle's destruction */
    FERRULE_ELEMENTS_NONNULL = 1 << 9, /* in a sequence for `T **` */
    /* Assigned to its keeper: to all of that with FERRULE_REPLACE, and otherwise to an element. */
    FERRULE_ASSIGNED = 1 << 16,
    /* The callee reads it and may replace it. With FERRULE_CAPACITY the new value is an output;
     * a handle is updated in place, even when the call fails. */
    FERRULE_IN_OUT = 1 << 17,
    /* A callback's printf format, for which Python gets the finished text. With no FERRULE_VA_LIST,
     * the address of a va_list follows the last parameter. */
    FERRULE_FORMAT = 1 << 24,
};

typedef struct FerruleParameter {
    const char *name;
    const FerruleType *type;
    FerruleRole role;
    unsigned flags;
    short length; /* the parameter that counts this one's elements, or FERRULE_NONE */
    short keeper; /* the parameter that pins this one, FERRULE_RESULT (every output) or FERRULE_NONE */
    const FerruleField *length_field; /* the count is this field of parameter `length` */
    long long none_count;             /* the count that None passes */
    long long extent;                 /* at least this many elements, when the bounds are known */
    const FerruleHandle *handle;      /* an output is owned, and freed so */
    const char *default_literal;      /* Python source; fills a gap before a keyword argument */
    FerruleSignature *default_maker;  /* or else this does, which takes nothing */
} FerruleParameter;

/* Since version 2. */
typedef struct FerruleParameterExtra {
    const FerruleExpression *length; /* counts its elements, before the call */
    const FerruleExpression *bound;  /* counts those of the pointer that it gives, afterwards */
    FerruleTie tie;
    int may_be_absent;   /* null passes, whatever `length` says */
    int is_read_by_rule; /* an expression needs its value, so its default cannot be left to C++ */
    const FerruleExpression *row_length; /* counts the elements behind each pointer in it */
    FerruleSignature *conversion;        /* a constructor, which makes it from the argument */
} FerruleParameterExtra;

/* Where a function lies in a table of functions. Since version 2. */
typedef struct FerrulePlace {
    FerruleClass *table;
    const FerruleSize *offset;
} FerrulePlace;

/* `create` takes nothing, and the others take what it gives. */
typedef struct FerruleStatus {
    FerruleSignature *create, *destroy, *code, *message;
    long long ok;
} FerruleStatus;

typedef enum FerruleSuccess { FERRULE_LISTED, FERRULE_NONNEGATIVE, FERRULE_NONZERO } FerruleSuccess;

typedef struct FerruleCheck {
    FerruleSuccess success;
    int count;
    const long long *codes;
    int drops_result;
    int uses_errno;
    FerruleSignature *message; /* gives a C string; may be null */
    int message_argument;      /* a parameter (an output's value), FERRULE_RESULT or FERRULE_NONE */
    /* Since version 2. Each may be null. */
    const FerruleExpression *condition; /* in place of `success` */
    const FerruleExpression *text;      /* in place of `message`; gives a string from malloc */
    const FerruleExpression *code;      /* of a failure, in place of the result; or else */
    FerruleSignature *code_function;    /* this gives it from the result */
    const FerruleRaising *const *errors; /* null-terminated; each expression gives a code */
} FerruleCheck;

enum {
    FERRULE_RELEASE_GIL = 1 << 0,
    FERRULE_MAY_THROW = 1 << 1,  /* run it through a guard; a callback may unwind through C++ */
    FERRULE_DELETED = 1 << 2,    /* takes part in overload resolution, and raises TypeError */
    FERRULE_IMPLICIT = 1 << 3,   /* a constructor that converts its one argument */
    FERRULE_PURE = 1 << 4,       /* on a Python subclass it raises NotImplementedError */
    FERRULE_RETURNS_SELF = 1 << 5, /* gives the object itself, as `__iadd__` must */
    FERRULE_DEFERRED = 1 << 6,     /* an extension supplies `invoke`, at the first call */
    FERRULE_NO_RETURN = 1 << 24,   /* a callback, which ends the native call that it runs in */
    FERRULE_HAS_ON_ERROR = 1 << 25, /* so `on_error` can be read without knowing the module */
    FERRULE_IN_PLACE = 1 << 29,     /* it gives no array new memory */
};

/* Python gets the result unless it is void or dropped, then the outputs: None, one, or a tuple.
 * When the call fails, pointers that it gave with a `handle` are freed. */
struct FerruleSignature {
    void *runtime;
    const char *name;      /* for messages: `crc32`, `Document.Parse` */
    const char *prototype; /* as overload errors list it */
    const char *symbol;    /* when set, looked up before the first call: MissingSymbolError */
    FerruleInvoke invoke;
    /* Used instead when the object is of a Python subclass of a class with a `subclass`: calls a
     * virtual method without dispatch, or constructs the FerruleSubclass. */
    FerruleInvoke invoke_direct;
    unsigned flags;
    short count;
    short required; /* parameters from this index on have defaults */
    const FerruleParameter *parameters;
    const FerruleType *result;
    short result_length; /* the parameter that bounds the result, or FERRULE_NONE */
    const FerruleHandle *result_handle;
    const FerruleStatus *status;
    const FerruleCheck *check;
    /* Since version 2. */
    const FerruleParameterExtra *const *parameter_extras; /* as a class's `field_extras` */
    const FerruleRaising *const *requirements; /* null-terminated; conditions, before the call */
    const FerruleExpression *result_bound;     /* counts the result's elements */
    FerruleInvoke on_error; /* sets the result of a callback that failed, which then never throws */
    const FerrulePlace *place; /* for a function in a table, if the runtime calls it by itself */
};

typedef FerruleObject *(*FerruleMethod)(FerruleObject *self, FerruleObject *const *args,
                                        __PTRDIFF_TYPE__ count, FerruleObject *keywords);
typedef FerruleObject *(*FerruleEntry)(FerruleObject *self, FerruleObject *const *args,
                                       __PTRDIFF_TYPE__ count, FerruleObject *keywords,
                                       FerruleFunction *function);

enum {
    FERRULE_OPERATOR = 1 << 0, /* gives NotImplemented when nothing matches */
    FERRULE_OPEN = 1 << 1,     /* a template may give further overloads; it may have none yet */
    FERRULE_HAS_CALLS = 1 << 2, /* the module's `instances` may have one that beats them */
};

struct FerruleFunction {
    FerruleEntry entry; /* set by the runtime, to the quickest path that suits the overloads */
    void *runtime;
    const char *name;
    const char *doc; /* starts with the text signature, when there is one */
    unsigned flags;
    /* A method descriptor has no closure, so each method has a stub that calls `entry`.
     * Null for free and static functions. */
    FerruleMethod stub;
    int count;
    FerruleSignature *const *overloads; /* of equal matches, the first wins */
    /* With FERRULE_OPEN, which is since version 2. */
    const char *template_name;
    FerruleModule *const *module;
    const char *compared; /* for ==, the keys of classes that C++ is known to take, one a line */
};

/* A function pointer type. The signature's `invoke` calls the native pointer (or the std::function
 * at that address) that it finds after the last parameter. `thunk` has the native signature and calls FerruleApi.call_back. */
typedef struct FerruleCallbackType {
    FerruleSignature *signature;
    void (*thunk)(void);
} FerruleCallbackType;

/* ---- Modules ---- */

typedef struct FerruleNamespace {
    void *runtime;
    const char *qualname;
} FerruleNamespace;

typedef struct FerruleVariable {
    const FerruleType *type;
    const char *doc;
    const char *symbol;
    unsigned flags;          /* FERRULE_READ_ONLY */
    const void *value;       /* a constant's storage, or else */
    void *(*address)(void);  /* where the variable is now */
} FerruleVariable;

/* Two methods, of which either may be null. Since version 2. */
typedef struct FerruleProperty {
    FerruleFunction *getter, *setter;
} FerruleProperty;

typedef enum FerruleAttributeKind {
    FERRULE_IS_NAMESPACE,  /* FerruleNamespace */
    FERRULE_IS_CLASS,      /* FerruleClass */
    FERRULE_IS_ENUM,       /* FerruleEnum */
    FERRULE_IS_ENUMERATOR, /* FerruleEnum; the attribute is its member `index` */
    FERRULE_IS_FUNCTION,   /* FerruleFunction */
    FERRULE_IS_CONSTANT,   /* FerruleVariable, read once; records and arrays are views of it */
    FERRULE_IS_VARIABLE,   /* FerruleVariable, live: in the scope's `variables`, or on a class */
    FERRULE_IS_SKIPPED,    /* a message, which calling the attribute raises as ferrule.Error */
    FERRULE_IS_MIXIN,      /* an import path; its class's members are added to the scope */
    FERRULE_IS_ENUM_METHOD, /* a free FerruleFunction; the scope is the FerruleEnum it takes first */
    /* Since version 2. */
    FERRULE_IS_COMPUTED,    /* a FerruleFunction, called for each read, and with what is assigned */
    FERRULE_IS_EXPLANATION, /* a message, which reading the name raises as AttributeError */
    FERRULE_IS_PROPERTY,    /* FerruleProperty */
    FERRULE_IS_PROTECTED, /* a method; with an `index` of 1 it reads and assigns a field instead */
} FerruleAttributeKind;

/* One name. The same `entry` under several names is one object. */
typedef struct FerruleAttribute {
    void *scope; /* a FerruleNamespace or a FerruleClass; null for the module */
    const char *name;
    FerruleAttributeKind kind;
    int index;
    const void *entry;
} FerruleAttribute;

/* The wrapper of one of the parent's `signatures`. Since version 2. */
typedef struct FerruleSupply {
    int position;
    FerruleInvoke invoke;
} FerruleSupply;

/* Runs a call and catches what C++ throws: nonzero after FerruleApi.note_exception. */
typedef int (*FerruleGuard)(FerruleInvoke invoke, FerruleValue *values, int count);

struct FerruleModule {
    int abi_version;
    void *runtime;
    const char *name;
    const char *doc;
    FerruleGuard guard; /* null in C */
    /* Null-terminated lists. Bases come before their subclasses. */
    FerruleNamespace *const *namespaces;
    FerruleClass *const *classes;
    FerruleEnum *const *enums;
    FerruleSignature *const *signatures; /* every one, those of callbacks and overrides too */
    /* Modules to import for their classes, unless the loader has set `__ferrule_parents__`. */
    const char *const *parents;
    int attribute_count;
    const FerruleAttribute *attributes;
    /* Since version 2. */
    int is_extension; /* it adds to its one parent, and shares every type that is there already */
    int instance_count;
    const FerruleAttribute *instances; /* each is named by the text of an Instantiate rule */
    int supply_count;
    const FerruleSupply *supplies;
};

typedef enum FerruleThrown {
    FERRULE_THREW_RUNTIME,
    FERRULE_THREW_MEMORY,
    FERRULE_THREW_VALUE,
    FERRULE_THREW_INDEX,
    FERRULE_THREW_OVERFLOW,
    FERRULE_THREW_ARITHMETIC,
    FERRULE_THREW_TYPE,
    FERRULE_THREW_OS, /* `code` is an errno */
    FERRULE_THREW_ASSERTION,
    FERRULE_THREW_PYTHON, /* `python` is the exception itself, borrowed */
} FerruleThrown;

/* Only define_module needs the GIL; the rest may be called from any thread, with or without it.
 *
 * In the three calls into Python, `values` is laid out as for FerruleInvoke. On failure a result
 * that travels in `values[0]` is zero, and one that travels by address is left unconstructed. */
typedef struct FerruleApi {
    int abi_version;
    /* Gives the module definition that PyInit returns; ImportError when the runtime is too old. */
    FerruleObject *(*define_module)(FerruleModule *module);
    /* Keeps what was thrown, for this thread, until the guard has returned. */
    void (*note_exception)(FerruleThrown thrown, const char *message, int code, FerruleObject *python);
    /* From a thunk, before anything else that could call back. 0, or -1 on failure. */
    int (*call_back)(FerruleValue *values);
    /* From a std::function. 0, or -1 with a new reference in `*error`, which is null when
     * there is nothing to throw, as when Python has shut down or the callback was released. */
    int (*call_held)(FerruleCallback *callback, FerruleValue *values, FerruleObject **error);
    /* Calls the Python method `signature->name` with every parameter. 0 when it ran, 1 when no
     * Python class defines it, -1 as for call_held. With FERRULE_PURE, not being defined is a
     * failure. Without FERRULE_MAY_THROW, `*error` stays null and is carried as call_back's is. */
    int (*call_override)(FerruleObject **link, FerruleSignature *signature, FerruleValue *values,
                         FerruleObject **error);
    void (*subclass_destroyed)(FerruleObject **link); /* from the C++ destructor, whoever ran it */
    void (*retain_callback)(FerruleCallback *callback);
    void (*release_callback)(FerruleCallback *callback);
    void (*release_object)(FerruleObject *object);
    char *(*describe_error)(FerruleObject *error); /* "ValueError: text" from malloc, or null */
    /* For C, which cannot throw: leaves the FERRULE_MAY_THROW call that this thread is in, as
     * `longjmp` does. Returns if there is none. Since version 2. */
    void (*fail)(FerruleThrown thrown, const char *message);
    /* After note_exception: `held` keeps the thrown object, for a FerruleCatcher, until `release`.
     * Without `has_message`, what was noted only names its type. Since version 2. */
    void (*note_object)(FerruleModule *module, void *held, void (*release)(void *held),
                        int has_message);
    /* A Python exception is carried as call_back's is. Since version 2. */
    long long (*use_stream)(FerruleObject *adapter, FerruleStreamAction action, char *data,
                            long long count);
} FerruleApi;

#ifdef __cplusplus
}
#endif

#endif

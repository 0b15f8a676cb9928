/* Small tools that the rest of the runtime shares. Part of runtime.h. */

/* ---- support.c ---- */

/* Calls `function` of the Python module `module`, with a Py_BuildValue tuple format. */
PyObject *python_call(const char *module, const char *function, const char *format, ...);
/* Raises the exception class `name` of ferrule.errors. Always gives NULL. */
PyObject *raise_ferrule(const char *name, const char *format, ...);
PyObject *error_take(void);       /* the current exception, cleared; NULL when there is none */
void error_give(PyObject *error); /* raises it again, and steals it; NULL does nothing */
PyObject *text_decode(const char *text, Py_ssize_t size); /* UTF-8 with surrogateescape */
const char *type_name(PyObject *object);
const char *last_name(const char *dotted);

/* Reads an int of one digit without a call. `object` is an int, or of a subclass. */
ALWAYS_INLINE bool small_int(PyObject *object, long long *value) {
#if PY_VERSION_HEX >= 0x030C0000
    if (UNLIKELY(!PyUnstable_Long_IsCompact((PyLongObject *)object))) return false;
    *value = PyUnstable_Long_CompactValue((PyLongObject *)object);
#else
    Py_ssize_t size = Py_SIZE(object);
    if (UNLIKELY((size_t)(size + 1) > 2)) return false;
    *value = size * (long long)((PyLongObject *)object)->ob_digit[0];
#endif
    return true;
}

enum { LOWEST_KEPT_INT = -5, KEPT_INTS = 262 };
extern PyObject *kept_ints[KEPT_INTS]; /* those that Python shares: most status codes and flags */
int support_ready(void);

ALWAYS_INLINE PyObject *int_from(long long value) {
    unsigned long long index = (unsigned long long)value - LOWEST_KEPT_INT;
    return index < KEPT_INTS ? Py_NewRef(kept_ints[index]) : PyLong_FromLongLong(value);
}

/* Gives its first reference to an object that has its type already. */
ALWAYS_INLINE void object_revive(PyObject *object) {
#if defined(Py_REF_DEBUG) || defined(Py_TRACE_REFS)
    _Py_NewReference(object);
#else
    object->ob_refcnt = 1;
#endif
}

/* ---- table.c: a hash table from addresses to addresses. All zeros is an empty one. ---- */

typedef struct Table {
    struct TableEntry {
        const void *key;
        void *value;
    } * entries;
    size_t size, count;
} Table;

static inline size_t address_hash(const void *address) {
    return (size_t)(((uintptr_t)address * 0x9E3779B97F4A7C15ull) >> 32);
}

void *table_get(const Table *table, const void *key);
int table_set(Table *table, const void *key, void *value);
void table_remove(Table *table, const void *key);

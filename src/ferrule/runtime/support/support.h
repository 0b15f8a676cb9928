/* Small tools that the rest of the runtime shares. From here up, unless a comment says otherwise,
 * a function needs the GIL (or what lock.h has in its place), and reports failure as -1 or NULL with
 * a Python exception set. */
#pragma once
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "include/ferrule/abi.h"
#include "include/ferrule/array_abi.h"
#include "include/ferrule/standard_abi.h"

/* All that follows is ours, and is called directly. So system headers go above, not in .c files. */
#pragma GCC visibility push(hidden)
#include "linux/linux.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

#include "cpython.h"
#include "lock.h"

enum { LOWEST_KEPT_INT = -5, KEPT_INTS = 262 };

typedef struct Table {
    struct TableEntry {
        const void *key;
        void *value;
    } * entries;
    size_t size, count;
} Table;

/* ---- python.c ---- */
/* Calls `function` of the Python module `module`, with a Py_BuildValue tuple format. */
PyObject *python_call(const char *module, const char *function, const char *format, ...);
/* Raises the exception class `name` of ferrule.errors. Always gives NULL. */
PyObject *raise_ferrule(const char *name, const char *format, ...);
PyObject *error_take(void); /* the current exception, cleared; NULL when there is none */
void error_give(PyObject *error); /* raises it again, and steals it; NULL does nothing */
PyObject *text_decode(const char *text, Py_ssize_t size); /* UTF-8 with surrogateescape */
const char *type_name(PyObject *object);
const char *last_name(const char *dotted);
extern PyObject *kept_ints[KEPT_INTS]; /* those that Python shares: most status codes and flags */
double seconds_now(void); /* monotonic */
int support_ready(void);

/* ---- table.c ---- */
void *table_get(const Table *table, const void *key);
int table_set(Table *table, const void *key, void *value);
void table_remove(Table *table, const void *key);

#define fail_with(...) (PyErr_Format(__VA_ARGS__), -1)
#define no_memory() (PyErr_NoMemory(), -1)

ALWAYS_INLINE PyObject *int_from(long long value) {
    unsigned long long index = (unsigned long long)value - LOWEST_KEPT_INT;
    return index < KEPT_INTS ? Py_NewRef(kept_ints[index]) : PyLong_FromLongLong(value);
}

static inline size_t address_hash(const void *address) {
    return (size_t)(((uintptr_t)address * 0x9E3779B97F4A7C15ull) >> 32);
}

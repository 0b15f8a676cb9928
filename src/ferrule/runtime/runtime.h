/* What every file of the runtime includes. Unless a comment says otherwise, a function needs the
 * GIL, and reports failure as -1 or NULL with a Python exception set. */
#ifndef FERRULE_RUNTIME_H
#define FERRULE_RUNTIME_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "include/ferrule/abi.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

typedef struct Pointer Pointer;
typedef struct Item Item;
typedef struct Class Class;
typedef struct Module Module;
typedef struct Call Call;
typedef struct Prepared Prepared;

#pragma GCC visibility push(hidden)
#include "support.h"
#include "pointer.h"
#include "root.h"
#include "value.h"
#include "call.h"
#include "callback.h"
#include "definition.h"
#include "standard.h"
#pragma GCC visibility pop

#endif

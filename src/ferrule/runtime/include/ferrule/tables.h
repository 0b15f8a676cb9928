/* What the one file that holds a module's tables starts with. */
#ifndef FERRULE_TABLES_H
#define FERRULE_TABLES_H

#include "array_abi.h"
#include "module.h"

/* Something that the code files define, in a type that only the library's headers can spell. */
typedef struct FerruleDatum FerruleDatum;

FERRULE_HIDDEN const FerruleApi *ferrule_api;
FERRULE_HIDDEN FerruleModule *ferrule_module;

/* See shim/assert.h. Where no call from Python is there to leave, the C library has its way. */
_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);

FERRULE_HIDDEN _Noreturn void ferrule_fail_assertion(const char *expression, const char *file,
                                                     unsigned line, const char *function) {
    char text[2048];
    __builtin_snprintf(text, sizeof text, "%s (%s:%u, in %s)", expression, file, line,
                       function ? function : "?");
    if (ferrule_api) ferrule_api->fail(FERRULE_THREW_ASSERTION, text);
    __assert_fail(expression, file, line, function);
}

#define FERRULE_METHOD_STUB(function)                                                          \
    static FerruleObject *function##_stub(FerruleObject *self, FerruleObject *const *args,     \
                                          __PTRDIFF_TYPE__ count, FerruleObject *keywords) {   \
        return function.entry(self, args, count, keywords, &function);                         \
    }

/* All that a module needs of Python, from its stable ABI. */
void *PyCapsule_Import(const char *name, int no_block);
FerruleObject *PyImport_ImportModule(const char *name);
void Py_DecRef(FerruleObject *object);

/* PyCapsule_Import would hide why the runtime cannot be imported, so that is tried first. */
#define FERRULE_MODULE(name, module)                                          \
    __attribute__((visibility("default"))) FerruleObject *PyInit_##name(void) { \
        FerruleObject *runtime = PyImport_ImportModule("ferrule._runtime");   \
        if (!runtime) return 0;                                               \
        Py_DecRef(runtime);                                                   \
        ferrule_module = &module;                                             \
        ferrule_api = PyCapsule_Import(FERRULE_API_CAPSULE, 0);               \
        return ferrule_api ? ferrule_api->define_module(&module) : 0;         \
    }

#endif

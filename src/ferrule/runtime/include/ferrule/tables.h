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

/* A stub adds its function as a fifth argument, and jumps to the function's `entry`. Given
 * thousands of them in C, the compiler takes longer over those than over all of the tables. */
#if defined(__x86_64__) && defined(__CET__)
#define FERRULE_JUMP(function) "endbr64; lea " function "(%rip), %r8; jmp *(%r8)"
#elif defined(__x86_64__)
#define FERRULE_JUMP(function) "lea " function "(%rip), %r8; jmp *(%r8)"
#elif defined(__aarch64__)
#define FERRULE_JUMP(function) /* `hint 34` is `bti c` */ \
    "hint 34; adrp x4, " function "; add x4, x4, :lo12:" function "; ldr x16, [x4]; br x16"
#else
#error "Ferrule's methods need x86-64 or AArch64"
#endif

_Static_assert(__builtin_offsetof(FerruleFunction, entry) == 0, "stubs look for it there");
#define FERRULE_METHOD_STUB(function)                                                       \
    FERRULE_EXTERN __typeof__(*(FerruleMethod)0) function##_stub;                           \
    __asm__(".pushsection .text; .p2align 4; .type " #function "_stub, %function\n"         \
            #function "_stub: " FERRULE_JUMP(#function) "\n.size " #function "_stub, . - "  \
            #function "_stub; .popsection");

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

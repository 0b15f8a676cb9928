/* Tells ThreadSanitizer when the runtime's lock may change hands, which is inside any call to a
 * Python that was not built with it. The linker's --wrap sends the runtime's calls here. */
#include <Python.h>
#include <sanitizer/tsan_interface.h>

/* Tells it about the mutex of the thread's innermost critical section, if there is one. */
static __attribute__((no_sanitize("thread"))) void note(void (*event)(void *)) {
    PyThreadState *thread = PyThreadState_GetUnchecked();
    PyCriticalSection *section = thread ? (void *)(thread->critical_section & ~3ul) : NULL;
    if (section && section->_cs_mutex) event(section->_cs_mutex);
}

#define WRAP_WITH(name, before, after)                                        \
    void __real_##name();                                                     \
    __attribute__((no_sanitize("thread"))) void __wrap_##name(void *first) {  \
        void *arguments = __builtin_apply_args();                             \
        (void)first, before;                                                  \
        void *result = __builtin_apply(__real_##name, arguments, 128);        \
        after;                                                                \
        __builtin_return(result);                                             \
    }

#define WRAP(name) WRAP_WITH(name, note(__tsan_release), note(__tsan_acquire))

WRAP_WITH(PyMutex_Lock, (void)0, __tsan_acquire(first))
WRAP_WITH(PyMutex_Unlock, __tsan_release(first), (void)0)

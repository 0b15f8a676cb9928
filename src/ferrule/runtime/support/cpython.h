/* Every shortcut through CPython's private layouts. Each is taken only on the versions that it was
 * checked against, and any other gets the public API. -DKNOWN_CPYTHON=0 tests that way. */
#pragma once

#ifndef KNOWN_CPYTHON
#if PY_VERSION_HEX >= 0x03100000 || defined(Py_GIL_DISABLED) || defined(Py_REF_DEBUG) || \
    defined(Py_TRACE_REFS)
#define KNOWN_CPYTHON 0
#else
#define KNOWN_CPYTHON 1
#endif
#endif

#if PY_VERSION_HEX < 0x030D0000
#define PyThreadState_GetUnchecked _PyThreadState_UncheckedGet /* its name before it was public */
#endif

#if KNOWN_CPYTHON

enum { MODULE_WORDS = PY_VERSION_HEX < 0x030F0000 ? 8 : 16 }; /* room for a module's own fields */
#define type_lookup _PyType_Lookup /* borrowed; NULL with no exception */
#define is_ascii(text) PyUnicode_IS_COMPACT_ASCII(text)
#define ascii_data(text) ((void *)((PyASCIIObject *)(text) + 1))
#define code_number(code, name) ((PyCodeObject *)(code))->name
#define vectorcall_of(callable) \
    (PyFunction_Check(callable) ? ((PyFunctionObject *)callable)->vectorcall : PyObject_Vectorcall)

/* Reads an int, or an instance of a subclass, if its magnitude fits in 30 bits. */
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

/* Gives a new first reference to a dropped object that was kept for reuse. */
#define object_revive(object) ((object)->ob_refcnt = 1)

/* A float that does not come from Python's list of freed ones. */
ALWAYS_INLINE PyObject *float_afresh(double value) {
    PyFloatObject *number = PyObject_Malloc(sizeof *number);
    if (UNLIKELY(!number)) return PyErr_NoMemory();
    /* All of the header is set: from 3.14 it holds flags too. */
    *number = (PyFloatObject){{.ob_refcnt = 1, .ob_type = &PyFloat_Type}, value};
    return (PyObject *)number;
}

/* Borrowed: an object that stands for the current context, and for no copy of it. */
ALWAYS_INLINE int context_identity(PyObject **identity) {
    *identity = PyThreadState_Get()->context;
    return 0;
}

#else

enum { MODULE_WORDS = 0 };
#define is_ascii(text) (PyUnicode_MAX_CHAR_VALUE(text) < 128)
#define ascii_data PyUnicode_DATA
#define vectorcall_of(callable) PyObject_Vectorcall
#define object_revive(object) Py_UNREACHABLE() /* no dropped object is kept: see SPARES */
#define float_afresh PyFloat_FromDouble

static inline PyObject *type_lookup(PyTypeObject *type, PyObject *name) {
    PyObject *found = NULL;
    for (Py_ssize_t i = 0; !found && type->tp_mro && i < PyTuple_GET_SIZE(type->tp_mro); i++) {
        PyTypeObject *base = (PyTypeObject *)PyTuple_GET_ITEM(type->tp_mro, i);
#if PY_VERSION_HEX >= 0x030C0000
        PyObject *members = PyType_GetDict(base);
#else
        PyObject *members = Py_NewRef(base->tp_dict);
#endif
        found = PyDict_GetItem(members, name);
        Py_DECREF(members);
    }
    return found;
}

#define code_number(code, name) number_attribute(code, #name)
static inline long number_attribute(PyObject *object, const char *name) {
    PyObject *number = PyObject_GetAttrString(object, name);
    long value = number ? PyLong_AsLong(number) : -1;
    Py_XDECREF(number);
    PyErr_Clear();
    return value;
}

static inline bool small_int(PyObject *object, long long *value) {
    int overflow;
    *value = PyLong_AsLongLongAndOverflow(object, &overflow);
    return !overflow && *value > -(1 << 30) && *value < 1 << 30;
}

int context_identity(PyObject **identity);

#endif

#ifdef Py_GIL_DISABLED

#if PY_VERSION_HEX < 0x030E0000
#error "Free-threaded Python must be 3.14 or later"
#endif

#define declare_free_threaded(module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED)
#define allow_weak_pointers(object) PyUnstable_EnableTryIncRef((PyObject *)(object))
#define try_new_reference PyUnstable_TryIncRef

/* Without these the lock still holds, but Python code may have to wait for a native call. */
#ifndef KNOWN_SECTIONS
#define KNOWN_SECTIONS (PY_VERSION_HEX < 0x03100000)
#endif

#if KNOWN_SECTIONS

enum { SECTION_SUSPENDED = 1, SECTION_TAGS = 3, MUTEX_LOCKED = 1 };

static inline PyCriticalSection *section_at(uintptr_t tagged) {
    return (PyCriticalSection *)(tagged & ~(uintptr_t)SECTION_TAGS);
}

/* Where this thread's innermost critical section names its mutex. NULL outside any. */
static inline PyMutex **innermost_mutex(void) {
    PyCriticalSection *section = section_at(PyThreadState_Get()->critical_section);
    return section ? &section->_cs_mutex : NULL;
}

/* From any thread. */
static inline bool is_in_section_on(const PyMutex *mutex) {
    PyThreadState *thread = PyThreadState_GetUnchecked();
    for (uintptr_t each = thread ? thread->critical_section : 0;
         each && !(each & SECTION_SUSPENDED); each = section_at(each)->_cs_prev)
        if (section_at(each)->_cs_mutex == mutex) return true;
    return false;
}

static inline bool mutex_try_lock(PyMutex *mutex) {
    uint8_t bits = __atomic_load_n(&mutex->_bits, __ATOMIC_SEQ_CST);
    while (!(bits & MUTEX_LOCKED))
        if (__atomic_compare_exchange_n(&mutex->_bits, &bits, bits | MUTEX_LOCKED, true,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            return true;
    return false;
}

#else

static inline PyMutex **innermost_mutex(void) { return NULL; }
#define is_in_section_on(mutex) false
#define mutex_try_lock(mutex) false

#endif

#else

#define declare_free_threaded(module) 0
#define allow_weak_pointers(object) ((void)0)

#endif

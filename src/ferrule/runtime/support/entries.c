/* Puts the lock of a free-threaded build around the functions that Python calls, a table at a time,
 * so that a new method cannot be left without it. */
#include "support.h"

#ifdef Py_GIL_DISABLED

/* Each such function takes at most four integers or pointers, and gives one. Both processors pass
 * those in the same registers whatever their types, so one signature serves for all. */
#define WORDS void *a, void *b, void *c, void *d
typedef void *(*Entry)(WORDS);

enum { ENTRIES = 256 };

static Entry targets[ENTRIES];

static NEVER_INLINE void *enter(WORDS, int index) {
    HOLD_LOCK;
    return targets[index](a, b, c, d);
}

/* Python gives a method no closure, so each needs an address of its own. */
#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define EIGHT(X, n) FOUR(X, n) X(n##4) X(n##5) X(n##6) X(n##7)
#define SIXTY_FOUR(X, n)                                        \
    EIGHT(X, n##0) EIGHT(X, n##1) EIGHT(X, n##2) EIGHT(X, n##3) \
    EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define EACH_IN_OCTAL(X) SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03)

#define DEFINE_STUB(index) \
    static void *stub_##index(WORDS) { return enter(a, b, c, d, index); }
#define LIST_STUB(index) stub_##index,

EACH_IN_OCTAL(DEFINE_STUB)
static const Entry stubs[ENTRIES] = {EACH_IN_OCTAL(LIST_STUB)};

void *locked_entry(void *function) {
    static Table known; /* the stub of each function, and of each stub */
    if (!function) return NULL;
    HOLD_LOCK;
    void *stub = table_get(&known, function);
    if (LIKELY(stub)) return stub;
    size_t index = known.count / 2;
    if (index == ENTRIES || table_set(&known, function, stubs[index]) < 0 ||
        table_set(&known, stubs[index], stubs[index]) < 0)
        Py_FatalError("Ferrule has no room for another locked function");
    targets[index] = function;
    return stubs[index];
}

/* Other threads may be calling one that is locked already, so that is not written again. */
static void lock_in_place(void *place) {
    void **function = place, *stub = locked_entry(*function);
    if (*function != stub) *function = stub;
}

PyMethodDef *locked_method(PyMethodDef *method) {
    lock_in_place(&method->ml_meth);
    return method;
}

PyMethodDef *locked_methods(PyMethodDef *methods) {
    for (PyMethodDef *each = methods; each && each->ml_name; each++) locked_method(each);
    return methods;
}

static void lock_table(void *table, size_t size) {
    for (size_t at = 0; table && at < size; at += sizeof(Entry)) lock_in_place((char *)table + at);
}

PyTypeObject *locked_type(PyTypeObject *type) {
    void *slots[] = {&type->tp_new,      &type->tp_init,        &type->tp_repr,
                     &type->tp_str,      &type->tp_hash,        &type->tp_call,
                     &type->tp_getattro, &type->tp_setattro,    &type->tp_richcompare,
                     &type->tp_iter,     &type->tp_iternext,    &type->tp_descr_get,
                     &type->tp_descr_set};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(slots); i++) lock_in_place(slots[i]);
    lock_table(type->tp_as_number, sizeof *type->tp_as_number);
    lock_table(type->tp_as_sequence, sizeof *type->tp_as_sequence);
    lock_table(type->tp_as_mapping, sizeof *type->tp_as_mapping);
    if (type->tp_as_buffer) lock_in_place(&type->tp_as_buffer->bf_getbuffer);
    locked_methods(type->tp_methods);
    for (PyGetSetDef *each = type->tp_getset; each && each->name; each++) {
        lock_in_place(&each->get);
        lock_in_place(&each->set);
    }
    return type;
}

#endif

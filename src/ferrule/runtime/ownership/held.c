/* What a call or a conversion holds on to until it ends, and how it words its errors. */
#include "private.h"

Held *call_hold(Call *call, HeldKind kind, PyObject *object) {
    if (UNLIKELY(call->held_count == call->held_size)) {
        Held *larger =
            call->held_size < INT_MAX / 4 ? PyMem_New(Held, (size_t)call->held_size * 4) : NULL;
        if (!larger) return (Held *)PyErr_NoMemory();
        memcpy(larger, call->held, call->held_count * sizeof *larger);
        if (call->held != call->first_held) PyMem_Free(call->held);
        call->held = larger;
        call->held_size *= 4;
    }
    call->has_hooks |= kind >= HELD_WRITE_BACK;
    Held *held = &call->held[call->held_count++];
    *held = (Held){kind, call->parameter, Py_XNewRef(object), NULL, NULL, 0};
    return held;
}

int call_hold_root(Call *call, Pointer *pointer) {
    Held *held = call_hold(call, HELD_ROOT, (PyObject *)pointer->root);
    if (!held) return -1;
    held->data = pointer->at;
    if (pointer->end)
        held->size = pointer->end == UNBOUNDED ? pointer->item->size : pointer->end - pointer->at;
    pointer->root->busy++;
    return 0;
}

int call_hold_new(Call *call, PyObject *object) {
    if (!object) return -1;
    int result = is_pointer(object)                     ? call_hold_root(call, (Pointer *)object)
                 : call_hold(call, HELD_OBJECT, object) ? 0
                                                        : -1;
    Py_DECREF(object);
    return result;
}

static char *align(char *address, Py_ssize_t alignment) {
    return address + (-(uintptr_t)address & (Py_MAX(alignment, 1) - 1));
}

void *call_allocate(Call *call, Py_ssize_t size, Py_ssize_t alignment) {
    if (LIKELY(alignment <= 16 && size <= CALL_ARENA - (Py_ssize_t)call->arena_used)) {
        char *memory = call->arena + call->arena_used;
        call->arena_used += (size + 15) & ~(size_t)15;
        return memory;
    }
    void **block = PyMem_Malloc(sizeof *block + (size_t)size + alignment);
    if (!block) return PyErr_NoMemory();
    *block = call->blocks;
    call->blocks = block;
    return align((char *)(block + 1), alignment);
}

PyObject *held_target(const Held *held) {
    if (held->kind == HELD_BUFFER) return PyMemoryView_FromObject(held->object);
    return held->kind == HELD_ROOT || held->kind == HELD_OBJECT ? Py_NewRef(held->object) : NULL;
}

void call_end(Call *call) {
    while (call->held_count) {
        Held *held = &call->held[--call->held_count];
        if (held->kind == HELD_ROOT) {
            root_leave((Pointer *)held->object);
            continue;
        }
        if (held->kind == HELD_BUFFER) PyBuffer_Release(held->data);
        else if (held->kind == HELD_TEMPORARY) value_destruct(held->type, held->data);
        else if (held->kind == HELD_SURRENDERED) root_settle((Pointer *)held->object);
        Py_XDECREF(held->object);
    }
    if (call->held != call->first_held) PyMem_Free(call->held);
    for (void **block = call->blocks, **next; block; block = next) {
        next = *block;
        PyMem_Free(block);
    }
}

static PyObject *subject_of(const Call *call) {
    const Prepared *prepared = call->prepared;
    if (!prepared) return PyUnicode_FromString(call->subject ? call->subject : "the value");
    const char *name = prepared->signature->name;
    for (Py_ssize_t i = 0; i < prepared->arity; i++)
        if (prepared->positions[i] == call->parameter)
            return PyUnicode_FromFormat("%s: argument %zd", name, i + 1);
    if (call->parameter < 0) return PyUnicode_FromFormat("%s: the result", name);
    if (call->parameter == prepared->self_index) return PyUnicode_FromFormat("%s: self", name);
    return PyUnicode_FromFormat("%s: %s", name,
                                prepared->signature->parameters[call->parameter].name);
}

int call_fail(Call *call, PyObject *exception, const char *format, ...) {
    va_list values;
    va_start(values, format);
    PyErr_Clear();
    PyObject *problem = PyUnicode_FromFormatV(format, values);
    va_end(values);
    PyObject *subject = problem ? subject_of(call) : NULL;
    if (subject) PyErr_Format(exception, "%U %U", subject, problem);
    Py_XDECREF(subject);
    Py_XDECREF(problem);
    return -1;
}

int call_fail_type(Call *call, const char *wanted, PyObject *object) {
    return call_fail(call, PyExc_TypeError, "must be %s, not %s", wanted, type_name(object));
}

/* Hands each standard-library value to the converter for its shape. */
#include "private.h"

static const Converter *const converters[] = {
    [FERRULE_TEXT] = &text_converter,
    [FERRULE_TEXT_VIEW] = &text_converter,
    [FERRULE_PATH] = &path_converter,
    [FERRULE_SEQUENCE] = &sequence_converter,
    [FERRULE_FIXED] = &fixed_converter,
    [FERRULE_SPAN] = &span_converter,
    [FERRULE_SET] = &set_converter,
    [FERRULE_MAP] = &map_converter,
    [FERRULE_TUPLE] = &tuple_converter,
    [FERRULE_OPTIONAL] = &optional_converter,
    [FERRULE_VARIANT] = &variant_converter,
    [FERRULE_MONOSTATE] = &monostate_converter,
    [FERRULE_COMPLEX_NUMBER] = &complex_converter,
    [FERRULE_DURATION] = &duration_converter,
    [FERRULE_TIME_POINT] = &time_point_converter,
    [FERRULE_CALLABLE] = &callable_converter,
    [FERRULE_UNIQUE] = &unique_converter,
    [FERRULE_SHARED_POINTER] = &shared_converter,
    [FERRULE_CONVERTED] = &converted_converter,
};

int standard_rank(const FerruleType *type, PyObject *object, bool implicit) {
    if (is_null(object) && has_null(type)) return null_rank(type, object);
    int rank = converters[standard_of(type)->shape]->rank(type, object, implicit);
    return rank < RANK_NONE ? rank : RANK_NONE;
}

int standard_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (object && is_null(object) && has_null(type)) {
        if ((type->flags & FERRULE_REFUSES_NONE) && null_check(call, type, object) < 0) return -1;
        object = Py_None;
    }
    return converters[standard_of(type)->shape]->construct(call, type, object, address);
}

PyObject *standard_load(const FerruleType *type, void *address, const Origin *origin) {
    PyObject *value = converters[standard_of(type)->shape]->load(type, address, origin);
    return UNLIKELY(origin->sealed) ? container_seal(value) : value;
}

/* The module of a class inside `type`, if that module has a live callback. */
static Module *calling_module(const FerruleType *type) {
    if (has_shape(type, FERRULE_CONVERTED)) type = type->target;
    Module *module = type->kind == FERRULE_RECORD && !class_of(type)->item.trivial
                         ? class_of(type)->module
                     : has_shape(type, FERRULE_CALLABLE) ? owner_module(type)
                                                         : NULL;
    if (module) return module->live_callbacks ? module : NULL;
    for (long long i = 0; type->kind == FERRULE_STANDARD && !module && i < type->count; i++)
        module = calling_module(type->arguments[i]);
    return module;
}

bool standard_may_wait(const FerruleType *type) {
    return calling_module(type) != NULL;
}

void standard_destruct(const FerruleType *type, void *address) {
    const FerruleStandard *standard = standard_of(type);
    if (!standard->destruct) return;
    if (LIKELY(!standard->keep)) {
        FerruleValue object = {.as_pointer = address};
        bool plain = standard->shape == FERRULE_TEXT || (standard->flags & FERRULE_BULK);
        Module *module = plain ? NULL : calling_module(type);
        if (UNLIKELY(module)) owner_end(standard, module, standard->destruct, address);
        else standard->destruct(&object, 0);
        return;
    }
    if (standard->shape == FERRULE_UNIQUE) unique_end_loan(type, address);
    owner_end(standard, owner_module(type), standard->destruct, address);
}

const FerruleType *element_pointer(const FerruleType *type) {
    static Table made;
    FerruleType *pointer = table_get(&made, type);
    if (pointer) return pointer;
    if (!(pointer = PyMem_Malloc(sizeof *pointer))) return (void *)PyErr_NoMemory();
    const FerruleType *target = type->arguments[0];
    *pointer = (FerruleType){
        .kind = FERRULE_POINTER,
        .flags = standard_of(type)->flags & FERRULE_CONST_ELEMENTS ? FERRULE_CONST : 0,
        .name = type->name,
        .size = sizeof(void *),
        .target = target->kind == FERRULE_ARRAY ? target->target : target,
    };
    if (table_set(&made, type, pointer) == 0) return pointer;
    PyMem_Free(pointer);
    return NULL;
}

/* ---- Writing back ---- */

static int write_back_text(const FerruleType *type, void *address, PyObject *array) {
    void *text;
    Py_ssize_t size = (Py_ssize_t)standard_of(type)->view(address, &text);
    Py_buffer view; /* so that no other thread resizes it during the copy */
    if (PyByteArray_Resize(array, size) < 0 || PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) < 0)
        return -1;
    memcpy(view.buf, text, (size_t)Py_MIN(size, view.len));
    PyBuffer_Release(&view);
    return 0;
}

/* Through its methods, since a subclass such as OrderedDict keeps state of its own. */
static int refill(PyObject *container, PyObject *contents) {
    PyObject *result = PyObject_CallMethod(container, "clear", NULL);
    if (result) Py_SETREF(result, PyObject_CallMethod(container, "update", "(O)", contents));
    Py_XDECREF(result);
    return result ? 0 : -1;
}

/* For a shared_ptr or a std::function. */
static bool still_refers_to(const FerruleType *type, void *address, PyObject *object) {
    void *target;
    standard_of(type)->view(address, &target);
    if (!is_pointer(object)) return target && callback_callable(target) == object;
    Pointer *given = (Pointer *)object;
    const FerruleType *element = type->arguments[0];
    if (is_closed(given)) return true;
    if (!given->at || element->kind != FERRULE_RECORD || !given->item->record)
        return target == given->at;
    return target == class_upcast(given->item->record, class_of(element), given->at);
}

int standard_write_back(const FerruleType *type, void *address, PyObject *object,
                        const Origin *origin) {
    if (has_shape(type, FERRULE_CONVERTED))
        return converted_write_back(type, address, object, origin);
    if (PyByteArray_Check(object)) return write_back_text(type, address, object);
    if (standard_of(type)->keep) {
        if (still_refers_to(type, address, object)) return 0;
        return fail_with(PyExc_TypeError, "the call changed a %s, which its argument cannot show: "
                         "an Out rule returns it instead", type->name);
    }
    Origin inner = *origin;
    if (has_only_owner(type)) inner.loading = LOAD_MOVE; /* views would outlive the temporary */
    PyObject *contents = standard_load(type, address, &inner);
    if (!contents) return -1;
    if (container_is_sealed(object)) {
        int same = PyObject_RichCompareBool(object, contents, Py_EQ);
        Py_DECREF(contents);
        return same ? Py_MIN(same, 0)
                    : fail_with(PyExc_TypeError, "the call may have changed a %s, but its argument "
                                "is only a copy of a C++ container: pass %s(x), and assign that back",
                                type->name, type_name(object));
    }
    int status = PyList_Check(object) ? PyList_SetSlice(object, 0, PY_SSIZE_T_MAX, contents)
                                      : refill(object, contents);
    Py_DECREF(contents);
    return status;
}

/* Calls from native code into Python: callbacks, std::function and overridden virtual methods. */
#include "private.h"

/* A callback returned a pointer, which native code may use for as long as it likes. So we keep each
 * Pointer until it is closed. Strings and buffers cannot be closed: we keep the latest 64. */
static int remember(PyObject **results, PyObject *object) {
    enum { LATEST = 64 };
    if (!*results && !(*results = Py_BuildValue("({}{})"))) return -1;
    bool is_root = is_pointer(object);
    PyObject *table = Py_NewRef(PyTuple_GET_ITEM(*results, is_root)),
             *key = PyLong_FromVoidPtr(object), *value;
    Py_ssize_t before = PyDict_GET_SIZE(table), position = 0;
    int result = key ? PyDict_SetItem(table, key, object) : -1;
    Py_XDECREF(key);
    Py_ssize_t size = PyDict_GET_SIZE(table);
    if (result == 0 && !is_root && size > LATEST && PyDict_Next(table, &position, &key, &value))
        result = PyDict_DelItem(table, key);
    PyObject *all =
        result == 0 && is_root && size > before && size >= LATEST && !(size & (size - 1))
            ? PyDict_Copy(table)
            : NULL;
    while (all && result == 0 && PyDict_Next(all, &position, &key, &value))
        if (((Pointer *)value)->flags & ROOT_DEAD) result = PyDict_DelItem(table, key);
    Py_XDECREF(all);
    Py_DECREF(table);
    return PyErr_Occurred() ? -1 : 0;
}

static NEVER_INLINE int pass_result(Prepared *prepared, PyObject *object, FerruleValue *value,
                                    PyObject *owner, PyObject **results) {
    const FerruleType *type = prepared->signature->result;
    Call call;
    call_begin(&call, NULL);
    call.prepared = prepared;
    call.parameter = FERRULE_RESULT;
    call.lasting = true;
    bool by_address = travels_by_address(type);
    int result = by_address ? value_construct(&call, type, object, value->as_pointer)
                            : value_pass(&call, type, object, value);
    bool constructed = by_address && result == 0;
    for (int i = 0; result == 0 && i < call.held_count; i++) {
        const Held *held = &call.held[i];
        Pointer *root = held->kind == HELD_ROOT ? (Pointer *)held->object : NULL;
        if (held->object == owner || (root && !root_is_known(root) && !root->details)) continue;
        PyObject *target = held_target(held);
        result = target ? remember(results, target) : PyErr_Occurred() ? -1 : 0;
        Py_XDECREF(target);
    }
    if (result < 0 && constructed) value_destruct(type, value->as_pointer);
    call_end(&call);
    return result;
}

static bool is_written_back(const FerruleType *type) {
    if (type->flags != FERRULE_REFERENCE) return false;
    type = type->target;
    while (has_shape(type, FERRULE_CONVERTED) && standard_of(type)->make) type = type->arguments[0];
    return has_shape(type, FERRULE_SEQUENCE) || has_shape(type, FERRULE_FIXED) ||
           has_shape(type, FERRULE_SET) || has_shape(type, FERRULE_MAP);
}

static NEVER_INLINE PyObject *receive_argument(Prepared *prepared, int index,
                                               FerruleValue *values) {
    const FerruleParameter *parameter = &prepared->signature->parameters[index];
    const FerruleType *type = parameter->type;
    if (parameter->flags & FERRULE_FORMAT)
        return argument_formatted(prepared->signature, index, values);
    Origin origin = {LOAD_MOVE, .written_back = is_written_back(type)};
    Py_ssize_t count = parameter->extent > 0 ? parameter->extent : -1;
    if (parameter->length >= 0 && values[1 + index].as_pointer) {
        Call call = {.prepared = prepared, .values = values};
        if (parameter_count(&call, parameter->length, parameter->length_field, &count) < 0)
            return NULL;
        if (gives_text(type))
            return c_string_receive(type, values[1 + index].as_pointer, count, UNBOUNDED);
    }
    /* `int &` is how C++ asks for a second result, so Python gets something to write to. */
    if (type->flags == FERRULE_REFERENCE &&
        (is_number(type->target) || type->target->kind == FERRULE_POINTER)) {
        Item *item = item_of(type->target);
        char *address = values[1 + index].as_pointer;
        return item ? (PyObject *)pointer_view(NULL, item, address, address + item->size,
                                               POINTER_INTERIOR)
                    : NULL;
    }
    PyObject *argument = value_receive(type, &values[1 + index], &origin);
    if (argument && count >= 0 && is_pointer(argument)) pointer_bound((Pointer *)argument, count);
    return argument;
}

/* Numbers, and pointers to anything but records, need no owner looked up and no writing back. */
ALWAYS_INLINE PyObject *receive(Prepared *prepared, int index, FerruleValue *values,
                                bool *has_others) {
    const Quick *quick = &prepared->quick[index];
    FerruleValue value = values[1 + index];
    if (quick->kind == QUICK_INTEGER && value.as_int >= quick->lowest)
        return int_from(value.as_int);
    if (quick->kind == QUICK_DOUBLE) return PyFloat_FromDouble(value.as_double);
    if (quick->kind != QUICK_POINTER || quick->item->record || quick->length != FERRULE_NONE ||
        quick->gives_text || !value.as_pointer) {
        *has_others |= quick->kind == QUICK_NONE;
        return receive_argument(prepared, index, values);
    }
    Pointer *pointer = pointer_allocate(quick->python, quick->item, 0);
    if (UNLIKELY(!pointer)) return NULL;
    pointer->at = pointer->address = value.as_pointer;
    pointer->end = pointer->stop = UNBOUNDED;
    pointer->flags = quick->refused ^ POINTER_CONST;
    return (PyObject *)pointer;
}

/* A container that native code passed by reference gets the changes that Python made to its copy.
 */
static NEVER_INLINE int write_back(const FerruleType *type, void *address, PyObject *object) {
    if (type->flags != FERRULE_REFERENCE || type->target->kind != FERRULE_STANDARD ||
        !standard_can_write_back(type->target, object))
        return 0;
    Call call;
    call_begin(&call, "the container that the callback changed");
    void *changed = call_temporary(&call, type->target, object);
    int result = changed ? standard_assign(type->target, address, changed) : -1;
    call_end(&call);
    return result;
}

/* One digit has 30 bits, so only its sign can fail to fit a type of 4 bytes or more. */
ALWAYS_INLINE bool take_small_result(const Prepared *prepared, PyObject *object,
                                     FerruleValue *value) {
    const FerruleType *type = prepared->signature->result;
    return prepared->result == QUICK_INTEGER && type->size >= 4 && PyLong_CheckExact(object) &&
           small_int(object, &value->as_int) &&
           (type->kind == FERRULE_SIGNED || value->as_int >= 0);
}

/* Last, since the result may be one of the arguments. */
static NEVER_INLINE int end_argument(Prepared *prepared, int index, PyObject *object,
                                     FerruleValue *values, int status) {
    if (argument_end(prepared, index, object) == 0) return status;
    const FerruleType *type = prepared->signature->result;
    if (travels_by_address(type)) value_destruct(type, values[0].as_pointer);
    return -1;
}

ALWAYS_INLINE int upcall(PyObject *callable, Prepared *prepared, FerruleValue *values,
                         PyObject *owner, PyObject **results) {
    PyObject *args[prepared->arity + 2], *result = NULL;
    Py_ssize_t count = 0, arity = prepared->arity;
    bool has_others = false;
    while (count < arity &&
           (args[1 + count] = receive(prepared, prepared->positions[count], values, &has_others)))
        count++;
    vectorcallfunc call = vectorcall_of(callable);
    if (LIKELY(count == arity))
        result =
            call_unlocked(call, callable, args + 1, count | PY_VECTORCALL_ARGUMENTS_OFFSET, NULL);
    for (Py_ssize_t i = 0; UNLIKELY(has_others) && result && i < count; i++) {
        int index = prepared->positions[i];
        if (write_back(prepared->signature->parameters[index].type, values[1 + index].as_pointer,
                       args[1 + i]) < 0)
            Py_CLEAR(result);
    }
    int status = result ? 0 : -1;
    if (result && prepared->result != QUICK_VOID && !take_small_result(prepared, result, values))
        status = pass_result(prepared, result, values, owner, results);
    Py_XDECREF(result);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *each = args[1 + i];
        if (UNLIKELY(has_others || (Py_REFCNT(each) > 1 &&
                                    prepared->quick[prepared->positions[i]].kind == QUICK_POINTER)))
            status = end_argument(prepared, prepared->positions[i], each, values, status);
        Py_DECREF(each);
    }
    return status;
}

static FerruleInvoke on_error_of(const FerruleSignature *signature) {
    return signature->flags & FERRULE_HAS_ON_ERROR ? signature->on_error : NULL;
}

/* Python gave no result. With nothing to throw, this reports success where zero will do, since C++
 * built for version 1 throws at every failure. */
static int give_up(const FerruleSignature *signature, FerruleValue *values, PyObject *thrown) {
    const FerruleType *type = signature->result;
    if (travels_by_address(type)) return -1;
    values[0].as_uint = 0;
    if (on_error_of(signature)) on_error_of(signature)(values, 0);
    return thrown || (type->flags & FERRULE_REFERENCE) ? -1 : 0;
}

static void raise_released(Prepared *prepared) {
    PyErr_Format(PyExc_ReferenceError,
                 "native code called a `%s` callback after it was released: keep the struct or the "
                 "owner that held it alive, and its Callback open",
                 prepared->signature->name);
}

static void report_released(void *prepared) {
    raise_released(prepared);
    report_unraisable(NULL);
}

/* A library's thread may go on calling without end, so it is reported once for each release. */
static int give_up_released(Prepared *prepared, FerruleValue *values) {
    if (PyGILState_GetThisThreadState() ||
        !__atomic_exchange_n(&prepared->release_reported, true, __ATOMIC_RELAXED))
        run_with_python(report_released, prepared);
    return give_up(prepared->signature, values, NULL);
}

/* Gives 1 if it is released. A failure is carried, or put in `*thrown` if C++ is to throw it. */
ALWAYS_INLINE int run_callback(Visit *visit, FerruleCallback *callback, FerruleValue *values,
                               PyObject **thrown) {
    if (UNLIKELY(!callback || !callback->callable) || (FREE_THREADED && !is_alive(callback)))
        return 1;
    Py_INCREF(callback);
    PyObject *callable = Py_NewRef(callback->callable);
    Prepared *prepared = callback->prepared;
    int result = upcall(callable, prepared, values, NULL, &callback->results);
    if (UNLIKELY(result < 0)) {
        if (!thrown || on_error_of(prepared->signature)) visit_carry_error(visit, callable);
        else *thrown = visit_throw_error(visit, prepared->module);
    }
    if (UNLIKELY(!callback->callable)) Py_CLEAR(callback->results);
    Py_DECREF(callable);
    Py_DECREF(callback);
    return result;
}

/* An exception that no call could take has been printed by now. */
static NEVER_INLINE _Noreturn void never_return(Prepared *prepared, FerruleValue *values,
                                                bool released) {
    const char *name = prepared->signature->name;
    if (released) give_up_released(prepared, values);
    leave_call(name);
    char reason[512];
    snprintf(reason, sizeof reason, "the NoReturn callback `%.200s` %s, so the process must end.",
             name,
             released ? "was called after its release, and may not return"
                      : "ran outside any call from Python that it could leave");
    print_fatal(reason, NULL);
    abort();
}

int call_back(FerruleValue *values) {
    Slot *slot = entered_slot;
    Prepared *prepared = slot->type;
    Visit visit;
    int result = -1;
    bool is_visitor = !is_in_call();
    if (UNLIKELY(is_visitor)) prepared->visitors++;
    /* Then this does not wait for the GIL, which the call that started this thread may hold. */
    if (UNLIKELY(!__atomic_load_n(&slot->callback, __ATOMIC_SEQ_CST))) {
        result = 1;
    } else if (LIKELY(visit_begin(&visit))) {
        result = run_callback(&visit, slot->callback, values, NULL);
        visit_end(&visit);
    }
    if (UNLIKELY(is_visitor) && --prepared->visitors == 0 && prepared->lingering)
        run_with_python(stop_lingering, prepared);
    if (UNLIKELY(result > 0) && watcher) watcher->called_released(slot);
    if (UNLIKELY(prepared->signature->flags & FERRULE_NO_RETURN))
        never_return(prepared, values, result > 0);
    if (LIKELY(result == 0)) return 0;
    return result > 0 ? give_up_released(prepared, values)
                      : give_up(prepared->signature, values, NULL);
}

/* Throwing would end the process in a destructor, so the waiting call raises once it returns. */
static NEVER_INLINE int give_up_held(Prepared *prepared, FerruleValue *values) {
    Visit visit;
    if (!is_in_call() || !visit_begin(&visit)) return give_up_released(prepared, values);
    PyErr_Format(PyExc_RuntimeError,
                 "C++ called a `%s` after its Callback was closed: keep that open while C++ uses it",
                 prepared->signature->name);
    visit_carry_error(&visit, NULL);
    visit_end(&visit);
    return give_up(prepared->signature, values, NULL);
}

int call_held(FerruleCallback *callback, FerruleValue *values, PyObject **error) {
    Prepared *prepared = callback->prepared;
    Visit visit;
    int result = -1;
    *error = NULL;
    if (UNLIKELY(!__atomic_load_n(&callback->callable, __ATOMIC_RELAXED))) {
        result = 1;
    } else if (LIKELY(visit_begin(&visit))) {
        result = run_callback(&visit, callback, values, error);
        visit_end(&visit);
    }
    if (LIKELY(result == 0)) return 0;
    if (result > 0 && watcher) watcher->called_released(NULL);
    return result > 0 ? give_up_held(prepared, values)
                      : give_up(prepared->signature, values, *error);
}

static int run_override(Pointer *self, FerruleSignature *signature, FerruleValue *values) {
    Prepared *prepared = prepare(signature);
    if (!prepared) return -1;
    if (!prepared->method_name &&
        !(prepared->method_name = PyUnicode_InternFromString(last_name(signature->name))))
        return -1;
    PyObject *name = prepared->method_name, *found = type_lookup(Py_TYPE(self), name);
    if (!found || found == type_lookup(self->item->python, name)) {
        if (!(signature->flags & FERRULE_PURE)) return 1;
        return fail_with(PyExc_NotImplementedError, "%s must define the pure virtual method %U",
                         Py_TYPE(self)->tp_name, name);
    }
    root_enter(self);
    PyObject *method = PyObject_GetAttr((PyObject *)self, name);
    int result =
        method ? upcall(method, prepared, values, (PyObject *)self, &self->details->results) : -1;
    Py_XDECREF(method);
    root_leave(self);
    return result;
}

int call_override(PyObject **link, FerruleSignature *signature, FerruleValue *values,
                  PyObject **error) {
    Visit visit;
    int result = signature->flags & FERRULE_PURE ? -1 : 1;
    *error = NULL;
    if (!__atomic_load_n(link, __ATOMIC_RELAXED) || !visit_begin(&visit))
        return result < 0 ? give_up(signature, values, NULL) : 1;
    Pointer *self = (Pointer *)*link;
    Module *module = self ? self->item->record->module : NULL;
    if (self && is_alive(self) && (result = run_override(self, signature, values)) < 0) {
        if ((signature->flags & FERRULE_MAY_THROW) && !on_error_of(signature))
            *error = visit_throw_error(&visit, module);
        else visit_carry_error(&visit, NULL);
    }
    visit_end(&visit);
    return result < 0 ? give_up(signature, values, *error) : result;
}

/* What a call gives back: its result, its Out parameters, and the null handles that it fills. */
#include "private.h"

static bool is_counted_afterwards(const FerruleSignature *signature,
                                  const FerruleParameter *parameter) {
    FerruleRole role =
        parameter->length >= 0 ? signature->parameters[parameter->length].role : FERRULE_ARGUMENT;
    return role == FERRULE_OUT_COUNT || role == FERRULE_OUT;
}

/* Arrays and records are Pointers, in `objects`. `counts` is -1 for a single value. */
static int prepare_output(Call *call, int index, Py_ssize_t *count) {
    const FerruleSignature *signature = call->prepared->signature;
    const FerruleParameter *parameter = &signature->parameters[index];
    const FerruleType *type = parameter->type->target;
    *count = parameter->extent > 0 ? parameter->extent : -1;
    if (parameter->length >= 0 && !is_counted_afterwards(signature, parameter)) {
        if (parameter_count(call, parameter->length, parameter->length_field, count) < 0) return -1;
        call->parameter = parameter->length;
        if (*count < 0 && signature->parameters[parameter->length].role != FERRULE_COUNT)
            return call_fail(call, PyExc_ValueError, "is a length, so it cannot be %zd", *count);
        *count = Py_MAX(*count, 0);
    }
    const FerruleExpression *length = parameter_extra(call->prepared, index)->length;
    if (length) {
        FerruleValue result = call->values[0];
        *count = expression_length(call->prepared->module, length, call->values, signature->name);
        call->values[0] = result;
        if (*count < 0) return -1;
    }
    call->parameter = FERRULE_NONE;
    call->lasting = false;
    if (*count < 0 && type->kind != FERRULE_RECORD)
        return (call->values[1 + index].as_pointer = call_temporary(call, type, NULL)) ? 0 : -1;
    Item *item = item_of(type);
    Pointer *storage = !item        ? NULL
                       : *count < 0 ? record_allocate(item->record)
                                    : array_new(item, *count);
    if (call_hold_new(call, (PyObject *)storage) < 0) return -1;
    if (*count < 0 && value_construct_default(type, storage->at) < 0) return -1;
    root_constructed(storage);
    call->objects[index] = (PyObject *)storage;
    call->values[1 + index].as_pointer = storage->at;
    return 0;
}

/* An id that a failed call leaves alone must not be 0, whose handle would close standard input. */
static void mark_ids_unset(Call *call, int index, Py_ssize_t count) {
    const FerruleParameter *parameter = &call->prepared->signature->parameters[index];
    const FerruleType *type = parameter->type->target;
    if (type->kind == FERRULE_SIGNED && frees_integers(parameter->handle))
        memset(call->values[1 + index].as_pointer, -1, (count < 0 ? 1 : count) * type->size);
}

int outputs_prepare(Call *call, Py_ssize_t *counts) {
    const FerruleSignature *signature = call->prepared->signature;
    for (int i = 0; i < signature->count; i++) {
        FerruleRole role = signature->parameters[i].role;
        if (role != FERRULE_OUT && role != FERRULE_OUT_COUNT) continue;
        if (prepare_output(call, i, &counts[i]) < 0) return -1;
        mark_ids_unset(call, i, counts[i]);
    }
    return 0;
}

static void discard(const FerruleType *type, const FerruleHandle *handle, void *address);

/* The count is `bound`, or if that is NULL the parameter `length`. */
static PyObject *receive_counted(Call *call, const FerruleType *type, void *address, int length,
                                 const FerruleExpression *bound, const Origin *origin) {
    Py_ssize_t count;
    if (!address) Py_RETURN_NONE;
    if (bound ? (count = outcome_length(call, bound)) < 0
              : parameter_count(call, length, NULL, &count) < 0) {
        PyObject *error = error_take();
        discard(type, origin->handle, address);
        return error_give(error), NULL;
    }
    if (gives_text(type)) {
        FerruleType counted = *type;
        counted.count =
            Py_MIN(count, PY_SSIZE_T_MAX - 1) + 1; /* a negative length leaves it to the NUL */
        return address_receive(&counted, address, origin);
    }
    PyObject *pointer = address_receive(type, address, origin);
    if (pointer && is_pointer(pointer)) pointer_bound((Pointer *)pointer, count);
    return pointer;
}

static PyObject *collect_array(Pointer *array, Py_ssize_t count, const Origin *origin) {
    const FerruleType *type = array->item->type;
    if (array->item == void_item || array->item == byte_item || array->item == unsigned_byte_item)
        return PyBytes_FromStringAndSize(array->at, count);
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        PyObject *element = value_load(type, array->at + i * array->item->size, origin);
        if (element) PyList_SET_ITEM(list, i, element);
        else Py_CLEAR(list);
    }
    return list;
}

static PyObject *collect_output(Call *call, int index, Py_ssize_t count) {
    const FerruleSignature *signature = call->prepared->signature;
    const FerruleParameter *parameter = &signature->parameters[index];
    const FerruleType *type = parameter->type->target;
    void *address = call->values[1 + index].as_pointer;
    Origin origin = {LOAD_MOVE, .call = call, .handle = parameter->handle};
    if (count >= 0) {
        Py_ssize_t written = count;
        bool may_shrink = parameter->length >= 0 && !parameter->length_field &&
                          signature->parameters[parameter->length].type->kind == FERRULE_POINTER;
        if (may_shrink && parameter_count(call, parameter->length, NULL, &written) < 0) return NULL;
        return collect_array((Pointer *)call->objects[index], Py_MAX(Py_MIN(written, count), 0),
                             &origin);
    }
    if (type->kind == FERRULE_RECORD)
        return record_publish((Pointer *)Py_NewRef(call->objects[index]), &origin);
    const FerruleExpression *bound = parameter_extra(call->prepared, index)->bound;
    if ((bound || parameter->length >= 0) &&
        (type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING))
        return receive_counted(call, type, *(void **)address, parameter->length, bound, &origin);
    return value_load(type, address, &origin);
}

static PyObject *collect_result(Call *call, Pointer *made) {
    const FerruleSignature *signature = call->prepared->signature;
    Origin origin = {LOAD_MOVE, .call = call, .handle = signature->result_handle};
    if (signature->flags & FERRULE_RETURNS_SELF) {
        Py_XDECREF(made);
        return Py_NewRef(call->objects[call->prepared->self_index]);
    }
    if (made) return record_publish(made, &origin);
    const FerruleExpression *bound = SINCE(2, call->prepared->module, signature->result_bound);
    if (bound || signature->result_length >= 0)
        return receive_counted(call, signature->result, call->values[0].as_pointer,
                               signature->result_length, bound, &origin);
    return value_receive(signature->result, &call->values[0], &origin);
}

/* Frees a result that Python will not see, if it is owned. */
static void discard_result(Call *call, Pointer *made) {
    const FerruleSignature *signature = call->prepared->signature;
    const FerruleHandle *handle = signature->result_handle;
    if (!made) discard(signature->result, handle, call->values[0].as_pointer);
    else if (handle && handle->count &&
             handle_run(handle, handle->count, made->at, made->item->record) < 0)
        report_unraisable(NULL);
}

PyObject *outputs_collect(Call *call, Pointer *made, const Py_ssize_t *counts) {
    const FerruleSignature *signature = call->prepared->signature;
    bool dropped = signature->check && signature->check->drops_result;
    if (dropped) {
        discard_result(call, made);
        Py_XDECREF(made);
    }
    PyObject *result = dropped ? Py_NewRef(Py_None) : collect_result(call, made);
    if (!result || !call->prepared->output_count) return result;
    bool has_result = !dropped && signature->result->kind != FERRULE_VOID;
    PyObject *outputs = PyTuple_New(has_result + call->prepared->output_count);
    if (outputs && has_result) PyTuple_SET_ITEM(outputs, 0, result);
    else Py_DECREF(result);
    for (int i = 0, next = has_result; outputs && i < signature->count; i++) {
        if (!is_returned(&signature->parameters[i])) continue;
        PyObject *output = collect_output(call, i, counts[i]);
        if (output) PyTuple_SET_ITEM(outputs, next++, output);
        else Py_CLEAR(outputs);
    }
    if (outputs && PyTuple_GET_SIZE(outputs) == 1)
        Py_SETREF(outputs, Py_NewRef(PyTuple_GET_ITEM(outputs, 0)));
    return outputs;
}

static void discard(const FerruleType *type, const FerruleHandle *handle, void *address) {
    if (!handle || !address || (type->kind != FERRULE_POINTER && type->kind != FERRULE_STRING))
        return;
    Class *record = type->kind == FERRULE_POINTER && type->target->kind == FERRULE_RECORD
                        ? class_of(type->target)
                        : NULL;
    if (handle_run(handle, handle->count, address, record) < 0) report_unraisable(NULL);
}

void outputs_discard(Call *call, Pointer *made) {
    const FerruleSignature *signature = call->prepared->signature;
    discard_result(call, made);
    for (int i = 0; i < signature->count; i++) {
        const FerruleParameter *parameter = &signature->parameters[i];
        if (parameter->role != FERRULE_OUT || !parameter->handle ||
            parameter->type->target->kind == FERRULE_RECORD || is_number(parameter->type->target))
            continue;
        void **cells = call->values[1 + i].as_pointer;
        for (Py_ssize_t j = call->objects[i] ? pointer_count((Pointer *)call->objects[i]) : 1;
             j-- > 0;)
            discard(parameter->type->target, parameter->handle, cells[j]);
    }
    for (int i = 0; i < call->held_count; i++) {
        const Held *held = &call->held[i];
        void **cells = held->data;
        if (held->kind == HELD_FILL && cells[0] != cells[1])
            discard(held->type, signature->parameters[held->parameter].handle, cells[0]);
    }
}

static int fill(Call *call, Held held) {
    Pointer *self = (Pointer *)held.object;
    char *address = ((char **)held.data)[0], *before = ((char **)held.data)[1];
    const FerruleHandle *handle = call->prepared->signature->parameters[held.parameter].handle;
    if (address == before) return 0;
    if (self->at != before || is_closed(self) ||
        (self->flags & ROOT_OWNED)) { /* a callback has used it meanwhile */
        discard(held.type, handle, address);
        return 0;
    }
    if (!handle && self->end != UNBOUNDED && address && self->address <= address &&
        address <= self->end) {
        if ((address - self->address) % self->item->size ==
            0) { /* the callee has advanced through it */
            self->at = address;
            return 0;
        }
    }
    /* It names something else from now on: what borrowed from it dies, and its pins go to the call.
     */
    Pointer *former = before && self->root == self ? pointer_foreign(void_item, NULL, NULL) : NULL;
    if (former && pins_take_over(former, self) < 0) Py_CLEAR(former);
    call->parameter = held.parameter;
    if (PyErr_Occurred() || (former && call_hold_new(call, (PyObject *)former) < 0)) return -1;
    pins_drop(pins_detach_all(self));
    pointer_close_view(self);
    self->generation++;
    if (self->details) self->details->bytes = -1;
    self->flags &= ~(POINTER_CLOSED | POINTER_CONST | POINTER_INTERIOR);
    self->flags |=
        held.type->kind == FERRULE_STRING || (held.type->flags & FERRULE_CONST) ? POINTER_CONST : 0;
    pointer_aim(self, address, UNBOUNDED);
    if (!address) return 0;
    if (handle && root_own_handle(self, handle, address, self->item->record) < 0) return -1;
    if (!handle && self->item->record && self->item->record->counted_by && root_retain(self) < 0)
        return -1;
    if (call_pin_output(call, self, false) < 0) return -1;
    return (self->flags & ROOT_OWNED) && totals.open_scopes ? scope_attach_new(self) : 0;
}

int call_run_hooks(Call *call) {
    for (int i = 0; i < call->held_count; i++) {
        Held held = call->held[i];
        if (held.kind == HELD_FILL && fill(call, held) < 0) return -1;
        if (held.kind == HELD_PLACE && array_require_same_place(call, &held) < 0) return -1;
        if (held.kind == HELD_WRITE_BACK &&
            standard_write_back(held.type, held.data, held.object,
                                &(Origin){LOAD_COPY, .call = call}) < 0)
            return -1;
    }
    return 0;
}

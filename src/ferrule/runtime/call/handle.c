/* Runs the destroy functions of a Handle rule. */
#include "private.h"

static int run_step(FerruleSignature *step, void *address, Class *record) {
    FerruleValue values[step->count + 1];
    memset(values, 0, sizeof values);
    int status = FERRULE_NONE;
    for (int i = 0; i < step->count; i++) {
        const FerruleType *type = step->parameters[i].type;
        const FerruleType *object = type->kind == FERRULE_POINTER ? type->target : type;
        if (step->parameters[i].role == FERRULE_STATUS) status = i;
        else if (object->kind == FERRULE_POINTER) values[1 + i].as_pointer = &address;
        else if (record && object->kind == FERRULE_RECORD &&
                 class_distance(record, class_of(object)) > 0)
            values[1 + i].as_pointer = class_upcast(record, class_of(object), address);
        else if (i == 0 || type->kind == FERRULE_POINTER) values[1 + i].as_pointer = address;
    }
    if (status >= 0 && status_create(step->status, &values[1 + status]) < 0) return -1;
    int result = signature_invoke(step, values);
    if (status >= 0 && status_finish(step->status, values[1 + status], result == 0) < 0) return -1;
    return result;
}

/* Runs the first `count` steps. One that fails does not stop the others. The first failure is
 * raised. */
int handle_run(const FerruleHandle *handle, int count, void *address, Class *record) {
    if (!handle->count) {
        if (record && record->layout && record->layout->destroy)
            return record_operate(record, record->layout->destroy, address, NULL);
        return fail_with(PyExc_TypeError,
                         "%s cannot be deleted: give its Handle rule a destroy function",
                         record ? record->item.python->tp_name : "this pointer");
    }
    PyObject *first_error = NULL;
    for (int i = 0; i < count; i++) {
        if (run_step(handle->steps[i], address, record) == 0) continue;
        if (first_error) PyErr_Clear();
        else first_error = error_take();
    }
    error_give(first_error);
    return first_error ? -1 : 0;
}

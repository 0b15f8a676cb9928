/* In a strict module, a pointer stands for one object until something says how many there are. */
#include "private.h"

bool pointer_is_strict(const Pointer *self) {
    const Class *record = self->item->record;
    return self->strict || (record && (record->description->flags & FERRULE_STRICT_CLASS));
}

int strict_require_bounds(Pointer *self, PyObject *exception, const char *attempt) {
    if (self->end != UNBOUNDED || !pointer_is_strict(self) || pointer_reach(self) >= 0) return 0;
    return fail_with(exception,
                     "this %s has no known length, so a strict module refuses %s: add a Length "
                     "rule, or give the length with p[:n]",
                     Py_TYPE(self)->tp_name, attempt);
}

int strict_require_array(Pointer *self, const char *attempt) {
    if (!pointer_is_strict(self) || !pointer_is_single(self))
        return strict_require_bounds(self, PyExc_TypeError, attempt);
    return fail_with(PyExc_TypeError,
                     "this %s is a single object, so a strict module refuses %s: an array comes "
                     "from new_array(n), p[:n] or a Length rule",
                     Py_TYPE(self)->tp_name, attempt);
}

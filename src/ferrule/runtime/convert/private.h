/* What only the files of this folder share. */
#pragma once
#include "convert.h"

/* ---- value.c ---- */
int own_rank(const FerruleType *type, PyObject *object, bool implicit); /* with no stand-in */

/* ---- stand_in.c ---- */
/* These two are for an object that has_conversions(). */
int conversion_rank(const FerruleType *type, PyObject *object);
/* What to pass for it, which `call` holds: itself, unless only a conversion suits `type`. */
PyObject *conversion_apply(Call *call, const FerruleType *type, PyObject *object);

static inline bool has_conversions(PyObject *object) {
    const Class *record = is_pointer(object) ? ((Pointer *)object)->item->record : NULL;
    return UNLIKELY(record && record->has_conversions);
}

static inline PyObject *stand_in(Call *call, const FerruleType *type, PyObject *object) {
    object = native_object(object);
    return has_conversions(object) ? conversion_apply(call, type, object) : object;
}

/* ---- number.c ---- */
PyObject *number_receive(const FerruleType *type, FerruleValue value);

/* ---- text.c ---- */
bool takes_narrow_text(const FerruleType *type);
int c_string_rank(const FerruleType *type, PyObject *object);
int c_string_pass(Call *call, const FerruleType *type, PyObject *object,
                  void **address); /* 1 or 0 too */

/* ---- container.c ---- */
int container_pass(Call *call, const FerruleType *type, PyObject *object, void **address);

/* ---- address.c ---- */
static inline bool is_constant(const FerruleType *type) {
    return type->kind == FERRULE_STRING || (type->flags & FERRULE_CONST) ||
           type == any_pointer_item->type;
}

int array_pass(Call *call, Pointer *array, void **address); /* steals `array`, and takes NULL */

/* ---- record.c ---- */
bool array_is_meant(Class *record, PyObject *object); /* for a class that `takes_arrays` */
int record_rank(Class *record, PyObject *object, bool implicit);
int record_assign(Class *record, void *address, void *source);

/* ---- elements.c ---- */
/* Writes a sequence or a buffer over the start of `self`. Gives how many elements it had. */
Py_ssize_t elements_assign(Pointer *self, PyObject *values, bool exact, const char *subject);

/* ---- address.c ---- */
/* What a converting constructor gets for `object`, borrowed. The converted value may keep a writable
 * reference to a container, so that lasts until `call` ends, and is written back then. */
PyObject *container_lend(Call *call, const FerruleType *type, PyObject *object);

/* ---- file.c ---- */
bool is_file(PyObject *object); /* never raises */
int file_pass(Call *call, PyObject *file, void **address);

/* ---- stream.c ---- */
bool is_stream(const FerruleType *type, PyObject *object); /* a Python file that suits `type` */
int stream_pass(Call *call, const FerruleType *type, PyObject *file, void **address);

/* ---- shorthand.c ---- */
int shorthand_rank(Class *record, PyObject *object);
Pointer *shorthand_make(Call *call, Class *record, PyObject *object); /* or says what was wanted */

/* ---- atomic.c ---- */
/* Copy a value of 1, 2, 4 or 8 bytes out of, and into, an _Atomic one, as C's plain access does. */
void atomic_read(const void *address, void *value, size_t size);
void atomic_write(void *address, const void *value, size_t size);

/* ---- strict.c ---- */
int strict_require_bounds(Pointer *self, PyObject *exception, const char *attempt);

/* A class with an Array rule is left as it is, since its operators would change. */
static inline bool may_grow(const Class *record) {
    return record && UNLIKELY(record->pending) && !record->stays_pending && !record->array;
}

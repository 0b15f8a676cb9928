/* Bools, integers, floats, complex numbers and enums. Nothing is truncated in silence. */
#include "private.h"

static const FerruleType *stored_as(const FerruleType *type) {
    return type->kind == FERRULE_ENUM ? type->target : type;
}

static bool is_named(PyObject *object, const char *name) {
    return strcmp(Py_TYPE(object)->tp_name, name) == 0;
}

static bool is_bool(PyObject *object) {
    return PyBool_Check(object) || (!PyLong_Check(object) && (is_named(object, "numpy.bool") ||
                                                              is_named(object, "numpy.bool_")));
}

static bool is_complex(PyObject *object) {
    return PyComplex_Check(object) || is_named(object, "numpy.complex64") ||
           is_named(object, "numpy.clongdouble");
}

/* An array defines __index__ and __float__ whatever it holds, so only its shape tells. */
static bool is_array(PyObject *object) {
    if (is_pointer(object) || !PySequence_Check(object)) return false;
    bool sized = PyObject_Length(object) >= 0;
    PyErr_Clear();
    return sized;
}

static bool is_real(PyObject *object) {
    PyNumberMethods *methods = Py_TYPE(object)->tp_as_number;
    return methods && (methods->nb_float || methods->nb_index) && !is_complex(object) &&
           !is_array(object);
}

/* The code of a one-character str or bytes, or -1. */
static int character_of(PyObject *object) {
    if (PyBytes_Check(object) && PyBytes_GET_SIZE(object) == 1)
        return (unsigned char)*PyBytes_AS_STRING(object);
    if (!PyUnicode_Check(object) || PyUnicode_GET_LENGTH(object) != 1) return -1;
    return PyUnicode_READ_CHAR(object, 0);
}

bool integer_fits(const FerruleType *type, int bits, FerruleValue value, bool negative) {
    type = stored_as(type);
    if (type->kind == FERRULE_BOOL) return !negative && value.as_uint <= 1;
    if (!bits) bits = type->size * 8;
    if (type->kind == FERRULE_UNSIGNED)
        return !negative && (bits >= 64 || value.as_uint >> bits == 0);
    return bits > 64 || (negative ? ~value.as_uint : value.as_uint) >> (bits - 1) == 0;
}

/* 1, or 0 when the int needs more than 64 bits. */
static int read_integer(PyObject *number, FerruleValue *value, bool *negative) {
    int overflow = 0;
    if (!small_int(number, &value->as_int))
        value->as_int = PyLong_AsLongLongAndOverflow(number, &overflow);
    *negative = overflow <= 0 && value->as_int < 0;
    if (overflow <= 0) return !overflow;
    value->as_uint = PyLong_AsUnsignedLongLong(number);
    if (!PyErr_Occurred()) return 1;
    PyErr_Clear();
    return 0;
}

static int integer_rank(const FerruleType *type, PyObject *object) {
    if ((type->flags & FERRULE_CHAR) && character_of(object) >= 0) return RANK_PROMOTED;
    PyObject *number = is_bool(object)         ? Py_NewRef(Py_False)
                       : PyIndex_Check(object) ? PyNumber_Index(object)
                                               : NULL;
    if (!number) {
        PyErr_Clear();
        return RANK_NONE;
    }
    FerruleValue value;
    bool negative, fits = read_integer(number, &value, &negative)
                              ? integer_fits(type, 0, value, negative)
                              : type->size > 8;
    Py_DECREF(number);
    if (!fits) return RANK_FAILS;
    const FerruleType *stored = stored_as(type);
    int order = stored->size == 4 ? 0 : stored->size == 8 ? 1 : 4;
    order += 2 * (stored->kind == FERRULE_UNSIGNED) + (stored->size == 1) +
             2 * ((type->flags & FERRULE_CHAR) != 0);
    if (type->kind == FERRULE_ENUM) return RANK_CONVERTED - 1;
    return order + (is_bool(object) || (PyLong_Check(object) && !PyLong_CheckExact(object))
                        ? RANK_PROMOTED
                        : RANK_EXACT);
}

/* A wider type keeps the value, and so comes before a narrower one. */
static int precision_order(const FerruleType *type, size_t natural) {
    return type->size == natural ? 0 : type->size < natural ? 3 : type->size > sizeof(double) ? 2 : 1;
}

static int real_rank(const FerruleType *type, PyObject *object) {
    size_t natural = is_named(object, "numpy.float32") || is_named(object, "numpy.float16")
                         ? sizeof(float)
                         : sizeof(double);
    int order = precision_order(type, natural);
    if (PyFloat_Check(object) || natural == sizeof(float)) return RANK_EXACT + order;
    if (!is_real(object)) return RANK_NONE;
    return (is_pointer(object) ? RANK_IMPLICIT : RANK_CONVERTED) + order;
}

/* An int that no overload can hold is reported as out of range for an integer, not for bool. */
static int bool_rank(PyObject *object) {
    long long value;
    if (is_bool(object)) return RANK_EXACT;
    if (PyLong_Check(object) && !small_int(object, &value)) return RANK_FAILS + 1;
    return PyIndex_Check(object) && !is_array(object) ? 2 * RANK_CONVERTED : RANK_NONE;
}

int number_rank(const FerruleType *type, PyObject *object) {
    switch (type->kind) {
    case FERRULE_BOOL: return bool_rank(object);
    case FERRULE_FLOAT: return real_rank(type, object);
    case FERRULE_COMPLEX:
        if (is_complex(object)) return RANK_EXACT + precision_order(type->target, sizeof(double));
        return is_real(object) ? 2 * RANK_CONVERTED + precision_order(type->target, sizeof(double))
                               : RANK_NONE;
    case FERRULE_ENUM:
        if (Py_IS_TYPE(object, enum_class(type->detail))) return RANK_EXACT;
        if (((FerruleEnum *)type->detail)->scoped) return RANK_NONE;
        return integer_rank(type, object);
    default: return integer_rank(type, object);
    }
}

static int refuse_range(Call *call, const FerruleType *type, PyObject *number) {
    FerruleValue value;
    bool negative;
    if (PyLong_Check(number) && !read_integer(number, &value, &negative))
        return call_fail(call, PyExc_OverflowError, "is out of range for %s", type->name);
    return call_fail(call, PyExc_OverflowError, "is out of range for %s: %R", type->name, number);
}

/* A new reference to the int that `object` stands for. */
static PyObject *integer_of(Call *call, const FerruleType *type, PyObject *object) {
    const FerruleEnum *description = type->kind == FERRULE_ENUM ? type->detail : NULL;
    if (description && description->scoped) {
        static PyObject *name;
        if (!name && !(name = PyUnicode_InternFromString("_value_"))) return NULL;
        if (Py_IS_TYPE(object, enum_class(description))) return PyObject_GetAttr(object, name);
        call_fail_type(call, description->qualname, object);
        return NULL;
    }
    if (PyLong_Check(object)) return Py_NewRef(object);
    if (is_integer_handle(object)) return integer_handle_pass(call, object);
    if (is_bool(object)) return PyBool_FromLong(PyObject_IsTrue(object));
    if (PyIndex_Check(object)) return PyNumber_Index(object);
    int character = type->flags & FERRULE_CHAR ? character_of(object) : -1;
    if (character < 0) call_fail_type(call, type->kind == FERRULE_BOOL ? "bool" : "int", object);
    else if (character > 127 && type->size == 1 && PyUnicode_Check(object))
        call_fail(call, PyExc_OverflowError, "is %R, which takes more than one char", object);
    else
        return PyLong_FromLong(
            type->size == 1 && type->kind == FERRULE_SIGNED ? (signed char)character : character);
    return NULL;
}

static bool overflows(const FerruleType *type, double real) {
    const double half_limit = 65520; /* the least that rounds to infinity */
    if (type->size >= sizeof(double) || isinf(real)) return false;
    return type->size == sizeof(float) ? isinf((float)real) : fabs(real) >= half_limit;
}

static int real_of(Call *call, const FerruleType *type, PyObject *object, double *real) {
    if (!PyFloat_Check(object) && !PyLong_Check(object) && !is_real(object))
        return call_fail_type(call, "float", object);
    *real = PyFloat_AsDouble(object);
    if (*real == -1 && PyErr_Occurred()) return -1;
    return overflows(type, *real) ? refuse_range(call, type, object) : 0;
}

int number_pass(Call *call, const FerruleType *type, PyObject *object, FerruleValue *value) {
    if (type->kind == FERRULE_FLOAT) return real_of(call, type, object, &value->as_double);
    PyObject *number = integer_of(call, type, object);
    if (!number) return -1;
    bool negative;
    int result = read_integer(number, value, &negative) && integer_fits(type, 0, *value, negative)
                     ? 0
                     : refuse_range(call, type, number);
    Py_DECREF(number);
    return result;
}

#define READ(type) (*(const struct __attribute__((packed)) { type value; } *)address).value
#define WRITE(type, source) memcpy(address, &(type){source}, sizeof(type))

FerruleValue number_read(const FerruleType *type, const void *address) {
    type = stored_as(type);
    if (type->kind == FERRULE_FLOAT)
        return (FerruleValue){.as_double = type->size == 4   ? READ(float)
                                           : type->size == 8 ? READ(double)
                                           : type->size == 2
                                               ? PyFloat_Unpack2(address, PY_LITTLE_ENDIAN)
                                               : (double)READ(long double)};
    if (type->kind == FERRULE_SIGNED)
        return (FerruleValue){.as_int = type->size == 4   ? READ(int32_t)
                                        : type->size == 1 ? READ(int8_t)
                                        : type->size == 2 ? READ(int16_t)
                                                          : READ(int64_t)};
    return (FerruleValue){.as_uint = type->size == 4   ? READ(uint32_t)
                                     : type->size == 1 ? READ(uint8_t)
                                     : type->size == 2 ? READ(uint16_t)
                                                       : READ(uint64_t)};
}

void number_write(const FerruleType *type, FerruleValue value, void *address) {
    type = stored_as(type);
    if (type->kind == FERRULE_FLOAT && type->size == 4) WRITE(float, value.as_double);
    else if (type->kind == FERRULE_FLOAT && type->size > 8) WRITE(long double, value.as_double);
    else if (type->kind == FERRULE_FLOAT && type->size == 2)
        PyFloat_Pack2(value.as_double, address, PY_LITTLE_ENDIAN); /* its range was checked */
    else if (type->size == 4) WRITE(uint32_t, value.as_uint);
    else if (type->size == 1) WRITE(uint8_t, value.as_uint);
    else if (type->size == 2) WRITE(uint16_t, value.as_uint);
    else WRITE(uint64_t, value.as_uint);
}

static int construct_complex(Call *call, const FerruleType *type, PyObject *object, char *address) {
    if (!is_complex(object) && !is_real(object) && !PyObject_HasAttrString(object, "__complex__"))
        return call_fail_type(call, "complex", object);
    Py_complex value = PyComplex_AsCComplex(object);
    if (value.real == -1 && PyErr_Occurred()) return -1;
    double parts[] = {value.real, value.imag};
    for (int i = 0; i < 2; i++) {
        if (overflows(type->target, parts[i])) return refuse_range(call, type, object);
        number_write(type->target, (FerruleValue){.as_double = parts[i]},
                     address + i * type->target->size);
    }
    return 0;
}

static int construct_wide(Call *call, const FerruleType *type, PyObject *object, void *address) {
    PyObject *number = integer_of(call, type, object), *shift = PyLong_FromLong(64);
    PyObject *upper = number ? PyNumber_Rshift(number, shift) : NULL;
    FerruleValue high;
    bool negative;
    int result = upper ? 0 : -1;
    if (upper && read_integer(upper, &high, &negative) && integer_fits(type, 64, high, negative))
        WRITE(unsigned __int128,
              (unsigned __int128)high.as_uint << 64 | PyLong_AsUnsignedLongLongMask(number));
    else if (upper) result = refuse_range(call, type, number);
    Py_XDECREF(upper);
    Py_XDECREF(number);
    Py_DECREF(shift);
    return result;
}

int number_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (type->kind == FERRULE_COMPLEX) return construct_complex(call, type, object, address);
    if (type->kind != FERRULE_FLOAT && stored_as(type)->size > 8)
        return construct_wide(call, type, object, address);
    FerruleValue value;
    bool negative;
    /* A long double holds every 64-bit integer, which a double does not. */
    if (type->size > 8 && PyLong_Check(object) && read_integer(object, &value, &negative)) {
        WRITE(long double, negative ? (long double)value.as_int : (long double)value.as_uint);
        return 0;
    }
    if (number_pass(call, type, object, &value) < 0) return -1;
    number_write(type, value, address);
    return 0;
}

PyObject *number_receive(const FerruleType *type, FerruleValue value) {
    switch (type->kind) {
    case FERRULE_BOOL: return PyBool_FromLong(value.as_uint != 0);
    case FERRULE_SIGNED: return PyLong_FromLongLong(value.as_int);
    case FERRULE_FLOAT: return PyFloat_FromDouble(value.as_double);
    case FERRULE_ENUM: return enum_member(type->detail, value);
    default: return PyLong_FromUnsignedLongLong(value.as_uint);
    }
}

static PyObject *load_wide(const FerruleType *type, const void *address) {
    unsigned __int128 value = READ(unsigned __int128);
    bool negative = stored_as(type)->kind == FERRULE_SIGNED && value >> 127;
    char digits[36];
    if (negative) value = -value;
    snprintf(digits, sizeof digits, "%s%llx%016llx", negative ? "-" : "",
             (unsigned long long)(value >> 64), (unsigned long long)value);
    return PyLong_FromString(digits, NULL, 16);
}

PyObject *number_load(const FerruleType *type, const void *address) {
    if (UNLIKELY(type->kind == FERRULE_COMPLEX))
        return PyComplex_FromDoubles(
            number_read(type->target, address).as_double,
            number_read(type->target, (const char *)address + type->target->size).as_double);
    if (UNLIKELY(stored_as(type)->size > 8 && type->kind != FERRULE_FLOAT))
        return load_wide(type, address);
    return number_receive(type, number_read(type, address));
}

void field_read_count(const FerruleField *field, char *object, Py_ssize_t *count) {
    FerruleValue values[2] = {{0}, {.as_pointer = object}};
    if (field->offset) values[0] = number_read(field->type, object + *field->offset);
    else field->access(values, 1);
    *count = field->type->kind == FERRULE_UNSIGNED && values[0].as_int < 0
                 ? PY_SSIZE_T_MAX
                 : Py_MAX(values[0].as_int, 0);
}

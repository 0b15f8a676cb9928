/* std::chrono. A long double holds every 64-bit count exactly, on x86-64 and on Arm. */
#include "private.h"

#include <datetime.h>

static const long double MICROSECONDS = 1e6L, SECONDS_A_DAY = 86400;

static int import_datetime(void) {
    if (!PyDateTimeAPI) PyDateTime_IMPORT;
    return PyDateTimeAPI ? 0 : -1;
}

/* For ranking, which cannot raise. */
static bool has_datetime(void) {
    if (import_datetime() == 0) return true;
    PyErr_Clear();
    return false;
}

/* Scales by a whole factor where there is one, so that whole counts stay exact. */
static long double scaled(long double count, long double numerator, long double denominator) {
    if (numerator >= denominator && fmodl(numerator, denominator) == 0)
        return count * (numerator / denominator);
    if (fmodl(denominator, numerator) == 0) return count / (denominator / numerator);
    return count * numerator / denominator;
}

static long double ticks_in(const FerruleType *type, long double count, long double per_second) {
    const FerruleStandard *standard = standard_of(type);
    return scaled(count, standard->denominator, standard->numerator * per_second);
}

/* Whole ticks are cut towards zero, as duration_cast does. */
static int make_ticks(const FerruleType *type, void *address, long double ticks) {
    if (standard_of(type)->flags & FERRULE_WHOLE_TICKS) ticks = truncl(ticks);
    return standard_make(type, address, &ticks, 0);
}

static long double read_microseconds(const FerruleType *type, void *address) {
    const FerruleStandard *standard = standard_of(type);
    long double ticks;
    void *place = &ticks;
    standard->view(address, &place);
    long double count = scaled(ticks, standard->numerator * MICROSECONDS, standard->denominator);
    return standard->flags & FERRULE_WHOLE_TICKS ? truncl(count) : roundl(count);
}

/* Splits `count` into whole units and a remainder that is never negative. */
static long double split(long double count, long double unit, long double *remainder) {
    *remainder = fmodl(count, unit);
    if (*remainder < 0) *remainder += unit;
    return roundl((count - *remainder) / unit);
}

/* ---- Durations ---- */

static int duration_rank(UNUSED const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    if (PyFloat_Check(object)) return RANK_CONVERTED;
    return has_datetime() && PyDelta_Check(object) ? RANK_EXACT : RANK_NONE;
}

static int duration_from_seconds(Call *call, const FerruleType *type, double seconds,
                                 void *address) {
    if (!(standard_of(type)->flags & FERRULE_WHOLE_TICKS))
        return make_ticks(type, address, ticks_in(type, seconds, 1));
    if (isnan(seconds)) return call_fail(call, PyExc_ValueError, "is not a number");
    /* To the nanosecond first, or 0.29 would be 289 milliseconds. */
    return make_ticks(type, address, ticks_in(type, roundl(seconds * 1e9L), 1e9L));
}

static int duration_construct(Call *call, const FerruleType *type, PyObject *object,
                              void *address) {
    if (!object) return make_ticks(type, address, 0);
    if (PyFloat_Check(object))
        return duration_from_seconds(call, type, PyFloat_AS_DOUBLE(object), address);
    if (import_datetime() < 0) return -1;
    if (!PyDelta_Check(object))
        return call_fail_type(call, "a timedelta, or seconds as a float", object);
    long double seconds =
        PyDateTime_DELTA_GET_DAYS(object) * SECONDS_A_DAY + PyDateTime_DELTA_GET_SECONDS(object);
    long double count = seconds * MICROSECONDS + PyDateTime_DELTA_GET_MICROSECONDS(object);
    return make_ticks(type, address, ticks_in(type, count, MICROSECONDS));
}

static PyObject *duration_load(const FerruleType *type, void *address,
                               UNUSED const Origin *origin) {
    if (import_datetime() < 0) return NULL;
    long double microseconds, seconds;
    long double days = split(split(read_microseconds(type, address), MICROSECONDS, &microseconds),
                             SECONDS_A_DAY, &seconds);
    if (fabsl(days) < 1e9L) return PyDelta_FromDSU((int)days, (int)seconds, (int)microseconds);
    return PyErr_Format(PyExc_OverflowError, "this %s is out of range for a timedelta", type->name);
}

const Converter duration_converter = {duration_rank, duration_construct, duration_load};

/* ---- Time points. Microseconds travel apart, since a float timestamp would round them. ---- */

static PyObject *with_microsecond(PyObject *time, int microsecond) {
    return PyDateTimeAPI->DateTime_FromDateAndTimeAndFold(
        PyDateTime_GET_YEAR(time), PyDateTime_GET_MONTH(time), PyDateTime_GET_DAY(time),
        PyDateTime_DATE_GET_HOUR(time), PyDateTime_DATE_GET_MINUTE(time),
        PyDateTime_DATE_GET_SECOND(time), microsecond, PyDateTime_DATE_GET_TZINFO(time),
        PyDateTime_DATE_GET_FOLD(time), PyDateTimeAPI->DateTimeType);
}

static int time_point_rank(UNUSED const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    return has_datetime() && PyDateTime_Check(object) ? RANK_EXACT : RANK_NONE;
}

static int time_point_construct(Call *call, const FerruleType *type, PyObject *object,
                                void *address) {
    if (!object) return make_ticks(type, address, 0);
    if (import_datetime() < 0) return -1;
    if (!PyDateTime_Check(object)) return call_fail_type(call, "a datetime", object);
    PyObject *stamp = with_microsecond(object, 0);
    if (stamp) Py_SETREF(stamp, PyObject_CallMethod(stamp, "timestamp", NULL));
    if (!stamp) return -1;
    long double count =
        PyFloat_AS_DOUBLE(stamp) * MICROSECONDS + PyDateTime_DATE_GET_MICROSECOND(object);
    Py_DECREF(stamp);
    return make_ticks(type, address, ticks_in(type, count, MICROSECONDS));
}

static PyObject *time_point_load(const FerruleType *type, void *address,
                                 UNUSED const Origin *origin) {
    if (import_datetime() < 0) return NULL;
    long double microseconds;
    double seconds = (double)split(read_microseconds(type, address), MICROSECONDS, &microseconds);
    PyObject *time =
        PyObject_CallMethod((PyObject *)PyDateTimeAPI->DateTimeType, "fromtimestamp", "d", seconds);
    if (time) Py_SETREF(time, with_microsecond(time, (int)microseconds));
    return time;
}

const Converter time_point_converter = {time_point_rank, time_point_construct, time_point_load};

/* FERRULE_STANDARD values: strings, containers, smart pointers and std::function. convert/ enters
 * through the functions in upward.h. */
#pragma once
#include "callback/callback.h"

/* ---- field.c ---- */
PyObject *standard_field_load(const FerruleType *type, char *address, const Origin *origin);

/* ---- span_view.c ---- */
extern PyTypeObject SpanBaseType;

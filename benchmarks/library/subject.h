/* The C half of the library that every tool binds. Each function does almost nothing, so that
 * what is timed is the binding. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Point {
    double x;
    double y;
} Point;

int add(int a, int b);
double norm_squared(const Point *point);
Point make_point(double x, double y);
double total(const double *values, size_t count);
const char *skip_spaces(const char *text);

/* Sorts the same 256 numbers with qsort, and returns a checksum of their new order. */
long sort_sample(int (*compare)(const int *, const int *));

/* Keeps one core busy. */
unsigned long spin(unsigned long steps);

#ifdef __cplusplus
}
#endif

#endif

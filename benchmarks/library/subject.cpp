#include "subject.h"
#include "subject.hpp"

#include <cstdlib>
#include <numeric>

int add(int a, int b) { return a + b; }

double norm_squared(const Point *point) { return point->x * point->x + point->y * point->y; }

Point make_point(double x, double y) { return {x, y}; }

double total(const double *values, size_t count) {
    return std::accumulate(values, values + count, 0.0);
}

const char *skip_spaces(const char *text) {
    while (*text == ' ') text++;
    return text;
}

long sort_sample(int (*compare)(const int *, const int *)) {
    constexpr int count = 256;
    int values[count];
    for (int i = 0; i < count; i++) values[i] = i * 7919 % 1009;
    std::qsort(values, count, sizeof(int),
               reinterpret_cast<int (*)(const void *, const void *)>(compare));
    long checksum = 0;
    for (int i = 0; i < count; i++) checksum += i * values[i];
    return checksum;
}

unsigned long spin(unsigned long steps) {
    unsigned long state = 1;
    while (steps--) state = (state ^ state >> 29) * 6364136223846793005UL + 1;
    return state;
}

Scale::Scale(int factor) : factor_(factor) {}

Scale::~Scale() {}

int Scale::apply(int value) const { return factor_ * value; }

int multiply(int a, int b) { return a * b; }

int weigh(int) { return 1; }

int weigh(double) { return 2; }

int weigh(const Scale &) { return 3; }

std::string echo(const std::string &text) { return text; }

// Reads both ends only: a full sum would take longer than converting the list.
double digest_vector(const std::vector<double> &values) {
    return values.empty() ? 0 : values.front() + values.back() + static_cast<double>(values.size());
}

std::vector<double> make_vector(int count) { return std::vector<double>(count, 0.5); }

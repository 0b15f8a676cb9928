# cython: language_level=3, binding=False, always_allow_keywords=False, auto_pickle=False
# cython: boundscheck=False, wraparound=False, c_string_type=unicode, c_string_encoding=utf8

cimport cython
from libcpp.string cimport string
from libcpp.vector cimport vector


cdef extern from "subject.h":
    ctypedef struct c_Point "Point":
        double x
        double y

    int c_add "add"(int, int)
    double c_norm_squared "norm_squared"(const c_Point *)
    c_Point c_make_point "make_point"(double, double)
    double c_total "total"(const double *, size_t)
    const char *c_skip_spaces "skip_spaces"(const char *)


cdef extern from "subject.hpp":
    cdef cppclass c_Scale "Scale":
        c_Scale(int) except +
        int apply(int) except +

    int c_multiply "multiply"(int, int) except +
    int weigh_int "weigh"(int) except +
    int weigh_double "weigh"(double) except +
    int weigh_scale "weigh"(const c_Scale &) except +
    string c_echo "echo"(const string &) except +
    double c_digest_vector "digest_vector"(const vector[double] &) except +
    vector[double] c_make_vector "make_vector"(int) except +


@cython.final
@cython.freelist(8)
cdef class Point:
    cdef c_Point value

    @property
    def x(self):
        return self.value.x

    @x.setter
    def x(self, double x):
        self.value.x = x

    @property
    def y(self):
        return self.value.y

    @y.setter
    def y(self, double y):
        self.value.y = y


def add(int a, int b, /):
    return c_add(a, b)


def norm_squared(Point point not None, /):
    return c_norm_squared(&point.value)


def make_point(double x, double y, /):
    cdef Point point = Point.__new__(Point)
    point.value = c_make_point(x, y)
    return point


def total(const double[::1] values not None, /):
    return c_total(&values[0], values.shape[0])


def skip_spaces(const char *text, /):
    return c_skip_spaces(text)


@cython.final
@cython.freelist(8)
cdef class Scale:
    cdef c_Scale *value

    def __cinit__(self, int factor, /):
        self.value = new c_Scale(factor)

    def __dealloc__(self):
        del self.value

    def apply(self, int value, /):
        return self.value.apply(value)


def multiply(int a, int b, /):
    return c_multiply(a, b)


def weigh(value, /):
    if isinstance(value, int):
        return weigh_int(value)
    if isinstance(value, float):
        return weigh_double(value)
    return weigh_scale((<Scale?>value).value[0])


def echo(string text, /):
    return c_echo(text)


def digest_vector(vector[double] values, /):
    return c_digest_vector(values)


def make_vector(int count, /):
    return c_make_vector(count)

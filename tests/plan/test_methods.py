"""The Methods rule."""

import pytest

import ferrule
from ferrule.rules import Handle, Length, Methods, Out, Raises, Variadic
from support import bind

SOURCE = """
#include <stdlib.h>
typedef struct { int size, total; } bag;
typedef struct { int x, y; } pair;
static inline bag *bag_new(void) { return calloc(1, sizeof(bag)); }
static inline void bag_close(bag *b) { free(b); }
static inline int bag_add(bag *b, const int *values, int count) {
    for (int i = 0; i < count; i++) b->size++, b->total += values[i];
    return count == 0;
}
static inline int bag_size(const bag *b) { return b->size; }
static inline void bag_mean(const bag *b, double *mean) { *mean = (double)b->total / b->size; }
static inline int bag_import(bag *b, ...) { return 7; }
static inline int bag_version(int major) { return major; }
static inline int pair_sum(pair p) { return p.x + p.y; }
static inline void pair_swap(pair *p) { *p = (pair){p->y, p->x}; }
"""


@pytest.fixture(scope="module")
def m():
    rules = [
        Handle("bag", create="bag_new", destroy="bag_close"),
        Length("bag_add", "values", "count"),
        Raises("bag_add"),
        Out("bag_mean", "mean"),
        Variadic("bag_import", ["int"]),
        Methods("bag", "bag_"),
        Methods("pair", "pair_"),
    ]
    return bind(SOURCE, rules=rules)


def test_a_method_follows_the_rules_of_its_function(m):
    bag = m.bag_new()
    bag.add(values=[1, 2])
    m.bag_add(bag, [6])
    assert (bag.mean(), m.bag.mean(bag), bag.import_(1)) == (3, 3, 7)
    with pytest.raises(ferrule.NativeError):
        bag.add([])


def test_the_first_parameter_may_be_a_value(m):
    pair = m.pair(1, 2)
    pair.swap()
    assert (pair.x, pair.sum()) == (2, 3)


def test_other_functions_with_the_prefix_are_left_out(m):
    assert not hasattr(m.bag, "version") and not hasattr(m.bag, "new")


def test_a_field_keeps_its_name(m):
    bag = m.bag_new()
    assert (bag.size, bag.size_()) == (0, 0)


def test_close_can_still_be_called_twice(m):
    bag = m.bag_new()
    bag.close()
    bag.close()
    with pytest.raises(ReferenceError):
        bag.mean()


def test_a_prefix_that_fits_nothing_fails_the_build():
    with pytest.raises(
        ferrule.BuildError, match='no function that starts with "pair_" takes a bag'
    ):
        bind(SOURCE, rules=[Methods("bag", "pair_")])

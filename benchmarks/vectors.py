"""A large vector of numbers on its way to NumPy, beside copying as many bytes."""

import numpy

import ferrule
from ferrule.rules import Array

from .results import Results
from .timing import per_call, race

COUNT = 1_000_000
ROUNDS = 15
CODE = """
#include <vector>
struct Recording {
    std::vector<double> stored;
    explicit Recording(int count) { while (count--) stored.push_back(stored.size()); }
    std::vector<double> samples() const { return stored; }
};
"""


def measure() -> Results:
    rule = Array("std::vector<double>", data="self.data()", shape=["self.size()"])
    module = ferrule.load(name="vectors", language="c++", code=CODE, rules=[rule])
    recording, source = module.Recording(COUNT), numpy.arange(COUNT, dtype=float)
    if not numpy.array_equal(numpy.asarray(recording.samples()), source):
        raise AssertionError("the vector changed on its way to NumPy")
    # Ferrule's time includes the copy that C++ makes in order to return the vector.
    ours = per_call("asarray(samples())", 20, asarray=numpy.asarray, samples=recording.samples)
    copying = per_call("into[:] = source", 20, into=numpy.empty(COUNT), source=source)
    name = "A `vector<double>` of a million, to NumPy"
    return Results([race(name, ours, "`memcpy`", copying, ROUNDS, at_most=2)])

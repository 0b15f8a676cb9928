"""Passing and returning arrays, beside nanobind's own support for Eigen and for `ndarray`."""

import shlex
import subprocess
import timeit
from collections.abc import Callable

import numpy

from . import tools
from .results import Results, compare, take_turns

ROUNDS = 21
HEADER = tools.SOURCES / "matrices.hpp"

# The name, the statement and its answer. nanobind returns NumPy's own arrays, so Ferrule's results
# are also made into those, where `{}` stands.
CASES = (
    ("`Vector3d` in and out", "{}(m.flip(vector))", [-1, -1, -1]),
    ("Pass a const `Ref` of 1,000 x 1,000", "m.corner(matrix)", 1),
    ("Pass a writable `Ref` of 1,000 x 1,000", "m.mark(matrix)", None),
    ("Return a `MatrixXd` of 10 x 10", "{}(m.ones(10))", [[1] * 10] * 10),
    ("Pass an array with any strides", "m.last(matrix)", 1),
)


def measure() -> Results:
    modules = load()
    results = Results()
    for name, statement, expected in CASES:
        sides = {tool: _stopwatch(tool, m, statement, expected) for tool, m in modules.items()}
        samples = take_turns(sides, ROUNDS)
        own, rival = samples[tools.FERRULE], samples["nanobind"]
        results.rows.append(compare(name, own, "nanobind", rival, at_most=1.0))
    return results


def load() -> dict[str, object]:
    import ferrule
    from ferrule.presets.adapters import EIGEN
    from ferrule.rules import Array

    eigen = shlex.split(subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True))
    rival = tools.nanobind_module("matrices_with_nanobind", *eigen, depends=[HEADER])
    make = "Strided{data, shape[0], shape[1], strides[0], strides[1]}"
    strided = Array("Strided", "at", ["rows", "cols"], ["row_step", "col_step"], make=make)
    own = ferrule.load(HEADER, packages="eigen3", rules=[*EIGEN, strided])
    return {tools.FERRULE: own, "nanobind": rival}


def _stopwatch(tool: str, module: object, statement: str, expected: object) -> Callable[[], float]:
    statement = statement.format("asarray" * (tool == tools.FERRULE))
    matrix = numpy.ones((1000, 1000), order="F")
    names = {"m": module, "asarray": numpy.asarray, "vector": numpy.ones(3), "matrix": matrix}
    if (found := numpy.asarray(eval(statement, names)).tolist()) != expected:
        raise AssertionError(f"{statement}: {tool} gave {found!r}, not {expected!r}")
    timer = timeit.Timer(statement, globals=names)
    return lambda: min(timer.repeat(5, 1000)) / 1000

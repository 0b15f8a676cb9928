"""The cost of one call, with every tool."""

import ctypes
import statistics
import timeit
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor

import numpy

from . import tools
from .operations import OPERATIONS, Operation
from .results import Results, compare, take_turns

PROCESSES = 5
"""Each has another memory layout, which can move a call by a few percent."""
ROUNDS = 7
BATCHES = 5
BATCH_SECONDS = 0.0004
UNROLL = 20
"""Statements in each turn of the loop, so that the loop's own cost vanishes."""


def measure(operations: Sequence[Operation] = OPERATIONS) -> Results:
    tools.build_all()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        runs = list(pool.map(_sample, [operations] * PROCESSES))
    results = Results()
    for operation in operations:
        name = operation.name
        samples = {tool: [t for run in runs for t in run[name][tool]] for tool in runs[0][name]}
        results.seconds[name] = {tool: statistics.median(each) for tool, each in samples.items()}
        results.rows += [
            compare(name, samples[tools.FERRULE], rival, samples[rival], at_most=limit)
            for rival, limit in operation.targets.items()
        ]
    return results


def _sample(operations: Sequence[Operation]) -> dict[str, dict[str, list[float]]]:
    modules = {tool: tools.load(tool) for tool in tools.TOOLS}
    samples = {}
    for operation in operations:
        sides = {
            tool: _stopwatch(operation, tool, module)
            for tool in operation.only or tools.TOOLS
            if (module := modules[tool][operation.is_cpp]) is not None
        }
        samples[operation.name] = take_turns(sides, ROUNDS)
    return samples


def checked_timer(operation: Operation, tool: str, module: object) -> tuple[timeit.Timer, int]:
    """A timer for a statement that gives the right answer, and the operations in one turn of it."""
    names = {
        "m": module,
        "ctypes": ctypes,
        "ffi": tools.import_built("with_cffi").ffi,
        "numpy": numpy,
    }
    setup, statement = operation.code(tool)
    exec(f"{setup}\n{statement}", names)
    found = eval(operation.check.format(statement), names)
    if found != operation.expected:
        raise AssertionError(f"{operation.name}: {tool} gave {found!r}, not {operation.expected!r}")
    count = eval(operation.count, names)
    unroll = max(UNROLL // count, 1)
    return timeit.Timer("\n".join([statement] * unroll), globals=names), count * unroll


def _stopwatch(operation: Operation, tool: str, module: object) -> Callable[[], float]:
    timer, count = checked_timer(operation, tool, module)
    # CPython specialises a function's instructions once it has run a few times.
    warm = min(timer.repeat(20, 1))
    number = max(round(BATCH_SECONDS / warm), 1)
    return lambda: min(timer.repeat(BATCHES, number)) / (number * count)

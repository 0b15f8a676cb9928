"""The memory that a 16-byte struct takes, with every tool."""

import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import psutil

from . import tools
from .results import Results, Row

ALLOCATED = "Memory for a 16-byte struct, allocated"
RESIDENT = "Memory for a 16-byte struct, resident"


def measure() -> Results:
    tools.build_all()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        resident = dict(zip(tools.TOOLS, pool.map(_resident, tools.TOOLS), strict=True))
        allocated = pool.submit(_allocated).result()
    rows = [
        Row(ALLOCATED, allocated, unit=" bytes", at_most=128),
        Row(RESIDENT, resident[tools.FERRULE], unit=" bytes"),
    ]
    return Results(rows, sizes={RESIDENT: resident})


def _allocated() -> int:
    """Only for Ferrule, which tells tracemalloc of its native memory too."""
    tools.load(tools.FERRULE)
    tracemalloc.start()
    return _bytes_each(tools.FERRULE, 100_000, lambda: tracemalloc.get_traced_memory()[0])


def _resident(tool: str) -> int:
    """This sees every allocator, its overhead, and any table of instances."""
    process = psutil.Process()
    return _bytes_each(tool, 1_000_000, lambda: process.memory_info().rss)


def _bytes_each(tool: str, count: int, used: Callable[[], int]) -> int:
    make_point = tools.load(tool)[0].make_point
    points = [make_point(0.0, 0.0)] * count
    before = used()
    for index in range(count):
        points[index] = make_point(3.0, 4.0)
    growth = used() - before
    if (points[-1].x, points[-1].y) != (3.0, 4.0):
        raise AssertionError(f"{tool} gave the wrong point")
    return round(growth / count)

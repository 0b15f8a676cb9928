"""The memory that a 16-byte struct takes, with every tool."""

from concurrent.futures import ProcessPoolExecutor

import psutil

from . import tools
from .results import Results, Row

NAME = "Memory for a 16-byte struct"
COUNT = 1_000_000


def measure() -> Results:
    tools.build_all()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        sizes = dict(zip(tools.TOOLS, pool.map(_bytes_each, tools.TOOLS), strict=True))
    row = Row(NAME, sizes[tools.FERRULE], unit=" bytes", at_most=128)
    return Results([row], sizes={NAME: sizes})


def _bytes_each(tool: str) -> int:
    """Growth in resident memory, which sees every allocator and any table of instances."""
    make_point = tools.load(tool)[0].make_point
    points = [make_point(0.0, 0.0)] * COUNT
    process = psutil.Process()
    before = process.memory_info().rss
    for index in range(COUNT):
        points[index] = make_point(3.0, 4.0)
    growth = process.memory_info().rss - before
    if (points[-1].x, points[-1].y) != (3.0, 4.0):
        raise AssertionError(f"{NAME}: {tool} gave the wrong point")
    return round(growth / COUNT)

"""Timing a preset against its library's own Python."""

import timeit
from collections.abc import Callable
from dataclasses import replace

from .results import Row, compare, take_turns

Timer = Callable[[], float]


def per_call(statement: str, number: int, **names: object) -> Timer:
    """Seconds for one run of the statement: the best of three batches of `number`."""
    timer = timeit.Timer(statement, globals=names)
    return lambda: min(timer.repeat(3, number)) / number


def race(name: str, ours: Timer, against: str, theirs: Timer, rounds: int, **target: float) -> Row:
    """With no target, it says how many times faster ours is."""
    times = take_turns({"ours": ours, "theirs": theirs}, rounds)
    row = compare(name, times["ours"], against, times["theirs"], **(target or {"at_least": 1}))
    return row if target else replace(row, at_least=None)

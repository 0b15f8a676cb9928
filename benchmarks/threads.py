"""Two calls that release the GIL, on two threads and on one."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from . import tools
from .results import Results, compare, take_turns
from .workspace import timed

STEPS = 30_000_000
ROUNDS = 15


def measure() -> Results:
    tools.build_library()
    spin = tools.load(tools.FERRULE)[0].spin
    expected = spin(STEPS)

    def two_calls(threads: int) -> None:
        with ThreadPoolExecutor(threads) as pool:
            if list(pool.map(spin, [STEPS] * 2)) != [expected] * 2:
                raise AssertionError("threads changed the result of spin")

    sides = {"two": partial(two_calls, 2), "one": partial(two_calls, 1)}
    times = take_turns({name: partial(timed, side) for name, side in sides.items()}, ROUNDS)
    name = "Two threads in a `ReleaseGIL` call"
    return Results([compare(name, times["two"], "one thread", times["one"], at_least=1.8)])

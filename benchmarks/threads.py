"""Two calls that release the GIL, on two threads and on one."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from . import tools
from .results import Results, compare, take_turns
from .workspace import HERE, run, timed

NAME = "Two threads in a `ReleaseGIL` call"
STEPS = 30_000_000
ROUNDS = 15


def measure() -> Results:
    times = {NAME: _times()}
    results = Results()
    if python := os.environ.get("FREE_THREADED_PYTHON"):
        path = os.pathsep.join([str(HERE.parent / "src"), str(HERE.parent)])
        printed = run(python, "-m", __name__, PYTHONPATH=path)
        times[f"{NAME}, free-threaded"] = json.loads(printed)
    else:
        results.notes.append("Set `FREE_THREADED_PYTHON` to measure threads without a GIL too.")
    for name, each in times.items():
        results.rows.append(compare(name, each["two"], "one thread", each["one"], at_least=1.8))
    return results


def _times() -> dict[str, list[float]]:
    tools.build_library()
    spin = tools.load(tools.FERRULE)[0].spin
    expected = spin(STEPS)

    def two_calls(threads: int) -> None:
        with ThreadPoolExecutor(threads) as pool:
            if list(pool.map(spin, [STEPS] * 2)) != [expected] * 2:
                raise AssertionError("threads changed the result of spin")

    sides = {"two": partial(two_calls, 2), "one": partial(two_calls, 1)}
    return take_turns({name: partial(timed, side) for name, side in sides.items()}, ROUNDS)


if __name__ == "__main__":
    print(json.dumps(_times()))
    if getattr(sys, "_is_gil_enabled", lambda: True)():
        sys.exit(f"{sys.executable} ran with the GIL")

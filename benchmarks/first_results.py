"""The time from a large C++ header to a first result, beside cppyy."""

import os
import resource
import tempfile
from dataclasses import dataclass
from functools import partial

from .results import Results, Row, compare, take_turns
from .workspace import run_python, timed

ROUNDS = 3
PEAK = """
import atexit, resource
# Registered first, so that it runs once Ferrule has ended its worker.
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024))
"""


@dataclass(frozen=True)
class Job:
    header: str
    folder: str
    libraries: tuple[str, ...]
    ours: str
    theirs: str
    """Each sees the library's global scope as `m`."""

    @property
    def for_ferrule(self) -> str:
        fields = f"language='c++', include_dirs={self.folder!r}, libraries={self.libraries}"
        return f"{PEAK}import ferrule\nm = ferrule.load({self.header!r}, {fields})\n{self.ours}"

    @property
    def for_cppyy(self) -> str:
        lines = ["import cppyy", f"cppyy.add_include_path({self.folder!r})"]
        lines += [f"cppyy.load_library({name!r})" for name in self.libraries]
        return "\n".join([*lines, f"cppyy.include({self.header!r})", "m = cppyy.gbl", self.theirs])


JOBS = (
    Job(
        "Eigen/Dense",
        "/usr/include/eigen3",
        (),
        "a = m.Eigen.MatrixXd(2, 2)\na.setZero()\na[0, 0], a[1, 1] = 2, 3\n"
        "assert (a * a).determinant() == 36",
        "a = m.Eigen.MatrixXd(2, 2)\na.setZero()\na[0, 0], a[1, 1] = 2, 3\n"
        "assert m.Eigen.MatrixXd(a * a).determinant() == 36",
    ),
    Job(
        "nlohmann/json.hpp",
        "/usr/include",
        (),
        "assert m.nlohmann.json.array().dump() == '[]'",
        "assert m.nlohmann.json.array().dump() == '[]'",
    ),
    Job(
        "opencv2/imgproc.hpp",
        "/usr/include/opencv4",
        ("opencv_core", "opencv_imgproc"),
        "assert m.cv.Mat(2, 3, 0).total() == 6",
        "assert m.cv.Mat(2, 3, 0).total() == 6",
    ),
)


def measure(rounds: int = ROUNDS, baseline: str | None = None) -> Results:
    """`baseline` is the `src` folder of another Ferrule, whose complete builds are compared."""
    if absent := [job.header for job in JOBS if not os.path.exists(f"{job.folder}/{job.header}")]:
        return Results(notes=[f"First results were not measured, for want of {absent[0]}."])
    peaks: list[int] = []
    by_job = {job: _times(job, rounds, peaks) for job in JOBS}
    cold, warm, cppyy = (
        [sum(times[side][number] for times in by_job.values()) for number in range(rounds)]
        for side in ("cold", "warm", "cppyy")
    )
    rows = [
        compare(f"Cold first result, `{job.header}`", times["cold"], "cppyy", times["cppyy"])
        for job, times in by_job.items()
    ]
    rows += [
        compare("Cold first result, the three together", cold, "cppyy", cppyy, at_most=2),
        compare("Warm first result, the three together", warm, "cppyy", cppyy, at_most=0.05),
    ]
    for job in JOBS if baseline else ():
        name = f"CPU time of `ferrule build`, `{job.header}`"
        ours, theirs = _complete(job, peaks), _complete(job, [], PYTHONPATH=str(baseline))
        rows.append(compare(name, [ours], "version 0.1.0", [theirs], at_most=0.5))
    peak = Row("Largest process of those builds", round(max(peaks) / 1e6), unit=" MB", at_most=2000)
    return Results([*rows, peak])


def _times(job: Job, rounds: int, peaks: list[int]) -> dict[str, list[float]]:
    def ours(**environment: str) -> float:
        return timed(lambda: peaks.append(int(run_python(job.for_ferrule, **environment))))

    def cold() -> float:
        with tempfile.TemporaryDirectory() as cache:
            return ours(XDG_CACHE_HOME=cache)

    others = {"warm": ours, "cppyy": partial(timed, partial(run_python, job.for_cppyy))}
    take_turns(others, 1)  # Fills our cache, and has cppyy precompile the standard library.
    return take_turns({"cold": cold, **others}, rounds)


def _complete(job: Job, peaks: list[int], **environment: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    words = ["build", job.header, "--language=c++", f"-I{job.folder}"]
    words += [f"-l{name}" for name in job.libraries]
    code = f"{PEAK}from ferrule.cli import main\nassert not main({words})"
    before = used()
    with tempfile.TemporaryDirectory() as cache:
        printed = run_python(code, XDG_CACHE_HOME=cache, **environment)
    peaks.append(int(printed.split()[-1]))
    return used() - before

"""The time from a header to the first call, with nothing cached."""

import ctypes
import re
import tempfile
from functools import partial
from pathlib import Path

from . import generated, tools
from .results import Results, Row, compare, take_turns
from .starts import SQLITE, SQLITE_WORKS
from .workspace import CC, CXX, WORK, Word, run, run_python, timed

ROUNDS = 3

FERRULE_BUILD = """
import resource, sys, ferrule
{load}
assert {check}
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""
LOAD_GENERATED = "m = ferrule.load(sys.argv[1], libraries=[sys.argv[2]])"
CFFI_BUILD = f"""
import sys, cffi
builder = cffi.FFI()
builder.cdef(open(sys.argv[1]).read())
builder.set_source("with_sqlite", "#include <sqlite3.h>", libraries=["sqlite3"])
builder.compile(sys.argv[2])
sys.path.append(sys.argv[2])
from with_sqlite import lib as m
assert {SQLITE_WORKS}
"""


class ColdBuild:
    """Times a new interpreter that builds a module into an empty cache and calls it."""

    def __init__(self, load: str, check: str, *arguments: Word) -> None:
        self.code = FERRULE_BUILD.format(load=load, check=check)
        self.arguments = arguments
        self.peak_bytes = 0
        """Of the largest process that it started: the parser, a compiler or the linker."""

    def __call__(self) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return timed(partial(self._build, cache))

    def _build(self, cache: str) -> None:
        peak = int(run_python(self.code, *self.arguments, XDG_CACHE_HOME=cache))
        self.peak_bytes = max(self.peak_bytes, peak)


def measure(rounds: int = ROUNDS) -> Results:
    small, large, huge = (
        ColdBuild(LOAD_GENERATED, generated.FIRST_CALL, *generated.library(count))
        for count in (1_000, 10_000, 20_000)
    )
    sqlite = {
        "ours": ColdBuild(SQLITE, SQLITE_WORKS),
        "cffi": partial(_cffi_build, _sqlite_declarations()),
    }
    take_turns(sqlite, 1)  # Both tools' own Python code gets its bytecode.
    real = take_turns(sqlite, rounds)
    nanobind = partial(_nanobind_build, 1_000, tools.nanobind_arguments())
    many = take_turns({"small": small, "nanobind": nanobind, "large": large, "huge": huge}, rounds)
    thousand, more = "Cold build, 1,000 functions", "Cold build, 10,000 functions"
    most = "Cold build, 20,000 functions"
    peak, huge_peak = (round(each.peak_bytes / 1e6) for each in (large, huge))
    return Results(
        [
            compare(thousand, many["small"], "nanobind", many["nanobind"], at_most=0.3),
            compare("Cold build, `sqlite3.h`", real["ours"], "cffi", real["cffi"], at_most=1.5),
            compare(more, many["large"], "1,000 functions", many["small"], at_most=11),
            Row("Largest compiler process, 10,000 functions", peak, unit=" MB", at_most=1000),
            compare(most, many["huge"], "10,000 functions", many["large"], at_most=2.2),
            Row("Largest compiler process, 20,000 functions", huge_peak, unit=" MB", at_most=1000),
        ]
    )


def _nanobind_build(count: int, arguments: list[Word]) -> float:
    """Its default -Os, which compiles sooner than -O3. Its core is already compiled."""
    source = generated.nanobind_source(count)
    command = [*CXX, "-Os", *tools.EXTENSION, source, *arguments, f"-lmany{count}"]
    seconds = timed(lambda: run(*command, "-o", source.with_suffix(".so")))
    check = f"import {source.stem} as m; assert {generated.FIRST_CALL}"
    run_python(check, PYTHONPATH=str(WORK))
    return seconds


def _cffi_build(declarations: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return timed(lambda: run_python(CFFI_BUILD, declarations, folder))


def _sqlite_declarations() -> Path:
    """Do what a cffi user does by hand: cut the header down to what cffi can parse and link."""
    source = WORK / "sqlite.c"
    source.write_text("#include <sqlite3.h>\n")
    library = ctypes.CDLL("libsqlite3.so")

    def keep(function: re.Match[str]) -> str:
        return function[0] if hasattr(library, function[1]) else ""

    text = re.sub(r"[^;]*va_list[^;]*;", "", run(*CC, "-E", "-P", source))
    text = re.sub(r"^\s*\w[\w *]*\b(sqlite3_\w+)\s*\([^;{]*;", keep, text, flags=re.MULTILINE)
    macros = run(*CC, "-E", "-dM", source)
    integers = re.findall(
        r"^#define ((?:SQLITE|FTS5)_\w+) (?:-?\d|\(SQLITE_)", macros, re.MULTILINE
    )
    declarations = WORK / "sqlite.cdef"
    declarations.write_text(text + "".join(f"#define {name} ...\n" for name in integers))
    return declarations

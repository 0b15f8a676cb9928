"""Where the benchmarks build, and how they start compilers and fresh interpreters."""

import hashlib
import os
import shlex
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable
from pathlib import Path

HERE = Path(__file__).parent
WORK = HERE.parent / "build" / "benchmarks" / sys.implementation.cache_tag
CC = shlex.split(os.environ.get("CC", "cc"))
CXX = shlex.split(os.environ.get("CXX", "c++"))
PYTHON_INCLUDE = sysconfig.get_path("include")

Word = str | Path


def prepare_environment() -> None:
    """Settle what this process's children inherit."""
    # Not FERRULE_CACHE_DIR: most users pay for finding the default folder.
    os.environ.pop("FERRULE_CACHE_DIR", None)
    os.environ["XDG_CACHE_HOME"] = str(WORK / "cache")
    # An installed package has bytecode, and a checkout may not. This gives every package some.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(WORK / "bytecode")


def run(*command: Word, **environment: str) -> str:
    """Give the command's output, or fail with its messages."""
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if result.returncode:
        words = shlex.join(map(str, command))
        raise RuntimeError(f"{words} failed ({result.returncode}):\n{result.stderr[-4000:]}")
    return result.stdout


def run_python(code: str, *arguments: Word, **environment: str) -> str:
    return run(sys.executable, "-c", code, *arguments, **environment)


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def make(output: Path, inputs: Iterable[Word], action: Callable[[], object]) -> Path:
    """Run `action`, unless `output` came from the same compilers, files and words."""
    digest = hashlib.sha256((run(*CC, "--version") + run(*CXX, "--version") + sys.version).encode())
    for each in inputs:
        is_file = isinstance(each, Path) and each != output and each.is_file()
        digest.update(each.read_bytes() if is_file else os.fsencode(each))
    stamp = output.with_name(output.name + ".stamp")
    if not (output.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest()):
        output.parent.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        action()
        stamp.write_text(digest.hexdigest())
    return output


def compile_once(output: Path, *command: Word, depends: Iterable[Word] = ()) -> Path:
    return make(output, [*command, *depends], lambda: run(*command, "-o", output))

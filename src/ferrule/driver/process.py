"""Runs the build's child processes, under limits of time and memory."""

import errno
import logging
import math
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Event

from ..errors import BuildError
from .cache import PACKAGE_DIR, cache_dir

log = logging.getLogger("ferrule.build")

# The child is short-lived and keeps nearly all that it makes, so collecting is waste.
_CHILD = """\
import gc, importlib, sys
gc.disable()
module, count, *rest = sys.argv[1:]
home, *path = rest[int(count) :]
sys.path.insert(0, home)
import ferrule
sys.path[:] = sys.path[1:] + path
importlib.import_module(module).serve(*rest[: int(count)])"""
_POLL_SECONDS = 0.2
_POLLS_PER_SEARCH = 5
_FULL_DISK = re.compile(r"No space left on device|Disk quota exceeded|File size limit exceeded")


@dataclass(frozen=True)
class Limits:
    """What one process of a stage may use, together with its own children."""

    stage: str
    """`PARSE` or `COMPILE`, as in the names of the variables that set the limits."""
    seconds: float
    memory: int

    @classmethod
    def for_parsing(cls) -> "Limits":
        return cls._from_environment("PARSE", 300, 2 << 30)

    @classmethod
    def for_compiling(cls) -> "Limits":
        return cls._from_environment("COMPILE", 900, 4 << 30)

    @classmethod
    def _from_environment(cls, stage: str, seconds: float, memory: int) -> "Limits":
        name = f"FERRULE_{stage}_SECONDS"
        with suppress(ValueError):
            if 0 < (seconds := float(os.environ.get(name) or seconds)) <= math.inf:
                return cls(stage, seconds, size_setting(f"FERRULE_{stage}_MEMORY", memory))
        raise BuildError(f"{name} cannot be {os.environ[name]!r}", hint="Give a positive number.")

    def enforce(self, started: float, usage: Iterator[int], subject: str | None = None) -> None:
        if time.monotonic() > started + self.seconds:
            passed, setting = f"{self.seconds:g} seconds", "SECONDS"
        elif next(usage) > self.memory:
            passed, setting = f"{self.memory >> 20} MiB of memory", "MEMORY"
        else:
            return
        raise BuildError(
            f"the {self.stage.lower()}r was stopped at its limit of {passed}",
            subject,
            hint="Look for a macro or a template that expands without bound. If the input is just "
            f"large, raise FERRULE_{self.stage}_{setting}.",
        )


def size_setting(name: str, default: int) -> int:
    if not (text := os.environ.get(name)):
        return default
    from ..memory import parse_bytes

    try:
        return parse_bytes(text)
    except ValueError:
        raise BuildError(f"{name} cannot be {text!r}", hint="Give a size such as 8G.") from None


@dataclass(frozen=True)
class Result:
    status: int
    output: bytes
    errors: str

    @property
    def text(self) -> str:
        return os.fsdecode(self.output)


def run(
    command: Sequence[str],
    *,
    limits: Limits | None = None,
    env: Mapping[str, str] = {},
    subject: str | None = None,
    unwanted: Event | None = None,
) -> Result:
    """Run a tool to its end, with messages in English. An error names the file `subject`.

    It is killed once `unwanted` is set.
    """
    limits = limits or Limits.for_compiling()
    log.info("%s", shlex.join(command))
    pipe = subprocess.PIPE
    environment = {**os.environ, "LANGUAGE": "C", **env}
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=environment
        )
    except OSError as error:
        hint = "Check that it is installed, and that it runs in a shell."
        raise BuildError(f"cannot run {command[0]}: {error.strerror}", hint=hint) from error
    with process:
        try:
            output, errors = _watch(process, limits, subject, unwanted)
        except BaseException:
            stop(process)
            raise
    result = Result(process.returncode, output, os.fsdecode(errors))
    # No caller may take this for a fault of the header, and leave something out.
    if result.status and (full := _FULL_DISK.search(result.errors)):
        raise _full_disk_error(full[0])
    return result


def python_command(module: str, *arguments: str) -> list[str]:
    """Runs the function `serve` of one of this very Ferrule's modules.

    The rest of our path comes after the child's own, so that no file of the user's hides a module
    that it needs.
    """
    paths = [os.path.dirname(PACKAGE_DIR), *map(str, sys.path)]
    return [sys.executable, "-P", "-c", _CHILD, module, str(len(arguments)), *arguments, *paths]


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise _full_disk_error(os.strerror(error.errno)) from error
        raise


def _full_disk_error(cause: str) -> BuildError:
    return BuildError(
        f"the build cannot write its files: {cause}",
        hint=f"Make room in {cache_dir()} (`ferrule cache clear` empties it) and in "
        f"{os.environ.get('TMPDIR') or '/tmp'}, or move those with FERRULE_CACHE_DIR and TMPDIR.",
    )


def _watch(
    process: "subprocess.Popen[bytes]", limits: Limits, subject: str | None, unwanted: Event | None
) -> tuple[bytes, bytes]:
    # Resident memory is polled, since a limit on address space stops sanitizers and huge libraries.
    usage = resident_bytes(process.pid)
    started = time.monotonic()
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=min(_POLL_SECONDS, limits.seconds))
        limits.enforce(started, usage, subject)
        if unwanted and unwanted.is_set():
            stop(process)


def resident_bytes(pid: int) -> Iterator[int]:
    """What a process and its children hold, each time that this is asked."""
    import psutil

    while True:
        try:
            root = psutil.Process(pid)
            # This reads about every process on the machine, so it is not done at each poll.
            family = [root, *root.children(recursive=True)]
            for _ in range(_POLLS_PER_SEARCH):
                usage = [each.memory_info() for each in family]
                # Mapped files, such as a precompiled header, cost nothing that cannot be dropped.
                yield sum(each.rss - each.shared for each in usage)
        except psutil.Error:
            yield 0


def stop(process: "subprocess.Popen[bytes]") -> None:
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
    process.kill()


def job_count() -> int:
    """How many compilers run at once."""
    text = os.environ.get("FERRULE_JOBS")
    if text and not (text.isdecimal() and int(text)):
        raise BuildError(f"FERRULE_JOBS cannot be {text!r}", hint="Give a positive whole number.")
    return int(text) if text else min(len(os.sched_getaffinity(0)), 8)

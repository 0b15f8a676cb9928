"""Starts Python with preload.c in front of the C library."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ...driver.process import run
from ...driver.toolchain.compilers import find_compiler
from ...errors import BuildError

PRELOAD_SOURCE = os.path.join(os.path.dirname(__file__), "preload.c")


def _file_in_memory() -> int:
    """A Python that was built for an old C library, as conda's are, has no os.memfd_create."""
    create = ctypes.CDLL(None, use_errno=True).memfd_create
    descriptor: int = create(b"ferrule-check", 1)  # MFD_CLOEXEC
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def run_watched(python_arguments: Sequence[str], log: str, folder: str, keeps_stdout: bool) -> int:
    """Gives the program's status, as a shell would."""
    # LD_PRELOAD cannot quote a space, and a temporary folder may forbid running code.
    with open(_file_in_memory(), "wb") as library:
        library.write(_compile_preload(folder))
        library.flush()
        preloads = f"/proc/{os.getpid()}/fd/{library.fileno()} {os.environ.get('LD_PRELOAD', '')}"
        environment = {**os.environ, "LD_PRELOAD": preloads.strip(), "FERRULE_CHECK_LOG": log}
        environment["PYTHON_GIL"] = "1"  # The runtime's hook in Python's allocator has no lock.
        command, stdout = [sys.executable, *python_arguments], None if keeps_stdout else sys.stderr
        with subprocess.Popen(command, env=environment, stdout=stdout) as process:
            # Ctrl-C reaches the program too. What was found until then is still reported.
            interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
            terminate = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
            status = process.wait()
            signal.signal(signal.SIGINT, interrupt)
            signal.signal(signal.SIGTERM, terminate)
    return status if status >= 0 else 128 - status


def _compile_preload(folder: str) -> bytes:
    output = Path(folder, "preload.so")
    flags = ["-O2", "-fno-builtin", "-shared", "-fPIC"]
    result = run([*find_compiler("c").command, *flags, PRELOAD_SOURCE, "-ldl", "-o", str(output)])
    if result.status:
        raise BuildError("cannot compile the checker, which needs glibc", hint=result.errors)
    return output.read_bytes()

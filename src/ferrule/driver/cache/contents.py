"""Judges files by what they hold, since a checkout or a restored cache changes all their times."""

import hashlib
import os
import stat
import struct
import time
from collections.abc import Iterable
from contextlib import suppress

from ..linux import elf
from . import Manifest

_CLOCK_STEP_NS = 2 * 10**9
"""On the coarsest file systems, two writes this close may leave the same times."""


def content_of(path: str, *, whole: bool = False) -> str | None:
    """A digest. Of a huge shared library, only what a linker reads counts, unless `whole`."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return "no file"
        if status.st_size > elf.HUGE_BYTES and not whole and elf.is_shared_object(path):
            with elf.ElfFile(path) as library:
                return f"{status.st_size} {hashlib.sha256(library.interface()).hexdigest()}"
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, struct.error):
        return None


def measure_contents(manifest: Manifest) -> str:
    return manifest.measure(lambda path: content_of(path, whole=path.startswith(manifest.entry)))


def has_same_contents(manifest: Manifest) -> bool:
    """If so, the manifest takes the files' new times, and the next check is quick again."""
    settled = time.time_ns() - _CLOCK_STEP_NS
    digest = manifest.measure()
    if manifest.contents != measure_contents(manifest):
        return False
    paths: list[str] = []
    manifest.measure(paths.append)
    if not changed_since(paths, settled):
        manifest.digest = digest
        # The cache may be read-only, or another process may just have replaced this build.
        with suppress(OSError):
            manifest.write()
    return True


def changed_since(paths: Iterable[str], moment: int) -> bool:
    """Whether a file was written, or a link or a folder on the way to it was replaced."""
    seen = {""}
    for path in paths:
        while path not in seen:
            seen.add(path)
            with suppress(OSError):
                status = os.lstat(path)
                if stat.S_ISLNK(status.st_mode) and _is_newer(os.stat(path), moment):
                    return True
                if _is_newer(status, moment):
                    return True
            path = os.path.dirname(path)
    return False


def _is_newer(status: os.stat_result, moment: int) -> bool:
    # A new file in a folder sets both of the folder's times. Moving the folder sets only one.
    if stat.S_ISDIR(status.st_mode):
        counts = status.st_mtime_ns <= moment
    else:
        counts = stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)
    return counts and moment < status.st_ctime_ns <= time.time_ns()

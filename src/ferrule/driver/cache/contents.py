"""Judges files by what they hold, since a checkout or a restored cache changes all their times."""

import hashlib
import os
import stat
import struct
import time
from contextlib import suppress

from ..linux import elf
from . import Manifest

_HUGE_BYTES = 32 << 20
_CLOCK_STEP_NS = 2 * 10**9
"""On the coarsest file systems, two writes this close may leave the same times."""


def content_of(path: str, *, whole: bool = False) -> str | None:
    """A digest. Of a huge shared library, only what a linker reads counts, unless `whole`."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return "no file"
        if status.st_size > _HUGE_BYTES and not whole and elf.is_shared_object(path):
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
    if manifest.measure(lambda path: changed_since(path, settled)) == manifest.measure(_never):
        manifest.digest = digest
        # The cache may be read-only, or another process may just have replaced this build.
        with suppress(OSError):
            manifest.write()
    return True


def changed_since(path: str, moment: int) -> bool:
    return os.path.isfile(path) and moment < os.stat(path).st_ctime_ns <= time.time_ns()


def _never(path: str) -> bool:
    return False

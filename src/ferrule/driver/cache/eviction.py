"""Lists and removes what the cache holds, and keeps it to its size."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from ..linux.holding import is_held
from ..process import size_setting
from . import MANIFEST, cache_dir
from .objects import SUFFIX

_ENTRY_NAME = re.compile(r"(([\w.]+)-[0-9a-f]{16})(?:\.lock)?")
_LAST_TRIM = "last-trim"
_TRIM_SECONDS = 60
"""Measuring a large cache takes as long as a small build."""
_IN_USE_SECONDS = 3600
"""What was used this recently stays: a build or a test run may be about to use it again."""


def entries(name: str | None = None) -> list[Path]:
    """Every entry, finished or not, or those of one name. Nothing else there is ours."""
    folder = Path(cache_dir())
    found = map(_ENTRY_NAME.fullmatch, os.listdir(folder) if folder.is_dir() else [])
    names = {match[1] for match in found if match and name in (None, match[1], match[2])}
    return [folder / each for each in sorted(names)]


def object_folders() -> dict[str, Path]:
    """By the name of their module."""
    return {path.name.removesuffix(SUFFIX): path for path in Path(cache_dir()).glob(f"*{SUFFIX}")}


@contextmanager
def locked(entry: Path, *, wait: bool = True) -> Iterator[None]:
    """The system drops the lock of a process that is killed. No lock file outlives its entry."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    lock = entry.with_name(f"{entry.name}.lock")
    with FileLock(lock, blocking=wait):
        try:
            yield
        finally:
            if not entry.exists():
                lock.unlink(missing_ok=True)


def remove(path: Path) -> None:
    """All but the builds that a running program may still extend."""
    modules = [*path.glob("*.so"), *path.glob("*/*.so")] if path.is_dir() else []
    if held := {each.parent for each in modules if is_held(each)}:
        for each in set(path.iterdir()) - held if path not in held else ():
            remove(each)
        return
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def remove_entry(entry: Path) -> None:
    """Waits for a build of the entry that is under way."""
    with locked(entry):
        remove(entry)
    remove_unused_objects(entry.name.rpartition("-")[0])


def remove_unused_objects(name: str) -> None:
    """A module's object files go with its last entry."""
    if not entries(name):
        remove(Path(cache_dir(), name + SUFFIX))
    if not entries():
        remove(Path(cache_dir(), _LAST_TRIM))


def size_of(path: Path) -> int:
    total = 0
    for file in path.rglob("*") if path.is_dir() else [path]:
        with suppress(OSError):
            total += file.stat().st_size if file.is_file() else 0
    return total


def size_limit() -> int:
    return size_setting("FERRULE_CACHE_SIZE", 5 << 30)


def trim(limit: int) -> None:
    """Remove what has gone unused for longest, until the rest fits in `limit` bytes."""
    marker, now = Path(cache_dir(), _LAST_TRIM), time.time()
    if 0 <= now - _last_used(marker) < _TRIM_SECONDS:
        return
    with suppress(OSError):
        marker.touch()
        objects = [file for folder in object_folders().values() for file in folder.iterdir()]
        sizes = {path: size_of(path) for path in [*entries(), *objects]}
        excess = sum(sizes.values()) - limit
        for used, path in sorted((_last_used(path), path) for path in sizes):
            if excess <= 0 or now - used < _IN_USE_SECONDS:
                break
            # A lock that is taken raises too, and that entry is being rebuilt.
            with suppress(OSError):
                if path.is_file():
                    path.unlink()
                else:
                    with locked(path, wait=False):
                        remove(path)
                excess -= sizes[path]


def _last_used(path: Path) -> float:
    try:
        return os.path.getmtime(path / MANIFEST if path.is_dir() else path)
    except OSError:
        return 0

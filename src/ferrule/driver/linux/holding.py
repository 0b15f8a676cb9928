"""Marks a file as one that a running process still needs."""

import fcntl
import os
from pathlib import Path


def hold(path: str) -> None:
    """Until this process ends, however it does."""
    fcntl.flock(os.open(path, os.O_RDONLY), fcntl.LOCK_SH)


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False

"""Python files as C streams.

A stream has a descriptor of its own for the same open file. It lasts as long as the Python object,
since a library may keep it, and the two agree on the position before and after each call.
"""

import io
import os
import weakref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .._runtime import Pointer

_streams: "weakref.WeakKeyDictionary[Any, Pointer]" = weakref.WeakKeyDictionary()


def is_file(candidate: object) -> bool:
    """Whether its bytes are its descriptor's. Those of a `GzipFile` are not."""
    for layer in ("file", "buffer", "raw"):
        candidate = getattr(candidate, layer, candidate)
    return isinstance(candidate, io.FileIO)


def stream_for(
    file: "Any", open_stream: "Callable[[int, str, bool], Pointer]", lasting: bool
) -> "Pointer":
    descriptor = file.fileno()
    stream = _streams.get(file) if lasting else None
    if stream is not None and stream.closed:
        stream = None
        _streams.pop(file, None)
    if stream is None:
        mode = "w" if not file.readable() else "r+" if file.writable() else "r"
        # Only reading ahead in a real file can be undone, so nothing else is buffered.
        stream = open_stream(descriptor, mode, mode == "r" and file.seekable())
    # Another thread may have opened one meanwhile, and the library may have kept that.
    return _streams.setdefault(file, stream) if lasting else stream


def hand_over(file: "Any") -> None:
    """Empties Python's buffer, so that the descriptor is where the program believes it is."""
    file.flush()
    if file.readable() and file.seekable():
        _move(file, file.tell())


def take_back(file: "Any") -> None:
    if not file.closed and file.readable() and file.seekable():
        _move(file, os.lseek(file.fileno(), 0, os.SEEK_CUR))


def _move(file: "Any", position: int) -> None:
    file.seek(0, os.SEEK_END)  # A seek within the buffer would not reach the descriptor.
    file.seek(position)

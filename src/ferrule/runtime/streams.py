"""Python files as C++ streams.

A stream lasts as long as its file does, since a library may keep it. It reads ahead only where
that can be undone, so after a call the file is just past what C++ consumed.
"""

import codecs
import io
import os
import weakref
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_streams: "weakref.WeakKeyDictionary[Any, dict[int, object]]" = weakref.WeakKeyDictionary()
_LONGEST_CHARACTER = 4


def stream_for(
    file: object, kind: int, make: "Callable[[object], object]", lasting: bool
) -> object:
    """`kind` tells the C++ classes apart, and `make` gives one of them over an adapter."""
    adapter = _Binary if _is_binary(file) else _Text
    try:
        known = _streams.setdefault(file, {}) if lasting else None
    except TypeError:  # It has no hash, or cannot be weakly referenced.
        known = None
    if known is None:
        return make(adapter(lambda: file))
    if kind not in known:
        # Another thread may make one meanwhile, and the library may have kept that.
        known.setdefault(kind, make(adapter(weakref.ref(file))))
    return known[kind]


def _is_binary(file: object) -> bool:
    if isinstance(file, io.RawIOBase | io.BufferedIOBase):
        return True
    return not hasattr(file, "encoding") and "b" in str(getattr(file, "mode", ""))


class _Adapter:
    """Its public methods are the runtime's FerruleStreamActions."""

    def __init__(self, find: "Callable[[], Any]") -> None:
        self._find = find

    @property
    def _file(self) -> "Any":
        if (file := self._find()) is None:
            raise ReferenceError("C++ used a stream whose Python file is gone")
        return file

    def _can_seek(self) -> bool:
        return bool(getattr(self._file, "seekable", bool)())

    def flush(self, _: int) -> int:
        getattr(self._file, "flush", bool)()
        return 0

    def seek_to(self, offset: int) -> int:
        return self._seek(offset, os.SEEK_SET)

    def seek_by(self, offset: int) -> int:
        return self._seek(offset, os.SEEK_CUR)

    def seek_from_end(self, offset: int) -> int:
        return self._seek(offset, os.SEEK_END)

    def _seek(self, offset: int, whence: int) -> int:
        return -1  # A text file's positions are not counts of bytes.


class _Binary(_Adapter):
    def read(self, room: int) -> bytes:
        return bytes(self._file.read(room if self._can_seek() else 1))

    def write(self, data: bytes) -> int:
        while data:
            count = self._file.write(data)
            data = data[count:] if isinstance(count, int) else b""
        return 0

    def settle(self, unread: int) -> int:
        """Gives 1 if the file has taken back what C++ has not consumed."""
        return int(not unread or self._seek(-unread, os.SEEK_CUR) >= 0)

    def _seek(self, offset: int, whence: int) -> int:
        if not self._can_seek() or (whence == os.SEEK_SET and offset < 0):
            return -1
        self._file.seek(offset, whence)
        return int(self._file.tell())


class _Text(_Adapter):
    """C++ sees UTF-8."""

    def __init__(self, find: "Callable[[], Any]") -> None:
        super().__init__(find)
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._start: int | None = None
        self._chunk = b""

    def read(self, room: int) -> bytes:
        self._start = None
        with suppress(OSError):  # `tell` refuses while the file is being iterated over
            self._start = self._file.tell() if self._can_seek() else None
        text = self._file.read(1 if self._start is None else room // _LONGEST_CHARACTER)
        self._chunk = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text
        return self._chunk

    def write(self, data: bytes, final: bool = False) -> int:
        if text := self._decoder.decode(data, final):
            self._file.write(text)
        return 0

    def settle(self, unread: int) -> int:
        self.write(b"", final=True)
        if not unread or self._start is None:
            return int(not unread)
        consumed = self._chunk[:-unread].decode("utf-8", "surrogateescape")
        if not self._chunk.decode("utf-8", "surrogateescape").startswith(consumed):
            return 0  # C++ stopped inside a character.
        if unread > len(self._chunk):
            return 0  # It put back what an earlier read gave.
        self._file.seek(self._start)
        self._file.read(len(consumed))
        return 1

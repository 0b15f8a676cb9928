"""Unions that generated stubs use."""

from os import PathLike
from typing import Any, Protocol, TypeAlias

import typing_extensions

from . import BytePointer, Callback, Pointer

class _Array(Protocol):
    """NumPy declares `__buffer__` only from Python 3.12."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...

Buffer: TypeAlias = typing_extensions.Buffer | _Array
Text: TypeAlias = str | bytes | bytearray | PathLike[str] | PathLike[bytes] | BytePointer
AnyCallback: TypeAlias = Callback[..., Any] | Pointer

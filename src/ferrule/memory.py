"""The C allocator with bounds checks, what Ferrule owns now, and limits on that."""

import gc
import sys
from collections.abc import Iterable
from operator import index

from . import _runtime
from ._runtime import (
    SizeTPointer,
    buffer_address,
    calloc,
    free,
    malloc,
    memchr,
    memcmp,
    memcpy,
    memmove,
    memset,
    read_spans,
    realloc,
    trim_memory,
)
from .runtime.sizes import format_bytes, parse_bytes, total_physical_bytes

__all__ = [
    "available_physical_bytes",
    "buffer_address",
    "calloc",
    "deallocate_references",
    "format_bytes",
    "free",
    "malloc",
    "max_bytes",
    "max_physical_bytes",
    "memchr",
    "memcmp",
    "memcpy",
    "memmove",
    "memset",
    "parse_bytes",
    "physical_bytes",
    "physical_bytes_inaccurate",
    "read_spans",
    "realloc",
    "set_max_bytes",
    "set_max_physical_bytes",
    "spans_of",
    "total_bytes",
    "total_count",
    "total_physical_bytes",
    "trim_memory",
]

_UNLIMITED = -1


class _SpanTable(bytearray):
    strings: list[str | bytes]


def spans_of(strings: Iterable[str | bytes]) -> SizeTPointer:
    """The address and the size of each string in turn, as UTF-8. It keeps them alive, uncopied."""
    table = _SpanTable()
    table.strings = _runtime._write_spans(strings, table)
    return SizeTPointer.from_buffer(table)


def total_bytes() -> int:
    """The bytes that Ferrule owns now. A handle of unknown size adds none."""
    return _runtime._totals()[0]


def total_count() -> int:
    """How many allocations and handles Ferrule owns now."""
    return _runtime._totals()[1]


def max_bytes() -> int | None:
    """The limit on `total_bytes()`, or None."""
    limit = _runtime._limits()[0]
    return None if limit == _UNLIMITED else limit


def max_physical_bytes() -> int | None:
    """The limit on `physical_bytes()`, or None."""
    limit = _runtime._limits()[1]
    return None if limit == _UNLIMITED else limit


def set_max_bytes(limit: int | str | None) -> None:
    """Limit `total_bytes()`: a number, text for `parse_bytes`, or None for no limit."""
    _runtime._set_limits(_as_limit(limit), _runtime._limits()[1])


def set_max_physical_bytes(limit: int | str | None) -> None:
    """Limit `physical_bytes()`: a number, text for `parse_bytes`, or None for no limit."""
    _runtime._set_limits(_runtime._limits()[0], _as_limit(limit))


def _as_limit(limit: int | str | None) -> int:
    if limit is None:
        return _UNLIMITED
    size = parse_bytes(limit) if isinstance(limit, str) else index(limit)
    if size < 0:
        raise ValueError(f"a limit cannot be negative: {size}. None means no limit")
    return min(size, sys.maxsize)


def physical_bytes() -> int:
    """The resident memory of this process."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def physical_bytes_inaccurate(max_size: int) -> int:
    """Like `physical_bytes()`, which is already quick, so `max_size` changes nothing."""
    return physical_bytes()


def available_physical_bytes() -> int:
    """What the machine can still give to processes without swapping."""
    import psutil

    return int(psutil.virtual_memory().available)


def deallocate_references() -> None:
    """Collect garbage, and run every deallocation that is pending."""
    _runtime._release_queued()
    gc.collect()


def _exceeded(size: int) -> str | None:
    if (limit := max_bytes()) is not None and (used := total_bytes()) + size > limit:
        return f"total_bytes() is {format_bytes(used)} and max_bytes() {format_bytes(limit)}"
    if (limit := max_physical_bytes()) is not None and (used := physical_bytes()) + size > limit:
        return (
            f"physical_bytes() is {format_bytes(used)} "
            f"and max_physical_bytes() {format_bytes(limit)}"
        )
    return None


def _make_room(size: int) -> None:
    """Called by the runtime before an allocation that may pass a limit."""
    if _exceeded(size):
        deallocate_references()
        trim_memory()
        if problem := _exceeded(size):
            raise MemoryError(
                f"cannot allocate {size} bytes: {problem}. Close what is not needed, "
                "or raise the limit"
            )

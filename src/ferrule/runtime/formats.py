"""The buffer protocol's format strings, for structs."""

import re
import struct
from math import prod
from typing import NamedTuple

_TOKEN = re.compile(
    r"\s*(?:([@=<>!^])|:[^:]*:|(\})|(?:\(([\d, ]+)\))?([@=<>!^])?(\d*)(T\{|Z?[a-zA-Z?]))"
)
_KINDS = {"bhilqn": "signed", "BHILQNP": "unsigned", "efdg": "float", "?": "bool", "cs": "signed"}
_LONG_DOUBLE = 16


def array_format(count: int, element: str) -> str:
    return f"({count},{element[1:]}" if element.startswith("(") else f"({count}){element}"


def struct_format(fields: list[tuple[int, int, str, str]], size: int) -> str:
    """From (offset, size, format, name). Of the fields that overlap, the first is shown."""
    parts, end, names = [], 0, set()
    for offset, length, element, name in sorted(fields, key=lambda field: field[0]):
        if offset >= end and name not in names:
            parts.append(f"{_padding(offset - end)}{element}:{name}:")
            end = offset + length
            names.add(name)
    members = "".join(parts) + _padding(size - end)
    # NumPy reads a mode only after a member's shape.
    start = members.index(")") + 1 if members.startswith("(") else 0
    return f"T{{{members[:start]}^{members[start:]}}}"


def _padding(count: int) -> str:
    return f"{count}x" if count > 0 else ""


def same_layout(first: str, second: str) -> bool:
    """Whether both have the same numbers at the same offsets, whatever they call them."""
    try:
        return _Reader(first).read().numbers == _Reader(second).read().numbers
    except ValueError:
        return False


class _Layout(NamedTuple):
    numbers: list[tuple[int, str, int]]
    """The offset, kind and size of each."""
    size: int
    written: int
    """Without the padding at its end, which NumPy writes after the closing brace."""
    alignment: int


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._mode = "@"

    def read(self) -> _Layout:
        """Up to the closing brace."""
        numbers: list[tuple[int, str, int]] = []
        offset, written, widest = 0, 0, 1
        while self._position < len(self._text):
            token = _TOKEN.match(self._text, self._position)
            if not token:
                raise ValueError(self._text)
            self._position = token.end()
            mode, closing, shape, late_mode, repeat, code = token.groups()
            self._mode = mode or late_mode or self._mode
            if closing:
                break
            if code:
                count = int(repeat or 1) * prod(map(int, shape.split(",") if shape else ()))
                if code == "x":
                    written += count
                    offset = max(offset, written)
                    continue
                inner, size, own, alignment = self.read() if code == "T{" else self._scalar(code)
                if self._mode == "@":
                    offset += -offset % alignment
                    widest = max(widest, alignment)
                for start in range(offset, offset + count * size, size) if inner else ():
                    numbers += [(start + at, kind, width) for at, kind, width in inner]
                offset, written = offset + count * size, offset + count * own
        size = offset + (-offset % widest if self._mode == "@" else 0)
        return _Layout(numbers, size, written, widest)

    def _scalar(self, code: str) -> _Layout:
        letter = code[-1]
        kind = next((kind for letters, kind in _KINDS.items() if letter in letters), None)
        if kind is None or self._mode in ">!":
            raise ValueError(code)
        native = self._mode in "@^" or letter in "nNP"
        size = _LONG_DOUBLE if letter == "g" else struct.calcsize(("@" if native else "=") + letter)
        if size == 1 and kind != "bool":
            kind = "byte"
        parts = [(part * size, kind, size) for part in range(len(code))]
        return _Layout(parts, size * len(code), size * len(code), size)

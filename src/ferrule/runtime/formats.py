"""The buffer protocol's format strings, for structs."""

import re
import struct
from math import prod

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
        return _Reader(first).read()[0] == _Reader(second).read()[0]
    except ValueError:
        return False


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._mode = "@"

    def read(self) -> tuple[list[tuple[int, str, int]], int, int]:
        """Up to the closing brace: each number's (offset, kind, size), the size, the alignment."""
        numbers: list[tuple[int, str, int]] = []
        offset, widest = 0, 1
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
                inner, size, alignment = self.read() if code == "T{" else self._scalar(code)
                if self._mode == "@":
                    offset += -offset % alignment
                    widest = max(widest, alignment)
                count = int(repeat or 1) * prod(map(int, shape.split(",") if shape else ()))
                for start in range(offset, offset + count * size, size) if inner else ():
                    numbers += [(start + at, kind, width) for at, kind, width in inner]
                offset += count * size
        return numbers, offset + (-offset % widest if self._mode == "@" else 0), widest

    def _scalar(self, code: str) -> tuple[list[tuple[int, str, int]], int, int]:
        if code == "x":
            return [], 1, 1
        letter = code[-1]
        kind = next((kind for letters, kind in _KINDS.items() if letter in letters), None)
        if kind is None or self._mode in ">!":
            raise ValueError(code)
        native = self._mode in "@^" or letter in "nNP"
        size = _LONG_DOUBLE if letter == "g" else struct.calcsize(("@" if native else "=") + letter)
        if size == 1 and kind != "bool":
            kind = "byte"
        return [(part * size, kind, size) for part in range(len(code))], size * len(code), size

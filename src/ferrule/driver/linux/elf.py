"""Reads sections, symbols and relocations of 64-bit little-endian ELF files, and edits symbols."""

import mmap
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import NamedTuple

LOCAL, GLOBAL, WEAK, UNIQUE = 0, 1, 2, 10
OBJECT, THREAD_LOCAL = 1, 6
SYMBOLS, DYNAMIC_SYMBOLS = 2, 11
INIT_ARRAY, FINI_ARRAY = 14, 15
WRITABLE, ALLOCATED, EXECUTABLE = 1, 2, 4

_MAGIC = b"\x7fELF\x02\x01"
_SHARED_OBJECT = 3
_RELOCATIONS, _DYNAMIC, _EXTENDED_INDEXES = 4, 6, 18
_VERSIONS = (0x6FFFFFFD, 0x6FFFFFFE, 0x6FFFFFFF)
_SONAME = 14
_FIRST_RESERVED_INDEX, _INDEX_ELSEWHERE = 0xFF00, 0xFFFF
_SECTION = struct.Struct("<4xIQ8xQQII16x")
_SYMBOL = struct.Struct("<IBBH16x")
_RELOCATION = struct.Struct("<12xI8x")


class Section(NamedTuple):
    kind: int
    flags: int
    offset: int
    size: int
    link: int
    info: int


class Symbol(NamedTuple):
    name: str
    binding: int
    kind: int
    section: int
    """0 when undefined, and -1 when it is defined in no section."""
    offset: int
    """Of its record in the file."""


def is_shared_object(path: str | Path) -> bool:
    with open(path, "rb") as file:
        start = file.read(18)
    return start.startswith(_MAGIC) and start[16:] == _SHARED_OBJECT.to_bytes(2, "little")


class ElfFile:
    """A mapped file, so that only the parts that are asked for are read."""

    def __init__(self, path: str | Path, *, writable: bool = False) -> None:
        with open(path, "r+b" if writable else "rb") as file:
            access = mmap.ACCESS_WRITE if writable else mmap.ACCESS_READ
            self._data = mmap.mmap(file.fileno(), 0, access=access)
        start, count = struct.unpack_from("<Q12xH", self._data, 0x28)
        if start and not count:
            count = Section(*_SECTION.unpack_from(self._data, start)).size
        table = self._data[start : start + count * _SECTION.size]
        self.sections = [Section(*row) for row in _SECTION.iter_unpack(table)]

    def __enter__(self) -> "ElfFile":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._data.close()

    def symbols(self, table_kind: int) -> list[Symbol]:
        """The entries of the `SYMBOLS` or `DYNAMIC_SYMBOLS` table, in order."""
        table = self._first(table_kind)
        if not table:
            return []
        names = self._contents(self.sections[table.link])
        extended = self._first(_EXTENDED_INDEXES)
        symbols = []
        for index, (name, info, _, section) in enumerate(
            _SYMBOL.iter_unpack(self._contents(table))
        ):
            if section == _INDEX_ELSEWHERE and extended:
                (section,) = struct.unpack_from("<I", self._data, extended.offset + 4 * index)
            elif section >= _FIRST_RESERVED_INDEX:
                section = -1
            offset = table.offset + index * _SYMBOL.size
            symbols.append(Symbol(_string(names, name), info >> 4, info & 15, section, offset))
        return symbols

    def references(self) -> Iterator[tuple[int, set[int]]]:
        """Each section's index, with the indexes of the symbols that it refers to."""
        for section in self.sections:
            if section.kind == _RELOCATIONS:
                rows = _RELOCATION.iter_unpack(self._contents(section))
                yield section.info, {symbol for (symbol,) in rows}

    def soname(self) -> str | None:
        if dynamic := self._first(_DYNAMIC):
            for tag, value in struct.iter_unpack("<qQ", self._contents(dynamic)):
                if tag == _SONAME:
                    start = self.sections[dynamic.link].offset + value
                    return os.fsdecode(self._data[start : self._data.find(b"\0", start)])
        return None

    def interface(self) -> bytes:
        """A shared library's symbols and their versions, and the libraries that it needs."""
        kinds = (DYNAMIC_SYMBOLS, _DYNAMIC, *_VERSIONS)
        parts = [section for section in self.sections if section.kind in kinds]
        names = [self.sections[each.link] for each in parts if each.kind == DYNAMIC_SYMBOLS]
        return b"".join(map(self._contents, [*parts, *names]))

    def weaken(self, symbol: Symbol) -> None:
        self._data[symbol.offset + 4] = WEAK << 4 | symbol.kind

    def undefine(self, symbol: Symbol) -> None:
        """Make a dynamic symbol come from another library."""
        info = GLOBAL << 4 | symbol.kind
        struct.pack_into("<BBHQQ", self._data, symbol.offset + 4, info, 0, 0, 0, 0)

    def _first(self, kind: int) -> Section | None:
        return next((section for section in self.sections if section.kind == kind), None)

    def _contents(self, section: Section) -> bytes:
        return self._data[section.offset : section.offset + section.size]


def _string(table: bytes, start: int) -> str:
    return table[start : table.index(0, start)].decode(errors="surrogateescape")

"""Reads sections, symbols and relocations of 64-bit little-endian ELF files, and edits symbols."""

import mmap
import os
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from types import TracebackType
from typing import NamedTuple

LOCAL, GLOBAL, WEAK, UNIQUE = 0, 1, 2, 10
OBJECT, THREAD_LOCAL = 1, 6
SYMBOLS, DYNAMIC_SYMBOLS = 2, 11
INIT_ARRAY, FINI_ARRAY = 14, 15
WRITABLE, ALLOCATED, EXECUTABLE = 1, 2, 4

HUGE_BYTES = 32 << 20
"""To hash a larger library, link it or read all its symbols would slow every build by seconds."""

_MAGIC = b"\x7fELF\x02\x01"
_SHARED_OBJECT = 3
_RELOCATIONS, _DYNAMIC, _EXTENDED_INDEXES = 4, 6, 18
_DEFINED_VERSIONS, _NEEDED_VERSIONS, _SYMBOL_VERSIONS = 0x6FFFFFFD, 0x6FFFFFFE, 0x6FFFFFFF
_VERSIONS = (_DEFINED_VERSIONS, _NEEDED_VERSIONS, _SYMBOL_VERSIONS)
_WEAK_VERSION, _NOT_DEFAULT = 2, 0x8000
_SONAME, _RUN_PATHS = 14, (15, 29)
_FIRST_RESERVED_INDEX, _INDEX_ELSEWHERE = 0xFF00, 0xFFFF
_SECTION = struct.Struct("<4xIQ8xQQII16x")
_SYMBOL = struct.Struct("<IBBH16x")
_RELOCATION = struct.Struct("<12xI8x")
_VAGUE_VARIABLE = re.compile(
    b"|".join(
        re.escape(bytes([binding << 4 | kind]))
        for binding in (WEAK, UNIQUE)
        for kind in (OBJECT, THREAD_LOCAL)
    )
)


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


class NeededVersion(NamedTuple):
    name: str
    symbols: set[str]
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

    def inline_variables(self) -> list[Symbol]:
        """Those that a shared library defines. This is quick, since it reads no other symbols."""
        if not (table := self._first(DYNAMIC_SYMBOLS)):
            return []
        names, rows = self._contents(self.sections[table.link]), self._contents(table)
        found = []
        for match in _VAGUE_VARIABLE.finditer(rows[4 :: _SYMBOL.size]):
            start = match.start() * _SYMBOL.size
            name, info, _, section = _SYMBOL.unpack_from(rows, start)
            if section and not names.startswith(b"_ZT", name):  # Those are the data of types.
                offset = table.offset + start
                found.append(Symbol(_string(names, name), info >> 4, info & 15, section, offset))
        return found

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

    def keep_run_paths(self, is_wanted: Callable[[str], bool]) -> None:
        """Erase the other folders from where the file looks for its libraries."""
        if not (dynamic := self._first(_DYNAMIC)):
            return
        strings, entries = self.sections[dynamic.link], b""
        for tag, value in struct.iter_unpack("<qQ", self._contents(dynamic)):
            if tag in _RUN_PATHS:
                old = _string(self._contents(strings), value)
                new = ":".join(filter(is_wanted, old.split(":")))
                if new != old:
                    # The linker lets a name that ends this text share its bytes.
                    names = (each.name for each in self.symbols(DYNAMIC_SYMBOLS))
                    shared = max(filter(old.endswith, names), key=len)
                    size, start = len(os.fsencode(old.removesuffix(shared))), strings.offset + value
                    if len(os.fsencode(new)) < size:
                        self._data[start : start + size] = os.fsencode(new).ljust(size, b"\0")
                if not new:
                    continue
            entries += struct.pack("<qQ", tag, value)
        self._data[dynamic.offset : dynamic.offset + dynamic.size] = entries.ljust(
            dynamic.size, b"\0"
        )

    def interface(self) -> bytes:
        """A shared library's symbols and their versions, and the libraries that it needs."""
        kinds = (DYNAMIC_SYMBOLS, _DYNAMIC, *_VERSIONS)
        parts = [section for section in self.sections if section.kind in kinds]
        names = [self.sections[each.link] for each in parts if each.kind == DYNAMIC_SYMBOLS]
        return b"".join(map(self._contents, [*parts, *names]))

    def version_count(self) -> int:
        """How many it defines. The first record stands for the file itself."""
        defined = self._first(_DEFINED_VERSIONS)
        return defined.info - 1 if defined else 0

    def superseded(self) -> list[int]:
        """The indexes of the dynamic symbols that are kept for programs linked long ago."""
        return [at for at, number in enumerate(self._version_numbers()) if number & _NOT_DEFAULT]

    def needed_versions(self) -> Iterator[NeededVersion]:
        """Each version that the file asks of a library, with the symbols that have it."""
        if not (needs := self._first(_NEEDED_VERSIONS)):
            return
        names = self._contents(self.sections[needs.link])
        symbols: dict[int, set[str]] = {}
        for symbol, number in zip(
            self.symbols(DYNAMIC_SYMBOLS), self._version_numbers(), strict=True
        ):
            symbols.setdefault(number, set()).add(symbol.name)
        library = needs.offset
        for _ in range(needs.info):
            count, first, to_next_library = struct.unpack_from("<2xH4xII", self._data, library)
            version = library + first
            for _ in range(count):
                number, name, to_next = struct.unpack_from("<6xHII", self._data, version)
                yield NeededVersion(_string(names, name), symbols.get(number, set()), version)
                version += to_next
            library += to_next_library

    def weaken_version(self, version: NeededVersion) -> None:
        self._data[version.offset + 4] |= _WEAK_VERSION

    def weaken(self, symbol: Symbol) -> None:
        self._data[symbol.offset + 4] = WEAK << 4 | symbol.kind

    def make_unique(self, symbol: Symbol) -> None:
        self._data[symbol.offset + 4] = UNIQUE << 4 | symbol.kind

    def undefine(self, symbol: Symbol) -> None:
        """Make a dynamic symbol come from another library."""
        info = GLOBAL << 4 | symbol.kind
        struct.pack_into("<BBHQQ", self._data, symbol.offset + 4, info, 0, 0, 0, 0)

    def _version_numbers(self) -> list[int]:
        table = self._first(_SYMBOL_VERSIONS)
        return memoryview(self._contents(table)).cast("H").tolist() if table else []

    def _first(self, kind: int) -> Section | None:
        return next((section for section in self.sections if section.kind == kind), None)

    def _contents(self, section: Section) -> bytes:
        return self._data[section.offset : section.offset + section.size]


def _string(table: bytes, start: int) -> str:
    return table[start : table.index(0, start)].decode(errors="surrogateescape")

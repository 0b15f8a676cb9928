"""Tells what the code of an object file reaches, and writes a copy with other symbols."""

import os
import struct
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from . import elf

_RELOCATIONS, _EXTENDED_INDEXES = 4, 18
_SECTION_SIZE, _SYMBOL_SIZE = 64, 24
_INDEX_ELSEWHERE = 0xFFFF
_CALLS = {4, 41, 282, 283}
"""The relocations of x86-64 and of Arm that only a call or a jump has."""
_INITIALISERS = ("_GLOBAL__sub_I", "_GLOBAL__I", "__cxx_global_var_init")


class ObjectFile:
    """Symbols are known by their index. What it tells is of the file before any edit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data = bytearray(path.read_bytes())
        self._original = bytes(self._data)
        with elf.ElfFile(path) as file:
            self.symbols = file.symbols(elf.SYMBOLS)
            self._sections = file.sections
        (self._headers,) = struct.unpack_from("<Q", self._data, 0x28)
        self._table = self._find(elf.SYMBOLS)[0]
        self._new_names = bytearray()
        self._aliases: list[tuple[int, bytes]] = []

    def is_hidden(self, index: int) -> bool:
        return bool(self._original[self.symbols[index].offset + 5] & 3)

    def size(self, index: int) -> int:
        return int(struct.unpack_from("<Q", self._original, self.symbols[index].offset + 16)[0])

    def is_writable(self, index: int) -> bool:
        """By the program, and not just by the dynamic loader."""
        section = self.symbols[index].section
        (names,) = struct.unpack_from("<H", self._original, 0x3E)
        names = self._sections[0].link if names == _INDEX_ELSEWHERE else names
        (name,) = struct.unpack_from("<I", self._original, self._headers + section * _SECTION_SIZE)
        is_fixed = self._original.startswith(b".data.rel.ro", self._sections[names].offset + name)
        return bool(self._sections[section].flags & elf.WRITABLE) and not is_fixed

    @cached_property
    def _references(self) -> dict[int, set[int]]:
        with elf.ElfFile(self.path) as file:
            return dict(file.references())

    def reach(self, roots: Iterable[int]) -> set[int]:
        """These symbols, and those that their code and data refer to, however indirectly."""
        found = set(roots)
        queue, seen = list(found), set()
        for index in queue:
            if (section := self.symbols[index].section) not in seen:
                seen.add(section)
                queue += (new := self._references.get(section, set()) - found)
                found |= new
        return found

    @cached_property
    def initialisers(self) -> set[int]:
        """What runs at load to construct static objects. A `constructor` function is not one."""
        sections = {each.section for each in self.symbols if each.name.startswith(_INITIALISERS)}
        run = (self._references.get(each, ()) for each in self._find(elf.INIT_ARRAY))
        return {index for each in run for index in each if self.symbols[index].section in sections}

    def pointed_to(self) -> set[int]:
        """The symbols whose address is taken, other than for a virtual table."""
        tables = {each.section for each in self.symbols if each.name.startswith(("_ZTV", "_ZTC"))}
        found: set[int] = set()
        for number in self._find(_RELOCATIONS):
            user = self._sections[number].info
            if user not in tables and self._sections[user].flags & elf.ALLOCATED:
                rows = struct.iter_unpack("<8xII8x", self._contents(number))
                found.update(index for kind, index in rows if kind not in _CALLS)
        return found

    def run_only(self, kept: Collection[int]) -> None:
        """Drop the rest of what would run when the file is loaded, or at exit."""
        arrays = {*self._find(elf.INIT_ARRAY), *self._find(elf.FINI_ARRAY)}
        for number in self._find(_RELOCATIONS):
            if (section := self._sections[number]).info in arrays:
                rows = struct.iter_unpack("<8xIIq", self._contents(number))
                wanted = [row for row in rows if row[1] in kept]
                packed = (struct.pack("<QIIq", 8 * at, *row) for at, row in enumerate(wanted))
                self._replace(number, b"".join(packed))
                self._replace(section.info, bytes(8 * len(wanted)))

    def rename(self, index: int, name: str) -> None:
        struct.pack_into("<I", self._data, self.symbols[index].offset, self._add_name(name))

    def undefine(self, index: int) -> None:
        """Make it come from another file."""
        symbol = self.symbols[index]
        info = elf.GLOBAL << 4 | symbol.kind
        struct.pack_into("<BBHQQ", self._data, symbol.offset + 4, info, 0, 0, 0, 0)

    def make_unique(self, index: int) -> None:
        """The dynamic loader then gives every file the first definition that it has met."""
        symbol = self.symbols[index]
        # Some linkers would bind a function to the file's own copy.
        kind = symbol.kind if symbol.kind == elf.THREAD_LOCAL else elf.OBJECT
        self._data[symbol.offset + 4] = elf.UNIQUE << 4 | kind

    def export_as(self, index: int, name: str) -> None:
        symbol = self.symbols[index]
        start = struct.pack("<IBB", self._add_name(name), elf.GLOBAL << 4 | symbol.kind, 0)
        place = self._original[symbol.offset + len(start) : symbol.offset + _SYMBOL_SIZE]
        self._aliases.append((index, start + place))

    def save(self) -> Path:
        """The copy, or the file itself if nothing was changed."""
        if self._new_names:
            names = self._sections[self._table].link
            self._replace(names, self._contents(names) + self._new_names)
        if self._aliases:
            records = b"".join(record for _, record in self._aliases)
            self._replace(self._table, self._contents(self._table) + records)
            for number in self._find(_EXTENDED_INDEXES):
                old = self._contents(number)
                new = (old[4 * index : 4 * index + 4] for index, _ in self._aliases)
                self._replace(number, old + b"".join(new))
        if self._data == self._original:
            return self.path
        (copy := self.path.with_suffix(".edited.o")).write_bytes(self._data)
        return copy

    def _find(self, kind: int) -> list[int]:
        return [number for number, each in enumerate(self._sections) if each.kind == kind]

    def _contents(self, number: int) -> bytes:
        section = self._sections[number]
        return bytes(self._data[section.offset : section.offset + section.size])

    def _replace(self, number: int, contents: bytes) -> None:
        self._data += bytes(-len(self._data) % 8)
        place = self._headers + number * _SECTION_SIZE + 24
        struct.pack_into("<QQ", self._data, place, len(self._data), len(contents))
        self._data += contents

    def _add_name(self, name: str) -> int:
        start = self._sections[self._sections[self._table].link].size + len(self._new_names)
        self._new_names += os.fsencode(name) + b"\0"
        return start

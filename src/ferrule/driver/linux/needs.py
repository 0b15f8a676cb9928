"""Decides which symbols a shipped module can load without, since its libraries may be older.

A symbol is optional only if every way to it starts at a fragment that the runtime asks about first.
Every other symbol, and its version, is left for the dynamic loader to insist on.
"""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ...emit import Source
from ...emit.text import c_string
from ..cache import Build
from ..toolchain.compiling import Compilation
from . import elf
from .libraries import Library
from .reach import ReferenceGraph
from .symbols import imported_symbols

_GUARDED = tuple(
    f"ferrule_{kind}_" for kind in ("call", "default", "expression", "address", "value")
)
"""The fragments that the runtime uses only after `module_require`."""
_RECORD = "needs.json"
"""For heirs, whose object files do not show where a parent's exported functions lead."""


class Need(NamedTuple):
    name: str
    version: str | None
    has_other_versions: bool
    users: list[str]


class Needs:
    """Of a module that has been linked once."""

    def __init__(
        self,
        compilation: Compilation,
        built: Build,
        parents: Sequence[Build],
        libraries: Sequence[Library],
        checked: Collection[str],
    ) -> None:
        self._compilation = compilation
        graph = ReferenceGraph(
            [each for each in compilation.origins if each not in compilation.tables]
        )
        libraries = [part for library in libraries for part in library.parts()]
        found, exported = _candidates(Path(built.module_file), libraries, checked)
        bequests = [need for parent in parents for need in _read_record(parent)]
        for need in bequests:
            graph.add_users(need.name, need.users)
            found.setdefault(need.name, need)
        entries = imported_symbols([Library(str(each), False, None) for each in compilation.tables])
        unguarded = {name for name in entries if not name.startswith(_GUARDED)}
        from_libraries = imported_symbols([each for each in libraries if not each.is_shared])
        from_libraries |= exported & imported_symbols(
            [each for each in libraries if each.is_shared]
        )
        self.optional: list[Need] = []
        self._required: list[str] = []
        for name, need in sorted(found.items()):
            users, runs_unasked = graph.ways_to(name)
            if runs_unasked or not (
                users.isdisjoint(unguarded) and users.isdisjoint(from_libraries)
            ):
                self._required.append(name)
            elif users != {name}:
                self.optional.append(need._replace(users=sorted(users & entries)))
                bequests.append(need._replace(users=sorted(users & exported)))
        Path(built.folder, _RECORD).write_text(
            json.dumps([each for each in bequests if each.users])
        )

    def compile_table(self) -> Path:
        """The object file that tells the runtime."""
        return self._compilation.compile_table(Source("tables_of_needs.c", "c", self._table()))

    def _table(self) -> str:
        names = {
            *self._required,
            *(name for each in self.optional for name in (each.name, *each.users)),
        }
        alias = {name: f"symbol{index}" for index, name in enumerate(sorted(names))}
        lines = ['#include "ferrule/needs_abi.h"']
        lines += (f"extern const char {alias[name]}[] __asm__({c_string(name)});" for name in alias)
        lines.append("const FerruleNeed ferrule_needs[] = {")
        for need in self.optional:
            version = c_string(need.version) if need.version else "0"
            users = "".join(f"{alias[user]}, " for user in need.users)
            lines.append(
                f"{{{c_string(need.name)}, {version}, {need.has_other_versions:d}, "
                f"{alias[need.name]}, (const void *const[]){{{users}0}}}},"
            )
        # What only a parent refers to must be there before this module's constructors run.
        required = "".join(f"{alias[name]}, " for name in self._required)
        lines.append(f"{{.users = (const void *const[]){{{required}0}}}}}};")
        return "\n".join(lines) + "\n"


def _candidates(
    module: Path, libraries: Sequence[Library], checked: Collection[str]
) -> tuple[dict[str, Need], set[str]]:
    """What the module takes from the libraries that it binds, and the names that it exports."""
    defined: set[str] = set()
    superseded: set[str] = set()
    for library in libraries:
        if library.is_shared:
            with elf.ElfFile(library.path) as file:
                symbols = file.symbols(elf.DYNAMIC_SYMBOLS)
                defined.update(each.name for each in symbols if each.section)
                superseded.update(symbols[index].name for index in file.superseded())
    with elf.ElfFile(module) as file:
        symbols = file.symbols(elf.DYNAMIC_SYMBOLS)
        versions = {name: each.name for each in file.needed_versions() for name in each.symbols}
    found = {
        each.name: Need(each.name, versions.get(each.name), each.name in superseded, [])
        for each in symbols
        if not each.section and (each.name in defined or each.name in checked)
        # A header that makes a reference weak tests it too. A thread's variable has no one address,
        # and the graph does not show which function a `catch` belongs to.
        if each.binding != elf.WEAK and each.kind != elf.THREAD_LOCAL and each.name[:4] != "_ZTI"
    }
    return found, {each.name for each in symbols if each.section}


def _read_record(parent: Build) -> list[Need]:
    return [Need(*row) for row in json.loads(Path(parent.folder, _RECORD).read_bytes())]

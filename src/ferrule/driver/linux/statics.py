"""Finds what a header defines more than once when a module is compiled in several files.

Only the object files can tell: a `static` may come from any header, macro or template.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from . import elf
from .reach import ReferenceGraph

# What the compiler or Ferrule makes up.
NO_STATE = re.compile(
    r"ferrule_|\.L|__func__|__FUNCTION__|__PRETTY_FUNCTION__|__const\.|CSWTCH\.|C\.\d+\.\d|\._"
    r"|\$[dx](\.|$)"  # On Arm these mark where data and code begin.
    r"|switch\.table|GCC_except_table|_ZZ.*E\d+(__func__|__FUNCTION__|__PRETTY_FUNCTION__)$"
)
# What belongs to the C++ library, or to Ferrule's headers.
STANDARD = re.compile(r"_ZZ?N?K?(S[tabsiod]|9__gnu_cxx|6__pstl|7ferrule)")
# What any initialiser may use: new, delete, type data, guards, and the C library's helpers.
_PLUMBING = re.compile(r"_Z(n|d|T|GV(?!Z))|_[^Z]|DW\.ref\.|(mem|str|wcs)[a-z]+$")


@dataclass(frozen=True)
class Duplicates:
    clash: bool
    """The headers define a function or a variable that the linker allows only once."""
    start_up: bool
    """They run code of their own when the module loads, once for each file."""
    sharing: set[str]
    """The fragments that reach a `static` variable which another file's fragments reach too."""


def find_duplicates(objects: Mapping[Path, Collection[str]]) -> Duplicates:
    """`objects` are the code files, each with the names of its fragments."""
    copies: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    defined: list[str] = []
    outside: set[str] = set()
    for number, path in enumerate(objects):
        for symbol, section in _symbols(path):
            is_variable = symbol.kind in (elf.OBJECT, elf.THREAD_LOCAL)
            if symbol.binding == elf.LOCAL:
                if is_variable and section and not NO_STATE.match(symbol.name):
                    # In C, gcc numbers a function's statics anew in each file.
                    copies[re.sub(r"\.\d+$", "", symbol.name)].append((number, symbol.section))
            elif section and symbol.binding == elf.GLOBAL:
                defined.append(symbol.name)
            elif not _PLUMBING.match(symbol.name) and (
                not section or (is_variable and section.flags & elf.WRITABLE)
            ):
                outside.add(symbol.name)
    graph = ReferenceGraph(list(objects))
    home = {name: path for path, names in objects.items() for name in names}
    sharing: set[str] = set()
    for places in copies.values():
        if len({number for number, _ in places}) > 1:
            users = graph.users_of(places) & home.keys()
            if len({home[name] for name in users}) > 1:
                sharing |= users
    start_up = graph.needed_at_load(outside) is not None
    return Duplicates(len(set(defined)) < len(defined), start_up, sharing)


def _symbols(path: Path) -> Iterator[tuple[elf.Symbol, elf.Section | None]]:
    with elf.ElfFile(path) as file:
        for symbol in file.symbols(elf.SYMBOLS):
            if symbol.name and not STANDARD.match(symbol.name):
                yield symbol, file.sections[symbol.section] if symbol.section > 0 else None


def retire(path: Path, fragments: Collection[str]) -> None:
    """Take fragments out of an object file, which spares compiling it again.

    They give way to their namesakes in other files, and the linker drops what nothing uses. What
    they needed from the tables may be gone.
    """
    with elf.ElfFile(path, writable=True) as file:
        for symbol in file.symbols(elf.SYMBOLS):
            is_table = not symbol.section and symbol.name.startswith("ferrule_")
            if is_table or (symbol.name in fragments and symbol.binding == elf.GLOBAL):
                file.weaken(symbol)

"""Finds the symbols that a linked module lacks, and edits it to load without them."""

import ctypes
import os
import re
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from ...errors import BuildError
from ..process import run
from . import elf
from .libraries import Library

_MARKER = "ferrule_has_"
"""The runtime takes this prefix and a name as proof of a symbol that `dlsym` cannot see."""


def weaken_references(objects: Sequence[Path], symbols: Collection[str]) -> None:
    for path in objects:
        with elf.ElfFile(path, writable=True) as file:
            for symbol in file.symbols(elf.SYMBOLS):
                if symbol.name in symbols and not symbol.section:
                    file.weaken(symbol)


def unresolved_symbols(
    module: Path, library_dirs: Sequence[str], checked: Collection[str]
) -> tuple[set[str], list[str]]:
    """The symbols that a module needs and cannot have, and its libraries, whose code is not run.

    The process supplies some, such as Python's own, but never those that the runtime has `checked`.
    """
    search = ":".join(filter(None, [*library_dirs, os.environ.get("LD_LIBRARY_PATH")]))
    listing = run(["ldd", "-r", str(module)], env={"LD_LIBRARY_PATH": search, "LC_ALL": "C"})
    text = listing.text + listing.errors
    if lost := re.search(r"^\s*(.+) => not found$", text, re.MULTILINE):
        raise BuildError(
            f"{lost[1]} is needed when the module loads, and was not found",
            hint="Install it, or add its folder to library_dirs=.",
        )
    if listing.status:
        hint = "Check that each library suits this machine."
        raise BuildError(f"the module cannot be loaded: {text.strip()}", hint=hint)
    absent = set()
    process = ctypes.CDLL(None)
    for symbol, user in re.findall(r"^undefined symbol: ([^\s,]+).*?\t\((.*)\)$", text, re.M):
        if hasattr(process, symbol) and (user != str(module) or symbol not in checked):
            continue
        if user != str(module):
            hint = "Add the library that does to libraries=."
            raise BuildError(f"it needs {demangle(symbol)}, which nothing defines", user, hint=hint)
        absent.add(symbol)
    return absent, re.findall(r" => (/.*) \(0x\w+\)$", text, re.MULTILINE)


def hidden_symbols(module: Path, wanted: Collection[str]) -> list[str]:
    """Those of `wanted` that were linked into the module, which does not export them."""
    with elf.ElfFile(module) as file:
        local = [symbol for symbol in file.symbols(elf.SYMBOLS) if symbol.binding == elf.LOCAL]
    return sorted({symbol.name for symbol in local if symbol.section and symbol.name in wanted})


def marker_flags(hidden: Collection[str], exported: str) -> list[str]:
    """Linker arguments that tell the runtime that these symbols are there."""
    return [f"-Wl,--defsym={_MARKER}{symbol}={exported}" for symbol in hidden]


def settle_symbols(module: Path, optional: Collection[str], libraries: Sequence[Library]) -> None:
    """Let the module load without the `optional` symbols, and give its variables their homes.

    Editing the finished file spares a second link, and leaves static archives, from which a weak
    reference takes nothing, to work as usual.
    """
    with elf.ElfFile(module, writable=True) as file:
        inline_variables = []
        for symbol in file.symbols(elf.DYNAMIC_SYMBOLS):
            if not symbol.section:
                if symbol.name in optional:
                    file.weaken(symbol)
            elif _is_inline_variable(symbol):
                inline_variables.append(symbol)
        # An inline variable is shared with the libraries and the parents. gcc would share it with
        # the whole process, where an edited header's module would get the old module's value.
        elsewhere = _defined_by(libraries) if inline_variables else set()
        for symbol in inline_variables:
            if symbol.name in elsewhere:
                file.undefine(symbol)
            else:
                file.weaken(symbol)


def _is_inline_variable(symbol: elf.Symbol) -> bool:
    is_type_data = symbol.name.startswith("_ZT")
    is_variable = symbol.kind in (elf.OBJECT, elf.THREAD_LOCAL) and not is_type_data
    return is_variable and symbol.binding in (elf.WEAK, elf.UNIQUE)


def exported_symbols(libraries: Sequence[Library]) -> set[str]:
    """Of shared libraries, archives and object files, and of those that a linker script names."""
    libraries = [part for library in libraries for part in library.parts()]
    names = _defined_by(libraries)
    if static := [library.path for library in libraries if not library.is_shared]:
        listing = run(["nm", "--extern-only", "--defined-only", "--portability", *static])
        names.update(line.partition(" ")[0] for line in listing.text.splitlines())
    return names


def _defined_by(libraries: Sequence[Library]) -> set[str]:
    names: set[str] = set()
    for library in libraries:
        if library.is_shared:
            with elf.ElfFile(library.path) as file:
                names.update(
                    each.name for each in file.symbols(elf.DYNAMIC_SYMBOLS) if each.section
                )
    return names


def demangle(symbol: str) -> str:
    return demangle_all([symbol])[symbol]


def demangle_all(symbols: Collection[str]) -> dict[str, str]:
    """Each symbol as C++ spells it."""
    spelled = list(symbols)
    if any(symbol.startswith("_Z") for symbol in symbols) and shutil.which("c++filt"):
        spelled = run(["c++filt", *symbols]).text.splitlines()
    return dict(zip(symbols, spelled, strict=True))

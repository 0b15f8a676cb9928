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
from .statics import STANDARD

SHARED_PREFIX = "ferrule_once_"
"""Starts the name of a variable that the pieces of one build have in common."""
_MARKER = "ferrule_has_"
"""The runtime takes this prefix and a name as proof of a symbol that `dlsym` cannot see."""


def weaken_references(objects: Sequence[Path], symbols: Collection[str]) -> None:
    for path in objects:
        with elf.ElfFile(path, writable=True) as file:
            for symbol in file.symbols(elf.SYMBOLS):
                if symbol.name in symbols and not symbol.section:
                    file.weaken(symbol)


def unresolved_symbols(
    module: Path,
    library_dirs: Sequence[str],
    checked: Collection[str],
    in_memory: Collection[str] | None,
) -> tuple[set[str], list[str]]:
    """The symbols that a module needs and cannot have, and its libraries, whose code is not run.

    The process supplies some, such as Python's own, but never those that the runtime has `checked`.
    With symbols `in_memory`, the libraries are loaded already, and some files may be gone.
    """
    search = ":".join(filter(None, [*library_dirs, os.environ.get("LD_LIBRARY_PATH")]))
    listing = run(["ldd", "-r", str(module)], env={"LD_LIBRARY_PATH": search, "LC_ALL": "C"})
    text = listing.text + listing.errors
    if in_memory is None and (lost := re.search(r"^\s*(.+) => not found$", text, re.MULTILINE)):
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
        if in_memory is not None and (user != str(module) or symbol in in_memory):
            continue
        if user != str(module):
            hint = "Add the library that does to libraries=."
            raise BuildError(f"it needs {demangle(symbol)}, which nothing defines", user, hint=hint)
        absent.add(symbol)
    # One with no SONAME is asked for by its path, and has no arrow.
    loaded = re.findall(r"^\t(?:(.*) => )?(/.*) \(0x\w+\)$", text, re.MULTILINE)
    preloaded = re.split("[: ]", os.environ.get("LD_PRELOAD", ""))
    return absent, [path for name, path in loaded if (name or path) not in preloaded]


def hidden_symbols(module: Path, wanted: Collection[str]) -> list[str]:
    """Those of `wanted` that were linked into the module, which does not export them."""
    with elf.ElfFile(module) as file:
        local = [symbol for symbol in file.symbols(elf.SYMBOLS) if symbol.binding == elf.LOCAL]
    return sorted({symbol.name for symbol in local if symbol.section and symbol.name in wanted})


def marker_flags(hidden: Collection[str], exported: str) -> list[str]:
    """Linker arguments that tell the runtime that these symbols are there."""
    return [f"-Wl,--defsym={_MARKER}{symbol}={exported}" for symbol in hidden]


def weaken_imports(module: Path, optional: Collection[str]) -> None:
    """Let the module load without these symbols.

    Editing the finished file spares a second link, and leaves static archives, from which a weak
    reference takes nothing, to work as usual.
    """
    with elf.ElfFile(module, writable=True) as file:
        for symbol in file.symbols(elf.DYNAMIC_SYMBOLS):
            if not symbol.section and symbol.name in optional:
                file.weaken(symbol)


def inline_variables(library: str) -> dict[str, int]:
    """Those that it defines and a module has to share, each with its binding."""
    with elf.ElfFile(library) as file:
        found = file.inline_variables()
        return {each.name: each.binding for each in found if not _may_be_copied(file, each)}


def _may_be_copied(file: elf.ElfFile, variable: elf.Symbol) -> bool:
    """A constant of the C++ library, which one build of a library has and the next may not."""
    is_standard = STANDARD.match(variable.name)
    return bool(is_standard) and not file.sections[variable.section].flags & elf.WRITABLE


def settle_variables(
    module: Path, libraries: Sequence[Library], indirect: Collection[str], unsure: Sequence[str]
) -> None:
    """Take from elsewhere the inline variables that are `indirect`, or that the libraries define.

    gcc would share the others with the whole process, where an edited header's module would get the
    old module's values. An `unsure` library may lack its own by the time that the module loads.
    """
    with elf.ElfFile(module, writable=True) as file:
        own = [each for each in file.inline_variables() if not each.name.startswith(SHARED_PREFIX)]
        elsewhere = _defined_by(libraries).union(indirect) if own else set()
        bindings = (each for path in unsure if own for each in inline_variables(path).items())
        unique = {name for name, binding in bindings if binding == elf.UNIQUE}
        for symbol in own:
            if symbol.name in unique:
                file.make_unique(symbol)
            elif symbol.name in elsewhere and not _may_be_copied(file, symbol):
                file.undefine(symbol)
            else:
                file.weaken(symbol)


def weaken_versions(module: Path, optional: set[str]) -> None:
    """Let the module load without each version that has only `optional` symbols."""
    with elf.ElfFile(module, writable=True) as file:
        for version in file.needed_versions():
            # A version with no symbols stands for a feature of the loader.
            if version.symbols and version.symbols <= optional:
                file.weaken_version(version)


def exported_symbols(libraries: Sequence[Library]) -> set[str]:
    """Of shared libraries, archives and object files, and of those that a linker script names."""
    libraries = [part for library in libraries for part in library.parts()]
    return _defined_by(libraries) | _in_static(libraries, "--defined-only")


def imported_symbols(libraries: Sequence[Library]) -> set[str]:
    """What these shared libraries, archives and object files refer to outside themselves."""
    names = _in_static(libraries, "--undefined-only")
    for library in libraries:
        if library.is_shared:
            with elf.ElfFile(library.path) as file:
                symbols = file.symbols(elf.DYNAMIC_SYMBOLS)
            names.update(each.name for each in symbols if not each.section)
    return names


def _in_static(libraries: Sequence[Library], which: str) -> set[str]:
    if not (static := [library.path for library in libraries if not library.is_shared]):
        return set()
    listing = run(["nm", "--extern-only", which, "--portability", *static])
    return {line.partition(" ")[0] for line in listing.text.splitlines()}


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

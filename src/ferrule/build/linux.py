"""What the build knows of Linux: how libraries are named, found, linked and loaded.

With the file format in `elf`, this is what another platform would replace.
"""

import ctypes
import os
import platform
import re
import shutil
import struct
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import BuildError
from . import elf
from .process import Result, run

_LOADER_DIRS = ("/usr/local/lib", "/usr/local/lib64")
_HUGE_BYTES = 32 << 20
"""The linker reads every symbol of a library, which takes seconds for one of this size."""

_MARKER = "ferrule_has_"
"""The runtime takes this prefix and a name as proof of a symbol that `dlsym` cannot see."""


def check_platform() -> None:
    if sys.platform != "linux" or sys.maxsize < 1 << 32 or sys.byteorder != "little":
        hint = "It builds modules on 64-bit little-endian Linux, such as x86-64 and Arm."
        raise BuildError(f"Ferrule does not support {platform.platform()}", hint=hint)


def wheel_platform_tag() -> str:
    return f"linux_{platform.machine()}"


@dataclass(frozen=True)
class Library:
    """A shared library, a static archive, an object file or a linker script."""

    path: str
    is_shared: bool
    soname: str | None

    @classmethod
    def at(cls, path: str) -> "Library":
        if not elf.is_shared_object(path):
            return cls(path, False, None)
        try:
            with elf.ElfFile(path) as file:
                return cls(path, True, file.soname())
        except (struct.error, IndexError):
            raise BuildError("the library is damaged", path, hint="Install it again.") from None

    @property
    def needed_name(self) -> str:
        """The file that the dynamic loader will look for."""
        return self.soname or os.path.basename(self.path)


def find_library(
    name: str, own_dirs: Sequence[str], system_dirs: Sequence[str]
) -> tuple[Library, list[str]]:
    """The library, and the absent files that would have been chosen before it."""
    if os.path.isabs(name):
        if not os.path.isfile(name):
            raise BuildError("no such library", name, hint="Check the path in libraries=.")
        return Library.at(name), []
    is_file_name = name.startswith(":") or re.search(r"\.(a|so(\.\d+)*)$", name)
    names = [name.removeprefix(":")] if is_file_name else [f"lib{name}.so", f"lib{name}.a"]
    loader_dirs = [path for path in os.environ.get("LD_LIBRARY_PATH", "").split(":") if path]
    folders = [*own_dirs, *system_dirs, *map(os.path.abspath, loader_dirs), *_LOADER_DIRS]
    candidates = [os.path.join(folder, each) for folder in folders for each in names]
    # Wheels, and systems without the development package, have only the versioned file.
    versioned = (sorted(Path(folder).glob(f"lib{name}.so.*"), key=_version) for folder in folders)
    for index, path in enumerate(candidates):
        if os.path.isfile(path):
            return Library.at(path), candidates[:index]
    if newest := next(filter(None, versioned), None):
        return Library.at(str(newest[-1])), candidates
    advice = (
        f'Leave out "lib": "{name[3:]}". ' if name.startswith("lib") and not is_file_name else ""
    )
    raise BuildError(
        f"the library {name} was not found: there is no {' or '.join(names)} in "
        + ", ".join(dict.fromkeys(filter(os.path.isdir, folders))),
        hint=f"{advice}Install its development package, or say where it is with library_dirs=.",
    )


def _version(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path.name.partition(".so.")[2])]


def link(
    driver: Sequence[str],
    objects: Sequence[Path],
    libraries: Sequence[Library],
    output: Path,
    *,
    flags: Sequence[str],
    run_paths: Sequence[str],
    portable: bool,
) -> Result:
    options = [
        f"-soname={output.name}",
        "--gc-sections",
        "--no-demangle",
        # The module's own functions win over namesakes that the process has already loaded.
        "-Bsymbolic-functions",
        # The older kind of run path also serves the libraries that these libraries need.
        "--disable-new-dtags",
        *(f"-rpath={folder}" for folder in run_paths),
        *(["--strip-all"] if portable else []),
        # The linker sees no use for a stand-in, nor for a library that only another one needs.
        "--no-as-needed",
    ]
    command = [*driver, "-shared", "-o", str(output), *map(str, objects)]
    command += [word for option in options for word in ("-Xlinker", option)]
    command += [*flags, "-Wl,--start-group"]
    for library in libraries:
        command += _link_arguments(driver, library, objects[0].parent, portable)
    return run([*command, "-Wl,--end-group", "-lm"])


def _link_arguments(
    driver: Sequence[str], library: Library, scratch: Path, portable: bool
) -> list[str]:
    if library.is_shared and os.path.getsize(library.path) > _HUGE_BYTES:
        stand_in = scratch / f"{os.path.basename(library.needed_name)}.empty"
        if not stand_in.exists():
            soname = ["-Xlinker", f"-soname={library.needed_name}"]
            run([*driver, "-shared", "-nostdlib", "-xc", os.devnull, *soname, "-o", str(stand_in)])
        return [str(stand_in)]
    # With no SONAME the linker records the path that it is given, which tells namesakes apart in
    # one process but must stay out of a wheel.
    if library.is_shared and not library.soname and portable:
        return [f"-L{os.path.dirname(library.path)}", f"-l:{os.path.basename(library.path)}"]
    return [library.path]


def refused_symbols(result: Result) -> set[str]:
    """The absent symbols that stopped a link, as hidden ones do."""
    pattern = r"undefined (?:reference to [`']|hidden symbol: )([^'\s]+)"
    return set(re.findall(pattern, result.errors))


def weaken_references(objects: Sequence[Path], symbols: Collection[str]) -> None:
    for path in objects:
        with elf.ElfFile(path, writable=True) as file:
            for symbol in file.symbols(elf.SYMBOLS):
                if symbol.name in symbols and not symbol.section:
                    file.weaken(symbol)


def link_error(result: Result) -> BuildError:
    lines = [line for line in result.errors.strip().splitlines() if "exit" not in line]
    hint = "Check libraries=, sources= and flags=."
    if "-fPIC" in result.errors:
        hint = "A static library must be compiled with -fPIC. Use the shared one, or rebuild it."
    return BuildError("linking failed:\n" + "\n".join(lines[:10]), hint=hint)


def unresolved_symbols(
    module: Path, library_dirs: Sequence[str], checked: Collection[str]
) -> set[str]:
    """The symbols that a module needs and cannot have. None of its libraries' code is run.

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
    return absent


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

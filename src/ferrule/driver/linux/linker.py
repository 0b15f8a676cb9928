"""Runs the linker, and reads its messages."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import BuildError
from ..process import Result, run
from . import elf
from .libraries import Library
from .symbols import demangle_all

_MANGLED = re.compile(r"\b_Z\w+")
_FAREWELL = re.compile(r"ld returned \d+ exit status$|linker command failed with exit code")
_HINTS = {
    r"recompile with -fPIC": "A static library must be compiled with -fPIC. Use the shared one, "
    "or rebuild it.",
    r"multiple definition of|duplicate symbol": "Define it in one file. In a header that several "
    "files include, make it inline, or declare it extern.",
    r"file format not recognized|file in wrong format|incompatible": "Check that each of "
    "libraries= is a library, and was built for this machine.",
}
_USUAL_HINT = "Check libraries=, sources= and flags=."


def run_linker(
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
        "--trace",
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
    if _can_stand_in(library):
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


def _can_stand_in(library: Library) -> bool:
    """A reference that was linked to a stand-in has no version, and so gets the oldest."""
    if not library.is_shared or os.path.getsize(library.path) <= elf.HUGE_BYTES:
        return False
    with elf.ElfFile(library.path) as file:
        return file.version_count() <= 1 and not file.superseded()


def refused_symbols(result: Result) -> set[str]:
    """The absent symbols that stopped a link, as hidden ones do."""
    pattern = r"undefined (?:reference to [`']|hidden symbol: )([^'\s]+)"
    return set(re.findall(pattern, result.errors))


def files_read(result: Result) -> set[str]:
    """What `--trace` printed. It includes the libraries that a linker script names."""
    return set(filter(os.path.isfile, result.text.splitlines()))


def link_error(result: Result, origins: Mapping[Path, str]) -> BuildError:
    """`origins` has the file that the user knows each object file by."""
    text = result.errors
    for path, origin in origins.items():
        text = text.replace(str(path), origin)
    spelled = demangle_all(set(_MANGLED.findall(text)))
    lines = _MANGLED.sub(lambda match: spelled[match[0]], text).strip().splitlines()
    lines = [line for line in lines if not _FAREWELL.search(line)] or lines
    # Warnings come first, and must not crowd out the error.
    lines = [line for line in lines if "warning: " not in line] or lines
    hint = next((hint for sign, hint in _HINTS.items() if re.search(sign, text)), _USUAL_HINT)
    return BuildError("linking failed:\n" + "\n".join(lines[:10]), hint=hint)

"""Finds a library by its name."""

import os
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import BuildError
from ..cache import ON_LOADER_PATH, search_path
from . import elf

_LOADER_DIRS = ("/usr/local/lib", "/usr/local/lib64")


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

    def parts(self) -> list["Library"]:
        """Itself, or the files that a linker script names by path or that lie beside it."""
        with open(self.path, "rb") as file:
            if file.read(4) in (b"\x7fELF", b"!<ar", b"!<th"):
                return [self]
        script = re.sub(r"(?s)/\*.*?\*/", " ", os.fsdecode(Path(self.path).read_bytes()))
        names = [a or b for a, b in re.findall(r'"([^"]*)"|([^\s(),]+)', script)]
        paths = [Path(self.path).parent / re.sub(r"^-l(.+)", r"lib\1.so", name) for name in names]
        return [Library.at(str(path)) for path in paths if os.path.isfile(path)]


def find_library(
    name: str, own_dirs: Sequence[str], system_dirs: Sequence[str]
) -> tuple[Library, list[str]]:
    """The library, and the files and patterns, as a `Manifest` lists them, that chose it."""
    if os.path.isabs(name):
        if not os.path.isfile(name):
            raise BuildError("no such library", name, hint="Check the path in libraries=.")
        return Library.at(name), []
    is_file_name = name.startswith(":") or re.search(r"\.(a|so(\.\d+)*)$", name)
    names = [name.removeprefix(":")] if is_file_name else [f"lib{name}.so", f"lib{name}.a"]
    fixed = [*own_dirs, *system_dirs]
    folders = [*fixed, *search_path("LD_LIBRARY_PATH"), *_LOADER_DIRS]
    passed_over: list[str] = []
    for index, folder in enumerate(folders):
        if index == len(fixed):
            passed_over += [f"{ON_LOADER_PATH}{each}*" for each in names]
        for path in (os.path.join(folder, each) for each in names):
            if os.path.isfile(path):
                return Library.at(path), passed_over
            passed_over.append(path)
    # Wheels, and systems without the development package, have only the versioned file.
    for folder in folders:
        passed_over.append(os.path.join(folder, f"lib{name}.so.*"))
        if versioned := sorted(Path(folder).glob(f"lib{name}.so.*"), key=_version):
            return Library.at(str(versioned[-1])), passed_over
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

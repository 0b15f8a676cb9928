"""Finds the compilers and asks them, and pkg-config, where things are."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from ...errors import BuildError
from ..cache import search_path
from ..process import run

Language: TypeAlias = Literal["c", "c++"]

_CANDIDATES = {"c": ("CC", ["cc", "gcc", "clang"]), "c++": ("CXX", ["c++", "g++", "clang++"])}


@dataclass(frozen=True)
class Compiler:
    language: Language
    command: tuple[str, ...]
    path: str
    is_clang: bool
    search_dirs: tuple[str, ...]
    """Where `#include <...>` looks, in order."""
    absent_dirs: tuple[str, ...]
    """Where it would look too, if they existed."""
    predefined: str
    """The `#define` lines that it starts with, under the flags that it was found with."""

    @property
    def major_version(self) -> int:
        """As gcc counts."""
        found = re.search(r"__GNUC__ (\d+)", self.predefined)
        return int(found[1]) if found else 0

    @property
    def cpp_year(self) -> int:
        """Of the standard."""
        found = re.search(r"__cplusplus (\d{4})", self.predefined)
        return int(found[1]) if found else 0

    @cached_property
    def builtin_dir(self) -> str:
        return run([*self.command, "-print-file-name=include"]).text.strip()

    @cached_property
    def library_dirs(self) -> tuple[str, ...]:
        listing = run([*self.command, "-print-search-dirs"]).text
        found = re.search(r"^libraries: =?(.*)$", listing, re.MULTILINE)
        folders = (found[1] if found else "").split(":")
        return tuple(dict.fromkeys(os.path.realpath(folder) for folder in folders if folder))


def find_compiler(language: Language, flags: Sequence[str] = ()) -> Compiler:
    """The compiler that CC or CXX names, or the system's. Fails if it refuses `flags`."""
    variable, names = _CANDIDATES[language]
    chosen = shlex.split(os.environ.get(variable, ""))
    for command in [chosen] if chosen else [[name] for name in names]:
        if path := shutil.which(command[0]):
            break
    else:
        tried = f"{variable} is {chosen[0]}" if chosen else f"tried {', '.join(names)}"
        raise BuildError(
            f"no {language.upper()} compiler was found ({tried})",
            hint=f"Install gcc or clang (apt install build-essential), or set {variable} to one.",
        )
    # Generated code is always optimised and position-independent, which headers can see.
    question = ["-O2", "-fPIC", *flags, "-E", "-dM", "-v", "-x", language, os.devnull]
    result = run([*command, *question], env={"LC_ALL": "C"})
    listing = re.search(r"<\.\.\.> search starts here:\n(.*?)^End of", result.errors, re.S | re.M)
    if result.status or not listing:
        complaints = [line for line in result.errors.splitlines() if "error" in line]
        raise BuildError(
            f"{shlex.join([*command, *flags])} does not work as a {language.upper()} compiler",
            hint="\n".join([*complaints[:5], f"Check std=, flags= and {variable}."]),
        )
    folders = (os.path.realpath(line.strip()) for line in listing[1].splitlines())
    is_clang = "clang version" in result.errors
    search_dirs = tuple(dict.fromkeys(folders))
    absent = tuple(re.findall(r'^ignoring nonexistent directory "(.*)"$', result.errors, re.M))
    path = os.path.abspath(path)
    return Compiler(language, tuple(command), path, is_clang, search_dirs, absent, result.text)


def ask_pkg_config(packages: Sequence[str]) -> tuple[list[str], list[str]]:
    """The compiler and linker arguments of these packages, and the files that they came from."""
    if not packages:
        return [], []
    program = os.environ.get("PKG_CONFIG") or "pkg-config"
    if not shutil.which(program):
        hint = "Install it (apt install pkg-config), or use include_dirs= and libraries= instead."
        raise BuildError(f"packages= needs {program}, which was not found", hint=hint)
    result = run([program, "--cflags", "--libs", "--", *packages])
    if result.status:
        raise BuildError(
            f"pkg-config cannot provide {', '.join(packages)}",
            hint=f"{result.errors.strip()}\n"
            "Install the library's development package, or set PKG_CONFIG_PATH.",
        )
    # Each byte of a character may have a backslash of its own.
    words = shlex.split(result.output.decode("latin-1"))
    return [os.fsdecode(word.encode("latin-1")) for word in words], _pc_files(program, packages)


def _pc_files(program: str, packages: Sequence[str]) -> list[str]:
    """Those of the packages and of all that they require, and their namesakes that may appear."""

    def ask(*words: str) -> list[str]:
        return run([program, *words]).text.splitlines()

    names = new = set(packages)
    while new:
        lines = ask("--print-requires", "--print-requires-private", "--", *sorted(new))
        new = {line.split()[0] for line in lines if line.strip()} - names
        names = names | new
    files = ask("--path", "--", *sorted(names))
    usual = "".join(ask("--variable=pc_path", "pkg-config")).split(":")
    folders = [*search_path("PKG_CONFIG_PATH"), *(search_path("PKG_CONFIG_LIBDIR") or usual)]
    return files + [
        os.path.join(each, os.path.basename(file)) for file in files for each in folders
    ]

"""Resolves a preset against this machine: its compiler, headers, libraries and arguments."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ...errors import BuildError
from ...flags import Option, Role, read_options, words_of
from ...preset import Preset
from ..linux.libraries import Library, find_library
from .compilers import Compiler, Language, ask_pkg_config, find_compiler

_COMPILING = (Role.DIALECT, Role.DIAGNOSTIC, Role.OTHER, Role.FILE)
_DEFAULT_STANDARDS = {"c": "gnu17", "c++": "gnu++17"}


@dataclass(frozen=True, kw_only=True)
class Settings:
    compiler: Compiler
    std: str
    headers: tuple[str, ...]
    options: tuple[Option, ...]
    """All that the preset, its parents and their packages pass, in order."""
    libraries: tuple[Library, ...]
    own_libraries: tuple[Library, ...]
    """Those that no parent names."""
    library_dirs: tuple[str, ...]
    sources: tuple[str, ...]
    consulted: tuple[str, ...]
    """Other files that these settings depend on, present or absent."""
    in_memory: frozenset[str] | None = None
    """If libraries have changed on disk since the program loaded them, the symbols they had."""

    @property
    def language(self) -> Language:
        return self.compiler.language

    @property
    def search_dirs(self) -> list[str]:
        return _search_dirs(self.options, self.compiler)

    @property
    def compiler_flags(self) -> list[str]:
        """These go to the linker as well, as `-pthread` and `-fopenmp` must."""
        return words_of(self.options, *_COMPILING)

    @property
    def linker_flags(self) -> list[str]:
        return words_of(self.options, Role.LIBRARY_DIR, Role.LINKER)

    @property
    def named_files(self) -> list[str]:
        """Files in the flags that no tool reports, such as `@FILE` and `-specs=FILE`."""
        words = words_of(self.options, Role.FILE, Role.OTHER, Role.LINKER)
        return [part for word in words for part in re.split("[,=@]", word) if os.path.isfile(part)]

    @property
    def system_library_dirs(self) -> set[str]:
        """Where the linker looks unasked, and so, by convention, does the dynamic loader."""
        added = os.environ.get("LIBRARY_PATH", "").split(":")
        return {*self.compiler.library_dirs} - {os.path.realpath(each) for each in added if each}

    @property
    def forced_includes(self) -> list[str]:
        return words_of(self.options, Role.FORCED_INCLUDE)

    def arguments(self, language: Language, *, forced: bool = True) -> list[str]:
        """What the parser and the compiler both get, perhaps without the `forced` includes."""
        std = self.std if language == self.language else _DEFAULT_STANDARDS[language]
        roles = (Role.INCLUDE_DIR, Role.MACRO, *[Role.FORCED_INCLUDE] * forced)
        return [f"-std={std}", *words_of(self.options, *roles), *self.compiler_flags]


def resolve(preset: Preset) -> Settings:
    """Raises `BuildError` for whatever is not there."""
    language = _language_of(preset)
    options: list[Option] = []
    consulted: list[str] = []
    for each in _lineage(preset):
        words, files = ask_pkg_config(each.packages)
        consulted += files
        inherited = len(set(_values(options, Role.LIBRARY)))
        options += _options_of(each, words)
    named = next(reversed(_values(options, Role.STANDARD)), "")
    # A C parent's standard means nothing to a C++ child.
    suits = ("++" in named) == (language == "c++")
    std = preset.std or (named if suits else None) or _DEFAULT_STANDARDS[language]
    if ("++" in std) != (language == "c++"):
        hint = 'Name one as the compiler does, such as "c11" or "c++20".'
        raise BuildError(f"{std} is not a standard of {language.upper()}", hint=hint)

    compiler = find_compiler(language, [f"-std={std}", *words_of(options, *_COMPILING)])
    library_dirs = tuple(dict.fromkeys(_values(options, Role.LIBRARY_DIR)))
    search_dirs = _search_dirs(options, compiler)
    headers = [_find_header(name, search_dirs) for name in preset.paths("headers")]
    libraries = []
    for name in dict.fromkeys(_values(options, Role.LIBRARY)):
        library, passed_over = find_library(name, library_dirs, compiler.library_dirs)
        libraries.append(library)
        consulted += [library.path, *passed_over]
    for path in preset.paths("sources"):
        if not os.path.isfile(path):
            raise BuildError("no such source file", path, hint=_similar(path) + "Check sources=.")
    return Settings(
        compiler=compiler,
        std=std,
        headers=tuple(dict.fromkeys(headers)),
        options=tuple(options),
        libraries=tuple(libraries),
        own_libraries=tuple(libraries[inherited:]),
        library_dirs=library_dirs,
        sources=tuple(dict.fromkeys(preset.paths("sources"))),
        consulted=tuple(consulted),
    )


def _options_of(preset: Preset, from_packages: Sequence[str]) -> Iterator[Option]:
    yield from (Option(Role.INCLUDE_DIR, "-I", path) for path in preset.paths("include_dirs"))
    yield from (Option(Role.LIBRARY_DIR, "-L", path) for path in preset.paths("library_dirs"))
    yield from (Option(Role.LIBRARY, "-l", name) for name in preset.paths("libraries"))
    defines = [f"-D{define}" for define in preset.defines]
    for option in read_options([*from_packages, *defines, *preset.flags]):
        if option.role is Role.FILE and os.path.isfile(option.value):
            yield Option(Role.LIBRARY, "-l", os.path.abspath(option.value))
        elif option.role in (Role.INCLUDE_DIR, Role.LIBRARY_DIR):
            yield replace(option, value=os.path.abspath(option.value))
        else:
            yield option
    if preset.std:
        yield Option(Role.STANDARD, "-std=", preset.std)


def _values(options: Iterable[Option], role: Role) -> list[str]:
    return [option.value for option in options if option.role is role]


def _lineage(preset: Preset) -> list[Preset]:
    """Ancestors first, each once."""
    ancestors = [each for parent in preset.parents for each in _lineage(parent)]
    return list(dict.fromkeys([*ancestors, preset]))


def _language_of(preset: Preset) -> Language:
    if preset.language:
        return preset.language
    is_cpp = (
        any(not header.endswith((".h", ".c")) for header in preset.paths("headers"))
        or "++" in (preset.std or "")
        or any(_language_of(parent) == "c++" for parent in preset.parents)
    )
    return "c++" if is_cpp else "c"


def _search_dirs(options: Sequence[Option], compiler: Compiler) -> list[str]:
    def given_to(*names: str) -> list[str]:
        return [option.value for name in names for option in options if option.name == name]

    first = given_to("-iquote", "-I", "-isystem")
    return list(dict.fromkeys([*first, *compiler.search_dirs, *given_to("-idirafter")]))


def _find_header(name: str, search_dirs: Sequence[str]) -> str:
    candidates = list(dict.fromkeys(os.path.join(folder, name) for folder in search_dirs))
    for path in candidates:
        if os.path.isfile(path):
            if not os.access(path, os.R_OK):
                raise BuildError("the header cannot be read", path, hint="Check its permissions.")
            return os.path.normpath(path)
    if os.path.isdir(name):
        raise BuildError("this is a folder, not a header", name, hint="Name the headers in it.")
    if os.path.isabs(name):
        raise BuildError("no such header", name, hint=_similar(name) + "Check the path.")
    similar = next(filter(None, map(_similar, [name, *candidates])), "")
    raise BuildError(
        f"no such header in the current folder or in {', '.join(search_dirs)}",
        name,
        hint=f"{similar}Install the library's development package, or say where its headers are "
        "with include_dirs= or packages=.",
    )


def _similar(path: str) -> str:
    folder, name = os.path.split(path)
    names = os.listdir(folder or ".") if os.access(folder or ".", os.R_OK | os.X_OK) else []
    nearest = get_close_matches(name, names, 1, cutoff=0.85)
    return f"Did you mean {os.path.join(folder, nearest[0])}? " if nearest else ""

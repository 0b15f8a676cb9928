"""Resolves a preset against this machine: its compiler, headers, libraries and arguments."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from ...errors import BuildError
from ...preset import Preset
from ..linux.libraries import Library, find_library
from .compilers import Compiler, Language, ask_pkg_config, find_compiler

_TAKES_A_VALUE = {"-D", "-U", "-I", "-L", "-l", "-isystem", "-iquote", "-idirafter", "-include"}
_TAKES_A_VALUE |= {"-Xlinker", "-isysroot"}
_FOR_THE_LINKER = ("-Wl,", "-Xlinker", "-fuse-ld=", "-static-lib", "-rdynamic")
_PREPROCESSING = ("-D", "-U", "-I", "-include", "-isystem", "-iquote", "-idirafter")
_DEFAULT_STANDARDS = {"c": "gnu17", "c++": "gnu++17"}


@dataclass
class _Arguments:
    """Command-line words, sorted by who needs them."""

    include_dirs: list[str] = field(default_factory=list)
    preprocessor: list[str] = field(default_factory=list)
    compiler: list[str] = field(default_factory=list)
    linker: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    library_dirs: list[str] = field(default_factory=list)
    std: str | None = None

    def add(self, words: Iterable[str]) -> None:
        remaining = iter(words)
        for word in remaining:
            option = [word, next(remaining, "")] if word in _TAKES_A_VALUE else [word]
            value = "".join(option)[2:]
            if word.startswith("-std="):
                self.std = word.removeprefix("-std=")
            elif word.startswith("-l"):
                self.libraries.append(value)
            elif not word.startswith("-") and os.path.isfile(word):
                self.libraries.append(os.path.abspath(word))
            elif word.startswith("-L"):
                self.library_dirs.append(os.path.abspath(value))
            elif word.startswith(_FOR_THE_LINKER):
                self.linker += option
            elif word.startswith("-I"):
                self.include_dirs.append(os.path.abspath(value))
            elif word.startswith(_PREPROCESSING):
                self.preprocessor += option
            else:
                self.compiler += option


@dataclass(frozen=True, kw_only=True)
class Settings:
    compiler: Compiler
    std: str
    headers: tuple[str, ...]
    include_dirs: tuple[str, ...]
    preprocessor_flags: tuple[str, ...]
    compiler_flags: tuple[str, ...]
    """These go to the linker as well, as `-pthread` and `-fopenmp` must."""
    linker_flags: tuple[str, ...]
    libraries: tuple[Library, ...]
    library_dirs: tuple[str, ...]
    sources: tuple[str, ...]
    consulted: tuple[str, ...]
    """Other files that these settings depend on, present or absent."""

    @property
    def language(self) -> Language:
        return self.compiler.language

    @property
    def search_dirs(self) -> list[str]:
        return _search_dirs(self.include_dirs, self.preprocessor_flags, self.compiler)

    @property
    def system_library_dirs(self) -> set[str]:
        """Where the linker looks unasked, and so, by convention, does the dynamic loader."""
        added = os.environ.get("LIBRARY_PATH", "").split(":")
        return {*self.compiler.library_dirs} - {os.path.realpath(each) for each in added if each}

    def arguments(self, language: Language) -> list[str]:
        """What the parser and the compiler both get."""
        std = self.std if language == self.language else _DEFAULT_STANDARDS[language]
        includes = [f"-I{folder}" for folder in self.include_dirs]
        return [f"-std={std}", *includes, *self.preprocessor_flags, *self.compiler_flags]


def resolve(preset: Preset) -> Settings:
    """Raises `BuildError` for whatever is not there."""
    language = _language_of(preset)
    arguments, consulted = _Arguments(), []
    for each in _lineage(preset):
        words, files = ask_pkg_config(each.packages)
        consulted += files
        arguments.include_dirs += each.paths("include_dirs")
        arguments.library_dirs += each.paths("library_dirs")
        arguments.libraries += each.paths("libraries")
        arguments.add([*words, *(f"-D{define}" for define in each.defines), *each.flags])
        arguments.std = each.std or arguments.std
    # A C parent's standard means nothing to a C++ child.
    suits = arguments.std and ("++" in arguments.std) == (language == "c++")
    std = preset.std or (arguments.std if suits else None) or _DEFAULT_STANDARDS[language]
    if ("++" in std) != (language == "c++"):
        hint = 'Name one as the compiler does, such as "c11" or "c++20".'
        raise BuildError(f"{std} is not a standard of {language.upper()}", hint=hint)

    compiler = find_compiler(language, [f"-std={std}", *arguments.compiler])
    include_dirs = tuple(dict.fromkeys(arguments.include_dirs))
    library_dirs = tuple(dict.fromkeys(arguments.library_dirs))
    search_dirs = _search_dirs(include_dirs, arguments.preprocessor, compiler)
    headers = [_find_header(name, search_dirs) for name in preset.paths("headers")]
    libraries = []
    for name in dict.fromkeys(arguments.libraries):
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
        include_dirs=include_dirs,
        preprocessor_flags=tuple(arguments.preprocessor),
        compiler_flags=tuple(arguments.compiler),
        linker_flags=tuple(arguments.linker),
        libraries=tuple(libraries),
        library_dirs=library_dirs,
        sources=tuple(dict.fromkeys(preset.paths("sources"))),
        consulted=tuple(consulted),
    )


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


def _search_dirs(
    include_dirs: Sequence[str], flags: Sequence[str], compiler: Compiler
) -> list[str]:
    def given_to(option: str) -> Iterator[str]:
        for word, following in zip(flags, [*flags[1:], ""], strict=False):
            if word.startswith(option):
                yield word.removeprefix(option) or following

    first = [*given_to("-iquote"), *include_dirs, *given_to("-isystem")]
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

"""Turns the real compiler's command line into libclang's."""

import platform
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..request import ParseRequest

MAX_NESTING = 600
"""Of brackets. Much more would overflow the parser's stack."""

_SEARCH = ("-I", "-isystem", "-iquote", "-idirafter")
_FORCED = ("-include", "-imacros")
_WITH_VALUE = (*_SEARCH, *_FORCED, "-D", "-U", "-isysroot", "--sysroot", "-target")
# The flags that change what a header declares. Others may be unknown to clang.
_MEANINGFUL = re.compile(
    r"--?std=.*|-ansi|-pthread|-O[0-3sgz]?|-Ofast|--target=.*|-m(?!llvm).*"
    r"|-f(?:no-)?(?:(?:un)?signed-char|short-enums|short-wchar|exceptions|rtti|char8_t|fast-math"
    r"|ms-extensions|gnu89-inline|pack-struct.*|PI[CE]|pi[ce]|operator-names|common"
    r"|template-depth=.*|constexpr-depth=.*|sized-deallocation|builtin)"
)


def _options(arguments: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    rest = iter(arguments)
    for argument in rest:
        flag = next((flag for flag in _WITH_VALUE if argument.startswith(flag)), None)
        if flag:
            yield flag, argument[len(flag) :].removeprefix("=") or next(rest, "")
        elif _MEANINGFUL.fullmatch(argument):
            yield argument, None


def search_dirs(request: ParseRequest) -> list[str]:
    """The folders that the preset adds to the compiler's own."""
    return [value for flag, value in _options(request.arguments) if value and flag in _SEARCH]


def forced_includes(request: ParseRequest) -> list[str]:
    options = _options(request.arguments)
    return [part for flag, value in options if value and flag in _FORCED for part in (flag, value)]


def gcc_version(request: ParseRequest) -> str | None:
    """The compiler's version if it is gcc, which names its private folder after it."""
    folder = Path(request.builtin_dir).parent
    is_gcc = any(part.startswith("gcc") for part in folder.parts[-3:])
    return folder.name if is_gcc and re.fullmatch(r"\d+(\.\d+){0,2}", folder.name) else None


def common(request: ParseRequest) -> list[str]:
    """The arguments for the headers and for every probe."""
    arguments = ["-ferror-limit=0", "-fno-spell-checking", "-Wno-everything"]
    arguments.append(f"-fbracket-depth={MAX_NESTING + 10}")
    for flag, value in _options(request.arguments):
        if flag not in _FORCED:
            arguments += [flag] if value is None else [flag, value]
    if request.system_dirs:
        arguments.append("-nostdinc")
    for folder in filter(None, dict.fromkeys((*request.system_dirs, request.builtin_dir))):
        arguments += ["-isystem", folder]
    if gcc_version(request):
        # gcc's <arm_neon.h> is made of types that only gcc has.
        arguments += ["-U__ARM_NEON", "-U__ARM_NEON__"]
    return arguments


def as_gcc(request: ParseRequest) -> list[str]:
    """Makes a header take the branches that it will take if gcc compiles it."""
    version = gcc_version(request)
    if version is None:
        return []
    if request.language == "c++":
        # The standard library must know that this is clang, and from 13 on would assume _Float32.
        return [f"-fgnuc-version={min(int(version.partition('.')[0]), 12)}"]
    quad = "__float128" if platform.machine() == "x86_64" else "long double"
    floats = {"32": "float", "64": "double", "32x": "double", "64x": "long double", "128": quad}
    return [
        f"-fgnuc-version={version}",
        *(f"-U__clang{part}__" for part in ("", "_major", "_minor", "_patchlevel", "_version")),
        *(f"-D_Float{width}={name}" for width, name in floats.items()),
    ]

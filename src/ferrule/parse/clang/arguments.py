"""Turns the real compiler's command line into libclang's."""

import platform
import re
from pathlib import Path

from ...flags import Role, read_options, words_of
from ..request import ParseRequest

MAX_NESTING = 600
"""Of brackets. Much more would overflow the parser's stack."""

C23 = ("-std=gnu2x", "-Dconstexpr=static const")
"""libclang reads all of C23 but that keyword."""

_DEFINITION = re.compile(r"^#define (\S+) ?(.*)$", re.MULTILINE)
# These announce number types that only gcc has.
_INDIGESTIBLE = re.compile(r"__(?:FLT(?:32|64|128)|BFLT|DEC\d|STDCPP_B?FLOAT|SIZEOF_FLOAT80)")
# These say which compiler it is and what syntax it knows, and not what it is compiling for.
_IDENTITY = re.compile(r"__(?:GNU[CG]|GXX_|VERSION__|clang|llvm|cpp_)")


def search_dirs(request: ParseRequest) -> list[str]:
    """The folders that the preset adds to the compiler's own."""
    return [each.value for each in read_options(request.arguments) if each.role is Role.INCLUDE_DIR]


def forced_includes(request: ParseRequest) -> list[str]:
    return words_of(read_options(request.arguments), Role.FORCED_INCLUDE)


def readings(request: ParseRequest) -> list[list[str]]:
    """Command lines that show a header the real compiler's macros, the most faithful first.

    The later ones admit to being clang, for a header whose branch for gcc only gcc can read.
    """
    macros = {
        name: value
        for name, value in _DEFINITION.findall(request.predefined)
        if not _INDIGESTIBLE.match(name)
    }
    target = [f"-D{name}={value}" for name, value in macros.items() if not _IDENTITY.match(name)]
    identity = [f"-D{name}={value}" for name, value in macros.items() if _IDENTITY.match(name)]
    if "__cpp_sized_deallocation" in macros:
        identity.append("-fsized-deallocation")
    as_gcc = _as_gcc(request)
    disguises = [["-undef", *identity, *as_gcc]] if macros else []
    disguises += [as_gcc, []] if as_gcc else [[]]
    common = _common(request)
    return [[*target, *disguise, *common] for disguise in disguises]


def _common(request: ParseRequest) -> list[str]:
    arguments = ["-ferror-limit=0", "-fno-spell-checking", "-Wno-everything"]
    arguments.append(f"-fbracket-depth={MAX_NESTING + 10}")
    roles = (Role.INCLUDE_DIR, Role.MACRO, Role.STANDARD, Role.DIALECT)
    arguments += words_of(read_options(request.arguments), *roles)
    if any(re.fullmatch(r"--?std=(?:c|gnu)2[3x]", each) for each in arguments):
        arguments += C23[1:]
    # The C library's inline and fortified copies of its functions would hide the real ones.
    arguments += ["-D__NO_INLINE__", "-U_FORTIFY_SOURCE"]
    if request.system_dirs:
        arguments.append("-nostdinc")
    for folder in filter(None, dict.fromkeys((*request.system_dirs, request.builtin_dir))):
        arguments += ["-isystem", folder]
    if _gcc_version(request):
        # gcc's <arm_neon.h> is made of types that only gcc has.
        arguments += ["-U__ARM_NEON", "-U__ARM_NEON__"]
    return arguments


def _gcc_version(request: ParseRequest) -> str | None:
    """The compiler's version if it is gcc, which names its private folder after it."""
    folder = Path(request.builtin_dir).parent
    is_gcc = any(part.startswith("gcc") for part in folder.parts[-3:])
    return folder.name if is_gcc and re.fullmatch(r"\d+(\.\d+){0,2}", folder.name) else None


def _as_gcc(request: ParseRequest) -> list[str]:
    """Claims gcc's version, and supplies the types that headers expect of it."""
    version = _gcc_version(request)
    if version is None:
        return []
    if request.language == "c++":
        # From 13 on, the C library would assume that _Float32 is a type of its own.
        major = min(int(version.partition(".")[0]), 12)
        return [f"-fgnuc-version={major}", f"-D__GNUC__={major}"]
    quad = "__float128" if platform.machine() == "x86_64" else "long double"
    floats = {"32": "float", "64": "double", "32x": "double", "64x": "long double", "128": quad}
    return [
        f"-fgnuc-version={version}",
        *(f"-U__clang{part}__" for part in ("", "_major", "_minor", "_patchlevel", "_version")),
        *(f"-D_Float{width}={name}" for width, name in floats.items()),
    ]

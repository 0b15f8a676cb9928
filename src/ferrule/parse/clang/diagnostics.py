"""Turns clang's complaints into errors that say what to do."""

import re
from collections.abc import Sequence
from os.path import normpath

from ...errors import BuildError
from ..request import ParseRequest
from .files import Files
from .libclang import Diagnostic, file_name

DROPPED_ATTRIBUTE = re.compile(
    r"'(?:__)?malloc(?:__)?' attribute takes no arguments"
    r"|unknown attribute '(?:__)?access(?:__)?' ignored"
)
_MISSING_FILE = re.compile(r"'(.+)' file not found")
_UNKNOWN_NAME = re.compile(r"(?:unknown type name|use of undeclared identifier) '(\w+)'")
_CPP_SYNTAX = re.compile(
    rb"^[ \t]*(?:namespace\b[\w: \t]*\s*\{|template\s*<|class\s+\w[\w \t]*\s*[:{;]"
    rb'|using\s+\w|extern\s*"C|enum\s+class\b|(?:public|private|protected)\s*:|constexpr\s)'
    rb"|\w::\w",
    re.MULTILINE,
)
_CPP_HINT = 'This looks like C++, but it was read as C. Pass language="c++".'
_C23_HINT = 'This looks like C23. Pass std="gnu2x", with gcc 13, clang 16 or a later compiler.'
_STANDARD_NAMES = {
    "stddef.h": r"size_t|ptrdiff_t|wchar_t|NULL",
    "stdint.h": r"u?int(?:8|16|32|64|ptr|max)_t",
    "stdio.h": r"FILE",
    "stdarg.h": r"va_list",
    "time.h": r"time_t",
    "sys/types.h": r"ssize_t|off_t|pid_t|mode_t|uid_t|gid_t",
}


def is_in_intrinsics(error: Diagnostic, request: ParseRequest) -> bool:
    folder = normpath(request.builtin_dir) + "/"
    return bool(request.builtin_dir) and normpath(file_name(error.place[0])).startswith(folder)


def real_errors(diagnostics: Sequence[Diagnostic], request: ParseRequest) -> list[Diagnostic]:
    """Without those that only arise because clang is reading another compiler's headers."""

    def is_real(error: Diagnostic) -> bool:
        if DROPPED_ATTRIBUTE.match(error.message):
            return False
        if _MISSING_FILE.match(error.message):
            return True
        if not error.place[0]:
            return not error.message.startswith(("unknown argument", "unsupported option"))
        return not is_in_intrinsics(error, request)

    return [error for error in diagnostics if error.is_error and is_real(error)]


def assumed_headers(errors: Sequence[Diagnostic]) -> list[str]:
    """The standard headers that a library expects its user to have included first."""
    names = {match[1] for error in errors if (match := _UNKNOWN_NAME.match(error.message))}
    return [
        header
        for header, pattern in _STANDARD_NAMES.items()
        if any(re.fullmatch(pattern, name) for name in names)
    ]


def build_error(
    errors: Sequence[Diagnostic], files: Files, request: ParseRequest, languages: Sequence[str]
) -> BuildError:
    """`languages` are those in which the headers would have been accepted."""
    missing = [error for error in errors if _MISSING_FILE.match(error.message)]
    nested = [error for error in errors if "nested too deeply" in error.message]
    first = (missing or nested or errors)[0]
    cause = first.message
    if not missing and not nested and len(errors) > 1:
        cause += f" (and {len(errors) - 1} more error{'s' if len(errors) > 2 else ''})"
    hint = _CPP_HINT if "C++" in languages else _hint(first, files, request)
    if "C23" in languages:
        hint = _C23_HINT + ' If it is C++, pass language="c++".' * ("C++" in languages)
    if not first.place[0]:
        return BuildError(cause, hint="Check the preset's std, defines and flags.")
    location = files.location(first.place)
    return BuildError(cause, location.file, location.line, hint)


def _hint(error: Diagnostic, files: Files, request: ParseRequest) -> str:
    in_c = request.language == "c"
    if match := _MISSING_FILE.match(error.message):
        if in_c and "." not in match[1]:
            return _CPP_HINT
        return (
            f"Install the package that provides {match[1]}, "
            "or name its folder in include_dirs or its pkg-config name in packages."
        )
    if "nested too deeply" in error.message:
        return "The headers include each other in a cycle. Give them include guards."
    text, offset = files[error.place[0]].text, error.place[2]
    line = text[text.rfind(b"\n", 0, offset) + 1 :].partition(b"\n")[0]
    if in_c and (_CPP_SYNTAX.search(line) or "C++" in error.message):
        return _CPP_HINT
    if re.match(rb"\s*#\s*error", line):
        return "The header refuses these settings. Check defines, std and the order of headers."
    if match := _UNKNOWN_NAME.match(error.message):
        return (
            f"If another header declares {match[1]}, list that one first in headers. "
            "If it is a macro, set it in defines; if it is newer syntax, set std."
        )
    return "Check that the header compiles by itself with this language, std and defines."

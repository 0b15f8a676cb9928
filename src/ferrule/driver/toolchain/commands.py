"""The compiler's command lines, and what it leaves behind when it has run."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import BuildError
from ...flags import Role, words_of
from ..cache import PACKAGE_DIR
from ..process import Result
from .compilers import Compiler
from .diagnostics import read_diagnostics
from .settings import Settings

INCLUDE_DIR = os.path.join(PACKAGE_DIR, "runtime", "include")
VISIBLE_STATICS = os.path.join(INCLUDE_DIR, "ferrule", "visible_statics.h")

_COMMON = ["-fPIC", "-pipe", "-fno-plt"]
SECTIONS = ["-ffunction-sections", "-fdata-sections"]
_READABLE = ["-fdiagnostics-color=never", "-fmessage-length=0"]
_GCC = ["-fno-diagnostics-show-caret"]
_CLANG = ["-fno-caret-diagnostics", "-ferror-limit=0", "-fmacro-backtrace-limit=0"]
_CLANG += ["-Qunused-arguments"]
_TABLES = ["-x", "c", "-std=gnu11", "-O0"]
# Absent symbols are found, and checked before a call, in real object code and its exports.
_REQUIRED = ["-fno-lto", "-fvisibility=default"]


def compiler_command(compiler: Compiler, flags: list[str], last: Sequence[str] = ()) -> list[str]:
    command = [*compiler.command, *_COMMON, *flags, *last, *_REQUIRED, *_READABLE]
    return command + (_CLANG if compiler.is_clang else _GCC)


def table_flags(settings: Settings) -> list[str]:
    """Of the user's flags, only warnings and debugging can apply to plain data."""
    return [f"-I{INCLUDE_DIR}", *_TABLES, *words_of(settings.options, Role.DIAGNOSTIC)]


def code_flags(settings: Settings, level: str, *, is_precompiled: bool) -> list[str]:
    flags = [f"-I{INCLUDE_DIR}", f"-I{INCLUDE_DIR}/shim"]
    if settings.language == "c++":
        flags.append("-ftemplate-backtrace-limit=0")
    flags += [level, *SECTIONS, "-fno-semantic-interposition"]
    # A precompiled header holds the forced includes, since nothing may come before it.
    flags += settings.arguments(settings.language, forced=not is_precompiled)
    # A `static` that one file only reads or only writes must show in its object file.
    if settings.compiler.is_clang:
        flags[:0] = [] if is_precompiled else ["-include", VISIBLE_STATICS]
    elif settings.compiler.major_version >= 9:
        flags.append("-fno-ipa-reference-addressable")
    return flags


def compile_error(result: Result, subject: str | None, hint: str) -> BuildError:
    for diagnostic in read_diagnostics(result.errors):
        if diagnostic.is_error:
            return BuildError(diagnostic.text, *diagnostic.places[0], hint=hint)
    last_words = "\n".join(result.errors.strip().splitlines()[-10:])
    return BuildError(f"the compiler failed: {last_words or result.status}", subject, hint=hint)


def read_dependencies(listing: Path) -> list[str]:
    """The files in a rule for make, as `-MD` writes it. Plain assembly has none."""
    if not listing.exists():
        return []
    rule = os.fsdecode(listing.read_bytes()).partition(":")[2].replace("\\\n", " ")
    words = re.findall(r"(?:\\[ #]|[^ \n])+", rule)
    return [os.path.abspath(re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)) for word in words]

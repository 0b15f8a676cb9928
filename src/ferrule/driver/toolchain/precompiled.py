"""A module's headers, compiled once for all the parts of it.

Its name stands for the command, the text and what every header held. So one is never out of date,
and serves each build that differs only in its rules.
"""

import json
import os
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from filelock import FileLock

from ...errors import BuildError
from ..cache import Build, digest_of, key_of
from ..cache.contents import changed_since, content_of
from ..cache.objects import objects_folder
from ..process import run
from .commands import (
    INCLUDE_DIR,
    VISIBLE_STATICS,
    code_flags,
    compile_error,
    compiler_command,
    read_dependencies,
)
from .rivals import Rivals
from .settings import Settings


class PrecompileError(BuildError):
    """The headers may still compile with only those of the C++ library that their wrappers need."""


@dataclass(frozen=True)
class Precompiled:
    flags: list[str]
    """They put it before a code file."""
    as_text: list[str]
    """These have the same headers read anew."""
    inputs: list[str]
    """Every file that shaped it, by being there or by being absent."""


def precompile(
    settings: Settings, text: str, built: Build, unwanted: Event | None = None
) -> Precompiled:
    """Finds it in the cache or makes it: beside `built`, if the cache cannot be written."""
    compiler, (text, first) = settings.compiler, opening(settings, text)
    command = [
        *compiler_command(compiler, code_flags(settings, "-O2", is_precompiled=True)),
        *first,
    ]
    folder = objects_folder(built.name)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        folder = Path(built.folder).parent
    source = folder / f"{key_of(compiler.path, compiler.predefined, command, text)}.hpp"
    with FileLock(source.with_suffix(".lock")):
        if not (found := _find(source)):
            source.write_text(text, encoding="utf-8", errors="surrogateescape")
            found = _make(settings, command, source, unwanted)
    header, inputs = found
    unchecked = ["-Xclang", "-fno-validate-pch"] * compiler.is_clang  # It would go by file times.
    return Precompiled(
        ["-include", str(header), *unchecked], [*first, "-include", str(source)], inputs
    )


def opening(settings: Settings, text: str) -> tuple[str, list[str]]:
    """All that is precompiled: a text, and the flags that put files before it."""
    if not settings.compiler.is_clang:
        return text, settings.forced_includes
    text += "#include <ferrule/wrappers.h>\n"  # It ends what VISIBLE_STATICS begins.
    return text, ["-include", VISIBLE_STATICS, *settings.forced_includes]


def _header(source: Path, inputs: list[str]) -> Path:
    return source.with_stem(digest_of((source.name, inputs, [*map(content_of, inputs)])))


def _find(source: Path) -> tuple[Path, list[str]] | None:
    with suppress(OSError, ValueError):
        size, inputs = json.loads(source.with_suffix(".json").read_bytes())
        header = _header(source, inputs)
        # The cache drops what has gone unused for longest.
        for path in (source, source.with_suffix(".json"), header, f"{header}.gch"):
            os.utime(path)
        if os.path.getsize(f"{header}.gch") == size:
            return header, inputs
    return None


def _make(
    settings: Settings, command: list[str], source: Path, unwanted: Event | None
) -> tuple[Path, list[str]]:
    draft, listing, started = source.with_suffix(".draft"), source.with_suffix(".d"), time.time_ns()
    files = ["-MD", "-MT", "object", "-MF", str(listing), "-x", "c++-header", str(source)]
    subject = next(iter(settings.headers), None)
    try:
        result = run([*command, *files, "-o", str(draft)], subject=subject, unwanted=unwanted)
        if result.status:
            hint = (
                "Code that is compiled on demand sees standard headers such as <complex> and <map> "
                "too. If a name clashes with theirs, an Instantiate rule avoids that. Otherwise "
                "check std=, defines= and flags=."
            )
            raise PrecompileError(*compile_error(result, subject, hint).args)
        # Code files add one header of ours to these.
        read = {*read_dependencies(listing), f"{INCLUDE_DIR}/ferrule/wrappers.h"} - {str(source)}
        rivals = Rivals(settings).of(read)
        inputs = sorted({settings.compiler.path, *read, *rivals, *settings.named_files})
        header = _header(source, inputs)
        # A file that was saved meanwhile may have been read before that, so nobody finds this.
        if changed_since(inputs, started):
            header = header.with_stem(secrets.token_hex(16))
        header.write_bytes(source.read_bytes())
        size = draft.replace(f"{header}.gch").stat().st_size
        source.with_suffix(".json").write_text(json.dumps([size, inputs]))
    finally:
        draft.unlink(missing_ok=True)
        listing.unlink(missing_ok=True)
    return header, inputs

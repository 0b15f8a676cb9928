"""Remembers what the compiler made of each file, so that a rebuild compiles only what changed.

A result is found by its command and its text, and is used if every file that shaped it holds what
it held. So it is what the compiler would give again, and losing one costs only time.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import PACKAGE_DIR, cache_dir, digest_of, key_of
from .contents import changed_since, content_of

SUFFIX = ".objects"
_FERRULE = "$FERRULE"
"""pip installs Ferrule in a new folder for each build of a project."""


def objects_folder(name: str) -> Path:
    return Path(cache_dir(), name[:100] + SUFFIX)


@dataclass(frozen=True)
class Compiled:
    inputs: list[str]
    """Every file that shaped the result, by being there or by being absent."""
    refused: dict[str, str]
    """The fragments that did not compile, with the reasons. With none, there is an object file."""


class ObjectCache:
    """Serves one build, in the folder `scratch`, of the module `name`."""

    def __init__(self, name: str, scratch: str) -> None:
        self.folder = objects_folder(name)
        self._scratch = scratch
        self._started = time.time_ns()
        self.content_of = cache(content_of)

    def key(self, words: Iterable[str]) -> str:
        words = [each.replace(self._scratch, "").replace(PACKAGE_DIR, _FERRULE) for each in words]
        return key_of(words)

    def get(self, key: str, output: Path) -> Compiled | None:
        """Puts the object file at `output`."""
        with suppress(OSError, ValueError, TypeError, AttributeError):
            record = self.folder / f"{key}.json"
            check, inputs, refused = json.loads(record.read_bytes())
            result = Compiled([each.replace(_FERRULE, PACKAGE_DIR) for each in inputs], refused)
            if not refused:
                shutil.copyfile(record.with_suffix(".o"), output)
            if check == self._check(result, output):
                for path in self.folder.glob(f"{key}.*"):
                    os.utime(path)
                return result
        return None

    def put(self, key: str, result: Compiled, output: Path, source: Path | None = None) -> None:
        """Keeps a copy of `source` too, as `KEY.NAME`."""
        inputs = [each.replace(PACKAGE_DIR, _FERRULE) for each in result.inputs]
        record = json.dumps([self._check(result, output), inputs, result.refused])
        # A file that was saved during the build may have been read before that.
        if changed_since(result.inputs, self._started):
            return
        # A wheel can be built where no cache can be written.
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            if not result.refused:
                shutil.copyfile(output, self.folder / f"{key}.o")
            if source:
                shutil.copyfile(source, self.folder / f"{key}.{source.name}")
            (self.folder / f"{key}.json").write_text(record)

    def _check(self, result: Compiled, output: Path) -> str:
        """It covers the result too, so that a damaged or half-written one is only a miss."""
        made = result.refused or content_of(str(output))
        return digest_of((made, list(map(self.content_of, result.inputs))))

"""Finds the paths at which a new header would change what the compiler reads."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from .settings import Settings

_QUOTED = re.compile(rb'include[ \t]*"([^"\n\0]+)"')
_TESTED = re.compile(rb'__has_include(?:_next)?\s*\(\s*[<"]([^>"\n\0]+)')


class Rivals:
    """Serves one build, and so looks at each file once."""

    def __init__(self, settings: Settings) -> None:
        self._folders = settings.search_dirs
        self._own_dirs = set(map(os.path.dirname, settings.headers))
        self._absent_dirs = settings.compiler.absent_dirs
        self._of_file = cache(lambda path: set(self._find(path)))
        self._exists = cache(os.path.exists)

    def of(self, files: Iterable[str]) -> set[str]:
        return set(self._absent_dirs).union(*map(self._of_file, files))

    def _find(self, path: str) -> Iterator[str]:
        # The same name in a folder that is searched earlier.
        for index, folder in enumerate(self._folders):
            if path.startswith(folder + "/"):
                for earlier in {*self._own_dirs, *self._folders[:index]} - {folder}:
                    if not self._exists(rival := self._cut(earlier, path[len(folder) + 1 :])):
                        yield rival
        with suppress(OSError):
            text, home = Path(path).read_bytes(), os.path.dirname(path)
            # A name in quotes is first looked for beside the file that includes it.
            for name in map(os.fsdecode, _QUOTED.findall(text)):
                if not self._exists(rival := self._cut(home, name)):
                    yield rival
            for name in map(os.fsdecode, _TESTED.findall(text)):
                yield from (self._cut(folder, name) for folder in (home, *self._folders))

    def _cut(self, folder: str, name: str) -> str:
        """The path up to its first absent part, which keeps the list short."""
        for part in Path(name).parts:
            if not self._exists(folder):
                break
            folder = os.path.join(folder, part)
        return folder

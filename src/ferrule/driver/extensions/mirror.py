"""Lets a module be extended from the headers that it was made of, after they have changed.

The build keeps a copy of all but the system's. Only when one has changed are the copies laid out
in a folder, the *mirror*, each at its old path.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...flags import Option, Role
from ..toolchain.commands import INCLUDE_DIR
from ..toolchain.settings import Settings

_ABSOLUTE = re.compile(rb'((?:#\s*include(?:_next)?|__has_include\s*\()\s*[<"])(/[^>"\n]*)')
_PATH_ROLES = (Role.INCLUDE_DIR, Role.FORCED_INCLUDE)


@dataclass(frozen=True)
class Copies:
    system: tuple[str, ...]
    """The files and folders that have no copy."""
    files: dict[str, tuple[bytes, int]]
    """What each held and when it was saved, by its real path."""
    links: dict[str, str]
    folders: set[str]

    @classmethod
    def of(cls, paths: Iterable[str], settings: Settings) -> "Copies":
        compiler = settings.compiler
        system = (*compiler.search_dirs, *compiler.absent_dirs, compiler.path, INCLUDE_DIR)
        copies = cls((*map(os.path.normpath, system), *settings.named_files), {}, {}, set())
        named = [each.value for each in settings.options if each.role in _PATH_ROLES]
        seen = {"/"}
        for path in filter(copies.covers, [*paths, *filter(os.path.isabs, named)]):
            while path not in seen:
                seen.add(path)
                copies._add(path)
                path = os.path.dirname(path)
        return copies

    def covers(self, path: str) -> bool:
        path = os.path.normpath(path) + "/"
        return not path.startswith(tuple(f"{each}/" for each in self.system))

    def _add(self, path: str) -> None:
        real = os.path.realpath(path)
        if os.path.islink(path):
            folder, name = os.path.split(path)
            self.links[os.path.join(os.path.realpath(folder), name)] = real
        if os.path.isdir(real):
            self.folders.add(real)
        elif os.path.isfile(real) and self.covers(real):
            with suppress(OSError):
                self.files[real] = Path(real).read_bytes(), os.stat(real).st_mtime_ns


class Mirror:
    def __init__(self, copies: Copies, root: str) -> None:
        self._copies = copies
        self.root = root

    def lay_out(self) -> None:
        """Other processes may be reading it, so what is right already is left alone."""
        copies = self._copies
        for folder in filter(copies.covers, copies.folders):
            os.makedirs(self.root + folder, exist_ok=True)
        for name, (text, saved) in copies.files.items():
            path, text = Path(self.root + name), self._redirect(text)
            if not (path.exists() and path.read_bytes() == text):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text)
                # gcc takes two files with the same text and time for one.
                os.utime(path, ns=(saved, saved))
        # `-I/usr` and `../include` lead into the system's folders.
        system = {each: each for each in sorted(copies.system) if os.path.isabs(each)}
        for name, target in (copies.links | system).items():
            path = Path(self.root + name)
            if copies.covers(os.path.dirname(name)) and not path.is_symlink():
                path.parent.mkdir(parents=True, exist_ok=True)
                if copies.covers(target):
                    target = os.path.relpath(self.root + target, path.parent)
                path.symlink_to(target)

    def path(self, original: str) -> str:
        is_copied = os.path.isabs(original) and self._copies.covers(original)
        return self.root + original if is_copied else original

    def text(self, code: str) -> str:
        return os.fsdecode(self._redirect(os.fsencode(code)))

    def settings(self, settings: Settings) -> Settings:
        options = [
            replace(each, value=self.path(each.value)) if each.role in _PATH_ROLES else each
            for each in settings.options
        ]
        options.append(Option(Role.OTHER, f"-fmacro-prefix-map={self.root}="))
        headers = tuple(map(self.path, settings.headers))
        return replace(settings, options=tuple(options), headers=headers)

    def outside(self, paths: Collection[str]) -> Iterator[str]:
        return (each for each in paths if not each.startswith(f"{self.root}/"))

    def _redirect(self, text: bytes) -> bytes:
        return _ABSOLUTE.sub(lambda m: m[1] + os.fsencode(self.path(os.fsdecode(m[2]))), text)

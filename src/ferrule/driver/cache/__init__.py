"""Finds a preset's cached module, and tells whether it is still good. Starts no process.

An entry is a folder with one build and one manifest, which lists the files that the build depends
on. The build's own files are among those, so a change to an input, damage to an output and damage
to the manifest all show as one mismatch. A warm load imports this file and none of its neighbours.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b

from ... import __version__
from ...preset import Preset
from ..anchoring import module_name

PACKAGE_DIR = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
MANIFEST = "manifest"

IN_ENTRY = "$ENTRY/"
"""Starts a path in the cache, which may be restored in another place."""
ON_LOADER_PATH = "$LD_LIBRARY_PATH/"
"""Starts a name that matters in whichever folders that variable lists at the time."""

_SEARCH_PATHS = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH"}
_SEARCH_PATHS |= {"GCC_EXEC_PREFIX", "LD_RUN_PATH", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"}
_OTHER_VARIABLES = ("CC", "CXX", "CCC_OVERRIDE_OPTIONS", "NIX_CFLAGS_COMPILE", "NIX_LDFLAGS")


def cache_dir() -> str:
    if folder := os.environ.get("FERRULE_CACHE_DIR"):
        return os.path.abspath(folder)
    from platformdirs import user_cache_dir

    return user_cache_dir("ferrule")


def entry_dir(preset: Preset) -> str:
    """The folder for this preset, this toolchain and this installation of Ferrule."""
    key = key_of(preset, __version__, PACKAGE_DIR)
    return os.path.join(cache_dir(), f"{module_name(preset)[:100]}-{key[:16]}")


def key_of(*request: object) -> str:
    """Stands for what the tools make of `request`, in this environment and on this processor."""
    key = repr((request, _toolchain_variables(), os.uname().machine))
    if "=native" in key:
        from ..linux import processor_features

        key += processor_features()
    return digest_of(key)


def _toolchain_variables() -> dict[str, object]:
    """The part of the environment that changes what the tools make."""
    found: dict[str, object] = {}
    for name in sorted(os.environ):
        if name in _SEARCH_PATHS:
            found[name] = list(map(os.path.realpath, search_path(name)))
        elif name in _OTHER_VARIABLES or name.startswith("PKG_CONFIG"):
            found[name] = os.environ[name]
    return found


def search_path(variable: str) -> list[str]:
    """The folders that a variable lists. As for the tools, an empty part is the current one."""
    text = os.environ.get(variable)
    return list(map(os.path.abspath, text.split(":"))) if text else []


class Build:
    """The files that one run of the pipeline leaves in `folder`."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder = folder
        self.name = name
        self.parents: list[Build] = []
        stem = os.path.join(folder, name.rpartition(".")[2])
        # This is also its SONAME, and the loader takes libraries of one SONAME for the same.
        self.module_file = f"{stem}.{os.path.basename(folder)}.abi3.so"
        self.stub_file = f"{stem}.pyi"
        self.report_file = f"{stem}.report.json"
        self.plan_file = f"{stem}.plan.pickle"
        self.recipe_file = f"{stem}.recipe.pickle"
        """Only a module that can be extended has one."""
        self.deferred_file = f"{stem}.deferred.pickle"
        """Only one that lacks some wrappers does."""

    @property
    def is_complete(self) -> bool:
        return not os.path.exists(self.deferred_file)

    @property
    def ancestors(self) -> list["Build"]:
        """All the modules that it inherits."""
        return [each for parent in self.parents for each in (parent, *parent.ancestors)]

    @property
    def ancestor_folders(self) -> list[str]:
        """Its own, and those of its ancestors."""
        return [each.folder for each in (self, *self.ancestors)]

    @property
    def files(self) -> list[str]:
        for_later = [self.plan_file, self.recipe_file, self.deferred_file]
        return [self.module_file, self.stub_file, self.report_file, *for_later]


class Manifest:
    """What an entry's build depends on."""

    def __init__(self, entry: str, digest: str, contents: str, *fields: str) -> None:
        self.entry = entry
        self.digest = digest
        """Of the files' sizes and times, which is quick to check."""
        self.contents = contents
        """Of what they hold, which decides when the times have changed."""
        self.fields = fields
        name, folder, self._command, self._compiler, *self.files = fields
        """`files` has those whose absence matters too, such as a header that would hide another.
        One that ends in `*` stands for all that start that way."""
        self.build = Build(os.path.join(entry, folder), name)

    @classmethod
    def read(cls, entry: str) -> "Manifest | None":
        path = os.path.join(entry, MANIFEST)
        try:
            with open(path, "rb") as file:
                parts = os.fsdecode(file.read()).split("\0")
        except OSError:
            return None
        return cls(entry, *parts) if len(parts) > 6 else None

    def write(self) -> None:
        draft = os.path.join(self.build.folder, f"{MANIFEST}.{os.urandom(4).hex()}")
        with open(draft, "wb") as file:
            file.write(os.fsencode("\0".join([self.digest, self.contents, *self.fields])))
        os.replace(draft, os.path.join(self.entry, MANIFEST))

    def mark_used(self) -> None:
        """A full cache drops what has gone unused for longest."""
        with suppress(OSError):
            os.utime(os.path.join(self.entry, MANIFEST))

    def is_fresh(self, parents: Iterable[Build] = (), *, complete: bool = False) -> bool:
        if complete and not self.build.is_complete:
            return False
        # An older build of a parent may still be there, or have gone while this one was made.
        if any(in_entry(each.module_file, self.entry) not in self.files for each in parents):
            return False
        if self.digest == self.measure():
            return True
        from .contents import has_same_contents

        return has_same_contents(self)

    def measure(self, state_of: Callable[[str], object] | None = None) -> str:
        """The digest of the files as they are now: by default, of their sizes and times."""
        state_of = state_of or _size_and_times
        # With no compiler on PATH, the build that we have is better than none.
        states = [state_of(shutil.which(self._command) or self._compiler)]
        for file in self.files:
            if file.startswith(IN_ENTRY):
                states.append(state_of(os.path.join(self.entry, file.removeprefix(IN_ENTRY))))
            elif file.endswith("*"):
                states.append([(path, state_of(path)) for path in _matches(file)])
            else:
                states.append(state_of(file))
        return digest_of((self.fields, states))


def in_entry(path: str, entry: str) -> str:
    """A file of the cache, as the manifest of `entry` lists it."""
    return IN_ENTRY + os.path.relpath(path, entry)


def _matches(pattern: str) -> Iterator[str]:
    folder, start = os.path.split(pattern[:-1])
    folders: Iterable[str] = [folder]
    if pattern.startswith(ON_LOADER_PATH):
        folders = dict.fromkeys(search_path("LD_LIBRARY_PATH"))
    for folder in folders:
        with suppress(OSError):
            names = sorted(name for name in os.listdir(folder) if name.startswith(start))
            yield from (os.path.join(folder, name) for name in names)


def _size_and_times(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    # The change time moves even when a tool preserves the size and the modification time.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def digest_of(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=16).hexdigest()

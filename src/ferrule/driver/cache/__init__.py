"""Finds a preset's cached module, and tells whether it is still good. Starts no process.

An entry is a folder of builds and one manifest, which names the current build and the files that it
depends on, and holds a digest of their state. The build's own files are among those, so a change
to an input, damage to an output and damage to the manifest all show as one mismatch.
"""

import os
import shutil
from collections.abc import Iterable
from hashlib import blake2b

from ... import __version__
from ...preset import Preset
from ..anchoring import module_name

PACKAGE_DIR = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
MANIFEST = "manifest"

_TOOLCHAIN_VARIABLES = (
    "CC",
    "CXX",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "PKG_CONFIG",
    "PKG_CONFIG_LIBDIR",
    "PKG_CONFIG_PATH",
    "PKG_CONFIG_SYSROOT_DIR",
)


def cache_dir() -> str:
    if folder := os.environ.get("FERRULE_CACHE_DIR"):
        return os.path.abspath(folder)
    from platformdirs import user_cache_dir

    return user_cache_dir("ferrule")


def entry_dir(preset: Preset) -> str:
    """The folder for this preset, this toolchain and this installation of Ferrule."""
    toolchain = [os.environ.get(name) for name in _TOOLCHAIN_VARIABLES]
    key = _digest(repr((preset, toolchain, __version__, PACKAGE_DIR, os.uname().machine)))
    return os.path.join(cache_dir(), f"{module_name(preset)[:100]}-{key[:16]}")


class Build:
    """The files that one run of the pipeline leaves in `folder`."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder = folder
        self.name = name
        stem = os.path.join(folder, name.rpartition(".")[2])
        # This is also its SONAME, and the loader takes libraries of one SONAME for the same.
        self.module_file = f"{stem}.{os.path.basename(folder)}.abi3.so"
        self.stub_file = f"{stem}.pyi"
        self.report_file = f"{stem}.report.json"
        self.plan_file = f"{stem}.plan.pickle"

    @property
    def files(self) -> list[str]:
        return [self.module_file, self.stub_file, self.report_file, self.plan_file]


class Manifest:
    """What an entry's current build depends on."""

    def __init__(
        self, digest: str, name: str, folder: str, command: str, compiler: str, *files: str
    ) -> None:
        self.digest = digest
        self.build = Build(folder, name)
        self.command = command
        """The compiler as it was asked for, such as `cc`."""
        self.compiler = compiler
        self.files = files
        """These include files whose absence matters, such as a header that would hide another."""

    @classmethod
    def read(cls, entry: str) -> "Manifest | None":
        try:
            with open(os.path.join(entry, MANIFEST), "rb") as file:
                parts = os.fsdecode(file.read()).split("\0")
        except OSError:
            return None
        return cls(*parts) if len(parts) > 5 else None

    def to_bytes(self) -> bytes:
        return os.fsencode("\0".join([self.digest, *self._fields()]))

    def measure(self) -> str:
        """The digest of the files as they are now."""
        # With no compiler on PATH, the build that we have is better than none.
        compiler = shutil.which(self.command) or self.compiler
        return _digest(repr((self._fields(), _states([compiler, *self.files]))))

    def is_fresh(self) -> bool:
        return self.digest == self.measure()

    def _fields(self) -> list[str]:
        return [self.build.name, self.build.folder, self.command, self.compiler, *self.files]


def _states(paths: Iterable[str]) -> list[tuple[int, int, int] | None]:
    states: list[tuple[int, int, int] | None] = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            states.append(None)
        else:
            # The change time moves even when a tool preserves the size and the modification time.
            states.append((status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return states


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()

"""Changes the cache: publishes builds, and lists and removes entries."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from ...errors import BuildError
from ...preset import Preset
from ..anchoring import module_name
from . import MANIFEST, PACKAGE_DIR, Build, Manifest, cache_dir

_ENTRY_NAME = re.compile(r"(([\w.]+)-[0-9a-f]{16})(?:\.lock)?")


def rebuild(entry: str, preset: Preset, parents: Sequence[Build]) -> Manifest:
    """Build into `entry`, unless another process does so first."""
    try:
        with _locked(Path(entry)):
            manifest = Manifest.read(entry)
            if manifest and manifest.is_fresh():
                return manifest
            _remove(Path(entry))
            try:
                return _build_into(Path(entry), preset, parents)
            except BaseException:
                _remove(Path(entry))
                raise
    except OSError as error:
        hint = f"The cache is in {cache_dir()}. FERRULE_CACHE_DIR chooses another folder."
        raise BuildError(error.strerror or str(error), error.filename, hint=hint) from error


def _build_into(entry: Path, preset: Preset, parents: Sequence[Build]) -> Manifest:
    from ..pipeline import generate

    started = time.time_ns()
    built = Build(str(entry / secrets.token_hex(4)), module_name(preset))
    os.makedirs(built.folder)
    outcome = generate(preset, built, parents)
    inputs = sorted({*outcome.inputs, *_own_files()})
    compiler = outcome.compiler
    files = [*inputs, *(parent.module_file for parent in parents), *built.files]
    manifest = Manifest("", built.name, built.folder, compiler.command[0], compiler.path, *files)
    digest = manifest.measure()
    # A file that was saved during the build may have been read before that: build again next time.
    if not any(_changed_since(path, started) for path in outcome.inputs):
        manifest.digest = digest
    draft = Path(built.folder, MANIFEST)
    draft.write_bytes(manifest.to_bytes())
    draft.replace(entry / MANIFEST)
    return manifest


def _own_files() -> Iterator[str]:
    """The parts of Ferrule that shape a module. An editable install changes under one version."""
    for part in ("driver", "emit", "model", "parse", "plan"):
        yield from map(str, Path(PACKAGE_DIR, part).rglob("*.py"))


def _changed_since(path: str, moment: int) -> bool:
    return os.path.isfile(path) and moment < os.stat(path).st_ctime_ns <= time.time_ns()


@contextmanager
def _locked(entry: Path) -> Iterator[None]:
    """The system drops the lock of a process that is killed. No lock file outlives its entry."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    lock = entry.with_name(f"{entry.name}.lock")
    with FileLock(lock):
        try:
            yield
        finally:
            if not entry.exists():
                lock.unlink(missing_ok=True)


def _remove(entry: Path) -> None:
    shutil.rmtree(entry, ignore_errors=True)
    with suppress(FileNotFoundError, IsADirectoryError):
        entry.unlink()


def entries(name: str | None = None) -> list[Path]:
    """Every entry, finished or not, or those of one name. Nothing else there is ours."""
    folder = Path(cache_dir())
    found = map(_ENTRY_NAME.fullmatch, os.listdir(folder) if folder.is_dir() else [])
    names = {match[1] for match in found if match and name in (None, match[1], match[2])}
    return [folder / each for each in sorted(names)]


def remove_entry(entry: Path) -> None:
    """Waits for a build of the entry that is under way."""
    with _locked(entry):
        _remove(entry)

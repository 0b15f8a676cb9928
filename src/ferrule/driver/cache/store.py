"""Builds into an entry, and publishes the result in one step."""

import os
import secrets
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import BuildError
from ...preset import Preset
from ..anchoring import module_name
from ..process import explaining_full_disk
from . import MANIFEST, PACKAGE_DIR, Build, Manifest, cache_dir, in_entry
from .contents import changed_since, measure_contents
from .eviction import locked, remove, remove_unused_objects, size_limit, trim


def rebuild(entry: str, preset: Preset, parents: Sequence[Build], complete: bool) -> Manifest:
    """Build into `entry`, unless another process does so first.

    A failure leaves the last build, which is good again once the mistake is undone.
    """
    limit = size_limit()
    try:
        with explaining_full_disk(), locked(Path(entry)):
            manifest = Manifest.read(entry)
            if manifest and manifest.is_fresh(parents, complete=complete):
                return manifest
            _keep_only(Path(entry), manifest)
            try:
                manifest = _build_into(entry, preset, parents, complete)
            finally:
                _keep_only(Path(entry), Manifest.read(entry))
    except OSError as error:
        hint = f"The cache is in {cache_dir()}. FERRULE_CACHE_DIR chooses another folder."
        raise BuildError(error.strerror or str(error), error.filename, hint=hint) from error
    finally:
        if not os.path.exists(entry):
            remove_unused_objects(module_name(preset)[:100])
    trim(limit)
    return manifest


def _build_into(entry: str, preset: Preset, parents: Sequence[Build], complete: bool) -> Manifest:
    from ..pipeline import generate

    started = time.time_ns()
    folder = secrets.token_hex(4)
    built = Build(os.path.join(entry, folder), module_name(preset))
    os.makedirs(built.folder)
    outcome = generate(preset, built, parents, complete=complete)
    made = [*(parent.module_file for parent in parents), *built.files]
    files = sorted({*outcome.inputs, *_own_files()})
    files += [in_entry(path, entry) for path in made]
    compiler = outcome.settings.compiler
    manifest = Manifest(
        entry, "", "", built.name, folder, compiler.command[0], compiler.path, *files
    )
    digests = manifest.measure(), measure_contents(manifest)
    # A file that was saved during the build may have been read before that: build again next time.
    if not changed_since(outcome.inputs, started):
        manifest.digest, manifest.contents = digests
    manifest.write()
    return manifest


def _own_files() -> Iterator[str]:
    """The parts of Ferrule that shape a module. An editable install changes under one version."""
    yield from map(str, Path(PACKAGE_DIR).glob("*.py"))
    for part in ("driver", "emit", "model", "parse", "plan"):
        yield from map(str, Path(PACKAGE_DIR, part).rglob("*.py"))


def _keep_only(entry: Path, manifest: Manifest | None) -> None:
    """Clears away older builds, and those that failed or were killed."""
    kept = {entry / MANIFEST, Path(manifest.build.folder)} if manifest else set()
    for path in set(entry.iterdir()) - kept if kept else [entry]:
        remove(path)

"""Give editors and type checkers a module's stub. TARGET may also name a module in the cache."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from ..driver import build
from ..driver.built_in import built_in_dir, built_in_names, is_built_in
from ..driver.cache import Build, Manifest
from ..driver.ship.namespace_stubs import write_namespace_stubs
from ..preset import Preset
from .target import add_target_arguments, preset_from

_USAGE = """
Tell the editor that this is what `ferrule.load` gives:

    from typing import TYPE_CHECKING

    if TYPE_CHECKING:
        import {stub} as lib
    else:
        lib = ferrule.load(...)"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=".",
        metavar="DIR",
        help="(default: the current folder; a built-in preset's stub goes into its package)",
    )


def run(options: argparse.Namespace) -> None:
    cached = _last_loaded(options.target)
    builds = [cached] if cached else _with_parents(preset_from(options))
    for built in dict((built.folder, built) for built in builds).values():
        path = _place_for(built.name, options.output)
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built.stub_file, path)
        if not is_built_in(built.name):
            write_namespace_stubs(built.stub_file, _stub_name(built.name), path.with_suffix(""))
        print(path)
    if not is_built_in(builds[-1].name):
        print(_USAGE.format(stub=_stub_name(builds[-1].name)))


def _last_loaded(targets: list[str]) -> Build | None:
    """The newest build of the module with this name, however `load` was called."""
    from ..driver.cache.eviction import entries

    name = targets[0]
    if len(targets) > 1 or os.path.isfile(name) or name in built_in_names():
        return None
    manifests = filter(None, (Manifest.read(str(entry)) for entry in entries(name)))
    builds = [each.build for each in manifests if os.path.isfile(each.build.stub_file)]
    return max(builds, key=lambda built: os.path.getmtime(built.stub_file), default=None)


def _with_parents(preset: Preset) -> list[Build]:
    return [*(built for parent in preset.parents for built in _with_parents(parent)), build(preset)]


def _place_for(name: str, folder: Path) -> Path:
    if is_built_in(name):
        return Path(built_in_dir(name.rpartition(".")[2]), "_native.pyi")
    return folder.joinpath(*_stub_name(name).split(".")).with_suffix(".pyi")


def _stub_name(name: str) -> str:
    """A stub named like a module of the standard library would be ignored, or would hide that."""
    return f"{name}_native" if name in sys.stdlib_module_names else name

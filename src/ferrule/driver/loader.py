"""`ferrule.load`: from a preset to an imported module, through the cache."""

from __future__ import annotations

import os
import sys
from _thread import RLock
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType

from .. import __version__
from ..errors import BuildError
from ..preset import Preset, StrPath
from ..shipped import fill_module, open_module
from .anchoring import make_preset
from .built_in import is_built_in
from .cache import Build, Manifest, digest_of, entry_dir

TYPE_CHECKING = False  # See preset.py.
if TYPE_CHECKING:
    from typing import Any

MADE_BY = f'"""Made by Ferrule {__version__}. '
"""How a shipped package starts."""

_modules: dict[str, ModuleType] = {}
"""By their file. Every build has a path of its own, since a library is never unloaded."""
_manifests: dict[str, Manifest] = {}
"""The last one seen for each entry."""
_prebuilt: dict[Preset, ModuleType] = {}
"""Built-in presets that a wheel provides."""
_importing = RLock()
# A child could never finish an import that another thread has begun.
os.register_at_fork(
    before=_importing.acquire,
    after_in_parent=_importing.release,
    after_in_child=_importing.release,
)


def load(source: Preset | StrPath | Sequence[StrPath] = (), /, **fields: Any) -> Any:
    """Give the module for a header, several headers, a `Preset` or a preset file.

    `fields` are those of `Preset`. The first call generates and compiles the module, and later
    ones, in any process, find it in the cache. Raises `BuildError` when it cannot be made.
    """
    return _load(make_preset(source, fields))


def load_as(alias: str, preset: Preset) -> ModuleType:
    """Load a built-in preset's module. Imports of `alias` get it, even while it is being filled."""
    preset = make_preset(preset, {})
    if _is_usable(prebuilt := prebuilt_name(preset.name), preset):
        _prebuilt[preset] = import_module(prebuilt)
        vars(_prebuilt[preset])["__ferrule_preset__"] = preset
    sys.modules[alias] = module = _load(preset, alias)
    return module


def prebuilt_name(module: str) -> str:
    """The package, from `ferrule wheel`, that spares a built-in preset its build."""
    return f"_{module.replace('.', '_')}"


def _is_usable(prebuilt: str, preset: Preset) -> bool:
    """A built-in preset's Python layer knows only the module that its own version makes."""
    spec = PathFinder.find_spec(prebuilt)
    if not (spec and spec.origin):
        return False
    with open(spec.origin, encoding="utf-8") as file:
        if file.read(len(MADE_BY)) == MADE_BY:
            return True
    import warnings

    warnings.warn(
        f"{os.path.dirname(spec.origin)} is from another version of Ferrule, so {preset.name} is "
        f"built here instead. `ferrule wheel {preset.name.rpartition('.')[2]}` makes it again.",
        stacklevel=2,
    )
    return False


def build(preset: Preset, *, complete: bool = True) -> Build:
    """Bring the cached module of a preset from `make_preset` up to date, without importing it.

    Unless it is `complete`, some of its wrappers may be left until they are used.
    """
    while True:
        builds: dict[Preset, Build] = {}
        try:
            return _build(preset, builds, complete)
        except BuildError:
            # Otherwise another process has just replaced or cleared the build of a parent.
            if all(os.path.exists(each.module_file) for each in builds.values()):
                raise


def _build(preset: Preset, builds: dict[Preset, Build], complete: bool) -> Build:
    """`builds` gains those of its ancestors, each once."""
    for parent in preset.parents:
        if parent not in builds:
            builds[parent] = _build(parent, builds, complete)
    parents = [builds[parent] for parent in preset.parents]
    entry = entry_dir(preset)
    complete = complete or is_built_in(preset.name or "")
    manifest = _manifests.get(entry)
    if not (manifest and manifest.is_fresh(parents, complete=complete)):
        manifest = Manifest.read(entry)
        if not (manifest and manifest.is_fresh(parents, complete=complete)):
            from .cache.store import rebuild

            manifest = rebuild(entry, preset, parents, complete)
        manifest.mark_used()
        _manifests[entry] = manifest
    manifest.build.parents = parents
    return manifest.build


def _load(preset: Preset, alias: str | None = None) -> ModuleType:
    if preset in _prebuilt:
        return _prebuilt[preset]
    parents = [_load(parent) for parent in preset.parents]
    preset = replace(preset, inherit=parents) if parents else preset
    while True:
        built = build(preset, complete=False)
        try:
            with _importing:
                module = _import(built, preset, alias)
        except BuildError:
            # Otherwise another process has just replaced or cleared this build.
            if os.path.exists(built.module_file):
                raise
        else:
            if (mixins := _local_mixins(preset)) == _local_mixins(module.__ferrule_preset__):
                return module
            # Two preset files that differ only in the mixins beside them cannot share a module.
            return _load(replace(preset, defines=[*preset.defines, f"FERRULE_{digest_of(mixins)}"]))


def _local_mixins(preset: Preset) -> dict[str, str]:
    """The paths in `Extend` rules that must be imported under another name. See `helpers`."""
    found = {path: new for each in preset.parents for path, new in _local_mixins(each).items()}
    for path in (getattr(rule, "mixin", None) for rule in preset.own_rules):
        if path and hasattr(path, "resolved") and (new := path.resolved()) != path:
            found[path] = new
    return found


def _import(built: Build, preset: Preset, alias: str | None = None) -> ModuleType:
    path = built.module_file
    if known := _prebuilt.get(preset) or _modules.get(path):
        return known
    # The very builds that this one was made on: a header may have changed since they were loaded.
    parents = list(map(_import, built.parents, preset.parents))
    try:
        module, loader = open_module(built.name, path, preset.load_globally)
    except ImportError as error:
        from .linux import check_executable

        check_executable(built.folder, "FERRULE_CACHE_DIR")
        hint = "Check libraries= and library_dirs=, and that each library suits this machine."
        raise BuildError(f"cannot load the module {built.name}: {error}", hint=hint) from error
    vars(module).update(__ferrule_preset__=preset, __ferrule_parents__=parents)
    if os.path.exists(built.recipe_file):
        from .extensions import Extender

        Extender(module, built, _local_mixins(preset), _importing)
    # Filling the module imports its mixins, which may ask for it.
    _modules[path] = module
    if alias:
        sys.modules[alias] = module
    try:
        fill_module(module, loader, _local_mixins(preset))
    except BaseException:
        del _modules[path]
        raise
    return module

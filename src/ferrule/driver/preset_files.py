"""Runs a preset file, which is a Python file that defines `preset`."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from types import ModuleType

from ..errors import BuildError
from ..preset import Preset
from .anchoring import anchor
from .cache import digest_of
from .helpers import LocalMixin, add_to_path, relocated_code

TYPE_CHECKING = False  # See preset.py.
if TYPE_CHECKING:
    from typing import Any


def read_preset_file(path: str) -> Preset:
    """Run a Python file that defines `preset`. Its folder becomes importable, for its mixins."""
    path = os.path.abspath(path)
    if not os.path.isfile(path):
        raise BuildError("no such preset file", path, hint="`ferrule init HEADER` drafts one.")
    folder = os.path.dirname(path)
    add_to_path(folder)
    try:
        preset = _run(path).get("preset")
    except BuildError:
        raise
    except SyntaxError as error:
        where = error.filename or path
        raise BuildError(f"SyntaxError: {error.msg}", where, error.lineno) from error
    except Exception as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == path), None)
        raise BuildError(f"{type(error).__name__}: {error}", path, line) from error
    if not isinstance(preset, Preset):
        hint = "A preset file says: preset = ferrule.Preset(headers=[...], ...)"
        raise BuildError("this file does not define a Preset named `preset`", path, hint=hint)
    return _with_local_mixins(anchor(preset, folder), folder)


def _run(path: str) -> dict[str, object]:
    folder, name = os.path.split(path)
    # A preset file may well have the name of the package that it imports.
    if not (code := relocated_code(path, folder, keep=name[:-3])):
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
    # Dataclasses, for one, look their module up.
    module = ModuleType(f"_ferrule_preset_{digest_of(path)[:8]}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(code, vars(module))
    return vars(module)


def _with_local_mixins(preset: Preset, folder: str) -> Preset:
    def localized(rule: Any) -> Any:
        if type(path := getattr(rule, "mixin", None)) is not str:
            return rule
        (mixin := LocalMixin(path)).folder = folder
        return replace(rule, mixin=mixin)

    parents = [_with_local_mixins(parent, folder) for parent in preset.parents]
    return replace(preset, rules=list(map(localized, preset.own_rules)), inherit=parents)

"""Finds the presets that come with Ferrule, in `ferrule.presets`."""

import os
import sys
from importlib import import_module
from types import ModuleType

from ..preset import Preset
from .cache import PACKAGE_DIR

_BUILT_IN_DIR = os.path.join(PACKAGE_DIR, "presets")


def built_in_names() -> list[str]:
    return sorted(
        name
        for name in os.listdir(_BUILT_IN_DIR)
        if os.path.isfile(os.path.join(_BUILT_IN_DIR, name, "preset.py"))
    )


def built_in_dir(name: str) -> str:
    return os.path.join(_BUILT_IN_DIR, name)


def is_built_in(module: str) -> bool:
    return module.startswith("ferrule.presets.")


def read_built_in(name: str) -> Preset:
    """A built-in preset, read without running its package, which would build and load it."""
    stand_in = ModuleType(f"ferrule.presets._{name}_definition")
    stand_in.__path__ = [built_in_dir(name)]
    sys.modules.setdefault(stand_in.__name__, stand_in)
    preset: Preset = import_module(f"{stand_in.__name__}.preset").preset
    return preset

"""Where the entry point of version 0.1.0 leads, and so may a project's `hatch_build.py`."""

from ..driver.ship.hatch import FerruleHook, hatch_register_build_hook

__all__ = ["FerruleHook", "hatch_register_build_hook"]

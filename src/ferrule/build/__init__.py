"""The names that version 0.1.0 had here. New code uses `ferrule.driver`."""

from ..driver import build, load, load_as

__all__ = ["build", "load", "load_as"]

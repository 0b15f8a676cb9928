"""Runs the stages: toolchain, parse, plan, emit, compile, link, cache and wheel.

Loading a cached module needs only `loader`, `anchoring` and `cache`, which import none of the rest.
"""

from .loader import build, load, load_as

__all__ = ["build", "load", "load_as"]

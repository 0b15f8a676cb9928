"""Model and rules to a binding plan: names, converters, lifetimes, and skips with reasons."""

from .bindings import Plan
from .failure import Failure
from .planner import make_plan

__all__ = ["Failure", "Plan", "make_plan"]

"""Model and rules to a binding plan: names, converters, lifetimes, and skips with reasons."""

from .bindings import Plan
from .code.deferral import batches, deferring, supplying
from .failure import Failure
from .lineage import as_host
from .planner import make_plan

__all__ = ["Failure", "Plan", "as_host", "batches", "deferring", "make_plan", "supplying"]

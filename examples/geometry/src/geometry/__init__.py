"""Polygons: a thin Python layer over the generated module."""

from collections.abc import Iterable

from ._native import geometry as _cpp

__all__ = ["Point", "Polygon", "hull"]

Point = _cpp.Point
Polygon = _cpp.Polygon


def hull(points: Iterable[tuple[float, float]]) -> Polygon:
    """The smallest convex polygon around some `(x, y)` pairs."""
    return _cpp.convex_hull([Point(x=x, y=y) for x, y in points])

"""Binds the C++ sources as `geometry._native`. Paths are relative to this file."""

from ferrule import Preset
from ferrule.rules import Extend, ReleaseGIL

preset = Preset(
    name="geometry._native",
    headers=["native/geometry.hpp"],
    sources=["native/geometry.cpp"],
    rules=[
        Extend("geometry::Polygon", "geometry._mixins:SvgPath"),
        ReleaseGIL("geometry::convex_hull"),
    ],
)

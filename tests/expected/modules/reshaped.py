from ferrule import Preset
from ferrule.rules import Extend, Opaque, Rename, Skip

preset = Preset(
    only=["lib_*", "LIB_*", "twice"],
    code="static inline int twice(int x) { return 2 * x; }",
    rules=[
        Rename("lib_add", "add"),
        Rename("lib_point", "Point"),
        Rename("lib_point::x_", "x"),
        Rename("LIB_MAX", "MAX"),
        Skip("lib_debug_*"),
        Opaque("lib_private"),
        Extend("lib_point", "geometry.mixins:PointMethods"),
    ],
)

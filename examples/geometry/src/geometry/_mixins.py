"""Methods that the preset's `Extend` rule adds to bound classes."""

from typing import Any


class SvgPath:
    def svg_path(self: Any) -> str:
        """The outline, for the `d` attribute of an SVG path."""
        return "M" + " L".join(f"{corner.x:g},{corner.y:g}" for corner in self.corners()) + " Z"

"""Eigen's `bfloat16` and `half`, and the `NumTraits` of five scalar types."""

from . import _native
from .preset import preset as preset

Eigen = _native.Eigen
tensorflow = _native.tensorflow

bfloat16 = _native.Eigen.bfloat16
half = _native.Eigen.half
bfloat16NumTraits = _native.Eigen.bfloat16NumTraits
halfNumTraits = _native.Eigen.halfNumTraits
floatNumTraits = _native.Eigen.floatNumTraits
doubleNumTraits = _native.Eigen.doubleNumTraits
intNumTraits = _native.Eigen.intNumTraits

"""Rules that make a library's array types speak NumPy: `ferrule.load(..., rules=EIGEN)`.

Each is a tuple of ordinary rules. Importing them builds nothing and needs neither library.
"""

from .eigen import EIGEN
from .opencv import OPENCV

__all__ = ["EIGEN", "OPENCV"]

"""The types of the C++ standard library that Python sees as values of its own."""

from dataclasses import dataclass
from enum import Enum, auto


class Family(Enum):
    """Which Python value stands for a type."""

    TEXT = auto()
    PATH = auto()
    COMPLEX = auto()
    SEQUENCE = auto()
    MAPPING = auto()
    SET = auto()
    TUPLE = auto()
    OPTIONAL = auto()
    VARIANT = auto()
    EMPTY = auto()
    FUNCTION = auto()
    SMART_POINTER = auto()
    DURATION = auto()
    """Its arguments are its representation, numerator and denominator."""
    TIME_POINT = auto()
    """Its argument is its duration. Only the system clock's counts."""


@dataclass(frozen=True)
class StandardTemplate:
    family: Family
    types: int | None = 1
    """How many of its template arguments are types that it holds. `None` is all of them."""
    has_extent: bool = False
    """A count of elements follows those."""
    is_view: bool = False
    """It points into the memory that it was made from."""
    shares: bool = False
    """A copy keeps the target alive."""


STANDARD_TEMPLATES = {
    "basic_string": StandardTemplate(Family.TEXT),
    "basic_string_view": StandardTemplate(Family.TEXT, is_view=True),
    "filesystem::path": StandardTemplate(Family.PATH),
    "complex": StandardTemplate(Family.COMPLEX),
    "vector": StandardTemplate(Family.SEQUENCE),
    "deque": StandardTemplate(Family.SEQUENCE),
    "list": StandardTemplate(Family.SEQUENCE),
    "initializer_list": StandardTemplate(Family.SEQUENCE),
    "array": StandardTemplate(Family.SEQUENCE, has_extent=True),
    "span": StandardTemplate(Family.SEQUENCE, has_extent=True, is_view=True),
    "map": StandardTemplate(Family.MAPPING, types=2),
    "unordered_map": StandardTemplate(Family.MAPPING, types=2),
    "set": StandardTemplate(Family.SET),
    "unordered_set": StandardTemplate(Family.SET),
    "pair": StandardTemplate(Family.TUPLE, types=2),
    "tuple": StandardTemplate(Family.TUPLE, types=None),
    "optional": StandardTemplate(Family.OPTIONAL),
    "variant": StandardTemplate(Family.VARIANT, types=None),
    "monostate": StandardTemplate(Family.EMPTY),
    "function": StandardTemplate(Family.FUNCTION),
    "unique_ptr": StandardTemplate(Family.SMART_POINTER),
    "shared_ptr": StandardTemplate(Family.SMART_POINTER, shares=True),
    "chrono::duration": StandardTemplate(Family.DURATION),
    "chrono::time_point": StandardTemplate(Family.TIME_POINT),
}
"""By name inside `std`. `standard.hpp` finds a type's operations from its members."""

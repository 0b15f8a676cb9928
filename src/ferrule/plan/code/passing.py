"""The ways in which a value travels between generated code and the runtime."""

from dataclasses import dataclass
from enum import Enum, auto

from ... import model


class Way(Enum):
    NOTHING = auto()
    # In the `FerruleValue` itself, as the member of this name:
    AS_INT = auto()
    AS_UINT = auto()
    AS_DOUBLE = auto()
    AS_POINTER = auto()
    # By its address:
    REFERRED = auto()
    """A C++ reference."""
    COPIED = auto()
    """A result is built in place, so it need not be movable."""
    MOVED = auto()
    """As `COPIED`, but an argument is the runtime's own copy, which the callee may move from."""
    SUBCLASSED = auto()
    """A result that is built as the C++ class behind the Python subclasses of its type."""


@dataclass(frozen=True)
class Passing:
    way: Way
    type: model.Type

    @property
    def is_in_slot(self) -> bool:
        return self.way in (Way.AS_INT, Way.AS_UINT, Way.AS_DOUBLE, Way.AS_POINTER)


NOTHING = Passing(Way.NOTHING, model.Void())

"""What the planner knows about carrying one native type to and from Python."""

from dataclasses import dataclass
from enum import IntEnum

from ..abi import Kind, TypeFlag
from ..code.passing import Passing
from ..stubs.annotations import NONE, POINTER, Annotation, Name

STRICT = (TypeFlag.REFUSES_NONE, TypeFlag.NEEDS_BOUNDS)
"""The flags of a pointer in a strict module."""


class Preference(IntEnum):
    """The order of overloads that match equally well."""

    BOOL = 0
    ENUM = 1
    INT = 2
    WIDE_INT = 3
    UNSIGNED = 4
    NARROW_INT = 5
    DOUBLE = 6
    FLOAT = 7
    COMPLEX = 8
    STD_STRING = 9
    C_STRING = 10
    WRITABLE = 11
    OBJECT = 12
    MOVED = 13
    VOID_POINTER = 14


@dataclass(frozen=True, kw_only=True, eq=False)
class Converter:
    """The first group of fields is the ABI's `FerruleType`."""

    kind: Kind
    name: str
    flags: tuple[TypeFlag, ...] = ()
    size: int = 0
    """Of a number."""
    target: "Converter | None" = None
    detail: str | None = None
    count: int = 0
    arguments: tuple["Converter", ...] = ()

    passing: Passing
    accepts: Annotation
    gives: Annotation
    preference: Preference = Preference.OBJECT
    pointer_class: Name = POINTER
    """The class of a pointer to this."""
    nullable: bool = False
    points: bool = False
    """What Python gets refers to native memory that it does not own."""
    holds_pointers: bool = False
    """What Python gets is a value of its own, with pointers inside."""
    lends: bool = False
    """As an argument, it gives the callee memory that a result could refer to."""
    shares: bool = False
    """As `lends`, but a result that holds it can keep it alive without help."""
    when_returned: "Converter | None" = None
    """What replaces it as a function's result, where a writable span is a view."""
    is_handle: bool = False
    """It is an integer type that a `Handle` rule names."""

    @property
    def is_void(self) -> bool:
        return self.kind == Kind.VOID

    @property
    def is_integer(self) -> bool:
        return self.kind in (Kind.SIGNED, Kind.UNSIGNED)

    @property
    def takes_none(self) -> bool:
        return self.nullable and TypeFlag.REFUSES_NONE not in self.flags

    @property
    def accepts_any(self) -> Annotation:
        return self.accepts | NONE if self.takes_none else self.accepts

    @property
    def gives_any(self) -> Annotation:
        return self.gives | NONE if self.nullable else self.gives

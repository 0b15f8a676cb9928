"""What the planner knows about carrying one native type to and from Python."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol


class Passing(Protocol):
    """How generated code moves a value in and out of a `FerruleValue`."""

    def load(self, slot: str) -> str:
        """An expression for the value in `slot`."""

    def store(self, slot: str, value: str) -> str:
        """A statement that makes `value` the result in `slot`."""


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
    """The first group of fields is the ABI's `FerruleType`.

    Annotations use full dotted names. The module's own are `@Name`, and a parent's `parent:Name`.
    """

    kind: str
    name: str
    flags: tuple[str, ...] = ()
    size: int | str = 0
    target: "Converter | None" = None
    detail: str | None = None
    count: int = 0
    arguments: tuple["Converter", ...] = ()

    passing: Passing
    accepts: str
    gives: str
    preference: Preference = Preference.OBJECT
    pointer_class: str = "ferrule.Pointer"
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

    @property
    def is_void(self) -> bool:
        return self.kind == "VOID"

    @property
    def is_integer(self) -> bool:
        return self.kind in ("SIGNED", "UNSIGNED")

    @property
    def accepts_any(self) -> str:
        return union(self.accepts, "None") if self.nullable else self.accepts

    @property
    def gives_any(self) -> str:
        return union(self.gives, "None") if self.nullable else self.gives


def union(*annotations: str) -> str:
    """Joins annotations, each once and with `None` last."""
    members = dict.fromkeys(member for each in annotations for member in _members(each))
    return " | ".join(sorted(members, key="None".__eq__))


def sequence_of(annotation: str) -> str:
    return f"collections.abc.Sequence[{annotation}]"


def _members(annotation: str) -> list[str]:
    members: list[str] = []
    for part in annotation.split(" | "):
        if members and members[-1].count("[") > members[-1].count("]"):
            members[-1] += f" | {part}"
        else:
            members.append(part)
    return members

"""What an invoker computes."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...model import Field, Function, TemplateArgument, Type
from .passing import Passing


class Expression:
    pass


@dataclass(frozen=True)
class Slot(Expression):
    """One of the invoker's values: 0 is the result, and parameters follow."""

    index: int
    passing: Passing


@dataclass(frozen=True)
class Number(Expression):
    value: float | str
    """Text is a constant, as a rule writes it."""


@dataclass(frozen=True)
class Converted(Expression):
    type: Type
    operand: Expression


@dataclass(frozen=True)
class Implicit(Expression):
    """As C++ converts an argument, which passes over explicit constructors."""

    type: Type
    operand: Expression


@dataclass(frozen=True)
class Operation(Expression):
    """A prefix or a binary operator, as the compiler resolves it."""

    mark: str
    operands: Sequence[Expression]


@dataclass(frozen=True)
class Called(Expression):
    function: Function
    arguments: Sequence[Expression]
    """In a method they start with the object."""
    dispatched: bool = True
    """Otherwise the class's own body for a virtual method, as `super()` needs."""


@dataclass(frozen=True)
class CalledThrough(Expression):
    """A call of the function pointer, or the `std::function`, in the slot after the arguments."""

    type: Type
    arguments: Sequence[Expression]


@dataclass(frozen=True)
class Member(Expression):
    """A field of the object whose address is in slot 1."""

    owner: Type
    field: Field


@dataclass(frozen=True)
class AsTypeOf(Expression):
    """The operand in the type of a C++ field, for a type that has no name."""

    member: Member
    operand: Expression


@dataclass(frozen=True)
class ProtectedMember(Expression):
    """A field, in an invoker that is `inside` its class."""

    object: Expression
    field: Field


@dataclass(frozen=True)
class TupleItem(Expression):
    index: int
    operand: Expression


@dataclass(frozen=True)
class Hash(Expression):
    operand: Expression


@dataclass(frozen=True)
class CheckedIndex(Expression):
    """The index, once it is known to lie within the container."""

    container: Expression
    index: Expression
    element: Type
    """What indexing gives."""
    by_iterators: bool
    """Otherwise by `data()` and `size()`."""


@dataclass(frozen=True)
class Truth(Expression):
    operand: Expression


@dataclass(frozen=True)
class Printed(Expression):
    """The text that this `operator<<` writes."""

    function: Function
    operand: Expression


@dataclass(frozen=True)
class Default(Expression):
    """A default argument as the header writes it, and where its names are looked up."""

    text: str
    type: Type
    namespaces: Sequence[str]


@dataclass(frozen=True)
class Written(Expression):
    """The tokens of an expression in a rule, among them the values of its variables."""

    parts: Sequence[str | Expression]


@dataclass(frozen=True)
class Present(Expression):
    """Its operand, unless that is a null pointer: then the expression has no value."""

    operand: Expression
    shown: str


@dataclass(frozen=True)
class Ordered(Expression):
    """A name beside `<` or the like, which must not be a function's."""

    name: str


@dataclass(frozen=True)
class Widened(Expression):
    """An integer in a type that holds every other's values. Anything else is as it was."""

    operand: Expression


@dataclass(frozen=True)
class Exact(Expression):
    """Arithmetic on widened operands. It has no value where it would overflow."""

    mark: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Narrowed(Expression):
    """`exact` in the type that `plain` has. It has no value where it does not fit."""

    exact: Expression
    plain: Expression


@dataclass(frozen=True)
class AsLength(Expression):
    operand: Expression


@dataclass(frozen=True)
class CopiedText(Expression):
    """A string, in memory from `malloc`."""

    operand: Expression


@dataclass(frozen=True)
class InInstance(Expression):
    """Its operand sees the class as `Self`, and its template arguments by their letters."""

    type: Type
    arguments: Sequence[TemplateArgument]
    operand: Expression


@dataclass(frozen=True)
class ArrayPart(Expression):
    """A function of `arrays.hpp`, or in capitals one of its macros."""

    name: str
    arguments: Sequence[Expression] = ()

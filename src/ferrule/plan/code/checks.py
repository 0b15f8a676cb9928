"""Fragments that define nothing, and compile only if the compiler agrees with the parser."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...model import Enum, Enumerator, Field, Function, Macro, Synonym, Type, Variable
from .fragments import Fragment

Subject = Field | Variable | Macro | Function | str
"""A string is a type as a rule spells it."""


@dataclass(frozen=True, kw_only=True)
class Check(Fragment):
    """Defines nothing, and compiles only if the compiler agrees with the parser."""


@dataclass(frozen=True, kw_only=True)
class TypeCheck(Check):
    """The subject has one of these types."""

    subject: Subject
    types: Sequence[Type]


@dataclass(frozen=True, kw_only=True)
class SizeCheck(Check):
    """The subject is as large as this type."""

    subject: Subject
    type: Type


@dataclass(frozen=True, kw_only=True)
class CallCheck(Check):
    """A call with arguments of the function's parameter types compiles."""

    function: Function
    exact: Sequence[int]
    """The positions of the numbers that must need no conversion."""
    results: Sequence[Type]
    """If there are any, its result has one of these types."""


@dataclass(frozen=True, kw_only=True)
class NumberCheck(Check):
    type: Type
    size: int
    signed: bool | None


@dataclass(frozen=True, kw_only=True)
class BitsCheck(Check):
    """A bit-field has its type, and holds these values."""

    field: Field
    extremes: Sequence[int]


@dataclass(frozen=True, kw_only=True)
class ValuesCheck(Check):
    enum: Enum
    enumerators: Sequence[Enumerator]


@dataclass(frozen=True, kw_only=True)
class NameCheck(Check):
    """A macro expands to its target's name."""

    synonym: Synonym

"""The pieces of generated code that need the library's headers.

Each defines one symbol and compiles alone, so one that the compiler rejects can be dropped.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ...model import Field, Function, FunctionType, Location, Macro, RecordType, Type, Variable
from .expressions import Expression
from .passing import Passing


@dataclass(frozen=True, kw_only=True)
class Fragment:
    name: str
    location: Location | None = None
    symbol: str | None = None
    """The library symbol that the runtime looks up before it uses this."""
    first_shard: bool = False
    hidden_macros: tuple[str, ...] = ()


@dataclass(frozen=True)
class Body:
    count: int
    """Of the parameters that the caller has set."""
    expression: Expression
    result: Passing


@dataclass(frozen=True, kw_only=True)
class Invoker(Fragment):
    """A `FerruleInvoke`."""

    bodies: Sequence[Body]
    """The last is for any other count too."""
    function: Function | None = None
    """The declaration that it wraps."""
    inside: RecordType | None = None
    """A class whose protected members the bodies use."""
    defines_inline: str | None = None
    """A C99 `inline` function, which has no body in any object file unless one asks for it."""


class Aspect(StrEnum):
    """What the compiler can tell the runtime about a type. The value goes into the symbol."""

    LAYOUT = "layout"
    DESTRUCTIBLE_LAYOUT = "remains"
    OPAQUE_LAYOUT = "extent"
    COPYING = "copying"
    MOVING = "moving"
    CASTS = "casts"
    UP_CASTS = "upcast"
    CURSOR = "cursor"
    CATCHER = "catcher"
    STREAM = "stream"
    STANDARD = "standard"


@dataclass(frozen=True, kw_only=True)
class Description(Fragment):
    aspect: Aspect
    types: Sequence[Type]
    """The type, and then its base or its element."""


@dataclass(frozen=True, kw_only=True)
class Conversion(Fragment):
    """The `FerruleStandard` of a converted class. `get` and `make` name invokers."""

    type: RecordType
    get: str
    make: str | None


@dataclass(frozen=True, kw_only=True)
class Offset(Fragment):
    owner: RecordType
    field: Field


@dataclass(frozen=True, kw_only=True)
class Copy(Fragment):
    """The value of a constant."""

    type: Type
    source: Macro | Variable


@dataclass(frozen=True, kw_only=True)
class Address(Fragment):
    """A function that gives the address of a variable."""

    variable: Variable


@dataclass(frozen=True, kw_only=True)
class Guard(Fragment):
    """The module's `FerruleGuard`."""


@dataclass(frozen=True, kw_only=True)
class Thunk(Fragment):
    """A function with a callback's native signature, which calls into the runtime."""

    type: FunctionType
    parameters: Sequence[Passing]
    result: Passing
    passes_rest: bool = False
    """It takes `...`, and adds the address of a va_list to the values."""


@dataclass(frozen=True, kw_only=True)
class Subclass(Fragment):
    """The C++ class behind the Python subclasses of `base`."""

    base: RecordType
    overrides: dict[str, Function]
    """By the symbol of the signature through which each calls Python."""

"""The pieces of generated code that need the library's headers.

Each defines one symbol and compiles alone, so one that the compiler rejects can be dropped.
"""

from dataclasses import dataclass

from ..model import Location


def slot(index: int) -> str:
    """Names one of an invoker's values: 0 is the result, and parameters follow."""
    return f"ferrule_v[{index}]"


@dataclass(frozen=True, kw_only=True)
class Fragment:
    name: str
    location: Location | None = None
    symbol: str | None = None
    """The library symbol that the runtime looks up before it uses this."""
    stateless: bool = False
    """It cannot reach a header's `static` state, so any shard may hold it."""
    first_shard: bool = False
    hidden_macros: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Invoker(Fragment):
    """A `FerruleInvoke`."""

    bodies: tuple[tuple[int, str], ...]
    """The statement to run for each count of parameters. The last is for any other count."""
    setup: tuple[str, ...] = ()
    inside: str | None = None
    """A class whose protected members the body uses, through the subclass `ferrule_access`."""
    defines_inline: str | None = None
    """A C99 `inline` function, which has no body in any object file unless one asks for it."""


@dataclass(frozen=True, kw_only=True)
class Datum(Fragment):
    """Something that the compiler computes: a constant, an offset, a layout."""

    declaration: str
    value: str


@dataclass(frozen=True, kw_only=True)
class Address(Fragment):
    """A function that gives the address of a variable."""

    variable: str


@dataclass(frozen=True, kw_only=True)
class Thunk(Fragment):
    """A function with a native signature, such as a callback's, which calls into the runtime."""

    declaration: str
    statements: tuple[str, ...]


@dataclass(frozen=True)
class Override:
    signature: str
    declaration: str
    statement: str


@dataclass(frozen=True, kw_only=True)
class Trampoline(Fragment):
    """The C++ class behind the Python subclasses of `base`."""

    class_name: str
    base: str
    overrides: tuple[Override, ...]

"""Native types, with typedefs resolved."""

from dataclasses import dataclass, field

from .standard import STANDARD_TEMPLATES, Family


@dataclass(frozen=True, kw_only=True)
class Type:
    const: bool = False
    volatile: bool = False
    atomic: bool = False
    """C's `_Atomic`, on a number or a pointer."""
    aliases: tuple[str, ...] = field(default=(), compare=False)
    """The qualified typedef names that led here, outermost first."""
    approximate: bool = field(default=False, compare=False)
    """It stands in for the header's own type, which is an unnamed enum or has `restrict`, say."""


@dataclass(frozen=True)
class Void(Type):
    pass


@dataclass(frozen=True)
class Bool(Type):
    pass


@dataclass(frozen=True)
class Integer(Type):
    spelling: str
    """The built-in name: `char`, `unsigned long`, `wchar_t`, `__int128`."""
    size: int
    signed: bool


@dataclass(frozen=True)
class Floating(Type):
    spelling: str
    """`float`, `double`, `long double`, `_Float16` or `__fp16`."""
    size: int


@dataclass(frozen=True)
class Complex(Type):
    """C's `_Complex`. `std::complex` is a `Standard`."""

    part: Floating


@dataclass(frozen=True)
class Pointer(Type):
    target: Type


@dataclass(frozen=True)
class Reference(Type):
    target: Type
    rvalue: bool = False


@dataclass(frozen=True)
class Array(Type):
    """Constness is the element's. A parameter never has this type: it has decayed."""

    element: Type
    count: int | None


@dataclass(frozen=True)
class StatedCount:
    """How many elements a declaration says its array has: the `n` of `a[n]` or `counted_by(n)`."""

    text: str
    in_bytes: bool = False


@dataclass(frozen=True)
class Parameter:
    name: str
    """Empty when the header gives none."""
    type: Type
    nonnull: bool = False
    default: str | None = None
    """The default argument as the header writes it."""
    default_literal: str | None = None
    """The default as a Python literal, when it is a constant number, string or null."""
    extent: int | None = None
    """`N` for a parameter declared as `T name[N]`."""
    count: StatedCount | None = field(default=None, compare=False)
    source: "Parameter | None" = None
    """In one call of a template: the parameter of the constructor that converts the argument."""


@dataclass(frozen=True)
class FunctionType(Type):
    result: Type
    parameters: tuple[Parameter, ...]
    variadic: bool = False
    noexcept: bool = False


@dataclass(frozen=True)
class RecordType(Type):
    key: str
    """Always a key of `Api.records`."""


@dataclass(frozen=True)
class EnumType(Type):
    key: str
    """Always a key of `Api.enums`."""


@dataclass(frozen=True)
class Standard(Type):
    """An instance of one of `STANDARD_TEMPLATES`, which Python sees as a value of its own."""

    template: str
    arguments: tuple[Type | int, ...]
    """In order, with packs expanded. Allocators, traits, comparators and hashes are left out."""
    spelling: str
    """Valid C++ at global scope, without qualifiers."""

    @property
    def family(self) -> Family:
        return STANDARD_TEMPLATES[self.template].family


@dataclass(frozen=True)
class VaList(Type):
    pass


@dataclass(frozen=True)
class Unsupported(Type):
    spelling: str
    reason: str

"""What a header cannot say about a library, as plain data.

Functions and types are named by qualified name or glob, and parameters by name or index. In a
method, `"self"` names the object; `"return"` names a result. `"Struct::field"` names a function
pointer in a table of functions. A rule that matches nothing fails the build.
"""

import builtins
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from enum import Flag, auto
from typing import Annotated, TypeAlias, get_args, get_origin

from .patterns import is_name, listed

__all__ = [
    "Array",
    "Borrows",
    "Cast",
    "Consumes",
    "Convert",
    "Extend",
    "Formatted",
    "Handle",
    "InOut",
    "Instantiate",
    "Invalidates",
    "Keeps",
    "Length",
    "Methods",
    "NoReturn",
    "NonNull",
    "Nullable",
    "OnError",
    "Opaque",
    "Out",
    "Property",
    "Raises",
    "ReadOnly",
    "ReleaseGIL",
    "Rename",
    "Requires",
    "Rule",
    "Skip",
    "Status",
    "Transient",
    "Unchecked",
    "Variadic",
    "Virtual",
]

Names: TypeAlias = str | Sequence[str]
"""One name or glob, or several."""

Param: TypeAlias = str | int
"""A parameter's name, or its position from 0."""


class Use(Flag):
    """What the text in a rule's field stands for. The parser and the planner go by this."""

    FUNCTION = auto()
    """It must name a function, or with `TYPE` any declaration, that the rule fits."""
    TYPE = auto()
    CALLBACK = auto()
    """It must name a callback type: by its typedef, or by the parameter or field that has it."""
    NEEDED = auto()
    """It is read even from another library's header, and when `only` leaves it out."""
    SPELLED = auto()
    """A type as C or C++ writes it, which the parser resolves."""
    OR_EXPRESSION = auto()
    """The other uses hold only for a bare name. Anything else is an expression."""


_Functions: TypeAlias = Annotated[Names, Use.FUNCTION]
_Callbacks: TypeAlias = Annotated[Names, Use.CALLBACK]
_Type: TypeAlias = Annotated[str, Use.TYPE]
_Declaration: TypeAlias = Annotated[str, Use.FUNCTION | Use.TYPE]
_Declarations: TypeAlias = Annotated[Names, Use.FUNCTION | Use.TYPE]
_Helper: TypeAlias = Annotated[str, Use.NEEDED]
_HelperOrExpression: TypeAlias = Annotated[str | None, Use.NEEDED | Use.OR_EXPRESSION]
_Raised: TypeAlias = type[Exception]


def _fits(value: object, annotation: object) -> bool:
    if isinstance(annotation, type):
        return isinstance(value, annotation)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _fits(value, arguments[0])
    if origin is type:
        is_built_in = getattr(builtins, getattr(value, "__name__", ""), None) is value
        return is_built_in and isinstance(value, type) and issubclass(value, arguments[0])
    if origin is Mapping:
        return isinstance(value, Mapping) and _fits([*value.items()], Sequence[tuple[arguments]])  # type: ignore[valid-type]
    if origin is tuple:
        is_sized = isinstance(value, tuple) and len(value) == len(arguments)
        return is_sized and all(map(_fits, value, arguments))  # type: ignore[call-overload]
    if origin is Sequence:
        return isinstance(value, Sequence) and all(_fits(each, arguments[0]) for each in value)
    return any(_fits(value, each) for each in arguments)


@dataclass(frozen=True, repr=False)
class Rule:
    """The base of every rule."""

    def __post_init__(self) -> None:
        # Lists become tuples so that rules hash, and so compare equal however they were typed.
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), list):
                object.__setattr__(self, field.name, tuple(value))
            elif isinstance(value, Mapping):
                object.__setattr__(self, field.name, tuple(value.items()))
            if not _fits(value, field.type):
                problem = f"{type(self).__name__} cannot take {value!r} as `{field.name}`"
                wants_class = field.name in ("raises", "errors")
                raise TypeError(problem + ": use built-in exception classes" * wants_class)

    def references(self, wanted: Use) -> Iterator[tuple[str, str, Use]]:
        """Each text that has one of the `wanted` uses, with its field's name and all its uses."""
        for field in fields(self):
            for use in getattr(field.type, "__metadata__", ()):
                if use & wanted and (value := getattr(self, field.name)) is not None:
                    texts = listed(value) * (Use.OR_EXPRESSION not in use or is_name(value))
                    yield from ((field.name, text, use) for text in texts)

    def __repr__(self) -> str:
        shown = []
        for field in fields(self):
            value = getattr(self, field.name)
            text = f'"{value}"' if isinstance(value, str) and value.isidentifier() else repr(value)
            text = re.sub(r"<class '(\w+)'>", r"\1", text) if not isinstance(value, str) else text
            if value != field.default:
                shown.append(f"{field.name}={text}" if field.name in vars(type(self)) else text)
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(frozen=True, repr=False)
class Handle(Rule):
    """What the `create` functions yield is owned, and freed by `destroy`.

    `destroy` is a function, or several that run in order. In C++ it defaults to `delete`. `retain`
    adds a reference to a type that counts them, so that Python owns every pointer to it that it
    gets. An integer type gives `ferrule.IntegerHandle`s.
    """

    type: _Type
    destroy: Annotated[Names, Use.FUNCTION | Use.NEEDED] = ()
    create: _Functions = ()
    retain: Annotated[str | None, Use.FUNCTION | Use.NEEDED] = None


@dataclass(frozen=True, repr=False)
class Keeps(Rule):
    """The result, or the parameter `by`, pins this argument; with `replace`, not the last."""

    function: _Functions
    param: Param
    by: Param = "return"
    replace: bool = False


@dataclass(frozen=True, repr=False)
class Transient(Rule):
    """The library does not use this callback after the call returns.

    When `function` is a callback type, that argument and its views close as the callback returns.
    """

    function: _Functions
    param: Param


@dataclass(frozen=True, repr=False)
class OnError(Rule):
    """What the library gets when the callback raises: a number, or the name of a constant."""

    callback_type: _Callbacks
    returns: int | float | str | None = 0


@dataclass(frozen=True, repr=False)
class NoReturn(Rule):
    """The callback's exception ends the native call at once, as `longjmp` would."""

    callback_type: _Callbacks


@dataclass(frozen=True, repr=False)
class Formatted(Rule):
    """The callback gets the finished text, in place of a `printf` format and its arguments."""

    callback_type: _Callbacks


@dataclass(frozen=True, repr=False)
class Borrows(Rule):
    """The result, and any `Out` value, points into this argument."""

    function: _Functions
    param: Param


@dataclass(frozen=True, repr=False)
class Consumes(Rule):
    """The callee takes ownership and the handle closes; with `on_failure`, even if it raises.

    `Consumes(type, field)` says that a struct owns what is assigned to that field.
    """

    function: _Declarations
    param: Param
    on_failure: bool = True


@dataclass(frozen=True, repr=False)
class Invalidates(Rule):
    """Everything borrowed from this argument dies."""

    function: _Functions
    param: Param


@dataclass(frozen=True, repr=False)
class Length(Rule):
    """`length` counts the elements of `pointer`, in a function, a callback type or a struct.

    In a function the pair becomes one argument, and `None` passes `none` as the count. `length`
    may be a field of another parameter, written `"parameter.field"`. Or it is an expression: then
    the other parameters stay, and a smaller buffer is a `ValueError`.
    """

    target: _Declarations
    pointer: Param
    length: Param
    none: int = 0


@dataclass(frozen=True, repr=False)
class Unchecked(Rule):
    """This array, a parameter or a field, is not held to the count that seems to go with it."""

    target: _Declarations
    member: Param


@dataclass(frozen=True, repr=False)
class Out(Rule):
    """The parameter leaves the signature and is returned; with a `Length`, as a list."""

    function: _Functions
    param: Param


@dataclass(frozen=True, repr=False)
class InOut(Rule):
    """The callee reads it and may replace it: a number is returned, and a handle is updated."""

    function: _Functions
    param: Param


@dataclass(frozen=True, repr=False)
class Status(Rule):
    """A parameter that points to `type` leaves the signature, and a failure raises `NativeError`.

    `create`, `destroy`, `code` and `message` name the library's functions for that type. They, and
    the functions in `exclude`, keep the parameter.
    """

    type: _Type
    _: KW_ONLY
    create: _Helper
    destroy: _Helper
    code: _Helper
    message: _Helper
    ok: int = 0
    exclude: Names = ()


@dataclass(frozen=True, repr=False)
class Raises(Rule):
    """A result other than `ok` raises `NativeError`.

    `ok` is a code or several, as numbers or names; `"nonnegative"`; `"nonzero"`, which suits
    pointers too; or a condition on `result`. After a single code the result is not returned, unless
    `returns` says otherwise. `message` is an expression, or names a function that gives the text
    from the code, the result, one of the call's arguments, or nothing. `code` likewise gives the
    code of a result that is not one. With `errno`, the code and the text are the C library's.
    `errors` gives some codes a built-in exception class as well.
    """

    function: _Functions
    ok: int | str | Sequence[int | str] = 0
    message: _HelperOrExpression = None
    errno: bool = False
    _: KW_ONLY
    exclude: Names = ()
    returns: bool | None = None
    code: _HelperOrExpression = None
    errors: Mapping[int | str, _Raised] | Sequence[tuple[int | str, _Raised]] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for code in self.ok if isinstance(self.ok, tuple) else (self.ok,):
            if isinstance(code, str) and code.lstrip("-").isdigit():
                raise TypeError(f"Raises cannot take {code!r} as `ok`: a number has no quotes")


@dataclass(frozen=True, repr=False)
class Requires(Rule):
    """`condition`, an expression over the parameters, is checked before the call."""

    function: _Functions
    condition: str
    raises: _Raised = ValueError


@dataclass(frozen=True, repr=False)
class ReadOnly(Rule):
    """Python cannot assign these fields, which are names or globs."""

    type: Annotated[Names, Use.TYPE]
    fields: Names


@dataclass(frozen=True, repr=False)
class Nullable(Rule):
    """This parameter accepts `None`. In a strict preset it may also name a struct and its field."""

    function: _Declarations
    param: Param


@dataclass(frozen=True, repr=False)
class NonNull(Rule):
    """This parameter refuses `None` and null pointers."""

    function: _Functions
    param: Param


@dataclass(frozen=True, repr=False)
class ReleaseGIL(Rule):
    """Other Python threads run during the call."""

    function: _Functions


@dataclass(frozen=True, repr=False)
class Instantiate(Rule):
    """Bind an instance of a class, function or member template, such as `"geo::Box<float>"`."""

    template: _Declaration
    name: str | None = None


@dataclass(frozen=True, repr=False)
class Virtual(Rule):
    """Python subclasses of this class override its virtual methods."""

    type: Annotated[Names, Use.TYPE | Use.NEEDED]


@dataclass(frozen=True, repr=False)
class Variadic(Rule):
    """Bind a variadic function with these types for `...`. Shapes of one name are overloads."""

    function: Annotated[str, Use.FUNCTION | Use.NEEDED]
    types: Annotated[Sequence[str], Use.SPELLED]
    name: str | None = None


@dataclass(frozen=True, repr=False)
class Extend(Rule):
    """Add the methods of the class at the import path `mixin` (`"package.module:Class"`)."""

    type: _Type
    mixin: str


@dataclass(frozen=True, repr=False)
class Methods(Rule):
    """Functions that start with `prefix` and take `type` first are also its methods, without it."""

    type: _Type
    prefix: str


@dataclass(frozen=True, repr=False)
class Property(Rule):
    """A getter and a setter as one attribute: methods, or functions that take `type` first."""

    type: _Type
    name: str
    _: KW_ONLY
    get: str | None = None
    set: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.get or self.set):
            raise TypeError("Property needs `get` or `set`")


@dataclass(frozen=True, repr=False)
class Rename(Rule):
    """Give a declaration another name in Python."""

    target: _Declaration
    name: str


@dataclass(frozen=True, repr=False)
class Skip(Rule):
    """Leave declarations out."""

    target: _Declarations


@dataclass(frozen=True, repr=False)
class Opaque(Rule):
    """Hide a type's fields."""

    type: Annotated[Names, Use.TYPE]


@dataclass(frozen=True, repr=False)
class Cast(Rule):
    """Treat a parameter, a result (`"return"`) or a field as the native type `type`.

    A glob as `member` picks the fields that differ from `type` only by its `const`, so
    `Cast("*", "*", "const char *")` reads every `char *` field as text.
    """

    target: _Declarations
    member: Param
    type: Annotated[str, Use.SPELLED]


@dataclass(frozen=True, repr=False)
class Convert(Rule):
    """Python sees the class as it sees the type `via`, wherever it stands.

    `get` makes a `via` from `self`, and `make` the class from `value`. Either may be left out.
    Capital letters in `type` stand for template arguments, as in `"lib::Maybe<T>"`.
    """

    type: _Type
    via: str
    get: str | None = None
    make: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.get is None and self.make is None:
            raise TypeError(f"{self!r} needs `get`, `make` or both")


@dataclass(frozen=True, repr=False)
class Array(Rule):
    """The class exports its items as a buffer. With `make`, an array passes in its place.

    `data`, `shape`, `strides` and `dtype` are expressions over `self`. Strides count items, and
    default to C order. `shape` and `strides` list one for each dimension, or are one that gives a
    range of integers. `dtype` gives NumPy's name for an item that is chosen at run time. `make`
    sees the same four names. Capital letters in `type` stand for template arguments.

    While a buffer is exported, a call that could give the object new memory raises `BufferError`.
    `in_place` names functions that never do. With `shared`, a copy of the object keeps the memory
    alive, so that any call is allowed.
    """

    type: _Type
    data: str
    shape: str | Sequence[str | int]
    strides: str | Sequence[str | int] | None = None
    dtype: str | None = None
    make: str | None = None
    _: KW_ONLY
    in_place: Names = ()
    shared: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        shape, strides = self.shape, self.strides
        if isinstance(shape, tuple) and isinstance(strides, tuple) and len(shape) != len(strides):
            raise TypeError(f"{self!r} needs one stride for each dimension")

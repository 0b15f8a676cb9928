"""What a set of headers declares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Literal, TypeAlias

from .types import FunctionType, Integer, StatedCount, Type

Access: TypeAlias = Literal["public", "protected", "private"]
FunctionKind: TypeAlias = Literal[
    "function", "method", "static", "constructor", "conversion", "macro", "entry"
]
OmissionKind: TypeAlias = Literal[
    "function", "method", "macro", "template", "type", "variable", "constant"
]
CALL = "{name}({arguments})"


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, kw_only=True)
class Declaration:
    name: str
    """Unqualified, without template arguments: `size`, `operator+`."""
    parent: str = ""
    """The key of the enclosing namespace or record; empty at global scope, and for C's tags."""
    location: Location
    doc: str = ""
    """The header's comment, without its comment marks."""

    @property
    def qualified_name(self) -> str:
        return f"{self.parent}::{self.name}" if self.parent else self.name


@dataclass(frozen=True, kw_only=True)
class Namespace(Declaration):
    """Its key is its qualified name. Unnamed namespaces are merged into their parent."""

    inline: bool = False
    alias_of: str | None = None


@dataclass(frozen=True)
class Precondition:
    """An expression over a function's parameters, without which the call would crash."""

    condition: str
    raises: type[Exception]


@dataclass(frozen=True, kw_only=True)
class Function(Declaration):
    """A function, method or constructor. Friends belong to the enclosing namespace."""

    type: FunctionType
    kind: FunctionKind = "function"
    """A `macro` is a function-like macro whose parameter types could be inferred. An `entry` is a
    field of `parent` that points to a function."""
    shadowed: bool = False
    """A `function` that is called through the macro of the same name."""
    usage: str = CALL
    """How C writes a use of a macro, as a format: with a cast before an initializer, say."""
    callees: tuple[str, ...] = ()
    """The functions that a macro calls."""
    preconditions: tuple[Precondition, ...] = ()
    symbol: str | None = None
    """The linker's name, when a library has to define it; `None` when the headers do."""
    definition: Literal["none", "static", "inline", "external"] = "none"
    """How the headers define it. Two object files cannot both hold an `external` definition."""
    is_leaf: bool = False
    """A short C function whose body calls nothing, so that no `assert` can fail in it."""
    attributes: tuple[str, ...] = ()
    """GNU attributes, macros expanded: `malloc(fclose, 1)`, `access(read_only, 1, 2)`."""
    template_arguments: str = ""
    """For an instance of a function template, with its brackets: `<int>`."""
    instance: bool = False
    """It is made from a function template, even if a call deduces all the arguments."""
    requested_as: str | None = None
    """The text of the `Instantiate` rule that asked for it."""
    access: Access = "public"
    """Only constructors and virtual methods are listed when they are not public."""
    const: bool = False
    ref_qualifier: Literal["", "&", "&&"] = ""
    virtual: bool = False
    pure: bool = False
    final: bool = False
    explicit: bool = False
    deleted: bool = False
    hidden_friend: bool = False
    """Declared only inside a class, so that just argument-dependent lookup finds it."""

    @property
    def identity(self) -> object:
        """Equal for two functions that a call could not tell apart."""
        types = tuple(parameter.type for parameter in self.type.parameters)
        name = self.qualified_name, self.template_arguments
        return *name, types, self.type.variadic, self.const, self.ref_qualifier

    @property
    def is_macro(self) -> bool:
        return self.kind == "macro" or self.shadowed


@dataclass(frozen=True, kw_only=True)
class Field(Declaration):
    type: Type
    bits: int | None = None
    mutable: bool = False
    overlaps: bool = False
    """It shares storage with another field, through a union."""
    count: StatedCount | None = None


@dataclass(frozen=True, kw_only=True)
class Variable(Declaration):
    """A global, or a static data member."""

    type: Type
    symbol: str | None = None
    definition: Literal["none", "static", "inline", "external"] = "none"
    constant: bool = False
    """It is const and initialised in the header, so its value can be had without its address."""
    thread_local: bool = False
    text_length: int | None = None
    """For an array that a string literal fills: how many characters it holds, without the NUL."""


@dataclass(frozen=True, kw_only=True)
class Macro(Declaration):
    """An object-like macro, still defined after the last header, that is a constant expression.

    A string literal's type is an array of const characters that counts the NUL.
    """

    type: Type


@dataclass(frozen=True, kw_only=True)
class Computed(Declaration):
    """An object-like macro that has to be evaluated each time it is read, such as `errno`."""

    accessors: tuple[Function, ...]
    """One that reads it, and one that assigns to it if it is a number with an address."""

    @classmethod
    def of(cls, *accessors: Function) -> "Computed":
        first = accessors[0]
        return cls(name=first.name, location=first.location, doc=first.doc, accessors=accessors)


@dataclass(frozen=True, kw_only=True)
class Enumerator(Declaration):
    value: int


@dataclass(frozen=True, kw_only=True)
class Tagged(Declaration):
    """A record or an enum. `name` is its tag, else the typedef that names it, else empty."""

    key: str
    """Unique. In C++ the canonical qualified name, with arguments; in C such as `struct stat`."""
    spelling: str
    """Names the type in generated code at global scope, even when it has no name of its own.

    Empty when nothing can: an unnamed enum that only holds constants.
    """
    own: bool = True
    """Declared by the bound headers or asked for by a rule, as opposed to brought in by use."""


@dataclass(frozen=True, kw_only=True)
class Enum(Tagged):
    underlying: Integer
    enumerators: tuple[Enumerator, ...]
    scoped: bool = False


@dataclass(frozen=True)
class Base:
    key: str
    virtual: bool = False


@dataclass(frozen=True, kw_only=True)
class Record(Tagged):
    """A struct, union or class, with its public members.

    The members of anonymous structs and unions are listed as its own, and so are those that a
    using-declaration brings in, and those of public bases that are not in `bases`.
    """

    tag: Literal["struct", "union", "class"] = "struct"
    complete: bool = True
    bases: tuple[Base, ...] = ()
    """The nearest public bases that are records of this API."""
    fields: tuple[Field, ...] = ()
    methods: tuple[Function, ...] = ()
    variables: tuple[Variable, ...] = ()
    protected: tuple[Field | Function, ...] = ()
    """Its protected fields, and methods that are not virtual, if a `Virtual` rule needs them."""
    declares_constructor: bool = False
    """It declares a constructor of any access, so the compiler supplies no default one."""
    transparent: bool = False
    """A union that, as a parameter, takes any of its members' types."""
    abstract: bool = False
    final: bool = False
    holds_pointers: bool = False
    """Some field, private or nested ones included, is a pointer or a reference."""
    hides_state: bool = False
    """It has a field or a base that is not listed."""
    template_arguments: str = ""
    """For an instance of a class template, with its brackets: `<float, 3>`."""
    requested_as: str | None = None
    """The text of the `Instantiate` rule that asked for it."""
    element: Type | None = None
    """What `*begin()` gives, when it has `begin` and `end`."""
    unnamed_in: tuple[str, str] | None = None
    """For a type with no name: the key of the record, or "", and the field or variable it types."""
    pending: bool = False
    """An instance of a template whose members are left until a program uses it."""
    hiding_types: tuple[tuple[str, str], ...] = ()
    """Its member types that hide a base's class, each with the reason in case it is not bound."""
    unused: bool = False
    """A pending instance that only a typedef names, so that not even its size is needed yet."""


@dataclass(frozen=True, kw_only=True)
class Alias(Declaration):
    """A typedef or an alias declaration."""

    type: Type


@dataclass(frozen=True, kw_only=True)
class Synonym(Declaration):
    """A macro or a using-declaration that gives a function or a variable another name."""

    target: str
    """A qualified name."""
    is_bare_macro: bool = False
    """It is a macro, and expands to a name without `::`."""


@dataclass(frozen=True, kw_only=True)
class Omission(Declaration):
    """Something that the headers declare and the model cannot hold."""

    kind: OmissionKind
    reason: str
    use: Literal["value", "call", "syntax"] = "value"
    """Of a macro: whether it is read, is called, or is only a piece of a declaration."""

    @classmethod
    def of(cls, declaration: Declaration, kind: OmissionKind, reason: str) -> "Omission":
        name, parent, location = declaration.name, declaration.parent, declaration.location
        return cls(name=name, parent=parent, location=location, kind=kind, reason=reason)


@dataclass(frozen=True, kw_only=True)
class Template(Declaration):
    """A name with more meanings than are bound. Each is made when a program uses it."""

    is_constructor: bool = False
    operand: Literal["", "only", "left", "right"] = ""
    """For an operator, where the class `parent` stands."""
    compared: tuple[str, ...] = ()
    """For `==`, the classes that C++ compares that one with, among those of its own template."""


@dataclass(frozen=True)
class Instance:
    """What the text of an `Instantiate` rule stands for: a class, overloads, or one call."""

    key: str | None = None
    functions: tuple[Function, ...] = ()
    is_call: bool = False
    objects: tuple[str, ...] = ()
    """In a call, the keys of the classes of the objects that it is given."""
    object_index: int | None = None
    """In a call of an operator, the operand that is `self` in Python."""
    bounded_by: Literal["", "iterators", "size"] = ""
    """For `operator[]` with an integer: the class has `begin` and `end`, or `data` and `size`."""
    assigns: bool = False
    """The call's last argument is assigned to its result, as in `x[i] = value`."""


class Reallocation(IntEnum):
    """Whether a function can give an object new memory, as far as its body shows."""

    NEVER = 0
    UNKNOWN = 1
    FREES = 2


@dataclass(frozen=True)
class TemplateArgument:
    """What a letter in a rule's type stands for, in one instance."""

    name: str
    spelling: str
    is_type: bool = True

    @property
    def declaration(self) -> str:
        head = "using" if self.is_type else "static constexpr auto"
        return f"{head} {self.name} = {self.spelling};"


@dataclass(frozen=True)
class Fit:
    """A class is one that a `Convert` or an `Array` rule names."""

    rule: str
    """The name of the rule's class."""
    pattern: str
    arguments: tuple[TemplateArgument, ...]
    via: Type | None = None
    """Of a `Convert` rule, unless that is no type for these arguments."""


@dataclass(frozen=True, kw_only=True)
class Api:
    """Everything to bind, in the headers' order."""

    language: Literal["c", "c++"]
    prelude: str
    """The source text that includes the headers. Generated code starts with the same."""
    files: tuple[str, ...] = ()
    """Every file that was read."""
    namespaces: tuple[Namespace, ...] = ()
    functions: tuple[Function, ...] = ()
    records: Mapping[str, Record] = field(default_factory=dict)
    enums: Mapping[str, Enum] = field(default_factory=dict)
    variables: tuple[Variable, ...] = ()
    macros: tuple[Macro, ...] = ()
    computed: tuple[Computed, ...] = ()
    aliases: tuple[Alias, ...] = ()
    synonyms: tuple[Synonym, ...] = ()
    omissions: tuple[Omission, ...] = ()
    templates: tuple[Template, ...] = ()
    instances: Mapping[str, Instance] = field(default_factory=dict)
    """By the text of the rule."""
    named_types: Mapping[str, Type] = field(default_factory=dict)
    """The types that `Variadic` and `Cast` rules spell, by their text."""
    fits: Mapping[str, tuple[Fit, ...]] = field(default_factory=dict)
    """By the key of the record."""
    reallocation: Mapping[object, Reallocation] = field(default_factory=dict)
    """For functions that may change an array, by their `identity`."""
    patterns: frozenset[str] = frozenset()
    """The types of `Convert` and `Array` rules that name a type or a template."""
    shadowed: frozenset[str] = frozenset()
    """Names of functions, variables, fields and enumerators that are also object-like macros."""
    thrown_names: frozenset[str] = frozenset()
    """The unqualified names of the classes that the headers throw, or document as thrown."""
    defines_symbols: bool = False
    """Some included file has an `external` definition, so only one object file may include it."""
    declared: frozenset[str] = frozenset()
    """In C++, the qualified name of all that any included file declares in a namespace."""

    @cached_property
    def includes_assert(self) -> bool:
        return any(path.rpartition("/")[2] == "assert.h" for path in self.files)

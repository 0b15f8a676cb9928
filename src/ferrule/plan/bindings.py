"""The plan: everything that a module will hold, decided and named.

`symbol` is an entry's name in generated code, and entries refer to each other by it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..model import Api, Function, Location, Tagged, Type
from ..rules import Rule
from .abi import (
    ArrayFlag,
    ClassFlag,
    FieldFlag,
    Is,
    ParameterFlag,
    Role,
    SignatureFlag,
    Success,
    Unit,
)
from .code.fragments import Fragment
from .converters.base import Converter
from .stubs.annotations import Annotation, Name


@dataclass(frozen=True)
class ExpressionPlan:
    """An expression from a rule, and the fragment that evaluates it."""

    invoke: str
    text: str


@dataclass(frozen=True)
class RaisingPlan:
    expression: ExpressionPlan
    exception: str
    """The name of a built-in class."""


@dataclass(frozen=True)
class Tie:
    """A count that no rule names. It is checked, and changes no signature."""

    count: int
    """The index of a parameter, or of a field."""
    unit: Unit
    is_stated: bool
    """By the header, as opposed to inferred from names."""


@dataclass
class ParameterPlan:
    name: str
    converter: Converter
    role: Role = Role.ARGUMENT
    flags: set[ParameterFlag] = field(default_factory=set)
    length: int | None = None
    length_field: tuple[str, str] | None = None
    """A class's symbol and the name of its field."""
    length_expression: ExpressionPlan | None = None
    bound: ExpressionPlan | None = None
    """Of a pointer that the call gives."""
    row_length: ExpressionPlan | None = None
    """Of each pointer in an array of pointers."""
    tie: Tie | None = None
    may_be_absent: bool = False
    """A null pointer is allowed whatever its `length_expression` says."""
    is_read_by_rule: bool = False
    none_count: int = 0
    keeper: int | None = None
    extent: int = 0
    handle: str | None = None
    optional: bool = False
    default_literal: str | None = None
    default_maker: str | None = None
    conversion: str | None = None
    """The signature that makes it from the argument."""

    @property
    def is_passed(self) -> bool:
        return self.role in (Role.ARGUMENT, Role.CAPACITY)

    @property
    def is_returned(self) -> bool:
        is_updated = self.role == Role.CAPACITY and ParameterFlag.IN_OUT in self.flags
        return self.role == Role.OUT or is_updated


@dataclass(frozen=True)
class CheckPlan:
    success: Success
    drops_result: bool
    uses_errno: bool
    codes: tuple[int, ...] = ()
    condition: ExpressionPlan | None = None
    message: str | None = None
    message_argument: int | None = None
    text: ExpressionPlan | None = None
    code: ExpressionPlan | None = None
    code_function: str | None = None
    errors: tuple[RaisingPlan, ...] = ()


@dataclass(frozen=True)
class StatusPlan:
    symbol: str
    create: str
    destroy: str
    code: str
    message: str
    ok: int


@dataclass(frozen=True)
class HandlePlan:
    symbol: str
    steps: tuple[str, ...]
    retain: str | None = None


@dataclass(frozen=True)
class PassedOver:
    """A check that names a function, by a glob or with its overloads, and does not fit it."""

    name: str
    rule: str
    reason: str


@dataclass(kw_only=True)
class SignaturePlan:
    symbol: str
    name: str
    parameters: list[ParameterPlan]
    result: Converter
    prototype: str = ""
    doc: str = ""
    library_symbol: str | None = None
    invoke: str | None = None
    invoke_direct: str | None = None
    flags: set[SignatureFlag] = field(default_factory=set)
    result_length: int | None = None
    result_handle: str | None = None
    status: str | None = None
    check: CheckPlan | None = None
    requirements: list[RaisingPlan] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    result_bound: ExpressionPlan | None = None
    on_error: str | None = None
    is_free_operator: bool = False
    place: tuple[str, str] | None = None
    """For an entry that the runtime calls by itself: its table's symbol, and its offset's."""

    @property
    def arity(self) -> int:
        return sum(parameter.is_passed for parameter in self.parameters)

    @property
    def required(self) -> int:
        optional = (index for index, each in enumerate(self.parameters) if each.optional)
        return next(optional, len(self.parameters))

    @property
    def is_method(self) -> bool:
        return any(parameter.role == Role.SELF for parameter in self.parameters)


@dataclass(frozen=True)
class Argument:
    name: str
    annotation: Annotation
    default: str | None = None


@dataclass(frozen=True)
class Form:
    """One way to call a function from Python."""

    arguments: tuple[Argument, ...]
    returns: Annotation
    doc: str = field(default="", compare=False)
    keywords_only: bool = False


@dataclass
class FunctionPlan:
    symbol: str
    name: str
    overloads: list[SignaturePlan] = field(default_factory=list)
    is_operator: bool = False
    forms: list[Form] = field(default_factory=list)
    template: str | None = None
    """The native name under which further overloads are made on demand."""
    doc: str = ""
    """Of that template."""
    has_calls: bool = False
    """A rule spells a call of it, which then wins over the overloads."""
    compared: tuple[str, ...] = ()
    """As in `Template`."""

    @property
    def is_method(self) -> bool:
        return any(overload.is_method for overload in self.overloads)


@dataclass(frozen=True)
class PropertyPlan:
    getter: FunctionPlan | None
    setter: FunctionPlan | None


@dataclass(frozen=True)
class CallbackPlan:
    symbol: str
    signature: SignaturePlan
    thunk: str | None


@dataclass
class FieldPlan:
    name: str
    doc: str
    converter: Converter
    flags: set[FieldFlag]
    bits: int = 0
    offset: str | None = None
    access: str | None = None
    length: str | None = None
    """The name of the field that counts this one."""
    tie: Tie | None = None
    handle: str | None = None
    """What frees the old value of an owning field."""
    call: FunctionPlan | None = None
    """How the function that it points to is called, in a table of functions."""
    length_expression: ExpressionPlan | None = None


@dataclass(frozen=True)
class VariablePlan:
    symbol: str
    converter: Converter
    doc: str
    read_only: bool = True
    library_symbol: str | None = None
    literal: int | None = None
    value: str | None = None
    address: str | None = None
    thread_local: bool = False


@dataclass(frozen=True, kw_only=True)
class Attribute:
    kind: Is
    entry: "Scope | FunctionPlan | PropertyPlan | VariablePlan | str"
    index: int = 0


@dataclass(kw_only=True, eq=False)
class Scope:
    """The module, whose symbol and qualname are empty, a namespace, a class or an enum."""

    symbol: str = ""
    qualname: str = ""
    attributes: dict[str, Attribute] = field(default_factory=dict)

    def qualify(self, name: str) -> str:
        return f"{self.qualname}.{name}" if self.qualname else name


@dataclass(kw_only=True, eq=False)
class EnumPlan(Scope):
    """Its attributes are its operators: free functions that take it first."""

    key: str
    doc: str
    annotation: Name
    scoped: bool
    signed: bool
    members: tuple[tuple[str, int], ...]
    parent_key: str | None = None
    """The key that it has in an inherited module."""

    @property
    def imported(self) -> bool:
        return self.parent_key is not None


@dataclass(frozen=True)
class ArrayPlan:
    """A `FerruleArray`, whose operations are fragments."""

    describe: str
    foresee: str
    protects: str | None
    make: str | None
    flags: set[ArrayFlag]


@dataclass(frozen=True)
class ExceptionPlan:
    catcher: str
    builtin: str
    messages: tuple[str, ...]
    """The members that may give its message."""


@dataclass(kw_only=True, eq=False)
class ClassPlan(Scope):
    key: str
    annotation: Name
    doc: str = ""
    flags: set[ClassFlag] = field(default_factory=set)
    layout: str | None = None
    copying: str | None = None
    bases: list[tuple["ClassPlan", str]] = field(default_factory=list)
    """Each with the fragment that casts to it."""
    fields: list[FieldPlan] = field(default_factory=list)
    constructors: FunctionPlan | None = None
    forms: list[Form] = field(default_factory=list)
    """The ways to construct it."""
    handle: str | None = None
    cursor: str | None = None
    element: Converter | None = None
    subclass: str | None = None
    array: ArrayPlan | None = None
    refusal: str | None = None
    """Why Python cannot call it."""
    exception: ExceptionPlan | None = None
    conversions: FunctionPlan | None = None
    pointee: tuple[str, "ClassPlan"] | None = None
    """Of a smart pointer: the method that follows it, and the class that it points to."""
    mixins: list[str] = field(default_factory=list)
    parent_key: str | None = None
    """The key that it has in an inherited module."""

    @property
    def imported(self) -> bool:
        return self.parent_key is not None


@dataclass(frozen=True)
class Outcome:
    """One line of the report: a declaration, and the reason if it was skipped."""

    kind: str
    name: str
    location: Location
    reason: str | None = None
    library_symbol: str | None = None
    unowned: bool = False


@dataclass(frozen=True)
class Wrapper:
    """The code for one declaration, which nothing else in the module needs."""

    function: Function
    signatures: tuple[SignaturePlan, ...]
    checks: tuple[str, ...]
    position: int
    """Among all the module's functions, whether or not a rule names them."""

    @property
    def fragments(self) -> list[str]:
        return [*(each.invoke for each in self.signatures if each.invoke), *self.checks]


@dataclass(frozen=True, kw_only=True)
class Heritage:
    """What a module leaves to the modules that inherit it."""

    name: str
    strict: bool
    rules: tuple[Rule, ...]
    """Its own and its parents'."""
    helpers: Mapping[str, tuple[Function, ...]]
    """The functions that its rules call."""
    named_types: Mapping[str, Type]
    """The types that its rules spell."""
    rule_tags: Mapping[str, Tagged]
    """The records and enums that `helpers` and `named_types` refer to."""
    annotations: Mapping[str, Name]
    """Of every class and enum that it or a parent has bound, by key."""
    exceptions: frozenset[str] = frozenset()
    """The keys of the exception classes among those."""
    pending: frozenset[str] = frozenset()
    """The keys of the instances whose members are still to come."""


@dataclass(kw_only=True)
class Plan:
    name: str
    api: Api
    guard: str | None
    parents: tuple[str, ...]
    heritage: Heritage
    module: Scope
    namespaces: list[Scope]
    classes: list[ClassPlan]
    """Bases first."""
    enums: list[EnumPlan]
    signatures: list[SignaturePlan]
    callbacks: list[CallbackPlan]
    handles: list[HandlePlan]
    statuses: list[StatusPlan]
    fragments: list[Fragment]
    outcomes: list[Outcome]
    instances: dict[str, Attribute]
    """By the text of the `Instantiate` rule."""
    wrappers: list[Wrapper]
    """Those that could wait for their first use."""
    is_extension: bool = False
    """It adds to its one parent, which is loaded already."""
    supplies: Mapping[int, str] = field(default_factory=dict)
    """In an extension: the fragment for each of these positions in the parent's `signatures`."""
    whole: "Plan | None" = None
    """If some wrappers are deferred, the plan that has them all."""

    @property
    def is_complete(self) -> bool:
        return self.whole is None

    @property
    def has_templates(self) -> bool:
        is_pending = any(ClassFlag.PENDING in each.flags for each in self.classes)
        return is_pending or any(each.template for each in self.functions)

    @property
    def doc(self) -> str:
        return f"Bindings for {self.name}, generated by Ferrule."

    @property
    def scopes(self) -> list[Scope]:
        return [self.module, *self.namespaces, *self.classes, *self.enums]

    @property
    def functions(self) -> list[FunctionPlan]:
        entries = [each.entry for scope in self.scopes for each in scope.attributes.values()]
        entries += [each.entry for each in self.instances.values()]
        named = [entry for entry in entries if isinstance(entry, FunctionPlan)]
        for entry in (each for each in entries if isinstance(each, PropertyPlan)):
            named += filter(None, [entry.getter, entry.setter])
        named += [field.call for each in self.classes for field in each.fields if field.call]
        named += [each.conversions for each in self.classes if each.conversions]
        return named + [each.constructors for each in self.classes if each.constructors]

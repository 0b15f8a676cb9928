"""Decides what the stub declares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from ..abi import Is
from ..bindings import (
    Argument,
    Attribute,
    ClassPlan,
    EnumPlan,
    FieldPlan,
    Form,
    FunctionPlan,
    Plan,
    PropertyPlan,
    Scope,
    VariablePlan,
)
from ..naming.names import unique
from .annotations import (
    ANY,
    CALLABLE,
    ELLIPSIS,
    NONE,
    POINTER,
    Annotation,
    Home,
    Name,
    Word,
    own,
    union,
)
from .forms import element_forms, field_annotations

_LIBERTIES = {
    "c": "override assignment overload-overlap overload-cannot-match",
    "c++": "override assignment overload-overlap overload-cannot-match performance-limit misc",
}
"""Native code hides and overloads names in ways that mypy reports with these error codes."""


@dataclass(frozen=True)
class Variable:
    name: str
    annotation: Annotation | None
    doc: str = ""
    value: Annotation | int | None = None


@dataclass(frozen=True)
class Function:
    name: str
    parameters: Sequence[Argument | str]
    """`self`, `*` and `/` are strings."""
    returns: Annotation
    doc: str
    decorators: Sequence[Annotation]


@dataclass(frozen=True)
class Class:
    name: str
    members: Sequence["Member"]
    bases: Sequence[Annotation] = ()
    doc: str = ""
    decorators: Sequence[Annotation] = ()
    ignored_errors: Sequence[str] = ()
    metaclass: Annotation | None = None


Member: TypeAlias = Variable | Function | Class


def outline(plan: Plan) -> Class:
    """The module, in the form of a class."""
    members, ignored = list(_members(plan.module)), _LIBERTIES[plan.api.language].split()
    return Class(plan.name, members, doc=plan.doc, ignored_errors=ignored)


def _typing(name: str) -> Name:
    return Name("typing", name)


def _members(scope: Scope) -> Iterator[Member]:
    live: list[Member] = []
    for name, attribute in scope.attributes.items():
        entry = attribute.entry
        is_live = attribute.kind == Is.VARIABLE and not isinstance(scope, ClassPlan)
        if is_live and isinstance(entry, VariablePlan):
            field = FieldPlan(name, entry.doc, entry.converter, set())
            live += _field(field)
            if name != "variables":
                yield Variable(name, field_annotations(field)[0], entry.doc)
        else:
            yield from _attribute(scope, name, attribute)
    if live:
        yield Class("_Variables", live, decorators=[_typing("type_check_only")])
        yield Variable("variables", Word("_Variables"))


def _attribute(scope: Scope, name: str, attribute: Attribute) -> Iterator[Member]:
    entry = attribute.entry
    # A subclass may have a constant of the same name, which `Final` would forbid.
    qualifier = _typing("ClassVar" if isinstance(scope, ClassPlan) else "Final")
    if attribute.kind == Is.EXPLANATION:
        return
    if attribute.kind == Is.PROTECTED and attribute.index and isinstance(entry, FunctionPlan):
        yield Variable(name, entry.overloads[0].result.gives_any, entry.overloads[0].doc)
        return
    if attribute.kind == Is.COMPUTED and isinstance(entry, FunctionPlan):
        returns = next(form.returns for form in entry.forms if not form.arguments)
        annotation = returns if len(entry.overloads) > 1 else qualifier[returns]
        yield Variable(name, annotation, entry.overloads[0].doc)
    elif isinstance(entry, PropertyPlan):
        yield from _property(name, entry)
    elif isinstance(entry, str):
        yield Variable(name, CALLABLE[ELLIPSIS, _typing("NoReturn")], entry)
    elif isinstance(entry, FunctionPlan) and not entry.overloads:
        yield Variable(name, ANY, entry.doc)  # Only the compiler can tell what a template gives.
    elif isinstance(entry, FunctionPlan):
        is_static = bool(scope.qualname) and not entry.is_method
        yield from _overloads(name, entry.forms, entry.is_method, is_static)
    elif isinstance(entry, VariablePlan) and not (entry.read_only or isinstance(scope, ClassPlan)):
        yield Variable(name, entry.converter.gives_any, entry.doc)
    elif isinstance(entry, VariablePlan):
        yield Variable(name, qualifier[entry.converter.gives_any], entry.doc)
    elif attribute.kind == Is.ENUMERATOR and isinstance(entry, EnumPlan):
        yield Variable(name, qualifier[entry.annotation])
    elif entry.qualname != scope.qualify(name) or getattr(entry, "imported", False):
        target = getattr(entry, "annotation", own(entry.qualname))
        yield Variable(name, _typing("TypeAlias"), value=target)
    elif isinstance(entry, EnumPlan):
        yield _enum(name, entry)
    elif isinstance(entry, ClassPlan):
        yield _class(name, entry)
    else:
        yield Class(name, list(_members(entry)), metaclass=_metaclass(entry))


def _metaclass(namespace: Scope) -> Name | None:
    for each in namespace.attributes.values():
        is_writable = isinstance(each.entry, VariablePlan) and not each.entry.read_only
        if is_writable or each.kind == Is.VARIABLE:
            return Name("ferrule.runtime.members", "Namespace")
    return None


def _enum(name: str, enum: EnumPlan) -> Class:
    members: list[Member] = [Variable(member, None, value=value) for member, value in enum.members]
    for special, attribute in enum.attributes.items():
        assert isinstance(attribute.entry, FunctionPlan)
        forms = [replace(each, arguments=each.arguments[1:]) for each in attribute.entry.forms]
        members += _overloads(special, forms)
    base = Name("enum", "Enum" if enum.scoped else "IntEnum")
    ignored = () if enum.members else ("misc", "unused-ignore")
    return Class(name, members, [base], enum.doc, ignored_errors=ignored)


def _class(name: str, plan: ClassPlan) -> Class:
    members = [member for field in plan.fields for member in _field(field)]
    for special, forms in {"__init__": plan.forms, **element_forms(plan)}.items():
        members += _overloads(special, forms)
    if plan.pointee:
        taken = {"close", "closed", "address", *_member_names(plan)}
        members += _pointee_members(plan.pointee[1], taken)
    bases = [base.annotation for base, _ in plan.bases] or [POINTER]
    if plan.exception and plan.exception.builtin not in _builtins_above(plan):
        bases.append(Name("builtins", plan.exception.builtin))
    return Class(name, [*members, *_members(plan)], [*map(_mixin, plan.mixins), *bases], plan.doc)


def _member_names(plan: ClassPlan) -> Iterator[str]:
    yield from (*plan.attributes, *(field.name for field in plan.fields))
    for base, _ in plan.bases:
        yield from _member_names(base)


def _pointee_members(plan: ClassPlan, taken: set[str]) -> Iterator[Member]:
    for field in plan.fields:
        yield from _field(field) if field.name not in taken else ()
    for name, attribute in plan.attributes.items():
        is_method = isinstance(attribute.entry, FunctionPlan) and attribute.entry.is_method
        if is_method and name not in taken and not name.startswith("__"):
            yield from _attribute(plan, name, attribute)
    taken.update(plan.attributes, (field.name for field in plan.fields))
    for base, _ in plan.bases:
        yield from _pointee_members(base, taken)


def _builtins_above(plan: ClassPlan) -> list[str]:
    return [base.exception.builtin for base, _ in plan.bases if base.exception]


def _mixin(path: str) -> Name:
    module, _, qualname = path.partition(":") if ":" in path else path.rpartition(".")
    return Name(module, qualname, Home.ELSEWHERE)


def _field(field: FieldPlan) -> Iterator[Member]:
    if field.name.startswith("__"):
        return  # A class body would mangle the name, and C reserves it for the implementation.
    yield from _accessors(field.name, *field_annotations(field), field.doc)


def _property(name: str, plan: PropertyPlan) -> Iterator[Member]:
    getters, setters = (each.forms if each else [] for each in (plan.getter, plan.setter))
    gives = getters[0].returns if getters else _typing("Never")
    accepts = union(*(each.arguments[0].annotation for each in setters)) if setters else None
    return _accessors(name, gives, accepts, [*getters, *setters][0].doc)


def _accessors(
    name: str, gives: Annotation, accepts: Annotation | None, doc: str
) -> Iterator[Member]:
    if accepts == gives:
        yield Variable(name, gives, doc)
        return
    yield Function(name, ["self"], gives, doc, [Name("builtins", "property")])
    if accepts:
        parameters = ("self", Argument("value", accepts))
        yield Function(name, parameters, NONE, "", [Word(f"{name}.setter")])


def _overloads(
    name: str, forms: Sequence[Form], is_method: bool = True, is_static: bool = False
) -> Iterator[Function]:
    decorators = [_typing("overload")] * (len(forms) > 1)
    decorators += [Name("builtins", "staticmethod")] * is_static
    is_special = name.startswith("__") and name.endswith("__")
    for form in forms:
        parameters: list[Argument | str] = [*["*"] * form.keywords_only, *form.arguments]
        if is_method:
            parameters.insert(0, unique("self", [each.name for each in form.arguments]))
        if name == "__init__" and not form.arguments:
            # Says the same as no parameters, and agrees with the slot's `*args` for stubtest.
            parameters.append(Argument("*_", _typing("Never")))
        elif is_method and is_special and name not in ("__init__", "__call__"):
            parameters.append("/")
        yield Function(name, parameters, form.returns, form.doc, decorators)

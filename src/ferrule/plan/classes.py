"""Records as classes: layout, bases, iteration and members."""

from .. import model
from ..model import Function, Record
from ..rules import Extend, Opaque
from . import reporting, virtuals
from .bindings import ClassPlan, FunctionPlan
from .context import Context
from .converters.dispatch import value_converter
from .failure import Unbindable
from .fields import bind_fields
from .fragments import Datum
from .functions import bind_function
from .handles import handle_for_type
from .names import symbol
from .spelling import referent
from .values import bind_variable


def plan_structure(context: Context, record: Record, plan: ClassPlan) -> None:
    """Everything that signatures may depend on."""
    names = context.lookup.names(record)
    plan.handle = handle_for_type(context, names)
    reporting.plan_statuses(context, record)
    plan.mixins = [rule.mixin for rule in context.rules.take(Extend, names)]
    is_opaque = bool(context.rules.take(Opaque, names))
    if record.own:
        context.bound("type", record)
    if not record.complete:
        return
    flags = {
        "HOLDS_POINTERS": record.holds_pointers,
        "UNION": record.tag == "union",
        "AGGREGATE": not record.declares_constructor and not is_opaque,
        "ABSTRACT": record.abstract,
    }
    plan.flags |= {flag for flag, is_set in flags.items() if is_set}
    _plan_layout(context, record, plan)
    if not is_opaque:
        bind_fields(context, record, plan)
    if context.is_cpp:
        _plan_bases(context, record, plan)
        _plan_iteration(context, record, plan)
    virtuals.plan_subclass(context, record, plan)


def bind_members(context: Context, record: Record, plan: ClassPlan) -> None:
    for variable in record.variables:
        bind_variable(context, variable)
    # A derived `!=` must lose ties to one that the class declares.
    for method in sorted(record.methods, key=lambda each: each.name == "operator=="):
        if _is_callable(context, method, plan):
            bind_function(context, method)
    if plan.subclass and not record.declares_constructor:
        bind_function(context, _default_constructor(record))
    _offer_len(context, plan)


def _made_by(record: Record, kind: str, type: str, maker: str, arguments: str = "") -> Datum:
    """One of the runtime's descriptions, as a template of its C++ headers makes it."""
    name = symbol(kind, record.key + arguments)
    return Datum(
        name=name,
        location=record.location,
        declaration=f"const {type} {name}",
        value=f"::ferrule::{maker}<{record.spelling}{arguments}>()",
    )


def _plan_layout(context: Context, record: Record, plan: ClassPlan) -> None:
    """Traits can promise what does not compile, so each description has a humbler one behind it."""
    if not context.is_cpp:
        name = symbol("layout", record.key)
        layout = Datum(
            name=name,
            location=record.location,
            stateless=True,
            declaration=f"const FerruleLayout {name}",
            value=f"FERRULE_C_LAYOUT({record.spelling})",
        )
        plan.layout = context.first_viable(layout)
        return
    plan.layout = context.first_viable(
        _made_by(record, "layout", "FerruleLayout", "layout"),
        _made_by(record, "remains", "FerruleLayout", "destructible_layout"),
        _made_by(record, "extent", "FerruleLayout", "opaque_layout"),
    )
    plan.copying = context.first_viable(
        _made_by(record, "copying", "FerruleCopying", "copying"),
        _made_by(record, "moving", "FerruleCopying", "moving"),
    )


def _plan_bases(context: Context, record: Record, plan: ClassPlan) -> None:
    """A base that another base already has is left to that one, or Python finds no method order."""
    bases = [
        each for each in context.lookup.ancestry(record.key)[1:] if each.key in context.classes
    ]
    indirect = {each.key for base in bases for each in context.lookup.ancestry(base.key)[1:]}
    for base in (each for each in bases if each.key not in indirect):
        casts = context.first_viable(
            _made_by(record, "casts", "FerruleCasts", "casts", f", {base.spelling}"),
            _made_by(record, "upcast", "FerruleCasts", "up_casts", f", {base.spelling}"),
        )
        if casts:
            plan.bases.append((context.classes[base.key], casts))


def _plan_iteration(context: Context, record: Record, plan: ClassPlan) -> None:
    if record.element is None:
        return
    try:
        plan.element = value_converter(context, record.element)
    except Unbindable:
        return
    element = f", {context.spell.code(record.element)}"
    plan.cursor = context.first_viable(
        _made_by(record, "cursor", "FerruleCursor", "cursor", element)
    )
    plan.element = plan.element if plan.cursor else None


def _is_callable(context: Context, method: Function, plan: ClassPlan) -> bool:
    if method.kind == "constructor":
        sources = [referent(parameter.type) for parameter in method.type.parameters]
        copies = len(sources) == 1 and getattr(sources[0], "key", None) == plan.key
        if copies and method.deleted:
            return False
        is_for_subclasses = method.access == "protected" and "ABSTRACT" in plan.flags
        return method.access == "public" or (is_for_subclasses and bool(plan.subclass))
    is_for_super = method.access == "protected" and plan.key in context.overridable
    return method.access == "public" or is_for_super


def _default_constructor(record: Record) -> Function:
    return Function(
        name=record.name,
        parent=record.key,
        location=record.location,
        kind="constructor",
        definition="inline",
        type=model.FunctionType(model.Void(), ()),
    )


def _offer_len(context: Context, plan: ClassPlan) -> None:
    """A container's length is its `size()`, and not the count of objects behind the pointer."""
    size = plan.attributes["size"].entry if "size" in plan.attributes else None
    if plan.cursor and isinstance(size, FunctionPlan):
        for overload in size.overloads:
            if overload.result.is_integer and overload.is_method and len(overload.parameters) == 1:
                context.scopes.add_overload(plan.key, "__len__", overload)

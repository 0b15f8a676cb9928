"""Records as classes: layout, bases, iteration and members."""

from ... import model
from ...model import Function, Record
from ...model.spelling import referent
from ...rules import Extend, Opaque
from ..abi import ClassFlag
from ..bindings import ClassPlan, FunctionPlan
from ..code.fragments import Aspect, Description
from ..context import Context
from ..converters.dispatch import value_converter
from ..converters.shorthands import tuple_types
from ..failure import Unbindable
from ..naming.names import symbol
from ..rules.failures import status
from ..rules.ownership.handles import handle_for_type
from ..rules.shapes import arrays, virtuals
from .fields import bind_fields
from .functions import bind_function
from .values import bind_variable


def plan_structure(context: Context, record: Record, plan: ClassPlan) -> None:
    """Everything that signatures may depend on."""
    names = context.lookup.names(record)
    plan.handle = handle_for_type(context, names)
    if plan.handle and context.handles[plan.handle].retain:
        plan.flags.add(ClassFlag.COUNTS_REFERENCES)
    status.plan_statuses(context, record)
    plan.mixins = [rule.mixin for rule in context.rules.take(Extend, names)]
    is_opaque = bool(context.rules.take(Opaque, names))
    if record.own:
        context.bound("type", record)
    if record.pending and not (is_opaque or plan.mixins or plan.handle):
        plan.flags.add(ClassFlag.PENDING)
        if record.unused and not context.rules.name_exactly(names):
            return
    if not record.complete:
        return
    flags = {
        ClassFlag.HOLDS_POINTERS: record.holds_pointers,
        ClassFlag.UNION: record.tag == "union",
        ClassFlag.AGGREGATE: not record.declares_constructor and not is_opaque,
        ClassFlag.ABSTRACT: record.abstract,
        ClassFlag.TRANSPARENT: record.transparent,
    }
    plan.flags |= {flag for flag, is_set in flags.items() if is_set}
    _plan_layout(context, record, plan)
    if not is_opaque:
        bind_fields(context, record, plan)
    is_whole = record.declares_constructor or len(plan.fields) == len(record.fields)
    if is_whole and tuple_types(context, record):
        plan.flags.add(ClassFlag.TAKES_TUPLE)
    if context.is_cpp:
        _plan_bases(context, record, plan)
        _plan_iteration(context, record, plan)
    arrays.plan_array(context, record, plan)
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


def describe(
    context: Context, record: Record, *aspects: Aspect, other: model.Type | None = None
) -> str | None:
    """Traits can promise what does not compile, so an aspect may have humbler ones behind it.

    They cost next to nothing, so all are compiled, and a refusal needs no further round.
    """
    types = [model.RecordType(record.key), *filter(None, [other])]
    key = ", ".join([record.key, *map(context.spell.code, types[1:])])
    viable = [
        context.require(
            Description(
                name=name,
                location=record.location,
                aspect=aspect,
                types=types,
            )
        )
        for aspect in aspects
        if (name := symbol(aspect, key)) not in context.failures
    ]
    return next(iter(viable), None)


def _plan_layout(context: Context, record: Record, plan: ClassPlan) -> None:
    humbler = [Aspect.DESTRUCTIBLE_LAYOUT, Aspect.OPAQUE_LAYOUT] * context.is_cpp
    plan.layout = describe(context, record, Aspect.LAYOUT, *humbler)
    if context.is_cpp:
        plan.copying = describe(context, record, Aspect.COPYING, Aspect.MOVING)


def _plan_bases(context: Context, record: Record, plan: ClassPlan) -> None:
    """A base that another base already has is left to that one, or Python finds no method order."""
    bases = [
        each for each in context.lookup.ancestry(record.key)[1:] if each.key in context.classes
    ]
    indirect = {each.key for base in bases for each in context.lookup.ancestry(base.key)[1:]}
    for base in (each for each in bases if each.key not in indirect):
        other = model.RecordType(base.key)
        if casts := describe(context, record, Aspect.CASTS, Aspect.UP_CASTS, other=other):
            plan.bases.append((context.classes[base.key], casts))


def _plan_iteration(context: Context, record: Record, plan: ClassPlan) -> None:
    if record.element is None:
        return
    try:
        plan.element = value_converter(context, record.element)
    except Unbindable:
        return
    plan.cursor = describe(context, record, Aspect.CURSOR, other=record.element)
    plan.element = plan.element if plan.cursor else None


def _is_callable(context: Context, method: Function, plan: ClassPlan) -> bool:
    if method.kind == "constructor":
        sources = [referent(parameter.type) for parameter in method.type.parameters]
        copies = len(sources) == 1 and getattr(sources[0], "key", None) == plan.key
        if copies and method.deleted:
            return False
        is_for_subclasses = method.access == "protected" and ClassFlag.ABSTRACT in plan.flags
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

"""Decides which classes are values that another process can be given."""

from ... import model
from ...model import Field, Record
from ...model.spelling import parts
from ...model.standard import STANDARD_TEMPLATES, Family
from ...rules import Cast, Convert
from ..abi import ClassFlag, FieldFlag
from ..bindings import FieldPlan
from ..context import Context
from ..rules.shapes.fits import instance_of


def mark_values(context: Context) -> None:
    imported = {key for key, plan in context.classes.items() if plan.imported}
    for key, plan in context.classes.items():
        record = context.api.records[key]
        if plan.imported or not record.complete:
            continue
        if not record.holds_pointers and not _has_flexible_array(context, record):
            plan.flags.add(ClassFlag.PLAIN_BYTES)
        # The runtime asks a base from an inherited module, whose plan here has no fields.
        ancestry = (each for each in context.lookup.ancestry(key) if each.key not in imported)
        if all(_is_its_fields(context, each) for each in ancestry):
            plan.flags.add(ClassFlag.PLAIN_FIELDS)
        if context.is_cpp and _is_its_fields(context, record):
            for field, bound in zip(record.fields, plan.fields, strict=True):
                if not _is_exact(field.type):
                    bound.flags.add(FieldFlag.PICKLED_RAW)


def _has_flexible_array(context: Context, record: Record) -> bool:
    last = record.fields[-1].type if record.fields else None
    if isinstance(last, model.RecordType):
        return _has_flexible_array(context, context.api.records[last.key])
    return isinstance(last, model.Array) and not last.count


def _is_its_fields(context: Context, record: Record) -> bool:
    """Whether assigning its bound fields sets all of its own state."""
    plan = context.classes.get(record.key)
    if plan is None or record.hides_state or len(plan.fields) != len(record.fields):
        return False
    shadows = {each.name for each in record.fields}.intersection(
        each.name for base in context.lookup.ancestry(record.key)[1:] for each in base.fields
    )
    return (
        not shadows
        and not any(each.flags & {FieldFlag.READ_ONLY, FieldFlag.OVERLAPS} for each in plan.fields)
        and not any(_refers(part) for each in record.fields for part in parts(each.type))
        and all(_is_exact(each.type) or _is_numbers(each.type) for each in record.fields)
        and not any(
            _is_changed_by_rule(context, record, field, bound)
            for field, bound in zip(record.fields, plan.fields, strict=True)
        )
    )


def _is_changed_by_rule(context: Context, record: Record, field: Field, bound: FieldPlan) -> bool:
    """Whether a rule may show Python less than the field holds, with no way around it."""
    casts = context.rules.find(Cast, context.lookup.names(record))
    if any(match.rule.member == field.name for match in casts):
        return not (bound.offset and isinstance(field.type, model.Integer | model.EnumType))
    # The runtime reads a converted field as its own class, but not a container's elements.
    _, *inner = parts(field.type)
    rules = (
        instance_of(context, Convert, each.key)
        for each in inner
        if isinstance(each, model.RecordType)
    )
    return any(each and each.match.rule.get for each in rules)


def _is_exact(type: model.Type) -> bool:
    """Whether reading it from Python and assigning it back changes nothing."""
    return not any(map(_loses_something, parts(type)))


def _loses_something(type: model.Type) -> bool:
    match type:
        case model.Floating(size=size) | model.Complex(model.Floating(size=size)):
            return size > 8
        case model.Standard(family=Family.PATH | Family.TIME_POINT):
            return True  # An empty path reads as ".", and a time is rounded and local.
        case model.Standard(_, (count, int(ticks), int(per)), family=Family.DURATION):
            return not isinstance(count, model.Integer) or bool(ticks * 1_000_000 % per)
        case model.Standard(family=Family.OPTIONAL | Family.VARIANT):
            kinds = _python_kinds(type)
            return len(set(kinds)) < len(kinds)
    return False


def _python_kinds(type: model.Type | int) -> list[object]:
    """What tells each alternative from the others, once it is a Python value."""
    match type:
        case model.Standard(_, held, family=Family.OPTIONAL | Family.VARIANT):
            empty = [Family.EMPTY] if type.family is Family.OPTIONAL else []
            return [*empty, *(kind for each in held for kind in _python_kinds(each))]
        case model.Standard(family=family):
            return [Family.SEQUENCE if family is Family.TUPLE else family]
        case model.RecordType(key) | model.EnumType(key):
            return [key]
    return [type.__class__]


def _is_numbers(type: model.Type) -> bool:
    """Whether its bytes are all there is to it."""
    inline = (Family.DURATION, Family.TIME_POINT, Family.COMPLEX, Family.TUPLE, Family.EMPTY)
    return all(
        part.family in (*inline, Family.OPTIONAL, Family.VARIANT) or part.template == "array"
        if isinstance(part, model.Standard)
        else not isinstance(part, model.RecordType)
        for part in parts(type)
    )


def _refers(type: model.Type) -> bool:
    if isinstance(type, model.Standard):
        is_view = STANDARD_TEMPLATES[type.template].is_view
        return is_view or type.family in (Family.SMART_POINTER, Family.FUNCTION)
    is_flexible = isinstance(type, model.Array) and not type.count
    return is_flexible or isinstance(type, model.Pointer | model.Reference)

"""Decides which classes are values that another process can be given."""

from ... import model
from ...model import Record
from ...model.spelling import parts
from ...model.standard import STANDARD_TEMPLATES, Family
from ..abi import ClassFlag, FieldFlag
from ..context import Context


def mark_values(context: Context) -> None:
    for key, plan in context.classes.items():
        record = context.api.records[key]
        if plan.imported or not record.complete:
            continue
        if not record.holds_pointers and not _has_flexible_array(context, record):
            plan.flags.add(ClassFlag.PLAIN_BYTES)
        if all(_is_its_fields(context, each) for each in context.lookup.ancestry(key)):
            plan.flags.add(ClassFlag.PLAIN_FIELDS)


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
    )


def _refers(type: model.Type) -> bool:
    if isinstance(type, model.Standard):
        is_view = STANDARD_TEMPLATES[type.template].is_view
        return is_view or type.family in (Family.SMART_POINTER, Family.FUNCTION)
    is_flexible = isinstance(type, model.Array) and not type.count
    return is_flexible or isinstance(type, model.Pointer | model.Reference)

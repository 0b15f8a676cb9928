"""The fields of a record, as attributes."""

import struct
from dataclasses import replace

from ... import model
from ...model import Field, Record
from ...patterns import is_glob, matches
from ...rules import Cast, Rename
from ..abi import FieldFlag, Kind, TypeFlag
from ..bindings import ClassPlan, FieldPlan
from ..code.expressions import AsTypeOf, Converted, Expression, Member, Operation, Slot
from ..code.fragments import Body, Invoker, Offset
from ..code.passing import NOTHING
from ..context import Context
from ..converters.dispatch import value_converter
from ..failure import Unbindable
from ..naming.names import python_name, symbol, unique
from ..rules.counts import field_rules
from ..rules.rulebook import did_you_mean

_INTEGRAL = (model.Bool, model.Integer, model.EnumType)


def bind_fields(context: Context, record: Record, plan: ClassPlan) -> None:
    bound: dict[str, tuple[Field, FieldPlan]] = {}
    for field in record.fields:
        if not field.name or context.is_left_out("field", field):
            continue
        try:
            planned = _field(context, record, field)
        except Unbindable as reason:
            context.skipped("field", field, str(reason))
            continue
        if planned.name != field.name:
            others = [*(each.name for each in plan.fields), *(each.name for each in record.fields)]
            planned.name = unique(planned.name, others)
        plan.fields.append(planned)
        bound[field.name] = field, planned
        context.bound("field", field)
    field_rules.apply(context, record, bound)


def _field(context: Context, record: Record, field: Field) -> FieldPlan:
    context.beliefs.confirm_value(field)
    names = context.lookup.names(field)
    type = _cast_type(context, record, field)
    converter = value_converter(context, type, names)
    renames = context.rules.take(Rename, names)
    is_reference = isinstance(type, model.Reference)
    flags = {
        FieldFlag.READ_ONLY: type.const
        or is_reference
        or (converter.kind == Kind.ARRAY and TypeFlag.CONST in converter.flags),
        FieldFlag.MUTABLE: field.mutable,
        FieldFlag.OVERLAPS: field.overlaps,
    }
    planned = FieldPlan(
        name=renames[0].name if renames else python_name(field.name),
        doc=field.doc,
        converter=converter,
        flags={flag for flag, is_set in flags.items() if is_set},
        # An accessor converts what would be misread in place, as it does for a bit-field.
        bits=field.bits or 8 * _size(context, field.type) * _is_misread(context, field.type, type),
    )
    if planned.bits or is_reference:
        writable = FieldFlag.READ_ONLY not in planned.flags
        planned.access = context.require(_accessor(context, record, field, type, writable))
    else:
        planned.offset = context.require(_offset(context, record, field))
    return planned


def _cast_type(context: Context, record: Record, field: Field) -> model.Type:
    found = context.rules.find(Cast, context.lookup.names(record))
    for match in sorted(found, key=lambda each: is_glob(str(each.rule.member))):
        member = str(match.rule.member)
        if is_glob(member):
            cast = context.api.named_types[match.rule.type]
            if matches(member, [field.name]) and _only_adds_const(field.type, cast):
                match.satisfied = True
                return replace(cast, const=field.type.const)
            match.refuse(f'a glob picks pointers that only lack the const of "{match.rule.type}".')
            continue
        if member == field.name:
            match.satisfied = True
            cast = context.api.named_types[match.rule.type]
            converts = all(
                isinstance(each, _INTEGRAL) and _size(context, each) <= 8
                for each in (field.type, cast)
            )
            if _is_misread(context, field.type, cast) and not converts:
                context.rules.fail(match.rule, f'{match.rule.type} does not fit "{field.name}".')
            return replace(cast, const=True) if field.type.const else cast
        known = [each.name for each in record.fields]
        match.refuse(
            f'no field "{match.rule.member}".{did_you_mean(str(match.rule.member), known)}'
        )
    return field.type


def _only_adds_const(declared: model.Type, cast: model.Type) -> bool:
    """As from `char *` to `const char *`, which Python reads as text."""
    if not (isinstance(declared, model.Pointer) and isinstance(cast, model.Pointer)):
        return False
    return replace(declared.target, const=True) == cast.target


def _is_misread(context: Context, declared: model.Type, cast: model.Type) -> bool:
    """Whether the bytes of one scalar would mean another value as the other."""
    sizes = _size(context, declared), _size(context, cast)
    sorts = (model.Bool, model.Floating)
    changes_sort = any(isinstance(declared, each) != isinstance(cast, each) for each in sorts)
    return all(sizes) and (sizes[0] != sizes[1] or changes_sort)


def _size(context: Context, type: model.Type) -> int:
    """Of a scalar, and otherwise 0."""
    match type:
        case model.Integer() | model.Floating():
            return type.size
        case model.EnumType(key):
            return context.api.enums[key].underlying.size
        case model.Pointer():
            return struct.calcsize("P")
    return int(isinstance(type, model.Bool))


def _offset(context: Context, record: Record, field: Field) -> Offset:
    return Offset(
        name=symbol("offset", f"{record.key}.{field.name}"),
        location=field.location,
        hidden_macros=context.hidden_macros(field.name),
        owner=model.RecordType(record.key),
        field=field,
    )


def _accessor(
    context: Context, record: Record, field: Field, type: model.Type, writable: bool
) -> Invoker:
    passing = value_converter(context, type).passing
    member = Member(model.RecordType(record.key), field)
    read = Body(1, member if type == field.type else Converted(type, member), passing)
    value: Expression = Converted(field.type, Slot(2, passing))
    if context.is_cpp and field.type.approximate:
        value = AsTypeOf(member, value)
    write = Body(2, Operation("=", [member, value]), NOTHING)
    return Invoker(
        name=symbol("access", f"{record.key}.{field.name}"),
        location=field.location,
        hidden_macros=context.hidden_macros(field.name),
        bodies=[read, write] if writable else [read],
    )

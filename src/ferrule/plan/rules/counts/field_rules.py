"""The `Length`, `Unchecked`, `ReadOnly` and `Consumes` rules on a record's fields."""

from collections.abc import Mapping
from typing import TypeAlias

from ....model import Field, Record
from ....model.spelling import is_c_string
from ....patterns import listed, matches
from ....rules import Consumes, Length, ReadOnly, Unchecked
from ...abi import FieldFlag, Kind, Unit
from ...bindings import FieldPlan, Tie
from ...context import Context
from ...converters import pointers
from ...expressions.evaluators import Answer, DoesNotCompile, type_site
from ..ownership.handles import sole_handle
from ..rulebook import Match, did_you_mean
from .lengths import is_expression

BoundFields: TypeAlias = Mapping[str, tuple[Field, FieldPlan]]
"""By the name that the header gives each."""


def apply(context: Context, record: Record, bound: BoundFields) -> None:
    names = context.lookup.names(record)
    for length in context.rules.find(Length, names):
        if problem := _apply_length(context, record, bound, length.rule):
            length.refuse(problem)
        else:
            length.satisfied = True
    for read_only in context.rules.find(ReadOnly, names):
        _apply_read_only(bound, read_only)
    _apply_consumes(context, record, bound)
    _tie_stated_counts(bound)
    for unchecked in context.rules.find(Unchecked, names):
        name = str(unchecked.rule.member)
        if name in bound:
            bound[name][1].tie, unchecked.satisfied = None, True
        else:
            unchecked.refuse(f'no field "{name}".{did_you_mean(name, bound)}')


def _apply_consumes(context: Context, record: Record, bound: BoundFields) -> None:
    for match in context.rules.find(Consumes, context.lookup.names(record)):
        name = str(match.rule.param)
        if name not in bound:
            match.refuse(f'no field "{name}".{did_you_mean(name, bound)}')
            continue
        field, planned = bound[name]
        if planned.converter.kind != Kind.POINTER or not planned.offset:
            match.refuse(f'"{name}" is not a pointer to memory that could be freed.')
            continue
        planned.flags.add(FieldFlag.OWNING)
        planned.handle = sole_handle(context, field.type)
        match.satisfied = True


def _tie_stated_counts(bound: BoundFields) -> None:
    for field, array in bound.values():
        if not field.count or field.count.text not in bound or not _is_array(array):
            continue
        has_rule = array.length or array.length_expression
        if bound[field.count.text][1].converter.is_integer and not has_rule:
            unit = Unit.IN_BYTES if field.count.in_bytes else Unit.IN_ELEMENTS
            array.tie = Tie([*bound].index(field.count.text), unit, is_stated=True)


def _is_array(field: FieldPlan) -> bool:
    return field.converter.kind in (Kind.POINTER, Kind.STRING, Kind.ARRAY) and bool(field.offset)


def _apply_length(context: Context, record: Record, bound: BoundFields, rule: Length) -> str | None:
    """Gives what is wrong, if anything."""
    pointer, length = str(rule.pointer), str(rule.length)
    is_computed = is_expression(context, rule.length, bound) or "." in length
    for name in [pointer] if is_computed else [pointer, length]:
        if name not in bound:
            return f'no field "{name}".{did_you_mean(name, bound)}'
    field, array = bound[pointer]
    if not _is_array(array) or not (is_computed or bound[length][1].converter.is_integer):
        return f'"{pointer}" must be a pointer or an array, and "{length}" an integer.'
    if is_computed:
        site = type_site(context, record)
        try:
            array.length_expression, _ = site.evaluator(rule, length, Answer.LENGTH)
        except DoesNotCompile as problem:
            return str(problem)
    else:
        array.length = bound[length][1].name
    if is_c_string(field.type):
        array.converter = pointers.counted_characters(context, field.type)
    return None


def _apply_read_only(bound: BoundFields, match: Match[ReadOnly]) -> None:
    fits = True
    for pattern in listed(match.rule.fields):
        found = [plan for name, (_, plan) in bound.items() if matches(pattern, [name])]
        for plan in found:
            plan.flags.add(FieldFlag.READ_ONLY)
        if not found:
            fits = False
            match.refuse(f'no field "{pattern}".{did_you_mean(pattern, bound)}')
    match.satisfied |= fits

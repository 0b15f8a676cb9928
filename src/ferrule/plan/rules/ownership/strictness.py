"""What `Preset(strict=True)` refuses, and how a `Nullable` rule allows `None` again."""

from collections.abc import Collection
from dataclasses import replace

from ....model import Record
from ....patterns import listed
from ....rules import Handle, Nullable
from ...abi import ClassFlag, Kind, Role, TypeFlag
from ...bindings import ClassPlan, FieldPlan
from ...context import Context
from ...converters.base import Converter
from ...naming.names import python_name
from ...stubs.annotations import NONE, SEQUENCE, Annotation, Union, union
from ..rulebook import did_you_mean


def allowing_none(converter: Converter) -> Converter:
    """The same pointer, if it and the elements of a list for it could be `None`."""
    flags = tuple(each for each in converter.flags if each != TypeFlag.REFUSES_NONE)
    if converter.kind == Kind.STANDARD and not converter.nullable:
        return replace(converter, arguments=tuple(map(allowing_none, converter.arguments)))
    target = converter.target
    if target is not None and target.kind == Kind.STANDARD:
        return replace(converter, flags=flags, target=allowing_none(target))
    if target is None or TypeFlag.REFUSES_NONE not in target.flags:
        return replace(converter, flags=flags) if flags != converter.flags else converter
    accepts = _with_null_elements(converter.accepts, target)
    return replace(converter, flags=flags, target=allowing_none(target), accepts=accepts)


def _with_null_elements(accepts: Annotation, element: Converter) -> Annotation:
    before, after = SEQUENCE[element.accepts], SEQUENCE[element.accepts | NONE]
    members = accepts.members if isinstance(accepts, Union) else (accepts,)
    return union(*(after if each == before else each for each in members))


def mark_classes(context: Context) -> None:
    """Runs once every signature is planned."""
    for key, plan in context.classes.items():
        record = context.api.records.get(key)
        if record is None or plan.imported:
            continue
        _allow_in_fields(context, record, plan.fields)
        if context.strict:
            plan.flags.add(ClassFlag.STRICT_CLASS)
            plan.refusal = _refusal(context, plan, context.lookup.names(record))


def _allow_in_fields(context: Context, record: Record, fields: list[FieldPlan]) -> None:
    by_name = {each.name: each for each in fields}
    for match in context.rules.find(Nullable, context.lookup.exclusive_names(record)):
        name = str(match.rule.param)
        field = by_name.get(python_name(name))
        if field is None:
            match.refuse(f'no field "{name}".{did_you_mean(name, by_name)}')
        elif not (field.converter.nullable or field.converter.kind == Kind.ARRAY):
            match.refuse(f'"{name}" is not a pointer or a callback.')
        else:
            field.converter, match.satisfied = allowing_none(field.converter), True


def _refusal(context: Context, plan: ClassPlan, names: Collection[str]) -> str | None:
    """Why the class cannot be called, if the library is the one to make its objects."""
    rules = (match.rule for match in context.rules.find(Handle, names))
    makers = [name for rule in rules for name in listed(rule.create)]
    gives_null = plan.layout is None or ClassFlag.LIBRARY_MADE in plan.flags
    if not makers or (gives_null and _is_filled(context, plan)):
        return None
    advice = f"call {' or '.join(makers)}"
    return f"a strict module refuses {plan.qualname}(), since the library makes these: {advice}"


def _is_filled(context: Context, plan: ClassPlan) -> bool:
    """Whether a `T **` parameter needs the null handle that calling the class gives."""
    for signature in context.signatures.values():
        for parameter in signature.parameters:
            pointer = parameter.converter.target
            is_passed = parameter.role != Role.OUT and parameter.handle
            if is_passed and pointer and pointer.target and pointer.target.detail == plan.symbol:
                return True
    return False

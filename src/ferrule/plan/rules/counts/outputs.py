"""The `Out` and `Length` rules: parameters that leave the Python signature."""

from .... import model
from ....rules import Length, Out
from ...abi import RESULT, Kind, Role, TypeFlag
from ...bindings import ParameterPlan
from ...converters import pointers
from ...naming.lookup import tag_key
from ...naming.names import python_name
from ..pending import PendingSignature
from ..rulebook import Match, did_you_mean
from . import lengths


def apply(pending: PendingSignature) -> None:
    _apply_outs(pending)
    for match in pending.rules(Length):
        if not lengths.apply_expression(pending, match):
            _apply_length(pending, match)
    _hide_counts(pending)
    parameters = pending.signature.parameters
    for parameter in parameters:
        if parameter.role == Role.OUT and (problem := _output_problem(pending, parameter)):
            rule = Out(pending.function.qualified_name, parameter.name)
            pending.context.rules.fail(rule, f'"{parameter.name}" {problem}')
    # C++ supplies only trailing defaults, so those before a hidden parameter become required.
    hidden = [i for i, each in enumerate(parameters) if each.role not in (Role.ARGUMENT, Role.SELF)]
    for parameter in parameters[: max(hidden, default=-1) + 1]:
        parameter.optional = False


def _output_problem(pending: PendingSignature, output: ParameterPlan) -> str | None:
    """Ferrule allocates an output, so it has to know the size before the call."""
    target = output.converter.target
    if output.length_expression:
        return None
    if output.length is None:
        return (
            "points to void, so it needs a Length rule too." if target and target.is_void else None
        )
    counter = pending.signature.parameters[output.length]
    is_late = counter.role == Role.OUT_COUNT and not output.extent
    if is_late and target and target.kind not in (Kind.POINTER, Kind.STRING):
        return f'needs its room before the call, so "{counter.name}" cannot be an output too.'
    return None


def _apply_outs(pending: PendingSignature) -> None:
    for match in pending.rules(Out):
        index = pending.index(match, match.rule.param)
        if index is None:
            continue
        parameter = pending.signature.parameters[index]
        if parameter.converter.kind != Kind.POINTER or TypeFlag.CONST in parameter.converter.flags:
            pending.refuse(match, f'"{parameter.name}" is not a pointer to writable memory.')
        elif parameter.role == Role.SELF or _points_to_incomplete(pending, index):
            pending.refuse(match, f'"{parameter.name}" is an object that Ferrule cannot make here.')
        elif parameter.role != Role.STATUS:
            parameter.role = Role.OUT
            pending.applied.append(match)


def _points_to_incomplete(pending: PendingSignature, index: int) -> bool:
    record = pending.context.api.records.get(tag_key(pending.types[index]) or "")
    return record is not None and not record.complete


def _apply_length(pending: PendingSignature, match: Match[Length]) -> None:
    rule, signature = match.rule, pending.signature
    length, _, field = (
        rule.length.partition(".") if isinstance(rule.length, str) else (rule.length, "", "")
    )
    array = pending.index(match, rule.pointer, may_be_result=True)
    count = pending.index(match, length)
    if array is None or count is None:
        return
    converter = signature.result if array == RESULT else signature.parameters[array].converter
    counter = signature.parameters[count]
    if converter.kind not in (Kind.POINTER, Kind.STRING):
        pending.refuse(match, f'"{rule.pointer}" is not a pointer.')
        return
    if field:
        length_field = _length_field(pending, match, pending.types[count], field)
        if length_field is None or array == RESULT:
            return
        signature.parameters[array].length_field = length_field
    elif not _prepare_counter(counter, gives_count=array == RESULT):
        pending.refuse(match, f'"{counter.name}" is neither an integer nor a pointer to one.')
        return
    if array == RESULT:
        signature.result_length = count
        if converter.kind == Kind.STRING or TypeFlag.GIVES_TEXT in converter.flags:
            signature.result = pointers.counted_characters(pending.context, pending.result_type)
    else:
        signature.parameters[array].length = count
        signature.parameters[array].none_count = rule.none
    pending.applied.append(match)


def _prepare_counter(counter: ParameterPlan, gives_count: bool) -> bool:
    target = counter.converter.target
    if counter.converter.kind == Kind.POINTER and target and target.is_integer:
        is_output = gives_count or counter.role in (Role.OUT, Role.OUT_COUNT)
        counter.role = Role.OUT_COUNT if is_output else Role.CAPACITY
        return True
    return counter.converter.is_integer


def _length_field(
    pending: PendingSignature, match: Match[Length], type: model.Type, name: str
) -> tuple[str, str] | None:
    owner = pending.context.classes.get(tag_key(type) or "")
    counts = [each.name for each in owner.fields if each.converter.is_integer] if owner else []
    if owner and python_name(name) in counts:
        return owner.symbol, python_name(name)
    pending.refuse(match, f'"{match.rule.length}" is no integer field.{did_you_mean(name, counts)}')
    return None


def _hide_counts(pending: PendingSignature) -> None:
    """A count stays an argument when only outputs have it, since nothing else can tell it."""
    parameters = pending.signature.parameters
    for array in parameters:
        if array.role == Role.ARGUMENT and array.length is not None and not array.length_field:
            counter = parameters[array.length]
            if counter.converter.is_integer:
                counter.role = Role.COUNT

"""The `Length` rule, where the length is an expression."""

import re
from collections.abc import Container

from ....rules import Length, Nullable
from ...abi import RESULT, Kind, Role, TypeFlag
from ...context import Context
from ...converters import pointers
from ...expressions.evaluators import Answer, DoesNotCompile
from ..call_sites import after_call, before_call, needs_outcome, parameter_indices
from ..pending import PendingSignature
from ..rulebook import Match

_NAME = re.compile(r"[^\W\d]\w*(\.\w+)?")


def is_expression(context: Context, length: str | int, names: Container[str]) -> bool:
    """A bare name is one of `names`, or a mistake, unless it is a constant."""
    if isinstance(length, int) or length in names:
        return False
    enumerators = (each for enum in context.api.enums.values() for each in enum.enumerators)
    constants = (*context.api.macros, *enumerators)
    return not _NAME.fullmatch(length) or any(each.name == length for each in constants)


def apply_expression(pending: PendingSignature, match: Match[Length]) -> bool:
    """Gives whether the rule's length is an expression."""
    length, names = match.rule.length, set(parameter_indices(pending, is_after=False))
    is_result = length == "result" and not any(
        each.name == length for each in pending.signature.parameters
    )
    pointer, apply = match.rule.pointer, _apply
    if isinstance(pointer, str) and pointer.endswith("[]"):
        pointer, apply = pointer.removesuffix("[]"), _apply_to_rows
    elif not is_result and not is_expression(pending.context, length, names):
        return False
    index = pending.index(match, pointer, may_be_result=apply is _apply)
    try:
        if index is not None and not (problem := apply(pending, match.rule, index)):
            pending.applied.append(match)
        elif index is not None:
            pending.refuse(match, f'"{pointer}" {problem}')
    except DoesNotCompile as error:
        pending.refuse(match, str(error))
    return True


def _apply(pending: PendingSignature, rule: Length, index: int) -> str | None:
    signature, text = pending.signature, str(rule.length)
    converter = signature.result if index == RESULT else signature.parameters[index].converter
    if converter.kind not in (Kind.POINTER, Kind.STRING) or TypeFlag.REFERENCE in converter.flags:
        return "is not a pointer."
    if index == RESULT:
        signature.result_bound = after_call(pending, rule, text, Answer.LENGTH)
        if converter.kind == Kind.STRING or TypeFlag.GIVES_TEXT in converter.flags:
            signature.result = pointers.counted_characters(pending.context, pending.result_type)
        return None
    parameter, target = signature.parameters[index], converter.target
    if not needs_outcome(pending, text):
        parameter.length_expression = before_call(pending, rule, text, Answer.LENGTH)
        allowed = (pending.index(each, each.rule.param) for each in pending.rules(Nullable))
        parameter.may_be_absent = index in allowed or parameter.default_literal == "None"
    elif parameter.role == Role.OUT and target and target.kind in (Kind.POINTER, Kind.STRING):
        parameter.bound = after_call(pending, rule, text, Answer.LENGTH)
    else:
        return f"needs its room before the call, and `{text}` is known only afterwards."
    return None


def _apply_to_rows(pending: PendingSignature, rule: Length, index: int) -> str | None:
    parameter = pending.signature.parameters[index]
    row = parameter.converter.target
    if parameter.role != Role.ARGUMENT or not row or row.kind not in (Kind.POINTER, Kind.STRING):
        return "is not an array of pointers."
    parameter.row_length = before_call(pending, rule, str(rule.length), Answer.LENGTH)
    return None

"""The `Raises` rule: which results are failures, and the exceptions that they become."""

from dataclasses import replace
from itertools import pairwise

from .... import model
from ....model.spelling import referent
from ....patterns import is_name, matches
from ....rules import Raises
from ...abi import RESULT, Kind, Role, Success
from ...bindings import CheckPlan, RaisingPlan
from ...converters.base import Converter
from ...expressions.evaluators import Answer, DoesNotCompile, Site
from ...expressions.syntax import tokens_of
from ...naming.lookup import tag_key
from ..call_sites import after_call, parameter_indices
from ..helpers import find_helper, operands, use_helper
from ..pending import PendingSignature
from ..rulebook import Match
from .status import check_message

_WORDS = {"nonnegative": Success.NONNEGATIVE, "nonzero": Success.NONZERO}


class _Misfit(Exception):
    """The rule is not for this function. The message says why."""


def apply(pending: PendingSignature) -> None:
    """Of several rules that name a function, one that names it exactly comes first."""
    signature = pending.signature
    earlier = len(signature.passed_over)
    for match in pending.rules(Raises):
        if matches(match.rule.exclude, pending.names):
            pending.context.rules.excluded.update(pending.names)
            continue
        try:
            check = _success(pending, match.rule)
            if signature.check:
                pending.applied.append(match)
            else:
                signature.check = _with_failure(pending, match, check)
        except (_Misfit, DoesNotCompile) as problem:
            pending.refuse(match, str(problem))
    if signature.check or signature.result.is_void:  # so no failure goes unchecked
        del signature.passed_over[earlier:]


def _is_code(result: Converter) -> bool:
    return result.is_integer or result.kind in (Kind.ENUM, Kind.BOOL)


def _is_pointer(result: Converter) -> bool:
    return result.kind in (Kind.POINTER, Kind.STRING, Kind.FUNCTION) and result.nullable


def _is_condition(rule: Raises) -> bool:
    return isinstance(rule.ok, str) and (rule.ok == "result" or not is_name(rule.ok))


def _success(pending: PendingSignature, rule: Raises) -> CheckPlan:
    ok, result = rule.ok, pending.signature.result
    codes = (ok,) if isinstance(ok, str | int) else tuple(ok)
    word = _WORDS.get(ok) if isinstance(ok, str) else None
    is_one_code = isinstance(ok, str | int) and not word and not _is_condition(rule)
    drops = is_one_code if rule.returns is None else not rule.returns
    if drops and pending.function.kind == "constructor":
        raise _Misfit("a constructor has to give its object.")
    check = CheckPlan(word or Success.LISTED, drops_result=drops, uses_errno=rule.errno)
    if _is_condition(rule):
        _check_comparisons(str(ok), result)
        return replace(check, condition=after_call(pending, rule, str(ok), Answer.TRUTH))
    if not codes:
        raise _Misfit(
            '`ok` must be a code, several codes, "nonnegative", "nonzero" or a condition.'
        )
    if not (_is_code(result) or (_is_pointer(result) and word == Success.NONZERO)):
        advice = ' For a pointer, pass ok="nonzero".' * _is_pointer(result)
        advice = advice or " Pass a condition as `ok`." * (not result.is_void)
        raise _Misfit(f"the result is {result.name}, which is not a code.{advice}")
    numbers = tuple(int(each) for each in codes if isinstance(each, int))
    if word or len(numbers) == len(codes):
        return replace(check, codes=numbers)
    cast = _cast_to_result(pending) * result.is_integer
    condition = " || ".join(f"result == {cast}({each})" for each in codes)
    return replace(check, condition=after_call(pending, rule, condition, Answer.TRUTH))


def _cast_to_result(pending: PendingSignature) -> str:
    """To the integer type that holds a result which is a code. Nothing for any other."""
    result = pending.signature.result
    number = result.target if result.kind == Kind.ENUM else result
    if not (number and number.is_integer):
        return ""
    return f"({pending.context.spell.code(number.passing.type)})"


def _check_comparisons(condition: str, result: Converter) -> None:
    """C lets these compile, so a glob would take in functions that it was never meant for."""
    tokens = ["", *tokens_of(condition), "", ""]
    for index, (before, token) in enumerate(pairwise(tokens), 1):
        if token != "result" or before in ("*", ".", "->"):
            continue
        mark, other = tokens[index + 1 : index + 3]
        if result.is_void:
            raise _Misfit(f"there is no result for `{condition}` to test.")
        is_number = other == "-" or (other[:1].isdigit() and other != "0")
        as_number = mark in ("<", ">", "<=", ">=") or (mark in ("==", "!=") and is_number)
        as_pointer = mark in ("==", "!=") and other in ("NULL", "nullptr")
        if (as_number and _is_pointer(result)) or (as_pointer and _is_code(result)):
            raise _Misfit(f"the result is {result.name}, which `{condition}` cannot test.")


def _with_failure(pending: PendingSignature, match: Match[Raises], check: CheckPlan) -> CheckPlan:
    """A glob still checks a code that the rule's message cannot describe."""
    rule, is_glob = match.rule, match.pattern not in pending.names
    if is_glob and _is_condition(rule) and matches(rule.message or (), pending.names):
        raise _Misfit("it gives the rule's message.")
    check = _with_code(pending, rule, check)
    check = replace(check, errors=_error_classes(pending, rule))
    try:
        check = _with_message(pending, rule, check)
    except (_Misfit, DoesNotCompile) as problem:
        if not is_glob or (_is_condition(rule) and not _is_code(pending.signature.result)):
            raise
        if isinstance(problem, DoesNotCompile):
            pending.refuse(match, str(problem))
            return check
    pending.applied.append(match)
    return check


def _helper(pending: PendingSignature, rule: Raises, text: str) -> model.Function | None:
    """The function that `text` names, if it is a bare name and no variable."""
    context = pending.context
    is_variable = text == "result" or text in parameter_indices(pending, is_after=True)
    if not is_name(text) or (is_variable and text not in context.lookup.functions):
        return None
    subjects = map(tag_key, [pending.result_type, *pending.types])
    if function := find_helper(context, rule, text, subjects):
        return function
    raise _Misfit(f'there is no function "{text}".')


def _takes_result(pending: PendingSignature, function: model.Function) -> bool:
    key = tag_key(pending.result_type)
    return key is not None and [*map(tag_key, operands(function))] == [key]


def _with_code(pending: PendingSignature, rule: Raises, check: CheckPlan) -> CheckPlan:
    if rule.code is None:
        return check
    if not (function := _helper(pending, rule, rule.code)):
        return replace(check, code=after_call(pending, rule, rule.code, Answer.INTEGER))
    gives_code = isinstance(function.type.result, model.Integer | model.EnumType)
    if not gives_code or not _takes_result(pending, function):
        raise _Misfit(f"{rule.code} must take just the result, and give an integer.")
    return replace(check, code_function=use_helper(pending.context, rule, rule.code, function))


def _with_message(pending: PendingSignature, rule: Raises, check: CheckPlan) -> CheckPlan:
    if not rule.message:
        return check
    if not (function := _helper(pending, rule, rule.message)):
        return replace(check, text=after_call(pending, rule, rule.message, Answer.TEXT))
    argument = _message_argument(pending, rule, function)
    check_message(pending.context, rule, function)
    message = use_helper(pending.context, rule, rule.message, function)
    return replace(check, message=message, message_argument=argument)


def _message_argument(
    pending: PendingSignature, rule: Raises, function: model.Function
) -> int | None:
    """What to pass to the function that gives the message."""
    needed = operands(function)
    if not needed:
        return None
    if len(needed) == 1 and isinstance(referent(needed[0]), model.Integer | model.EnumType):
        return RESULT
    # With "nonzero" a failed result is null.
    if rule.ok != "nonzero" and _takes_result(pending, function):
        return RESULT
    for index, type in enumerate(pending.types if len(needed) == 1 else ()):
        if pending.signature.parameters[index].role == Role.OUT and isinstance(type, model.Pointer):
            type = type.target
        if tag_key(type) and tag_key(type) == tag_key(needed[0]):
            return index
    raise _Misfit(f"{rule.message} takes neither the code nor one of the arguments.")


def _error_classes(pending: PendingSignature, rule: Raises) -> tuple[RaisingPlan, ...]:
    result, context = pending.signature.result, pending.context
    is_result = rule.code is None and not rule.errno
    if rule.errors and is_result and not _is_code(result):
        raise _Misfit(f"the result is {result.name}, so `errors` needs `code` to give a number.")
    # As the result's type, so that 0x80004005 is the same code in a signed one.
    cast = _cast_to_result(pending) * is_result
    found = []
    for code, kind in dict(rule.errors).items():
        text = f"{cast}({code if isinstance(code, str) else int(code)})"
        planned, _ = Site(context, "code", {}).evaluator(rule, text, Answer.INTEGER)
        found.append(RaisingPlan(planned, kind.__name__))
    return tuple(found)

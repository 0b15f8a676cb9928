"""Expressions in the rules for a function."""

from ...rules import Rule
from ..abi import Role
from ..bindings import ExpressionPlan
from ..expressions.evaluators import Answer, Site, in_slot
from ..expressions.syntax import tokens_of
from .pending import PendingSignature

_OUTPUTS = (Role.OUT, Role.OUT_COUNT)


def before_call(pending: PendingSignature, rule: Rule, text: str, answer: Answer) -> ExpressionPlan:
    """It sees the parameters that have a value by then. Raises `DoesNotCompile`."""
    return _evaluator(pending, rule, text, answer, is_after=False)


def after_call(pending: PendingSignature, rule: Rule, text: str, answer: Answer) -> ExpressionPlan:
    """It sees the outputs too, and `result`. Raises `DoesNotCompile`."""
    return _evaluator(pending, rule, text, answer, is_after=True)


def needs_outcome(pending: PendingSignature, text: str) -> bool:
    """Whether it names something that only the call gives a value."""
    later = {"result", *parameter_indices(pending, True)} - parameter_indices(pending, False).keys()
    return not later.isdisjoint(tokens_of(text))


def parameter_indices(pending: PendingSignature, is_after: bool) -> dict[str, int]:
    """By the names that the headers give them, and those that they have in Python."""
    parameters = pending.signature.parameters
    found = {each.name: index for index, each in enumerate(parameters)}
    for names in reversed(pending.context.lookup.parameter_lists(pending.function)):
        first = len(parameters) - len(names)
        found |= {name: index for index, name in enumerate(names, first) if name}
    if is_after and "result" in found and not pending.signature.result.is_void:
        found["result_"] = found.pop("result")
    hidden = (Role.STATUS,) if is_after else (Role.STATUS, *_OUTPUTS)
    return {name: index for name, index in found.items() if parameters[index].role not in hidden}


def _evaluator(
    pending: PendingSignature, rule: Rule, text: str, answer: Answer, is_after: bool
) -> ExpressionPlan:
    signature = pending.signature
    parameters, indices = signature.parameters, parameter_indices(pending, is_after)
    variables = {
        name: in_slot(1 + index, parameters[index].converter.passing)
        for name, index in indices.items()
    }
    if is_after and not signature.result.is_void:
        variables["result"] = in_slot(1 + len(parameters), signature.result.passing)
    key = signature.symbol.removeprefix("ferrule_signature_") + " after" * is_after
    plan, used = Site(pending.context, key, variables).evaluator(rule, text, answer)
    for name in used & indices.keys():
        parameters[indices[name]].is_read_by_rule = True
    return plan

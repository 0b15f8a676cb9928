"""The rules that name a callback type: `Transient`, `OnError`, `NoReturn` and `Formatted`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .... import model
from ....model.spelling import is_c_string, unqualified
from ....patterns import is_glob, matches
from ....rules import Formatted, NoReturn, OnError, Transient
from ...abi import Kind, ParameterFlag, Role, SignatureFlag, TypeFlag
from ...bindings import SignaturePlan
from ...code.expressions import Converted, Number
from ...code.fragments import Body, Invoker
from ...context import Context
from ...converters import pointers
from ...failure import Unbindable
from ...naming.names import symbol
from ..parameters import find_parameter
from ..rulebook import Match


@dataclass
class CallbackType:
    context: Context
    function: model.FunctionType
    names: Sequence[str]
    declared: Sequence[Sequence[str]]
    signature: SignaturePlan
    is_pointer: bool
    """A function pointer, as opposed to a `std::function` or an override."""


def apply(callback: CallbackType) -> str:
    """Changes the signature, and gives a text that tells it from one with other rules."""
    callback.context.rules.callback_types.update(callback.names)
    return "".join(rule(callback) for rule in (_formatted, _transient, _on_error, _no_return))


def _settle(match: Match[Formatted | NoReturn | OnError | Transient], problem: str | None) -> bool:
    if problem:
        match.refuse(problem)
    match.satisfied |= not problem
    return not problem


def _transient(callback: CallbackType) -> str:
    parameters, context = callback.signature.parameters, callback.context
    key = ""
    for match in context.rules.find(Transient, callback.names):
        # "walk_*" is about those functions, although it also covers the place "walk_tree::visit".
        if is_glob(match.pattern) and matches(match.pattern, context.lookup.functions):
            continue
        names = [each.name for each in parameters]
        index = find_parameter(match, match.rule.param, callback.declared, names)
        if index is None:
            continue
        fits = parameters[index].converter.kind in (Kind.POINTER, Kind.STRING, Kind.STANDARD)
        if _settle(match, None if fits else f'"{names[index]}" is not a pointer or a reference.'):
            parameters[index].flags.add(ParameterFlag.TRANSIENT)
            key += f" transient {index}"
    return key


def _on_error(callback: CallbackType) -> str:
    """Of several rules, one that gives the exact name comes first."""
    signature, context = callback.signature, callback.context
    result = signature.result
    for match in context.rules.find(OnError, callback.names):
        value = match.rule.returns
        if not _settle(match, _on_error_problem(callback, value)) or signature.on_error:
            continue
        text = value if isinstance(value, str) else repr((value or 0) + 0)
        expression = Converted(unqualified(callback.function.result), Number(text))
        name = symbol("on_error", f"{context.spell.code(callback.function.result)} {text}")
        try:
            fragment = Invoker(name=name, bodies=[Body(0, expression, result.passing)])
            signature.on_error = context.require(fragment)
            signature.flags.add(SignatureFlag.HAS_ON_ERROR)
        except Unbindable as reason:
            context.rules.fail(match.rule, f"`{text}` is no {result.name}: {reason}", match.pattern)
    return f" {signature.on_error}" if signature.on_error else ""


def _on_error_problem(callback: CallbackType, value: str | float | None) -> str | None:
    result, type = callback.signature.result, callback.function.result
    if result.is_void:
        is_useful = not callback.is_pointer and not value
        return None if is_useful else "it returns nothing, so no result can stop the library."
    if not result.passing.is_in_slot or TypeFlag.REFERENCE in result.flags:
        return f"its result is {result.name}, which is not a number or a pointer."
    if isinstance(value, float) and (result.kind != Kind.FLOAT or not math.isfinite(value)):
        return f"its result is {result.name}. Give an integer, or a constant's name, for {value}."
    if isinstance(value, int) and isinstance(type, model.Integer):
        bits = 8 * type.size
        # C writes -1 for the highest unsigned value.
        if not -(2 ** (bits - 1)) <= value < 2 ** (bits - type.signed):
            return f"{value} does not fit its result, which is {result.name}."
    return None


def _no_return(callback: CallbackType) -> str:
    problem = "it is no function pointer, so its exception already leaves the call."
    for match in callback.context.rules.find(NoReturn, callback.names):
        if _settle(match, None if callback.is_pointer else problem):
            callback.signature.flags.add(SignatureFlag.NO_RETURN)
            callback.signature.name = callback.names[0]
    is_set = SignatureFlag.NO_RETURN in callback.signature.flags
    return f" {callback.signature.name} never returns" * is_set


def _formatted(callback: CallbackType) -> str:
    function, parameters = callback.function, callback.signature.parameters
    types = [each.type for each in function.parameters]
    end = next((i for i, each in enumerate(types) if isinstance(each, model.VaList)), len(types))
    texts = [index for index, each in enumerate(types[:end]) if is_c_string(each)]
    fits = callback.is_pointer and texts and (end < len(types) or function.variadic)
    problem = "it must be a function pointer that takes a `const char *`, then `...` or a va_list."
    found = callback.context.rules.find(Formatted, callback.names)
    for match in found:
        _settle(match, None if fits else problem)
    if not (found and fits):
        return ""
    parameters[texts[-1]].converter = pointers.c_string(callback.context, types[texts[-1]])
    parameters[texts[-1]].flags.add(ParameterFlag.FORMAT)
    if end < len(types):
        parameters[end].role = Role.VA_LIST
    return " formatted"

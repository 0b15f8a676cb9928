"""The library's functions that rules call: destructors, status accessors, error messages."""

from collections.abc import Iterable

from ... import model
from ...model import Function
from ...rules import Rule
from ..context import Context
from ..declarations.calls import call_key, has_object, object_type
from ..naming.lookup import tag_key
from ..naming.names import symbol
from .rulebook import did_you_mean


def find_helper(
    context: Context, rule: Rule, name: str, subjects: Iterable[str | None]
) -> Function | None:
    """Of several overloads, the one for the type keys `subjects`. Without any, the build fails."""
    candidates = context.lookup.functions.get(name) or [
        each for parent in context.parents for each in parent.helpers.get(name, ())
    ]
    if not candidates:
        nearest = did_you_mean(name, context.lookup.functions)
        context.rules.fail(rule, f'no function "{name}" in the bound headers.{nearest}')
        return None
    keys: list[str | None] = []
    for key in filter(None, subjects):
        is_record = key in context.api.records
        keys += [each.key for each in context.lookup.ancestry(key)] if is_record else [key]
    keys.append(None)

    def distance(function: Function) -> tuple[int, int]:
        taken = operands(function)
        key = tag_key(taken[0]) if taken else None
        return keys.index(key) if key in keys else len(keys), len(taken)

    return min(candidates, key=distance)


def use_helper(context: Context, rule: Rule, name: str, function: Function) -> str:
    """The symbol of its signature, which the planner makes later if nothing else has."""
    signature = symbol("signature", call_key(context, function))
    context.helpers.setdefault(signature, (rule, name, function))
    return signature


def operands(function: Function) -> list[model.Type]:
    """The types of a method's object, and of the parameters."""
    declared = [parameter.type for parameter in function.type.parameters]
    return [object_type(function), *declared] if has_object(function) else declared

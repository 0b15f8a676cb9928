"""The library's functions that rules call: destructors, status accessors, error messages."""

from ..model import Function
from ..rules import Rule
from .calls import call_key
from .context import Context
from .names import symbol
from .rulebook import did_you_mean


def find_helper(context: Context, rule: Rule, name: str) -> Function | None:
    """The planner binds it later, if nothing else has. Fails the build when there is none."""
    if name not in context.helpers:
        candidates = list(context.lookup.functions.get(name, ()))
        candidates += [parent.helpers[name] for parent in context.parents if name in parent.helpers]
        if not candidates:
            nearest = did_you_mean(name, context.lookup.functions)
            context.rules.fail(rule, f'no function "{name}" in the bound headers.{nearest}')
            return None
        context.helpers[name] = rule, min(candidates, key=lambda each: len(each.type.parameters))
    return context.helpers[name][1]


def helper_symbol(context: Context, rule: Rule, name: str) -> str:
    function = find_helper(context, rule, name)
    return symbol("signature", call_key(context, function)) if function else ""

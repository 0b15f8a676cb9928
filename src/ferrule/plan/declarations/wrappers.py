"""Tells which code serves just one declaration, and so could wait until that is used."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from ...model import Function
from ..bindings import Plan, PropertyPlan, Wrapper
from ..code.checks import CallCheck, TypeCheck
from ..context import Context


@contextmanager
def noting_wrapper(context: Context, function: Function) -> Iterator[None]:
    """Takes the signatures and the checks that the block adds as those of `function`."""
    signatures, checks = context.signatures, context.beliefs.relied_on
    before = len(signatures), len(checks)
    yield
    new_signatures = islice(reversed(signatures.values()), len(signatures) - before[0])
    own = [each.name for each in checks[before[1] :] if isinstance(each, TypeCheck | CallCheck)]
    position = len(context.wrappers)
    context.wrappers.append(Wrapper(function, tuple(new_signatures)[::-1], tuple(own), position))


def independent(context: Context, plan: Plan) -> list[Wrapper]:
    """What a rule names is compiled at once, and so is what the runtime calls by itself."""
    if not context.is_cpp:
        return []
    callbacks = {each.signature.symbol for each in plan.callbacks}
    needed = {*context.helpers, *_in_properties(plan)}
    needed.update(each.symbol for each in plan.signatures if each.invoke_direct)
    found = []
    for wrapper in context.wrappers:
        function = wrapper.function
        own = tuple(each for each in wrapper.signatures if each.symbol not in callbacks)
        is_named = context.rules.name_exactly(context.lookup.contract_names(function))
        has_code = bool(own) and all(each.invoke and each.symbol not in needed for each in own)
        if has_code and not (is_named or function.requested_as):
            found.append(replace(wrapper, signatures=own))
    waiting = {each.symbol for wrapper in found for each in wrapper.signatures}
    shared = {each.invoke for each in plan.signatures if each.symbol not in waiting}
    found = [wrapper for wrapper in found if shared.isdisjoint(wrapper.fragments)]
    # A check that something else relies on too stays in the module.
    others = Counter(each.name for each in context.beliefs.relied_on)
    others -= Counter(name for wrapper in found for name in wrapper.checks)
    return [replace(w, checks=tuple(n for n in w.checks if n not in others)) for w in found]


def _in_properties(plan: Plan) -> Iterator[str]:
    for attribute in (each for scope in plan.classes for each in scope.attributes.values()):
        if isinstance(entry := attribute.entry, PropertyPlan):
            for function in filter(None, [entry.getter, entry.setter]):
                yield from (each.symbol for each in function.overloads)

"""Takes wrappers out of a module, and puts them in extensions of it, a few at a time."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from ..abi import SignatureFlag
from ..bindings import Plan, Scope, Wrapper

_DECLARED_TOGETHER = 64
"""A wrapper of a function that a library defines compiles in a few milliseconds."""
_INLINE_TOGETHER = 24


def deferring(plan: Plan) -> Plan:
    """The plan without the code of its `wrappers`. Its tables still describe them all."""
    waiting = {each.symbol for wrapper in plan.wrappers for each in wrapper.signatures}
    names = {name for wrapper in plan.wrappers for name in wrapper.fragments}
    signatures = [
        replace(each, invoke=None, flags=each.flags | {SignatureFlag.DEFERRED})
        if each.symbol in waiting
        else each
        for each in plan.signatures
    ]
    fragments = [each for each in plan.fragments if each.name not in names]
    return replace(plan, signatures=signatures, fragments=fragments, whole=plan) if names else plan


def batches(plan: Plan) -> list[dict[str, int]]:
    """The signatures that are compiled together, each with its position in the module."""
    positions = {each.symbol: position for position, each in enumerate(plan.signatures)}
    found: dict[object, dict[str, int]] = defaultdict(dict)
    for wrapper in plan.wrappers:
        batch = found[_neighbourhood(wrapper)]
        batch |= {each.symbol: positions[each.symbol] for each in wrapper.signatures}
    return list(found.values())


def _wrappers_of(plan: Plan, batch: Mapping[str, int]) -> list[Wrapper]:
    return [each for each in plan.wrappers if any(one.symbol in batch for one in each.signatures)]


def supplying(plan: Plan, batch: Mapping[str, int]) -> Plan:
    """An extension that holds nothing but the code for these signatures."""
    wrappers = _wrappers_of(plan, batch)
    names = {name for wrapper in wrappers for name in wrapper.fragments}
    signatures = (each for wrapper in wrappers for each in wrapper.signatures)
    return Plan(
        name=plan.name,
        api=plan.api,
        guard=None,
        parents=(),
        heritage=plan.heritage,
        module=Scope(),
        namespaces=[],
        classes=[],
        enums=[],
        signatures=[],
        callbacks=[],
        handles=[],
        statuses=[],
        fragments=[each for each in plan.fragments if each.name in names],
        outcomes=[],
        instances={},
        wrappers=wrappers,
        is_extension=True,
        supplies={batch[e.symbol]: e.invoke for e in signatures if e.invoke and e.symbol in batch},
    )


def _neighbourhood(wrapper: Wrapper) -> object:
    """What those that are compiled together have in common. A new rule does not change it."""
    function = wrapper.function
    if function.definition == "none" and not function.is_macro:
        return "declared", wrapper.position // _DECLARED_TOGETHER
    if function.instance or function.hidden_friend or "<" in function.parent:
        # A template's body may take seconds, or not compile. Only its `const` twin comes along.
        return function.qualified_name, *(each.type for each in function.type.parameters)
    return "inline", wrapper.position // _INLINE_TOGETHER

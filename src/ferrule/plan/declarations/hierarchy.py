"""Where Python's inheritance would not do what that of C++ does."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from ...model import Function
from ...rules import Skip
from ..abi import SignatureFlag
from ..bindings import ClassPlan, FunctionPlan
from ..context import Context
from ..failure import Unbindable
from ..naming.lookup import same_slot
from ..naming.names import symbol
from .calls import Call
from .signatures import plan_signature


def bases_first(context: Context) -> list[ClassPlan]:
    ordered: dict[str, ClassPlan] = {}

    def add(plan: ClassPlan) -> None:
        if plan.key not in ordered:
            for base, _ in plan.bases:
                add(base)
            ordered[plan.key] = plan

    for plan in context.classes.values():
        add(plan)
    return list(ordered.values())


def settle_base_order(context: Context) -> None:
    """Where ancestors list their bases in opposite orders, Python would have to leave one out."""
    plans = bases_first(context)
    if sum(len(plan.bases) > 1 for plan in plans) > 1 and not _has_method_order(plans):
        positions = {key: position for position, key in enumerate(context.api.records)}
        for plan in plans:
            plan.bases.sort(key=lambda base: positions[base[0].key])


def inherit_members(context: Context) -> None:
    for plan in bases_first(context):
        if plan.bases:
            _inherit_operators(context, plan)
        if plan.subclass:
            _rebind_virtual_methods(context, plan)


def _has_method_order(plans: list[ClassPlan]) -> bool:
    made: dict[str, type] = {}
    for plan in plans:
        try:
            made[plan.key] = type("Trial", tuple(made[base.key] for base, _ in plan.bases), {})
        except TypeError:
            return False
    return True


def _inherit_operators(context: Context, plan: ClassPlan) -> None:
    """In C++ only a member hides an operator of a base, and only one that is a member too."""
    ancestors = [context.classes.get(each.key) for each in context.lookup.ancestry(plan.key)[1:]]
    for name, attribute in list(plan.attributes.items()):
        own = attribute.entry
        if not (isinstance(own, FunctionPlan) and own.is_operator):
            continue
        for base in (each for each in ancestors if each and name in each.attributes):
            inherited = base.attributes[name].entry
            hides = not all(each.is_free_operator for each in own.overloads)
            for overload in inherited.overloads if isinstance(inherited, FunctionPlan) else ():
                if overload.is_free_operator or not hides:
                    context.scopes.add_overload(plan.key, name, overload)


def _rebind_virtual_methods(context: Context, plan: ClassPlan) -> None:
    """A Python subclass calls a base's own body, which is wrong where a private override has
    replaced it, and impossible where an inherited module has bound the base."""
    ancestry = context.lookup.ancestry(plan.key)
    virtual = [method for owner in ancestry for method in owner.methods if method.virtual]

    def is_sealed(method: Function) -> bool:
        final = next((each for each in virtual if same_slot(each, method)), method)
        return final.access == "private" and not final.pure

    nearest: dict[str, list[Function]] = {}
    for owner in ancestry:
        by_name = defaultdict(list)
        for method in owner.methods:
            is_skipped = context.rules.find(Skip, context.lookup.names(method))
            if (
                method.kind in ("method", "static")
                and method.access != "private"
                and not is_skipped
            ):
                by_name[context.method_name(method)].append(method)
        nearest = by_name | nearest
    for name, overloads in nearest.items():
        is_foreign = context.is_homeless(overloads[0].parent)
        is_needed = any(each.virtual and (is_foreign or is_sealed(each)) for each in overloads)
        if not is_needed or not name.isidentifier():
            continue
        for method in overloads:
            with suppress(Unbindable):
                signature = plan_signature(context, Call(method, name))
                if is_sealed(method):
                    sealed = symbol("sealed", signature.symbol)
                    flags = signature.flags - {SignatureFlag.PURE}
                    signature = replace(signature, symbol=sealed, invoke_direct=None, flags=flags)
                    signature = context.signatures.setdefault(sealed, signature)
                context.scopes.add_overload(plan.key, name, signature)

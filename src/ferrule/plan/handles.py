"""The `Handle` rule: which results are owned, and what frees them."""

from collections.abc import Collection

from .. import model
from ..rules import Handle, Status
from .bindings import HandlePlan
from .calls import has_object
from .context import Context
from .helpers import find_helper, helper_symbol
from .names import symbol
from .pending import PendingSignature
from .rulebook import listed, matches


def handle_for_type(context: Context, names: Collection[str]) -> str | None:
    """What frees an object of this type by default."""
    rules = context.rules.take(Handle, names)
    return _plan(context, rules[0], names).symbol if rules else None


def apply(pending: PendingSignature) -> None:
    _mark_handle_parameters(pending)
    _mark_created(pending)
    _mark_destroyed(pending)


def _plan(context: Context, rule: Handle, names: Collection[str]) -> HandlePlan:
    """A rule with no `destroy` shares that of another rule for its type, such as a parent's."""
    siblings = (match.rule for match in context.rules.find(Handle, names))
    steps = listed(rule.destroy or next((each.destroy for each in siblings if each.destroy), ()))
    if rule not in context.handles:
        if rule.create and not steps and not context.is_cpp:
            context.rules.fail(rule, "C has no `delete`, so `create` needs a `destroy` function.")
        for step in steps:
            _check_step(context, rule, step)
        symbols = tuple(helper_symbol(context, rule, step) for step in steps)
        name = symbol("handle", f"{rule.type}({', '.join(steps)})")
        context.handles[rule] = HandlePlan(name, symbols)
    return context.handles[rule]


def _check_step(context: Context, rule: Handle, step: str) -> None:
    function = find_helper(context, rule, step)
    if function is None:
        return
    needed = [
        parameter.type
        for parameter in function.type.parameters
        if not context.rules.find(Status, context.lookup.type_names(parameter.type))
    ] or [parameter.type for parameter in function.type.parameters[: 1 - has_object(function)]]
    takes_pointers = all(isinstance(type, model.Pointer | model.Reference) for type in needed)
    if len(needed) + has_object(function) != 1 or not takes_pointers:
        context.rules.fail(rule, f"{step} must take just a pointer to the object, and any status.")


def _mark_handle_parameters(pending: PendingSignature) -> None:
    context = pending.context
    for parameter, type in zip(pending.signature.parameters, pending.types, strict=True):
        if parameter.role != "ARGUMENT" or not isinstance(type, model.Pointer):
            continue
        if _is_handle(context, type) and parameter.default_literal != "None":
            parameter.flags.add("NONNULL")
        elif isinstance(type.target, model.Pointer) and _is_handle(context, type.target):
            parameter.flags.add("ELEMENTS_NONNULL")


def _is_handle(context: Context, type: model.Pointer) -> bool:
    """`Handle("char")` says who frees a result, and not that every string is a handle."""
    names = type.aliases
    if isinstance(type.target, model.RecordType):
        names = context.lookup.type_names(type)
    elif isinstance(type.target, model.Void):
        names += type.target.aliases
    return bool(context.rules.find(Handle, names))


def _mark_created(pending: PendingSignature) -> None:
    context, signature = pending.context, pending.signature
    for match in pending.rules(Handle, "create"):
        rule, found = match.rule, False
        names = context.lookup.type_names(pending.result_type)
        if matches(rule.type, names):
            signature.result_handle, found = _plan(context, rule, names).symbol, True
        for parameter, type in zip(signature.parameters, pending.types, strict=True):
            if not isinstance(type, model.Pointer | model.Reference):
                continue
            names = context.lookup.type_names(type.target)
            is_filled = parameter.role == "OUT" or (
                isinstance(type.target, model.Pointer)
                and not type.target.const
                and parameter.length is None
            )
            if is_filled and matches(rule.type, names):
                parameter.handle, found = _plan(context, rule, names).symbol, True
        if found:
            pending.applied += [match, *context.rules.find(Handle, [rule.type])]
        else:
            pending.refuse(match, f"neither the result nor an output has the type {rule.type}.")


def _mark_destroyed(pending: PendingSignature) -> None:
    for match in pending.rules(Handle, "destroy"):
        pending.applied.append(match)
        if match.pattern == listed(match.rule.destroy)[-1]:
            for parameter in pending.signature.parameters:
                if parameter.role in ("ARGUMENT", "SELF") and parameter.converter.lends:
                    parameter.flags.add("DESTROYED")
                    break

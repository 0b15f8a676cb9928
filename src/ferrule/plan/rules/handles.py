"""The `Handle` rule: which results are owned, and what frees them."""

from collections.abc import Collection

from ... import model
from ...model import Function
from ...patterns import is_glob, listed, matches
from ...rules import Handle, Status
from ..abi import ParameterFlag, Role
from ..bindings import HandlePlan
from ..context import Context
from ..naming.lookup import tag_key
from ..naming.names import symbol
from .helpers import find_helper, operands, use_helper
from .pending import PendingSignature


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
    if rule.create and not steps and not context.is_cpp:
        context.rules.fail(rule, "C has no `delete`, so `create` needs a `destroy` function.")
    symbols = []
    for step in steps:
        if function := find_helper(context, rule, step, names):
            _check_step(context, rule, step, function)
            symbols.append(use_helper(context, rule, step, function))
    name = symbol("handle", f"{rule.type}({', '.join(symbols)})")
    return context.handles.setdefault(name, HandlePlan(name, tuple(symbols)))


def _check_step(context: Context, rule: Handle, step: str, function: Function) -> None:
    taken = operands(function)
    needed = [
        type for type in taken if not context.rules.find(Status, context.lookup.type_names(type))
    ] or taken[:1]
    if len(needed) != 1 or not isinstance(needed[0], model.Pointer | model.Reference):
        context.rules.fail(rule, f"{step} must take just a pointer to the object, and any status.")


def _mark_handle_parameters(pending: PendingSignature) -> None:
    context = pending.context
    for parameter, type in zip(pending.signature.parameters, pending.types, strict=True):
        if parameter.role != Role.ARGUMENT or not isinstance(type, model.Pointer):
            continue
        if _is_handle(context, type) and parameter.default_literal != "None":
            parameter.flags.add(ParameterFlag.NONNULL)
        elif isinstance(type.target, model.Pointer) and _is_handle(context, type.target):
            parameter.flags.add(ParameterFlag.ELEMENTS_NONNULL)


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
        is_lent = isinstance(pending.result_type, model.Reference) and is_glob(match.pattern)
        if matches(rule.type, names) and not is_lent:
            signature.result_handle, found = _plan(context, rule, names).symbol, True
        for parameter, type in zip(signature.parameters, pending.types, strict=True):
            if not isinstance(type, model.Pointer | model.Reference):
                continue
            names = context.lookup.type_names(type.target)
            is_filled = parameter.role == Role.OUT or (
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
        if match.pattern != listed(match.rule.destroy)[-1]:
            continue
        is_overloaded = len(pending.context.lookup.functions.get(match.pattern, ())) > 1
        for parameter, type in zip(pending.signature.parameters, pending.types, strict=True):
            if parameter.role in (Role.ARGUMENT, Role.SELF) and parameter.converter.lends:
                if not is_overloaded or _destroys(pending, match.rule, type):
                    parameter.flags.add(ParameterFlag.DESTROYED)
                break


def _destroys(pending: PendingSignature, rule: Handle, type: model.Type) -> bool:
    """Whether this overload of `destroy`, which takes `type`, is one for the rule's type."""
    context = pending.context
    names = list(context.lookup.type_names(type))
    if (key := tag_key(type)) and key in context.api.records:
        names += [n for each in context.lookup.ancestry(key) for n in context.lookup.names(each)]
    return matches(rule.type, names) or any(
        pending.signature.symbol in handle.steps for handle in context.handles.values()
    )

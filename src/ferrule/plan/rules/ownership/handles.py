"""The `Handle` rule: which results are owned, and what frees them."""

from collections.abc import Collection

from .... import model
from ....model import Function
from ....patterns import is_glob, listed, matches
from ....rules import Handle, Opaque, Status
from ...abi import ClassFlag, ParameterFlag, Role
from ...bindings import HandlePlan
from ...context import Context
from ...naming.lookup import tag_key
from ...naming.names import symbol
from ..helpers import find_helper, operands, use_helper
from ..pending import PendingSignature
from ..rulebook import Match
from .integer_handles import frees_integers, integer_names


def handle_for_type(context: Context, names: Collection[str]) -> str | None:
    """What frees an object of this type by default."""
    rules = sorted(context.rules.take(Handle, names), key=lambda rule: not rule.retain)
    return _plan(context, rules[0], names).symbol if rules else None


def sole_handle(context: Context, type: model.Type) -> str | None:
    """What frees the object behind a pointer, unless that depends on who created it."""
    names = context.lookup.type_names(type)
    rules = [match.rule for match in context.rules.find(Handle, names)]
    plans = [_plan(context, rule, names) for rule in rules if not frees_integers(context, rule)]
    return plans[0].symbol if len({plan.steps for plan in plans}) == 1 else None


def apply(pending: PendingSignature) -> None:
    _mark_handle_parameters(pending)
    _mark_created(pending)
    _mark_retained(pending)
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
    retain = None
    if rule.retain and (function := find_helper(context, rule, rule.retain, names)):
        _check_step(context, rule, rule.retain, function)
        retain = use_helper(context, rule, rule.retain, function)
    name = symbol("handle", f"{rule.type}({', '.join([*symbols, *filter(None, [retain])])})")
    return context.handles.setdefault(name, HandlePlan(name, tuple(symbols), retain))


def _check_step(context: Context, rule: Handle, step: str, function: Function) -> None:
    taken = operands(function)
    if frees_integers(context, rule):
        if len(taken) != 1 or not integer_names(taken[0]):
            context.rules.fail(rule, f"{step} must take just the {rule.type}.")
        return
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
    return any(not frees_integers(context, each.rule) for each in context.rules.find(Handle, names))


def _mark_created(pending: PendingSignature) -> None:
    context, signature = pending.context, pending.signature
    for match in pending.rules(Handle, "create"):
        rule, found = match.rule, False
        if frees_integers(context, rule):
            _mark_created_integers(pending, match)
            continue
        names = context.lookup.type_names(pending.result_type)
        is_lent = isinstance(pending.result_type, model.Reference) and is_glob(match.pattern)
        if matches(rule.type, names) and not is_lent:
            signature.result_handle, found = _plan(context, rule, names).symbol, True
            _note_library_made(context, pending.result_type)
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
                _note_library_made(context, type.target)
        if found:
            pending.applied += [match, *context.rules.find(Handle, [rule.type])]
        else:
            _refuse_create(pending, match)


def _refuse_create(pending: PendingSignature, match: Match[Handle]) -> None:
    problem = f"neither the result nor an output has the type {match.rule.type}."
    if filled := _filled_parameter(pending, match.rule):
        name = pending.function.qualified_name
        problem += f' If it initialises "{filled}", add Out("{name}", "{filled}").'
    pending.refuse(match, problem)


def _filled_parameter(pending: PendingSignature, rule: Handle) -> str | None:
    """One that points at a value of the rule's type, and that could be an output."""
    for parameter, type in zip(pending.signature.parameters, pending.types, strict=True):
        is_writable = isinstance(type, model.Pointer) and not type.target.const
        names = pending.context.lookup.type_names(type)
        if is_writable and parameter.role == Role.ARGUMENT and matches(rule.type, names):
            return parameter.name
    return None


def _mark_created_integers(pending: PendingSignature, match: Match[Handle]) -> None:
    """In `int pipe(int fds[2])` the result is a code, and must not be taken for a handle."""
    context, signature, rule = pending.context, pending.signature, match.rule
    outputs = [
        parameter
        for parameter, type in zip(signature.parameters, pending.types, strict=True)
        if parameter.role == Role.OUT and isinstance(type, model.Pointer | model.Reference)
        if matches(rule.type, integer_names(type.target))
    ]
    is_result = matches(rule.type, integer_names(pending.result_type)) and not outputs
    may_be_code = not matches(rule.type, pending.result_type.aliases)
    if not outputs and (not is_result or (may_be_code and _filled_parameter(pending, rule))):
        _refuse_create(pending, match)
        return
    handle = _plan(context, rule, [rule.type]).symbol
    for parameter in outputs:
        parameter.handle = handle
    if is_result:
        signature.result_handle = handle
    pending.applied += [match, *context.rules.find(Handle, [rule.type])]


def _note_library_made(context: Context, type: model.Type) -> None:
    """Zeros make no valid struct if the library allocates it and its fields are hidden."""
    key = tag_key(type) if isinstance(type, model.Pointer) else None
    is_opaque = context.rules.find(Opaque, context.lookup.type_names(type))
    if key and is_opaque and key in context.classes and not context.api.records[key].methods:
        context.classes[key].flags.add(ClassFlag.LIBRARY_MADE)


def _mark_retained(pending: PendingSignature) -> None:
    """What `retain` returns is the reference that it has just added."""
    context = pending.context
    for match in pending.rules(Handle, "retain"):
        rule, names = match.rule, context.lookup.type_names(pending.result_type)
        if isinstance(pending.result_type, model.Pointer) and matches(rule.type, names):
            pending.signature.result_handle = _plan(context, rule, names).symbol
        counted = (p for p in context.classes.values() if ClassFlag.COUNTS_REFERENCES in p.flags)
        records = (context.api.records[plan.key] for plan in counted)
        if not any(matches(rule.type, context.lookup.names(each)) for each in records):
            pending.refuse(match, f"{rule.type} must be a struct or class of this preset's own.")
            continue
        pending.applied.append(match)


def _mark_destroyed(pending: PendingSignature) -> None:
    for match in pending.rules(Handle, "destroy"):
        pending.applied.append(match)
        if match.pattern != listed(match.rule.destroy)[-1]:
            continue
        is_overloaded = len(pending.context.lookup.functions.get(match.pattern, ())) > 1
        for parameter, type in zip(pending.signature.parameters, pending.types, strict=True):
            is_object = parameter.converter.lends or parameter.converter.is_handle
            if parameter.role in (Role.ARGUMENT, Role.SELF) and is_object:
                if not is_overloaded or _destroys(pending, match.rule, type):
                    parameter.flags.add(ParameterFlag.DESTROYED)
                break


def _destroys(pending: PendingSignature, rule: Handle, type: model.Type) -> bool:
    """Whether this overload of `destroy`, which takes `type`, is one for the rule's type."""
    context = pending.context
    names = [*context.lookup.type_names(type), *integer_names(type)]
    if (key := tag_key(type)) and key in context.api.records:
        names += [n for each in context.lookup.ancestry(key) for n in context.lookup.names(each)]
    return matches(rule.type, names) or any(
        pending.signature.symbol in handle.steps for handle in context.handles.values()
    )

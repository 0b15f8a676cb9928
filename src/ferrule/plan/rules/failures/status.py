"""The `Status` rule: an object through which a library's functions report failure."""

from .... import model
from ....patterns import matches
from ....rules import Raises, Status
from ...abi import Role
from ...bindings import StatusPlan
from ...context import Context
from ...naming.lookup import tag_key
from ...naming.names import symbol
from ..helpers import find_helper, operands, use_helper
from ..pending import PendingSignature


def plan_statuses(context: Context, record: model.Record) -> None:
    """Even where no function here takes the status, one in an inheriting module may."""
    for rule in context.rules.take(Status, context.lookup.names(record)):
        _status(context, rule, model.RecordType(record.key))


def apply_status(pending: PendingSignature) -> None:
    context = pending.context
    for parameter, type in reversed(
        [*zip(pending.signature.parameters, pending.types, strict=True)]
    ):
        if (
            parameter.role != Role.ARGUMENT
            or not isinstance(type, model.Pointer)
            or type.target.const
        ):
            continue
        for match in context.rules.find(Status, context.lookup.type_names(type)):
            rule = match.rule
            accessors = (rule.create, rule.destroy, rule.code, rule.message)
            if matches(accessors, pending.names) or matches(rule.exclude, pending.names):
                continue
            parameter.role = Role.STATUS
            pending.signature.status = _status(context, rule, type).symbol
            pending.applied.append(match)
            return


def _status(context: Context, rule: Status, type: model.Type) -> StatusPlan:
    symbols = []
    for name, count in [(rule.create, 0), (rule.destroy, 1), (rule.code, 1), (rule.message, 1)]:
        function = find_helper(context, rule, name, [tag_key(type)] * count)
        if function and len(operands(function)) != count:
            wanted = "just the status" if count else "no arguments"
            context.rules.fail(rule, f"{name} must take {wanted}.")
        if function and name == rule.message:
            check_message(context, rule, function)
        symbols.append(use_helper(context, rule, name, function) if function else "")
    create, destroy, code, message = symbols
    name = symbol("status", f"{rule.type}({', '.join(symbols)}, {rule.ok})")
    plan = StatusPlan(name, create, destroy, code, message, rule.ok)
    return context.statuses.setdefault(name, plan)


def check_message(context: Context, rule: Raises | Status, function: model.Function) -> None:
    match function.type.result:
        case model.Pointer(model.Integer(size=1)):
            return
    advice = "Write a function that does in the preset's `code`."
    if isinstance(rule, Raises):
        advice = "Pass an expression that does."
    context.rules.fail(rule, f"{rule.message} must give a C string. {advice}")

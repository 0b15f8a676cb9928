"""The `Status` and `Raises` rules: how a library's failures become exceptions."""

from ... import model
from ...model.spelling import referent
from ...patterns import matches
from ...rules import Raises, Status
from ..abi import RESULT, Kind, Role, Success
from ..bindings import CheckPlan, StatusPlan
from ..context import Context
from ..naming.lookup import tag_key
from ..naming.names import symbol
from .helpers import find_helper, operands, use_helper
from .pending import PendingSignature
from .rulebook import Match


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
            _check_message(context, rule, function)
        symbols.append(use_helper(context, rule, name, function) if function else "")
    create, destroy, code, message = symbols
    name = symbol("status", f"{rule.type}({', '.join(symbols)}, {rule.ok})")
    plan = StatusPlan(name, create, destroy, code, message, rule.ok)
    return context.statuses.setdefault(name, plan)


def _check_message(context: Context, rule: Raises | Status, function: model.Function) -> None:
    match function.type.result:
        case model.Pointer(model.Integer(size=1)):
            return
    advice = "Write a function that does in the preset's `code`."
    context.rules.fail(rule, f"{rule.message} must give a C string. {advice}")


def apply_check(pending: PendingSignature) -> None:
    """Of several rules that name a function, one that names it exactly comes first."""
    fitting = [match for match in pending.rules(Raises) if _fits(pending, match)]
    if not fitting:
        return
    rule = fitting[0].rule
    message = argument = None
    subjects = map(tag_key, [pending.result_type, *pending.types])
    if rule.message and (function := find_helper(pending.context, rule, rule.message, subjects)):
        argument, found = _message_argument(pending, function)
        if found:
            _check_message(pending.context, rule, function)
            message = use_helper(pending.context, rule, rule.message, function)
        elif fitting[0].pattern in pending.names:
            problem = f"{rule.message} takes neither the code nor one of the arguments."
            pending.refuse(fitting[0], problem)
            return
    codes = () if isinstance(rule.ok, str) else (rule.ok,) if isinstance(rule.ok, int) else rule.ok
    pending.signature.check = CheckPlan(
        success=Success.LISTED
        if codes
        else Success.NONZERO
        if rule.ok == "nonzero"
        else Success.NONNEGATIVE,
        codes=tuple(map(int, codes)),
        drops_result=isinstance(rule.ok, int),
        uses_errno=rule.errno,
        message=message,
        message_argument=argument,
    )
    pending.applied += fitting


def _fits(pending: PendingSignature, match: Match[Raises]) -> bool:
    ok, result = match.rule.ok, pending.signature.result
    if ok == () or (isinstance(ok, str) and ok not in ("nonnegative", "nonzero")):
        match.refuse('`ok` must be a code, several codes, "nonnegative" or "nonzero".')
        return False
    is_code = result.is_integer or result.kind in (Kind.ENUM, Kind.BOOL)
    is_pointer = result.kind in (Kind.POINTER, Kind.STRING, Kind.FUNCTION) and result.nullable
    if is_code or (is_pointer and ok == "nonzero"):
        return True
    advice = ' For a pointer, pass ok="nonzero".' * is_pointer
    pending.refuse(match, f"the result is {result.name}, which is not a code.{advice}")
    return False


def _message_argument(
    pending: PendingSignature, function: model.Function
) -> tuple[int | None, bool]:
    """What to pass to the function that gives the message, and whether there is such a thing."""
    needed = operands(function)
    if len(needed) != 1:
        return None, not needed
    if isinstance(referent(needed[0]), model.Integer | model.EnumType):
        return RESULT, True
    for index, type in enumerate(pending.types):
        if pending.signature.parameters[index].role == Role.OUT and isinstance(type, model.Pointer):
            type = type.target
        if tag_key(type) and tag_key(type) == tag_key(needed[0]):
            return index, True
    return None, False

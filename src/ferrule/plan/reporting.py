"""The `Status` and `Raises` rules: how a library's failures become exceptions."""

from .. import model
from ..rules import Raises, Status
from .bindings import RESULT, CheckPlan, StatusPlan
from .calls import has_object, object_type
from .helpers import find_helper, helper_symbol
from .lookup import tag_key
from .names import symbol
from .pending import PendingSignature
from .rulebook import Match, matches
from .spelling import referent


def apply_status(pending: PendingSignature) -> None:
    context = pending.context
    for parameter, type in reversed(
        [*zip(pending.signature.parameters, pending.types, strict=True)]
    ):
        if parameter.role != "ARGUMENT" or not isinstance(type, model.Pointer) or type.target.const:
            continue
        for match in context.rules.find(Status, context.lookup.type_names(type)):
            rule = match.rule
            accessors = (rule.create, rule.destroy, rule.code, rule.message)
            if matches(accessors, pending.names) or matches(rule.exclude, pending.names):
                continue
            if rule not in context.statuses:
                create, destroy, code, message = (
                    helper_symbol(context, rule, a) for a in accessors
                )
                name = symbol("status", f"{rule.type}({rule.create}, {rule.code}, {rule.ok})")
                context.statuses[rule] = StatusPlan(name, create, destroy, code, message, rule.ok)
            parameter.role = "STATUS"
            pending.signature.status = context.statuses[rule].symbol
            pending.applied.append(match)
            return


def apply_check(pending: PendingSignature) -> None:
    """Of several rules that name a function, one that names it exactly comes first."""
    fitting = [match for match in pending.rules(Raises) if _fits(pending, match)]
    if not fitting:
        return
    rule = fitting[0].rule
    message = argument = None
    if rule.message and (function := find_helper(pending.context, rule, rule.message)):
        argument, found = _message_argument(pending, function)
        if found:
            message = helper_symbol(pending.context, rule, rule.message)
        elif fitting[0].pattern in pending.names:
            problem = f"{rule.message} takes neither the code nor one of the arguments."
            pending.refuse(fitting[0], problem)
            return
    codes = () if isinstance(rule.ok, str) else (rule.ok,) if isinstance(rule.ok, int) else rule.ok
    pending.signature.check = CheckPlan(
        success="LISTED" if codes else "NONZERO" if rule.ok == "nonzero" else "NONNEGATIVE",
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
    is_code = result.is_integer or result.kind in ("ENUM", "BOOL")
    is_pointer = result.kind in ("POINTER", "STRING", "FUNCTION") and result.nullable
    if is_code or (is_pointer and ok == "nonzero"):
        return True
    advice = ' For a pointer, pass ok="nonzero".' * is_pointer
    pending.refuse(match, f"the result is {result.name}, which is not a code.{advice}")
    return False


def _message_argument(
    pending: PendingSignature, function: model.Function
) -> tuple[int | None, bool]:
    """What to pass to the function that gives the message, and whether there is such a thing."""
    needed = [parameter.type for parameter in function.type.parameters]
    if has_object(function):
        needed.insert(0, object_type(function))
    if len(needed) != 1:
        return None, not needed
    if isinstance(referent(needed[0]), model.Integer | model.EnumType):
        return RESULT, True
    for index, type in enumerate(pending.types):
        if pending.signature.parameters[index].role == "OUT" and isinstance(type, model.Pointer):
            type = type.target
        if tag_key(type) and tag_key(type) == tag_key(needed[0]):
            return index, True
    return None, False

"""What keeps what alive across a call: the rules that say so, and the defaults without them."""

from ..rules import Borrows, Consumes, Invalidates, Keeps, NonNull, Nullable, Transient
from .bindings import RESULT, ParameterPlan, SignaturePlan
from .converters.base import Converter
from .pending import PendingSignature

_FLAG_RULES = {
    Borrows: "BORROWED",
    Consumes: "CONSUMED",
    Invalidates: "INVALIDATED",
    NonNull: "NONNULL",
    Transient: "TRANSIENT",
}


def apply(pending: PendingSignature) -> None:
    _apply_flag_rules(pending)
    _apply_keeps(pending)
    _apply_defaults(pending.signature)


def has_unowned_result(signature: SignaturePlan) -> bool:
    """Whether it gives a pointer of which nothing says who frees it or what it points into."""
    stated = any(
        each.flags & {"BORROWED", "CONSUMED"} or each.keeper == RESULT
        for each in signature.parameters
    )
    return not stated and any(
        output.kind == "POINTER" and output.points and "REFERENCE" not in output.flags
        for output in _outputs_without_handle(signature)
    )


def _apply_flag_rules(pending: PendingSignature) -> None:
    for kind in (NonNull, Nullable, Borrows, Consumes, Invalidates, Transient):
        for match in pending.rules(kind):
            rule = match.rule
            assert isinstance(
                rule, NonNull | Nullable | Borrows | Consumes | Invalidates | Transient
            )
            index = pending.index(match, rule.param)
            if index is None:
                continue
            parameter = pending.signature.parameters[index]
            if not _is_pointer_like(parameter.converter):
                pending.refuse(match, f'"{parameter.name}" is not a pointer or a callback.')
                continue
            if isinstance(rule, Nullable):
                parameter.flags -= {"NONNULL", "ELEMENTS_NONNULL"}
            else:
                parameter.flags.add(_FLAG_RULES[kind])
            if isinstance(rule, Consumes) and rule.on_failure:
                parameter.flags.add("CONSUMED_ON_FAILURE")
            pending.applied.append(match)


def _apply_keeps(pending: PendingSignature) -> None:
    signature = pending.signature
    for match in pending.rules(Keeps):
        kept = pending.index(match, match.rule.param)
        by = match.rule.by
        if by == "self" and pending.function.kind == "constructor":
            by = "return"
        keeper = pending.index(match, by, may_be_result=True)
        if kept is None or keeper is None:
            continue
        if keeper != RESULT and signature.parameters[keeper].role == "OUT":
            keeper = RESULT
        keepers = (
            _outputs(signature) if keeper == RESULT else [signature.parameters[keeper].converter]
        )
        if not _is_pointer_like(signature.parameters[kept].converter):
            pending.refuse(match, f'"{match.rule.param}" is not a pointer or a callback.')
        elif not any(each.kind in ("POINTER", "RECORD", "STANDARD") for each in keepers):
            pending.refuse(match, f'"{by}" is not an object, so it can keep nothing. Pass `by`.')
        else:
            signature.parameters[kept].keeper = keeper
            if match.rule.replace:
                signature.parameters[kept].flags.add("REPLACE")
            pending.applied.append(match)


def _apply_defaults(signature: SignaturePlan) -> None:
    """A method's pointer borrows from its object. Any other result may refer to any argument."""
    if any("BORROWED" in parameter.flags for parameter in signature.parameters):
        return
    outputs = _outputs_without_handle(signature)
    points = any(output.points for output in outputs)
    holds_pointers = any(output.holds_pointers for output in outputs)
    for parameter in filter(_lends, signature.parameters):
        if points and parameter.role == "SELF":
            parameter.flags.add("BORROWED")
        if holds_pointers or (points and not signature.is_method):
            parameter.flags.add("PINNED")
    for parameter in signature.parameters:
        if parameter.converter.shares and points and not signature.is_method:
            parameter.flags.add("PINNED")


def _lends(parameter: ParameterPlan) -> bool:
    return (
        parameter.role in ("ARGUMENT", "SELF")
        and parameter.converter.lends
        and not parameter.flags & {"CONSUMED", "DESTROYED", "TRANSIENT"}
    )


def _is_pointer_like(converter: Converter) -> bool:
    return converter.kind in ("POINTER", "STRING", "FUNCTION", "RECORD", "STANDARD")


def _outputs(signature: SignaturePlan) -> list[Converter]:
    outs = (each.converter.target for each in signature.parameters if each.role == "OUT")
    return [signature.result, *filter(None, outs)]


def _outputs_without_handle(signature: SignaturePlan) -> list[Converter]:
    outs = [each for each in signature.parameters if each.role == "OUT" and not each.handle]
    result = [] if signature.result_handle else [signature.result]
    return [*result, *filter(None, (each.converter.target for each in outs))]

"""What keeps what alive across a call: the rules that say so, and the defaults without them."""

from ....rules import Borrows, Consumes, InOut, Invalidates, Keeps, NonNull, Nullable, Transient
from ...abi import RESULT, Kind, ParameterFlag, Role, TypeFlag
from ...bindings import ParameterPlan, SignaturePlan
from ...converters.base import Converter
from ...stubs.annotations import STR
from ..pending import PendingSignature
from .strictness import allowing_none

_NUMBERS = (Kind.BOOL, Kind.SIGNED, Kind.UNSIGNED, Kind.FLOAT, Kind.COMPLEX, Kind.ENUM)
_FLAG_RULES = {
    Borrows: ParameterFlag.BORROWED,
    Consumes: ParameterFlag.CONSUMED,
    Invalidates: ParameterFlag.INVALIDATED,
    NonNull: ParameterFlag.NONNULL,
    Transient: ParameterFlag.TRANSIENT,
}


def apply(pending: PendingSignature) -> None:
    _apply_in_outs(pending)
    _apply_flag_rules(pending)
    _apply_keeps(pending)
    _keep_assigned(pending)
    _apply_defaults(pending.signature)


def has_unowned_result(signature: SignaturePlan) -> bool:
    """Whether it gives a pointer of which nothing says who frees it or what it points into."""
    stated = any(
        each.flags & {ParameterFlag.BORROWED, ParameterFlag.CONSUMED} or each.keeper == RESULT
        for each in signature.parameters
    )
    return not stated and any(
        output.kind == Kind.POINTER and output.points and TypeFlag.REFERENCE not in output.flags
        for output in _outputs_without_handle(signature)
    )


def _apply_in_outs(pending: PendingSignature) -> None:
    for match in pending.rules(InOut):
        index = pending.index(match, match.rule.param)
        if index is None:
            continue
        parameter = pending.signature.parameters[index]
        converter, name = parameter.converter, parameter.name
        target = converter.target if converter.kind == Kind.POINTER else None
        if not target or TypeFlag.CONST in converter.flags:
            pending.refuse(match, f'"{name}" is not a pointer to writable memory.')
        elif not parameter.is_passed or parameter.length is not None or parameter.extent > 1:
            pending.refuse(match, f'"{name}" is an array or an output, and InOut is for one value.')
        elif target.kind not in (*_NUMBERS, Kind.POINTER, Kind.STRING):
            advice = "A struct needs no rule: the call changes it in place."
            pending.refuse(match, f'"{name}" points to neither a number nor a pointer. {advice}')
        else:
            if target.kind in _NUMBERS:
                parameter.role = Role.CAPACITY
            # What a destroy function is given closes, rather than becoming null.
            if ParameterFlag.DESTROYED not in parameter.flags:
                parameter.flags.add(ParameterFlag.IN_OUT)
            pending.applied.append(match)


def _apply_flag_rules(pending: PendingSignature) -> None:
    for parameter in pending.signature.parameters:
        if parameter.default_literal == "None":  # the header itself passes null
            parameter.converter = allowing_none(parameter.converter)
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
                parameter.flags -= {ParameterFlag.NONNULL, ParameterFlag.ELEMENTS_NONNULL}
                parameter.converter = allowing_none(parameter.converter)
            else:
                parameter.flags.add(_FLAG_RULES[kind])
            if isinstance(rule, Consumes) and rule.on_failure:
                parameter.flags.add(ParameterFlag.CONSUMED_ON_FAILURE)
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
        if keeper != RESULT and signature.parameters[keeper].role == Role.OUT:
            keeper = RESULT
        keepers = (
            _outputs(signature) if keeper == RESULT else [signature.parameters[keeper].converter]
        )
        if not _is_pointer_like(signature.parameters[kept].converter):
            pending.refuse(match, f'"{match.rule.param}" is not a pointer or a callback.')
        elif not any(map(_is_object, keepers)):
            pending.refuse(match, f'"{by}" is not an object, so it can keep nothing. Pass `by`.')
        else:
            signature.parameters[kept].keeper = keeper
            if match.rule.replace:
                signature.parameters[kept].flags.add(ParameterFlag.REPLACE)
            pending.applied.append(match)


def _keep_assigned(pending: PendingSignature) -> None:
    """`x.assign(value)` and `x[key] = value` leave the value's pointers in `x`."""
    signature = pending.signature
    is_whole = pending.function.name == "operator="
    if not signature.is_method or not (is_whole or signature.name.endswith(".__setitem__")):
        return
    self, value = signature.parameters[0].converter, signature.parameters[-1]
    given = value.converter
    if TypeFlag.REFERENCE in given.flags and given.target:
        given = given.target
    if not (self.target and self.target.holds_pointers and _lends(value)):
        return
    if value.keeper is None and (given.lends or (is_whole and given.kind == Kind.RECORD)):
        value.keeper = 0
        value.flags |= {ParameterFlag.ASSIGNED, *[ParameterFlag.REPLACE] * is_whole}


def _apply_defaults(signature: SignaturePlan) -> None:
    """A method's pointer borrows from its object. Any other result may refer to any argument."""
    if any(ParameterFlag.BORROWED in parameter.flags for parameter in signature.parameters):
        return
    outputs = _outputs_without_handle(signature)
    points = any(output.points for output in outputs)
    holds_pointers = any(output.holds_pointers for output in outputs)
    # A span that may lie in an argument cannot borrow from the object alone, so it pins them all.
    is_span = signature.result.kind == Kind.STANDARD and points and holds_pointers
    borrows = points and not (is_span and any(map(_lends_elements, signature.parameters)))
    for parameter in filter(_lends, signature.parameters):
        if borrows and parameter.role == Role.SELF:
            parameter.flags.add(ParameterFlag.BORROWED)
        if holds_pointers or (points and not signature.is_method):
            parameter.flags.add(ParameterFlag.PINNED)
    for parameter in signature.parameters:
        if parameter.converter.shares and points and not signature.is_method:
            parameter.flags.add(ParameterFlag.PINNED)


def _lends(parameter: ParameterPlan) -> bool:
    return (
        parameter.role in (Role.ARGUMENT, Role.SELF)
        and parameter.converter.lends
        and not parameter.flags
        & {ParameterFlag.CONSUMED, ParameterFlag.DESTROYED, ParameterFlag.TRANSIENT}
    )


def _lends_elements(parameter: ParameterPlan) -> bool:
    given = parameter.converter
    given = given.target if given.kind == Kind.POINTER and given.target else given
    is_text = given.kind == Kind.STRING or given.gives == STR
    return parameter.role == Role.ARGUMENT and _lends(parameter) and not is_text


def _is_object(converter: Converter) -> bool:
    return converter.is_handle or converter.kind in (Kind.POINTER, Kind.RECORD, Kind.STANDARD)


def _is_pointer_like(converter: Converter) -> bool:
    return _is_object(converter) or converter.kind in (Kind.STRING, Kind.FUNCTION)


def _outputs(signature: SignaturePlan) -> list[Converter]:
    outs = (each.converter.target for each in signature.parameters if each.role == Role.OUT)
    return [signature.result, *filter(None, outs)]


def _outputs_without_handle(signature: SignaturePlan) -> list[Converter]:
    outs = [each for each in signature.parameters if each.role == Role.OUT and not each.handle]
    result = [] if signature.result_handle else [signature.result]
    return [*result, *filter(None, (each.converter.target for each in outs))]

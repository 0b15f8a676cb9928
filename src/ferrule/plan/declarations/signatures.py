"""Plans one native call: its types, then the rules that name it, then its code."""

from collections.abc import Sequence
from dataclasses import replace

from ... import model
from ...model import Function
from ...model.spelling import referent, unqualified
from ...rules import Cast, ReleaseGIL, Rule
from ..abi import ParameterFlag, Role, SignatureFlag, TypeFlag
from ..bindings import ParameterPlan, SignaturePlan
from ..code.expressions import Converted, Expression, Implicit, Slot
from ..code.fragments import Invoker
from ..context import Context
from ..converters.base import Converter
from ..converters.converted import as_class
from ..converters.dispatch import value_converter
from ..converters.records import converting_parameter
from ..converters.streams import taking_files
from ..naming.lookup import tag_key
from ..naming.names import parameter_names, symbol
from ..rules.counts import outputs, ties
from ..rules.failures import raises, requirements, status
from ..rules.ownership import handles, lifetimes
from ..rules.parameters import find_parameter
from ..rules.pending import PendingSignature
from ..rules.rulebook import Match
from ..rules.shapes import arrays, virtuals
from . import defaults
from .calls import Call, call_key, has_object, invoker, object_type


def plan_signature(context: Context, call: Call) -> SignaturePlan:
    """Raises `Unbindable`. A call that was planned before gives the same signature."""
    name = symbol("signature", call_key(context, call.function, call.variant))
    if name not in context.signatures:
        pending = _from_types(context, call, name)
        if not call.function.deleted:
            status.apply_status(pending)
            outputs.apply(pending)
            handles.apply(pending)
            requirements.apply(pending)
            raises.apply(pending)
            ties.apply(pending)
            lifetimes.apply(pending)
            _add_flags(pending)
            _add_code(pending, call)
            defaults.add_makers(pending)
        for match in pending.applied:
            match.satisfied = True
        context.signatures[name] = pending.signature
    return context.signatures[name]


def _from_types(context: Context, call: Call, name: str) -> PendingSignature:
    function = call.function
    names = context.lookup.contract_names(function)
    if function.type.variadic and call.name not in names:
        names = (call.name, *names)  # so that rules can tell its shapes apart
    declared = list(function.type.parameters)
    if has_object(function):
        declared.insert(0, model.Parameter("self", object_type(function)))
    object_index = 0 if has_object(function) else call.object_index
    if call.object_index is not None:
        held = declared[call.object_index].type
        if not isinstance(held, model.Reference):
            held = model.Reference(replace(held, const=True))
        declared[call.object_index] = model.Parameter("self", held)
    passed = (each.name for index, each in enumerate(declared) if index != object_index)
    has_self = object_index is not None or function.kind == "constructor"
    python_names = parameter_names(passed, taken=["self"] * has_self)
    if object_index is not None:
        python_names.insert(object_index, "self")

    result = function.type.result
    if function.kind == "constructor":
        result = model.RecordType(function.parent)
    applied: list[Match[Rule]] = []
    *types, result = _cast_types(context, function, names, declared, result, applied)

    parameters = []
    for index, (each, type) in enumerate(zip(declared, types, strict=True)):
        places = tuple(f"{owner}::{each.name}" for owner in names)
        with as_class(context, tag_key(type) if index == object_index or each.source else None):
            converter = _parameter_converter(context, type, places)
        is_reference = (
            isinstance(type, model.Reference) and TypeFlag.REFERENCE not in converter.flags
        )
        conversion = _conversion(context, call, each, index) if type == each.type else None
        if conversion:
            converter = replace(converter, accepts=conversion.parameters[0].converter.accepts)
        parameters.append(
            ParameterPlan(
                python_names[index],
                converter,
                role=Role.SELF if index == object_index else Role.ARGUMENT,
                flags={ParameterFlag.NONNULL} if each.nonnull or is_reference else set(),
                conversion=conversion.symbol if conversion else None,
                extent=each.extent or _extent(type),
                optional=each.default is not None,
                default_literal=None if _is_scoped_enum(context, type) else each.default_literal,
            )
        )
    owner = context.classes.get(function.parent)
    is_constructor = owner and function.kind == "constructor"
    with as_class(context, function.parent if is_constructor else None):
        gives = value_converter(context, result)
    signature = SignaturePlan(
        symbol=name,
        name=owner.qualname if owner and is_constructor else _qualified(context, call),
        prototype=_prototype(context, function),
        doc=function.doc,
        parameters=parameters,
        result=gives.when_returned or gives,
        flags={SignatureFlag.DELETED} if function.deleted else set(),
    )
    return PendingSignature(context, function, names, signature, types, result, applied)


def _conversion(
    context: Context, call: Call, parameter: model.Parameter, index: int
) -> SignaturePlan | None:
    """In the wrapper, the converted object would be gone before Python saw the result."""
    made = unqualified(referent(parameter.type))
    if not parameter.source or not isinstance(made, model.RecordType):
        return None
    constructor = Function(
        name=context.api.records[made.key].name,
        parent=made.key,
        location=call.function.location,
        type=model.FunctionType(model.Void(), (parameter.source,)),
        kind="constructor",
        definition="inline",
        instance=True,
    )
    variant = f"{call.variant} at {index}"
    converts = Call(constructor, "__init__", variant, lambda each: Implicit(made, each[0]))
    return plan_signature(context, converts)


def _parameter_converter(context: Context, type: model.Type, places: tuple[str, ...]) -> Converter:
    """A reference to an array takes what a pointer to its first element would."""
    converter = value_converter(context, type, places)
    if isinstance(type, model.Reference) and isinstance(type.target, model.Array):
        decayed = value_converter(context, model.Pointer(type.target.element))
        return replace(decayed, passing=converter.passing, nullable=False)
    return taking_files(context, type, converter)


def _is_scoped_enum(context: Context, type: model.Type) -> bool:
    """It refuses the plain number that its default's literal is."""
    type = referent(type)
    return isinstance(type, model.EnumType) and context.api.enums[type.key].scoped


def _extent(type: model.Type) -> int:
    target = referent(type)
    return (target.count or 0) if isinstance(target, model.Array) else 0


def _qualified(context: Context, call: Call) -> str:
    return context.scopes.of(call.function.parent).qualify(call.name)


def _cast_types(
    context: Context,
    function: Function,
    names: Sequence[str],
    declared: Sequence[model.Parameter],
    result: model.Type,
    applied: list[Match[Rule]],
) -> list[model.Type]:
    """The types of the parameters and then of the result, as Python is to see them."""
    types = [*(each.type for each in declared), result]
    for match in context.rules.find(Cast, names):
        index: int | None = -1
        if match.rule.member != "return":
            own = context.lookup.parameter_lists(function)
            index = find_parameter(match, match.rule.member, own, [each.name for each in declared])
        if index is not None:
            types[index] = context.api.named_types[match.rule.type]
            applied.append(match)
    return types


def _prototype(context: Context, function: Function) -> str:
    listed = [
        context.spell.prose(each.type, each.name) + (f" = {each.default}" if each.default else "")
        for each in function.type.parameters
    ]
    listed += ["..."] * function.type.variadic
    head = f"{function.name}{function.template_arguments}({', '.join(listed)})"
    if function.kind not in ("constructor", "conversion"):
        head = context.spell.prose(function.type.result, head)
    return f"{head}{' const' * function.const} {function.ref_qualifier}".rstrip()


def _add_flags(pending: PendingSignature) -> None:
    function, flags = pending.function, pending.signature.flags
    if releases := pending.rules(ReleaseGIL):
        pending.applied += releases
        flags.add(SignatureFlag.RELEASE_GIL)
    if not _cannot_throw(pending) if pending.context.is_cpp else _may_assert(pending):
        flags.add(SignatureFlag.MAY_THROW)
    if converting_parameter(function):
        flags.add(SignatureFlag.IMPLICIT)
    if arrays.is_in_place(pending):
        flags.add(SignatureFlag.IN_PLACE)
    if function.pure:
        flags.add(SignatureFlag.PURE)


def _may_assert(pending: PendingSignature) -> bool:
    """In C, only what the headers define is compiled with an `assert` that raises."""
    function = pending.function
    may_reach_one = function.is_macro or (function.definition != "none" and not function.is_leaf)
    return may_reach_one and pending.context.api.includes_assert


def _cannot_throw(pending: PendingSignature) -> bool:
    """Even beside `noexcept`, copying an argument or making a default can throw."""
    copies = (isinstance(type, model.RecordType | model.Standard) for type in pending.types)
    signature = pending.signature
    return (
        pending.function.type.noexcept
        and not any(copies)
        and signature.required == len(signature.parameters)
    )


def _add_code(pending: PendingSignature, call: Call) -> None:
    context, function, signature = pending.context, pending.function, pending.signature
    loads = _arguments(pending, call)
    changes_result = pending.result_type != function.type.result and function.kind != "constructor"
    if changes_result:
        uncast = call.expression
        call = replace(call, composer=lambda each: Converted(pending.result_type, uncast(each)))
    fragment = invoker(context, call, signature, loads)
    if virtuals.has_own_body(context, function):
        signature.invoke = _require_checked(context, function, signature, fragment)
    signature.invoke_direct = virtuals.direct_invoker(context, call, signature, loads)


def _arguments(pending: PendingSignature, call: Call) -> list[Expression]:
    """Each argument, converted to its declared type where the call would not do that itself."""
    context, function = pending.context, pending.function
    first = int(has_object(function))
    loads = []
    for index, parameter in enumerate(pending.signature.parameters):
        load: Expression = Slot(index + 1, parameter.converter.passing)
        if index >= first:
            declared = function.type.parameters[index - first].type
            is_cast = referent(declared) != referent(pending.types[index])
            # A macro computes in the type that it is given, which is what its Cast rule is for.
            if function.is_macro and isinstance(declared, model.Integer):
                is_cast &= not isinstance(pending.types[index], model.Integer)
            is_untyped = function.is_macro or function.type.variadic
            needs_cast = is_untyped and not context.is_cpp and isinstance(declared, model.Pointer)
            if (is_cast and index != call.object_index) or needs_cast:
                load = Converted(declared, load)
        loads.append(load)
    return loads


def _require_checked(
    context: Context, function: Function, signature: SignaturePlan, fragment: Invoker
) -> str:
    """A wrapper that reaches an absent symbol stays, to raise `MissingSymbolError`."""
    failure = context.failures.get(fragment.name)
    # A virtual method is reached through the table, whether or not it is exported.
    own_symbol = None if function.virtual else function.symbol
    signature.library_symbol = (failure and failure.missing_symbol) or own_symbol
    return context.require(replace(fragment, symbol=signature.library_symbol))

"""Function pointers and `std::function`: Python callables going in, native ones coming out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from ... import model
from ...model.spelling import is_c_string, parts, unqualified
from ...rules import Length
from ..abi import Kind, ParameterFlag, Role, SignatureFlag
from ..bindings import CallbackPlan, ParameterPlan, SignaturePlan
from ..code.expressions import CalledThrough, Slot
from ..code.fragments import Body, Invoker, Thunk
from ..code.passing import NOTHING, Passing, Way
from ..context import Context
from ..naming.names import parameter_names, symbol
from ..rules.parameters import find_parameter
from ..rules.shapes import callbacks as callback_rules
from ..stubs.annotations import POINTER_POINTER
from ..stubs.forms import callable_annotations
from . import pointers
from .base import STRICT, Converter

Choose: TypeAlias = Callable[[Context, model.Type], Converter]


def pointer(
    context: Context, type: model.Pointer, places: tuple[str, ...], choose: Choose
) -> Converter:
    assert isinstance(type.target, model.FunctionType)
    function = _without_va_list(type.target)
    callee = context.spell.code(model.Pointer(function))
    names = (*type.aliases, *type.target.aliases, *places)
    signature = python_signature(context, callee, function, names, choose, pointed=type.target)
    signature.name = next(iter(type.aliases + type.target.aliases), signature.name)
    plan = _register(context, model.Pointer(function), signature)
    return replace(
        _converter(plan), flags=STRICT * context.strict, passing=Passing(Way.AS_POINTER, type)
    )


def held(
    context: Context,
    type: model.Standard,
    function: model.FunctionType,
    places: tuple[str, ...],
    choose: Choose,
) -> Converter:
    signature = python_signature(context, type.spelling, function, type.aliases + places, choose)
    return _converter(_register(context, unqualified(type), signature))


def python_signature(
    context: Context,
    key: str,
    function: model.FunctionType,
    names: Sequence[str],
    choose: Choose,
    declared: Sequence[Sequence[str]] = (),
    pointed: model.FunctionType | None = None,
) -> SignaturePlan:
    """The signature by which native code calls Python. `names` are what a rule may call it.

    For a function pointer, `pointed` is `function` as the header declares it.
    """
    types = [parameter.type for parameter in function.parameters]
    python_names = parameter_names(parameter.name for parameter in function.parameters)
    parameters = []
    for name, type, following in zip(python_names, types, [*types[1:], None], strict=False):
        # A count after a string means that the string may lack its NUL.
        is_counted = is_c_string(type) and isinstance(following, model.Integer)
        parameters.append(
            ParameterPlan(
                name,
                pointers.counted_characters(context, type) if is_counted else choose(context, type),
            )
        )
    # In C only a typedef tells wide text from integers.
    key += "".join(f" w{i}" for i, t in enumerate(parts(function)) if pointers.is_wide_character(t))
    declared = declared or [[parameter.name for parameter in function.parameters]]
    for match in context.rules.find(Length, names):
        array = find_parameter(match, match.rule.pointer, declared, python_names)
        count = find_parameter(match, match.rule.length, declared, python_names)
        if array is None or count is None:
            continue
        if not (isinstance(types[array], model.Pointer) and parameters[count].converter.is_integer):
            match.refuse("the pointer must be a pointer, and the length an integer")
            continue
        if is_c_string(types[array]):
            parameters[array].converter = pointers.counted_characters(context, types[array])
        parameters[array].length, parameters[count].role = count, Role.COUNT
        key += f" {array}:{count}"
        match.satisfied = True
    signature = SignaturePlan(
        symbol="",
        name="callback",
        prototype=context.spell.prose(replace(function, aliases=())),
        parameters=parameters,
        result=choose(context, function.result),
        flags={SignatureFlag.MAY_THROW} if context.is_cpp and not function.noexcept else set(),
    )
    callback = callback_rules.CallbackType(
        context, pointed or function, names, declared, signature, is_pointer=bool(pointed)
    )
    signature.symbol = symbol("signature", key + callback_rules.apply(callback))
    return signature


def _without_va_list(function: model.FunctionType) -> model.FunctionType:
    """A va_list argument is an address on every supported ABI, and Python can only hand it on."""
    address = model.Pointer(model.Void())
    parameters = tuple(
        replace(each, type=address) if isinstance(each.type, model.VaList) else each
        for each in function.parameters
    )
    return replace(function, parameters=parameters)


def _register(context: Context, callee: model.Type, signature: SignaturePlan) -> CallbackPlan:
    if signature.symbol not in context.callbacks:
        key, result = context.spell.code(callee), signature.result.passing
        passings = [each.converter.passing for each in signature.parameters]
        call = CalledThrough(callee, [Slot(*each) for each in enumerate(passings, 1)])
        bodies = [Body(len(passings), call, result)]
        invoker = Invoker(name=symbol("call", key), bodies=bodies)
        # Python has no arguments to give a format, so it cannot call a function that takes one.
        formats = any(ParameterFlag.FORMAT in each.flags for each in signature.parameters)
        signature.invoke, thunk = None if formats else context.require(invoker), None
        if isinstance(callee, model.Pointer) and isinstance(callee.target, model.FunctionType):
            passes_rest = formats and all(p.role != Role.VA_LIST for p in signature.parameters)
            thunk = context.require(
                Thunk(
                    name=symbol("thunk", key + " rest" * passes_rest),
                    passes_rest=passes_rest,
                    type=callee.target,
                    parameters=passings,
                    result=result,
                )
            )
        name = signature.symbol.replace("signature", "callback", 1)
        context.signatures[signature.symbol] = signature
        context.callbacks[signature.symbol] = CallbackPlan(name, signature, thunk)
    return context.callbacks[signature.symbol]


def _converter(plan: CallbackPlan) -> Converter:
    accepts, gives = callable_annotations(plan.signature)
    return Converter(
        kind=Kind.FUNCTION,
        name=plan.signature.prototype,
        detail=plan.symbol,
        passing=NOTHING,
        accepts=accepts,
        gives=gives,
        pointer_class=POINTER_POINTER,
        nullable=True,
    )

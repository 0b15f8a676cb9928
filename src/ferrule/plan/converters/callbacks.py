"""Function pointers and `std::function`: Python callables going in, native ones coming out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from ... import model
from ...rules import Length
from ..bindings import CallbackPlan, ParameterPlan, SignaturePlan
from ..context import Context
from ..forms import callable_annotations
from ..fragments import Invoker, Thunk, slot
from ..names import parameter_names, symbol
from ..parameters import find_parameter
from ..spelling import is_c_string, parts, unqualified
from . import pointers
from .base import Converter
from .passing import InSlot, Nothing

Choose: TypeAlias = Callable[[Context, model.Type], Converter]


def pointer(
    context: Context, type: model.Pointer, places: tuple[str, ...], choose: Choose
) -> Converter:
    assert isinstance(type.target, model.FunctionType)
    function = _without_va_list(type.target)
    callee = context.spell.code(model.Pointer(function))
    names = (*type.aliases, *type.target.aliases, *places)
    signature = python_signature(context, callee, function, names, choose)
    signature.name = next(iter(type.aliases + type.target.aliases), "callback")
    plan = _register(context, callee, f"({callee})", function, signature, has_thunk=True)
    return replace(_converter(plan), passing=pointers.address_passing(context, type))


def held(
    context: Context,
    type: model.Standard,
    function: model.FunctionType,
    places: tuple[str, ...],
    choose: Choose,
) -> Converter:
    signature = python_signature(context, type.spelling, function, type.aliases + places, choose)
    plan = _register(context, type.spelling, f"*({type.spelling} *)", function, signature, False)
    return _converter(plan)


def python_signature(
    context: Context,
    key: str,
    function: model.FunctionType,
    names: Sequence[str],
    choose: Choose,
    declared: Sequence[Sequence[str]] = (),
) -> SignaturePlan:
    """The signature by which native code calls Python. `names` are what `Length` may call it."""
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
        parameters[array].length, parameters[count].role = count, "COUNT"
        key += f" {array}:{count}"
        match.satisfied = True
    return SignaturePlan(
        symbol=symbol("signature", key),
        name="callback",
        prototype=context.spell.prose(replace(function, aliases=())),
        parameters=parameters,
        result=choose(context, function.result),
        flags={"MAY_THROW"} if context.is_cpp and not function.noexcept else set(),
    )


def forwarded(context: Context, function: model.FunctionType) -> tuple[str, str]:
    """For C++ that hands its arguments on: the template arguments and the call's arguments."""
    types = [unqualified(parameter.type) for parameter in function.parameters]
    spelled = [context.spell.code(type) for type in [unqualified(function.result), *types]]
    arguments = [f"static_cast<decltype({_name(i)}) &&>({_name(i)})" for i in range(len(types))]
    return ", ".join(spelled), ", ".join(arguments)


def declaration(context: Context, function: model.FunctionType, name: str, suffix: str = "") -> str:
    """The head of a definition, with the parameter names that `forwarded` uses."""
    parameters = ", ".join(
        context.spell.code(unqualified(parameter.type), _name(index))
        for index, parameter in enumerate(function.parameters)
    )
    return context.spell.code(function.result, f"{name}({parameters or 'void'}){suffix}")


def _name(index: int) -> str:
    return f"ferrule_{index + 1}"


def _without_va_list(function: model.FunctionType) -> model.FunctionType:
    """A va_list argument is an address on every supported ABI, and Python can only hand it on."""
    address = model.Pointer(model.Void())
    parameters = tuple(
        replace(each, type=address) if isinstance(each.type, model.VaList) else each
        for each in function.parameters
    )
    return replace(function, parameters=parameters)


def _register(
    context: Context,
    key: str,
    cast: str,
    function: model.FunctionType,
    signature: SignaturePlan,
    has_thunk: bool,
) -> CallbackPlan:
    if signature.symbol not in context.callbacks:
        parameters = signature.parameters
        loads = [each.converter.passing.load(slot(i)) for i, each in enumerate(parameters, 1)]
        call = f"({cast}{slot(len(parameters) + 1)}.as_pointer)({', '.join(loads)})"
        body = signature.result.passing.store(slot(0), call)
        signature.invoke = context.require(
            Invoker(name=symbol("call", key), bodies=((len(loads), body),), stateless=True)
        )
        thunk = context.require(_thunk(context, key, function, signature)) if has_thunk else None
        name = signature.symbol.replace("signature", "callback", 1)
        context.signatures[signature.symbol] = signature
        context.callbacks[signature.symbol] = CallbackPlan(name, signature, thunk)
    return context.callbacks[signature.symbol]


def _converter(plan: CallbackPlan) -> Converter:
    accepts, gives = callable_annotations(plan.signature)
    return Converter(
        kind="FUNCTION",
        name=plan.signature.prototype,
        size="sizeof(void *)",
        detail=plan.symbol,
        passing=Nothing(),
        accepts=accepts,
        gives=gives,
        pointer_class="ferrule.PointerPointer",
        nullable=True,
    )


def _thunk(
    context: Context, key: str, function: model.FunctionType, signature: SignaturePlan
) -> Thunk:
    name = symbol("thunk", key)
    if context.is_cpp:
        types, arguments = forwarded(context, function)
        statements = [f"return ::ferrule::call_back<{types}>({arguments});"]
    else:
        statements = _c_thunk_body(context, function, signature)
    return Thunk(
        name=name,
        declaration=declaration(
            context, replace(function, result=unqualified(function.result)), name
        ),
        statements=tuple(statements),
        stateless=True,
    )


def _c_thunk_body(
    context: Context, function: model.FunctionType, signature: SignaturePlan
) -> list[str]:
    statements = [f"FerruleValue ferrule_v[{len(signature.parameters) + 1}];"]
    for index, parameter in enumerate(signature.parameters):
        passing = parameter.converter.passing
        if isinstance(passing, InSlot):
            statements.append(passing.store(slot(index + 1), _name(index)))
        else:
            statements.append(f"{slot(index + 1)}.as_pointer = &{_name(index)};")
    call = "ferrule_api->call_back(ferrule_v);"
    if signature.result.is_void:
        return [*statements, call]
    if isinstance(signature.result.passing, InSlot):
        return [*statements, call, f"return {signature.result.passing.load(slot(0))};"]
    return [
        *statements,
        f"{context.spell.code(unqualified(function.result), 'ferrule_result')};",
        "__builtin_memset(&ferrule_result, 0, sizeof ferrule_result);",
        f"{slot(0)}.as_pointer = &ferrule_result;",
        call,
        "return ferrule_result;",
    ]

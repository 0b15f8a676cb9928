"""The native expression behind a signature, and the fragment that runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from .. import model
from ..model import Function
from .bindings import SignaturePlan
from .context import Context
from .fragments import Invoker, slot
from .names import symbol
from .spelling import unqualified

Expression: TypeAlias = Callable[[Sequence[str]], str]
"""Writes a call from its arguments, which start with the object in a method."""


@dataclass(frozen=True)
class Call:
    """A way to use a declaration. Operators and variadic functions may have several."""

    function: Function
    name: str
    """In Python."""
    variant: str = ""
    expression: Expression | None = None
    """By default, a plain call of the function."""
    object_index: int | None = None
    """The parameter of a free function that is `self` in Python."""
    includes: tuple[str, ...] = ()


def call_key(context: Context, function: Function, variant: str = "") -> str:
    """Tells a function from every other, overloads included."""
    if not context.is_cpp:
        return function.name + variant
    types = ", ".join(context.spell.code(each.type) for each in function.type.parameters)
    qualifiers = f"{' const' * function.const}{function.ref_qualifier}"
    return f"{function.qualified_name}{function.template_arguments}({types}){qualifiers}{variant}"


def has_object(function: Function) -> bool:
    return function.kind in ("method", "conversion")


def object_type(function: Function) -> model.Reference:
    owner = model.RecordType(function.parent, const=function.const)
    return model.Reference(owner, rvalue=function.ref_qualifier == "&&")


def plain_call(context: Context, function: Function) -> Expression:
    """The name is in parentheses, so that a function-like macro cannot take the call over."""
    name = function.name + function.template_arguments
    if function.name.endswith("<"):
        name = f"{function.name} {function.template_arguments}"
    if function.kind == "conversion":
        return lambda arguments: f"({arguments[0]}).operator ferrule_result()"
    if function.kind == "constructor":
        return ", ".join
    if function.kind == "method":
        if function.access != "public":
            return lambda arguments: _member_call(_accessed(arguments), name)
        return lambda arguments: _member_call(arguments, name)
    if function.kind == "static":
        callee = f"(ferrule_self::{name})"
    elif function.kind == "macro" or function.hidden_friend:
        callee = name
    elif context.is_cpp:
        callee = f"({'::' * bool(function.parent)}{function.parent}::{name})"
    else:
        callee = f"({name})"
    return lambda arguments: f"{callee}({', '.join(arguments)})"


def undispatched_call(function: Function) -> Expression:
    """What `super()` must reach: the class's own body for a virtual method."""
    name = f"ferrule_self::{function.name}"
    if function.access != "public":
        return lambda arguments: _member_call(_accessed(arguments), name)
    return lambda arguments: _member_call(arguments, name)


def invoker(
    context: Context, call: Call, signature: SignaturePlan, loads: Sequence[str]
) -> Invoker:
    function = call.function
    expression = call.expression or plain_call(context, function)
    bodies = tuple(
        (count, signature.result.passing.store(slot(0), expression(loads[:count])))
        for count in range(signature.required, len(loads) + 1)
    )
    owner = context.api.records.get(function.parent)
    setup = []
    if owner and (function.kind == "static" or function.virtual):
        setup.append(f"using ferrule_self [[maybe_unused]] = {owner.spelling};")
    if function.kind == "conversion" and not call.expression:
        setup.append(f"using ferrule_result = {context.spell.code(function.type.result)};")
    is_plain = function.kind == "function" and not call.variant
    needs_body = not context.is_cpp and function.definition == "inline" and is_plain
    return Invoker(
        name=symbol("call", call_key(context, function, call.variant)),
        location=function.location,
        stateless=function.definition == "none" and function.kind != "macro",
        hidden_macros=() if function.kind == "macro" else context.hidden_macros(function.name),
        includes=call.includes,
        bodies=bodies,
        setup=tuple(setup),
        inside=owner.spelling if owner and function.access != "public" else None,
        defines_inline=function.name if needs_body else None,
    )


def with_types(
    function: Function,
    parameters: Sequence[model.Parameter] | None = None,
    result: model.Type | None = None,
) -> Function:
    type = function.type
    parameters = type.parameters if parameters is None else parameters
    return replace(
        function, type=replace(type, parameters=tuple(parameters), result=result or type.result)
    )


def cast_to(context: Context, type: model.Type, value: str) -> str:
    return f"({context.spell.code(unqualified(type))})({value})"


def _member_call(arguments: Sequence[str], name: str) -> str:
    return f"(({arguments[0]}).{name})({', '.join(arguments[1:])})"


def _accessed(arguments: Sequence[str]) -> list[str]:
    return [f"::ferrule::as_subclass<ferrule_access>({arguments[0]})", *arguments[1:]]

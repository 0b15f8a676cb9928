"""The native expression behind a signature, and the fragment that runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from ... import model
from ...model import Function
from ..bindings import SignaturePlan
from ..code.expressions import Called, CalledThrough, Expression
from ..code.fragments import Body, Invoker
from ..context import Context
from ..naming.names import symbol

Composer: TypeAlias = Callable[[Sequence[Expression]], Expression]
"""Makes a call from its arguments, which start with the object in a method."""


@dataclass(frozen=True)
class Call:
    """A way to use a declaration. Operators and variadic functions may have several."""

    function: Function
    name: str
    """In Python."""
    variant: str = ""
    composer: Composer | None = None
    """By default, a plain call of the function."""
    object_index: int | None = None
    """The parameter of a free function that is `self` in Python."""
    manner: str = ""
    """Tells apart two wrappers for one signature, of which the compiler may refuse the first."""

    def expression(self, arguments: Sequence[Expression]) -> Expression:
        if self.composer:
            return self.composer(arguments)
        if self.function.kind == "entry":
            return CalledThrough(model.Pointer(self.function.type), arguments)
        return Called(self.function, arguments)


def call_key(context: Context, function: Function, variant: str = "") -> str:
    """Tells a function from every other, overloads included."""
    if not context.is_cpp and not function.is_macro:
        return function.qualified_name + variant
    types = ", ".join(context.spell.code(each.type) for each in function.type.parameters)
    qualifiers = f"{' const' * function.const}{function.ref_qualifier}"
    return f"{function.qualified_name}{function.template_arguments}({types}){qualifiers}{variant}"


def has_object(function: Function) -> bool:
    return function.kind in ("method", "conversion")


def object_type(function: Function) -> model.Reference:
    owner = model.RecordType(function.parent, const=function.const)
    return model.Reference(owner, rvalue=function.ref_qualifier == "&&")


def invoker(
    context: Context, call: Call, signature: SignaturePlan, loads: Sequence[Expression]
) -> Invoker:
    function = call.function
    counts = range(signature.required, len(loads) + 1)
    is_plain = function.kind == "function" and not function.is_macro and not call.variant
    needs_body = not context.is_cpp and function.definition == "inline" and is_plain
    return Invoker(
        name=symbol("call", call_key(context, function, call.variant + call.manner)),
        location=function.location,
        hidden_macros=() if function.is_macro else context.hidden_macros(function.name),
        bodies=[Body(n, call.expression(loads[:n]), signature.result.passing) for n in counts],
        function=function,
        inside=model.RecordType(function.parent) if function.access != "public" else None,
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

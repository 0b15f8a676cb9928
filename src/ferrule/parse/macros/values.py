"""Object-like macros that are expressions: constants, and those that are computed when read."""

from collections.abc import Sequence
from dataclasses import replace

from ...model import (
    Array,
    Bool,
    Computed,
    EnumType,
    Floating,
    Function,
    FunctionType,
    Integer,
    Macro,
    Parameter,
    Pointer,
    RecordType,
    Reference,
    Type,
    Unsupported,
    Void,
)
from ...model.spelling import unqualified
from ..clang.kinds import Kind
from ..context import Context
from ..select.selection import is_reserved
from .questions import Inquiry, Refused
from .table import Definition


def import_value(
    context: Context, macro: Definition, tokens: list[str]
) -> Inquiry[Macro | Computed]:
    (answer,) = yield [_constant_probe(context, macro.name)]
    typedef = next((each for each in answer.cursors if each.kind == Kind.TYPEDEF), None)
    if typedef is None or typedef.has("isInvalidDeclaration") or not typedef.underlying().kind:
        raise Refused(f"it is not a constant expression: {answer.error}")
    type = context.types.convert(typedef.underlying().canonical())
    type = type.target if isinstance(type, Reference) else type
    if isinstance(type, Unsupported):
        raise Refused(type.reason)
    if isinstance(type, Void | FunctionType):
        raise Refused("it has no value")
    if answer.error:
        return (yield from _computed(context, macro, tokens, type, answer.error))
    if isinstance(type, Array) and not _has_string(tokens):
        if "{" not in tokens:
            return (yield from _computed(context, macro, tokens, type, ""))
        raise Refused(
            "it is an array literal; define a constant array from it in the preset's code"
        )
    described = context.describe(macro.cursor, macro.name, "")
    return Macro(**described, type=_as_literal(unqualified(type), tokens))


def _computed(
    context: Context, macro: Definition, tokens: list[str], type: Type, error: str
) -> Inquiry[Computed]:
    name = macro.name
    value, operand, place, assignment = yield [
        f"typedef __typeof__({use}) *ferrule_{label}_{name};"
        for label, use in (
            ("value", name),
            ("operand", f"({name})"),
            ("place", f"&({name})"),
            ("set", f"({name}) = ({name})"),
        )
    ]
    if value.error or is_reserved(name):
        raise Refused(f"it is not a constant expression: {value.error or error}")
    if operand.error:  # `__typeof__` takes a type too, but not in brackets of its own.
        raise Refused("it names a type, not a value", is_syntax=True)
    # A compound literal has an address, but only until the expression's block ends.
    is_place = not place.error and "{" not in tokens
    reader = Function(
        **context.describe(macro.cursor, name, ""),
        type=FunctionType(unqualified(type), ()),
        kind="macro",
        definition="inline",
        usage="({name})",
    )
    if isinstance(type, Array) and not is_place:
        raise Refused("it is an array that lasts only as long as the expression")
    if isinstance(type, Array | RecordType) and is_place:
        # A copy would lose what is written to it.
        target, usage = (type.element, "[0]") if isinstance(type, Array) else (type, "")
        by_address = FunctionType(Pointer(target), ())
        return Computed.of(replace(reader, type=by_address, usage=f"(&({{name}}){usage})"))
    if (
        not is_place
        or assignment.error
        or not isinstance(type, Bool | Integer | Floating | EnumType)
    ):
        return Computed.of(reader)
    storing = FunctionType(Void(), (Parameter("value", unqualified(type)),))
    return Computed.of(reader, replace(reader, type=storing, usage="(({name}) = {arguments})"))


def _constant_probe(context: Context, name: str) -> str:
    type = f"ferrule_type_{name}"
    text = f"typedef __typeof__({name}) {type}; "
    if not context.is_cpp:
        return text + f"static {type} ferrule_value_{name} = {name};"
    # This form folds what C allows and constexpr does not, such as an integer cast to a pointer.
    return (
        text + f"constexpr auto ferrule_value_{name} = __builtin_constant_p(0) ? {name} : {name};"
    )


def _has_string(tokens: Sequence[str]) -> bool:
    return "{" not in tokens and any(token.endswith('"') for token in tokens)


def _as_literal(type: Type, tokens: Sequence[str]) -> Type:
    """In C a string literal's characters are not const, though they cannot be written."""
    if isinstance(type, Array):
        return replace(type, element=replace(type.element, const=True), approximate=True)
    if _has_string(tokens) and isinstance(type, Pointer) and isinstance(type.target, Integer):
        return replace(type, target=replace(type.target, const=True), approximate=True)
    return type

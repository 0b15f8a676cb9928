"""Imports functions, methods and constructors."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from ...model import (
    Bool,
    Complex,
    Floating,
    Function,
    FunctionType,
    Integer,
    Parameter,
    Pointer,
    Reference,
    Standard,
    Type,
    Unsupported,
    Void,
)
from ...model.spelling import is_std_string
from ..clang.comments import decode
from ..clang.kinds import Kind, TypeKind
from ..clang.libclang import Cursor
from ..context import Context
from ..types.naming import join
from ..types.spelling import spell, spell_argument, template_parameters
from . import counts
from .attributes import attributes_in, declares_nonnull, with_nonnull
from .linkage import Definition, function_definition

_LONG_DOUBLE = Floating("long double", 16)
_NEAREST_FLOATS: dict[str, Type] = {
    "__float128": replace(_LONG_DOUBLE, aliases=("_Float128",)),
    "_Complex __float128": Complex(_LONG_DOUBLE, aliases=("_Float128 _Complex",)),
}
_LONGEST_LEAF = 400
"""In bytes. A longer body takes time to read, and hides the cost of guarding its call."""
_NULL = re.compile(r"(?:\([\w\s:*]+\)\s*)?(?:nullptr|NULL|__null|0L?|\{\s*\})")
_PLAIN_STRING = re.compile(r'"([^"\\]*)"')


def import_function(context: Context, cursor: Cursor, parent: str) -> Function:
    """Import one function as a member of `parent`, from all of its declarations."""
    name = cursor.name()
    qualified_name = join(context.names.parent(cursor), name)
    visible = context.index.redeclarations(cursor, qualified_name)
    cursors = visible if any(c.id == cursor.id for c in visible) else [cursor, *visible]
    marked = [each for each in cursors if each.has("Cursor_hasAttrs")]
    attributes = tuple(dict.fromkeys(a for each in marked for a in attributes_in(each.printed())))
    kind = _kind(cursor)
    signature = _signature(context, cursors, attributes, 1 if kind in ("function", "static") else 2)
    definition = function_definition(context, cursors)
    template = cursor.template() if context.is_cpp else None
    from_template = template is not None
    # Only an explicit specialization stands in the headers. The compiler defines the others.
    if from_template and not any(each.template() for each in visible):
        definition = "inline"
    function = Function(
        name=name,
        parent=parent,
        location=context.files.locate(cursors[0]),
        doc=next(filter(None, map(context.files.doc, cursors)), ""),
        type=signature,
        kind=kind,
        symbol=_symbol(context, cursors[-1], name, definition, bool(marked)),
        definition=definition,
        is_leaf=not context.is_cpp and definition != "none" and _is_leaf(cursor),
        attributes=attributes,
        template_arguments=_template_arguments(cursor) if from_template else "",
        instance=template is not None and template.kind == Kind.FUNCTION_TEMPLATE,
        deleted=cursor.is_unavailable(),
        hidden_friend=kind == "function" and not visible and not from_template,
    )
    return function if kind == "function" else _as_member(function, cursor, bool(marked))


def _is_leaf(cursor: Cursor) -> bool:
    definition = cursor.definition()
    if definition is None:
        return False
    (_, _, start), (_, _, end) = definition.extent()
    if end - start > _LONGEST_LEAF:
        return False
    kinds = {each.kind for each in definition.descendants()}
    return Kind.BLOCK in kinds and Kind.CALL not in kinds


def implied_equality(function: Function, cursor: Cursor) -> Function | None:
    """The `operator==` that comes with a defaulted `operator<=>`."""
    if function.name != "operator<=>" or not cursor.printed().endswith("= default"):
        return None
    return replace(function, name="operator==", type=replace(function.type, result=Bool()), doc="")


def _kind(cursor: Cursor) -> Literal["function", "method", "static", "constructor", "conversion"]:
    if cursor.kind == Kind.FUNCTION:
        return "function"
    if cursor.kind == Kind.METHOD:
        return "static" if cursor.has("CXXMethod_isStatic") else "method"
    return "constructor" if cursor.kind == Kind.CONSTRUCTOR else "conversion"


def _symbol(
    context: Context, cursor: Cursor, name: str, definition: Definition, may_have_label: bool
) -> str | None:
    if definition != "none":
        return None
    return cursor.mangling() if context.is_cpp or may_have_label else name


def _as_member(function: Function, cursor: Cursor, has_attributes: bool) -> Function:
    is_conversion = function.kind == "conversion"
    pure = cursor.has("CXXMethod_isPureVirtual")
    return replace(
        function,
        name=f"operator {spell(cursor.type().result())}" if is_conversion else function.name,
        symbol=None if pure else function.symbol,
        access=cursor.access(),
        const=cursor.has("CXXMethod_isConst"),
        ref_qualifier=cursor.type().ref_qualifier(),
        virtual=cursor.has("CXXMethod_isVirtual"),
        pure=pure,
        final=has_attributes and any(child.kind == Kind.FINAL for child in cursor.children()),
        explicit=cursor.has("CXXMethod_isExplicit"),
    )


def _template_arguments(cursor: Cursor) -> str:
    """The leading arguments that can be spelled. A call deduces the others."""
    template = cursor.template()
    if template is None or template.kind != Kind.FUNCTION_TEMPLATE:
        return ""
    if cursor.kind in (Kind.CONSTRUCTOR, Kind.CONVERSION):
        return ""
    parameters = enumerate(template_parameters(template))
    spelled = takewhile(bool, (spell_argument(cursor, i, each) or "" for i, each in parameters))
    return f"<{', '.join(spelled)}>"


def _signature(
    context: Context, cursors: Sequence[Cursor], attributes: Sequence[str], first: int
) -> FunctionType:
    # `int f();` says nothing about the parameters, if another declaration does.
    prototypes = [c for c in cursors if c.type().canonical().kind == TypeKind.FUNCTION] or cursors
    parameters = _parameters(context, prototypes[0])
    for other in prototypes[1:]:
        more = _parameters(context, other)
        if len(more) == len(parameters):
            parameters = list(map(_merge, parameters, more))
    if attributes:
        parameters = with_nonnull(parameters, attributes, first)
    type = prototypes[0].type()
    canonical = type.canonical()
    result: Type = Void()
    if cursors[0].kind != Kind.CONSTRUCTOR:
        result = context.types.convert(type.result())
    if not context.is_cpp:
        result = _by_value(result)
        parameters = [_parameter_by_value(each) for each in parameters]
    noexcept = context.is_cpp and canonical.is_noexcept()
    return FunctionType(result, tuple(parameters), canonical.is_variadic(), noexcept)


def _by_value(type: Type) -> Type:
    """C converts these floats at a call, so a function can be given the nearest ordinary one."""
    nearest = _NEAREST_FLOATS.get(type.spelling) if isinstance(type, Unsupported) else None
    return replace(nearest, approximate=True) if nearest else type


def _parameter_by_value(parameter: Parameter) -> Parameter:
    type = _by_value(parameter.type)
    return parameter if type is parameter.type else replace(parameter, type=type)


def _merge(first: Parameter, later: Parameter) -> Parameter:
    return replace(
        first,
        name=first.name or later.name,
        nonnull=first.nonnull or later.nonnull,
        default=first.default or later.default,
        default_literal=first.default_literal or later.default_literal,
        extent=first.extent or later.extent,
        count=first.count or (later.count if first.name in ("", later.name) else None),
    )


def _parameters(context: Context, function: Cursor) -> list[Parameter]:
    cursors = function.parameters()
    parameters = [context.types.parameter(cursor) for cursor in cursors]
    for position, (cursor, parameter) in enumerate(zip(cursors, parameters, strict=True)):
        if isinstance(parameter.type, Pointer):
            nonnull, count = declares_nonnull(cursor), counts.of_parameter(context, cursor)
            if nonnull or count:
                parameters[position] = replace(parameter, nonnull=nonnull, count=count)
    if not context.is_cpp:
        return parameters
    # An instance's default arguments stay in its template until a call needs them.
    while (template := function.template()) is not None:
        function = template
        written = template.parameters()
        cursors = written if len(written) == len(cursors) else cursors
    return [_with_default(context, p, c) for p, c in zip(parameters, cursors, strict=True)]


def _with_default(context: Context, parameter: Parameter, cursor: Cursor) -> Parameter:
    if cursor.initializer() is None:
        return parameter
    file, start, end = context.files.span(cursor)
    if end > start:  # otherwise a macro wrote the whole parameter
        end = context.files.reach(cursor)[2]
    written = re.split(r"(?<![=!<>])=(?!=)", decode(file.text[start:end]), maxsplit=1)
    text = written[1] if len(written) == 2 else cursor.printed().partition(" = ")[2]
    # The lines stay apart, since one may end in a comment or inside a raw string.
    text = re.sub(r"\r\n?", "\n", text.strip()) or "{}"
    return replace(parameter, default=text, default_literal=_literal(parameter.type, cursor, text))


def _literal(type: Type, cursor: Cursor, text: str) -> str | None:
    if isinstance(type, Reference):
        type = type.target
    if isinstance(type, Standard):
        if is_std_string(type) and (match := _PLAIN_STRING.fullmatch(text)):
            return ascii(match[1])
        return "None" if text in ("nullptr", "std::nullopt") else None
    if isinstance(type, Pointer) and _NULL.fullmatch(cursor.printed().partition(" = ")[2]):
        return "None"
    value = cursor.evaluate()
    if isinstance(value, bytes):
        target = type.target if isinstance(type, Pointer) else None
        is_text = isinstance(target, Integer) and target.size == 1
        # `inspect` reads only ASCII in a signature.
        return ascii(value.decode(errors="surrogateescape")) if is_text else None
    if value is None or not math.isfinite(value):
        return None
    if isinstance(type, Bool):
        return repr(bool(value))
    if isinstance(type, Floating):
        return repr(float(f"{value:.7g}" if type.size == 4 else value))
    return repr(value)

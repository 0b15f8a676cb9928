"""Values of the C++ standard library."""

from collections.abc import Sequence
from dataclasses import replace

from ... import model
from ...model.spelling import unqualified
from ...model.standard import STANDARD_TEMPLATES, Family
from ..abi import Kind
from ..code.fragments import Aspect, Description
from ..code.passing import Passing, Way
from ..context import Context
from ..naming.names import symbol
from ..stubs.annotations import (
    BUFFER,
    COLLECTION,
    COMPLEX,
    DICT,
    FLOAT,
    LIST,
    MAPPING,
    NONE,
    SEQUENCE,
    SET,
    STR,
    TEXT,
    TUPLE,
    Annotation,
    Name,
    from_ferrule,
    union,
)
from .base import STRICT, Converter, Preference

_ATOMS: dict[Family, tuple[Annotation, Annotation]] = {
    Family.EMPTY: (NONE, NONE),
    Family.COMPLEX: (COMPLEX, COMPLEX),
    Family.DURATION: (Name("datetime", "timedelta") | FLOAT, Name("datetime", "timedelta")),
    Family.TIME_POINT: (Name("datetime", "datetime"), Name("datetime", "datetime")),
    Family.PATH: (TEXT, Name("pathlib", "Path")),
}


def held_types(type: model.Standard) -> list[model.Type]:
    """The template arguments that are values inside it."""
    if type.family in (Family.DURATION, Family.TIME_POINT):
        return []
    return [argument for argument in type.arguments if isinstance(argument, model.Type)]


def standard(context: Context, type: model.Standard, held: Sequence[Converter]) -> Converter:
    copied = _standard(context, type, held)
    if type.template == "span" and not held_types(type)[0].const:
        gives = from_ferrule("Span")[held[0].gives_any]
        view = replace(copied, target=held[0], gives=gives, points=True, holds_pointers=True)
        return replace(copied, when_returned=view)
    if type.family != Family.SMART_POINTER and any(each.when_returned for each in held):
        views = [each.when_returned or each for each in held]
        return replace(copied, when_returned=_standard(context, type, views))
    return copied


def _standard(context: Context, type: model.Standard, held: Sequence[Converter]) -> Converter:
    template, name = STANDARD_TEMPLATES[type.template], symbol("standard", type.spelling)
    operations = Description(name=name, aspect=Aspect.STANDARD, types=[unqualified(type)])
    accepts, gives = _annotations(type.family, held)
    is_smart = type.family == Family.SMART_POINTER
    nullable = is_smart or type.family == Family.FUNCTION
    return Converter(
        kind=Kind.STANDARD,
        flags=STRICT * (context.strict and nullable),
        name=_short_name(type, held),
        detail=context.require(operations),
        count=len(held),
        arguments=tuple(held),
        # The runtime's own share stays with it, so that a result can pin it.
        passing=Passing(Way.COPIED if template.shares else Way.MOVED, type),
        accepts=accepts,
        gives=gives,
        preference=Preference.STD_STRING if type.family == Family.TEXT else Preference.OBJECT,
        nullable=nullable,
        points=not is_smart and any(each.points for each in held),
        holds_pointers=any(each.holds_pointers for each in held),
        shares=template.shares,
        lends=template.is_view or (not is_smart and any(each.lends for each in held)),
    )


def _short_name(type: model.Standard, held: Sequence[Converter]) -> str:
    if type.family == Family.TEXT and held[0].name == "char":
        return f"std::{type.template.removeprefix('basic_')}"
    arguments = ", ".join(each.name for each in held)
    return f"std::{type.template}<{arguments}>" if held else f"std::{type.template}"


def _annotations(family: Family, held: Sequence[Converter]) -> tuple[Annotation, Annotation]:
    """What it accepts, and what it gives."""
    accepts = tuple(each.accepts_any for each in held)
    gives = tuple(each.gives_any for each in held)
    match family:
        case Family.TEXT:
            return TEXT if held[0].size == 1 else STR, STR
        case Family.SEQUENCE:
            buffers = [BUFFER] * (held[0].is_integer or held[0].kind in (Kind.FLOAT, Kind.RECORD))
            return union(SEQUENCE[accepts], *buffers), LIST[gives]
        case Family.MAPPING:
            # A mapping's key is invariant, so a wider key would refuse `dict[str, ...]`.
            return MAPPING[gives[0], accepts[1]], DICT[gives]
        case Family.SET:
            return COLLECTION[accepts], SET[gives]
        case Family.TUPLE:
            return TUPLE[accepts], TUPLE[gives]
        case Family.OPTIONAL:
            return accepts[0] | NONE, gives[0] | NONE
        case Family.VARIANT:
            return union(*accepts), union(*gives)
        case Family.SMART_POINTER:
            return held[0].gives, held[0].gives
        case Family.FUNCTION:
            return held[0].accepts, held[0].gives
    return _ATOMS[family]

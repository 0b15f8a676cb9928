"""Structs, unions and classes, by value."""

from ... import model
from ...model.spelling import is_c_string, is_std_string, referent
from ..abi import Kind
from ..code.passing import Passing, Way
from ..context import Context
from ..failure import Unbindable
from ..rules.shapes.fits import takes_arrays
from ..stubs.annotations import ANY, BUFFER, BYTES, SEQUENCE, STR, Name, union
from . import shorthands
from .base import Converter


def record(context: Context, type: model.RecordType) -> Converter:
    plan = context.classes.get(type.key)
    if plan is None:
        raise Unbindable(f"it uses {context.spell.prose(type)}, which a Skip rule leaves out")
    declaration = context.api.records[type.key]
    return Converter(
        kind=Kind.RECORD,
        name=plan.qualname,
        detail=plan.symbol,
        passing=Passing(Way.COPIED, type),
        accepts=union(
            plan.annotation,
            *_converted_from(context, declaration),
            *[BUFFER, SEQUENCE[ANY]] * takes_arrays(context, type.key),
            *shorthands.annotations(context, declaration),
        ),
        gives=plan.annotation,
        pointer_class=plan.annotation,
        holds_pointers=declaration.holds_pointers,
        lends=declaration.holds_pointers,
    )


def converting_parameter(function: model.Function) -> model.Type | None:
    """The type that a constructor converts implicitly, if it does."""
    parameters = function.type.parameters
    converts = (
        function.kind == "constructor"
        and function.access == "public"
        and not (function.explicit or function.deleted)
        and parameters
        and all(parameter.default is not None for parameter in parameters[1:])
    )
    if not converts:
        return None
    source = referent(parameters[0].type)
    is_copy = isinstance(source, model.RecordType) and source.key == function.parent
    return None if is_copy else source


def _converted_from(context: Context, declaration: model.Record) -> list[Name]:
    sources = (each.parent for each in context.lookup.convertible_to.get(declaration.key, ()))
    annotations = [context.classes[key].annotation for key in sources if key in context.classes]
    for source in filter(None, map(converting_parameter, declaration.methods)):
        if number := shorthands.NUMBERS.get(type(source)):
            annotations.append(number)
        elif isinstance(source, model.RecordType) and source.key in context.classes:
            annotations.append(context.classes[source.key].annotation)
            annotations += [BUFFER, SEQUENCE[ANY]] * takes_arrays(context, source.key)
        elif is_c_string(source) or is_std_string(source):
            annotations += [STR, BYTES]
    return annotations

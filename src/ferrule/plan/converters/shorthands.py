"""What may stand for a record: a tuple for a small one, and a member for a transparent union."""

from collections.abc import Iterator

from ... import model
from ...model import Record
from ...model.spelling import referent
from ...rules import Handle, Opaque
from ..context import Context
from ..stubs.annotations import BOOL, FLOAT, INT, NONE, POINTER, TUPLE, Annotation, Name, union

NUMBERS: dict[type, Name] = {model.Bool: BOOL, model.Integer: INT, model.Floating: FLOAT}

_MOST_FIELDS = 8


def tuple_types(context: Context, record: Record) -> list[list[model.Type]]:
    """The types in each tuple that can stand for the record."""
    names = context.lookup.names(record)
    if record.abstract or any(context.rules.find(kind, names) for kind in (Handle, Opaque)):
        return []
    if record.declares_constructor:
        return [] if record.holds_pointers else list(_constructor_types(record))
    is_plain = not record.bases and not any(map(_is_special, record.fields))
    is_small = record.tag != "union" and 0 < len(record.fields) <= _MOST_FIELDS
    return [[each.type for each in record.fields]] if is_plain and is_small else []


def _is_special(field: model.Field) -> bool:
    return field.overlaps or (isinstance(field.type, model.Array) and not field.type.count)


def _constructor_types(record: Record) -> Iterator[list[model.Type]]:
    """Those that C++ itself lets `{a, b}` reach."""
    for each in record.methods:
        is_hidden = each.access != "public" or each.explicit or each.deleted
        if each.kind == "constructor" and not is_hidden:
            parameters = each.type.parameters
            required = sum(parameter.default is None for parameter in parameters)
            for count in range(max(required, 2), len(parameters) + 1):
                yield [referent(parameter.type) for parameter in parameters[:count]]


def annotations(context: Context, record: Record) -> list[Annotation]:
    if record.transparent:
        return [POINTER] if context.strict else [POINTER, NONE]
    forms = tuple_types(context, record)
    return [TUPLE[tuple(_member(context, each, record) for each in types)] for types in forms]


def _member(context: Context, type: model.Type, outer: Record) -> Annotation:
    if isinstance(type, model.RecordType) and type.key in context.classes:
        # Constructors can refer to each other's classes in a circle, and fields cannot.
        inner = context.api.records[type.key]
        nested = [] if outer.declares_constructor else annotations(context, inner)
        if not inner.declares_constructor or nested:
            return union(context.classes[type.key].annotation, *nested)
    return NUMBERS.get(type.__class__) or Name("typing", "Any")

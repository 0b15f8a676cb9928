"""Imports enums."""

from collections.abc import Sequence

from ...model import Enum, Enumerator, Integer
from ..clang.kinds import Kind
from ..clang.libclang import Cursor
from ..context import Context
from ..types.naming import join


def enumerators_of(cursor: Cursor) -> list[Cursor]:
    return [child for child in cursor.children() if child.kind == Kind.ENUMERATOR]


def import_enum(context: Context, cursor: Cursor, own: bool) -> Enum:
    tag = context.names.tag(cursor)
    underlying = _underlying(context, cursor)
    scoped = cursor.has("EnumDecl_isScoped")
    scope = tag.key if scoped else tag.parent
    enumerators = enumerators_of(cursor)
    if not enumerators and tag.name and "<" in tag.parent:
        enumerators = _instantiated_enumerators(context, tag.key)
    return Enum(
        **context.describe(cursor, tag.name, tag.parent),
        key=tag.key,
        spelling=tag.spelling,
        own=own,
        underlying=underlying,
        enumerators=_enumerators(context, enumerators, scope, underlying),
        scoped=scoped,
    )


def _instantiated_enumerators(context: Context, key: str) -> list[Cursor]:
    """A template's enum may get them only when a name is looked up in it, even in vain."""
    (answer,) = context.frontend.probe([f"typedef {key} ferrule_enum; ferrule_enum::ferrule_no _;"])
    typedefs = (each for each in answer.cursors if each.kind == Kind.TYPEDEF)
    definitions = (each.underlying().canonical().declaration().definition() for each in typedefs)
    return [each for enum in definitions if enum for each in enumerators_of(enum)]


def import_constants(context: Context, cursors: Sequence[Cursor], parent: str, own: bool) -> Enum:
    """Some enumerators of one enum, as an unnamed enum in `parent`."""
    enum = cursors[0].parent()
    underlying = _underlying(context, enum)
    return Enum(
        **context.describe(enum, "", parent),
        key=join(parent, f"(enum {cursors[0].name()})"),
        spelling="",
        own=own,
        underlying=underlying,
        enumerators=_enumerators(context, cursors, parent, underlying),
    )


def _underlying(context: Context, cursor: Cursor) -> Integer:
    type = cursor.underlying()
    converted = context.types.convert(type.canonical()) if type.kind else None
    if isinstance(converted, Integer):
        return converted
    # Based on bool, or declared and never defined.
    return Integer("unsigned char", 1, False) if converted else Integer("unsigned int", 4, False)


def _enumerators(
    context: Context, cursors: Sequence[Cursor], parent: str, underlying: Integer
) -> tuple[Enumerator, ...]:
    return tuple(
        Enumerator(
            **context.describe(cursor, cursor.name(), parent),
            value=cursor.enumerator_value(underlying.signed),
        )
        for cursor in cursors
    )

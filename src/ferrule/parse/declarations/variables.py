"""Imports globals and static data members."""

import re

from ...model import Variable
from ..clang.kinds import ARRAYS, Kind
from ..clang.libclang import Cursor
from ..context import Context
from ..types.naming import join
from .linkage import is_const, variable_definition

_CHARACTER = re.compile(r'\\x[0-9A-F]+(?:"")?|\\u\w{4}|\\U\w{8}|\\[0-7]{3}|\\?.')


def import_variable(context: Context, cursor: Cursor, parent: str) -> Variable | None:
    name = cursor.name()
    kind = cursor.type().canonical().kind
    qualified_name = join(context.names.parent(cursor), name)
    visible = context.index.redeclarations(cursor, qualified_name)
    cursors = visible if any(c.id == cursor.id for c in visible) else [cursor, *visible]
    # The last declaration knows the most, such as an array's size.
    last = cursors[-1]
    context.names.name_by_use(last.type(), qualified_name, parent, name)
    definition = variable_definition(context, cursors)
    if (template := cursor.template()) is not None:
        cursors = [*cursors, template]
    initializers = (each.initializer() for each in cursors)
    initializer = next((each for each in initializers if each is not None), None)
    return Variable(
        name=name,
        parent=parent,
        location=context.files.locate(cursors[0]),
        doc=next(filter(None, map(context.files.doc, cursors)), ""),
        type=context.types.declared(last, last.type()),
        symbol=last.mangling() if definition == "none" else None,
        definition=definition,
        constant=initializer is not None and is_const(last.type()),
        thread_local=cursor.has("getCursorTLSKind"),
        text_length=_text_length(initializer, last) if kind in ARRAYS else None,
    )


def _text_length(value: Cursor | None, array: Cursor) -> int | None:
    """The literal's own type says nothing, since it takes on the size of the array."""
    while value is not None and value.kind != Kind.STRING_LITERAL:
        inner = value.children()
        value = inner[0] if len(inner) == 1 else None
    if value is None:
        return None
    # clang ends a hexadecimal escape with `""` when a digit follows.
    units = _CHARACTER.findall(value.name().partition('"')[2][:-1])
    pairs = sum(each.startswith("\\U") for each in units)
    length = len(units) + pairs * (array.type().canonical().element().size() == 2)
    room = array.type().canonical().count()
    return min(length, room) if room > 0 else length

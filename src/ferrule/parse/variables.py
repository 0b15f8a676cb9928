"""Imports globals and static data members."""

from ..model import Variable
from .context import Context
from .kinds import ARRAYS, TypeKind
from .libclang import Cursor
from .linkage import is_const, variable_definition
from .naming import join


def import_variable(context: Context, cursor: Cursor, parent: str) -> Variable | None:
    name = cursor.name()
    kind = cursor.type().canonical().kind
    if cursor.has("getCursorTLSKind") and (kind == TypeKind.RECORD or kind in ARRAYS):
        reason = (
            "it is a thread-local struct or array; reach it through a function in the preset's code"
        )
        context.omit(cursor, name, parent, "variable", reason)
        return None
    qualified_name = join(context.names.parent(cursor), name)
    visible = context.index.redeclarations(cursor, qualified_name)
    cursors = visible if any(c.id == cursor.id for c in visible) else [cursor, *visible]
    # The last declaration knows the most, such as an array's size.
    last = cursors[-1]
    context.names.name_by_use(last.type(), qualified_name, parent, name)
    definition = variable_definition(context, cursors)
    if (template := cursor.template()) is not None:
        cursors = [*cursors, template]
    initialised = any(each.initializer() is not None for each in cursors)
    return Variable(
        name=name,
        parent=parent,
        location=context.files.locate(cursors[0]),
        doc=next(filter(None, map(context.files.doc, cursors)), ""),
        type=context.types.declared(last, last.type()),
        symbol=last.mangling() if definition == "none" else None,
        definition=definition,
        constant=initialised and is_const(last.type()),
    )

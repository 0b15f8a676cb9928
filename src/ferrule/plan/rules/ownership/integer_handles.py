"""`Handle` on an integer type, such as a file descriptor."""

from .... import model
from ....patterns import listed
from ....rules import Handle
from ...context import Context


def integer_names(type: model.Type) -> tuple[str, ...]:
    is_small = isinstance(type, model.Integer) and type.size <= 8
    return (*type.aliases, getattr(type, "spelling", "")) if is_small else ()


def is_handle_type(context: Context, type: model.Type) -> bool:
    matches = context.rules.find(Handle, integer_names(type))
    return any(frees_integers(context, match.rule) for match in matches)


def frees_integers(context: Context, rule: Handle) -> bool:
    """`destroy` tells an id from memory: `Handle("char")` is about a `char *`."""
    handles = (each for each in context.rules.rules if isinstance(each, Handle))
    shared = (each.destroy for each in handles if each.type == rule.type and each.destroy)
    for name in listed(rule.destroy or next(shared, ()))[:1]:
        inherited = [each for parent in context.parents for each in parent.helpers.get(name, ())]
        for function in context.lookup.functions.get(name) or inherited:
            taken = function.type.parameters
            if len(taken) == 1 and integer_names(taken[0].type) and function.kind != "method":
                return True
    return False

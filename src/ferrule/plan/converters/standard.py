"""Values of the C++ standard library."""

from collections.abc import Sequence

from ... import model
from ..context import Context
from ..fragments import Datum
from ..names import symbol
from ..spelling import is_std_string
from .base import Converter, Preference, sequence_of, union
from .passing import Constructed
from .pointers import BUFFER, TEXT

_SEQUENCES = ("vector", "deque", "list", "array", "span", "initializer_list")
_VIEWS = ("basic_string_view", "span")
_SMART_POINTERS = ("unique_ptr", "shared_ptr")
_ATOMS = {
    "monostate": ("None", "None"),
    "complex": ("builtins.complex", "builtins.complex"),
    "chrono::duration": ("datetime.timedelta | builtins.float", "datetime.timedelta"),
    "chrono::time_point": ("datetime.datetime", "datetime.datetime"),
    "filesystem::path": (TEXT, "pathlib.Path"),
}


def held_types(type: model.Standard) -> list[model.Type]:
    """The template arguments that are values inside it."""
    if type.template.startswith("chrono"):
        return []
    return [argument for argument in type.arguments if isinstance(argument, model.Type)]


def standard(context: Context, type: model.Standard, held: Sequence[Converter]) -> Converter:
    name = symbol("standard", type.spelling)
    operations = Datum(
        name=name,
        declaration=f"const FerruleStandard {name}",
        value=f"::ferrule::standard<{type.spelling}>()",
        includes=("ferrule/standard.hpp",),
    )
    accepts, gives = _annotations(type.template, held)
    is_smart = type.template in _SMART_POINTERS
    return Converter(
        kind="STANDARD",
        name=_short_name(type, held),
        detail=context.require(operations),
        count=len(held),
        arguments=tuple(held),
        # The runtime's own share stays with it, so that a result can pin it.
        passing=Constructed(type.spelling, temporary=type.template != "shared_ptr"),
        accepts=accepts,
        gives=gives,
        preference=Preference.STD_STRING if is_std_string(type) else Preference.OBJECT,
        nullable=is_smart or type.template == "function",
        points=not is_smart and any(each.points for each in held),
        holds_pointers=any(each.holds_pointers for each in held),
        shares=type.template == "shared_ptr",
        lends=type.template in _VIEWS or (not is_smart and any(each.lends for each in held)),
    )


def _short_name(type: model.Standard, held: Sequence[Converter]) -> str:
    if type.template.startswith("basic_") and held[0].name == "char":
        return f"std::{type.template.removeprefix('basic_')}"
    arguments = ", ".join(each.name for each in held)
    return f"std::{type.template}<{arguments}>" if held else f"std::{type.template}"


def _annotations(template: str, held: Sequence[Converter]) -> tuple[str, str]:
    """What the template accepts, and what it gives."""
    if template in _ATOMS:
        return _ATOMS[template]
    accepts = [each.accepts_any for each in held]
    gives = [each.gives_any for each in held]
    if template.startswith("basic_string"):
        return (TEXT if held[0].size == 1 else "builtins.str"), "builtins.str"
    if template in _SEQUENCES:
        buffers = [BUFFER] * (held[0].is_integer or held[0].kind == "FLOAT")
        return union(sequence_of(accepts[0]), *buffers), f"builtins.list[{gives[0]}]"
    if template.endswith("map"):
        # A mapping's key is invariant, so a wider key would refuse `dict[str, ...]`.
        mapping = f"collections.abc.Mapping[{gives[0]}, {accepts[1]}]"
        return mapping, f"builtins.dict[{gives[0]}, {gives[1]}]"
    if template.endswith("set"):
        return f"collections.abc.Collection[{accepts[0]}]", f"builtins.set[{gives[0]}]"
    if template in ("pair", "tuple"):
        return _tuple_of(accepts), _tuple_of(gives)
    if template == "optional":
        return union(accepts[0], "None"), union(gives[0], "None")
    if template == "variant":
        return union(*accepts), union(*gives)
    return (held[0].gives if template in _SMART_POINTERS else held[0].accepts), held[0].gives


def _tuple_of(annotations: Sequence[str]) -> str:
    return f"builtins.tuple[{', '.join(annotations) or '()'}]"

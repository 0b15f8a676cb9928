"""Moves a value into and out of a `FerruleValue`."""

from ... import model
from ...model.spelling import Speller, unqualified
from ...plan.code.passing import Passing, Way
from ...plan.naming.names import symbol


def slot(index: int) -> str:
    return f"ferrule_v[{index}]"


def subclass_name(base: model.RecordType) -> str:
    return symbol("Subclass", base.key)


def load(spell: Speller, passing: Passing, index: int) -> str:
    type, address = unqualified(passing.type), f"{slot(index)}.as_pointer"
    if passing.is_in_slot:
        # C converts pointers and enums by itself. C++ needs the cast to choose the overload.
        is_number = not isinstance(type, model.Pointer | model.EnumType)
        cast = f"({spell.code(type)})" if is_number or _is_named_in_cpp(spell, type) else ""
        return f"{cast}{slot(index)}.{passing.way.name.lower()}"
    if isinstance(type, model.Reference):
        value = f"*({spell.code(model.Pointer(type.target))}){address}"
        return f"static_cast<{spell.code(type)}>({value})" if type.rvalue else value
    value = f"*({spell.code(type)} *){address}"
    if passing.way == Way.MOVED:
        return f"static_cast<{spell.code(type)} &&>({value})"
    return f"::ferrule::pass({value})" if spell.is_cpp else value


def store(spell: Speller, passing: Passing, index: int, value: str) -> str:
    type, address = unqualified(passing.type), f"{slot(index)}.as_pointer"
    if passing.is_in_slot:
        cast = "(void *)" if passing.way == Way.AS_POINTER else ""
        if isinstance(type, model.EnumType) and _is_named_in_cpp(spell, type):
            cast = "(long long)" if passing.way == Way.AS_INT else "(unsigned long long)"
        return f"{slot(index)}.{passing.way.name.lower()} = {cast}{value};"
    if passing.way == Way.NOTHING:
        return f"(void){value};"
    if passing.way == Way.REFERRED:
        return f"{address} = ::ferrule::address({value});"
    if passing.way == Way.SUBCLASSED and isinstance(type, model.RecordType):
        return f"::new ({address}) {subclass_name(type)}({value});"
    if spell.is_cpp:
        return f"::new ({address}) {spell.code(type)}({value});"
    return f"FERRULE_STORE({slot(index)}, {spell.code(type)}, {value});"


def _is_named_in_cpp(spell: Speller, type: model.Type) -> bool:
    is_unnamed = isinstance(type, model.EnumType) and not spell.api.enums[type.key].spelling
    return spell.is_cpp and not is_unnamed

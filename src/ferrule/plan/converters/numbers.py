"""Void, numbers and enums."""

from dataclasses import replace

from ... import model
from ...model.spelling import is_char
from ..abi import Kind, TypeFlag
from ..code.passing import NOTHING, Passing, Way
from ..context import Context
from ..rules.ownership.integer_handles import is_handle_type
from ..stubs.annotations import BOOL, COMPLEX, FLOAT, INT, INTEGER_HANDLE, NONE, from_ferrule
from .base import Converter, Preference

VOID = Converter(kind=Kind.VOID, name="void", passing=NOTHING, accepts=NONE, gives=NONE)

_INTEGER_POINTERS = {1: "Byte", 2: "Short", 4: "Int", 8: "Long"}
_SIZE_T = frozenset({"size_t", "std::size_t"})


def is_size_t(type: model.Type) -> bool:
    return not _SIZE_T.isdisjoint(type.aliases)


def boolean(context: Context, type: model.Bool) -> Converter:
    return Converter(
        kind=Kind.BOOL,
        name="bool",
        size=1,
        passing=Passing(Way.AS_INT, type),
        accepts=BOOL,
        gives=BOOL,
        preference=Preference.BOOL,
        pointer_class=from_ferrule("BoolPointer"),
    )


def integer(context: Context, type: model.Integer) -> Converter:
    flags: tuple[TypeFlag, ...] = ()
    pointer_class = "Pointer"
    if is_char(type):
        flags, pointer_class = (TypeFlag.CHAR,), "BytePointer"
    elif is_size_t(type):
        flags, pointer_class = (TypeFlag.SIZE_T,), "SizeTPointer"
    elif type.size in _INTEGER_POINTERS:
        pointer_class = f"{'U' * (not type.signed)}{_INTEGER_POINTERS[type.size]}Pointer"
    is_handle = is_handle_type(context, type)
    in_slot = Way.AS_INT if type.signed else Way.AS_UINT
    return Converter(
        kind=Kind.SIGNED if type.signed else Kind.UNSIGNED,
        name="size_t" if is_size_t(type) else type.spelling,
        flags=flags,
        size=type.size,
        passing=Passing(in_slot if type.size <= 8 else Way.COPIED, type),
        accepts=INT | INTEGER_HANDLE if is_handle else INT,
        gives=INT,
        is_handle=is_handle,
        preference=_integer_preference(type),
        pointer_class=from_ferrule(pointer_class),
    )


def _integer_preference(type: model.Integer) -> Preference:
    if type.size < 4 or "char" in type.spelling:
        return Preference.NARROW_INT
    if not type.signed:
        return Preference.UNSIGNED
    return Preference.INT if type.size == 4 else Preference.WIDE_INT


def floating(context: Context, type: model.Floating) -> Converter:
    pointer_class = {4: "FloatPointer", 8: "DoublePointer"}.get(type.size, "Pointer")
    return Converter(
        kind=Kind.FLOAT,
        name=type.spelling,
        size=type.size,
        passing=Passing(Way.AS_DOUBLE if type.size <= 8 else Way.COPIED, type),
        accepts=FLOAT,
        gives=FLOAT,
        preference=Preference.DOUBLE if type.size == 8 else Preference.FLOAT,
        pointer_class=from_ferrule(pointer_class),
    )


def complex_number(context: Context, type: model.Complex) -> Converter:
    return Converter(
        kind=Kind.COMPLEX,
        name=f"{type.part.spelling} _Complex",
        size=2 * type.part.size,
        target=floating(context, type.part),
        passing=Passing(Way.COPIED, type),
        accepts=COMPLEX,
        gives=COMPLEX,
        preference=Preference.COMPLEX,
    )


def enumeration(context: Context, type: model.EnumType) -> Converter:
    enum = context.api.enums[type.key]
    stored = integer(context, enum.underlying)
    stored_as = Passing(Way.AS_INT if enum.underlying.signed else Way.AS_UINT, type)
    plan = context.enums.get(type.key)
    if plan is None:
        return replace(stored, passing=stored_as)
    return Converter(
        kind=Kind.ENUM,
        name=plan.qualname,
        size=enum.underlying.size,
        target=stored,
        detail=plan.symbol,
        passing=stored_as,
        accepts=plan.annotation if enum.scoped else plan.annotation | INT,
        gives=plan.annotation,
        preference=Preference.ENUM,
        pointer_class=stored.pointer_class,
    )

"""Void, numbers and enums."""

from dataclasses import replace

from ... import model
from ..context import Context
from ..spelling import is_char, unqualified
from .base import Converter, Passing, Preference, union
from .passing import Constructed, Copied, InSlot, Nothing

VOID = Converter(kind="VOID", name="void", passing=Nothing(), accepts="None", gives="None")

_INTEGER_POINTERS = {1: "Byte", 2: "Short", 4: "Int", 8: "Long"}
_SIZE_T = frozenset({"size_t", "std::size_t"})


def by_address(context: Context, type: model.Type) -> Passing:
    spelling = context.spell.code(unqualified(type))
    return Constructed(spelling) if context.is_cpp else Copied(spelling)


def is_size_t(type: model.Type) -> bool:
    return not _SIZE_T.isdisjoint(type.aliases)


def boolean(context: Context, type: model.Bool) -> Converter:
    return Converter(
        kind="BOOL",
        name="bool",
        size=1,
        passing=InSlot("as_int", context.spell.code(unqualified(type))),
        accepts="builtins.bool",
        gives="builtins.bool",
        preference=Preference.BOOL,
        pointer_class="ferrule.BoolPointer",
    )


def integer(context: Context, type: model.Integer) -> Converter:
    flags: tuple[str, ...] = ()
    pointer_class = "Pointer"
    if is_char(type):
        flags, pointer_class = ("CHAR",), "BytePointer"
    elif is_size_t(type):
        flags, pointer_class = ("SIZE_T",), "SizeTPointer"
    elif type.size in _INTEGER_POINTERS:
        pointer_class = f"{'U' * (not type.signed)}{_INTEGER_POINTERS[type.size]}Pointer"
    in_slot = InSlot("as_int" if type.signed else "as_uint", type.spelling)
    return Converter(
        kind="SIGNED" if type.signed else "UNSIGNED",
        name="size_t" if is_size_t(type) else type.spelling,
        flags=flags,
        size=type.size,
        passing=in_slot if type.size <= 8 else by_address(context, type),
        accepts="builtins.int",
        gives="builtins.int",
        preference=_integer_preference(type),
        pointer_class=f"ferrule.{pointer_class}",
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
        kind="FLOAT",
        name=type.spelling,
        size=type.size,
        passing=InSlot("as_double", type.spelling) if type.size <= 8 else by_address(context, type),
        accepts="builtins.float",
        gives="builtins.float",
        preference=Preference.DOUBLE if type.size == 8 else Preference.FLOAT,
        pointer_class=f"ferrule.{pointer_class}",
    )


def complex_number(context: Context, type: model.Complex) -> Converter:
    return Converter(
        kind="COMPLEX",
        name=f"{type.part.spelling} _Complex",
        size=2 * type.part.size,
        target=floating(context, type.part),
        passing=by_address(context, type),
        accepts="builtins.complex",
        gives="builtins.complex",
        preference=Preference.COMPLEX,
    )


def enumeration(context: Context, type: model.EnumType) -> Converter:
    enum = context.api.enums[type.key]
    stored = integer(context, enum.underlying)
    member, wide = ("as_int", "long long")
    if not enum.underlying.signed:
        member, wide = ("as_uint", "unsigned long long")
    if context.is_cpp and enum.spelling:
        stored_as = InSlot(member, enum.spelling, f"({wide})")
    else:
        stored_as = InSlot(member, None)
    plan = context.enums.get(type.key)
    if plan is None:
        return replace(stored, passing=stored_as)
    return Converter(
        kind="ENUM",
        name=plan.qualname,
        size=enum.underlying.size,
        target=stored,
        detail=plan.symbol,
        passing=stored_as,
        accepts=plan.annotation if enum.scoped else union(plan.annotation, "builtins.int"),
        gives=plan.annotation,
        preference=Preference.ENUM,
        pointer_class=stored.pointer_class,
    )

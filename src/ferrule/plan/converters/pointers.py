"""Strings, pointers, references and arrays."""

from dataclasses import replace

from ... import model
from ...model.spelling import is_char
from ..abi import Kind, TypeFlag
from ..code.passing import NOTHING, Passing, Way
from ..context import Context
from ..rules.shapes.fits import takes_arrays
from ..stubs.annotations import (
    BUFFER,
    POINTER,
    POINTER_POINTER,
    SEQUENCE,
    STR,
    TEXT,
    Annotation,
    Name,
    Union,
    from_ferrule,
    union,
)
from .base import STRICT, Converter, Preference
from .numbers import VOID, integer

_WIDE_CHARACTERS = frozenset({"wchar_t", "char16_t", "char32_t"})
_NUMBER_KINDS = (Kind.BOOL, Kind.SIGNED, Kind.UNSIGNED, Kind.FLOAT, Kind.COMPLEX, Kind.ENUM)


def c_string(context: Context, type: model.Type, literal_length: int = 0) -> Converter:
    return Converter(
        kind=Kind.STRING,
        name="const char *",
        flags=STRICT * context.strict,
        count=literal_length,
        passing=Passing(Way.AS_POINTER, type),
        accepts=TEXT,
        gives=STR,
        preference=Preference.C_STRING,
        pointer_class=POINTER_POINTER,
        nullable=not literal_length,
        lends=True,
    )


def pointer(context: Context, type: model.Pointer, target: Converter) -> Converter:
    const = _is_const(type.target)
    return Converter(
        kind=Kind.POINTER,
        name=context.spell.prose(model.Pointer(type.target)),
        flags=(TypeFlag.CONST,) * const + STRICT * context.strict,
        target=target,
        passing=Passing(Way.AS_POINTER, type),
        accepts=_pointer_accepts(context, type.target, target, const),
        gives=target.pointer_class,
        preference=_pointer_preference(target, const),
        pointer_class=POINTER_POINTER,
        nullable=True,
        points=True,
        lends=True,
    )


def is_file(type: model.Type) -> bool:
    """The C library's own: another library may have a `FILE` of its own."""
    return isinstance(type, model.RecordType) and type.key.removeprefix("struct ") == "_IO_FILE"


def file(plain: Converter) -> Converter:
    accepts = plain.gives | Name("typing", "IO")[Name("typing", "Any")]
    return replace(plain, flags=(*plain.flags, TypeFlag.TAKES_FILE), accepts=accepts)


def is_wide_character(type: model.Type) -> bool:
    return type.const and _is_wide_unit(type)


def _is_wide_unit(type: model.Type) -> bool:
    return isinstance(type, model.Integer) and bool(_names(type) & _WIDE_CHARACTERS)


def wide_string(
    context: Context, type: model.Pointer, unit: Converter, literal_length: int = 0
) -> Converter:
    """Libraries mostly count their `char16_t`s, so only `wchar_t` is trusted to end in a NUL."""
    plain = pointer(context, type, unit)
    is_terminated = bool(literal_length) or "wchar_t" in _names(type.target)
    return replace(
        plain,
        flags=(*plain.flags, TypeFlag.TAKES_TEXT, *(TypeFlag.GIVES_TEXT,) * is_terminated),
        count=literal_length,
        accepts=STR | plain.accepts,
        gives=STR if is_terminated else plain.gives,
        points=not is_terminated,
        nullable=not literal_length,
    )


def _names(type: model.Type) -> set[str]:
    """C has the wide characters as typedefs, and C++ as types of their own."""
    return {*type.aliases, getattr(type, "spelling", "")}


def counted_characters(context: Context, type: model.Type) -> Converter:
    """A `const char *` with a count may hold a NUL, or lack one, so it is not read as a string."""
    assert isinstance(type, model.Pointer) and isinstance(type.target, model.Integer)
    converter = pointer(context, type, integer(context, type.target))
    return replace(converter, accepts=converter.accepts | STR)


def untyped_pointer(context: Context, type: model.Pointer) -> Converter:
    """For a pointer to something that Python cannot read, which can still be handed on."""
    return replace(pointer(context, type, VOID), accepts=POINTER)


def reference(context: Context, type: model.Reference, target: Converter) -> Converter:
    const = _is_const(type.target)
    takes_value = const or type.rvalue
    is_object = target.kind in (Kind.RECORD, Kind.ARRAY)
    as_pointer = pointer(context, model.Pointer(type.target), target)
    if takes_value or target.kind == Kind.STANDARD:
        accepts = target.accepts_any
    else:
        accepts = target.gives if target.kind == Kind.RECORD else as_pointer.accepts
    if isinstance(type.target, model.RecordType) and takes_arrays(context, type.target.key):
        accepts |= BUFFER
    if is_object and type.rvalue:
        preference = Preference.MOVED
    else:
        preference = target.preference if takes_value else Preference.WRITABLE
    return replace(
        as_pointer,
        name=context.spell.prose(model.Reference(type.target, type.rvalue)),
        flags=(TypeFlag.REFERENCE, *(TypeFlag.CONST,) * const, *(TypeFlag.RVALUE,) * type.rvalue),
        passing=Passing(Way.REFERRED, type),
        accepts=accepts,
        gives=target.gives_any,
        preference=preference,
        nullable=False,
        points=is_object or target.points,
        holds_pointers=not is_object and target.holds_pointers,
    )


def array(context: Context, type: model.Array, element: Converter) -> Converter:
    accepts = element.pointer_class | SEQUENCE[element.accepts_any]
    is_wide = _is_wide_unit(type.element)
    if is_char(type.element) or is_wide:
        accepts |= STR
    if element.kind in _NUMBER_KINDS:
        accepts |= BUFFER
    return Converter(
        kind=Kind.ARRAY,
        name=context.spell.prose(type),
        flags=(TypeFlag.CONST,) * _is_const(type) + (TypeFlag.TAKES_TEXT,) * is_wide,
        target=element,
        count=type.count or -1,  # `T name[0]` is the older spelling of a flexible array
        passing=NOTHING,
        accepts=accepts,
        gives=element.pointer_class,
        points=True,
    )


def _is_const(type: model.Type) -> bool:
    return _is_const(type.element) if isinstance(type, model.Array) else type.const


def _pointer_accepts(
    context: Context, type: model.Type, target: Converter, const: bool
) -> Annotation:
    if target.is_void or target.kind == Kind.ARRAY:
        return POINTER | BUFFER
    if isinstance(type, model.RecordType):
        takes_sequence = const and context.api.records[type.key].complete
        forms = target.accepts.members if isinstance(target.accepts, Union) else ()
        tuples = [each for each in forms if isinstance(each, Name) and each.qualname == "tuple"]
        one = union(target.gives, *tuples)
        objects = one | SEQUENCE[one] if takes_sequence else target.gives
        return objects | BUFFER if takes_arrays(context, type.key) else objects
    if target.kind in _NUMBER_KINDS:
        return union(target.pointer_class, BUFFER, *[SEQUENCE[target.accepts]] * const)
    if target.kind == Kind.STANDARD:
        return target.accepts | POINTER
    handle = target.gives if target.kind == Kind.POINTER else from_ferrule("BytePointer")
    return union(handle, SEQUENCE[target.accepts_any], POINTER_POINTER)


def _pointer_preference(target: Converter, const: bool) -> Preference:
    if target.is_void:
        return Preference.VOID_POINTER
    return Preference.OBJECT if const else Preference.WRITABLE

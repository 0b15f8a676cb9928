"""Chooses the converter for a type."""

from dataclasses import replace

from ... import model
from ...model.spelling import is_c_string, parts
from ...model.standard import Family
from ..abi import TypeFlag
from ..code.passing import Passing, Way
from ..context import Context
from ..failure import Unbindable
from . import callbacks, converted, numbers, pointers, records, standard
from .base import Converter


def converter(context: Context, type: model.Type, places: tuple[str, ...] = ()) -> Converter:
    """Raises `Unbindable` for a type that Python cannot hold.

    `places` are the names of the parameter or field that has the type, which a rule may use to
    refer to a callback type that has no typedef.
    """
    inside = list(parts(type))
    varies = any(isinstance(each, model.FunctionType | model.Standard) for each in inside)
    if varies or context.unconverted:
        return _choose(context, type, places)
    # Equal types may differ in their typedefs, and in C only those tell `wchar_t` from `int`.
    key = (type, *(each.aliases for each in inside))
    if key not in context.converters:
        context.converters[key] = _choose(context, type, places)
    return context.converters[key]


def value_converter(context: Context, type: model.Type, places: tuple[str, ...] = ()) -> Converter:
    """As `converter`, for a type whose values are copied and so must be complete."""
    if isinstance(type, model.RecordType) and not context.api.records[type.key].complete:
        raise Unbindable(f"it needs the definition of {context.spell.prose(type)}")
    return converter(context, type, places)


def _choose(context: Context, type: model.Type, places: tuple[str, ...]) -> Converter:
    if type.atomic:
        plain = _choose(context, replace(type, atomic=False), places)
        return replace(plain, flags=(*plain.flags, TypeFlag.ATOMIC))
    match type:
        case model.Void():
            return numbers.VOID
        case model.Bool():
            return numbers.boolean(context, type)
        case model.Integer():
            return numbers.integer(context, type)
        case model.Floating():
            return numbers.floating(context, type)
        case model.Complex():
            return numbers.complex_number(context, type)
        case model.EnumType():
            return numbers.enumeration(context, type)
        case model.RecordType():
            plain = records.record(context, type)
            return converted.convert(context, type.key, plain, value_converter)
        case model.Array():
            return pointers.array(context, type, value_converter(context, type.element))
        case model.Pointer():
            return _pointer(context, type, places)
        case model.Reference(model.FunctionType() as function):
            callback = callbacks.pointer(context, model.Pointer(function), places, value_converter)
            return replace(callback, passing=Passing(Way.REFERRED, type), nullable=False)
        case model.Reference():
            return pointers.reference(context, type, converter(context, type.target, places))
        case model.Standard(template="function", arguments=[model.FunctionType() as function]):
            call = callbacks.held(context, type, function, places, value_converter)
            return standard.standard(context, type, [call])
        case model.Standard():
            choose = converter if type.family == Family.SMART_POINTER else value_converter
            held = [choose(context, each) for each in standard.held_types(type)]
            return standard.standard(context, type, held)
        case model.VaList():
            raise Unbindable("it takes a va_list, which only C can make")
        case model.Unsupported(spelling, reason):
            raise Unbindable(reason if spelling in reason else f"{spelling}: {reason}")
    raise Unbindable(f"{context.spell.prose(type)} has no Python form")


def _pointer(context: Context, type: model.Pointer, places: tuple[str, ...]) -> Converter:
    if is_c_string(type):
        return pointers.c_string(context, type)
    if pointers.is_wide_character(type.target):
        return pointers.wide_string(context, type, converter(context, type.target))
    try:
        if isinstance(type.target, model.FunctionType):
            return callbacks.pointer(context, type, places, value_converter)
        plain = pointers.pointer(context, type, converter(context, type.target))
        return pointers.file(plain) if pointers.is_file(type.target) else plain
    except Unbindable:
        return pointers.untyped_pointer(context, type)

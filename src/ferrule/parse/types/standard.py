"""Recognises the standard library's types that Python sees as values."""

import re
from collections.abc import Callable

from ...model import STANDARD_TEMPLATES, Standard, Type
from ..clang.libclang import CType, Cursor
from .naming import TagName, join
from .spelling import spell

_INLINE_NAMESPACE = re.compile(r"\b(?:__\w+|_V\d+)::")
_VARIADIC = ("tuple", "variant")
_TWO_TYPES = ("map", "unordered_map", "pair")


def standard_type(
    cursor: Cursor, tag: TagName, convert: Callable[[CType], Type]
) -> Standard | None:
    template = _INLINE_NAMESPACE.sub("", join(tag.parent, tag.name)).removeprefix("std::")
    if template not in STANDARD_TEMPLATES:
        return None
    types = cursor.type().canonical().template_arguments()
    numbers: list[CType | int | None] = []
    if template in ("array", "span"):
        numbers = [cursor.template_argument(1, signed=False)]
    elif template == "chrono::duration":
        ratio = types[1].canonical().declaration()
        numbers = [ratio.template_argument(0), ratio.template_argument(1)]
    elif template == "chrono::time_point" and not spell(types.pop(0)).endswith("::system_clock"):
        return None
    if template not in _VARIADIC:
        del types[2 if template in _TWO_TYPES else 1 :]
    arguments: list[Type | int] = [convert(each) for each in types]
    arguments += [each for each in numbers if isinstance(each, int)]
    return Standard(template, tuple(arguments), spell(cursor.type()))

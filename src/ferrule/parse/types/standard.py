"""Recognises the standard library's types that Python sees as values."""

import re
from collections.abc import Callable

from ...model import Standard, Type
from ...model.standard import STANDARD_TEMPLATES, Family
from ..clang.libclang import CType, Cursor
from .naming import TagName, join
from .spelling import spell

_INLINE_NAMESPACE = re.compile(r"\b(?:__\w+|_V\d+)::")


def standard_type(
    cursor: Cursor, tag: TagName, convert: Callable[[CType], Type]
) -> Standard | None:
    template = _INLINE_NAMESPACE.sub("", join(tag.parent, tag.name)).removeprefix("std::")
    if not (row := STANDARD_TEMPLATES.get(template)):
        return None
    types = cursor.type().canonical().template_arguments()
    numbers: list[CType | int | None] = []
    if row.has_extent:
        numbers = [cursor.template_argument(1, signed=False)]
    elif row.family == Family.DURATION:
        ratio = types[1].canonical().declaration()
        numbers = [ratio.template_argument(0), ratio.template_argument(1)]
    elif row.family == Family.TIME_POINT and not spell(types.pop(0)).endswith("::system_clock"):
        return None
    arguments: list[Type | int] = [convert(each) for each in types[: row.types]]
    arguments += [each for each in numbers if isinstance(each, int)]
    return Standard(template, tuple(arguments), spell(cursor.type()))

"""Writes C++ types so that they mean the same at global scope.

clang nearly does, but prints an explicit specialization's arguments as the header wrote them.
"""

import re
from collections.abc import Iterator

from ..clang.kinds import (
    ARRAYS,
    FUNCTION_TYPES,
    INDIRECT,
    RECORDS,
    TEMPLATE_PARAMETERS,
    UNSIGNED,
    Kind,
    TypeKind,
)
from ..clang.libclang import CType, Cursor

_LITERAL = re.compile(r"-?(?:0|[1-9]\d*)[UL]*|true|false|'.*'")


def spell(type: CType) -> str:
    """The type's name at global scope, without typedefs."""
    type = type.canonical()
    text = _printed(type)
    if "<" in text:
        for tag in _tags_in(type):
            text = text.replace(_printed(tag), _spell_tag(tag))
    return text


def _printed(type: CType) -> str:
    return type.spelling().replace("(anonymous namespace)::", "")


def _tags_in(type: CType) -> Iterator[CType]:
    if type.kind in (TypeKind.RECORD, TypeKind.ENUM):
        yield type.unqualified()
    elif type.kind in INDIRECT or type.kind in ARRAYS:
        yield from _tags_in(type.pointee() if type.kind in INDIRECT else type.element())
    elif type.kind in FUNCTION_TYPES:
        for part in (type.result(), *type.parameters()):
            yield from _tags_in(part)


def _spell_tag(type: CType) -> str:
    cursor = type.declaration()
    head, arguments = split_arguments(_printed(type))
    if "<" in head and cursor.parent().kind in RECORDS:
        head = f"{spell(cursor.parent().type())}::{cursor.name()}"
    parts, types = split_list(arguments[1:-1]), type.template_arguments()
    if not parts or len(parts) > len(types):
        return head + arguments
    spelled = [
        _spell_value(cursor, position, part) if each.kind == TypeKind.INVALID else spell(each)
        for position, (part, each) in enumerate(zip(parts, types, strict=False))
    ]
    return f"{head}<{', '.join(spelled)}>"


def _spell_value(instance: Cursor, position: int, written: str) -> str:
    if _LITERAL.fullmatch(written):
        return written
    template = instance.template()
    if template is not None and template.kind == Kind.PARTIAL_SPECIALIZATION:
        template = template.template()
    parameters = template_parameters(template) if template else []
    if position >= len(parameters):
        return written
    return spell_argument(instance, position, parameters[position]) or written


def template_parameters(template: Cursor) -> list[Cursor]:
    return [child for child in template.children() if child.kind in TEMPLATE_PARAMETERS]


def spell_argument(instance: Cursor, position: int, parameter: Cursor) -> str | None:
    """An instance's template argument, if it is a type or an integer of a known type."""
    type = parameter.type().canonical()
    value = instance.template_argument(position, signed=type.kind not in UNSIGNED)
    if value is None or isinstance(value, CType):
        return None if value is None else spell(value)
    if type.kind == TypeKind.BOOL:
        return "true" if value else "false"
    if type.kind != TypeKind.ENUM:
        return str(value) if TypeKind.BOOL < type.kind < TypeKind.NULLPTR else None
    enum = type.declaration()
    for constant in enum.children():
        if constant.kind == Kind.ENUMERATOR and constant.enumerator_value(True) == value:
            return f"{spell(type.unqualified())}::{constant.name()}"
    return f"({spell(type.unqualified())}){value}"


def split_arguments(name: str) -> tuple[str, str]:
    """Split `a<b>::c<d>` into `a<b>::c` and `<d>`."""
    depth = 0
    if name.endswith(">"):
        for bracket in reversed(list(re.finditer("[<>]", name))):
            depth += 1 if bracket[0] == ">" else -1
            if depth == 0:
                return name[: bracket.start()].rstrip(), name[bracket.start() :]
    return name, ""


def split_list(text: str) -> list[str]:
    """Split at the commas that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for match in re.finditer(r"'(?:\\.|[^'])'|->| [<>]=? | << | >> |[][<>(){},]", text):
        token = match[0]
        depth += (token in ("<", "(", "[", "{")) - (token in (">", ")", "]", "}"))
        if token == "," and depth == 0:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    return [*parts, text[start:].strip()] if text.strip() else []

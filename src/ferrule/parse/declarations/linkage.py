"""Works out what the headers define themselves, and what they leave to a library."""

import re
from collections.abc import Sequence
from typing import Literal

from ..clang.comments import decode
from ..clang.kinds import ARRAYS, CLASSES, FUNCTIONS, REFERENCES, Kind
from ..clang.libclang import CType, Cursor
from ..clang.tokens import tokenize
from ..context import Context
from ..select.index import is_standard
from ..types.naming import enclosing

Definition = Literal["none", "static", "inline", "external"]

_BODY_FOLLOWS = re.compile(rb"(?:\s|/\*.*?\*/|//[^\n]*\n)*+(?:\{|:|try\b)", re.DOTALL)


def is_instantiated(cursor: Cursor) -> bool:
    """Whether this is an instance of a template, or lies inside one."""
    while cursor.kind in CLASSES or cursor.kind in FUNCTIONS or cursor.kind == Kind.VARIABLE:
        if cursor.template() is not None:
            return True
        cursor = enclosing(cursor)
    return False


def is_const(type: CType) -> bool:
    type = type.canonical()
    while not type.is_const() and (type.kind in ARRAYS or type.kind in REFERENCES):
        type = type.element() if type.kind in ARRAYS else type.pointee()
    return type.is_const()


def _has_body(context: Context, cursor: Cursor) -> bool:
    if cursor.has("isCursorDefinition"):
        return True
    # clang forgets a body that it skipped.
    file, start, end = context.files.reach(cursor)
    if _BODY_FOLLOWS.match(file.text, end):
        return True
    if not context.is_cpp or cursor.place()[2] != start:
        return False
    # A macro wrote the whole declaration.
    name = re.match(rb"\w+", file.text[start : start + 200])
    macro = context.index.macros.get(decode(name[0])) if name else None
    tokens = tokenize(decode(context.files.source(macro))) if macro else []
    return tokens[-1:] == ["}"] and not {"class", "struct", "inline", "namespace"} & set(tokens)


def function_definition(context: Context, cursors: Sequence[Cursor]) -> Definition:
    """How a function with these declarations is defined."""
    if cursors[0].is_internal():
        return "static"
    inline = [cursor for cursor in cursors if cursor.has("Cursor_isFunctionInlined")]
    if inline and context.is_cpp:
        return "inline"
    if not any(_has_body(context, cursor) for cursor in cursors):
        defaulted = context.is_cpp and any(c.has("CXXMethod_isDefaulted") for c in cursors)
        return "external" if defaulted else "none"
    if not inline:
        return "external"
    # In C, one declaration that is extern or not inline makes the definition external. GNU's
    # older rule is the reverse.
    texts = [cursor.printed() for cursor in cursors]
    is_extern = any(cursor.is_extern() for cursor in inline)
    if any("gnu_inline" in text for text in texts):
        return "inline" if is_extern else "external"
    all_inline = all(re.search(r"\binline\b", text) for text in texts)
    return "inline" if all_inline and not is_extern else "external"


def variable_definition(context: Context, cursors: Sequence[Cursor]) -> Definition:
    if cursors[0].is_internal():
        return "static"
    if cursors[0].template() is not None:
        return "inline"
    for cursor in cursors:
        if context.is_cpp:
            file, start, end = context.files.span(cursor)
            specifiers = file.text[start : cursor.place()[2]] or file.text[start:end]
            if re.search(rb"(?i)inline|constexpr", specifiers):
                return "inline"
            if cursor.has("isCursorDefinition"):
                return "external"
            if cursor.initializer() is not None:
                return "inline"
        elif cursor.initializer() is not None or not cursor.is_extern():
            return "external"
    return "none"


def defines_symbols(context: Context) -> bool:
    """Whether two object files that include the headers would clash."""
    for entry in (*context.index.entries, *context.index.out_of_line):
        cursor, kind = entry.cursor, entry.cursor.kind
        if kind not in FUNCTIONS and kind not in (Kind.VARIABLE, Kind.DESTRUCTOR):
            continue
        if is_standard(entry.parent) or (context.is_cpp and _is_templated(cursor)):
            continue
        if kind != Kind.VARIABLE and cursor.has("Cursor_isFunctionInlined") and context.is_cpp:
            continue
        cursors = context.index.redeclarations(cursor, entry.qualified_name) or [cursor]
        judge = variable_definition if kind == Kind.VARIABLE else function_definition
        if judge(context, cursors) == "external":
            return True
    return False


def _is_templated(cursor: Cursor) -> bool:
    while (cursor := enclosing(cursor)).kind in CLASSES:
        if cursor.kind in (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION):
            return True
    return False

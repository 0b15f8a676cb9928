"""Reads a function's GNU attributes, which libclang does not expose."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model import Function, Parameter, Pointer
from ..clang.comments import decode
from ..clang.diagnostics import DROPPED_ATTRIBUTE
from ..clang.files import File
from ..clang.libclang import Cursor
from ..clang.tokens import closing, is_balanced, split_at_commas, tokenize
from ..context import Context

_OPENING = re.compile(r"__attribute(?:__)?\s*\(\s*\(|\[\[")


def attributes_in(declaration: str) -> Iterator[str]:
    """The attributes in a declaration's text, apart from those of its parameters."""
    if not _OPENING.search(declaration):
        return
    tokens = tokenize(declaration)
    position = 0
    while position < len(tokens) - 1:
        is_gnu = tokens[position] in ("__attribute__", "__attribute")
        if is_gnu or tokens[position : position + 2] == ["[", "["]:
            position += is_gnu
            end = closing(tokens, position)
            for name, *rest in filter(None, split_at_commas(tokens[position + 2 : end - 1])):
                yield name.rpartition("::")[2].strip("_") + "".join(rest).replace(",", ", ")
            position = end
        elif tokens[position] == "(":
            position = closing(tokens, position)
        position += 1


def with_nonnull(
    parameters: Sequence[Parameter], attributes: Sequence[str], first: int
) -> list[Parameter]:
    """Apply `nonnull`, which gives the first parameter the number `first`."""
    numbers = {
        int(number)
        for attribute in attributes
        if attribute.startswith("nonnull(")
        for number in re.findall(r"\d+", attribute)
    }
    every = "nonnull" in attributes or "nonnull()" in attributes
    return [
        replace(parameter, nonnull=True)
        if (every or number in numbers) and isinstance(parameter.type, Pointer)
        else parameter
        for number, parameter in enumerate(parameters, first)
    ]


def declares_nonnull(parameter: Cursor) -> bool:
    """Whether the parameter itself says so: by attribute, by `_Nonnull` or as `[static N]`."""
    text = parameter.printed()
    if "nonnull" in text and "nonnull" in attributes_in(text):
        return True
    return bool(re.search(r"_Nonnull\b[^*()]*$|\(\*\s*_Nonnull|\[[\w ]*\bstatic\b", text))


def restore_gcc_attributes(context: Context, functions: list[Function]) -> None:
    """Add `malloc(deallocator)` and `access(...)`, which clang drops, from the source text."""
    dropped: dict[File, list[int]] = defaultdict(list)
    for diagnostic in context.frontend.diagnostics:
        if DROPPED_ATTRIBUTE.match(diagnostic.message):
            dropped[context.files[diagnostic.place[0]]].append(diagnostic.place[2])
    for offsets in dropped.values():
        offsets.sort()
    found: list[tuple[int, str]] = []
    for position, function in enumerate(functions if dropped else ()):
        entries = context.index.named(function.qualified_name)
        if context.is_cpp and len({entry.cursor.usr() for entry in entries}) > 1:
            continue
        for entry in entries:
            if offsets := dropped.get(entry.file, []):
                file, start, _ = context.files.span(entry.cursor)
                text = re.split(rb"[;{]", file.text[start : start + 4000], maxsplit=1)[0]
                if bisect_left(offsets, start) < bisect_left(offsets, start + len(text)):
                    tokens = tokenize(decode(text))
                    if is_balanced(tokens) and "#" not in tokens:
                        found.append((position, " ".join(tokens)))
    expansions = context.frontend.expand([text for _, text in found])
    for (position, _), expansion in zip(found, expansions, strict=True):
        more = [a for a in attributes_in(expansion or "") if a.startswith(("malloc(", "access("))]
        attributes = tuple(dict.fromkeys((*functions[position].attributes, *more)))
        functions[position] = replace(functions[position], attributes=attributes)

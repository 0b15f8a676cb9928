"""The definitions of macros, and what they expand to."""

import re
from dataclasses import dataclass

from ..clang.comments import decode
from ..clang.libclang import Cursor
from ..clang.tokens import is_balanced, split_at_commas, tokenize
from ..context import Context

MAX_TOKENS = 20_000
"""Macros that would expand to more are left out, since nested ones can grow exponentially."""

_HEAD = re.compile(r"[\w$]+(?:\(([^)]*)\))?")

PLACEHOLDER = "ferrule_argument_"


def placeholder(position: int) -> str:
    return f"{PLACEHOLDER}{position}_"


@dataclass
class Definition:
    cursor: Cursor
    name: str
    parameters: list[str] | None
    body: list[str]

    @property
    def use(self) -> str:
        if self.parameters is None:
            return self.name
        return f"{self.name}({', '.join(map(placeholder, range(len(self.parameters))))})"


class MacroTable:
    """Reads definitions on demand, and judges whether they are safe to expand."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._definitions: dict[str, Definition] = {}
        self._sizes: dict[str, int | None] = {}

    def __getitem__(self, name: str) -> Definition:
        if name not in self._definitions:
            cursor = self._context.index.macros[name]
            text = re.sub(r"\\[ \t]*\r?\n", "", decode(self._context.files.source(cursor)))
            head = _HEAD.match(text)
            parameters = None
            if head and head[1] is not None:
                parameters = ["".join(each) for each in split_at_commas(tokenize(head[1]))]
            body = tokenize(text[head.end() :]) if head else []
            self._definitions[name] = Definition(cursor, name, parameters, body)
        return self._definitions[name]

    def mentions(self, name: str) -> list[str]:
        macros, macro = self._context.index.macros, self[name]
        return [t for t in macro.body if t in macros and t not in (macro.parameters or ())]

    def size(self, name: str) -> int | None:
        """About how many tokens it expands to, or `None` if its brackets do not match."""
        sizes = self._sizes
        # Depth first without recursion: some headers define each constant from the one before.
        stack = [(name, False)]
        while stack:
            current, children_done = stack.pop()
            if children_done:
                parts = [sizes[each] for each in self.mentions(current)]
                body = self[current].body
                whole = None not in parts and is_balanced(body)
                sizes[current] = len(body) + sum(filter(None, parts)) if whole else None
            elif current not in sizes:
                sizes[current] = 0
                stack.append((current, True))
                stack += [(each, False) for each in self.mentions(current)]
        return sizes[name]


def expand(
    context: Context, table: MacroTable, macros: list[Definition]
) -> dict[str, list[str] | str]:
    """Each macro's full expansion, or the reason why it has none."""
    expansions: dict[str, list[str] | str] = {}
    nested = []
    for macro in macros:
        size = table.size(macro.name)
        if size is None:
            expansions[macro.name] = "its brackets do not match, so it is not an expression"
        elif size > MAX_TOKENS:
            expansions[macro.name] = f"it expands to more than {MAX_TOKENS:,} tokens"
        elif any("..." in parameter for parameter in macro.parameters or ()):
            expansions[macro.name] = "it takes a variable number of arguments"
        elif macro.parameters is None and not table.mentions(macro.name):
            expansions[macro.name] = macro.body
        else:
            nested.append(macro)
    texts = context.frontend.expand([macro.use for macro in nested])
    for macro, text in zip(nested, texts, strict=True):
        expansions[macro.name] = "it cannot be expanded" if text is None else tokenize(text)
    return expansions

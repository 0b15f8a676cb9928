"""What a header says about each parameter, in comments and in macros that expand to nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from ..model import Function

_LONGEST_DECLARATION = 60
"""In lines."""
_TOKEN = re.compile(r"/\*.*?\*/|//[^\n]*|[(),;{]|[^(),;{/]+|/", re.DOTALL)
_PARAGRAPH_END = r"(?=[@\\](?:param|returns?|retval|brief|details|note|see)|\n *@\w+:|\n\n|\Z)"
_UPDATED = re.compile(r"\[in ?, ?out\]|\[inout\]|\(inout\b|\b_Inout|(?i:^ *in ?[/,-] ?out\b)", re.M)
_WRITTEN = re.compile(r"\[out\]|\(out\b|\b_Out|\bOUT\b|^ *out *(:|$)", re.MULTILINE)
_READ = re.compile(r"\[in\]|\b_In_")
_NULLABLE = re.compile(
    r"\((nullable|allow-none|optional)\)|\b_\w+_opt_|\b_Nullable\b"
    r"|\b(may|can|might) (also )?be (set to )?\W{0,3}(NULL|nullptr)\b"
    r"|\b(or|[Ii]f|[Ii]f not|unless|pass|Pass|use|Use) (it is |non)?\W{0,3}(NULL|nullptr)\b"
    r"|\bNULL\W? (is (allowed|accepted|permitted|fine)|for|if|to|means)\b|^ *[Oo]ptional\b",
    re.MULTILINE,
)
_NOT_NULL = re.compile(
    r"(?i)\b(not|never|cannot) (\w+ )?be \W{0,3}null|\bset to \W{0,3}null (on|if)"
    r"|\bpoint(s|er)? to (a )?\W{0,3}null|(?<!\w)\*\w+\W? (may|can|is)\b"
)
"""Null is refused, or else it is what the pointer points to that may be null."""
_COUNT = re.compile(
    r"\b_(?:In|Out|Inout)_(?:reads|writes|updates)\w*\((\w+)\)|\barray length=(\w+)"
)


@dataclass(frozen=True)
class Remark:
    code: str = ""
    """The parameter as the header writes it."""
    prose: str = ""
    """The comments beside it, and its paragraph of the function's comment."""

    @property
    def direction(self) -> Literal["in", "out", "inout"] | None:
        if self._says(_UPDATED):
            return "inout"
        return "out" if self._says(_WRITTEN) else "in" if self._says(_READ) else None

    @property
    def is_bracketed(self) -> bool:
        return "[" in self.code

    @property
    def allows_null(self) -> bool:
        return bool(self._says(_NULLABLE)) and not _NOT_NULL.search(self.prose)

    @property
    def counted_by(self) -> str | None:
        found = self._says(_COUNT)
        return found and (found[1] or found[2])

    def _says(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(f"{self.code}\n{self.prose}")


class Remarks:
    def __init__(self) -> None:
        self._lines = cache(lambda file: _read(Path(file)).split("\n"))

    def source_line(self, function: Function) -> str:
        return self._text(function, 1)

    def of(self, function: Function) -> list[Remark]:
        names = [parameter.name for parameter in function.type.parameters]
        lists = _lists(self._text(function, _LONGEST_DECLARATION))
        # A macro may declare the function, with arguments of its own before the parameters.
        tails = (each[-len(names) :] for each in lists if len(each) >= len(names) > 0)
        written = next((each for each in tails if _declares(each, names)), [Remark()] * len(names))
        return [
            Remark(each.code, f"{each.prose}\n{_paragraph(function.doc, name)}")
            for each, name in zip(written, names, strict=True)
        ]

    def _text(self, function: Function, count: int) -> str:
        start = function.location.line - 1
        return "\n".join(self._lines(function.location.file)[start : start + count])


def _read(path: Path) -> str:
    """A preset's `code` is in no file. Only ASCII is looked for, so any encoding will do."""
    return path.read_text(encoding="latin-1") if path.is_file() else ""


def _declares(written: Sequence[Remark], names: Sequence[str]) -> bool:
    return all(name in each.code for each, name in zip(written, names, strict=True))


def _lists(text: str) -> Iterator[list[Remark]]:
    """The items between each pair of parentheses, up to the end of the declaration."""
    levels: list[list[Remark]] = []
    for token in _TOKEN.findall(text):
        if token in (";", "{"):
            return
        if token == ")" and levels:
            yield levels.pop()
        for depth, items in enumerate(levels, 1):
            if token.startswith(("/*", "//")):
                # A comment after the comma, on the same line, is about the item before it.
                index = -2 if len(items) > 1 and not items[-1].code.strip(" \t") else -1
                prose = f"{items[index].prose}\n{token.strip('/*!< ')}"
                items[index] = Remark(items[index].code, prose)
            elif token == "," and depth == len(levels):
                items.append(Remark())
            else:
                items[-1] = Remark(items[-1].code + token, items[-1].prose)
        if token == "(":
            levels.append([Remark()])


def _paragraph(doc: str, name: str) -> str:
    """In Doxygen's style or GTK-Doc's."""
    if not name or name not in doc:
        return ""
    name = re.escape(name)
    start = rf"(?:[@\\]param\s*(\[[\w, ]*\])?\s*{name}\b|@{name}:)"
    found = re.search(rf"{start}(.*?){_PARAGRAPH_END}", doc, re.DOTALL)
    return f"{found[1] or ''}\n{' '.join(found[2].split())}" if found else ""

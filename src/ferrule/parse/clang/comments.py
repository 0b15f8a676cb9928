"""Finds the comment that documents a declaration, and strips its marks."""

import re
import textwrap
from bisect import bisect_left
from functools import cache

_COMMENT_OR_LITERAL = re.compile(
    rb"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")
# What may stand between a comment and its declaration: macros that expand to nothing.
_PREFIX = re.compile(rb'[\w\s()\[\]"]*(?:#[ \t]*define[ \t]+)?')
_SUFFIX = re.compile(rb"[\w \t()]*[;,]?[ \t]*")
_NEXT_LINE = re.compile(rb"[\w \t()]*;[ \t\r]*\n[ \t]*")
_ENDS_PARAGRAPH = re.compile(rb"[ \t\r]*(?:\n[ \t\r]*(?:\n|\Z|#[ \t]*endif)|\Z)")
_MARKED = re.compile(rb"/\*[*!][^*]|//[/!][^/]")
_BACKWARD = re.compile(rb"/[*/][*/!]<")
_LICENCE = re.compile(
    r"copyright\s+(?:\(c\)|©|\d)|spdx-license|all rights reserved|licensed under"
    r"|permission is hereby|general public license"
)
_HEADING = re.compile(r"[@\\](?:file|defgroup|addtogroup|mainpage|name)\b")
_RULE = re.compile(r"^[ \t]*[-=*/#~_+]{4,}[ \t]*$|[ \t]*\*{3,}[ \t]*", re.MULTILINE)
_MAY_HAVE_RULE = re.compile(r"[-=*/#~_+][-=*/#~_+]{2}")


def decode(data: bytes) -> str:
    """Headers declare no encoding, and what is not UTF-8 is nearly always Latin-1."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


class Comments:
    """The comments of one file. A run of `//` lines counts as one."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._starts: list[int] = []
        self._ends: list[int] = []
        # The instances of a template share its comments.
        self._cleaned = cache(self._clean)
        for match in _COMMENT_OR_LITERAL.finditer(text):
            start, end = match.span()
            if text[start] != ord("/"):
                continue
            if self._continues(start):
                self._ends[-1] = end
            else:
                self._starts.append(start)
                self._ends.append(end)

    def doc(self, start: int, end: int) -> str:
        """The text that documents the declaration between these offsets."""
        after = bisect_left(self._starts, end)
        before = bisect_left(self._starts, start) - 1
        found = [self._cleaned(before)] if self._leads(before, start) else []
        if self._trails(after, end) or (not any(found) and self._follows(after, end)):
            found.append(self._cleaned(after))
        return "\n\n".join(filter(None, found))

    def _column(self, offset: int) -> int:
        return offset - self._text.rfind(b"\n", 0, offset) - 1

    def _opens_line(self, offset: int) -> bool:
        return not self._text[offset - self._column(offset) : offset].strip(b" \t\xef\xbb\xbf")

    def _continues(self, start: int) -> bool:
        if not self._starts or start - self._ends[-1] > 200:
            return False
        text, previous = self._text, self._starts[-1]
        gap = text[self._ends[-1] : start]
        if not gap.isspace() or gap.count(b"\n") != 1:
            return False
        if text[previous : previous + 2] != text[start : start + 2]:
            return False
        if text[start + 1] == ord("*") and b"\n" in text[start : text.find(b"*/", start)]:
            return False
        if not self._opens_line(previous):
            return self._column(previous) == self._column(start)
        last_line = text[self._ends[-1] - self._column(self._ends[-1]) : self._ends[-1]]
        return last_line.lstrip(b" \t\xef\xbb\xbf").startswith(text[start : start + 2])

    def _leads(self, index: int, start: int) -> bool:
        if index < 0 or not 0 <= start - self._ends[index] < 200:
            return False
        text, first, last = self._text, self._starts[index], self._ends[index]
        if not _PREFIX.fullmatch(text, last, start) or _BACKWARD.match(text, first):
            return False
        if not self._opens_line(first):
            return False
        return not _BLANK_LINE.search(text, last, start) or bool(_MARKED.match(text, first))

    def _trails(self, index: int, end: int) -> bool:
        if index == len(self._starts) or self._starts[index] - end > 200:
            return False
        if _SUFFIX.fullmatch(self._text, end, self._starts[index]):
            return True
        between = self._text[end : self._starts[index]]
        return not between.strip(b" \t\r\n;,") and bool(
            _BACKWARD.match(self._text, self._starts[index])
        )

    def _follows(self, index: int, end: int) -> bool:
        """Some headers put the text under the declaration, with a blank line after it."""
        return (
            index < len(self._starts)
            and self._starts[index] - end < 200
            and bool(_NEXT_LINE.fullmatch(self._text, end, self._starts[index]))
            and bool(_ENDS_PARAGRAPH.match(self._text, self._ends[index]))
            and not _MARKED.match(self._text, self._starts[index])
        )

    def _clean(self, index: int) -> str:
        text = decode(self._text[self._starts[index] : self._ends[index]])
        text = text.replace("\r\n", "\n").replace("\0", "").expandtabs()
        if text.startswith("//"):
            text = textwrap.dedent(re.sub(r"(?m)^ *//+!?<?", "", text))
        else:
            text = re.sub(r"(?m)\*+/$|^ */\*(?:\*+(?!/)|!)?<?", "", text)
            first, *rest = text.split("\n")
            if all(line.lstrip()[:1] in ("*", "") for line in rest):
                rest = [line.lstrip().lstrip("*") for line in rest]
            text = first.strip() + "\n" + textwrap.dedent("\n".join(rest))
        text = _RULE.sub("", text) if _MAY_HAVE_RULE.search(text) else text
        text = "\n".join(line.rstrip() for line in text.split("\n")).strip()
        is_other = text in ("@{", "@}") or _HEADING.search(text) or _LICENCE.search(text.lower())
        return "" if is_other else text

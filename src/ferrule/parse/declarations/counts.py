"""What a declaration says of how many elements its array has."""

import re

from ...model import StatedCount
from ..clang.comments import decode
from ..clang.libclang import Cursor
from ..context import Context

_QUALIFIERS = r"(?:\s*\b(?:static|const|volatile|_*restrict_*)\b)*"
_DECLARATOR = re.compile(r"(?:[^,;(){}]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*")
_ATTRIBUTE = re.compile(r"(counted|sized)_by(?:_or_null)?_*\s*\(([^()]+)\)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_LONGEST = 400


def of_parameter(context: Context, cursor: Cursor) -> StatedCount | None:
    """`a[n]`, or an attribute."""
    if not context.is_cpp and "[" in (printed := cursor.printed()):
        bound = re.search(rf"\b{re.escape(cursor.name())}\[{_QUALIFIERS}([^][]+)\]$", printed)
        if bound and re.search(r"\b[^\W\d]", bound[1]):
            return StatedCount(bound[1].strip())
    return of_member(context, cursor)


def of_member(context: Context, cursor: Cursor) -> StatedCount | None:
    """`counted_by` and `sized_by`, from the text: their macros are empty for most compilers."""
    file, start, _ = context.files.span(cursor)
    text = file.text[start : start + _LONGEST]
    if b"ed_by" not in text.lower():
        return None
    # In `int *a, *b;` both start at `int`.
    declarators = _DECLARATOR.findall(_COMMENT.sub(" ", decode(text)).partition(";")[0])
    own = (each for each in declarators if cursor.name() in re.findall(r"\w+", each))
    if not (found := _ATTRIBUTE.search(next(own, ""))):
        return None
    return StatedCount(found[2].strip(), in_bytes=found[1].lower() == "sized")

"""The files that were read: their names, text and comments."""

import os
import re
from functools import cached_property

from ...model import Location
from .comments import Comments
from .libclang import Cursor, Place, Unit, file_name

CODE = "<code>"
"""Stands for the file in the locations of a preset's `code`."""
_MACRO_CALL = re.compile(rb"\w+\s*\(")
_PARENTHESIS = re.compile(rb"[()]")
_SHORT_BODY = re.compile(rb"\s*(?::[^;{}]*)?\{(?:[^{}]|\{[^{}]*\})*\}(?=[ \t;]*/[*/][*/!]<)")
"""With a comment after it that points back. The parser skips bodies, so no extent has one."""


class File:
    def __init__(self, unit: Unit, path: str, name: str, skipped_lines: int = 0) -> None:
        self._unit = unit
        self.path = path
        self.name = name
        self.skipped_lines = skipped_lines
        self.own = False
        self.is_platform = False
        """It belongs to the C library, the compiler or the kernel."""
        self.is_adopted = False
        """It is own only because a library of the preset's exports something that it declares."""

    @cached_property
    def text(self) -> bytes:
        return self._unit.contents(self.path) if self.path else b""

    @cached_property
    def comments(self) -> Comments:
        return Comments(self.text)


class Files:
    """Gives one `File` for a file, whichever unit or path it is reached by."""

    def __init__(self, unit: Unit, main_path: str, include_lines: int) -> None:
        self._unit = unit
        self.main = File(unit, main_path, CODE, include_lines)
        self._by_path = {os.path.realpath(main_path): self.main}
        self._by_handle = {0: File(unit, "", "<built-in>")}

    def __getitem__(self, handle: int) -> File:
        file = self._by_handle.get(handle)
        if file is None:
            file = self._by_handle[handle] = self.at(file_name(handle))
        return file

    def at(self, path: str) -> File:
        real = os.path.realpath(path)
        if real not in self._by_path:
            # Dropping `..` is wrong when it follows a symbolic link.
            name = real if ".." in path else os.path.abspath(path)
            self._by_path[real] = File(self._unit, path, name)
        return self._by_path[real]

    def of(self, cursor: Cursor) -> File:
        return self[cursor.place()[0]]

    def location(self, place: Place) -> Location:
        file = self[place[0]]
        return Location(file.name, max(place[1] - file.skipped_lines, 0))

    def locate(self, cursor: Cursor) -> Location:
        return self.location(cursor.place())

    def span(self, cursor: Cursor) -> tuple[File, int, int]:
        start, end = cursor.extent()
        return self[start[0]], start[2], end[2] if end[0] == start[0] else start[2]

    def reach(self, cursor: Cursor) -> tuple[File, int, int]:
        """Like `span`, but to the end of a macro call in which the declaration ends."""
        file, start, end = self.span(cursor)
        if _MACRO_CALL.match(file.text, end):
            depth = 0
            for match in _PARENTHESIS.finditer(file.text, end):
                depth += 1 if match[0] == b"(" else -1
                if depth == 0:
                    return file, start, match.end()
        return file, start, end

    def source(self, cursor: Cursor) -> bytes:
        file, start, end = self.span(cursor)
        return file.text[start:end]

    def doc(self, cursor: Cursor) -> str:
        file, start, end = self.reach(cursor)
        body = _SHORT_BODY.match(file.text, end)
        return file.comments.doc(start, body.end() if body else end)

"""Decides which declarations are asked for."""

import re
from collections.abc import Callable, Iterator

from ...patterns import is_glob, matcher, widened
from ...rules import Use
from ..clang.files import File
from ..clang.kinds import RECORDS, Kind
from ..context import Context
from ..declarations.enums import enumerators_of
from ..types.naming import join
from .index import Entry


def is_reserved(name: str) -> bool:
    return name.startswith("__") or (name[:1] == "_" and name[1:2].isupper())


class Selection:
    """Without `only`, the library's own files. With it, what its patterns match.

    A pattern reaches into other files when it is an exact name, or matches nothing in the
    library's own: `get*` is not meant to bring in the C library's `getenv`.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        only = list(map(widened, context.request.only))
        self.is_limited = bool(only or context.request.host)
        rules = () if context.request.host else context.request.rules
        self._needed = {text for rule in rules for _, text, _ in rule.references(Use.NEEDED)}
        self._own = matcher(only)
        globs = [pattern for pattern in only if is_glob(pattern)]
        own_names = self._own_names() if globs else []
        local = {glob for glob in globs if any(map(matcher([glob]).match, own_names))}
        self._foreign = matcher(pattern for pattern in only if pattern not in local)
        # To give `Class::member`, the class has to come in.
        owners = [p[: m.start()] for p in only for m in re.finditer("::", p)]
        self._owners = matcher(owner for owner in owners if owner.strip("*"))

    def includes(self, entry: Entry) -> bool:
        if self._context.request.host:
            return False
        if self._needed and not self._needed.isdisjoint((entry.name, entry.qualified_name)):
            return True
        if not self.is_limited:
            return entry.own
        names = list(self._names(entry))
        if entry.cursor.kind in RECORDS and any(map(self._owners.match, names[:4])):
            return True
        return any(map((self._own if entry.own else self._foreign).match, names))

    def member_filter(self, entry: Entry) -> Callable[[str], bool] | None:
        """For a class that is here only because patterns name members of it, a test for those."""
        if not self.is_limited or not self._needed.isdisjoint((entry.name, entry.qualified_name)):
            return None
        names = list(self._names(entry))
        if any(map(self._own.match, names)):
            return None
        owners = names[:4]
        return lambda member: any(self._own.match(f"{owner}::{member}") for owner in owners)

    def includes_macro(self, name: str, file: File) -> bool:
        if name in self._needed:
            return True
        if not self.is_limited:
            return file.own and not (file.is_platform and name.startswith("__"))
        return bool((self._own if file.own else self._foreign).match(name))

    def _names(self, entry: Entry) -> Iterator[str]:
        """Every name whose match would cover this declaration."""
        yield entry.name
        yield entry.qualified_name
        visible = self._context.names.without_inline(entry.parent)
        yield join(visible, entry.name)
        if entry.cursor.kind in RECORDS and self._context.is_cpp:
            yield self._context.names.tag(entry.cursor).key
        if entry.cursor.kind == Kind.ENUM:
            for enumerator in enumerators_of(entry.cursor):
                yield from (enumerator.name(), join(visible, enumerator.name()))
        for scope in {entry.parent, visible}:
            while scope:
                yield scope
                scope, _, last = scope.rpartition("::")
                yield last

    def _own_names(self) -> list[str]:
        index = self._context.index
        entries = (entry for entry in index.entries if _is_listed_or_kin(entry.file))
        macros = [name for name, file in index.macro_files.items() if _is_listed_or_kin(file)]
        return [name for entry in entries for name in self._names(entry)] + macros


def _is_listed_or_kin(file: File) -> bool:
    """Naming one more library never narrows what a glob reaches."""
    return file.own and not file.is_adopted

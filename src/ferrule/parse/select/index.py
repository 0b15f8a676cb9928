"""One pass over everything at namespace scope, whichever file declares it."""

from collections import defaultdict
from dataclasses import dataclass

from ..clang.files import File, Files
from ..clang.kinds import CLASSES, METHODS, Kind
from ..clang.libclang import Cursor
from ..request import ParseRequest
from ..types.naming import Names, enclosing, join
from .own_files import mark_own_files

_MAY_BE_MEMBERS = METHODS | CLASSES | {Kind.VARIABLE, Kind.FUNCTION_TEMPLATE, Kind.DESTRUCTOR}


@dataclass(slots=True)
class Entry:
    cursor: Cursor
    name: str
    parent: str
    file: File
    is_another_librarys: bool = False

    @property
    def own(self) -> bool:
        return self.file.own and not self.is_another_librarys

    @property
    def qualified_name(self) -> str:
        return join(self.parent, self.name)


def is_standard(key: str) -> bool:
    """Whether a qualified name lies in the C++ standard library."""
    return key.partition("::")[0] in ("std", "__gnu_cxx", "__cxxabiv1", "__gnu_debug", "__pstl")


class Index:
    def __init__(
        self, request: ParseRequest, top_level: list[Cursor], files: Files, names: Names
    ) -> None:
        self._files = files
        self._names = names
        self._is_cpp = request.language == "c++"
        self._wants_standard = any(pattern.startswith("std::") for pattern in request.only)
        self.entries: list[Entry] = []
        self.out_of_line: list[Entry] = []
        """Members of classes that are defined at namespace scope."""
        self.macros: dict[str, Cursor] = {}
        """The last definition of each macro, which may since have been undefined."""
        self._by_name: dict[str, list[Entry]] = defaultdict(list)
        self._groups: dict[str, dict[str, list[Cursor]]] = {}
        includes = [cursor for cursor in top_level if cursor.kind == Kind.INCLUDE]
        self.read = mark_own_files(request, files, includes)
        self._walk(top_level, "")
        self._adopt_files(request)
        self.macro_files = {name: files.of(cursor) for name, cursor in self.macros.items()}

    def named(self, qualified_name: str) -> list[Entry]:
        return self._by_name.get(qualified_name, [])

    def redeclarations(self, cursor: Cursor, qualified_name: str) -> list[Cursor]:
        """The declarations of this function or variable that stand at namespace scope."""
        entries = self.named(qualified_name)
        if not entries or not self._is_cpp:
            return [entry.cursor for entry in entries if entry.cursor.kind == cursor.kind]
        if len(entries) == 1 and entries[0].cursor.id == cursor.id:
            return [cursor]
        if qualified_name not in self._groups:
            groups = self._groups[qualified_name] = defaultdict(list)
            for entry in entries:
                groups[_identity(entry.cursor)].append(entry.cursor)
        return self._groups[qualified_name].get(_identity(cursor), [])

    def _adopt_files(self, request: ParseRequest) -> None:
        """A header belongs to the library that exports its functions, wherever it lies."""
        foreign = [
            entry
            for entry in self.entries
            if entry.cursor.kind in (Kind.FUNCTION, Kind.VARIABLE)
            and not (entry.file.own or entry.file.is_platform or entry.cursor.is_internal())
        ]
        exported = request.exported() if foreign else frozenset()
        for entry in foreign if exported else ():
            if entry.cursor.mangling() in exported:
                entry.file.own = entry.file.is_adopted = True
            else:
                entry.is_another_librarys = not entry.cursor.has("Cursor_isFunctionInlined")

    def _walk(self, cursors: list[Cursor], parent: str) -> None:
        for cursor in cursors:
            kind = cursor.kind
            if kind == Kind.MACRO:
                self.macros[cursor.name()] = cursor
            elif kind == Kind.LINKAGE or (
                kind == Kind.NAMESPACE and cursor.has("Cursor_isAnonymous")
            ):
                self._walk(cursor.children(), parent)
            elif (kind < Kind.BASE or kind == Kind.ALIAS_TEMPLATE) and not cursor.is_using_enum():
                self._add(Entry(cursor, cursor.name(), parent, self._files.of(cursor)))

    def _add(self, entry: Entry) -> None:
        cursor = entry.cursor
        listing = self.entries
        if self._is_cpp and (cursor.kind in _MAY_BE_MEMBERS or cursor.kind == Kind.FUNCTION):
            scope = enclosing(cursor)
            entry.parent = self._names.scope(scope)
            if scope.kind in CLASSES:
                listing = self.out_of_line
        listing.append(entry)
        self._by_name[entry.qualified_name].append(entry)
        if cursor.kind in (Kind.FUNCTION, Kind.VARIABLE):
            self._names.ordinary.add(entry.qualified_name)
        elif cursor.kind == Kind.NAMESPACE:
            key = self._names.scope(cursor)
            if entry.file.own or self._wants_standard or not is_standard(key):
                self._walk(cursor.children(), key)


def _identity(cursor: Cursor) -> str:
    # Overloads that differ only in a function pointer or an array's size can share a USR.
    if cursor.kind == Kind.VARIABLE:
        return cursor.usr()
    parameters = cursor.type().canonical().parameters()
    return cursor.usr() + ",".join(parameter.spelling() for parameter in parameters)

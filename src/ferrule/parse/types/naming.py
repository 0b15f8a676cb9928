"""Keys for scopes and types, and how generated code spells them."""

import re
from dataclasses import dataclass

from ..clang.kinds import ARRAYS, CLASSES, INDIRECT, TAGS, Kind, TypeKind
from ..clang.libclang import CType, Cursor
from .spelling import spell, split_arguments

KEYWORDS = {Kind.STRUCT: "struct", Kind.UNION: "union", Kind.CLASS: "class", Kind.ENUM: "enum"}
_UNSPELLABLE = re.compile(r"\((?:unnamed|anonymous|lambda)\b")


def join(parent: str, name: str) -> str:
    return f"{parent}::{name}" if parent else name


def innermost(type: CType) -> CType:
    """What is left under all pointers, references and arrays."""
    type = type.canonical()
    while type.kind in INDIRECT or type.kind in ARRAYS:
        type = type.pointee() if type.kind in INDIRECT else type.element()
    return type


def enclosing(cursor: Cursor) -> Cursor:
    """The nearest scope that has a name in C++, or the translation unit."""
    scope = cursor.parent()
    while (
        scope.kind in (Kind.LINKAGE, Kind.UNEXPOSED)
        or (scope.kind == Kind.NAMESPACE and scope.has("Cursor_isAnonymous"))
        or (scope.kind in CLASSES and scope.has("Cursor_isAnonymousRecordDecl"))
    ):
        scope = scope.parent()
    return scope


@dataclass(frozen=True)
class TagName:
    """The identity of a record or an enum."""

    key: str
    name: str
    parent: str
    spelling: str
    arguments: str = ""
    unnamed_in: tuple[str, str] | None = None
    problem: str | None = None
    """Why generated code cannot name it."""


class Names:
    def __init__(self, is_cpp: bool) -> None:
        self.is_cpp = is_cpp
        self._tags: dict[int, TagName] = {}
        self._scopes: dict[int, str] = {}
        self.namespaces: dict[str, Cursor] = {}
        self.ordinary: set[str] = set()
        """The functions and variables, which hide a tag of the same qualified name."""

    def parent(self, cursor: Cursor) -> str:
        """The key of the scope that a declaration belongs to."""
        return self.scope(enclosing(cursor)) if self.is_cpp else ""

    def scope(self, cursor: Cursor) -> str:
        if cursor.kind in TAGS:
            return self.tag(cursor).key
        if cursor.kind != Kind.NAMESPACE and cursor.kind not in CLASSES:
            return ""
        key = self._scopes.get(cursor.id)
        if key is None:
            key = self._scopes[cursor.id] = join(self.parent(cursor), cursor.name())
            if cursor.kind == Kind.NAMESPACE:
                self.namespaces.setdefault(key, cursor)
        return key

    def qualified(self, cursor: Cursor) -> str:
        return join(self.parent(cursor), cursor.name())

    def without_inline(self, key: str) -> str:
        """A namespace's key as users write it."""
        if not key:
            return key
        outer, _, name = key.rpartition("::")
        cursor = self.namespaces.get(key)
        outer = self.without_inline(outer)
        return outer if cursor and cursor.has("Cursor_isInlineNamespace") else join(outer, name)

    def tag(self, cursor: Cursor) -> TagName:
        found = self._tags.get(cursor.id)
        if found is None:
            found = self._tags[cursor.id] = self._name_tag(cursor)
        return found

    def name_by_use(self, type: CType, value: str, owner: str, user: str) -> None:
        """If `type` leads to a record with no name, name that after the expression `value`."""
        type = type.canonical()
        while type.kind in INDIRECT or type.kind in ARRAYS:
            value = (
                f"({value})[0]" if type.kind in ARRAYS or type.kind == TypeKind.POINTER else value
            )
            type = type.pointee() if type.kind in INDIRECT else type.element()
        if type.kind != TypeKind.RECORD:
            return
        record = type.declaration()
        known = self._tags.get(record.id)
        if record.has("Cursor_isAnonymous") and (known is None or known.problem):
            key = join(owner, f"(type of {user})")
            spelling = f"__typeof__({value})"
            self._tags[record.id] = TagName(
                key, "", self.parent(record), spelling, "", (owner, user)
            )

    def _name_tag(self, cursor: Cursor) -> TagName:
        parent = self.parent(cursor)
        if cursor.has("Cursor_isAnonymous"):
            first = next((c.name() for c in cursor.children() if c.kind == Kind.ENUMERATOR), "")
            key = join(parent, f"({KEYWORDS[cursor.kind]} {first or cursor.usr()})")
            return TagName(key, "", parent, "", problem="it has no name")
        name = cursor.name()
        written = spell(cursor.type())
        if not self.is_cpp:
            local = cursor.parent().kind == Kind.FUNCTION
            problem = "it is declared inside a parameter list" if local else None
            return TagName(written, name, "", written, problem=problem)
        arguments = split_arguments(written)[1]
        key = spelling = join(parent, name + arguments)
        scope = enclosing(cursor)
        hidden = key in self.ordinary
        if scope.kind in TAGS:
            outer = self.tag(scope)
            if outer.unnamed_in:
                spelling = join(outer.spelling.replace("__typeof__", "decltype"), name + arguments)
            hidden = any(field.name() == name for field in scope.type().fields())
        if hidden:
            spelling = f"{KEYWORDS[cursor.kind]} {spelling}"
        return TagName(key, name, parent, spelling, arguments, problem=self._problem(cursor, scope))

    def _problem(self, cursor: Cursor, scope: Cursor) -> str | None:
        if scope.kind in TAGS:
            template = cursor.template() if cursor.template_argument_count() else None
            access = (template or cursor).access()
            if access != "public":
                return f"it is a {access} member of {self.tag(scope).key}"
            if problem := self.tag(scope).problem:
                return problem
        elif scope.kind not in (Kind.NAMESPACE, Kind.TRANSLATION_UNIT):
            return "it is local to a function"
        return self.problem_in_arguments(cursor.type())

    def problem_in_arguments(self, type: CType) -> str | None:
        arguments = type.canonical().template_arguments()
        if arguments and _UNSPELLABLE.search(spell(type)):
            return "one of its template arguments has no name"
        for argument in arguments:
            if argument.kind == TypeKind.INVALID:
                continue
            inner = innermost(argument)
            if inner.kind in (TypeKind.RECORD, TypeKind.ENUM):
                tag = self.tag(inner.declaration())
                if tag.problem:
                    return f"its argument {tag.key} cannot be named: {tag.problem}"
        return None

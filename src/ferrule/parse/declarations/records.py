"""Imports structs, unions and classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from ...model import Alias, Enum, Field, Function, Record, Variable
from ..clang.kinds import ALIASES, ARRAYS, INDIRECT, METHODS, RECORDS, TEMPLATES, Kind, TypeKind
from ..clang.libclang import CType, Cursor
from ..context import Context
from ..select.index import is_standard
from ..select.selection import is_reserved
from ..templates.members import CONSTRUCTOR, Bodies, Body, Member, is_implicit, pattern_of
from . import counts
from .enums import enumerators_of, import_constants
from .functions import implied_equality, import_function
from .linkage import is_instantiated
from .variables import import_variable

_TAGS: dict[int, Literal["struct", "union", "class"]] = {
    Kind.STRUCT: "struct",
    Kind.UNION: "union",
    Kind.CLASS: "class",
}
_ALLOCATION = ("operator new", "operator delete", "operator new[]", "operator delete[]")


@dataclass
class Contents:
    """A record, and what it declares that the model lists elsewhere."""

    record: Record
    bases: list[Cursor] = field(default_factory=list)
    """The nearest public bases that are not instances of templates."""
    nested: list[Cursor] = field(default_factory=list)
    constants: list[Enum] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    friends: list[Cursor] = field(default_factory=list)
    templates: list[Member] = field(default_factory=list)
    methods: dict[object, Cursor] = field(default_factory=dict)
    """The declaration of each of the record's methods, by its `signature_of`."""


def import_bare(context: Context, cursor: Cursor, own: bool) -> Record:
    """A record without members, which can still be passed around."""
    tag = context.names.tag(cursor)
    defined = cursor.definition()
    pattern = pattern_of(cursor) if context.is_cpp and is_implicit(cursor) else None
    return Record(
        **context.describe(pattern or defined or cursor, tag.name, tag.parent),
        key=tag.key,
        spelling=tag.spelling,
        own=own,
        tag=_TAGS[cursor.kind],
        complete=bool(defined or pattern),
        declares_constructor=context.is_cpp,
        hides_state=True,
        transparent=not context.is_cpp and defined is not None and _is_transparent(defined),
        abstract=cursor.has("CXXRecord_isAbstract"),
        holds_pointers=_holds_pointers(context, cursor.type()) if defined else bool(pattern),
        template_arguments=tag.arguments,
        unnamed_in=tag.unnamed_in,
    )


def import_record(
    context: Context, bodies: Bodies, key: str, own: bool, wanted: Callable[[str], bool] | None
) -> Contents:
    """A record that `bodies` has explored, with its members. `wanted` picks among its methods."""
    body = bodies.get(key)
    assert body is not None
    record = import_bare(context, body.cursor, own)
    if body.error:
        return Contents(replace(record, complete=False, holds_pointers=False))
    return _Importer(context, bodies, record, wanted).run(body)


def protected_members(context: Context, bodies: Bodies, key: str) -> Iterator[Field | Function]:
    """Those of one class that `import_record` leaves out."""
    body = bodies.get(key)
    for cursor in body.cursor.type().fields() if body else ():
        if cursor.access() == "protected" and cursor.name().isidentifier():
            type = context.types.declared(cursor, cursor.type())
            yield Field(**context.describe(cursor, cursor.name(), key), type=type)
    for member in body.members if body else ():
        is_plain = member.cursor.kind in METHODS and not member.cursor.has("CXXMethod_isVirtual")
        if is_plain and member.access == "protected" and member.name != CONSTRUCTOR:
            method = import_function(context, member.cursor, key)
            if method.kind == "method" and not method.deleted:
                yield replace(method, access="protected")


def _is_transparent(cursor: Cursor) -> bool:
    is_marked = cursor.kind == Kind.UNION and cursor.has("Cursor_hasAttrs")
    return is_marked and "transparent_union" in cursor.printed()


def _holds_pointers(context: Context, type: CType) -> bool:
    type = type.canonical()
    while type.kind in ARRAYS:
        type = type.element()
    if type.kind == TypeKind.ATOMIC:
        type = type.without_atomic()
    if type.kind != TypeKind.RECORD:
        return type.kind in INDIRECT
    if type.id not in context.holds_pointers:
        context.holds_pointers[type.id] = _record_holds_pointers(context, type)
    return context.holds_pointers[type.id]


def _record_holds_pointers(context: Context, type: CType) -> bool:
    parts = [member.type() for member in type.fields()]
    cursor = type.declaration()
    if context.is_cpp and is_implicit(cursor):
        # The bases of an instance cannot be seen, but they show in its size.
        pattern = pattern_of(cursor)
        has_bases = pattern is not None and any(c.kind == Kind.BASE for c in pattern.children())
        if has_bases and type.size() - sum(part.size() for part in parts) >= 8:
            return True
    elif context.is_cpp:
        parts += [child.type() for child in cursor.children() if child.kind == Kind.BASE]
    return any(_holds_pointers(context, part) for part in parts)


class _Importer:
    def __init__(
        self, context: Context, bodies: Bodies, record: Record, wanted: Callable[[str], bool] | None
    ) -> None:
        self._wanted = wanted
        self._context = context
        self._bodies = bodies
        self._record = record
        self._key = record.key
        self._contents = Contents(record)
        self._fields: list[Field] = []
        self._methods: list[Function] = []
        self._variables: list[Variable] = []
        self._visited: set[str] = set()
        self._holds_pointers = False
        self._hides_state = False

    def run(self, body: Body) -> Contents:
        self._add_class(body, frozenset(), is_base=False)
        self._contents.record = replace(
            self._record,
            fields=tuple(self._fields),
            methods=tuple(self._methods),
            variables=tuple(self._variables),
            declares_constructor=body.declares_constructor,
            final=body.final,
            holds_pointers=self._holds_pointers,
            hides_state=self._hides_state,
        )
        return self._contents

    def _add_class(self, body: Body, hidden: frozenset[str], is_base: bool) -> None:
        """Add a class's members, then those of its bases that are instances of templates."""
        type = body.cursor.type()
        is_library = is_standard(self._context.names.tag(body.cursor).key)
        self._fields[:0] = [
            f
            for f in self._fields_of(type, False)
            if f.name not in hidden and not (is_library and is_reserved(f.name))
        ]
        self._hides_state |= body.has_hidden_bases or any(
            each.access() != "public" or is_library or each.name() in hidden
            for each in type.fields()
        )
        if body.has_hidden_bases:
            self._holds_pointers |= _holds_pointers(self._context, type)
        self._holds_pointers |= any(
            _holds_pointers(self._context, each.type()) for each in type.fields()
        )
        self._contents.friends += body.friends
        # What a class declares itself wins over what its using-declarations bring in.
        for member in sorted(body.members, key=lambda member: member.inherited):
            if member.name not in hidden and not (is_library and is_reserved(member.name)):
                self._add_member(member, hidden, is_base)
        hidden |= body.names | {CONSTRUCTOR, "operator="}
        for base, _ in body.bases:
            key = self._context.names.tag(base).key
            inner = self._bodies.get(key)
            if inner is None or key in self._visited:
                continue
            self._visited.add(key)
            if is_instantiated(base) or self._context.names.tag(base).problem:
                self._add_class(inner, hidden, is_base=True)
            else:
                self._contents.bases.append(base)
                self._holds_pointers |= _holds_pointers(self._context, base.type())

    def _fields_of(self, type: CType, overlaps: bool) -> Iterator[Field]:
        cursors = type.fields()
        overlaps |= type.canonical().declaration().kind == Kind.UNION and len(cursors) > 1
        for cursor in cursors:
            if cursor.access() != "public":
                continue
            inner = cursor.type().canonical()
            name = cursor.name()
            if name.replace("$", "_").isidentifier():
                yield self._field(cursor, overlaps)
            elif inner.kind == TypeKind.RECORD:
                yield from self._fields_of(inner, overlaps)

    def _field(self, cursor: Cursor, overlaps: bool) -> Field:
        context, name, type = self._context, cursor.name(), cursor.type()
        context.names.name_by_use(type, f"(({self._record.spelling} *)0)->{name}", self._key, name)
        return Field(
            **context.describe(cursor, name, self._key),
            type=context.types.declared(cursor, type),
            bits=cursor.bit_width() if cursor.has("Cursor_isBitField") else None,
            mutable=cursor.has("CXXField_isMutable"),
            overlaps=overlaps,
            count=counts.of_member(context, cursor),
        )

    def _add_member(self, member: Member, hidden: frozenset[str], is_base: bool) -> None:
        context, cursor, kind = self._context, member.cursor, member.cursor.kind
        if kind in METHODS:
            self._add_method(member)
        elif member.access != "public":
            return
        elif kind == Kind.VARIABLE:
            self._variables += filter(None, [import_variable(context, cursor, self._key)])
        elif kind == Kind.FIELD and member.inherited:
            self._fields.append(self._field(cursor, False))
        elif kind in ALIASES:
            described = context.describe(cursor, member.name, self._key)
            self._contents.aliases.append(Alias(**described, type=context.types.typedef(cursor)))
        elif kind in TEMPLATES:
            self._contents.templates.append(member)
        elif kind == Kind.ENUMERATOR:
            self._add_constants([cursor])
        elif kind == Kind.ENUM and is_base:
            if not cursor.has("EnumDecl_isScoped"):
                self._add_constants([e for e in enumerators_of(cursor) if e.name() not in hidden])
        elif is_base or member.inherited:
            return
        elif kind == Kind.ENUM or (kind in RECORDS and not cursor.has("Cursor_isAnonymous")):
            self._contents.nested.append(cursor)

    def _add_constants(self, cursors: list[Cursor]) -> None:
        if cursors:
            enum = import_constants(self._context, cursors, self._key, self._record.own)
            self._contents.constants.append(enum)

    def _add_method(self, member: Member) -> None:
        context, cursor = self._context, member.cursor
        is_constructor = member.name == CONSTRUCTOR
        if member.access != "public" and not (is_constructor or cursor.has("CXXMethod_isVirtual")):
            return
        if self._wanted and not is_constructor and not self._wanted(member.name):
            return
        if member.name in _ALLOCATION:
            reason = "it is used when the class is constructed or freed, and not called directly"
            context.omit(cursor, member.name, self._key, "method", reason)
            return
        method = replace(import_function(context, cursor, self._key), access=member.access)
        if is_constructor:
            method = replace(method, name=self._record.name)
        if is_constructor and member.inherited:
            copies = cursor.has("CXXConstructor_isCopyConstructor")
            if copies or cursor.has("CXXConstructor_isMoveConstructor"):
                return
            method = replace(method, symbol=None, definition="inline")
        for each in filter(None, (method, implied_equality(method, cursor))):
            if self._contents.methods.setdefault(signature_of(each), cursor) is cursor:
                self._methods.append(each)


def signature_of(function: Function) -> object:
    return function.identity

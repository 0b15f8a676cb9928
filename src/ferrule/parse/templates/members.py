"""Lists what a class declares, even when it is an instance of a template.

libclang shows nothing inside an implicit instance. A using-declaration that names one of its
members does lead to that member's declarations, with concrete types, and the names are known
from the template.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...model.declarations import Access
from ..clang.frontend import Answer
from ..clang.kinds import ALIASES, CLASSES, METHODS, RECORDS, TEMPLATES, Kind, TypeKind
from ..clang.libclang import Cursor
from ..context import Context
from ..declarations.enums import enumerators_of
from ..types.naming import enclosing
from .bases import base_probes, specifiers

CONSTRUCTOR = "(constructor)"
_NAMED = METHODS | ALIASES | RECORDS | TEMPLATES | {Kind.VARIABLE, Kind.ENUM, Kind.FIELD}


@dataclass(frozen=True)
class Member:
    cursor: Cursor
    name: str
    access: Access
    inherited: bool = False
    """It belongs to a base class."""


@dataclass
class Body:
    """One class's own members and direct public bases."""

    cursor: Cursor
    members: list[Member] = field(default_factory=list)
    bases: list[tuple[Cursor, bool]] = field(default_factory=list)
    """Each with whether it is virtual."""
    names: set[str] = field(default_factory=set)
    """All that it declares, of any access. These hide the bases' members."""
    friends: list[Cursor] = field(default_factory=list)
    declares_constructor: bool = False
    final: bool = False
    has_hidden_bases: bool = False
    error: str | None = None
    """Why it could not be instantiated."""


def pattern_of(cursor: Cursor) -> Cursor | None:
    """The definition of the template that a class is, or would be, made from."""
    template = cursor.template()
    while template is not None and template.definition() is None:
        template = template.template()
    return template.definition() if template else None


def is_implicit(cursor: Cursor) -> bool:
    """Whether a class is an instance that only a probe can look into."""
    if cursor.template() is None:
        return False
    if not cursor.template_argument_count():
        return cursor.definition() is None
    return not any(child.kind in _NAMED or child.kind == Kind.BASE for child in cursor.children())


def is_final(cursor: Cursor) -> bool:
    source = pattern_of(cursor) if is_implicit(cursor) else cursor
    return source is not None and any(child.kind == Kind.FINAL for child in source.children())


def member_name(cursor: Cursor) -> str:
    kind = cursor.templated_kind() if cursor.kind == Kind.FUNCTION_TEMPLATE else cursor.kind
    return CONSTRUCTOR if kind == Kind.CONSTRUCTOR else cursor.name()


def in_scope(context: Context, scope: Cursor, text: str, label: str) -> str:
    """Wrap source text so that names mean what they mean inside `scope`."""
    while scope.kind == Kind.NAMESPACE or scope.kind in RECORDS:
        if scope.kind == Kind.NAMESPACE:
            inline = "inline " if scope.has("Cursor_isInlineNamespace") else ""
            text = f"{inline}namespace {scope.name()} {{ {text} }}"
        else:
            label += "_outer"
            key = context.names.tag(scope).key
            if scope.kind == Kind.UNION or is_final(scope):
                text = f"struct {label} {{ typedef {key} {scope.name()}; {text} }};"
            else:
                text = f"struct {label} : {key} {{ {text} }};"
        scope = enclosing(scope)
    return text


def declared_in(answer: Answer) -> Iterator[Cursor]:
    """What a probe declares, inside whatever scopes wrap it."""
    pending = answer.cursors[::-1]
    while pending:
        cursor = pending.pop()
        if cursor.kind == Kind.NAMESPACE or cursor.kind in CLASSES:
            pending += cursor.children()[::-1]
        elif not cursor.has("isInvalidDeclaration"):
            yield cursor


class Bodies:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._bodies: dict[str, Body] = {}

    def get(self, key: str) -> Body | None:
        return self._bodies.get(key)

    def lookup(self, cursor: Cursor, name: str) -> Iterator[Member]:
        """The members of an explored class that a name finds, in it or in its public bases."""
        body = self._bodies.get(self._context.names.tag(cursor).key)
        if body is not None and (name in body.names or name == CONSTRUCTOR):
            yield from (member for member in body.members if member.name == name)
        elif body is not None:
            for base, _ in body.bases:
                yield from self.lookup(base, name)

    def ancestry(self, key: str) -> Iterator[str]:
        """A class and its public bases."""
        yield key
        body = self._bodies.get(key)
        for base, _ in body.bases if body else ():
            yield from self.ancestry(self._context.names.tag(base).key)

    def derives(self, key: str, base: str) -> bool:
        return base in self.ancestry(key)

    def all_members(self, cursor: Cursor) -> Iterator[Member]:
        if body := self._bodies.get(self._context.names.tag(cursor).key):
            yield from body.members
            for base, _ in body.bases:
                yield from self.all_members(base)

    def explore(self, cursors: Iterable[Cursor]) -> None:
        """Learn the bodies of these classes and of all their public bases."""
        names = self._context.names
        pending = list(cursors)
        while pending:
            hidden: dict[str, Cursor] = {}
            while pending:
                cursor = pending.pop()
                key = names.tag(cursor).key
                if key in self._bodies:
                    continue
                if self._context.is_cpp and is_implicit(cursor):
                    hidden[key] = cursor
                else:
                    self._bodies[key] = _read(cursor.definition() or cursor)
                    pending += [base for base, _ in self._bodies[key].bases]
            # A specialization is chosen only on instantiation, so that takes a round of its own.
            fresh = {key: each for key, each in hidden.items() if each.definition() is None}
            pending += self.definitions(fresh).values()
            if not fresh:
                pending += self._look_into(hidden)
            else:
                pending += [each for key, each in hidden.items() if key not in fresh]

    def definitions(self, cursors: dict[str, Cursor]) -> dict[str, Cursor]:
        """Instantiates these classes, and leaves out those for which that fails."""
        found = {}
        probes = [
            f'typedef {key} ferrule_{i}; static_assert(sizeof(ferrule_{i}) > 0, "");'
            for i, key in enumerate(cursors)
        ]
        answers = self._context.frontend.probe(probes)
        for (key, cursor), answer in zip(cursors.items(), answers, strict=True):
            typedef = next((c for c in answer.cursors if c.kind == Kind.TYPEDEF), None)
            made = typedef.underlying().canonical().declaration().definition() if typedef else None
            if made is None or answer.error or self._context.names.tag(made).key != key:
                self._bodies[key] = Body(cursor, error=answer.error or "it has no definition")
            else:
                found[key] = made
        return found

    def _look_into(self, cursors: dict[str, Cursor]) -> Iterator[Cursor]:
        plans = [_InstanceProbe(self._context, c, i) for i, c in enumerate(cursors.values())]
        answers = self._context.frontend.probe([plan.text for plan in plans])
        for key, plan, answer in zip(cursors, plans, answers, strict=True):
            self._bodies[key] = plan.finish(answer)
            yield from (base for base, _ in self._bodies[key].bases)


def _declarations(cursor: Cursor) -> Iterator[Cursor]:
    """A class's children, with those of its anonymous structs and unions."""
    for child in cursor.children():
        if child.kind in RECORDS and child.has("Cursor_isAnonymousRecordDecl"):
            yield from _declarations(child)
        elif not child.is_using_enum():
            yield child


def _read(cursor: Cursor) -> Body:
    body = Body(cursor)
    for child in _declarations(cursor):
        kind = child.kind
        if kind == Kind.BASE:
            base = child.type().canonical()
            if child.access() == "public" and base.kind == TypeKind.RECORD:
                body.bases.append((base.declaration(), child.has("isVirtualBase")))
            else:
                body.has_hidden_bases = True
        elif kind == Kind.FINAL:
            body.final = True
        elif kind == Kind.FRIEND:
            body.friends += child.children()
        elif kind == Kind.USING:
            access = child.access()
            for target in child.targets():
                name = member_name(target)
                own_access = target.access() if name == CONSTRUCTOR else access
                body.members.append(Member(target, name, own_access, inherited=True))
        elif kind in _NAMED:
            body.members.append(Member(child, member_name(child), child.access()))
            body.declares_constructor |= body.members[-1].name == CONSTRUCTOR
            if kind == Kind.ENUM and not child.has("EnumDecl_isScoped"):
                body.names.update(each.name() for each in enumerators_of(child))
    body.names.update(member.name for member in body.members)
    return body


class _InstanceProbe:
    """Asks for the bases and members of one implicit instance."""

    def __init__(self, context: Context, cursor: Cursor, number: int) -> None:
        self._context = context
        self._cursor = cursor.definition() or cursor
        self._key = context.names.tag(cursor).key
        self._self = f"ferrule_self_{number}"
        self._using: dict[str, Access] = {}
        self._body = Body(self._cursor)
        self._pattern = pattern_of(self._cursor)
        bases = specifiers(self._cursor)
        self._public_bases = sum(each.public for each in bases)
        self._body.has_hidden_bases = self._public_bases < len(bases)
        self._ways: list[tuple[str, dict[str, bool]]] = []
        if self._public_bases and self._pattern:
            label = f"ferrule_bases_{number}"
            self._ways = list(base_probes(self._cursor, self._pattern, self._self, label))
        lines = [text for text, _ in self._ways]
        # With a dependent base, clang accepts a using-declaration for any class, even a final one.
        lines.append(f"template <class FerruleBase> struct ferrule_{number} : FerruleBase {{")
        lines += [*self._member_lines(), "};"]
        inside = in_scope(context, enclosing(cursor), "\n".join(lines), f"ferrule_scope_{number}")
        self.text = f"typedef {self._key} {self._self};\n{inside}"

    def _member_lines(self) -> Iterator[str]:
        body, pattern, names = self._body, self._pattern, dict[str, None]()
        for position, child in enumerate(_declarations(pattern) if pattern else ()):
            kind = child.kind
            if kind == Kind.FINAL:
                body.final = True
            elif kind == Kind.FRIEND:
                body.friends += child.children()
            elif kind == Kind.ENUM:
                constants = [each.name() for each in enumerators_of(child)]
                if not child.has("EnumDecl_isScoped"):
                    body.names.update(constants)
                if constants:
                    scope = "" if child.has("Cursor_isAnonymous") else f"{child.name()}::"
                    first = f"{self._self}::{scope}{constants[0]}"
                    yield f"typedef decltype({first}) ferrule_enum_{position};"
            elif kind == Kind.USING:
                name = child.name()
                if name.partition("<")[0] == self._cursor.name() or self._inherits(child):
                    name = CONSTRUCTOR
                else:
                    self._using[name] = child.access()
                names[name] = None
            elif kind in _NAMED and not (kind in RECORDS and child.has("Cursor_isAnonymous")):
                name = member_name(child)
                body.declares_constructor |= name == CONSTRUCTOR
                if kind == Kind.CONVERSION:
                    names.update(dict.fromkeys(self._conversions()))
                elif kind == Kind.FIELD:
                    body.names.add(name)
                elif "type-parameter" not in name:
                    names[name] = None
        body.names.update(names)
        for name in names:
            yield f"using {self._self}::{self._self if name == CONSTRUCTOR else name};"

    def _inherits(self, using: Cursor) -> bool:
        return bool(
            re.search(rb"\b(\w+)\s*(?:<.*>)?\s*::\s*\1$", self._context.files.source(using))
        )

    def _conversions(self) -> Iterator[str]:
        """The template spells these with its parameters, so read them off the instance."""
        text = self._cursor.printed(body=True)
        for type in re.findall(r"\boperator ([A-Za-z_:][^(){};\n]*)\(\)", text):
            yield f"operator {type}"
            yield "operator " + re.sub(r"^(const )?", rf"\1{self._self}::", type)

    def finish(self, answer: Answer) -> Body:
        body, seen, bases = self._body, set[int](), dict[str, list[Cursor]]()
        for cursor in declared_in(answer):
            name = cursor.name()
            if cursor.kind == Kind.TYPEDEF:
                declaration = cursor.underlying().canonical().declaration()
                if name == self._self and declaration.kind in RECORDS:
                    body.cursor = declaration.definition() or body.cursor
                elif name.startswith("ferrule_bases_"):
                    pointers = cursor.underlying().canonical().parameters()
                    bases[name] = [each.pointee().declaration() for each in pointers]
                elif name.startswith("ferrule_enum_") and declaration.kind == Kind.ENUM:
                    body.members.append(
                        Member(declaration, declaration.name(), declaration.access())
                    )
            elif cursor.kind == Kind.USING:
                for target in cursor.targets():
                    if target.id not in seen:
                        seen.add(target.id)
                        body.members += self._member(target)
        for _, typedefs in self._ways:
            if len(body.bases) < self._public_bases:
                body.bases = [
                    (base, virtual)
                    for name, virtual in typedefs.items()
                    for base in bases.get(name, ())
                    if base.kind in RECORDS
                ]
        body.names.update(member.name for member in body.members)
        return body

    def _member(self, target: Cursor) -> Iterator[Member]:
        inherited = self._context.names.parent(target) != self._key
        is_compilers = target.kind in METHODS and not inherited and target.template() is None
        if not is_compilers:
            name = member_name(target)
            access = self._using.get(name, target.access()) if inherited else target.access()
            yield Member(target, name, access, inherited)

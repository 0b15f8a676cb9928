"""The typedefs inside classes, and the classes that nothing but those names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ...model import (
    Alias,
    EnumType,
    Pointer,
    Record,
    RecordType,
    Reference,
    Type,
    Unsupported,
)
from ..clang.kinds import ALIASES, RECORDS, TAGS
from ..clang.libclang import Cursor
from ..context import Context
from ..declarations.linkage import is_instantiated
from ..declarations.records import Contents, import_bare
from ..templates.members import Member
from ..types.conversion import tag_keys
from ..types.naming import enclosing
from .index import is_standard
from .needed_types import Closure


def member_typedefs(
    context: Context, closure: Closure, records: dict[str, Record]
) -> Iterator[Alias]:
    """Those whose types are bound. Adds to `records` each class that can wait for its first use."""
    for contents in closure.contents.values():
        key, hiding = contents.record.key, _hiding_members(context, closure, contents)
        reasons = dict.fromkeys(hiding, "a rule renames its type, or leaves it out")
        for alias in (*contents.aliases, *_borrowed_tags(context, contents, hiding)):
            type = alias.type
            if isinstance(type, RecordType) and not is_standard(alias.parent):
                records |= _costing_nothing(context, context.types.tags[type.key], records)
            if is_bound := all(k in records or k in closure.enums for k in tag_keys(type)):
                yield alias
            if not (is_bound and _is_class(type)) and alias.name in hiding:
                reasons[alias.name] = _why_not(alias)
        if reasons:
            records[key] = replace(records[key], hiding_types=tuple(reasons.items()))


def _costing_nothing(
    context: Context, cursor: Cursor, records: dict[str, Record]
) -> dict[str, Record]:
    """A class and those around it, as far as they are new. Nothing, if one of them needs code."""
    found, host = {}, context.request.host
    while cursor.kind in RECORDS and (key := context.names.tag(cursor).key) not in records:
        record = import_bare(context, cursor, own=False)
        can_wait = is_instantiated(cursor) and record.complete and not is_standard(key)
        if host and key in host.known:
            found[key] = replace(record, pending=key in host.pending)
        elif can_wait and not context.types.has_rule(cursor):
            found[key] = replace(record, pending=True, unused=True)
        else:
            return {}
        cursor = enclosing(cursor)
    return found


def _is_class(type: Type) -> bool:
    """In Python, a typedef of a pointer stands for the class that it points to."""
    target = type.target if isinstance(type, Pointer | Reference) else None
    return isinstance(type, RecordType | EnumType) or isinstance(target, RecordType)


def _hiding_members(context: Context, closure: Closure, contents: Contents) -> dict[str, Member]:
    """The public types that C++ finds in a class, where Python could find a base's instead."""
    bodies = closure.bodies
    body = bodies.get(contents.record.key)
    if not (body and body.bases and contents.record.key in closure.with_members):
        return {}
    namesakes: dict[str, list[Member]] = defaultdict(list)
    for member in bodies.all_members(body.cursor):
        if member.name and (member.cursor.kind in TAGS or member.cursor.kind in ALIASES):
            namesakes[member.name].append(member)
    hiding = {}
    for name, members in namesakes.items():
        found = next(bodies.lookup(body.cursor, name), None) if len(members) > 1 else None
        # The members of a base that is no instance are that base's own concern.
        left = (each for base in contents.bases for each in bodies.lookup(base, name))
        if found and found.access == "public" and not any(each is found for each in left):
            others = (each.cursor for each in members if each is not found)
            if any(_is_class(_type_of(context, each)) for each in others):
                hiding[name] = found
    return hiding


def _borrowed_tags(
    context: Context, contents: Contents, hiding: dict[str, Member]
) -> Iterator[Alias]:
    """One from a using-declaration, or from a base that is an instance, works as a typedef."""
    for name, member in hiding.items():
        cursor = member.cursor
        if cursor.kind in TAGS and cursor not in contents.nested:
            described = context.describe(cursor, name, contents.record.key)
            yield Alias(**described, type=_type_of(context, cursor))


def _type_of(context: Context, cursor: Cursor) -> Type:
    types = context.types
    return types.typedef(cursor) if cursor.kind in ALIASES else types.convert(cursor.type())


def _why_not(alias: Alias) -> str:
    if isinstance(alias.type, Unsupported):
        return alias.type.reason
    return "it names a type that has no class of its own"

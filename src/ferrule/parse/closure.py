"""Brings in the records and enums that the bound declarations need, and bounds how far that goes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..model import Base, Enum, Record, Type
from .context import Context
from .enums import import_enum
from .index import is_standard
from .kinds import METHODS, RECORDS, Kind
from .libclang import Cursor
from .linkage import is_instantiated
from .members import Bodies, pattern_of
from .naming import enclosing
from .records import Contents, import_bare, import_record
from .types import tag_keys

# How far a record is from what was asked for. Instances of templates get their members only
# while they are near, because expression templates lead to new instances without end.
ASKED = 0
NAMED = 1
"""By a typedef of the library's."""
USED = 2
"""In the signature of something that is not an instance."""
BARE = 5

LARGE = 150
"""An instance with more methods than this passes no members on to the instances that it uses."""
MAX_METHODS = 2500
"""Once instances have this many methods in all, only those that a rule asks for get any."""
_BATCH = 24


class Closure:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.bodies = Bodies(context)
        self.contents: dict[str, Contents] = {}
        self.enums: dict[str, Enum] = {}
        self.with_members: set[str] = set()
        self._distance: dict[str, int] = {}
        self._own: set[str] = set()
        self._bases: set[str] = set()
        self._pending: dict[str, None] = {}
        self._instance_methods = 0

    def ask(self, cursor: Cursor, distance: int = ASKED) -> str:
        """Bind a record or an enum as one of the library's own."""
        key = self._context.types.register(cursor)
        self._own.add(key)
        self._want(key, distance)
        return key

    def use(self, type: Type, distance: int = USED) -> None:
        for key in tag_keys(type):
            self._want(key, distance)

    def has(self, key: str) -> bool:
        return key in self._distance

    def is_asked(self, key: str) -> bool:
        return self._distance[key] == ASKED

    def is_named(self, key: str) -> bool:
        return self._distance[key] <= NAMED

    def _want(self, key: str, distance: int) -> None:
        if distance < self._distance.get(key, BARE + 1):
            self._distance[key] = distance
            self._pending[key] = None

    def advance(self) -> list[Contents] | None:
        """Import the nearest pending types. Return the records that got members, if any was due."""
        if not self._pending:
            return None
        nearest = min(map(self._distance.__getitem__, self._pending))
        tags, full, instances = self._context.types.tags, [], 0
        for key in [key for key in self._pending if self._distance[key] == nearest]:
            cursor = tags[key]
            is_instance = self._context.is_cpp and is_instantiated(cursor)
            gets_members = cursor.kind != Kind.ENUM and self._gets_members(key, is_instance)
            instances += is_instance and gets_members
            if is_instance and gets_members and instances > _BATCH and nearest != ASKED:
                continue
            del self._pending[key]
            self._want_parent(cursor)
            if cursor.kind == Kind.ENUM:
                self.enums[key] = import_enum(self._context, cursor, self._is_own(key))
            elif gets_members:
                full.append(key)
            elif key not in self.contents:
                self.contents[key] = Contents(import_bare(self._context, cursor, self._is_own(key)))
        self.bodies.explore(tags[key] for key in full if key not in self.with_members)
        return list(filter(None, map(self._import, full)))

    def _want_parent(self, cursor: Cursor) -> None:
        if self._context.is_cpp and (scope := enclosing(cursor)).kind in RECORDS:
            self._want(self._context.types.register(scope), BARE)

    def _is_own(self, key: str) -> bool:
        cursor = self._context.types.tags[key]
        if key in self._own:
            return True
        if self._context.is_cpp and is_instantiated(cursor):
            return False
        return self._context.files.of(cursor).own

    def _gets_members(self, key: str, is_instance: bool) -> bool:
        context, distance = self._context, self._distance[key]
        cursor = context.types.tags[key]
        if not is_instance:
            if not context.is_cpp or key in self._bases or self._is_own(key):
                return True
            is_c_struct = cursor.type().is_plain_data() and not is_standard(key)
            return is_c_struct and not any(child.kind in METHODS for child in cursor.children())
        if distance == ASKED:
            return True
        if distance >= BARE or is_standard(key):
            return False
        source = pattern_of(cursor) or cursor
        if distance > NAMED and not (context.files.of(source).own or self._in_asked(cursor)):
            return False
        return not self._over_budget(key)

    def _in_asked(self, cursor: Cursor) -> bool:
        scope = enclosing(cursor)
        return scope.kind in RECORDS and self._context.names.tag(scope).key in self.with_members

    def _over_budget(self, key: str) -> bool:
        if self._instance_methods < MAX_METHODS or key in self.with_members:
            return False
        cursor = self._context.types.tags[key]
        tag = self._context.names.tag(cursor)
        reason = f'its members are left out, as there are many instances; add Instantiate("{key}")'
        self._context.omit(cursor, tag.name + tag.arguments, tag.parent, "template", reason)
        return True

    def _import(self, key: str) -> Contents | None:
        context = self._context
        cursor = context.types.tags[key]
        is_instance = context.is_cpp and is_instantiated(cursor)
        is_new = key not in self.with_members
        if is_instance and not self.is_asked(key) and self._over_budget(key):
            self.contents[key] = Contents(import_bare(context, cursor, self._is_own(key)))
            return None
        if is_new:
            self.with_members.add(key)
            self.contents[key] = import_record(context, self.bodies, key, self._is_own(key))
        contents = self.contents[key]
        record = contents.record
        self._instance_methods += len(record.methods) if is_instance and is_new else 0
        self.enums.update((enum.key, enum) for enum in contents.constants)
        for base in contents.bases:
            base_key = context.types.register(base)
            if base_key not in self._bases:
                self._bases.add(base_key)
                self._distance.setdefault(base_key, USED)
                self._pending[base_key] = None
        onward = self.onward(key)
        for nested in contents.nested:
            nested_key = context.types.register(nested)
            if nested.kind == Kind.ENUM:
                # Only this unit is sure to have instantiated the enumerators.
                context.types.tags[nested_key] = nested.definition() or nested
                self._pending[nested_key] = None
            if record.own:
                self._own.add(nested_key)
            self._want(nested_key, onward)
        for member in (*record.fields, *record.variables):
            self.use(member.type, onward)
        for method in record.methods:
            self.use(method.type, onward if method.access == "public" else BARE)
        for alias in contents.aliases if record.own and not is_instance else ():
            self.use(alias.type)
        return contents if is_new else None

    def onward(self, key: str) -> int:
        """The distance of the types that this record's members use."""
        if len(self.contents[key].record.methods) > LARGE and self._is_templated(key):
            return BARE
        if not (self._context.is_cpp and is_instantiated(self._context.types.tags[key])):
            return USED
        return min(max(self._distance[key], USED) + 1, BARE)

    def _is_templated(self, key: str) -> bool:
        methods = self.contents[key].methods
        return sum(map(is_instantiated, methods)) > LARGE

    def records(self) -> dict[str, Record]:
        """In the order in which they were met, with their bases."""
        found = {}
        for key in self._distance:
            if contents := self.contents.get(key):
                bases = tuple(dict.fromkeys(self._nearest_bases(key, False)))
                found[key] = replace(contents.record, bases=bases, own=self._is_own(key))
        return found

    def _nearest_bases(self, key: str, virtual: bool) -> Iterator[Base]:
        for base, is_virtual in self._direct_bases(key):
            base_key = self._context.types.register(base)
            if base_key in self.contents:
                yield Base(base_key, virtual or is_virtual)
            else:
                yield from self._nearest_bases(base_key, virtual or is_virtual)

    def _direct_bases(self, key: str) -> Iterable[tuple[Cursor, bool]]:
        if body := self.bodies.get(key):
            return body.bases
        return [
            (child.type().canonical().declaration(), child.has("isVirtualBase"))
            for child in self._context.types.tags[key].children()
            if child.kind == Kind.BASE and child.access() == "public"
        ]

"""Brings in the records and enums that are needed, and bounds how far that goes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ...model import Base, Enum, Function, FunctionType, Record, RecordType, Type
from ..clang.kinds import METHODS, RECORDS, Kind
from ..clang.libclang import Cursor
from ..clang.tokens import words
from ..context import Context
from ..declarations.enums import import_enum
from ..declarations.linkage import is_instantiated
from ..declarations.records import Contents, import_bare, import_record
from ..request import Host
from ..templates.members import Bodies, pattern_of
from ..templates.offers import can_wait, offer_instead, offer_method
from ..types.conversion import tag_keys
from ..types.naming import enclosing, join
from .index import is_standard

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
SMALL = 40
"""A template whose instances have no more members than this is cheap to bind."""
MAX_MEMBERS = 4000
"""How many members the instances that no rule asks for may have, all together."""
MAX_SIGNED_MEMBERS = 4000
"""How many more the classes may have that the library's own signatures and fields name."""

# These have no Python equivalent to be copied into, and mean nothing without their members.
_STANDARD_CLASSES = words("""
    weak_ptr reference_wrapper atomic bitset multimap multiset unordered_multimap
    unordered_multiset forward_list queue stack priority_queue
""")


def _builds_expression(method: Function, key: str) -> bool:
    """Whether it is arithmetic whose result has the record itself as a template argument."""
    result = method.type.result
    is_arithmetic = re.fullmatch(r"operator[-+*/%&|^~]", method.name) is not None
    return is_arithmetic and isinstance(result, RecordType) and key in result.key[1:]


class Closure:
    def __init__(
        self, context: Context, bodies: Bodies, needs_fields: Callable[[Cursor], bool]
    ) -> None:
        self._context = context
        self._needs_fields = needs_fields
        self._host = context.request.host
        self.bodies = bodies
        self.contents: dict[str, Contents] = {}
        self.enums: dict[str, Enum] = {}
        self.with_members: set[str] = set()
        self.method_filters: dict[str, Callable[[str], bool]] = {}
        self._distance: dict[str, int] = {}
        self._large: dict[str, bool] = {}
        self._own: set[str] = set()
        self._bases: set[str] = set()
        self._unused: set[str] = set()
        self._pending: dict[str, None] = {}
        self._budget = MAX_MEMBERS
        self._in_signatures: set[str] = set()
        self._signed_budget = MAX_SIGNED_MEMBERS
        self._outermost: set[str] = set()
        """These have members for a signature's sake, and pass none on."""

    def ask(self, cursor: Cursor, distance: int = ASKED) -> str:
        """Bind a record or an enum as one of the library's own."""
        key = self._context.types.register(cursor)
        self._own.add(key)
        self._want(key, distance)
        return key

    def use(self, type: Type, distance: int = USED) -> None:
        for key in tag_keys(type):
            self._want(key, distance)
        if isinstance(type, FunctionType) and distance <= USED:
            self._note_signature(type)

    def _note_signature(self, type: Type) -> None:
        for key in tag_keys(type) if self._context.is_cpp else ():
            if key not in self._in_signatures and key not in self.with_members:
                self._in_signatures.add(key)
                self._pending[key] = None

    def has(self, key: str) -> bool:
        return key in self._distance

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
        due = [key for key in self._pending if self._distance[key] == nearest]
        tags = self._context.types.tags
        full = dict.fromkeys(k for k in due if tags[k].kind != Kind.ENUM and self._gets_members(k))
        refused = self._too_many(full, nearest == NAMED) if nearest != ASKED else []
        for key in refused:
            del full[key]
        full |= dict.fromkeys(self._needed_anyway([key for key in due if key not in full]))
        for key in refused:
            if key not in full:
                reason = f'only the type is bound, of many instances; add Instantiate("{key}")'
                self._context.omit(tags[key], "(members)", key, "template", reason)
        bare = [key for key in due if key not in full and key not in self.contents]
        defined = self.bodies.definitions({k: tags[k] for k in bare if self._is_undecided(k)})
        for key in due:
            del self._pending[key]
            cursor = tags[key]
            self._want_parent(cursor)
            if cursor.kind == Kind.ENUM:
                self.enums[key] = import_enum(self._context, cursor, self._is_own(key))
            elif key not in full and key not in self.contents:
                record = import_bare(self._context, defined.get(key, cursor), self._is_own(key))
                self.contents[key] = Contents(record)
        self.bodies.explore(tags[key] for key in full)
        return list(filter(None, map(self._import, full)))

    def _is_undecided(self, key: str) -> bool:
        """Whether only the compiler can tell if it is complete: a specialization may define it."""
        cursor = self._context.types.tags[key]
        if cursor.kind == Kind.ENUM or not self._is_instance(key):
            return False
        return not (cursor.definition() or pattern_of(cursor))

    def _too_many(self, keys: Iterable[str], are_named: bool) -> list[str]:
        """The instances that exceed the budget. Those of one template stand or fall together."""
        context, tags = self._context, self._context.types.tags
        families: dict[str, list[str]] = defaultdict(list)
        for key in keys:
            if key not in self.with_members and self._is_instance(key):
                tag = context.names.tag(tags[key])
                families[join(tag.parent, tag.name)].append(key)
        self.bodies.explore(tags[family[0]] for family in families.values())
        costs = {
            name: len(family) * (1 + sum(1 for _ in self.bodies.all_members(tags[family[0]])))
            for name, family in families.items()
        }
        # So many mean a library of templates, whose user picks the few that are wanted.
        ceiling = SMALL if sum(costs.values()) > self._budget else self._budget
        refused = []
        for name in sorted(costs, key=costs.__getitem__):
            is_large = costs[name] > 2 * LARGE * len(families[name])
            if costs[name] <= min(ceiling, self._budget) and (are_named or not is_large):
                self._budget -= costs[name]
            else:
                refused += families[name]
        return refused

    def _needed_anyway(self, keys: list[str]) -> Iterator[str]:
        """A caller has to make or read what a signature names, wherever that is declared.

        Not a class of the standard library, one that a rule converts, or a huge instance.
        """
        context, tags = self._context, self._context.types.tags
        keys = [
            key
            for key in keys
            if key in self._in_signatures
            and key not in self.with_members
            and tags[key].kind != Kind.ENUM
            and not is_standard(key)
            and (self._is_instance(key) or tags[key].definition())
            and not self._is_left_to_host(key)
            and not context.types.has_rule(tags[key])
        ]
        self.bodies.explore(tags[key] for key in keys)
        costs = {key: sum(1 for _ in self.bodies.all_members(tags[key])) for key in keys}
        for key in sorted(keys, key=costs.__getitem__):
            is_huge = costs[key] > 2 * LARGE and self._is_instance(key)
            if costs[key] <= self._signed_budget and not is_huge:
                self._signed_budget -= costs[key]
                self._outermost.add(key)
                context.omissions.pop((key, "(members)", context.files.locate(tags[key])), None)
                yield key

    def _is_left_to_host(self, key: str) -> bool:
        """An extension binds the members of no instance but the one that it is for."""
        if self._host is None or key in self._bases:
            return False
        if key in self._host.known and key not in self._host.pending:
            return True
        is_wanted = self._distance[key] == ASKED or self._is_read_by_rule(key)
        return self._is_instance(key) and not is_standard(key) and not is_wanted

    def _is_read_by_rule(self, key: str) -> bool:
        return not is_standard(key) and self._needs_fields(self._context.types.tags[key])

    def _is_instance(self, key: str) -> bool:
        return self._context.is_cpp and is_instantiated(self._context.types.tags[key])

    def _want_parent(self, cursor: Cursor) -> None:
        if self._context.is_cpp and (scope := enclosing(cursor)).kind in RECORDS:
            self._want(self._context.types.register(scope), BARE)

    def _is_own(self, key: str) -> bool:
        cursor = self._context.types.tags[key]
        if key in self._own:
            return True
        return not self._is_instance(key) and self._context.files.of(cursor).own

    def _gets_members(self, key: str) -> bool:
        context, distance = self._context, self._distance[key]
        cursor = context.types.tags[key]
        if self._is_left_to_host(key):
            return False
        if not self._is_instance(key):
            if not context.is_cpp or key in self._bases or self._is_own(key):
                return True
            is_c_struct = cursor.type().is_plain_data() and not is_standard(key)
            return is_c_struct and not any(child.kind in METHODS for child in cursor.children())
        if distance == ASKED or self._is_read_by_rule(key):
            return True
        if is_standard(key):
            return distance <= USED and cursor.name() in _STANDARD_CLASSES
        if distance >= BARE:
            return False
        source = pattern_of(cursor) or cursor
        return distance == NAMED or context.files.of(source).own or self._in_asked(cursor)

    def _in_asked(self, cursor: Cursor) -> bool:
        scope = enclosing(cursor)
        return scope.kind in RECORDS and self._context.names.tag(scope).key in self.with_members

    def _import(self, key: str) -> Contents | None:
        context = self._context
        is_new = key not in self.with_members
        if is_new:
            self.with_members.add(key)
            wanted = self.method_filters.get(key)
            self.contents[key] = import_record(context, self.bodies, key, self._is_own(key), wanted)
            if self._host:
                self._leave_for_later(self.contents[key], self._host)
        contents = self.contents[key]
        record = contents.record
        self.enums.update((enum.key, enum) for enum in contents.constants)
        for base in contents.bases:
            base_key = context.types.register(base)
            if key in self._outermost:
                if base_key not in self.with_members and not self._is_own(base_key):
                    self._outermost.add(base_key)
            elif base_key in self._outermost:
                self._outermost.remove(base_key)
                self._pending[base_key] = None
            if base_key not in self._bases:
                self._bases.add(base_key)
                self._distance.setdefault(base_key, USED)
                self._pending[base_key] = None
        for ancestor in self.bodies.ancestry(key) if self._host else ():
            if self._can_be_base(ancestor) and ancestor in context.types.tags:
                self._want(ancestor, BARE)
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
        for type in (*(f.type for f in record.fields), *(v.type for v in record.variables)):
            self.use(type, onward)
            if onward <= USED:
                self._note_signature(type)
        for method in record.methods:
            is_far = method.access != "public" or _builds_expression(method, key)
            self.use(method.type, BARE if is_far else onward)
        for alias in contents.aliases if record.own and not self._is_instance(key) else ():
            self.use(alias.type)
        return contents if is_new else None

    def _leave_for_later(self, contents: Contents, host: Host) -> None:
        """Each new instance takes the compiler long, and a class may mention hundreds."""
        record, now = contents.record, []
        # Overloads stay together, or a call would take a bound one that fits it less well.
        staying = {
            method.name
            for method in record.methods
            if method.access == "public"
            and not (can_wait(method) and self.brings_instance(method, record.key, host))
        }
        for method in record.methods:
            stays = method.virtual or (method.access == "public" and method.name in staying)
            if not self.brings_instance(method, record.key, host):
                now.append(method)
            elif stays:
                now.append(method)
                # Only C++ knows what derives from that instance, or can be assigned to it.
                offer_method(self._context, method)
            else:
                del contents.methods[method.identity]
                offer_instead(self._context, method, "it is made when it is used")
        contents.record = replace(record, methods=tuple(now))

    def brings_instance(self, function: Function, owner: str, host: Host) -> bool:
        keys = (key for key in tag_keys(function.type) if key != owner and key not in host.known)
        return any(self._is_instance(key) and key not in self.with_members for key in keys)

    def onward(self, key: str) -> int:
        """The distance of the types that this record's members use."""
        is_standard_instance = is_standard(key) and self._is_instance(key)
        if self.is_large(key) or is_standard_instance or key in self._outermost:
            return BARE
        if not self._is_instance(key):
            return USED
        return min(max(self._distance[key], USED) + 1, BARE)

    def is_large(self, key: str) -> bool:
        """Whether a record has a great many methods that come from templates."""
        if key not in self._large:
            methods = self.contents[key].methods.values()
            self._large[key] = len(methods) > LARGE and sum(map(is_instantiated, methods)) > LARGE
        return self._large[key]

    def sweep(self, used: Iterable[Type], named: Iterable[Type]) -> None:
        """Forget the distant records that nothing mentions any more.

        The types in `used` stay, and so do those in `named`, which only typedefs give.
        """
        types = list(used)
        kept = {enum.parent for enum in self.enums.values()}
        for record in (contents.record for contents in self.contents.values()):
            kept.add(record.parent)
            types += [member.type for member in record.fields]
            types += [member.type for member in record.variables]
            types += [member.type for member in record.methods]
            types += filter(None, [record.element])
        kept.update(key for type in types for key in tag_keys(type))
        self._unused = self.contents.keys() - kept - self.with_members
        for key in self._unused.difference(*map(tag_keys, named)):
            if self._distance[key] == BARE:
                del self.contents[key], self._distance[key]

    def records(self) -> dict[str, Record]:
        """In the order in which they were met, with their bases."""
        found = {}
        for key in self._distance:
            if contents := self.contents.get(key):
                bases = tuple(dict.fromkeys(self._nearest_bases(key, False)))
                found[key] = replace(contents.record, bases=bases, own=self._is_own(key))
        # Python cannot change a class that another derives from.
        fixed = self.with_members.union(b.key for each in found.values() for b in each.bases)
        for key in found.keys() - fixed:
            if self._is_instance(key) and found[key].complete and not is_standard(key):
                has_rule = self._context.types.has_rule(self._context.types.tags[key])
                is_unused = key in self._unused and not has_rule
                found[key] = replace(found[key], pending=True, unused=is_unused)
        return found

    def _nearest_bases(self, key: str, virtual: bool) -> Iterator[Base]:
        for base, is_virtual in self._direct_bases(key):
            base_key = self._context.types.register(base)
            if base_key in self.contents and self._can_be_base(base_key):
                yield Base(base_key, virtual or is_virtual)
            else:
                yield from self._nearest_bases(base_key, virtual or is_virtual)

    def _can_be_base(self, key: str) -> bool:
        """In an extension, a base without members might get them after its heir is made."""
        if self._host is None or key in self.with_members:
            return True
        return key in self._host.known and key not in self._host.pending

    def _direct_bases(self, key: str) -> Iterable[tuple[Cursor, bool]]:
        if body := self.bodies.get(key):
            return body.bases
        return [
            (child.type().canonical().declaration(), child.has("isVirtualBase"))
            for child in self._context.types.tags[key].children()
            if child.kind == Kind.BASE and child.access() == "public"
        ]

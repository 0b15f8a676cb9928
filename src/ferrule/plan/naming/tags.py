"""Names records and enums, before anything refers to them."""

from collections import defaultdict
from dataclasses import replace

from ... import model
from ...model import Alias, Enum, Record, Tagged
from ...rules import Rename
from ..abi import Is
from ..bindings import Attribute, ClassPlan, EnumPlan
from ..context import Context
from ..lineage import find_inherited, tag_word
from ..stubs.annotations import Name, own
from .lookup import tag_key
from .names import enumerator_names, instance_name, python_name, symbol


class TagNamer:
    """C keeps tags apart from other names and Python cannot, so a tag gives way."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._done: set[str] = set()
        self._ordinary: dict[str, set[str]] = defaultdict(set)
        api = context.api
        members = (
            each for record in api.records.values() for each in (*record.methods, *record.fields)
        )
        enumerators = [
            (enum.parent, each.name)
            for enum in api.enums.values()
            for each in enum.enumerators
            if not enum.scoped
        ]
        declarations = (*api.functions, *api.variables, *api.macros, *api.synonyms, *members)
        for parent, name in [*((each.parent, each.name) for each in declarations), *enumerators]:
            self._ordinary[parent].add(python_name(name))

    def name_all(self) -> None:
        api = self._context.api
        everything: list[Tagged] = [*api.records.values(), *api.enums.values()]
        for tagged in sorted(everything, key=lambda each: not each.own):
            self._name(tagged)

    def add_aliases(self) -> None:
        """Typedefs and tags that are not the type's main name. Anything else has precedence."""
        context = self._context
        for alias in context.api.aliases:
            if (key := tag_key(alias.type)) and self._has_scope(alias.parent):
                self._offer(alias.parent, python_name(alias.name), key)
        for tagged in [*context.api.records.values(), *context.api.enums.values()]:
            is_instance = isinstance(tagged, Record) and tagged.template_arguments
            if tagged.name and not is_instance and self._has_scope(tagged.parent):
                self._offer(tagged.parent, self._tag_name(tagged), tagged.key)
            if isinstance(tagged, Record) and (name := self._requested_name(tagged)):
                self._offer("", name, tagged.key)

    def _has_scope(self, key: str) -> bool:
        return not self._context.is_homeless(key)

    def _offer(self, scope: str, name: str, key: str) -> None:
        context = self._context
        if context.rules.find(Rename, context.lookup.exclusive_names(_tagged(context, key))):
            return
        if key in context.classes:
            context.scopes.offer(scope, name, Attribute(kind=Is.CLASS, entry=context.classes[key]))
        elif key in context.enums:
            context.scopes.offer(scope, name, Attribute(kind=Is.ENUM, entry=context.enums[key]))

    def _name(self, tagged: Tagged) -> None:
        context = self._context
        if tagged.key in self._done or (isinstance(tagged, Enum) and not tagged.name):
            return
        self._done.add(tagged.key)
        holder = tagged.unnamed_in[0] if isinstance(tagged, Record) and tagged.unnamed_in else ""
        for key in {tagged.parent, holder} & context.api.records.keys():
            self._name(context.api.records[key])
        kind = "enum" if isinstance(tagged, Enum) else "type"
        if context.is_left_out(kind, tagged):
            return
        parent, name = self._place(tagged)
        scope = context.scopes.of(parent)
        is_renamed = context.rules.find(Rename, context.lookup.exclusive_names(tagged))
        while name in scope.attributes or (name in self._ordinary[parent] and not is_renamed):
            name += "_"
        if isinstance(tagged, Enum):
            entry = context.enums[tagged.key] = self._enum(tagged, scope.qualify(name))
            context.scopes.offer(parent, name, Attribute(kind=Is.ENUM, entry=entry))
        elif isinstance(tagged, Record):
            plan = context.classes[tagged.key] = self._class(tagged, scope.qualify(name))
            context.scopes.offer(parent, name, Attribute(kind=Is.CLASS, entry=plan))

    def _place(self, tagged: Tagged) -> tuple[str, str]:
        """The scope and the main name of a type."""
        context = self._context
        parent = tagged.parent if self._has_scope(tagged.parent) else ""
        if renames := context.rules.take(Rename, context.lookup.exclusive_names(tagged)):
            return parent, renames[0].name
        if isinstance(tagged, Record) and (requested := self._requested_name(tagged)):
            return parent, requested
        is_instance = isinstance(tagged, Record) and bool(tagged.template_arguments)
        if is_instance or not context.is_cpp:
            for alias in self._naming_aliases(tagged):
                return alias.parent, python_name(alias.name)
        if isinstance(tagged, Record) and is_instance:
            return parent, instance_name(tagged.name, tagged.template_arguments)
        if isinstance(tagged, Record) and not tagged.name:
            holder, member = tagged.unnamed_in or ("", "unnamed")
            owner = context.classes.get(holder)
            outer = owner.qualname.rpartition(".")[2] if owner else tagged.tag
            return parent, f"{outer}_{member}"
        return parent, self._tag_name(tagged)

    def _naming_aliases(self, tagged: Tagged) -> list[Alias]:
        """People know a C struct by its typedef, and a template instance by its own."""
        records = self._context.api.records
        wanted = (tagged.name, tagged.requested_as if isinstance(tagged, Record) else None)
        aliases = [
            alias
            for alias in self._context.lookup.aliases.get(tagged.key, ())
            if isinstance(alias.type, model.RecordType | model.EnumType)
            and not alias.type.const
            and alias.parent not in records
            and python_name(alias.name) not in self._ordinary[alias.parent]
        ]
        return sorted(
            aliases, key=lambda a: (a.qualified_name not in wanted, a.name.startswith("_"))
        )

    def _requested_name(self, record: Record) -> str | None:
        return self._context.instance_names.get(record.requested_as or "")

    def _tag_name(self, tagged: Tagged) -> str:
        name = python_name(tagged.name)
        taken = self._context.scopes.of(tagged.parent if self._has_scope(tagged.parent) else "")
        entry = taken.attributes[name].entry if name in taken.attributes else None
        is_free = entry is None or getattr(entry, "key", None) == tagged.key
        if is_free and name not in self._ordinary[tagged.parent]:
            return name
        return f"{tag_word(tagged)}_{tagged.name}"

    def _class(self, record: Record, qualname: str) -> ClassPlan:
        parent_key, annotation = self._origin(record, qualname)
        return ClassPlan(
            symbol=symbol("class", record.key),
            qualname=qualname,
            key=record.key,
            annotation=annotation,
            doc=record.doc,
            parent_key=parent_key,
        )

    def _enum(self, enum: Enum, qualname: str) -> EnumPlan:
        parent_key, annotation = self._origin(enum, qualname)
        names = enumerator_names([self._member_name(enum, each) for each in enum.enumerators])
        return EnumPlan(
            symbol=symbol("enum", enum.key),
            qualname=qualname,
            key=enum.key,
            doc=enum.doc,
            annotation=annotation,
            scoped=enum.scoped,
            signed=enum.underlying.signed,
            members=tuple(zip(names, (each.value for each in enum.enumerators), strict=True)),
            parent_key=parent_key,
        )

    def _member_name(self, enum: Enum, enumerator: model.Enumerator) -> str:
        placed = replace(enumerator, parent=enum.key if enum.scoped else enum.parent)
        renames = self._context.rules.take(Rename, self._context.lookup.names(placed))
        return renames[0].name if renames else enumerator.name

    def _origin(self, tagged: Tagged, qualname: str) -> tuple[str | None, Name]:
        return find_inherited(self._context.parents, tagged) or (None, own(qualname))


def _tagged(context: Context, key: str) -> Tagged:
    return context.api.records.get(key) or context.api.enums[key]

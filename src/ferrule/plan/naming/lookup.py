"""The names by which a rule may refer to a declaration or a type."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from ... import model
from ...model import Api, Declaration, Function, Record, Tagged, Type
from ...model.spelling import unqualified


def tag_key(type: Type) -> str | None:
    """The record or enum that a type is, or the record that it points to."""
    match type:
        case model.RecordType(key) | model.EnumType(key):
            return key
        case model.Pointer(model.RecordType(key)) | model.Reference(model.RecordType(key)):
            return key
        case model.Array(model.RecordType(key), 1):  # C's way to pass a struct by reference
            return key
    return None


def is_conversion(method: Function) -> bool:
    """Whether its result may be passed in place of its object."""
    converts = (method.kind == "conversion" and not method.explicit) or method.name == "operator->"
    return converts and method.access == "public" and not method.deleted


def same_slot(first: Function, second: Function) -> bool:
    """Whether one method would override the other."""

    def identity(method: Function) -> tuple[object, ...]:
        types = (unqualified(each.type) for each in method.type.parameters)
        return method.const, method.ref_qualifier, *types

    return first.name == second.name and identity(first) == identity(second)


class Lookup:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._inline = {each.qualified_name: each for each in api.namespaces if each.inline}
        self._scopes: dict[str, tuple[str, ...]] = {"": ("",)}
        self._synonyms: dict[str, list[str]] = defaultdict(list)
        self._ancestries: dict[str, list[Record]] = {}
        self.aliases: dict[str, list[model.Alias]] = defaultdict(list)
        for alias in api.aliases:
            if key := tag_key(alias.type):
                self.aliases[key].append(alias)
        for synonym in api.synonyms:
            self._synonyms[synonym.target].append(synonym.qualified_name)

    @cached_property
    def functions(self) -> dict[str, tuple[model.Function, ...]]:
        """Every function and method, by each of its names."""
        found: dict[str, tuple[model.Function, ...]] = {}
        methods = (method for record in self._api.records.values() for method in record.methods)
        for function in (*self._api.functions, *methods, *self.entries):
            for name in self.names(function):
                found[name] = (*found.get(name, ()), function)
        return found

    @cached_property
    def convertible_to(self) -> dict[str, list[Function]]:
        """The conversions that give each class."""
        found = defaultdict(list)
        for record in self._api.records.values():
            for method in filter(is_conversion, record.methods):
                found[tag_key(method.type.result) or ""].append(method)
        return dict(found)

    @cached_property
    def entries(self) -> list[Function]:
        """Every field that points to a function, as that function."""
        return [
            Function(
                kind="entry",
                name=field.name,
                parent=record.key,
                location=field.location,
                doc=field.doc,
                type=replace(called, aliases=field.type.aliases + called.aliases),
            )
            for record in self._api.records.values()
            for field in record.fields
            if isinstance(field.type, model.Pointer)
            and isinstance(called := field.type.target, model.FunctionType)
        ]

    def names(self, declaration: Declaration) -> tuple[str, ...]:
        """With and without inline namespaces, and through any typedef or synonym."""
        if isinstance(declaration, Tagged):
            return self._scope_names(declaration.key)
        found = self._qualified(declaration.parent, declaration.name)
        if isinstance(declaration, model.Function) and declaration.template_arguments:
            found += [name + declaration.template_arguments for name in found]
            found += filter(None, [declaration.requested_as])
        return tuple(dict.fromkeys(found + self._synonyms.get(declaration.qualified_name, [])))

    def exclusive_names(self, declaration: Declaration) -> tuple[str, ...]:
        """As `names`, but a tag leaves to a function the name that they share."""
        names = self.names(declaration)
        if isinstance(declaration, Tagged):
            return tuple(name for name in names if name not in self.functions)
        return names

    def contract_names(self, function: Function) -> tuple[str, ...]:
        """Its own and those of what it overrides, since a caller may reach it through either."""
        if "{name}(" not in function.usage:
            return ()  # To its user a macro without parameters is a value, and no rule's function.
        functions = (function, *self.overridden(function))
        return tuple(dict.fromkeys(name for each in functions for name in self.names(each)))

    def parameter_lists(self, function: Function) -> list[list[str]]:
        """Its parameters' names, and then those that it has in the methods it overrides."""
        functions = (function, *self.overridden(function))
        return [[parameter.name for parameter in each.type.parameters] for each in functions]

    def ancestry(self, key: str) -> list[Record]:
        """A class and its bases, each before any base of its own."""
        if key not in self._ancestries:
            record = self._api.records[key]
            bases = [each for base in record.bases for each in self.ancestry(base.key)]
            last_places = {each.key: each for each in reversed([record, *bases])}
            self._ancestries[key] = list(last_places.values())[::-1]
        return self._ancestries[key]

    def overridden(self, function: Function) -> list[Function]:
        if not function.virtual:
            return []
        inherited = (each for base in self.ancestry(function.parent)[1:] for each in base.methods)
        return [each for each in inherited if each.virtual and same_slot(each, function)]

    def type_names(self, type: Type) -> tuple[str, ...]:
        """The names of a type, or of what it points to."""
        found = list(type.aliases)
        if isinstance(type, model.Pointer | model.Reference):
            found += type.target.aliases
            if isinstance(type.target, model.Integer | model.Floating):
                found.append(type.target.spelling)
            elif isinstance(type.target, model.Void):
                found.append("void")
        if key := tag_key(type):
            found += self._scope_names(key)
        return tuple(dict.fromkeys(found))

    def _qualified(self, parent: str, name: str) -> list[str]:
        return [f"{scope}::{name}" if scope else name for scope in self._scope_names(parent)]

    def _scope_names(self, key: str) -> tuple[str, ...]:
        if key not in self._scopes:
            # A class may hold a typedef of itself, which must not send the search in a circle.
            self._scopes[key] = (key,)
            self._scopes[key] = tuple(dict.fromkeys([key, *self._other_names(key)]))
        return self._scopes[key]

    def _other_names(self, key: str) -> list[str]:
        if key in self._inline:
            return list(self._scope_names(self._inline[key].parent))
        tagged = self._api.records.get(key) or self._api.enums.get(key)
        if tagged is None:
            parent, _, name = key.rpartition("::")
            return self._qualified(parent, name)
        found = self._qualified(tagged.parent, tagged.name) if tagged.name else []
        if isinstance(tagged, model.Record):
            found += [name + tagged.template_arguments for name in found]
            found += filter(None, [tagged.requested_as])
        return found + [alias.qualified_name for alias in self.aliases.get(key, ())]

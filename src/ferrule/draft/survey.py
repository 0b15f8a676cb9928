"""The declarations that a drafted rule may name, in one shape, and the draft's result."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from .. import model
from ..model import Api, Function, Type
from ..model.spelling import Speller, unqualified
from ..model.words import words
from ..plan.naming.lookup import Lookup
from ..plan.planner import make_plan
from ..rules import Names, Param, Rule
from .grammar import is_plural
from .remarks import Remark, Remarks

_VOID = model.Void()


@dataclass(frozen=True)
class Suggestion:
    """Rules that stand or fall together."""

    topic: Literal["findings", "errors", "ownership", "methods", "function", "callback", "struct"]
    subject: str
    """The type or the prototype that they are about."""
    rules: tuple[Rule, ...]
    reason: str
    confident: bool


@dataclass(frozen=True)
class Slot:
    """A parameter or a field."""

    index: int
    name: str
    type: Type
    remark: Remark = field(default=Remark(), compare=False)

    @property
    def param(self) -> Param:
        return self.name or self.index

    @property
    def label(self) -> str:
        return f"`{self.name}`" if self.name else f"parameter {self.index}"

    @property
    def target(self) -> Type | None:
        """What it points to, or is an array of."""
        if isinstance(self.type, model.Array):
            return self.type.element
        return self.type.target if isinstance(self.type, model.Pointer | model.Reference) else None

    @property
    def is_writable(self) -> bool:
        return self.target is not None and not self.target.const

    @property
    def likeness(self) -> tuple[object, Type]:
        """A library uses one name and one type for one purpose."""
        target = self.target or self.type
        if isinstance(target, model.Pointer):
            target = model.Pointer(unqualified(target.target))
        return self.name or object(), unqualified(target)

    @property
    def seems_array(self) -> bool:
        return self.remark.is_bracketed or is_plural(self.name)


@dataclass(frozen=True, eq=False)
class Site:
    """A function, a callback type or a struct."""

    kind: Literal["function", "callback", "struct"]
    name: str
    text: str
    slots: tuple[Slot, ...]
    result: Type = _VOID
    doc: str = ""
    attributes: tuple[str, ...] = ()
    source_line: str = ""

    @property
    def short_name(self) -> str:
        return self.name.rpartition("::")[2]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words(self.short_name))

    @cached_property
    def own_words(self) -> frozenset[str]:
        """Without those of its object's type: `list_get_int` is not about several things."""
        types = [self.result, *(slot.type for slot in self.slots[:1])]
        objects = [each.target for each in types if isinstance(each, model.Pointer)]
        names = [name for each in objects for name in (*each.aliases, getattr(each, "key", ""))]
        return self.words.difference(*map(words, names))

    def arguments_of(self, attribute: str) -> Iterator[list[str]]:
        for each in self.attributes:
            if found := re.fullmatch(rf"{attribute}\((.*)\)", each):
                yield [argument.strip() for argument in found[1].split(",")]

    def accesses(self) -> Iterator[tuple[str, Slot, Slot | None]]:
        """The mode, the pointer and any count of each `access` attribute."""
        for mode, *numbers in self.arguments_of("access"):
            if numbers and all(n.isdecimal() and 0 < int(n) <= len(self.slots) for n in numbers):
                pointer, *count = (self.slots[int(number) - 1] for number in numbers)
                yield mode.strip("_"), pointer, next(iter(count), None)


def names_of(names: Iterable[str]) -> Names:
    listed = tuple(names)
    return listed[0] if len(listed) == 1 else listed


def is_bytes(type: Type | None) -> bool:
    return isinstance(type, model.Void) or (isinstance(type, model.Integer) and type.size == 1)


class Survey:
    """A rule that names something unbound fails the build, so only what binds is listed."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.lookup = Lookup(api)
        self.spell = Speller(api)
        self._remarks = Remarks()
        outcomes = make_plan(api, name="draft").outcomes
        self._bound = {
            (each.name.rpartition("::")[2], each.location) for each in outcomes if not each.reason
        }
        methods = [method for record in api.records.values() for method in record.methods]
        declared = [*api.functions, *methods]
        # A rule applies to every overload of a name, and the evidence is about just one.
        uses = Counter(each.qualified_name for each in declared)
        usable = [
            each
            for each in declared
            if uses[each.qualified_name] == 1
            and each.kind not in ("constructor", "conversion")
            and re.fullmatch(r"[\w:]+", each.qualified_name)
            and (each.name, each.location) in self._bound
        ]
        self.functions = [self._function(each) for each in usable]
        self.by_name = {site.name: site for site in self.functions}
        counts = Counter(word for site in self.functions for word in site.words)
        most = max(4, len(self.functions) * 2 // 3)
        self.common_words = frozenset(word for word, count in counts.items() if count > most)
        self.methods = {self._name(each) for each in usable if each.kind == "method"}
        self.extents = {
            (self._name(each), index)
            for each in usable
            for index, parameter in enumerate(each.type.parameters)
            if parameter.extent
        }
        slots = [(site, slot) for site in self.functions for slot in site.slots if slot.target]
        self.arrays = {
            slot.likeness
            for _, slot in slots
            if not isinstance(slot.target, model.RecordType)
            and (slot.remark.is_bracketed or not slot.is_writable)
        }
        """The likenesses of parameters that some function takes as an array."""
        self.updated = {
            slot.likeness
            for site, slot in slots
            if slot.remark.direction == "inout"
            or (isinstance(slot.target, model.Pointer) and "set" in site.own_words)
        }
        """And of those that some function reads before it writes them."""
        self.read_types = {slot.likeness[1] for _, slot in slots if not slot.is_writable}
        self.callbacks = list({site.name: site for site in self._callbacks()}.values())
        self.records = list(self._records())

    def _name(self, function: Function) -> str:
        return _most_public(self.lookup.names(function)) or function.qualified_name

    def _function(self, function: Function) -> Site:
        name = self._name(function)
        return Site(
            "function",
            name,
            self.spell.prose(function.type.result, name) + self._parameter_list(function.type),
            _slots(function.type, self._remarks.of(function)),
            function.type.result,
            " ".join(function.doc.split()),
            # A method's attributes count `this` as a parameter.
            () if function.kind == "method" else function.attributes,
            self._remarks.source_line(function),
        )

    def _parameter_list(self, type: model.FunctionType) -> str:
        listed = [self.spell.prose(each.type, each.name) for each in type.parameters]
        return f"({', '.join(listed + ['...'] * type.variadic)})"

    def _callbacks(self) -> Iterator[Site]:
        docs = {alias.qualified_name: " ".join(alias.doc.split()) for alias in self.api.aliases}
        for slot in (slot for site in self.functions for slot in site.slots):
            if isinstance(type := slot.target, model.FunctionType) and not type.variadic:
                for name in (*slot.type.aliases, *type.aliases)[:1]:
                    text = name + self._parameter_list(type)
                    yield Site("callback", name, text, _slots(type), doc=docs.get(name, ""))

    def _records(self) -> Iterator[Site]:
        for record in self.api.records.values():
            fields = [
                Slot(index, field.name, field.type)
                for index, field in enumerate(record.fields)
                if (field.name, field.location) in self._bound and not field.overlaps
            ]
            name = self.record_name(record)
            if record.own and fields and name:
                yield Site("struct", name, f"{record.tag} {name}", tuple(fields))

    def record_name(self, record: model.Record) -> str | None:
        """The name that the library's users know it by, which is a typedef if it has one."""
        aliases = self.lookup.aliases.get(record.key, [])
        direct = [each for each in aliases if isinstance(each.type, model.RecordType)]
        names = [each.qualified_name for each in (*direct, *aliases)]
        names += self.lookup.names(record)
        return _most_public(names)


def _most_public(names: Iterable[str]) -> str | None:
    plain = (name for name in names if re.fullmatch(r"[\w:]+", name))
    return min(plain, key=lambda name: name.startswith("_"), default=None)


def _slots(type: model.FunctionType, remarks: Sequence[Remark] = ()) -> tuple[Slot, ...]:
    return tuple(
        Slot(index, each.name, each.type, remarks[index] if remarks else Remark())
        for index, each in enumerate(type.parameters)
    )

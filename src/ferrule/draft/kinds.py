"""Sorts a library's functions by the types of object that they take and give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .. import model
from ..model.words import words
from .lifecycle import Destroyer, Maker, as_destroyer, as_maker, is_retainer
from .survey import Site, Slot, Survey

_PLAIN_INTEGER = re.compile(r"(?i)int(\d|max|ptr)|^\w?u?(int|long|short|char)$|size|bool|off|time")


@dataclass(eq=False)
class Kind:
    """A type of object, and the functions that touch it."""

    name: str
    record: model.Record | None
    is_integer: bool = False
    is_status: bool = False
    takers: list[tuple[Site, Slot]] = field(default_factory=list)
    clearers: list[Site] = field(default_factory=list)
    """They take just the address of a pointer to it."""
    givers: list[tuple[Site, Slot | None]] = field(default_factory=list)
    """Each with the parameter through which it gives one, if that is not its result."""


class Kinds:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.by_name: dict[str, Kind] = {}
        for site in survey.functions:
            self._index(site)

    def of(self, type: model.Type | None) -> Kind | None:
        record, names = None, list[str | None]()
        match type:
            case model.Pointer(model.RecordType(key)):
                record = self.survey.api.records[key]
                names = [self.survey.record_name(record)]
            case model.Pointer(model.Void() as target):
                names = [*target.aliases, *type.aliases]
            case model.Integer():
                names = [each for each in type.aliases[:1] if not _PLAIN_INTEGER.search(each)]
        if not (name := next(iter(names), None)):
            return None
        return self.by_name.setdefault(name, Kind(name, record, isinstance(type, model.Integer)))

    def is_status(self, slot: Slot) -> bool:
        kind = self.of(slot.type)
        return kind is not None and kind.is_status

    def nouns(self, kind: Kind) -> frozenset[str]:
        return self.survey.common_words.union(words(kind.name))

    def sole_takers(self, kind: Kind) -> list[Site]:
        """The functions that a `Handle` could name as `destroy`."""
        sites = [
            site
            for site, slot in kind.takers
            if slot.index == 0 and all(map(self.is_status, site.slots[1:]))
        ]
        return [site for site in (*sites, *kind.clearers) if site.name not in self.survey.methods]

    def destroyers(self, kind: Kind) -> list[Destroyer]:
        found = (as_destroyer(site, self.nouns(kind)) for site in self.sole_takers(kind))
        return [each for each in found if each]

    def makers(self, kind: Kind, is_counted: bool = False) -> Iterator[Maker]:
        enders, seen = self.sole_takers(kind), set()
        for site, filled in kind.givers:
            others = (slot for slot in site.slots if slot != filled)
            alike = [slot for slot in others if kind in (self.of(slot.type), self.of(slot.target))]
            maker = as_maker(site, filled, alike, self.nouns(kind), enders, is_counted)
            if maker and site.name not in seen:
                seen.add(site.name)
                yield maker

    def retainer(self, kind: Kind) -> Site | None:
        """The function that adds a reference to an object of this kind."""
        own = "".join(words(kind.name))
        fitting = (
            site
            for site, slot in kind.takers
            if slot.is_writable and is_retainer(site, own) and site.name not in self.survey.methods
        )
        return next(fitting, None)

    def starts_unowned(self, kind: Kind) -> bool:
        """Whether a new one has a floating reference, which its first holder takes over."""
        record = kind.record
        while record and record.fields:
            first = record.fields[0].type
            if any({"unowned", "floating"}.intersection(words(name)) for name in first.aliases):
                return True
            record = (
                self.survey.api.records[first.key] if isinstance(first, model.RecordType) else None
            )
        return any({"ref", "sink"} <= site.words for site, _ in kind.takers)

    def holds(self, holder: Kind | None, kind: Kind) -> bool:
        fields = holder.record.fields if holder and holder.record else ()
        return any(self.of(each.type) is kind for each in fields)

    def _index(self, site: Site) -> None:
        given = self.of(site.result)
        is_lent = isinstance(site.result, model.Pointer) and site.result.target.const
        if given and not is_lent:
            given.givers.append((site, None))
        for slot in site.slots:
            if kind := self.of(slot.type):
                kind.takers.append((site, slot))
            elif slot.is_writable and (kind := self.of(slot.target)):
                if isinstance(slot.target, model.Pointer) and slot.target.target.const:
                    continue
                if len(site.slots) == 1 and not kind.is_integer:
                    kind.clearers.append(site)
                if kind is not given and not as_destroyer(site, self.nouns(kind)):
                    kind.givers.append((site, slot))

"""Pairs the functions that make an object with the one that frees it.

A wrong `Handle` is a double free and a missing one is a leak, so any doubt makes a comment.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .. import model
from ..model.words import words
from ..rules import Consumes, Handle, Keeps, Out, Rule
from .kinds import Kind, Kinds
from .lifecycle import (
    COUNTING,
    ENDING,
    FREEING,
    Destroyer,
    Maker,
    as_destroyer,
    may_take_over,
    takes_over,
)
from .survey import Site, Slot, Suggestion, names_of

_STATED = "a malloc attribute names the function that frees it"


@dataclass
class Ownership:
    suggestions: list[Suggestion] = field(default_factory=list)
    filled: dict[str, Slot] = field(default_factory=dict)
    """For each function that gives a handle through a parameter, that parameter."""


class _Verdict(NamedTuple):
    destroy: str
    reason: str
    confident: bool


def draft(kinds: Kinds) -> Ownership:
    result = Ownership()
    for kind in list(kinds.by_name.values()):
        if kind.givers:
            _Drafter(kinds, kind, result).run()
    return result


class _Drafter:
    def __init__(self, kinds: Kinds, kind: Kind, result: Ownership) -> None:
        self._kinds, self._kind, self._result = kinds, kind, result
        self._survey = kinds.survey
        self._destroyers = kinds.destroyers(kind)
        self._cleaner, self._cleans_with = self._automatic_cleanup()
        self._retainer = kinds.retainer(kind)
        self._is_counted = bool(self._retainer or COUNTING.intersection(words(self._cleans_with)))
        self._makers = list(kinds.makers(kind, self._is_counted))

    def run(self) -> None:
        groups: dict[tuple[_Verdict, str], list[Maker]] = defaultdict(list)
        for maker in self._makers:
            if verdict := self._judge(maker):
                # One that may only lend stands alone, so that accepting a maker does not accept it.
                groups[verdict, maker.site.name if maker.doubt else ""].append(maker)
        if not groups:
            return
        ordered = sorted(groups.items(), key=lambda item: not item[0][0].confident)
        hazard, is_owned = self._hazard(), False
        for ((destroy, reason, confident), _), group in ordered:
            # What the header states outright outweighs what the names of setters suggest.
            objection = hazard or (self._weak_hazard() if not group[0].ended_by else None)
            objection = None if reason == _STATED else objection
            create = names_of(maker.site.name for maker in group)
            retain = self._retainer.name if self._retainer and self._kind.record else None
            rules: list[Rule] = [Handle(self._kind.name, destroy or (), create, retain=retain)]
            rules += [rule for maker in group for rule in self._companions(maker)]
            if confident and objection:
                reason = f"{reason}, but {objection}"
            elif confident:
                is_owned = True
                self._result.filled |= {m.site.name: m.filled for m in group if m.filled}
            self._suggest(rules, reason, confident and not objection)
        if not self._kind.is_integer:
            used = {each.destroy for each, _ in groups if each.confident or not is_owned}
            self._draft_other_destroyers(used, is_owned)
            self._draft_takers(is_owned)

    def _automatic_cleanup(self) -> tuple[Site | None, str]:
        """The header's function for `__attribute__((cleanup))`, and the one that this calls."""
        for site in self._kind.clearers:
            if "cleanup" in site.words and site.name.endswith(f"_{self._kind.name}"):
                called = re.findall(r"\w+", site.source_line)[-1:]
                return site, "".join(called)
        return None, ""

    def _judge(self, maker: Maker) -> _Verdict | None:
        functions = self._survey.by_name
        for name, *position in maker.site.arguments_of("malloc"):
            stated = functions.get(name.removeprefix("__builtin_"))
            if stated and len(stated.slots) == 1 and position in ([], ["1"]) and not maker.filled:
                return _Verdict(stated.name, _STATED, True)
        if maker.ended_by:
            reason = f"the comment says to free it with {maker.ended_by.name}"
            doubt = maker.doubt or self._contradiction(maker)
            return _Verdict(maker.ended_by.name, doubt or reason, not doubt)
        if self._cleaner:
            called = functions.get(self._cleans_with)
            destroy = called if called and len(called.slots) == 1 else self._cleaner
            reason = "the header declares how to clean one up, and names say what makes it"
            return _Verdict(destroy.name, maker.doubt or reason, not maker.doubt)
        if fitting := self._fitting_destroyers(maker):
            verbs = (*FREEING, *ENDING)
            best = min(
                fitting,
                key=lambda d: (verbs.index(d.verb), -len("".join(d.subject)), len(d.site.name)),
            )
            doubt = maker.doubt or _pairing_doubt(self._kind, maker, best, fitting)
            reason = "names or comments say what makes it and what frees it"
            return _Verdict(best.site.name, doubt or reason, not doubt)
        record = self._kind.record
        if self._survey.api.language == "c++" and maker.verb and record:
            reason = "the name suggests a new object; check that `delete` frees it"
            return _Verdict("", reason, False) if record.complete and record.own else None
        return None

    def _contradiction(self, maker: Maker) -> str | None:
        """Getters of one thing from different objects have one destructor, whatever a slip says."""
        thing = maker.site.short_name.partition("get_")[2]
        alike = [each for each in self._makers if each.site.short_name.endswith(f"get_{thing}")]
        named = [each.ended_by for each in alike if each.ended_by and thing]
        usual = max(named, key=named.count, default=maker.ended_by)
        return f"similar functions name {usual.name}" if usual and usual != maker.ended_by else None

    def _fitting_destroyers(self, maker: Maker) -> list[Destroyer]:
        if not self._kind.is_integer:
            names = self._spelling([maker])
            return [each for each in self._destroyers if each.is_about(names)]
        # One integer type often serves many kinds of object, which only the names tell apart.
        name = maker.site.short_name.lower()
        splits = [
            (each, each.site.short_name.lower().split(each.verb, 1)) for each in self._destroyers
        ]
        return [
            each
            for each, (before, after) in splits
            if maker.verb and name.startswith(before + maker.verb) and after.strip("_") in name
        ]

    def _spelling(self, makers: Sequence[Maker]) -> str:
        names = [self._kind.name, *(maker.site.name for maker in makers)]
        # Other typedefs of one struct may have destructors of their own, so they do not count.
        for maker in makers:
            given = maker.filled.target if maker.filled else maker.site.result
            if isinstance(given, model.Pointer):
                names += (*given.aliases, *given.target.aliases)
        names += [self._kind.record.name] if self._kind.record else []
        return " ".join("".join(words(name)) for name in names)

    def _hazard(self) -> str | None:
        """Why the library may free an object of this kind itself, whoever made it."""
        kinds, kind = self._kinds, self._kind
        if kinds.starts_unowned(kind):
            return "a new one has a floating reference, which its first holder takes over"
        if kinds.holds(kind, kind) and not self._is_counted:
            return "these objects link to each other, so freeing one may free others"
        return None

    def _weak_hazard(self) -> str | None:
        # Whatever holds an object that counts references has, as a rule, one of its own.
        if self._kind.is_status or self._kind.is_integer or self._is_counted:
            return None
        if takers := list(dict.fromkeys(site.name for site, _ in self._possible_takers())):
            listed = ", ".join(takers[:4]) + f" and {len(takers) - 4} more" * (len(takers) > 4)
            return f"{listed} may take one over (add Consumes) or hold on to it (add Keeps)"
        return self._other_end()

    def _possible_takers(self) -> Iterator[tuple[Site, Slot]]:
        for site, slot in self._kind.takers:
            given = self._kinds.of(site.result)
            is_stored = slot.is_writable and self._kinds.holds(given, self._kind)
            is_method = site.name in self._survey.methods
            is_moved = self._is_counted and given is self._kind and slot.is_writable
            is_moved &= not any(each.site is site and not each.doubt for each in self._makers)
            may = is_stored or is_moved or may_take_over(site, slot, is_method, given is self._kind)
            if may and not takes_over(site, slot):
                yield site, slot

    def _other_end(self) -> str | None:
        """A destructor with more parameters cannot be named by `destroy`, and still frees."""
        names, nouns = self._spelling(self._makers), self._kinds.nouns(self._kind)
        for site, slot in self._kind.takers:
            others = [e for e in site.slots if e != slot and not self._kinds.is_status(e)]
            found = as_destroyer(site, nouns) if others and slot.is_writable else None
            # With more parameters, "delete" and "release" are usually about a part of the object.
            if found and found.verb in ("free", "destroy", "close") and found.is_about(names):
                return f"{site.name} may free one too (add Consumes)"
        return None

    def _companions(self, maker: Maker) -> Iterator[Rule]:
        """An owned result pins only what `Keeps` names, and it may well point to its arguments."""
        site = maker.site
        if maker.filled:
            yield Out(site.name, maker.filled.param)
        for slot in site.slots if not self._kind.is_integer else ():
            is_original = maker.copies and self._kinds.of(slot.type) is self._kind
            is_data = isinstance(slot.target, model.RecordType | model.Void | model.Floating)
            is_kept = (is_data or _is_raw_bytes(slot)) and not self._kinds.is_status(slot)
            if is_kept and not is_original and not takes_over(site, slot):
                yield Keeps(site.name, slot.param)

    def _draft_other_destroyers(self, used: set[str], confident: bool) -> None:
        """Calling a second destructor must close the handle, or the first would run as well."""
        verbs = {each.verb for each in self._destroyers if each.site.name in used}.union(FREEING)
        names = self._spelling(self._makers)
        others = [
            each.site.name
            for each in self._destroyers
            if each.site.name not in used
            and each.site not in self._kind.clearers
            and each.verb in verbs
            and (each.is_about(names) or words(each.site.name)[-1].endswith(each.verb))
        ]
        if others:
            reason = "other ways to free it, after which the handle must not be freed again"
            self._suggest([Consumes(names_of(others), 0)], reason, confident)

    def _draft_takers(self, is_owned: bool) -> None:
        stated = [
            Consumes(s.name, slot.param) for s, slot in self._kind.takers if takes_over(s, slot)
        ]
        if stated:
            self._suggest(stated, "the header says that the callee takes it over", True)
        for site, slot in self._possible_takers() if is_owned else ():
            reason = f"needed if {site.name} takes it over; if it only holds on to it, use Keeps"
            self._suggest([Consumes(site.name, slot.param)], reason, False)

    def _suggest(self, rules: Sequence[Rule], reason: str, confident: bool) -> None:
        suggestion = Suggestion("ownership", self._kind.name, tuple(rules), reason, confident)
        self._result.suggestions.append(suggestion)


def _pairing_doubt(
    kind: Kind, maker: Maker, best: Destroyer, fitting: Sequence[Destroyer]
) -> str | None:
    rivals: tuple[str, ...] = FREEING if best.verb in FREEING else ENDING
    if maker.verb == "open":
        rivals = (*rivals, "close")
    if rival := next((d for d in fitting if d.verb != best.verb and d.verb in rivals), None):
        return f"{rival.site.name} may be the function that frees it"
    is_visible = kind.record is not None and kind.record.complete
    takes_pointer = best.site not in kind.clearers
    emptying = ("cleanup", "finalize", "finish", *["close"] * (maker.verb != "open"))
    if is_visible and takes_pointer and best.verb in emptying:
        return f"{best.site.name} may free only what the struct points to"
    is_void = kind.record is None and not kind.is_integer
    if is_void and not best.is_about("".join(words(maker.site.name))):
        return "the type is only a name for void, which unrelated objects may share"
    return None


def _is_raw_bytes(slot: Slot) -> bool:
    """A buffer, as opposed to a C string, which libraries copy."""
    target = slot.target
    is_byte = isinstance(target, model.Integer) and target.size == 1
    return is_byte and (slot.is_writable or bool({"buf", "buffer", "data"} & {*words(slot.name)}))

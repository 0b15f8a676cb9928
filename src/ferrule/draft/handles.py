"""Pairs the functions that make an object with the one that frees it.

A wrong `Handle` is a double free and a missing one is a leak, so any doubt makes a comment.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from .. import model
from ..rules import Consumes, Handle, Keeps, Names, Out, Rule, Status
from .lifecycle import ENDING, FREEING, Destroyer, Maker, as_destroyer, as_maker, may_take_over
from .survey import Site, Slot, Suggestion, Survey
from .words import words

_STATED = "a malloc attribute names the function that frees it"


@dataclass
class Ownership:
    suggestions: list[Suggestion] = field(default_factory=list)
    filled: dict[str, Slot] = field(default_factory=dict)
    """For each function that gives a handle through a parameter, that parameter."""


@dataclass(eq=False)
class _Kind:
    """A type of object, and the functions that touch it."""

    name: str
    record: model.Record | None
    takers: list[tuple[Site, Slot]] = field(default_factory=list)
    givers: list[tuple[Site, Slot | None]] = field(default_factory=list)


def draft(survey: Survey) -> Ownership:
    return _Drafter(survey).run()


class _Drafter:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._functions = {site.name: site for site in survey.functions}
        self._kinds: dict[str, _Kind] = {}
        self._statuses: set[str] = set()
        self._result = Ownership()
        for site in survey.functions:
            self._index(site)

    def run(self) -> Ownership:
        for kind in list(self._kinds.values()):
            self._draft_status(kind)
        for kind in list(self._kinds.values()):
            self._draft_handles(kind)
        order = {name: position for position, name in enumerate(self._kinds)}
        self._result.suggestions.sort(key=lambda each: order[each.subject])
        return self._result

    def _kind(self, type: model.Type | None) -> _Kind | None:
        if not isinstance(type, model.Pointer):
            return None
        record, name = None, None
        if isinstance(type.target, model.RecordType):
            record = self._survey.api.records[type.target.key]
            name = self._survey.record_name(record)
        elif isinstance(type.target, model.Void):
            name = next(iter((*type.target.aliases, *type.aliases)), None)
        return self._kinds.setdefault(name, _Kind(name, record)) if name else None

    def _index(self, site: Site) -> None:
        given = self._kind(site.result)
        if given and isinstance(site.result, model.Pointer) and not site.result.target.const:
            given.givers.append((site, None))
        for slot in site.slots:
            if kind := self._kind(slot.type):
                kind.takers.append((site, slot))
            elif isinstance(inner := slot.target, model.Pointer) and slot.is_writable:
                kind = self._kind(inner)
                if kind and kind is not given and not inner.target.const:
                    kind.givers.append((site, slot))

    def _is_status(self, slot: Slot) -> bool:
        kind = self._kind(slot.type)
        return kind is not None and kind.name in self._statuses

    def _nouns(self, kind: _Kind) -> frozenset[str]:
        return self._survey.common_words.union(words(kind.name))

    def _destroyers(self, kind: _Kind) -> list[Destroyer]:
        sites = (
            site
            for site, slot in kind.takers
            if site.name not in self._survey.methods
            and slot.index == 0
            and all(map(self._is_status, site.slots[1:]))
        )
        return [found for site in sites if (found := as_destroyer(site, self._nouns(kind)))]

    def _makers(self, kind: _Kind) -> Iterator[Maker]:
        seen = set()
        for site, filled in kind.givers:
            others = (slot for slot in site.slots if slot != filled)
            alike = [s for s in others if kind in (self._kind(s.type), self._kind(s.target))]
            if site.name not in seen and (
                maker := as_maker(site, filled, alike, self._nouns(kind))
            ):
                seen.add(site.name)
                yield maker

    def _draft_status(self, kind: _Kind) -> None:
        """Some destructors report through a status, and a `Handle` can name those only with it."""
        if not {"status", "error", "err"}.intersection(words(kind.name)):
            return
        alone = [site for site, _ in kind.takers if len(site.slots) == 1]
        parts = [
            [each.site for each in self._makers(kind) if not (each.doubt or each.site.slots)],
            [each.site for each in self._destroyers(kind) if each.verb in FREEING],
            [s for s in alone if "code" in s.words and not isinstance(s.result, model.Pointer)],
            [s for s in alone if s.words & {"message", "msg"} and _is_text(s.result)],
        ]
        own = [site.name for site, slot in kind.takers if site.slots[1:] and slot.index == 0]
        if not all(parts) or not any(slot.index and slot.is_writable for _, slot in kind.takers):
            return
        create, destroy, code, message = (min((s.name for s in p), key=len) for p in parts)
        own += [site.name for part in parts for site in part]
        exclude = [name for name in own if name not in (create, destroy, code, message)]
        rule = Status(
            kind.name, create=create, destroy=destroy, code=code, message=message, exclude=exclude
        )
        self._statuses.add(kind.name)
        reason = "functions report through it, and it has a code and a message; check that 0 is OK"
        self._suggest(kind, [rule], reason, confident=True)

    def _draft_handles(self, kind: _Kind) -> None:
        destroyers = self._destroyers(kind)
        makers = list(self._makers(kind))
        groups: dict[tuple[str, str, bool], list[Maker]] = defaultdict(list)
        for maker in makers:
            if verdict := self._judge(kind, maker, destroyers):
                groups[verdict].append(maker)
        if not groups:
            return
        is_stated = any(reason == _STATED for _, reason, _ in groups)
        hazard = None if is_stated else self._hazard(kind) or self._other_end(kind, makers)
        ordered = sorted(groups.items(), key=lambda item: not item[0][2])
        for (destroy, reason, confident), group in ordered:
            create = _names(maker.site.name for maker in group)
            rules: list[Rule] = [Handle(kind.name, destroy=destroy or (), create=create)]
            rules += [rule for maker in group for rule in self._companions(maker)]
            if confident and hazard:
                reason = f"{reason}, but {hazard}"
            elif confident:
                self._result.filled |= {m.site.name: m.filled for m in group if m.filled}
            self._suggest(kind, rules, reason, confident and not hazard)
        is_owned = ordered[0][0][2] and not hazard
        used = {destroy for destroy, _, confident in groups if confident or not is_owned}
        self._draft_other_destroyers(kind, destroyers, used, makers, is_owned)

    def _judge(
        self, kind: _Kind, maker: Maker, destroyers: Sequence[Destroyer]
    ) -> tuple[str, str, bool] | None:
        """The function that frees what `maker` gives, the reason, and whether that is safe."""
        for name, *position in maker.site.arguments_of("malloc"):
            stated = self._functions.get(name.removeprefix("__builtin_"))
            if stated and len(stated.slots) == 1 and position in ([], ["1"]) and not maker.filled:
                return stated.name, _STATED, True
        names = self._spelling(kind, [maker])
        fitting = [each for each in destroyers if each.is_about(names)]
        if not fitting:
            if self._survey.api.language == "c++" and maker.verb and _is_deletable(kind.record):
                return "", "the name suggests a new object; check that `delete` frees it", False
            return None
        verbs = (*FREEING, *ENDING)
        best = min(fitting, key=lambda d: (verbs.index(d.verb), -len(d.subject), len(d.site.name)))
        doubt = maker.doubt or _pairing_doubt(kind, maker, best, fitting)
        if doubt:
            return best.site.name, doubt, False
        return best.site.name, "names or comments say what makes it and what frees it", True

    def _spelling(self, kind: _Kind, makers: Sequence[Maker]) -> str:
        names = [kind.name, *(maker.site.name for maker in makers)]
        # Other typedefs of one struct may have destructors of their own, so they do not count.
        for maker in makers:
            given = maker.filled.target if maker.filled else maker.site.result
            if isinstance(given, model.Pointer):
                names += (*given.aliases, *given.target.aliases)
        names += [kind.record.name] if kind.record else []
        return " ".join("".join(words(name)) for name in names)

    def _hazard(self, kind: _Kind) -> str | None:
        """Why the library may free an object of this kind itself, whoever made it."""
        if kind.name in self._statuses:
            return None
        if self._holds(kind, kind):
            return "these objects link to each other, so freeing one may free others"
        methods = self._survey.methods
        takers = [
            site.name
            for site, slot in kind.takers
            if may_take_over(site, slot, site.name in methods, self._kind(site.result) is kind)
            or (slot.is_writable and self._holds(self._kind(site.result), kind))
        ]
        if not takers:
            return None
        first, *others = dict.fromkeys(takers)
        listed = ", ".join([first, *others[:3]]) + f" and {len(others) - 3} more" * (
            len(others) > 3
        )
        return f"{listed} may take one over (add Consumes) or hold on to it (add Keeps)"

    def _other_end(self, kind: _Kind, makers: Sequence[Maker]) -> str | None:
        """A destructor with more parameters cannot be named by `destroy`, and still frees."""
        names = self._spelling(kind, makers)
        for site, slot in kind.takers:
            others = [each for each in site.slots if each != slot and not self._is_status(each)]
            found = as_destroyer(site, self._nouns(kind)) if others and slot.is_writable else None
            # With more parameters, "delete" and "release" are usually about a part of the object.
            if found and found.verb in ("free", "destroy", "close") and found.is_about(names):
                return f"{site.name} may free one too (add Consumes)"
        return None

    def _holds(self, holder: _Kind | None, kind: _Kind) -> bool:
        fields = holder.record.fields if holder and holder.record else ()
        return any(self._kind(each.type) is kind for each in fields)

    def _companions(self, maker: Maker) -> Iterator[Rule]:
        """An owned result pins only what `Keeps` names, and it may well point to its arguments."""
        site = maker.site
        if maker.filled:
            yield Out(site.name, maker.filled.param)
        for slot in site.slots:
            is_original = maker.copies and self._kind(slot.type) is self._kind(site.result)
            is_data = isinstance(slot.target, model.RecordType | model.Void)
            is_data |= isinstance(slot.target, model.Floating) or _is_raw_bytes(slot)
            if is_data and not is_original and not self._is_status(slot):
                yield Keeps(site.name, slot.param)

    def _draft_other_destroyers(
        self,
        kind: _Kind,
        destroyers: Sequence[Destroyer],
        used: set[str],
        makers: Sequence[Maker],
        confident: bool,
    ) -> None:
        """Calling a second destructor must close the handle, or the first would run as well."""
        verbs = {each.verb for each in destroyers if each.site.name in used}.union(FREEING)
        names = self._spelling(kind, makers)
        others = [
            each.site.name
            for each in destroyers
            if each.site.name not in used
            and each.verb in verbs
            and (each.is_about(names) or each.verb not in words(each.site.name)[:-1])
        ]
        if others:
            reason = "other ways to free it, after which the handle must not be freed again"
            self._suggest(kind, [Consumes(_names(others), 0)], reason, confident)

    def _suggest(self, kind: _Kind, rules: Sequence[Rule], reason: str, confident: bool) -> None:
        suggestion = Suggestion("ownership", kind.name, tuple(rules), reason, confident)
        self._result.suggestions.append(suggestion)


def _pairing_doubt(
    kind: _Kind, maker: Maker, best: Destroyer, fitting: Sequence[Destroyer]
) -> str | None:
    rivals: tuple[str, ...] = FREEING if best.verb in FREEING else ENDING
    if maker.verb == "open":
        rivals = (*rivals, "close")
    if rival := next((d for d in fitting if d.verb != best.verb and d.verb in rivals), None):
        return f"{rival.site.name} may be the function that frees it"
    is_visible = kind.record is not None and kind.record.complete
    if is_visible and best.verb in ("cleanup", "finalize", "finish"):
        return f"{best.site.name} may free only what the struct points to"
    if kind.record is None and not best.is_about("".join(words(maker.site.name))):
        return "the type is only a name for void, which unrelated objects may share"
    return None


def _is_deletable(record: model.Record | None) -> bool:
    return record is not None and record.complete and record.own


def _is_text(type: model.Type) -> bool:
    return isinstance(type, model.Pointer) and isinstance(type.target, model.Integer)


def _is_raw_bytes(slot: Slot) -> bool:
    """A buffer, as opposed to a C string, which libraries copy."""
    target = slot.target
    is_byte = isinstance(target, model.Integer) and target.size == 1
    return is_byte and (slot.is_writable or bool({"buf", "buffer", "data"} & {*words(slot.name)}))


def _names(names: Iterable[str]) -> Names:
    listed = tuple(names)
    return listed[0] if len(listed) == 1 else listed

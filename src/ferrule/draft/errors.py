"""Finds how a library reports failure: through a status object, or by its functions' results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .. import model
from ..model.words import vocabulary, words
from ..rules import Raises, Status
from .kinds import Kind, Kinds
from .lifecycle import FREEING
from .survey import Site, Suggestion, Survey, names_of

_CODE_TYPES = vocabulary("status error err herr code result res ret rc errno")
_SUCCESS = vocabulary("ok success succeeded none no")
_DESCRIBING = re.compile(r"strerror|err(or)?(str|msg|message|name|text)|(to|status)(str|message)")
_CONVENTIONS = {
    "nonnegative": re.compile(
        r"(?i)(negative|< ?0|-1\b|less than (0|zero))[^.]{0,50}\b(error|fail)"
        r"|\b(error|fail)[^.]{0,40}(negative|< ?0|-1\b)"
    ),
    "zero": re.compile(r"(?i)\b(0|zero|\w+_OK)\W? (on|if|for|upon|in case of) success"),
}
_FEWEST = 3
"""Functions that have to share a convention."""


def statuses(kinds: Kinds) -> Iterator[Suggestion]:
    """Some destructors report through a status, and a `Handle` can name those only with it."""
    for kind in list(kinds.by_name.values()):
        if {"status", "error", "err"}.intersection(words(kind.name)) and (
            rule := _status(kinds, kind)
        ):
            kind.is_status = True
            reason = (
                "functions report through it, and it has a code and a message; check that 0 is OK"
            )
            yield Suggestion("errors", kind.name, (rule,), reason, True)


def _status(kinds: Kinds, kind: Kind) -> Status | None:
    alone = [site for site, _ in kind.takers if len(site.slots) == 1]
    parts = [
        [each.site for each in kinds.makers(kind) if not (each.doubt or each.site.slots)],
        [each.site for each in kinds.destroyers(kind) if each.verb in FREEING],
        [s for s in alone if "code" in s.words and not isinstance(s.result, model.Pointer)],
        [s for s in alone if s.words & {"message", "msg"} and _is_text(s.result)],
    ]
    if not all(parts) or not any(slot.index and slot.is_writable for _, slot in kind.takers):
        return None
    create, destroy, code, message = (min((s.name for s in p), key=len) for p in parts)
    own = [site.name for site, slot in kind.takers if site.slots[1:] and slot.index == 0]
    own += [site.name for part in parts for site in part]
    exclude = [name for name in own if name not in (create, destroy, code, message)]
    return Status(
        kind.name, create=create, destroy=destroy, code=code, message=message, exclude=exclude
    )


def result_codes(survey: Survey) -> Iterator[Suggestion]:
    """Always doubtful: a result such as "no more rows" is seldom meant as a failure."""
    groups: dict[tuple[model.Type, str, str], list[Site]] = defaultdict(list)
    for site in survey.functions:
        if convention := _convention(survey, site):
            groups[site.result, survey.spell.prose(site.result), convention].append(site)
    for (type, name, convention), sites in groups.items():
        if len(sites) >= _FEWEST:
            names, message = names_of(site.name for site in sites), _message(survey, type)
            if convention == "nonnegative":
                rule, meaning = Raises(names, "nonnegative", message), "a negative result"
            else:
                rule, meaning = Raises(names, 0, message), "any result but 0"
            reason = f"{meaning} seems to be a failure; take out the functions where it is not"
            yield Suggestion("errors", f"Functions that return {name}", (rule,), reason, False)


def _convention(survey: Survey, site: Site) -> str | None:
    result = site.result
    is_code = bool(
        _CODE_TYPES.intersection(
            words(survey.spell.prose(result).lower()) + words(survey.spell.prose(result))
        )
    )
    if isinstance(result, model.EnumType):
        members = survey.api.enums[result.key].enumerators
        zero = next((each.name for each in members if each.value == 0), "")
        return "zero" if is_code and _SUCCESS.intersection(words(zero)) else None
    if not isinstance(result, model.Integer):
        return None
    for convention, pattern in _CONVENTIONS.items():
        if pattern.search(site.doc) and (result.signed or convention == "zero"):
            return convention
    return ("nonnegative" if result.signed else "zero") if is_code else None


def _message(survey: Survey, code: model.Type) -> str | None:
    fitting: Sequence[Site] = [
        site
        for site in survey.functions
        if [slot.type for slot in site.slots] == [code]
        and _is_text(site.result)
        and _DESCRIBING.search("".join(words(site.short_name)))
    ]
    return fitting[0].name if len(fitting) == 1 else None


def _is_text(type: model.Type) -> bool:
    match type:
        case model.Pointer(model.Integer(size=1)):
            return True
    return False

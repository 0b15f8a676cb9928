"""Finds the pointers that may be null, and what a callback may not keep."""

import re
from collections.abc import Iterator, Sequence

from .. import model
from ..model.words import vocabulary, words
from ..rules import Nullable, Transient
from .lengths import Pair
from .survey import Site, Slot, Suggestion, is_bytes

_CONTEXTS = vocabulary("user userdata opaque cookie closure")
_VISITING = vocabulary("foreach each walk visit traverse sort qsort bsearch")
_DEFERRING = vocabulary("set add register new create async func")
_SHORT_LIVED = re.compile(
    r"(?i)\bvalid (only )?(during|within|until|for the duration of) (\w+ ){0,2}call"
    r"|\bnot be (stored|kept|retained|used after)"
)


def nullables(site: Site, hidden: set[Slot]) -> Iterator[Suggestion]:
    """A strict preset refuses `None` elsewhere. `hidden` have left the signature."""
    has_callback = any(isinstance(slot.target, model.FunctionType) for slot in site.slots)
    for slot in site.slots:
        if not isinstance(slot.type, model.Pointer) or slot in hidden:
            continue
        reason = None
        if slot.remark.allows_null or _says_null(site, slot):
            reason = f"the header says that {slot.label} may be null"
        elif has_callback and is_bytes(slot.target) and _CONTEXTS.intersection(words(slot.name)):
            reason = f"{slot.label} is only handed back to a callback"
        if reason:
            yield Suggestion(
                "function", site.text, (Nullable(site.name, slot.param),), reason, True
            )


def _says_null(site: Site, slot: Slot) -> bool:
    name = re.escape(slot.name)
    allowed = rf"(?<![\w*]){name}\W? (parameter |argument |pointer )?(may|can) be (a )?\W?NULL\b"
    return len(slot.name) > 1 and bool(re.search(allowed, site.doc))


def visitors(site: Site) -> Iterator[Suggestion]:
    callbacks = [slot for slot in site.slots if isinstance(slot.target, model.FunctionType)]
    is_visit = site.words & _VISITING and not site.words & _DEFERRING
    if is_visit and len(callbacks) == 1 and not isinstance(site.result, model.Pointer):
        reason = f"a function of this name is done with {callbacks[0].label} when it returns"
        yield Suggestion(
            "function", site.text, (Transient(site.name, callbacks[0].param),), reason, True
        )


def callback_arguments(site: Site, pairs: Sequence[Pair]) -> Iterator[Suggestion]:
    counted = {pair.pointer for pair in pairs if pair.confident}
    is_stated = bool(_SHORT_LIVED.search(site.doc))
    for slot in site.slots:
        is_read = isinstance(slot.target, model.RecordType) and not slot.is_writable
        if isinstance(slot.type, model.Pointer) and (slot in counted or is_read):
            reason = f"{slot.label} probably lasts only as long as the callback runs"
            if is_stated:
                reason = "the comment says that its arguments last only as long as it runs"
            yield Suggestion(
                "callback", site.text, (Transient(site.name, slot.param),), reason, is_stated
            )

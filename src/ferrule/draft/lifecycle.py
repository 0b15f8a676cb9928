"""What names and comments say about which functions make, free and take over an object."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .. import model
from .survey import Site, Slot, is_bytes
from .words import is_plural, split_verb, vocabulary, words

FREEING = ("free", "destroy", "delete", "dispose")
ENDING = ("close", "cleanup", "finalize", "release", "unref", "decref", "finish")
"""These free the object in libraries that have no plainer verb for it."""

_MAKING = vocabulary("new create alloc allocate calloc malloc make open init prepare load compile")
_COPYING = vocabulary("dup duplicate clone copy")
_LENDING = vocabulary("get peek find lookup current default next prev first last parent static")
_LENDING |= vocabulary("global shared singleton instance cached")
_STORING = vocabulary("set add push append prepend insert attach assign put register link replace")
_TAKING = vocabulary("take adopt own steal give consume")
_MOVING = vocabulary("realloc resize grow append prepend")
_FILLERS = vocabulary("v ex all handle object obj instance ptr")

_CALLER_OWNS = re.compile(
    r"\b(caller|user|client)s? (\w+ ){0,4}(free|delet|destroy|releas|owns|ownership)"
    r"|\btransferred to the caller"
    r"|\b(must|should) (later |eventually )?be (freed|deleted|destroyed|released)",
    re.IGNORECASE,
)
_LIBRARY_OWNS = re.compile(
    r"\b(do|must|should|need)( not| never|n't) (be )?(free|delete|destroy)"
    r"|\bowned by (?!(the )?caller)|\bborrowed\b",
    re.IGNORECASE,
)
_TAKES_OVER = re.compile(r"(?<!not )(?<!caller )\b(takes?|assumes?) (over )?ownership", re.I)
_LEAVES = re.compile(r"not take ownership|retains ownership|\b(is|are) copied|makes a copy", re.I)


@dataclass(frozen=True)
class Destroyer:
    site: Site
    verb: str
    subject: tuple[str, ...]
    """The rest of its name."""

    def is_about(self, names: str) -> bool:
        """`x_free_buffers` frees something else than the `x` that it takes."""
        return all(word in names for word in self.subject)


@dataclass(frozen=True)
class Maker:
    site: Site
    filled: Slot | None
    """The parameter through which it gives the object, if that is not its result."""
    verb: str | None
    doubt: str | None

    @property
    def copies(self) -> bool:
        return self.verb in _COPYING


def as_destroyer(site: Site, nouns: frozenset[str]) -> Destroyer | None:
    gives_code = isinstance(site.result, model.Void | model.Integer | model.EnumType | model.Bool)
    found = split_verb(site.short_name, FREEING, nouns) or split_verb(
        site.short_name, ENDING, nouns
    )
    if not (found and gives_code) or site.words & {"get", "is", "has", "can", "set", "num"}:
        return None
    verb, rest = found
    subject = (word for word in rest if len(word) > 1 and word not in _FILLERS)
    return Destroyer(site, verb, tuple(word for word in subject if not word.isdecimal()))


def as_maker(
    site: Site, filled: Slot | None, alike: Sequence[Slot], nouns: frozenset[str]
) -> Maker | None:
    """`alike` are its parameters of the type that it gives. `None` if it clearly lends."""
    verb = _making_verb(site, nouns)
    is_promised = "malloc" in site.attributes or bool(_CALLER_OWNS.search(site.doc))
    lends = bool(_LENDING & site.words)
    if (lends and not (verb or is_promised)) or (filled and is_plural(filled.name)):
        return None
    doubt = None
    if _LIBRARY_OWNS.search(site.doc):
        doubt = "the comment speaks of memory that the caller does not own"
    elif len(alike) > (verb in _COPYING) and any(slot.is_writable for slot in alike):
        doubt = "the result may be the argument itself, or a part of it"
    elif lends and not (is_promised and verb) and not (verb in _COPYING and alike):
        doubt = "the name suggests an object that exists already"
    elif verb == "init" and any(map(_is_workspace, site.slots)):
        doubt = "the object may lie in memory that the caller supplies"
    elif not (verb or is_promised):
        doubt = "nothing says that the result is new, and it may be only lent"
    return Maker(site, filled, verb, doubt)


def _making_verb(site: Site, nouns: frozenset[str]) -> str | None:
    name = site.short_name
    found = split_verb(name, _COPYING, nouns) or split_verb(name, _MAKING, nouns)
    if found is None:
        return None
    verb, rest = found
    # `opendir` and `fdopen` make something, and `newline` and `payload` do not.
    for glued in set(rest) - site.words:
        is_prefix = glued + verb in site.words and len(glued) <= 3 and verb in ("open", "alloc")
        if not (is_prefix or glued in _FILLERS or any(noun.startswith(glued) for noun in nouns)):
            return None
    return verb


def _is_workspace(slot: Slot) -> bool:
    is_handle = isinstance(slot.target, model.Void) and bool(slot.target.aliases)
    return slot.is_writable and is_bytes(slot.target) and not is_handle


def may_take_over(site: Site, slot: Slot, is_method: bool, gives_same_type: bool) -> bool:
    """Whether the library may free this argument later, or has moved it."""
    if not slot.is_writable or _LEAVES.search(site.doc):
        return False
    if gives_same_type and split_verb(site.short_name, _MOVING):
        return True
    has_holder = is_method or any(each.target for each in site.slots[: slot.index])
    says_so = _TAKING & (site.words | set(words(slot.name))) or _TAKES_OVER.search(site.doc)
    is_alone = len(site.slots) == 1 or not site.slots[0].target
    # A setter may have no verb, and be named after what it sets.
    is_named_after = words(slot.name) == words(site.short_name)[-1:] and not site.words & _MAKING
    stores = (bool(_STORING & site.words) or is_named_after) and "get" not in site.words
    return bool(has_holder and (stores or says_so)) or bool(is_alone and says_so)

"""What names and comments say about which functions make, free and take over an object."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .. import model
from ..model.words import vocabulary, words
from .grammar import split_verb
from .survey import Site, Slot, is_bytes

FREEING = ("free", "destroy", "delete", "dispose")
ENDING = ("close", "cleanup", "finalize", "release", "unref", "decref", "finish")
"""These free the object in libraries that have no plainer verb for it."""
COUNTING = vocabulary("unref decref")

_NEW = vocabulary("new create alloc allocate calloc malloc")
_MAKING = _NEW | vocabulary("make open init prepare load compile deserialize")
_COPYING = vocabulary("dup duplicate clone copy")
_DERIVING = vocabulary("scale rotate flip crop convert composite intersect subtract")
_YIELDING = vocabulary("pop steal obtain acquire request")
"""From a library that counts references, these give one to the caller."""
_RETAINING = vocabulary("ref reference retain incref addref upref")
_SHARED = vocabulary("global shared singleton cached")
_LENDING = vocabulary("get peek find lookup current default next prev first last parent static")
_LENDING |= _SHARED | vocabulary("instance owner root")
_STORING = vocabulary("set add push append prepend insert attach assign put register link replace")
_STORING |= vocabulary("post send")
_TAKING = vocabulary("take adopt own steal give consume")
_MOVING = vocabulary("realloc resize grow append prepend")
_FILLERS = vocabulary("v ex all handle object obj instance ptr")

_OWNING_ATTRIBUTE = re.compile(r"malloc$|ownership_returns|\w+_returns_retained")
_CALLER_OWNS = re.compile(
    r"\b(caller|user|client)s? (\w+ ){0,4}(free|delet|destroy|releas|owns|ownership)"
    r"|\btransferred to the caller|\breturns?: *(\(\w+\) *)?\(transfer full\)"
    r"|\b(must|should) (later |eventually )?be (freed|deleted|destroyed|released)",
    re.IGNORECASE,
)
_LIBRARY_OWNS = re.compile(
    r"\b(do|must|should|need)( not| never|n't) (be )?(free|delete|destroy)"
    r"|\bowned by (?!(the )?caller)|\bborrowed\b"
    r"|\breturns?: *(\(\w+\) *)?\(transfer (none|floating)",
    re.IGNORECASE,
)
_ALLOCATES = re.compile(r"([@\\]brief )?Allocates? (a|an|and \w+) ")
_ENDS = r"(?:free|clos|releas|destroy|delet|dispos|deallocat|unref|giv\w+ \w+ back)\w*"
_ENDED_WITH = re.compile(
    rf"\b{_ENDS}(?: [\w,]+){{0,7}}? (?:with|by|using|via|through)(?: [a-z]+){{0,3}} \W{{0,2}}(\w+)"
    rf"|\b{_ENDS}(?: [\w,]+){{0,7}}? (?:with|by|using|via|through) \W{{0,2}}(\w+)"
    rf"|(\w+)(?:\(\))?\W? (?:\w+ ){{0,4}}to {_ENDS}",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"(?i)\b(not|never|cannot|instead|automatically)\b|n't\b")
_TAKES_OVER = re.compile(r"(?<!not )(?<!caller )\b(takes?|assumes?) (over )?ownership", re.I)
_HANDED_OVER = re.compile(r"\(transfer full\)|\b_Frees_ptr|\w+_consumed\b")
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
    ended_by: Site | None
    """The function that its comment tells the caller to free the object with."""

    @property
    def copies(self) -> bool:
        return self.verb in _COPYING | _DERIVING | _RETAINING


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


def is_retainer(site: Site, type_name: str) -> bool:
    *subject, verb = words(site.short_name) or [""]
    is_about = all(word in type_name or word == "up" for word in subject)
    return verb in _RETAINING and len(site.slots) == 1 and bool(subject) and is_about


def as_maker(
    site: Site,
    filled: Slot | None,
    alike: Sequence[Slot],
    nouns: frozenset[str],
    enders: Sequence[Site],
    is_counted: bool,
) -> Maker | None:
    """`None` if it clearly lends.

    `alike` are its parameters of the type that it gives, and `enders` the functions that could
    free that type. `is_counted` tells that the type counts references.
    """
    verb = _making_verb(site, nouns) or _weaker_verb(site, alike, nouns, is_counted)
    ended_by = _named_destructor(site, enders)
    if is_described := _ALLOCATES.match(site.doc) and not filled:
        verb = verb or "allocate"
    is_promised = bool(
        ended_by
        or is_described
        or any(map(_OWNING_ATTRIBUTE.match, site.attributes))
        or _CALLER_OWNS.search(site.doc)
        or (filled and _HANDED_OVER.search(filled.remark.prose))
    )
    lends = _lends(site, verb, nouns)
    if (lends and not (verb or is_promised)) or (filled and filled.seems_array):
        return None
    is_from_another = verb in _COPYING or (verb in _RETAINING | _NEW and is_counted)
    doubt = None
    if _LIBRARY_OWNS.search(site.doc):
        doubt = "the comment speaks of memory that the caller does not own"
    elif len(alike) > is_from_another and any(slot.is_writable for slot in alike):
        doubt = "the result may be the argument itself, or a part of it"
    elif lends and not (ended_by or (is_promised and verb) or (verb in _COPYING and alike)):
        doubt = "the name suggests an object that exists already"
    elif verb == "init" and any(map(_is_workspace, site.slots)):
        doubt = "the object may lie in memory that the caller supplies"
    elif filled and (filled.remark.direction == "inout" or site.words & _MOVING):
        doubt = "the call may read the pointer first (then use InOut in place of Out)"
    elif not (verb or is_promised):
        doubt = "nothing says that the result is new, and it may be only lent"
    return Maker(site, filled, verb, doubt, ended_by)


def _lends(site: Site, verb: str | None, nouns: frozenset[str]) -> bool:
    """What follows `new` only tells what kind of new object it is."""
    parts = words(site.short_name)
    if verb in _NEW and verb in parts:
        return bool(_LENDING.intersection(parts[: parts.index(verb)]) or _SHARED & site.words)
    return verb != "iterate" and bool(_LENDING & site.words - nouns - {verb})


def _named_destructor(site: Site, enders: Sequence[Site]) -> Site | None:
    by_name = {each.short_name: each for each in enders if each.short_name in site.doc}
    sentences = re.split(r"(?<=[.;!])\s|[@\\]\w+", site.doc) if by_name else []
    named = {
        name
        for sentence in sentences
        for found in _ENDED_WITH.finditer(sentence)
        if not _NEGATION.search(sentence, 0, found.end())
        for name in by_name.keys() & found.groups()
    }
    return by_name[named.pop()] if len(named) == 1 else None


def _making_verb(site: Site, nouns: frozenset[str]) -> str | None:
    found = (split_verb(site.short_name, verbs, nouns) for verbs in (_COPYING, _MAKING))
    return next(
        (verb for verb, rest in filter(None, found) if _is_verb(site, verb, rest, nouns)), None
    )


def _is_verb(site: Site, verb: str, rest: Sequence[str], nouns: frozenset[str]) -> bool:
    """`opendir` and `fdopen` make something, and `newline` and `payload` do not."""
    longest_prefix = 3 if verb in ("open", "alloc") else 1
    return all(
        (glued + verb in site.words and len(glued) <= longest_prefix)
        or glued in _FILLERS
        or any(noun.startswith(glued) for noun in nouns)
        for glued in set(rest) - site.words
    )


def _weaker_verb(
    site: Site, alike: Sequence[Slot], nouns: frozenset[str], is_counted: bool
) -> str | None:
    """Words that mean a new object only together with the types."""
    parts = [word for word in words(site.short_name) if word not in nouns]
    takes_object = any(isinstance(slot.target, model.RecordType) for slot in site.slots)
    if parts[:1] == ["from"] and not takes_object and any(slot.target for slot in site.slots):
        return "from"
    if nouns & {"iter", "iterator"} and site.words & {"iter", "iterate", "iterator"} and not alike:
        return "iterate"
    verbs = _DERIVING if alike and not any(slot.is_writable for slot in alike) else frozenset()
    if is_counted:
        verbs |= _YIELDING | (_RETAINING if len(parts) == len(alike) == 1 else frozenset())
    return next((word for word in parts if word in verbs), None)


def _is_workspace(slot: Slot) -> bool:
    is_handle = isinstance(slot.target, model.Void) and bool(slot.target.aliases)
    return slot.is_writable and is_bytes(slot.target) and not is_handle


def takes_over(site: Site, slot: Slot) -> bool:
    """Whether the header says outright that the callee owns this argument from now on."""
    return slot.remark.direction != "out" and bool(
        _HANDED_OVER.search(f"{slot.remark.code} {slot.remark.prose}")
        or any(
            numbers[1:] == [str(slot.index + 1)] for numbers in site.arguments_of("ownership_takes")
        )
    )


def may_take_over(site: Site, slot: Slot, is_method: bool, gives_same_type: bool) -> bool:
    """Whether the library may free this argument later, or has moved it."""
    if not slot.is_writable or _LEAVES.search(site.doc) or "(transfer none)" in slot.remark.prose:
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

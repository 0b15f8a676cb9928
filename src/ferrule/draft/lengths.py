"""Finds the integers that count what a pointer points to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import model
from ..model.words import vocabulary, words
from ..rules import Length
from .grammar import counted_by, is_plural, reads_as_count, singular, split_verb, stem
from .survey import Site, Slot, Suggestion, Survey, is_bytes

_CONTEXTS = vocabulary("ctx context user userdata arg opaque cookie closure handle self state")
_LABELS = vocabulary("name path file filename pathname mode format fmt")
_CONTENTS = vocabulary("buf buff buffer data bytes src source dst dest in input text value ptr")
_GROUPS = vocabulary("pairs triples blocks sectors pixels frames rows")
_SOURCES = vocabulary("src source in input")
_FIXED_SIZE = re.compile(r"\(\d+ bytes\)|\b(is|of|exactly) \d+ bytes\b")
_ROOM = vocabulary("max cap capacity")
_PARTS = vocabulary("element elem elmt item entry")
_STEPS = vocabulary("stride pitch inc incx incy lda ld tda")
_ALLOCATING = vocabulary("realloc resize free")


@dataclass(frozen=True)
class Pair:
    pointer: Slot
    count: Slot
    reason: str
    confident: bool

    def rule(self, site: Site) -> Length:
        return Length(site.name, self.pointer.param, self.count.param)

    def suggestion(self, site: Site) -> Suggestion:
        return Suggestion(site.kind, site.text, (self.rule(site),), self.reason, self.confident)


def pairs_in(survey: Survey, site: Site) -> list[Pair]:
    """At most one for each pointer, from the best evidence that there is."""
    arrays = [slot for slot in site.slots if _may_be_array(survey, site, slot)]
    counts = [slot for slot in site.slots if _may_be_count(site, slot)]
    found: dict[Slot, Pair] = {}
    for _, pointer, count in site.accesses():
        if count and count in counts and pointer.target:
            reason = f"an access attribute says that {count.label} counts {pointer.label}"
            found[pointer] = Pair(pointer, count, reason, True)
    for pointer in arrays:
        for count in (each for each in counts if each.name == pointer.remark.counted_by):
            reason = f"an annotation says that {count.label} counts {pointer.label}"
            is_size = "_bytes_" in pointer.remark.code and not is_bytes(pointer.target)
            found[pointer] = Pair(pointer, count, reason + ", but in bytes" * is_size, not is_size)
    # With a stride, the count is less than the number of elements that the call touches.
    if not any(_STEPS.intersection(words(count.name)) for count in counts):
        for pair in _by_name(arrays, counts):
            found.setdefault(pair.pointer, pair)
        taken = {pair.count for pair in found.values()}
        arrays = [slot for slot in arrays if slot not in found]
        for pair in _by_position(site, arrays, [slot for slot in counts if slot not in taken]):
            found.setdefault(pair.pointer, pair)
    pairs = sorted(found.values(), key=lambda pair: pair.pointer.index)
    return [_as_field(pair) for pair in pairs] if site.kind == "struct" else pairs


def _as_field(pair: Pair) -> Pair:
    """A struct has no call to tie two fields together, so their names must say more."""
    pointer, doubt = pair.pointer, None
    if pair.count.name.lower().startswith("max") or _ROOM.intersection(words(pair.count.name)):
        doubt = "it may be the room, and not how much is in use"
    elif not (_is_content(pointer) or is_plural(pointer.name) or _is_flexible(pointer)):
        doubt = f"nothing else says that {pointer.label} is an array"
    if doubt and pair.confident:
        return replace(pair, reason=f"{pair.reason}, but {doubt}", confident=False)
    return pair


def _is_flexible(slot: Slot) -> bool:
    return isinstance(slot.type, model.Array) and not slot.type.count


def _may_be_array(survey: Survey, site: Site, slot: Slot) -> bool:
    target = slot.target
    if isinstance(slot.type, model.Reference) or (site.name, slot.index) in survey.extents:
        return False
    if isinstance(slot.type, model.Array) and (slot.type.count or 0) > 1:
        return False
    if isinstance(target, model.RecordType):
        return survey.api.records[target.key].complete
    if isinstance(target, model.Void):
        is_handle = bool(target.aliases or slot.type.aliases) and not _is_content(slot)
        is_block = slot.is_writable and split_verb(site.short_name, _ALLOCATING) is not None
        return not (is_handle or is_block or _CONTEXTS.intersection(words(slot.name)))
    numbers = model.Integer | model.Floating | model.Complex | model.Bool | model.EnumType
    return isinstance(target, numbers | model.Pointer)


def _may_be_count(site: Site, slot: Slot) -> bool:
    is_indirect = site.kind == "function" and slot.is_writable and not is_plural(slot.name)
    is_indirect |= site.kind == "function" and slot.is_writable and _starts_as_number(slot)
    is_indirect &= not slot.remark.is_bracketed
    type = slot.target if is_indirect else slot.type
    return isinstance(type, model.Integer) and (type.size > 1 or site.kind == "struct")


def _starts_as_number(slot: Slot) -> bool:
    return words(slot.name)[:1] in (("n",), ("num",))


def _is_element_size(count: Slot) -> bool:
    parts = words(count.name)
    return "size" in parts and not _PARTS.isdisjoint(parts)


def _is_content(slot: Slot) -> bool:
    return not _CONTENTS.isdisjoint(words(slot.name))


def _by_name(arrays: list[Slot], counts: list[Slot]) -> Iterator[Pair]:
    subjects = {count: subject for count in counts if (subject := counted_by(count.name))}
    for pointer in arrays:
        others = {count: subject for count, subject in subjects.items() if count != pointer}
        exact = [count for count, subject in others.items() if subject == stem(pointer.name)]
        # `ninputs` counts `input_values` too.
        partial = [
            count
            for count, subject in others.items()
            if is_plural(count.name)
            and is_plural(pointer.name)
            and subject in _phrases(pointer.name)
        ]
        longest = max((len(others[count]) for count in partial), default=0)
        partial = [count for count in partial if len(others[count]) == longest]
        if not (fitting := exact or partial):
            continue
        fitting = [each for each in fitting if _ROOM.isdisjoint(words(each.name))] or fitting
        count = min(fitting, key=lambda each: abs(each.index - pointer.index - 0.1))
        reason = f"{count.label} is named after {pointer.label}"
        if words(count.name)[-1] in ("num", "number") and not is_plural(pointer.name):
            yield Pair(pointer, count, f"{reason}, but may be the same thing as a number", False)
        elif _is_element_size(count):
            yield Pair(pointer, count, f"{reason}, but may be the size of one element", False)
        elif len(fitting) > 1:
            yield Pair(pointer, count, f"{reason}, but so is another integer", False)
        elif isinstance(pointer.target, model.RecordType) and not is_plural(pointer.name):
            is_size = count.name.lower().endswith(("size", "len", "length"))
            yield Pair(pointer, count, reason + ", but may be in bytes" * is_size, not is_size)
        else:
            yield Pair(pointer, count, reason, True)


def _phrases(name: str) -> set[str]:
    """The stems of a name's beginnings and endings."""
    parts = [singular(word) for word in words(name)]
    return {"".join(each) for cut in range(len(parts)) for each in (parts[:cut], parts[cut:])}


def _by_position(site: Site, arrays: list[Slot], counts: list[Slot]) -> Iterator[Pair]:
    by_index = {slot.index: slot for slot in arrays}
    count_like = [slot for slot in counts if reads_as_count(slot.name) or not slot.name]
    indexes = {slot.index for slot in count_like if slot.name and slot.target is None}
    for count in count_like:
        pointer = by_index.get(count.index - 1)
        if pointer is None and site.kind == "struct" and len(arrays) == len(count_like) == 1:
            pointer = arrays[0]
        if pointer is None or not _suits(pointer, count):
            continue
        doubt = _doubt(site, pointer, count, by_index.get(pointer.index - 1))
        if count.index + 1 in indexes:
            doubt = "a second count follows, and the length may be their product"
        place = "follows" if count.index == pointer.index + 1 else "is the only count beside"
        reason = f"{count.label} {place} {pointer.label}"
        yield Pair(pointer, count, f"{reason}, but {doubt}" if doubt else reason, not doubt)


def _suits(pointer: Slot, count: Slot) -> bool:
    if isinstance(pointer.target, model.RecordType | model.Pointer):
        return is_plural(pointer.name) and bool(count.name)
    if not count.name:
        return is_bytes(pointer.target) and count.target is None
    return not reads_as_count(pointer.name) or is_plural(pointer.name)


def _doubt(site: Site, pointer: Slot, count: Slot, previous: Slot | None) -> str | None:
    if not count.name:
        is_size = "size_t" in count.type.aliases
        return None if is_size and not pointer.is_writable else "it has no name"
    if _is_element_size(count):
        return "it may be the size of one element"
    says_length = not {"len", "length", "byte", "bytes", "nbytes"}.isdisjoint(words(count.name))
    if counted_by(count.name) and not (is_plural(pointer.name) and is_plural(count.name)):
        return "its name suggests that it counts something else"
    if previous and site.kind != "struct" and _are_alike(previous, pointer):
        return f"it may count {previous.label} too, or be only a limit"
    if previous and _is_transformation(previous, pointer):
        return f"it may count {previous.label} instead"
    is_number = isinstance(pointer.target, model.Void | model.Integer | model.Floating)
    if is_number and _GROUPS & site.words and not says_length and "size" not in count.name.lower():
        return "the function's name suggests that it counts groups of elements"
    if _has_fixed_size(site, pointer, count):
        return f"the comment gives {pointer.label} a size of its own"
    is_text = isinstance(pointer.target, model.Integer) and pointer.target.spelling == "char"
    may_be_label = not says_length or _LABELS.intersection(words(pointer.name))
    if is_text and may_be_label and not pointer.is_writable and not _is_content(pointer):
        return "the pointer may be an ordinary string"
    is_object = isinstance(pointer.target, model.Pointer | model.RecordType)
    if (is_object and "size" in words(count.name)) or (
        "byte" in count.name.lower() and not is_bytes(pointer.target)
    ):
        return "it may be a size in bytes"
    return None


def _is_transformation(source: Slot, destination: Slot) -> bool:
    is_read = not source.is_writable and _SOURCES.intersection(words(source.name))
    return bool(is_read) and destination.is_writable


def _has_fixed_size(site: Site, pointer: Slot, count: Slot) -> bool:
    sentences = (pointer.remark.prose, *re.split(r"[.;]\s|[@\\]param", site.doc))
    about = (each for each in sentences if each is sentences[0] or _names(each, pointer))
    return any(_FIXED_SIZE.search(each) and not _names(each, count) for each in about)


def _names(sentence: str, slot: Slot) -> bool:
    return slot.name in re.findall(r"\w+", sentence)


def _are_alike(first: Slot, second: Slot) -> bool:
    """Whether two neighbours may be operands of one length, as a source and a destination are."""
    if _LABELS.intersection(words(first.name)):
        return False
    one, other = first.target, second.target
    if isinstance(one, model.Integer | model.Floating):
        return isinstance(other, model.Integer | model.Floating) and one.spelling == other.spelling
    return isinstance(one, model.Void) and isinstance(other, model.Void)

"""Finds the parameters through which a function gives results."""

import re
from collections.abc import Iterator, Sequence

from .. import model
from ..model.words import vocabulary, words
from ..rules import Length, Out, Rule
from .grammar import counted_by, is_plural, reads_as_count, singular, split_verb
from .lengths import Pair
from .survey import Site, Slot, Suggestion, Survey, is_bytes

_OUTPUTS = vocabulary("out output result res ret retval")
_GETTING = vocabulary("get query")
_REPORTING = _GETTING | vocabulary("parse extract peek lookup find version range extents")
_UPDATED = vocabulary("inout io pos position offset cursor iter state seed argc left avail")
_SEQUENCES = vocabulary("array list buf buffer data vec vector matrix table argv")
_ONE_NUMBER = vocabulary("flags status pos progress address")
"""They only look like plurals."""
_DESCRIBED_ARRAY = re.compile(
    r"(?i)\b(arrays?|buffers?|lists?|vectors?|tables?|coordinates"
    r"|(each|every|per) \w+|dimensions?)\b"
)
_VERSIONING = re.compile(r"(?i)\w*version|(struct|cb)?_?size")
_NOT_FILLED = vocabulary("names storage work workspace scratch tmp")
_RETAINING = vocabulary("set bind register attach async")
_RELEASING = vocabulary("free destroy delete close release unref clear set")


def draft(
    survey: Survey, site: Site, pairs: Sequence[Pair], filled: Slot | None
) -> Iterator[Suggestion]:
    """`filled` is a parameter that an ownership rule has made an output already."""
    pairs = [pair for pair in pairs if filled not in (pair.pointer, pair.count)]
    for pair in pairs:
        yield from _array(site, pair)
    used = {filled, *(pair.pointer for pair in pairs), *(pair.count for pair in pairs)}
    free = [slot for slot in site.slots if slot not in used]
    if count := _result_count(site, free):
        free.remove(count)
        rule = Length(site.name, "return", count.param)
        yield _suggest(site, [rule], f"{count.label} seems to count the result", not pairs)
    # Any pointer may be an array, when the call has a count that nothing else explains.
    loose = next((s for s in free if s.target is None and reads_as_count(s.name)), None)
    follows_output = False
    for slot in free:
        if not _may_be_output(survey, site, slot):
            follows_output = False
            continue
        stated = _stated(site, slot)
        evidence = stated or _implied(site, slot, follows_output)
        doubt = _array_doubt(survey, site, slot, loose)
        doubt = doubt or _input_doubt(survey, site, slot, bool(stated))
        follows_output = bool(evidence and not doubt)
        if evidence:
            reason = f"{evidence}, but {doubt}" if doubt else evidence
            yield _suggest(site, [Out(site.name, slot.param)], reason, not doubt)
        elif not doubt and not isinstance(slot.target, model.RecordType):
            reason = f"{slot.label} is writable, but may be an array or an input too"
            yield _suggest(site, [Out(site.name, slot.param)], reason, False)


def _suggest(site: Site, rules: Sequence[Rule], reason: str, confident: bool) -> Suggestion:
    return Suggestion("function", site.text, tuple(rules), reason, confident)


def _array(site: Site, pair: Pair) -> Iterator[Suggestion]:
    pointer, count = pair.pointer, pair.count
    out = Out(site.name, pointer.param)
    if count.target is None:
        yield pair.suggestion(site)
        # A buffer that the caller passes can be used again, so bytes stay an argument.
        is_limit = "max" in words(count.name)
        if _may_be_filled(pointer) and (is_limit or not is_bytes(pointer.target)):
            evidence = _stated(site, pointer) or _implied(site, pointer, follows_output=False)
            is_said = bool(evidence) and not pointer.type.aliases
            if is_limit and not evidence:
                evidence = f"{count.label} limits what is written to {pointer.label}"
            if evidence:
                is_sure = pair.confident
                if isinstance(pointer.target, model.Pointer) and not is_said:
                    evidence, is_sure = f"{evidence}, but it may write through the pointers", False
                elif not _stated(site, pointer) and (other := _named_output(site, pointer)):
                    evidence, is_sure = f"{evidence}, but it is named after {other.label}", False
                yield _suggest(site, [out, pair.rule(site)], evidence, is_sure)
    elif isinstance(pointer.target, model.Pointer) and pointer.is_writable:
        # Python cannot tell `T **` that receives an array from an array of `T *` by its type.
        item = pointer.target.target
        is_object = isinstance(item, model.RecordType)
        gives_array = not is_object or count.index < pointer.index
        rules = [out, *[Out(site.name, count.param)] * gives_array, pair.rule(site)]
        is_cursor = is_bytes(item) and not _reports(site)
        if gives_array and not is_cursor and pair.confident:
            yield _suggest(site, rules, f"{pair.reason}, and the call can set both", True)
        else:
            yield _suggest(site, rules, f"{pair.reason}; the call may read both, too", False)
    elif pointer.is_writable and (is_bytes(pointer.target) or is_plural(pointer.name)):
        reason = f"{pair.reason}; right if it is the room on entry and the length on return"
        yield _suggest(site, [out, pair.rule(site)], reason, False)


def _named_output(site: Site, array: Slot) -> Slot | None:
    """`get_extents(glyphs, n, extents)` fills `extents`, and may only read `glyphs`."""
    last = words(site.short_name)[-1:]
    named = (slot for slot in site.slots[1:] if slot.is_writable and words(slot.name)[-1:] == last)
    return None if words(array.name)[-1:] == last else next(named, None)


def _may_be_filled(pointer: Slot) -> bool:
    """In `output_names`, the first word says what is named, and not which way the names go."""
    parts = words(pointer.name)
    return pointer.is_writable and not _NOT_FILLED.intersection(parts[-1:])


def _result_count(site: Site, free: Sequence[Slot]) -> Slot | None:
    if not isinstance(site.result, model.Pointer) or "realloc" in site.words:
        return None
    # Bytes have a length. Other arrays have a number of what the function is named after.
    subject = "".join(map(singular, words(site.short_name)))
    is_data = is_bytes(site.result.target)
    counts = [
        slot
        for slot in free
        if slot.is_writable
        and slot.remark.direction != "inout"
        and isinstance(slot.target, model.Integer)
        and not is_bytes(slot.target)
        and (counted := counted_by(slot.name)) is not None
        and (counted in ("", "out", "p") if is_data else counted and counted in subject)
        and (is_data or is_plural(slot.name))
    ]
    return counts[0] if len(counts) == 1 else None


def _may_be_output(survey: Survey, site: Site, slot: Slot) -> bool:
    target = slot.target
    if not slot.is_writable or (site.name, slot.index) in survey.extents:
        return False
    if slot.remark.direction in ("in", "inout") or slot.remark.is_bracketed:
        return False
    if isinstance(target, model.RecordType):
        record = survey.api.records[target.key]
        is_value = record.complete and not record.holds_pointers and site.slots[0].target != target
        # The caller sets such a field, to tell which release's struct it has.
        is_value &= not any(_VERSIONING.fullmatch(each.name) for each in record.fields[:1])
        # Where the library takes this type as const to read it, a writable one is for writing.
        is_filled = bool(_stated(site, slot)) or (target in survey.read_types and _reports(site))
        return is_value and is_filled
    if isinstance(target, model.Pointer):
        # A function that also returns such a pointer takes this one as an object to reuse.
        is_data = not isinstance(target.target, model.FunctionType)
        return is_data and target != site.result and not split_verb(site.short_name, _RELEASING)
    if is_bytes(target):
        return isinstance(target, model.Integer) and words(slot.name)[:1] in (("is",), ("has",))
    if isinstance(target, model.Integer) and "wchar_t" in (target.spelling, *target.aliases):
        return False
    return isinstance(target, model.Integer | model.Floating | model.Bool | model.EnumType)


def _stated(site: Site, slot: Slot) -> str | None:
    if any(mode == "write_only" and pointer == slot for mode, pointer, _ in site.accesses()):
        return f"an access attribute says that {slot.label} is only written"
    if slot.remark.direction == "out":
        return f"the header marks {slot.label} as an output"
    return None


def _says(site: Site, verbs: frozenset[str]) -> bool:
    """Some libraries put a letter for the module before the verb."""
    return any(word in verbs or word[1:] in verbs for word in site.own_words)


def _reports(site: Site) -> bool:
    # With no number passed by value, `a_to_b(x, y)` converts its arguments in place.
    numbers = (isinstance(slot.type, model.Integer | model.Floating) for slot in site.slots)
    converts = "to" in site.words and any(numbers)
    return converts or _says(site, _REPORTING)


def _implied(site: Site, slot: Slot, follows_output: bool) -> str | None:
    if _OUTPUTS.intersection(words(slot.name)):
        return f"{slot.label} is named as an output"
    if _reports(site):
        return f"a getter can write to {slot.label}"
    if re.match(r"p[a-z]{0,2}[A-Z]", slot.name) and isinstance(slot.type, model.Pointer):
        return f"the prefix of {slot.label} marks a pointer to one value"
    return f"{slot.label} follows another output" if follows_output else None


def _array_doubt(survey: Survey, site: Site, slot: Slot, loose: Slot | None) -> str | None:
    """An array that is taken for one value overflows."""
    if isinstance(slot.type, model.Reference):
        return None
    parts, target = words(slot.name), slot.target
    is_number = parts[:1] in (("n",), ("num",), ("pn",), ("is",), ("has",))
    is_one = is_number or _ONE_NUMBER.intersection(parts[-1:]) or _is_named_as_type(slot)
    if not is_one and (is_plural(slot.name) or _SEQUENCES.intersection(parts)):
        return "its name suggests an array"
    if not is_number and _DESCRIBED_ARRAY.search(slot.remark.prose):
        return "its comment suggests an array"
    if slot.likeness in survey.arrays:
        return "another function takes an array of this name"
    if isinstance(target, model.Pointer) and slot.type.aliases:
        return "its type has a name of its own, as an array of pointers would"
    if not slot.name and not isinstance(target, model.Pointer | model.RecordType):
        return "it has no name to tell one number from an array"
    if _SEQUENCES & site.own_words or (not slot.name and is_plural(site.short_name)):
        return "the function's name suggests an array"
    return f"it may be an array that {loose.label} counts" if loose else None


def _is_named_as_type(slot: Slot) -> bool:
    """`Caps **caps` and `Buffer **buffer` are one object each."""
    item = slot.target.target if isinstance(slot.target, model.Pointer) else None
    names = item.aliases if isinstance(item, model.RecordType) else ()
    return any(words(name)[-1:] == words(slot.name)[-1:] for name in names)


def _input_doubt(survey: Survey, site: Site, slot: Slot, is_stated: bool) -> str | None:
    """An input that is hidden reads as 0."""
    parts = words(slot.name)
    if _says(site, _RETAINING) and not _reports(site):
        return "the library may keep the pointer, and write through it later"
    if is_stated:
        return None
    if slot.index == 0 and "to" in site.words and isinstance(slot.target, model.Pointer):
        return "it may be what the call converts"
    if slot.likeness in survey.updated:
        return "another function reads a parameter of this name first"
    if _UPDATED.intersection(parts) and not _is_one_of_several(site, slot):
        return "the call may read it first"
    has_buffer = any(each.is_writable and is_bytes(each.target) for each in site.slots)
    if has_buffer and (reads_as_count(slot.name) or not slot.name):
        return "it may give the size of a buffer on entry"
    return None


def _is_one_of_several(site: Site, slot: Slot) -> bool:
    """A getter that takes just its object and pointers to numbers fills them all."""
    rest = site.slots[1:]
    return _reports(site) and len(rest) > 1 and slot in rest and all(e.is_writable for e in rest)

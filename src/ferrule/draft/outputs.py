"""Finds the parameters through which a function gives results."""

import re
from collections.abc import Iterator, Sequence

from .. import model
from ..rules import Length, Out, Rule
from .lengths import Pair
from .survey import Site, Slot, Suggestion, Survey, is_bytes
from .words import counted_by, is_plural, reads_as_count, split_verb, vocabulary, words

_OUTPUTS = vocabulary("out output result res ret retval")
_GETTING = vocabulary("get query")
_UPDATED = vocabulary("inout io pos position offset cursor iter state seed argc left avail")
_SEQUENCES = vocabulary("array list buf buffer data vec vector matrix table argv")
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
        doubt = _doubt(site, slot, loose, is_stated=bool(stated))
        follows_output = bool(evidence and not doubt)
        if evidence:
            reason = f"{evidence}, but {doubt}" if doubt else evidence
            yield _suggest(site, [Out(site.name, slot.param)], reason, not doubt)
        elif not doubt:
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
            if is_limit and not evidence:
                evidence = f"{count.label} limits what is written to {pointer.label}"
            if evidence:
                yield _suggest(site, [out, pair.rule(site)], evidence, pair.confident)
    elif isinstance(pointer.target, model.Pointer) and pointer.is_writable:
        # Python cannot tell `T **` that receives an array from an array of `T *` by its type.
        item = pointer.target.target
        gives_array = is_bytes(item) or count.index < pointer.index
        rules = [out, *[Out(site.name, count.param)] * gives_array, pair.rule(site)]
        is_cursor = is_bytes(item) and not _GETTING & site.words
        if gives_array and not is_cursor and pair.confident:
            yield _suggest(site, rules, f"{pair.reason}, and the call can set both", True)
        else:
            yield _suggest(site, rules, f"{pair.reason}; the call may read both, too", False)
    elif pointer.is_writable and (is_bytes(pointer.target) or is_plural(pointer.name)):
        reason = f"{pair.reason}; right if it is the room on entry and the length on return"
        yield _suggest(site, [out, pair.rule(site)], reason, False)


def _may_be_filled(pointer: Slot) -> bool:
    """In `output_names`, the first word says what is named, and not which way the names go."""
    parts = words(pointer.name)
    return pointer.is_writable and not _NOT_FILLED.intersection(parts[-1:])


def _result_count(site: Site, free: Sequence[Slot]) -> Slot | None:
    if not (isinstance(site.result, model.Pointer) and is_bytes(site.result.target)):
        return None
    counts = [
        slot
        for slot in free
        if slot.is_writable
        and isinstance(slot.target, model.Integer)
        and not is_bytes(slot.target)
        and counted_by(slot.name) in ("", "out", "p")
    ]
    return counts[0] if len(counts) == 1 else None


def _may_be_output(survey: Survey, site: Site, slot: Slot) -> bool:
    target = slot.target
    if not slot.is_writable or (site.name, slot.index) in survey.extents:
        return False
    if re.search(rf"\[in, ?out\] {re.escape(slot.name)}\b", site.doc):
        return False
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
    if slot.name and re.search(rf"\[out\] {re.escape(slot.name)}\b", site.doc):
        return f"the comment marks {slot.label} as an output"
    return None


def _implied(site: Site, slot: Slot, follows_output: bool) -> str | None:
    if _OUTPUTS.intersection(words(slot.name)):
        return f"{slot.label} is named as an output"
    if _GETTING & site.words:
        return f"a getter can write to {slot.label}"
    if re.match(r"p[a-z]{0,2}[A-Z]", slot.name) and isinstance(slot.type, model.Pointer):
        return f"the prefix of {slot.label} marks a pointer to one value"
    return f"{slot.label} follows another output" if follows_output else None


def _doubt(site: Site, slot: Slot, loose: Slot | None, is_stated: bool) -> str | None:
    """An array that is taken for one value overflows, and an input that is hidden reads as 0."""
    parts = words(slot.name)
    is_number = parts[:1] in (("n",), ("num",), ("pn",), ("is",), ("has",))
    if (is_plural(slot.name) and not is_number) or _SEQUENCES.intersection(parts):
        return "its name suggests an array"
    if _SEQUENCES & site.words or (not slot.name and is_plural(site.short_name)):
        return "the function's name suggests an array"
    if loose and not isinstance(slot.type, model.Reference):
        return f"it may be an array that {loose.label} counts"
    if is_stated:
        return None
    if _RETAINING & site.words and not _GETTING & site.words:
        return "the library may keep the pointer, and write through it later"
    if _UPDATED.intersection(parts):
        return "the call may read it first"
    has_buffer = any(each.is_writable and is_bytes(each.target) for each in site.slots)
    if has_buffer and (reads_as_count(slot.name) or not slot.name):
        return "it may give the size of a buffer on entry"
    return None

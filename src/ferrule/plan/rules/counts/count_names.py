"""Parameter names that leave no doubt about which integer counts which array."""

import re
from collections.abc import Iterator, Sequence

from .... import model
from ....model import Function, Parameter
from ....model.words import vocabulary, words

_SIZES = vocabulary("len length size sz nbytes nbyte numbytes capacity")
_NUMBERS = vocabulary("n num count cnt")
_AFTER_NAME = _SIZES | vocabulary("count cnt cap bytes")
_BEFORE_NAME = vocabulary("n nb num numberof len size")
_BYTES = vocabulary("buf buff buffer data bytes blob payload")
_ARRAYS = vocabulary("array arr values items elements samples")
_ENDS = vocabulary("src source dst dest input output")
"""Of a transformation, where one count may be that of either end."""
_TEXT = re.compile(r"str|text|txt|name|path|file|fmt|format|pattern|prefix|suffix|utf")
_STEPS = re.compile(r"stride|pitch|step|^inc.?$")
_ALLOCATES = re.compile(r"alloc|resize|grow|shrink|reserve|expand|extend|remap|free")
_COPIES = re.compile(r"cpy$|copy$|move$")
_BITS_IN_NAME = re.compile(r"bit|nibble|cfb_1(?!\d)")
_BITS_IN_DOC = re.compile(r"\b(in|of|many|n|len|length|count)\W+bits\b|\bbit.?(len|count|size|str)")


def pairs(function: Function, parameters: Sequence[Parameter]) -> Iterator[tuple[int, int, bool]]:
    """The index of an array, that of its count, and whether the count could be of bits."""
    arrays = [index for index, each in enumerate(parameters) if _is_array(each.type)]
    counts = [index for index, each in enumerate(parameters) if _is_count(each.type)]
    if not arrays or not counts:
        return
    stems, verb = [_stem(each.name) for each in parameters], "_".join(words(function.name))
    # What is being resized is smaller than its new size, and a stride may be 0.
    if _ALLOCATES.search(verb) or any(_STEPS.search(stems[index]) for index in counts):
        return
    speaks_of_bits = _BITS_IN_NAME.search(" ".join([verb, *stems]))
    speaks_of_bits = speaks_of_bits or _BITS_IN_DOC.search(function.doc.lower())
    for array in arrays:
        if not stems[array] or _may_be_text(verb, parameters[array], stems[array]):
            continue
        named = [count for count in counts if _is_named_after(stems[count], stems[array])]
        count = named[0] if named else _by_position(verb, parameters, stems, array)
        if count in counts and count is not None and len(named) < 2:
            yield array, count, bool(speaks_of_bits) or "key" in stems[array]


def _stem(name: str) -> str:
    """`pSrcBuf` and `__src_buf` are both "srcbuf"."""
    parts = words(name)
    return "".join(parts[1:] if len(parts) > 1 and parts[0] in ("p", "lp") else parts)


def _target(parameter: Parameter) -> model.Type | None:
    return parameter.type.target if isinstance(parameter.type, model.Pointer) else None


def _is_array(type: model.Type) -> bool:
    """A pointer to a struct or to a pointer is as often to one, which may be a container."""
    numbers = model.Void | model.Integer | model.Floating | model.Complex
    return isinstance(type, model.Pointer) and isinstance(type.target, numbers)


def _is_count(type: model.Type) -> bool:
    return isinstance(type, model.Integer) and type.size > 1


def _may_be_text(verb: str, array: Parameter, stem: str) -> bool:
    """Then the count may be a maximum, and the NUL come first."""
    target = _target(array)
    if not isinstance(target, model.Integer):
        return False
    spelled = " ".join([target.spelling, *target.aliases]).lower()
    is_character = target.spelling == "char" or "char" in spelled.replace("unsigned char", "")
    if target.size > 1 and not is_character:
        return False
    if _TEXT.search(stem) or re.search(r"(^|_)(str|wcs)n", verb):
        return True
    return is_character and target.const and not stem.endswith((*_BYTES, "src", "source", "input"))


def _is_named_after(count: str, array: str) -> bool:
    return (count.startswith(array) and count[len(array) :] in _AFTER_NAME) or (
        count.endswith(array) and count[: -len(array)] in _BEFORE_NAME
    )


def _by_position(
    verb: str, parameters: Sequence[Parameter], stems: Sequence[str], array: int
) -> int | None:
    """For `buf, len`: a word for content, and right after it a word for a count."""
    stem, target = stems[array], _target(parameters[array])
    assert target is not None
    if _COPIES.search(verb) and [_target(each) for each in parameters[:2]] == [
        model.Void(),
        model.Void(const=True),
    ]:
        is_plain = len(parameters) == 3 and stems[2] in _SIZES | _NUMBERS
        return 2 if is_plain and stems[0] in _ENDS and stems[1] in _ENDS else None
    count = array + 1
    if count == len(parameters) or stems[count] not in _SIZES | _NUMBERS:
        return None
    before = parameters[array - 1] if array else Parameter("", model.Void())
    after = "".join(stems[count + 1 : count + 2])
    is_untyped = target == model.Void() and not stem.endswith(("buf", "buffer"))
    is_char = isinstance(target, model.Integer) and target.spelling == "char"
    is_byte = isinstance(target, model.Integer) and target.size == 1
    doubts = (
        not (stem in _ARRAYS | _ENDS or stem.endswith(("buf", "buffer")) or stem in _BYTES),
        stem in _ENDS and (_is_array(before.type) or (is_char and target.const)),
        stem == "bytes" and not (is_byte or isinstance(target, model.Void)),
        # A callback's context, and not content.
        isinstance(_target(before), model.FunctionType) and isinstance(target, model.Void),
        is_untyped and any(isinstance(_target(each), model.FunctionType) for each in parameters),
        # `push_nth(queue, data, n)`: a container's item, and its position.
        isinstance(target, model.Void) and stem == "data" and stems[count] in ("n", "num"),
        # `dst, length, src`: it may be the length of either.
        stem in _ENDS and after in _ENDS,
        # `size, count`: either may be 0.
        after in _SIZES | _NUMBERS | {"nmemb", "nitems"},
        # `put_varint(buf, n)` and `write_length(buf, length)` store the number itself.
        is_byte and not target.const and stems[count] in ("n", "num"),
        not target.const and bool(re.search(r"len|size|count|header|int\d*$", verb)),
    )
    return None if any(doubts) else count

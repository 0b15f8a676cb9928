"""Other types for the arguments of a call, since one Python value can stand for several."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from ..clang.kinds import Kind
from ..clang.libclang import Cursor
from ..types.spelling import spell, split_list

ANY = "auto"
_NUMBERS = [
    *("signed char", "unsigned char", "short", "unsigned short", "int", "unsigned int", "long"),
    *("unsigned long", "long long", "unsigned long long", "float", "double", "long double"),
]
"""From narrow to wide."""
_NUMBER = re.compile(rf"\b(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\b")
_FORWARDED = re.compile(r"type-parameter-\d+-\d+ &&(?:\.\.\.)?")
_CONTAINER = re.compile(r"std::(?:vector|set|map)<.*>")
_PLAIN_CONTAINER = re.compile(rf"std::(?:vector|set|map)<(?:std::\w+|{_NUMBER.pattern}|bool|\W)+>")
_MOST_READINGS = 64


def other_types(type: str, neighbours: Sequence[str], is_infix: bool) -> list[str]:
    """What else a bound function would take this Python value for."""
    if type == "std::string":
        return ["const char *"]
    if type in _NUMBERS:
        # `vector * 2` takes the vector's kind of number. No float becomes an integer.
        near = dict.fromkeys(_NUMBER.findall(" ".join(neighbours)))
        return [each for each in near if each != type and _is_real(each) >= _is_real(type)]
    if re.fullmatch(r"std::\w+<.*>", type):
        is_pair = type.startswith("std::tuple<") and len(split_list(type[11:-1])) == 2
        return [f"{type} &", *[type.replace("tuple", "pair", 1)] * is_pair]
    if type.endswith(" &") and not type.startswith("std::ostream"):
        target = type.removesuffix(" &")
        return [f"{target} &&", *[f"{target} *", f"std::shared_ptr<{target}>"] * (not is_infix)]
    return []


def _is_real(number: str) -> bool:
    return number.endswith(("float", "double"))


def declared_types(types: Sequence[str], rivals: Sequence[Cursor]) -> list[list[str]]:
    """For each argument, the types that the templates ask for, and that Python may convert to."""
    found: list[dict[str, None]] = [{} for _ in types]
    for rival in rivals:
        parameters = rival.type().parameters() if rival.kind == Kind.FUNCTION_TEMPLATE else []
        for type, declared, options in zip(types, map(spell, parameters), found, strict=False):
            if type.endswith("&"):
                if owner := re.fullmatch(
                    r"(const )?(?:std::)?unique_ptr<.*>( &)?(?: &&)?", declared
                ):
                    pointer = f"std::unique_ptr<{type.rstrip(' &')}>"
                    options[f"{owner[1] or ''}{pointer}{owner[2] or ''}"] = None
            elif type not in _NUMBERS and "type-parameter-" not in declared:
                is_number = declared.removeprefix("const ").rstrip(" &") in (*_NUMBERS, "bool")
                options.update({declared: None} if type == ANY or not is_number else {})
    return [[*options] for options in found]


def nearest(types: Sequence[str], others: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """The likeliest come first: those that narrow no number, and that change the fewest types."""
    starts = [*product(*(o if t == ANY else [t] for t, o in zip(types, others, strict=True)))]
    others = [() if t == ANY else o for t, o in zip(types, others, strict=True)]
    counts = range(len(types) + 1)
    every = (each for n in counts for start in starts for each in _changed(start, others, n))
    found = dict.fromkeys(islice(every, _MOST_READINGS))
    # However many numbers there are, they may all have to agree.
    for start, number in product(starts, _NUMBERS):
        found[tuple(number if number in o else t for t, o in zip(start, others, strict=True))] = (
            None
        )
    found.pop(tuple(types), None)
    return sorted(found, key=lambda reading: any(map(_narrows, types, reading)))


def _narrows(old: str, new: str) -> bool:
    return old in _NUMBERS and _NUMBERS.index(new) < _NUMBERS.index(old)


def _changed(
    types: Sequence[str], others: Sequence[Sequence[str]], count: int
) -> Iterator[tuple[str, ...]]:
    """Each way to replace `count` of the types."""
    for positions in combinations([i for i, each in enumerate(others) if each], count):
        yield from product(*(others[i] if i in positions else [t] for i, t in enumerate(types)))


def _parameters(function: Cursor | None) -> list[str]:
    """As its template declares them, if it has one."""
    template = function and function.template()
    source = template if template and template.kind == Kind.FUNCTION_TEMPLATE else function
    return [each.spelling() for each in source.type().canonical().parameters()] if source else []


def asks_for_its_pointers(
    types: Sequence[str], reading: Sequence[str], function: Cursor | None
) -> bool:
    """An object goes as a pointer only where one is declared, and not to a `T` or a `bool`."""
    declared = _parameters(function)
    for position, (old, new) in enumerate(zip(types, reading, strict=True)):
        if old.endswith("&") and new not in (old, f"{old}&"):
            smart = re.search(r"\w+_ptr<", new)
            pattern = smart[0] if smart and not new.endswith("*") else r"\*(?:const)? ?&*$"
            if position >= len(declared) or not re.search(pattern, declared[position]):
                return False
    return True


def as_variables(
    types: Sequence[str], function: Cursor | None, is_infix: bool, of_objects: str
) -> tuple[str, ...]:
    """A `T &&` may change a container, which has to be written back.

    `of_objects` is the format for a container that holds more than numbers and text.
    """
    declared = _parameters(function)
    if is_infix:  # Only a member leaves out its left operand.
        declared = ["", "", *declared][-len(types) :]
    elif declared and declared[-1].endswith("..."):
        declared += declared[-1:] * len(types)
    declared += [""] * len(types)
    return tuple(
        ("{} &" if _PLAIN_CONTAINER.fullmatch(type) else of_objects).format(type)
        if _FORWARDED.fullmatch(taken) and _CONTAINER.fullmatch(type)
        else type
        for type, taken in zip(types, declared, strict=False)
    )

"""Plurals, verbs and counts among the words of a name."""

import re
from collections.abc import Collection

from ..model.words import words

_COUNT_WORDS = {"len", "length", "size", "sz", "count", "cnt", "capacity", "cap"}
_COUNT_WORDS |= {"n", "nb", "nr", "num", "number", "max"}
_COUNT_PREFIXES = ("num", "max", "n")
_COUNT_SUFFIXES = ("length", "len", "size", "count", "cnt", "sz")
# None of "reopen", "closed" and "freeze" opens, closes or frees anything.
_PREFIXES = {"re", "un", "de", "is"}
_ENDINGS = {"d", "ed", "s", "r", "er", "st", "ze"}
_UNITS = {"byte", "char", "item", "element", "elem", "memb", "of"}


def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 2 and re.search(r"[^su]s$", word) else word


def is_plural(name: str) -> bool:
    return any(singular(word) != word for word in words(name)[-1:])


def stem(name: str) -> str:
    return "".join(map(singular, words(name)))


def split_verb(
    name: str, verbs: Collection[str], nouns: Collection[str] = ()
) -> tuple[str, tuple[str, ...]] | None:
    """The verb in a name, and its other words. A verb may be glued on, as in `opendir`.

    `nouns` are words that only look like verbs, as in the name of a library called OpenThing.
    """
    parts = words(name)
    candidates = [(index, word) for index, word in enumerate(parts) if word not in nouns]
    for index, word in candidates:
        if word in verbs:
            return word, parts[:index] + parts[index + 1 :]
    for index, word in candidates:
        for verb in sorted(verbs, key=lambda each: (-len(each), each)):
            rest = word.removesuffix(verb) if word.endswith(verb) else word.removeprefix(verb)
            if rest != word and rest not in (_PREFIXES if word.endswith(verb) else _ENDINGS):
                return verb, (*parts[:index], rest, *parts[index + 1 :])
    return None


def counted_by(name: str) -> str | None:
    """The stem of what an integer's name says it counts: "" if it names nothing in particular.

    `None` when it does not read as a count. `nodes` gives "ode", which then matches no pointer.
    """
    parts = words(name)
    rest = [word for word in parts if word not in _COUNT_WORDS]
    if len(rest) == len(parts):
        glued = "".join(parts)
        cut = [glued.removesuffix(suffix) for suffix in _COUNT_SUFFIXES]
        cut += [glued.removeprefix(prefix) for prefix in _COUNT_PREFIXES]
        rest = [each for each in cut if each != glued][:1]
        if not rest:
            return None
    return "".join(word for word in map(singular, rest) if word not in _UNITS)


def reads_as_count(name: str) -> bool:
    """Stricter than `counted_by`, for a name that no pointer's name confirms."""
    parts = words(name)
    glued = "".join(parts)
    return (
        counted_by(name) == ""
        or not _COUNT_WORDS.isdisjoint(parts)
        or glued.endswith(_COUNT_SUFFIXES)
        or (glued.startswith(_COUNT_PREFIXES) and is_plural(name))
    )

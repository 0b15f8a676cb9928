"""Reads identifiers as words, whatever their case convention."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """`XML_ParserCreateNS` gives xml, parser, create, ns."""
    return tuple(word.lower() for word in _WORD.findall(name))


def word_starts(name: str) -> list[int]:
    return [found.start() for found in _WORD.finditer(name)]

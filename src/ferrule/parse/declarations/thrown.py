"""Finds the classes that the headers throw, or say that they throw."""

import re

from ..context import Context

_NAME = rb"(?:::)?(?:\w+::)*(\w+)"
# Each starts with a plain word, which makes the search many times quicker.
_THROWN = [
    re.compile(rb"throw(?<!\wthrow)\b\s*\(?\s*" + _NAME + rb"\s*[({<]"),
    re.compile(rb"throw(?<=[@\\]throw)s?\s+" + _NAME),
    re.compile(rb"exception(?<=[@\\]exception)\s+" + _NAME),
]


def thrown_names(context: Context) -> frozenset[str]:
    """The parser skips the bodies of functions, so these come from the text."""
    files = map(context.files.at, context.index.read if context.is_cpp else ())
    texts = [context.files.main.text, *(file.text for file in files if file.own)]
    names = (name for text in texts for pattern in _THROWN for name in pattern.findall(text))
    return frozenset(name.decode() for name in names)

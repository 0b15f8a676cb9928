"""Finds the classes that the headers throw, or say that they throw."""

import re

from ..context import Context

_NAME = rb"(?:::)?(?:\w+::)*(\w+)"
_STATEMENT = rb"\bthrow\b\s*\(?\s*" + _NAME + rb"\s*[({<]"
_THROWN = re.compile(_STATEMENT + rb"|[@\\](?:throws?|exception)\s+" + _NAME)


def thrown_names(context: Context) -> frozenset[str]:
    """The parser skips the bodies of functions, so these come from the text."""
    files = map(context.files.at, context.index.read if context.is_cpp else ())
    texts = [context.files.main.text, *(file.text for file in files if file.own)]
    matches = (match for text in texts for match in _THROWN.finditer(text))
    return frozenset((match[1] or match[2]).decode() for match in matches)

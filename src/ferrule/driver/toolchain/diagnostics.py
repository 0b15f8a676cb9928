"""Reads the messages of gcc and clang."""

import re
from dataclasses import dataclass, field

Place = tuple[str, int]

_MESSAGE = re.compile(
    r"(?P<file>.+?):(?P<line>\d+):(?:\d+:)? (?P<kind>(?:fatal )?error|warning|note|sorry[^:]*): "
    r"(?P<text>.*)"
)
_CONTEXT = re.compile(
    r"(?:In file included from | +from | +inlined from .* at )?(?P<file>.+?):(?P<line>\d+)[:,]"
)
# In C these are warnings, and the call that they describe would pass or return the wrong bits.
_UNSAFE_WARNING = re.compile(r"\[-W(implicit-function-declaration|int-conversion)\]")
_INSTANCE = re.compile(r"(?:In instantiation of|required from) ['\u2018](.*)['\u2019]:?$")
_REQUESTED = re.compile(r"in instantiation of [a-z ]+ '(.*)' requested here$")
_OPTION = re.compile(r" \[-[Wf][^]]*\]$")


@dataclass
class Diagnostic:
    text: str
    is_error: bool
    """Otherwise a warning that generated code must not cause, though a library's own code may."""
    places: list[Place] = field(default_factory=list)
    """Its own place, then those of the templates and macros that led there, then its notes'."""
    instances: list[str] = field(default_factory=list)
    """The instances of templates that led there, as the compiler prints them. Each has failed."""


def read_diagnostics(output: str) -> list[Diagnostic]:
    """The errors, and the warnings that matter, in a compiler's output."""
    found = []
    current = Diagnostic("", False)
    # gcc says how it got somewhere before the message, and clang says it afterwards, in notes.
    context: list[Place] = []
    instances: list[str] = []
    for line in output.splitlines():
        if message := _MESSAGE.match(line):
            places = [(message["file"], int(message["line"])), *context]
            context = []
            if message["kind"] == "note":
                current.places += places
                current.instances += _REQUESTED.findall(line)
                instances = []
                continue
            text = _OPTION.sub("", message["text"]).replace("\u2018", "'").replace("\u2019", "'")
            current = Diagnostic(text, message["kind"] != "warning", places, instances)
            instances = []
            if current.is_error or _UNSAFE_WARNING.search(line):
                found.append(current)
            continue
        if step := _CONTEXT.match(line):
            context.append((step["file"], int(step["line"])))
        instances += _INSTANCE.findall(line)
    return found

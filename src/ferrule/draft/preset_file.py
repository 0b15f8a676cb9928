"""A preset file with drafted rules, for a person to review and keep."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, fields
from itertools import groupby

from ..emit.text import printable
from . import Rule, Suggestion

_WIDTH = 100
_INDENT = " " * 4

_INTRODUCTION = '''\
"""A preset drafted by `ferrule init`. Use it with `ferrule.load(PATH)` or `ferrule build PATH`.

The rules are guesses from names, types, comments and attributes, and each follows its reason.
Check them against the library's manual: a wrong Handle frees memory twice. Rules that are
commented out are doubtful; remove the # from those that are right.
"""
'''
_HEADINGS = {
    "findings": "Findings. These come from what `ferrule check` saw the library do.",
    "errors": "Errors. Status and Raises turn the library's failures into exceptions.",
    "methods": "Methods. A type's functions are also its methods, without their prefix.",
    "ownership": "Ownership. What `create` gives is freed by `destroy`, and Keeps stops an "
    "argument from being freed before the object that was made from it.",
    "function": "Functions. Length makes one argument of a pointer and its count, and Out turns a "
    "parameter into a result. Nullable allows None, and Transient releases a callback.",
    "callback": "Callbacks. With Length, the Python function gets one bounded pointer. With "
    "Transient, an argument closes when it returns.",
    "struct": "Structs. With Length, a field is an array with checked bounds.",
}
_NO_LIBRARY = (
    "Name what defines the functions, unless the headers or the C library do: "
    'libraries=["NAME"] as for -lNAME, or packages=["NAME"] as for pkg-config.'
)


def preset_file(settings: Mapping[str, object], suggestions: Sequence[Suggestion]) -> str:
    """`settings` are the fields of the `Preset`, apart from its rules."""
    lines = [_INTRODUCTION, "from ferrule import Preset"]
    lines += _imports(suggestions)
    lines += ["", "rules = [", *_rule_list(suggestions), "]"] if suggestions else []
    lines += ["", "preset = Preset("]
    for name, value in settings.items():
        lines += _argument(f"{name}=", value, _INDENT)
    if not {"libraries", "packages", "sources"} & settings.keys():
        lines += _comment(_NO_LIBRARY)
    if suggestions:
        lines.append(f"{_INDENT}rules=rules,")
    else:
        lines += _comment("Nothing in the headers suggests a rule. ferrule.rules lists them all.")
    return "\n".join([*lines, ")", ""])


def _imports(suggestions: Sequence[Suggestion]) -> list[str]:
    """Doubtful rules are imported too, so that removing a # is enough."""
    every = {type(rule).__name__ for each in suggestions for rule in each.rules}
    used = {type(rule).__name__ for each in suggestions if each.confident for rule in each.rules}
    line = f"from ferrule.rules import {', '.join(sorted(every))}"
    return [line + "  # noqa: F401" * (every != used)] if every else []


def _rule_list(suggestions: Sequence[Suggestion]) -> Iterator[str]:
    active: set[Rule] = set()
    for position, (topic, section) in enumerate(groupby(suggestions, lambda each: each.topic)):
        yield from [""] * (position > 0)
        yield from _comment(f"---- {_HEADINGS[topic]}")
        for subject, group in groupby(section, lambda each: each.subject):
            yield ""
            yield from _comment(subject)
            for each in group:
                yield from _comment(f"{'Why' if each.confident else 'Doubtful'}: {each.reason}.")
                for rule in (rule for rule in each.rules if rule not in active):
                    for line in _call(rule):
                        yield line if each.confident else f"{_INDENT}# {line[len(_INDENT) :]}"
                active.update(each.rules if each.confident else ())


def _comment(text: str) -> list[str]:
    """Two marks set prose apart from a rule that is commented out."""
    start = f"{_INDENT}## "
    flat = " ".join(printable(text).split())
    return textwrap.wrap(
        flat, _WIDTH, initial_indent=start, subsequent_indent=f"{start}  ", break_long_words=False
    )


def _call(rule: Rule) -> list[str]:
    arguments = []
    for field in fields(rule):
        value = getattr(rule, field.name)
        is_named = field.kw_only is True or field.default is not MISSING
        if value != field.default:
            arguments.append((f"{field.name}=" if is_named else "", value))
    head = f"{_INDENT}{type(rule).__name__}("
    line = f"{head}{', '.join(label + _literal(value) for label, value in arguments)}),"
    if len(line) <= _WIDTH - 2:
        return [line]
    body = (line for label, value in arguments for line in _argument(label, value, _INDENT * 2))
    return [head, *body, f"{_INDENT}),"]


def _argument(label: str, value: object, indent: str) -> list[str]:
    line = f"{indent}{label}{_literal(value)},"
    if len(line) <= _WIDTH - 2 or not isinstance(value, list | tuple):
        return [line]
    items = (f"{indent}{_INDENT}{_literal(item)}," for item in value)
    return [f"{indent}{label}[", *items, f"{indent}],"]


def _literal(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    has_no_quotes = isinstance(value, str) and not {'"', "'"}.intersection(value)
    return f'"{repr(value)[1:-1]}"' if has_no_quotes else repr(value)

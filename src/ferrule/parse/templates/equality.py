"""Tells for which classes an `==` that a wheel lacks is one that C++ has."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ..clang.libclang import Cursor
from ..context import Context
from .call_probes import call_probe, chosen, compiling, value
from .offers import generic_operands


def mark_comparisons(context: Context, keys: Iterable[str]) -> None:
    """Sets `compared` in the templates that have been offered. `keys` are the module's classes."""
    frontend, templates = context.frontend, context.templates
    families = defaultdict(list)
    for key in keys:
        families[_family(key)].append(key)
    calls = {
        (place, other): f"{value(f'{each.parent} &')} == {value(f'{other} &')}"
        for place, each in templates.items()
        if each.name == "operator=="
        for other in families[_family(each.parent)]
    }
    answers = frontend.probe([call_probe(each, str(i)) for i, each in enumerate(calls.values())])
    found = {
        pair: function
        for pair, function in zip(calls, map(chosen, answers), strict=True)
        if function and function.name() == "operator=="
    }
    # Bodies take seconds to read. Only of a template for any type do they tell which it is for.
    if doubtful := [pair for pair, function in found.items() if _takes_any_type(function)]:
        verdicts = compiling(context, [calls[pair] for pair in doubtful])
        for pair, compiles in zip(doubtful, verdicts, strict=True):
            if not compiles:
                del found[pair]
    for place, other in found:
        templates[place] = replace(templates[place], compared=(*templates[place].compared, other))


def _family(key: str) -> str:
    """What the instances of one template have in common."""
    return key.partition("<")[0]


def _takes_any_type(function: Cursor) -> bool:
    template = function.template()
    return template is not None and generic_operands(template) == [None, None]

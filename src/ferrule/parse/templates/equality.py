"""Tells for which classes an `==` that a wheel lacks is one that C++ has."""

from dataclasses import replace

from ..clang.libclang import Cursor
from ..context import Context
from .call_probes import call_probe, chosen, value
from .offers import generic_operands


def mark_own_comparisons(context: Context) -> None:
    """Sets `compares_own` in the templates that have been offered."""
    frontend, templates = context.frontend, context.templates
    operands = {
        place: value(f"{each.parent} &")
        for place, each in templates.items()
        if each.name == "operator=="
    }
    calls = {place: f"{each} == {each}" for place, each in operands.items()}
    answers = frontend.probe([call_probe(each, str(i)) for i, each in enumerate(calls.values())])
    found = {
        place: function
        for place, function in zip(calls, map(chosen, answers), strict=True)
        if function and function.name() == "operator=="
    }
    # Bodies take seconds to read. Only of a template for any type do they tell which it is for.
    if doubtful := [place for place, function in found.items() if _takes_any_type(function)]:
        texts = [f"void ferrule_{i}() {{ (void)({calls[p]}); }}" for i, p in enumerate(doubtful)]
        with frontend.compile(texts) as answers:
            for place, answer in zip(doubtful, answers, strict=True):
                if answer.error:
                    del found[place]
    for place in found:
        templates[place] = replace(templates[place], compares_own=True)


def _takes_any_type(function: Cursor) -> bool:
    template = function.template()
    return template is not None and generic_operands(template) == [None, None]

"""Finds the function that a call would choose, which is how an instance of one is made.

A probe is `typedef decltype(call) ...`, so nothing is run and no body has to compile.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..clang.frontend import Answer
from ..clang.kinds import RECORDS, Kind
from ..clang.libclang import CType, Cursor
from ..context import Context
from ..types.naming import enclosing
from ..types.spelling import spell, template_parameters
from .members import declared_in, in_scope

_CANONICAL_PARAMETER = re.compile(r"type-parameter-0-(\d+)")


def value(type: str) -> str:
    return f"ferrule_value<{type}>()"


def has_default(parameter: Cursor) -> bool:
    return " = " in parameter.printed()


def call_probe(call: str, label: str) -> str:
    return f"typedef decltype({call}) ferrule_call_{label};"


def compiling(context: Context, calls: Sequence[str]) -> list[bool]:
    """Whether each compiles with its body, which takes as long as reading the headers."""
    texts = [f"void ferrule_{number}() {{ (void)({each}); }}" for number, each in enumerate(calls)]
    with context.frontend.compile(texts) as answers:
        return [not each.error for each in answers]


def _receiver(function: Cursor, owner: str) -> str:
    const = "const " if function.has("CXXMethod_isConst") else ""
    return value(f"{const}{owner} {function.type().ref_qualifier() or '&'}")


def method_probe(method: Cursor, owner: str, label: str) -> str:
    """Call a method that is not a template, so that its result type is deduced."""
    arguments = ", ".join(value(spell(each)) for each in method.type().parameters())
    return call_probe(f"{_receiver(method, owner)}.{method.name()}({arguments})", label)


def template_probe(
    context: Context,
    template: Cursor,
    owner: str | None,
    arguments: Sequence[str],
    label: str,
    deduce: bool = False,
) -> str:
    """Call one function template, with exactly the parameter types that these arguments give it.

    An alias template with the same parameters, in the same scope, works those types out. With
    `deduce` the call leaves the arguments unsaid, since saying them can break a rival overload.
    """
    parameters, types = _head(template, in_instance="<" in (owner or ""))
    count = len(types)
    if types and types[-1].endswith("..."):
        count += max(len(arguments) - len(parameters) + 1, 0) - 1
    listed = ", ".join(arguments)
    signature = f"ferrule_signature_{label}"
    values = ", ".join(
        value(f"typename ferrule_parameter<{position}, {signature}<{listed}>>::type")
        for position in range(count)
    )
    kind = template.templated_kind()
    if owner is None:
        call = f"::{context.names.qualified(template)} <{listed}>({values})"
    elif kind == Kind.CONSTRUCTOR:
        call = f"::new {owner}({values})"
    elif kind == Kind.CONVERSION:
        call = f"{_receiver(template, owner)}.operator {listed}()"
    elif deduce:
        call = f"{_receiver(template, owner)}.{template.name()}({values})"
    else:
        call = f"{_receiver(template, owner)}.template {template.name()} <{listed}>({values})"
    head = ", ".join(parameters)
    alias = f"template <{head}> using {signature} = void({', '.join(types)}); "
    text = (alias if count else "") + call_probe(call, label)
    return in_scope(context, enclosing(template), text, f"ferrule_scope_{label}")


def _head(template: Cursor, in_instance: bool) -> tuple[list[str], list[str]]:
    """The declarations of a function template's parameters, and the types of its function's."""
    parameters = template_parameters(template)
    declared = [each.printed() for each in parameters]
    written = [each.spelling() for each in template.type().parameters()]
    canonical = [each.spelling() for each in template.type().canonical().parameters()]
    # Each `auto` among the function's parameters adds one that the template does not list.
    names = [each.name() for each in parameters]
    for text in canonical:
        for number in map(int, _CANONICAL_PARAMETER.findall(text)):
            if number == len(names):
                names.append(f"FerruleAuto{number}")
                declared.append(f"class{'...' * text.endswith('...')} {names[-1]}")
    # As written, an instance's types show the class's arguments without their namespaces.
    is_misleading = in_instance and all(each.kind == Kind.TYPE_PARAMETER for each in parameters)
    if len(names) == len(parameters) and not is_misleading:
        return declared, written
    return declared, [
        text if "(" in plain else _CANONICAL_PARAMETER.sub(lambda m: names[int(m[1])], plain)
        for text, plain in zip(written, canonical, strict=True)
    ]


def chosen(answer: Answer) -> Cursor | None:
    """The function that the probe's call resolved to."""
    typedefs = [each for each in declared_in(answer) if each.name().startswith("ferrule_call_")]
    if answer.error or not typedefs:
        return None
    call = next((each for each in typedefs[0].descendants() if each.kind == Kind.CALL), None)
    function = call.referenced() if call else None
    if function is None or function.kind in RECORDS or function.name() == "ferrule_value":
        return None
    return function


def _around_values(answer: Answer) -> list[list[Cursor]]:
    """For each `value` in the probe's call, the expressions that it is part of, from the inside."""

    def find(cursor: Cursor, around: list[Cursor]) -> Iterator[tuple[int, list[Cursor]]]:
        if cursor.kind == Kind.CALL and cursor.name() == "ferrule_value":
            yield cursor.place()[2], around
            return
        for child in cursor.children():
            yield from find(child, [cursor, *around])

    return [around for _, around in sorted(dict(find(answer.cursors[-1], [])).items())]


def conversions(answer: Answer) -> list[list[CType]]:
    """For each `value` in the probe's call, the types that the language turns it into, in turn."""
    casts = (
        takewhile(lambda each: each.kind == Kind.UNEXPOSED_EXPRESSION, around)
        for around in _around_values(answer)
    )
    return [[cast.type().canonical() for cast in each] for each in casts]


def converting_constructors(answer: Answer) -> Iterator[tuple[int, Cursor]]:
    """Those that the probe's call applies, each with the position of its `value`."""
    for position, around in enumerate(_around_values(answer)):
        called = [each.referenced() for each in around if each.kind == Kind.CALL][:-1]
        if made := [each for each in called if each and each.kind == Kind.CONSTRUCTOR]:
            yield position, made[-1]

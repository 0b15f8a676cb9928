"""Counts that no rule names, and that are still checked against their arrays.

A tie can only refuse a call, so it is made only where a correct program cannot be refused.
"""

import re
from collections.abc import Iterator

from .... import model
from ....model.spelling import referent
from ....rules import Length, Unchecked
from ...abi import Kind, Role, Unit
from ...bindings import ParameterPlan, Tie
from ...expressions.evaluators import Answer, DoesNotCompile
from ..call_sites import before_call, parameter_indices
from ..pending import PendingSignature
from . import count_names

_ACCESS = re.compile(r"access\(_*(?:read_only|write_only|read_write)_*, (\d+), (\d+)\)")
_ARITHMETIC = re.compile(r"[\w\s*/+()-]+")


def apply(pending: PendingSignature) -> None:
    """After the rules that give a parameter a length or a role, which say more."""
    parameters = pending.signature.parameters
    arrays = {index for index, each in enumerate(parameters) if _is_free_array(each)}
    for match in pending.rules(Unchecked):
        if (index := pending.index(match, match.rule.member)) is None:
            continue
        if parameters[index].converter.kind in (Kind.POINTER, Kind.STRING):
            arrays.discard(index)
            pending.applied.append(match)
        else:
            pending.refuse(match, f'"{parameters[index].name}" is not a pointer: name the array.')
    if not arrays:
        return
    for index, tie in (*_stated(pending, arrays), *_inferred(pending)):
        array, count = parameters[index], parameters[tie.count]
        is_given = count.role in (Role.ARGUMENT, Role.COUNT) and count.converter.is_integer
        is_free = index in arrays and not (array.tie or array.length_expression)
        if is_free and is_given and count.converter.size <= 8:
            array.tie = tie


def _is_free_array(parameter: ParameterPlan) -> bool:
    converter = parameter.converter
    return (
        parameter.role == Role.ARGUMENT
        and converter.kind in (Kind.POINTER, Kind.STRING)
        and converter.nullable
        and parameter.length is None
        and not (parameter.length_expression or parameter.extent)
    )


def _stated(pending: PendingSignature, arrays: set[int]) -> Iterator[tuple[int, Tie]]:
    function, total = pending.function, len(pending.signature.parameters)
    indices = parameter_indices(pending, is_after=False)
    declared = function.type.parameters
    for index, parameter in enumerate(declared, total - len(declared)):
        if not (count := parameter.count) or index not in arrays:
            continue
        # A Cast rule may have changed what an element is.
        in_bytes = count.in_bytes or parameter.type != pending.types[index]
        if count.text in indices:
            unit = Unit.IN_BYTES if in_bytes else Unit.IN_ELEMENTS
            yield index, Tie(indices[count.text], unit, is_stated=True)
        elif not in_bytes and _ARITHMETIC.fullmatch(count.text):
            _add_expression(pending, index, count.text)
    for match in filter(None, map(_ACCESS.fullmatch, function.attributes)):
        index, counter = int(match[1]) - 1, int(match[2]) - 1
        if index in arrays and 0 <= counter < total:
            is_cast = declared[index - total].type != pending.types[index]
            yield index, Tie(counter, Unit.IN_BYTES if is_cast else Unit.IN_ELEMENTS, True)


def _add_expression(pending: PendingSignature, index: int, text: str) -> None:
    """For `a[rows * columns]`. A string may end at its NUL."""
    parameter = pending.signature.parameters[index]
    if parameter.converter.kind == Kind.STRING:
        return
    rule = Length(pending.function.name, parameter.name, text)
    try:
        parameter.length_expression = before_call(pending, rule, text, Answer.LENGTH)
    except DoesNotCompile:
        return
    parameter.may_be_absent = True


def _inferred(pending: PendingSignature) -> Iterator[tuple[int, Tie]]:
    function = pending.function
    first = len(pending.types) - len(function.type.parameters)
    named = [
        model.Parameter(each.name, referent(type))
        for each, type in zip(function.type.parameters, pending.types[first:], strict=True)
    ]
    for array, count, in_bits in count_names.pairs(function, named):
        unit = Unit.IN_BITS if in_bits else Unit.IN_BYTES
        yield first + array, Tie(first + count, unit, is_stated=False)

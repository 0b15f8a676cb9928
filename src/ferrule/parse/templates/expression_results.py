"""Deals with results that are expression templates.

`a + b` in a numerical library gives an object of a new type that stands for the sum. Bound
without members it would be useless, so it is evaluated into the operands' own type instead.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...model import Function, Pointer, RecordType
from ..clang.frontend import Answer
from ..context import Context
from ..select.needed_types import Closure
from ..types.conversion import tag_keys
from .call_probes import value
from .offers import is_operator, offer_instead

_ITERATION = re.compile(r"c?r?(?:begin|end)")
_MAX_SIZE = 64
"""An expression refers to its operands. Anything larger holds data of its own."""


def evaluate_expressions(
    context: Context, closure: Closure, functions: dict[object, Function]
) -> None:
    """Rewrite or leave out the methods and operators that return an instance with no members."""
    owners = {
        key: contents
        for key, contents in closure.contents.items()
        if key in closure.with_members and contents.record.template_arguments
    }
    pairs: dict[tuple[str, str], None] = {}
    for key, contents in owners.items():
        results = (_bare_result(closure, method) for method in contents.record.methods)
        pairs.update(((key, result), None) for result in results if result and key in result)
    operators = {}
    for identity, function in functions.items():
        result = _bare_result(closure, function)
        if result and function.name.startswith("operator"):
            inside = [key for key in owners if key in result and _takes(function, key)]
            if inside:
                operators[identity] = inside[0], result
    pairs.update(dict.fromkeys(operators.values()))
    answers = context.frontend.probe([_probe(*pair, i) for i, pair in enumerate(pairs)])
    evaluable = {
        pair
        for pair, answer in zip(pairs, answers, strict=True)
        if not answer.error and not _owns_a_copy(answer)
    }
    for identity, pair in operators.items():
        if pair in evaluable:
            functions[identity] = _returning(functions[identity], pair[0])
    for key, contents in owners.items():
        mutators = {m.name for m in contents.record.methods if m.kind == "method" and not m.const}
        methods = []
        for method in contents.record.methods:
            result = _bare_result(closure, method)
            # A copy would lose what is written through a view.
            is_view = method.name in mutators or any(
                isinstance(parameter.type, Pointer) for parameter in method.type.parameters
            )
            # In an extension, every other instance is without members until it is used.
            may_be_proxy = context.request.host and not _is_arithmetic(method)
            if (key, result) in evaluable and not (is_view or may_be_proxy):
                methods.append(_returning(method, key))
            elif result is None or method.requested_as or not closure.is_large(key):
                methods.append(method)
            else:
                # These can take minutes to compile, for a result that nothing could be done with.
                reason = f'its result has no members; to bind it, add Instantiate("{result}")'
                offer_instead(context, method, reason)
        contents.record = replace(contents.record, methods=tuple(methods))


def evaluated_type(context: Context, function: Function, operands: Sequence[str]) -> str | None:
    """The class that the result is evaluated into, if it is an expression over these classes.

    By custom `eval()` says which. Without that custom, arithmetic gets the type of an operand. Any
    other result that converts to an operand may be a lock, a view or an optional.
    """
    assert isinstance(function.type.result, RecordType)
    result = function.type.result.key
    operands = [key for key in operands if key in result[1:]]
    if not operands:
        return None
    probes = [_eval_probe(key, number) for number, key in enumerate([result, *operands])]
    probes += [_probe(key, result, number) for number, key in enumerate(operands)]
    own, *answers = context.frontend.probe(probes)
    if not own.error:
        type = context.types.convert(own.cursors[0].underlying().canonical())
        return type.key if isinstance(type, RecordType) else None
    if _is_arithmetic(function) and all(answer.error for answer in answers[: len(operands)]):
        for key, answer in zip(operands, answers[len(operands) :], strict=True):
            if not answer.error and not _owns_a_copy(answer):
                return key
    return None


def _is_arithmetic(function: Function) -> bool:
    return is_operator(function.name) and function.name not in ("operator()", "operator[]")


def _eval_probe(key: str, number: int) -> str:
    name = f"ferrule_evaluated_{number}"
    return f"""\
typedef __remove_cvref(decltype({value(key)}.eval())) {name};
static_assert(__is_convertible({key}, {name}), "");"""


def _bare_result(closure: Closure, function: Function) -> str | None:
    result = function.type.result
    if not isinstance(result, RecordType) or _ITERATION.fullmatch(function.name):
        return None
    is_instance = closure.contents[result.key].record.template_arguments
    return result.key if is_instance and result.key not in closure.with_members else None


def _takes(function: Function, key: str) -> bool:
    """Whether an operand is the record, or a base that has it as a template argument."""
    return any(key in each for p in function.type.parameters for each in tag_keys(p.type))


def _returning(function: Function, key: str) -> Function:
    return replace(function, type=replace(function.type, result=RecordType(key, approximate=True)))


def _probe(owner: str, expression: str, number: int) -> str:
    return f"""\
typedef {owner} ferrule_owner_{number}; typedef {expression} ferrule_expression_{number};
struct ferrule_unrelated_{number} {{}};
static_assert(sizeof({value(expression)}) <= {_MAX_SIZE}
    && __is_convertible(ferrule_expression_{number}, ferrule_owner_{number})
    && !__is_convertible(ferrule_unrelated_{number}, ferrule_owner_{number}), "");"""


def _owns_a_copy(answer: Answer) -> bool:
    owner, expression = (cursor.underlying().canonical() for cursor in answer.cursors[:2])
    return any(each.type().canonical().unqualified().id == owner.id for each in expression.fields())

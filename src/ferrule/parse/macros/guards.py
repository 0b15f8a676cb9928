"""Finds what a macro is sure to divide by or to point through, so that 0 there is an error."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...model import Function
from ...model.declarations import Precondition
from ..clang.tokens import closing, is_name, without_parentheses, words
from ..context import Context
from .table import PLACEHOLDER, placeholder

_BRANCHES = words("? && ||")
_UNEVALUATED = words("sizeof typeof __typeof__ decltype _Alignof alignof _Generic")
_PREFIXES = words("+ - ~ ! * & ++ --") | _UNEVALUATED
_TAGS = words("struct union enum class")
_SIDE_EFFECTS = words("= += -= *= /= %= |= &= ^= <<= >>= ++ -- { ,")


def guarded(context: Context, functions: Sequence[Function], tokens: list[str]) -> list[Function]:
    operands = [
        (mark, operand)
        for mark, operand in _operands(tokens)
        if _is_repeatable(operand)
        and _can_vary(context, operand)
        # A parameter itself is `nonnull`.
        and not (mark == "->" and len(operand) == 1 and operand[0].startswith(PLACEHOLDER))
    ]
    return [_with(function, operands) if operands else function for function in functions]


def _can_vary(context: Context, operand: list[str]) -> bool:
    """`(struct stat *)0` cannot, though a function has that name too."""
    names = (name for before, name in pairwise(["", *operand]) if before not in _TAGS)
    return any(each.startswith(PLACEHOLDER) or each in context.names.ordinary for each in names)


def _with(function: Function, operands: Sequence[tuple[str, list[str]]]) -> Function:
    names = {placeholder(i): each.name for i, each in enumerate(function.type.parameters)}
    found = (
        Precondition(
            f"({' '.join(names.get(token, token) for token in operand)}) != 0",
            ValueError if mark == "->" else ZeroDivisionError,
        )
        for mark, operand in operands
    )
    return replace(function, preconditions=tuple(dict.fromkeys(found)))


def _operands(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Those of each `->`, `/` and `%` that no condition can pass over, in the order of use."""
    if ";" in tokens:
        return
    divisors, resume = [], 0
    has_branched = [False]  # for each open bracket
    for position, token in enumerate(tokens):
        if position < resume:
            continue
        if token in _UNEVALUATED:
            resume = _end(tokens, position)
        elif token in ("(", "[", "{"):
            has_branched.append(False)
        elif token in (")", "]", "}"):
            has_branched.pop()
        elif token in _BRANCHES:
            has_branched[-1] = True
        elif token == "->" and not any(has_branched):
            yield token, without_parentheses(tokens[_start(tokens, position) : position])
        elif token in ("/", "%") and not any(has_branched):
            divisors.append(tokens[position + 1 : _end(tokens, position + 1)])
    # A divisor may hold a division of its own.
    yield from (("/", without_parentheses(each)) for each in reversed(divisors))


def _start(tokens: list[str], end: int) -> int:
    """Where the postfix expression that stops at `end` begins."""
    start, depth = end, 0
    while start > 0:
        start -= 1
        depth += (tokens[start] in (")", "]")) - (tokens[start] in ("(", "["))
        if depth or tokens[start] in ("[", "->", "."):
            continue
        before = tokens[start - 1] if start else ""
        if before not in ("->", ".") and not (tokens[start] == "(" and is_name(before)):
            break
    return start


def _end(tokens: list[str], start: int) -> int:
    """Where the operand that begins at `start` stops. For `(int)-x`, that is too soon."""
    end = start
    while end < len(tokens):
        token = tokens[end]
        end = closing(tokens, end) + 1 if token in ("(", "[") else end + 1
        after = tokens[end] if end < len(tokens) else ")"
        is_cast = token == "(" and is_name(after)
        if after in ("->", "."):
            end += 1
        elif token not in _PREFIXES and not is_cast and after not in ("(", "["):
            break
    return end


def _is_repeatable(operand: list[str]) -> bool:
    calls = any(is_name(a) and b == "(" for a, b in pairwise(operand))
    return not calls and (_SIDE_EFFECTS | _UNEVALUATED).isdisjoint(operand)

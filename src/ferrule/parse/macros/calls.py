"""Infers a function-like macro's parameter types from the calls that it makes."""

from collections.abc import Iterator
from dataclasses import replace

from ...model import Function, FunctionType, Pointer
from ..clang.kinds import ALIASES, FLOATING, SIGNED, TAGS, UNSIGNED, Kind, TypeKind
from ..clang.libclang import CType, Cursor
from ..clang.tokens import TYPE_WORDS, closing, is_name, split_at_commas, without_parentheses, words
from ..context import Context, Described
from ..types.spelling import spell

_PREFIX = "ferrule_argument_"
_ARITHMETIC = words("+ - * / % | & ^ ~ << >> ( )")
_WRITES = words("= += -= *= /= %= |= &= ^= <<= >>= ++ --")
_INSPECTS = words("sizeof typeof __typeof__ decltype _Alignof alignof _Generic")


class NotInferable(Exception):
    """Says why a macro cannot become a function."""


def placeholder(position: int) -> str:
    return f"{_PREFIX}{position}_"


def prototype(context: Context, name: str, parameters: list[str], tokens: list[str]) -> str:
    """Declare a function with the macro's parameters, and a last one that points to its result."""
    types: dict[str, str] = {}
    for argument, type in _uses(context, tokens):
        types.setdefault(argument, type)
    arguments = list(map(placeholder, range(len(parameters))))
    for parameter, argument in zip(parameters, arguments, strict=True):
        if _needs_the_expression(tokens, argument):
            raise NotInferable(f"it needs its argument {parameter} as source text, not as a value")
        if argument not in types:
            raise NotInferable(
                f"the type of its parameter {parameter} cannot be inferred; "
                "wrap it in a function in the preset's code"
            )
    declared = "".join(f"__typeof__({types[argument]}) {argument}, " for argument in arguments)
    return f"void ferrule_call_{name}({declared}__typeof__({name}({', '.join(arguments)})) *);"


def import_call(
    context: Context, described: Described, names: list[str], prototype: Cursor
) -> Function:
    *cursors, last = prototype.parameters()
    parameters = tuple(
        replace(context.types.parameter(cursor), name=name)
        for cursor, name in zip(cursors, names, strict=True)
    )
    result = context.types.convert(last.type())
    assert isinstance(result, Pointer)
    type = FunctionType(result.target, parameters)
    return Function(**described, type=type, kind="macro", definition="inline")


def _needs_the_expression(tokens: list[str], argument: str) -> bool:
    """Whether the macro quotes, pastes, measures, assigns or takes the address of an argument."""
    for position, token in enumerate(tokens):
        if token != argument:
            if argument in token:
                return True
            continue
        start, end = position, position + 1
        while tokens[start - 1 : start] == ["("] and tokens[end : end + 1] == [")"]:
            if start > 1 and is_name(tokens[start - 2]) and tokens[start - 2] not in _INSPECTS:
                break
            start, end = start - 1, end + 1
        before = ["(", "(", *tokens[:start]][-2:]
        after = tokens[end] if end < len(tokens) else ""
        if before[1] in _INSPECTS or before[1] in ("++", "--") or after in _WRITES:
            return True
        if before[1] == "&" and before[0] in ("(", ",") and after not in ("->", "["):
            return True
    return False


def _uses(context: Context, tokens: list[str]) -> Iterator[tuple[str, str]]:
    """Each placeholder that is passed to a known function, with the type that it must have."""
    for position, token in enumerate(tokens[:-1]):
        if tokens[position + 1] != "(" or not is_name(token):
            continue
        if position and tokens[position - 1] in (".", "->"):
            continue
        arguments = split_at_commas(tokens[position + 2 : closing(tokens, position + 1)])
        expected = _parameter_types(context, token, len(arguments))
        for argument, type in zip(arguments, expected, strict=False):
            yield from _argument_uses(context, without_parentheses(argument), type)


def _argument_uses(context: Context, tokens: list[str], type: CType) -> Iterator[tuple[str, str]]:
    spelling = spell(type) if context.is_cpp else type.spelling()
    canonical = type.canonical()
    while tokens[:1] == ["("] and _is_type(context, cast := tokens[1 : closing(tokens, 0)]):
        tokens = without_parentheses(tokens[len(cast) + 2 :])
        # `(char *)` is the old way to pass any pointer as `void *`.
        takes_anything = canonical.kind == TypeKind.POINTER and (
            canonical.pointee().kind == TypeKind.VOID
        )
        if not (takes_anything and cast == ["char", "*"]):
            spelling = " ".join(cast)
    if len(tokens) == 1 and tokens[0].startswith(_PREFIX):
        yield tokens[0], spelling
    elif any(canonical.kind in kinds for kinds in (SIGNED, UNSIGNED, FLOATING)):
        operands = [token for token in tokens if token not in _ARITHMETIC]
        dereferences = any(
            token == "*" and before in _ARITHMETIC - {")"}
            for before, token in zip(["(", *tokens], tokens, strict=False)
        )
        if not dereferences and all(t.startswith(_PREFIX) or t[0].isdigit() for t in operands):
            yield from ((token, spelling) for token in operands if token.startswith(_PREFIX))


def _is_type(context: Context, tokens: list[str]) -> bool:
    if not tokens or any(token.startswith(_PREFIX) for token in tokens):
        return False
    kinds = {entry.cursor.kind for entry in context.index.named(tokens[0])}
    is_tag = context.is_cpp and bool(kinds & TAGS)
    return tokens[0] in TYPE_WORDS or bool(kinds & ALIASES) or is_tag


def _parameter_types(context: Context, name: str, count: int) -> list[CType]:
    """Those of the one function, or pointer to a function, that takes this many arguments."""
    found: dict[int, list[CType]] = {}
    for entry in context.index.named(name):
        cursor = entry.cursor
        type = cursor.type().canonical()
        if cursor.kind == Kind.FUNCTION:
            types = [parameter.type() for parameter in cursor.parameters()]
        elif cursor.kind == Kind.VARIABLE and type.kind == TypeKind.POINTER:
            type = type.pointee()
            types = type.parameters()
        else:
            continue
        if len(types) == count or (len(types) < count and type.is_variadic()):
            found[type.id] = types
    return next(iter(found.values())) if len(found) == 1 else []

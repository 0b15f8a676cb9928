"""Just enough lexing to look at the shape of a macro or an attribute."""

import re
from collections.abc import Sequence
from itertools import accumulate

_TOKEN = re.compile(
    r"""/\*.*?\*/|//[^\n]*|(
        (?:u8|[uUL])?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
        |\.?\d(?:[eEpP][-+]|'\w|[\w.])*
        |[\w$]+(?:::[\w$]+)*
        |\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||\#\#|::|[-+*/%&|^<>=!]=|\S
    )""",
    re.DOTALL | re.VERBOSE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CLOSING = frozenset(_CLOSERS.values())


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TYPE_WORDS = words("""
    void char short int long float double signed unsigned _Bool bool struct union enum const
    volatile
""")


def tokenize(text: str) -> list[str]:
    """Without comments. A qualified name is one token."""
    if "\\" in text:
        text = re.sub(r"\\[ \t]*\r?\n", "", text)
    return [token for token in _TOKEN.findall(text) if token]


def is_name(token: str) -> bool:
    return token.replace("::", "").isidentifier()


def is_balanced(tokens: Sequence[str]) -> bool:
    expected = []
    for token in tokens:
        if token in _CLOSERS:
            expected.append(_CLOSERS[token])
        elif token in ('"', "'") or (token in _CLOSING and expected[-1:] != [token]):
            return False
        elif token in _CLOSING:
            expected.pop()
    return not expected


def nesting(tokens: Sequence[str]) -> int:
    """How deep the brackets go."""
    return max(accumulate((token in _CLOSERS) - (token in _CLOSING) for token in tokens))


def closing(tokens: Sequence[str], opening: int) -> int:
    """The position of the bracket that closes the one at `opening`, or the end."""
    depth = 0
    for position in range(opening, len(tokens)):
        depth += (tokens[position] in _CLOSERS) - (tokens[position] in _CLOSING)
        if depth == 0:
            return position
    return len(tokens)


def split_at_commas(tokens: Sequence[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in _CLOSERS) - (token in _CLOSING)
        if token == "," and depth == 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts if tokens else []


def without_parentheses(tokens: list[str]) -> list[str]:
    while tokens[:1] == ["("] and closing(tokens, 0) == len(tokens) - 1:
        tokens = tokens[1:-1]
    return tokens

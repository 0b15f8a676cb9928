"""As much of an expression's structure as shows without knowing its types."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from ...model import keywords
from ..failure import Unbindable

_TOKEN = re.compile(
    r"""//|/\*.*?\*/
      | (?:u8|[uUL])?R"(?P<fence>\w*)\(.*?\)(?P=fence)"
      | (?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')\w*
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])* | [\w$]+
      | ->\*? | \.\.\. | \.\* | :: | \+\+ | -- | && | \|\| | <=> | (?:<<|>>|[-+*/%&|^<>=!])=? | \S
    """,
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Group:
    """What stands between brackets. Angle brackets count where they surely hold a template's."""

    opener: str
    nodes: tuple["Node", ...]
    closer: str


Node: TypeAlias = str | Group


def tokens_of(text: str) -> list[str]:
    found = (match[0] for match in _TOKEN.finditer(text))
    return [token for token in found if not token.startswith("/*")]


def read(text: str, variables: Container[str], is_cpp: bool) -> tuple[Node, ...]:
    """Raises `Unbindable` for text that could spill into the code around it."""
    levels: list[tuple[str, list[Node]]] = [("", [])]
    for token in tokens_of(text):
        opener, nodes = levels[-1]
        if token == "//":
            raise Unbindable("in C, // starts a comment. Divide with /, or write /* a comment */")
        if token in _CLOSERS:
            levels.append((token, []))
        elif token == _CLOSERS.get(opener):
            levels.pop()
            inner = _with_templates(nodes, variables) if is_cpp else nodes
            levels[-1][1].append(Group(opener, tuple(inner), token))
        elif token in ")]}#\\\"'" or (token == ";" and all(each != "{" for each, _ in levels)):
            raise Unbindable(f"it has a stray {token}")
        else:
            nodes.append(token)
    opener, nodes = levels[-1]
    if opener or not nodes:
        raise Unbindable(f"a {opener} is not closed" if opener else "it is empty")
    return tuple(_with_templates(nodes, variables) if is_cpp else nodes)


def _with_templates(nodes: Sequence[Node], variables: Container[str]) -> list[Node]:
    """`f<int>(x)` and `T<3>::n`: a name that is no variable, and a call or a member after."""
    found = list(nodes)
    for start in reversed(range(1, len(found))):
        name = found[start - 1]
        is_variable = name in variables and not is_member(found, start - 1)
        if found[start] != "<" or not is_word(name) or is_variable:
            continue
        depth = 0
        for end in range(start, len(found) - 1):
            depth += {"<": 1, ">": -1, ">>": -2}.get(found[end], 0)  # type: ignore[arg-type]
            if depth <= 0 or found[end] in ("&&", "||", "?"):
                after = found[end + 1]
                if depth == 0 and (after == "::" or isinstance(after, Group)):
                    inner = [*found[start + 1 : end], *[">"] * (found[end] == ">>")]
                    found[start : end + 1] = [Group("<", tuple(inner), ">")]
                break
    return found


def is_word(node: Node | None) -> bool:
    return isinstance(node, str) and node.isidentifier()


def opens(node: Node | None, opener: str) -> bool:
    return isinstance(node, Group) and node.opener == opener


def at(nodes: Sequence[Node], index: int) -> Node | None:
    return nodes[index] if 0 <= index < len(nodes) else None


def is_member(nodes: Sequence[Node], index: int) -> bool:
    """Whether the word there is looked up somewhere else than among the variables."""
    before = at(nodes, index - 1)
    return before in (".", "->", "::", "struct", "union", "enum") or at(nodes, index + 1) == "::"


def words_in(nodes: Sequence[Node]) -> Iterator[str]:
    for index, node in enumerate(nodes):
        if isinstance(node, Group):
            yield from words_in(node.nodes)
        elif is_word(node) and not is_member(nodes, index):
            yield node


def flat(nodes: Sequence[Node]) -> str:
    return "".join(
        each if isinstance(each, str) else each.opener + flat(each.nodes) + each.closer
        for each in nodes
    )


def ends_operand(nodes: Sequence[Node], index: int, variables: Container[str]) -> bool | None:
    """`None` for `(NAME)`, which is a value or a cast."""
    node = at(nodes, index)
    if not isinstance(node, Group):
        is_value = node is not None and (node[-1].isalnum() or node[-1] in "_$.\"'")
        return is_value and node not in (*keywords.BEFORE_OPERAND, ".")
    is_call = at(nodes, index - 1) in keywords.UNEVALUATED or ends_operand(
        nodes, index - 1, variables
    )
    if node.opener != "(" or is_call or not node.nodes:
        return True
    if any(word in variables for word in words_in(node.nodes)):
        return True
    last = node.nodes[-1]
    is_type = last == "*" or last in keywords.IN_TYPES or str(last).endswith("_t")
    if is_type and "." not in node.nodes and "->" not in node.nodes:
        return False
    return None if all(is_word(each) or each == "::" for each in node.nodes) else True


def split(nodes: Sequence[Node], mark: str) -> list[Sequence[Node]]:
    cuts = [-1, *(index for index, node in enumerate(nodes) if node == mark), len(nodes)]
    return [nodes[start + 1 : end] for start, end in pairwise(cuts)]

"""From a rule's text to an `Expression` that reads through no null pointer and cannot wrap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ... import model
from ...model import keywords
from ...model.spelling import referent
from ..code.expressions import Exact, Expression, Narrowed, Ordered, Present, Widened, Written
from . import syntax
from .syntax import Group, Node, at, opens

_ARITHMETIC = (("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"), ("*", "/", "%"))
"""From the loosest binding to the tightest."""
_ORDERINGS = ("<", ">", "<=", ">=")
_TESTS = (*_ORDERINGS, "==", "!=", "&&", "||", "and", "or")


@dataclass(frozen=True)
class Variable:
    """What a name in an expression stands for."""

    value: Expression
    type: model.Type


Variables = Mapping[str, Variable]


def translate(
    text: str, variables: Variables, is_cpp: bool, is_length: bool = False
) -> tuple[Expression, set[str]]:
    """Also gives the variables that it uses. Raises `Unbindable`."""
    nodes = syntax.read(text, variables, is_cpp)
    translator = _Translator(variables, may_declare=is_cpp or ";" in text)
    if is_length:
        return translator.exact(nodes), translator.used
    is_tested = len(nodes) == 1 and isinstance(nodes[0], str)
    return translator.plain(nodes, guarded=not is_tested), translator.used


class _Translator:
    def __init__(self, variables: Variables, may_declare: bool) -> None:
        self.variables = variables
        self.may_declare = may_declare
        self.used: set[str] = set()

    def plain(self, nodes: Sequence[Node], guarded: bool = True, exact: bool = False) -> Written:
        """The same tokens, with each variable's value. `exact` applies inside brackets."""
        parts: list[str | Expression] = []
        start = 0  # of the operand that a `->` or a `[` would apply to
        for index, node in enumerate(nodes):
            before = at(nodes, index - 1)
            follows = syntax.ends_operand(nodes, index - 1, self.variables)
            if before not in (".", "->", "::") and not (follows and _is_postfix(node)):
                start = index
            if guarded and self._reads_through(nodes[start:index], node):
                operand = Present(Written(parts[start:]), syntax.flat(nodes[start:index]))
                parts[start:] = [operand, *[""] * (index - start - 1)]
            if isinstance(node, Group):
                parts.append(self._group(node, before, guarded, exact))
            elif node == "." and before == "self" and self._is_pointer(before):
                parts.append("->")
            elif not self._is_variable(nodes, index):
                parts.append(Ordered(node) if self._is_ordered(nodes, index) else node)
            else:
                self.used.add(node)
                value = self.variables[node].value
                may_be_read = self._is_pointer(node) and not self._is_only_tested(nodes, index)
                parts.append(Present(value, node) if guarded and may_be_read else value)
        return Written(parts)

    def exact(self, nodes: Sequence[Node]) -> Expression:
        """Its value in mathematics, whatever the types of its integers."""
        if len(nodes) == 1 and isinstance(nodes[0], Group) and nodes[0].opener == "(":
            return self.exact(nodes[0].nodes)
        if colon := _colon(nodes):
            mark = nodes.index("?")
            arms = self.exact(nodes[mark + 1 : colon]), self.exact(nodes[colon + 1 :])
            return Written([self.plain(nodes[: mark + 1]), arms[0], ":", arms[1]])
        if cut := self._last_operation(nodes):
            return Exact(str(nodes[cut]), self.exact(nodes[:cut]), self.exact(nodes[cut + 1 :]))
        return Widened(self.plain(nodes, exact=True))

    def _group(self, group: Group, before: Node | None, guarded: bool, exact: bool) -> Written:
        if before in keywords.OFFSET_OF:
            return Written([_verbatim(group)])
        guarded &= before not in keywords.UNEVALUATED and group.opener != "<"
        exact &= guarded and group.opener != "{"
        parts: list[str | Expression] = []
        for each in syntax.split(group.nodes, ","):
            varies = any(word in self.variables for word in syntax.words_in(each))
            if exact and varies and self._last_operation(each):
                parts += [",", Narrowed(self.exact(each), self.plain(each, guarded=False))]
            else:
                parts += [",", self.plain(each, guarded, exact)]
        return Written([group.opener, *parts[1:], group.closer])

    def _last_operation(self, nodes: Sequence[Node]) -> int | None:
        """Where the arithmetic operator stands that is applied last, if that is certain."""
        if any(node in (*_TESTS, "?", ",", "=") for node in nodes):
            return None
        marks = [mark for level in _ARITHMETIC for mark in level]
        binary = {
            index: syntax.ends_operand(nodes, index - 1, self.variables)
            for index, node in enumerate(nodes[:-1])
            if node in marks
        }
        if None in binary.values():
            return None
        for level in _ARITHMETIC:
            if found := [index for index in binary if binary[index] and nodes[index] in level]:
                return found[-1]
        return None

    def _is_variable(self, nodes: Sequence[Node], index: int) -> bool:
        name = nodes[index]
        if not isinstance(name, str) or name not in self.variables:
            return False
        # A number called `size` does not hide the function `size`.
        is_number = isinstance(referent(self.variables[name].type), model.Integer | model.Floating)
        is_called = opens(at(nodes, index + 1), "(")
        return not syntax.is_member(nodes, index) and not (is_number and is_called)

    def _is_ordered(self, nodes: Sequence[Node], index: int) -> bool:
        """C accepts `index < 3` even where `index` is no parameter but the C library's function."""
        if self.may_declare or not syntax.is_word(nodes[index]) or syntax.is_member(nodes, index):
            return False
        before, after = at(nodes, index - 1), at(nodes, index + 1)
        is_whole = after is None or after in (*_TESTS, "?")
        return is_whole and (before in _ORDERINGS or after in _ORDERINGS)

    def _is_pointer(self, node: Node | None) -> bool:
        variable = self.variables.get(node) if isinstance(node, str) else None
        return variable is not None and isinstance(referent(variable.type), model.Pointer)

    def _is_only_tested(self, nodes: Sequence[Node], index: int) -> bool:
        """Whether null is harmless here. A function that is given the pointer may read it."""
        before, after = at(nodes, index - 1), at(nodes, index + 1)
        if after in ("->", ".") or opens(after, "["):
            return True  # `_reads_through` sees to these
        if before == "*" or opens(after, "("):
            return False
        is_difference = any(
            at(nodes, index + step) == "-" and self._is_pointer(at(nodes, index + 2 * step))
            for step in (-1, 1)
        )
        return is_difference or before in (*_TESTS, "!", "not", "&") or after in (*_TESTS, "?")

    def _reads_through(self, operand: Sequence[Node], node: Node) -> bool:
        if not operand or opens(operand[0], "["):  # a lambda
            return False
        # Without a variable, `name[3]` may be a type.
        varies = any(word in self.variables for word in syntax.words_in(operand))
        return node == "->" or (opens(node, "[") and varies)


def _is_postfix(node: Node) -> bool:
    return isinstance(node, Group) or node in (".", "->", "::")


def _colon(nodes: Sequence[Node]) -> int | None:
    """Where the `:` of the first `?` stands."""
    depth = 0
    for index, node in enumerate(nodes if "," not in nodes else ()):
        depth += (node == "?") - (node == ":")
        if node == ":" and depth == 0:
            return index if nodes[index - 1] != "?" else None
    return None


def _verbatim(node: Node) -> str:
    if isinstance(node, str):
        return node
    return " ".join([node.opener, *map(_verbatim, node.nodes), node.closer])

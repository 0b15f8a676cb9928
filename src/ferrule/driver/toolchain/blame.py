"""Traces a compiler's errors to the fragments that cannot be compiled."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ...emit import FragmentSpan
from .diagnostics import Diagnostic

GRAPH_FLAG = "-fdump-ipa-cgraph="
"""Has gcc write down what refers to what, which it does even after errors."""

_SYMBOL = re.compile(r"(?P<symbol>\S.*?)/(?P<number>\d+) \((?P<name>.*)\)(?: @\S+)?$")
_NEW = re.compile(r"_Zn[wa]|_ZN.*n[wa][EI]|.*operator new")
_VARIANT = re.compile(r"[CD][0-5](?=[EIB])")
_OPERATION = re.compile(r"ferrule::detail::(\w+)(<.*>)$")
_DESCRIPTION = re.compile(r"::ferrule::(\w+)(<.*>)\(\);$", re.MULTILINE)
_TAKEN_BY = {
    "construct": ("layout",),
    "destruct": ("layout", "destructible_layout"),
    "destroy": ("layout", "destructible_layout"),
    "copy": ("copying",),
    "assign": ("copying",),
    "move": ("copying", "moving"),
}
"""For each operation in `classes.hpp`, the descriptions of a class that hold its address."""


def blame(
    diagnostics: Sequence[Diagnostic], path: Path, fragments: Sequence[FragmentSpan]
) -> dict[str, str]:
    """Each message counts against the first fragment on its trail."""
    refused: dict[str, str] = {}
    for diagnostic in diagnostics:
        for file, line in diagnostic.places:
            index = bisect_right(fragments, line, key=lambda span: span.first_line) - 1
            if file == str(path) and index >= 0 and line <= fragments[index].last_line:
                refused.setdefault(fragments[index].name, diagnostic.text)
                break
    return refused


def blame_descriptions(
    diagnostics: Sequence[Diagnostic], texts: Mapping[str, str]
) -> dict[str, str]:
    """The fragments, among these `texts`, that describe a class with an operation that failed.

    clang's trail ends at the operation, since a constexpr function asked for it.
    """
    failed: dict[tuple[str, str], str] = {}
    for diagnostic in (each for each in diagnostics if each.is_error):
        for found in filter(None, map(_OPERATION.match, diagnostic.instances)):
            for description in _TAKEN_BY.get(found[1], ()):
                failed.setdefault((description, found[2].replace(" ", "")), diagnostic.text)
    return {
        name: reason
        for name, text in (texts.items() if failed else ())
        for description, arguments in _DESCRIPTION.findall(text)
        if (reason := failed.get((description, arguments.replace(" ", ""))))
    }


def blame_users(
    diagnostics: Sequence[Diagnostic], graph: Path, fragments: Sequence[FragmentSpan]
) -> dict[str, str]:
    """Every fragment that leads to an instance of a template that failed.

    The compiler reports such an instance once, for its first user. Without the graph, each further
    user would take another round to find.
    """
    failed = {name: each.text for each in reversed(diagnostics) for name in each.instances}
    if not failed or not graph.exists():
        return {}
    symbols, named, users = _read_graph(graph)
    reasons: dict[str, str] = {}
    for name, reason in failed.items():
        numbers = next(filter(None, map(named.get, _shortenings(name))), [])
        # Two lambdas, for one, are printed alike. A constructor's variants are one function.
        if len({_VARIANT.sub("", symbols[number]) for number in numbers}) == 1:
            reasons |= dict.fromkeys(numbers, reason)
    queue = list(reasons)
    for number in queue:
        for user in [*users.get(number, ()), *_makers(symbols[number], symbols, users)]:
            if user not in reasons:
                reasons[user] = reasons[number]
                queue.append(user)
    # A symbol that has not been mangled yet is printed as its declaration.
    reached = {symbols[n].partition("(")[0].rpartition(" ")[2]: why for n, why in reasons.items()}
    return {span.name: reached[span.name] for span in fragments if span.name in reached}


def _makers(
    destructor: str, symbols: Mapping[str, str], users: Mapping[str, list[str]]
) -> set[str]:
    """The functions that make a temporary which this destroys. After errors, gcc omits that call.

    What calls the class's constructor has one, unless it is a constructor too or uses `new`.
    """
    if not destructor.endswith("D1Ev"):
        return set()

    def callers(pattern: re.Pattern[str]) -> set[str]:
        called = (number for number, symbol in symbols.items() if pattern.match(symbol))
        return {user for number in called for user in users.get(number, ())}

    found = callers(re.compile(re.escape(destructor[:-4]) + "C1")) - callers(_NEW)
    return {number for number in found if not _VARIANT.search(symbols[number])}


def _shortenings(name: str) -> Iterator[str]:
    """A message lists typedefs after a template's arguments, and the graph does not."""
    yield name
    while "; " in name:
        name = name.rpartition("; ")[0] + "]"
        yield name


def _read_graph(
    graph: Path,
) -> tuple[Mapping[str, str], Mapping[str, list[str]], Mapping[str, list[str]]]:
    """The symbol of each number, the numbers of each printed name, and the users of each number."""
    symbols, named, users = {}, defaultdict(list), defaultdict(list)
    number = ""
    with graph.open(encoding="utf-8", errors="surrogateescape") as lines:
        for line in lines:
            if line.startswith("Removing unused symbols"):
                break
            if line.startswith(("  Calls:", "  References:")):
                for used in re.findall(r"/(\d+)\b", line) if number else ():
                    users[used].append(number)
            elif not line.startswith((" ", "Trivially")):
                number = found["number"] if (found := _SYMBOL.match(line)) else ""
                if found:
                    symbols[number] = found["symbol"]
                    named[found["name"]].append(number)
    return symbols, named, users

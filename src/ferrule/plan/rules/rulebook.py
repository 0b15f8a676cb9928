"""Finds the rules that name a declaration, and the rules that name nothing."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields
from typing import Generic, TypeAlias, TypeVar, cast

from ...errors import BuildError
from ...patterns import is_glob, listed, matcher, matches
from ...rules import Raises, Rule, Use
from ..naming.names import is_python_name

R = TypeVar("R", bound=Rule, covariant=True)
KnownNames: TypeAlias = Callable[[], Collection[str]]

_NAMING = Use.FUNCTION | Use.TYPE | Use.CALLBACK
_NOUNS = {
    Use.FUNCTION: "function",
    Use.TYPE: "type",
    Use.FUNCTION | Use.TYPE: "declaration",
    Use.CALLBACK: "callback type",
}


def did_you_mean(name: str, known: Collection[str]) -> str:
    nearest = difflib.get_close_matches(name, known, n=1, cutoff=0.5)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""


@dataclass(eq=False)
class Match(Generic[R]):
    """One of the names in a rule, and what came of it."""

    rule: R
    pattern: str
    noun: str
    satisfied: bool
    problem: str | None = None

    def refuse(self, problem: str) -> None:
        """Explains the failure of the build, unless the name fits another declaration."""
        self.problem = self.problem or problem


class Rulebook:
    def __init__(self, own: Sequence[Rule], inherited: Sequence[Rule]) -> None:
        self.rules = tuple(dict.fromkeys([*own, *inherited]))
        self._all: list[Match[Rule]] = []
        self._exact: dict[tuple[type, str, str], list[Match[Rule]]] = defaultdict(list)
        self._globs: dict[tuple[type, str], list[tuple[re.Pattern[str], Match[Rule]]]] = {}
        self._errors: list[str] = []
        self._parts: set[tuple[type[Rule], str]] = set()
        self.callback_types: set[str] = set()
        """Every name by which a rule could have found one."""
        self.excluded: set[str] = set()
        """The names of the functions that a `Raises` rule has left alone."""
        self._own = own
        required = set(own)
        for rule in self.rules:
            if (name := getattr(rule, "name", None)) and not is_python_name(name):
                self.fail(rule, f'"{name}" is not a Python name.')
            for part, pattern, use in rule.references(_NAMING):
                part = "" if part == fields(rule)[0].name else part
                self._parts.add((type(rule), part))
                noun = _NOUNS[use & _NAMING]
                match = Match(rule, pattern, noun, satisfied=rule not in required)
                self._all.append(match)
                if is_glob(pattern):
                    glob = matcher([pattern])
                    self._globs.setdefault((type(rule), part), []).append((glob, match))
                else:
                    self._exact[type(rule), part, pattern].append(match)

    def find(self, kind: type[R], names: Collection[str], part: str = "") -> list[Match[R]]:
        """`part` is the rule's field that holds the name, when that is not its first."""
        if (kind, part) not in self._parts:
            return []
        found = [match for name in names for match in self._exact.get((kind, part, name), ())]
        for glob, match in self._globs.get((kind, part), ()):
            if any(glob.match(name) for name in names):
                found.append(match)
        return cast(list[Match[R]], found)

    def name_exactly(self, names: Collection[str]) -> bool:
        """Whether any rule has one of these names, and not just a glob that fits."""
        return any(
            (kind, part, name) in self._exact for kind, part in self._parts for name in names
        )

    def take(self, kind: type[R], names: Collection[str]) -> list[R]:
        """As `find`, for rules that naming something is enough to satisfy."""
        found = self.find(kind, names)
        for match in found:
            match.satisfied = True
        return [match.rule for match in found]

    def refuse_all(self, names: Collection[str], problem: str) -> None:
        """Tells every rule that names a declaration why it was not bound."""
        for kind, part in self._parts:
            for match in self.find(kind, names, part):
                match.refuse(problem)

    def fail(self, rule: Rule, problem: str, pattern: str | None = None) -> None:
        """Of the names in a rule's list, the error shows the `pattern` at fault."""
        names = _targets(rule)
        shown = pattern if pattern in names else next(iter(names), "")
        self._errors.append(f'{type(rule).__name__}("{shown}"): {problem}')

    def verify(self, functions: KnownNames, types: KnownNames) -> None:
        """Fails the build with every rule that did not fit."""
        known = {"function": [functions], "type": [types], "declaration": [functions, types]}
        known["callback type"] = [lambda: self.callback_types]
        for match in self._all:
            if not match.satisfied and match.problem:
                self.fail(match.rule, match.problem, match.pattern)
            elif not match.satisfied:
                names = [name for source in known[match.noun] for name in source()]
                missing = f'no {match.noun} "{match.pattern}" in the bound headers.'
                self.fail(match.rule, missing + did_you_mean(match.pattern, names))
        for rule in (each for each in self._own if isinstance(each, Raises) and each.exclude):
            names = [*functions(), *self.excluded]
            for pattern in (each for each in listed(rule.exclude) if not matches(each, names)):
                missing = f'no function "{pattern}" to exclude in the bound headers.'
                self.fail(rule, missing + did_you_mean(pattern, names))
        if self._errors:
            raise BuildError(
                "\n".join(dict.fromkeys(self._errors)),
                hint="Correct the rule or remove it. `ferrule report` lists what the headers hold.",
            )


def _targets(rule: Rule) -> tuple[str, ...]:
    return listed(getattr(rule, fields(rule)[0].name))

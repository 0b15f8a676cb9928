"""Rules from the findings of `ferrule check --json`, which outrank what the headers suggest."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import BuildError
from ..patterns import listed
from ..rules import (
    Borrows,
    Consumes,
    Handle,
    Invalidates,
    Keeps,
    Length,
    NonNull,
    Nullable,
    Out,
    Rule,
    Transient,
)
from .survey import Suggestion, Survey

_RULES = {
    each.__name__: each for each in (Borrows, Consumes, Handle, Invalidates, Keeps, Length, NonNull)
}
# What each rule shows to be a wrong guess about the same parameter.
_OPPOSED: dict[type[Rule], tuple[type[Rule], ...]] = {
    Consumes: (Keeps, Borrows, Transient),
    Keeps: (Keeps, Consumes, Transient),
    Length: (Length, Out),
    NonNull: (Nullable,),
}


def read_findings(path: str) -> list[Suggestion]:
    try:
        findings = json.loads(Path(path).read_bytes())["findings"]
        return [suggestion for each in findings for suggestion in _suggestions(each)]
    except (ValueError, KeyError, TypeError) as error:
        hint = "Make one with: ferrule check --json -o FILE script.py"
        raise BuildError("this is not a report of `ferrule check`", path, hint=hint) from error


def _suggestions(finding: dict[str, object]) -> Iterator[Suggestion]:
    subject = f"{finding['kind']} at {os.path.basename(str(finding['file']))}:{finding['line']}"
    rules = finding["rules"]
    if not isinstance(rules, list):
        raise TypeError(rules)
    for each in rules:
        if "..." not in each["arguments"].values():
            rule = _RULES[each["rule"]](**each["arguments"])
            reason = str(finding["message"]).rstrip(".")
            yield Suggestion("findings", subject, (rule,), reason, bool(each["certain"]))


def with_evidence(
    survey: Survey, guesses: Sequence[Suggestion], evidence: Sequence[Suggestion]
) -> list[Suggestion]:
    """Findings about other libraries than this one are left out."""
    known = survey.lookup.functions
    seen: dict[tuple[Rule, ...], Suggestion] = {}
    for each in sorted(evidence, key=lambda each: not each.confident):
        if all(name in known for rule in each.rules for name in _functions(rule)):
            seen.setdefault(each.rules, each)
    facts = [rule for each in seen.values() if each.confident for rule in each.rules]
    return [*seen.values(), *(part for each in guesses for part in _corrected(survey, each, facts))]


def _functions(rule: Rule) -> tuple[str, ...]:
    if isinstance(rule, Handle):
        return (*listed(rule.create), *listed(rule.destroy))
    return tuple(listed(rule.target if isinstance(rule, Length) else getattr(rule, "function", ())))


def _parameters(survey: Survey, rule: Rule) -> set[tuple[str, object]]:
    """By position where that is known, since rules can spell one parameter in two ways."""
    param = rule.pointer if isinstance(rule, Length) else getattr(rule, "param", None)
    found = set()
    for name in _functions(rule):
        declared = survey.lookup.functions.get(name, ())
        names = [
            each.name.lstrip("_") or f"arg{position}"
            for function in declared[:1]
            for position, each in enumerate(function.type.parameters, 1)
        ]
        plain = param.lstrip("_") if isinstance(param, str) else None
        found.add((name, names.index(plain) if plain in names else param))
    return found


def _corrected(survey: Survey, guess: Suggestion, facts: Sequence[Rule]) -> Iterator[Suggestion]:
    rules = guess.rules
    for fact in facts:
        for rule in rules:
            if _contradicts(survey, fact, rule):
                reason = f"{guess.reason}. But `ferrule check` has shown {fact}"
                yield replace(guess, confident=False, reason=reason)
                return
        rules = tuple(rest for rule in rules if (rest := _without(fact, rule)))
    if rules:
        yield replace(guess, rules=rules)


def _contradicts(survey: Survey, fact: Rule, guess: Rule) -> bool:
    if isinstance(fact, Borrows) and isinstance(guess, Handle):
        return set(listed(guess.create)) == set(_functions(fact))
    if fact == guess or not isinstance(guess, _OPPOSED.get(type(fact), ())):
        return False
    if isinstance(fact, Length) and isinstance(guess, Length) and fact.length == guess.length:
        return False
    return bool(_parameters(survey, fact) & _parameters(survey, guess))


def _without(fact: Rule, guess: Rule) -> Rule | None:
    """What is left to say, once `fact` has settled who frees a function's result."""
    if not isinstance(guess, Handle) or not isinstance(fact, Handle | Borrows):
        return guess
    settled = listed(fact.create if isinstance(fact, Handle) else fact.function)
    others = [name for name in listed(guess.create) if name not in settled]
    if len(others) == len(listed(guess.create)):
        return guess
    return replace(guess, create=others) if others or guess.retain else None

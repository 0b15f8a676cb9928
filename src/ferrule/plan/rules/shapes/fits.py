"""What `Convert` and `Array` share: the classes that each names, and their template arguments."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from .... import model
from ....rules import Array, Convert
from ...bindings import Outcome
from ...code.expressions import Expression, InInstance
from ...context import Context
from ...expressions.evaluators import Site
from ...expressions.translation import Variables
from ..rulebook import Match

R = TypeVar("R", Convert, Array)


@dataclass(frozen=True)
class Instance(Generic[R]):
    """A class, and the rule that names it."""

    match: Match[R]
    record: model.Record
    fit: model.Fit

    @property
    def type(self) -> model.RecordType:
        return model.RecordType(self.record.key)

    def refuse(self, context: Context, problem: str) -> None:
        """The build goes on if the rule suits another instance, so the report says it too."""
        self.match.refuse(problem)
        reason = f"its {self.fit.rule} rule is not applied: {problem.partition('The rule is')[0]}"
        outcome = Outcome("type", self.record.key, self.record.location, " ".join(reason.split()))
        if outcome not in context.outcomes:
            context.outcomes.append(outcome)

    def within(self, expression: Expression) -> Expression:
        return InInstance(self.type, self.fit.arguments, expression)

    def site(self, context: Context, variables: Variables) -> Site:
        key = f"{self.fit.pattern} as {self.record.key}({', '.join(variables)})"
        return Site(context, key, variables, self.within)


def instance_of(context: Context, kind: type[R], key: str) -> Instance[R] | None:
    for fit in context.api.fits.get(key, ()):
        for match in context.rules.find(kind, [fit.pattern]) if fit.rule == kind.__name__ else ():
            return Instance(match, context.api.records[key], fit)
    return None


def takes_arrays(context: Context, key: str) -> bool:
    instance = instance_of(context, Array, key)
    return instance is not None and instance.match.rule.make is not None


def settle(context: Context) -> None:
    """A rule may name a type that nothing uses. It fails if it suits none of those that are."""
    for pattern in {each.type for each in context.rules.rules if isinstance(each, Convert | Array)}:
        for kind in (Convert, Array):
            for match in context.rules.find(kind, [pattern]):
                if not context.is_cpp:
                    match.refuse('this rule is for C++. Pass language="c++".')
                match.satisfied |= pattern in context.api.patterns and not match.problem

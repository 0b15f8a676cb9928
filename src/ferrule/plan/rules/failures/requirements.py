"""The `Requires` rule: conditions that are checked before a call."""

from contextlib import suppress

from ....rules import Requires
from ...bindings import RaisingPlan
from ...expressions.evaluators import Answer, DoesNotCompile
from ..call_sites import before_call
from ..pending import PendingSignature


def apply(pending: PendingSignature) -> None:
    """In the preset's order, so that a condition can rely on those before it."""
    order = pending.context.rules.rules.index
    for match in sorted(pending.rules(Requires), key=lambda each: order(each.rule)):
        rule = match.rule
        try:
            condition = before_call(pending, rule, rule.condition, Answer.TRUTH)
        except DoesNotCompile as problem:
            pending.refuse(match, str(problem))
            continue
        planned = RaisingPlan(condition, rule.raises.__name__)
        if planned not in pending.signature.requirements:
            pending.signature.requirements.append(planned)
        pending.applied.append(match)
    for each in pending.function.preconditions:
        rule = Requires(pending.function.name, each.condition)
        with suppress(DoesNotCompile):
            condition = before_call(pending, rule, rule.condition, Answer.TRUTH)
            pending.signature.requirements.append(RaisingPlan(condition, each.raises.__name__))

"""Drafts rules from the conventions that libraries share, for a person to review."""

from collections.abc import Sequence

from ..model import Api
from ..rules import Out, Rule
from . import errors, handles, lengths, methods, outputs, parameters
from .evidence import with_evidence
from .kinds import Kinds
from .survey import Suggestion, Survey

__all__ = ["Rule", "Suggestion", "draft_rules"]


def draft_rules(api: Api, evidence: Sequence[Suggestion] = ()) -> list[Suggestion]:
    """Evidence, errors and ownership, then each declaration's own rules in the headers' order.

    The confident suggestions build together, and so do all of them.
    """
    survey = Survey(api)
    kinds = Kinds(survey)
    found = [*errors.statuses(kinds), *errors.result_codes(survey)]
    ownership = handles.draft(kinds)
    found += [*ownership.suggestions, *methods.draft(kinds)]
    for site in survey.functions:
        filled = ownership.filled.get(site.name)
        shaped = list(outputs.draft(survey, site, lengths.pairs_in(survey, site), filled))
        outs = {r.param for s in shaped if s.confident for r in s.rules if isinstance(r, Out)}
        hidden = {slot for slot in site.slots if slot.param in outs or slot == filled}
        found += [*shaped, *parameters.nullables(site, hidden), *parameters.visitors(site)]
    for site in (*survey.callbacks, *survey.records):
        pairs = lengths.pairs_in(survey, site)
        found += [pair.suggestion(site) for pair in pairs]
        if site.kind == "callback":
            found += parameters.callback_arguments(site, pairs)
    return with_evidence(survey, found, evidence)

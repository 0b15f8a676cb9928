"""Drafts rules from the conventions that libraries share, for a person to review."""

from ..model import Api
from ..rules import Rule
from . import handles, lengths, outputs
from .survey import Suggestion, Survey

__all__ = ["Rule", "Suggestion", "draft_rules"]


def draft_rules(api: Api) -> list[Suggestion]:
    """Ownership first, then each declaration's arrays and outputs in the headers' order.

    The confident suggestions build together, and so do all of them.
    """
    survey = Survey(api)
    ownership = handles.draft(survey)
    found = list(ownership.suggestions)
    for site in survey.functions:
        pairs = lengths.pairs_in(survey, site)
        found += outputs.draft(survey, site, pairs, ownership.filled.get(site.name))
    for site in (*survey.callbacks, *survey.records):
        found += [pair.suggestion(site) for pair in lengths.pairs_in(survey, site)]
    return found

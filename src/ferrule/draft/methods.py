"""Finds the prefix that a type's functions share."""

from collections import Counter
from collections.abc import Iterator

from ..model.words import word_starts, words
from ..rules import Methods
from .kinds import Kinds
from .lifecycle import as_destroyer
from .survey import Suggestion

_FEWEST = 3
"""Functions that make the rule worth its line, apart from destructors."""


def draft(kinds: Kinds) -> Iterator[Suggestion]:
    for kind in list(kinds.by_name.values()):
        names = [
            site.name
            for site, slot in kind.takers
            if slot.index == 0
            and "::" not in site.name
            and not as_destroyer(site, kinds.nouns(kind))
        ]
        prefixes = (name[:start] for name in names for start in word_starts(name)[1:])
        counts = Counter(prefix for prefix in prefixes if not prefix[-1].isupper())
        # A prefix that goes on past the type's own name would take a verb away.
        spelled = "".join(words(kind.name))
        shared = [
            prefix
            for prefix, count in counts.items()
            if count >= max(_FEWEST, len(names) / 3) and all(w in spelled for w in words(prefix))
        ]
        if shared and kind.record and kind.record.own:
            rule = Methods(kind.name, prefix := max(shared, key=len))
            reason = f"{counts[prefix]} functions that take it first start with {prefix}"
            yield Suggestion("methods", kind.name, (rule,), reason, True)

"""Finds the parameter that a rule names."""

from collections.abc import Sequence

from ...rules import Param, Rule
from .rulebook import Match, did_you_mean


def find_parameter(
    match: Match[Rule], param: Param, lists: Sequence[Sequence[str]], names: Sequence[str]
) -> int | None:
    """Its index in `names`, which may hold the object before the declared parameters.

    `lists` are the names that each declaration of the function gives to those.
    """
    declared = next((each for each in lists if param in each), lists[0])
    first = len(names) - len(declared)
    if isinstance(param, int):
        if -len(declared) <= param < len(declared):
            return first + param % len(declared)
        match.refuse(f"there is no parameter {param}; they count from 0: ({', '.join(names)})")
        return None
    if param in declared:
        return first + declared.index(param)
    if param in names:
        return names.index(param)
    match.refuse(f'no parameter "{param}" in ({", ".join(names)}).{did_you_mean(param, names)}')
    return None

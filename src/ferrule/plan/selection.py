"""Applies a preset's `only` patterns to what the parser found."""

from collections.abc import Sequence

from ..errors import BuildError
from ..model import Api
from ..patterns import is_glob


def check_selection(api: Api, only: Sequence[str]) -> None:
    """The parser does the selecting; a selection of nothing is a mistake in the preset."""
    found = (api.functions, api.records, api.enums, api.variables, api.macros, api.omissions)
    if only and not any(found) and not api.computed:
        advice = "" if all(map(is_glob, only)) else " A name that is not a glob must match whole."
        raise BuildError(
            f"only={list(only)!r} matches nothing in the headers",
            hint=f"`ferrule report` without `only` lists their names.{advice}",
        )

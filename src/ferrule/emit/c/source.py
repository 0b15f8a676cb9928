"""A module's source files."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ...model.spelling import Speller
from ...plan import Plan
from ...plan.code.fragments import Fragment
from ...plan.code.shards import shards
from .fragments import definition
from .tables import tables


@dataclass(frozen=True)
class FragmentSpan:
    """Lets a diagnostic's line be traced to the fragment that caused it."""

    name: str
    first_line: int
    last_line: int
    symbol: str | None


@dataclass(frozen=True)
class Source:
    name: str
    language: Literal["c", "c++"]
    text: str
    fragments: tuple[FragmentSpan, ...] = ()


def sources(plan: Plan, shard_count: int, together: Collection[str] = ()) -> list[Source]:
    """The code in up to `shard_count` files, and then the tables."""
    code = [_code_file(plan, *shard) for shard in shards(plan, shard_count, together).items()]
    return [*code, Source("tables.c", "c", tables(plan))]


def _code_file(plan: Plan, number: int, fragments: list[Fragment]) -> Source:
    spell = Speller(plan.api)
    written = [definition(spell, fragment) for fragment in fragments]
    lines = [
        f"#include <ferrule/module.{'hpp' if spell.is_cpp else 'h'}>",
        *(f"#include <{name}>" for name in sorted({n for _, names in written for n in names})),
        *plan.api.prelude.split("\n"),
        "#include <ferrule/wrappers.h>",
    ]
    spans = []
    for fragment, (text, _) in zip(fragments, written, strict=True):
        first_line = len(lines) + 2
        lines += ["", *"\n".join(text).split("\n")]
        spans.append(FragmentSpan(fragment.name, first_line, len(lines), fragment.symbol))
    name = f"code{number}.{'cpp' if spell.is_cpp else 'c'}"
    return Source(name, plan.api.language, "\n".join(lines) + "\n", tuple(spans))

"""A module's source files."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from ...model.spelling import Speller
from ...plan import Plan
from ...plan.code.fragments import Fragment
from ...plan.code.shards import shards
from .fragments import definition
from .tables import tables

_OPTIONAL_HEADERS = (
    *("complex", "map", "set", "sstream", "tuple", "vector"),
    *(f"ferrule/{name}.h" for name in ("checks", "expressions")),
    *(f"ferrule/{name}.hpp" for name in ("arrays", "converted", "hash", "index")),
    *(f"ferrule/{name}.hpp" for name in ("standard", "streams")),
)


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
    header: str = ""
    """The text of a precompiled header that comes before it."""


def sources(plan: Plan, shard_count: int, together: Collection[str] = ()) -> list[Source]:
    """The code in up to `shard_count` files, and then the tables."""
    code = [_code_file(plan, *shard) for shard in shards(plan, shard_count, together).items()]
    return [*code, Source("tables.c", "c", tables(plan))]


def precompiled_header(prelude: str) -> str:
    """The library's headers, and every other that a fragment may need."""
    return "\n".join(_head(prelude, True, _OPTIONAL_HEADERS)) + "\n"


def _head(prelude: str, is_cpp: bool, includes: Iterable[str]) -> list[str]:
    return [
        f"#include <ferrule/module.{'hpp' if is_cpp else 'h'}>",
        *(f"#include <{name}>" for name in includes),
        *prelude.split("\n"),
    ]


def _code_file(plan: Plan, number: int, fragments: list[Fragment]) -> Source:
    spell = Speller(plan.api)
    written = [definition(spell, fragment) for fragment in fragments]
    includes = sorted({name for _, names in written for name in names})
    is_in_parts = plan.is_extension or not plan.is_complete
    header = precompiled_header(plan.api.prelude) if is_in_parts else ""
    lines = [] if header else _head(plan.api.prelude, spell.is_cpp, includes)
    lines.append("#include <ferrule/wrappers.h>")
    spans = []
    for fragment, (text, _) in zip(fragments, written, strict=True):
        first_line = len(lines) + 2
        lines += ["", *"\n".join(text).split("\n")]
        spans.append(FragmentSpan(fragment.name, first_line, len(lines), fragment.symbol))
    name = f"code{number}.{'cpp' if spell.is_cpp else 'c'}"
    return Source(name, plan.api.language, "\n".join(lines) + "\n", tuple(spans), header)

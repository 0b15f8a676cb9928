"""Divides a module into files that compile side by side."""

import zlib
from dataclasses import dataclass
from typing import Literal

from ..plan import Plan
from ..plan.fragments import Fragment
from .fragments import render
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


def sources(plan: Plan, shards: int) -> list[Source]:
    """The code in up to `shards` files, and then the tables."""
    groups: list[list[Fragment]] = [[] for _ in range(1 if plan.single_shard else shards)]
    for fragment in plan.fragments:
        is_pinned = fragment.first_shard or (plan.has_static_state and not fragment.stateless)
        # A hash keeps the other shards as they were when one fragment is dropped.
        groups[0 if is_pinned else zlib.crc32(fragment.name.encode()) % len(groups)].append(
            fragment
        )
    code = [_shard(plan, index, group) for index, group in enumerate(groups) if group or not index]
    return [*code, Source("tables.c", "c", tables(plan))]


def _shard(plan: Plan, index: int, fragments: list[Fragment]) -> Source:
    is_cpp = plan.language == "c++"
    includes = sorted({name for fragment in fragments for name in fragment.includes})
    lines = [
        f"#include <ferrule/module.{'hpp' if is_cpp else 'h'}>",
        *(f"#include <{name}>" for name in includes),
        *plan.prelude.split("\n"),
        "#include <ferrule/wrappers.h>",
    ]
    spans = []
    for fragment in fragments:
        first_line = len(lines) + 2
        lines += ["", *"\n".join(render(fragment)).split("\n")]
        spans.append(FragmentSpan(fragment.name, first_line, len(lines), fragment.symbol))
    name = f"code{index}.{'cpp' if is_cpp else 'c'}"
    return Source(name, plan.language, "\n".join(lines) + "\n", tuple(spans))

"""Divides a module's fragments among code files that compile side by side."""

import zlib
from collections.abc import Collection

from ..bindings import Plan
from .fragments import Fragment


def shards(plan: Plan, count: int, together: Collection[str]) -> dict[int, list[Fragment]]:
    """Up to `count` groups, by a number that each keeps from one plan to the next.

    The fragments named in `together` go in the first.
    """
    groups: dict[int, list[Fragment]] = {0: []}
    for fragment in plan.fragments:
        is_first = plan.api.defines_symbols or fragment.first_shard or fragment.name in together
        # A hash keeps the other shards as they were when one fragment is dropped. It leaves out
        # `ferrule_KIND_`, so one declaration's fragments stay together and share their templates.
        subject = fragment.name.split("_", 2)[-1]
        number = 0 if is_first else zlib.crc32(subject.encode()) % count
        groups.setdefault(number, []).append(fragment)
    return dict(sorted(groups.items()))

"""Divides a module's fragments among code files that compile side by side."""

import zlib

from ..bindings import Plan
from .fragments import Fragment


def shards(plan: Plan, count: int) -> dict[int, list[Fragment]]:
    """Up to `count` groups, by a number that each keeps from one plan to the next."""
    groups: dict[int, list[Fragment]] = {0: []}
    for fragment in plan.fragments:
        shares_state = plan.api.has_static_state and not fragment.stateless
        is_first = plan.api.defines_symbols or fragment.first_shard or shares_state
        # A hash keeps the other shards as they were when one fragment is dropped.
        number = 0 if is_first else zlib.crc32(fragment.name.encode()) % count
        groups.setdefault(number, []).append(fragment)
    return dict(sorted(groups.items()))

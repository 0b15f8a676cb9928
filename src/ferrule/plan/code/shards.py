"""Divides a module's fragments among code files that compile side by side."""

import zlib
from collections.abc import Collection

from ...model import Api, Function, RecordType, Type
from ...model.spelling import referent
from ..bindings import Plan
from .checks import CallCheck, TypeCheck
from .fragments import Description, Fragment, Invoker

_MANY_METHODS = 100


def shards(plan: Plan, count: int, together: Collection[str]) -> dict[int, list[Fragment]]:
    """Up to `count` groups, by a number that each keeps from one plan to the next.

    The fragments named in `together` go in the first.
    """
    groups: dict[int, list[Fragment]] = {0: []}
    large = _large_instances(plan.api)
    for fragment in plan.fragments:
        if plan.api.defines_symbols or fragment.first_shard or fragment.name in together:
            number = 0
        elif (instance := _instance(fragment)) in large:
            number = large[instance] % count
        else:
            # A hash keeps the other shards as they were when one fragment is dropped. It leaves
            # out `ferrule_KIND_`, so one declaration's fragments stay together.
            subject = instance or fragment.name.split("_", 2)[-1]
            number = zlib.crc32(subject.encode(errors="surrogateescape")) % count
        groups.setdefault(number, []).append(fragment)
    return dict(sorted(groups.items()))


def _large_instances(api: Api) -> dict[str, int]:
    """They are too few for a hash to spread them evenly, so they take turns."""
    keys = (
        key
        for key, record in api.records.items()
        if record.template_arguments and len(record.methods) >= _MANY_METHODS
    )
    return {key: turn for turn, key in enumerate(keys)}


def _instance(fragment: Fragment) -> str:
    """The instance of a class template that a fragment serves, if any.

    Its methods call each other, so each file that had some would compile nearly all.
    """
    types: list[Type] = []
    match fragment:
        case Description():
            types = [fragment.types[0]]
        case (
            Invoker(function=Function() as function)
            | TypeCheck(subject=Function() as function)
            | CallCheck(function=function)
        ):
            types = [RecordType(function.parent)]
            if function.kind == "function":
                types = [referent(each.type) for each in function.type.parameters]
    return next(
        (each.key for each in types if isinstance(each, RecordType) and "<" in each.key), ""
    )

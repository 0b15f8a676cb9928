"""Native enums as Python ones."""

from collections.abc import Sequence
from enum import Enum, EnumType, IntEnum

from ..shipped import pickle_by_reference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

pickle_by_reference(EnumType)


def unlisted(cls: "Any", value: object) -> "Any":
    """The unnamed member of a scoped enum for a value that it does not list."""
    if not isinstance(value, int):
        return None
    member = object.__new__(cls)
    member._name_, member._value_ = None, value
    return cls._value2member_map_.setdefault(value, member)


def _describe(member: Enum) -> str:
    if member._name_ is None:
        return f"<{type(member).__name__}: {member._value_}>"
    return Enum.__repr__(member)


def _reduce(member: Enum, protocol: int) -> object:
    from .pickling import reduce_member

    return reduce_member(member)


def create(
    module: str, qualname: str, doc: str | None, scoped: int, pairs: Sequence[tuple[str, int]]
) -> tuple[type[Enum], tuple[Enum, ...], dict[int, Enum]]:
    """The class, a member for each pair, and the members by value.

    The members are added by hand, which is some twenty times quicker than `Enum` does it, and
    takes the names that it reserves. A large library has thousands.
    """
    base: Any = Enum if scoped else IntEnum
    cls = base(qualname.rpartition(".")[2], (), module=module, qualname=qualname)
    cls.__doc__ = doc
    cls.__reduce_ex__ = _reduce
    if scoped:
        cls._missing_ = classmethod(unlisted)
        cls.__repr__ = _describe
    by_value, by_name, names = cls._value2member_map_, cls._member_map_, cls._member_names_
    for name, value in pairs:
        member = by_value.get(value)
        if member is None:
            member = by_value[value] = object.__new__(cls) if scoped else int.__new__(cls, value)
            member._value_, member._name_, member._sort_order_ = value, name, len(names)
            member.__objclass__ = cls
            names.append(name)
        by_name[name] = member
        type.__setattr__(cls, name, _Shared(name, member) if name in ("name", "value") else member)
    return cls, tuple(by_value[value] for _, value in pairs), by_value


class _Shared:
    """An enumerator called `name` or `value`, which members still need for their own."""

    def __init__(self, name: str, member: Enum) -> None:
        self._attribute = f"_{name}_"
        self._member = member

    def __get__(self, instance: Enum | None, owner: type | None = None) -> object:
        return self._member if instance is None else getattr(instance, self._attribute)

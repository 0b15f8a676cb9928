"""A class's own answer to a Python operation that it has no method for. See pointer/meaning.c."""

from enum import Enum

from ferrule._runtime import Pointer, Template

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class UnboundEqualityError(TypeError):
    """C++ may have an `==` for these operands, so "unequal" would be a guess."""


def _defines(self: object, method: str) -> bool:
    """Whether its class has this method of its own, and not just `Pointer`'s."""
    return getattr(type(self), method, None) is not getattr(Pointer, method, None)


def length(self: "Any", has_size: bool) -> int:
    if not has_size:
        raise TypeError(f"{type(self).__name__} has no len(): no size() is bound")
    size: int = self.size()
    if size < 0:
        raise ValueError(f"{type(self).__name__}.size() is {size}, which is no length")
    return size


def contains(
    self: "Any", value: object, has_contains: bool, has_index: bool, is_text: bool
) -> bool:
    """What `contains` does not take may still equal an element. None would be a null string."""
    if has_contains and value is not None:
        try:
            return bool(self.contains(value))
        except (TypeError, OverflowError):
            if not _defines(self, "__iter__"):
                raise
    if is_text and isinstance(value, str | bytes):
        part = value.encode(errors="surrogateescape") if isinstance(value, str) else value
        return part in bytes(each & 0xFF for each in self)
    may_be_key = has_index and not (value is None or isinstance(value, tuple | Pointer))
    for element in self:
        if element is value or element == value:
            return True
        is_entry = isinstance(element, tuple | Pointer)
        if may_be_key and is_entry and element.__eq__(value) is NotImplemented:
            raise TypeError(
                f"`in` searches the elements of a {type(self).__name__}, which are"
                f" {type(element).__name__}, not {type(value).__name__}:"
                " for a key, call its own method, such as count() or find()"
            )
    return False


def reverse(self: "Any", has_elements: bool) -> "Iterator[object]":
    """A class's own index may be a key, so only its iterators tell the order."""
    if has_elements:
        elements: list[object] = list(self)
        return reversed(elements)
    return map(self.__getitem__, reversed(range(len(self))))


def integer(self: "Any") -> int:
    if _defines(self, "__float__"):
        return int(float(self))
    raise TypeError(
        f"{type(self).__name__} has no bound conversion to a number: for its address, use .address"
    )


def _number(self: "Any") -> float | None:
    if _defines(self, "__float__"):
        return float(self)
    return int(self) if _defines(self, "__int__") else None


def number(self: object) -> float:
    if (value := _number(self)) is None:
        raise TypeError(
            f"the truth of a {type(self).__name__} comes from a conversion that is not bound:"
            " to test for null, use .is_null"
        )
    return value


def equal(self: "Any", other: "Any", has_operator: bool, is_array: bool) -> object:
    """For two things that are not the same object."""
    if _defines(self, "__ne__") and not _defines(self, "__eq__"):
        differs = self.__ne__(other)
        return differs if differs is NotImplemented else not differs
    is_native = isinstance(other, Pointer)
    answer = other.__eq__(self) if is_native and _defines(other, "__eq__") else NotImplemented
    if answer is not NotImplemented:
        return answer
    if not has_operator and (value := _number(self)) is not None:
        return value == (_number(other) if is_native else other)
    if _is_foreign(other):
        # One that has a value, as a `Path` does, may stand for something that C++ would compare.
        compare: Any = type(other).__eq__
        answer = compare(other, self)
        has_value = any("__eq__" in vars(each) for each in type(other).__mro__[:-1])
        if answer is not NotImplemented or not has_value:
            return answer
    if is_array:
        raise TypeError(f"{type(self).__name__} has no == for this: compare numpy.asarray(x)")
    raise UnboundEqualityError(
        f"{type(self).__name__} has no bound == for this {type(other).__name__}: compare a field or"
        " a converted value, or .address for whether two are the same object"
    )


def _is_foreign(value: object) -> bool:
    """Whether no template can be deduced from it, as from a sentinel or `mock.ANY`."""
    is_number_or_container = hasattr(type(value), "__float__") or hasattr(type(value), "__len__")
    return not (is_number_or_container or isinstance(value, Pointer | Enum | complex))


def equal_text(self: object) -> object:
    if _defines(self, "__str__"):
        raise TypeError(f"{type(self).__name__} has no operator== for text: compare str(x)")
    return NotImplemented


def hash_key(self: "Any", has_operator: bool) -> object:
    """What it hashes as, or None for its address."""
    if _defines(self, "__ne__") and not isinstance(type(self).__ne__, Template):
        raise TypeError(f"unhashable: {type(self).__name__} has operator!= and no operator==")
    return None if has_operator else _number(self)


def copy_attributes(self: object, copy: object, memo: "dict[int, Any] | None") -> object:
    """A `__setstate__` may restore the C++ object too, which `copy` has already."""
    state: Any = object.__getstate__(self) if hasattr(self, "__setstate__") else self.__getstate__()
    if memo is not None:
        from copy import deepcopy

        memo[id(self)] = copy
        state = deepcopy(state, memo)
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if attributes:
        vars(copy).update(attributes)
    for name, value in slots.items():
        setattr(copy, name, value)
    return copy


def _items(self: "Any") -> "Any":
    """For a class with an `Array` rule, NumPy answers what the class itself does not."""
    import numpy

    return numpy.asarray(memoryview(self))


def item(self: "Any", key: object) -> object:
    return _items(self)[key]


def set_item(self: "Any", key: object, value: object) -> None:
    _items(self)[key] = value


def rows(self: "Any") -> object:
    return iter(_items(self))


def row_count(self: "Any") -> int:
    return len(memoryview(self))


def items_in_words(self: "Any") -> str:
    try:
        with memoryview(self) as view:
            is_short = view.nbytes <= 16 * view.itemsize and view.format[0] not in "Zeg"
            return f"shape={view.shape}" + (f" {view.tolist()}" if is_short else "")
    except (TypeError, ValueError) as error:
        return f"({error})"

"""What a function gives for a writable `std::span`."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NoReturn, SupportsIndex, TypeVar, overload

from .._runtime import Pointer, SpanBase

_T = TypeVar("_T")


def _as_lists(compare: Callable[[Any, Any], bool]) -> Callable[[Any, object], bool]:
    def method(self: Any, other: object) -> Any:
        is_comparable = isinstance(other, list | Span)
        return compare(list(self), [*other]) if is_comparable else NotImplemented  # type: ignore[misc]

    return method


class Span(SpanBase, Sequence[_T]):
    """A view of native elements. It reads like a list, and assigning an element changes C++'s.

    It is a buffer too, so `numpy.asarray` shares its memory. A slice or a copy is a list.
    """

    __slots__ = ()
    __module__ = "ferrule"
    __hash__ = None  # type: ignore[assignment]
    __eq__ = _as_lists(operator.eq)
    __lt__, __le__ = _as_lists(operator.lt), _as_lists(operator.le)
    __gt__, __ge__ = _as_lists(operator.gt), _as_lists(operator.ge)

    # Through `Pointer`, since the elements' class may have a `[]` or a `size()` of its own.
    def __len__(self) -> int:
        return Pointer.__len__(self.pointer)

    def __iter__(self) -> Iterator[_T]:
        return Pointer.__iter__(self.pointer)

    @overload
    def __getitem__(self, index: SupportsIndex) -> _T: ...
    @overload
    def __getitem__(self, index: slice) -> list[_T]: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return Pointer.__getitem__(self.pointer, index)

    @overload
    def __setitem__(self, index: SupportsIndex, value: _T) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[_T]) -> None: ...
    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice) and index.step not in (None, 1):
            values = list(self)
            values[index] = value
            index, value = slice(None), values
        Pointer.__setitem__(self.pointer, index, value)

    def copy(self) -> list[_T]:
        return list(self)

    def reverse(self) -> None:
        self[:] = self[::-1]

    def sort(self, *, key: Callable[[_T], Any] | None = None, reverse: bool = False) -> None:
        values: list[Any] = list(self)
        self[:] = sorted(values, key=key, reverse=reverse)

    def __add__(self, other: "list[_T] | Span[_T]") -> list[_T]:
        return [*self, *other] if isinstance(other, list | Span) else NotImplemented

    def __radd__(self, other: list[_T]) -> list[_T]:
        return [*other, *self] if isinstance(other, list) else NotImplemented

    def __mul__(self, times: int) -> list[_T]:
        return list(self) * times

    __rmul__ = __mul__

    def _refuse(self, *args: object) -> NoReturn:
        raise TypeError("a Span is a view, so its length is fixed: use list(x) for a list")

    append = extend = insert = pop = remove = clear = __delitem__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def __repr__(self) -> str:
        return (
            "<Span closed>" if vars(Pointer)["closed"].__get__(self.pointer) else repr(list(self))
        )

    def __dlpack__(self, **options: Any) -> Any:
        return Pointer.__dlpack__(self.pointer, **options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return Pointer.__dlpack_device__(self.pointer)

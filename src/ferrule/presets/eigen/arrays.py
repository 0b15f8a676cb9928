"""Shares the memory of 16-bit floats with NumPy, whose buffers cannot describe a bfloat16."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _view(pointer: Any, dtype: Any) -> NDArray[Any]:
    import numpy

    return numpy.frombuffer(pointer.as_byte_buffer(), dtype)


def _borrow(cls: Any, array: NDArray[Any], dtype: Any) -> Any:
    import numpy

    where = f"{cls.__name__}.from_numpy"
    if not isinstance(array, numpy.ndarray) or array.dtype != dtype:
        found = getattr(array, "dtype", type(array).__name__)
        raise TypeError(f"{where}: expected an array of {numpy.dtype(dtype)}, not {found}")
    if not array.flags.c_contiguous:
        raise ValueError(f"{where}: the array is not contiguous; use numpy.ascontiguousarray")
    return cls.from_buffer(array.reshape(-1).view(numpy.uint16))


class Bfloat16Arrays:
    def to_numpy(self) -> NDArray[Any]:
        """View the elements from `position` to `limit` as an array of `ml_dtypes.bfloat16`."""
        import ml_dtypes

        return _view(self, ml_dtypes.bfloat16)

    @classmethod
    def from_numpy(cls, array: NDArray[Any]) -> Self:
        """View a contiguous array of `ml_dtypes.bfloat16`, and keep it alive."""
        import ml_dtypes

        view: Self = _borrow(cls, array, ml_dtypes.bfloat16)
        return view


class HalfArrays:
    def to_numpy(self) -> NDArray[Any]:
        """View the elements from `position` to `limit` as an array of `numpy.float16`."""
        return _view(self, "float16")

    @classmethod
    def from_numpy(cls, array: NDArray[Any]) -> Self:
        """View a contiguous array of `numpy.float16`, and keep it alive."""
        view: Self = _borrow(cls, array, "float16")
        return view

"""What the `Extend` rules add to bound classes.

This is imported while the native module loads, so the methods import what needs that module.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class TensorMethods:
    """Makes a `TF_Tensor` readable as a NumPy array."""

    __ferrule_buffer__ = False

    @property
    def shape(self) -> tuple[int, ...]:
        """The dimensions."""
        from .tensors import shape_of

        return shape_of(self)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The NumPy type of the elements; `object` for strings."""
        from .tensors import dtype_of

        return dtype_of(self)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        from .tensors import to_array

        array = to_array(self)
        if copy is False and array.dtype == object:
            raise ValueError("a string tensor cannot be read without a copy")
        return np.array(array, dtype, copy=copy)

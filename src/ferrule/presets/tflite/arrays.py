"""Tensor contents as NumPy arrays."""

import itertools
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from . import _native as c

Array: TypeAlias = NDArray[Any]
DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[int, ...]

STRING: DType = np.dtype(object)
"""Strings are `bytes` objects in an object array, as in the stock interpreter."""

DTYPES: dict[int, DType] = {
    c.kTfLiteBool: np.dtype(np.bool_),
    c.kTfLiteInt8: np.dtype(np.int8),
    c.kTfLiteInt16: np.dtype(np.int16),
    c.kTfLiteInt32: np.dtype(np.int32),
    c.kTfLiteInt64: np.dtype(np.int64),
    c.kTfLiteUInt8: np.dtype(np.uint8),
    c.kTfLiteUInt16: np.dtype(np.uint16),
    c.kTfLiteUInt32: np.dtype(np.uint32),
    c.kTfLiteUInt64: np.dtype(np.uint64),
    c.kTfLiteBFloat16: np.dtype(ml_dtypes.bfloat16),
    c.kTfLiteFloat16: np.dtype(np.float16),
    c.kTfLiteFloat32: np.dtype(np.float32),
    c.kTfLiteFloat64: np.dtype(np.float64),
    c.kTfLiteComplex64: np.dtype(np.complex64),
    c.kTfLiteComplex128: np.dtype(np.complex128),
    c.kTfLiteString: STRING,
}
"""The element types that NumPy can hold."""


def spell(dtype: DType | None) -> str:
    """A dtype's name in messages."""
    return "opaque" if dtype is None else "string" if dtype.kind in "OSUT" else str(dtype)


def to_array(value: Any, dtype: DType) -> Array:
    """An array of `dtype`. Python's numbers take that width, and an array must already have it."""
    if dtype == STRING:
        items = np.asarray(value, STRING)
        return np.array([_encode(item) for item in items.flat], STRING).reshape(items.shape)
    array = np.asarray(value)
    if hasattr(value, "__array__"):
        fits = np.can_cast(array.dtype, dtype, "equiv")
    else:
        fits = not array.size or is_same_kind(array.dtype, dtype)
    if not fits:
        raise TypeError(f"the dtype must be {spell(dtype)}, not {spell(array.dtype)}")
    return np.asarray(value, dtype)


def is_same_kind(source: DType, target: DType) -> bool:
    """Whether converting loses nothing but width."""
    both_integers = source.kind in "iu" and target.kind in "iu"
    as_float = np.dtype(np.float32) if target == ml_dtypes.bfloat16 else target
    return both_integers or source == target or np.can_cast(source, as_float, "same_kind")


def _encode(item: object) -> bytes:
    if isinstance(item, str):
        return item.encode(errors="surrogateescape")
    if isinstance(item, bytes):
        return item
    raise TypeError(f"the dtype must be string, not {type(item).__name__}")


def pack_strings(array: Array) -> bytes:
    """A string tensor's memory: the count, where each string starts, the end, then the text."""
    start = 4 * (array.size + 2)
    offsets = itertools.accumulate(map(len, array.flat), initial=start)
    return np.array([array.size, *offsets], np.int32).tobytes() + b"".join(array.flat)


def unpack(memory: Array, dtype: DType, shape: Shape) -> Array:
    """What the bytes of a tensor hold: a view of numbers, or a copy of strings."""
    if dtype != STRING:
        return np.ndarray(shape, dtype, memory)
    strings = np.full(shape, b"", STRING)
    if strings.size and memory.size:
        offsets = np.frombuffer(memory, np.int32, strings.size + 1, offset=4).tolist()
        text = memory[: offsets[-1]].tobytes()
        for index, (start, end) in enumerate(itertools.pairwise(offsets)):
            strings.flat[index] = text[start:end]
    return strings

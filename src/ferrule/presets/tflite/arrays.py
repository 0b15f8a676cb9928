"""Tensor contents as NumPy arrays."""

import itertools
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from ..wording import spell

Array: TypeAlias = NDArray[Any]
DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[int, ...]

STRING: DType = np.dtype(object)
"""Strings are `bytes` objects in an object array, as in the stock interpreter."""

_PLAIN = "BOOL INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64 FLOAT16 FLOAT32 FLOAT64"
DTYPES: dict[str, DType] = {
    **{name: np.dtype(name.lower()) for name in (*_PLAIN.split(), "COMPLEX64", "COMPLEX128")},
    "BFLOAT16": np.dtype(ml_dtypes.bfloat16),
    "FLOAT8E4M3FN": np.dtype(ml_dtypes.float8_e4m3fn),
    "FLOAT8E5M2": np.dtype(ml_dtypes.float8_e5m2),
    "INT2": np.dtype(np.int8),
    "INT4": np.dtype(np.int8),
    "UINT4": np.dtype(np.uint8),
    "STRING": STRING,
}
"""The element types that NumPy can hold, by name. A file and the library differ in numbers."""

PACKED_BITS = {"INT2": 2, "INT4": 4, "UINT4": 4}
"""Types with several elements in a byte, the first in its low bits. An array has one in each."""

FLOAT8 = (DTYPES["FLOAT8E4M3FN"], DTYPES["FLOAT8E5M2"])


def to_array(value: Any, dtype: DType, subject: str) -> Array:
    """An array of `dtype`. Python's numbers take that width, and an array must already have it."""
    try:
        return _to_array(value, dtype)
    except (TypeError, ValueError, OverflowError) as error:
        kind = next(k for k in (TypeError, ValueError, OverflowError) if isinstance(error, k))
        raise kind(f"{subject}: {error}") from None


def _to_array(value: Any, dtype: DType) -> Array:
    if dtype == STRING:
        items = np.asarray(value, STRING)
        return np.array([_encode(item) for item in items.flat], STRING).reshape(items.shape)
    array = np.asarray(value)
    if hasattr(value, "__array__"):
        if dtype in FLOAT8 and array.dtype in (np.int8, np.uint8):
            return array.view(dtype)  # the stored bytes, as the stock interpreter takes them
        fits = np.can_cast(array.dtype, dtype, "equiv")
    else:
        fits = not array.size or is_same_kind(array.dtype, dtype)
    if not fits:
        raise TypeError(f"the dtype must be {spell(dtype)}, not {spell(array.dtype)}")
    return np.asarray(value, dtype)


def is_same_kind(source: DType, target: DType) -> bool:
    """Whether converting loses nothing but width."""
    both_integers = source.kind in "iu" and target.kind in "iu"
    as_float = np.dtype(np.float32) if target in (DTYPES["BFLOAT16"], *FLOAT8) else target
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


def pack_bits(array: Array, bits: int) -> bytes:
    spare = 8 - bits
    if ((array << spare >> spare) != array).any():
        raise OverflowError(f"a value does not fit in {bits} bits")
    digits = np.unpackbits(array.reshape(-1, 1).view(np.uint8), 1, bits, "little")
    return np.packbits(digits, bitorder="little").tobytes()


def unpack_bits(memory: Array, dtype: DType, shape: Shape, bits: int) -> Array:
    # Each element goes to the top of its byte, and the shift back gives it its sign.
    tops = memory[:, None] << np.arange(8 - bits, -1, -bits, dtype=np.uint8)
    return np.ndarray(shape, dtype, (tops.view(dtype) >> (8 - bits)).ravel())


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

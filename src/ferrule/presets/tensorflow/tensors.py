"""NumPy arrays to `TF_Tensor`s and back."""

import itertools
import math
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ferrule import BytePointer
from ferrule.memory import memcpy, read_spans, spans_of

from . import _native as c
from .dtypes import STRING, DType, data_type, numpy_dtype
from .messages import message_class

Array: TypeAlias = NDArray[Any]
Tensor: TypeAlias = Any

_ALIGNMENT = c.TF_TensorDefaultAlignment()
_QUICKER_TO_COPY = 16384  # bytes, than to view
_MAX_RANK = 64  # NumPy's
_MAX_STRING_BYTES = 2**31 - 1  # of one protocol buffer, which is how a graph holds a tensor
_STRINGS_AT_ONCE = 8192  # so that their spans stay in the processor's cache

# TensorFlow may use an array long after its TF_Tensor is deleted: as a variable's value, in an
# eager handle, or as a result. So each is held here until TensorFlow calls `_give_back`.
_lent: dict[int, Array] = {}
_loans = itertools.count(1)
_lent_writable: WeakValueDictionary[tuple[int, int], Array] = WeakValueDictionary()


def tensor(value: ArrayLike, dtype: DTypeLike | None = None, *, copy: bool | None = None) -> Tensor:
    """Make a `TF_Tensor` from an array, or from anything that `np.asarray` takes.

    The tensor shares the array's memory when that is contiguous, in native byte order and aligned
    to `TF_TensorDefaultAlignment()`. `copy=True` always copies, and `copy=False` raises
    `ValueError` where it would have to. Strings are always copied, and `str` is encoded as UTF-8.
    """
    array = as_array(value, dtype)
    code = data_type(array.dtype)
    if code is None:
        raise TypeError(f"tensor: TensorFlow has no element type for {array.dtype}")
    shareable = not copy and code != c.TF_STRING and _suits_tensorflow(array)
    # With copy=False, an array that was just made from a list is a copy already.
    if shareable and (copy is None or np.may_share_memory(array, value)):
        return _lend(array, code)
    if copy is False and array.size:
        raise ValueError(
            "tensor: cannot avoid a copy. TensorFlow shares only arrays of numbers that are "
            f"C-contiguous, in native byte order and aligned to {_ALIGNMENT} bytes"
        )
    return copy_to_tensor(array, code)


def as_array(value: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """`np.asarray`, except that Python strings stay objects: NumPy pads them and strips NULs."""
    first: object = value
    for _ in range(_MAX_RANK):
        if not isinstance(first, list | tuple) or not first:
            break
        first = first[0]
    if dtype is None and isinstance(first, str | bytes):
        dtype = STRING
    return np.asarray(value, dtype)


def _suits_tensorflow(array: Array) -> bool:
    laid_out = array.size > 0 and array.flags.c_contiguous and array.dtype.isnative
    return laid_out and array.ctypes.data % _ALIGNMENT == 0


def _lend(array: Array, code: int) -> Tensor:
    address = array.ctypes.data
    data = BytePointer.from_address(address)
    data.capacity = array.nbytes
    held = array.view()
    if array.flags.writeable:
        held = _lent_writable.setdefault((address, array.nbytes), held)
    loan = next(_loans)
    _lent[loan] = held
    return c.TF_NewTensor(code, array.shape, data, _give_back, BytePointer.from_address(loan))


def _give_back(_data: object, _size: int, loan: Any) -> None:
    del _lent[int(loan)]


def copy_to_tensor(array: Array, code: int) -> Tensor:
    """A tensor of the `TF_DataType` `code`, with its own copy of the elements."""
    if code == c.TF_STRING:
        return string_tensor(array.ravel(), array.shape)
    size = array.nbytes
    result = c.TF_AllocateTensor(code, array.shape, size)
    if size:
        data = c.TF_TensorData(result)
        if data is None:
            raise MemoryError(f"TensorFlow could not allocate a tensor of {size} bytes")
        if array.flags.c_contiguous and array.dtype.isnative:
            memcpy(data, array, size)
        else:
            data.capacity = size
            np.ndarray(array.shape, numpy_dtype(code), data)[...] = array
    return result


def string_tensor(items: Array | list[Any], shape: tuple[int, ...]) -> Tensor:
    """`items` is flat."""
    # Only a tensor that TensorFlow makes itself frees its strings whoever is last to hold it.
    proto = message_class("TensorProto")(dtype=c.TF_STRING)
    for size in shape:
        proto.tensor_shape.dim.add(size=size)
    result, total = parse_tensor(proto.SerializeToString()), 0
    for first in range(0, len(items), _STRINGS_AT_ONCE):
        part = items[first : first + _STRINGS_AT_ONCE]
        if isinstance(part, np.ndarray) and part.dtype != STRING:
            part = part.tolist()  # quicker than the scalars that it would give one by one
        spans = spans_of(part)
        total += c._total_size(spans)
        if total > _MAX_STRING_BYTES:
            raise ValueError("a string tensor holds at most 2 GiB; split the array")
        c._write_strings(result, first, spans)
    return result


def parse_tensor(proto: bytes) -> Tensor:
    """The tensor that a serialised `TensorProto` describes."""
    result = c.TF_AllocateTensor(c.TF_UINT8, (), 1)
    c.TF_TensorFromProto(c.TF_NewBufferFromString(proto), result)
    return result


def shape_of(source: Tensor) -> tuple[int, ...]:
    """The tensor's dimensions."""
    return tuple([c.TF_Dim(source, index) for index in range(c.TF_NumDims(source))])


def dtype_of(source: Tensor) -> DType:
    """The dtype of the tensor's elements."""
    code = c.TF_TensorType(source)
    if (dtype := numpy_dtype(code)) is None:
        raise TypeError(f"NumPy cannot hold a tensor of {getattr(code, 'name', code)}")
    return dtype


def to_array(source: Tensor) -> Array:
    """A view that keeps the tensor's memory alive; for strings, an object array of `bytes`.

    It is read-only when TensorFlow uses the memory too, as it may for a constant or a variable.
    """
    dtype, shape = dtype_of(source), shape_of(source)
    count = math.prod(shape)
    if not count:
        return np.empty(shape, dtype)
    if not c._has_memory_for_its_shape(source):
        raise ValueError("the tensor's memory is smaller than its shape")
    if dtype is STRING:
        return _read_strings(source, count).reshape(shape)
    data = c.TF_TensorData(source)
    data.capacity = c.TF_TensorByteSize(source)
    # Unlike np.ndarray(buffer=...), np.frombuffer keeps the export, and so the pin.
    view = memoryview(data)
    if c.TF_TensorMaybeMove(source) is None and (int(data), len(view)) not in _lent_writable:
        view = view.toreadonly()
    return np.frombuffer(view, dtype, count).reshape(shape)


def to_own_array(source: Tensor, dtype: DType | None) -> Array:
    """A writable array that shares nothing with TensorFlow, from a tensor that is then dropped."""
    size = c.TF_TensorByteSize(source)
    if 0 < size <= _QUICKER_TO_COPY and dtype is not None and dtype is not STRING:
        array = np.empty(shape_of(source), dtype)
        if array.nbytes == size:
            memcpy(array, c.TF_TensorData(source), size)
            return array
    array = to_array(source)
    return array if array.flags.writeable else array.copy()


def _read_strings(source: Tensor, count: int) -> Array:
    result = np.empty(count, STRING)
    for first in range(0, count, _STRINGS_AT_ONCE):
        part = result[first : first + _STRINGS_AT_ONCE]
        spans = np.empty(2 * part.size, np.uintp)
        c._find_strings(source, first, spans)
        read_spans(spans, part)
    return result

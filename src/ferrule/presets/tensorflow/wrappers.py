"""Functions of the C API that need a step in Python, because no rule can take it."""

import functools
import inspect
import operator
from collections.abc import Callable, Sized
from typing import Any

from ferrule import Pointer

from . import _native as c


def _wrap(name: str, step: Callable[..., Any]) -> None:
    """Replace the function by `step(function, *arguments)`, under the same signature."""
    function = getattr(c, name)
    signature = inspect.signature(function)

    @functools.wraps(function)
    def wrapper(*arguments: Any, **named: Any) -> Any:
        return step(function, *signature.bind(*arguments, **named).args)

    setattr(c, name, wrapper)


def _with_sizes_checked(unit: int, function: Any, owner: Any, name: Any, *lists: Any) -> Any:
    """C has only the addresses of a list's items, and so a rule cannot see their sizes."""
    if len(lists) == 2 and all(isinstance(each, Sized) for each in lists):
        for index, (item, count) in enumerate(zip(*lists, strict=False)):
            if _bytes_in(item) < operator.index(count) * unit:
                raise ValueError(
                    f"{function.__name__}: item {index} has fewer than {count} elements"
                )
    return function(owner, name, *lists)


def _bytes_in(item: Any) -> float:
    if item is None:
        return 0
    try:
        return memoryview(item).nbytes
    except (BufferError, TypeError):
        if isinstance(item, Sized) and not isinstance(item, Pointer | str):
            return 8 * len(item)  # of a shape
        return float("inf")  # a pointer with no bounds, or what the call will refuse


def _dimension(function: Any, handle: Any, index: Any) -> Any:
    """The rank may have to wait for a kernel, and a condition would hold the GIL meanwhile."""
    rank = c.TFE_TensorHandleNumDims(handle)
    if not 0 <= index < rank:
        raise IndexError(f"TFE_TensorHandleDim: no dimension {index}; the tensor has {rank}")
    return function(handle, index)


def _start_for_good(function: Any, server: Any) -> None:
    """TensorFlow cannot stop a server, and aborts if one that has started is deleted."""
    function(server)
    server.disown()


for _name in ("TF_SetAttrStringList", "TFE_OpSetAttrStringList", "TF_SetAttrTensorShapeProtoList"):
    _wrap(_name, functools.partial(_with_sizes_checked, 1))
for _name in ("TF_SetAttrShapeList", "TFE_OpSetAttrShapeList"):
    _wrap(_name, functools.partial(_with_sizes_checked, 8))
_wrap("TFE_TensorHandleDim", _dimension)
_wrap("TF_ServerStart", _start_for_good)

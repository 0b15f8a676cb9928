"""The quick engine: call XNNPACK's kernel directly, when it is the whole of every subgraph.

For such a graph the interpreter's `Invoke` does nothing but call that kernel, and every shape is
known before the run. The kernel reads its tensors' addresses at each call, so they can be NumPy's.
"""

import math
from typing import Any

import numpy as np

from ferrule import BytePointer

from . import _native as c
from .arrays import STRING, Array, DType, Shape
from .graph import check

_ALIGNMENT = 64
_OVERREAD = 128  # XNNPACK's vector loads pass the end of a tensor


def find_kernels(native: Any) -> tuple[Any, list[Any]]:
    """A delegate that only looks, which the interpreter needs while it runs, and what it saw.

    That is a kernel for each subgraph, or none at all.
    """
    found: dict[int, Any] = {}
    delegate = c.TfLiteDelegate(
        Prepare=lambda context, _: _note(found, context),
        flags=c.kTfLiteDelegateFlagsAllowDynamicTensors,
    ).retain_reference()
    native.ModifyGraphWithDelegate(int(delegate))
    return delegate, list(found.values()) if len(found) == native.NumSubgraphs() else []


def _note(found: dict[int, Any], context: Any) -> int:
    """Runs for each subgraph, in order."""
    plan = c.TfLiteIntArray.from_address(0)
    check(context.GetExecutionPlan(context, plan), "list the nodes")
    if plan.size == 1:
        node, code = c.TfLiteNode.from_address(0), c.TfLiteRegistration.from_address(0)
        check(context.GetNodeAndRegistration(context, plan.data[0], node, code), "read a node")
        # A delegate without this flag has its nodes freed and made again at each resize.
        lasts = node.delegate and node.delegate.flags & c.kTfLiteDelegateFlagsAllowDynamicTensors
        if lasts and code.custom_name == "TfLiteXNNPackDelegate":
            found[int(context)] = c.Kernel(
                context=c.TfLiteContext.from_address(int(context)), node=node, registration=code
            ).retain_reference()
    return int(c.kTfLiteOk)


def blank(shape: Shape, dtype: DType) -> Array:
    """Empty strings, or zeros in memory that the kernel can use."""
    if dtype == STRING:
        return np.full(shape, b"", STRING)
    block = np.zeros(_ALIGNMENT + math.prod(shape) * dtype.itemsize + _OVERREAD, np.uint8)
    return np.ndarray(shape, dtype, block, -block.ctypes.data % _ALIGNMENT)


def move_tensor(tensor: Any, array: Array) -> None:
    """Until the next allocation. The interpreter never frees an arena's tensor by its address."""
    if array.size:
        memory = BytePointer.from_address(array.ctypes.data)
        memory.capacity = array.nbytes
        tensor.data = memory

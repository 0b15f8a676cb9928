"""The nodes and tensors of a running interpreter, as a delegate sees them."""

import weakref
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from ai_edge_litert.schema_py_generated import BuiltinOperator

from ferrule import BytePointer, NativeError, memory, sizeof

from . import _native as c
from .arrays import (
    DTYPES,
    PACKED_BITS,
    STRING,
    Array,
    DType,
    Shape,
    pack_bits,
    pack_strings,
    unpack,
    unpack_bits,
)
from .specs import Quantization, blockwise

_TYPE_NAMES: dict[int, str] = {t: t.name.removeprefix("kTfLite").upper() for t in c.TfLiteType}
_COMPLEX_STRUCTS = {c.kTfLiteComplex64: c.TfLiteComplex64, c.kTfLiteComplex128: c.TfLiteComplex128}


@dataclass(frozen=True)
class Node:
    """An operator. `inputs` and `outputs` are the interpreter's own `TfLiteIntArray`s."""

    index: int
    name: str
    is_custom: bool
    inputs: Any
    outputs: Any
    options: bytes


class Graph:
    """One subgraph. It and its views raise `ReferenceError` once the interpreter has gone."""

    def __init__(self, context: Any) -> None:
        self.nodes: list[Node] = []
        self._views: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self.context = self._view(c.TfLiteContext, int(context))

    def tensor(self, index: int) -> "Tensor":
        """The tensor that a node's `inputs` or `outputs` give this number."""
        if not 0 <= index < self.context.tensors_size:
            raise IndexError(f"no tensor {index}; the graph has {self.context.tensors_size}")
        return Tensor(self, index)

    def _read_nodes(self) -> None:
        """Possible only while the delegate is being applied."""
        context = self.context
        plan = c.TfLiteIntArray.from_address(0)
        check(context.GetExecutionPlan(context, plan), "list the nodes")
        self.nodes = []
        for index in list(plan.data):
            node, code = c.TfLiteNode.from_address(0), c.TfLiteRegistration.from_address(0)
            check(context.GetNodeAndRegistration(context, index, node, code), "read a node")
            # The interpreter frees another delegate's node whenever it applies delegates again.
            inputs, outputs = (
                _copy(array) if node.delegate else self._view(c.TfLiteIntArray, int(array))
                for array in (node.inputs, node.outputs)
            )
            is_custom = code.builtin_code == BuiltinOperator.CUSTOM
            name = code.custom_name or _builtin_names().get(code.builtin_code, "UNKNOWN")
            options = bytes(node.custom_initial_data) if node.custom_initial_data else b""
            self.nodes.append(Node(index, name, is_custom, inputs, outputs, options))

    def _view(self, kind: Any, address: int, count: int | None = None) -> Any:
        """Owning the interpreter's memory, without ever freeing it, lets `_close` end the view."""
        view = kind.from_address(address)
        if count is not None:
            view.capacity = count
        self._views[id(view)] = view.with_deallocator(_leave).retain_reference()
        return view

    def _close(self) -> None:
        for view in list(self._views.values()):
            view.deallocate()


class Tensor:
    """A tensor of a `Graph`. Every attribute is read from the interpreter when it is asked for."""

    def __init__(self, graph: Graph, index: int) -> None:
        self._graph = graph
        self.index = index

    @property
    def _struct(self) -> Any:
        # Not kept, since the interpreter moves its tensors when it adds more.
        return self._graph.context.tensors[self.index]

    @property
    def name(self) -> str:
        return self._struct.name or ""

    @property
    def _kind(self) -> str:
        return _TYPE_NAMES.get(self._struct.type, "")

    @property
    def dtype(self) -> DType | None:
        """`None` for a type that NumPy lacks."""
        return DTYPES.get(self._kind)

    @property
    def dims(self) -> Any:
        """A `TfLiteIntArray`. It is a copy, since the interpreter frees its own at each resize."""
        return c.TfLiteIntArray(data=self.shape)

    @property
    def shape(self) -> Shape:
        dims = self._struct.dims
        return tuple(dims.data) if dims else ()

    @property
    def quantization(self) -> Quantization | None:
        quantization = self._struct.quantization
        has_shape = quantization.type == c.kTfLiteBlockwiseQuantizationV2
        if has_shape or quantization.type == c.kTfLiteBlockwiseQuantization:
            kind = c.TfLiteBlockwiseQuantizationV2 if has_shape else c.TfLiteBlockwiseQuantization
            blocks = kind.from_pointer(quantization.params)
            return blockwise(
                lambda index: self._graph.tensor(index).numpy(),
                (blocks.scale, blocks.zero_point),
                blocks.quantized_dimension,
                blocks.blocksize,
                blocks.block_shape.data if has_shape else (),
            )
        if quantization.type != c.kTfLiteAffineQuantization:
            return None
        affine = c.TfLiteAffineQuantization.from_pointer(quantization.params)
        scales, zero_points = tuple(affine.scale.data), tuple(affine.zero_point.data)
        return Quantization(scales, zero_points, affine.quantized_dimension)

    def numpy(self) -> Array:
        """A copy of the value."""
        if (dtype := self.dtype) is None:
            raise TypeError(f"tensor {self.name!r} has an element type that NumPy cannot hold")
        if bits := PACKED_BITS.get(self._kind):
            return unpack_bits(self._bytes(), dtype, self.shape, bits)
        return unpack(self._bytes(), dtype, self.shape).copy()

    def as_complex(self) -> Any:
        """The value in place, as `TfLiteComplex64`s or `TfLiteComplex128`s.

        Ask again after `allocate_tensors` or `invoke`, either of which can move it.
        """
        struct = self._struct
        if (kind := _COMPLEX_STRUCTS.get(struct.type)) is None:
            raise TypeError(f"tensor {self.name!r} holds {self.dtype}, not complex numbers")
        if struct.allocation_type == c.kTfLiteMmapRo:  # writing to it would fault
            return kind.from_buffer(self._bytes().tobytes())
        data = self._bytes()
        return self._graph._view(kind, data.ctypes.data, data.size // sizeof(kind))

    def _bytes(self) -> Array:
        struct = self._struct
        if not struct.bytes:
            return np.empty(0, np.uint8)
        if not struct.data:
            raise ValueError(f"tensor {self.name!r} has no value yet; allocate and invoke first")
        return np.frombuffer(struct.data, np.uint8)

    def _make_dynamic(self) -> None:
        """Let the tensor be sized when it is computed."""
        struct = self._struct
        if struct.allocation_type != c.kTfLiteDynamic:
            struct.allocation_type = c.kTfLiteDynamic
            # Assigning `data` would also set `bytes`, which must go on matching `dims`.
            size, struct.data = struct.bytes, None
            struct.bytes = size

    def _assign(self, array: Array) -> None:
        """Store an array of the tensor's own dtype in a dynamic tensor."""
        struct, context = self._struct, self._graph.context
        if array.shape != self.shape or not struct.data:
            dims = np.array((array.ndim, *array.shape), np.intc).tobytes()
            shape = c.TfLiteIntArray.from_pointer(_for_the_interpreter(dims))
            check(context.ResizeTensor(context, struct, shape), f"resize {self.name!r}")
        if array.dtype == STRING:
            self._replace_memory(pack_strings(array))
        elif bits := PACKED_BITS.get(self._kind):
            self._replace_memory(pack_bits(array, bits))
        elif array.size:
            unpack(self._bytes(), array.dtype, array.shape)[...] = array
        else:
            self._replace_memory(b"")  # `get_tensor` refuses an empty tensor that has memory

    def _replace_memory(self, content: bytes) -> None:
        struct = self._struct
        if struct.data:
            memory.free(BytePointer.from_address(int(struct.data)))
        struct.data = _for_the_interpreter(content) if content else None

    def __repr__(self) -> str:
        return f"<Tensor {self.index} {self.name!r}: {self.dtype}{list(self.shape)}>"


def check(status: int, action: str) -> None:
    """Raise unless a function of the context succeeded."""
    if status != c.kTfLiteOk:
        raise NativeError(f"the interpreter could not {action}", status)


def _for_the_interpreter(content: bytes) -> BytePointer:
    """A copy that the interpreter will pass to `free`."""
    block = memory.malloc(len(content))
    memory.memcpy(block, content, len(content))
    unowned = BytePointer.from_address(int(block))
    unowned.capacity = len(content)
    block.disown()
    return unowned


def _copy(array: Any) -> Any:
    return c.TfLiteIntArray(data=list(array.data)).retain_reference()


def _leave(_view: object) -> None:
    """The interpreter frees its own memory."""


@cache
def _builtin_names() -> dict[int, str]:
    return {code: name for name, code in vars(BuiltinOperator).items() if name.isupper()}

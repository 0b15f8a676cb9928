"""One callable entry point of a SavedModel."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from time import perf_counter
from types import MappingProxyType
from typing import Any

import numpy as np

from ..wording import signature_repr, spell
from . import _native as c
from . import threads
from .dtypes import STRING, DType, data_type, numpy_dtype
from .messages import message_class
from .tensors import (
    Array,
    Tensor,
    as_array,
    copy_to_tensor,
    parse_tensor,
    shape_of,
    string_tensor,
    to_own_array,
)

# A reference to a variable has its element type's number plus this.
_REFERENCE_OFFSET = 100
_TEXT = (str, bytes)

# Handing a run to TensorFlow's thread pool takes longer than all of a small model's work. So a
# signature whose last run was this quick runs in its caller's thread.
_QUICK_SECONDS = 500e-6


@dataclass(frozen=True)
class TensorSpec:
    """An input or output. `None` stands for any size, any rank, or a type that NumPy lacks."""

    name: str
    dtype: DType | None
    shape: tuple[int | None, ...] | None

    def __str__(self) -> str:
        sizes = ["..."] if self.shape is None else ["?" if n is None else n for n in self.shape]
        return f"{self.name}: {spell(self.dtype)}[{', '.join(map(str, sizes))}]"


@dataclass(slots=True)
class _Port:
    """A spec, and the tensor of the graph that it describes."""

    spec: TensorSpec
    code: int
    output: Any
    # An array of this dtype and shape has passed the checks before.
    plain_dtype: DType | None = None
    accepted_shape: tuple[int, ...] | None = None


class Signature:
    """Takes its `inputs` as keyword arguments, and returns its `outputs` as a dict of arrays."""

    def __init__(self, name: str, definition: Any, graph: Any, session: Any) -> None:
        self._feeds = _ports(graph, definition.inputs)
        fetches = _ports(graph, definition.outputs)
        self.name = name
        self.inputs: Mapping[str, TensorSpec] = _specs(self._feeds)
        self.outputs: Mapping[str, TensorSpec] = _specs(fetches)
        self._session = session
        self._seconds = 0.0
        no_pool = message_class("RunOptions")(inter_op_thread_pool=-1)
        self._in_this_thread = c.TF_NewBufferFromString(no_pool.SerializeToString())
        self._sources = [port.output for port in self._feeds.values()]
        self._sinks = [port.output for port in fetches.values()]
        self._fetches = [(i, s.name, s.dtype) for i, s in enumerate(self.outputs.values())]
        self._defaults = {entry.key: parse_tensor(entry.value) for entry in definition.defaults}

    def __repr__(self) -> str:
        return signature_repr(self.name, self.inputs, self.outputs)

    def __call__(self, /, **inputs: Any) -> dict[str, Array]:
        """Run the model. Other threads run meanwhile, and may call it too."""
        # Plain loops: on a small model, these lines cost as much as TensorFlow does.
        if threads.are_lost:
            raise threads.lost()
        if inputs.keys() != self._feeds.keys():
            inputs = self._completed(inputs)
        tensors = []
        for name, port in self._feeds.items():
            value = inputs[name]
            if (
                type(value) is np.ndarray
                and value.dtype is port.plain_dtype
                and value.shape == port.accepted_shape
            ):
                tensors.append(copy_to_tensor(value, port.code))
            else:
                tensors.append(self._feed(port, value))
        options = self._in_this_thread if self._seconds < _QUICK_SECONDS else None
        start = perf_counter()
        results = c.TF_SessionRun(
            self._session, options, self._sources, tensors, self._sinks, (), None
        )
        self._seconds = perf_counter() - start
        outputs = {}
        for index, name, dtype in self._fetches:
            outputs[name] = to_own_array(results[index], dtype)
        return outputs

    def _completed(self, given: dict[str, Any]) -> dict[str, Any]:
        inputs = self._defaults | given
        for problem, names in (
            ("has no input", given.keys() - self._feeds.keys()),
            ("is missing input", self._feeds.keys() - inputs.keys()),
        ):
            if names:
                takes = ", ".join(map(str, self.inputs.values())) or "nothing"
                listed = ", ".join(map(repr, sorted(names)))
                raise TypeError(f"{self.name} {problem} {listed}; it takes {takes}")
        return inputs

    def _feed(self, port: _Port, value: Any) -> Tensor:
        spec = port.spec
        try:
            if isinstance(value, c.TF_Tensor):
                code = c.TF_TensorType(value)
                if code != port.code:
                    raise _wrong_type(spec, numpy_dtype(code))
                _check_shape(spec, shape_of(value))
                return value
            if spec.dtype is STRING and type(value) is list and value and type(value[0]) in _TEXT:
                _check_shape(spec, (len(value),))
                return string_tensor(value, (len(value),))
            array = value if type(value) is np.ndarray else _converted(value, spec.dtype)
            if data_type(array.dtype) != port.code:
                raise _wrong_type(spec, array.dtype)
            _check_shape(spec, array.shape)
            if spec.dtype is not STRING:
                port.plain_dtype, port.accepted_shape = spec.dtype, array.shape
            # Never shared: a model that assigns its input to a variable keeps the memory.
            return copy_to_tensor(array, port.code)
        except (TypeError, ValueError, OverflowError) as error:
            kind = next(k for k in (TypeError, ValueError, OverflowError) if isinstance(error, k))
            raise kind(f"{self.name}: input {spec.name!r}: {error}") from None


def _converted(value: Any, dtype: DType | None) -> Array:
    """Python's numbers have no width of their own, so they take the input's."""
    array = as_array(value)
    if dtype is None or hasattr(value, "__array__"):
        return array
    both_integers = array.dtype.kind in "iu" and dtype.kind in "iu"
    same_kind = dtype != STRING and np.can_cast(array.dtype, dtype, "same_kind")
    return np.asarray(value, dtype) if both_integers or same_kind or not array.size else array


def _wrong_type(spec: TensorSpec, given: DType | None) -> TypeError:
    return TypeError(f"the dtype must be {spell(spec.dtype)}, not {spell(given)}")


def _check_shape(spec: TensorSpec, shape: tuple[int, ...]) -> None:
    if spec.shape is None:
        return
    if len(shape) == len(spec.shape):
        for size, wanted in zip(shape, spec.shape, strict=True):
            if size != wanted and wanted is not None:
                break
        else:
            return
    raise ValueError(f"the shape must be {spec.shape}, not {shape}")


def _specs(ports: Mapping[str, _Port]) -> Mapping[str, TensorSpec]:
    return MappingProxyType({name: port.spec for name, port in ports.items()})


def _ports(graph: Any, entries: Iterable[Any]) -> dict[str, _Port]:
    ordered = sorted(entries, key=lambda entry: entry.key)
    return {p.spec.name: p for entry in ordered for p in _parts(graph, entry.key, entry.value)}


def _parts(graph: Any, name: str, info: Any) -> Iterator[_Port]:
    """A dense tensor is one port. A sparse or ragged one is a port for each of its parts."""
    if info.HasField("coo_sparse"):
        for part, shape in (
            ("indices", (None, None)),
            ("values", (None,)),
            ("dense_shape", (None,)),
        ):
            yield _port(graph, f"{name}/{part}", getattr(info.coo_sparse, part), shape)
    elif info.HasField("composite_tensor"):
        for index, component in enumerate(info.composite_tensor.components):
            yield from _parts(graph, f"{name}/{index}", component)
    elif not info.HasField("tensor_shape") or info.tensor_shape.unknown_rank:
        yield _port(graph, name, info.name, None)
    else:
        sizes = tuple(None if dim.size < 0 else dim.size for dim in info.tensor_shape.dim)
        yield _port(graph, name, info.name, sizes)


def _port(graph: Any, name: str, place: str, shape: tuple[int | None, ...] | None) -> _Port:
    operation_name, _, number = place.partition(":")
    operation, index = c.TF_GraphOperationByName(graph, operation_name), int(number or 0)
    count = -1 if operation is None else c.TF_OperationNumOutputs(operation)
    if not 0 <= index < count:
        raise ValueError(f"{name!r} is the tensor {place!r}, which the graph does not have")
    output = c.TF_Output(oper=operation, index=index)
    code = c.TF_OperationOutputType(output) % _REFERENCE_OFFSET
    return _Port(TensorSpec(name, numpy_dtype(code), shape), code, output)

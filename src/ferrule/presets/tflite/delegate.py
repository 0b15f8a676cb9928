"""Custom operators written in Python, inside the stock interpreter."""

import atexit
import inspect
import weakref
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from flatbuffers import flexbuffers

from ferrule import IntPointer

from ..wording import spell
from . import _native as c
from .arrays import STRING, Array, is_same_kind, to_array
from .graph import Graph, Node, Tensor, check


class _Attachment(NamedTuple):
    """A subgraph, and the structs that it points to."""

    graph: Graph
    sentinel: int
    delegate: Any
    registration: Any


# By the addresses of the delegate and of the context, until the subgraph dies. The collector
# finalises a cycle in any order, so an interpreter can outlast its PythonDelegate.
_attachments: dict[tuple[int, int], _Attachment] = {}


class PythonDelegate:
    """For `Interpreter(..., experimental_delegates=[delegate])`, or a `Model`'s `delegates`.

    `custom_ops` maps an operator's name to a function from input arrays to an array, or to a tuple
    of them. Its keyword-only parameters receive the operator's attributes of those names.

    When a function raises, `invoke` raises `RuntimeError`, and `error` is the exception.
    """

    def __init__(self, custom_ops: Mapping[str, Callable[..., Any]] | None = None) -> None:
        self.custom_ops = dict(custom_ops or {})
        for name, function in self.custom_ops.items():
            if not isinstance(name, str) or not callable(function):
                raise TypeError(f"custom_ops maps names to functions, not {name!r} to {function!r}")
        self.error: BaseException | None = None
        self._untaken: BaseException | None = None
        self._kernels: weakref.WeakKeyDictionary[Graph, dict[int, _Kernel]] = (
            weakref.WeakKeyDictionary()
        )
        # Retained, so that a caller's PointerScope does not free them under the interpreter.
        self._registration = c.TfLiteRegistration(
            prepare=_guarded(self._prepare),
            invoke=_guarded(self._invoke),
            builtin_code=c.kTfLiteBuiltinDelegate,
            custom_name="PythonDelegate",
            version=1,
        ).retain_reference()
        self._delegate = c.TfLiteDelegate(
            Prepare=_guarded(self._apply),
            FreeBufferHandle=_detach,
            # Without it the interpreter prepares the custom operators first, and fails on them.
            flags=c.kTfLiteDelegateFlagsAllowDynamicTensors,
        ).retain_reference()

    @property
    def graphs(self) -> list[Graph]:
        """The subgraphs of every live interpreter that uses this delegate, each main one first."""
        return [a.graph for a in list(_attachments.values()) if a.delegate is self._delegate]

    @property
    def graph(self) -> Graph:
        """The first of `graphs`."""
        if not (graphs := self.graphs):
            raise ReferenceError("no live Interpreter has this delegate in experimental_delegates")
        return graphs[0]

    def _get_native_delegate_pointer(self) -> int:
        return int(self._delegate)

    def _take_error(self) -> BaseException | None:
        error, self._untaken = self._untaken, None
        return error

    def _apply(self, context: Any, delegate: Any) -> None:
        if (int(delegate), int(context)) not in _attachments:
            self._attach(context, delegate)
        graph = self._graph_of(context)
        graph._read_nodes()
        kernels = self._kernels[graph] = {
            node.index: _Kernel(node, self.custom_ops[node.name])
            for node in graph.nodes
            if node.is_custom and node.name in self.custom_ops
        }
        if kernels:
            nodes = c.TfLiteIntArray(data=list(kernels))
            replace = context.ReplaceNodeSubsetsWithDelegateKernels
            check(replace(context, self._registration, nodes, delegate), "take the operators")

    def _attach(self, context: Any, delegate: Any) -> None:
        """Add an unused tensor with a buffer handle, which the subgraph frees as it dies."""
        index = IntPointer(1)
        check(context.AddTensors(context, 1, index), "add a tensor")
        sentinel = context.tensors[index[0]]
        sentinel.delegate = c.TfLiteDelegate.from_address(int(delegate))
        sentinel.buffer_handle = 0
        attachment = _Attachment(Graph(context), index[0], self._delegate, self._registration)
        _attachments[int(delegate), int(context)] = attachment

    def _graph_of(self, context: Any) -> Graph:
        return _attachments[int(self._delegate), int(context)].graph

    def _kernels_of(self, graph: Graph, node: Any) -> list["_Kernel"]:
        """The interpreter merges neighbouring operators into one node, and lists them in order."""
        replaced = c.TfLiteDelegateParams.from_pointer(node.builtin_data).nodes_to_replace
        return [self._kernels[graph][index] for index in replaced.data]

    def _prepare(self, context: Any, node: Any) -> None:
        graph = self._graph_of(context)
        for kernel in self._kernels_of(graph, node):
            for index in kernel.outputs:
                graph.tensor(index)._make_dynamic()

    def _invoke(self, context: Any, node: Any) -> None:
        graph = self._graph_of(context)
        for kernel in self._kernels_of(graph, node):
            try:
                kernel.run(graph)
            except Exception as error:
                error.add_note(f"(in custom operator {kernel.name!r})")
                raise


def _guarded(step: Callable[[Any, Any], None]) -> Callable[[Any, Any], int]:
    """A callback for a delegate's method, which holds the delegate weakly.

    One that raised would return zero, which the interpreter takes for success.
    """
    reference = weakref.WeakMethod(step)

    def callback(context: Any, subject: Any) -> int:
        method: Any = reference()
        if method is None:
            c.report_error(context, "the PythonDelegate no longer exists\n")
            return int(c.kTfLiteError)
        try:
            method(context, subject)
        except BaseException as error:
            method.__self__.error = method.__self__._untaken = error
            text = " ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", [])])
            c.report_error(context, text.encode(errors="replace").replace(b"\0", b" ") + b"\n")
            return int(c.kTfLiteError)
        return int(c.kTfLiteOk)

    return callback


def _detach(context: Any, delegate: Any, _handle: Any) -> None:
    _attachments.pop((int(delegate), int(context))).graph._close()


@atexit.register
def _stop_watching() -> None:
    """From here on the structs and callbacks may go before the interpreters that point to them."""
    for attachment in list(_attachments.values()):
        sentinel = attachment.graph.context.tensors[attachment.sentinel]
        sentinel.buffer_handle = c.kTfLiteNullBufferHandle


class _Kernel:
    """A node, and the function that computes it."""

    def __init__(self, node: Node, function: Callable[..., Any]) -> None:
        self.name = node.name
        self.function = function
        self.attributes = _attributes(function, node.options)
        self.inputs = list(node.inputs.data)
        self.outputs = list(node.outputs.data)

    def run(self, graph: Graph) -> None:
        # Copies, so that the function may change them or keep them.
        arguments = [
            None if index == c.kTfLiteOptionalTensor else graph.tensor(index).numpy()
            for index in self.inputs
        ]
        result = self.function(*arguments, **self.attributes)
        results = result if isinstance(result, tuple) else () if result is None else (result,)
        if len(results) != len(self.outputs):
            raise ValueError(f"expected {len(self.outputs)} results, not {len(results)}")
        for tensor, value in zip(map(graph.tensor, self.outputs), results, strict=True):
            tensor._assign(_converted(value, tensor))


def _converted(value: Any, tensor: Tensor) -> Array:
    """NumPy's arithmetic widens freely, so a result needs only to be the right kind of number."""
    dtype = tensor.dtype
    if dtype == STRING:
        return to_array(value, STRING, f"output {tensor.name!r}")
    array = np.asarray(value)
    if dtype is None or not is_same_kind(array.dtype, dtype):
        raise TypeError(f"output {tensor.name!r} must be {spell(dtype)}, not {spell(array.dtype)}")
    converted = array.astype(dtype, copy=False)
    if dtype.kind in "iu" and converted is not array and (converted != array).any():
        raise OverflowError(f"output {tensor.name!r} has a value that does not fit in {dtype}")
    return converted


def _attributes(function: Callable[..., Any], options: bytes) -> dict[str, Any]:
    """The attributes that the function asks for. The converter stores them as a FlexBuffer map."""
    if not options or isinstance(function, np.ufunc):
        return {}
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # some builtins have no signature
        return {}
    wanted = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    stored = flexbuffers.Loads(options) if wanted else {}
    return {name: stored[name] for name in wanted if name in stored}

"""Run one subgraph, with the steps that the stock signature runner takes or on the quick engine."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray

from . import _native as c
from .arrays import STRING, Array, Shape, to_array
from .engine import Engine, one_line
from .quick import blank, move_tensor
from .specs import Definition, Port

_XNNPACK_RANK = 6  # it copies a shape onto its stack with no check
_CALLS_BEFORE_QUICK = 50  # at one shape. The handover costs about what that many calls then save


class Slot:
    """An input or output tensor. It has an `array` only once a view or the quick engine needs one.

    That is NumPy's memory, and so stays safe to use when the interpreter moves or frees its own.
    """

    __slots__ = ("array", "carrier", "dtype", "known", "port", "shape", "tensor")

    def __init__(self, port: Port) -> None:
        self.port, self.tensor = port, port.tensor
        self.carrier: Any = port.carrier
        self.dtype: Any = port.spec.dtype
        self.shape = port.initial_shape  # of an input
        self.known: dict[Shape, Array] = {}  # shapes that a call may bring, as the interpreter's
        self.array: Any = None

    def dims_of(self, shape: Shape) -> Array:
        if not all(0 <= size < 2**31 for size in shape):
            raise ValueError("each dimension must be from 0 to 2**31 - 1")
        dims = np.array(shape, np.int32)
        if self.port.takes(shape) and len(self.known) < 1024:
            self.known[shape] = dims
        return dims

    def fit(self, shape: Shape) -> Array:
        if self.array is None or self.array.shape != shape:
            self.array = blank(shape, self.dtype)
        return self.array  # type: ignore[no-any-return]


Named: TypeAlias = tuple[tuple[str, Slot], ...]


class Runner:
    """Signatures that name one subgraph share its runner, as they share its tensors."""

    def __init__(self, engine: Engine, definitions: list[Definition]) -> None:
        self.engine = engine
        self.subgraph = definitions[0].subgraph
        # An input that is also an output, or an output with two names, is one slot.
        inputs = {port.tensor: Slot(port) for each in definitions for port in each.inputs}
        self.slots = {p.tensor: Slot(p) for each in definitions for p in each.outputs} | inputs
        self._sources = list(inputs.values())
        self.can_be_quick = True  # until `speed_up` has looked
        self.calls_left = 0
        self.unsettle()
        engine.runners.add(self)

    def unsettle(self) -> None:
        self.kernel: Any = None  # set while its tensors are the slots' arrays
        self.is_steady = False  # the next run at these shapes needs no allocation
        self.is_allocated = self._is_filled = False  # filled with the last call's inputs

    def resize(self, shapes: Mapping[Slot, Shape]) -> None:
        """Give inputs these new shapes, and allocate. On failure the old shapes stay."""
        engine, subgraph = self.engine, self.subgraph
        native = engine.idle or engine.native()
        was_allocated, is_steady, self.kernel = self.is_allocated, True, None
        self.is_steady = self.is_allocated = self._is_filled = False  # `unsettle`, with no call
        try:
            for slot in self._sources:
                shape = shapes.get(slot, slot.shape)
                if (is_empty := 0 in shape) or slot.dtype is STRING:
                    is_steady = False  # the stock runner then allocates at every call
                if is_empty or shape is not slot.shape or not was_allocated:
                    if (dims := slot.known.get(shape)) is None:
                        highest = max(_XNNPACK_RANK, len(slot.port.initial_shape))
                        if len(shape) > highest and engine.uses_xnnpack:
                            del native  # before the delegates that it has
                            engine.leave_xnnpack()
                            return self.resize(shapes)
                        dims = slot.dims_of(shape)
                    native.ResizeInputTensor(slot.tensor, dims, False, subgraph)
            native.AllocateTensors(subgraph)
        except RuntimeError as error:
            if not shapes:
                engine.fail(error, engine.advice())
            self.resize({})  # if this fails too, the new shapes were not the cause
            raise ValueError(one_line(error)) from None
        if not engine.has_allocated:
            engine.choose()
        for slot in shapes:
            slot.shape, slot.array = shapes[slot], None
        self.calls_left = _CALLS_BEFORE_QUICK
        self.is_allocated, self.is_steady = True, is_steady

    def stage(self) -> None:
        """Give every input an array, with the value that it has."""
        for slot in self._sources:
            if slot.array is None and slot.dtype is not None:
                array = slot.fit(slot.shape)
                if self._is_filled:
                    array[...] = self._read(self.engine.native(), (("", slot),))[""]

    def speed_up(self) -> None:
        """Hand over to the quick engine until the next resize, if the graph is one for it."""
        if not self.engine.kernels:
            self.can_be_quick = False
            return
        kernel = self.engine.kernels[self.subgraph]
        tensors = {slot: kernel.context.tensors[slot.tensor] for slot in self.slots.values()}
        # An output may be a constant, which lies in the file.
        self.can_be_quick = all(t.allocation_type == c.kTfLiteArenaRw for t in tensors.values())
        if self.can_be_quick:
            self.stage()
            # An array is replaced only when its tensor has changed shape, and so let go of it.
            for slot, tensor in tensors.items():
                move_tensor(tensor, slot.fit(tuple(tensor.dims.data)))
            self.kernel = kernel

    def call(self, feeds: Named, inputs: Mapping[str, Array], fetches: Named) -> dict[str, Array]:
        """Run on the stock engine. The inputs have their slots' shapes, which are allocated."""
        engine, subgraph = self.engine, self.subgraph
        native = engine.idle or engine.native()
        for name, slot in feeds:
            value = inputs[name]
            if slot.carrier is None:
                native.SetTensor(slot.tensor, value, subgraph)
            else:
                self._set_carried(native, name, slot, value)
            if slot.array is not None:
                slot.array[...] = value
        try:
            self._is_filled, engine.idle = True, None
            native.Invoke(subgraph)
        except RuntimeError as error:
            engine.fail(error)
        finally:
            engine.idle = native
        return self._read(native, fetches)

    def _set_carried(self, native: Any, name: str, slot: Slot, value: Array) -> None:
        if slot.dtype is not STRING:
            value = value.view(slot.carrier)
        elif not value.ndim:  # the interpreter takes a scalar's own memory for its text
            text = value.item()
            value = ndarray((), f"S{len(text)}", text)
        try:
            native.SetTensor(slot.tensor, value, self.subgraph)
        except (TypeError, ValueError) as error:
            subject = f"input {name!r}"
            if slot.dtype is not STRING:
                raise ValueError(f"{subject}: {error}") from None
            # It takes only bytes and valid Unicode. Checking first would take as long as the call.
            native.SetTensor(slot.tensor, to_array(value, STRING, subject), self.subgraph)

    def _read(self, native: Any, fetches: Named) -> dict[str, Array]:
        values = {}
        for name, slot in fetches:
            try:
                value = native.GetTensor(slot.tensor, self.subgraph)
            except ValueError as error:
                # It refuses a tensor that has become empty and still has memory.
                if (shape := native.TensorSize(slot.tensor, self.subgraph)).all():
                    self.engine.fail(error)
                value = np.empty(shape, slot.dtype)
            if type(value) is not ndarray or value.dtype is not slot.dtype:
                value = np.asarray(value).view(slot.dtype)  # a scalar, or the bytes of 8-bit floats
            values[name] = value
        return values

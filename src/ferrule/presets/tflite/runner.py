"""Run one subgraph of a compiled model, on memory that NumPy owns.

What is kept between calls is retained, so that a caller's `PointerScope` does not free it.
"""

import math
import mmap
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ferrule import NativeError, PointerPointer, sizeof

from . import _native as c
from .arrays import DTYPES, STRING, Array, Shape, pack_strings, unpack
from .compiled import take_errors
from .shortcut import KernelFinder
from .specs import Definition, Port

_ALIGNMENT = 64
_OVERREAD = 128  # XNNPACK's vector loads pass the end of a tensor
_MOST_ELEMENTS = 1 << 31  # kernels count them in an int
_MAP_NORESERVE = 0x4000  # Linux's; `mmap` names it from Python 3.13
_FIRST_STRING_BYTES = 1 << 20
_MOST_STRING_BYTES = 1 << 31  # offsets are 32 bits wide

_DYNAMIC_OUTPUT = (
    "LiteRT's C API cannot run this kind of model: an output is allocated by the operator that "
    "computes it (such as WHERE, UNIQUE, or a WHILE whose values grow). "
    "Use ai_edge_litert.interpreter.Interpreter"
)


class Slot:
    """An input or output tensor: its memory, and `array`, which holds its value."""

    __slots__ = ("array", "buffer", "dtype", "is_string", "memory", "reserve", "shape")

    def __init__(self, port: Port) -> None:
        self.dtype = DTYPES[port.element_type]
        self.is_string = self.dtype == STRING
        self.shape = port.initial_shape
        self.memory: Array = np.empty(0, np.uint8)
        self.array: Array = self.memory
        self.buffer: Any = None
        self.reserve: Array | None = None

    def bytes_for(self, shape: Shape) -> int:
        """For strings, only the count and the offsets."""
        count = math.prod(shape)
        return 4 * (count + 2) if self.is_string else count * self.dtype.itemsize

    def reserve_addresses(self) -> None:
        """Make room for any size, in pages that cost nothing until they are written.

        LiteRT checks the wrong nodes' outputs against their buffers once a delegate has changed the
        graph, so an output whose size depends on values can run past the size that was declared.
        """
        size = _MOST_ELEMENTS * self.dtype.itemsize + _OVERREAD
        pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | _MAP_NORESERVE)
        self.reserve = np.frombuffer(pages, np.uint8)[:-_OVERREAD]

    def allocate(self, size: int) -> None:
        """A buffer of exactly `size` bytes, since LiteRT copies that many out of a constant."""
        size = max(size, 1)
        if self.reserve is not None and size <= self.reserve.size:
            self.memory = self.reserve[:size]
        else:
            block = np.zeros(_ALIGNMENT + size + _OVERREAD, np.uint8)
            self.memory = block[-block.ctypes.data % _ALIGNMENT :][:size]
        # The tensor has its own type. A buffer's serves only a size check, which refuses an empty
        # shape and counts 32 bytes for a complex128.
        kind = c.LiteRtRankedTensorType(element_type=c.kTfLiteUInt8)
        kind.layout.rank = len(self.shape)
        for axis, length in enumerate(self.shape):
            kind.layout.dimensions[axis] = length if all(self.shape) else 1
        buffer = c.LiteRtCreateTensorBufferFromHostMemory(kind, self.memory, None)
        self.buffer = buffer.retain_reference()

    def view(self) -> None:
        self.array = unpack(self.memory, self.dtype, self.shape)


class Runner:
    """Signatures that name one subgraph share its runner, as they share its tensors."""

    def __init__(
        self, compiled: Any, finder: KernelFinder, index: int, definition: Definition
    ) -> None:
        self._compiled = compiled
        self._finder = finder
        self._index = index
        # An input that is also an output, or an output with two names, is one slot.
        self.slots = {port.tensor: Slot(port) for port in definition.inputs + definition.outputs}
        self._sources = [self.slots[tensor] for tensor in definition.sources]
        self._sinks = [self.slots[tensor] for tensor in definition.sinks]
        self._results = [slot for slot in self.slots.values() if slot not in self._sources]
        self._strings = [slot for slot in self.slots.values() if slot.is_string]
        # XNNPACK's shapes follow from the inputs' shapes. Other kernels' may follow from values.
        if not c.LiteRtCompiledModelIsFullyAccelerated(compiled):
            for port in definition.outputs:
                slot = self.slots[port.tensor]
                if slot in self._results and not (port.is_fixed or slot.is_string):
                    slot.reserve_addresses()
        self._inputs = PointerPointer(len(self._sources)).retain_reference()
        self._outputs = PointerPointer(len(self._sinks)).retain_reference()
        self._layout_bytes = bytearray(sizeof(c.LiteRtLayout) * len(self._sinks))
        self._layouts = c.LiteRtLayout.from_buffer(self._layout_bytes)
        self._seen_layouts = b""
        self._has_run = False  # since the inputs were last resized
        self.kernel: Any = None  # set while invoking it is all that a run takes
        self.ready = False  # every slot has memory of its shape

    def resize(self, shapes: Mapping[Slot, Shape]) -> None:
        """Give inputs these shapes and allocate every slot. On failure the old shapes stay."""
        old = {slot: slot.shape for slot, shape in shapes.items() if shape != slot.shape}
        if self.ready and not old:
            return
        self.ready = self._has_run = False
        self.kernel = None
        try:
            self._set_shapes({slot: shapes[slot] for slot in old})
            self._read_layouts(allocate=True)
            for slot in self._sources:
                if slot.buffer is None or slot.array.shape != slot.shape:
                    slot.allocate(slot.bytes_for(slot.shape))
                    slot.view()
            self._place_outputs()
        except (NativeError, MemoryError, ValueError) as error:
            reported = take_errors(self._compiled)
            self._set_shapes(old)
            if isinstance(error, NativeError):
                raise NativeError(reported or error.message, error.code) from None
            raise
        self._point_at_buffers()
        self.ready = True

    def run(self) -> None:
        """Compute the output slots from the input slots."""
        if (kernel := self.kernel) is not None:
            if status := c.invoke_kernel(kernel):
                raise self.kernel_failure(status)
            return
        if not self.ready:
            self.resize({})
        if self._strings:
            self._pack_strings()
        if self._has_run:
            self._run_until_outputs_fit()
        else:
            self._run_first()
        for slot in self._strings:
            slot.view()

    def kernel_failure(self, status: int) -> NativeError:
        return NativeError(take_errors(self._compiled) or "XNNPACK's kernel failed", status)

    def _run_first(self) -> None:
        """An operator may swap its output for memory of its own, and the run still succeeds.

        So outputs are marked beforehand. If a mark is still there, a second run settles whether
        that is chance: LiteRT refuses a buffer for an output that has been swapped.
        """
        marks = []
        for slot in self._results:
            start = slot.memory[:16]
            marks.append((slot, start, os.urandom(start.size)))
            start[:] = np.frombuffer(marks[-1][2], np.uint8)
        self._run_until_outputs_fit()
        if any(self._untouched(slot, start, mark) for slot, start, mark in marks):
            self._run_until_outputs_fit()
        self._has_run = True
        # Asked each time, since a failure can make the interpreter drop its delegates.
        if not self._strings and c.LiteRtCompiledModelIsFullyAccelerated(self._compiled):
            addresses = {tensor: slot.memory.ctypes.data for tensor, slot in self.slots.items()}
            self.kernel = self._finder.find(addresses)

    @staticmethod
    def _untouched(slot: Slot, start: Array, mark: bytes) -> bool:
        return math.prod(slot.shape) > 0 and start.tobytes() == mark

    def _run_until_outputs_fit(self) -> None:
        while True:
            try:
                c.LiteRtRunCompiledModel(self._compiled, self._index, self._inputs, self._outputs)
                break
            except NativeError as error:
                reported = take_errors(self._compiled)
                if not self._make_room(reported):
                    raise _failure(reported, error) from None
                self._point_at_buffers()
        self._read_layouts(allocate=False)
        if self._layout_bytes != self._seen_layouts:
            grown = self._place_outputs()
            self._point_at_buffers()
            if any(slot.reserve is None for slot in grown):
                raise NativeError(_DYNAMIC_OUTPUT, c.kLiteRtStatusErrorUnsupported)

    def _make_room(self, reported: str) -> bool:
        """Grow the outputs, if that is why a run stopped."""
        if "allocation is too small" in reported:
            self._read_layouts(allocate=False)
            return bool(self._place_outputs())
        # A string output that does not fit is the one failure that reports nothing.
        strings = [s for s in self._results if s.is_string and s.memory.size < _MOST_STRING_BYTES]
        if reported or not strings:
            return False
        for slot in strings:
            slot.allocate(min(8 * slot.memory.size, _MOST_STRING_BYTES))
        return True

    def _set_shapes(self, shapes: Mapping[Slot, Shape]) -> None:
        for slot, shape in shapes.items():
            if shape != slot.shape:
                c.LiteRtCompiledModelResizeInputTensorNonStrict(
                    self._compiled, self._index, self._sources.index(slot), shape
                )
                slot.shape = shape

    def _read_layouts(self, *, allocate: bool) -> None:
        c.LiteRtGetCompiledModelOutputTensorLayouts(
            self._compiled, self._index, self._layouts, allocate
        )

    def _place_outputs(self) -> list[Slot]:
        """Give the outputs the shapes that were last read, and return those that had to grow."""
        grown = []
        for position, slot in enumerate(self._sinks):
            if slot in self._sources:
                continue
            layout = self._layouts[position]
            if layout.rank > c.LITERT_TENSOR_MAX_RANK:
                raise ValueError(f"LiteRT's C API cannot return {layout.rank} dimensions")
            slot.shape = tuple(layout.dimensions[axis] for axis in range(layout.rank))
            size = max(slot.bytes_for(slot.shape), _FIRST_STRING_BYTES if slot.is_string else 1)
            if not self.ready:
                slot.allocate(size)
            elif size > slot.memory.size:
                # What grows is no constant, so it can have its whole reserve and never grow again.
                slot.allocate(size if slot.reserve is None else max(size, slot.reserve.size))
                grown.append(slot)
            if not slot.is_string:
                slot.view()
        self._seen_layouts = bytes(self._layout_bytes)
        return grown

    def _pack_strings(self) -> None:
        """LiteRT takes a string input's length from its buffer, so each run has a new one."""
        for slot in self._sources:
            if slot.is_string:
                packed = np.frombuffer(pack_strings(slot.array), np.uint8)
                slot.allocate(packed.size)
                slot.memory[:] = packed
        self._point_at_buffers()

    def _point_at_buffers(self) -> None:
        for pointers, slots in ((self._inputs, self._sources), (self._outputs, self._sinks)):
            for position, slot in enumerate(slots):
                pointers[position] = slot.buffer


def _failure(reported: str, error: NativeError) -> NativeError:
    if "allocation_type" in reported:
        return NativeError(_DYNAMIC_OUTPUT, c.kLiteRtStatusErrorUnsupported)
    return NativeError(reported or error.message, error.code)

"""One callable entry point of a model."""

import operator
import threading
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from numpy import ndarray

from ferrule import NativeError

from . import _native as c
from .arrays import Array, Shape, to_array
from .runner import Runner, Slot
from .specs import Definition, Port, TensorSpec

_MOST_ELEMENTS_ON_AN_AXIS = 2**31 - 1


class Signature:
    """Takes its `inputs` as keyword arguments, and returns its `outputs` as a dict of arrays.

    `input_view` and `run` do the same without copying.
    """

    def __init__(self, definition: Definition, runner: Runner, lock: "threading.RLock") -> None:
        self.name = definition.name
        self.inputs: Mapping[str, TensorSpec] = _specs(definition.inputs)
        self.outputs: Mapping[str, TensorSpec] = _specs(definition.outputs)
        self._runner = runner
        self._lock = lock
        self._slots = {port.spec.name: runner.slots[port.tensor] for port in definition.inputs}
        self._feeds = tuple(self._slots.items())
        self._fetches = tuple((p.spec.name, runner.slots[p.tensor]) for p in definition.outputs)
        # Strings need encoding, so no number of arguments lets them skip `_feed`.
        has_strings = any(slot.is_string for slot in self._slots.values())
        self._plain_count = -1 if has_strings else len(self._feeds)

    def __repr__(self) -> str:
        inputs, outputs = (", ".join(map(str, s.values())) for s in (self.inputs, self.outputs))
        return f"<Signature {self.name}({inputs}) -> ({outputs})>"

    def __call__(self, /, **inputs: Any) -> dict[str, Array]:
        """Run the model. Other threads run meanwhile, and calls to one model take turns."""
        # Written for speed: `with`, a comprehension or one more Python call each add a twentieth
        # to the time of a small model. Locking inside `try` keeps Ctrl-C from leaving it held.
        runner, lock = self._runner, self._lock
        try:
            lock.acquire()
            if runner.ready and len(inputs) == self._plain_count:
                for name, slot in self._feeds:
                    value = inputs.get(name)
                    if (
                        type(value) is not ndarray
                        or value.dtype is not slot.dtype
                        or value.shape != slot.shape
                    ):
                        self._feed(inputs)
                        break
                    slot.array[...] = value
            else:
                self._feed(inputs)
            if (kernel := runner.kernel) is None:
                runner.run()
            elif status := c.invoke_kernel(kernel):
                raise runner.kernel_failure(status)
            outputs = {}
            for name, slot in self._fetches:
                outputs[name] = slot.array.copy()
            return outputs
        except NativeError as error:
            raise self._named(error) from None
        finally:
            try:  # noqa: SIM105
                lock.release()
            except RuntimeError:  # interrupted while it waited for another thread
                pass

    def resize(self, /, **shapes: Iterable[int]) -> None:
        """Give inputs new shapes, even along dimensions that the model calls fixed."""
        self._check_names(shapes, required=())
        wanted = {name: tuple(map(operator.index, shape)) for name, shape in shapes.items()}
        with self._lock:
            self._resize(wanted)

    def input_view(self, name: str) -> Array:
        """The memory that `run` reads this input from, until the input's shape changes."""
        self._check_names([name], required=())
        slot = self._slots[name]
        if slot.is_string:
            raise TypeError(f"{self.name}: input {name!r} holds strings; pass it in a call")
        with self._lock:
            try:
                self._runner.resize({})
            except NativeError as error:
                raise self._named(error) from None
            return slot.array.view()

    def run(self) -> dict[str, Array]:
        """Run on the inputs as they stand. The results are views, which the next run overwrites."""
        with self._lock:
            try:
                self._runner.run()
            except NativeError as error:
                raise self._named(error) from None
            outputs = {}
            for name, slot in self._fetches:
                outputs[name] = slot.array.view()
            return outputs

    def _feed(self, inputs: Mapping[str, Any]) -> None:
        self._check_names(inputs, required=self.inputs)
        arrays = {name: self._converted(name, slot, inputs[name]) for name, slot in self._feeds}
        self._resize({name: array.shape for name, array in arrays.items()})
        for name, slot in self._feeds:
            slot.array[...] = arrays[name]

    def _converted(self, name: str, slot: Slot, value: Any) -> Array:
        try:
            array = to_array(value, slot.dtype)
        except (TypeError, ValueError, OverflowError) as error:
            kind = next(k for k in (TypeError, ValueError, OverflowError) if isinstance(error, k))
            raise kind(f"{self.name}: input {name!r}: {error}") from None
        declared = self.inputs[name].shape
        if array.shape != slot.shape and not _matches(array.shape, declared):
            resized = "" if _matches(slot.shape, declared) else f" or {slot.shape}"
            raise ValueError(
                f"{self.name}: input {name!r}: the shape must be {declared}{resized}, "
                f"not {array.shape}; resize() changes a fixed dimension"
            )
        return array

    def _resize(self, shapes: Mapping[str, Shape]) -> None:
        changed = {name: s for name, s in shapes.items() if s != self._slots[name].shape}
        for name, shape in changed.items():
            if not 0 < len(shape) <= c.LITERT_TENSOR_MAX_RANK or not all(
                0 < size <= _MOST_ELEMENTS_ON_AN_AXIS for size in shape
            ):
                raise ValueError(
                    f"{self.name}: input {name!r}: LiteRT's C API cannot resize to {shape}; it "
                    f"takes 1 to {c.LITERT_TENSOR_MAX_RANK} dimensions, each from 1 to 2**31 - 1"
                )
        try:
            self._runner.resize({self._slots[name]: shape for name, shape in changed.items()})
        except NativeError as error:
            if not changed or _unresolved(error):
                raise
            listed = ", ".join(f"{name!r} of shape {shape}" for name, shape in changed.items())
            raise ValueError(f"{self.name}: the model cannot take {listed}: {error}") from None

    def _check_names(self, given: Iterable[str], required: Iterable[str]) -> None:
        for problem, names in (
            ("has no input", set(given).difference(self.inputs)),
            ("is missing input", set(required).difference(given)),
        ):
            if names:
                takes = ", ".join(map(str, self.inputs.values())) or "nothing"
                listed = ", ".join(map(repr, sorted(names)))
                raise TypeError(f"{self.name} {problem} {listed}; it takes {takes}")

    def _named(self, error: NativeError) -> NativeError:
        message = f"{self.name}: {error}"
        if _unresolved(error):
            message += (
                " LiteRT's C API has no kernel for it. Write one in Python, and give "
                "PythonDelegate(custom_ops={name: function}) to the stock Interpreter."
            )
        return NativeError(message, error.code)


def _unresolved(error: NativeError) -> bool:
    return "unresolved custom op" in error.message or "Select TensorFlow op" in error.message


def _matches(shape: Shape, declared: tuple[int | None, ...]) -> bool:
    return len(shape) == len(declared) and all(
        wanted in (None, size) for size, wanted in zip(shape, declared, strict=True)
    )


def _specs(ports: Iterable[Port]) -> Mapping[str, TensorSpec]:
    return MappingProxyType({port.spec.name: port.spec for port in ports})

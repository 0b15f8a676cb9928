"""One callable entry point of a model."""

import operator
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from numpy import ndarray

from ferrule import NativeError

from ..wording import signature_repr
from . import _native as c
from .arrays import STRING, Array, Shape, to_array
from .runner import Runner, Slot
from .specs import Definition, Port, TensorSpec


class Signature:
    """Takes its `inputs` as keyword arguments, and returns its `outputs` as a dict of arrays.

    `input_view` and `run` do the same without making new arrays.
    """

    def __init__(self, definition: Definition, runner: Runner) -> None:
        self.name = definition.name
        self.inputs: Mapping[str, TensorSpec] = _specs(definition.inputs)
        self.outputs: Mapping[str, TensorSpec] = _specs(definition.outputs)
        self._runner = runner
        self._engine = runner.engine
        self._slots = {port.spec.name: runner.slots[port.tensor] for port in definition.inputs}
        self._feeds = tuple(self._slots.items())
        self._count = len(self._feeds)
        self._fetches = tuple((p.spec.name, runner.slots[p.tensor]) for p in definition.outputs)
        self._opaque = [name for name, slot in self._feeds + self._fetches if slot.dtype is None]

    def __repr__(self) -> str:
        return signature_repr(self.name, self.inputs, self.outputs)

    def __call__(self, /, **inputs: Any) -> dict[str, Array]:
        """Run the model. Other threads run meanwhile, and calls to one model take turns."""
        # Written for speed: `with`, a comprehension or one more Python call each add a twentieth
        # to the time of a small model. Locking inside `try` keeps Ctrl-C from leaving it held.
        runner, lock = self._runner, self._engine.lock
        try:
            lock.acquire()
            if (kernel := runner.kernel) is not None and len(inputs) == self._count:
                for name, slot in self._feeds:
                    value = inputs.get(name)
                    if (
                        type(value) is not ndarray
                        or value.dtype is not slot.dtype
                        or value.shape != slot.shape
                    ):
                        break
                    slot.array[...] = value
                else:
                    if status := c.invoke_kernel(kernel):
                        raise NativeError("XNNPACK's kernel failed", status)
                    outputs = {}
                    for name, slot in self._fetches:
                        outputs[name] = slot.array.copy()
                    return outputs
            self._prepare(inputs)
            return runner.call(self._feeds, inputs, self._fetches)
        except NativeError as error:
            raise NativeError(f"{self.name}: {error}", error.code) from error.__cause__
        finally:
            try:  # noqa: SIM105
                lock.release()
            except RuntimeError:  # interrupted while it waited for another thread
                pass

    def resize(self, /, **shapes: Iterable[int]) -> None:
        """Give inputs new shapes, even along dimensions that the model calls fixed."""
        self._check(shapes, required=())
        wanted = {self._slots[n]: tuple(map(operator.index, shape)) for n, shape in shapes.items()}
        with self._engine.lock:
            self._runner.stage()
            changed = {slot: shape for slot, shape in wanted.items() if shape != slot.shape}
            try:
                self._runner.resize(changed)
            except ValueError as error:
                raise self._refusal(changed, error) from None

    def input_view(self, name: str) -> Array:
        """The memory that `run` reads this input from, until the input's shape changes."""
        self._check([name], required=())
        slot = self._slots[name]
        if slot.dtype == STRING:
            raise TypeError(f"{self.name}: input {name!r} holds strings; pass it in a call")
        with self._engine.lock:
            self._engine.native()
            self._runner.stage()
            return slot.fit(slot.shape).view()

    def run(self) -> dict[str, Array]:
        """Run on the inputs as they stand. The results are views, which the next run overwrites."""
        runner, outputs = self._runner, {}
        with self._engine.lock:
            if (kernel := runner.kernel) is None:
                runner.stage()
                runner.calls_left = 0
                inputs = {name: slot.array for name, slot in self._feeds}
                results = self(**inputs)
                for name, slot in self._fetches:
                    slot.fit(results[name].shape)[...] = results[name]
            elif status := c.invoke_kernel(kernel):
                raise NativeError(f"{self.name}: XNNPACK's kernel failed", status)
            for name, slot in self._fetches:
                outputs[name] = slot.array.view()
            return outputs

    def _prepare(self, inputs: dict[str, Any]) -> None:
        """Convert the inputs in place, and allocate for their shapes."""
        if len(inputs) != self._count or self._opaque:
            self._check(inputs, required=self.inputs)
        runner, changed = self._runner, {}
        for name, slot in self._feeds:
            value = inputs.get(name)
            if type(value) is not ndarray or not (
                value.ndim and value.dtype.kind in "OSU"
                if slot.dtype is STRING
                else value.dtype is slot.dtype
            ):
                if name not in inputs:
                    self._check(inputs, required=self.inputs)
                value = inputs[name] = to_array(value, slot.dtype, f"{self.name}: input {name!r}")
            if (shape := value.shape) != slot.shape:
                changed[slot] = shape
                if shape not in slot.known and not slot.port.takes(shape):
                    resized = "" if slot.port.takes(slot.shape) else f" or {slot.shape}"
                    raise ValueError(
                        f"{self.name}: input {name!r}: the shape must be {slot.port.spec.shape}"
                        f"{resized}, not {shape}; resize() changes a fixed dimension"
                    )
        if changed or not runner.is_steady:
            try:
                runner.resize(changed)
            except ValueError as error:
                raise self._refusal(changed, error) from None
        elif runner.can_be_quick:
            runner.calls_left -= 1
            if runner.calls_left < 0 and runner.kernel is None:
                runner.speed_up()

    def _refusal(self, shapes: Mapping[Slot, Shape], error: ValueError) -> ValueError:
        listed = ", ".join(f"{n!r} of shape {shapes[s]}" for n, s in self._feeds if s in shapes)
        return ValueError(f"{self.name}: the model cannot take {listed}: {error}")

    def _check(self, given: Iterable[str], required: Iterable[str]) -> None:
        for problem, names in (
            ("has no input", set(given).difference(self.inputs)),
            ("is missing input", set(required).difference(given)),
        ):
            if names:
                takes = ", ".join(map(str, self.inputs.values())) or "nothing"
                listed = ", ".join(map(repr, sorted(names)))
                raise TypeError(f"{self.name} {problem} {listed}; it takes {takes}")
        if self._opaque:
            problem = f"{self._opaque[0]!r} has an element type that NumPy cannot hold"
            raise NativeError(problem, c.kTfLiteError)


def _specs(ports: Iterable[Port]) -> Mapping[str, TensorSpec]:
    return MappingProxyType({port.spec.name: port.spec for port in ports})

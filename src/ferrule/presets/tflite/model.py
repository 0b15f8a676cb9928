"""Load a `.tflite` model and run it, through LiteRT's C API."""

import operator
import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn, Self

from ferrule import NativeError

from . import _native as c
from .compiled import compile_model, load_model
from .runner import Runner
from .shortcut import KernelFinder
from .signatures import Signature
from .specs import Definition, definitions

_IDENTIFIER = b"TFL3"
_MOST_THREADS = 1024


class _Signatures(dict[str, Signature]):
    def __missing__(self, name: str) -> NoReturn:
        raise KeyError(f"no signature {name!r}; the model has {', '.join(self)}")


class Model:
    """A TensorFlow Lite model, from a path or from its bytes, run on `num_threads` threads.

    `signatures` maps names to callables. A model that defines none has `"serving_default"`.
    """

    def __init__(
        self,
        path_or_bytes: str | os.PathLike[str] | bytes | bytearray | memoryview,
        *,
        num_threads: int = 1,
    ) -> None:
        self.num_threads = operator.index(num_threads)
        if not 1 <= self.num_threads <= _MOST_THREADS:
            raise ValueError(f"num_threads must be from 1 to {_MOST_THREADS}, not {num_threads}")
        self.path: Path | None = None
        if isinstance(path_or_bytes, bytes | bytearray | memoryview):
            content = bytes(path_or_bytes)
            self._source = f"the model of {len(content)} bytes"
        else:
            self.path = Path(path_or_bytes)
            self._source = str(self.path)
            content = self.path.read_bytes()
        self._lock = threading.RLock()
        self._runners: dict[int, Runner] = {}
        self.signatures: Mapping[str, Signature] = self._load(content)

    def _load(self, content: bytes) -> _Signatures:
        if content[4:8] != _IDENTIFIER:
            raise ValueError(
                f"{self._source} is not a TensorFlow Lite model: it starts with {content[:8]!r}, "
                f"where a model has {_IDENTIFIER!r} after four bytes"
            )
        try:
            environment, model = load_model(content)
        except NativeError as error:
            raise ValueError(f"{self._source} is truncated or damaged ({error})") from None
        finder = KernelFinder(environment)
        try:
            self._compiled = compile_model(environment, model, self.num_threads)
        except NativeError as error:
            raise NativeError(
                f"LiteRT's C API cannot run {self._source} ({error}). It may use an operator that "
                "is newer than the library; ai_edge_litert.interpreter.Interpreter names it",
                error.code,
            ) from None
        signatures = _Signatures()
        runners = self._runners
        for index, definition in enumerate(definitions(content)):
            self._check_supported(definition)
            if definition.subgraph not in runners:
                runners[definition.subgraph] = Runner(self._compiled, finder, index, definition)
            runner = runners[definition.subgraph]
            signatures[definition.name] = Signature(definition, runner, self._lock)
        return signatures

    def _check_supported(self, definition: Definition) -> None:
        problem = None
        for ports, tensors in (
            (definition.inputs, definition.sources),
            (definition.outputs, definition.sinks),
        ):
            if {port.tensor for port in ports} != set(tensors):
                problem = "it does not name every input and output of its subgraph"
            for port in ports:
                if port.spec.dtype is None:
                    problem = f"{port.spec.name!r} has an element type that NumPy cannot hold"
                elif len(port.initial_shape) > c.LITERT_TENSOR_MAX_RANK:
                    problem = f"{port.spec.name!r} has over {c.LITERT_TENSOR_MAX_RANK} dimensions"
        if problem:
            raise NativeError(
                f"LiteRT's C API cannot run signature {definition.name!r} of {self._source}: "
                f"{problem}. Use ai_edge_litert.interpreter.Interpreter",
                c.kLiteRtStatusErrorUnsupported,
            )

    def close(self) -> None:
        """Free the model. A call under way finishes, and later ones raise `ReferenceError`."""
        with self._lock:
            for runner in self._runners.values():
                runner.kernel = None
            self._compiled.deallocate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        source = repr(str(self.path)) if self.path else "from bytes"
        return f"<Model {source} with signatures {list(self.signatures)}>"

"""Load a `.tflite` model."""

import operator
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn, Self

from .delegate import PythonDelegate
from .engine import Engine
from .runner import Runner
from .signatures import Signature

_MOST_THREADS = 1024


class _Signatures(dict[str, Signature]):
    def __missing__(self, name: str) -> NoReturn:
        raise KeyError(f"no signature {name!r}; the model has {', '.join(self)}")


class Model:
    """A TensorFlow Lite model, from a path or from its bytes, run on `num_threads` threads.

    `signatures` maps names to callables. A model that defines none has `"serving_default"`.
    `custom_ops` is as for `PythonDelegate`, and `delegates` as for the stock interpreter.
    """

    def __init__(
        self,
        path_or_bytes: str | os.PathLike[str] | bytes | bytearray | memoryview,
        *,
        num_threads: int = 1,
        custom_ops: Mapping[str, Callable[..., Any]] | None = None,
        delegates: Iterable[Any] | None = None,
    ) -> None:
        self.num_threads = operator.index(num_threads)
        if not 1 <= self.num_threads <= _MOST_THREADS:
            raise ValueError(f"num_threads must be from 1 to {_MOST_THREADS}, not {num_threads}")
        delegates = [*([PythonDelegate(custom_ops)] if custom_ops else []), *(delegates or ())]
        for each in delegates:
            if not hasattr(each, "_get_native_delegate_pointer"):
                raise TypeError(f"{each!r} is not from PythonDelegate or load_delegate")
        self.path: Path | None = None
        if isinstance(path_or_bytes, bytes | bytearray | memoryview):
            self._engine = Engine(bytes(path_or_bytes), self.num_threads, delegates)
        else:
            self.path = Path(path_or_bytes)
            self._engine = Engine(self.path, self.num_threads, delegates)
        definitions = self._engine.contents.definitions
        runners = {
            subgraph: Runner(self._engine, [d for d in definitions if d.subgraph == subgraph])
            for subgraph in {d.subgraph for d in definitions}
        }
        self.signatures: Mapping[str, Signature] = _Signatures(
            (d.name, Signature(d, runners[d.subgraph])) for d in definitions
        )

    def reset_variables(self) -> None:
        """Give every variable, and the state of every LSTM, the value that it started with."""
        with self._engine.lock:
            self._engine.reset()

    def close(self) -> None:
        """Free the model. A call under way finishes, and later ones raise `ReferenceError`."""
        with self._engine.lock:
            self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        source = repr(str(self.path)) if self.path else "from bytes"
        return f"<Model {source} with signatures {list(self.signatures)}>"

"""The stock interpreter behind a `Model`, and what its signatures share."""

import ctypes
import mmap
import os
import threading
import weakref
from pathlib import Path
from typing import Any, NoReturn

from ai_edge_litert.interpreter import Interpreter, OpResolverType

from ferrule import NativeError

from . import _native as c
from .delegate import PythonDelegate
from .preset import IS_TESTED
from .quick import find_kernels
from .specs import Contents

_IDENTIFIER = b"TFL3"
_engines: "weakref.WeakSet[Engine]" = weakref.WeakSet()


class LoadError(NativeError, ValueError):
    """The interpreter has one error for a damaged file and for an operator that it lacks."""


class Engine:
    def __init__(self, source: Path | bytes, num_threads: int, delegates: list[Any]) -> None:
        self.lock = threading.RLock()
        self.runners: weakref.WeakSet[Any] = weakref.WeakSet()
        self.is_forked = False
        self.has_threads, self.uses_xnnpack = num_threads > 1, True
        self._name = f"the model of {len(source)} bytes" if isinstance(source, bytes) else source
        self._delegates = delegates
        self._python_delegates = [each for each in delegates if isinstance(each, PythonDelegate)]
        self._options: dict[str, Any] = {"num_threads": num_threads}
        self._close_file: Any = None
        if isinstance(source, Path) and source.is_file() and source.stat().st_size:
            # By its descriptor, so that `reset` finds the same file whatever becomes of the path.
            descriptor = os.open(source, os.O_RDONLY)
            self._close_file = weakref.finalize(self, os.close, descriptor)
            self._options["model_path"] = f"/proc/self/fd/{descriptor}"
            content: bytes | mmap.mmap = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
        else:
            content = source if isinstance(source, bytes) else source.read_bytes()
            self._options["model_content"] = content
        if (start := content[:8])[4:] != _IDENTIFIER:
            raise ValueError(
                f"{self._name} is not a TensorFlow Lite model: it starts with {start!r}, "
                f"where a model has {_IDENTIFIER!r} after four bytes"
            )
        self._start()
        _engines.add(self)
        self.contents = Contents(content, self.interpreter)

    def _start(self) -> None:
        self.interpreter: Any = None
        self.idle: Any = None  # what `native` gives, where a call would take too long
        self.kernels: list[Any] = []  # the quick engine's, by subgraph
        self.has_allocated = False
        try:
            self.interpreter = Interpreter(**self._options, experimental_delegates=self._delegates)
        except ValueError as error:
            problem = "is truncated or damaged, or needs a newer ai-edge-litert"
            raise LoadError(f"{self._name} {problem}: {one_line(error)}", c.kTfLiteError) from None
        except RuntimeError as error:
            self.fail(error, f" A delegate refused {self._name}.")
        self.idle = self.interpreter._interpreter

    def native(self) -> Any:
        """The interpreter's own extension object. The class around it can run only subgraph 0."""
        if self.idle:
            return self.idle
        if self.interpreter:
            raise RuntimeError("a custom operator cannot use the model that is running it")
        if self.is_forked:
            raise RuntimeError("the model's threads did not survive a fork; load it again")
        raise ReferenceError("the model is closed")

    def choose(self) -> None:
        """After the first allocation, which applies XNNPACK, and before anything has run."""
        self.has_allocated = True
        if IS_TESTED and not self._delegates and self.contents.is_plain:
            self._finder, self.kernels = find_kernels(self.native())

    def fail(self, error: Exception, advice: str = "") -> NoReturn:
        """Raise the interpreter's error, with the exception of a custom operator as its cause."""
        cause = None
        for delegate in self._python_delegates:
            cause = delegate._take_error() or cause
        if cause and not isinstance(cause, Exception):  # Ctrl-C
            raise cause
        raise NativeError(one_line(error) + advice, c.kTfLiteError) from cause

    def advice(self) -> str:
        known = (delegate.custom_ops for delegate in self._python_delegates)
        if names := ", ".join(sorted(self.contents.custom_ops.difference(*known))):
            return f" A kernel for {names} can be a function, in custom_ops= or a PythonDelegate."
        return ""

    def reset(self) -> None:
        self.native()
        if self.contents.has_other_state:
            self._restart()
        elif any(runner.is_allocated for runner in self.runners):
            self.interpreter.reset_all_variables()

    def leave_xnnpack(self) -> None:
        if self.has_allocated and self.contents.has_other_state:
            raise ValueError("that many dimensions must come in the model's first call or resize")
        resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        self._options["experimental_op_resolver_type"], self.uses_xnnpack = resolver, False
        self._restart()

    def _restart(self) -> None:
        for runner in self.runners:
            runner.stage()
        self._stop()
        self._start()

    def close(self) -> None:
        if self.interpreter is not None:
            self.native()
            self._stop()
        self._options.clear()
        if self._close_file:
            self._close_file()

    def _stop(self) -> None:
        for runner in self.runners:
            runner.unsettle()
        self.interpreter = self.idle = None


def _after_fork() -> None:
    for engine in _engines:
        if is_idle := engine.lock.acquire(blocking=False):
            engine.lock.release()
        else:  # another thread was using it
            engine.lock = threading.RLock()
        if engine.interpreter is not None and (engine.has_threads or not is_idle):
            # Never freed, since that would wait for its threads.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine.interpreter._interpreter))
            engine.is_forked = True
            engine._stop()


os.register_at_fork(after_in_child=_after_fork)


def one_line(error: Exception) -> str:
    lines = dict.fromkeys(filter(None, map(str.strip, str(error).splitlines())))
    return " ".join(lines) or "the interpreter gave no reason, as when memory runs out"

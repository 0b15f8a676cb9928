"""Load a SavedModel and run it, without TensorFlow's Python."""

import errno
import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NoReturn, Self

from ferrule import NativeError, SizeTPointer

from . import _native as c
from . import threads
from .messages import message_class
from .signatures import Signature

# These name an operation that the loader or a trainer runs, and cannot be called.
_INTERNAL_SIGNATURES = ("__saved_model_init_op", "__saved_model_train_op")
_VARIABLE_OPERATIONS = ("VarHandleOp", "VariableV2", "Variable")
_MOST_THREADS = 1024


class _Signatures(dict[str, Signature]):
    def __missing__(self, name: str) -> NoReturn:
        raise KeyError(f"no signature {name!r}; the model has {', '.join(self) or 'none'}")


class SavedModel:
    """A model exported by `tf.saved_model.save` or Keras's `model.export`.

    `tags` picks one of its graphs, and `config` is a serialised `ConfigProto`. With `num_threads`
    it has thread pools of its own, of that size. `signatures` maps names to callables; `graph` and
    `session` are there for the C API.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        tags: str | Iterable[str] = "serve",
        *,
        config: bytes = b"",
        num_threads: int | None = None,
    ) -> None:
        self.num_threads = None if num_threads is None else operator.index(num_threads)
        if self.num_threads is not None:
            if not 1 <= self.num_threads <= _MOST_THREADS:
                raise ValueError(
                    f"num_threads must be from 1 to {_MOST_THREADS}, not {num_threads}"
                )
            config = bytes(config) + threads.config_for(self.num_threads)
        self.path = Path(path)
        _check_folder(self.path)
        threads.start()
        names = [tags] if isinstance(tags, str) else list(tags)
        options, meta_graph = c.TF_NewSessionOptions(), c.TF_NewBuffer()
        self.graph = c.TF_NewGraph()
        try:
            c.TF_SetConfig(options, config)
            # Absolute, so that TensorFlow never takes the start of the path for a URL's scheme.
            with threads.own_pool() if self.num_threads else nullcontext():
                self.session = c.TF_LoadSessionFromSavedModel(
                    options, None, self.path.absolute(), names, self.graph, meta_graph
                )
        except NativeError as error:
            raise NativeError(f"cannot load {self.path}: {error}", error.code) from None
        threads.watch(self.session)
        _check_variables(self.path, self.graph)
        self.signatures: Mapping[str, Signature] = self._read_signatures(bytes(meta_graph.data))

    def _read_signatures(self, meta_graph: bytes) -> _Signatures:
        entries = message_class("MetaGraphDef").FromString(meta_graph).signature_def
        signatures = _Signatures()
        for entry in sorted(entries, key=lambda entry: entry.key):
            if entry.key in _INTERNAL_SIGNATURES:
                continue
            try:
                signatures[entry.key] = Signature(entry.key, entry.value, self.graph, self.session)
            except ValueError as error:
                raise ValueError(f"{self.path}: signature {entry.key!r}: {error}") from None
        return signatures

    def close(self) -> None:
        """Free the variables. Calls under way finish, and later ones raise `ReferenceError`."""
        self.session.close()
        self.graph.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<SavedModel {str(self.path)!r} with signatures {list(self.signatures)}>"


def _check_folder(path: Path) -> None:
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, "No such SavedModel", str(path))
    if not path.is_dir():
        raise NotADirectoryError(
            errno.ENOTDIR,
            "A SavedModel is the folder that holds saved_model.pb (Keras writes one with "
            "model.export), but this is a file",
            str(path),
        )
    if not any((path / name).is_file() for name in ("saved_model.pb", "saved_model.pbtxt")):
        raise FileNotFoundError(
            errno.ENOENT, "Not a SavedModel: the folder has no saved_model.pb", str(path)
        )


def _check_variables(path: Path, graph: Any) -> None:
    """TensorFlow loads a model whose checkpoint is missing, and fails only when it is run."""
    index = path / "variables" / "variables.index"
    if not index.exists() and any(kind in _VARIABLE_OPERATIONS for kind in _kinds(graph)):
        raise FileNotFoundError(errno.ENOENT, "The SavedModel's variables are missing", str(index))


def _kinds(graph: Any) -> Iterator[str]:
    position = SizeTPointer(1)
    while (operation := c.TF_GraphNextOperation(graph, position)) is not None:
        yield c.TF_OperationOpType(operation)

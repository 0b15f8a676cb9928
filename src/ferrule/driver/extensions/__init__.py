"""Adds to a loaded module what a program turns out to use: wrappers, and instances of templates.

Each addition is an *extension*: a small module in the cache, which inherits the loaded one. One
that is there already is imported with no further ado. A worker process builds the others.
"""

from __future__ import annotations

import os
from contextlib import suppress
from importlib.machinery import ExtensionFileLoader
from types import ModuleType

from ..._runtime import _find_type
from ...errors import BuildError, Error, MismatchError, MissingSymbolError
from ...shipped import fill_extension, open_module
from ..cache import Build
from ..linux.holding import hold
from .answers import Answer, Question

TYPE_CHECKING = False  # See preset.py.
if TYPE_CHECKING:
    from _thread import RLock
    from collections.abc import Mapping

    from .client import Worker

_ERRORS = {"refused": Error, "absent": MissingSymbolError, "unmatched": MismatchError}


class Extender:
    """Serves one module from `load`, and its extensions. The runtime finds it in the module."""

    def __init__(
        self, module: ModuleType, built: Build, mixins: Mapping[str, str], importing: RLock
    ) -> None:
        self.module = module
        self._built = built
        self._mixins = mixins
        self._importing = importing
        self._folders = [os.path.join(built.folder, "extensions")]
        """Where answers are. New ones go in the last."""
        self._extensions: dict[str, ModuleType] = {}
        self._environment = dict(os.environ)
        self._start_folder = "/"
        with suppress(FileNotFoundError):
            self._start_folder = os.getcwd()
        self._worker: Worker | None = None
        for each in (built, *built.ancestors):
            hold(each.module_file)
        vars(module)["__ferrule_extender__"] = self

    def supply(self, owner: ModuleType, position: int) -> Error | None:
        """Gives a signature of the module or of an extension its wrapper, or tells why not."""
        answer = self._answer(Question(os.path.dirname(owner.__file__ or ""), position))
        if answer.kind == "module":
            self._import(answer, owner)
            return None
        return _ERRORS[answer.kind](answer.text)

    def instantiate(self, text: str) -> object:
        """What the rule `Instantiate(text)` would bind, or else the `Error` that says why not."""
        answer = self._answer(Question(self._built.folder, text))
        if answer.kind == "module":
            return self._import(answer, self.module).__ferrule_instances__[text]
        if answer.kind == "type":
            return _find_type(self.module, answer.text)
        return _ERRORS[answer.kind](answer.text)

    def wait_for_imports(self) -> None:
        """A class can be found by its key while another thread still gives it its members."""
        with self._importing:
            pass

    def _answer(self, question: Question) -> Answer:
        for folder in self._folders:
            if answer := Answer.read(folder, question, self._built.name):
                return answer
        from .client import Worker, writable_folder

        with self._importing:
            if (folder := writable_folder(self._folders[-1])) not in self._folders:
                self._folders.append(folder)
            self._worker = self._worker or Worker(
                self._built, self._environment, self._start_folder
            )
        self._worker.ask(question, folder)
        if not (answer := Answer.read(folder, question, self._built.name)):
            raise BuildError("an extension was removed as soon as it was built", folder)
        return answer

    def _import(self, answer: Answer, parent: ModuleType) -> ModuleType:
        with self._importing:
            if answer.text not in self._extensions:
                module, loader = self._open(answer.text)
                vars(module).update(__ferrule_parents__=[parent], __ferrule_extender__=self)
                fill_extension(module, loader, self._mixins)
                self._extensions[answer.text] = module
        return self._extensions[answer.text]

    def _open(self, path: str) -> tuple[ModuleType, ExtensionFileLoader]:
        try:
            return open_module(self._built.name, path, load_globally=False)
        except ImportError as error:
            raise BuildError(f"cannot extend the module {self._built.name}: {error}") from error

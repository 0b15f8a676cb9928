"""Imports a generated module from its file. Shipped wheels call this, so it only ever grows."""

import copyreg
import os
import sys
from _thread import _local
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import BuiltinFunctionType, ModuleType

from ._runtime import Pointer, _call_in_turn
from .runtime.cloudpickling import teach_cloudpickle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

filling = _local()
"""What `fill_module` tells the runtime."""
generated: dict[str, list[ModuleType]] = {}
"""Every module that has been filled, by name. Several may have the same."""

PLAIN_NAMES = ".plain_names"
"""A folder in a shipped package, with a module that calls `import_helper` for each helper.
The dot keeps tools from taking it for a subpackage."""


def open_module(
    name: str, path: str, load_globally: bool
) -> tuple[ModuleType, ExtensionFileLoader]:
    """An empty module, and the loader whose `exec_module` fills it."""
    loader = ExtensionFileLoader(name, path)
    spec = ModuleSpec(name, loader, origin=path)
    if load_globally:
        _open_library(path, os.RTLD_GLOBAL)
    module = _call_in_turn(loader.create_module, spec)
    vars(module).update(__file__=path, __loader__=loader, __spec__=spec)
    return module, loader


def import_shipped(
    package: str,
    *,
    name: str,
    file: str,
    parents: Sequence[str] = (),
    libraries: Mapping[str, str] = {},
    load_globally: bool = False,
) -> None:
    """Put the module in `file` in the place of `package`, which is being imported.

    `libraries` are paths inside `site-packages`, each with the distribution that installs it.
    """
    # The module may be linked to its parents, and the loader finds those only once they are loaded.
    for parent in parents:
        import_module(parent)
    for library, distribution in libraries.items():
        paths = (os.path.join(folder, library) for folder in sys.path)
        if not (found := next(filter(os.path.isfile, paths), None)):
            raise ImportError(f"{package} needs {library}: install {distribution}", name=package)
        _open_library(os.path.abspath(found), os.RTLD_LOCAL)
    stand_in = sys.modules[package]
    path = os.path.join(stand_in.__path__[0], file)
    # The wheel's .pth file does the same, but only in `site-packages`.
    plain_names = os.path.join(stand_in.__path__[0], PLAIN_NAMES)
    if os.path.isdir(plain_names) and plain_names not in sys.path:
        sys.path.append(plain_names)
    module, loader = open_module(name, path, load_globally)
    vars(module).update(__path__=stand_in.__path__, __package__=package, __spec__=stand_in.__spec__)
    sys.modules[package] = module
    # A built-in preset's package is waiting for this, and its mixins will ask for it there.
    if name != package:
        sys.modules[f"{name}._native"] = module
    fill_module(module, loader, {})


def fill_module(module: ModuleType, loader: ExtensionFileLoader, mixins: Mapping[str, str]) -> None:
    """`mixins` are the paths in `Extend` rules that must be imported under another name."""
    fill_extension(module, loader, mixins)
    generated.setdefault(module.__name__, []).append(module)
    pickle_by_reference(type(Pointer), BuiltinFunctionType)
    if sys.modules.get(module.__name__) is not module:
        teach_cloudpickle()


def fill_extension(
    module: ModuleType, loader: ExtensionFileLoader, mixins: Mapping[str, str]
) -> None:
    """As `fill_module`, for one that no program sees."""
    outer, filling.mixins = getattr(filling, "mixins", {}), mixins
    try:
        loader.exec_module(module)
    finally:
        filling.mixins = outer


def pickle_by_reference(*kinds: type) -> None:
    """Pickle would look for their instances in `sys.modules`, where `load` puts no module."""
    for kind in kinds:
        copyreg.dispatch_table.setdefault(kind, _reduce)


def _reduce(definition: "Any") -> "Any":
    """Gives what pickle would do by itself, for all but the definitions of generated modules."""
    if getattr(definition, "__module__", None) in generated:
        from .runtime.pickling import reduce_definition

        if reduced := reduce_definition(definition):
            return reduced
    return definition.__qualname__ if isinstance(definition, type) else definition.__reduce__()


def import_helper(name: str, home: str) -> None:
    """Put the helper that has moved to the package `home` in the place of the module `name`."""
    sys.modules[name] = module = import_module(f"{home}.{name}")
    if hasattr(module, "__path__"):
        sys.meta_path.insert(0, _Submodules(name, home))


class _Submodules:
    """Without this, Python would run a helper's submodule again under the plain name."""

    def __init__(self, name: str, home: str) -> None:
        self._name, self._home = name, home

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith(f"{self._name}."):
            return None
        from importlib.util import find_spec

        return find_spec(f"{self._home}.{name}") and ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"{self._home}.{module.__name__}")


def _open_library(path: str, mode: int) -> None:
    from ctypes import CDLL

    try:
        _call_in_turn(CDLL, path, mode)
    except OSError as error:
        raise ImportError(str(error), path=path) from None

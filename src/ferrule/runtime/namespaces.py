"""Lets `from module.namespace import X` find a C++ namespace."""

import os
import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_registered: dict[str, object] = {}


def register(scope: "Any", name: str, outer: tuple[object, ...] = ()) -> None:
    """The module that was loaded last under a name has it, but no Python module is ever hidden."""
    for key, value in list(vars(scope).items()):
        path = f"{name}.{key}"
        # An alias may lead back to an enclosing namespace.
        if _is_namespace(value) and value not in outer and not _is_python_module(path):
            sys.modules[path] = _registered[path] = value
            register(value, path, (*outer, value))


def _is_namespace(value: object) -> bool:
    """Every other class in a generated module has a base."""
    return isinstance(value, type) and value.__bases__ == (object,)


def _is_python_module(path: str) -> bool:
    if path in sys.modules:
        return sys.modules[path] is not _registered.get(path, path)
    top, *between, last = path.split(".")
    folders = getattr(sys.modules[top], "__path__", ()) if top in sys.modules else _folders(top)
    found = PathFinder.find_spec(last, [os.path.join(each, *between) for each in folders])
    return bool(found and found.origin)


def _folders(package: str) -> list[str]:
    found = PathFinder.find_spec(package)
    return list((found and found.submodule_search_locations) or ())

"""Makes cloudpickle, which Dask and joblib use, send a module from `load` by reference.

It tries to copy any module or class that it does not find in `sys.modules`, and has no registry
that comes before that. So its pickler is extended, now or when it is imported.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def teach_cloudpickle() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
        for name, module in sys.modules.copy().items():
            if _is_cloudpickle(name):
                _extend(module)


def _is_cloudpickle(name: str) -> bool:
    """Several packages hold a copy of their own."""
    return name == "cloudpickle" or name.endswith(".cloudpickle")


def _extend(module: object) -> None:
    pickler = getattr(module, "CloudPickler", None)
    usual = getattr(pickler, "reducer_override", None)
    if not (pickler and usual) or usual.__module__ == __name__:
        return
    from ..shipped import generated

    def reducer_override(self: object, value: object) -> object:
        kind = type(value)
        if issubclass(kind, type | ModuleType):
            name = getattr(value, "__module__" if issubclass(kind, type) else "__name__", None)
            if isinstance(name, str) and name in generated:
                from .pickling import reduce_definition

                if reduced := reduce_definition(value):
                    return reduced
        return usual(self, value)

    pickler.reducer_override = reducer_override


class _Finder:
    @classmethod
    def find_spec(cls, name: str, path: "Any", target: "Any" = None) -> ModuleSpec | None:
        if not _is_cloudpickle(name):
            return None
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1 :]:
            if spec := hasattr(finder, "find_spec") and finder.find_spec(name, path, target):
                spec.loader = spec.loader and _Loader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    def __init__(self, usual: "Any") -> None:
        self._usual = usual

    def __getattr__(self, name: str) -> object:
        return getattr(self._usual, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self._usual
        self._usual.exec_module(module)
        _extend(module)

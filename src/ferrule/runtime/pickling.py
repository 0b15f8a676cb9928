"""Pickles generated functions, classes and enums by reference, and plain structs by value."""

import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cache, reduce
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from .._runtime import Pointer, _value_layout, sizeof
from ..shipped import generated

Reduced: TypeAlias = str | tuple[Any, ...]


class _Place(NamedTuple):
    origin: str | bytes
    """The name by which its module is imported, or else the pickled preset."""
    path: tuple[str, ...]


_loaded: dict[bytes, ModuleType] = {}


def reduce_definition(definition: Any) -> Reduced | None:
    """`None` for a function or class that no generated module defines."""
    place = _place_of(definition)
    return place and (_find, tuple(place))


def reduce_member(member: Enum) -> Reduced:
    return _member, (*_required_place(type(member)), member.value)


def reduce_object(self: Any, is_one: bool) -> Reduced:
    """Classes are named by their place, so that no pickler tries to copy one."""
    cls = type(self)
    maker = tuple(place) if (place := _place_of(cls)) else cls
    if any("__getstate__" in vars(each) for each in cls.__mro__[:-1]):
        return _from_fields, (maker, {}), self.__getstate__()
    bound, is_bytes, layout = _value_layout(cls)
    if not is_one:
        raise TypeError(
            f"cannot pickle a {cls.__name__} that is null, closed, or may be several: "
            "pickle p[0], or a list of its elements"
        )
    if is_bytes:
        data = bytes(Pointer.as_byte_buffer(self))
        return _from_bytes, (maker, layout, data), self.__getstate__()
    fields = {name: _plain(getattr(bound, name).__get__(self), rank) for name, rank, *_ in layout}
    return _from_fields, (maker, fields), self.__getstate__()


def _plain(value: Any, rank: int = 0) -> object:
    """A field reads as a view or as a read-only container, and `rank` counts its `[]`."""
    if rank:
        return [_plain(each, rank - 1) for each in value]
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _class_of(maker: Any) -> Any:
    return _find(*maker) if isinstance(maker, tuple) else maker


def _from_bytes(maker: Any, layout: object, data: bytes) -> object:
    cls = _class_of(maker)
    _, is_bytes, own_layout = _value_layout(cls)
    if not is_bytes or own_layout != layout or len(data) != sizeof(cls):
        raise pickle.UnpicklingError(f"{cls.__name__} has another layout here than in the pickle")
    return Pointer.__copy__(cls.from_buffer(data))


def _from_fields(maker: Any, fields: Mapping[str, object]) -> object:
    cls = _class_of(maker)
    self = cls.__new__(cls)
    bound = next(each for each in cls.__mro__ if _place_of(each))
    bound.__init__(self)
    for name, value in fields.items():
        getattr(bound, name).__set__(self, value)
    return self


def _member(origin: str | bytes, path: Iterable[str], value: int) -> object:
    return _find(origin, path)(value)


def _find(origin: str | bytes, path: Iterable[str]) -> Any:
    if isinstance(origin, str):
        module = import_module(origin)
        return reduce(getattr, path, getattr(module, "__ferrule_native__", module))
    if origin not in _loaded:
        from ..driver import load

        _loaded[origin] = load(pickle.loads(origin)[0])
    return reduce(getattr, path, _loaded[origin])


def _required_place(definition: Any) -> _Place:
    if place := _place_of(definition):
        return place
    raise pickle.PicklingError(f"cannot pickle {definition!r}, which has no name in its module")


def _place_of(definition: Any) -> _Place | None:
    for module in generated.get(definition.__module__, ()):
        if path := _paths(module).get(id(definition)):
            return _Place(_origin(module), path)
    return None


@cache
def _origin(module: ModuleType) -> str | bytes:
    for name in (module.__name__, module.__package__ or ""):
        found = sys.modules.get(name)
        if getattr(found, "__ferrule_native__", found) is module:
            return name
    # In this process the file tells it from a later build of the same preset.
    origin = pickle.dumps((module.__ferrule_preset__, module.__file__))
    _loaded[origin] = module
    return origin


@cache
def _paths(module: ModuleType) -> dict[int, tuple[str, ...]]:
    """The shortest way to each function and class, by its `id`. They all live for good."""
    found: dict[int, tuple[str, ...]] = {}
    scopes: list[tuple[object, tuple[str, ...]]] = [(module, ())]
    for scope, path in scopes:
        for name, value in _definitions(scope, module.__name__):
            if id(value) not in found:
                found[id(value)] = (*path, name)
                if isinstance(value, type):
                    scopes.append((value, (*path, name)))
    return found


def _definitions(scope: object, module: str) -> Iterator[tuple[str, object]]:
    for name, value in vars(scope).items():
        if hasattr(type(value), "__get__") and not isinstance(value, type):
            value = getattr(value, "_static", None)  # as a `PartlyStatic` has
        if isinstance(value, type | type(len)) and value.__module__ == module:
            yield name, value

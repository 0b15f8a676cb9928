"""Pickles generated functions, classes and enums by reference, and plain structs by value."""

import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, reduce
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from .._runtime import (
    Pointer,
    Template,
    _enum_key,
    _find_type,
    _native_copy,
    _native_type,
    _stored_field,
    _value_layout,
    sizeof,
)
from ..shipped import generated
from .demand import instance, instances_of, required_instance
from .members import IMMUTABLE_TYPE
from .pending import complete

Reduced: TypeAlias = str | tuple[Any, ...]

_INSTANCE = "<"
"""Starts a step in a path that is no attribute, but the text of an instance of a template."""

_Step: TypeAlias = str | tuple[str, ...]
"""A tuple is the key of a type, and then the instances that may bring it into the module."""


class _Place(NamedTuple):
    origin: str | bytes
    """The name by which its module is imported, or else the pickled preset."""
    path: tuple[_Step, ...]


class _Field(NamedTuple):
    name: str
    rank: int
    """How many `[]` it has."""
    offset: int
    bits: int
    type: str
    raw_size: int
    """Not 0 if it goes as its bytes, since its Python value is less exact."""
    members: object
    """The same of a nested struct, or `None` while that is pending."""


_loaded: dict[bytes, ModuleType] = {}
_paths: dict[ModuleType, dict[int, tuple[str, ...]]] = {}


def reduce_definition(definition: Any) -> Reduced | None:
    """`None` for all but a generated module, and the namespaces, classes and functions in one."""
    place = _place_of(definition)
    return place and (_find, tuple(place))


def reduce_template(
    template: Template, module: ModuleType, native_name: str, name: str, bound: object
) -> Reduced:
    if bound is None and (found := reduce_definition(template)):
        return found
    owner = _find_type(module, native_name.rpartition("::")[0]) if bound is None else bound
    if owner is None or native_name.endswith(">"):
        raise pickle.PicklingError(f"cannot pickle {template!r}: send its object and its name")
    return getattr, (owner, name)


def reduce_member(member: Enum) -> Reduced:
    return _member, (*_required_place(type(member)), member.value)


def reduce_object(self: Any, is_one: bool) -> Reduced:
    """Classes are named by their place, so that no pickler tries to copy one."""
    cls = type(self)
    bound = _bound_class(cls)
    maker = _maker(cls) if cls is bound else cls
    if bound.__getstate__ is not object.__getstate__:
        return _blank, (maker,), self.__getstate__()
    try:
        is_bytes, layout = _layout(bound)
    except TypeError:
        if cls.__getstate__ is object.__getstate__ or not hasattr(cls, "__setstate__"):
            raise
        return _blank, (maker,), self.__getstate__()
    if not is_one:
        raise TypeError(
            f"cannot pickle a {cls.__name__} that is null, closed, or may be several: "
            "pickle p[0], or a list of its elements"
        )
    if is_bytes:
        data = bytes(Pointer.as_byte_buffer(self))
        return _from_bytes, (maker, layout, data), self.__getstate__()
    fields = list(map(_Field._make, layout))
    values = {
        each.name: _plain(_stored_field(self, each.name), each.rank)
        for each in fields
        if not each.raw_size
    }
    raw = {tuple(each): _stored_field(self, each.name) for each in fields if each.raw_size}
    return _from_fields, (maker, values, raw), self.__getstate__()


# Pickle stores an object once, however many instances of a class refer to it.
@cache
def _maker(bound: type) -> tuple[object, ...]:
    return tuple(_required_place(bound))


@cache
def _layout(bound: type) -> tuple[bool, tuple[tuple[Any, ...], ...]]:
    """Whether bytes are enough to copy it, and its fields. `TypeError` if it is no value."""
    return _value_layout(bound)


def _bound_class(cls: type) -> Any:
    return next(each for each in cls.__mro__ if each.__flags__ & IMMUTABLE_TYPE)


def _plain(value: Any, rank: int = 0) -> object:
    """A field reads as a view or as a read-only container, and `rank` counts its `[]`."""
    if rank:
        return [_plain(each, rank - 1) for each in value]
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _class_of(maker: Any) -> Any:
    cls = _find(*maker) if isinstance(maker, tuple) else maker
    complete(cls)
    return cls


def _from_bytes(maker: Any, layout: object, data: bytes) -> object:
    cls = _class_of(maker)
    # An empty C struct has no size, but its object takes a byte.
    if not _agree(_layout(_bound_class(cls)), (True, layout)) or len(data) != (sizeof(cls) or 1):
        raise _other_layout(cls)
    return _native_copy(cls.from_buffer(data))


def _from_fields(maker: Any, values: Mapping[str, object], raw: Mapping[Any, bytes]) -> object:
    cls = _class_of(maker)
    bound = _bound_class(cls)
    rows = _layout(bound)[1]
    named = {row[0]: row for row in rows}
    if named.keys() != {*values, *(row[0] for row in raw)} or not all(
        _agree(row, named[row[0]]) for row in raw
    ):
        raise _other_layout(cls)
    self = cls.__new__(cls)
    bound.__init__(self)
    for name, value in values.items():
        _stored_field(self, name, value)
    for row, data in raw.items():
        _stored_field(self, row[0], data)
    return self


def _agree(one: object, other: object) -> bool:
    """Whether two layouts are the same, as far as both processes know them."""
    if one == other or one is None or other is None:
        return True
    if not isinstance(one, tuple) or not isinstance(other, tuple):
        return False
    return len(one) == len(other) and all(map(_agree, one, other))


def _other_layout(cls: type) -> Exception:
    return pickle.UnpicklingError(f"{cls.__name__} has another layout here than in the pickle")


def _blank(maker: Any) -> object:
    """`T()`, or else an object whose `__setstate__` must call `__init__`."""
    cls = _class_of(maker)
    self = cls.__new__(cls)
    with suppress(TypeError):
        _bound_class(cls).__init__(self)
    return self


def _member(origin: str | bytes, path: Iterable[_Step], value: int) -> object:
    return _find(origin, path)(value)


def _find(origin: str | bytes, path: Iterable[_Step]) -> Any:
    if isinstance(origin, str):
        module = import_module(origin)
        return reduce(_step, path, getattr(module, "__ferrule_native__", module))
    if origin not in _loaded:
        from ..driver import load

        _loaded[origin] = load(pickle.loads(origin)[0])
    return reduce(_step, path, _loaded[origin])


def _step(scope: Any, step: _Step) -> Any:
    if isinstance(step, tuple):
        return _type_by_key(scope, *step)
    return required_instance(scope, step[1:]) if step[0] == _INSTANCE else getattr(scope, step)


def _type_by_key(module: ModuleType, key: str, *instances: str) -> object:
    for text in instances:
        if _find_type(module, key) is not None:
            break
        instance(module, text)
    if (found := _find_type(module, key)) is None:
        raise pickle.UnpicklingError(f"{module.__name__} has no type {key} here")
    return found


def _required_place(definition: Any) -> _Place:
    if place := _place_of(definition):
        return place
    raise pickle.PicklingError(f"cannot pickle {definition!r}, which has no name in its module")


def _place_of(definition: Any) -> _Place | None:
    name = definition.__name__ if isinstance(definition, ModuleType) else definition.__module__
    modules = generated.get(name, ())
    # A module may have gained definitions since it was last searched.
    for is_fresh in (False, True):
        for module in modules:
            if is_fresh:
                _paths[module] = _search(module)
            if (path := _paths.get(module, {}).get(id(definition))) is not None:
                return _Place(_origin(module), path)
    for module in modules:
        if step := _key_step(module, definition):
            return _Place(_origin(module), (step,))
    return None


def _key_step(module: ModuleType, definition: object) -> _Step | None:
    """For a type that came in with an instance of a template, and so is no attribute."""
    if not isinstance(definition, type):
        return None
    native = _native_type(definition)
    key = native[0] if native else _enum_key(module, definition)
    if not key or _find_type(module, key) is not definition:
        return None
    # A class can usually be asked for by its key. Which instance brought an enum is not recorded.
    used = [text for text, _ in reversed(instances_of(module))]
    return (key, key, *used) if native else (key, *used)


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


def _search(module: ModuleType) -> dict[int, tuple[str, ...]]:
    """The shortest way to each function and class, by its `id`. They all live for good."""
    found: dict[int, tuple[str, ...]] = {id(module): ()}
    scopes: list[tuple[object, tuple[str, ...]]] = [(module, ())]
    made = [(_INSTANCE + text, each) for text, each in instances_of(module)]
    for scope, path in scopes:
        for name, value in [*_definitions(scope, module.__name__), *made * (scope is module)]:
            if id(value) not in found:
                found[id(value)] = (*path, name)
                if isinstance(value, type):
                    scopes.append((value, (*path, name)))
    return found


def _definitions(scope: object, module: str) -> Iterator[tuple[str, object]]:
    for name, value in list(vars(scope).items()):
        if hasattr(type(value), "__get__") and not isinstance(value, type | Template):
            value = getattr(value, "_static", None)  # as a `PartlyStatic` has
        if isinstance(value, type | type(len) | Template) and value.__module__ == module:
            yield name, value

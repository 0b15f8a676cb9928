"""Instances of class templates that get their members when a program first uses one.

Until then such a class derives from `Pending`, which notices that use. One that cannot be
completed, as in a wheel, goes on as the plain `Pointer` that it is.
"""

from contextlib import suppress

from .._runtime import Pointer, _native_type, sizeof
from ..errors import BuildError, Error, MismatchError
from ..shipped import pickle_by_reference
from .calls import ARITHMETIC, COMPARISONS, IN_PLACE, REFLECTED
from .demand import instance
from .operators import is_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PointerMeta: "Any" = type(Pointer)
_BINARY = ARITHMETIC | REFLECTED | IN_PLACE | COMPARISONS
_OTHERS = [
    *("__bool__", "__int__", "__float__", "__str__", "__hash__", "__call__"),
    *("__len__", "__iter__", "__reversed__", "__contains__", "__getitem__", "__setitem__"),
    *("__neg__", "__pos__", "__invert__", "__reduce__", "__dir__"),
]
_failures: dict[type, Error] = {}


class MissingMemberError(Error, AttributeError):
    """The members of an instance could not be made."""


def is_pending(cls: "Any") -> bool:
    return issubclass(type(cls), _ExtensibleMeta) and Extensible in cls.__mro__


def complete(cls: type) -> Error | None:
    """Gives a pending class its members, or else gives the reason why it stays as it is."""
    key, module, _ = _native_type(cls) or ("", None, False)
    if module is None or not is_pending(cls):
        return None
    if cls not in _failures:
        try:
            found = instance(module, key)
        except BuildError as error:
            found = error
        if not is_pending(cls):
            return None
        _failures[cls] = found if isinstance(found, Error) else Error(f"{key} has no members")
    return _failures[cls]


def _missing(cls: type, owner: object, name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(f"{cls.__name__} has no attribute {name!r}", name=name, obj=owner)
    if not is_pending(cls):  # Another thread may have finished it since Python looked.
        return type(owner).__getattribute__(owner, name)
    if failure := complete(cls):
        raise MissingMemberError(f"{cls.__name__} has no attribute {name!r}: {failure}")
    return getattr(owner, name)


def _may_be_member(name: str) -> bool:
    """Python and its tools look for names such as `__class__` and `_repr_html_` on anything."""
    return not ((name.startswith("_") and name.endswith("_")) or name.startswith("_ferrule"))


class _ExtensibleMeta(_PointerMeta):  # type: ignore[misc]
    def __getattr__(cls, name: str) -> object:
        return _missing(cls, cls, name)


class _PendingMeta(_ExtensibleMeta):
    def __new__(cls, name: str, bases: "tuple[Any, ...]", *rest: "Any", **keywords: "Any") -> "Any":
        """A Python subclass is made from the finished class."""
        pending = [each for each in bases if is_pending(each)]
        is_finished = not any([complete(each) or is_pending(each) for each in pending])
        if pending and is_finished:
            return _PointerMeta(name, bases, *rest, **keywords)
        return super().__new__(cls, name, bases, *rest, **keywords)

    def __getattribute__(cls, name: str) -> object:
        if _may_be_member(name):
            complete(cls)
        return type.__getattribute__(cls, name)

    def __setattr__(cls, name: str, value: object) -> None:
        if _may_be_member(name):
            complete(cls)
        _PointerMeta.__setattr__(cls, name, value)

    def __dir__(cls) -> list[str]:
        complete(cls)
        return [*type.__dir__(cls)]

    def __call__(cls, *args: object, **keywords: object) -> object:
        failure = complete(cls)
        if failure and (args or keywords or not _has_layout(cls)):
            raise MismatchError(f"{cls.__name__} has no constructors: {failure}")
        return type.__call__(cls, *args, **keywords)


class Extensible(Pointer, metaclass=_ExtensibleMeta):
    """For a class with an `Array` rule, which is of use as it is. Only a missing name counts."""

    __slots__ = ()

    def __getattr__(self, name: str) -> object:
        if not is_pending(type(self)):  # The finished class may have a `__getattr__` of its own.
            return getattr(self, name)
        return _missing(type(self), self, name)


class Pending(Extensible, metaclass=_PendingMeta):
    __slots__ = ()

    def __getattribute__(self, name: str) -> object:
        if _may_be_member(name):
            complete(type(self))
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        complete(type(self))
        (object.__setattr__ if is_pending(type(self)) else setattr)(self, name, value)


def _trap(name: str) -> "Callable[..., object]":
    def operate(self: "Any", *args: object, **keywords: object) -> object:
        failure = complete(type(self))
        owners = (each for each in type(self).__mro__ if each is not Pending)
        method = next((vars(each)[name] for each in owners if name in vars(each)), None)
        result = NotImplemented if method is None else method(self, *args, **keywords)
        is_final = name not in _BINARY or (failure and name in ARITHMETIC and _is_last(args))
        if result is NotImplemented and is_final:
            because = f": {failure}" if failure else ""
            raise MismatchError(f"{type(self).__name__} has no {name}{because}")
        return result

    return operate


def _is_last(args: tuple[object, ...]) -> bool:
    """Whether the other operand has no answer of its own to give."""
    return is_plain(args[0]) or is_pending(type(args[0]))


def _has_layout(cls: type) -> bool:
    try:
        return bool(sizeof(cls))
    except TypeError:
        return False


for _name in (*_BINARY, *_OTHERS):
    setattr(Pending, _name, _trap(_name))
pickle_by_reference(_ExtensibleMeta, _PendingMeta)


def forward_later(pointer: type, target: type, forward: "Callable[[], None]") -> None:
    """A smart pointer to a pending class calls `forward` when it first needs the members."""

    def settle(*waiting: type) -> Error | None:
        if failure := complete(target):
            return failure
        if (inner := vars(target).get("_ferrule_settle")) and target not in waiting:
            inner(pointer, *waiting)  # The target is such a smart pointer too.
        forward()
        for each in traps:
            with suppress(AttributeError):  # Another thread may have been first.
                delattr(pointer, each)
        return None

    def read(self: object, name: str) -> object:
        if _may_be_member(name) and (failure := settle()):
            raise MissingMemberError(f"{pointer.__name__} has no attribute {name!r}: {failure}")
        return object.__getattribute__(self, name)

    def write(self: object, name: str, value: object) -> None:
        if not hasattr(type(self), name):
            settle()
        object.__setattr__(self, name, value)

    def names(self: "Any") -> object:
        settle()
        return Pointer.__dir__(self)

    def subclassed(cls: "Any", /, **keywords: object) -> None:
        settle()
        super(pointer, cls).__init_subclass__(**keywords)  # type: ignore[arg-type]

    wanted: dict[str, object] = {"__getattr__": read, "__setattr__": write, "__dir__": names}
    wanted |= {"__init_subclass__": classmethod(subclassed), "_ferrule_settle": settle}
    traps = {name: trap for name, trap in wanted.items() if name not in vars(pointer)}
    for name, trap in traps.items():
        setattr(pointer, name, trap)


def base(is_array: bool) -> type:
    return Extensible if is_array else Pending


def finish(cls: type, bases: tuple[type, ...], doc: str | None) -> None:
    """Takes the class out from under `Pending`."""
    cls.__bases__ = bases
    cls.__doc__ = doc

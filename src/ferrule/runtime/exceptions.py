"""C++ classes that are thrown, as Python exception classes.

One object cannot be both a `Pointer` and an exception, since each has a layout of its own. So the
exception holds the C++ object as `_ferrule_native`, and its class holds the bound class likewise.
The runtime looks there when it is given either.
"""

import builtins
from functools import cache
from types import MethodDescriptorType

from ..shipped import pickle_by_reference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NATIVE = "_ferrule_native"
_NOT_FORWARDED = {"__module__", "__doc__", "__slots__"}
_NOT_FORWARDED |= {"__str__", "__repr__", "__init__", "__bool__"}
_classes: "dict[type, Any]" = {}


class _Member:
    """A member of the C++ object, or a static one of its class."""

    def __init__(self, name: str, doc: str | None) -> None:
        self._name = name
        self.__doc__ = doc

    def __get__(self, error: "Any", owner: "Any" = None) -> object:
        if error is not None:
            return getattr(error._ferrule_native, self._name)
        found = getattr(owner._ferrule_native, self._name)
        if not isinstance(found, MethodDescriptorType):
            return found
        return lambda self, *args, **keywords: found(
            getattr(self, _NATIVE, self), *args, **keywords
        )


class _Field(_Member):
    def __set__(self, error: "Any", value: object) -> None:
        setattr(error._ferrule_native, self._name, value)


class ThrownMeta(type):
    """What C++ returns is the bound object alone, and still counts as an instance."""

    def __instancecheck__(cls, candidate: object) -> bool:
        return cls.__subclasscheck__(type(candidate))

    def __subclasscheck__(cls, candidate: type) -> bool:
        return super().__subclasscheck__(candidate) or issubclass(
            candidate, vars(cls).get(_NATIVE, ())
        )

    def __getattr__(cls, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(f"type object {cls.__name__!r} has no attribute {name!r}")
        return getattr(cls._ferrule_native, name)

    def __setattr__(cls, name: str, value: object) -> None:
        if isinstance(vars(cls).get(name), _Field):
            setattr(cls._ferrule_native, name, value)
        else:
            super().__setattr__(name, value)


pickle_by_reference(ThrownMeta)


class Thrown(metaclass=ThrownMeta):
    """What every such exception class has."""

    _ferrule_native: "Any"
    _ferrule_messages: "list[str]"
    _ferrule_was_thrown = False

    def __init__(self, /, *args: object, **keywords: object) -> None:
        vars(self)[_NATIVE] = type(self)._ferrule_native(*args, **keywords)

    def __str__(self) -> str:
        """One that Python made is asked now, since its fields may have been set after."""
        if self._ferrule_was_thrown:
            return super().__str__()
        is_printable = "__str__" in self._ferrule_messages and _NATIVE in vars(self)
        return str(self._ferrule_native) if is_printable else _message(self) or super().__str__()

    def __bool__(self) -> bool:
        """Python's own code takes a false exception for none, as `Future.result` does."""
        is_raised = self._ferrule_was_thrown or getattr(self, "__traceback__", None) is not None
        return is_raised or _NATIVE not in vars(self) or bool(self._ferrule_native)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_") or _NATIVE not in vars(self):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self._ferrule_native, name)

    def __enter__(self) -> "Thrown":
        self._ferrule_native.__enter__()
        return self

    def __exit__(self, *details: object) -> None:
        self._ferrule_native.__exit__(*details)

    def __copy__(self: "Any") -> "Any":
        twin = _without_init(type(self), BaseException.__reduce__(self)[1])
        vars(twin).update(vars(self), _ferrule_native=self._ferrule_native.__copy__())
        return twin

    def __deepcopy__(self, memo: object) -> "Any":
        return self.__copy__()

    def __reduce__(self: "Any") -> "Any":
        """The C++ object cannot leave this process, so another gets the built-in exception."""
        builtin = next(each for each in type(self).__mro__ if each.__module__ == "builtins")
        state = {name: value for name, value in vars(self).items() if "_ferrule_" not in name}
        args = BaseException.__reduce__(self)[1] if self._ferrule_was_thrown else (str(self),)
        return builtin, args, state


def define(native: "Any", builtin: str, messages: str, coming: tuple[type, ...] | None) -> type:
    """The exception class for a bound class. Those of its bases are made already.

    A pending class gets a second one, which derives from its first, once its `coming` bases are
    known. Python cannot change the bases of an exception class.
    """
    lineage = dict.fromkeys(each for cls in (*(coming or ()), native) for each in cls.__mro__)
    ancestors = [_classes[each] for each in lineage if each in _classes]
    bases = [a for a in ancestors if not any(a in other.__mro__[1:] for other in ancestors)]
    kind = getattr(builtins, builtin)
    if not any(issubclass(each, kind) for each in bases):
        bases += [kind] if bases else [Thrown, kind]
    members = {name: getattr(native, name) for name in ("__module__", "__qualname__", "__doc__")}
    members |= {_NATIVE: native, "_ferrule_messages": messages.split()}
    made = _classes[native] = ThrownMeta(native.__name__, tuple(bases), members)
    return made


def add_members(exception: "Any") -> None:
    """Once the bound class has them. What every `Pointer` has is left to `__getattr__`."""
    for owner in reversed(exception._ferrule_native.__mro__[:-2]):
        for name, member in vars(owner).items():
            # Python's own code hashes exceptions, so a `__hash__` of None stays behind.
            if name not in _NOT_FORWARDED and member is not None:
                kind = _Field if hasattr(type(member), "__set__") else _Member
                type.__setattr__(exception, name, kind(name, member.__doc__))


def caught(exception: "Any", native: object, plain: "Any", has_message: bool) -> object:
    """The exception for a thrown object, which is also all that the built-in `plain` is."""
    if not issubclass(exception, plain.__class__):
        exception = _combined(exception, plain.__class__)
    error = _without_init(exception, plain.args)
    vars(error).update(_ferrule_native=native, _ferrule_was_thrown=True)
    if not has_message and (text := _message(error)):
        BaseException.__init__(error, text)
    return error


@cache
def _combined(exception: "Any", builtin: type) -> type:
    """A `std::system_error` is one built-in class or another, by its code."""
    names = ("__module__", "__qualname__", "__doc__", "__reduce__")
    members = {name: getattr(exception, name) for name in names}
    is_os_error = issubclass(builtin, OSError)  # Only its own constructor sets `errno`.
    bases = (builtin, exception) if is_os_error else (exception, builtin)
    return ThrownMeta(exception.__name__, bases, members)


def _without_init(exception: "Any", args: "Any") -> "Any":
    return exception.__new__(exception, *args)


def _message(error: "Any") -> str:
    for name in error._ferrule_messages if _NATIVE in vars(error) else ():
        text = getattr(error._ferrule_native, name)
        text = text() if callable(text) else text
        text = text.string() if hasattr(text, "string") else text  # an array of characters
        if isinstance(text, str) and text not in ("", "std::exception"):
            return text
    return ""

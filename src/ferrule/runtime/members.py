"""The rarer kinds of attribute that a generated module can have."""

from importlib import import_module

from .._runtime import Pointer
from ..errors import BuildError
from ..shipped import filling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

IMMUTABLE_TYPE = 1 << 8
"""In `__flags__`. A bound class has it, and one from a class statement does not."""
_NOT_MIXED_IN = {
    "__module__",
    "__qualname__",
    "__doc__",
    "__dict__",
    "__weakref__",
    "__slots__",
    "__annotations__",
    "__firstlineno__",
    "__static_attributes__",
    "__orig_bases__",
    "__parameters__",
    "__abstractmethods__",
    "_abc_impl",
}


def _define(cls: type, name: str, value: object) -> None:
    """`setattr` would ask a pending class for the members that it is just getting."""
    metaclass: Any = type(Pointer)
    metaclass.__setattr__(cls, name, value)


def mix_in(target: type, path: str) -> None:
    """Add the members of the class at `path` (`"package.module:Class"`) to a bound class."""
    real = getattr(filling, "mixins", {}).get(path, path)
    module, _, qualname = real.partition(":") if ":" in real else real.rpartition(".")
    try:
        mixin: Any = import_module(module)
        for part in qualname.split("."):
            mixin = getattr(mixin, part)
    except (ImportError, AttributeError, ValueError) as error:
        hint = 'Name a class that can be imported, as "package.module:Class".'
        raise BuildError(f'Extend("{target.__name__}", "{path}"): {error}', hint=hint) from error
    for base in reversed(mixin.__mro__):
        if base in target.__mro__ or base.__module__ == "typing":
            continue
        for name, value in vars(base).items():
            if name not in _NOT_MIXED_IN:
                _define(target, name, value)


class Variables:
    """The writable globals of a module or namespace. Each attribute is the native variable."""

    __slots__ = ()


def add_variable(scope: "Any", name: str, descriptor: object) -> None:
    if not isinstance(vars(scope).get("variables"), Variables):
        namespace = {"__slots__": (), "__doc__": Variables.__doc__}
        scope.variables = type("Variables", (Variables,), namespace)()
    setattr(type(scope.variables), name, descriptor)
    if name != "variables":
        setattr(type(scope), name, descriptor)


class Namespace(type):
    """The base of the class of a namespace that has variables."""


def scope_class(scope: object) -> type:
    """A class for this one module or namespace, to hold the descriptors of its variables."""
    base: Any = Namespace if isinstance(scope, type) else type(scope)

    def names(self: "Any") -> list[str]:
        # `help` reads every name, and one that no library defines would raise.
        live = [name for name, each in vars(type(self)).items() if getattr(each, "exists", False)]
        return [*base.__dir__(self), *live]

    members = {"__slots__": (), "__module__": "ferrule._runtime", "__dir__": names}
    return type(base.__name__, (base,), members)


class _Setter:
    """Having no `__get__`, it leaves reading to the scope's own dictionary."""

    def __init__(self, variable: "Any") -> None:
        self._variable = variable

    def __set__(self, scope: object, value: object) -> None:
        self._variable.__set__(scope, value)

    def __delete__(self, scope: object) -> None:
        self._variable.__delete__(scope)


def add_setter(scope: object, name: str, descriptor: object) -> None:
    setattr(type(scope), name, _Setter(descriptor))


class _Computed:
    """A macro that is evaluated for each read.

    `dir` leaves it out, since `help` reads every name, and a macro may do anything at all.
    """

    def __init__(self, name: str, access: "Callable[..., object]", is_assignable: bool) -> None:
        self._name = name
        self._access = access
        self._is_assignable = is_assignable

    def __get__(self, scope: object, owner: type | None = None) -> object:
        return self if scope is None else self._access()

    def __set__(self, scope: object, value: object) -> None:
        if not self._is_assignable:
            raise AttributeError(f"{self._name} is a macro that cannot be assigned")
        self._access(value)


def add_computed(scope: object, name: str, access: "Any", is_assignable: bool) -> None:
    setattr(type(scope), name, _Computed(name, access, is_assignable))


class Unbound:
    """A member that is left out. It is missing, with a reason, unless a subclass stores its own."""

    def __init__(self, name: str, reason: str) -> None:
        self._name = name
        self._reason = reason

    def __get__(self, instance: object, owner: type | None = None) -> object:
        if self._name in getattr(instance, "__dict__", ()):
            return vars(instance)[self._name]
        raise AttributeError(self._reason)

    def __set__(self, instance: object, value: object) -> None:
        if not hasattr(instance, "__dict__"):
            raise AttributeError(self._reason)
        vars(instance)[self._name] = value


def explain_misses(module: "Any", reasons: dict[str, str]) -> None:
    def explain(name: str) -> "NoReturn":
        missing = f"module {module.__name__!r} has no attribute {name!r}"
        raise AttributeError(reasons.get(name, missing))

    vars(module).setdefault("__getattr__", explain)


def short_repr(value: object) -> str:
    from reprlib import Repr

    limits = Repr()
    limits.maxstring = limits.maxother = 80
    return limits.repr(value)


class PartlyStatic:
    """A method with static overloads too, which can be called with or without an object."""

    def __init__(self, method: "Any", static: "Callable[..., object]") -> None:
        self._method = method
        self._static = static
        self.__doc__ = method.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return self._static if instance is None else self._method.__get__(instance, owner)


class Absent:
    """Stands for a variable that no loaded library defines. Any use of it raises."""

    def __init__(self, error: Exception) -> None:
        vars(self)["_error"] = error

    def _raise(self, *args: object, **kwargs: object) -> "NoReturn":
        error = vars(self)["_error"]
        raise type(error)(*error.args)

    def __getattr__(self, name: str) -> "NoReturn":
        if name.startswith("__"):  # so that help(), inspect and copy can look at it
            raise AttributeError(name)
        self._raise()

    def __repr__(self) -> str:
        return f"<absent: {vars(self)['_error']}>"

    __setattr__ = __call__ = __getitem__ = __setitem__ = __iter__ = __len__ = __bool__ = _raise
    __index__ = __int__ = __float__ = __fspath__ = __eq__ = __lt__ = __gt__ = _raise
    __le__ = __ge__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _raise
    __hash__ = object.__hash__


class _PointeeMethod:
    """A member of what a smart pointer points to."""

    def __init__(self, arrow: str, name: str, member: object) -> None:
        self._arrow = arrow
        self._name = name
        self.__doc__ = member.__doc__

    def _target(self, pointer: object) -> object:
        target = getattr(pointer, self._arrow)()
        if target is None:
            raise ValueError(f"this {type(pointer).__name__} is null, so it has no {self._name}")
        return target

    def __get__(self, pointer: object, owner: type | None = None) -> object:
        return self if pointer is None else getattr(self._target(pointer), self._name)


class _PointeeField(_PointeeMethod):
    def __set__(self, pointer: object, value: object) -> None:
        setattr(self._target(pointer), self._name, value)


def add_pointee_members(pointer: type, arrow: str, target: type) -> None:
    # A pending class has a metaclass of its own.
    if type(target) is type(Pointer) and "_ferrule_settle" not in vars(target):
        return _forward(pointer, arrow, target)
    from .pending import forward_later

    forward_later(pointer, target, lambda: _forward(pointer, arrow, target))


def _forward(pointer: type, arrow: str, target: type) -> None:
    """The smart pointer's own members come first, and so does its own lifetime."""
    taken = {"close", "closed", "address"}.union(*map(vars, pointer.__mro__[:-2]))
    for owner in target.__mro__[:-2]:
        for name, member in vars(owner).items():
            if name not in taken and not name.startswith("__") and hasattr(member, "__get__"):
                kind = _PointeeField if hasattr(member, "__set__") else _PointeeMethod
                _define(pointer, name, kind(arrow, name, member))
            taken.add(name)


class ProtectedMethod:
    """Only an instance of a Python subclass has it."""

    def __init__(self, method: "Any") -> None:
        self._method = method
        self.__doc__ = method.__doc__

    def _bound(self, instance: object) -> "Any":
        if type(instance).__flags__ & IMMUTABLE_TYPE:
            raise AttributeError(f"{self._method.__qualname__} is protected: use it in a subclass")
        return self._method.__get__(instance)

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return self._method if instance is None else self._bound(instance)


class ProtectedField(ProtectedMethod):
    def __init__(self, access: "Any", is_assignable: bool) -> None:
        super().__init__(access)
        self._is_assignable = is_assignable

    def __get__(self, instance: object, owner: type | None = None) -> object:
        if instance is None:
            return self
        access, own = self._bound(instance), getattr(instance, "__dict__", {})
        return own[self._method.__name__] if self._method.__name__ in own else access()

    def __set__(self, instance: object, value: object) -> None:
        access = self._bound(instance)
        if self._is_assignable:
            access(value)
        elif hasattr(instance, "__dict__"):
            # The subclass has an attribute of its own with this name, such as `parent`.
            vars(instance)[self._method.__name__] = value
        else:
            raise AttributeError(f"{self._method.__qualname__} cannot be assigned from Python")

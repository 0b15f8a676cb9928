"""Python's types and values, as the C++ types that a template is given for them."""

import sys
from enum import Enum
from types import ModuleType

from .._runtime import Template, _enum_key, _native_type
from ..shipped import generated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_STRING = "std::string"
_PLAIN: dict[type, str] = {
    **{bool: "bool", int: "int", float: "double", complex: "std::complex<double>"},
    **{str: _STRING, bytes: _STRING},
}
_TEMPLATES = {list: "std::vector", set: "std::set", dict: "std::map", tuple: "std::tuple"}
_FORMATS = {
    **{"?": "bool", "b": "signed char", "B": "unsigned char", "h": "short", "H": "unsigned short"},
    **{"i": "int", "I": "unsigned int", "l": "long", "L": "unsigned long", "q": "long long"},
    **{"Q": "unsigned long long", "f": "float", "d": "double", "g": "long double"},
    **{"Zf": "std::complex<float>", "Zd": "std::complex<double>"},
}
_WIDENING = ["bool", "int", "long", "unsigned long", "double", _PLAIN[complex]]
"""In a container, a number takes the last of these types that any of its neighbours has."""


class Unspellable(TypeError):
    pass


class Speller:
    """Serves one request, and notes whose types it has named."""

    def __init__(self) -> None:
        self.types: list[tuple[str, type, ModuleType]] = []
        """The key, the class and the module of each."""
        self.gap: Unspellable | None = None
        """Why an argument has been spelled as `auto`."""

    def in_brackets(self, key: "Any") -> str:
        return ", ".join(map(self._argument, key if isinstance(key, tuple) else [key]))

    def _argument(self, given: "Any") -> str:
        if isinstance(given, Enum):
            return f"({self._enum(type(given))}){given.value}"
        if isinstance(given, str):
            return given
        if isinstance(given, int):
            return str(given).lower()
        if given is None:
            return "void"
        if isinstance(given, Template) and given._ferrule_name:
            return given._ferrule_name
        if not isinstance(given, type) and hasattr(given, "__index__"):
            return str(given.__index__())
        if origin := _TEMPLATES.get(getattr(given, "__origin__", None)):  # type: ignore[arg-type]
            return f"{origin}<{self.in_brackets(given.__args__)}>"
        if isinstance(given, type):
            if given in _PLAIN:
                return _PLAIN[given]
            if issubclass(given, Enum):
                return self._enum(given)
            if found := _native_type(given):
                return self._class(found[0], given, found[1]) if found[1] else f"{found[0]} *"
            numpy = sys.modules.get("numpy")
            if numpy and issubclass(given, numpy.number | numpy.bool_):
                return self.of_value(given())
        raise Unspellable(f"{given!r} is no template argument: give a type, an int or C++ text")

    def of_any_argument(self, value: object) -> str:
        """A value with no type of its own will do for a parameter that is not deduced."""
        try:
            return self.of_argument(value)
        except Unspellable as error:
            self.gap = self.gap or error
            return "auto"

    def of_argument(self, value: object) -> str:
        """An object is passed as C++ would pass a variable."""
        found = _native_type(value)
        if not (found and found[1]) or isinstance(value, type):
            return "const " * isinstance(value, frozenset) + self.of_value(value)
        return f"{'const ' * found[2]}{self.of_value(value)} &"

    def of_value(self, value: "Any") -> str:
        if isinstance(value, Enum):
            return self._enum(type(value))
        if not isinstance(value, type) and (found := _native_type(value)):
            name, module, is_const = found
            if module:
                return self._class(name, type(value), module)
            return f"{name} {'const ' * is_const}*"
        if isinstance(value, int) and not isinstance(value, bool):
            return "int" if -(2**31) <= value < 2**31 else "unsigned " * (value >= 2**63) + "long"
        for kind, name in _PLAIN.items():
            if isinstance(value, kind):
                return name
        if value is None:
            return "decltype(nullptr)"
        if isinstance(value, tuple):
            return f"std::tuple<{', '.join(map(self.of_value, value))}>"
        if isinstance(value, dict):
            return f"std::map<{self._common(value)}, {self._common(value.values())}>"
        if isinstance(value, list | set | frozenset):
            return f"std::{'vector' if isinstance(value, list) else 'set'}<{self._common(value)}>"
        return _of_buffer(value)

    def _common(self, values: "Iterable[object]") -> str:
        names = set(map(self.of_value, values))
        if len(names) > 1 and names <= {*_WIDENING}:
            return max(names, key=_WIDENING.index)
        if len(names) != 1:
            what = "mixed" if names else "empty"
            raise Unspellable(f"no C++ type stands for a container that is {what}")
        return names.pop()

    def _class(self, key: str, cls: type, module: ModuleType) -> str:
        self.types.append((key, cls, module))
        return key

    def _enum(self, enum: type) -> str:
        for module in generated.get(enum.__module__, ()):
            if key := _enum_key(module, enum):
                return self._class(key, enum, module)
        raise Unspellable(f"{enum.__name__} is no C++ enum")


def _of_buffer(value: "Any") -> str:
    """An array is a pointer to its items, and one of NumPy's scalars is its own type."""
    try:
        with memoryview(value) as view:
            name = _FORMATS[view.format.lstrip("@")]
            return f"{'const ' * view.readonly}{name} *" if view.ndim else name
    except (TypeError, KeyError, ValueError):
        raise Unspellable(f"no C++ type stands for a {type(value).__name__}") from None

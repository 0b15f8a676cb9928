"""What the user asks Ferrule to bind, as plain data."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType

# A cached load imports this module, and would spend a fifth of its time importing `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypeAlias

    from .rules import Rule

StrPath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Preset:
    """A library: its headers, how to compile and link against it, and its rules.

    A field that holds several values takes one alone as well, and is stored as a tuple.
    """

    name: str = ""
    """The module's name. By default, that of the first header."""
    headers: Sequence[StrPath] | StrPath = ()
    """Paths, or names as `#include <...>` would find them."""
    language: Literal["c", "c++"] | None = None
    """By default C when every header ends in `.h`, otherwise C++."""
    std: str | None = None
    """The compiler's name for a standard, such as `"c11"` or `"c++20"`."""
    include_dirs: Sequence[StrPath] | StrPath = ()
    defines: Sequence[str] | Mapping[str, object] = ()
    """`"NAME"` or `"NAME=value"` each, or a dict, in which `None` is no value."""
    libraries: Sequence[StrPath] | StrPath = ()
    """Names as `-l` takes them, file names or paths."""
    library_dirs: Sequence[StrPath] | StrPath = ()
    packages: Sequence[str] = ()
    """pkg-config packages."""
    sources: Sequence[StrPath] | StrPath = ()
    """C and C++ files that are compiled into the module."""
    code: str = ""
    """Source text that follows the headers, and is bound too."""
    flags: Sequence[str] = ()
    """Further compiler and linker arguments."""
    only: Sequence[str] = ()
    """Globs of the names to bind."""
    inherit: Sequence[Preset | ModuleType] | Preset | ModuleType = ()
    """Presets, or modules made from them, whose settings and classes this one shares."""
    rules: Sequence[Rule] | Rule = ()
    load_globally: bool = False
    """Let libraries that are loaded later, such as plug-ins, see these libraries' symbols."""
    strict: bool = False
    """Refuse what is usually a mistake, such as `None` for a pointer. Heirs are strict too."""

    def __post_init__(self) -> None:
        for field, kind in {
            "name": str,
            "code": str,
            "load_globally": bool,
            "strict": bool,
        }.items():
            if not isinstance(getattr(self, field), kind):
                raise _wrong(field, f"a {kind.__name__}", getattr(self, field))
        if not isinstance(self.std, str | None):
            raise _wrong("std", 'a str such as "c++20"', self.std)
        if self.language not in (None, "c", "c++"):
            raise ValueError(f'language must be "c" or "c++", not {self.language!r}')
        if self.name and not (self.name.isascii() and all(map(_is_name, self.name.split(".")))):
            raise ValueError(f"name must be an ASCII name that Python can import: {self.name!r}")
        if isinstance(self.defines, Mapping):
            object.__setattr__(self, "defines", [_define(*item) for item in self.defines.items()])
        for field, convert in _CONVERTERS.items():
            value = getattr(self, field)
            if isinstance(value, set | frozenset):
                value = sorted(value, key=repr)
            elif isinstance(value, str | bytes) or not isinstance(value, Iterable):
                value = () if value is None else (value,)
            object.__setattr__(self, field, tuple(convert(field, item) for item in value))

    def paths(self, field: str) -> tuple[str, ...]:
        """The strings in a field of paths, such as `"headers"`."""
        return tuple(getattr(self, field))

    @property
    def parents(self) -> tuple[Preset, ...]:
        """The presets in `inherit`."""
        assert isinstance(self.inherit, tuple)
        return self.inherit

    @property
    def own_rules(self) -> tuple[Rule, ...]:
        """The rules in `rules`."""
        assert isinstance(self.rules, tuple)
        return self.rules


def _wrong(field: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{field} takes {wanted}, not {value!r}")


def _is_name(text: str) -> bool:
    from keyword import iskeyword

    return text.isidentifier() and not iskeyword(text)


def _define(name: str, value: object) -> str:
    return name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"


def _text(field: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong(field, "strings", value)
    if not value or "\0" in value:
        raise ValueError(f"{field} cannot hold {value!r}")
    return value


def _path(field: str, value: object) -> str:
    if not isinstance(value, str | bytes | os.PathLike):
        raise _wrong(field, "strings or paths", value)
    return _text(field, os.fsdecode(value))


def _parent(field: str, value: object) -> Preset:
    module = getattr(value, "__ferrule_native__", value)
    preset = getattr(module, "__ferrule_preset__", value)
    if not isinstance(preset, Preset):
        raise _wrong(field, "presets, or modules that ferrule.load made", value)
    return preset


def _rule(field: str, value: object) -> Rule:
    # Defining the rules takes as long as the rest of a cached load, and many presets have none.
    from .rules import Rule

    if not isinstance(value, Rule):
        raise _wrong(field, "instances of the classes in ferrule.rules", value)
    return value


_CONVERTERS: dict[str, Callable[[str, object], object]] = {
    **dict.fromkeys(("headers", "include_dirs", "libraries", "library_dirs", "sources"), _path),
    **dict.fromkeys(("defines", "packages", "flags", "only"), _text),
    "inherit": _parent,
    "rules": _rule,
}

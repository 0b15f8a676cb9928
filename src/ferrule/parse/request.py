"""What the parser is asked to read."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from typing import Literal

from ..errors import BuildError
from ..rules import Instantiate, Rule

_PYTHON_VALUES = ("string", "vector", "map", "set", "tuple", "complex")


@dataclass(frozen=True)
class Host:
    """The types of a loaded module, to which instances of templates are to be added."""

    known: Set[str]
    pending: Set[str]
    """Those that are still without their members."""
    has_subclasses: bool = False
    """A `Virtual` rule lets Python derive from some."""


@dataclass(frozen=True, kw_only=True)
class ParseRequest:
    """The headers, and the settings under which the real compiler will see them."""

    headers: tuple[str, ...] = ()
    """Absolute paths."""
    language: Literal["c", "c++"] = "c"
    arguments: tuple[str, ...] = ()
    """`-std`, `-I`, `-D` and the other flags, exactly as the compiler gets them."""
    system_dirs: tuple[str, ...] = ()
    """The compiler's own search list, in order."""
    builtin_dir: str = ""
    """Where the compiler keeps `stddef.h` and its intrinsics."""
    predefined: str = ""
    """The macros that the compiler starts with under these flags, as `-dM` prints them."""
    exported: Callable[[], Set[str]] = frozenset
    """Gives the symbols of the preset's libraries. That can be slow, and is seldom needed."""
    code: str = ""
    only: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    host: Host | None = None
    """With one, only what the `Instantiate` rules ask for is read."""

    def includes(self, assumed: Sequence[str] = ()) -> list[str]:
        """`assumed` are the standard headers that the library expects to come before its own."""
        # A template may be given a Python value's type that its own headers never mention.
        texts = " ".join(rule.template for rule in self.rules if isinstance(rule, Instantiate))
        values = [name for name in _PYTHON_VALUES if self.host or f"std::{name}" in texts]
        standard = [*assumed, *values * (self.language == "c++")]
        own = map(_include, dict.fromkeys(self.headers))
        return [*(f"#include <{name}>\n" for name in standard), *own]

    def prelude(self, assumed: Sequence[str] = ()) -> str:
        ending = "\n" if self.code and not self.code.endswith("\n") else ""
        return "".join(self.includes(assumed)) + self.code + ending


def _include(path: str) -> str:
    if "\n" in path or "\r" in path or ('"' in path and ">" in path):
        raise BuildError(
            "no #include can spell this path", path, hint="Rename the file or its folder."
        )
    return f"#include <{path}>\n" if '"' in path else f'#include "{path}"\n'

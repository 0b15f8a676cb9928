"""What the parser is asked to read."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import Literal

from ..rules import Rule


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

"""What the user asks Ferrule to bind, as plain data."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .rules import Rule

StrPath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Preset:
    """A library: its headers, how to compile and link against it, and its rules."""

    name: str = ""
    headers: Sequence[StrPath] = ()
    language: Literal["c", "c++"] | None = None
    std: str | None = None
    include_dirs: Sequence[StrPath] = ()
    defines: Sequence[str] | Mapping[str, object] = ()
    libraries: Sequence[StrPath] = ()
    library_dirs: Sequence[StrPath] = ()
    packages: Sequence[str] = ()
    sources: Sequence[StrPath] = ()
    code: str = ""
    flags: Sequence[str] = ()
    only: Sequence[str] = ()
    inherit: Sequence["Preset"] = ()
    rules: Sequence[Rule] = ()

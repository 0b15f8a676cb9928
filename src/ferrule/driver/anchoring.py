"""Turns what a user names (headers, a preset, a preset file) into a self-contained `Preset`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace

from ..errors import BuildError
from ..preset import Preset

TYPE_CHECKING = False  # See preset.py.
if TYPE_CHECKING:
    from typing import Any


def make_preset(source: Any, given: Mapping[str, Any]) -> Preset:
    """The preset for the arguments of `load`. `given` replaces fields of a preset."""
    _check_field_names(given)
    if isinstance(source, str | os.PathLike) and is_preset_file(os.fsdecode(source)):
        from .preset_files import read_preset_file

        source = read_preset_file(os.fsdecode(source))
    if isinstance(source, Preset):
        preset = replace(source, **given) if given else source
    elif source and "headers" in given:
        raise TypeError("the headers are given twice: as the first argument, and as headers=")
    else:
        preset = Preset(**{"headers": source, **given})
    if not preset.headers and not preset.code:
        raise BuildError("there is nothing to bind", hint="Name a header, or pass code=.")
    return anchor(preset, "")


def _check_field_names(given: Mapping[str, Any]) -> None:
    known = [field.name for field in fields(Preset)]
    for name in given:
        if name not in known:
            from difflib import get_close_matches

            nearest = get_close_matches(name, known, 1)
            advice = f"Did you mean {nearest[0]}?" if nearest else f"It has {', '.join(known)}."
            raise TypeError(f"a preset has no field {name!r}. {advice}")


def anchor(preset: Preset, folder: str) -> Preset:
    """Make relative paths absolute, from `folder`. Names that are to be searched for stay."""

    def absolute(path: str) -> str:
        return os.path.abspath(os.path.join(folder, os.path.expanduser(path)))

    def header(name: str) -> str:
        is_path = name.startswith(("./", "../", "~/")) or os.path.isfile(os.path.join(folder, name))
        return absolute(name) if is_path else name

    def library(name: str) -> str:
        return absolute(name) if "/" in name else header(name) if "." in name else name

    def flags() -> Iterator[str]:
        from ..flags import Role, read_options

        paths: dict[Role, Callable[[str], str]]
        paths = {Role.INCLUDE_DIR: absolute, Role.LIBRARY_DIR: absolute}
        paths |= {Role.FORCED_INCLUDE: header, Role.FILE: header}
        for option in read_options(preset.flags):
            yield from replace(option, value=paths.get(option.role, str)(option.value)).words

    return replace(
        preset,
        headers=[header(name) for name in preset.paths("headers")],
        include_dirs=[absolute(path) for path in preset.paths("include_dirs")],
        libraries=[library(name) for name in preset.paths("libraries")],
        library_dirs=[absolute(path) for path in preset.paths("library_dirs")],
        sources=[absolute(path) for path in preset.paths("sources")],
        flags=list(flags()) if preset.flags else (),
        inherit=[anchor(parent, folder) for parent in preset.parents],
    )


def module_name(preset: Preset) -> str:
    """The preset's name, or one made from its first header's."""
    if preset.name:
        return preset.name
    from keyword import iskeyword

    first = next(iter(preset.paths("headers")), "code")
    stem = os.path.splitext(os.path.basename(first))[0]
    if not stem.isascii():
        from unicodedata import normalize

        stem = normalize("NFKD", stem).encode("ascii", "ignore").decode()
    name = "".join(letter if letter.isalnum() else "_" for letter in stem) or "module"
    return f"_{name}" if name[0].isdigit() else f"{name}_" if iskeyword(name) else name


def is_preset_file(path: str) -> bool:
    return path.lower().endswith(".py")

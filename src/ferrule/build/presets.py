"""Turns what a user names (headers, a preset, a preset file) into a self-contained `Preset`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from importlib import import_module
from types import ModuleType

from ..errors import BuildError
from ..preset import Preset

TYPE_CHECKING = False  # See preset.py.
if TYPE_CHECKING:
    from typing import Any

PACKAGE_DIR = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_BUILT_IN_DIR = os.path.join(PACKAGE_DIR, "presets")
_PATH_FLAGS = ("-I", "-L", "-isystem", "-iquote", "-idirafter")


def make_preset(source: Any, given: Mapping[str, Any]) -> Preset:
    """The preset for the arguments of `load`. `given` replaces fields of a preset."""
    _check_field_names(given)
    if isinstance(source, str | os.PathLike) and is_preset_file(os.fsdecode(source)):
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
        for previous, flag in zip(("", *preset.flags), preset.flags, strict=False):
            if previous in _PATH_FLAGS:
                yield absolute(flag)
            elif previous == "-include":
                yield header(flag)
            elif flag.startswith(("-I", "-L")) and flag[2:]:
                yield flag[:2] + absolute(flag[2:])
            else:
                yield flag

    return replace(
        preset,
        headers=[header(name) for name in preset.paths("headers")],
        include_dirs=[absolute(path) for path in preset.paths("include_dirs")],
        libraries=[library(name) for name in preset.paths("libraries")],
        library_dirs=[absolute(path) for path in preset.paths("library_dirs")],
        sources=[absolute(path) for path in preset.paths("sources")],
        flags=list(flags()),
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


def read_preset_file(path: str) -> Preset:
    """Run a Python file that defines `preset`. Its folder becomes importable, for its mixins."""
    import runpy
    import traceback

    path = os.path.abspath(path)
    if not os.path.isfile(path):
        raise BuildError("no such preset file", path, hint="`ferrule init HEADER` drafts one.")
    folder = os.path.dirname(path)
    if folder not in sys.path:
        # After the standard library, which a preset named zlib.py must not hide, and before
        # installed packages, among which may be an earlier wheel of these same mixins.
        installed = (n for n, entry in enumerate(sys.path) if is_site_dir(str(entry)))
        sys.path.insert(next(installed, len(sys.path)), folder)
    try:
        preset = runpy.run_path(path).get("preset")
    except BuildError:
        raise
    except SyntaxError as error:
        where = error.filename or path
        raise BuildError(f"SyntaxError: {error.msg}", where, error.lineno) from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == path), None)
        raise BuildError(f"{type(error).__name__}: {error}", path, line) from error
    if not isinstance(preset, Preset):
        hint = "A preset file says: preset = ferrule.Preset(headers=[...], ...)"
        raise BuildError("this file does not define a Preset named `preset`", path, hint=hint)
    return anchor(preset, folder)


def is_site_dir(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages")


def built_in_names() -> list[str]:
    return sorted(
        name
        for name in os.listdir(_BUILT_IN_DIR)
        if os.path.isfile(os.path.join(_BUILT_IN_DIR, name, "preset.py"))
    )


def built_in_dir(name: str) -> str:
    return os.path.join(_BUILT_IN_DIR, name)


def is_built_in(module: str) -> bool:
    return module.startswith("ferrule.presets.")


def prebuilt_name(module: str) -> str:
    """The package, from `ferrule wheel`, that spares a built-in preset its build."""
    return f"_{module.replace('.', '_')}"


def read_built_in(name: str) -> Preset:
    """A built-in preset, read without running its package, which would build and load it."""
    stand_in = ModuleType(f"ferrule.presets._{name}_definition")
    stand_in.__path__ = [built_in_dir(name)]
    sys.modules.setdefault(stand_in.__name__, stand_in)
    preset: Preset = import_module(f"{stand_in.__name__}.preset").preset
    return preset

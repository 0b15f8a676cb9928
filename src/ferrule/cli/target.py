"""The arguments by which every command names what to bind."""

import argparse
import os
from dataclasses import replace
from typing import Any

from ..driver.anchoring import is_preset_file, make_preset
from ..driver.built_in import built_in_names, read_built_in
from ..driver.preset_files import read_preset_file
from ..errors import BuildError
from ..preset import Preset

_LISTS = {
    "include_dirs": ("-I", "--include-dir", "DIR", "search this folder for headers"),
    "defines": ("-D", "--define", "NAME[=VALUE]", "define a macro"),
    "libraries": ("-l", "--library", "NAME", "link this library, by name or path"),
    "library_dirs": ("-L", "--library-dir", "DIR", "search this folder for libraries"),
    "packages": ("-p", "--package", "NAME", "use this pkg-config package"),
    "sources": ("-s", "--source", "FILE", "compile this file into the module"),
    "flags": ("-f", "--flag", "FLAG", "pass this to the compiler, as in --flag=-pthread"),
    "only": ("-k", "--only", "GLOB", "bind only the names that match"),
}
_SINGLES = ("name", "language", "std", "code", "load_globally", "strict")


def add_target_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target",
        nargs="+",
        metavar="TARGET",
        help=f"headers, a preset file (.py) or a built-in preset ({', '.join(built_in_names())})",
    )
    group = parser.add_argument_group(
        "preset fields (lists may be repeated, and add to a preset's)"
    )
    group.add_argument("--name", help="the module's name")
    group.add_argument("--language", choices=["c", "c++"], help="by default C for .h, else C++")
    group.add_argument("--std", help="the language standard, such as c++20")
    for field, (short, long, metavar, text) in _LISTS.items():
        group.add_argument(short, long, dest=field, action="append", metavar=metavar, help=text)
    group.add_argument("--code", help="source text to bind along with the headers")
    group.add_argument(
        "--inherit", action="append", metavar="PRESET", help="a preset file or a built-in preset"
    )
    group.add_argument(
        "--load-globally",
        action="store_const",
        const=True,
        help="let libraries that are loaded later see these libraries' symbols",
    )
    group.add_argument(
        "--strict",
        action=argparse.BooleanOptionalAction,
        help="refuse what is usually a mistake, such as None for a pointer (init's default)",
    )


def preset_from(options: argparse.Namespace) -> Preset:
    """The preset that the command line describes, ready to build."""
    presets = [preset for target in options.target if (preset := _named_preset(target))]
    if presets and len(options.target) > 1:
        raise BuildError("a preset must stand alone", hint="Name one preset, or only headers.")
    parents = [_named_preset(name) or read_preset_file(name) for name in options.inherit or ()]
    try:
        preset = presets[0] if presets else Preset(headers=options.target)
        fields: dict[str, Any] = {"inherit": [*preset.parents, *parents]}
        fields |= {name: value for name in _SINGLES if (value := getattr(options, name))}
        if options.strict is False:
            fields["strict"] = False
        for name in _LISTS:
            fields[name] = [*getattr(preset, name), *(getattr(options, name) or ())]
        return make_preset(replace(preset, **fields), {})
    except ValueError as error:
        raise BuildError(str(error)) from error


def _named_preset(target: str) -> Preset | None:
    if is_preset_file(target):
        return read_preset_file(target)
    if target in built_in_names() and not os.path.isfile(target):
        return read_built_in(target)
    return None

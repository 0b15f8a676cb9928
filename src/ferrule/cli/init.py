"""Write a preset file for some headers, with drafted rules to review."""

import argparse
import os
import shlex
import sys
from dataclasses import fields, replace

from ..driver.anchoring import module_name
from ..errors import BuildError
from ..preset import Preset
from .target import add_target_arguments, preset_from

_PATH_FIELDS = ("headers", "include_dirs", "libraries", "library_dirs", "sources")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .py file, or - for standard output (default: NAME_preset.py)",
    )
    parser.add_argument(
        "--findings",
        metavar="FILE",
        action="append",
        default=[],
        help="a report of `ferrule check --json`, whose rules outrank guesses; may be repeated",
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def run(options: argparse.Namespace) -> None:
    from ..driver.describing import draft_preset

    preset = preset_from(options)
    if preset.parents or preset.own_rules:
        hint = "Name the headers, and merge the draft into your preset, or add inherit= to it."
        raise BuildError("a draft starts from headers, not from another preset", hint=hint)
    preset = replace(preset, name=module_name(preset), strict=options.strict is not False)
    # A file named after the header could hide a module, as zlib.py would.
    output = options.output or f"{preset.name.rpartition('.')[2]}_preset.py"
    if output != "-":
        _check_output(output, options.force)
    folder = None if output == "-" else os.path.dirname(os.path.abspath(output))
    text, active, doubtful = draft_preset(preset, _settings(preset, folder), options.findings)
    if output == "-":
        sys.stdout.buffer.write(text.encode())
        return
    with open(output, "wb" if options.force else "xb") as file:
        file.write(text.encode())
    print(f"Wrote {output}. Rules: {active} in force, {doubtful} doubtful (in comments).")
    print(f"Review them, then run: ferrule report {shlex.quote(output)}")


def _check_output(path: str, may_replace: bool) -> None:
    if not path.endswith(".py"):
        raise BuildError("a preset file's name must end in .py", path, hint="Change --output.")
    if os.path.lexists(path) and not may_replace:
        hint = "Pass --force to replace it, or --output to write another file."
        raise BuildError("this file exists already", path, hint=hint)


def _settings(preset: Preset, folder: str | None) -> dict[str, object]:
    """The fields that were given. `folder` is where the file goes, if that is known."""
    blank = Preset()
    settings: dict[str, object] = {}
    for name in (field.name for field in fields(preset)):
        if (value := getattr(preset, name)) != getattr(blank, name):
            is_paths = name in _PATH_FIELDS
            settings[name] = [_portable(p, folder) for p in value] if folder and is_paths else value
    return settings


def _portable(path: str, folder: str) -> str:
    """A path inside the project is written from the preset file, so that both can move."""
    if not os.path.isabs(path):
        return path
    project = os.path.commonpath([folder, os.getcwd()])
    roots = [root for root in (folder, project) if root != "/"]
    if not any(os.path.commonpath([path, root]) == root for root in roots):
        return path
    relative = os.path.relpath(path, folder)
    return relative if relative in (".", "..") or relative.startswith("../") else f"./{relative}"

"""Runs the stages, from a preset to a module with its stub and report."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module

from ..model import Api
from ..parse import ParseRequest
from ..preset import Preset
from .cache import Build
from .linux import check_platform
from .parser_process import parse_in_child
from .progress import Progress
from .toolchain.compilers import Compiler
from .toolchain.settings import Settings, resolve


@dataclass(frozen=True)
class Outcome:
    settings: Settings
    inputs: set[str]
    """Every file that shaped the module, by being there or by being absent."""

    @property
    def compiler(self) -> Compiler:
        return self.settings.compiler


def read_api(preset: Preset) -> Api:
    """What the headers of a preset from `make_preset` declare. Compiles nothing."""
    return _parse(preset, resolve(preset))


def generate(
    preset: Preset, built: Build, parents: Sequence[Build], *, portable: bool = False
) -> Outcome:
    """Make the files of `built`. A `portable` module holds no path of this machine."""
    check_platform()
    with Progress(built.name) as progress:
        progress.stage("parsing")
        settings = resolve(preset)
        with ThreadPoolExecutor(1) as background:
            # The later stages take a while to import, and the parser has a process of its own.
            background.submit(import_module, ".rounds", __package__)
            api = _parse(preset, settings)
        from .rounds import compile_module

        files_read = compile_module(preset, settings, api, built, parents, progress, portable)
    files = {path for path in (*api.files, *files_read) if not path.startswith(built.folder + "/")}
    return Outcome(settings, {*files, *settings.consulted, *_rivals(files, settings)})


def _parse(preset: Preset, settings: Settings) -> Api:
    request = ParseRequest(
        headers=settings.headers,
        language=settings.language,
        arguments=tuple(settings.arguments(settings.language)),
        system_dirs=settings.compiler.search_dirs,
        builtin_dir=settings.compiler.builtin_dir,
        predefined=settings.compiler.predefined,
        code=preset.code,
        only=tuple(preset.only),
        rules=preset.own_rules,
    )
    return parse_in_child(request)


def _rivals(files: Iterable[str], settings: Settings) -> Iterator[str]:
    """Absent paths at which a new header would be found before one that was read.

    Each is cut at its first absent folder, which keeps the list short.
    """
    own_dirs = [os.path.dirname(header) for header in settings.headers]
    folders = settings.search_dirs
    for path in files:
        for index, folder in enumerate(folders):
            if path.startswith(folder + "/"):
                parts = path[len(folder) + 1 :].split("/")
                for earlier in {*own_dirs, *folders[:index]} - {folder}:
                    steps = (os.path.join(earlier, *parts[:n]) for n in range(len(parts) + 1))
                    if absent := next((each for each in steps if not os.path.exists(each)), None):
                        yield absent

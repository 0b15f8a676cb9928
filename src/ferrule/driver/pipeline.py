"""Runs the stages, from a preset to a module with its stub and report."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from ..model import Api
from ..parse import ParseRequest
from ..preset import Preset
from ..rules import Array, Convert, Rule
from .cache import Build
from .linux import check_executable, check_platform
from .linux.symbols import exported_symbols
from .parser_process import parse_in_child
from .progress import Progress
from .toolchain.settings import Settings, resolve


@dataclass(frozen=True)
class Outcome:
    settings: Settings
    inputs: set[str]
    """Every file that shaped the module, by being there or by being absent."""


def read_api(preset: Preset) -> Api:
    """What the headers of a preset from `make_preset` declare. Compiles nothing."""
    return _parse(preset, resolve(preset))


def generate(
    preset: Preset, built: Build, parents: Sequence[Build], *, portable: bool = False
) -> Outcome:
    """Make the files of `built`. A `portable` module holds no path of this machine."""
    check_platform()
    check_executable(built.folder, "TMPDIR" if portable else "FERRULE_CACHE_DIR")
    with Progress(built.name) as progress:
        progress.stage("parsing")
        settings = resolve(preset)
        with ThreadPoolExecutor(1) as background:
            # The later stages take a while to import, and the parser has a process of its own.
            background.submit(import_module, ".rounds", __package__)
            api = _parse(preset, settings)
        from .rounds import compile_module

        used = compile_module(preset, settings, api, built, parents, progress, portable)
    inputs = {path for path in used if not path.startswith(built.folder + "/")}
    return Outcome(settings, {*inputs, *settings.consulted, *settings.named_files})


def _parse(preset: Preset, settings: Settings) -> Api:
    request = ParseRequest(
        headers=settings.headers,
        language=settings.language,
        arguments=tuple(settings.arguments(settings.language)),
        system_dirs=settings.compiler.search_dirs,
        builtin_dir=settings.compiler.builtin_dir,
        predefined=settings.compiler.predefined,
        exported=partial(exported_symbols, settings.own_libraries),
        code=preset.code,
        only=tuple(preset.only),
        rules=(*preset.own_rules, *_inherited_type_rules(preset)),
    )
    return parse_in_child(request)


def _inherited_type_rules(preset: Preset) -> Iterator[Rule]:
    """These also name the instances of templates that only an heir uses."""
    for parent in preset.parents:
        yield from (each for each in parent.own_rules if isinstance(each, Convert | Array))
        yield from _inherited_type_rules(parent)

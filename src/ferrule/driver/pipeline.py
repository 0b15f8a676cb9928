"""Runs the stages, from a preset to a module with its stub and report."""

import gc
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Event
from time import time_ns

from ..errors import BuildError
from ..model import Api
from ..parse import ParseRequest
from ..preset import Preset
from ..rules import Array, Convert, Rule
from .cache import Build
from .linux import check_executable, check_platform
from .linux.symbols import exported_symbols
from .parser_process import parse_in_child
from .process import job_count
from .progress import Progress
from .toolchain.settings import Settings, resolve

_SELDOM = 200_000
_SMALL_SECONDS = 0.4
_SMALL_BYTES = 12_000
_OWN_INCLUDE = re.compile(rb'#\s*include\s*(?:"|<\w*[./])')


@dataclass(frozen=True)
class Job:
    """One run of the stages. See `generate`."""

    preset: Preset
    settings: Settings
    request: ParseRequest
    built: Build
    parents: Sequence[Build]
    progress: Progress
    complete: bool
    portable: bool
    started: int
    """Before any header was read, as `time_ns` gives it."""


@dataclass(frozen=True)
class Outcome:
    settings: Settings
    inputs: set[str]
    """Every file that shaped the module, by being there or by being absent."""


def read_api(preset: Preset) -> Api:
    """What the headers of a preset from `make_preset` declare. Compiles nothing."""
    return parse_in_child(_request(preset, resolve(preset)))


def generate(
    preset: Preset,
    built: Build,
    parents: Sequence[Build],
    *,
    complete: bool = True,
    portable: bool = False,
) -> Outcome:
    """Make the files of `built`.

    Unless it must be `complete`, a large C++ module leaves its wrappers until they are used.
    A `portable` one holds no path of this machine, and never compiles anything more.
    """
    started = time_ns()
    check_platform()
    check_executable(built.folder, "TMPDIR" if portable else "FERRULE_CACHE_DIR")
    with Progress(built.name) as progress, _collecting_seldom():
        progress.stage("parsing")
        settings = resolve(preset)
        _check_standard(settings)
        request, is_whole = _request(preset, settings), Event()
        with ThreadPoolExecutor(1) as background:
            # The parser has a process of its own, and leaves this one and a core idle.
            background.submit(import_module, ".producing", __package__)
            if settings.language == "c++" and not complete and job_count() > 1:
                background.submit(_precompile_early, request, settings, built, is_whole)
            try:
                api = parse_in_child(request)
                from .producing import produce

                job = Job(
                    preset, settings, request, built, parents, progress, complete, portable, started
                )
                used = produce(job, api, is_whole.set)
            finally:
                is_whole.set()
    inputs = {path for path in used if not path.startswith(built.folder + "/")}
    return Outcome(settings, {*inputs, *settings.consulted, *settings.named_files})


def _check_standard(settings: Settings) -> None:
    """The headers that generated code includes need it. The parser alone does not."""
    if settings.language == "c++" and settings.compiler.cpp_year < 2017:
        hint = 'Pass std="c++17". Headers for an earlier standard usually compile with it.'
        raise BuildError(f"Ferrule needs C++17 or later, and this is {settings.std}", hint=hint)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Nearly all that planning makes is kept, so searching it for cycles is waste."""
    usual = gc.get_threshold()[0]
    is_raised = 0 < usual < _SELDOM  # or else the program, or another build, has chosen
    if is_raised:
        gc.set_threshold(_SELDOM)
    try:
        yield
    finally:
        if is_raised and gc.get_threshold()[0] == _SELDOM:
            gc.set_threshold(usual)


def _precompile_early(
    request: ParseRequest, settings: Settings, built: Build, is_whole: Event
) -> None:
    """Headers that take a while to read are likely to give a module that is compiled in parts."""
    from ..emit import precompiled_header
    from .toolchain.precompiled import precompile

    texts = [request.code.encode(), *(Path(path).read_bytes() for path in request.headers)]
    may_be_large = sum(map(len, texts)) > _SMALL_BYTES or any(map(_OWN_INCLUDE.search, texts))
    if may_be_large and not is_whole.wait(_SMALL_SECONDS):
        precompile(settings, precompiled_header(request.prelude()), built, unwanted=is_whole)


def _request(preset: Preset, settings: Settings) -> ParseRequest:
    return ParseRequest(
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


def _inherited_type_rules(preset: Preset) -> Iterator[Rule]:
    """These also name the instances of templates that only an heir uses."""
    for parent in preset.parents:
        yield from (each for each in parent.own_rules if isinstance(each, Convert | Array))
        yield from _inherited_type_rules(parent)

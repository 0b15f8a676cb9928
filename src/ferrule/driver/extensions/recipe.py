"""What a build leaves behind so that its module can be extended, by any later process."""

import os
import pickle
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import dataclass, replace
from pathlib import Path

from ...parse import ParseRequest
from ...plan import Failure, Plan, batches, supplying
from ...plan.bindings import Heritage
from ..cache.contents import changed_since
from ..linux import elf
from ..linux.symbols import exported_symbols
from ..rounds import Settled
from ..toolchain.compiling import Compilation
from ..toolchain.settings import Settings
from .mirror import Copies


@dataclass(frozen=True, kw_only=True)
class Recipe:
    settings: Settings
    request: ParseRequest
    heritage: Heritage
    prelude: str
    headers: Mapping[str, str | None]
    """What each file that shaped the code held, or `None` for one that had to be absent."""
    copies: Copies
    saved_meanwhile: str | None
    """A header that changed during the build, so that nobody knows what the compiler read."""
    declared: Collection[str]
    """As in the `Api`."""
    broken: Mapping[str, str]
    """As in `Settled`."""
    indirect: Collection[str]
    """As in `Settled`."""
    archived: Set[str]
    """The symbols of its static libraries."""
    libraries: Mapping[str, tuple[str | None, Set[str]]]
    """What each shared library but the system's held, and its symbols."""

    @classmethod
    def of(
        cls,
        compilation: Compilation,
        request: ParseRequest,
        settled: Settled,
        headers: Collection[str],
        started: int,
    ) -> "Recipe":
        settings, plan = compilation.settings, settled.plan
        paths = sorted({*headers, *compilation.inputs} - {*settings.sources})
        # The module has what the sources and the static libraries define, and lends it.
        shared = tuple(each for each in settings.libraries if each.is_shared)
        parts = [part for each in settings.libraries for part in each.parts()]
        copies = Copies.of(paths, settings)
        content_of = compilation.objects.content_of
        contents = {path: content_of(path) for path in paths}
        suspects = paths if changed_since(paths, started) else ()
        return cls(
            settings=replace(settings, sources=(), libraries=shared),
            request=request,
            heritage=plan.heritage,
            prelude=plan.api.prelude,
            headers=contents,
            copies=copies,
            saved_meanwhile=next((p for p in suspects if changed_since([p], started)), None),
            declared=plan.api.declared,
            broken={name: cause for name, cause in settled.broken.items() if name != cause},
            indirect=settled.indirect,
            archived=exported_symbols([each for each in parts if not each.is_shared]),
            libraries={
                each.path: (content_of(each.path), exported_symbols([each]))
                for each in shared
                if os.path.realpath(os.path.dirname(each.path)) not in settings.system_library_dirs
                and os.path.getsize(each.path) <= elf.HUGE_BYTES
            },
        )


@dataclass(frozen=True)
class Deferred:
    """The wrappers that a module, or an extension, was built without."""

    plan: Callable[..., Plan]
    """Takes `failures`, and plans the whole of it."""
    failures: Mapping[str, Failure]
    wrappers: Plan
    """The part of that plan which was left out, so that only a failure needs it made again."""
    batches: list[dict[str, int]]

    @classmethod
    def of(cls, plan: Callable[..., Plan], settled: Settled) -> "Deferred":
        whole = settled.plan.whole or settled.plan
        found = batches(whole)
        everything = {symbol: position for each in found for symbol, position in each.items()}
        return cls(plan, settled.failures, supplying(whole, everything), found)


def save(value: Recipe | Deferred, path: str) -> None:
    Path(path).write_bytes(pickle.dumps(value))

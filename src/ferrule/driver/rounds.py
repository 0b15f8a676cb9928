"""Plans, emits, compiles and links, until all that is left of the plan works."""

import json
import pickle
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from .. import emit
from ..errors import BuildError
from ..model import Api
from ..plan import Failure, make_plan
from ..preset import Preset
from .cache import Build
from .linux.linking import link_module
from .linux.statics import find_duplicates
from .process import job_count, log
from .progress import Progress
from .ship.portable import path_hiding_flags, without_folders
from .toolchain.compiling import Compilation
from .toolchain.settings import Settings

_SHARD_SIZES = {"c": (200, 2500), "c++": (150, 1000)}
"""In declarations: the fewest that repay reading the headers again, and the most that keep a
compiler well under 1 GB."""


def compile_module(
    preset: Preset,
    settings: Settings,
    api: Api,
    built: Build,
    parents: Sequence[Build],
    progress: Progress,
    portable: bool,
) -> set[str]:
    """Write the files of `built`, and give those that shaped it, as a `Manifest` lists them."""
    flags = path_hiding_flags(settings, api, built) if portable else []
    compilation = Compilation(settings, built, progress, level=_level(api), extra_flags=flags)
    inputs = {*api.files, *compilation.rivals.of(api.files)}
    api = without_folders(api) if portable else api
    heritages = [pickle.loads(Path(parent.plan_file).read_bytes()) for parent in parents]
    failures: dict[str, Failure] = {}
    absent: set[str] = set()
    division = _Division(api)
    while True:
        progress.stage("planning")
        plan = make_plan(
            api,
            name=built.name,
            rules=preset.own_rules,
            only=preset.only,
            strict=preset.strict,
            parents=heritages,
            failures=failures,
        )
        while True:
            sources = emit.sources(plan, division.count, division.together)
            if (new := compilation.compile(sources)) or not division.revise(compilation):
                break
        if not new:
            progress.stage("linking")
            fragments = [span for source in sources for span in source.fragments]
            linked = link_module(compilation, fragments, built, parents, portable=portable)
            absent.update(linked.absent)
            inputs.update(linked.inputs)
            if not (new := linked.failures):
                break
        for name, failure in new.items():
            log.info("leaving out %s: %s", name, failure.reason)
        if new.keys() <= failures.keys():
            name, failure = new.popitem()
            hint = "Leave out the declaration that it comes from with a Skip rule."
            raise BuildError(f"the module cannot do without {name}: {failure.reason}", hint=hint)
        failures |= new

    Path(built.stub_file).write_text(emit.stub(plan), encoding="utf-8", errors="backslashreplace")
    Path(built.report_file).write_text(json.dumps(emit.report(plan, absent)))
    Path(built.plan_file).write_bytes(pickle.dumps(plan.heritage))
    # The generated sources stay, for a debugger and for the curious.
    for leftover in compilation.folder.iterdir():
        if leftover.name not in {source.name for source in sources}:
            leftover.unlink()
    return inputs | compilation.inputs


def _level(api: Api) -> str:
    """A fragment only moves values, which -Og does as well as -O2 in half the time.

    Code that the headers define gains from more, unless it is thousands of small accessors.
    """
    bodies = sum(function.definition != "none" for function in api.functions)
    return "-O2" if api.language == "c++" or 0 < bodies <= 500 else "-O1" if bodies else "-Og"


class _Division:
    """How the fragments are divided among code files. No program may be able to tell."""

    def __init__(self, api: Api) -> None:
        # A class has special members and casts besides its methods.
        size = len(api.functions) + sum(3 + len(each.methods) for each in api.records.values())
        fewest, most = _SHARD_SIZES[api.language]
        self._needed = max(1, ceil(size / most))
        self.count = max(self._needed, min(job_count(), size // fewest))
        self.together: set[str] = set()
        """The fragments that share a header's `static` variables, and so the first file."""

    def revise(self, compilation: Compilation) -> bool:
        """Whether the object files show that this division will not do."""
        if len(compilation.code_files) < 2:
            return False
        found = find_duplicates(compilation.code_files)
        before = self.count, len(self.together)
        self.count = 1 if found.clash else self._needed if found.start_up else self.count
        self.together |= found.sharing
        if changed := before != (self.count, len(self.together)):
            log.info("the headers define what must exist once: dividing the code anew")
        return changed

"""Turns what the headers declare into a module, with the files that go beside it."""

import json
import pickle
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from .. import emit
from ..model import Api
from ..plan import Failure, Plan, deferring, make_plan
from .extensions.lending import Lender
from .extensions.recipe import Deferred, Recipe, save
from .pipeline import Job
from .process import log
from .rounds import Settled, compile_module
from .ship.portable import path_hiding_flags, without_folders
from .toolchain.compiling import Compilation
from .toolchain.precompiled import PrecompileError

FEWEST_DEFERRED = 400
"""Fewer wrappers than this take little longer to compile than a precompiled header does."""


def produce(job: Job, api: Api, when_whole: Callable[[], None]) -> set[str]:
    """Write the files of the build, and give those that shaped it, as a `Manifest` lists them.

    Calls `when_whole` as soon as it is clear that no wrapper is deferred.
    """
    preset, settings, built, parents = job.preset, job.settings, job.built, job.parents
    portable, progress = job.portable, job.progress
    flags = path_hiding_flags(settings, api, built) if portable else []
    compilation = Compilation(settings, built, progress, level=_level(api), extra_flags=flags)
    headers = {*api.files, *compilation.rivals.of(api.files)}
    whole = partial(
        make_plan,
        without_folders(api) if portable else api,
        name=built.name,
        rules=preset.own_rules,
        only=preset.only,
        strict=preset.strict,
        parents=[pickle.loads(Path(parent.plan_file).read_bytes()) for parent in parents],
    )
    # Each extension would get its own copy of what it took from a static library.
    is_shared = all(part.is_shared for each in settings.libraries for part in each.parts())

    def planner(failures: Mapping[str, Failure]) -> Plan:
        plan = whole(failures=failures)
        if is_shared and not job.complete and len(plan.wrappers) >= FEWEST_DEFERRED:
            return deferring(plan)
        when_whole()
        return plan

    def describe(settled: Settled) -> None:
        stub = emit.stub(settled.plan)
        Path(built.stub_file).write_text(stub, encoding="utf-8", errors="backslashreplace")
        Path(built.plan_file).write_bytes(pickle.dumps(settled.plan.heritage))
        if settled.plan.is_complete:
            Path(built.deferred_file).unlink(missing_ok=True)
        else:
            save(Deferred.of(whole, settled), built.deferred_file)

    def produce_whole() -> set[str]:
        log.info("some wrappers could not be compiled later: compiling them all now")
        shutil.rmtree(compilation.folder)
        return produce(replace(job, complete=True), api, when_whole)

    lender = Lender(compilation, built, parents, portable=portable)
    try:
        settled = compile_module(
            planner,
            compilation,
            built,
            parents,
            portable=portable,
            share=lender,
            meanwhile=describe,
        )
    except PrecompileError:
        return produce_whole()
    plan = settled.plan
    Path(built.report_file).write_text(json.dumps(emit.report(plan, settled.absent)))
    if not portable and (plan.has_templates or not plan.is_complete):
        recipe = Recipe.of(compilation, job.request, settled, headers, job.started)
        if not plan.is_complete and (lender.must_be_complete or recipe.saved_meanwhile):
            return produce_whole()
        save(recipe, built.recipe_file)
    return headers | settled.inputs


def _level(api: Api) -> str:
    """A fragment only moves values, which -Og does as well as -O2 in half the time.

    Code that the headers define gains from more, unless it is thousands of small accessors.
    """
    bodies = sum(function.definition != "none" for function in api.functions)
    return "-O2" if api.language == "c++" or 0 < bodies <= 500 else "-O1" if bodies else "-Og"

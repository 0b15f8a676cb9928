"""Plans, emits, compiles and links, until all that is left of the plan works."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import TypeAlias

from .. import emit
from ..errors import BuildError
from ..plan import Failure, Plan
from ..plan.code.checks import Check
from .cache import Build
from .linux.linking import link_module
from .linux.statics import find_duplicates
from .process import job_count, log
from .toolchain.compiling import Compilation

Planner: TypeAlias = Callable[[Mapping[str, Failure]], Plan]
"""Makes the plan that does without these fragments."""
Sharer: TypeAlias = Callable[[Plan, Sequence[emit.Source]], dict[str, Failure]]
"""Readies the object files to share their variables, and gives the fragments that cannot."""

_SHARD_SIZES = {"c": (200, 2500), "c++": (150, 2000)}
"""In declarations: the fewest that repay reading the headers again, and the most that keep a
compiler well under 1 GB."""


@dataclass
class Settled:
    plan: Plan
    failures: dict[str, Failure] = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)
    """The symbols that no library defines."""
    inputs: set[str] = field(default_factory=set)
    """The files that shaped the module, as a `Manifest` lists them."""
    broken: dict[str, str] = field(default_factory=dict)
    """The module's symbols that lead to an absent one, each with that."""
    indirect: Collection[str] = ()
    """As in `Linked`."""


def compile_module(
    planner: Planner,
    compilation: Compilation,
    built: Build,
    parents: Sequence[Build],
    *,
    portable: bool = False,
    share: Sharer = lambda plan, sources: {},
    meanwhile: Callable[[Settled], None] = lambda settled: None,
) -> Settled:
    """Write the module file of `built`.

    `meanwhile` has the core that the tables leave idle. Its last call is with the final plan.
    """
    progress = compilation.progress
    progress.stage("planning")
    settled = Settled(planner({}))
    failures, absent, inputs = settled.failures, settled.absent, settled.inputs
    division = _Division(settled.plan)
    while True:
        plan = settled.plan
        while True:
            sources = emit.sources(plan, division.count, division.together)
            new = compilation.compile(sources, lambda: meanwhile(settled))
            if new or not division.revise(compilation):
                break
        if not (new := new or share(plan, sources)):
            progress.stage("linking")
            fragments = [span for source in sources for span in source.fragments]
            linked = link_module(compilation, fragments, built, parents, portable=portable)
            absent.update(linked.absent)
            inputs.update(linked.inputs)
            settled.broken, settled.indirect = linked.broken, linked.indirect
            if not (new := linked.failures):
                break
        for name, failure in new.items():
            log.info("leaving out %s: %s", name, failure.reason)
        if new.keys() <= failures.keys():
            name, failure = new.popitem()
            hint = "Leave out the declaration that it comes from with a Skip rule."
            raise BuildError(f"the module cannot do without {name}: {failure.reason}", hint=hint)
        failures |= new
        progress.stage("planning")
        settled.plan = planner(failures)

    # The generated sources stay, for a debugger and for the curious.
    for leftover in compilation.folder.iterdir():
        if leftover.name not in {source.name for source in sources}:
            leftover.unlink()
    inputs |= compilation.inputs
    return settled


class _Division:
    """How the fragments are divided among code files. No program may be able to tell."""

    def __init__(self, plan: Plan) -> None:
        api = plan.api
        # A class has special members and casts besides its methods. A template's cost double.
        size = len(api.functions) + sum(
            3 + len(each.methods) * (2 if each.template_arguments else 1)
            for each in api.records.values()
        )
        if not plan.is_complete:
            size = sum(not isinstance(each, Check) for each in plan.fragments)
        fewest, most = _SHARD_SIZES[api.language]
        self._needed = max(1, ceil(size / most))
        self.count = 1 if plan.is_extension else max(self._needed, min(job_count(), size // fewest))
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

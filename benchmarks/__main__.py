"""Measures Ferrule against its rivals and its targets.

With no group named, runs them all and rewrites the figures in docs/performance.md.
"""

import argparse
import sys
from functools import partial

import psutil

from . import (
    arrays,
    builds,
    calls,
    chart,
    checking,
    first_results,
    memory,
    models,
    page,
    starts,
    threads,
    vectors,
)
from .operations import OPERATIONS
from .results import Results
from .workspace import HERE, prepare_environment

GROUPS = {
    "calls": calls.measure,
    "arrays": arrays.measure,
    "memory": memory.measure,
    "threads": threads.measure,
    "vectors": vectors.measure,
    "checking": checking.measure,
    "builds": builds.measure,
    "first": first_results.measure,
    "starts": starts.measure,
    "models": models.measure,
}
DOCS = HERE.parent / "docs"
BUSY_PERCENT = 40
BUSY_NOTE = (
    "Other programs were using the processor when this run began, so its times are inflated."
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument(
        "--match", metavar="TEXT", default="", help="time only the calls with TEXT in their name"
    )
    parser.add_argument(
        "--build-rounds",
        metavar="N",
        type=int,
        default=builds.ROUNDS,
        help="how often to repeat each cold build (default: %(default)s)",
    )
    parser.add_argument(
        "--update", action="store_true", help="put the chosen groups' rows in the table of targets"
    )
    parser.add_argument(
        "--baseline",
        metavar="SRC",
        help="compare complete builds with version 0.1.0 in this folder",
    )
    options = parser.parse_args()
    operations = [each for each in OPERATIONS if options.match.lower() in each.name.lower()]
    if unknown := [name for name in options.groups if name not in GROUPS]:
        parser.error(f"no group is called {unknown[0]!r}; choose from {', '.join(GROUPS)}")
    if not operations:
        parser.error(f"no call has {options.match!r} in its name")
    if options.build_rounds < 1:
        parser.error("--build-rounds must be at least 1")
    chosen = options.groups or (["calls"] if options.match else [])
    groups = GROUPS | {
        "calls": partial(calls.measure, operations),
        "builds": partial(builds.measure, options.build_rounds),
        "first": partial(first_results.measure, options.build_rounds, options.baseline),
    }

    prepare_environment()
    results = Results()
    if psutil.cpu_percent(interval=1) > BUSY_PERCENT:
        print(BUSY_NOTE, file=sys.stderr)
        results.notes.append(BUSY_NOTE)
    try:
        for name in dict.fromkeys(chosen or groups):
            print(f"Measuring {name}...", file=sys.stderr)
            results.extend(groups[name]())
    finally:  # What took minutes to measure is still shown when a later group fails.
        if results.rows or results.notes:
            print(*filter(None, [page.every_tool(results), page.targets(results)]), sep="\n\n")
    if not chosen:
        publish(results)
    elif options.update:
        manual = DOCS / "performance.md"
        page.rewrite(manual, targets=page.merged_targets(manual, results))


def publish(results: Results) -> None:
    manual = DOCS / "performance.md"
    sections = {"targets": page.targets(results), "tools": page.every_tool(results)}
    page.rewrite(manual, hardware=page.hardware(), **sections)
    chart.draw(results.seconds, manual.with_suffix(".svg"))
    print(f"Wrote {manual} and its chart.", file=sys.stderr)


if __name__ == "__main__":
    main()

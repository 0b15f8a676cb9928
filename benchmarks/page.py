"""Results as Markdown, for the terminal and for the manual."""

import os
import platform
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import psutil

from .results import Results, Row, format_seconds
from .tools import TOOLS, compiler_version
from .workspace import run


def targets(results: Results) -> str:
    return _targets([_cells(row) for row in results.rows], results.notes)


def merged_targets(page: Path, results: Results) -> str:
    """The page's table, with these rows in place of those that measured the same things."""
    section = page.read_text(encoding="utf-8").split("<!-- targets -->")[1].split("<!--")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    old = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]
    names = {row.name for row in results.rows}
    place = next((index for index, cells in enumerate(old) if cells[0] in names), len(old))
    rows = [cells for cells in old if cells[0] not in names]
    rows[place:place] = map(_cells, results.rows)
    return _targets(rows, results.notes)


def _targets(rows: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    head = ["Measure", "Ferrule", "Compared with", "Result", "Spread", "Target", "State"]
    verdicts = [cells[-1] for cells in rows if cells[-1]]
    summary = f"{verdicts.count('met')} of {len(verdicts)} targets are met."
    return "\n\n".join([summary, _table(head, rows), *notes])


def every_tool(results: Results) -> str:
    rows = [
        [name, *(show(found[tool]) if tool in found else "" for tool in TOOLS)]
        for figures, show in ((results.seconds, format_seconds), (results.sizes, "{} B".format))
        for name, found in figures.items()
    ]
    return _table(["Operation", *TOOLS], rows) if rows else ""


def hardware() -> str:
    processor = re.search(r"^Model name:\s*(.*)", run("lscpu", LC_ALL="C"), re.MULTILINE)
    packages = ("nanobind", "pybind11", "Cython", "cffi", "NumPy")
    return (
        f"Measured on {processor[1] if processor else 'an unnamed processor'} "
        f"({platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB) with Linux, "
        f"Python {platform.python_version()} and `{compiler_version()}`,\n"
        f"against {', '.join(f'{name} {version(name)}' for name in packages)}."
    )


def rewrite(page: Path, **sections: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- /name -->`."""
    text = page.read_text(encoding="utf-8")
    for name, section in sections.items():
        before, start, rest = text.partition(f"<!-- {name} -->")
        _, end, after = rest.partition(f"<!-- /{name} -->")
        if not end:
            raise ValueError(f"{page} lacks the markers <!-- {name} --> and <!-- /{name} -->")
        text = f"{before}{start}\n{section}\n{end}{after}"
    page.write_text(text, encoding="utf-8")


def _cells(row: Row) -> list[str]:
    target = ""
    if row.at_most is not None:
        target = f"≤ {row.at_most:g}{row.unit}"
    elif row.at_least is not None:
        target = f"≥ {row.at_least:g}x"
    return [
        row.name,
        row.ours,
        ", ".join(filter(None, (row.against, row.theirs))),
        f"{_figure(row)}{row.unit}",
        "" if row.spread is None else f"{row.spread:.2f}",
        target,
        {True: "met", False: "**missed**", None: ""}[row.met],
    ]


def _figure(row: Row) -> str:
    if isinstance(row.value, int):
        return str(row.value)
    # A narrow miss must not round to its target.
    narrow = row.met is False and round(row.value, 2) in (row.at_most, row.at_least)
    return f"{row.value:.{3 if narrow else 2}f}"


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(head, *rows, strict=True)]
    lines = [head, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)

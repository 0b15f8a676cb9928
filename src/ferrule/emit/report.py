"""What was bound, what was skipped and why, and where an owner or a check is missing."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

from ..plan import Plan
from ..plan.bindings import Outcome
from .text import printable

Report: TypeAlias = dict[str, Any]


def report(plan: Plan, absent: Collection[str]) -> Report:
    """`absent` are the symbols that no library defines. The result is ready for JSON."""
    bound = [outcome for outcome in plan.outcomes if outcome.reason is None]
    passed_over = (each for signature in plan.signatures for each in signature.passed_over)
    return {
        "module": plan.name,
        "bound": [_row(outcome) for outcome in bound],
        "skipped": [
            _row(outcome) | {"reason": outcome.reason}
            for outcome in plan.outcomes
            if outcome.reason
        ],
        "absent": list(dict.fromkeys(each.name for each in bound if each.library_symbol in absent)),
        "unowned": list(dict.fromkeys(each.name for each in bound if each.unowned)),
        "passed_over": [*map(asdict, dict.fromkeys(passed_over))],
    }


def report_text(report: Report) -> str:
    bound, skipped = (Counter(row["kind"] for row in report[part]) for part in ("bound", "skipped"))
    counts = [(kind, str(bound[kind]), str(skipped[kind])) for kind in sorted(bound | skipped)]
    sections = [f"Module {report['module']}", _table(("Kind", "Bound", "Skipped"), counts)]
    if report["skipped"]:
        rows = [(row["name"], _place(row), row["reason"]) for row in report["skipped"]]
        sections.append(_table(("Skipped", "Declared at", "Reason"), rows))
    places = {row["name"]: _place(row) for row in report["bound"]}
    for part, heading, advice in (
        ("absent", "Not in the libraries", "Using one raises MissingSymbolError."),
        ("unowned", "Result has no known owner", "A Handle or Borrows rule states the owner."),
    ):
        if report[part]:
            rows = [(name, places[name], "") for name in report[part]]
            sections.append(f"{_table((heading, 'Declared at', ''), rows)}\n{advice}")
    if rows := [(row["name"], row["rule"], row["reason"]) for row in report.get("passed_over", ())]:
        sections.append(_table(("Not checked", "Passed over by", "Reason"), rows))
    return "\n\n".join(sections) + "\n"


def _row(outcome: Outcome) -> Report:
    place = outcome.location
    return {"name": outcome.name, "kind": outcome.kind, "file": place.file, "line": place.line}


def _place(row: Report) -> str:
    return f"{os.path.basename(row['file'])}:{row['line']}"


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """One long name does not widen its whole column."""
    cells = [[" ".join(printable(cell).split()) for cell in row] for row in (heading, *rows)]
    widths = [min(48, max(map(len, column))) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)

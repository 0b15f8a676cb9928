"""What `ferrule check` reports, as text and as JSON."""

import json
import linecache
import os
import textwrap
from dataclasses import dataclass, field
from typing import Literal

from ..emit.text import printable

Kind = Literal["leak", "use-after-free", "not-kept", "overrun", "null"]
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Remedy:
    """A rule to paste."""

    rule: str
    arguments: dict[str, str]
    """By the names of the rule's fields."""
    is_certain: bool = True
    """What was seen leaves no other choice. Otherwise an argument may be `...`, to fill in."""

    def __str__(self) -> str:
        words = (
            f"{name}=" * (name in ("create", "destroy", "by"))
            + (value if value == "..." else json.dumps(value))
            for name, value in self.arguments.items()
        )
        return f"{self.rule}({', '.join(words)})"


@dataclass
class Finding:
    kind: Kind
    file: str
    line: int
    function: str
    message: str
    remedies: list[Remedy]
    advice: str = ""
    count: int = 1
    is_fatal: bool = False


@dataclass
class Report:
    program_status: int
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        return 1 if self.findings else self.program_status

    def as_text(self) -> str:
        lines = [line for finding in self.findings for line in _finding_lines(finding)]
        lines += (f"ferrule check: {note}" for note in self.notes)
        count = len(self.findings)
        lines.append(f"ferrule check: {count or 'no'} finding{'s' * (count != 1)}")
        return "".join(f"{printable(line)}\n" for line in lines)

    def as_json(self) -> str:
        whole = {
            "version": FORMAT_VERSION,
            "status": self.status,
            "program_status": self.program_status,
            "findings": list(map(_finding_json, self.findings)),
            "notes": self.notes,
        }
        return json.dumps(whole, indent=2) + "\n"


def place(file: str, line: int) -> str:
    inside = os.path.join(os.getcwd(), "")
    return f"{file.removeprefix(inside)}:{line}" if file else "outside Python"


def _finding_lines(finding: Finding) -> list[str]:
    remarks = [f"{finding.count} times"] * (finding.count > 1)
    remarks += ["it ended the process"] * finding.is_fatal
    head = f"{place(finding.file, finding.line)}: {finding.kind}"
    head += f" in {finding.function}" * bool(finding.function)
    lines = ["", head + f" ({'; '.join(remarks)})" * bool(remarks)]
    if source := linecache.getline(finding.file, finding.line).strip():
        lines.append(f"    {source}")
    lines += _paragraph(f"{finding.message} {finding.advice}")
    for remedy in finding.remedies:
        lines.append(f"  {'Add' if remedy.is_certain else 'Perhaps'}: {remedy}")
    return lines


def _paragraph(text: str) -> list[str]:
    return textwrap.wrap(
        text,
        100,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _finding_json(finding: Finding) -> dict[str, object]:
    return {
        "kind": finding.kind,
        "file": finding.file,
        "line": finding.line,
        "function": finding.function,
        "message": f"{finding.message} {finding.advice}".strip(),
        "count": finding.count,
        "fatal": finding.is_fatal,
        "rules": [
            {"text": str(r), "rule": r.rule, "arguments": r.arguments, "certain": r.is_certain}
            for r in finding.remedies
        ],
    }

"""Text about a library for people: its report, and a drafted preset file."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..draft import draft_rules
from ..draft.evidence import read_findings
from ..draft.preset_file import preset_file
from ..emit import report_text
from ..preset import Preset
from .cache import Build
from .pipeline import read_api


def describe(built: Build, *, as_json: bool) -> str:
    """The build's report, as tables or as JSON."""
    report = json.loads(Path(built.report_file).read_bytes())
    return json.dumps(report, indent=2) + "\n" if as_json else report_text(report)


def draft_preset(
    preset: Preset, fields: Mapping[str, object], findings: Sequence[str] = ()
) -> tuple[str, int, int]:
    """A preset file with these `fields`, and how many of its rules are in force and doubtful."""
    evidence = [each for path in findings for each in read_findings(path)]
    suggestions = draft_rules(read_api(preset), evidence)
    active = {rule for each in suggestions if each.confident for rule in each.rules}
    doubtful = {rule for each in suggestions for rule in each.rules} - active
    return preset_file(fields, suggestions), len(active), len(doubtful)

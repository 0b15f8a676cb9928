"""A plan as text: C or C++, the stub and the report. Nothing here makes a decision."""

from .report import report, report_text
from .source import FragmentSpan, Source, sources
from .stub import stub

__all__ = ["FragmentSpan", "Source", "report", "report_text", "sources", "stub"]

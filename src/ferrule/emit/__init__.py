"""A plan as text: C or C++, the stub and the report. Nothing here makes a decision."""

from .c.source import FragmentSpan, Source, precompiled_header, sources
from .python.stub import stub
from .report import report, report_text

__all__ = [
    "FragmentSpan",
    "Source",
    "precompiled_header",
    "report",
    "report_text",
    "sources",
    "stub",
]

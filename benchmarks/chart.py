"""The manual's chart: one small panel for each operation, with a bar for each tool."""

import math
from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .results import format_seconds
from .tools import FERRULE, FLOOR, TOOLS

COLUMNS = 4
COLOURS = {FERRULE: "#1565c0", FLOOR: "#dde1e5"}
RIVAL_COLOUR = "#9aa3ab"
REACH = 4
"""Bars stop at this multiple of Ferrule's, or the close rivals would all look alike."""
STYLE = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "ferrule"}


def draw(seconds: Mapping[str, Mapping[str, float]], path: Path) -> None:
    rows = math.ceil(len(seconds) / COLUMNS)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(11.5, 0.7 + 1.7 * rows), layout="constrained")
        figure.suptitle("Time for one operation (shorter is better)", size=13, weight="bold")
        figure.supxlabel(
            f"Each panel has its own scale, and a pointed bar is cut at {REACH} times Ferrule's. "
            "The floor is a hand-written extension that checks nothing.",
            size=9,
        )
        grid = figure.add_gridspec(rows, COLUMNS, hspace=0.08)
        for index, (name, times) in enumerate(seconds.items()):
            _panel(figure.add_subplot(grid[index]), name.replace("`", ""), times)
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _panel(axes: Axes, title: str, times: Mapping[str, float]) -> None:
    present = [tool for tool in TOOLS if tool in times]
    for place, tool in enumerate(present):
        ratio = times[tool] / times[FERRULE]
        end = min(ratio, REACH)
        tip = end + (0.2 if ratio > REACH else 0)
        top, bottom = place - 0.38, place + 0.38
        colour = COLOURS.get(tool, RIVAL_COLOUR)
        axes.fill([0, end, tip, end, 0], [top, top, place, bottom, bottom], color=colour, lw=0)
        weight = "bold" if tool == FERRULE else "normal"
        axes.text(tip + 0.08, place, format_seconds(times[tool]), va="center", weight=weight)
    axes.set_title(title, loc="left", size=9, weight="bold")
    axes.set(xlim=(0, REACH * 1.4), ylim=(len(TOOLS) - 0.5, -0.5), xticks=[])
    axes.set_yticks(range(len(present)), present)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)

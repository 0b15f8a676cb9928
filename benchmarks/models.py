"""The presets against their libraries' own Python, where those are installed."""

import importlib
import importlib.util
from concurrent.futures import ProcessPoolExecutor

from .results import Results, Row, format_seconds

BENCHMARKS = (
    ("saved_model", "tensorflow", "tensorflow"),
    ("lite_model", "ai_edge_litert", "tflite"),
)
"""The module here, the package that it needs, and the extra that installs that."""


def measure() -> Results:
    results = Results()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for module, package, extra in BENCHMARKS:
            if importlib.util.find_spec(package):
                results.rows += pool.submit(_rows, module).result()
            else:
                results.notes.append(f"The `{extra}` extra is absent, so its rows were not run.")
    return results


def _rows(module: str) -> list[Row]:
    rows = []
    for found in importlib.import_module(f".{module}", __package__).measure():
        name, _, against = found["name"].partition(" against ")
        ours, theirs = (
            format_seconds(found[key]) if key in found else ""
            for key in ("ferrule_seconds", "other_seconds")
        )
        ratio, spread, target = found["ratio"], found["spread"], found["target"]
        rows.append(Row(name, ratio, spread, "x faster", against, ours, theirs, at_least=target))
    return rows

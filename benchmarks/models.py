"""The presets against their libraries' own Python, where those are installed."""

import importlib
import importlib.util
import os
from concurrent.futures import ProcessPoolExecutor

from .results import Results, Row

EXTRAS = {"tensorflow": "tensorflow", "tflite": "ai_edge_litert"}
"""A package that each extra installs."""
NEEDS = {"saved_model": ["tensorflow"], "lite_model": ["tensorflow", "tflite"]}
"""The extras that each benchmark needs. TensorFlow makes the models for both."""


def measure() -> Results:
    results = Results()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for module, extras in NEEDS.items():
            if absent := [each for each in extras if not importlib.util.find_spec(EXTRAS[each])]:
                results.notes.append(f"`{module}.py` needs the `{absent[0]}` extra to run.")
            else:
                results.rows += pool.submit(_rows, module).result()
    return results


def _rows(module: str) -> list[Row]:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    return list(importlib.import_module(f".{module}", __package__).measure())

"""Imports run in the direction that docs/architecture.md gives."""

import ast
import re
from importlib.util import resolve_name

import pytest

from support import ROOT

SOURCE = ROOT / "src"
STAGES = {"model", "rules", "preset", "parse", "plan", "emit", "draft"}
ALLOWED = {
    "model": set(),
    "parse": {"model", "rules"},
    "plan": {"model", "rules"},
    "emit": {"model", "plan"},
    "draft": {"model", "rules", "plan", "emit"},
    "driver": STAGES,
    "check": {"emit", "driver"},
    "cli": {"check", "driver", "preset"},
    "presets": {"rules", "memory"},
}
LAYERS = {*STAGES, *ALLOWED}


def imported_layers(path):
    package = ".".join(path.relative_to(SOURCE).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("ferrule."))


@pytest.mark.parametrize("layer", ALLOWED)
def test_a_layer_imports_only_those_before_it(layer):
    files = list((SOURCE / "ferrule" / layer).rglob("*.py"))
    assert files
    # The top of `presets` is itself public API, which joins them to the driver.
    for path in set(files) - {SOURCE / "ferrule" / "presets" / "__init__.py"}:
        assert set(imported_layers(path)) & LAYERS <= {layer, *ALLOWED[layer]}, path


def test_the_planner_writes_no_c():
    marks = re.compile(r"::ferrule::|::std::|FERRULE_[A-Z]|ferrule_v|static_cast|sizeof|\.as_")
    for path in (SOURCE / "ferrule" / "plan").rglob("*.py"):
        assert not marks.search(path.read_text()), path

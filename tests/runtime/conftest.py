import gc
import runpy
import sys
import textwrap
from pathlib import Path

import pytest

import ferrule
from ferrule import memory
from support import run_python

SAMPLES = Path(__file__).parent / "samples"


def load_sample(name):
    return ferrule.load(runpy.run_path(str(SAMPLES / f"{name}.py"))["preset"])


@pytest.fixture(scope="session")
def library():
    return load_sample("library")


@pytest.fixture(scope="session")
def objects():
    return load_sample("objects")


@pytest.fixture(scope="session")
def copies():
    return load_sample("copies")


@pytest.fixture
def lib(library):
    """The C sample. The test must leave none of its trees behind."""
    before = library.trees_alive()
    yield library
    if library.trees_alive() != before:
        gc.collect()
    assert library.trees_alive() == before


@pytest.fixture
def unraisable(monkeypatch):
    """The exceptions that could not be raised anywhere."""
    seen = []
    monkeypatch.setattr(sys, "unraisablehook", lambda hook: seen.append(hook.exc_value))
    return seen


@pytest.fixture
def owned():
    """A function that gives the (bytes, count) that Ferrule has come to own during the test."""
    gc.collect()
    before = memory.total_bytes(), memory.total_count()
    return lambda: (memory.total_bytes() - before[0], memory.total_count() - before[1])


@pytest.fixture
def run_with_library(library, tmp_path):
    """Runs a script in a new interpreter, with the C sample as `lib`, and gives what it printed."""

    def run(code, **options):
        script = tmp_path / "script.py"
        preset = str(SAMPLES / "library.py")
        script.write_text(
            "import runpy, ferrule\n"
            f"lib = ferrule.load(runpy.run_path({preset!r})['preset'])\n" + textwrap.dedent(code)
        )
        start = "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')"
        result = run_python(start, script, timeout=120, **options)
        assert result.stderr == ""
        return result.stdout

    return run

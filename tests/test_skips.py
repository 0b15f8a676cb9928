"""However a test skips, that is a failure in CI and nowhere else."""

import shutil

import pytest

from support import TESTS, run_python

SKIPPING_TESTS = """
import pytest

@pytest.fixture
def absent():
    pytest.skip("from a fixture")

def test_fixture(absent): pass

def test_call():
    pytest.skip("from a test")

@pytest.mark.skipif(True, reason="from a mark")
def test_mark(): pass

@pytest.mark.parametrize("case", [])
def test_no_cases(case): pass

def test_that_runs(): pass
"""


@pytest.mark.parametrize(
    ("ci", "status", "summary"),
    [("true", 1, "1 failed, 1 passed, 4 errors"), ("", 0, "1 passed, 5 skipped")],
)
def test_a_skip_fails_only_in_ci(tmp_path, ci, status, summary):
    shutil.copy(TESTS / "conftest.py", tmp_path)
    (tmp_path / "test_each.py").write_text(SKIPPING_TESTS)
    (tmp_path / "test_file.py").write_text("import pytest; pytest.importorskip('not_there')")
    code = "import sys, pytest; sys.exit(pytest.main(['--continue-on-collection-errors', '-ra']))"
    result = run_python(code, check=False, cwd=tmp_path, env={"CI": ci})
    assert result.returncode == status and summary in result.stdout, result.stdout
    assert "from a mark" in result.stdout

"""Gives each run a cache of its own, and lets no test skip in CI."""

import os
import shutil
import tempfile

import pytest

pytest.register_assert_rewrite("support")


def pytest_configure(config):
    """The workers of a run, and their child processes, share its cache."""
    if hasattr(config, "workerinput"):
        return
    # FERRULE_TEST_CACHE_DIR keeps the built modules between runs.
    folder = os.environ.get("FERRULE_TEST_CACHE_DIR")
    if not folder:
        folder = tempfile.mkdtemp(prefix="ferrule-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["FERRULE_CACHE_DIR"] = folder


def forbid_skip_in_ci(report):
    """CI installs all that the tests need, so a skip there is a test that has stopped running."""
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        path, line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"{path}:{line}: no test may skip in CI. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return forbid_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return forbid_skip_in_ci((yield))

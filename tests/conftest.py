"""Gives each run a cache of its own, shared by its workers and their child processes."""

import os
import shutil
import tempfile

import pytest

pytest.register_assert_rewrite("support")


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        return
    # FERRULE_TEST_CACHE_DIR keeps the built modules between runs.
    folder = os.environ.get("FERRULE_TEST_CACHE_DIR")
    if not folder:
        folder = tempfile.mkdtemp(prefix="ferrule-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["FERRULE_CACHE_DIR"] = folder

"""ONNX Runtime: a table of function pointers, bound with rules alone."""

import os
from pathlib import Path

import pytest

from support import missing, run_python

PREFIX = Path(os.environ.get("ONNXRUNTIME_PREFIX", "/usr"))
if not any(PREFIX.glob("include/onnxruntime/**/onnxruntime_c_api.h")):
    missing("ONNX Runtime is not installed: see examples/onnx_runtime.py")


@pytest.mark.unsanitized
def test_the_example():
    """conda-forge's build may need a newer libstdc++ than this process has loaded."""
    run_python(
        "import sys, pytest; sys.exit(pytest.main(['-q', '--tb=short', sys.argv[1]]))",
        Path(__file__).with_name("onnxruntime_checks.py"),
        env={"LD_LIBRARY_PATH": str(PREFIX / "lib")},
    )

"""The runtime works with none of its shortcuts, as on a CPython that it has never seen."""

import shutil
import subprocess
import sys

from support import ROOT, run_python

RUN_TESTS = """
    import sys, pytest, ferrule._runtime
    assert ferrule._runtime.__file__.startswith(sys.argv[1])
    sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", *sys.argv[2:]]))
"""


def test_the_public_api_is_enough(tmp_path):
    source = tmp_path / "src"
    shutil.copytree(ROOT / "src/ferrule", source / "ferrule", ignore=shutil.ignore_patterns("*.so"))
    shutil.copy(ROOT / "Makefile", tmp_path)
    options = [f"PYTHON={sys.executable}", "CFLAGS=-DKNOWN_CPYTHON=0 -O0 -Werror"]
    subprocess.run(["make", "--silent", "-C", tmp_path, "runtime", *options], check=True)
    files = [f"tests/runtime/test_{name}.py" for name in ("scope", "shortcuts", "objects")]
    run_python(RUN_TESTS, source, *files, env={"PYTHONPATH": str(source)}, cwd=ROOT)

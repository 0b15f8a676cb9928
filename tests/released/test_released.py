"""What users made with Ferrule 0.1.0 works with this Ferrule.

Never edit the folder `0.1.0`, which stands for files on users' machines:

    project/     a library, and its preset file
    installed/   the wheels that `ferrule wheel preset.py` made of it, less the compiled modules
    generated/   the sources of those modules, with the folder taken out of each #include
    include/     Ferrule's headers, as those sources saw them
    program.py   a program that uses the modules

The modules are kept as source so that they can be compiled for any processor.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import make_library, require_header, require_program, run_python, scratch

RELEASE = Path(__file__).parent / "0.1.0"
PROJECT = RELEASE / "project"
MODULE_FILE = "native.module.abi3.so"
CORE = "ledger_core/libledger_core.so"


@pytest.fixture
def site(tmp_path):
    """A `site-packages` in which the library itself is installed."""
    source = (PROJECT / "core.c").read_text()
    make_library(tmp_path / CORE, source, f"-I{PROJECT}", "-Wl,-soname=libledger_core.so")
    return tmp_path


def compile_module(site, name, parents=(), more=()):
    """Compile and link as 0.1.0 did. With no run path, only the loader can find the libraries."""
    cc, cxx = (shlex.split(os.environ.get(*each)) for each in [("CC", "cc"), ("CXX", "c++")])
    generated, tables = RELEASE / "generated" / name, site / name / "tables.o"
    common = ["-fPIC", "-fsigned-char", f"-I{RELEASE}/include"]
    subprocess.run([*cc, *common, "-c", generated / "tables.c", "-o", tables], check=True)
    (code,) = generated.glob("code0.*")
    command = [*cc] if code.suffix == ".c" else [*cxx, "-std=c++17", f"-I{RELEASE}/include/shim"]
    command += [*common, f"-I{PROJECT}", "-DPAGES=12", "-shared", code, tables, *more]
    command += [f"-Wl,-soname={name}.ferrule-{name}.abi3.so,-Bsymbolic-functions,--no-as-needed"]
    command += [*(site / parent / MODULE_FILE for parent in parents), site / CORE]
    subprocess.run([*command, "-o", site / name / MODULE_FILE], check=True)


def run_program(site, getting_the_modules):
    """In a child, since `load_globally` changes the whole process."""
    code = f"import sys; sys.path[:0] = sys.argv[1:]\n{getting_the_modules}\n"
    code += "import program; program.run(ledger, shapes, tiles)"
    result = run_python(code, site, RELEASE, cwd=PROJECT, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert "Exception ignored" not in result.stderr


def test_wheels_run(site):
    shutil.copytree(RELEASE / "installed", site, dirs_exist_ok=True)
    # After linking, 0.1.0 made absent symbols weak, and gave each hidden one a marker.
    (site / "weak.h").write_text("#pragma weak in_a_later_version\n")
    marker = "-Wl,--defsym=ferrule_has_from_hidden_source=PyInit_ledger"
    compile_module(site, "ledger", more=[PROJECT / "extra.c", "-include", site / "weak.h", marker])
    compile_module(site, "shapes", ["ledger"])
    compile_module(site, "tiles", ["ledger", "shapes"])
    run_program(site, "import tiles, shapes, ledger")


def test_the_stubs_of_wheels_check(tmp_path):
    shutil.copytree(RELEASE / "installed", tmp_path, dirs_exist_ok=True)
    (tmp_path / "usage.py").write_text(
        "from typing import assert_type\n"
        "import ledger, shapes, tiles\n"
        "if book := ledger.ledger_open(b'title'):\n"
        "    assert_type(shapes.geo.bill(book, tiles.Tile()).cents(), int)\n"
        "    ledger.ledger_watch(book, print)\n"
        "assert_type(ledger.total(bytearray(8)), float)\n"
        # With --strict, an ignore that no error needs is itself an error.
        "ledger.ledger_open(1)  # type: ignore[arg-type]\n"
    )
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={scratch('mypy-released')}"]
    command = [sys.executable, "-m", "mypy", *options, "."]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_preset_file_with_every_field_and_rule_builds(site):
    require_program("pkg-config", "pkg-config")
    require_header("zlib.h", "zlib1g-dev")
    run_program(
        site,
        "import ferrule, runpy\n"
        "tiles, presets = ferrule.load('preset.py'), runpy.run_path('preset.py')\n"
        "ledger, shapes = ferrule.load(presets['ledger']), ferrule.load(presets['shapes'])",
    )

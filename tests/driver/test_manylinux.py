"""The way to a `manylinux` wheel that docs/shipping.md gives.

With CC and CXX set to compilers for an older glibc, FERRULE_TEST_MANYLINUX names the tag to reach.
"""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from packaging import tags
from packaging.utils import parse_wheel_filename

import ferrule
from support import require_module, run_python

pytestmark = pytest.mark.unsanitized

PRESET = """
from ferrule import Preset
from ferrule.presets import package_dir
base = Preset(
    name="base",
    headers="base.hpp",
    sources="base.cpp",
    libraries=[package_dir("vendor") / "libvendor.so", "own/libown.so"],
)
code = "#include <base.hpp>\\ninline int length() { return describe(own()).size(); }"
preset = Preset(name="heir", code=code, include_dirs=".", inherit=base)
"""
FILES = {
    "preset.py": PRESET,
    "base.hpp": """
        #pragma once
        #include <string>
        extern "C" int vendor(), own();
        std::string describe(int n);
    """,
    "base.cpp": """
        #include <stdexcept>
        #include "base.hpp"
        std::string describe(int n) {
            return n < 0 ? throw std::invalid_argument("negative") : std::to_string(n * vendor());
        }
    """,
    "own/libown.c": "int own(void) { return 20; }",
    "own/versions.map": "OWN_1 { own; };",
    "site/vendor/__init__.py": "",
    "site/vendor/libvendor.c": "int vendor(void) { return 5; }",
    "site/vendor-2.dist-info/METADATA": "Metadata-Version: 2.1\nName: vendor\nVersion: 2\n",
    "site/vendor-2.dist-info/RECORD": "vendor/libvendor.so,,\n",
}


def run(*command, folder, **variables):
    result = subprocess.run(
        command, cwd=folder, env={**os.environ, **variables}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Has the repaired wheels in `wheelhouse`, and no longer the library that they took in."""
    require_module("auditwheel", "test")
    folder = tmp_path_factory.mktemp("manylinux")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text.lstrip())
    cc = [os.environ.get("CC", "cc"), "-shared", "-fPIC"]
    versioned = "-Wl,-soname,libown.so,--version-script=versions.map"
    run(*cc, "libown.c", versioned, "-o", "libown.so", folder=folder / "own")
    run(*cc, "libvendor.c", "-o", "libvendor.so", folder=folder / "site/vendor")
    path = f"{folder}/site:{Path(ferrule.__file__).parents[1]}"
    run(sys.executable, "-m", "ferrule", "wheel", "preset.py", folder=folder, PYTHONPATH=path)
    options = ["--exclude", "libvendor.so", "--exclude", "*.abi3.so"]
    if wanted := os.environ.get("FERRULE_TEST_MANYLINUX"):
        options += ["--plat", f"{wanted}_{platform.machine()}"]
    run(
        *(sys.executable, "-m", "auditwheel", "repair", *options, *(folder / "dist").iterdir()),
        folder=folder,
        LD_LIBRARY_PATH=str(folder / "own"),
        PATH=f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}",  # for patchelf
    )
    shutil.rmtree(folder / "own")
    return folder


def test_repaired_wheels_install_and_run(project):
    wheels = sorted((project / "wheelhouse").iterdir())
    assert len(wheels) == 2 and all("-py3-none-manylinux" in each.name for each in wheels)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", "site"]
    run(*pip, *wheels, folder=project)
    assert {each.name[:6] for each in (project / "site").glob("*.libs/*")} == {"libown"}
    code = """
        import heir, base
        print(heir.length(), base.describe(base.own()))
        print(len({line.split()[-1] for line in open("/proc/self/maps") if "libown" in line}))
        base.describe(-1)
    """
    result = run_python(code, cwd=project / "site", check=False)
    assert result.stdout == "3 100\n1\n" and "ValueError: negative" in result.stderr, result.stderr


@pytest.mark.parametrize("abi", ["cp311", "cp312", "cp313", "cp314", "cp314t", "cp315", "cp315t"])
def test_every_python_takes_the_tags(project, abi):
    version = (3, int(abi[3:5]))
    accepted = {*tags.cpython_tags(version, [abi]), *tags.compatible_tags(version, abi[:5])}
    wheels = list(project.glob("*/*.whl"))
    assert len(wheels) == 4 and all(
        parse_wheel_filename(each.name)[3] & accepted for each in wheels
    )

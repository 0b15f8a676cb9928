"""Ferrule's own distribution."""

import shutil
import subprocess
import sys
import tarfile

from support import ROOT, require_module, run_python


def test_the_wheel_made_from_the_sdist_binds_a_header_outside_the_checkout(tmp_path, monkeypatch):
    require_module("build", "test")
    litter = shutil.ignore_patterns("*.so", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT / "src", tmp_path / "clone/src", ignore=litter)
    for name in ("pyproject.toml", "setup.py", "MANIFEST.in", "LICENSE", "README.md", "Makefile"):
        shutil.copy(ROOT / name, tmp_path / "clone")
    monkeypatch.setenv("CFLAGS", "-O0 -g0")
    command = [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, tmp_path / "clone"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    with tarfile.open(*tmp_path.glob("*.tar.gz")) as sdist:
        assert not any(name.endswith(".so") for name in sdist.getnames())
    shutil.unpack_archive(*tmp_path.glob("*.whl"), tmp_path / "site", "zip")

    def shipped(root):
        kinds = (".py", ".pyi", ".typed", ".h", ".hpp")
        return {path.relative_to(root) for path in root.rglob("*") if path.suffix in kinds}

    assert shipped(tmp_path / "site") == shipped(tmp_path / "clone/src")
    code = """
        import ferrule
        m = ferrule.load(code="inline int twice(int x) { return 2 * x; }", language="c++")
        print(m.twice(21), ferrule.__file__)
    """
    result = run_python(code, cwd=tmp_path / "site")
    assert result.stdout == f"42 {tmp_path}/site/ferrule/__init__.py\n"

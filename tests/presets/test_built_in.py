"""What all built-in presets share."""

import json
import shutil
from pathlib import Path

import pytest

import ferrule
from ferrule.presets import package_dir
from support import require_module, run_python

MAIN = "import sys, ferrule.cli; assert ferrule.cli.main(sys.argv[1:]) == 0\n"


def test_a_package_is_found_even_behind_a_preset_file_of_its_name(tmp_path, monkeypatch):
    (tmp_path / "site/some_vendor").mkdir(parents=True)
    (tmp_path / "site/some_vendor/__init__.py").write_text("raise SystemExit")
    (tmp_path / "some_vendor.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path)
    assert package_dir("some_vendor") == tmp_path / "site/some_vendor"


def test_a_missing_package_gives_the_command_for_where_ferrule_came_from(tmp_path, monkeypatch):
    (info := tmp_path / "ferrule-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: ferrule\nVersion: 0\n")
    origin = {"url": "file:///srv/ferrule", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    (info / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ImportError) as caught:
        package_dir("no_such_package", extra="thing")
    assert isinstance(caught.value, ferrule.BuildError)
    assert str(caught.value).endswith('pip install "ferrule[thing] @ git+file:///srv/ferrule@abc"')


def test_the_commands_take_a_built_in_presets_name(tmp_path):
    require_module("ai_edge_litert", "tflite")
    # `stubs` writes into the package, so this runs on a copy.
    shutil.copytree(Path(ferrule.__file__).parent, tmp_path / "ferrule")
    code = MAIN + "assert 'ferrule.presets.tflite' not in sys.modules"
    stub = Path(run_python(code, "stubs", "tflite", cwd=tmp_path).stdout.strip())
    assert stub == tmp_path / "ferrule/presets/tflite/_native.pyi"
    assert "class TfLiteIntArray" in stub.read_text()

    wheel = run_python(MAIN, "wheel", "tflite", cwd=tmp_path).stdout.strip()
    shutil.unpack_archive(tmp_path / wheel, tmp_path, "zip")
    code = """
        from ferrule.presets import tflite
        print(tflite.TfLiteIntArray(data=[1, 2]).size, complex(tflite.TfLiteComplex64(re=1, im=2)))
    """
    without_tools = {"PATH": "", "FERRULE_CACHE_DIR": str(tmp_path / "empty")}
    assert run_python(code, cwd=tmp_path, env=without_tools).stdout == "2 (1+2j)\n"


def test_another_versions_wheel_is_passed_over(tmp_path):
    require_module("ai_edge_litert", "tflite")
    (tmp_path / "_ferrule_presets_tflite").mkdir()
    (tmp_path / "_ferrule_presets_tflite/__init__.py").write_text(
        '"""Made by Ferrule 0.1.0. The native module takes this package\'s place."""\nexit(1)'
    )
    result = run_python("from ferrule.presets.tflite import kTfLiteInt2", cwd=tmp_path)
    assert "`ferrule wheel tflite` makes it again" in result.stderr

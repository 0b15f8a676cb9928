import json
import subprocess
import sys
from pathlib import Path

import pytest

import ferrule
from ferrule.cli import main
from support import check_stub

HEADER = """
#include <stdarg.h>
typedef struct thing thing;
thing *thing_new(void);
int listed(va_list arguments);
static inline int scale(int x) { return FACTOR * x; }
"""
PRESET = """
from ferrule import Preset
from ferrule.rules import Skip
preset = Preset(name="things", headers="lib.h", defines="FACTOR=3", rules=[Skip("thing_new")])
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "lib.h").write_text(HEADER)
    (folder / "things_preset.py").write_text(PRESET)
    return folder


@pytest.fixture
def cli(project, monkeypatch, capsys):
    monkeypatch.chdir(project)
    monkeypatch.syspath_prepend(project)
    monkeypatch.setenv("FERRULE_CACHE_DIR", str(project / "cache"))

    def cli(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr()[bool(status)]

    return cli


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "ferrule", *arguments], capture_output=True, text=True
    )


def test_version():
    assert command("--version").stdout == f"ferrule {ferrule.__version__}\n"


def test_build_makes_the_module_that_load_finds(cli):
    path = cli("build", "lib.h", "-D", "FACTOR=2").strip()
    module = ferrule.load("lib.h", defines={"FACTOR": 2})
    assert (module.__file__, module.scale(4)) == (path, 8)


def test_verbose_shows_the_compiler_commands(cli):
    result = command("build", "--verbose", "lib.h", "-DFACTOR=5", "--flag=-fwrapv")
    assert "-DFACTOR=5 -fwrapv" in result.stderr and "-shared" in result.stderr
    assert Path(result.stdout.strip()).is_file()


def test_report_as_a_table_and_as_json(cli):
    text = cli("report", "lib.h", "-D", "FACTOR=2")
    assert "listed" in text and "lib.h:5" in text and "no known owner" in text
    report = json.loads(cli("report", "things_preset.py", "--json"))
    assert report["module"] == "things"
    assert {row["name"] for row in report["skipped"]} == {"listed", "thing_new"}


def test_stubs_of_a_preset_and_of_a_module_that_load_made(cli, project):
    assert "import things as lib" in cli("stubs", "things_preset.py", "-o", "typings")
    assert "def scale(x: " in (project / "typings/things.pyi").read_text()
    module = ferrule.load("lib.h", name="zlib", defines="FACTOR=1")
    assert "import zlib_native as lib" in cli("stubs", "zlib")
    assert "def thing_new(" in (project / "zlib_native.pyi").read_text()
    check_stub(module)


def test_cache_lists_and_clears_only_its_own_entries(cli, project):
    Path(cli("build", "things_preset.py").strip()).unlink()
    cli("build", "lib.h", "-D", "FACTOR=2")
    (project / "cache/notes.txt").touch()
    assert cli("cache", "dir") == f"{project / 'cache'}\n"
    rows = [line.split() for line in cli("cache").splitlines()[1:-1]]
    assert {("lib", "fresh"), ("things", "stale")} <= {(row[0][:-17], row[1]) for row in rows}
    assert cli("cache", "clear", "--stale").startswith("1 entry")
    assert "no module things" in cli("cache", "list", "things", status=1)
    cli("cache", "clear")
    assert [path.name for path in (project / "cache").iterdir() if path.is_file()] == ["notes.txt"]
    assert cli("cache").startswith("0 entries")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\0", "bad.py"),
        ("x = 1", "bad.py: this file does not define a Preset"),
        ("\npreset = (", "bad.py:2: SyntaxError"),
        ("import ferrule\n\npreset = ferrule.Preset(header='a.h')", "bad.py:3: TypeError"),
    ],
)
def test_a_broken_preset_file_is_an_error_with_its_line(cli, project, text, message):
    (project / "bad.py").write_text(text)
    assert message in cli("build", "bad.py", status=1)


def test_errors_have_no_traceback(cli):
    result = command("build", "nowhere.h")
    assert result.returncode == 1
    assert result.stderr.startswith("ferrule: error: nowhere.h: no such header")
    assert "no such preset file" in cli("report", "nowhere.py", status=1)
    assert "must stand alone" in cli("build", "things_preset.py", "lib.h", status=1)
    assert "Python can import" in cli("build", "lib.h", "--name", "a-b", status=1)
    assert "not a version" in cli("wheel", "things_preset.py", "--version", "x", status=1)
    assert "would hide this one" in cli("wheel", "lib.h", "--name", "zlib", status=1)

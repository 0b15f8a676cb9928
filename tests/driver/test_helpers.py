"""Each preset file gets the modules beside it, in a process and in a wheel."""

import shutil
import textwrap
import zipfile

import pytest

from ferrule.driver.helpers import relocate_imports
from support import run_python

FILES = {
    "config.py": "V = {value}",
    "parts/deep.py": "import config\nV = config.V",
    "mixins.py": """
        import os, parts.deep
        from config import (
            V,
        )
        class Extra:
            def values(self):
                import config as late
                return V, parts.deep.V, late.V
    """,
    "preset.py": """
        import config, ferrule
        preset = ferrule.Preset(
            name={name!r},
            code="struct box {{ int n; }}; enum {{ V = %d }};" % config.V,
            rules=ferrule.rules.Extend("box", "mixins:Extra"),
        )
    """,
    "twin.py": """
        import ferrule
        rule = ferrule.rules.Extend("box", "mixins.Extra")
        preset = ferrule.Preset(code="struct box {{ int n; }};", rules=rule)
    """,
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("projects")
    for name, value in (("first", 1), ("second", 2)):
        for file, text in FILES.items():
            (root / name / file).parent.mkdir(parents=True, exist_ok=True)
            (root / name / file).write_text(textwrap.dedent(text).format(name=name, value=value))
    (root / "app").mkdir()
    (root / "app/config.py").write_text("V = 'mine'")
    return root


def test_two_preset_files_have_helpers_of_the_same_names(root):
    code = """
        import ferrule
        for file in ("preset.py", "twin.py"):
            a, b = ferrule.load(f"first/{file}"), ferrule.load(f"second/{file}")
            assert (a.box().values(), b.box().values()) == ((1, 1, 1), (2, 2, 2))
            assert (ferrule.load(f"first/{file}"), ferrule.load(f"second/{file}")) == (a, b)
        assert [ferrule.load(f"{name}/preset.py").V for name in ("second", "first")] == [2, 1]
        import mixins
        assert mixins.Extra.values is a.box.values
    """
    run_python(code, cwd=root)


def test_a_helper_and_the_programs_own_module_stay_apart(root):
    code = """
        import ferrule
        m = ferrule.load("../second/preset.py")
        import config
        assert (m.V, m.box().values(), config.V) == (2, (2, 2, 2), "mine")
    """
    run_python(code, cwd=root / "app")


def test_two_wheels_have_helpers_of_the_same_names(root, tmp_path):
    code = "import ferrule.cli; raise SystemExit(ferrule.cli.main())"
    arguments = ["wheel", "second/preset.py", "--inherit", "first/preset.py", "-o", tmp_path]
    (root / "second/preset.py").write_text(
        (original := (root / "second/preset.py").read_text()).replace("box", "bag")
    )
    try:
        wheels = run_python(code, *arguments, cwd=root).stdout.splitlines()
    finally:
        (root / "second/preset.py").write_text(original)
    for name, wheel in zip(("first", "second"), wheels, strict=True):
        assert all(path.startswith(name) for path in zipfile.ZipFile(wheel).namelist())
        shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    code = "import second, first; print(first.box().values(), second.bag().values())"
    assert run_python(code, cwd=tmp_path / "site").stdout == "(1, 1, 1) (2, 2, 2)\n"

    # Each keeps its plain name too, whether or not the folder's .pth files are read.
    code = """
        import mixins, parts.deep, first
        assert mixins.Extra.values is first.box.values
        assert parts.deep is sys.modules["first._helpers.parts.deep"]
        import config
        print(config.V)
    """
    for start, folder, value in (
        ("site.addsitedir(sys.argv[1])", root / "app", "mine"),
        ("import first", tmp_path / "site", "1"),
    ):
        whole = f"import site, sys; {start}{textwrap.dedent(code)}"
        assert run_python(whole, tmp_path / "site", cwd=folder).stdout == f"{value}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("é = 'import a'; import a  # why\n", "é = 'import a'; from p import a  # why\n"),
        ("import a.b as c, os; import a as d", "import p.a.b as c; import os; import p.a as d"),
        ("from a.b import (\n  c,\n); import a", "from p.a.b import (\n  c,\n); from p import a"),
        ("from . import a\nfrom ab import a", "from . import a\nfrom ab import a"),
    ],
)
def test_only_the_imports_of_a_moved_module_change(before, after):
    assert relocate_imports(before, lambda top: "p" * (top == "a")) == after

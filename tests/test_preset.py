from dataclasses import replace
from pathlib import Path

import pytest

import ferrule
from ferrule import Preset
from ferrule.driver.anchoring import make_preset, module_name
from ferrule.rules import Skip
from support import run_python


def test_one_value_or_any_collection_gives_the_same_preset():
    lone = Preset(headers=Path("a.h"), libraries="z", only="f*", rules=Skip("g"))
    many = Preset(headers=["a.h"], libraries={"z"}, only=iter(["f*"]), rules=[Skip("g")])
    assert lone == many and hash(lone) == hash(many)
    assert (lone.headers, lone.libraries, lone.rules) == (("a.h",), ("z",), (Skip("g"),))
    assert replace(lone, libraries=None).libraries == ()


def test_defines_may_be_a_dict():
    preset = Preset(defines={"BARE": None, "ON": True, "N": 3, "TEXT": '"a b"'})
    assert preset.defines == ("BARE", "ON=1", "N=3", 'TEXT="a b"')


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"headers": [3]}, TypeError, "headers takes strings or paths, not 3"),
        ({"headers": [""]}, ValueError, "headers cannot hold ''"),
        ({"flags": [["-O2"]]}, TypeError, "flags takes strings"),
        ({"rules": [Skip]}, TypeError, "rules takes instances"),
        ({"inherit": pytest}, TypeError, "modules that ferrule.load made"),
        ({"language": "cpp"}, ValueError, 'must be "c" or "c\\+\\+"'),
        ({"std": 20}, TypeError, "std takes a str"),
        ({"name": "my-lib"}, ValueError, "name that Python can import"),
        ({"name": "a.class"}, ValueError, "name that Python can import"),
        ({"code": b"int x;"}, TypeError, "code takes a str"),
    ],
)
def test_a_wrong_value_names_its_field(fields, error, message):
    with pytest.raises(error, match=message):
        Preset(**fields)


def test_an_unknown_field_suggests_the_nearest():
    with pytest.raises(TypeError, match=r"no field 'library'\. Did you mean libraries"):
        ferrule.load("a.h", library="z")


@pytest.mark.parametrize(
    ("header", "name"),
    [("x/my-lib.v2.h", "my_lib_v2"), ("3d.hpp", "_3d"), ("café.h", "cafe"), ("if.h", "if_")],
)
def test_the_default_name_can_be_imported(header, name):
    assert module_name(Preset(headers=header)) == name


def test_paths_in_a_preset_file_are_relative_to_it(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "a.h").touch()
    (tmp_path / "P.PY").write_text(
        "from ferrule import Preset\n"
        "preset = Preset(headers=['a.h', 'zlib.h'], sources='a.c', libraries=['z', 'lib/libq.a'],\n"
        "    flags=['-Iinc', '-isystem', 'sys'], inherit=Preset(headers='a.h'))\n"
    )
    preset = make_preset(tmp_path / "P.PY", {})
    assert preset.headers == (f"{tmp_path}/a.h", "zlib.h")
    assert preset.sources == (f"{tmp_path}/a.c",)
    assert preset.libraries == ("z", f"{tmp_path}/lib/libq.a")
    assert preset.flags == (f"-I{tmp_path}/inc", "-isystem", f"{tmp_path}/sys")
    assert preset.parents[0].headers == (f"{tmp_path}/a.h",)


def test_importing_ferrule_imports_only_the_standard_library():
    code = """
        import sys
        before = set(sys.modules)
        import ferrule
        imported = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*imported - sys.stdlib_module_names)
        assert all(hasattr(ferrule, name) for name in ferrule.__all__)
    """
    assert run_python(code).stdout.split() == ["ferrule"]

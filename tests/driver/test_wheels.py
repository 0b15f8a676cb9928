"""Wheels, installed beside nothing but a copy of Ferrule's runtime."""

import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest

import ferrule
from ferrule.driver.ship.wheels import build_wheels
from ferrule.rules import Instantiate
from support import ROOT, make_library, require_module, run_python

FILES = {
    "include/base.h": """
        #include <assert.h>
        /** Counts things. */
        typedef struct { int total; struct { int hidden; } inner; } tally;
        int vendor_step(void);
        int later_addition(void);
        void tally_add(tally *self);
        void not_bound(__builtin_va_list arguments);
        static inline const char *where(void) { return __FILE__; }
    """,
    "base.c": """
        #include "base.h"
        void tally_add(tally *self) { assert(self); self->total += vendor_step(); }
    """,
    "extra.h": """
        #include <base.h>
        static inline int add_twice(tally *t) { tally_add(t); tally_add(t); return t->total; }
    """,
    "tally_mixins.py": """
        from tally_words import WORD
        class Describe:
            def describe(self) -> str:
                return f"{WORD} {getattr(self, 'total')}"
    """,
    "tally_words.py": "WORD = 'total'",
    "extra_preset.py": """
        from ferrule import Preset
        from ferrule.presets import package_dir
        from ferrule.rules import Extend
        base = Preset(
            name="tally_base",
            headers="base.h",
            include_dirs="include",
            sources="base.c",
            libraries=package_dir("vendor") / "libvendor.so",
            rules=Extend("tally", "tally_mixins:Describe"),
        )
        preset = Preset(name="tally_extra", headers="extra.h", inherit=base)
    """,
}
STEP = "int vendor_step(void) { return 21; }"


def install_vendor(site, source):
    """Another wheel's library, as pip leaves it."""
    make_library(site / "vendor/libvendor.so", source)
    (site / "vendor/__init__.py").write_text("raise SystemExit('must not be imported')")
    (info := site / "vendor_lib-2.0.dist-info").mkdir(exist_ok=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: vendor-lib\nVersion: 2.0\n")
    (info / "RECORD").write_text("vendor/libvendor.so,,\n")


def install(wheels, site):
    for wheel in wheels:
        shutil.unpack_archive(wheel, site, "zip")
    # Without the generator's packages, nothing could be made on the side.
    generator = shutil.ignore_patterns("driver", "parse", "plan", "emit", "*.h*", "presets")
    shutil.copytree(Path(ferrule.__file__).parent, site / "ferrule", ignore=generator)


def with_path(folder):
    """The environment of a child that sees `folder`, and this very Ferrule."""
    return {"PYTHONPATH": f"{folder}:{Path(ferrule.__file__).parents[1]}"}


def run_installed(site, code):
    command = [sys.executable, "-S", "-c", code]
    return subprocess.run(command, cwd=site, env={"PATH": ""}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret-place")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    install_vendor(folder / "site", STEP + "int later_addition(void) { return 1; }")
    return folder


@pytest.fixture(scope="module")
def wheels(project):
    code = "import ferrule.cli; raise SystemExit(ferrule.cli.main())"
    arguments = ["wheel", project / "extra_preset.py", "-o", project / "dist", "--version", "1.2"]
    result = run_python(code, *arguments, env=with_path(project / "site"))
    return [Path(line) for line in result.stdout.splitlines()]


@pytest.fixture(scope="module")
def site(wheels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install(wheels, folder)
    install_vendor(folder, STEP)
    return folder


def test_each_preset_has_a_wheel_for_any_python_with_stubs_and_requirements(wheels):
    base, extra = map(zipfile.ZipFile, wheels)
    assert wheels[0].name.startswith("tally_base-1.2-py3-none-linux_")
    assert {"tally_base/__init__.pyi", "tally_base/py.typed"} <= set(base.namelist())
    assert not any(name.startswith("tally_mixins") for name in extra.namelist())
    metadata = extra.read("tally_extra-1.2.dist-info/METADATA").decode().splitlines()
    assert [line.split()[1] for line in metadata if line.startswith("Requires-Dist")] == [
        f"ferrule>={ferrule.__version__}",
        "tally_base==1.2",
        "vendor-lib>=2.0",
    ]


def test_a_wheel_holds_no_path_of_the_build_machine(wheels):
    for wheel in map(zipfile.ZipFile, wheels):
        for name in wheel.namelist():
            for path in ("secret-place", "/tmp/", "/usr/", str(ROOT)):
                assert path.encode() not in wheel.read(name), (name, path)


def test_wheels_run_with_the_runtime_alone(site):
    result = run_installed(
        site,
        "import tally_extra, tally_base; t = tally_base.tally()\n"
        "print(tally_extra.add_twice(t), t.describe(), tally_base.where(), type(tally_base))",
    )
    assert result.stdout == "42 total 42 base.h <class 'module'>\n", result.stderr


def test_an_older_library_lacks_only_its_newer_functions(site):
    result = run_installed(site, "import tally_base; print('ok'); tally_base.later_addition()")
    assert result.stdout == "ok\n" and "MissingSymbolError" in result.stderr


def test_a_missing_companion_wheel_is_named(wheels, tmp_path):
    install(wheels, tmp_path)
    error = "ImportError: tally_base needs vendor/libvendor.so: install vendor-lib>=2.0"
    assert error in run_installed(tmp_path, "import tally_base").stderr


def test_the_stubs_agree_with_the_modules(site):
    command = [sys.executable, "-m", "mypy.stubtest", "tally_base", "tally_extra"]
    copy = site.with_name("stubtest")
    shutil.copytree(site, copy, ignore=shutil.ignore_patterns("ferrule"))
    result = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_runtime_that_is_too_old_gives_an_import_error(tmp_path):
    newer = tmp_path / "newer/ferrule"
    shutil.copytree(Path(ferrule.__file__).parent, newer)
    abi = newer / "runtime/include/ferrule/abi.h"
    abi.write_text(
        abi.read_text().replace("define FERRULE_ABI_VERSION ", "define FERRULE_ABI_VERSION 9")
    )
    (tmp_path / "future.h").write_text("#define YEAR 3000\n")
    command = [sys.executable, "-m", "ferrule", "wheel", tmp_path / "future.h", "-o", tmp_path]
    subprocess.run(command, cwd=newer.parent, check=True)
    install(tmp_path.glob("*.whl"), tmp_path / "site")
    last_line = run_installed(tmp_path / "site", "import future").stderr.splitlines()[-1]
    assert last_line.startswith("ImportError") and "Ferrule" in last_line


def test_a_project_builds_its_wheel_with_hatchling(tmp_path):
    require_module("hatchling", "test")
    project = shutil.copytree(ROOT / "examples/geometry", tmp_path / "geometry")
    # The hook's entry point is in Ferrule's metadata, which a plain checkout lacks.
    (info := tmp_path / "plugin/hook-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: hook\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[hatch]\nferrule = ferrule.build.hatch\n")
    code = "import hatchling.build as backend; print(backend.build_wheel('dist'))"
    name = run_python(code, cwd=project, env=with_path(info.parent)).stdout.strip()
    assert name.startswith("geometry-1.0.0-py3-none-linux_")
    install([project / "dist" / name], tmp_path / "site")
    result = run_installed(
        tmp_path / "site",
        "import geometry; shape = geometry.hull([(0, 0), (4, 0), (1, 1), (0, 3)])\n"
        "print(shape.area(), shape.perimeter(), shape.svg_path())",
    )
    assert result.stdout == "6.0 12.0 M0,0 L4,0 L0,3 Z\n", result.stderr


def test_a_wheel_whose_parent_has_a_parent(tmp_path):
    preset = ()
    for name in ("grand", "parent", "child"):
        code = f"static inline int {name}(void) {{ return 1; }}"
        preset = ferrule.Preset(name=name, code=code, inherit=preset)
    install(build_wheels(preset, tmp_path / "dist", "1"), tmp_path / "site")
    assert run_installed(tmp_path / "site", "import child; print(child.child())").stdout == "1\n"


def test_a_parents_template_takes_a_class_of_its_heir(tmp_path):
    (header := tmp_path / "box.hpp").write_text("template <class T> struct Box { T item; };")
    parent = ferrule.Preset(name="boxes", headers=header)
    code = f'#include "{header}"\nstruct Toy {{}}; inline Box<Toy> gift() {{ return {{}}; }}'
    preset = ferrule.Preset(name="toys", language="c++", code=code, inherit=parent)
    install(build_wheels(preset, tmp_path / "dist", "1"), tmp_path / "site")
    code = "import boxes, toys; print(boxes.Box[toys.Toy] is type(toys.gift()))"
    result = run_installed(tmp_path / "site", code)
    assert result.stdout == "True\n", result.stderr


def test_a_wheel_refuses_only_a_comparison_that_cpp_has(tmp_path):
    code = """
        template <class T> struct Weak {};
        struct Node {};
        template <class T> bool operator==(const Weak<T> &, const Node &) { return true; }
        struct Number { int n; operator int() const { return n; } };
        template <class T> bool operator==(const Number &, const Weak<T> &) { return true; }
        struct Alike {};
        template <class T> bool operator==(const Alike &, const T &) { return true; }
    """
    preset = ferrule.Preset(name="equals", language="c++", code=code)
    install(build_wheels(preset, tmp_path / "dist", "1"), tmp_path / "site")
    code = """from equals import *
print(Node() == Node(), Number(1) == Number(2), Number(1) == Number(1))
Alike() == Alike()"""
    result = run_installed(tmp_path / "site", code)
    assert result.stdout == "False False True\n" and "add Instantiate" in result.stderr


def test_a_wheel_tells_which_instances_of_one_template_cpp_compares(tmp_path):
    code = """
        #include <type_traits>
        template <class T> struct Box { T n; };
        template <class T> bool operator==(const Box<T> &a, const Box<T> &b) { return a.n == b.n; }
        template <class T> struct Ptr { T n; };
        template <class T, class U, class = std::enable_if_t<std::is_convertible_v<T, U>>>
        bool operator==(const Ptr<T> &a, const Ptr<U> &b) { return a.n == b.n; }
        using IntBox = Box<int>; using RealBox = Box<double>;
        using IntPtr = Ptr<int>; using RealPtr = Ptr<double>; using VoidPtr = Ptr<void *>;
    """
    preset = ferrule.Preset(name="mixed", language="c++", code=code)
    install(build_wheels(preset, tmp_path / "dist", "1"), tmp_path / "site")
    code = """from mixed import *
print(IntBox() == RealBox(), IntBox() != RealBox(), IntPtr() == VoidPtr())
IntPtr() == RealPtr()"""
    result = run_installed(tmp_path / "site", code)
    assert result.stdout == "False True False\n"
    assert 'add Instantiate("Ptr<int>::operator==(Ptr<double> &) &")' in result.stderr


def test_one_rule_gives_a_wheel_a_call_and_the_conversion_of_its_argument(tmp_path):
    code = """
        struct Any { int n; template <class T> Any(T n) : n(n) {} };
        struct Reader { const Any &any; };
        template <class T> Reader read(T, const Any &any) { return {any}; }
    """
    rules = [Instantiate("read(int, int)")]
    preset = ferrule.Preset(name="readers", language="c++", code=code, rules=rules)
    install(build_wheels(preset, tmp_path / "dist", "1"), tmp_path / "site")
    code = "import readers; print(readers.read(0, 5).any.n)"
    assert run_installed(tmp_path / "site", code).stdout == "5\n"


def test_a_wheel_keeps_the_equality_that_a_class_inherits(tmp_path):
    code = """
        template <class T> struct Box { T n; };
        template <class T> bool operator==(const Box<T> &a, const Box<T> &b) { return a.n == b.n; }
        typedef Box<int> IntBox;
        struct Crate : IntBox { Crate(int n) : Box{n} {} };
        struct Id { int n; bool operator==(const Id &other) const { return n == other.n; } };
        template <class T> bool operator==(const Id &, const Box<T> &) { return true; }
        struct Key : Id { Key(int n) : Id{n} {} };
        struct Node {};
        template <class T> bool operator==(const Node &, const Box<T> &) { return true; }
        struct Leaf : Node { template <class T> bool operator==(const T &) const { return true; } };
    """
    preset = ferrule.Preset(name="heirs", language="c++", code=code)
    install(build_wheels(preset, tmp_path / "dist", "1"), tmp_path / "site")
    code = """from heirs import *
print(Crate(1) == Crate(2), Key(1) == Key(2), Key(1) != Key(2), Key(1) == Key(1))
Leaf() == Leaf()"""
    result = run_installed(tmp_path / "site", code)
    assert result.stdout == "False False True True\n" and "add Instantiate" in result.stderr


def test_a_template_for_any_type_compares_only_the_classes_that_it_compiles_for(tmp_path):
    code = """
        struct Has { int n; };
        struct Lacks { int m; };
        template <class T> bool operator==(const T &a, const T &b) { return a.n == b.n; }
    """
    preset = ferrule.Preset(name="generic", language="c++", code=code)
    install(build_wheels(preset, tmp_path / "dist", "1"), tmp_path / "site")
    code = "from generic import *; x = Lacks(); print([Lacks(), x].index(x)); Has() == Has()"
    result = run_installed(tmp_path / "site", code)
    assert result.stdout == "1\n" and 'add Instantiate("Has::operator==' in result.stderr


def test_a_run_path_that_the_compiler_adds_stays_out(tmp_path, monkeypatch):
    """As conda's compilers do. The linker stores the name `lib` in the end of that path."""
    monkeypatch.setenv("CC", "cc -Wl,-rpath,/secret-place/lib")
    (tmp_path / "lib.c").write_text("int lib(void) { return 1; }")
    for name, flags in ("bare", []), ("asked", ["-Wl,-rpath,/opt/asked"]):
        fields = dict(code="int lib(void);", sources=tmp_path / "lib.c", flags=flags)
        (wheel,) = build_wheels(ferrule.Preset(name=name, **fields), tmp_path, "1")
        module = zipfile.ZipFile(wheel).read(f"{name}/native.module.abi3.so")
        assert b"secret-place" not in module and (b"/opt/asked\0" in module) == bool(flags)
        install([wheel], tmp_path / name)
        assert run_installed(tmp_path / name, f"import {name}; print({name}.lib())").stdout == "1\n"

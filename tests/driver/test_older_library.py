"""Wheels on a library that is older than the one they were built with."""

import shutil

import pytest

from ferrule import Preset
from ferrule.driver.anchoring import make_preset
from ferrule.driver.ship.wheels import build_wheels
from ferrule.rules import Handle, Requires
from support import make_library, run_python

FUNCTIONS = [
    "first",
    "added",
    "changed",
    "wrapped",
    "private_part",
    "by_archive",
    "by_heir",
    "step",
]
HEADER = """
int first(void), added(void), changed(void), wrapped(void), by_heir(void), step(void);
extern int level;
typedef struct pen pen;
pen *pen_new(void);
void pen_free(pen *);
static inline int wrapper(void) { int private_part(void); return wrapped() + private_part(); }
static int (*const table[])(void) = {first, wrapped};
static inline int through_a_table(int i) { return table[i](); }
static inline int ruled(int n) { return n; }
int from_source(void), from_archive(void), for_heir(void);
"""
USES = """
import ferrule, aged, heir
uses = (
    "aged.first()", "aged.added()", "aged.changed()", "aged.level", "aged.wrapper()",
    "aged.through_a_table(1)", "aged.ruled(1)", "aged.from_source()", "heir.through_parent()",
    "aged.pen_new().close() or 1", "aged.step()",
)
for use in uses:
    try:
        print(eval(use))
    except ferrule.MissingSymbolError as error:
        print(str(error).partition("symbol ")[2].partition(". ")[0])
"""
NEWER = "added; changed; level; wrapped; private_part; pen_new; pen_free;"
NEWEST = f"V1 {{ first; }}; V2 {{ by_archive; by_heir; }} V1; V3 {{ {NEWER} }} V2;"


def install_library(folder, versions="", lacking=()):
    source = "".join(
        f"int {name}(void) {{ return 1; }}" for name in FUNCTIONS if name not in lacking
    )
    source += "void *malloc(unsigned long), free(void *); int level = 1;"
    source += "void *pen_new(void) { return malloc(1); } void pen_free(void *p) { free(p); }"
    flags = ["-Wl,-soname,libaged.so"]
    if versions:
        (folder / "versions.map").write_text(versions)
        flags.append(f"-Wl,--version-script={folder}/versions.map")
    return make_library(folder / "libaged.so", source, *flags)


def ship(folder, preset):
    for wheel in build_wheels(make_preset(preset, {}), folder / "dist", "1"):
        shutil.unpack_archive(wheel, folder / "site", "zip")
    return folder / "site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aged")
    (folder / "aged.h").write_text(HEADER)
    (folder / "own.c").write_text(
        '#include "aged.h"\nint from_source(void) { return added(); }\n'
        "int for_heir(void) { return by_heir(); }"
    )
    archived = "int by_archive(void); int from_archive(void) { return by_archive(); }"
    parent = Preset(
        name="aged",
        headers=folder / "aged.h",
        sources=folder / "own.c",
        libraries=[make_library(folder / "libpart.a", archived), install_library(folder, NEWEST)],
        rules=[Handle("pen", "pen_free", "pen_new"), Requires("ruled", "n <= added()")],
    )
    code = """
        int from_source(void), for_heir(void);
        static inline int through_parent(void) { return from_source(); }
        __attribute__((constructor)) static void start(void) { for_heir(); }
    """
    return ship(folder, Preset(name="heir", code=code, inherit=parent))


def run_on(site, folder, code=USES):
    return run_python(code, cwd=site, env={"LD_LIBRARY_PATH": str(folder)}, check=False)


@pytest.mark.parametrize("versions", [NEWEST, ""])
def test_all_works_on_the_same_library_with_or_without_its_versions(site, tmp_path, versions):
    install_library(tmp_path, versions)
    result = run_on(site, tmp_path)
    assert (result.stdout.split(), result.stderr) == ([*"11112111111"], "")


@pytest.mark.parametrize("rest", ["local: *;", "", "changed; level;"])
def test_whatever_needs_a_newer_version_raises(site, tmp_path, rest):
    """A namesake under no version, or under an older one, is not taken in its place."""
    install_library(
        tmp_path, f"V1 {{ global: first; {rest} }}; V2 {{ by_archive; by_heir; }} V1;", ["step"]
    )
    result = run_on(site, tmp_path)
    lacking = "added changed level private_part wrapped added added added pen_new"
    expected = ["1", *(f"{name}@V3" for name in lacking.split()), "step"]
    assert (result.stdout.split(), result.stderr) == (expected, "")


def test_a_library_without_versions_lacks_only_what_it_lacks(site, tmp_path):
    install_library(tmp_path, lacking=["private_part"])
    assert run_on(site, tmp_path).stdout.split() == [*"1111", "private_part@V3", *"111111"]


@pytest.mark.parametrize(("symbol", "printed"), [("by_archive", ""), ("by_heir", "parent\n")])
def test_the_import_needs_what_no_call_can_check(site, tmp_path, symbol, printed):
    install_library(tmp_path, lacking=[symbol])
    result = run_on(site, tmp_path, "import aged; print('parent'); import heir")
    last_line = result.stderr.splitlines()[-1]
    assert result.stdout == printed and last_line.startswith("ImportError") and symbol in last_line


def test_cpp_classes_and_a_function_with_two_versions(tmp_path, compiler):
    def install(source, versions=""):
        (tmp_path / "versions.map").write_text(versions)
        (tmp_path / "shapes.cpp").write_text(f'#include "shapes.hpp"\n{source}')
        flags = [tmp_path / "shapes.cpp", "-Wl,-soname,libshapes.so", "-lstdc++"]
        flags += [f"-Wl,--version-script={tmp_path}/versions.map"] if versions else []
        return make_library(tmp_path / "libshapes.so", "", *flags)

    (tmp_path / "shapes.hpp").write_text(
        """
        #include <string>
        int newer();
        extern "C" int revised();
        struct Plain {
            std::string name = "plain";
            int late();
            int early(int n = newer()) { return n; }
        };
        struct Base { virtual ~Base() {} virtual int id() { return 1; } };
        inline Base *make_newer() {
            struct Newer : Base { int id() { return newer(); } };
            return new Newer;
        }
        """
    )
    library = install(
        """
        int newer() { return 2; }
        int Plain::late() { return 3; }
        extern "C" int old() { return 4; } extern "C" int current() { return 5; }
        asm(".symver old, revised@V1; .symver current, revised@@V2");
        """,
        "V1 {}; V2 { _Z*; } V1;",
    )
    site = ship(tmp_path, Preset(name="shapes", headers=tmp_path / "shapes.hpp", libraries=library))
    code = """
        import ferrule
        from shapes import *
        plain = Plain()
        print(plain.name, Base().id())
        for use in (plain.late, plain.early, lambda: make_newer().id(), revised):
            try:
                print(use())
            except ferrule.MissingSymbolError:
                print("missing")
    """
    assert run_on(site, tmp_path, code).stdout.split() == ["plain", *"13225"]
    install('extern "C" int revised() { return std::to_string(4).size(); }')
    result = run_on(site, tmp_path, code)
    assert (result.stdout.split(), result.stderr) == (["plain", "1", *["missing"] * 4], "")


def test_an_inline_variable_is_the_librarys_only_where_that_has_it(tmp_path, compiler):
    def install(source):
        (tmp_path / "tally.cpp").write_text(f'#include "tally.hpp"\n{source}')
        flags = [tmp_path / "tally.cpp", "-Wl,-soname,libtally.so"]
        return make_library(tmp_path / "libtally.so", "", *flags)

    header = tmp_path / "tally.hpp"
    header.write_text('inline int next() { static int n; return ++n; } extern "C" int step();')
    library = install("int step() { return next(); }")
    site = ship(tmp_path, Preset(name="tally", headers=header, libraries=library))
    code = """
        import ctypes
        print(ctypes.CDLL("libtally.so").step())
        import tally
        print(tally.next(), tally.step())
    """
    assert run_on(site, tmp_path, code).stdout.split() == [*"123"]
    install("int step() { return 0; }")
    assert run_on(site, tmp_path, code).stdout.split() == [*"010"]


def test_an_older_library_calls_its_own_inline_functions(tmp_path, compiler):
    def install(result, source=""):
        helper = f"__attribute__((noinline)) inline int helper() {{ return {result}; }}"
        header.write_text(f"int newer(), old(); {helper}")
        (tmp_path / "aid.cpp").write_text(
            f'#include "aid.hpp"\nint old() {{ return helper(); }} {source}'
        )
        return make_library(
            tmp_path / "libaid.so", "", tmp_path / "aid.cpp", "-Wl,-soname,libaid.so"
        )

    header = tmp_path / "aid.hpp"
    library = install("newer()", "int newer() { return 2; }")
    site = ship(tmp_path, Preset(name="aid", headers=header, libraries=library))
    install("1")
    result = run_on(site, tmp_path, "import aid; print(aid.old(), flush=True); aid.helper()")
    assert result.stdout == "1\n" and "MissingSymbolError" in result.stderr

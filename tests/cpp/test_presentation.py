"""How a C++ module shows itself: imports of its namespaces, reprs and docstrings."""

import importlib
import subprocess
import sys
import zipfile

import pytest

import ferrule
from support import bind, run_python, stub_of, write_header

SOURCE = r'''
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
namespace lib {
enum class Mode { Fast, Exact };
namespace deep { inline int three() { return 3; } namespace up = ::lib; }
inline int counter = 4;
/// @brief A """spot""" in C:\Users.
struct Point { int x; /**< Along \c x. */ };
struct Node { std::string name; std::vector<Node> children; };
struct Record {
    std::string name = "ab";
    std::vector<Point> points{{1}, {2}};
    std::optional<double> weight;
    std::map<std::string, int> counts{{"a", 1}};
    std::string_view view{(const char *)8, 3};
    std::vector<const char *> texts{(const char *)8};
    std::unique_ptr<Point> owned;
};
struct Either { Either() : number(-1) {} ~Either() {} union { long number; std::string text; }; };
/// \brief Runs it.
/// \param mode How.
inline int run(Mode mode = Mode::Exact, const char *tag = "a\"b", int n = 1 + 2) { return n; }
}
namespace dom { inline int one() { return 1; } }
'''
SMALL = """
namespace lib { struct Point { int x; };
inline int f(int) { return 1; } inline int f() { return 0; }
namespace deep { enum Mode { FAST }; constexpr int three = 3; } }
"""
USAGE = """
from shown_wheel.lib import Point, f
from shown_wheel.lib.deep import FAST, Mode, three
import shown_wheel

point: Point = shown_wheel.lib.Point(three)
mode: Mode = FAST
assert point.x + f(1) + f() == 4
def wrong() -> None:
    f("text")  # type: ignore[call-overload]
"""


@pytest.fixture(scope="module")
def m():
    return bind(SOURCE, ".hpp", name="xml")


def test_a_loaded_module_s_namespaces_can_be_imported_from(m):
    from xml.lib import Point, counter
    from xml.lib.deep import three

    assert (Point, counter, three()) == (m.lib.Point, 4, 3)


def test_a_namespace_hides_no_python_module(m):
    assert hasattr(importlib.import_module("xml.dom"), "Node") and m.dom.one() == 1


@pytest.mark.parametrize("command", ["wheel", "stubs"])
def test_type_checkers_follow_such_imports(tmp_path, command):
    header = write_header(SMALL, ".hpp")
    arguments = [command, header, "--name", "shown_wheel", "-o", tmp_path]
    subprocess.run([sys.executable, "-m", "ferrule", *arguments], check=True, capture_output=True)
    if command == "wheel":
        zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
        run_python(USAGE, cwd=tmp_path)
    check = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "-c", USAGE]
    result = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_a_repr_shows_what_the_object_owns_and_follows_no_pointer(m):
    assert repr(m.lib.Record()).endswith(
        " name='ab' points=[{x=1}, {x=2}] weight=None counts={'a': 1} view=... texts=[0x8]"
        " owned=...>"
    )
    assert repr(m.lib.Either()).endswith("number=-1 text=...>")


def test_a_repr_stays_short(m):
    node = m.lib.Node("n" * 10_000)
    for _ in range(4):
        node = m.lib.Node("n", [node] * 10)
    assert len(repr(node)) < 3000 and len(repr(m.lib.Node("n" * 10_000))) < 200


def test_a_repr_trusts_no_object_that_may_be_gone(m):
    record = m.lib.Record()
    assert "name=..." in repr(m.lib.Record.from_address(record.address))
    assert "name=..." in repr(m.lib.Record.from_pointer(ferrule.BytePointer(b"\xff" * 500)))
    record.close()
    assert repr(record) == "<Record closed>"


def test_docstrings_are_plain_and_show_the_defaults(m):
    head, text = m.lib.run.__doc__.split("\n\n", 1)
    assert head.endswith(r'mode = Mode::Exact, const char *tag = "a\"b", int n = 1 + 2)')
    assert text == "Runs it.\n\nParameters:\n    mode: How."
    assert m.lib.Point.__doc__ == r'A """spot""" in C:\Users.'
    assert m.lib.Point.x.__doc__.endswith("Along x.")
    stub = stub_of(m)
    assert "brief" not in stub and "Mode::Exact" in stub
    compile(stub, "stub", "exec")

"""Stubs, docstrings and signatures say what the module does."""

import ast
import inspect
import pydoc
import subprocess
import sys

import pytest

from support import bind, check_stub, stub_of

C_HEADER = r'''
/** Quotes """ and \N{escapes} ??/ stay text, as does * / this. \x "*/
static inline int tricky(int first, const char *__second) { return first + !__second; }
/** A place. */
typedef struct Spot {
    int x; /**< Across. */
    const char *str, *bytes;
    int property, self, Pointer, close;
    struct Spot *Spot;
} Spot;
typedef enum { COLD, WARM } Heat;
typedef struct Hidden *HiddenRef;
static inline Heat list(Spot *spot, HiddenRef hidden) { return spot || hidden ? WARM : COLD; }
static int Callable = 1;
static inline int call(int (*f)(Spot *), void *data) { return f(data) + Callable; }
int unbindable(__builtin_va_list list);
#define LIMIT 10
'''

CPP_HEADER = """
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
namespace zoo {
enum class Diet { plants, meat };
struct Animal {
    explicit Animal(std::string name, int legs = 4) : name(name), legs(legs) {}
    virtual ~Animal() = default;
    struct Tag { int id; };
    static constexpr int most_legs = 750;
    static inline int count = 0;
    static Tag tag() { return {1}; }
    int feed(int grams) { return grams; }
    std::string feed(const std::string &food) { return food; }
    bool operator==(const Animal &other) const { return name == other.name; }
    Animal &operator+=(int more) { legs += more; return *this; }
    std::string name;
    int legs;
    std::vector<int> meals;
};
struct Bird : Animal { Bird() : Animal("bird", 2) {} Diet diet = Diet::plants; };
inline std::optional<std::map<std::string, int>> census() { return {}; }
inline std::unique_ptr<Animal> adopt() { return std::make_unique<Bird>(); }
inline int visitors = 0;
}
namespace park = zoo;
"""


@pytest.fixture(scope="module")
def c():
    return bind(C_HEADER, name="c")


@pytest.fixture(scope="module")
def cpp():
    return bind(CPP_HEADER, ".hpp", name="cpp")


def test_header_comments_stay_text(c):
    comment = 'Quotes """ and \\N{escapes} ??/ stay text, as does * / this. \\x "'
    (function,) = [n for n in ast.parse(stub_of(c)).body if getattr(n, "name", "") == "tricky"]
    assert ast.get_docstring(function).strip() == comment
    assert c.tricky.__doc__.endswith(comment)


def test_help_and_inspect_know_the_parameters(c, cpp):
    assert str(inspect.signature(c.tricky)) == "(first, second)"
    assert str(inspect.signature(cpp.zoo.Animal("cat").feed)) == "(*args, **kwargs)"
    assert str(inspect.signature(cpp.zoo.Animal)) == "(name, legs=4)"
    assert c.Spot.__doc__ == "A place."
    text = pydoc.render_doc(c, renderer=pydoc.plaintext)
    assert "A place." in text and "Across." in text and "tricky(first, second)" in text


def test_native_names_do_not_hide_the_names_in_annotations(c):
    check_stub(
        c,
        """
        from typing import assert_type
        import c

        spot = c.Spot(self=1, str="a")
        assert_type(spot.bytes, str | None)
        assert_type(spot.Spot, c.Spot | None)
        assert_type(c.list(spot, c.HiddenRef()), c.Heat)
        assert_type(c.call(lambda spot: spot.x, spot), int)
        """,
    )


def test_cpp_types_and_overloads_are_precise(cpp):
    check_stub(
        cpp,
        """
        from collections.abc import Sequence
        from typing import assert_type
        from cpp import park, zoo

        bird = zoo.Bird()
        bird += 1
        assert_type(bird.feed(1), int)
        assert_type(bird.feed("seed"), str)
        assert_type(bird.diet, zoo.Diet)
        assert_type(bird.meals, Sequence[int])
        assert_type(zoo.Animal.tag(), zoo.Animal.Tag)
        assert_type(park.census(), dict[str, int] | None)
        assert_type(zoo.adopt(), zoo.Animal | None)
        assert_type(zoo.variables.visitors, int)
        zoo.Animal()  # type: ignore[call-arg]
        """,
    )
    assert "Any" not in stub_of(cpp).replace("AnyCallback", "")


def test_stubtest_agrees_with_the_modules(c, cpp, tmp_path):
    for module in (c, cpp):
        (tmp_path / f"{module.__name__}.pyi").write_text(stub_of(module), encoding="utf-8")
        (tmp_path / f"{module.__name__}.so").symlink_to(module.__file__)
    result = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "c", "cpp"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr

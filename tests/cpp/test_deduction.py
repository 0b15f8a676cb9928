"""Which call C++ is asked for, when Python calls a template."""

from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest

import ferrule
from ferrule.rules import Array, Convert, Instantiate
from support import bind


@pytest.fixture(scope="module")
def m():
    return ferrule.load(Path(__file__).with_name("deduction.hpp"))


def test_a_comparison_with_the_class_on_its_right(m):
    three = m.Number[int](3)
    assert (3 == three, 3 != three, 2 < three, 3 < three) == (True, False, True, False)  # noqa: SIM300


def test_such_a_comparison_beats_a_conversion_of_the_class(m):
    three = m.Maybe[int](3)
    assert (3 == three, 1 == three, 2 < three) == (True, False, True)  # noqa: SIM300


def test_what_no_member_template_takes_is_unequal(m):
    score = m.Score()
    assert ["a", m.Point(), object(), list, 2, 1].index(score) == 5
    assert score != "a" and score == ANY
    with pytest.raises(TypeError, match="no bound =="):
        _ = score == Path("a")  # C++ may have a type for it


def test_a_comparison_that_its_template_forbids_says_why(m):
    assert m.Strict() == 1.0
    with pytest.raises(ferrule.Error, match="too narrow"):
        _ = m.Strict() == 1


def test_text_is_compared_as_a_literal_where_a_string_does_not_compile(m):
    assert (m.Word() == "a", m.Word() == "b", m.Word() != "a") == (True, False, False)


def test_an_operator_that_names_no_class_is_for_those_that_it_admits(m):
    ns = m.constrained
    assert ns.In(1) + 1 == ns.In(2) != ns.In(3)
    assert "__eq__" not in vars(ns.Out) and "__add__" not in vars(ns.Out)


def test_an_operator_that_no_template_takes_says_why(m):
    with pytest.raises(ferrule.Error, match="invalid operands"):
        m.Number[int](1) - 1  # and does not step a pointer
    with pytest.raises(ferrule.Error, match="invalid operands"):
        _ = m.Number[int](1) > "text"


def test_an_operator_that_is_called_through_a_base_is_that_of_the_base(m):
    class Tenfold(m.Fancy):
        def __add__(self, other):
            return 10 * super().__add__(other)

    fancy = m.Fancy()
    assert (fancy + 0, m.Plain.__add__(fancy, 0), super(m.Fancy, fancy).__add__(0)) == (2, 1, 1)
    assert Tenfold() + 0 == 20


def test_an_overload_that_does_not_compile_gives_way_to_the_template(m):
    assert m.cell(1) == 1 and m.cell(1) != 2


def test_a_constructor_template_hides_no_method_of_a_base(m):
    assert m.value(1).value[int]() == 4


def test_numbers_agree_on_the_wider_type(m):
    assert m.minus(2**40, 1) == -m.minus(1, 2**40) == 2**40 - 1
    assert m.minus(0.1, np.float32(0)) == 0.1
    assert m.seven(m.Number[float](0), 1, 2, 3, 4, 5, 6) == 7


def test_a_parameter_that_is_not_deduced_takes_what_any_function_would(m):
    assert m.map(1, lambda n: n + 1) == 2
    assert (m.mean(7, []), m.mean(7, [1, 2]), m.mean(7, np.array([2.5]))) == (7, 1, 2.5)
    assert m.mixed(0, "a", None, (3,)) == 100
    with pytest.raises(TypeError):
        m.map(1, object())


def test_a_unique_pointer_is_taken_only_by_value(m):
    point = m.make[m.Point]()
    assert (m.look(point), point.closed) == (0, False)
    assert (m.take(point), point.closed) == (0, True)


def test_a_forwarding_reference_writes_back_plain_values(m):
    m.grow(numbers := [5])
    points = [point := m.Point(1)]
    assert numbers == [5, 0]
    assert m.count(numbers, points, frozenset([1])) == 4 and points[0] is point


def test_a_forwarding_reference_writes_back_the_objects_that_it_changes(m):
    m.grow(points := [m.Point(1)])
    m.shift(points)
    assert [each.x for each in points] == [2, 1]
    m.shift_two(read := [point := m.Point(1)], one := [m.Point(2)], other := [m.Point(3)])
    assert read[0] is point and (one[0].x, other[0].x) == (3, 4)
    assert m.count_alike(read, one) == 2 and read[0] is point


def test_a_converted_argument_lasts_as_long_as_a_result_that_points_into_it(m):
    assert (m.front([m.Point(4)]).x, m.inside(0, 5)[0]) == (4, 5)
    assert (m.Holder(0, 6).first(), m.from_any(0, np.int16(7)).x) == (6, 7)
    assert m.Level(1).other(0, 8).first() == 8


def test_so_does_one_that_a_constructor_template_converts(m):
    readers = [m.Reader(0, 6), m.reader(0, 7), m.reader(0, m.Number[int](8)), m.reader(0, 0.5)]
    assert [each.first() for each in readers] == [6, 7, 8, -1]
    assert list(m.same(0, 9).all) == [9] and (m.Column[int]() == m.Number[int](5)).first() == 5
    assert m.reader(0, True).first() == 1  # The constructor for a `bool` is explicit.


def test_so_does_a_standard_class_and_one_that_has_a_rule():
    code = """
        #include <bitset>
        #include <string>
        #include <vector>
        struct Text { std::string s; template <class T> Text(T n) : s(n, 'x') {} };
        struct Row { std::vector<int> all; template <class T> Row(T n) : all(n) {} };
        struct Sizes {
            const std::bitset<8> &bits; const Text &text; const Row &row;
            auto get() const { return std::vector{bits.count(), text.s.size(), row.all.size()}; }
        };
        template <class T> Sizes sizes(T, const std::bitset<8> &b, const Text &t, const Row &r) {
            return {b, t, r};
        }
    """
    rules = [
        Convert("Text", "std::string", get="s", make="Text(value.size())"),
        Array("Row", data="all.data()", shape=["all.size()"]),
    ]
    m = bind(code, language="c++", rules=rules)
    both = [m.sizes(0, 7, 40, 50), m.sizes(0, 1, 2, 3)]
    assert [list(each.get()) for each in both] == [[3, 40, 50], [1, 2, 3]]


@pytest.fixture(scope="module")
def counted():
    code = """
        #include <optional>
        #include <utility>
        struct Seed { int n = 7; Seed() = default; Seed(const Seed &) = delete; };
        struct Leaf { int n; };
        struct Tree {
            static inline int alive = 0;
            Leaf leaf;
            Tree(const Seed &seed) : leaf{seed.n} { alive++; }
            ~Tree() { alive--; }
        };
        struct Path { const Tree &tree; };
        template <class T> const Leaf &reference(T, const Tree &tree) { return tree.leaf; }
        template <class T> const Leaf *pointer(T, const Tree &tree) { return &tree.leaf; }
        template <class T> auto optional(T, const Tree &t) { return std::optional(Path{t}); }
        template <class T> auto pair(T, const Tree &t) { return std::pair(Path{t}, 1); }
        struct Cell { int n = 0; Cell() = default; Cell(Seed &seed) : n(seed.n++) {} };
        struct Bed { Cell cell; template <class I> Cell &operator[](I) { return cell; } };
    """
    return bind(code, language="c++")


@pytest.mark.parametrize("name", ["reference", "pointer", "optional", "pair"])
def test_any_result_that_may_refer_to_a_converted_argument_keeps_it(counted, name):
    result = getattr(counted, name)(0, counted.Seed())
    assert counted.Tree.alive == 1
    del result
    assert counted.Tree.alive == 0


def test_an_assigned_object_is_converted_from_itself_and_not_from_a_copy(counted):
    bed, seed = counted.Bed(), counted.Seed()
    bed[0] = seed
    assert (bed.cell.n, seed.n) == (7, 8)


def test_an_argument_converts_to_an_instance_that_nothing_has_named(m):
    assert (m.from_exact(0, 5).x, m.from_loose(0, 6).x) == (5, 6)


def test_a_converted_view_keeps_the_list_that_it_was_made_from(m):
    windows = [m.window(0, [n] * 100) for n in range(3)]
    assert [each.last() for each in windows] == [0, 1, 2]


def test_no_number_is_cut_down_beside_an_object(m):
    with pytest.raises(OverflowError):
        m.narrow(0, (70000, m.Point()))


def test_an_index_that_is_a_template_is_checked_against_the_size():
    grid = bind(
        """
        struct Grid {
            int cells[3] = {1, 2, 3};
            int *data() { return cells; }
            int size() const { return 3; }
            template <class I> int &operator[](I index) { return cells[index]; }
        };
        """,
        ".hpp",
    ).Grid()
    grid[2] = 7
    assert grid[2] == 7
    with pytest.raises(IndexError):
        grid[3]
    with pytest.raises(IndexError):
        grid[-1] = 0


NAMED = """
    namespace geo {
        template <class T> T twice(T n) { return n + n; }
        template <class T> struct Box { template <class U> U put(U n) const { return n; } };
        template <class T, class U> int operator+(Box<T>, U) { return 1; }
    }
"""


def test_a_rule_gives_a_call_a_name():
    rules = [
        Instantiate("geo::twice(int)", name="double"),
        Instantiate("geo::twice(double)", name="double"),
        Instantiate("geo::Box<int>", name="Box"),
        Instantiate("geo::Box<int>::put(short) const &", name="put_short"),
    ]
    m = bind(NAMED, language="c++", rules=rules)
    assert (m.geo.double(2), m.double(1.25), m.Box().put_short(3)) == (4, 2.5, 3)
    assert "def put_short(" in Path(m.__file__).with_name(f"{m.__name__}.pyi").read_text()


@pytest.mark.parametrize(
    ("call", "cause"),
    [("put(int) &", "has no members here"), ("operator+(int) &", "takes no name")],
)
def test_a_name_that_a_call_cannot_have_fails_the_build(call, cause):
    with pytest.raises(ferrule.BuildError, match=cause):
        bind(NAMED, language="c++", rules=[Instantiate(f"geo::Box<int>::{call}", name="other")])

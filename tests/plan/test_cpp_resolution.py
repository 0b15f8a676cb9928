"""Which operator, conversion, default argument, member or base a call from Python reaches."""

import inspect

import pytest

from support import bind, check_stub

HEADER = """
#include <string>

struct Amount { int n; };
struct Price : Amount {};
inline bool operator==(const Amount &a, const Amount &b) { return a.n == b.n; }
inline bool operator==(const Price &a, const char *) { return false; }
struct Code { int n; };
inline bool operator==(int n, const Code &code) { return n == code.n; }
struct Number {
    operator char() const { return 1; }
    operator long() const { return 1L << 40; }
    operator float() const { return 0.1f; }
    operator double() const { return 0.1; }
};

struct Policy { virtual ~Policy() = default; virtual int rate() const { return 1; } };
struct Eager : Policy { int rate() const override { return 2; } };
inline int rated(const Policy &policy = Eager(), int more = 0) { return policy.rate() + more; }

struct Item { int id = 7; };
inline std::string joined(std::string a = std::string("p") // a comment
                              + R"(q
r)", const char *b = "é\\xff", int last = 0) { return a + b; }
inline int rate() { return 1; }
struct Last final {
    static int rate() { return 2; }
    int rated(int n = rate(), int more = 0) { return n; }
    int sized(std::string text = std::string("a b"), Item item = Item(), int more = 0) {
        return text.size() + item.id + more;
    }
};

struct Mixed {
    static int make(int n) { return n; }
    int make() { return 9; }
};
struct Tally {
    int assign = 3;
    Tally &operator=(const Tally &) = default;
    Tally &operator++() { return *this; }
    int increment() { return 9; }
};

struct X { int x = 1; };
struct Y { int y = 2; };
struct XY : virtual X, virtual Y { int a = 3; };
struct YX : virtual Y, virtual X { int b = 4; };
struct Both : XY, YX {};
inline int read(const YX &object) { return object.b + 10 * object.x; }
"""


@pytest.fixture(scope="module")
def m():
    return bind(HEADER, ".hpp", name="resolved")


def test_an_operator_of_a_subclass_does_not_hide_those_of_its_base(m):
    assert (m.Price() == m.Price(), m.Price() != m.Price()) == (True, False)


def test_a_reflected_equality_implies_its_inequality(m):
    assert (m.Code(3) == 3, m.Code(3) != 3, m.Code(3) != 4) == (True, False, True)


def test_the_widest_conversion_gives_the_number(m):
    assert (int(m.Number()), float(m.Number())) == (2**40, 0.1)


def test_a_skipped_default_is_never_sliced(m):
    assert m.rated() == 2
    with pytest.raises(TypeError, match="policy"):
        m.rated(more=10)


def test_a_skipped_default_means_what_the_header_wrote(m):
    assert m.joined(last=1) == m.joined() == "pq\nré\udcff"
    assert inspect.signature(m.joined).parameters["b"].default == "é\udcff"
    assert (m.Last().rated(), m.Last().sized(more=100)) == (2, 110)
    with pytest.raises(TypeError, match="'n'"):
        m.Last().rated(more=1)


def test_the_name_of_an_operator_gives_way_to_a_member(m):
    tally = m.Tally()
    assert (tally.assign, tally.increment()) == (3, 9)
    assert tally.increment_() is tally


def test_static_and_plain_methods_share_a_name(m):
    assert (m.Mixed.make(4), m.Mixed().make(), m.Mixed().make(5)) == (4, 9, 5)


def test_bases_in_opposite_orders(m):
    assert (m.read(m.Both()), m.Both().b, m.Both().a) == (14, 4, 3)


def test_the_stub_is_strictly_typed(m):
    check_stub(m)

"""Which C++ overloads, overrides and members a rule reaches."""

import pytest

from ferrule.rules import Consumes, Handle, Length, Out, Rename, Skip, Virtual
from support import bind, check_stub

HEADER = """
inline int freed;
struct Pen { int ink = 1; };
struct Cup { int tea = 20; };
struct Mug { int tea = 300; };
inline Pen *make_pen() { return new Pen; }
inline Cup *make_cup() { return new Cup; }
inline void drop(Pen *pen) { freed += 1; delete pen; }
inline void drop(Cup *cup) { freed += 20; delete cup; }
inline void drop(Mug *mug) { mug->tea = 0; }

struct Item { int id = 7; };
struct Shelf {
    virtual ~Shelf() = default;
    virtual void adopt(Item *item) { delete item; }
    virtual int sum(const int *values, int count) { return 0; }
    virtual int kind() { return 1; }
    virtual int depth() { return 1; }
    int ask_kind() { return kind(); }
    int ask_sum() { int values[] = {4, 5}; return sum(values, 2); }
};
struct Rack : Shelf {
    void adopt(Item *other) override { delete other; }
    int sum(const int *v, int n) override { return v[0] + v[n - 1]; }
    int kind() override { return 2; }
private:
    int depth() override { return 2; }
};

struct Root { int root = 5; };
struct Pad { int pad = 0; };
struct Middle : Pad, Root {};
struct Leaf : Middle {};
inline int root_of(const Root &object) { return object.root; }

struct Tally {
    static Tally *get_new() { return new Tally; }
    static Tally &get_shared() { static Tally shared; return shared; }
};
enum class Side { left, right };
inline void fill(int (&out)[3]) { out[0] = 1, out[1] = 2, out[2] = 3; }
"""


@pytest.fixture(scope="module")
def m():
    rules = [
        Handle("Pen", destroy="drop", create="make_pen"),
        Handle("Cup", destroy="drop", create="make_cup"),
        Consumes("Shelf::adopt", "item"),
        Length("Shelf::sum", "values", "count"),
        Rename("Shelf::kind", "sort"),
        Rename("Side::left", "port"),
        Virtual("Rack"),
        Skip("Middle"),
        Out("fill", "out"),
        Handle("Tally", create="Tally::get_*"),
    ]
    return bind(HEADER, ".hpp", name="ruled_classes", rules=rules)


def test_each_handle_gets_its_own_overload_of_destroy(m):
    m.make_cup().close()
    assert m.variables.freed == 20
    m.make_pen().close()
    assert m.variables.freed == 21


def test_an_overload_of_destroy_for_another_type_is_an_ordinary_call(m):
    mug = m.Mug()
    m.drop(mug)
    assert mug.tea == 0


def test_rules_for_a_virtual_method_hold_for_its_overrides(m):
    assert m.Rack().sum([1, 2, 3]) == 4
    item = m.Item()
    m.Rack().adopt(item)
    assert item.closed


def test_a_python_override_follows_the_rules_for_the_base_method(m):
    class Mine(m.Rack):
        def sort(self):
            return 10 * super().sort()

        def sum(self, values):
            return sum(values)

    assert (Mine().ask_kind(), Mine().ask_sum()) == (20, 9)


def test_a_python_subclass_keeps_a_private_override(m):
    class Mine(m.Rack):
        pass

    assert Mine().depth() == m.Rack().depth() == 2


def test_the_bases_of_a_skipped_base_remain(m):
    assert m.root_of(m.Leaf()) == 5


def test_a_glob_in_create_passes_over_references(m):
    assert m.Tally.get_new().reference_count == 0
    assert m.Tally.get_shared().reference_count is None


def test_a_member_of_an_enum_class_is_renamed(m):
    assert [each.name for each in m.Side] == ["port", "right"]


def test_an_output_that_refers_to_an_array(m):
    assert list(m.fill()) == [1, 2, 3]


def test_the_stub_is_strictly_typed(m):
    check_stub(m)

"""Operators, defaults and parameters of C++ that need a wrapper of their own shape."""

import numpy as np
import pytest

from ferrule.rules import Virtual
from support import bind, check_stub

HEADER = """
#include <functional>
#include <string>
namespace kit {
enum class Mode : unsigned { read = 1, write = 2 };
inline Mode operator|(Mode a, Mode b) { return Mode(unsigned(a) | unsigned(b)); }
inline unsigned bits(Mode mode) { return unsigned(mode); }
struct Key {
    int id;
    bool operator==(const Key &other) const { return id == other.id; }
    Key operator++(int) { return {id++}; }
};
struct Packed { enum { low, middle, high } level : 2; unsigned rest : 6; };
struct Loose { friend bool operator==(Loose, Loose) { return true; } };
struct Maybe { bool set; operator const void *() const { return set ? this : nullptr; } };
struct Grid {
    int cells[2][2];
    int &operator()(int row, int column) { return cells[row][column]; }
};
inline int ticket() { static int issued; return ++issued; }
inline int open(Mode mode = Mode::write, const Key &key = {30}, int n = ticket(), int last = 0) {
    return bits(mode) + key.id + 100 * n + last;
}
class Safe {
    static int code() { return 4; }
public:
    static constexpr Mode usual = Mode::read;
    int pick(Mode mode = usual, int last = 0) { return bits(mode) + last; }
    int crack(int guess = code(), int last = 0) { return guess + last; }
};
inline int total(const int (&values)[3]) { return values[0] + values[1] + values[2]; }
struct Labelled : Key { int label; };
struct Ref {
    explicit Ref(const int &to) : to(to) {}
    int get() const { return to; }
    const int &to;
};
class Job {
public:
    virtual ~Job() = default;
    int run() { return step(1); }
protected:
    Job() = default;
    virtual int step(int n) { return n + 1; }
};
}
template <> struct std::hash<kit::Key> {
    size_t operator()(const kit::Key &key) const { return key.id; }
};
"""


@pytest.fixture(scope="module")
def module():
    return bind(HEADER, ".hpp", name="members", rules=[Virtual("kit::Job")])


@pytest.fixture
def kit(module):
    return module.kit


def test_flags_of_an_enum_class_combine(kit):
    assert kit.bits(kit.Mode.read | kit.Mode.write) == 3


def test_equal_objects_hash_alike_or_not_at_all(kit):
    assert {kit.Key(1), kit.Key(1), kit.Key(2)} == {kit.Key(2), kit.Key(1)}
    assert (kit.Key(1) != kit.Key(1), kit.Key(1) != kit.Key(2)) == (False, True)
    with pytest.raises(TypeError, match="unhashable"):
        hash(kit.Loose())


def test_a_bit_field_may_have_an_enum_with_no_name(kit):
    packed = kit.Packed(rest=63)
    packed.level = kit.Packed.high
    assert (packed.level, packed.rest) == (2, 63)


def test_a_postfix_operator_takes_no_argument(kit):
    key = kit.Key(5)
    assert (key.post_increment().id, key.id) == (5, 6)


def test_a_conversion_to_a_useless_pointer_is_truth(kit):
    assert (bool(kit.Maybe(True)), bool(kit.Maybe(False))) == (True, False)


def test_a_call_operator_that_gives_an_element_also_indexes(kit):
    grid = kit.Grid()
    grid[1, 0] = 8
    assert (grid(1, 0), grid[1, 0], grid[0, 1]) == (8, 8, 0)


def test_a_keyword_skips_defaults_which_are_evaluated_at_each_call(kit):
    assert [kit.open(last=5), kit.open(last=5), kit.open()] == [137, 237, 332]
    assert kit.Safe().pick(last=10) == 11


def test_a_private_default_cannot_be_skipped(kit):
    assert kit.Safe().crack() == 4
    with pytest.raises(TypeError, match="needs argument 1, 'guess'"):
        kit.Safe().crack(last=1)


def test_a_reference_to_an_array_checks_its_length(kit):
    assert kit.total([1, 2, 3]) == kit.total(np.array([1, 2, 3], np.int32)) == 6
    for wrong in ([1], None):
        with pytest.raises((TypeError, ValueError, IndexError)):
            kit.total(wrong)


def test_a_derived_aggregate_takes_its_fields_by_name(kit):
    made = kit.Labelled(id=1, label=2)
    assert (made.id, made.label) == (1, 2)
    with pytest.raises(TypeError, match="name each field"):
        kit.Labelled(1)


def test_an_object_keeps_the_number_that_it_refers_to(kit):
    first, second = kit.Ref(12345), kit.Ref(678)
    assert (first.get(), second.get()) == (12345, 678)


def test_a_subclass_reaches_protected_members(kit):
    class Doubled(kit.Job):
        def step(self, n):
            return 2 * super().step(n)

    assert Doubled().run() == 4
    with pytest.raises(TypeError):
        kit.Job()


def test_the_stub_has_these_members(module):
    check_stub(
        module,
        """
        from typing import assert_type
        from members import kit

        assert_type(kit.Mode.read | kit.Mode.write, kit.Mode)
        assert_type(kit.Grid()[0, 1], int)
        kit.Labelled(id=1, label=2)
        """,
    )

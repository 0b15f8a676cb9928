"""Namespaces, classes, overloads, inheritance, operators, exceptions and templates."""

import copy
import errno
import gc
from pathlib import Path

import pytest

import ferrule
from ferrule.rules import Instantiate
from support import check_stub, report_of

RULES = [
    Instantiate("Box<int>", name="IntBox"),
    Instantiate("Box<std::string>", name="TextBox"),
    Instantiate("Box<bool>", name="BoolBox"),
    Instantiate("Box<int>::as<double>", name="as_double"),
    Instantiate("Row<float, 3>", name="Row3"),
    Instantiate("twice<int>", name="twice"),
    Instantiate("twice<std::string>", name="twice"),
]


@pytest.fixture(scope="module")
def m():
    return ferrule.load(Path(__file__).with_name("classes.hpp"), rules=RULES)


def test_namespaces_nest_inline_and_alias(m):
    assert m.outer.inner.depth() == m.outer.alias.depth() == 2
    assert (m.outer.version(), m.outer.old.version(), m.outer.ratio) == (2, 1, 1.5)


def test_constructors_static_members_and_nested_types(m):
    account = m.outer.Account
    before = account.count()
    assert [each.balance() for each in (account(), account(3), account("4", scale=2))] == [40, 3, 8]
    assert account.opened == account.count() == before + 2
    assert (account.digits, account.high, account.Limit.low) == (4, 9, 1)
    entry = account(5).last()
    assert (type(entry), entry.amount, entry.kind) == (account.Entry, 5, account.Kind.credit)


def test_const_and_reference_qualifiers(m):
    account = m.outer.Account(1)
    assert account.deposit(1).deposit(2).balance() == account.balance() == 4
    assert (account.access(), account.frozen().access()) == ("mutable", "const")
    assert account.take() == "copied"
    with pytest.raises(TypeError, match="const"):
        account.frozen().deposit(1)


def test_default_arguments_are_evaluated_natively(m):
    assert m.stamped() + 1 == m.stamped()
    assert (m.filled(), m.filled(5), m.filled(1, text="x")) == ("2--", "5--", "1x")


def test_private_special_members(m):
    m.Only.get().calls += 1
    assert m.Only.get().calls == 1
    with pytest.raises(TypeError):
        m.Only()


def test_immovable_types_and_deleted_functions(m):
    assert (m.make_fixed(3).times(2), m.Fixed(4).id) == (6, 4)
    for refused in (m.Fixed, lambda: m.Fixed(1).times(1.5), lambda: copy.copy(m.Fixed(1))):
        with pytest.raises(TypeError):
            refused()


def test_move_only_types_are_moved_from(m):
    ticket = m.Ticket(7)
    assert (m.redeem(ticket), ticket.valid()) == (7, False)
    assert [each.read() for each in m.reissue([m.Ticket(1), m.Ticket(2)])] == [1, 2]


def test_a_class_that_only_claims_to_be_copyable(m):
    assert m.make_claimer().size() == 1
    with pytest.raises(TypeError):
        copy.copy(m.make_claimer())


def test_copies_are_independent(m):
    original = m.Named()
    duplicate = copy.copy(original)
    duplicate.name = "other"
    assert (original.name, duplicate.name) == ("named", "other")


def test_alignment_and_allocation_functions_are_respected(m):
    assert all(page.aligned() for page in [m.Page() for _ in range(8)])
    m.discard(m.Pooled())
    m.Pooled().close()
    assert m.Pooled.blocks == 0
    assert (m.StackOnly().text, m.Word().bytes[3]) == ("here", 1)


def test_overloads_are_chosen_as_in_cpp(m):
    values = (1.0, 1, -1, 2**40, True, "a", m.outer.Account.Kind.cash)
    names = ["double", "int", "int", "int64", "bool", "slice", "kind"]
    assert [m.pick(value) for value in values] == names


def test_an_overload_is_chosen_before_any_call(m):
    before = m.serial()
    with pytest.raises(ValueError, match="first"):
        m.throws_once(1)
    assert m.serial() == before + 2


def test_a_failed_match_lists_the_candidates(m):
    with pytest.raises(TypeError, match=r"(?s)pick.*double.*Slice"):
        m.pick(object())


def test_one_implicit_conversion(m):
    assert (m.length("four"), m.length(m.Slice("ab")), m.stretch(2)) == (4, 2, 4)
    with pytest.raises(TypeError):
        m.strict(1)


def test_multiple_inheritance_adjusts_pointers(m):
    square, both = m.Square(), m.Both()
    square.name = "square"
    assert (square.id, square.greet(), m.name_of(square)) == (1, "I am square", "square")
    both.second = 8
    assert (both.first, both.get(), m.second_of(both), m.Sealed().get()) == (1, 8, 8, 2)
    assert m.nearest(square) == "square"
    with pytest.raises(TypeError):
        m.second_of(m.Sealed())
    with pytest.raises(TypeError, match="abstract"):
        m.Shape()


def test_virtual_inheritance(m):
    bottom = m.Bottom()
    bottom.top = 9
    assert (bottom.left, bottom.right, bottom.bottom, m.top_of(bottom)) == (2, 3, 4, 9)
    assert isinstance(bottom, m.Left) and isinstance(bottom, m.Right)


def test_a_result_has_its_most_derived_bound_class(m):
    square, bottom = m.Square(), m.Bottom()
    assert (type(m.as_named(square)), m.as_named(square)) == (m.Square, square)
    assert (type(m.as_top(bottom)), m.as_top(bottom).bottom) == (m.Bottom, 4)
    assert (type(m.local_square()), m.local_square().sides()) == (m.Square, 5)


def test_operators(m):
    money = same = m.Money(150)
    money += m.Money(50)
    assert money is same
    assert [each.cents for each in (money + money, -money, 3 * money)] == [400, -200, 600]
    assert money == m.Money(200) and money != m.Money(1) and money != "200"
    assert m.Money(1) < money and money > m.Money(1)
    assert (money(1, 2), float(money), bool(m.Money(0)), str(money)) == (203, 2, False, "200c")
    with pytest.raises(TypeError, match="unsupported operand"):
        money + "1"


def test_subscripts(m):
    shelf = m.Shelf()
    shelf[1] = 9
    assert (shelf[0], shelf[1], len(shelf)) == (5, 9, 2)
    with pytest.raises(IndexError):
        shelf[2]


def test_iteration_gives_views_that_keep_the_container(m):
    shelf = m.Shelf()
    for item in shelf:
        item.first *= 10
    items = iter(shelf)
    del shelf, item
    gc.collect()
    assert [item.first for item in items] == [10, 20]


def test_iteration_stops_when_the_container_closes(m):
    with m.Shelf() as shelf:
        items = iter(shelf)
    with pytest.raises(ReferenceError):
        next(items)


def test_an_element_inside_its_iterator_is_copied(m):
    assert [item.first for item in list(m.Countdown(3))] == [3, 2, 1]
    assert list(m.Countdown(0)) == []
    with pytest.raises(RuntimeError, match="ten"):
        list(m.Countdown(12))


@pytest.mark.parametrize(
    ("how", "error", "text"),
    [
        ("runtime", RuntimeError, "café"),
        ("invalid", ValueError, "invalid"),
        ("domain", ValueError, "domain"),
        ("length", ValueError, "length"),
        ("custom", IndexError, "custom"),
        ("overflow", OverflowError, "overflow"),
        ("underflow", ArithmeticError, "underflow"),
        ("memory", MemoryError, "bad_alloc"),
        ("cast", TypeError, "bad_cast"),
        ("system", FileNotFoundError, f"Errno {errno.ENOENT}.*open"),
        ("silent", RuntimeError, "of type Silent"),
        ("literal", RuntimeError, "literal"),
        ("string", RuntimeError, "string"),
        ("number", RuntimeError, "int: 42"),
        ("alien", RuntimeError, "outer::Alien"),
    ],
)
def test_cpp_exceptions_become_python_ones(m, how, error, text):
    with pytest.raises(error, match=text) as caught:
        m.fail(how)
    assert next(each for each in caught.type.__mro__ if each.__module__ == "builtins") is error


def test_a_constructor_that_throws_leaves_nothing(m):
    gc.collect()
    before = ferrule.memory.total_count()
    with pytest.raises(ValueError, match="fragile"):
        m.Fragile(-1)
    assert ferrule.memory.total_count() == before


def test_a_failed_assert_raises(m):
    assert m.checked(1) == 1
    with pytest.raises(AssertionError, match=r"index >= 0.*classes\.hpp:\d+"):
        m.checked(-1)


def test_function_pointers(m):
    assert m.through_pointer(lambda value: value * 5) == 6
    with pytest.raises(ZeroDivisionError):
        m.through_pointer(lambda value: value // 0)


def test_instantiated_templates(m):
    assert (m.IntBox(9).halved(), m.IntBox().get(), m.TextBox("a").get()) == (4, 0, "a")
    assert repr(m.IntBox(2).as_double()) == "2.0"
    assert (m.twice(2), m.twice("a"), m.BoolBox().special()) == (4, "aa", "special")
    assert (m.Row3.width, len(m.Row3().cells)) == (3, 3)


def test_instances_named_by_a_typedef_a_signature_or_a_base(m):
    counter = m.Counter()
    counter.bump()
    assert (m.ShortBox(3).get(), m.long_box().get(), counter.get()) == (3, 7, 1)
    assert m.IntBox(5).wrapped().get().get() == 5


def test_a_wrapper_that_does_not_compile_is_skipped_with_the_reason(m):
    with pytest.raises(ferrule.Error, match=r"operator/|invalid operands"):
        m.TextBox("a").halved()
    assert any("halved" in each["name"] for each in report_of(m)["skipped"])


def test_the_stub_is_typed(m):
    check_stub(m)

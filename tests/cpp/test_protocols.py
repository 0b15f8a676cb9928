"""Python's operations give a class's own answer or raise, and never one about its address."""

import collections
import copy
import operator
import pickle
from pathlib import Path

import numpy as np
import pytest

import ferrule
from support import bind


@pytest.fixture(scope="module")
def m():
    return ferrule.load(Path(__file__).with_name("protocols.hpp"))


def refused(*operations, error=TypeError, match=None):
    for operation in operations:
        with pytest.raises(error, match=match):
            operation()


def test_a_position_is_checked(m):
    bag = m.Bag()
    bag[2] = 7
    assert (list(bag), list(reversed(bag)), m.Block()[1]) == ([4, 5, 7], [7, 5, 4], 2)
    refused(
        *(lambda: bag[3], lambda: bag[-1], lambda: m.Block()[2]),
        lambda: operator.setitem(bag, 3, 0),
        error=IndexError,
    )


def test_a_key_is_not(m):
    sparse, flat = m.Sparse(), m.FlatMap()
    sparse[1000], flat[1000] = 1, 1
    assert list(reversed(sparse)) == list(flat) == [(1000, 1)] and len(sparse) == 1
    assert m.Row()[10] == 14


def test_length_and_iteration(m):
    rows = m.Rows()
    for row in (m.Row(), m.LongRow(), rows.one, rows.reference()):
        assert len(row) == 3
    refused(
        *(lambda: len(m.Vec3()), lambda: len(m.Table()), lambda: list(m.Vec3())),
        *(lambda: list(m.Row()), lambda: reversed(m.Row()), lambda: 4 in m.Row()),
        lambda: m.Table()[0],
        lambda: operator.setitem(m.Row(), 0, 5),
        match="bound",
    )


def test_an_array_of_containers_is_still_an_array(m):
    for count in (1, 2):
        rows = m.Row.new_array(count)
        assert len(rows) == count and [each.first for each in reversed(rows)] == [4] * count
        assert len(next(iter(rows))) == 3 and int(m.Value.new_array(count)) > 4096
    assert len(m.Rows().many) == len(m.Session()) == 1
    assert list(reversed(ferrule.IntPointer([1, 2]))) == [2, 1] and 2 in ferrule.IntPointer([2])


def test_membership(m):
    assert [each in m.Table() for each in ("a", "b", 5, 6, None)] == [1, 0, 1, 0, 0]
    sparse = m.Sparse()
    sparse[7] = 1
    assert (7, 1) in sparse and "x" not in m.Bag()
    refused(lambda: 7 in sparse, match="for a key")


def test_conversions(m):
    assert (int(m.Half(2.5)), bool(m.Half(0.5)), bool(m.Count(0))) == (2, True, False)
    assert not m.Slot() and m.Slot(m.Bag()) and m.no_count()
    assert m.Count(2) == 2 == m.Half(2) == m.Count(2) and m.Count(2) != m.Count(3)
    assert {m.Count(2): "two"}[2] == "two"
    refused(lambda: int(m.Value(1)), lambda: bool(m.Value(0)), lambda: m.Value(1) == 1)


def test_arithmetic_does_not_move_an_object(m):
    refused(lambda: m.Count(1) + 1, lambda: 1 + m.Vec3(), lambda: m.Vec3() - m.Vec3())
    counts = m.Count.new_array(2)
    assert (counts + 1) - counts == 1


def test_comparison_with_none(m):
    assert m.Name("a") == "a" and m.Word() == "w"
    assert m.Name("a") not in [None, 3] and m.Word() not in [None]
    assert operator.eq(m.Link(), None)
    refused(lambda: m.Word() + None)


def test_equality_that_is_not_bound_as_such(m):
    assert m.Differs(1) == m.Differs(1) and operator.eq(m.Differs(1), m.Differs(2)) is False
    generic = m.Generic(1)
    assert generic in {generic} and generic not in [None, object()]
    assert generic == m.Generic(2) and m.Anything()[0] == 1  # as their templates have it
    refused(lambda: generic == [], lambda: hash(m.Differs(1)))


def test_a_class_whose_only_comparison_is_a_template_for_inequality(m):
    one = m.Unlike(1)
    assert one == m.Unlike(1) != m.Unlike(2) and one in {one}
    assert one != object() and operator.eq(one, object()) is False


def test_two_equality_templates_do_not_ask_each_other_for_ever(m):
    assert m.Picky(1) != m.Picky(1) and m.Picky(1) not in [m.Picky(1)]  # C++ has no such ==


def test_an_instance_with_no_name_has_its_equality_template(m):
    assert m.cell_of(1) == m.cell_of(1) != m.cell_of(2)


def test_an_ordering_alone_does_not_compare_addresses():
    source = """
    #include <compare>
    struct Rank { int n; auto operator<=>(const Rank &other) const { return n <=> other.n; } };
    """
    rank = bind(source, ".hpp", std="c++20").Rank
    assert rank(1) <= rank(1)
    refused(lambda: rank(1) == rank(1))


def test_an_object_equals_its_base(m):
    atom = m.Atom()
    assert atom.sized() == atom and atom == atom.sized() and atom.sized() != m.Atom()


def test_a_copy_keeps_its_python_class_and_attributes(m):
    class Noted(m.Block):
        pass

    class Numbers(ferrule.IntPointer):
        __slots__ = ("unit",)

    noted, numbers = Noted(), Numbers([1, 2])
    noted.notes, numbers.unit = [noted], "cm"
    shallow, deep = copy.copy(noted), copy.deepcopy(noted)
    assert type(shallow) is type(deep) is Noted and deep[1] == 2 and deep.address != noted.address
    assert shallow.notes is noted.notes and deep.notes[0] is deep
    assert (copy.copy(numbers).unit, list(copy.copy(numbers))) == ("cm", [1, 2])


def test_a_copy_is_not_restored_a_second_time(m):
    class Doubling(m.Point):
        def __getstate__(self):
            return self.x

        def __setstate__(self, x):
            self.x += x

    point = Doubling(3)
    point.note = "kept"
    for made in (copy.copy(point), copy.deepcopy(point)):
        assert (made.x, made.note) == (3, "kept")


@pytest.mark.parametrize("name", ["Overwriting", "SoleOwning", "Reader"])
def test_an_element_that_the_next_step_overwrites_closes(m, name):
    folder = getattr(m, name)()
    assert [each.id for each in folder] == [1, 2, 3]
    assert all(each.closed for each in list(folder))


@pytest.mark.parametrize("name", ["Replacing", "Input"])
def test_one_that_can_be_kept_is(m, name):
    assert [each.id for each in list(getattr(m, name)())] == [1, 2, 3]


def test_an_iterator_with_state_still_gives_views(m):
    tree = m.Tree()
    for each in list(tree):
        each.id *= 10
    assert [each.id for each in tree.nodes] == [10, 20]


def test_the_copy_from_a_writable_getter_refuses_changes(m):
    scene = m.Scene()
    refused(
        lambda: scene.edit_points().append(m.Point()),
        lambda: setattr(scene.edit_points()[0], "x", 1),
        lambda: setattr(scene.edit_origin(), "x", 1),
        lambda: operator.setitem(scene.edit_extent(), 0, 1),
        lambda: scene.edit_groups()[1].sort(),
        lambda: scene.edit_groups().pop(1),
        lambda: scene.edit_tags().add(2),
        lambda: m.bump(scene.edit_extent(), 1),
    )
    m.bump(scene.edit_extent(), 0)
    scene.read_points()[0].x = 1


def test_and_reads_as_any_other(m):
    scene = m.Scene()
    assert (scene.edit_groups(), repr(scene.edit_tags())) == ({1: [2]}, "{1}")
    extent = scene.edit_extent()
    for own in (copy.copy(extent), extent[:], pickle.loads(pickle.dumps(extent))):
        assert type(own) is list and own == [0, 0]


def test_the_copy_of_a_container_that_others_share_refuses_changes(m):
    tally = m.Tally()
    refused(lambda: tally.shared().append(1))
    assert type(tally.read()) is type(tally.fresh()) is list


def test_a_container_is_written_back_through_a_converting_constructor(m):
    numbers, text = [0], bytearray()
    m.produce(numbers)
    m.produce_each(text, [numbers])
    assert (numbers, text) == ([0, 1, 2, 4], b"3")


def test_a_float_goes_to_the_overload_that_holds_it(m):
    assert (m.keep(0.1), m.keep(1e300), m.keep_real(0.1 + 0j)) == (0.1, 1e300, 0.1)


def test_a_static_method_wins_on_the_class(m):
    job = m.Job(3)
    assert (job.code(), job.code(4), m.Job.code(4), m.Job.code(job)) == (3, -4, -4, 3)
    assert (job.scale(2), m.Job.scale(job, 2)) == (6, -6)


def test_an_array_of_a_larger_class_is_no_array_of_its_base(m):
    parcels = m.Parcel.new_array(2)
    refused(lambda: m.marks_in(parcels, 2), lambda: m.marks_to(parcels, parcels + 1), match="apart")
    assert m.mark_of(parcels) == m.marks_in(parcels[1], 1) == 11
    assert m.marks_in(m.Label.new_array(2), 2) == m.marks_in(list(parcels), 2) == 22


def test_numpy_sees_a_struct_that_starts_with_an_array(m):
    swarm = m.Swarm()
    np.asarray(swarm)["members"]["position"][0, 1, 2] = 5
    assert m.height(swarm.members, 1) == m.height(np.asarray(swarm.members), 1) == 5


def test_the_bytes_of_a_container_are_not_its_pointers(m):
    refused(lambda: bytes(m.Slice()), lambda: np.asarray(m.Slice()), match="holds pointers")
    assert len(m.Slice().as_byte_buffer()) == len(bytes(m.Slice.new_array(1))) == 8


def test_text_is_found_among_characters(m):
    assert [each in m.Slice() for each in ("a", b"bc", "ac", 97)] == [1, 1, 0, 1]


def test_a_conversion_to_text_or_to_an_array_is_not_ignored(m):
    refused(lambda: m.Text() == "a", lambda: m.Text() != "a", lambda: m.Decays()[0])
    assert m.Text() != 3


def test_keys_that_python_cannot_tell_apart_raise(m):
    refused(m.close_together, error=ValueError, match="would be lost")


def test_a_mapping_is_no_sequence_of_its_keys(m):
    refused(lambda: m.first_of(collections.UserDict({0: 5})))


def test_one_list_for_two_parameters_is_one_container(m):
    numbers = []
    m.push_both(numbers, numbers)
    assert numbers == [1, 2]


def test_the_floats_of_an_iterator_are_not_rounded(m):
    assert m.keep_last(iter([0.1])) == 0.1


def test_a_large_int_is_out_of_range_for_the_integer_overload(m):
    refused(lambda: m.pick(2**70), error=OverflowError, match="for long")


def test_a_copy_does_not_cut_off_a_class_that_is_not_bound(m):
    refused(lambda: copy.copy(m.unnamed()), match="derived class")
    assert copy.copy(m.Atom()).extent == 2

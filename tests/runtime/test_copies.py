"""Copies and assignments leave no pointer dangling, and keep nothing for longer than needed."""

import weakref

import numpy as np
import pytest

from ferrule import IntPointer


@pytest.fixture
def m(copies):
    return copies


def point(cell, number, name="a"):
    """Gives a function that says whether the new target is still there."""
    setattr(cell, name, made := IntPointer([number]))
    watch = weakref.ref(made)
    return lambda: watch() is not None


def test_a_result_keeps_what_it_copied_from_an_element(m):
    row = m.Cell.new_array(2)
    other, lives = point(row[0], 1), point(row[1], 2)
    saved, first = m.copy_of(row[1]), m.first_of(row[1])
    row[0].a = row[1].a = None
    assert lives() and not other()
    assert saved.a[0] == 2
    del saved
    assert lives() and first[0] == 2
    del first
    assert not lives()


def test_a_result_takes_only_its_share_of_an_array(m):
    row = m.Cell.new_array(2)
    other, lives = point(row[0], 1), point(row[1], 2)
    saved = m.nth(row, 1)
    row.zero()
    assert (other(), lives(), saved.a[0]) == (False, True, 2)


@pytest.mark.parametrize("get", [lambda cell: cell.first(), lambda cell: cell.first_unless(None)])
def test_a_getter_keeps_what_python_stored(m, get):
    cell = m.Cell()
    lives = point(cell, 8)
    got = get(cell)
    cell.a = None
    assert lives() and got[0] == 8


def test_assigning_a_container_its_own_elements_gathers_nothing(m, owned):
    shelf = m.Shelf([m.Cell(IntPointer([9]))])
    for _ in range(50):
        shelf.cells = shelf.cells
    assert (shelf.cells[0].a[0], owned()[1]) == (9, 2)


def test_a_result_keeps_what_it_copied_from_a_global(m):
    lives = point(m.shared_cell, 3)
    saved = m.copy_of(m.shared_cell)
    m.shared_cell.a = None
    assert lives() and saved.a[0] == 3


def test_copying_back_and_forth_gathers_nothing(m, owned):
    row = m.Cell.new_array(2)
    for number in range(50):
        point(row[0], number)
        row[0] = m.copy_of(row[0])
    assert (row[0].a[0], owned()[1]) == (49, 2)


def test_a_pointer_read_from_a_copied_struct_outlives_the_next_copy(m):
    pair, made = m.Pair(), IntPointer([4])
    watch = weakref.ref(made)
    pair.left = m.cell_of(None, made)
    del made
    pair.left.a = None
    read = pair.left.b
    pair.left = m.Cell()
    assert watch() is not None and read[0] == 4
    del read
    assert watch() is None


def test_operator_assign_moves_the_pins(m):
    target, source = m.Cell(), m.Cell()
    old, new = point(target, 1), point(source, 2)
    target.assign(source)
    source.close()
    assert (old(), new(), target.a[0]) == (False, True, 2)


def test_operator_assign_keeps_the_last_text(m):
    label = m.Label()
    for number in range(20):
        text = np.frombuffer(f"text {number}\0".encode(), np.uint8)
        watch = weakref.ref(text)
        label.assign(text)
    del text
    assert watch() is not None and label.get() == "text 19"
    label.assign("other")
    assert watch() is None


def test_an_operator_that_leaves_a_pointer_alone_leaves_its_pin(m):
    target, source = m.Map(), m.Map()
    lives = point(target, 1, "data")
    point(source, 2, "data")
    target.assign(source)
    assert lives() and target.data[0] == 2


def test_an_assigned_item_keeps_what_it_points_at(m):
    row, cell = m.Row(), m.Cell()
    lives, watch = point(cell, 5), weakref.ref(cell)
    row[1] = cell
    del cell
    assert lives() and watch() is None and row.read(1) == 5


def test_a_call_keeps_what_is_replaced_under_it_until_it_ends(m):
    cell = m.Cell()
    lives, seen = point(cell, 6), []

    def meanwhile():
        cell.a = None
        seen.append(lives())

    assert m.read_linked_after(m.Link(cell), meanwhile) == 6
    assert (seen, lives()) == ([True], False)


@pytest.mark.parametrize(
    ("name", "empty"), [("part", None), ("shared", None), ("parts", []), ("maybe", None)]
)
def test_assigning_an_owning_field_closes_what_a_method_lent(m, name, empty):
    box = m.Box()
    lent, before = getattr(box, f"get_{name}")(), m.Part.alive
    box.name = "text owns no objects"
    assert lent.value == 7
    setattr(box, name, empty)
    assert lent.closed and m.Part.alive == before - 1


@pytest.mark.parametrize(("name", "empty"), [("shared", None), ("parts", []), ("maybe", None)])
def test_what_was_lent_from_another_field_stays_open(m, name, empty):
    box = m.Box()
    lent = {each: getattr(box, f"get_{each}")() for each in ("part", "shared", "parts", "maybe")}
    corner = box.corner
    setattr(box, name, empty)
    assert [each for each in lent if lent[each].closed] == [name] and corner.x == 1


def test_a_part_with_another_owner_stays_open(m):
    box = m.Box()
    lent, share = box.get_shared(), box.shared
    box.shared = None
    assert lent.value == share.value == 7


def test_parts_are_found_in_nested_containers(m):
    yard = m.Yard()
    in_row, in_queue = yard.in_row(), yard.in_queue()
    yard.rows = {}
    assert (in_row.closed, in_queue.closed) == (True, False)
    yard.queue = [m.Part()] * 3000
    last = yard.in_queue()
    yard.queue = []
    assert in_queue.closed and last.closed


def test_only_a_holder_that_points_at_the_old_parts_keeps_them(m):
    box = m.Box()
    viewers, before = [m.Viewer(box, False), m.Viewer(box, True)], m.Part.alive
    lent = box.get_shared()
    for _ in range(2000):
        box.parts = [m.Part()]
    assert m.Part.alive == before + 1 and viewers[1].chosen.value == lent.value == 7


def test_a_long_run_of_assignments_leaves_earlier_views_as_they_were(m):
    box, taken = m.Box(), []
    related, unrelated = box.get_parts(), box.get_shared()
    for _ in range(1200):
        box.parts = [m.Part()]
        taken.append(m.Viewer(box, True))  # So that no address is used twice.
    assert (related.closed, unrelated.closed) == (True, False)


def test_the_fields_and_elements_of_the_owner_stay_open(m):
    boxes = m.Box.new_array(2)
    second, corners = boxes[1], [boxes[0].corner for _ in range(3)]
    lent = m.part_of(boxes[0])
    boxes[0].part = None
    boxes[0].parts = []
    assert lent.closed
    assert (corners[0].x, corners[1].get(), second.get_part().value) == (1, 1, 7)
    second.corner = corners[2]
    boxes.close()
    assert second.closed and corners[0].closed


def test_the_old_part_lasts_for_a_call_that_uses_it(m):
    box = m.Box()
    before = m.Part.alive
    assert m.alive_after(box, lambda: setattr(box, "part", None)) == before
    assert m.Part.alive == before - 1


def test_assigning_a_struct_with_owning_fields_closes_what_it_lent(m):
    trunk = m.Trunk()
    for assign in lambda bag: setattr(trunk, "bag", bag), trunk.bag.assign:
        lent = trunk.bag.first()
        assign(m.Bag())
        assert lent.closed

"""Plain Python that would free, overrun or forget memory if Ferrule did as it was told."""

import gc
import weakref
from pathlib import Path

import numpy as np
import pytest

from ferrule import BytePointer, IntPointer, memory
from support import run_python


@pytest.fixture
def m(objects):
    before = objects.Counted.alive
    yield objects
    gc.collect()
    assert objects.Counted.alive == before


def test_only_the_start_of_a_block_can_be_freed(lib):
    tree = lib.tree_new(1)
    tree.position = 1
    for free in lib.tree_free, lib.tree_burn:
        with pytest.raises(ValueError, match="element"):
            free(tree)
    tree.position = 0
    assert lib.tree_free(tree) == 1

    block = lib.block_new(16)
    with pytest.raises(ValueError, match="not the start"):
        memory.free(block + 4)
    memory.free(block)


def test_a_disowned_block_can_be_freed_or_claimed_again(owned):
    block = memory.malloc(8).disown()
    memory.free(block)
    assert block.closed
    with IntPointer(2).disown().with_deallocator(memory.free):
        assert owned() == (8, 1)
    assert owned() == (0, 0)


@pytest.mark.parametrize("make", [IntPointer, lambda values: np.array(values, np.int32)])
def test_a_result_inside_an_argument_ends_with_it(lib, make):
    second = lib.second_of(make([1, 2, 3]))
    assert (second[1], (second - 1)[0]) == (3, 1)
    with pytest.raises(IndexError):
        second[2]


def test_arrays_that_share_a_length_never_overstate_it(lib):
    with pytest.raises(ValueError, match="right has 3 elements, but must have 1"):
        lib.Columns(left=[1], right=[1, 2, 3])
    columns = lib.Columns(left=[1], right=[2])
    columns.right = [1, 2, 3]
    assert columns.count == 1
    columns.left = [4, 5, 6]
    assert columns.count == 3
    columns.right = None
    assert list(columns.left) == [4, 5, 6]


def test_a_field_in_a_python_buffer_outlasts_the_view_that_set_it(lib):
    storage, values = bytearray(bytes(lib.Link())), IntPointer([7])
    watch = weakref.ref(values)
    lib.Link.from_buffer(storage).values = values
    del values
    assert watch() is not None
    assert lib.link_first(lib.Link.from_buffer(storage)) == 7
    lib.Link.from_buffer(storage).values = None
    assert watch() is None


def test_what_unknown_memory_held_goes_when_that_is_freed(lib):
    before = lib.trees_alive()
    for free in lib.tree_free, lambda tree: tree.with_deallocator().close():
        tree = lib.tree_unowned(1)
        tree.kept = lib.tree_new(2)
        free(tree)
        assert lib.trees_alive() == before


def test_stepping_a_struct_does_not_gather_what_its_fields_once_held(lib, owned):
    link = lib.Link()
    for value in range(50):
        link.values = IntPointer([value])
        link = lib.link_after(link)
    assert (list(link.values), owned()[1]) == ([49], 2)

    link = lib.link_aliased(link)
    link.values = None
    assert (IntPointer.from_pointer(link.user)[0], owned()[1]) == (49, 2)


def test_python_objects_inside_a_record_array_are_not_bytes():
    array = np.zeros(2, [("count", "i8"), ("item", "O")])
    with pytest.raises(TypeError):
        BytePointer.from_buffer(array)
    with pytest.raises(TypeError):
        memory.memset(array, 1, 16)
    assert len(BytePointer.from_buffer(np.zeros(2, [("O", "i8")]))) == 16


def test_a_subclass_with_del_is_released_before_its_cycle_is_cleared(unraisable):
    events = []

    class Noisy(IntPointer):
        def __del__(self):
            events.append(self[0])

    def make_cycle():
        cycle = ["whole"]
        cycle.append(Noisy([5]).with_deallocator(lambda _: events.append(cycle[0])))

    make_cycle()
    gc.collect()
    assert (events, unraisable) == ([5, "whole"], [])


def test_a_subclass_that_skipped_its_constructor_is_not_passed_as_null(m):
    class Unmade(m.Listener):
        def __init__(self):
            pass

    with pytest.raises(ValueError, match=r"super\(\).__init__"):
        m.Speaker().remember(Unmade())


def test_a_reused_struct_starts_as_zeros(m):
    large = m.Large(1)
    large.cells[5] = 3
    del large
    assert m.Large().cells[5] == 0


def test_replacing_what_a_field_owns_closes_its_views(m):
    owner, before = m.Owner(), m.Counted.alive
    owner.one = m.Counted()
    one = owner.one
    owner.other = m.Counted()
    assert not one.closed
    owner.one = None
    assert one.closed

    owner.many = [m.Counted()]
    first = owner.many[0]
    owner.many = []
    with pytest.raises(ReferenceError):
        first.kind()
    assert (m.Counted.alive, owner.other.kind()) == (before + 1, 1)


def test_what_a_field_owned_lasts_while_its_owner_is_pinned(m):
    owner, watcher = m.Owner(), m.Owner()
    owner.one = m.Counted()
    owner.one.text = "kept" * 10
    watcher.seen = [owner.one]
    before = m.Counted.alive
    owner.one = None
    assert (m.Counted.alive, watcher.seen[0].text) == (before, "kept" * 10)


def test_a_pointer_in_a_container_field_borrows_from_what_was_stored(m):
    owner, before, row = m.Owner(), m.Counted.alive, m.Counted.new_array(2)
    owner.seen = [row[1]]
    for _ in range(3):
        owner.seen = [*owner.seen, m.Counted()]
    assert m.Counted.alive == before + 5
    row.close()
    assert [each.closed for each in owner.seen] == [True, False, False, False]
    last = owner.seen[3]
    owner.seen = []
    assert (m.Counted.alive, last.kind()) == (before + 1, 1)


def test_a_closure_dies_when_its_object_is_invalidated(m):
    shelf = m.Shelf()
    sizer = shelf.sizer()
    assert sizer() == m.call_sizer(sizer) == 2
    shelf.clear()
    for use in sizer, lambda: m.call_sizer(sizer):
        with pytest.raises(ReferenceError):
            use()


def test_no_object_is_given_up_to_a_call_with_a_bad_argument(m):
    first, second, closed = m.Counted(), m.Counted(), m.Counted()
    closed.close()
    for rest in (second, 5), (5, ""), (closed, ""):
        with pytest.raises((TypeError, ReferenceError)):
            m.take_both(first, *rest)
        assert not first.closed
        assert not second.closed


def test_an_object_that_a_unique_ptr_took_cannot_be_shared(m):
    class Echo(m.Listener):
        pass

    speaker, echo = m.Speaker(), Echo()
    speaker.own(echo)
    with pytest.raises(ValueError, match="given to C"):
        m.Owner().shared = echo


def test_assigning_a_field_lets_the_old_value_join_a_thread_that_calls_back(objects):
    code = """
        import runpy, sys, ferrule
        m = ferrule.load(runpy.run_path(sys.argv[1])["preset"])
        def worker():
            made = m.Worker()
            made.on_end = lambda: print("ended")
            return made
        owner = m.Owner()
        owner.worker, owner.workers = worker(), [worker()]
        owner.worker, owner.workers = None, []
        print("assigned")
    """
    result = run_python(code, Path(__file__).parent / "samples" / "objects.py", timeout=120)
    assert result.stdout.split() == ["ended", "ended", "assigned"]

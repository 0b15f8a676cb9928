"""Owned, borrowed and pinned, with a library that really frees."""

import copy
import gc
import os
import threading

import numpy as np
import pytest

import ferrule
from ferrule import IntPointer, Pointer


def freed(lib, count):
    return [lib.last_freed(back) for back in reversed(range(count))]


@pytest.mark.parametrize("how", ["close", "destroy"])
def test_use_after_free(lib, how):
    tree = lib.tree_new(1)
    views = [tree.leaf, lib.tree_leaf(tree), tree.cells, lib.tree_same(tree)]
    if how == "close":
        tree.close()
    else:
        assert lib.tree_free(tree) == 1
    assert all(view.closed for view in views)
    with pytest.raises(ReferenceError, match="tree_value: argument 1 is a closed Tree"):
        lib.tree_value(tree)
    with pytest.raises(ReferenceError):
        print(views[1].value)


@pytest.mark.parametrize("alias_of", ["from_pointer", "from_address", "returned", "void"])
def test_freeing_twice_through_an_alias(lib, alias_of):
    tree = lib.tree_new(1)
    alias = {
        "from_pointer": lambda: lib.Tree.from_pointer(tree),
        "from_address": lambda: lib.Tree.from_address(tree.address),
        "returned": lambda: lib.tree_same(tree),
        "void": lambda: lib.Tree.from_pointer(Pointer.from_pointer(tree)),
    }[alias_of]()
    lib.tree_free(alias)
    for each in (tree, alias):
        with pytest.raises(ReferenceError):
            lib.tree_free(each)
        each.close()


def test_destroying_what_the_library_did_not_allocate(lib):
    tree = lib.tree_new(1)
    for wrong in (
        lib.Tree(),
        lib.Tree.new_array(2)[1],
        lib.tree_same(lib.Tree()),
        lib.Tree.from_buffer(bytearray(200)),
        lib.Tree.from_pointer(tree[0]),
    ):
        with pytest.raises(ValueError, match="tree_free: argument 1"):
            lib.tree_free(wrong)
        assert not wrong.closed
    with pytest.raises(ValueError, match="allocated by Ferrule"):
        lib.Tree().with_deallocator()
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(tree)
    with pytest.raises(TypeError, match="None"):
        lib.tree_value(None)


def test_a_thousand_dropped_handles_are_all_freed(lib, owned):
    before = lib.trees_alive()
    trees = [lib.tree_new(i) for i in range(1000)]
    assert lib.trees_alive() == before + 1000 and owned() == (0, 1000)
    del trees
    assert lib.trees_alive() == before and owned() == (0, 0)


def test_an_unowned_result_is_left_alone_until_it_is_claimed(lib):
    before = lib.trees_alive()
    address = lib.tree_unowned(1).address
    assert lib.trees_alive() == before + 1
    tree = lib.Tree.from_address(address)
    leaf = tree.leaf
    lib.tree_free(tree)
    assert tree.closed and leaf.closed
    lib.tree_unowned(2).with_deallocator()
    lib.tree_unowned(3).with_deallocator(lib.tree_free)
    lib.tree_free(lib.tree_unowned(4).with_deallocator(lib.tree_free))
    lib.block_new(8).with_deallocator(lib.block_free)
    assert freed(lib, 4) == [1, 2, 3, 4]


def test_children_outlive_a_dropped_parent(lib):
    children = [
        lib.tree_new(1).leaf,
        lib.tree_leaf(lib.tree_new(2)),
        lib.tree_find(lib.tree_new(3)),
    ]
    assert [child.value for child in children] == [10, 20, 30]


def test_pins_put_off_the_freeing_of_a_closed_parent(lib):
    tree = lib.tree_new(4)
    before = lib.trees_alive()
    found, cells = lib.tree_find(tree), np.asarray(tree.cells)
    assert lib.tree_free(tree) is None and tree.closed
    assert found.value == 40
    del found
    assert cells.tolist() == [0] * 4 and lib.trees_alive() == before
    del cells
    assert lib.trees_alive() == before - 1


def test_holders_are_destroyed_first(lib):
    inner = lib.tree_new(1)
    outer = lib.tree_over(lib.tree_over(inner, 2), 3)
    inner.close()
    del outer
    assert freed(lib, 3) == [3, 2, 1]


def test_holders_are_destroyed_first_by_the_cycle_collector_too(lib):
    trees = [lib.tree_new(1)]
    trees += [lib.tree_over(trees[0], 2)]
    trees += [lib.tree_over(trees[1], 3), trees]
    del trees
    gc.collect()
    assert freed(lib, 3) == [3, 2, 1]


def test_handles_that_keep_each_other_are_collected(lib):
    first, second = lib.tree_new(1), lib.tree_new(2)
    lib.tree_keep(first, second)
    lib.tree_keep(second, first)
    del first, second
    gc.collect()
    assert sorted(freed(lib, 2)) == [1, 2]


def test_keeps_with_replace(lib):
    tree = lib.tree_new(1)
    lib.tree_keep(tree, lib.tree_new(2))
    assert lib.tree_kept_value(tree) == 2
    lib.tree_keep(tree, lib.tree_new(3))
    assert (lib.tree_kept_value(tree), lib.last_freed(0)) == (3, 2)


def test_a_null_handle_is_filled_and_a_failure_frees_it(lib):
    tree = lib.Tree.from_address(0)
    with pytest.raises(ferrule.NativeError) as error:
        lib.tree_open(-1, tree)
    assert (error.value.code, tree.is_null, lib.last_freed(0)) == (5, True, -1)
    lib.tree_open(6, tree)
    assert tree.value == 6 and tree.reference_count == 0
    with pytest.raises(TypeError, match="null handle"):
        lib.tree_open(7, tree)


def test_invalidates(lib):
    tree = lib.tree_new(1)
    borrowed, pinning, cells = lib.tree_leaf(tree), lib.tree_find(tree), np.asarray(tree.cells)
    with pytest.raises(BufferError):
        lib.tree_regrow(tree)
    assert borrowed.value == 10
    del cells
    lib.tree_regrow(tree)
    assert borrowed.closed and pinning.closed and lib.tree_leaf(tree).value == 0


def test_consumes(lib):
    tree = lib.tree_new(1)
    holder, cells = lib.tree_over(tree, 2), np.asarray(tree.cells)
    with pytest.raises(BufferError):
        lib.tree_burn(tree)
    del cells
    with pytest.raises(ferrule.NativeError):
        lib.tree_try_burn(tree, 1)
    assert lib.tree_kept_value(holder) == tree.value == 1
    lib.tree_burn(tree)
    assert tree.closed and holder.closed and freed(lib, 2) == [2, 1]


def test_the_library_can_free_a_struct_that_it_consumes(lib, owned):
    point = lib.Point(3, 4)
    assert lib.point_take(point) == 3 and lib.point_take(lib.Point.new_array(9)) == 0
    assert point.closed and owned() == (0, 0)
    with pytest.raises(ValueError, match="field"):
        lib.point_take(lib.Segment().from_)
    with pytest.raises(TypeError, match="must be a Pointer"):
        lib.point_take(np.zeros(1, np.complex128))


def test_close_on_one_thread_while_another_is_inside_a_call(lib):
    tree, results = lib.tree_new(4), []
    before = lib.trees_alive()
    started, resume = os.pipe(), os.pipe()
    thread = threading.Thread(
        target=lambda: results.append(lib.tree_wait(tree, started[1], resume[0]))
    )
    thread.start()
    try:
        os.read(started[0], 1)
        with pytest.raises(BufferError):
            lib.tree_burn(tree)
        tree.close()
        assert tree.closed and lib.trees_alive() == before
    finally:
        os.write(resume[1], b"x")
        thread.join()
        for descriptor in started + resume:
            os.close(descriptor)
    assert results == [40] and lib.trees_alive() == before - 1


def test_close_from_within_a_callback(lib):
    tree = lib.tree_new(4)
    assert lib.tree_visit(tree, lambda _: tree.close() or 2) == 42
    assert tree.closed and lib.last_freed(0) == 4


def test_close_from_an_arguments_index_or_float(lib, owned):
    class Closer:
        def __index__(self):
            closing.close()
            return 2

    class FloatCloser:
        def __float__(self):
            closing.close()
            return 2.0

    closing = IntPointer([5])
    assert lib.first_plus(closing, Closer()) == 7
    closing = IntPointer([5])
    assert lib.first_times(closing, FloatCloser()) == 10
    closing = lib.Point.new_array(20)
    with pytest.raises(ReferenceError):
        closing.x = FloatCloser()
    closing = lib.Fixed.new_array(20)
    with pytest.raises(ReferenceError):
        closing.bits = Closer()
    assert owned() == (0, 0)


def test_what_a_handle_holds_is_not_destroyed_until_it_is_claimed(lib):
    tree = lib.tree_new(1)
    lib.tree_sprout(tree)
    with pytest.raises(ValueError, match="borrowed from a Tree"):
        lib.tree_free(tree.kept)
    assert lib.tree_free(tree.kept.with_deallocator()) == 8

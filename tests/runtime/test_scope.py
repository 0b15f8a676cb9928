import asyncio
import threading

import pytest

from ferrule import BytePointer, IntPointer, PointerScope


def noted(log, name):
    return IntPointer(1).with_deallocator(lambda _: log.append(name))


def test_releases_in_reverse_order_even_after_an_exception():
    log = []
    with pytest.raises(KeyError), PointerScope():
        noted(log, "first"), noted(log, "second")
        assert log == []
        raise KeyError
    assert log == ["second", "first"]


def test_retained_pointers_and_views_of_outer_ones_survive():
    outer = IntPointer([1])
    with PointerScope():
        view, kept, dropped = outer + 0, IntPointer(1).retain_reference(), IntPointer(1)
        assert (kept.reference_count, dropped.reference_count) == (2, 1)
    assert (view[0], kept.reference_count, dropped.closed) == (1, 1, True)


def test_the_innermost_scope_that_takes_the_type_gets_it():
    with PointerScope():
        with PointerScope(BytePointer) as inner:
            text, number = BytePointer(1), IntPointer(1)
            with pytest.raises(TypeError):
                inner.attach(number)
        assert text.closed and not number.closed
    assert number.closed and IntPointer(1).reference_count == 0
    with pytest.raises(TypeError):
        PointerScope(int)


def test_attach_and_detach():
    earlier = IntPointer(1)
    with PointerScope() as scope:
        escaping = IntPointer(1)
        assert scope.attach(earlier).detach(escaping) is scope
        with pytest.raises(ValueError, match="not in the scope"):
            scope.detach(escaping)
    assert earlier.closed and escaping.reference_count == 0


def test_extend_skips_one_close_and_deallocate_ignores_counts():
    with PointerScope() as scope:
        p = IntPointer(1)
        scope.extend()
    assert not p.closed and IntPointer(1).reference_count == 0
    scope.close()
    assert p.closed
    with scope:
        p = IntPointer(1).retain_reference()
        scope.deallocate()
        assert p.closed


def test_one_failing_deallocator_does_not_stop_the_rest():
    with pytest.raises(ZeroDivisionError), PointerScope():
        first = IntPointer(1)
        IntPointer(1).with_deallocator(lambda _: 1 / 0)
    assert first.closed


def test_scopes_closed_out_of_order():
    first, second = PointerScope().__enter__(), PointerScope().__enter__()
    with pytest.raises(RuntimeError):
        second.__enter__()
    first.close()
    p = IntPointer(1)
    second.close()
    assert p.closed and IntPointer(1).reference_count == 0


def test_a_scope_belongs_to_its_thread():
    made = []
    with PointerScope():
        thread = threading.Thread(target=lambda: made.append(IntPointer(1)))
        thread.start()
        thread.join()
    assert not made[0].closed


def test_a_scope_belongs_to_its_task():
    async def allocate():
        await asyncio.sleep(0)
        return IntPointer(1)

    async def scoped():
        with PointerScope():
            return await allocate(), await asyncio.create_task(allocate())

    async def main():
        return await asyncio.gather(scoped(), allocate())

    (own, childs), siblings = asyncio.run(main())
    assert (own.closed, childs.closed, siblings.closed) == (True, False, False)


def test_handles_and_results_by_value_join_too(lib):
    with PointerScope():
        filled = lib.Tree.from_address(0)
        lib.tree_open(1, filled)
        made = [lib.tree_new(1), filled, lib.point_make(1, 2), lib.Point()]
        made.append(lib.tree_unowned(2).with_deallocator())
    assert all(each.closed for each in made)

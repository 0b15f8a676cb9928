"""What takes a whole process: long chains, steady memory, exit, and workers."""

import os

import pytest

from support import FREE_THREADED

SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")


def test_a_million_links_dropped_or_closed_at_once(run_with_library):
    printed = run_with_library(f"""
        import gc
        from ferrule import IntPointer, memory
        gc.disable()
        def chain(count):
            head = None
            for _ in range(count):
                head = lib.Link(head)
            return head
        head = chain({100_000 if SANITIZED else 1_000_000})
        del head
        print(memory.total_count())

        links = [lib.tree_new(0)]
        for i in range(100_000):
            links.append(lib.tree_over(links[-1], i))
        for link in links:
            link.close()
        print(lib.trees_alive())

        cycle = [chain(100_000)]
        cycle.append(cycle)
        del cycle
        gc.collect()
        print(memory.total_count())

        head = None
        for _ in range(100_000):
            head = IntPointer(1).with_deallocator(lambda _, previous=head: None)
        del head
        if {FREE_THREADED}:  # There only the collector frees a function made at the top level.
            gc.collect()
        print(memory.total_count())
    """)
    assert printed.split() == ["0"] * 4


@pytest.mark.unsanitized  # AddressSanitizer holds freed memory back.
def test_a_million_cycles_leave_memory_flat(run_with_library):
    printed = run_with_library("""
        from ferrule import IntPointer, memory
        def churn(count):
            for i in range(count):
                IntPointer(16)[1:]
                lib.tree_leaf(lib.tree_new(i))
                lib.point_make(1, 2)
                if i % 10 == 0:
                    link = lib.link_after(lib.Link(name=str(i), values=IntPointer([i])))
                    memoryview(link.own)
                    lib.apply_now(lambda value: value, lib.sum([1, 2]))
                    lib.count_up(3)
                    try:
                        lib.add(i, "wrong")
                    except TypeError:
                        pass
        churn(20_000)
        before = memory.physical_bytes()
        churn(1_000_000)
        print(memory.total_bytes(), memory.total_count(), memory.physical_bytes() - before)
    """)
    total_bytes, total_count, growth = map(int, printed.split())
    assert (total_bytes, total_count) == (0, 0) and growth < 1 << 20


def test_exit_with_live_handles_callbacks_and_native_threads(run_with_library):
    printed = run_with_library("""
        import sys, threading
        called = threading.Event()
        sys.survivors = tree, array = lib.tree_new(1), memoryview(ferrule.IntPointer(9))
        lib.tree_watch(tree, lambda value: 0)
        ferrule.PointerScope().__enter__()
        lib.tree_over(tree, 2)
        lib.store_step(lambda value: called.set() or 0)
        for _ in range(4):
            lib.start_thread()
        print(called.wait(60))
    """)
    assert printed == "True\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers(run_with_library, method):
    printed = run_with_library(f"""
        import multiprocessing
        tree = lib.tree_new(4)
        lib.store_step(lambda value: value + 1)

        def work(data):
            with lib.tree_new(1):
                point = lib.Point.from_buffer(data)
                return lib.point_sum(point) + tree.value + lib.run_stored_on_thread()

        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                print(*pool.map(work, [bytes(lib.Point(1, i)) for i in range(2)]), tree.value)
    """)
    assert printed.split() == ["13.0", "14.0", "4"]

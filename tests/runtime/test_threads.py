"""What holds between threads, with a GIL and without one."""

import contextlib
import ctypes
import functools
import gc
import os
import random
import runpy
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest

import ferrule
from ferrule import IntPointer, PointerScope
from ferrule.driver import build
from support import FREE_THREADED, run_python

PRESET = Path(__file__).parent / "samples" / "threads.py"
THREADS = 16
PATIENCE = 60
REFUSALS = ReferenceError, BufferError


@pytest.fixture(scope="module")
def threads():
    return ferrule.load(runpy.run_path(str(PRESET))["preset"])


@pytest.fixture
def m(threads, owned):
    """The sample. The test must leave nothing behind, and the library must see no fault."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield threads
    sys.setswitchinterval(interval)
    gc.collect()
    assert (threads.count_alive(), threads.count_faults(), owned()) == (0, 0, (0, 0))


def together(job, count=THREADS):
    """What `job(index)` gives on each of several threads, which start at once."""
    barrier = threading.Barrier(count)

    def start(index):
        barrier.wait()
        return job(index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(start, range(count)))


def run_with_sample(code):
    start = "import runpy, sys, ferrule; m = ferrule.load(runpy.run_path(sys.argv[1])['preset'])"
    result = run_python(f"{start}\nif True:{code}", PRESET, timeout=120)
    assert result.stderr == ""
    return result.stdout


def test_calls_take_turns(m):
    first = m.add_one()
    counts = together(lambda _: [m.add_one() for _ in range(500)])
    assert sorted(each for own in counts for each in own) == [
        first + 1 + i for i in range(500 * THREADS)
    ]


def test_a_result_is_read_before_the_next_call_starts(m):
    assert together(lambda i: {m.spell(i) for _ in range(1000)}) == [
        {str(i)} for i in range(THREADS)
    ]


def test_a_field_is_never_read_in_the_middle_of_a_call(m):
    bag = m.Bag()

    def job(index):
        for step in range(300):
            if index % 2:
                bag.refill(step % 20)
                bag.label = f"label {step}"
            else:
                assert set(bag.words) <= {"w" * 40}
                assert (bag.label or "label").startswith("label")

    together(job)


def test_calls_that_release_the_gil_run_at_once(m):
    together(lambda _: m.meet(THREADS))


def test_closing_races_with_calls(m):
    stores = [m.store_open() for _ in range(4)]

    def job(index):
        choose, outcomes = random.Random(index), set()
        for _ in range(1000):
            place, action = choose.randrange(4), choose.randrange(10)
            store = stores[place]
            try:
                if action < 3:
                    outcomes.add(m.store_use(store))
                elif action < 6:
                    outcomes.add(m.store_use_freely(store))
                elif action < 8:
                    outcomes.add(m.store_use(m.row_store(m.row_open(store))))
                else:
                    (m.store_close if action == 8 else type(store).close)(store)
                    stores[place] = m.store_open()
            except REFUSALS as error:
                outcomes.add(type(error))
        return outcomes

    assert {7, ReferenceError} <= set().union(*together(job)) <= {7, *REFUSALS}
    stores.clear()


def test_views_and_buffers_race_with_closing(m):
    arrays = [IntPointer([5] * 64)]

    def job(index):
        for step in range(400):
            array = arrays[0]
            with contextlib.suppress(ReferenceError), PointerScope():
                if step % THREADS == index:
                    arrays[0] = IntPointer([5] * 64).retain_reference()
                    array.deallocate()
                else:
                    assert sum(array[8:16]) == 40 and sum(memoryview(array)) == 320
                    assert numpy.from_dlpack(array).sum() == 320

    together(job)
    arrays.clear()


def test_a_list_may_change_while_it_is_converted(m):
    numbers = [1.0] * 100

    def job(index):
        for step in range(500):
            if index % 2:
                numbers[:] = [float(len("x")) for _ in range(100 * (step % 3 + 1))]
            else:
                assert m.sum(numbers) in (100, 200, 300)

    together(job)


def test_callbacks_and_subclasses_on_many_threads(m):
    class Square(m.Shape):
        def sides(self):
            return m.apply(lambda value: value + 1, 3)

    def job(index):
        for step in range(100):
            square = Square()
            square.itself = square if step % 2 else None
            assert m.sides_of(square) == 4
            assert m.apply_on_thread(lambda value: m.sides_of(Square()) + value, index) == 4 + index
            if step % 50 == index:
                gc.collect()

    together(job)


def test_a_callback_that_computes_lets_other_threads_call(m):
    entered, done = threading.Event(), []

    def spin(value):
        entered.set()
        deadline = time.monotonic() + PATIENCE
        while not done and time.monotonic() < deadline:
            pass
        return len(done)

    def job(index):
        if index:
            return m.apply(spin, 0)
        entered.wait()
        done.append(m.spell(1))

    assert together(job, 2) == [None, 1]


def test_python_code_that_blocks_in_a_conversion_lets_other_threads_call(m):
    entered, done = threading.Event(), threading.Event()

    class Slow:
        def __index__(self):
            entered.set()
            return int(done.wait(PATIENCE))

    def job(index):
        if index:
            return m.spell(Slow())
        entered.wait()
        m.spell(0)
        done.set()

    assert together(job, 2) == [None, "1"]


def test_a_call_may_reach_python_by_other_means_and_call_again(m):
    function = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(lambda value: int(m.spell(value)) + 1)
    address = ctypes.cast(function, ctypes.c_void_p).value
    results = together(lambda index: {m.apply_address(address, index) for _ in range(200)})
    assert results == [{index + 1} for index in range(THREADS)]


def test_a_child_never_starts_in_the_middle_of_a_call(m):
    printed = run_with_sample("""
        import os, signal, threading, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        def work():
            while working:
                m.add_one()
        working = True
        workers = [threading.Thread(target=work) for _ in range(4)]
        for worker in workers:
            worker.start()
        statuses = set()
        for _ in range(30):
            if not (child := os.fork()):
                signal.alarm(30)
                m.add_one()
                os._exit(m.count_faults() + m.calls_inside())
            statuses.add(os.waitpid(child, 0)[1])
        working = False
        print(statuses)
    """)
    assert printed == "{0}\n"


def test_exit_while_daemon_threads_call(m):
    run_with_sample("""
        import threading, time
        def work():
            while True:
                m.store_use(m.store_open())
        kept = [m.Bag() for _ in range(100)]
        for _ in range(8):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
    """)


@contextlib.contextmanager
def long_call(m):
    """Another thread is in a call that takes its turn, until the block ends."""
    started, resume = os.pipe(), os.pipe()
    rescue = threading.Timer(PATIENCE, os.write, [resume[1], b"x"])
    with ThreadPoolExecutor(1) as pool:
        rescue.start()
        call = pool.submit(m.pause_for, started[1], resume[0])
        os.read(started[0], 1)
        try:
            yield
            assert not call.done() and rescue.is_alive(), "this thread was held up"
        finally:
            rescue.cancel()
            os.write(resume[1], b"x")
    for descriptor in started + resume:
        os.close(descriptor)


# A skip would fail in CI, so with a GIL these tests do not exist.
if FREE_THREADED:

    def test_the_gil_stays_off(m):
        assert not sys._is_gil_enabled()
        assert run_with_sample(" m.add_one(); print(sys._is_gil_enabled())") == "False\n"

    def test_python_code_is_not_held_up_by_a_native_call(m):
        class Sack(m.Bag):
            pass

        array, cycle, freed = IntPointer(4), [m.Bag(), Sack()], []
        cycle.append(cycle)
        garbage = [
            [m.row_open(m.store_open()) for _ in range(1000)],
            IntPointer(1).with_deallocator(freed.append),
            *(memoryview(array), numpy.from_dlpack(array), iter(array), cycle),
        ]
        del cycle
        with long_call(m):
            assert isinstance(array, ferrule.Pointer)
            garbage.clear()
            gc.collect()
            together(lambda _: gc.collect(), 2)
            assert not freed
        assert len(freed) == 1
        gc.collect()
        assert m.count_alive() == 0

    def test_a_dropped_holder_is_destroyed_before_what_it_keeps(m):
        store = m.store_open()
        rows = [m.row_open(store)]

        class Late:
            """Converting it keeps the lock, so what another thread drops meanwhile must wait."""

            def __index__(self):
                entered.append(True)
                while not dropped:
                    pass
                m.store_clear(store)
                return m.count_alive()

        entered, dropped = [], []
        with ThreadPoolExecutor(1) as pool:
            call = pool.submit(m.spell, Late())
            while not entered:
                pass
            rows.clear()
            dropped.append(True)
        assert call.result() == "1"

    def test_every_way_into_the_runtime_waits_for_its_turn(m):
        array, bag, scope = IntPointer(4), m.Bag(), PointerScope()
        entries = [
            *(m.add_one, m.Bag, IntPointer, iter(array).__next__, scope.extend, array.zero),
            *(ferrule.memory.total_count, ferrule.Callback(int), lambda: ferrule.memory.malloc(1)),
            *(lambda: bag.refill(1), lambda: bag.words, lambda: m.total, lambda: array.limit),
            *(lambda: array[0], lambda: array + 1, lambda: array == array),
            *(functools.partial(each, array) for each in (len, repr, bool, memoryview)),
        ]
        with ThreadPoolExecutor(len(entries)) as pool, long_call(m):
            calls = [pool.submit(each) for each in entries]
            time.sleep(0.2)
            assert [call.done() for call in calls] == [False] * len(calls)
        assert [call.exception() for call in calls] == [None] * len(calls)

    def test_what_a_library_runs_as_it_is_loaded_waits_for_its_turn(m, tmp_path):
        mark, header = tmp_path / "mark", tmp_path / "starting.hpp"
        header.write_text(f'#include <fcntl.h>\ninline int made = creat("{mark}", 0600);')
        build(preset := ferrule.Preset(name="starting", headers=[header]))
        with ThreadPoolExecutor(1) as pool, long_call(m):
            loading = pool.submit(ferrule.load, preset)
            time.sleep(1)
            assert not mark.exists()
        assert mark.exists()
        os.close(loading.result().made)

    def test_exit_does_not_wait_for_good_for_a_daemon_thread(m):
        run_with_sample("""
            import os, threading
            kept, started, resume = m.Bag(), os.pipe(), os.pipe()
            threading.Thread(target=m.pause_for, args=[started[1], resume[0]], daemon=True).start()
            os.read(started[0], 1)
        """)

import gc
import threading
import weakref

import pytest

from ferrule import Callback, memory
from support import run_python


class Adder:
    def __init__(self, amount):
        self.amount = amount

    def __call__(self, value):
        return value + self.amount

    def method(self, value):
        return self(value)


def test_arguments_in_every_register_and_on_the_stack(lib):
    seen = []

    def note(integer, real, point, *rest):
        seen.extend([integer, real, point.x, point.y, *rest])
        return 0.25

    assert lib.mixed(note) == 0.25 and seen == [1, 2.5, 3, 4, 0.5, 5, 6, 7, 8, 9, 10]
    assert lib.point_from(lambda: lib.Point(1, 2)) == 3
    assert lib.length_from(lambda: "é" * 300) == 600
    lib.send_three(lambda values: seen.append(list(values)))
    assert seen[-1] == [1, 2, 3]


def test_any_number_are_live_at_once(lib):
    hooks = [lib.Hooks(step=Adder(i)) for i in range(5000)]
    assert [lib.hooks_run(each, 1) for each in hooks] == list(range(1, 5001))
    assert hooks[7].step.amount == 7


def test_a_transient_callback_is_released_when_the_call_returns(lib):
    adder = Adder(1)
    gone = weakref.ref(adder)
    assert lib.apply_now(adder, 1) == 2
    del adder
    assert gone() is None


def test_exceptions_reach_the_caller(lib):
    with pytest.raises(ZeroDivisionError):
        lib.apply_now(lambda value: lib.apply_now(lambda inner: 1 // inner, value), 0)
    with pytest.raises(TypeError, match="the result must be int"):
        lib.apply_now(lambda value: None, 0)
    with pytest.raises(OverflowError):
        lib.apply_now(lambda value: 2**40, 0)
    with pytest.raises(KeyError):
        lib.point_from(lambda: {}[0])
    with pytest.raises(TypeError, match="must be callable"):
        lib.apply_now(1, 0)


def test_from_a_thread_that_the_call_joins(lib, unraisable):
    main = threading.get_ident()
    assert lib.step_on_thread(lambda value: value + (threading.get_ident() != main)) == 8
    assert lib.step_on_thread(lambda value: 1 // 0) == 0
    assert [type(error) for error in unraisable] == [ZeroDivisionError]


def test_from_a_thread_that_a_destructor_joins(lib):
    seen, tree = [], lib.tree_new(1)
    lib.tree_watch(tree, lambda value: seen.append(value) or 0)
    del tree
    assert seen == [7]


def test_a_cycle_through_a_callback_is_collected_and_still_calls_back(lib):
    seen = []

    class Owner:
        def __init__(self):
            self.tree, self.hooks, self.name = lib.tree_new(9), lib.Hooks(self.notice), "intact"
            lib.tree_watch(self.tree, self.notice)

        def notice(self, value):
            seen.append(self.name)
            return 0

    gone = weakref.ref(Owner())
    gc.collect()
    assert gone() is None and seen == ["intact"] and lib.last_freed(0) == 9


def test_a_closed_callback_returns_zero_and_reaches_no_other(lib, unraisable):
    with Callback(Adder(1)) as callback:
        address = lib.address_of(callback)
        lib.store_step(callback)
        assert lib.run_stored(1) == callback(1) == 2 and lib.address_of(callback) == address
    assert callback.closed and lib.run_stored(1) == 0
    assert lib.apply_now(lambda value: lib.call_address(address, value), 5) == 0
    assert lib.run_stored_on_thread() == 0
    memory.deallocate_references()
    assert [type(error) for error in unraisable] == [ReferenceError] * 3
    with pytest.raises(ReferenceError):
        lib.store_step(callback)


def test_wide_text_arrives_as_a_str(lib):
    received = []
    lib.send_wide(received.append)
    assert received == ["wide"]


def test_native_function_pointers(lib):
    step = lib.native_step()
    assert step(4) == lib.apply(step, 4) == 8 and lib.address_of(step) == int(step)
    assert lib.Hooks(step).step == step and lib.Hooks().step is None
    assert lib.address_of(lib.marker_step()) == 2**64 - 1
    with pytest.raises(ValueError, match="constant"):
        lib.marker_step()(1)
    with pytest.raises(TypeError):
        lib.point_from(step)


def test_with_no_rule_a_callback_is_kept_for_good(run_with_library):
    """In a process of its own: from then on, every call of the module releases the GIL."""
    printed = run_with_library("""
        import gc
        class Doubler:
            def double(self, value):
                return value * 2
        lib.store_step(lambda value: value + 1)
        gc.collect()
        print(lib.run_stored(1), lib.run_stored_on_thread())
        one, other = Doubler(), Doubler()
        first = lib.address_of(one.double)
        print(first == lib.address_of(one.double), first == lib.address_of(other.double))
        lib.store_step(ferrule.Callback(one.double))
        gc.collect()
        print(lib.run_stored(4))
        lib.store_hooks([lib.Hooks(lambda value: -value)])
        print(lib.run_stored(4))
    """)
    assert printed.split() == ["2", "8", "True", "False", "8", "-4"]


def test_a_thread_that_is_still_in_a_closed_callback_can_be_joined():
    header = """
        #include <pthread.h>
        static pthread_t worker;
        static void *work(void *task) { ((void (*)(void))task)(); return 0; }
        static inline void start(void (*f)(void)) { pthread_create(&worker, 0, work, (void *)f); }
        static inline void join(void) { pthread_join(worker, 0); }
    """
    code = """
        import sys, threading, time, ferrule, support
        m = support.bind(sys.argv[1])
        entered = threading.Event()
        with ferrule.Callback(lambda: (entered.set(), time.sleep(0.2))) as task:
            m.start(task)
            entered.wait()
        m.join()
    """
    run_python(code, header, timeout=60)

"""Where the address of a callback comes from, and who gets it next."""

import gc
import weakref

import pytest

from ferrule import Callback


class Stepper:
    def step(self, value):
        return value + 1


def address_while_open(lib, function):
    with Callback(function) as callback:
        return lib.address_of(callback)


def test_the_same_callable_gets_its_address_back(lib):
    stepper, append = Stepper(), [].append
    for get in (lambda: abs, lambda: stepper.step, lambda: append, lambda: Stepper):
        assert len({address_while_open(lib, get()) for _ in range(200)}) == 1
    with Callback(stepper.step) as again:
        assert lib.call_address(lib.address_of(again), 1) == 2


def test_a_field_and_a_callback_use_the_same_addresses(lib):
    def step(value):
        return value

    addresses = set()
    for _ in range(100):
        with Callback(step) as first, Callback(step) as second:
            addresses |= {lib.address_of(first), lib.address_of(second)}
        hooks = lib.Hooks(step)
        addresses.add(lib.address_of(hooks.step))
    assert len(addresses) <= 3


def test_a_new_callable_in_the_place_of_a_dead_one_gets_a_new_address(lib):
    class Slotted:
        __slots__ = ()

        def __call__(self, value):
            return value

    for make in (lambda: Stepper().step, lambda: [].append, lambda: lambda value: 0, Slotted):
        assert len({address_while_open(lib, make()) for _ in range(300)}) == 300


def test_a_remembered_callable_is_not_kept_alive(lib):
    stepper = Stepper()
    gone = weakref.ref(stepper)
    address_while_open(lib, stepper.step)
    del stepper
    gc.collect()
    assert gone() is None


def test_in_a_process_that_may_not_make_memory_executable(run_with_library):
    printed = run_with_library("""
        import ctypes
        PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
        if ctypes.CDLL(None).prctl(PR_SET_MDWE, *map(ctypes.c_ulong, (REFUSE_EXEC_GAIN, 0, 0, 0))):
            print("no such option")
        print(sum(lib.apply(lambda value, k=k: value + k, 0) for k in range(5000)))
    """)
    if "no such option" in printed:
        pytest.xfail("PR_SET_MDWE needs Linux 6.3")
    assert int(printed) == sum(range(5000))


def test_after_a_daemon_has_closed_every_descriptor(run_with_library):
    printed = run_with_library("""
        import os
        os.closerange(3, 200)
        others = [open(os.devnull) for _ in range(20)]
        print(sum(lib.apply(lambda value, k=k: value + k, 0) for k in range(5000)))
    """)
    assert int(printed) == sum(range(5000))

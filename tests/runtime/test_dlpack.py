"""Pointers as DLPack tensors."""

import ctypes
import gc
import threading

import numpy as np
import pytest

import ferrule
from ferrule import BytePointer, DoublePointer
from support import bind

SOURCE = """
#include <stdbool.h>
typedef struct { float cells[2][3]; bool flags[2]; double _Complex roots[1]; } grid;
typedef struct __attribute__((packed)) { char tag; int values[2]; } packed;
static const short primes[] = {2, 3, 5};
"""


@pytest.fixture(scope="module")
def m():
    return bind(SOURCE)


class Old:
    """Passes on none of what DLPack 1.0 added."""

    def __init__(self, source):
        self.source = source

    def __dlpack__(self, stream=None):
        return self.source.__dlpack__()


@pytest.mark.parametrize("name", ["Byte", "Short", "Int", "Long", "SizeT", "Float", "Double"])
@pytest.mark.parametrize("wrap", [lambda each: each, Old], ids=["versioned", "unversioned"])
def test_the_array_shares_the_elements(name, wrap):
    pointer = getattr(ferrule, f"{name}Pointer")([1, 2, 3])
    array = np.from_dlpack(wrap(pointer[1:]))
    pointer[2] = 7
    assert array.tolist() == [2, 7] and array.dtype == np.asarray(pointer).dtype


def test_arrays_keep_their_rank_and_type(m):
    grid = m.grid()
    np.from_dlpack(grid.cells)[1, 2] = 4
    assert grid.cells[1][2] == 4
    assert (np.from_dlpack(grid.flags).dtype, np.from_dlpack(grid.roots).dtype) == (bool, complex)
    assert np.from_dlpack(grid.cells[:0]).shape == (0, 3)


def test_const_memory_stays_read_only(m):
    assert not np.from_dlpack(m.primes).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        m.primes.__dlpack__()
    copy = np.from_dlpack(m.primes, copy=True)
    copy[0] = 1
    assert (copy.tolist(), m.primes[0]) == ([1, 3, 5], 2)


def test_the_memory_lasts_until_the_consumer_is_done():
    gc.collect()
    before = ferrule.memory.total_count()
    pointer = DoublePointer([1, 2] * 100)
    array, unused = np.from_dlpack(pointer), pointer.__dlpack__()
    pointer.close()
    del pointer
    assert array.sum() == 300
    del array
    assert ferrule.memory.total_count() == before + 1
    del unused
    assert ferrule.memory.total_count() == before


def test_the_consumer_may_end_it_on_a_thread_without_the_gil():
    gc.collect()
    before = ferrule.memory.total_count()
    capsule = BytePointer(500).__dlpack__(max_version=(1, 0))
    get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    tensor = get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    used = b"used_dltensor_versioned"
    get(("PyCapsule_SetName", ctypes.pythonapi))(capsule, used)
    del capsule
    assert ferrule.memory.total_count() == before + 1
    deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(
        ctypes.c_void_p.from_address(tensor + 16).value
    )
    thread = threading.Thread(target=deleter, args=[tensor])
    thread.start()
    thread.join()
    assert ferrule.memory.total_count() == before


def test_a_mixin_s_array_is_exported_with_its_strides():
    whole = np.arange(24.0).reshape(2, 3, 4)
    part = whole.transpose(2, 0, 1)[::-2]

    class Mixed(DoublePointer):
        __ferrule_buffer__ = False

        def __array__(self, dtype=None, copy=None):
            return part

    shared, copy = np.from_dlpack(Mixed(1)), np.from_dlpack(Mixed(1), copy=True)
    assert shared.tolist() == copy.tolist() == part.tolist()
    assert np.shares_memory(shared, whole) and not np.shares_memory(copy, whole)


def test_what_cannot_be_exported_raises(m):
    with pytest.raises(BufferError, match="no type for the items"):
        np.from_dlpack(m.grid())
    with pytest.raises(BufferError, match="misaligned"):
        np.from_dlpack(m.packed().values)
    with pytest.raises(BufferError, match="no known length"):
        np.from_dlpack(DoublePointer.from_address(4096))
    pointer = DoublePointer(1)
    with pytest.raises(BufferError, match="device"):
        pointer.__dlpack__(dl_device=(2, 0))
    with pytest.raises(TypeError, match="max_version"):
        pointer.__dlpack__(max_version=1)
    pointer.close()
    with pytest.raises(ReferenceError):
        np.from_dlpack(pointer)

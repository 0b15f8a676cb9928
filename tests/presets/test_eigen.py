"""The built-in preset, against ml_dtypes and NumPy."""

import gc
import importlib
import math

import numpy as np
import pytest

from support import require_module

require_module("tensorflow", "tensorflow")
ml_dtypes = importlib.import_module("ml_dtypes")


@pytest.fixture(scope="module")
def eigen():
    return importlib.import_module("ferrule.presets.eigen")


def test_bfloat16_traits(eigen):
    traits = eigen.bfloat16NumTraits
    assert (traits.IsInteger, traits.IsSigned, traits.RequireInitialization) == (0, 1, 0)
    limits = traits.highest(), traits.lowest(), traits.infinity(), traits.quiet_NaN()
    assert all(isinstance(limit, eigen.bfloat16) for limit in limits)
    assert [limit.value for limit in limits] == [0x7F7F, 0xFF7F, 0x7F80, 0x7FC0]
    assert math.isnan(float(traits.quiet_NaN()))


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("bfloat16", ml_dtypes.bfloat16), ("half", "f2"), ("float", "f4"), ("double", "f8")],
)
def test_floating_traits(eigen, name, dtype):
    traits, expected = getattr(eigen, f"{name}NumTraits"), ml_dtypes.finfo(dtype)
    assert float(traits.highest()) == float(expected.max) == -float(traits.lowest())
    assert traits.digits() == expected.nmant + 1
    assert float(traits.infinity()) == math.inf and not traits.IsInteger


def test_integer_traits(eigen):
    traits = eigen.intNumTraits
    assert (traits.lowest(), traits.highest(), traits.IsInteger) == (-(2**31), 2**31 - 1, 1)


def test_traits_are_pointers(eigen):
    traits = eigen.bfloat16NumTraits
    assert not traits().is_null
    many = traits.new_array(3)
    many.position = 1
    assert int(many.get_pointer(1)) == many.address + 2
    assert int(traits.from_pointer(many)) == int(many)


def test_arithmetic_rounds_as_ml_dtypes_does(eigen):
    ours, theirs = eigen.bfloat16, ml_dtypes.bfloat16
    for a, b in [(1.5, 2.0), (0.1, 3.7), (-255.0, 1e-3), (3, 7)]:
        assert float(ours(a) * ours(b)) == float(theirs(a) * theirs(b))
        assert float(ours(a) + ours(b)) == float(theirs(a) + theirs(b))
        assert float(ours(a) / ours(b)) == float(theirs(a) / theirs(b))
        assert (ours(a) < ours(b)) == (a < b)


@pytest.mark.parametrize(("name", "dtype"), [("bfloat16", ml_dtypes.bfloat16), ("half", "f2")])
def test_arrays_share_memory_with_numpy(eigen, name, dtype):
    cls = getattr(eigen, name)
    array = np.array([[1.5, 2], [3, 4]], dtype)
    pointer = cls.from_numpy(array)
    assert (pointer.address, len(pointer)) == (array.ctypes.data, 4)
    array[1, 0] = 7
    del array
    gc.collect()
    assert [float(each) for each in pointer] == [1.5, 2, 7, 4]

    owned = cls.new_array(3)
    view = owned.to_numpy()
    view[:] = [1, 2, 3]
    assert view.dtype == dtype and float(owned[2]) == 3
    owned.position = 1
    assert owned.to_numpy().tolist() == [2, 3]
    owned.close()
    assert view.tolist() == [1, 2, 3]


def test_arrays_that_cannot_be_shared_are_refused(eigen):
    with pytest.raises(TypeError, match="expected an array of bfloat16, not float16"):
        eigen.bfloat16.from_numpy(np.zeros(2, "f2"))
    with pytest.raises(ValueError, match="not contiguous"):
        eigen.bfloat16.from_numpy(np.zeros(4, ml_dtypes.bfloat16)[::2])

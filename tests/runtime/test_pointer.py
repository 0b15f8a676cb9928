"""Pointer and the typed pointers, with no library."""

import copy
import pickle
import weakref

import numpy as np
import pytest

import ferrule
from ferrule import BytePointer, DoublePointer, IntPointer, Pointer, PointerPointer, sizeof

INTEGERS = {
    "BytePointer": np.int8,
    "UBytePointer": np.uint8,
    "ShortPointer": np.int16,
    "UShortPointer": np.uint16,
    "IntPointer": np.int32,
    "UIntPointer": np.uint32,
    "LongPointer": np.int64,
    "ULongPointer": np.uint64,
    "SizeTPointer": np.uintp,
}


@pytest.mark.parametrize(("name", "dtype"), INTEGERS.items())
def test_integer_pointers_hold_their_whole_range_and_no_more(name, dtype):
    cls, limits = getattr(ferrule, name), np.iinfo(dtype)
    p = cls([limits.min, limits.max])
    assert list(p) == [limits.min, limits.max]
    assert (sizeof(cls), sizeof(p), np.asarray(p).dtype) == (limits.bits // 8,) * 2 + (dtype,)
    for outside in (limits.min - 1, limits.max + 1, 10**5000):
        with pytest.raises(OverflowError):
            p[0] = outside
    for wrong in (1.0, None, "12"):
        with pytest.raises(TypeError):
            p[0] = wrong
    assert p[0] == limits.min


def test_float_and_bool_pointers():
    assert list(DoublePointer([0.1, 2, np.float32(0.5)])) == [0.1, 2.0, 0.5]
    assert list(ferrule.FloatPointer([0.5, float("inf")])) == [0.5, float("inf")]
    assert list(ferrule.BoolPointer([True, np.False_])) == [True, False]
    with pytest.raises(OverflowError):
        ferrule.FloatPointer([1e300])
    with pytest.raises(TypeError):
        DoublePointer(["1"])


def test_constructors():
    assert list(IntPointer(3)) == [0, 0, 0] and list(IntPointer.new_array(2)) == [0, 0]
    assert list(IntPointer(range(3))) == list(IntPointer(np.arange(3))) == [0, 1, 2]
    assert list(IntPointer(np.arange(6, dtype=np.int32)[::2])) == [0, 2, 4]
    assert list(IntPointer(np.int64(2))) == [0, 0]
    assert len(IntPointer(0)) == 0 and not IntPointer(0).is_null
    assert IntPointer().is_null and Pointer().is_null
    source = IntPointer([1, 2])
    assert list(IntPointer(source)) == [1, 2] and IntPointer(source) != source
    with pytest.raises(ValueError, match="negative"):
        IntPointer(-1)
    with pytest.raises(TypeError):
        IntPointer(1.5)
    with pytest.raises(TypeError, match="already initialised"):
        source.__init__(4)


@pytest.mark.parametrize("count", [2**61, 2**62, 2**63 - 1, 2**64, 2**200])
def test_sizes_that_overflow(count):
    for make in (IntPointer, DoublePointer.new_array, lambda n: ferrule.memory.calloc(n, 8)):
        with pytest.raises((MemoryError, OverflowError)):
            make(count)


def test_byte_pointer_is_a_c_string():
    text = BytePointer("héllo")
    assert (text.string(), text.limit, text.capacity) == ("héllo", 6, 7)
    assert bytes(text) == "héllo".encode()
    assert BytePointer(b"a\0b").string() == "a" and bytes(BytePointer(b"a\0\xff")) == b"a\0\xff"
    assert BytePointer("\udcff").string() == "\udcff"
    assert text[:1].string() == "h"
    with pytest.raises(TypeError):
        IntPointer(1).string()


def test_pointer_pointer_keeps_what_it_points_at(owned):
    pointers = PointerPointer([IntPointer([7, 8]), "text", None])
    assert list(pointers[0]) == [7, 8] and pointers[1].string() == "text" and pointers[2] is None
    pointers[0] = pointers[1] = None
    assert owned() == (24, 1)
    many = PointerPointer([IntPointer([i]) for i in range(3000)])
    assert [each[0] for each in many] == list(range(3000))


def test_position_limit_and_capacity():
    p = IntPointer([0, 1, 2, 3, 4])
    p.position, p.limit = 1, 4
    assert (list(p), len(p), p[-1], int(p)) == ([1, 2, 3], 3, 3, p.address + 4)
    for name, value in [
        ("position", -1),
        ("position", 5),
        ("position", None),
        ("limit", 0),
        ("limit", 6),
        ("limit", None),
        ("capacity", 6),
        ("capacity", 0),
        ("capacity", None),
    ]:
        with pytest.raises(ValueError, match=name):
            setattr(p, name, value)
    assert (p.position, p.limit, p.capacity) == (1, 4, 5)
    p.capacity = 2
    assert (p.limit, p.capacity) == (2, 2)
    p.capacity = 5
    assert list(p) == [1, 2, 3, 4]


def test_unbounded_pointers_index_but_do_not_iterate():
    memory = IntPointer([5, 6, 7])
    p = IntPointer.from_address(memory.address)
    assert (p.limit, p.capacity, p[2], list(p[1:3])) == (None, None, 7, [6, 7])
    for use in (len, iter, list):
        with pytest.raises(TypeError, match="no known length"):
            use(p)
    for index in (-1, 2**62, slice(-1, None), slice(0, -1)):
        with pytest.raises(IndexError):
            p[index]
    with pytest.raises(ValueError, match="no known length"):
        p.zero()
    p.capacity = 3
    assert list(p) == [5, 6, 7]
    p.capacity = None
    assert p.limit is None


def test_an_index_past_the_end_through_every_kind_of_view():
    p = IntPointer([1, 2, 3, 4])
    views = [
        (p, 4),
        (p[1:3], 2),
        (p[2:99], 2),
        (p + 3, 1),
        (p + 4, 0),
        (p.get_pointer(1), 3),
        (BytePointer.from_pointer(p), 16),
        (DoublePointer.from_pointer(p + 1), 1),
        (p.get_pointer(1, ferrule.LongPointer), 1),
        (IntPointer.from_buffer(bytearray(11)), 2),
    ]
    for view, length in views:
        assert len(view) == length
        for index in (length, -length - 1, 2**70):
            with pytest.raises(IndexError):
                view[index]
            with pytest.raises(IndexError):
                view[index] = 0
    for distance in (5, -1, 2**62, -(2**62)):
        with pytest.raises(IndexError):
            p + distance
    assert ((p + 3) - 2)[0] == 2 and (1 + p) - p == 1


def test_slices_are_views_and_take_assignment():
    p = IntPointer(4)
    p[1:3][0] = 9
    p[2:] = [7, 8]
    assert list(p) == [0, 9, 7, 8] and list(reversed(p)) == [8, 7, 9, 0]
    with pytest.raises(ValueError, match="3 elements were given for 2"):
        p[:2] = [1, 2, 3]
    with pytest.raises(TypeError):
        p[:2] = [1, "2"]
    with pytest.raises(ValueError, match="step"):
        p[::2]
    assert list(p) == [0, 9, 7, 8]


def test_put_fill_and_zero():
    p = IntPointer(4)
    assert p.fill(1) is p and list(p) == [0x01010101] * 4
    p.position, p.limit = 1, 3
    assert p.zero() is p and p.put(IntPointer([5])) is p
    with pytest.raises(IndexError):
        p.put(IntPointer(3))
    with pytest.raises(OverflowError):
        p.fill(256)
    p.position, p.capacity = 0, 4
    assert list(p) == [0x01010101, 5, 0, 0x01010101]
    assert list(p.put([1, 2])[:3]) == [1, 2, 0]


def test_null():
    p = IntPointer([1])
    assert p and not p.is_null
    p.set_null()
    assert not p and p.is_null and (p.address, int(p), len(p)) == (0, 0, 0)
    with pytest.raises(ValueError, match="null"):
        p[0]
    assert IntPointer.from_address(0).is_null and IntPointer.from_pointer(None).is_null


def test_set_null_does_not_lose_the_memory(owned):
    p = IntPointer(4)
    p.set_null()
    assert owned() == (16, 1)
    del p
    assert owned() == (0, 0)


def test_use_after_close(owned):
    with IntPointer([1, 2]) as p:
        views = [p + 1, p[:1], BytePointer.from_pointer(p)]
        iterator = iter(p)
    assert owned() == (0, 0)
    for each in (p, *views):
        assert each.closed and each.is_null and "closed" in repr(each)
        for use in (len, int, list, np.asarray, memoryview, copy.copy, Pointer.zero):
            with pytest.raises(ReferenceError):
                use(each)
        with pytest.raises(ReferenceError):
            each[0]
        with pytest.raises(ReferenceError):
            each[0] = 1
        each.close()
    with pytest.raises(ReferenceError):
        next(iterator)


def test_closing_a_view_closes_only_that_view():
    p = IntPointer([1, 2])
    view = p + 1
    further = view + 0
    view.close()
    assert view.closed and (p[1], further[0]) == (2, 2)


def test_a_view_keeps_its_root_and_makes_no_chain(owned):
    view = IntPointer([1, 2, 3]) + 1
    between = weakref.ref(view)
    view = view + 1
    assert between() is None and view[0] == 3 and owned() == (12, 1)
    del view
    assert owned() == (0, 0)


def test_reference_counts():
    p = IntPointer(1)
    assert p.reference_count == 0 and p.retain_reference().retain_reference() is p
    assert p.release_reference() is False and p.reference_count == 1
    p.retain_reference().close()
    assert not p.closed and p.release_reference() is True
    assert p.closed and p.reference_count is None and p.release_reference() is False
    view = IntPointer(1) + 0
    assert view.retain_reference().reference_count is None and view.deallocator is None
    forced = IntPointer(1).retain_reference().retain_reference()
    forced.deallocate()
    assert forced.closed


def test_disown_hands_the_memory_to_the_c_allocator(owned):
    p = IntPointer([3])
    p.disown()
    assert owned() == (0, 0) and p.reference_count is None
    again = IntPointer.from_address(p.address)
    del p
    assert again[0] == 3
    ferrule.memory.free(again)
    assert again.closed


def test_with_deallocator_runs_once_with_a_live_pointer(owned):
    memory, seen = IntPointer([4]), []

    def release(pointer):
        seen.append((type(pointer), pointer[0], pointer))

    p = IntPointer.from_address(memory.address)
    assert p.deallocator is None and p.with_deallocator(release) is p
    assert p.deallocator is release and p.reference_count == 0 and owned() == (4, 2)
    p.close()
    p.close()
    del p
    ((kind, value, given),) = seen
    assert (kind, value, given.closed) == (IntPointer, 4, True)
    with pytest.raises(ValueError, match="already has an owner"):
        (memory + 0).with_deallocator(release)
    with pytest.raises(TypeError, match="no Handle rule"):
        IntPointer.from_address(8).with_deallocator()
    memory.deallocator(memory)
    assert memory.closed


def test_a_deallocator_that_raises(owned, unraisable):
    def fail(pointer):
        raise KeyError("deallocator")

    p = IntPointer(4).with_deallocator(fail)
    with pytest.raises(KeyError):
        p.close()
    assert p.closed and not unraisable
    IntPointer(4).with_deallocator(fail)
    assert [type(error) for error in unraisable] == [KeyError] and owned() == (0, 0)


def test_equality_hash_and_repr():
    p = IntPointer([1, 2, 3])
    assert p + 1 == p[1:] == BytePointer.from_pointer(p) + 4 and p != p + 1 and p != int(p)
    assert len({p, p + 0, p + 1}) == 2
    p.position = 1
    assert repr(p) == f"<IntPointer at {int(p):#x} owned position=1 limit=3 capacity=3 [2, 3]>"
    assert repr(IntPointer()) == "<IntPointer null>" and repr(IntPointer(99)).endswith("0, ...]>")


def test_copy_and_pickle():
    p = IntPointer([1, 2])
    for duplicate in (copy.copy(p), copy.deepcopy(p)):
        duplicate[0] = 5
        assert (list(p), list(duplicate)) == ([1, 2], [5, 2])
    with pytest.raises(TypeError, match=r"bytes.*from_buffer"):
        pickle.dumps(p)
    assert list(IntPointer.from_buffer(bytes(p))) == [1, 2]


def test_python_subclasses(owned):
    class Vector(IntPointer):
        def __init__(self, *values):
            super().__init__(values)
            self.note = "mine"

    vector = Vector(1, 2)
    assert (list(vector), vector.note, owned()) == ([1, 2], "mine", (8, 1))
    assert type(Vector.new_array(1)) is type(Vector.from_pointer(vector)) is Vector
    del vector
    assert owned() == (0, 0)


def test_close_from_an_index_or_a_value():
    class Closer:
        def __index__(self):
            p.close()
            return 0

    for use in (
        lambda p: p[Closer()],
        lambda p: p[Closer() :],
        lambda p: p + Closer(),
        lambda p: p.fill(Closer()),
        lambda p: p.put([Closer()]),
        lambda p: p.__setitem__(0, Closer()),
        lambda p: p.__setitem__(slice(0, 1), [Closer()]),
        lambda p: setattr(p, "position", Closer()),
    ):
        p = IntPointer(1)
        with pytest.raises(ReferenceError):
            use(p)


def test_the_metaclass_is_only_for_pointers():
    with pytest.raises(TypeError, match="only subclasses of Pointer"):
        type(Pointer)("Impostor", (), {})

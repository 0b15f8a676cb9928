"""NumPy and the buffer protocol, both ways."""

import array

import numpy as np
import pytest

from ferrule import BytePointer, IntPointer, Pointer, offsetof, sizeof
from support import bind


def test_views_share_memory_from_position_to_limit():
    p = IntPointer([1, 2, 3, 4])
    p.position, p.limit = 1, 3
    np.asarray(p)[0] = 9
    assert p.as_buffer().tolist() == [9, 3] and p.as_buffer().format == "i"
    assert p.as_byte_buffer().format == "B" and len(p.as_byte_buffer()) == 8


@pytest.mark.parametrize("export", [np.asarray, memoryview, IntPointer.as_buffer])
@pytest.mark.parametrize("close", [True, False])
def test_a_view_outlives_its_pointer(owned, export, close):
    p = IntPointer([1, 2, 3])
    view = export(p + 1)
    if close:
        p.close()
    del p
    assert view.tolist() == [2, 3] and owned() == (12, 1)
    del view
    assert owned() == (0, 0)


def test_numpy_cannot_swallow_the_errors():
    with pytest.raises(ValueError, match="null"):
        np.asarray(IntPointer())
    with pytest.raises(BufferError, match="no known length"):
        np.asarray(IntPointer.from_address(64))


def test_from_buffer_holds_the_buffer_until_its_last_view_closes():
    data = bytearray(8)
    p = IntPointer.from_buffer(data)
    second = p + 1
    p.close()
    second[0] = 1
    with pytest.raises(BufferError):
        data.clear()
    second.close()
    assert data.pop(4) == 1
    constant = BytePointer.from_buffer(b"ab")
    with pytest.raises(TypeError, match="const"):
        constant[0] = 1
    assert not np.asarray(constant).flags.writeable
    with pytest.raises(TypeError, match="contiguous"):
        Pointer.from_buffer(np.zeros(4)[::2])


def test_buffers_as_arguments(lib):
    values = np.array([1, 2, 3], np.int32)
    assert lib.sum(values) == lib.sum(array.array("i", [1, 2, 3])) == lib.sum((1, 2, 3)) == 6
    assert int(lib.second_of(values)) == values.ctypes.data + 4
    for wrong in (
        values.astype(np.int64),
        values.astype(np.float32),
        values.astype(">i4"),
        b"1234",
    ):
        with pytest.raises(TypeError, match="sum: argument 1"):
            lib.sum(wrong)
    with pytest.raises(TypeError, match="contiguous"):
        lib.sum(values[::2])
    with pytest.raises(ValueError, match="aligned"):
        lib.sum(np.zeros(9, np.uint8)[1:].view(np.int32))


def test_bytes_where_the_library_writes(lib):
    for constant in (b"abc", "abc", BytePointer.from_buffer(b"abc")):
        with pytest.raises(TypeError):
            lib.shout(constant)
    text = bytearray(b"abc")
    lib.shout(text)
    assert text == b"!bc"


def test_structs_have_a_structured_dtype(lib):
    segments = lib.Segment.new_array(2)
    view = np.asarray(segments)
    assert view.shape == (2,) and view.dtype.itemsize == sizeof(lib.Segment)
    assert view.dtype.fields["tags"][1] == offsetof(lib.Segment, "tags")
    view["to"]["y"] = [1.5, 2.5]
    view["tags"][1] = [4, 5, 6]
    assert (segments[1].to.y, list(segments[1].tags)) == (2.5, [4, 5, 6])
    assert np.asarray(lib.Grid(cells=[[1, 2, 3], [4]]).cells).tolist() == [[1, 2, 3], [4, 0, 0]]
    assert np.asarray(lib.Aligned()).dtype.itemsize == 64


def test_structured_arrays_as_struct_pointers(lib):
    points = np.array([(1, 2), (3, 4)], [("x", "f8"), ("y", "f8")])
    lib.point_flip(points)
    assert points.tolist() == [(2, 1), (3, 4)] and lib.points_sum(points) == 10
    assert lib.points_sum(np.array([1 + 2j])) == 3
    assert lib.Point.from_buffer(points)[1].y == 4
    for wrong in ([("x", "i8"), ("y", "f8")], [("x", "f4"), ("y", "f4")], [("x", ">f8", 2)]):
        with pytest.raises(TypeError):
            lib.points_sum(np.zeros(2, wrong))


def test_an_instance_has_its_dtype_before_any_member_is_used():
    header = """
    template <class T> struct Pair { T a, b; };
    template <class T> Pair<T> pair(T a) { return {a, a + 1}; }
    template <class T> struct Flat {
        Pair<T> pair;
        static T last(const Pair<T> *pairs) { return pairs[1].b; }
    };
    """
    m = bind(header, ".hpp")
    assert np.asarray(m.pair(1.5)).tolist() == [(1.5, 2.5)]
    assert np.asarray(m.Flat["short"]()).dtype["pair"].names == ("a", "b")
    assert m.Flat[int].last(np.array([(1, 2), (3, 4)], [("a", "i4"), ("b", "i4")])) == 4


def test_a_class_can_decline_the_buffer_protocol_for_its_own_dtype(lib):
    class Complex(lib.Point):
        __ferrule_buffer__ = False

        def __array__(self, dtype=None, copy=None):
            return np.frombuffer(self.as_byte_buffer(), np.complex128)

    assert np.asarray(Complex(1, 2)).tolist() == [1 + 2j]


def test_complex_arrays_as_pairs_of_reals(lib):
    assert lib.imaginary(np.array([1j, 2j])) == lib.imaginary(np.array([[0, 1.0], [0, 2]])) == 2
    with pytest.raises(TypeError):
        lib.imaginary(np.zeros(4, np.complex64))

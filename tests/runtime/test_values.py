"""Arguments, results and fields."""

import copy
import enum
import gc
import inspect
import sys
from pathlib import Path

import numpy as np
import pytest

from ferrule import BytePointer, DoublePointer, IntPointer, Pointer, offsetof, sizeof
from support import bind, make_library


def test_numbers(lib):
    assert lib.add(np.int8(1), b=True) == 2 and lib.add(-(2**31), 2**31 - 1) == -1
    assert lib.same_u64(2**64 - 1) == 2**64 - 1 and lib.same_float(2) == 2.0
    assert [lib.same_i128(n) for n in (-(2**127), -1, 2**100)] == [-(2**127), -1, 2**100]
    assert lib.same_bool(np.True_) is True
    for function, value in [
        (lib.same_byte, 256),
        (lib.same_byte, -1),
        (lib.same_u64, 2**64),
        (lib.same_u64, -1),
        (lib.same_i128, 2**127),
        (lib.same_float, 1e39),
        (lib.same_bool, 2),
        (lib.same_colour, 2**40),
    ]:
        with pytest.raises(OverflowError, match="argument 1 is out of range"):
            function(value)
    for wrong in (1.0, "1", None, IntPointer(1)):
        with pytest.raises(TypeError, match="add: argument 2 must be int"):
            lib.add(1, wrong)


def test_wrong_arguments_are_named(lib):
    for call, message in [
        (lambda: lib.add(1), "missing argument 2, 'b'"),
        (lambda: lib.add(1, 2, 3), "takes 2 arguments, not 3"),
        (lambda: lib.add(1, a=2), "two values for 'a'"),
        (lambda: lib.add(1, c=2), "no parameter 'c'"),
    ]:
        with pytest.raises(TypeError, match=message):
            call()


def test_functions_are_plain_builtins(lib):
    assert repr(lib.add) == "<built-in function add>" and lib.add.__qualname__ == "add"
    assert list(inspect.signature(lib.add).parameters) == ["a", "b"]


def test_enums(lib):
    assert issubclass(lib.Colour, enum.IntEnum) and lib.Colour(700) is lib.Colour["BLUE"]
    assert lib.same_colour(700) is lib.BLUE and type(lib.same_colour(5)) is int
    assert [each.name for each in lib.Colour] == ["RED", "GREEN", "BLUE", "name"]
    assert repr(lib.GREEN) == "<Colour.GREEN: 1>" and lib.Colour.name == 701


def test_strings(lib):
    texts = ("é", b"abc", Path("a/b"), BytePointer("four"), memoryview(b"abc")[:2], "\udcff")
    assert list(map(lib.text_length, texts)) == [2, 3, 3, 4, 2, 1]
    with pytest.raises(ValueError, match="NUL"):
        lib.text_length("a\0b")
    assert lib.text_length(BytePointer.from_buffer(memoryview(b"abcdef")[:4])) == 4
    assert lib.joined_length(["ab", b"c", BytePointer("de")]) == 5


def test_the_wrong_pointer_type(lib):
    for wrong in (lib.Segment(), DoublePointer(2), Pointer.from_pointer(lib.Point()), 4096):
        with pytest.raises(TypeError, match="point_flip: argument 1 must be Point"):
            lib.point_flip(wrong)
    with pytest.raises(TypeError):
        lib.sum(DoublePointer(1))
    with pytest.raises(IndexError):
        lib.point_flip(lib.Point.from_pointer(DoublePointer(1)))


def test_lengths(lib):
    assert lib.dot([1, 2], IntPointer([3, 4])) == 11 and lib.sum([]) == lib.sum(None) == 0
    assert lib.count_up(3) == [0, 1, 2] and lib.points_sum([lib.Point(1, 2)] * 2) == 6
    with pytest.raises(ValueError, match="must have 2"):
        lib.dot([1, 2], [3])
    with pytest.raises(OverflowError):
        lib.dot([0] * 256, [0] * 256)
    with pytest.raises(ValueError, match="no known length"):
        lib.sum(IntPointer.from_address(64))
    with pytest.raises(ValueError, match="-1"):
        lib.count_up(-1)


def test_structs(lib):
    segment = lib.Segment(to=lib.Point(1, y=2), tags=[7], label="abcde")
    assert (segment.from_.x, segment.to.y, list(segment.tags)) == (0, 2, [7, 0, 0])
    segment.to.x = 5
    duplicate = copy.copy(segment)
    segment.from_ = segment.to
    assert (segment.from_.x, duplicate.from_.x, duplicate.label.string()) == (5, 0, "abcde")
    assert repr(segment.to).endswith(" borrowed x=5.0 y=2.0>")
    with pytest.raises(ValueError, match="room for 6 bytes"):
        segment.label = "abcdef"
    with pytest.raises(ValueError, match="4 elements"):
        segment.tags = [1, 2, 3, 4]
    with pytest.raises(IndexError):
        segment.tags[3]
    for arguments, keywords in [((1, 2, 3), {}), ((), {"z": 1}), ((1,), {"x": 1})]:
        with pytest.raises(TypeError):
            lib.Point(*arguments, **keywords)


def test_layout(lib):
    assert (sizeof(lib.Point), sizeof(lib.Point()), offsetof(lib.Segment, "to")) == (16, 16, 16)
    assert lib.Aligned().address % 64 == lib.Aligned.new_array(3).address % 64 == 0
    point = lib.Point()
    assert point.address + 16 - id(point) + sys.getsizeof(point) - point.__sizeof__() <= 128
    with pytest.raises(AttributeError):
        offsetof(lib.Point, "z")
    with pytest.raises(TypeError, match="bit-field"):
        offsetof(lib.Fixed, "bits")


def test_fields_follow_the_position(lib):
    points = lib.Point.new_array(2)
    points[1].x = 3
    points.position = 1
    assert points.x == lib.point_sum(points) == 3
    points.position = 2
    with pytest.raises(IndexError):
        points.x = 1


def test_a_field_through_null(lib):
    null = lib.Point.from_address(0)
    with pytest.raises(ValueError, match="null"):
        print(null.x)
    with pytest.raises(ValueError, match="null"):
        null.x = 1.0


def test_const(lib):
    fixed = lib.Fixed(id=3)
    with pytest.raises(AttributeError):
        fixed.id = 4
    origin = lib.point_origin()
    with pytest.raises(TypeError, match="const"):
        origin.x = 1.0
    with pytest.raises(TypeError, match="const"):
        lib.point_flip(origin)
    assert (fixed.id, lib.point_sum(origin)) == (3, 0)


def test_counted_fields(lib):
    span = lib.Span(items=IntPointer([1, 2, 3]))
    assert span.count == 3
    span.count = 2
    assert list(span.items) == [1, 2]
    span.count = 200
    assert len(span.items) == 3
    with pytest.raises(OverflowError):
        span.items = IntPointer(256)
    packet = lib.Packet(data=range(50))
    packet.size = 99
    assert list(copy.copy(packet).data) == list(range(50))
    with pytest.raises(ValueError, match="51 elements"):
        packet.data = range(51)


def test_a_field_pins_what_it_is_given_until_it_is_overwritten(lib, owned):
    link, values, size = lib.Link(), IntPointer([5, 6]), sizeof(lib.Link)
    link.values, link.name = values, "".join(["na", "me"])
    view = link.values
    assert list(view) == [5, 6]
    values.close()
    assert view.closed and link.values.closed and lib.link_first(link) == 5
    duplicate = copy.copy(link)
    link.values = link.name = None
    assert (lib.link_first(duplicate), duplicate.name, owned()) == (5, "name", (2 * size + 8, 3))
    duplicate.zero()
    assert owned() == (2 * size, 2)


def test_a_field_pins_a_buffer(lib):
    link, data = lib.Link(), bytearray(b"abc")
    link.user = data
    view = link.user
    link.user = None
    with pytest.raises(BufferError):
        data.clear()
    assert bytes(view) == b"abc"
    del view
    data.clear()


def test_a_root_never_pins_itself(lib, owned):
    link = lib.Link()
    link.next, link.user = link, link.own
    assert link.next.next == link
    duplicate = copy.copy(link)
    link.close()
    assert owned()[1] == 2
    duplicate.close()
    assert owned() == (0, 0)


def test_memory_of_unknown_owner_keeps_its_pins_after_the_handle_goes(lib, owned):
    lib.link_global().values = IntPointer([8])
    gc.collect()
    assert lib.link_first(lib.link_global()) == 8
    lib.link_global().values = None
    assert owned() == (0, 0)


def test_results_pin_arguments_and_form_no_chain(lib, owned):
    second = lib.second_of(IntPointer([1, 2]))
    assert second[0] == 2 and owned() == (8, 1)
    del second
    link = lib.Link(values=IntPointer([3]))
    for _ in range(100):
        link = lib.link_after(link)
    assert lib.link_first(link) == 3 and owned() == (sizeof(link) + 4, 2)


def test_wide_strings(lib):
    assert lib.wide_length("a\N{ROCKET}") == 2 and lib.wide_rest("a\N{ROCKET}é") == "\N{ROCKET}é"
    with pytest.raises(ValueError, match="NUL"):
        lib.wide_length("a\0")


def test_rows_of_a_length_known_only_at_run_time(lib):
    assert lib.corner(2, 3, np.arange(6, dtype=np.int32).reshape(2, 3)) == 5


def test_a_pointer_that_the_call_moves(lib):
    text = BytePointer("abcde") + 0
    lib.skip_two(text)
    assert (text.position, text.string()) == (2, "cde")
    second = lib.Link(name="second")
    first = lib.Link(second)
    link = lib.Link.from_address(first.address)
    lib.link_advance(link)
    assert link.name == "second"
    lib.link_advance(link)
    assert link.is_null
    with pytest.raises(TypeError, match="has an owner"):
        lib.link_advance(first)


@pytest.mark.unsanitized  # A sanitizer has a `time` of its own.
def test_a_library_keeps_its_namesakes_of_the_kernels_functions(tmp_path):
    source = """
    long time(long *steps) { return 40; }
    long gettimeofday(void *day, void *zone) { return 2; }
    long elapsed(void) { return time(0) + gettimeofday(0, 0); }
    """
    make_library(tmp_path / "libclocked.so", source, "-w")
    header = "long time(long *steps); long elapsed(void);"
    m = bind(header, libraries=["clocked"], library_dirs=[tmp_path])
    assert (m.time(None), m.elapsed()) == (40, 42)

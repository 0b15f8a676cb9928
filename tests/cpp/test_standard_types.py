"""Strings, containers and the other values of the standard library. Built as C++20."""

import array
import collections
import gc
import types
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import numpy as np
import pytest

import ferrule
from support import check_stub, report_of


@pytest.fixture(scope="module")
def m():
    return ferrule.load(Path(__file__).with_name("standard.hpp"), std="c++20")


def coordinates(points):
    return [(point.x, point.y) for point in points]


@pytest.mark.parametrize("text", ["", "plain", "x" * 1000, "a\0b", "\ufeffé€😀"])
def test_every_kind_of_string_keeps_its_text(m, text):
    for echo in (m.text, m.view, m.wide, m.utf16, m.utf8):
        assert echo(text) == text


def test_strings_take_bytes_paths_and_byte_pointers(m):
    assert m.text(b"\xff") == "\udcff"
    assert (m.bytes_in("\udcff"), m.bytes_in("é"), m.units_in("😀")) == (1, 2, 2)
    assert m.text(Path("a/b")) == m.view(bytearray(b"a/b")) == "a/b"
    assert m.text(ferrule.BytePointer("text")) == "text"
    assert m.joined(str(number) + "é" for number in range(3)) == "0é1é2é"


@pytest.mark.parametrize("wrong", [None, 1, ["a"]])
def test_strings_refuse_other_values(m, wrong):
    with pytest.raises(TypeError, match="text: argument 1"):
        m.text(wrong)


def test_paths(m):
    assert m.path("é/x") == m.path(Path("é/x")) == Path("é/x")
    with pytest.raises(ValueError, match="null"):
        m.path("a\0b")


def test_sequences_are_lists(m):
    assert m.doubles([1.5, 2, np.float32(3), 2**40]) == [1.5, 2, 3, 2**40]
    assert m.doubles(()) == []
    assert m.doubles(range(500)) == list(range(500))
    assert m.bits([True, False, True]) == [True, False, True]
    assert m.colours([m.Colour.green]) == [m.Colour.green]
    assert m.words(("a", "b")) == ["a", "b"]
    assert m.queue(range(3)) == m.queue(x for x in (0, 1, 2)) == [0, 1, 2]
    assert m.grid([[1], [], [2, 3]]) == [[1], [], [2, 3]]
    assert m.triple((1, 2, 3)) == [1, 2, 3]


def test_sequences_take_buffers(m):
    values = np.arange(6.0)
    assert m.doubles(values) == values.tolist()
    assert m.doubles(values[::-2]) == [5, 3, 1]
    assert m.doubles(values.astype(">f8")) == m.doubles(np.arange(6)) == values.tolist()
    assert m.floats(array.array("f", [0.5])) == [0.5]
    assert m.grid(np.arange(4).reshape(2, 2)) == [[0, 1], [2, 3]]
    assert m.octets(b"\x01\xff") == [1, 255]
    assert m.bits(np.array([True, False])) == [True, False]
    assert m.triple(np.arange(3, dtype=np.intc)) == m.queue(ferrule.IntPointer([0, 1, 2]))
    assert m.phases(np.array([1j])) == [1j]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("doubles", [1.0, "x"], TypeError),
        ("doubles", None, TypeError),
        ("doubles", np.ones((2, 2)), TypeError),
        ("counts", [1, -1], OverflowError),
        ("counts", [2**32], OverflowError),
        ("counts", [1.5], TypeError),
        ("floats", [1e300], OverflowError),
        ("words", "abc", TypeError),
        ("triple", [1, 2], ValueError),
        ("ages", {"a": "b"}, TypeError),
        ("ages", [("a", 1)], TypeError),
        ("couple", (1, "a", 2), TypeError),
        ("either", object(), TypeError),
        ("milliseconds", 5, TypeError),
    ],
)
def test_wrong_values_are_refused(m, name, value, error):
    with pytest.raises(error, match=f"{name}: argument 1"):
        getattr(m, name)(value)


def test_an_error_names_the_element(m):
    with pytest.raises(TypeError) as caught:
        m.words(["a", "b", 3])
    assert caught.value.__notes__ == ["while converting element 2"]


def test_a_list_that_empties_itself_while_it_is_converted(m):
    class Emptying:
        def __float__(self):
            values.clear()
            return 2.0

    values = [1.0, Emptying(), 3.0]
    assert m.doubles(values) == [1, 2, 3]


def test_elements_of_bound_classes_are_copied_and_destroyed(m):
    before = m.Point.count()
    given = [m.Point(1, 2), m.Point(3, 4)]
    copies = m.points(given)
    copies[0].x = 9
    assert (coordinates(copies), given[0].x) == ([(9, 2), (3, 4)], 1)
    assert coordinates(m.segment(given)) == coordinates(m.places({1: given})[1])
    assert m.pointers([given[0], None]) == [given[0], None]
    for convert in (m.points, m.segment, lambda values: m.places({1: values})):
        with pytest.raises(TypeError):
            convert([given[0], "not a point"])
    del given, copies
    gc.collect()
    assert m.Point.count() == before
    assert m.aligned_sum([m.Wide(1), m.Wide(2)]) == 3


def test_sets_and_maps(m):
    assert m.ordered({3, 1}) == m.ordered([1, 3, 3]) == {1, 3}
    assert m.hashed({"a": 1}.keys()) == {"a"}
    assert m.paths({(1, 2), ()}) == {(1, 2), ()}
    assert list(m.ages({"b": 2, "a": 1}).items()) == [("a", 1), ("b", 2)]
    assert m.ages(types.MappingProxyType({"a": 1})) == m.ages(collections.UserDict(a=1))


def test_tuples(m):
    assert m.couple((1, "a")) == m.couple([1, "a"]) == (1, "a")
    flag, point, values = m.record((True, m.Point(1, 2), [0.5]))
    assert (flag, point.y, values) == (True, 2, [0.5])
    assert m.nothing(()) == ()
    assert m.labelled() == ("label", 1)


def test_optionals(m):
    assert (m.maybe(None), m.maybe(0), m.or_default(), m.or_default(2)) == (None, 0, -1, 2)
    assert m.maybe_point(m.Point(1, 2)).y == 2


def test_a_variant_takes_the_best_alternative(m):
    assert [m.alternative(value) for value in (1.0, 1, True, "1", 2**40)] == [0, 1, 2, 3, 0]
    for value in (None, 1.5, 1, True, "a", [1, 2]):
        assert (m.either(value), type(m.either(value))) == (value, type(value))
    assert m.either(m.Point(5, 6)).x == 5
    assert (m.json(None), m.json(1.5)) == (None, 1.5)


def test_complex_numbers(m):
    assert (m.phase(1 + 2j), m.phase(3), m.phases([1j, 2])) == (1 + 2j, 3, [1j, 2])


def test_durations(m):
    assert m.milliseconds(timedelta(microseconds=1999)) == timedelta(milliseconds=1)
    assert m.milliseconds(-timedelta(days=3, milliseconds=1)) == -timedelta(3, 0, 1000)
    assert m.milliseconds(0.29) == timedelta(milliseconds=290)
    assert m.hours(timedelta(days=400, minutes=61)) == timedelta(days=400, hours=1)
    assert m.ticks(timedelta(days=100_000, microseconds=1)) == 8_640_000_000_000_001_000
    assert m.seconds(timedelta(milliseconds=1500)) == 1.5
    with pytest.raises(OverflowError):
        m.ticks(timedelta.max)


def test_time_points(m):
    for local in (datetime(2031, 7, 1, 12, 30, 15, 999_999), datetime(1960, 1, 1, microsecond=1)):
        assert m.instant(local) == local
    assert m.since_epoch(datetime(1970, 1, 1, 0, 0, 1, 5, UTC)) == 1_000_005
    assert m.since_epoch(datetime(1970, 1, 1, 2, tzinfo=timezone(timedelta(hours=2)))) == 0


def test_writable_references_are_written_back(m):
    numbers, strings, points = [1], [], [m.Point(1, 2)]
    mapping, unique, text = collections.OrderedDict(old=1), {1, 2}, bytearray(b"hi")
    m.push(numbers, 2)
    assert (m.push_if_given(strings), m.push_if_given(None)) == (True, False)
    m.shift(points)
    m.rename_key(mapping)
    m.drop_first(unique)
    m.shout(text)
    assert (numbers, strings, coordinates(points)) == ([1, 2], ["new"], [(2, 2)])
    assert (list(mapping.items()), unique, text) == ([("new", 1)], {2}, b"hi!")


def test_spans_point_at_buffers_and_copy_sequences(m):
    values = np.array([2.0, 4.0])
    m.halve(values)
    assert values.tolist() == [1, 2]
    assert m.total(values) == m.total([1, 2]) == m.total(ferrule.DoublePointer([1, 2])) == 3
    assert (m.total([]), m.total(np.arange(4.0)[::2])) == (0, 2)
    assert (m.dot([2, 3]), m.letters(["ab", "c" * 40]), m.primes()) == (6, 42, [2, 3, 5])
    assert m.widest([m.Point(1, 2), m.Point(3, 4)]) == 3
    with pytest.raises(ValueError, match="2 elements"):
        m.dot([1])
    with pytest.raises(TypeError, match="writable buffer"):
        m.halve([1.0])


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ([1, 2], "ints"),
        ([1, 2.5], "doubles"),
        ([1, 2**40], "doubles"),
        (np.ones(2), "doubles"),
        (np.ones(2, np.intc), "ints"),
        (["a"], "strings"),
        ({1}, "set"),
        ({1: 2}, "map"),
        ((1, 2), "pair"),
        ((1, 2, 3), "ints"),
        (Path("a"), "path"),
        ("a", "string"),
    ],
)
def test_overloads_look_at_the_elements(m, value, kind):
    assert m.kind(value) == kind


def test_fields_read_as_immutable_copies(m):
    config = m.Config()
    assert (config.name, config.sizes, config.limit) == ("default", (1, 2), None)
    assert (config.groups, config.flags, m.names) == ({"a": (1,)}, frozenset({4}), ("a", "b"))
    assert config.get_sizes() == [1, 2]
    with pytest.raises(TypeError):
        config.groups["b"] = ()
    with pytest.raises((TypeError, AttributeError)):
        config.corners[0].x = 5


def test_fields_are_assigned_whole(m):
    config = m.Config(name="made", limit=2)
    config.sizes += (3,)
    config.groups = {**config.groups, "b": [2]}
    config.note = "temporary " * 20 + str(config.sum())
    with pytest.raises(TypeError):
        config.sizes = [1, "x"]
    assert (config.name, config.limit, config.sum(), config.groups["b"]) == ("made", 2, 6, (2,))
    assert config.note == "temporary " * 20 + "6"


def test_everything_is_bound_and_typed(m):
    assert [each for each in report_of(m)["skipped"] if each["name"] != "ECHO"] == []
    check_stub(m)

"""Spans and vectors, as views of memory and from arrays."""

import copy
import gc
import weakref
from operator import attrgetter

import numpy as np
import pytest

import ferrule
from ferrule.rules import Array, Invalidates
from support import bind, check_stub

SOURCE = """
#include <array>
#include <complex>
#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>
struct Vec { float x; double y; };
struct Row {
    int cells[2];
    int operator[](int i) const { return cells[i]; }
    int size() const { return 2; }
};
struct Vertex {
    std::array<std::array<float, 3>, 2> at;
    std::complex<float> phase;
    std::optional<double> weight;
    int id;
};
inline float last(const Vertex *vertex) { return vertex->at[1][2]; }
struct Padded { double wide; int narrow; };
struct Nest { Padded one; char a; Padded two[2]; char b; };
inline int tail(const Nest *nest) { return nest->a + nest->two[1].narrow + nest->b; }
struct Named { std::string name; };
struct Grid {
    std::vector<float> cells{3, 1, 2};
    std::vector<Row> all_rows{{{1, 2}}, {{3, 4}}, {{5, 6}}};
    std::vector<Named> all_named{{"a"}, {"b"}};
    std::vector<std::string> all_words{"a", "b"};
    std::span<float> pixels() { return cells; }
    std::span<float> called(const std::string &) { return cells; }
    std::span<float> nothing() { return {}; }
    std::span<Row> rows() { return all_rows; }
    std::span<Named> named() { return all_named; }
    std::span<std::string> words() { return all_words; }
    std::optional<std::span<float>> maybe() { return cells; }
    std::span<double> tail(std::span<double> given) { return given.subspan(1); }
    void grow() { cells.resize(1000); }
};
struct Image {
    std::vector<short> cells{0, 1, 2, 3, 4, 5};
    std::span<short> row(int i) { return {&cells[3 * i], 3}; }
    void grow() { cells.resize(3000); }
};
struct Sheet { Grid grid; std::vector<int> other{1}; };
inline std::span<float> pixels_of(Grid &grid) { return grid.cells; }
inline void twice(std::span<float> values) { for (auto &each : values) each *= 2; }
inline void rename_all(std::span<Named> values) { for (auto &each : values) each.name += "!"; }
inline std::vector<double> listed(std::span<const double> v) { return {v.begin(), v.end()}; }
inline int bytes(std::span<const std::byte> v) { return v.size(); }
inline int rank(std::span<const double>) { return 1; }
inline int rank(const std::vector<std::vector<double>> &) { return 2; }
template <class T>
double total(const T &v) { double s = 0; for (auto &p : v) s += p.x * p.y; return s; }
inline double of_vector(const std::vector<Vec> &v) { return total(v); }
inline double of_deque(std::deque<Vec> v) { return total(v); }
inline double of_array(std::array<Vec, 2> v) { return total(v); }
inline double of_span(std::span<const Vec> v) { return total(v); }
"""
VEC = np.dtype([("x", "f4"), ("y", "f8")], align=True)


@pytest.fixture(scope="module")
def m():
    columns = Array("Image", "cells.data()", [3, "cells.size() / 3"], [1, 3], in_place="Image::row")
    return bind(SOURCE, ".hpp", std="c++20", rules=[Invalidates("Grid::grow", "self"), columns])


def test_standard_types_in_a_structured_array(m):
    vertices = m.Vertex.new_array(1)
    vertices[0] = m.Vertex(at=[[1, 2, 3], [4, 5, 6]], phase=2j, id=7)
    array = np.asarray(vertices)
    assert array["at"].tolist() == [[[1, 2, 3], [4, 5, 6]]]
    assert (array["phase"][0], array["id"][0], array["weight"].itemsize) == (2j, 7, 16)
    assert m.last(array.copy()) == 6


def test_a_nested_struct_may_end_in_padding(m):
    padded = np.dtype([("wide", "f8"), ("narrow", "i4")], align=True)
    fields = [("one", padded), ("a", "i1"), ("two", padded, 2), ("b", "i1")]
    nest = np.array([((0, 0), 1, [(0, 0), (0, 20)], 100)], np.dtype(fields, align=True))
    assert m.tail(nest) == 121
    with pytest.raises(TypeError, match="format"):
        m.tail(np.zeros(1, np.dtype([*fields[:3], ("b", "i2")], align=True)))


def test_a_writable_span_is_a_view(m):
    grid = m.Grid()
    span = grid.pixels()
    span[-1] = 9
    np.asarray(span)[0] = 7
    np.from_dlpack(grid.maybe())[1] = 8
    assert grid.cells == (7, 8, 9)
    m.twice(span)
    span[::2] = [1, 2]
    span.sort(reverse=True)
    assert grid.cells == tuple(span) == (16, 2, 1)
    for change in lambda: span.append(1), lambda: span.__setitem__(slice(1), []):
        with pytest.raises((TypeError, ValueError)):
            change()
    with pytest.raises(IndexError):
        span[3] = 0


def test_it_reads_as_a_list_does(m):
    span = m.Grid().pixels()
    assert span == [3, 1, 2] == m.Grid().pixels() and span != [3] and span < [4]
    assert (span[::-1], span + [0], [0] + span) == ([2, 1, 3], [3, 1, 2, 0], [0, 3, 1, 2])  # noqa: RUF005
    assert (span.index(2), span.count(1), 3 in span, len(span * 2)) == (2, 1, True, 6)
    assert repr(span) == "[3.0, 1.0, 2.0]" and m.listed(span) == span
    copies = span[:], span.copy(), copy.copy(span)
    span[0] = 0
    assert copies == ([3, 1, 2],) * 3
    assert m.Grid().nothing() == [] and np.asarray(m.Grid().nothing()).dtype == "f4"


def test_its_elements_may_be_objects(m):
    grid = m.Grid()
    grid.rows()[2].cells[0] = 9
    assert (len(grid.rows()), [row[0] for row in grid.rows()]) == (3, [1, 3, 9])
    m.rename_all(grid.named())
    grid.named().reverse()
    grid.words()[1] = "c"
    assert [each.name for each in grid.all_named] == ["b!", "a!"] and grid.all_words == ("a", "c")


def test_it_keeps_alive_what_it_points_into(m):
    for get in m.Grid.pixels, m.Grid.maybe, m.pixels_of, lambda grid: grid.called("x"):
        grid = m.Grid()
        watch, span = weakref.ref(grid), get(grid)
        del grid
        gc.collect()
        assert watch() is not None and span == [3, 1, 2]
        del span
        assert watch() is None
    array = np.arange(3.0)
    watch, span = weakref.ref(array), m.Grid().tail(array)
    del array
    assert watch() is not None and span == [1, 2]


def test_it_closes_when_its_memory_goes(m):
    for end in m.Grid.grow, m.Grid.close:
        grid = m.Grid()
        span = grid.called("x")
        end(grid)
        with pytest.raises(ReferenceError):
            span[0]
        assert repr(span) == "<Span closed>"
    grid = m.Grid()
    array = np.asarray(grid.pixels())
    with pytest.raises(BufferError):
        grid.grow()
    assert array.tolist() == [3, 1, 2]


@pytest.mark.parametrize("get", ["Grid.pixels", "pixels_of"])
@pytest.mark.parametrize("whole", [False, True])
def test_assigning_what_holds_the_elements_closes_it(m, get, whole):
    sheet = m.Sheet()
    span = attrgetter(get)(m)(sheet.grid)
    sheet.other = [2, 3]
    assert span == [3, 1, 2]
    if whole:
        sheet.grid = m.Grid(cells=[0] * 1000)
    else:
        sheet.grid.cells = [0] * 1000
    with pytest.raises(ReferenceError):
        span[0]


@pytest.mark.parametrize("view", [lambda span: span, np.asarray, np.from_dlpack])
def test_a_class_with_an_array_rule_keeps_its_memory_while_a_span_is_in_use(m, view):
    image = m.Image()
    row = view(image.row(1))
    image.row(1)[0] = 9
    with pytest.raises(BufferError):
        image.grow()
    assert list(row) == [9, 4, 5]
    del row
    image.grow()
    row = view(image.row(1))
    image.close()
    assert list(row) == [9, 4, 5]


def test_dlpack_follows_the_strides_of_an_array_rule(m):
    image = m.Image()
    array = np.from_dlpack(image)
    array[2, 0] = 9
    assert array.tolist() == [[0, 3], [1, 4], [9, 5]] and image.cells[2] == 9
    with pytest.raises(BufferError):
        image.grow()
    del array
    image.grow()


def test_a_span_takes_an_array_of_any_rank(m):
    square = np.arange(4.0).reshape(2, 2)
    assert (m.listed(square), m.listed(square.T)) == ([0, 1, 2, 3], [0, 2, 1, 3])
    assert m.bytes(np.zeros((2, 3), "u1")) == m.bytes(b"abcdef") == 6
    assert (m.rank(square[0]), m.rank(square)) == (1, 2)
    m.twice(floats := square.astype("f4"))
    assert floats.sum() == 12
    with pytest.raises(TypeError, match="contiguous"):
        m.twice(floats.T)


def test_containers_of_plain_structs_take_structured_arrays(m):
    array = np.array([(1, 2), (0, 0), (3, 4)], VEC)
    for total in m.of_vector, m.of_deque, m.of_span:
        assert (total(array), total(array[::2]), total(array[:0])) == (14, 14, 0)
        assert total(m.Vec.from_buffer(array)) == 14
        with pytest.raises(TypeError):
            total(np.zeros(2, [("x", "f8"), ("y", "f8")]))
    assert m.of_array(array[::2]) == 14
    with pytest.raises(TypeError):
        m.of_vector(m.Vec(1, 2))


def test_the_stub_knows_a_span(m):
    usage = f"""
        import ferrule, {m.__name__} as m
        span: ferrule.Span[float] = m.Grid().pixels()
        span[0] = span[1]
        m.twice(span)
    """
    check_stub(m, usage)
    assert isinstance(m.Grid().pixels(), ferrule.Span)

"""`Array`: a library's array types as NumPy arrays, in both directions."""

import gc
import shutil
import weakref

import numpy as np
import pytest

import ferrule
from ferrule.rules import Array
from support import bind, check_stub, run_python

SOURCE = """
#include <algorithm>
#include <complex>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>
template <class T> struct View { T *at; long rows, cols, row_step, col_step; };
template <class T> struct Columns { T *at; long rows, cols, step; };
template <class T, int N> struct Vec { T at[N]; };
struct Grid {
    std::vector<float> cells;
    long width;
    Grid(long height, long width) : cells(height * width), width(width) {}
    Grid(const float *data, long height, long width)
        : cells(data, data + height * width), width(width) {}
    std::span<float> pixels() { return cells; }
    View<float> first_row() { return {cells.data(), 1, width, width, 1}; }
    void resize(long height) { cells.resize(height * width); }
    void fill(float value) { std::fill(cells.begin(), cells.end(), value); }
    float &append() { return cells.emplace_back(); }
    void set(long i, float value) { cells.at(i) = value; }
    Grid &operator*=(float by) { for (auto &cell : cells) cell *= by; return *this; }
    void visit(std::function<float(float)> f) { cells[0] = f(cells[0]); }
    void call(std::function<void()> f) { f(); }
    void trade(Grid &other) { cells.swap(other.cells); }
    std::vector<float> take() { return std::move(cells); }
    float first() const { return cells[0]; }
};
struct Scene { Grid grid{2, 2}; View<float> seen{}; View<float> top() { return grid.first_row(); }
               void reset() { grid = Grid(9, 9); } };
struct Tensor {
    std::shared_ptr<char[]> storage;
    void *at;
    std::vector<long> sizes;
    bool is_float;
    void renew(long n) { storage.reset(new char[n * 4]()); at = storage.get(); sizes = {n}; }
};
inline Tensor zeros(long n) { Tensor t{}; t.renew(n); return t; }
inline long rank(const Tensor &t) { return t.sizes.size(); }
inline void set_first(Tensor &t) { *(int *)t.at = 5; }
inline void renew(Tensor &t) { t.renew(100); }
inline void mark(View<double> v) { v.at[(v.rows - 1) * v.row_step] = -1; }
inline double corner(const View<const double> &v) { return v.at[(v.cols - 1) * v.col_step]; }
inline View<const double> flipped(View<const double> v) {
    return {v.at, v.cols, v.rows, v.col_step, v.row_step};
}
inline long height(View<double> *v) { return v ? v->rows : -1; }
inline double second(Columns<const double> c) { return c.at[1]; }
inline void clear_second(Columns<double> c) { c.at[1] = 0; }
inline Grid ramp() { Grid g(2, 3); for (int i = 0; i < 6; i++) g.cells[i] = i; return g; }
inline Grid copied(View<const double> v) { return Grid(v.rows, v.cols); }
inline float last(const Grid &g) { return g.cells.back(); }
inline void halve(Grid &g) { g *= 0.5; }
inline void wipe(Grid &g) { g.cells = std::vector<float>(); }
inline long rows_of(std::vector<Grid> all) { return all.back().cells.size() / all.back().width; }
inline float through(std::function<Grid(const Grid &)> f) { return f(ramp()).cells.back(); }
inline Vec<double, 3> negated(Vec<double, 3> v) { return {{-v.at[0], -v.at[1], -v.at[2]}}; }
inline int which(const Vec<double, 2> &) { return 1; }
inline int which(const Vec<double, 3> &) { return 2; }
inline int which(const Vec<short, 3> &) { return 3; }
inline long first(Vec<long, 1> v) { return v.at[0]; }
inline int byte(Vec<unsigned char, 1> v) { return v.at[0]; }
inline double imaginary(Vec<std::complex<double>, 1> v) { return v.at[0].imag(); }
inline std::vector<int> counted(std::vector<int> v) { v.push_back(v.size()); return v; }
"""
RULES = [
    Array(
        "View<T>",
        data="self.at",
        shape=["self.rows", "self.cols"],
        strides=["self.row_step", "self.col_step"],
        make="View<T>{data, shape[0], shape[1], strides[0], strides[1]}",
    ),
    Array(
        "Columns<T>",
        "at",
        ["rows", "cols"],
        [1, "step"],
        make="Self{data, shape[0], shape[1], strides[1]}",
    ),
    Array(
        "Vec<T, N>",
        "at",
        ["N"],
        make="[&] { Self v; for (int i = 0; i < N; i++) v.at[i] = data[i]; return v; }()",
    ),
    Array(
        "Grid",
        data="self.cells.data()",
        shape=["self.cells.size() / self.width", "self.width"],
        make="Grid(data, shape[0], shape[1])",
        in_place="Grid::visit",
    ),
    Array(
        "Tensor",
        data="at",
        shape="sizes",
        dtype='is_float ? "float32" : "int32"',
        make="Tensor{{}, data, {shape.begin(), shape.end()}, dtype[0] == 'f'}",
        shared=True,
    ),
    Array("std::vector<int>", "self.data()", ["self.size()"], make="Self(data, data + shape[0])"),
]
SHIPPED = """
from ferrule import Preset
from ferrule.rules import Array, Convert
preset = Preset(name="pairs", language="c++", code='''
struct Pair { int at[2]; };
struct Factor { int n; };
inline Pair scaled(Pair p, Factor f) { return {{p.at[0] * f.n, p.at[1] * f.n}}; }''', rules=[
    Array("Pair", "at", [2], make="Pair{{data[0], data[1]}}"),
    Convert("Factor", "int", get="n", make="Factor{value}"),
])
"""


@pytest.fixture(scope="module")
def m():
    return bind(SOURCE, ".hpp", name="arrayed", std="c++20", rules=RULES)


@pytest.fixture
def a():
    return np.arange(12.0).reshape(3, 4)


def test_a_view_follows_any_strides_without_a_copy(m, a):
    for each in (a, a.T, a[1:, ::2], a[::-1, ::-1], np.broadcast_to(a[1], (5, 4))):
        assert m.corner(each) == each[0, -1]
        back = np.asarray(m.flipped(each))
        assert np.shares_memory(back, a) and (back == each.T).all() and not back.flags.writeable
    m.mark(a.T)
    assert a[0, 3] == -1


def test_every_common_item_is_read_in_place(m):
    assert m.byte(np.array([200], "u1")) == 200 and m.first(np.array([-7], "i8")) == -7
    assert m.counted(np.array([-7], "i4"))[0] == -7
    assert m.last(np.full((1, 1), 0.5, "f4")) == m.corner(memoryview(np.full((1, 1), 0.5))) == 0.5


def test_an_array_passes_for_a_pointer(m, a):
    assert (m.height(a), m.height(a.T), m.height(None)) == (3, 4, -1)
    with pytest.raises(ValueError, match=r"shape \(\*, \*\), not"):
        m.height(a[0])


def test_a_read_only_parameter_takes_a_copy(m, a):
    unaligned = np.frombuffer(b"\0" + a.tobytes(), offset=1).reshape(3, 4)
    for each in (a, a.astype(">f8"), a.astype("u1"), a.astype("f2"), a.tolist(), [*a], unaligned):
        assert (m.second(each), m.corner(each), m.last(each)) == (4, 3, 11)
    assert np.asarray(m.flipped([[1, 2]])).tolist() == [[1], [2]]
    assert m.imaginary([2j]) == m.imaginary(np.array([2j], "c8")) == 2


def test_a_writable_parameter_never_takes_a_copy(m, a):
    m.clear_second(a.T)
    assert a[0, 1] == 0
    with pytest.raises(ValueError, match=r"strides such as \(1, 3\).*not \(4, 1\).*asfortranarray"):
        m.clear_second(a)
    with pytest.raises(TypeError, match=r"array of float64 .*, not an array of float32"):
        m.mark(a.astype("f4"))
    with pytest.raises(TypeError, match="not list: the call may write"):
        m.mark([[1.0]])
    with pytest.raises(ValueError, match="byte order"):
        m.mark(a.astype(">f8"))
    with pytest.raises(TypeError, match="holds a copy"):
        m.wipe(a.astype("f4"))
    a.flags.writeable = False
    with pytest.raises(TypeError, match="read-only"):
        m.mark(a)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("m.corner(np.ones(3))", ValueError, r"shape \(\*, \*\), not .* shape \(3,\)"),
        ("m.negated(np.ones(4))", ValueError, r"shape \(3,\), not .* shape \(4,\)"),
        ("m.negated(np.ones(3, complex))", TypeError, "float64.*not an array of complex128"),
        ("m.negated(np.array(list('abc')))", TypeError, "float64.*not .*ndarray of <U1"),
        ("m.negated('abc')", TypeError, "array of float64 .*, not str"),
        ("m.negated([1, 2, None])", TypeError, "must hold float64 items, not None"),
        ("m.corner([[1, 2], [3]])", ValueError, "ragged"),
        ("m.byte([1.5])", TypeError, "uint8.*not an array of float64"),
        ("m.byte([256])", OverflowError, "256, which does not fit uint8"),
        ("m.byte(np.array([-1]))", OverflowError, "-1, which does not fit"),
        ("np.asarray(m.Grid(0, 0))", ValueError, "divides by zero"),
    ],
)
def test_a_wrong_array_names_what_was_wanted_and_given(m, call, error, message):
    with pytest.raises(error, match=message):
        eval(call, {"m": m, "np": np})


def test_overloads_go_by_shape_and_item(m):
    given = [np.ones(2), np.ones(3), np.ones(3, "i2"), [1.0, 2, 3], np.ones(3, "f4")]
    assert [m.which(each) for each in given] == [1, 2, 3, 2, 2]
    assert [m.which(m.counted([0] * n)) for n in (1, 2, 1)] == [1, 3, 1]


def test_overloads_go_by_the_widest_number_in_a_list(m):
    given = [[1, 2, 3], [1, 2, 3.5], (True, np.float32(2), 3), [True, 2, 3]]
    assert [m.which(each) for each in given] == [3, 2, 2, 3]


def test_a_result_is_a_buffer_that_outlives_its_name(m):
    grid = m.ramp()
    view = np.asarray(grid)
    assert view.dtype == "f4" and view.tolist() == [[0, 1, 2], [3, 4, 5]]
    grid[0, 1] = 9
    assert (view[0, 1], grid[0, 1], len(grid), [row[0] for row in grid]) == (9, 9, 2, [0, 3])
    grid.close()
    del grid
    gc.collect()
    assert view.sum() == 23
    assert np.asarray(m.counted([7])).tolist() == [7, 1]


def test_the_repr_shows_the_items(m):
    assert repr(m.negated([1, 2, 3])).endswith(" shape=(3,) [-1.0, -2.0, -3.0]>")
    assert repr(m.Grid(9, 9)).endswith(" shape=(9, 9)>")


def test_an_array_never_answers_as_a_pointer(m):
    for mistake in (lambda: m.ramp() + 1, lambda: m.ramp() == m.ramp()):
        with pytest.raises(TypeError):
            mistake()


def test_both_rules_work_in_a_wheel(tmp_path):
    (tmp_path / "shipped.py").write_text(SHIPPED)
    build = "import ferrule.cli; raise SystemExit(ferrule.cli.main())"
    wheel = run_python(build, "wheel", tmp_path / "shipped.py", "-o", tmp_path).stdout.strip()
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    use = "import pairs; print(memoryview(pairs.scaled([1, 2], 3)).tolist())"
    assert run_python(use, cwd=tmp_path / "site").stdout == "[3, 6]\n"


def test_what_could_free_exported_items_is_refused(m):
    grid, scene = m.ramp(), m.Scene()
    views = [np.asarray(grid), np.asarray(scene.grid)]
    for change in (
        lambda: grid.resize(99),
        lambda: m.wipe(grid),
        lambda: setattr(grid, "cells", [1]),
        lambda: setattr(scene, "grid", grid),
        scene.reset,
        grid.append,
        grid.take,
        lambda: grid.trade(m.ramp()),
        lambda: grid.call(print),
    ):
        with pytest.raises(BufferError, match="NumPy views"):
            change()
    grid.fill(2)
    assert views[0].sum() == 12 and grid.first() == grid.pixels()[0] == 2
    views[:] = [np.asarray(grid.first_row())]
    with pytest.raises(BufferError):
        grid.resize(99)
    views[:] = [np.asarray(scene.top())]
    with pytest.raises(BufferError):
        scene.reset()
    views.clear()
    grid.resize(99)
    scene.reset()


def test_what_changes_items_in_place_is_allowed(m):
    grid = m.ramp()
    view = np.asarray(grid)
    grid.fill(2)
    grid.set(5, 4)
    grid *= 3
    m.halve(grid)
    grid.visit(lambda first: first + 1)
    assert view.tolist() == [[4, 3, 3], [3, 3, 6]]


def test_shared_items_outlast_new_memory(m):
    tensor = m.zeros(1000)
    view = np.asarray(tensor)
    m.set_first(tensor)
    tensor.renew(3)
    assert (view.shape, view.sum(), np.asarray(tensor).tolist()) == ((1000,), 5, [0, 0, 0])


def test_rank_and_item_may_vary(m):
    assert [m.rank(np.ones((2,) * n, "f4")) for n in (1, 3, 7)] == [1, 3, 7]
    numbers = np.zeros(2, "i4")
    m.set_first(numbers)
    assert numbers[0] == 5
    with pytest.raises(TypeError, match=r"int32, not an array of int64"):
        m.set_first(np.zeros(2, "i8"))
    with pytest.raises(ValueError, match=r"shape \(2,\).*new memory.*shape \(100,\)"):
        m.renew(numbers)


def test_only_a_view_keeps_its_argument_alive(m):
    first, second, third = np.ones((2, 2)), np.ones((2, 2)), np.ones((2, 2), "f4")
    watched = [weakref.ref(each) for each in (first, second, third)]
    scene = m.Scene()
    scene.seen = third
    results = m.flipped(first), m.copied(second)
    del first, second, third
    assert [each() is not None for each in watched] == [True, False, True]
    del results, scene
    assert [each() for each in watched] == [None] * 3


def test_in_containers_fields_and_callbacks(m, a):
    assert m.rows_of([m.ramp(), a]) == 3
    assert m.through(lambda grid: np.asarray(grid) * 2) == 10
    scene = m.Scene()
    scene.grid = a
    assert (np.asarray(scene.grid) == a).all()
    assert m.corner(m.ramp()) == 2


def test_dlpack_goes_both_ways(m, a):
    class Foreign:
        __dlpack__ = a.__dlpack__
        __dlpack_device__ = a.__dlpack_device__

    m.mark(Foreign())
    assert a[2, 0] == -1
    assert np.array_equal(np.from_dlpack(m.flipped(a)), a.T)


def test_the_stub_takes_arrays(m):
    usage = """
        import numpy as np, arrayed as m
        m.mark(np.ones((2, 2)))
        m.height(np.ones((2, 2)))
        total: float = np.asarray(m.negated([1, 2, 3])).sum() + m.ramp()[0, 1]
    """
    check_stub(m, usage)


def test_a_template_with_only_specializations_passes_by_reference(tmp_path):
    (tmp_path / "rows.hpp").write_text("""
        template <int N, class T> struct Row;
        template <class T> struct Row<2, T> { T at[2]; };
    """)
    source = """
        #include <rows.hpp>
        inline double second(const Row<2, double> &row) { return row.at[1]; }
    """
    rule = Array("Row<N, T>", "self.at", ["N"], make="Self{{data[0], data[1]}}")
    assert bind(source, ".hpp", include_dirs=[tmp_path], rules=rule).second([3, 4]) == 4


def test_an_expression_that_does_not_compile_is_quoted():
    with pytest.raises(ferrule.BuildError, match=r"self\.nothing.*does not compile"):
        bind("struct A { int *p; };", ".hpp", rules=Array("A", "p", ["self.nothing"]))
    with pytest.raises(TypeError, match="one stride for each"):
        Array("A", "p", ["1"], ["1", "1"])

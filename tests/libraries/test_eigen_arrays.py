"""Functions over Eigen's types, called with NumPy arrays through the `EIGEN` rules."""

import pickle

import numpy as np
import pytest

from ferrule.presets.adapters import EIGEN
from support import bind, require_header, run_python

SOURCE = """
#include <Eigen/Core>
using namespace Eigen;
struct S {}; struct T {}; // names that a rule must not take for its own
using Rows = Matrix<float, Dynamic, Dynamic, RowMajor>;
inline Vector3d flip(const Vector3d &v) { return -v; }
inline MatrixXd same(const MatrixXd &a) { return a; }
inline double corner(Ref<const MatrixXd> a) { return a(0, 1); }
inline const double *address(const Ref<const MatrixXd> &a) { return a.data(); }
inline void mark(Ref<MatrixXd> a) { a(1, 0) = -1; }
inline void mark_rows(Ref<Rows> a) { a(1, 0) = -1; }
inline void mark_any(Ref<MatrixXd, 0, Stride<Dynamic, Dynamic>> a) { a(1, 0) = -1; }
inline int last(Map<const ArrayXi> a) { return a[a.size() - 1]; }
inline long few(const Matrix<double, Dynamic, 1, 0, 2, 1> &v) { return v.size(); }
inline void grow(MatrixXd &a) { a.setZero(50, 50); }
"""


@pytest.fixture(scope="module")
def m():
    require_header("eigen3/Eigen/Core", "libeigen3-dev")
    return bind(SOURCE, ".hpp", packages="eigen3", rules=EIGEN)


@pytest.fixture
def a():
    return np.arange(12.0).reshape(3, 4)


def test_the_rules_import_nothing_heavy():
    run_python("import ferrule.presets.adapters, sys; assert 'numpy' not in sys.modules")


def test_values_go_both_ways(m, a):
    assert np.asarray(m.flip([1, 2, 3])).tolist() == [-1, -2, -3]
    assert list(m.flip(m.flip(a[:, 1]))) == [1, 5, 9]
    for each in (a, a.T, a[::-1, ::2], a.astype("i2"), a[:0], a[:1]):
        assert np.array_equal(m.same(each), each)
    assert m.last(np.arange(9)[::2]) == 8


def test_a_const_ref_copies_only_when_it_must(m, a):
    assert [m.corner(each) for each in (a, a.T, a.T[:, ::-1], m.same(a))] == [1, 4, 4, 1]
    assert int(m.address(a.T[1:])) == a.T[1:].ctypes.data


def test_a_ref_writes_to_the_array_itself(m, a):
    rows, matrix = a.astype("f4"), m.same(a)
    m.mark(a.T)
    m.mark_any(a[::2, 1::2])
    m.mark_rows(rows[:, 1:])
    m.mark(matrix)
    assert a[0, 1] == a[2, 1] == rows[1, 1] == matrix[1, 0] == -1
    for wrong in (a, a.T[:, ::-1]):
        with pytest.raises(ValueError, match="strides such as"):
            m.mark(wrong)


def test_wrong_sizes_are_refused(m):
    with pytest.raises(ValueError, match=r"shape \(3,\), not .* shape \(4,\)"):
        m.flip(np.ones(4))
    with pytest.raises(ValueError, match=r"shape \(2,\), not .* shape \(3,\)"):
        m.few(np.ones(3))


def test_a_viewed_matrix_is_not_resized(m, a):
    matrix = m.same(a)
    view = np.asarray(matrix)
    with pytest.raises(BufferError):
        m.grow(matrix)
    del view
    m.grow(matrix)
    assert len(matrix) == 50


def test_a_matrix_is_not_pickled_without_its_items(m, a):
    with pytest.raises(TypeError, match="cannot pickle"):
        pickle.dumps(m.same(a))

"""Debian's Eigen, against NumPy."""

import numpy as np
import pytest

import ferrule
from ferrule.rules import Instantiate
from support import require_header

require_header("eigen3/Eigen/Core", "libeigen3-dev")

VALUES = np.array([[2, -1, 0], [4, 3, 1], [0.5, 0, 5]])


@pytest.fixture(scope="module")
def eigen():
    return ferrule.load(
        "Eigen/Core",
        language="c++",
        packages=["eigen3"],
        only=["Eigen::Matrix3f", "Eigen::MatrixXd"],
        rules=[Instantiate("Eigen::Matrix3f"), Instantiate("Eigen::MatrixXd")],
        flags=["-O0"],  # Halves the build.
    ).Eigen


def view(matrix):
    data = matrix.data()
    data.capacity = matrix.size()
    return np.asarray(data).reshape(matrix.rows(), matrix.cols(), order="F")


@pytest.fixture(params=["Matrix3f", "MatrixXd"])
def matrix(eigen, request):
    made = eigen.Matrix3f() if request.param == "Matrix3f" else eigen.MatrixXd(3, 3)
    view(made)[:] = VALUES
    return made


def test_construct(eigen):
    wide = eigen.MatrixXd(2, 5)
    assert (wide.rows(), wide.cols(), eigen.MatrixXd().size()) == (2, 5, 0)
    assert (view(eigen.MatrixXd.Constant(2, 3, 1.5)) == np.full((2, 3), 1.5)).all()
    identity = view(eigen.Matrix3f.Identity())
    assert identity.dtype == np.float32 and (identity == np.eye(3)).all()
    assert (eigen.Matrix3f.RowsAtCompileTime, eigen.MatrixXd.RowsAtCompileTime) == (3, -1)


def test_index(matrix):
    assert [[matrix.coeff(i, j) for j in range(3)] for i in range(3)] == VALUES.tolist()
    assert matrix(1, 0) == matrix[1, 0] == 4
    matrix[1, 0] = 9
    assert view(matrix)[1, 0] == 9


def test_reduce(matrix):
    assert (matrix.sum(), matrix.trace()) == (VALUES.sum(), VALUES.trace())
    assert (matrix.minCoeff(), matrix.maxCoeff()) == (-1, 5)
    assert matrix.norm() == pytest.approx(np.linalg.norm(VALUES))


def test_data_is_shared(matrix):
    array = view(matrix)
    matrix.setOnes()
    assert array.sum() == 9


def test_arithmetic_gives_matrices(matrix):
    result = matrix * matrix + matrix * 2.0 - matrix.cwiseAbs()
    assert type(result) is type(matrix)
    assert np.allclose(view(result), VALUES @ VALUES + VALUES * 2 - abs(VALUES))


def test_a_method_that_suits_only_vectors_says_so(eigen):
    with pytest.raises(ferrule.Error, match="VECTOR"):
        eigen.Matrix3f().x()

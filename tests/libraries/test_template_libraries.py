"""Libraries made of templates, with no rules at all."""

import pytest

import ferrule
from support import require_header


def test_json():
    require_header("nlohmann/json.hpp", "nlohmann-json3-dev")
    json = ferrule.load("nlohmann/json.hpp").nlohmann.json
    document = json.parse('{"a": 1}')
    assert document["a"].get[int]() == 1
    assert document["a"] == 1 and not document["a"] == 3  # noqa: SIM201


def test_eigen():
    require_header("eigen3/Eigen/Core", "libeigen3-dev")
    Eigen = ferrule.load("Eigen/Core", language="c++", packages="eigen3", flags="-O0").Eigen
    matrix = Eigen.Matrix2d.Identity() * 2.0
    matrix[0, 1] = 1
    assert matrix.transpose()[1, 0] == 1 and str(matrix) == "2 1\n0 2"
    product = matrix * Eigen.Vector2d(1.0, 1.0)
    assert type(product) is Eigen.Vector2d is Eigen.Matrix[float, 2, 1] and product.sum() == 5
    with pytest.raises(ferrule.Error, match="VECTOR"):
        matrix.x()

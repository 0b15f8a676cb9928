"""GSL with no rules, against closed forms, `math`, `random` and NumPy."""

import math
import statistics

import numpy as np
import pytest

import ferrule
from c_coverage import check_coverage
from support import check_stub, require_header

require_header("gsl/gsl_integration.h", "libgsl-dev")

PARTS = ["integration", "errno", "linalg", "rng", "statistics_double", "complex_math", "sf_gamma"]
HEADERS = [f"gsl/gsl_{part}.h" for part in PARTS]


@pytest.fixture(scope="module")
def gsl():
    module = ferrule.load(HEADERS, name="gsl", packages=["gsl"])
    module.gsl_set_error_handler_off()  # The default one aborts.
    return module


def integrate(gsl, function, start, end):
    workspace = gsl.gsl_integration_workspace_alloc(200)
    integrand = gsl.gsl_function(function=lambda x, parameters: function(x))
    result, error = ferrule.DoublePointer(1), ferrule.DoublePointer(1)
    try:
        code = gsl.gsl_integration_qags(
            integrand, start, end, 0, 1e-10, 200, workspace, result, error
        )
    finally:
        gsl.gsl_integration_workspace_free(workspace)
    return code, result[0]


def test_functions_are_bound(gsl):
    check_coverage(gsl, HEADERS, ["gsl", "gslcblas"], at_least=2000)


def test_stub_is_strictly_typed(gsl):
    check_stub(gsl)


def test_integrating_python_functions(gsl):
    assert integrate(gsl, lambda x: math.log(x) / math.sqrt(x), 0, 1) == (0, pytest.approx(-4))
    area = integrate(gsl, lambda x: integrate(gsl, lambda y: x * y, 0, x)[1], 0, 2)
    assert area == (gsl.GSL_SUCCESS, pytest.approx(2))
    with pytest.raises(ValueError, match=r"math domain|nonnegative"):
        integrate(gsl, math.sqrt, -1, 1)


def test_a_python_error_handler(gsl):
    seen = []

    def handler(reason, file, line, code):
        seen.append(code)

    previous = gsl.gsl_set_error_handler(handler)
    assert math.isnan(gsl.gsl_sf_gamma(-1.0))
    gsl.gsl_set_error_handler(previous)
    assert set(seen) == {gsl.GSL_EDOM}
    assert gsl.gsl_sf_gamma(4.5) == pytest.approx(math.gamma(4.5))


def test_solving_in_numpy_memory_through_views_returned_by_value(gsl):
    random = np.random.default_rng(1)
    a, b, x = random.random((4, 4)), random.random(4), np.zeros(4)
    matrix = gsl.gsl_matrix_view_array(a.copy(), 4, 4).matrix
    order = gsl.gsl_permutation_alloc(4)
    assert gsl.gsl_linalg_LU_decomp(matrix, order, ferrule.IntPointer(1)) == 0
    right, solution = (gsl.gsl_vector_view_array(each, 4).vector for each in (b, x))
    assert gsl.gsl_linalg_LU_solve(matrix, order, right, solution) == 0
    gsl.gsl_permutation_free(order)
    np.testing.assert_allclose(x, np.linalg.solve(a, b))


def test_a_generator_chosen_by_a_global(gsl):
    generator = gsl.gsl_rng_alloc(gsl.variables.gsl_rng_mt19937)
    gsl.gsl_rng_set(generator, 42)
    drawn = [gsl.gsl_rng_get(generator) for _ in range(5)]
    assert gsl.gsl_rng_name(generator) == "mt19937"
    gsl.gsl_rng_free(generator)
    assert drawn == list(np.random.RandomState(42).randint(2**32, size=5, dtype=np.uint32))


def test_sequences_complex_numbers_and_long_doubles(gsl):
    data = [1.5, 2, 8, -3]
    assert gsl.gsl_stats_variance(data, 1, 4) == pytest.approx(statistics.variance(data))
    product = gsl.gsl_complex_mul(gsl.gsl_complex_rect(1, 2), gsl.gsl_complex_rect(3, -1))
    assert complex(*product.dat) == (1 + 2j) * (3 - 1j)
    vector = gsl.gsl_vector_long_double_calloc(2)
    gsl.gsl_vector_long_double_set(vector, 1, 0.1)
    assert (gsl.gsl_vector_long_double_max(vector), vector.data[1]) == (0.1, 0.1)
    gsl.gsl_vector_long_double_free(vector)

"""Eigenvalues and singular values, against matrices that are built from theirs."""

import numpy as np
import pytest

from numeric.evaluating.evaluation import arithmetic
from numeric.values import arrays
from numeric.values.dual import Dual
from numeric.values.spectra import eigenvalues, singular_values

RANDOM = np.random.default_rng(0)
VALUES = np.array([3.0, 0.5, -2.0])
ROTATION, TALL = (np.linalg.qr(RANDOM.normal(size=(rows, 3)))[0] for rows in (3, 5))
BASIS = RANDOM.normal(size=(3, 3))
CASES = {
    "symmetric": (eigenvalues, ROTATION * VALUES @ ROTATION.T, VALUES),
    "similar to it": (eigenvalues, BASIS * VALUES @ np.linalg.inv(BASIS), VALUES),
    "tall": (singular_values, TALL * VALUES @ ROTATION, [3, 2, 0.5]),
    "wide": (singular_values, ROTATION * VALUES @ TALL.T, [3, 2, 0.5]),
}


@pytest.mark.parametrize("digits", [None, 50])
@pytest.mark.parametrize("name", CASES)
def test_values_and_slopes(name, digits):
    function, matrix, expected = CASES[name]
    direction = np.random.default_rng(1).normal(size=matrix.shape)
    with arithmetic(digits):
        found = function(Dual(arrays.precise(matrix) if digits else matrix, direction, 1))
        difference = (function(matrix + 1e-6 * direction) - function(matrix - 1e-6 * direction)) / 2e-6
    assert np.allclose(arrays.floats(found.value).ravel(), expected)
    assert np.allclose(arrays.floats(found.slope), difference, atol=1e-6)


def test_a_matrix_that_is_not_symmetric_gets_all_its_digits():
    with arithmetic(60):
        largest = eigenvalues(arrays.precise(np.array([[1.0, 2], [3, 4]])))[0, 0]
        assert abs(largest - (5 + arrays.mp().sqrt(33)) / 2) < 1e-55


@pytest.mark.parametrize("matrix", [[[0, 1], [-1, 0]], [[1, 1], [0, 1]], [[np.nan, 0], [0, 1]]])
def test_complex_defective_and_undefined_matrices_have_none(matrix):
    with arithmetic():
        assert np.isnan(eigenvalues(np.array(matrix, dtype=float))).all()


def test_a_tie_has_no_slope():
    with arithmetic():
        assert np.isnan(eigenvalues(Dual(np.eye(2), np.diag([1.0, 0]), 1)).slope).all()

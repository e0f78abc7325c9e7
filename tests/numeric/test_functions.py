"""Each function's three columns, held to one another and to mpmath's own numerical derivative."""

import mpmath
import numpy as np
import pytest

from derive.language.matrices import FUNCTIONS as LANGUAGE_FUNCTIONS
from numeric.evaluating.evaluation import arithmetic
from numeric.values import arrays, dual
from numeric.values.dual import Dual
from numeric.values.functions import BINARY_FUNCTIONS, FUNCTIONS, apply, binomial, maximum, power

ONE = np.ones((1, 1))


def derivative(function, point, order):
    value = np.array([[point]])
    for level in range(1, order + 1):
        value = Dual(value, ONE, level)
    result = function(value)
    for level in range(order, 0, -1):
        result = dual.slope_of(result, level)
    return result.item()


def test_the_language_has_no_function_without_a_row():
    assert FUNCTIONS.keys() | BINARY_FUNCTIONS.keys() == LANGUAGE_FUNCTIONS.keys()


@pytest.mark.parametrize("order", range(4))
@pytest.mark.parametrize("name", FUNCTIONS)
def test_values_and_slopes(name, order):
    with arithmetic(40):
        expected = mpmath.diff(FUNCTIONS[name].precise, mpmath.mpf(0.3), order)
        assert derivative(lambda x: apply(name, x), 0.3, order) == pytest.approx(float(expected), rel=1e-12, abs=1e-20)
        assert abs(derivative(lambda x: apply(name, x), mpmath.mpf(0.3), order) - expected) < 1e-30


@pytest.mark.parametrize("order", range(3))
@pytest.mark.parametrize(
    ("ours", "reference"),
    [
        (lambda x: power(x + 1, x * x), lambda x: (x + 1) ** (x * x)),
        (lambda x: binomial(x + 4, x), lambda x: mpmath.binomial(x + 4, x)),
        (lambda x: maximum(x * x, 1 - x), lambda x: 1 - x),
        (lambda x: dual.determinant(x * np.eye(2) + np.array([[1, 2], [3, 5]])), lambda x: x * x + 6 * x - 1),
        (lambda x: dual.entry_sum(dual.inverse(x * np.eye(2) + np.array([[0, 1], [0, 0]]))), lambda x: 2 / x - x**-2),
    ],
)
def test_slopes_of_operations(ours, reference, order):
    with arithmetic(30):
        assert derivative(ours, 0.3, order) == pytest.approx(float(mpmath.diff(reference, 0.3, order)), abs=1e-12)


@pytest.mark.parametrize("number", [float, mpmath.mpf])
def test_what_has_no_value_is_undefined(number):
    with arithmetic(30):
        for name, point in [("log", 0), ("log", -1), ("sqrt", -1), ("arcsin", 2), ("gamma", 0), ("factorial", -1)]:
            assert arrays.undefined(apply(name, np.array([[number(point)]]))).all()
        assert arrays.undefined(arrays.inverse(np.array([[number(1), 2], [2, 4]]))).all()
        assert np.isnan(float(derivative(lambda x: apply("abs", x), number(0), 1)))
        assert derivative(lambda x: power(x, 2 * ONE), number(0), 3) == 0

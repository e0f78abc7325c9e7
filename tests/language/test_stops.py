"""A stop-gradient has the value of its operand, and is a constant to a derivative."""

import numpy as np
import pytest

from derive import equal, evaluate, exp, gradient, named, norm, size, stop_gradient, vector
from derive.judge import Verdict, judge

x, y = vector("x", size("n")), vector("y", size("n"))
TARGET = named("T(#1)", stop_gradient(2 * x), x)


@pytest.mark.parametrize(
    ("function", "slope", "twin"),
    [
        (x.T * stop_gradient(x), x, 2 * x),
        (norm(x - stop_gradient(y)) ** 2 + norm(stop_gradient(x) - y) ** 2, 2 * (x - y), 4 * (x - y)),
        (x.T * TARGET(x), 2 * x, 4 * x),
    ],
)
def test_the_derivative_does_not_see_through_it(function, slope, twin):
    assert judge(equal(gradient(function, x), slope)).verdict is Verdict.PROVED
    assert judge(equal(gradient(function, x), twin)).verdict is Verdict.REFUTED


@pytest.mark.parametrize("seed", range(3))
def test_its_slope_is_that_with_the_operand_frozen(seed):
    point, way = np.random.default_rng(seed).normal(size=(2, 3))
    function = exp(x.T * stop_gradient(x)) * norm(x) ** 2
    ahead, behind = (np.exp(own @ point) * (own @ own) for own in (point + 1e-6 * way, point - 1e-6 * way))
    assert evaluate(function, {x: point}) == pytest.approx(np.exp(point @ point) * (point @ point))
    assert evaluate(gradient(function, x), {x: point}).ravel() @ way == pytest.approx((ahead - behind) / 2e-6, rel=1e-5)

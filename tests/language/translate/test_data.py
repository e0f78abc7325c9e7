import numpy as np
import pytest

from derive.judge import evaluate
from derive.language import build as L
from derive.language.expr import ShapeError
from tests.judge.symbols import X, a, i, k, m, n, samples, w, x, y

rng = np.random.default_rng(0)
design, targets, coefficients = rng.normal(size=(569, 30)), rng.normal(size=569), rng.normal(size=30)


def test_derivatives_on_data_of_real_size():
    loss = L.total(L.log(1 + L.exp(-y[i] * w.T * L.rows_of(X)(i))), i)
    values = {X: design, y: targets, w: coefficients}
    slopes = 1 / (1 + np.exp(targets * (design @ coefficients)))
    np.testing.assert_allclose(evaluate(L.gradient(loss, w), values), -design.T @ (targets * slopes))
    curvature = design.T * (targets**2 * slopes * (1 - slopes)) @ design
    np.testing.assert_allclose(evaluate(L.hessian(loss, w), values), curvature, atol=1e-9)


def test_a_family_has_its_own_axis_first_and_indices_count_from_one():
    np.testing.assert_allclose(evaluate(L.total(samples[i], i) / m, {samples: design}), design.mean(axis=0))
    np.testing.assert_allclose(evaluate(samples[i], {samples: design, i: 1}), design[0])


def test_sizes_are_read_from_the_arrays():
    assert evaluate(n * 1, {L.vector("q", n + 1): [1, 2, 3]}) == 2
    assert evaluate(X, {X: [[5]]}).shape == (1, 1)


def test_a_limit_or_a_series_has_a_value():
    assert evaluate(L.total(x**k, k, 0, L.infinity), {x: 0.5}) == pytest.approx(2)


def test_an_undefined_value_is_nan():
    assert np.isnan(evaluate(L.log(x), {x: -1}))


def test_bad_values_are_refused():
    with pytest.raises(ValueError, match="no value was given for a"):
        evaluate(a * x, {x: 1})
    with pytest.raises(ShapeError, match="length 569 where 30"):
        evaluate(X * w, {X: design, w: targets})

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import log_loss

from numeric.algorithms import data, descent, logistic, regression


def test_least_squares_and_ridge_match_scikit_learn():
    X, y = load_diabetes(return_X_y=True)
    assert_allclose(regression.least_squares(X, y), LinearRegression(fit_intercept=False).fit(X, y).coef_)
    assert_allclose(regression.ridge(X, y, 0.7), Ridge(0.7, fit_intercept=False).fit(X, y).coef_)


def test_lasso_matches_scikit_learn_and_is_sparse():
    X, y = load_diabetes(return_X_y=True)
    X = np.column_stack([X, np.zeros(len(y))])
    w = regression.lasso(X, y, penalty=200)
    assert_allclose(w, Lasso(200 / len(y), fit_intercept=False, tol=1e-12).fit(X, y).coef_, atol=1e-6)
    assert 0 < np.count_nonzero(w) < 10


def test_locally_weighted_regression_matches_a_weighted_fit():
    x, y = data.noisy_wave(0)
    X = data.with_constant(x)
    reference = LinearRegression().fit(x[:, None], y, sample_weight=np.exp(-((x - 2) ** 2) / 0.5))
    theta = regression.locally_weighted(X, y, np.array([1.0, 2.0]), bandwidth=0.5)
    assert_allclose(theta, [reference.intercept_, *reference.coef_])


def test_descent_converges_only_below_the_critical_rate():
    X, y = data.noisy_plane(0)
    best, critical = regression.least_squares(X, y), 2 / np.linalg.norm(X, 2) ** 2
    assert_allclose(descent.batch_descent(X, y, np.zeros(3), 0.95 * critical, 300)[-1], best)
    assert np.linalg.norm(descent.batch_descent(X, y, np.zeros(3), 1.05 * critical, 300)[-1] - best) > 1e3


def test_stochastic_descent_nears_the_minimum():
    X, y = data.noisy_plane(1)
    path = descent.stochastic_descent(X, y, np.zeros(3), 0.1, passes=50)
    assert len(path) == 1 + 50 * len(y)
    assert_allclose(path[-1], regression.least_squares(X, y), atol=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_ascent_and_newton_reach_the_logistic_fit(seed):
    X, y = data.logistic_labels(seed)
    reference = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(X, y)
    theta = reference.coef_[0]
    assert_allclose(logistic.logistic_ascent(X, y, 300)[-1], theta, atol=1e-5)
    assert_allclose(logistic.logistic_newton(X, y, 7)[-1], theta, atol=1e-5)
    loss = log_loss(y, reference.predict_proba(X), normalize=False)
    assert logistic.log_likelihood(X, y, theta) == pytest.approx(-loss)


def test_softmax_ascent_reaches_the_multinomial_fit():
    X, Y = data.softmax_labels(0)
    reference = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(X, Y.argmax(axis=1))
    W = logistic.softmax_ascent(X, Y, 300)[-1]
    assert_allclose(logistic.softmax(X @ W), reference.predict_proba(X), atol=1e-5)


def test_large_scores_do_not_overflow():
    with np.errstate(over="raise"):
        assert_allclose(logistic.sigmoid(np.array([-1e4, 0, 1e4])), [0, 0.5, 1])
        assert_allclose(logistic.softmax(np.array([1e4, 1e4, 0])), [0.5, 0.5, 0])

"""The formulas that the chapters on distributions arrive at, evaluated beside SciPy and scikit-learn."""

from functools import cache
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from derive.chapters import load, multinomial
from derive.chapters.exponential_family import results as family
from derive.derivation import Guide
from derive.judge import evaluate


@cache
def guide():
    return Guide(load())


def derived(result, values, place=0):
    """The value of the right-hand side of a result's conclusion."""
    return np.squeeze(evaluate(guide().work(result).headlines[place].formula.right, values))


@pytest.mark.parametrize("outcome", [0, 1])
def test_bernoulli_form_is_the_bernoulli_distribution(outcome):
    value = derived("bernoulli-natural-parameters", {family.Phi: 0.3, family.y: outcome})
    assert value == pytest.approx(stats.bernoulli(0.3).pmf(outcome))


def test_bernoulli_response_is_the_logistic_function():
    solution = guide().work("bernoulli-response").headlines[0].formula.right
    assert solution.left == family.Phi
    assert evaluate(solution.right, {family.eta: -0.8}) == pytest.approx(special.expit(-0.8))


def test_gaussian_log_partition_normalises_the_density():
    mean, deviation = 0.7, 1.9
    mass, _ = integrate.quad(lambda y: np.exp((mean * y - y**2 / 2) / deviation**2), -np.inf, np.inf)
    value = derived("gaussian-natural-parameters", {family.mu: mean, family.sigma: deviation}, place=-1)
    assert value == pytest.approx(np.log(mass / np.sqrt(2 * np.pi)))


def test_beta_form_is_the_beta_density():
    value = derived("beta-family", {family.alpha: 2.5, family.beta: 0.7, family.y: 0.4})
    assert value == pytest.approx(stats.beta(2.5, 0.7).pdf(0.4))


def test_dirichlet_form_is_the_dirichlet_density():
    alphas, shares = [2.5, 0.7, 1.2, 3], [0.1, 0.2, 0.3, 0.4]
    value = derived("dirichlet-family", {family.alphas: alphas, family.shares: shares})
    assert value == pytest.approx(stats.dirichlet(alphas).pdf(shares))


def test_wishart_form_is_the_wishart_density():
    flowers, _ = load_iris(return_X_y=True)
    scale, outcome = np.cov(flowers[:50].T), 4 * np.cov(flowers[50:100].T)
    value = derived("wishart-family", {family.V: scale, family.Y: outcome, family.nu: 6.5})
    assert np.log(value) == pytest.approx(stats.wishart(6.5, scale).logpdf(outcome))


def test_multinomial_coefficient_gives_the_multinomial_distribution():
    counts, chances = [3, 0, 2, 4], np.array([0.1, 0.2, 0.3, 0.4])
    ways = derived("multinomial-coefficient", {multinomial.N: 9, multinomial.counts: counts})
    assert ways == pytest.approx(comb(9, 3) * comb(6, 2))
    assert ways * np.prod(chances**counts) == pytest.approx(stats.multinomial(9, chances).pmf(counts))


def test_softmax_response_is_the_softmax():
    scores = [0.3, -1, 2]
    assert_allclose(derived("softmax-response", {multinomial.eta: scores}), special.softmax(scores))


def test_softmax_gradient_balances_the_penalty_of_a_fit_to_iris():
    flowers, species = load_iris(return_X_y=True)
    W = LogisticRegression(C=1, fit_intercept=False, solver="newton-cg", tol=1e-10).fit(flowers, species).coef_.T
    values = {multinomial.inputs: flowers, multinomial.labels: np.eye(3)[species], multinomial.W: W}
    assert_allclose(derived("softmax-gradient", values), W, atol=1e-5)

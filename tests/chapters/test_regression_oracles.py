"""The expressions that the regression chapters derive, evaluated beside scikit-learn and SciPy on real data."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import datasets, linear_model, metrics, preprocessing

from derive.chapters import load, locally_weighted, regularisation
from derive.chapters.newton.results import H, g
from derive.chapters.regression import X, j, sigma, theta, y
from derive.derivation import Guide, Update
from derive.judge import evaluate
from derive.language.build import stack
from derive.language.statements import Equivalent

GUIDE = Guide(load())


def derived(id):
    """The right side of a result's first headline: the very expression that was judged and is printed."""
    formula = GUIDE.work(id).headlines[0].formula
    if isinstance(formula, Update):
        return formula.value
    return formula.right.right if isinstance(formula, Equivalent) else formula.right


def value(expr, values):
    return np.squeeze(evaluate(expr, values))


def standardised(features):
    return np.column_stack([np.ones(len(features)), preprocessing.scale(features)])


@pytest.fixture(scope="module")
def diabetes():
    features, targets = datasets.load_diabetes(return_X_y=True)
    return standardised(features), targets


@pytest.fixture(scope="module", params=["iris", "breast-cancer"])
def labelled(request):
    """Classes that overlap, so that the likelihood has a maximum."""
    if request.param == "iris":
        features, species = datasets.load_iris(return_X_y=True)
        return standardised(features[species > 0]), species[species > 0] - 1.0
    features, benign = datasets.load_breast_cancer(return_X_y=True)
    return standardised(features[:, [0, 1, 4, 8]]), benign.astype(float)


def linear_fit(model, features, targets, **options):
    return model.set_params(fit_intercept=False).fit(features, targets, **options).coef_.ravel()


def test_normal_equation(diabetes):
    features, targets = diabetes
    found = value(derived("normal-equation"), {X: features, y: targets})
    assert found == pytest.approx(linear_fit(linear_model.LinearRegression(), features, targets))
    assert found != pytest.approx(linear_fit(linear_model.Ridge(), features, targets))


def test_least_squares_gradient(diabetes):
    features, targets = diabetes
    start = np.linspace(-1, 1, 11)
    slope = optimize.approx_fprime(start, lambda w: 221 * metrics.mean_squared_error(targets, features @ w), 1e-6)
    assert value(derived("batch-gradient"), {X: features, y: targets, theta: start}) == pytest.approx(slope, rel=1e-4)


def test_weighted_normal_equation(diabetes):
    features, targets = diabetes
    weights = metrics.pairwise.rbf_kernel(features, features[:1], gamma=0.1).ravel()
    found = value(derived("weighted-normal-equation"), {X: features, y: targets, locally_weighted.omega: weights})
    assert found == pytest.approx(linear_fit(linear_model.LinearRegression(), *diabetes, sample_weight=weights))


def test_gaussian_log_likelihood(diabetes):
    features, targets = diabetes
    start = np.linspace(-9, 9, 11)
    found = value(derived("mle-is-least-squares"), {X: features, y: targets, theta: start, sigma: 50})
    assert found == pytest.approx(stats.norm.logpdf(targets, features @ start, 50).sum())


@pytest.mark.parametrize("samples", [5, 442])
def test_ridge(diabetes, samples):
    features, targets = (part[:samples] for part in diabetes)
    found = value(derived("ridge-solution"), {X: features, y: targets, regularisation.lam: 3})
    assert found == pytest.approx(linear_fit(linear_model.Ridge(alpha=3), features, targets))


def test_soft_threshold(diabetes):
    features, targets = np.linalg.qr(diabetes[0])[0], diabetes[1]
    formula = stack(regularisation.S((X.T * y)[j]), j)
    found = value(formula, {X: features, y: targets, regularisation.lam: 150})
    assert found == pytest.approx(linear_fit(linear_model.Lasso(alpha=150 / 442), features, targets))
    assert 0 < np.count_nonzero(found) < len(found)


def test_logistic_likelihood_gradient_and_hessian(labelled):
    features, labels = labelled
    start = np.linspace(-0.5, 0.5, 5)

    def at(id, place=start):
        return value(derived(id), {X: features, y: labels, theta: place})

    def log_likelihood(place):
        return -metrics.log_loss(labels, special.expit(features @ place), normalize=False)

    assert at("logistic-likelihood") == pytest.approx(log_likelihood(start))
    assert at("logistic-gradient") == pytest.approx(optimize.approx_fprime(start, log_likelihood, 1e-7), rel=1e-4)
    curvature = optimize.approx_fprime(start, lambda place: at("logistic-gradient", place), 1e-7)
    assert at("logistic-hessian") == pytest.approx(curvature, rel=1e-4, abs=1e-4)


def test_newton_steps_reach_the_logistic_fit(labelled):
    features, labels = labelled
    place = np.zeros(5)
    for _ in range(12):
        given = {X: features, y: labels, theta: place}
        slope, curvature = value(derived("logistic-gradient"), given), value(derived("logistic-hessian"), given)
        place = value(derived("newton-step"), {theta: place, g: slope, H: curvature})
    model = linear_model.LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
    assert place == pytest.approx(linear_fit(model, features, labels), rel=1e-5)

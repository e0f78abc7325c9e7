"""The formulas of the chapters on classifiers and PCA, evaluated on real data beside scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Perceptron
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from derive.chapters import lda, pca, soft_margin
from derive.chapters.gda import results as gda
from derive.chapters.hard_margin import results as hard_margin
from derive.chapters.perceptron import results as perceptron
from derive.derivation import Derivation
from derive.judge import evaluate


def value(formula, values):
    return np.squeeze(evaluate(formula, values))


def two_irises(first, second):
    X, species = load_iris(return_X_y=True)
    chosen = np.isin(species, [first, second])
    return X[chosen], (species[chosen] == second).astype(float)


def tumours():
    X, y = load_breast_cancer(return_X_y=True)
    return (X - X.mean(axis=0)) / X.std(axis=0), y.astype(float)


@pytest.fixture(params=["iris", "breast cancer"])
def labelled(request):
    """Classes that overlap, labelled 0 and 1: of equal sizes for iris, and of unequal sizes for the tumours."""
    return two_irises(1, 2) if request.param == "iris" else tumours()


def multipliers_of(machine, samples):
    multipliers = np.zeros(samples)
    multipliers[machine.support_] = np.abs(machine.dual_coef_[0])
    return multipliers


def test_perceptron_update_retraces_scikit_learn():
    X, y = two_irises(0, 1)
    X, signs, w = X[::7], 2 * y[::7] - 1, np.zeros(4)
    for x, label in [*zip(X, signs, strict=True)] * 5:
        values = {perceptron.w: w, perceptron.x: x, perceptron.y: label, perceptron.rate: 0.5}
        w = value(perceptron.updated, values) if value(perceptron.agreement, values) <= 0 else w
    reference = Perceptron(eta0=0.5, fit_intercept=False, shuffle=False, tol=None, max_iter=5).fit(X, signs)
    assert_allclose(w, reference.coef_[0])


def test_lda_direction_matches_scikit_learn_and_beats_the_printed_one(labelled):
    X, y = labelled
    classes = {lda.first: X[y == 1], lda.second: X[y == 0]}
    moments = {
        lda.m1: value(lda.mean1(), classes),
        lda.m2: value(lda.mean2(), classes),
        lda.Sw: value(lda.covariance1() + lda.covariance2(), classes),
    }
    # Equal priors make scikit-learn average the two covariances, which is half of the notes' unweighted sum.
    reference = LinearDiscriminantAnalysis("lsqr", priors=[0.5, 0.5]).fit(X, y)
    assert_allclose(value(lda.best_direction, moments), reference.coef_[0] / 2, rtol=1e-6)
    assert value(lda.J(lda.gap), moments) < 0.6 * value(lda.J(lda.best_direction), moments)


def test_gda_estimates_and_posterior_match_scikit_learn(labelled):
    X, y = labelled
    reference = LinearDiscriminantAnalysis("lsqr").fit(X, y)
    fit = {gda.xs: X, gda.ys: y}
    fit |= {gda.mu1: value(gda.best_mean1, fit), gda.mu2: value(gda.best_mean2, fit)}
    fit |= {gda.phi: value(gda.best_prior, fit), gda.Sigma: value(gda.best_covariance, fit)}
    assert fit[gda.phi] == pytest.approx(reference.priors_[1])
    assert_allclose([fit[gda.mu2], fit[gda.mu1]], reference.means_)
    assert_allclose(fit[gda.Sigma], reference.covariance_, atol=1e-10)
    posterior = [value(gda.logistic_posterior, fit | {gda.x: x}) for x in X[::20]]
    assert_allclose(posterior, reference.predict_proba(X[::20])[:, 1], atol=1e-8)


def test_the_covariance_that_the_engine_solves_for_matches_scikit_learn():
    X, y = tumours()
    derivation = Derivation()
    gda.covariance_estimate(derivation)
    solution = derivation.headlines[0].formula.right.right
    known = {"N": len(y), "n": X.shape[1], "N_1": np.sum(y == 1), "N_2": np.sum(y == 0)}
    known |= {"S_1": np.cov(X[y == 1].T, bias=True), "S_2": np.cov(X[y == 0].T, bias=True)}
    found = value(solution, {symbol: known[symbol.name] for symbol in solution.free_symbols})
    assert_allclose(found, LinearDiscriminantAnalysis("lsqr").fit(X, y).covariance_, atol=1e-10)


def test_pca_formulas_match_scikit_learn(labelled):
    X, _ = labelled
    reference = PCA(1, svd_solver="full").fit(X)
    top, variance = reference.components_[0], reference.explained_variance_[0] * (len(X) - 1) / len(X)
    values = {pca.x: X, pca.u: top}
    assert_allclose(value(pca.S() * pca.u, values), variance * top)
    assert value(pca.variance(pca.u), values) == pytest.approx(variance)
    rebuilt = reference.inverse_transform(reference.transform(X))
    assert value(pca.error(pca.u), values) == pytest.approx(np.sum((X - rebuilt) ** 2) / len(X))


def test_hard_margin_formulas_match_scikit_learn():
    X, y = two_irises(0, 1)
    reference = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
    w, b = reference.coef_[0], reference.intercept_[0]
    values = {hard_margin.x: X, hard_margin.y: 2 * y - 1, hard_margin.lam: multipliers_of(reference, len(y))}
    assert_allclose(value(hard_margin.best_weights(), values), w)
    assert value(hard_margin.dual(hard_margin.lam), values) == pytest.approx(w @ w / 2, rel=1e-4)
    support = {hard_margin.k: int(reference.support_[0]) + 1}
    assert value(hard_margin.best_offset, values | support) == pytest.approx(b, abs=1e-4)
    plane = {hard_margin.w: w, hard_margin.b: b}
    margin = value(hard_margin.margin(hard_margin.w, hard_margin.b), values | plane)
    assert margin == pytest.approx(1 / np.linalg.norm(w), rel=1e-4)


def test_soft_margin_formulas_match_scikit_learn(labelled):
    X, y, cost = labelled[0][::2], labelled[1][::2], 0.5
    reference = SVC(kernel="linear", C=cost, tol=1e-9).fit(X, y)
    w, b, multipliers = reference.coef_[0], reference.intercept_[0], multipliers_of(reference, len(y))
    least = w @ w / 2 + cost * len(y) * hinge_loss(y, reference.decision_function(X))
    values = {soft_margin.x: X, soft_margin.y: 2 * y - 1, soft_margin.lam: multipliers}
    plane = {soft_margin.w: w, soft_margin.b: b, soft_margin.C: cost}
    assert value(soft_margin.hinge_objective, values | plane) == pytest.approx(least)
    assert value(soft_margin.dual(soft_margin.lam), values) == pytest.approx(least, rel=1e-4)

    def offset_from(row):
        return value(soft_margin.best_offset, values | {soft_margin.k: int(row) + 1})

    assert offset_from(np.argmax(multipliers * (cost - multipliers))) == pytest.approx(b, abs=1e-4)
    assert offset_from(np.argmax(multipliers)) != pytest.approx(b, abs=1e-3)

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Perceptron
from sklearn.svm import SVC

from numeric.algorithms import data, gaussian, perceptron, svm

XOR = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([-1.0, -1, 1, 1])


@pytest.mark.parametrize("seed", range(5))
def test_perceptron_matches_scikit_learn(seed):
    X, y = data.separable(seed, features=4, margin=0.05)
    w = perceptron.perceptron(X, y)[-1]
    assert perceptron.mistakes(X, y, w) == 0
    assert_allclose(w, Perceptron(fit_intercept=False, shuffle=False, tol=None).fit(X, y).coef_[0])


def test_pocket_keeps_the_best_weights_that_the_perceptron_passes():
    X, y = data.two_clouds(0, gap=1.0)
    wandering = [perceptron.mistakes(X, y, w) for w in perceptron.perceptron(X, y, passes=5)]
    held = [perceptron.mistakes(X, y, w) for w in perceptron.pocket(X, y, passes=5)]
    assert held == list(np.minimum.accumulate(wandering)) != wandering


def test_lda_matches_scikit_learn_with_the_classes_weighted_equally():
    X, y = load_breast_cancer(return_X_y=True)
    X = X / X.std(axis=0)
    w = gaussian.lda(X[y == 1], X[y == 0])
    assert_allclose(2 * w, LinearDiscriminantAnalysis("lsqr", priors=[0.5, 0.5]).fit(X, y).coef_[0], rtol=1e-6)
    by_size = LinearDiscriminantAnalysis("lsqr").fit(X, y).coef_[0]
    assert gaussian.fisher_quotient(X[y == 1], X[y == 0], by_size) < gaussian.fisher_quotient(X[y == 1], X[y == 0], w)


def test_gda_matches_scikit_learn():
    X, y = load_breast_cancer(return_X_y=True)
    X = X / X.std(axis=0)
    fit, reference = gaussian.gda(X, y), LinearDiscriminantAnalysis("lsqr").fit(X, y)
    assert_allclose(fit.covariance, reference.covariance_, atol=1e-10)
    assert_allclose(fit.posterior(X), reference.predict_proba(X)[:, 1], atol=1e-8)


def test_pca_matches_scikit_learn():
    X, _ = load_iris(return_X_y=True)
    (variances, directions), reference = gaussian.pca(X), PCA().fit(X)
    assert_allclose(variances, reference.explained_variance_ * (len(X) - 1) / len(X))
    assert_allclose(np.abs(reference.components_ @ directions), np.eye(4), atol=1e-10)


@pytest.mark.parametrize("seed", range(10))
def test_hard_margin_matches_scikit_learn(seed):
    X, y = data.separable(seed)
    X += [1, -2]
    machine, reference = svm.hard_margin(X, y), SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
    assert_allclose([*machine.w, machine.b], [*reference.coef_[0], *reference.intercept_], atol=1e-4)


@pytest.mark.parametrize("cost", [0.001, 0.1, 1, 30])
@pytest.mark.parametrize("seed", range(3))
def test_soft_margin_matches_scikit_learn(seed, cost):
    X, y = data.two_clouds(seed, sizes=(15, 15), gap=1.2)
    machine, reference = svm.soft_margin(X, y, cost), SVC(kernel="linear", C=cost, tol=1e-9).fit(X, y)
    assert_allclose([*machine.w, machine.b], [*reference.coef_[0], *reference.intercept_], atol=1e-3)
    assert machine.supports == sorted(reference.support_)
    assert_allclose(svm.primal(X, y, cost)[0], reference.coef_[0], atol=1e-3)


def test_hard_margin_refuses_classes_that_no_plane_separates():
    with pytest.raises(ValueError, match=r"not solved|no plane"):
        svm.hard_margin(*XOR)

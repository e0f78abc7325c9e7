"""Methods built on means and covariances: LDA, GDA and PCA. Every covariance divides by the number of samples."""

from typing import NamedTuple

import numpy as np

from numeric.algorithms import Array
from numeric.algorithms.logistic import sigmoid


def covariance(X: Array) -> Array:
    centred = X - X.mean(axis=0)
    return np.asarray(centred.T @ centred / len(X))


def fisher_quotient(first: Array, second: Array, w: Array) -> Array:
    """The squared gap between two classes' projected means, over the sum of their projected variances.

    `w` is a direction, or has one in each column.
    """
    z1, z2 = first @ w, second @ w
    return np.asarray((z1.mean(axis=0) - z2.mean(axis=0)) ** 2 / (z1.var(axis=0) + z2.var(axis=0)))


def lda(first: Array, second: Array) -> Array:
    """The direction that maximises `fisher_quotient`, in which a small class counts as much as a large one."""
    within = covariance(first) + covariance(second)
    return np.asarray(np.linalg.solve(within, first.mean(axis=0) - second.mean(axis=0)), dtype=float)


class GaussianClasses(NamedTuple):
    """Class 1 has label 1 and the probability `prior`; class 2 has label 0."""

    prior: float
    mean1: Array
    mean2: Array
    covariance: Array

    def posterior(self, X: Array) -> Array:
        """The probability of class 1 for each row, by Bayes' rule."""

        def squared_distance(mean: Array) -> Array:
            return np.asarray(np.sum((X - mean).T * np.linalg.solve(self.covariance, (X - mean).T), axis=0))

        prior_odds = np.log(self.prior / (1 - self.prior))
        return sigmoid(prior_odds + (squared_distance(self.mean2) - squared_distance(self.mean1)) / 2)


def gda(X: Array, y: Array) -> GaussianClasses:
    """The maximum-likelihood fit to labels 0 and 1."""
    first, second = X[y == 1], X[y == 0]
    pooled = (len(first) * covariance(first) + len(second) * covariance(second)) / len(X)
    return GaussianClasses(len(first) / len(X), first.mean(axis=0), second.mean(axis=0), pooled)


def pca(X: Array) -> tuple[Array, Array]:
    """The variances, largest first, and the principal directions as columns, each with its largest entry positive."""
    _, singular_values, rows = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    largest = rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)]
    return singular_values**2 / len(X), rows.T * np.sign(largest)

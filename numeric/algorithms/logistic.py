"""Logistic regression on labels 0 and 1, and softmax regression on one-hot rows."""

import numpy as np

from numeric.algorithms import Array
from numeric.algorithms.descent import ascend, newton


def sigmoid(z: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -z)))  # 1 / (1 + exp(−z)) overflows for very negative z


def softmax(scores: Array) -> Array:
    """Along the last axis."""
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)))


def log_likelihood(X: Array, y: Array, theta: Array) -> float:
    scores = X @ theta
    return float(y @ scores - np.sum(np.logaddexp(0, scores)))


def logistic_gradient(X: Array, y: Array, theta: Array) -> Array:
    return X.T @ (y - sigmoid(X @ theta))


def logistic_hessian(X: Array, theta: Array) -> Array:
    h = sigmoid(X @ theta)
    return -(X.T * (h * (1 - h))) @ X


def logistic_ascent(X: Array, y: Array, steps: int) -> Array:
    """The path from θ = 0. The curvature is at most ‖X‖₂² / 4, so at this rate no step overshoots."""
    rate = 4 / float(np.linalg.norm(X, 2)) ** 2
    return ascend(lambda theta: logistic_gradient(X, y, theta), np.zeros(X.shape[1]), rate, steps)


def logistic_newton(X: Array, y: Array, steps: int) -> Array:
    """The path from θ = 0."""
    start = np.zeros(X.shape[1])
    return newton(lambda theta: logistic_gradient(X, y, theta), lambda theta: logistic_hessian(X, theta), start, steps)


def softmax_ascent(X: Array, Y: Array, steps: int) -> Array:
    """The path from W = 0, where W has a column for each class. Here the curvature is at most ‖X‖₂² / 2."""
    rate = 2 / float(np.linalg.norm(X, 2)) ** 2
    return ascend(lambda W: X.T @ (Y - softmax(X @ W)), np.zeros((X.shape[1], Y.shape[1])), rate, steps)

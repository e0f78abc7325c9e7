"""Least squares: plain, locally weighted and penalised."""

import numpy as np

from numeric.algorithms import Array


def least_squares(X: Array, y: Array) -> Array:
    """Minimise ‖Xθ − y‖². Where many θ do, return the shortest."""
    return np.asarray(np.linalg.lstsq(X, y, rcond=None)[0], dtype=float)


def local_weights(X: Array, query: Array, bandwidth: float) -> Array:
    return np.asarray(np.exp(-np.sum((X - query) ** 2, axis=1) / (2 * bandwidth**2)))


def locally_weighted(X: Array, y: Array, query: Array, bandwidth: float) -> Array:
    """The θ fitted round one query point. The prediction there is `query @ θ`."""
    root = np.sqrt(local_weights(X, query, bandwidth))
    return least_squares(root[:, None] * X, root * y)


def ridge(X: Array, y: Array, penalty: float) -> Array:
    """Minimise ‖Xw − y‖² + penalty · ‖w‖², as least squares with one made-up sample for each weight."""
    features = X.shape[1]
    return least_squares(np.vstack([X, np.sqrt(penalty) * np.eye(features)]), np.append(y, np.zeros(features)))


def soft_threshold(z: Array, threshold: float) -> Array:
    return np.asarray(np.sign(z) * np.maximum(np.abs(z) - threshold, 0))


def lasso(X: Array, y: Array, penalty: float, passes: int = 100) -> Array:
    """Minimise ½‖Xw − y‖² + penalty · ‖w‖₁, one weight at a time."""
    w = np.zeros(X.shape[1])
    for _ in range(passes):
        for j in np.flatnonzero(X.any(axis=0)):  # the weight of a feature that is always 0 stays 0
            column = X[:, j]
            unexplained = y - X @ w + w[j] * column
            w[j] = soft_threshold(column @ unexplained, penalty) / (column @ column)
    return w

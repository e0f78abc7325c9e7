"""Iterations that follow a gradient. Each returns its whole path."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from numeric.algorithms import Array

Field: TypeAlias = Callable[[Array], Array]


def iterate(update: Field, start: Array, steps: int) -> Array:
    path = [np.asarray(start, dtype=float)]
    for _ in range(steps):
        path.append(update(path[-1]))
    return np.array(path)


def descend(gradient: Field, start: Array, rate: float, steps: int) -> Array:
    return iterate(lambda theta: theta - rate * gradient(theta), start, steps)


def ascend(gradient: Field, start: Array, rate: float, steps: int) -> Array:
    return iterate(lambda theta: theta + rate * gradient(theta), start, steps)


def newton(gradient: Field, hessian: Field, start: Array, steps: int) -> Array:
    """The same step seeks a minimum or a maximum: the Hessian's sign turns it the right way."""
    return iterate(lambda theta: theta - np.linalg.solve(hessian(theta), gradient(theta)), start, steps)


def batch_descent(X: Array, y: Array, start: Array, rate: float, steps: int) -> Array:
    """Least squares, with every sample in every step."""
    return descend(lambda theta: X.T @ (X @ theta - y), start, rate, steps)


def stochastic_descent(X: Array, y: Array, start: Array, rate: float, passes: int, seed: int = 0) -> Array:
    """Least squares, with one sample in each step and the samples shuffled for each pass.

    Pass t uses rate / t: at a fixed rate the iterates would jitter round the minimum for ever.
    """
    random = np.random.default_rng(seed)
    path = [np.asarray(start, dtype=float)]
    for t in range(1, passes + 1):
        for i in random.permutation(len(y)):
            path.append(path[-1] - rate / t * (X[i] @ path[-1] - y[i]) * X[i])
    return np.array(path)

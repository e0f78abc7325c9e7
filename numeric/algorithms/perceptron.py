"""The perceptron and its pocket, on labels ±1."""

import numpy as np

from numeric.algorithms import Array


def mistakes(X: Array, y: Array, w: Array) -> int:
    """A score of exactly 0 counts as a mistake, or nothing would ever move w from 0."""
    return int(np.sum(y * (X @ w) <= 0))


def perceptron(X: Array, y: Array, start: Array | None = None, rate: float = 1.0, passes: int = 1000) -> Array:
    """The path of the weights, by default from 0. It ends after a pass without a mistake, or after `passes`."""
    path = [np.zeros(X.shape[1]) if start is None else np.asarray(start, dtype=float)]
    for _ in range(passes):
        if not mistakes(X, y, path[-1]):
            break
        for x, label in zip(X, y, strict=True):
            if label * (path[-1] @ x) <= 0:
                path.append(path[-1] + rate * label * x)
    return np.array(path)


def pocket(X: Array, y: Array, start: Array | None = None, rate: float = 1.0, passes: int = 100) -> Array:
    """What the pocket holds after each of the perceptron's updates: the weights with the fewest mistakes so far."""
    first, *later = perceptron(X, y, start, rate, passes)
    held = [first]
    for w in later:
        held.append(w if mistakes(X, y, w) < mistakes(X, y, held[-1]) else held[-1])
    return np.array(held)

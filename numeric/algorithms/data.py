"""Small seeded data sets."""

import numpy as np

from numeric.algorithms import Array
from numeric.algorithms.logistic import sigmoid, softmax


def with_constant(X: Array) -> Array:
    """Put a column of ones first, so that the first weight is the intercept."""
    return np.column_stack([np.ones(len(X)), X])


def noisy_plane(seed: int, samples: int = 30, features: int = 3, noise: float = 0.5) -> tuple[Array, Array]:
    """Targets that are linear in the features, plus Gaussian noise."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(samples, features))
    return X, X @ random.uniform(-2, 2, features) + noise * random.normal(size=samples)


def noisy_wave(seed: int, samples: int = 60, noise: float = 0.2) -> tuple[Array, Array]:
    """One period of a sine, plus Gaussian noise. The inputs are a sorted 1-D array."""
    random = np.random.default_rng(seed)
    x = np.sort(random.uniform(0, 2 * np.pi, samples))
    return x, np.sin(x) + noise * random.normal(size=samples)


def logistic_labels(seed: int, samples: int = 80, features: int = 3) -> tuple[Array, Array]:
    """Labels 0 and 1 drawn from a logistic model gentle enough for the classes to overlap."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(samples, features))
    chance = sigmoid(X @ random.uniform(-1, 1, features))
    return X, (random.random(samples) < chance).astype(float)


def softmax_labels(seed: int, samples: int = 90, features: int = 2, classes: int = 3) -> tuple[Array, Array]:
    """One-hot rows drawn from a softmax model."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(samples, features))
    chances = softmax(X @ random.uniform(-1, 1, (features, classes)))
    return X, random.multinomial(1, chances).astype(float)


def tilted_cloud(seed: int, samples: int = 60, spreads: tuple[float, float] = (1.5, 0.4)) -> Array:
    """Gaussian points in the plane, with these standard deviations along and across the diagonal."""
    diagonals = np.array([[1.0, 1.0], [-1.0, 1.0]]) / np.sqrt(2)
    return np.asarray((np.random.default_rng(seed).normal(size=(samples, 2)) * spreads) @ diagonals)


def two_clouds(
    seed: int, sizes: tuple[int, int] = (40, 30), gap: float = 2.0, spreads: tuple[float, float] = (1.5, 0.4)
) -> tuple[Array, Array]:
    """Two tilted clouds of one shape, `gap` apart horizontally, labelled +1 (the right one) and −1."""
    y = np.repeat([1.0, -1.0], sizes)
    return tilted_cloud(seed, len(y), spreads) + np.outer(y, [gap / 2, 0]), y


def separable(seed: int, samples: int = 20, features: int = 2, margin: float = 0.3) -> tuple[Array, Array]:
    """Labels ±1 in turn, each sample at least `margin` on its own side of a plane through the origin."""
    random = np.random.default_rng(seed)
    normal = random.normal(size=features)
    normal /= np.linalg.norm(normal)
    X = random.normal(size=(samples, features))
    y = np.resize([1.0, -1.0], samples)
    height = X @ normal
    return X + np.outer(y * (np.abs(height) + margin) - height, normal), y

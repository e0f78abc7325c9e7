"""`derive diff` in a matrix calculator's syntax, and on attention. Each answer's code is run against differences."""

import inspect

import numpy as np
import pytest
from scipy.special import softmax

RANDOM = np.random.default_rng(0)
DATA = {name: RANDOM.normal(size=(4, 3)) for name in "XAQKVG"} | {"T": RANDOM.normal(size=(4, 4))}
DATA |= {"W": RANDOM.normal(size=(3, 3)), "x": RANDOM.uniform(1, 2, 3), "y": RANDOM.normal(size=3), "d": 3.0}
TALL = "Q, K, V, G in R^(m x n)"
ATTENTION = "tr(G' * softmax(Q*K'/sqrt(d)) * V)"


def attention(Q, K, V, G, d, **_):
    return np.sum(G * (softmax(Q @ K.T / np.sqrt(d), axis=1) @ V))


CASES = [
    (ATTENTION, "Q", TALL, attention),
    (ATTENTION, "K", TALL, attention),
    (ATTENTION, "V", TALL, attention),
    ("tr(G' * softmax(X*W*X') * X)", "X", "X, G in R^(m x n)", lambda X, W, G, **_: attention(X @ W, X, X, G, 1)),
    ("norm(X, 'nuc')", "X", "X matrix", lambda X, **_: np.linalg.norm(X, "nuc")),
    (r"\|X - A\|_* + tr(X'*X)", "X", "X matrix", lambda X, A, **_: np.linalg.norm(X - A, "nuc") + np.sum(X * X)),
    ("norm2(T - X*V')^2", "X", "T matrix", lambda T, X, V, **_: np.sum((T - X @ V.T) ** 2)),
    ("norm1(X - matrix(1))", "X", "X matrix", lambda X, **_: np.abs(X - 1).sum()),
    ("det(W + eye)", "W", "W matrix", lambda W, **_: np.linalg.det(W + np.eye(3))),
    ("sum(x.^y + 2.^x)", "x", "x, y vector", lambda x, y, **_: np.sum(x**y + 2**x)),
    ("tr(kron(W, T))", "W", "W, T square", lambda W, T, **_: np.trace(np.kron(W, T))),
]


@pytest.mark.parametrize(("formula", "by", "declared", "function"), CASES)
def test_the_gradient_is_the_slope(derive, imported, formula, by, declared, function):
    status, source, complaints = derive("diff", formula, "--wrt", by, "--let", declared, "--format", "numpy")
    assert status == 0, complaints
    gradient = imported(source)
    found = gradient(*(DATA[name] for name in inspect.signature(gradient).parameters))
    direction = np.random.default_rng(1).normal(size=DATA[by].shape)
    ahead, behind = (function(**DATA | {by: DATA[by] + step * direction}) for step in (1e-6, -1e-6))
    assert np.sum(found * direction) == pytest.approx((ahead - behind) / 2e-6, rel=1e-5)


@pytest.mark.parametrize("formula", [r"\|X\|_{op}", r"\lambda_{\max}(X^T X)"])
def test_an_extreme_of_the_spectrum_is_refused_with_the_cause(derive, formula):
    status, _, complaints = derive("diff", formula, "--wrt", "X")
    assert status == 2 and "differentiates" in complaints


@pytest.mark.parametrize(
    ("formula", "by", "differential"), [("A x", "A", "df = (dA)x"), ("inv(X)", "X", "df = −X⁻¹(dX)X⁻¹")]
)
def test_a_derivative_with_more_than_two_indices_is_given_as_a_differential(derive, formula, by, differential):
    status, answer, _ = derive("diff", formula, "--wrt", by)
    assert status == 0 and answer.startswith(differential + "\n") and "Proved for all sizes" in answer

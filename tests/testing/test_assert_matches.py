"""Each right function has a wrong twin."""

import numpy as np
import pytest

from derive.testing import CannotRun, Mismatch, assert_matches

LOSS = r"-y^T \log \mathrm{softmax}(W_2 \tanh(W_1 x + b_1) + b_2)"


def backward_with(slope):
    def backward(x, y, W1, b1, W2, b2):
        a1 = np.tanh(W1 @ x + b1)
        e = np.exp(W2 @ a1 + b2)
        d2 = e / e.sum() - y
        return np.outer((W2.T @ d2) * slope(a1), x), np.outer(d2, a1)

    return backward


def test_a_slip_in_backpropagation_is_shown_at_the_smallest_sizes():
    assert_matches(backward_with(lambda a: 1 - a**2), LOSS, wrt=["W_1", "W_2"], let="y one-hot")
    wrong = backward_with(lambda a: 1 - a)
    with pytest.raises(Mismatch, match="result 1 of backward differs from the gradient by W₁") as raised:
        assert_matches(wrong, LOSS, wrt=["W_1", "W_2"], let="y one-hot")
    arguments = raised.value.arguments
    assert (arguments["W1"].shape, arguments["W2"].shape) == ((1, 1), (2, 1))
    assert wrong(**arguments)[0] == pytest.approx(raised.value.got)
    assert backward_with(lambda a: 1 - a**2)(**arguments)[0] == pytest.approx(raised.value.expected)


@pytest.mark.parametrize(
    ("formula", "options", "right", "wrong"),
    [
        (
            r"(X^T X + \lambda I)^{-1} X^T y",
            {"let": r"\lambda > 0"},
            lambda X, y, lam: np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y),
            lambda X, y, λ: np.linalg.solve(X.T @ X + λ, X.T @ y),
        ),
        (
            r"\frac{1}{n} \sum_{i=1}^n (y_i - w^T x_i)^2",
            {"wrt": "w"},
            lambda X, y, w: 2 * X.T @ (X @ w - y) / len(y),
            lambda X, y, w: 2 * X.T @ (X @ w - y) / len(w),
        ),
        ("x^T A x", {"wrt": "x"}, lambda A, x, /: (A + A.T) @ x, lambda A, x: 2 * A @ x),
        ("x^T A x", {"wrt": "x", "let": "A symmetric"}, lambda A, x: 2 * A @ x, lambda A, x: A @ x),
        ("a^T W b", {"wrt": "W"}, lambda a, b, W: np.outer(a, b), lambda a, b, W: np.outer(b, a)),
        (r"\max(t, 0)", {"wrt": "t"}, lambda t: t >= 0, lambda t: 1),
        (r"\log t", {"names": {"u": "t"}}, lambda u: np.log(np.float32(u)), lambda u: np.log(u) * 1.00001),
        (r"\sqrt{t^2}", {}, lambda t, spare=1: abs(t), lambda t: np.sqrt(t) ** 2),
        ("x^10", {}, lambda x: x**10, lambda x: x**1 * 0),
        ("x**2", {"wrt": "x"}, lambda x: 2 * x, lambda x: 2.0),
        ("x'Ax", {}, lambda A, x: x @ A @ x, lambda A, x: x @ np.triu(A) @ x),
        ("x'Ax", {"wrt": "x"}, lambda A, x: (A + A.T) @ x, lambda A, x: 2 * A @ x),
        ("A^-1 b", {}, lambda A, b: np.linalg.solve(A, b), lambda A, b: np.linalg.solve(A.T, b)),
        ("sum(u .* v)", {"let": "u, v vectors"}, lambda u, v: u @ v, lambda u, v: u.sum() * v.sum()),
        ("1e-3 * t", {}, lambda t: t / 1000, lambda t: np.e - 3 * t),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_right_code_passes_and_wrong_code_does_not(formula, options, right, wrong):
    assert_matches(right, formula, **options)
    with pytest.raises(Mismatch):
        assert_matches(wrong, formula, **options)


def test_code_may_write_to_its_arguments_and_its_own_exception_comes_through():
    assert_matches(lambda x: np.multiply(x, 2, out=x), "x^T x", wrt="x")
    with pytest.raises(ValueError, match="matmul") as raised:
        assert_matches(lambda A, x: A.T @ x, "A x")
    assert "called it with the shapes A (" in raised.value.__notes__[0]


@pytest.mark.parametrize(
    ("code", "formula", "options", "complaint"),
    [
        (lambda u: u, "t", {}, "no one symbol is called u, and no parameter stands for t"),
        (lambda t: t, "t +", {}, "cannot be read"),
        (lambda t: t, "t", {"wrt": "s"}, "does not contain s"),
        (lambda t: t, "t", {"wrt": ["t", "t"]}, "must return a tuple"),
        (lambda t: None, "t", {}, "returned a NoneType"),
        (lambda t: t, r"\log(-1 - t^2)", {}, "too few points"),
        (lambda t: t, "g(t)", {}, "not defined"),
        (lambda t: t, "t^1/2", {}, "write"),
    ],
)
def test_what_cannot_be_compared_never_passes(code, formula, options, complaint):
    with pytest.raises(CannotRun, match=complaint):
        assert_matches(code, formula, **options)

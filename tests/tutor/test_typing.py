"""Loose spellings of formulas and declarations mean what their LaTeX does."""

import pytest

from derive.language.printing import text
from derive.reader.expressions import read_function
from derive.tutor.shapes import shapes


@pytest.mark.parametrize(
    ("typed", "latex", "other"),
    [
        ("x^T (Xtheta - beta)", r"x^T (X\theta - \beta)", r"x^T (X\theta - b\eta)"),
        ("x^(n+1) + x^10 + x^-2", "x^{n+1} + x^{10} + x^{-2}", "x^{n+1} + x^1 0 + x^{-2}"),
        ("sqrt(1 + x) * eps", r"\sqrt{1 + x} \epsilon", r"\sqrt{1} + x \epsilon"),
        ("x.T @ inv(A) @ x", "x^T A^{-1} x", "x^T A x"),
        ("sum_i x_iy_i", r"\sum_i x_i y_i", r"\sum_i x_i y"),
        ("Σᵢ₌₁ᵐ (x⁽ⁱ⁾ − ŷ)² x", r"\sum_{i=1}^m (x^{(i)} - \hat y)^2 x", r"\sum_{i=1}^m (x^{(i)} - y)^2 x"),
        ("xᵀA⁻ᵀx/√(2π)", r"\frac{x^T A^{-T} x}{\sqrt{2\pi}}", r"\frac{x^T A^{-1} x}{\sqrt{2\pi}}"),
        ("x^T [1, 2; 3, 4] x", r"x^T \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} x", "x^T [1, 3; 2, 4] x"),
        ("\\[ x\u00a0+\r\n y_hat \\]", r"x + \hat{y}", "x + y"),
        ("`x - pi`", r"x - \pi", "x - p i"),
    ],
)
def test_a_formula(typed, latex, other):
    read, meant, unmeant = (text(read_function(each, "x").body) for each in (typed, latex, other))
    assert read == meant != unmeant


@pytest.mark.parametrize(
    ("spellings", "learned"),
    [
        (["A in R^(p x q)", "A ∈ ℝ^{p×q}", "A: p x q", "A is p by q", "A is a pxq matrix"], "A p×q; x q×1"),
        (["A symmetric", r"A \text{ is symmetric}", "$A$ is symmetric", "A, B Symmetric"], "A is symmetric"),
        (["A spd", r"A \succ 0", r"A \in \mathbb{S}^n_{++}"], "A is symmetric positive definite"),
        (["x unit vector", "A square, x is a unit vector"], "x is a unit vector"),
        (["A, x scalars", "A and x are scalars"], "A, x scalar"),
    ],
)
def test_a_declaration(spellings, learned):
    def known(*declarations):
        function = read_function(r"\|Ax\|^2", "x", declarations)
        return [shapes(function.body.free_symbols), *map(text, function.assumptions)]

    assert learned not in known()
    assert [spelling for spelling in spellings if learned not in known(spelling)] == []

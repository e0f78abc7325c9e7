"""Loose spellings of formulas and declarations mean what their LaTeX does."""

import pytest

from derive.language.printing import text
from derive.reader.expressions import CannotRead
from derive.tutor.shapes import shapes
from derive.typed import read_question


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
        ("log2(x) + log10 x", r"\log(x)/\log(2) + \log_{10} x", r"\log(2) x + \log(10) x"),
        ("1e-3 * x^2 + .5x", r"10^{-3} x^2 + 0.5 x", "1 e - 3 x^2 + 5 x"),
        ("x'*A*x + tr(A*x*x')", r"x^T A x + \mathrm{tr}(A x x^T)", "x^T A^T x"),
        ("(A*x - b)'*(A'*x)", "(A x - b)^T (A^T x)", "(A x - b)^T (A x)"),
        ("e^-x^2 + e^-(2x)", r"\exp(-x^2) + \exp(-(2x))", r"(\exp(-x))^2 + \exp(-(2x))"),
        ("x^(2) + x**(3) + e^sin(x)", r"x^2 + x^3 + \exp(\sin(x))", "x_2 + x_3"),
        ("sum_i x^(2) y^(i)", r"\sum_i x^2 y^{(i)}", r"\sum_i x^2 y^i"),
        ("a/b x + x1 * x", r"\frac{a}{b} x + x_1 x", r"\frac{a}{b x} + x_1 x"),
        ("sum(x .* y) + norm(x, 1)", r"\mathbf{1}^T (x \odot y) + \|x\|_1", r"\mathbf{1}^T (x \odot y) + \|x\|"),
        ("x' * (A.^2) * x", r"x^T (A \odot A) x", "x^T A^2 x"),
        ("`x - pi`", r"x - \pi", "x - p i"),
    ],
)
def test_a_formula(typed, latex, other):
    read, meant, unmeant = (text(read_question(each, "x").body) for each in (typed, latex, other))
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
        function = read_question(r"\|Ax\|^2", "x", declarations)
        return [shapes(function.body.free_symbols), *map(text, function.assumptions)]

    assert learned not in known()
    assert [spelling for spelling in spellings if learned not in known(spelling)] == []


@pytest.mark.parametrize(
    ("unclear", "complaint", "clear"),
    [
        (["e^-2x"], r"e\^\(-2x\) or", ["e^(-2x)"]),
        (["e^-x^2/2"], "where an exponent ends", ["e^(-x^2/2)"]),
        (["x^1/2"], "where an exponent ends", ["x^2/2"]),
        (["x^2^3"], "order of the powers", ["(x^2)^3"]),
        (["1/2x"], "where a denominator ends", ["1/2 x"]),
        (["3 1/2 x"], "a sum or a product", ["3 * 1/2 x"]),
        (["a^(2) x"], "a power or a label", ["a^{(2)} x"]),
        (["x x'"], "a transpose or part of a name", ["||x - x'||"]),
        (["log(x, 2)"], "which argument", ["log2(x)"]),
        (["cbrt(x)"], "no function cbrt", ["cbrt(x)", "cbrt(t) = t^(1/3)"]),
        (["||W||_2 + ||W x||"], "spectral norm or the Frobenius", ["||W||_F + ||W x||_2"]),
        (["norm(x, 2)", "x in R^(m x n)"], "spectral norm or the Frobenius", ["norm(x, 2)"]),
        (["x' * A.^2 * A^2 * x"], "a matrix power", ["x' * A^2 * x"]),
    ],
)
def test_what_has_two_readings_is_refused(unclear, complaint, clear):
    with pytest.raises(CannotRead, match=complaint):
        read_question(unclear[0], "x", unclear[1:])
    assert "x" in {symbol.name for symbol in read_question(clear[0], "x", clear[1:]).body.free_symbols}

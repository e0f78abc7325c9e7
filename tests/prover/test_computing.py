"""Derivatives, solutions and natural parameters come out as a textbook would write them."""

import pytest

from derive.judge import probe
from derive.language import build as B
from derive.language.build import equal, exp, gradient, log, total
from derive.language.definitions import Definition
from derive.language.printing import text
from derive.prover import CannotCompute, differentiate, exponential_family, simplify, solve
from tests.prover import catalogue as c
from tests.prover.catalogue import A, J, S, X, a, b, eta, i, lam, mu, phi, r, s, sigma, theta, u, v, w, x, xs, y

named = Definition("S", (), c.scatter)()


@pytest.mark.parametrize(
    ("expr", "by", "assumptions", "expected"),
    [
        (J, theta, [], "Xᵀ(Xθ − y)"),
        (gradient(J, theta), theta, [], "XᵀX"),
        (c.loglik, theta, [], "Xᵀ(y − σ(Xθ))"),
        (gradient(c.loglik, theta), theta, [], "−Xᵀ diag(σ(Xθ) ⊙ (𝟏 − σ(Xθ)))X"),
        (B.trace(A * c.B * A.T * c.C), A, [], "CAB + CᵀABᵀ"),
        (u.T * A * u, u, [], "(A + Aᵀ)u"),
        (u.T * S * u, u, [B.symmetric(S)], "2Su"),
        (u.T * named * u + lam * (1 - u.T * u), u, [], "2(Su − λu)"),
        (log(B.det(A)), A, [], "(A⁻¹)ᵀ"),
        (B.norm(u - v), u, [], "(1/‖u − v‖)(u − v)"),
        (B.norm(u, "1"), u, [], "sign(u)"),
        (B.sigmoid(x), x, [], "σ(x)(1 − σ(x))"),
        (x**a, x, [x > 0], "ax^(a − 1)"),
        (total(y[i] * B.norm(xs[i] - mu) ** 2, i), mu, [], "−2 Σᵢ₌₁ᵐ yᵢ(xᵢ − μ)"),
        (total(B.maximum(0, 1 - y[i] * w.T * xs[i]), i), w, [], "−Σᵢ₌₁ᵐ yᵢ𝟏{1 > yᵢ(wᵀxᵢ)}xᵢ"),
    ],
    ids=range(15),
)
def test_derivative(expr, by, assumptions, expected):
    slope = differentiate(expr, by, assumptions)
    assert text(slope) == expected
    assert probe(equal(gradient(expr, by), slope), assumptions)


def test_the_order_of_the_input_does_not_show():
    terms = [u.T * A * u, v.T * u, B.norm(X * u) ** 2]
    assert differentiate(terms[0] + terms[1] + terms[2], u) == differentiate(terms[2] + terms[1] + terms[0], u)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        ((a**2 - b**2) / (a - b), "a + b"),
        (total(c.row(i) * c.row(i).T, i), "XᵀX"),
        (-log(1 - B.sigmoid(eta)), "log(1 + exp(η))"),
        (B.block([[a, b], [b, a]]) * B.block([[1], [2]]), "[a + 2b; 2a + b]"),
        (A * u - A * u, "0"),
    ],
    ids=range(5),
)
def test_simplify(expr, expected):
    assert text(simplify(expr)) == expected


@pytest.mark.parametrize(
    ("equation", "unknown", "assumptions", "expected"),
    [
        (equal(gradient(J, theta), 0), theta, [], "(XᵀX)⁻¹Xᵀy"),
        (equal(gradient(2 * J + lam * theta.T * theta, theta), 0), theta, [], "(XᵀX + λI)⁻¹Xᵀy"),
        (equal(gradient(-c.m * log(s) / 2 - J / s, s), 0), s, [], "‖Xθ − y‖²/m"),
        (equal(gradient(c.joint, phi), 0), phi, c.gda, "(1/m) Σᵢ₌₁ᵐ yᵢ"),
        (equal(gradient(c.joint, mu), 0), mu, c.gda, "(Σᵢ₌₁ᵐ yᵢxᵢ)/(Σᵢ₌₁ᵐ yᵢ)"),
        (equal(gradient(c.primal, w), 0), w, [], "Σᵢ₌₁ᵐ αᵢyᵢxᵢ"),
        (equal(eta, log(phi / (1 - phi))), phi, [], "σ(η)"),
        (equal(A * c.B * c.C, S), c.B, [], "A⁻¹SC⁻¹"),
    ],
    ids=range(8),
)
def test_solve(equation, unknown, assumptions, expected):
    assert text(solve(equation, unknown, assumptions)) == expected


@pytest.mark.parametrize(
    ("density", "data", "assumptions", "expected"),
    [
        (phi**s * (1 - phi) ** (1 - s), s, [B.binary(s), B.probability(phi)], "log (φ/(1 − φ)) | s | −log(1 − φ) | 1"),
        (
            exp(-((x - a) ** 2) / (2 * sigma**2)) / (B.sqrt(2 * B.pi) * sigma),
            x,
            [sigma > 0],
            "[a/σ²; −1/(2σ²)] | [x; x²] | a²/(2σ²) + log σ | 1/√(2π)",
        ),
        (
            B.gamma(a + b) / (B.gamma(a) * B.gamma(b)) * x ** (a - 1) * (1 - x) ** (b - 1),
            x,
            [a > 0, b > 0, B.probability(x)],
            "[a − 1; b − 1] | [log x; log(1 − x)] | log (Γ(a)Γ(b)/(Γ(a + b))) | 1",
        ),
        (lam**r * exp(-lam) / B.factorial(r), r, [lam > 0], "log λ | r | λ | 1/(r!)"),
    ],
    ids=["Bernoulli", "Gaussian", "Beta", "Poisson"],
)
def test_exponential_family(density, data, assumptions, expected):
    found = exponential_family(density, data, assumptions)
    assert " | ".join(map(text, (found.natural, found.statistic, found.log_partition, found.base))) == expected
    assert probe(equal(density, found.base * exp(found.natural.T * found.statistic - found.log_partition)), assumptions)


@pytest.mark.parametrize(
    "compute",
    [
        lambda: solve(equal(gradient(c.loglik, theta), 0), theta),
        lambda: solve(equal(a, b), x),
        lambda: solve(x > 0, x),
        lambda: solve(equal(x**2, -1), x, [x > 0]),
        lambda: exponential_family(1 / (1 + (x - a) ** 2), x),
        lambda: differentiate(A, A),
        lambda: differentiate(B.trace((A + S) ** 40), A),
    ],
)
def test_what_cannot_be_computed_says_so(compute):
    with pytest.raises(CannotCompute):
        compute()

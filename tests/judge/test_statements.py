"""Every statement and quality, as a claim and as an assumption, each beside a false twin."""

from fractions import Fraction

import pytest

from derive.judge import TIES, Verdict, judge
from derive.language import build as L
from derive.language.build import (
    absolute,
    det,
    equal,
    exp,
    expectation,
    for_each,
    gradient,
    identity,
    log,
    norm,
    positive,
    positive_definite,
    sigmoid,
    total,
    trace,
    unequal,
)
from derive.language.calculus import Arbitrary
from derive.language.expr import ONE, Kind, Symbol, as_expr
from derive.language.matrices import Hadamard
from derive.language.statements import (
    All,
    Equivalent,
    Expansion,
    FreeOf,
    Implies,
    Near,
    Property,
    Proportional,
    Quality,
    UpToConstant,
)
from tests.judge.symbols import (
    A,
    B,
    K,
    S,
    U,
    X,
    a,
    b,
    c,
    f,
    i,
    j,
    k,
    labels,
    m,
    n,
    p,
    s,
    samples,
    u,
    v,
    w,
    weights,
    x,
    y,
)

pytestmark = pytest.mark.usefixtures("no_prover")


def passes_its_trials(claim, assumptions=(), *, is_strict):
    """Trials can show a strict claim false, but never that it holds."""
    found = judge(claim, assumptions)
    return found.reason == TIES if is_strict else found.verdict is Verdict.CHECKED


STRICT = {Quality.PROBABILITY, Quality.INVERTIBLE, Quality.POSITIVE_DEFINITE, Quality.FULL_COLUMN_RANK}


# What follows from each quality of its subject, and does not follow without it.
CONSEQUENCES = {
    Quality.POSITIVE: (u, lambda u: equal(L.sign(u), L.ones(n))),
    Quality.NONNEGATIVE: (u, lambda u: equal(absolute(u), u)),
    Quality.PROBABILITY: (u, lambda u: Hadamard(u, u) < u),
    Quality.BINARY: (u, lambda u: equal(u**3, u**2)),
    Quality.SIGN: (u, lambda u: equal(u.T * u, n)),
    Quality.SUMS_TO_ONE: (u, lambda u: equal(u.T * L.ones(n) * a, a)),
    Quality.ONE_HOT: (u, lambda u: equal((u.T * v) ** 2, u.T * v**2)),
    Quality.SYMMETRIC: (A, lambda A: equal(u.T * A * v, v.T * A * u)),
    Quality.DIAGONAL: (A, lambda A: equal(A * u, Hadamard(L.diag(A), u))),
    Quality.DESCENDING: (A, lambda A: L.trace(A) <= n * A[1, 1]),
    Quality.INVERTIBLE: (A, lambda A: unequal(det(A), 0)),
    Quality.POSITIVE_DEFINITE: (A, lambda A: det(A) > 0),
    Quality.POSITIVE_SEMIDEFINITE: (A, lambda A: u.T * A * u >= 0),
    Quality.FULL_COLUMN_RANK: (X, lambda X: det(X.T * X) > 0),
    Quality.ORTHONORMAL: (X, lambda X: equal(norm(X * u), norm(u))),
}


def subjects(symbol):
    """The subject of an assumption, and the value that the claim is then about."""
    members = Symbol("M", symbol.dims, (K,))
    compound = symbol + Symbol("N", symbol.dims)
    return {
        "symbol": (symbol, symbol),
        "family": (members, members[c]),
        "member": (members[c], members[c]),
        "compound": (compound, compound),
    }


@pytest.mark.parametrize("form", ["symbol", "family", "member", "compound"])
@pytest.mark.parametrize("quality", Quality)
def test_a_quality_can_be_assumed(quality, form):
    symbol, consequence = CONSEQUENCES[quality]
    subject, value = subjects(symbol)[form]
    assert passes_its_trials(consequence(value), [Property(quality, subject)], is_strict=quality in STRICT)
    assert judge(consequence(value)).verdict is Verdict.REFUTED


hits = L.stack(L.indicator(equal(j, i)), j)
reflection = identity(n) - 2 * u * u.T / (u.T * u)
HAVING_AND_LACKING = {
    Quality.POSITIVE: (exp(u), u**2),
    Quality.NONNEGATIVE: (u**2, u**3),
    Quality.PROBABILITY: (sigmoid(u), exp(u)),
    Quality.BINARY: (L.indicator(x > 0), L.sign(x)),
    Quality.SIGN: (x / absolute(x), L.sign(x)),
    Quality.SUMS_TO_ONE: (exp(y) / total(exp(y[i]), i), exp(y) / m),
    Quality.ONE_HOT: (hits, L.ones(m) - hits),
    Quality.SYMMETRIC: (A + A.T, A * A),
    Quality.DIAGONAL: (L.diag(u) * L.diag(v), u * v.T),
    Quality.DESCENDING: (L.diag(L.stack(a - j, j)), L.diag(L.stack(a + j, j))),
    Quality.INVERTIBLE: (identity(n) + X.T * X, X.T * X),
    Quality.POSITIVE_DEFINITE: (identity(n) + X.T * X, X.T * X),
    Quality.POSITIVE_SEMIDEFINITE: (X.T * X, A + A.T),
    Quality.FULL_COLUMN_RANK: (L.block([[X], [identity(n)]]), X),
    Quality.ORTHONORMAL: (reflection, identity(n) - u * u.T),
}


@pytest.mark.parametrize("quality", Quality)
def test_a_quality_can_be_claimed(quality):
    having, lacking = HAVING_AND_LACKING[quality]
    assert passes_its_trials(Property(quality, having), is_strict=quality in {*STRICT, Quality.POSITIVE})
    assert judge(Property(quality, lacking)).verdict is Verdict.REFUTED


d = Symbol("d", kind=Kind.INTEGER)
counts = Symbol("n", axes=(K,), kind=Kind.COUNT)
corner, rest = L.matrix("C", n, m), L.matrix("D", m, m)
joint = L.block([[S, corner], [corner.T, rest]])
curve = Arbitrary("C", (a,), (n, n))
covariances = L.family("V", K, n, n)
entropy = -total(p[c] * log(p[c]), c)
second_order = 1 + s * trace(A) + s**2 * trace(A) ** 2 / 2

# name: a true claim, a false one, and any assumptions
TWINS = {
    "at most": (u.T * v <= norm(u) * norm(v), u.T * v <= norm(u) * norm(v) / 2),
    "a narrow violation": (exp(x) >= 1 + x, exp(x - Fraction(37, 10)) >= x - Fraction(26999, 10000)),
    "a distant violation": (log(x) <= x, log(x) >= -20),
    "strict": (sigmoid(x) < 1, (x - Fraction(37, 10)) ** 2 > 0),
    "unequal": (unequal(x**2, -2), unequal(x**2, 2)),
    "on a simplex": (entropy <= log(K), entropy <= log(K) - 0.001, positive(p), L.sums_to_one(p), K >= 3),
    "for each": (for_each(i, y[i] <= norm(y)), for_each(i, y[i] <= y[1])),
    "for each, shadowing": (for_each(i, y[i] ** 2 >= 0), for_each(i, y[i] > 0), y[i] > 0),
    "all": (All((equal(a + b, b + a), a**2 >= 0)), All((equal(a + b, b + a), a >= 0))),
    "implies": (Implies(equal(A * B, identity(n)), equal(B * A, identity(n))), Implies(equal(a * u, 0), equal(u, 0))),
    "equivalent": (Equivalent(equal(2 * x, 2), equal(x, 1)), Equivalent(equal(x, 1), equal(x**2, 1))),
    "proportional": (Proportional(a * x**2, x**2, (x,)), Proportional(a * x**2, x, (x,))),
    "parallel": (Proportional(u * v.T * w, u), Proportional(S.inv() * u, u), positive_definite(S)),
    "up to a constant": (
        UpToConstant(-((x - a) ** 2), 2 * a * x - a**2, (a,)),
        UpToConstant(-((x - a) ** 2), -(a**2), (a,)),
    ),
    "free of": (FreeOf(absolute(a) * b - a * b + x, (a,)), FreeOf(a * b + x, (a,)), a > 0),
    "expansion": (
        Expansion(det(identity(n) + s * A), second_order - s**2 * trace(A * A) / 2, (s,), 3),
        Expansion(det(identity(n) + s * A), second_order, (s,), 3),
    ),
    "half an order": (Expansion(s**2, s * 0, (s,), 2), Expansion(s * L.sqrt(s), s * 0, (s,), 2)),
    "near": (Near(log(2), as_expr(0.693), Fraction(1, 2000)), Near(log(2), as_expr(0.694), Fraction(1, 2000))),
    "a family's quality": (L.symmetric(covariances), L.diagonal(covariances), positive_definite(covariances)),
    "whole numbers in a range": (L.binomial(m, d) >= m, L.binomial(m, d) > m, d >= 1, d <= m - 2),
    "a large size": (n**2 >= 400, n**2 > 400, n >= 20),
    "unequal sizes": (equal(det(U * U.T), 0), equal(det(U.T * U), 0), n > K),
    "an orthonormal equation": (equal(U.T * U * U.T, U.T), equal(U * U.T, identity(n)), equal(U.T * U, identity(K))),
    "counts": (
        equal(total(counts[c] * total(y[i], i), c), m * total(y[i], i)),
        equal(total(counts[c] ** 2 * total(y[i], i), c), m * total(y[i], i)),
        equal(total(counts[c], c), m),
    ),
    "a balance of weights": (
        equal(total(weights[i] * labels[i] * b, i), 0),
        equal(total(weights[i], i), 0),
        equal(total(weights[i] * labels[i], i), 0),
        L.nonnegative(weights),
        L.plus_or_minus_one(labels),
    ),
    "an eigenvector": (
        equal(u.T * S * u, a),
        equal(trace(S), a),
        equal(S * u, a * u),
        equal(u.T * u, 1),
        L.symmetric(S),
    ),
    "a zero gradient": (
        equal(w, (X.T * X).inv() * X.T * y),
        equal(w, X.T * y),
        equal(gradient(norm(X * w - y) ** 2, w), 0),
    ),
    "complementary slackness": (equal(a, b), equal(a, s), equal(x * (a - b), 0), x > 0),
    "a zero norm": (equal(u, v), equal(u, -v), equal(norm(u - v) ** 2, 0)),
    "margins": (
        equal(total(L.maximum(0, 1 - labels[i] * w.T * samples[i]), i), 0),
        equal(total(L.maximum(0, 2 - labels[i] * w.T * samples[i]), i), 0),
        for_each(i, labels[i] * w.T * samples[i] >= 1),
    ),
    "a definite block": (
        det(joint) <= det(S) * det(rest),
        equal(det(joint), det(S) * det(rest)),
        positive_definite(joint),
    ),
    "one index is not all": (y[i] > 0, y[j] > 0, y[i] > 0),
    "neighbours": (y[m] >= y[1], y[m] <= y[1], for_each(i, y[i + 1] >= y[i])),
    "a known mean": (
        equal(expectation((x + a) ** 2, x), expectation(x**2, x) + a**2),
        equal(expectation((x + a) ** 2, x), a**2),
        equal(expectation(x, x), 0),
    ),
    "a binary random variable": (
        equal(expectation(x**2, x), expectation(x, x)),
        equal(expectation(x**2, x), expectation(x, x) ** 2),
        L.binary(x),
    ),
    "a function's value": (equal(f(0) * a, a), equal(f(1), 1), equal(f(0), 1)),
    "a definite function": (L.symmetric(gradient(curve, a)), L.diagonal(curve), positive_definite(curve)),
    "a whole number that is computed": (equal((-ONE) ** (2 * k), 1), equal((-ONE) ** k, 1), equal(k, m + n)),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_claim_passes_and_its_twin_is_refuted(name):
    true, false, *assumptions = TWINS[name]
    assert passes_its_trials(true, assumptions, is_strict=name in ("strict", "unequal", "one index is not all"))
    assert judge(false, assumptions).verdict is Verdict.REFUTED

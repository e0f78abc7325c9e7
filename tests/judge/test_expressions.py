"""For every kind of expression, a true equation and a false twin."""

import json
from dataclasses import asdict

import pytest

from derive.judge import LIMIT_MAY_JUMP, Verdict, judge, probe
from derive.language import build as L
from derive.language.build import (
    absolute,
    argmax,
    argmin,
    det,
    equal,
    exp,
    expectation,
    gradient,
    half,
    hessian,
    identity,
    indicator,
    infinity,
    integral,
    limit,
    log,
    norm,
    pi,
    positive_definite,
    sigmoid,
    sqrt,
    total,
    trace,
    unequal,
)
from derive.language.calculus import Arbitrary, Derivative, Normal, Optimum, Recurrence, Reduction, Root
from derive.language.definitions import Definition
from derive.language.expr import ONE, ZERO, Constant, Expr, Kind, Symbol
from derive.language.information import entropy, mutual_information
from derive.language.matrices import Cases, Column, Hadamard, Norm
from derive.language.statements import All
from derive.language.translate.terms import RULES
from tests.judge.symbols import A, B, K, S, X, a, b, c, call, f, i, j, k, l, m, n, s, samples, u, v, w, x, y

cost = Definition("J(#1)", (w,), norm(X * w - y) ** 2 / 2)
label = Symbol("y", kind=Kind.INDEX, upto=K)
classes = L.family("w", K, n)
margin = classes[c].T * u - classes[label].T * u + 1
curve = Arbitrary("C", (a,), (n, n))
cubic_root = Root(x**3 + x - a, x)
long = L.vector("q", n + 1)


def softmax(index):
    r = L.index("r", m)
    return exp(y[index]) / total(exp(y[r]), r)


def state(steps):
    return Recurrence(a * s + b * y[k], (s, k), ZERO, steps)


def taylor(last, shift):
    return total(Derivative(f(a), a, k + shift) * (x - a) ** k / L.factorial(k), k, 0, last)


def mean(expr):
    return expectation(expr, w)


def normal_mean(expr):
    return expectation(expr, w, law=Normal(u, S))


def covariance(average, expr):
    return average((expr - average(expr)) * (expr - average(expr)).T)


# name: the left side, a right side that is true, one that is false, and any assumptions
TWINS = {
    "arithmetic": ((a - b) * (a + b) / 2, (a**2 - b**2) / 2, (a**2 + b**2) / 2),
    "constants": (log(Constant("e")) + call("cos", pi), 0, 2),
    "transpose": ((A * B).T, B.T * A.T, A.T * B.T),
    "inverse": ((A * B).inv(), B.inv() * A.inv(), A.inv() * B.inv()),
    "determinant": (det(a * A), a**n * det(A), a * det(A)),
    "matrix power": (det(A**K), det(A) ** K, K * det(A)),
    "negative power": (A**-2, A.inv() * A.inv(), A.inv()),
    "square root of a matrix": (S**half * S**half, S, S * S, positive_definite(S)),
    "power of each entry": (u**2, Hadamard(u, u), u),
    "Kronecker product": (L.kron(A, X) * L.kron(B, S), L.kron(A * B, X * S), L.kron(B * A, X * S)),
    "its sizes": (det(L.kron(A, X * X.T + identity(m))), det(A) ** m * det(X * X.T + identity(m)) ** n, det(A) ** n),
    "its order": (L.kron(X, A).T, L.kron(X.T, A.T), L.kron(A.T, X.T)),
    "its slope": (gradient(trace(L.kron(A, B)), A), trace(B) * identity(n), B.T),
    "vec": (L.vec(X * A * B), L.kron(B.T, X) * L.vec(A), L.kron(X, B.T) * L.vec(A)),
    "vec of an outer product": (L.vec(y * u.T), L.kron(u, y), L.kron(y, u)),
    "eigenvalues": (L.largest_eigenvalue(-X.T * X), -L.smallest_eigenvalue(X.T * X), -L.largest_eigenvalue(X.T * X)),
    "of a product": (
        L.largest_eigenvalue(S * X.T * X),
        L.spectral_norm(X * S**0.5) ** 2,
        norm(X),
        L.positive_definite(S),
    ),
    "singular values": (total(L.singular_value(X, i), i), L.nuclear_norm(X), L.spectral_norm(X)),
    "matrix exponential": (det(L.expm(A)), exp(trace(A)), det(exp(A))),
    "exponential of a sum": (L.expm(A) * L.expm(B) * L.expm(-B), L.expm(A), L.expm(A + B) * L.expm(-B)),
    "slope of an exponential": (gradient(L.expm(x * A), x), A * L.expm(x * A), L.expm(x * A)),
    "real power": ((x**a) ** b, x ** (a * b), x ** (a + b)),
    "filled": (L.ones(m).T * y, total(y[i], i), m * y[1]),
    "identity": (trace(identity(n)), n, 1),
    "entry": ((X * u)[i], total(X[i, l] * u[l], l), total(X[i, l], l)),
    "column": (Column(X.T, i).T * u, (X * u)[i], (X * u)[1]),
    "member": (total(samples[i] * samples[i].T, i), L.stack(samples[i].T, i).T * L.stack(samples[i].T, i), identity(n)),
    "diagonals": (L.diag(L.diag(u)), u, 2 * u),
    "block": (L.block([[u.T, a]]) * L.block([[v], [b]]), u.T * v + a * b, u.T * v),
    "size with a sum": (long.T * long, total(long[k] ** 2, k, 1, n + 1), total(long[k] ** 2, k, 1, n)),
    "norm 1": (Norm(y, "1"), total(absolute(y[i]), i), total(y[i], i)),
    "norm 2": (norm(X), sqrt(trace(X.T * X)), trace(X.T * X)),
    "norm ∞": (Norm(y, "infinity"), Reduction(absolute(y[i]), i, ONE, m, "max"), Reduction(y[i], i, ONE, m, "max")),
    "least term": (Reduction(y[i], i, ONE, m, "min"), -Reduction(-y[i], i, ONE, m, "max"), y[1]),
    "product": (L.product(exp(y[i]), i), exp(total(y[i], i)), total(exp(y[i]), i)),
    "product in order": (
        L.product(A + k * B, k, 1, 3),
        (A + B) * (A + 2 * B) * (A + 3 * B),
        (A + 3 * B) * (A + 2 * B) * (A + B),
    ),
    "triangular sum": (
        2 * total(total(y[i] * y[j], j, i + 1), i),
        total(y[i], i) ** 2 - y.T * y,
        total(y[i], i) ** 2,
    ),
    "where": (total(L.where(y[j], unequal(j, i)), j), total(y[j], j) - y[i], total(y[j], j) + y[i]),
    "cases": (Cases(((x, x > 0),), -x), absolute(x), x),
    "cases guard an index": (Cases(((y[i - 1], i > 1),), ZERO), total(y[j] * indicator(equal(j + 1, i)), j), y[i]),
    "a kink far away": (L.minimum(x, 1000), 1000 - L.maximum(1000 - x, 0), x),
    "binomial": (total(L.binomial(n, k), k, 0, n + 2), 2**n, n**2),
    "definition": (gradient(cost(w), w), X.T * (X * w - y), X.T * (X * w + y)),
    "hessian": (hessian(cost(w), w), X.T * X, 2 * X.T * X),
    "jacobian": (gradient(A * u, u), A, A.T),
    "by a matrix": (gradient(u.T * A.inv() * v, A), -A.inv().T * u * v.T * A.inv().T, -A.inv() * u * v.T * A.inv()),
    "by an entry": (
        gradient(softmax(i), y[j]),
        softmax(i) * (indicator(equal(i, j)) - softmax(j)),
        -softmax(i) * softmax(j),
    ),
    "by a column": (gradient(norm(X) ** 2, Column(X, l)), 2 * Column(X, l), Column(X, l)),
    "by a member, past kinks": (
        gradient(total(L.where(L.maximum(0, margin), unequal(c, label)), c), classes[label]),
        -total(L.where(indicator(margin > 0), unequal(c, label)), c) * u,
        -total(indicator(margin > 0), c) * u,
    ),
    "no derivative at a kink": (gradient(absolute(x), x), 2 * indicator(x >= 0) - 1, 1),
    "no derivative at a jump": (gradient(Cases(((x, x > 0),), ZERO), x), indicator(x >= 0), 1),
    "at": (L.at(gradient(x**3, x), x, a + 1), 3 * (a + 1) ** 2, 0),
    "symbolic order": (gradient(taylor(n, 0), x), taylor(n - 1, 1), taylor(n, 1)),
    "arbitrary of a vector": (
        trace(hessian(f(u), u)),
        total(hessian(f(u), u[l]), l),
        total(gradient(f(u), u[l]), l),
    ),
    "arbitrary matrix": (
        gradient(curve.inv(), a),
        -curve.inv() * gradient(curve, a) * curve.inv(),
        -curve.inv() * curve.inv() * gradient(curve, a),
    ),
    "gaussian integral": (integral(exp(-((x - a) ** 2) / (2 * s**2)), x), sqrt(2 * pi) * s, sqrt(pi) * s, s > 0),
    "half-line": (integral(x ** (a - 1) * exp(-x), x, 0, infinity), L.gamma(a), L.gamma(a + 1), a > 0),
    "interval": (integral(x, x, a, b), (b**2 - a**2) / 2, (b**2 + a**2) / 2),
    "kinked integrand": (integral(exp(-absolute(x - a) / b), x), 2 * b, b, b > 0),
    "jumping integrand": (integral(x * indicator(All((a < x, x < b))), x), (b**2 - a**2) / 2, b - a, a < b),
    "odd integrand": (integral(x * exp(-(x**2)), x), 0, half),
    "moving limit": (gradient(integral(exp(-a * x**2), x, 0, b), b), exp(-a * b**2), exp(-a * b)),
    "over space": (
        integral(exp(v.T * w - w.T * S.inv() * w / 2), w),
        sqrt((2 * pi) ** n * det(S)) * exp(v.T * S * v / 2),
        sqrt(2 * pi * det(S)) * exp(v.T * S * v / 2),
        positive_definite(S),
    ),
    "over a box": (integral(w.T * w, w, 0, 1), n / 3, n / 2),
    "difference quotient": (limit((f(x + s) + f(x - s) - 2 * f(x)) / s**2, s, 0), hessian(f(x), x), gradient(f(x), x)),
    "divergent limit": (hessian(f(x), x), hessian(f(x), x), limit((f(x + s) + f(x - s) - f(x)) / s**2, s, 0)),
    "one-sided limit": (limit(x / absolute(x), x, 0, "below"), -1, 1),
    "limit at infinity": (limit((1 + x / n) ** n, n, infinity), exp(x), exp(-x)),
    "limit of sums": (limit(total(k**2, k, 1, n) / n**3, n, infinity), ONE / 3, half),
    "geometric series": (total(x**k, k, 0, infinity), 1 / (1 - x), x / (1 - x)),
    "slow series": (total(1 / k**2, k, 1, infinity), pi**2 / 6, pi**2 / 8),
    "alternating series": (total((-1) ** (k + 1) / k, k, 1, infinity), log(2), 1),
    "argmin": (argmin(cost(w), w), (X.T * X).inv() * X.T * y, X.T * y, L.full_column_rank(X)),
    "argmax": (argmax(a * log(x) + b * log(1 - x), x), a / (a + b), b / (a + b), a > 0, b > 0),
    "minimum": (Optimum(a * x**2 + b * x, x, "min"), -(b**2) / (4 * a), -(b**2) / (2 * a), a > 0),
    "argmin at a kink": (
        argmin((x - a) ** 2 / 2 + b * absolute(x), x),
        L.sign(a) * L.maximum(absolute(a) - b, 0),
        a - b * L.sign(a),
        b > 0,
    ),
    "root": (gradient(cubic_root, a), 1 / (3 * cubic_root**2 + 1), 1 / (3 * cubic_root + 1)),
    "recurrence": (
        gradient(state(i), a),
        total(a ** (i - j) * state(j - 1), j, 1, i),
        total(a ** (i - j) * state(j), j, 1, i),
    ),
    "any law": (covariance(mean, A * w + v), A * covariance(mean, w) * A.T, A.T * covariance(mean, w) * A),
    "marginal law": (expectation(x + s, x, s), expectation(x, x) + expectation(s, s), expectation(x, x)),
    "independence": (
        expectation(expectation(x * s, x), s),
        expectation(x, x) * expectation(s, s),
        expectation(x * s, x, s),
    ),
    "normal moment": (covariance(normal_mean, A * w), A * S * A.T, A.T * S * A, positive_definite(S)),
    "fourth moment": (expectation(x**4, x, law=Normal(ZERO, s**2)), 3 * s**4, s**4),
    "normal mean": (normal_mean(exp(v.T * w)), exp(v.T * u + v.T * S * v / 2), exp(v.T * u), positive_definite(S)),
    "sigmoid": (sigmoid(u) + sigmoid(-u), L.ones(n), L.zeros(n)),
}


@pytest.mark.usefixtures("no_prover")
@pytest.mark.parametrize("name", TWINS)
def test_a_true_equation_passes_and_its_twin_is_refuted(name):
    left, right, wrong, *assumptions = TWINS[name]
    found = judge(equal(left, right), assumptions)
    if name in ("difference quotient", "limit at infinity"):
        assert found.reason == LIMIT_MAY_JUMP
    else:
        assert found.verdict is Verdict.CHECKED
    refutation = judge(equal(left, wrong), assumptions)
    assert refutation.verdict is Verdict.REFUTED
    assert refutation.counterexample.left != refutation.counterexample.right
    json.dumps(asdict(refutation.counterexample), allow_nan=False)


@pytest.mark.parametrize("name", sorted(TWINS.keys() - {"a kink far away"}))
def test_a_probe_tells_the_twins_apart(name):
    left, right, wrong, *assumptions = TWINS[name]
    assert probe(equal(left, right), assumptions) is True
    assert probe(equal(left, wrong), assumptions) is False


ENTROPIES = (mutual_information("X", "Y"), entropy("X") - entropy("X", "Y"), entropy("X") - entropy("Y", "X"))


@pytest.mark.usefixtures("no_prover")
def test_tables_tell_entropies_apart_but_are_too_small_to_confirm_them():
    left, right, wrong = ENTROPIES
    assert probe(equal(left, right), []) is True
    assert judge(equal(left, right)).verdict is Verdict.UNDECIDED
    assert judge(equal(left, wrong)).verdict is Verdict.REFUTED


def test_every_kind_of_expression_has_a_rule_and_a_twin():
    def leaves(kind):
        kinds = [sub for sub in kind.__subclasses__() if sub.__module__.startswith("derive.language")]
        return {leaf for sub in kinds for leaf in leaves(sub)} or {kind}

    tested = {
        type(node)
        for row in (*TWINS.values(), ENTROPIES)
        for side in row[:2]
        if isinstance(side, Expr)
        for node in side.walk()
    }
    assert leaves(Expr) == set(RULES) <= tested

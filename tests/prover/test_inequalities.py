"""The classical inequalities are proved, their slips are not, and each lemma holds on random data."""

import random

import pytest

from derive.judge import judge, probe
from derive.language.build import (
    absolute,
    binomial,
    det,
    equal,
    exp,
    expectation,
    family,
    gradient,
    index,
    indicator,
    infinity,
    integral,
    log,
    matrix,
    norm,
    positive,
    positive_definite,
    probability,
    product,
    scalar,
    size,
    smooth,
    sqrt,
    sums_to_one,
    total,
    trace,
    vector,
)
from derive.language.calculus import Arbitrary, Normal, Reduction
from derive.language.expr import ONE, Kind, Relation, Symbol
from derive.language.mutants import mutants
from derive.language.printing import text
from derive.prover import Law, Proof, prove
from derive.prover.tactics.lemma import evaluated
from derive.prover.tactics.lemmas import RULES, lemmas
from tests.prover.random_inequalities import random_inequality

m, n = size("m"), size("n")
i, j, k = index("i", m), index("j", n), Symbol("k", kind=Kind.COUNT)
x, y, z, g, s = (vector(name, n) for name in "xyzgs")
a, b, c, t, L, mu, eta = map(scalar, [*"abctL", r"\mu", r"\eta"])
A, B, X = matrix("A", n, n), matrix("B", n, n), matrix("X", m, n)
p, q, V = family("p", m), family("q", m), family("v", m, n)
E = expectation
WEIGHTS = (positive(p), sums_to_one(p))


def f(point):
    return Arbitrary("f", (point,))


def soft(point):
    return log(1 + exp(g.T * point))


# The claim, and what it assumes.
TRUE = {
    "Cauchy-Schwarz": (x.T * y <= norm(x) * norm(y),),
    "with an absolute value": (absolute(x.T * y) <= norm(x) * norm(y),),
    "from below": (x.T * (y - z) >= -norm(x) * norm(y - z),),
    "for sums": (total(p[i] * q[i], i) <= sqrt(total(p[i] ** 2, i)) * sqrt(total(q[i] ** 2, i)),),
    "inside a larger term": (f(x) + eta * g.T * (x - y) <= f(x) + eta * norm(g) * norm(x - y), eta > 0),
    "with bounded norms": (g.T * x <= L * a, norm(g) <= L, norm(x) <= a),
    "for matrices": (trace(A.T * B) <= norm(A) * norm(B),),
    "a matrix times a vector": (norm(X * x) <= norm(X) * norm(x),),
    "a product of matrices": (norm(A * B) <= norm(A) * norm(B),),
    "triangle": (norm(x + y) <= norm(x) + norm(y),),
    "through a third point": (norm(x - z) <= norm(x - y) + norm(y - z),),
    "reversed": (absolute(norm(x) - norm(y)) <= norm(x - y),),
    "of a sum of vectors": (norm(total(V[i], i)) <= total(norm(V[i]), i),),
    "with a step size": (norm(x - eta * g) <= norm(x) + eta * norm(g), eta > 0),
    "in the 1-norm": (norm(x + y, 1) <= norm(x, 1) + norm(y, 1),),
    "Young, for norms": (norm(x) * norm(y) <= (norm(x) ** 2 + norm(y) ** 2) / 2,),
    "the two means": (sqrt(a * b) <= (a + b) / 2, a >= 0, b >= 0),
    "Hölder": (x.T * y <= norm(x, 1) * norm(y, infinity),),
    "the 1-norm is larger": (norm(x) <= norm(x, 1),),
    "but not by much": (norm(x, 1) <= sqrt(n) * norm(x),),
    "the largest entry": (norm(x, infinity) <= norm(x),),
    "Jensen, for log": (log(total(p[i] * q[i], i)) >= total(p[i] * log(q[i]), i), *WEIGHTS, positive(q)),
    "the evidence bound": (log(total(q[i], i)) >= total(p[i] * log(q[i] / p[i]), i), *WEIGHTS, positive(q)),
    "summed over samples": (
        total(log(total(p[i] * (q[i] * exp(x[j]) / p[i]), i)), j)
        >= total(total(p[i] * log(q[i] * exp(x[j]) / p[i]), i), j),
        *WEIGHTS,
        positive(q),
    ),
    "the most entropy": (-total(p[i] * log(p[i]), i) <= log(m), *WEIGHTS),
    "Jensen, for exp": (exp(total(p[i] * q[i], i)) <= total(p[i] * exp(q[i]), i), *WEIGHTS),
    "for a plain mean": (log(total(q[i], i) / m) >= total(log(q[i]), i) / m, positive(q)),
    "for any law": (E(log(a), a) <= log(E(a, a)), a > 0),
    "a moment generating function": (exp(E(t * a, a)) <= E(exp(t * a), a),),
    "the size of a mean": (absolute(E(a, a)) <= E(absolute(a), a),),
    "the norm of a mean": (norm(E(x, x)) ** 2 <= E(norm(x) ** 2, x),),
    "the mean of a root": (E(sqrt(a), a) <= sqrt(E(a, a)), a > 0),
    "the mean of a norm": (E(norm(x), x) <= sqrt(E(norm(x) ** 2, x)),),
    "Cauchy-Schwarz, for means": (E(a * b, a, b) ** 2 <= E(a * a, a, b) * E(b * b, a, b),),
    "at two points": (log(t * a + (1 - t) * b) >= t * log(a) + (1 - t) * log(b), a > 0, b > 0, t > 0, t < 1),
    "under a mean": (E(f(x) + g.T * x, x) <= E(f(x) + norm(g) * norm(x), x),),
    "under a sum": (total(V[i].T * x, i) <= total(norm(V[i]) * norm(x), i),),
    "the root of a sum": (sqrt(a + b) <= sqrt(a) + sqrt(b), a >= 0, b >= 0),
    "a geometric rate": ((1 - a) ** m <= exp(-a * m), a > 0, a < 1),
    "Markov": (E(indicator(a >= t), a) <= E(a, a) / t, a >= 0, t > 0),
    "Chebyshev": (E(indicator(absolute(a - c) >= t), a) <= E((a - c) ** 2, a) / t**2, t > 0),
    "Markov, for a power": (E(indicator(a >= t), a) <= E(a**4, a) / t**4, a >= 0, t > 0),
    "Chernoff": (E(indicator(a >= t), a) <= exp(-c * t) * E(exp(c * a), a), c > 0),
    "a step under an exponential": (indicator(a >= t) <= exp(c * a) * exp(-c * t), c > 0),
    "a step under a power": (indicator(a >= t) <= a**4 / t**4, a >= 0, t > 0),
    "smooth": (f(x + g) <= f(x) + gradient(f(x), x).T * g + L / 2 * norm(g) ** 2, smooth(f(x), L)),
    "the union bound": (
        E(indicator(Reduction(x[j], j, ONE, n, "max") >= t), x) <= total(E(indicator(x[j] >= t), x), j),
    ),
    "smooth in the mean": (
        E(f(x + g), g) <= f(x) + gradient(f(x), x).T * E(g, g) + L / 2 * E(norm(g) ** 2, g),
        smooth(f(x), L),
    ),
    "under an integral": (integral(f(t) ** 2 * t, t, 0, 1) <= integral(f(t) ** 2, t, 0, 1),),
    "the soft maximum": (Reduction(p[i], i, ONE, m, "max") <= log(total(exp(p[i]), i)),),
    "a sum and its largest term": (total(p[i], i) <= m * Reduction(p[i], i, ONE, m, "max"),),
    "a product of chances": (product(1 - p[i], i) <= exp(-total(p[i], i)), probability(p)),
    "the descent step": (
        f(y) <= f(x) - eta / 2 * norm(g) ** 2,
        L > 0,
        eta > 0,
        eta <= 1 / L,
        equal(y, x - eta * g),
        f(y) <= f(x) + g.T * (y - x) + L / 2 * norm(y - x) ** 2,
    ),
    "strong convexity bounds the gap": (
        f(x) - f(s) <= norm(g) ** 2 / (2 * mu),
        mu > 0,
        f(s) >= f(x) + g.T * (s - x) + mu / 2 * norm(s - x) ** 2,
    ),
    "the rate of the iterates": (
        norm(x - g / L - s) ** 2 <= (1 - mu / L) * norm(x - s) ** 2,
        mu > 0,
        mu < L,
        f(s) >= f(x) + g.T * (s - x) + mu / 2 * norm(s - x) ** 2,
        f(s) <= f(x) - norm(g) ** 2 / (2 * L),
    ),
    "the rate of the values": (
        f(y) - f(s) <= (1 - mu / L) * (f(x) - f(s)),
        mu > 0,
        mu < L,
        f(y) <= f(x) - norm(g) ** 2 / (2 * L),
        f(s) >= f(x) + g.T * (s - x) + mu / 2 * norm(s - x) ** 2,
    ),
    "a bounded gradient": (norm(x - eta * g) ** 2 <= norm(x) ** 2 - 2 * eta * g.T * x + eta**2 * L**2, norm(g) <= L),
    "the tangent plane": (soft(x + y) >= soft(x) + y.T * gradient(soft(x), x),),
    "log det": (log(det(A.inv() * B)) <= trace(A.inv() * B) - n, positive_definite(A), positive_definite(B)),
    "equal constants": (
        norm(x - g / L - s) ** 2 <= (1 - mu / L) * norm(x - s) ** 2,
        mu > 0,
        mu <= L,
        f(s) >= f(x) + g.T * (s - x) + mu / 2 * norm(s - x) ** 2,
        f(s) <= f(x) - norm(g) ** 2 / (2 * L),
    ),
    "the binomial theorem": (equal(total(c * binomial(m, k) * a**k * b ** (m - k), k, 0, m), c * (a + b) ** m),),
}

# Each lacks a premise of the rule that it is near.
FALSE = {
    "a step of either sign": (eta * g.T * x <= eta * norm(g) * norm(x),),
    "weights of either sign": (exp(total(p[i] * q[i], i)) <= total(p[i] * exp(q[i]), i), sums_to_one(p)),
    "weights of any sum": (exp(total(p[i] * q[i], i)) <= total(p[i] * exp(q[i]), i), positive(p)),
    "beyond the two points": (exp(t * a + (1 - t) * b) <= t * exp(a) + (1 - t) * exp(b), t > 0),
    "a negative base": ((1 - a) ** m <= exp(-a * m), a > 0),
    "Markov, of either sign": (E(indicator(a >= t), a) <= E(a, a) / t, t > 0),
    "Chernoff, of either sign": (E(indicator(a >= t), a) <= exp(-c * t) * E(exp(c * a), a),),
    "an odd power of either sign": (E(indicator(a >= t), a) <= E(a**3, a) / t**3, t > 0),
    "a union is no likelier than one event": (
        E(indicator(Reduction(x[j], j, ONE, n, "max") >= t), x) <= total(E(indicator(x[j] >= t), x), j) / n,
    ),
    "the noise of a step left out": (
        E(f(x + g), g) <= f(x) + gradient(f(x), x).T * E(g, g) + L / 2 * norm(E(g, g)) ** 2,
        smooth(f(x), L),
    ),
    "an integral that may run backwards": (integral(f(t) ** 2, t, a, b) <= integral(f(t) ** 2 + 1, t, a, b),),
    "a bound on part of the interval": (integral(f(t) ** 2 * t, t, 0, 2) <= integral(f(t) ** 2, t, 0, 2),),
    "a normal variable is not bounded": (E(a, a, law=Normal(c, ONE)) >= 0, a >= 0),
    "an order at each outcome is none between draws": (E(E(indicator(a >= b), b), a) >= 1, a >= b),
    "a falling factor": (c * exp(a) <= c * exp(b), a <= b),
    "a square of negatives": (a**2 <= b**2, a <= b),
    "across a pole": (1 / a <= 1 / b, b <= a),
    "past a kink": (-absolute(a) + exp(a) - a - 1 >= 0,),
    "an indefinite factor": (log(det(A * B)) <= trace(A * B) - n, positive_definite(A)),
    "too long a step": (
        f(y) <= f(x) - eta / 2 * norm(g) ** 2,
        L > 0,
        eta > 0,
        equal(y, x - eta * g),
        f(y) <= f(x) + g.T * (y - x) + L / 2 * norm(y - x) ** 2,
    ),
    "a hypothesis the wrong way round": (
        f(x) - f(s) <= norm(g) ** 2 / (2 * mu),
        mu > 0,
        f(s) <= f(x) + g.T * (s - x) + mu / 2 * norm(s - x) ** 2,
    ),
    "a binomial sum cut short": (equal(total(binomial(m, k) * a**k, k, 0, m - 1), (a + 1) ** m),),
}


def turned(claim):
    return Relation({"<=": ">=", ">=": "<="}[claim.comparison], claim.left, claim.right)


@pytest.mark.parametrize("name", TRUE)
def test_it_is_proved(name):
    claim, *assumed = TRUE[name]
    assert isinstance(prove(claim, assumed), Proof)


@pytest.mark.parametrize("name", FALSE)
def test_without_a_premise_it_is_not(name):
    claim, *assumed = FALSE[name]
    assert not isinstance(prove(claim, assumed), Proof)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", TRUE)
def test_no_slip_in_it_is_proved_that_the_numbers_refute(name):
    claim, *assumed = TRUE[name]
    slips = [mutant.tree for mutant in mutants(claim)]
    slips = [
        *random.Random(0).sample(slips, min(4, len(slips))),
        *[turned(claim) for _ in range(claim.comparison != "=")],
    ]
    fewer = [(claim, assumed[:place] + assumed[place + 1 :]) for place in range(len(assumed))]
    for slip, given in [*((slip, assumed) for slip in slips), *fewer]:
        if isinstance(proof := prove(slip, given), Proof):
            assert probe(slip, [*given, *proof.conditions]) is not False, text(slip)


@pytest.mark.exhaustive
def test_no_random_inequality_is_proved_that_the_numbers_refute():
    proved = 0
    for claim, assumed in map(random_inequality, range(120)):
        if isinstance(proof := prove(claim, assumed), Proof):
            proved += 1
            assert probe(claim, [*assumed, *proof.conditions]) is not False, text(claim)
    assert proved > 30


def test_every_lemma_holds_on_random_data():
    made = dict.fromkeys(lemma for case in (*TRUE.values(), *FALSE.values()) for lemma in lemmas(case))
    parts = [[part for statement in case for part in evaluated(statement)] for case in TRUE.values()]
    assert [rule.__name__ for rule in RULES if not any(list(rule(own)) for own in parts)] == []
    suspects = [own for own in made if probe(own.statement, own.premises) is False]  # or its premises cannot hold
    assert [text(own.statement) for own in suspects if judge(own.statement, own.premises).verdict.is_error] == []


def test_a_proof_names_the_inequality_and_the_hypotheses_that_it_used():
    judgement = judge(g.T * x <= L * a, [norm(g) <= L, norm(y) <= b, norm(x) <= a])
    assert Law.CAUCHY_SCHWARZ in judgement.laws and Law.CAUCHY_SCHWARZ in judgement.reason
    assert judgement.conditions == (norm(g) <= L, norm(x) <= a)

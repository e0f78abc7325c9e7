"""True claims are proved, false ones never are, and a proof lists what it needs."""

import random
import subprocess
import sys
from fractions import Fraction

import pytest

from derive.judge import probe
from derive.language import build as B
from derive.language.build import equal, gradient, indicator, log, sqrt, total, unequal
from derive.language.calculus import Normal, Optimum, Reduction, Root
from derive.language.definitions import Definition
from derive.language.expr import ONE, ZERO, Kind, Symbol
from derive.language.matrices import Cases
from derive.language.mutants import mutants
from derive.language.printing import text
from derive.language.statements import Equivalent, Expansion, FreeOf, Implies, Near, Proportional, UpToConstant
from derive.prover import Law, Proof, Unproved, prove
from tests.prover import catalogue as c
from tests.prover.catalogue import TRUE, A, I, S, X, a, b, cs, i, j, k, k2, m, n, p, r, t, theta, u, v, x, y

z = Symbol("z", kind=Kind.INTEGER)
h = B.index("h", m)
P, Q = c.B, c.C
both = Definition("g(#1)", (x,), x + b)

FALSE = {
    "commuting": [equal(A * P, P * A)],
    "true at 2×2 only": [equal(B.trace(A * A * P * P * A * P), B.trace(P * A * P * P * A * A))],
    "true at size 1 only": [equal(u * v.T, v * u.T)],
    "true for square only": [equal(X * X.T, B.identity(m)), B.orthonormal(X)],
    "one size for another": [equal(total(a, i), n * a)],
    "captured index": [equal(cs[i] * total(y[i], i), total(cs[i] * y[i], i))],
    "shadowed derivative": [equal(gradient(total(u[j] ** 2, j), u[j]), total(2 * u[j], j))],
    "partial range": [equal(total(cs[i], i, 2, m), total(cs[i], i))],
    "reversed range": [equal(total(1, r, 1, z), z)],
    "possibly empty sum": [total(cs[i], i, 2, m) > 0, B.positive(cs)],
    "delta across ranges": [equal(total(indicator(equal(i, j)), i), 1)],
    "root of a square": [equal(sqrt(x**2), x)],
    "root of a power": [equal((x**2) ** a, (x * B.sign(x)) ** (2 * a) + indicator(equal(x, 0)))],
    "wrong factor in a log": [equal(log(a * b), log(a) + log(t))],
    "log of a square": [equal(B.exp(log(x**2) / 2), x)],
    "symmetric direction": [equal(gradient(u.T * S * v, S), (u * v.T + v * u.T) / 2), B.symmetric(S)],
    "constraint under a derivative": [equal(gradient(u.T * u, u), 0), B.orthonormal(u)],
    "label under a derivative": [equal(gradient(x**2, x), 1), B.binary(x)],
    "definition under a derivative": [equal(gradient(a, x), 2 * x), equal(a, x**2)],
    "assumption on a bound variable": [equal(B.at(sqrt(x**2), x, -ONE), -1), x > 0],
    "cancelled scalar": [equal(u, 0), equal(a * u, 0)],
    "cancelled matrix": [equal(u, v), equal(A * u, A * v)],
    "assumption at one index": [equal(total(cs[h], h), 0), equal(cs[i], 0)],
    "sign at one index": [total(cs[h], h) > 0, cs[i] > 0],
    "assumption on a prefix": [cs[m] > 0, B.for_each(B.index("l", p), cs[B.index("l", p)] > 0)],
    "guard forgotten": [equal(Cases(((x / x, unequal(x, 0)),), ZERO), 1)],
    "case past the end": [equal(Cases(((ONE, equal(i, m)),), B.maximum(cs[i + 1], 0) * 0), 0)],
    "zero base": [equal(x ** (p - 1) * indicator(equal(x, 0)), 0)],
    "zero base cancelled": [Implies(equal(x ** (p - 1) * a, 0), equal(a, 0))],
    "power that may vanish": [x**a > 0, x >= 0],
    "semidefinite is not definite": [B.positive_definite(X.T * X)],
    "definite needs a nonzero vector": [u.T * S * u > 0, B.positive_definite(S)],
    "definite is not entrywise": [B.positive(S), B.positive_definite(S)],
    "not symmetric": [B.positive_semidefinite(I + A - A.T)],
    "weak for strict": [a < t, a <= b, b <= t],
    "negative factor": [a * t <= b * t, a <= b],
    "half an equivalence": [Equivalent(equal(a**2, b**2), equal(a, b))],
    "softmax off the diagonal": [equal(gradient(c.soft(k), c.logits[k2]), -c.soft(k) * c.soft(k2))],
    "maximum for minimum": [equal(B.argmax(c.J, theta), (X.T * X).inv() * X.T * y)],
    "factor of unknown sign": [equal(B.argmin(a * (x - b) ** 4, x), B.argmin((x - b) ** 4, x))],
    "smaller domain": [equal(Optimum(x**2 + 0 * sqrt(x - 1), x, "min"), 0)],
    "hidden dependence": [FreeOf(x**2, (x,)), equal(x**2 - a, 0)],
    "not a constant": [UpToConstant(a * x, b * x, (x,))],
    "zero ratio": [Proportional(a * u, u)],
    "varying ratio": [Proportional(x**2, x, (x,)), x > 0],
    "dependent variables": [equal(B.expectation(a * b, a, b), B.expectation(a, a, b) * B.expectation(b, a, b))],
    "square of a mean": [equal(B.expectation(a**2, a), B.expectation(a, a) ** 2)],
    "law that moves": [equal(gradient(B.expectation(B.sigmoid(x), x, law=Normal(a, ONE)), a), 0)],
    "moving jump": [equal(gradient(B.integral(indicator(x < a), x, 0, 1), a), 0)],
    "divergent integral": [equal(B.integral(B.exp(-a * x), x, 0), 1 / a)],
    "pole inside": [equal(B.integral(1 / x**2, x, -1, 1), -2)],
    "divergent series": [equal(total(x**r, r, 0, B.infinity), 1 / (1 - x)), x > 0],
    "two-sided limit": [equal(B.limit(B.absolute(x) / x, x, 0), 1)],
    "limit over a growing sum": [equal(B.limit(B.exp(-z) * total(B.exp(r), r, 1, z), z, B.infinity), 0)],
    "remainder too small": [Expansion(log(1 + t), t, (t,), 3)],
    "rounded wrongly": [Near(B.sigmoid(1), ONE * 0.72, Fraction(1, 200))],
    "singular root": [equal(*(B.at(gradient(Root(x**3 - s * t**3, x), t), t, 0) for s in (1, 8)))],
    "largest of a sum": [equal(*(Reduction(cs[i], i, ONE, m, way) for way in ("max", "min")))],
    "wrong base case": [equal(total(i, i), m * (m + 1) / 2 + 1)],
}

IMPOSSIBLE = {
    "signs": [equal(x, 1), x > 0, x < 0],
    "values": [equal(x, 5), equal(x + a, 1), equal(x + a, 2)],
    "zero denominator": [equal(total(y[i], i) / total(y[i], i), 1), equal(total(y[i], i), 0)],
    "zero put in": [equal(B.at(x / x, x, 0), 1)],
    "rank one": [equal((u * u.T).inv() * u * u.T, I)],
    "negative root": [equal(sqrt(-x) ** 2, -x), x > 0],
    "past the end": [equal(total(cs[i + 1], i), total(cs[i + 1], i))],
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_is_proved(name):
    assert isinstance(prove(*TRUE[name]), Proof)


@pytest.mark.parametrize("name", [*FALSE, *IMPOSSIBLE])
def test_false_or_empty_claim_is_not_proved(name):
    claim, *assumptions = (FALSE | IMPOSSIBLE)[name]
    assert isinstance(prove(claim, assumptions), Unproved)


@pytest.mark.parametrize("name", [name for name in TRUE if not name.startswith(("gda", "fisher", "multinomial"))])
@pytest.mark.exhaustive
def test_a_proved_twin_is_true_under_its_conditions(name):
    claim, assumptions = TRUE[name]
    twins = [mutant.tree for mutant in mutants(claim)]
    for twin in random.Random(name).sample(twins, min(len(twins), 2)):
        proof = prove(twin, assumptions)
        assert isinstance(proof, Unproved) or probe(twin, proof.conditions) is not False, text(twin)


@pytest.mark.parametrize(
    ("claim", "assumptions", "expected"),
    [
        (equal(x / x, 1), [], [unequal(x, 0)]),
        (equal(x / x, 1), [a > 0, x > 0], [x > 0]),
        (equal(A.inv() * A, I), [], [B.invertible(A)]),
        (equal(B.exp(log(both(a))), both(a)), [a > 0, b > 0], [a > 0, b > 0]),
        (equal(B.exp(log(both(a))), both(a)), [a > 0], [both(a) > 0]),
        (equal(B.trace(S * A), B.trace(A * S)), [B.symmetric(S)], []),
        (equal(log(B.sigmoid(x)), -log(1 + B.exp(-x))), [], []),
        (
            equal(log(B.product(cs[i], i)), total(log(cs[i]), i)),
            [],
            [B.product(cs[i], i) > 0, B.for_each(i, cs[i] > 0)],
        ),
        (equal(B.at(x / x, x, a - b), 1), [], [unequal(a - b, 0)]),
        (equal(gradient(B.absolute(x), x), B.sign(x)), [], [unequal(x, 0)]),
        (equal(gradient(B.det(A), A) * A.T, B.det(A) * I), [], [B.invertible(A)]),
    ],
)
def test_conditions(claim, assumptions, expected):
    assert list(prove(claim, assumptions).conditions) == expected


def doubled(times):
    name = Definition("g(#1)", (x,), B.sigmoid(x))
    for _ in range(times):
        name = Definition("g(#1)", (x,), name(x) * name(x + 1))
    return name(x)


@pytest.mark.parametrize(
    "large",
    [
        B.trace((A + P) ** 40),
        9 ** (9 ** (9 ** (9 * ONE))),
        (x + a + b + t) ** 60,
        total(B.sigmoid(i), i, 1, 10**12),
        B.factorial(10**9),
        B.exp(10**9 * log(3)),
        u.T * A ** (10**9) * u,
        (u.T * v) ** (10**9) * total((u.T * v + cs[i]) ** 2, i),
        doubled(12),
    ],
    ids=range(9),
)
def test_large_claims_end(large):
    assert isinstance(prove(equal(large, 0)), Unproved)


def test_common_claims_do_not_load_sympy_or_numpy():
    program = (
        "import sys; from derive.prover import Law, Proof, prove; from tests.prover.catalogue import TRUE;"
        "names = 'least-squares-gradient', 'normal-equation', 'logistic-gradient', 'likelihood', 'signed-loss';"
        "assert all(isinstance(prove(*TRUE[name]), Proof) for name in names);"
        "assert not {'sympy', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=c.__file__.rpartition("tests")[0])


def test_a_proof_names_the_laws_that_it_applied():
    assert prove(equal((a + b) ** 2, a**2 + 2 * a * b + b**2)).laws == ()
    assert set(prove(equal(gradient(log(B.det(A)), A), A.inv().T)).laws) >= {Law.DETERMINANT_SLOPE, Law.DIFFERENTIATION}
    assert prove(u.T * u + v.T * v >= 2 * u.T * v).laws == (Law.SQUARES,)
    assert Law.GAUSSIAN_INTEGRAL in prove(equal(B.integral(B.exp(-(x**2)), x), sqrt(B.pi))).laws

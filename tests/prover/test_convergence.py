"""Steps of convergence proofs follow from a function's class, and a member of the class refutes their slips."""

import pytest

from derive import absolute, arbitrary, at, convex, equal, gradient, lipschitz, norm, scalar, size, smooth, text, vector
from derive.judge import Verdict, judge, probe
from derive.prover import Proof, prove
from derive.prover.tactics.regularity import at_the_points

n, f = size("n"), arbitrary("f")
x, y, s = (vector(name, n) for name in "xys")
mu, L, G, eta = map(scalar, [r"\mu", "L", "G", r"\eta"])
g, h = gradient(f(x), x), gradient(f(y), y)
CONVEX, STRONG, SMOOTH = [convex(f(x))], [convex(f(x), mu), mu > 0], [smooth(f(x), L), L > 0]
LEAST = [equal(gradient(f(s), s), 0)]

# The step, a slip in it, and what both assume.
STEPS = {
    "the tangent": (f(x) - f(y) <= g.T * (x - y), f(x) - f(y) <= h.T * (x - y), CONVEX),
    "descent": (f(x - g / L) <= f(x) - norm(g) ** 2 / (2 * L), f(x - g / L) <= f(x) - norm(g) ** 2 / L, SMOOTH),
    "any short step": (
        f(x - eta * g) <= f(x) - eta / 2 * norm(g) ** 2,
        f(x - eta * g) <= f(x) - eta * norm(g) ** 2,
        [*SMOOTH, eta > 0, eta <= 1 / L],
    ),
    "the gap, from above": (f(x) - f(y) <= norm(g) ** 2 / (2 * mu), f(x) - f(y) <= norm(g) ** 2 / (4 * mu), STRONG),
    "the gap, from below": (
        norm(g) ** 2 <= 2 * L * (f(x) - f(s)),
        norm(g) ** 2 <= L * (f(x) - f(s)),
        CONVEX + SMOOTH + LEAST,
    ),
    "the rate of the values": (
        f(x - g / L) - f(s) <= (1 - mu / L) * (f(x) - f(s)),
        f(x - g / L) - f(s) <= (1 - 2 * mu / L) * (f(x) - f(s)),
        STRONG + SMOOTH + LEAST,
    ),
    "no step leads away": (
        norm(x - g / L - s) ** 2 <= norm(x - s) ** 2,
        norm(x - 3 * g / L - s) ** 2 <= norm(x - s) ** 2,
        CONVEX + SMOOTH + LEAST,
    ),
    "the rate of the iterates": (
        norm(x - g / L - s) ** 2 <= (1 - mu / L) * norm(x - s) ** 2,
        norm(x - g / L - s) ** 2 <= (1 - 2 * mu / L) * norm(x - s) ** 2,
        [*STRONG, *SMOOTH, *LEAST, mu <= L],
    ),
    "a subgradient step": (
        norm(x - eta * g - y) ** 2 <= norm(x - y) ** 2 - 2 * eta * (f(x) - f(y)) + eta**2 * G**2,
        norm(x - eta * g - y) ** 2 <= norm(x - y) ** 2 - 2 * eta * (f(x) - f(y)),
        [*CONVEX, lipschitz(f(x), G), eta > 0],
    ),
    "a bounded change": (
        absolute(f(x) - f(y)) <= G * norm(x - y),
        f(x) - f(y) <= G * norm(x - y) ** 2,
        [lipschitz(f(x), G)],
    ),
}


@pytest.mark.parametrize("name", STEPS)
def test_the_step_is_proved_and_its_slip_is_refuted(name):
    step, slip, assumed = STEPS[name]
    assert judge(step, assumed).verdict is Verdict.PROVED
    assert judge(slip, assumed).verdict is Verdict.REFUTED


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", STEPS)
def test_the_prover_alone_passes_no_slip(name):
    _, slip, assumed = STEPS[name]
    assert not isinstance(prove(slip, assumed), Proof)


@pytest.mark.parametrize("facts", [STRONG + SMOOTH, CONVEX + SMOOTH, SMOOTH, [*CONVEX, lipschitz(f(x), G)]])
def test_every_lemma_holds_for_members_of_the_class(facts):
    lemmas = list(at_the_points([*facts, f(x), f(y), g, at(g, x, y)]))
    assert [text(lemma.statement) for lemma in lemmas if probe(lemma.statement, facts) is not True] == []
    assert len(lemmas) >= 5


def test_a_counterexample_gives_the_function_and_a_proof_the_facts_that_it_used():
    step, slip, _ = STEPS["descent"]
    values = judge(slip, SMOOTH).counterexample.values
    assert values["f"].startswith("z ↦ ") and "b_{f}" in values
    assert CONVEX[0] not in judge(step, CONVEX + SMOOTH).conditions


def test_a_class_can_only_be_assumed():
    assert judge(convex(f(x))).verdict is Verdict.UNDECIDED

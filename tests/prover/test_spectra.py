"""Eigenvalues, singular values, matrix roots, the Loewner order and Kronecker products."""

import random

import pytest

from derive.judge import Verdict, cross_examine, judge, probe
from derive.language import build as b
from derive.language.expr import Relation
from derive.language.mutants import mutants
from derive.language.printing import text
from derive.prover import Law, Proof, differentiate, prove, simplify
from derive.prover.lowering.assuming import split
from derive.prover.tactics import spectral
from tests.prover.spectral_claims import CLAIMS, SYM, A, B, D, Q, V, X, Y, c, i, least, m, most, n, nuclear, one, two, x

# Each lacks a premise of the rule that it is near.
UNFOUNDED = {
    "Rayleigh, without symmetry": (x.T * A * x <= most(A) * b.norm(x) ** 2,),
    "a scale of either sign": (b.equal(most(c * A), c * most(A)), SYM),
    "the square of an indefinite matrix": (b.equal(most(A**2), most(A) ** 2), SYM),
    "the inverse of an indefinite matrix": (b.equal(most(A.inv()), 1 / least(A)), SYM),
    "the norm of an indefinite matrix": (b.equal(two(A), most(A)), SYM),
    "its nuclear norm": (b.equal(nuclear(A), b.trace(A)), SYM),
    "a congruence is no rotation": (b.equal(most(Q * A * Q.T), most(A)), SYM),
    "orthonormal columns on the wrong side": (b.equal(two(X * V), two(X)), b.orthonormal(V)),
    "a wide matrix has a kernel": (b.smallest_singular_value(X) * b.norm(x) <= b.norm(X * x),),
    "the two Gram matrices end differently": (b.equal(least(X * X.T), least(X.T * X)),),
    "an unsorted diagonal": (b.equal(b.eigenvalue(D, i), D[i, i]), b.diagonal(D)),
    "a sorted diagonal of either sign": (b.equal(two(D), D[1, 1]), b.descending(D)),
    "an oblique projection": (b.norm(A * x) ** 2 <= b.norm(x) ** 2, b.equal(A * A, A)),
    "the root of a product": (
        b.equal((A * B) ** b.half, A**b.half * B**b.half),
        b.positive_definite(A),
        b.positive_definite(B),
    ),
    "squaring is not monotone": (b.loewner(A * A, B * B), b.positive_definite(A), b.symmetric(B), b.loewner(A, B)),
    "inverses across a pole": (b.loewner(B.inv(), A.inv()), SYM, b.symmetric(B), b.loewner(A, B)),
    "a Kronecker product does not commute": (b.equal(b.kron(A, B), b.kron(B, A)),),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_it_is_proved_and_its_twin_is_not(name):
    claim, twin, *assumed = CLAIMS[name]
    assert isinstance(prove(claim, assumed), Proof)
    assert probe(twin, assumed) is False


@pytest.mark.parametrize("name", UNFOUNDED)
def test_without_a_premise_it_is_not_proved(name):
    claim, *assumed = UNFOUNDED[name]
    assert not isinstance(prove(claim, assumed), Proof)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", CLAIMS)
def test_both_witnesses_agree_on_it_and_on_its_twin(name):
    claim, twin, *assumed = CLAIMS[name]
    assert judge(claim, assumed).verdict is Verdict.PROVED
    assert cross_examine(twin, assumed).verdict is Verdict.REFUTED


def assert_sound(claim, assumed):
    if isinstance(proof := prove(claim, assumed), Proof) and probe(claim, [*assumed, *proof.conditions]) is False:
        assert not judge(claim, [*assumed, *proof.conditions]).verdict.is_error, text(claim)
    return isinstance(proof, Proof)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", CLAIMS)
def test_no_slip_in_it_is_proved_that_the_numbers_refute(name):
    claim, _, *assumed = CLAIMS[name]
    slips, parts = [mutant.tree for mutant in mutants(claim)], [part for own in assumed for part in split(own)]
    for slip in random.Random(0).sample(slips, min(3, len(slips))):
        assert_sound(slip, assumed)
    for place in range(len(parts)):
        assert_sound(claim, parts[:place] + parts[place + 1 :])


def random_comparison(seed):
    """Two measures of one matrix, before and after a change that some rule takes off."""
    pick = random.Random(seed).choice
    qualities = [b.symmetric, b.positive_definite, b.positive_semidefinite, b.diagonal, b.descending, b.projection]
    assumed = [pick(qualities)(A), pick([c > 0, c < 0, c >= -1]), pick([b.orthonormal, b.symmetric])(Q)]
    measure = pick([most, least, two, nuclear, b.smallest_singular_value, lambda own: b.eigenvalue(own, i)])
    other = pick([measure, measure, measure, most, least, b.trace])(A)
    changes = {c * A: c * other, -A: -other, A + c * one: other + c, one - c * A: 1 - c * other, A.inv(): 1 / other}
    changes |= {A**2: other**2, A.T * A: other**2, A**b.half: b.sqrt(other), Q * A * Q.T: other, A * Q: other}
    changed, hoped = pick(list(changes.items()))
    return Relation(pick(["=", "=", "=", "<=", ">="]), measure(changed), hoped), assumed


@pytest.mark.exhaustive
def test_no_random_comparison_is_proved_that_the_numbers_refute():
    assert sum(assert_sound(*random_comparison(seed)) for seed in range(250)) > 40


def test_every_lemma_holds_on_random_data():
    rows = [(claim, assumed) for claim, _, *assumed in CLAIMS.values()]
    given = ((claim, [part for own in assumed for part in split(own)]) for claim, assumed in rows)
    made = dict.fromkeys(lemma for row in given for lemma in spectral.lemmas(*row))
    assert len({lemma.law for lemma in made}) >= 10
    suspects = [own for own in made if probe(own.statement, own.premises) is False]
    assert [text(own.statement) for own in suspects if judge(own.statement, own.premises).verdict.is_error] == []


def test_a_proof_names_its_inequality():
    assert Law.RAYLEIGH in judge(x.T * A * x <= most(A) * b.norm(x) ** 2, [SYM]).laws


def test_spectra_are_read_back_and_printed():
    assert text(simplify(two(2 * X.T) + nuclear(-X))) in ("2‖X‖₂ + ‖X‖_*", "‖X‖_* + 2‖X‖₂")
    assert text(simplify(most(-A), [SYM])) == "−λₘᵢₙ(A)"
    assert differentiate(nuclear(X), X) == X * (X.T * X) ** -b.half


def test_the_nuclear_norm_of_a_wide_matrix_has_a_gradient_too():
    slope = differentiate(nuclear(X - Y), X, [m <= n])
    assert judge(b.equal(b.gradient(nuclear(X - Y), X), slope), [m <= n]).verdict is Verdict.PROVED

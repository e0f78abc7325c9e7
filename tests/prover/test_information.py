"""Shannon's inequalities by a linear program, against entropies worked out with NumPy from random tables."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import nnls

from derive.judge import Verdict, judge
from derive.language.build import equal
from derive.language.expr import ZERO, Add
from derive.language.information import entropy as H
from derive.language.information import independent, markov_chain
from derive.language.information import mutual_information as MI
from derive.prover import Law, Proof, prove
from derive.prover.budget import SIMPLEX_WORK, Budget
from derive.prover.deciding.simplex import combination

CHAIN = markov_chain("X", "Y", "Z")
# A claim, its false twin, and what both assume.
TWINS = {
    "conditioning": (H("X", "Y") <= H("X"), H("X", "Y") <= H("Y")),
    "the chain rule": (equal(H(["X", "Y"]), H("X") + H("Y", "X")), equal(H(["X", "Y"]), H("X") + H("X", "Y"))),
    "more to go by": (MI("X", ["Y", "Z"]) >= MI("X", "Y"), MI("X", "Y", "Z") <= MI("X", "Y")),
    "Han": (
        2 * H(["X", "Y", "Z"]) <= H(["X", "Y"]) + H(["Y", "Z"]) + H(["X", "Z"]),
        3 * H(["X", "Y", "Z"]) <= H(["X", "Y"]) + H(["Y", "Z"]) + H(["X", "Z"]),
    ),
    "data processing": (MI("X", "Z") <= MI("X", "Y"), MI("X", "Y") <= MI("Y", "Z"), CHAIN),
    "independence": (equal(H("X", "Y"), H("X")), equal(H("X", ["Y", "Z"]), H("X", "Z")), independent("X", "Y")),
}


@pytest.mark.parametrize("name", TWINS)
def test_it_is_proved_and_its_twin_refuted(name):
    claim, twin, *assumed = TWINS[name]
    proof = prove(claim, assumed)
    assert isinstance(proof, Proof) and bool(proof.conditions) == bool(assumed)
    assert Law.SHANNON in proof.laws or claim.comparison == "="
    assert judge(twin, assumed).verdict is Verdict.REFUTED


def test_what_holds_for_two_values_alone_is_not_even_checked():
    assert judge(H("X") <= 1).verdict is Verdict.UNDECIDED


def measured(table, measure):
    def joint(names):
        chances = table.sum(axis=tuple(at for at, name in enumerate("XYZ") if name not in names))
        return -np.sum(chances * np.log(chances))

    first, second, given = map(set, (measure.first, measure.second, measure.given))
    return joint(first | given) + joint(second | given) - joint(first | second | given) - joint(given)


@pytest.mark.parametrize("is_chain", [False, True])
def test_every_random_inequality_that_is_proved_holds_on_random_tables(is_chain):
    dice, draw = random.Random(0), np.random.default_rng(0)
    tables = [draw.dirichlet([0.3] * 27).reshape(3, 3, 3) + 1e-12 for _ in range(25)]
    if is_chain:
        tables = [np.einsum("xy,yz->xyz", t.sum(2), t.sum(0) / t.sum((0, 2))[:, None]) for t in tables]
    proved = 0
    for _ in range(200):
        measures = [MI(*(dice.sample("XYZ", dice.randint(least, 2)) for least in (1, 1, 0))) for _ in range(3)]
        terms = list(zip((1, -1, dice.choice((-1, 1, 1, 2))), measures, strict=True))
        if isinstance(prove(Add(tuple(sign * own for sign, own in terms)) >= ZERO, [CHAIN] * is_chain), Proof):
            proved += 1
            assert min(sum(sign * measured(table, own) for sign, own in terms) for table in tables) > -1e-8, terms
    assert proved > 20


def test_two_measures_are_proved_equal_just_where_a_random_table_makes_them_so():
    dice, table = random.Random(0), np.random.default_rng(0).dirichlet([1] * 27).reshape(3, 3, 3)
    measures = [MI(*(dice.sample("XYZ", dice.randint(least, 2)) for least in (1, 1, 0))) for _ in range(24)]
    pairs = list(itertools.combinations(measures, 2))
    alike = [abs(measured(table, one) - measured(table, other)) < 1e-12 for one, other in pairs]
    assert [isinstance(prove(equal(*pair)), Proof) for pair in pairs] == alike
    assert 10 < sum(alike) < len(pairs) / 2


def test_the_simplex_method_finds_a_combination_just_where_least_squares_does():
    draw, found = np.random.default_rng(0), set()
    for rows, columns in itertools.product(range(1, 6), range(1, 13)):
        vectors, goal = draw.integers(-2, 3, (columns, rows)), draw.integers(-2, 3, rows)
        exact = [{axis: Fraction(int(own)) for axis, own in enumerate(vector)} for vector in (goal, *vectors)]
        weights = combination(exact[0], exact[1:], Budget(SIMPLEX_WORK))
        assert (weights is not None) == (nnls(vectors.T.astype(float), goal.astype(float))[1] < 1e-9)
        found.add(weights is None)
    assert found == {True, False}

"""A proposed formula for the partial sums proves a series only if it is one, at every term."""

import pytest

from derive import proposing
from derive.judge import Verdict, judge
from derive.language.build import equal, half, infinity, limit, total
from derive.language.expr import Kind, Symbol
from derive.prover import Law, by_telescoping
from tests.judge.symbols import a, k

N = Symbol("N", kind=Kind.COUNT)
CLOSED = [
    (total(1 / (k * (k + 1)), k, 1, infinity), 1),
    (total(1 / (k * (k + 2)), k, 1, infinity), 0.75),
    (total(1 / (4 * k**2 - 1), k, 1, infinity), half),
    (total((2 * k + 1) / (k**2 * (k + 1) ** 2), k, 2, infinity), 0.25),
    (total(1 / ((k + a) * (k + a + 1)), k, 0, infinity), 1 / a, a > 0),
    (limit(total(k, k, 1, N) / N**2, N, infinity), half),
    (limit(total(k**2 / N**3, k, 1, N), N, infinity), half * 2 / 3),
]


@pytest.mark.parametrize("case", CLOSED)
def test_a_textbook_series_is_proved_and_its_twin_is_not(case):
    left, right, *assumed = case
    judgement = judge(equal(left, right), assumed)
    assert judgement.verdict is Verdict.PROVED and Law.TELESCOPING in judgement.laws
    assert by_telescoping(equal(left, 2 * right), assumed, proposing.antidifference) is None


@pytest.mark.parametrize(
    ("term", "guess", "value", "is_proved"),
    [
        (1 / ((k + 1) * (k + 2)), lambda j: -1 / (j + 1), 1, True),
        (1 / ((k + 1) * (k + 2)), lambda j: -2 / (j + 1), 2, False),
        (1 / ((k - 3) * (k - 2)), lambda j: -1 / (j - 3), -half * 2 / 3, False),
        ((-1) ** k, lambda j: -((-1) ** j) / 2, half, False),
    ],
    ids=["a right guess", "a wrong guess", "across a pole", "with no limit"],
)
def test_a_guess_is_not_trusted(term, guess, value, is_proved):
    proof = by_telescoping(equal(total(term, k, 0, infinity), value), (), lambda _, j: guess(j))
    assert (proof is not None) == is_proved


def test_an_empty_range_is_not_taken_backwards():
    assert (
        by_telescoping(equal(limit(total(k, k, N, 1) / N**2, N, infinity), -half), (), proposing.antidifference) is None
    )

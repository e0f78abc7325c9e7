"""Claims that hold on ordinary data and fail somewhere else, each beside a true one that is as hard to sample."""

from fractions import Fraction

import pytest

from derive.judge import Verdict, judge
from derive.language import build as L
from derive.language.build import equal, exp, indicator, infinity, integral, log, norm, pi, sqrt, total, trace
from derive.language.calculus import Normal, Optimum
from derive.language.expr import ONE
from tests.judge.symbols import A, B, a, b, call, i, k, m, n, u, v, x, y

pytestmark = pytest.mark.usefixtures("no_prover")
TINY = Fraction(1, 10**9)


def bell(centre, variance=1):
    return exp(-((x - centre) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


# The false claim, the true one, and what both assume.
TWINS = {
    "size 1 alone": (norm(u) ** 2 > u[1] ** 2, norm(u) ** 2 >= u[1] ** 2, L.positive(u)),
    "from size 5": (trace(A) ** 2 <= 4 * trace(A.T * A), trace(A) ** 2 <= n * trace(A.T * A)),
    "above size 9": (norm(u, "1") <= 3 * norm(u), norm(u, "1") <= sqrt(n) * norm(u)),
    "above size 24": (L.factorial(n) <= 10**n, L.factorial(n) <= n**n),
    "above size 82": (total(1 / i, i) <= 5, total(1 / i, i) <= 1 + log(m)),
    "a sum that is empty at small sizes": (equal(total(y[i], i, 10), 0), equal(total(y[i], i, m + 1), 0)),
    "a large whole number": (k**2 + k + 41 < 2000, k**2 + k + 41 > 40),
    "a root far out": (equal(sqrt((x + 50) ** 2), x + 50), equal(sqrt((x + 50) ** 2), L.absolute(x + 50))),
    "another branch": (equal(call("arcsin", call("sin", x / 10)), x / 10), equal(call("tan", call("arctan", x)), x)),
    "a clip at a huge value": (equal(L.maximum(log(x), 50), 50), equal(L.maximum(-(x**2), 50), 50)),
    "a clip at a tiny value": (
        equal(L.maximum(L.sigmoid(x), TINY / 1000), L.sigmoid(x)),
        equal(L.maximum(L.sigmoid(x), 0), L.sigmoid(x)),
    ),
    "an irrational tie": (
        equal(indicator(x**2 > 2) + indicator(x**2 < 2), 1),
        equal(indicator(x**2 >= 2) + indicator(x**2 < 2), 1),
    ),
    "a tie of two symbols": (
        equal(indicator(a + b > 17), indicator(a + b >= 17)),
        equal(indicator(a + b > 17), 1 - indicator(a + b <= 17)),
    ),
    "a kink in a vector": (equal(norm(u, "1"), L.ones(n).T * u), equal(norm(u, "1"), L.ones(n).T * L.absolute(u))),
    "a thin band": (
        equal(indicator(x > 3.14) * indicator(x < 3.15), 0),
        equal(indicator(x < 3.14) * indicator(x > 3.15), 0),
    ),
    "a small disc": ((a - 37) ** 2 + (b + 81) ** 2 >= 0.001, (a - 37) ** 2 + (b + 81) ** 2 >= 0),
    "a shallow dip": ((x - 3.7) ** 2 >= TINY, (x - 3.7) ** 2 >= -TINY),
    "near a bound": (L.sigmoid(x) <= 1 - TINY, L.sigmoid(x) <= 1),
    "a nilpotent matrix": (equal(A, 0), equal(A * A * B, 0), equal(A * A, 0)),
    "a distant solution": (equal(x, 0), equal(call("cos", x / 5), 1), equal(call("sin", x / 10), 0)),
    "a distant bell": (equal(integral(bell(1000), x), 0), equal(integral(bell(1000), x), 1)),
    "two bells": (equal(integral(bell(0) + bell(300), x), 1), equal(integral(bell(0) + bell(300), x), 2)),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", TWINS)
def test_the_false_claim_is_refuted_and_the_true_one_is_checked(name, seed):
    false, true, *assumptions = TWINS[name]
    assert judge(false, assumptions, seed=seed).verdict is Verdict.REFUTED
    assert judge(true, assumptions, seed=seed).verdict is Verdict.CHECKED


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (equal(integral(bell(0), x, -6, 6), 1), equal(integral(bell(0), x), 1)),
        (equal(Optimum(x**2 - x**3 / 1000, x, "min"), 0), equal(Optimum(x**2 + x**4 / 1000, x, "min"), 0)),
        (
            equal(total(L.half**k + exp(-((k - 200) ** 2)), k, 1, infinity), 1),
            equal(total(L.half**k, k, 1, infinity), ONE),
        ),
    ],
)
def test_what_a_method_cannot_vouch_for_does_not_pass(false, true):
    assert not judge(false).verdict.holds
    assert judge(true).verdict is Verdict.CHECKED


def test_it_says_that_divergent_values_are_left_out():
    assert "diverges" in judge(equal(total(x**k, k, 0, infinity), 1 / (1 - x))).reason
    assert "diverges" not in judge(equal(total(L.half**k, k, 0, infinity), 2)).reason


def test_many_points_that_only_lose_digits_leave_no_doubt():
    assert judge(log(1 - L.sigmoid(25 + x**2 / (1 + x**2))) <= -log(1 + exp(25 + x**2 / (1 + x**2)))).verdict.holds


def test_a_normal_mean_is_tried_in_many_dimensions():
    assert judge(equal(L.expectation(u, u, law=Normal(v, L.identity(n))), v)).verdict is Verdict.CHECKED


def test_digits_lost_at_large_sizes_refute_nothing():
    assert judge(equal(L.det(100 * A * B) - L.det(100 * B * A), 0)).verdict is Verdict.CHECKED


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (total(1 / i, i) / 9 <= 2, total(1 / i**2, i) <= 2),
        (total(1 / ((i + 1) * log(i + 1)), i) <= 9, total(1 / i, i) <= 3 + log(m)),
        (norm(u, "1") <= 729 * norm(u), norm(u, "1") <= 2 * sqrt(n) * norm(u)),
        (log(1 + log(1 + x**2)) <= 9, log(1 + x**2 / (1 + x**2)) <= 1),
        (log(1 + log(1 + 1 / x**2)) <= 9, log(1 + x**2) <= 1 + log(2 + x**2)),
    ],
)
def test_a_bound_that_is_running_out_where_the_trials_end_does_not_pass(false, true):
    assert "closing in" in judge(false).reason
    assert judge(true).verdict is Verdict.CHECKED


@pytest.mark.parametrize(
    ("claim", "wide", "narrow"),
    [
        (equal(integral(x**-a, x, 1, infinity), 1 / (a - 1)), [a > 0], [a > 1]),
        (equal(integral(x**-a, x, 0, 1), 1 / (1 - a)), [a > 0], [a < 1]),
        (equal(integral(x**-a, x, 1, infinity), 1 / (a - 1)), [a > Fraction(49, 50)], [a > 1]),
        (equal(integral(x**-a, x, 1, infinity), 1 / (a - 1)), [50 * a > 49], [50 * a > 50]),
        (equal(total(i * integral(x**-a, x, 1, infinity), i), total(i / (a - 1), i)), [a > 0], [a > 1]),
        (equal(total(k * a**k, k, 0, infinity), a / (1 - a) ** 2), [a > 0], [a > 0, a < 1]),
    ],
)
def test_divergence_is_told_from_slow_convergence(claim, wide, narrow):
    found = [judge(claim, assumptions) for assumptions in (wide, narrow)]
    assert [(own.verdict, own.diverges) for own in found] == [(Verdict.CHECKED, True), (Verdict.CHECKED, False)]

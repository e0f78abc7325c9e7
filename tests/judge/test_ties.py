"""No trial lands where two sides touch, so only a proof confirms that they never do."""

import pytest

from derive.judge import Verdict, judge
from derive.language import build as L
from derive.language.build import exp, log, norm
from tests.judge.symbols import a, call, n, u, v, x


@pytest.mark.parametrize(
    ("lower", "upper", "assumptions"),
    [
        (log(x), x / exp(1), [x > 0]),
        (call("sin", x), 1, []),
        (u.T * v, norm(u) * norm(v), [L.unequal(u, 0), L.unequal(v, 0)]),
    ],
)
def test_sides_that_touch_are_not_strictly_apart(lower, upper, assumptions):
    assert judge(lower <= upper, assumptions).verdict.holds
    assert not judge(lower < upper, assumptions).verdict.holds


@pytest.mark.parametrize(
    ("true", "false", "assumptions"),
    [
        (exp(x) > 1 + x, exp(x) > 1 + 2 * x, [x > 0]),
        (log(1 + exp(x)) > x, log(1 + exp(x)) > 2 * x, []),
        (log(2 + x**2) > 0, log(1 + x**2) > 0, []),
    ],
)
def test_a_strict_bound_can_be_proved(true, false, assumptions):
    assert judge(true, assumptions).verdict is Verdict.PROVED
    assert judge(false, assumptions).verdict is Verdict.REFUTED


@pytest.mark.parametrize(("body", "true", "false"), [((1 - x) ** n, x < 2, x <= 2), (a * (x - 1) ** n, x < 2, x < 3)])
def test_powers_die_away_only_inside_the_unit_interval(body, true, false):
    claim = L.equal(L.limit(body, n, L.infinity), 0)
    assert judge(claim, [x > 0, true]).verdict is Verdict.PROVED
    assert not judge(claim, [x > 0, false]).verdict.holds


def test_a_limit_that_jumps_at_one_value_does_not_pass():
    def share(weight):
        return L.equal(L.limit(n * weight / (1 + n * weight), n, L.infinity), 1)

    assert judge(share(1 + x**2)).verdict.holds
    assert not judge(share((x - 7) ** 2)).verdict.holds

"""No trial lands where two sides touch, so only a proof confirms that they never do."""

import pytest

from derive.judge import Verdict, judge
from derive.language import build as L
from derive.language.build import exp, log, norm
from tests.judge.symbols import call, u, v, x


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

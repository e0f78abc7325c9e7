"""Whatever is nested in whatever, the judge answers, and within one budget of counted work."""

import pytest

from derive import judge as judging
from derive.judge import Verdict, judge, probe
from derive.language import build as L
from derive.language.build import absolute, argmax, argmin, equal, exp, infinity, integral, limit, total
from derive.language.calculus import Root
from derive.language.statements import All
from numeric.budget import CLAIM_WORK, PROBE_WORK, TRIAL_WORK, Budget, OverBudget
from tests.judge.symbols import a, b, i, k, s, weights, x

GEOMETRIC = total(a / 2**k, k, 0, infinity)
plane = L.vector("z", 2)

# The left side, its value, and what is assumed.
NESTED = {
    "a series in an assumption": (b, 2 * a, equal(GEOMETRIC + b, 4 * a)),
    "a limit that defines a symbol": (b, a, equal(b, limit(a + s, s, 0))),
    "a limit in an objective": (argmin((x - limit(a + s, s, 0)) ** 2, x), a),
    "a limit in an equation": (Root(x - limit(a + s, s, 0), x), a),
    "arg max against arg max": (argmax(-absolute(x - a), x), argmax(-2 * absolute(b - a), b)),
    "a kink under an integral": (integral(exp(-absolute(x - a)), x), 2),
    "a quality of each member": (absolute(weights[i]), weights[i], L.for_each(i, L.positive(weights[i]))),
}


@pytest.mark.parametrize("name", NESTED)
def test_a_method_inside_another_is_not_refuted_and_its_twin_does_not_pass(name):
    left, right, *assumed = NESTED[name]
    assert probe(equal(left, right), assumed) is not False
    assert not judge(equal(left, right), assumed).verdict.is_error
    assert probe(equal(left, right + 1), assumed) is not True
    assert not judge(equal(left, right + 1), assumed).verdict.holds


def test_a_limit_under_an_integral_over_a_plane_is_answered():
    bell = integral(exp(-plane.T * plane) * limit(1 + s, s, 0), plane)
    assert probe(equal(bell, 1)) is not True


@pytest.fixture
def budgets(monkeypatch):
    made = []
    monkeypatch.setattr(judging, "Budget", lambda work: made.append(Budget(work)) or made[-1])
    return made


def test_the_parts_of_a_claim_share_one_budget(budgets, monkeypatch, no_prover):
    monkeypatch.setattr(judging, "CLAIM_WORK", CLAIM_WORK // 20)
    parts = [exp(a + step) >= a + step for step in range(40)]
    assert judge(parts[0]).verdict is Verdict.CHECKED
    whole = judge(All(tuple(parts)))
    assert whole.verdict is Verdict.UNDECIDED and "work budget" in whole.reason
    assert len(budgets) == 2


def test_a_probe_has_one_budget(budgets):
    probe(All((a * a >= 0, b * b >= 0)))
    assert [0 < budget.work < PROBE_WORK for budget in budgets] == [True]


def test_a_remembered_search_for_data_costs_what_it_did(budgets):
    for _ in range(2):
        judge(a * a >= 0, [b > 17])
    first, second = (budget.work for budget in budgets if budget.work > TRIAL_WORK)
    assert first == second


def test_a_part_is_limited_by_the_whole_which_pays_only_for_work_done():
    whole = Budget(100_000)
    with pytest.raises(OverBudget):
        whole.part(10_000).spend(10**9)
    assert 80_000 < whole.left <= 90_000
    with pytest.raises(OverBudget):
        whole.part(10**6).spend(95_000)

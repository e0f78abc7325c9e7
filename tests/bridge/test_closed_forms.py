"""A limit, a series or an integral that only SymPy can do is `checked` in its name, and only if the numbers agree."""

import pytest

from derive import equal, infinity, integral, limit, log, pi, proposing, scalar, total
from derive.judge import Verdict, judge
from derive.language.expr import ONE, Kind, Symbol

x, k = scalar("x"), Symbol("k", kind=Kind.COUNT)
VALUES = {
    "a series": (total(1 / k**2, k, 1, infinity), pi**2 / 6),
    "an alternating series": (total((-1) ** (k + 1) / k, k, 1, infinity), log(2)),
    "a limit": (limit(x**x, x, 0, "above"), ONE),
    "an integral": (integral(x * log(x), x, 0, 1), -ONE / 4),
}


@pytest.mark.parametrize("name", VALUES)
def test_it_holds_and_twice_it_does_not(name):
    part, value = VALUES[name]
    found = judge(equal(part, value))
    assert found.verdict is Verdict.PROVED or (found.verdict is Verdict.CHECKED and "SymPy" in found.reason)
    assert judge(equal(part, 2 * value)).verdict is Verdict.REFUTED


def test_a_wrong_answer_from_sympy_confirms_nothing(monkeypatch):
    series = VALUES["a series"][0]
    monkeypatch.setattr(proposing, "closed_forms", lambda claim: {series: pi**2 / 7})
    assert judge(equal(series, pi**2 / 7)).verdict is Verdict.REFUTED
    assert "SymPy" not in judge(equal(series, pi**2 / 6)).reason

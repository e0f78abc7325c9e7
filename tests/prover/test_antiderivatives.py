"""A proposed antiderivative proves an integral only if it is one, on the whole interval."""

import pytest

from derive import proposing
from derive.judge import Verdict, judge
from derive.language.build import equal, exp, half, infinity, integral, limit, log, pi, sqrt
from derive.prover import Law, Proof, by_antiderivatives, prove
from tests.judge.symbols import a, call, x

CLOSED = [
    (integral(call("sin", x), x, 0, pi), 2),
    (integral(1 / (1 + x**2), x), pi),
    (integral(exp(-x) * call("sin", x), x, 0, infinity), half),
    (integral(exp(-(x**2)), x, 0, a), sqrt(pi) / 2 * call("erf", a)),
    (integral(1 / (1 + x), x, 0, a), log(1 + a), a > 0),
]


@pytest.mark.parametrize("case", CLOSED)
def test_a_textbook_integral_is_proved_and_its_twin_is_not(case):
    left, right, *assumed = case
    judgement = judge(equal(left, right), assumed)
    assert (judgement.verdict, judgement.conditions) == (Verdict.PROVED, tuple(assumed))
    assert Law.ANTIDERIVATIVE in judgement.laws
    assert by_antiderivatives(equal(left, 2 * right), assumed, proposing.antiderivative) is None


@pytest.mark.parametrize(
    ("integrand", "guess", "low", "high", "value", "sound_high", "sound_value"),
    [
        (lambda t: 1 / t**2, lambda t: -1 / t, -1, 1, -2, -half, 1),
        (lambda t: t / t * 1, lambda t: call("arctan", call("tan", t)), 1, 1 + pi, 0, None, None),
        (lambda t: call("cos", t), lambda t: 2 * call("sin", t), 0, pi / 2, 2, None, None),
    ],
    ids=["across a pole", "across a jump", "a wrong guess"],
)
def test_a_guess_is_not_trusted(integrand, guess, low, high, value, sound_high, sound_value):
    def outcome(end, result):
        return by_antiderivatives(equal(integral(integrand(x), x, low, end), result), (), lambda _, t: guess(t))

    assert outcome(high, value) is None
    assert sound_high is None or isinstance(outcome(sound_high, sound_value), Proof)


def test_a_guess_that_takes_too_much_work_is_dropped(monkeypatch):
    integrand = x * call("cos", 3 * x)
    assert proposing.antiderivative.__wrapped__(integrand, x) is not None
    monkeypatch.setattr(proposing, "CALLS", 1_000)
    assert proposing.antiderivative.__wrapped__(integrand, x) is None


def test_bounded_functions_far_out():
    assert isinstance(prove(equal(limit(call("arctan", x), x, -infinity), -pi / 2)), Proof)
    assert isinstance(prove(equal(limit(call("sin", x) / x, x, infinity), 0)), Proof)
    assert not isinstance(prove(equal(limit(call("arctan", 1 / x), x, 0), pi / 2)), Proof)
    assert not isinstance(prove(equal(limit(call("sin", x), x, infinity), 0)), Proof)

"""Integrals and optima of functions that have no formula."""

import pytest

from derive.judge import Verdict, judge
from derive.language.build import argmax, argmin, equal, exp, gradient, integral, log
from derive.language.calculus import Arbitrary
from tests.judge.symbols import a, f, s, w, x


def g(*arguments):
    return Arbitrary("g", arguments)


p, q = exp(Arbitrary("p", (a, x))), exp(Arbitrary("q", (x,)))
BOUND, EVIDENCE = integral(q * log(p / q), x), log(integral(p, x))

# The true claim, the false one, and what both assume.
TWINS = {
    "linearity": (
        equal(integral(f(x) + a * g(x), x), integral(f(x), x) + a * integral(g(x), x)),
        equal(integral(f(x) + a * g(x), x), integral(f(x), x) + integral(g(x), x)),
    ),
    "the score function": (
        equal(gradient(integral(p * f(x), x), a), integral(p * gradient(log(p), a) * f(x), x)),
        equal(gradient(integral(p * f(x), x), a), integral(p * gradient(p, a) * f(x), x)),
    ),
    "the evidence bound": (BOUND <= EVIDENCE, BOUND >= EVIDENCE, equal(integral(q, x), 1)),
    "a loss for a gain": (
        equal(argmax(f(s), s), argmin(-f(s), s)),
        equal(argmax(f(s), s), -argmin(-f(s), s)),
    ),
    "the log of a posterior": (
        equal(argmax(exp(f(w)) * exp(g(w)), w), argmax(f(w) + g(w), w)),
        equal(argmax(exp(f(w)) * exp(g(w)), w), argmax(f(w) + 2 * g(w), w)),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_the_true_claim_is_proved_and_the_false_one_refuted(name):
    true, false, *assumed = TWINS[name]
    assert judge(true, assumed).verdict is Verdict.PROVED
    assert judge(false, assumed).verdict is Verdict.REFUTED


def test_a_counterexample_shows_the_whole_function():
    found = judge(equal(integral(f(2 * x), x), integral(f(x), x))).counterexample
    assert found.values["f"] == "z ↦ (1) exp(−z²)"
    assert found.right == pytest.approx(2 * found.left) == pytest.approx(3.14159265**0.5)


@pytest.mark.parametrize("claim", [integral(f(x), x) <= 50, equal(integral(gradient(f(x), x), x), 0)])
def test_what_holds_only_for_tame_functions_does_not_pass(claim):
    assert not judge(claim).verdict.holds

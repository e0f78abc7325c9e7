"""The public words refuse what they cannot mean, and name what they need."""

import pytest

from derive import Derivation, ShapeError, argmin, equal, indicator, infinity, limit, norm, scalar, total, vector
from derive.language.matrices import Norm
from tests.judge.symbols import A, a, b, u, x


def test_the_order_of_a_vectors_norm():
    assert [norm(u, order).order for order in (1, 2, infinity, float("inf"))] == ["1", "2", "infinity", "infinity"]
    assert norm(A) == norm(A, "fro") == Norm(A)


@pytest.mark.parametrize(
    ("build", "error", "words"),
    [
        (lambda: norm(A, 1), ValueError, "operator norm"),
        (lambda: norm(u, 3), ValueError, "order of a norm"),
        (lambda: vector("x", 0), ShapeError, "whole number"),
        (lambda: scalar(3), TypeError, "a name"),
        (lambda: total(a, 3), TypeError, "must be a symbol"),
        (lambda: argmin(a, a + b), TypeError, "must be a symbol"),
        (lambda: indicator(a == b), TypeError, "compares spellings"),
        (lambda: Derivation().assume(a == b), TypeError, "compares spellings"),
        (lambda: limit(a, a, 0, "left"), ValueError, "below"),
        (lambda: a * float("inf"), ValueError, "infinity"),
    ],
)
def test_a_misuse_is_named(build, error, words):
    with pytest.raises(error, match=words):
        build()


def test_an_optimum_lists_the_condition_under_which_it_exists():
    d = Derivation()
    d.claim(equal(argmin(a * (x - b) ** 2, x), b))
    assert (d.verdict, list(d.conditions)) == ("proved", [a > 0])
    d = Derivation()
    d.claim(equal(argmin((x - b) ** 2, x), b))
    assert not d.conditions

"""The first look at the variants of a false claim lets the true ones through, and stops the false."""

from derive import equal, gradient, matrix, size, symmetric, vector
from derive.judge import probe
from derive.language.mutants import mutants
from derive.sieve import sieve

n = size("n")
A, x, y = matrix("A", n, n), vector("x", n), vector("y", n)
SLOPE = gradient(x.T * A * x, x)


def test_it_agrees_with_a_probe_of_each_variant():
    passes, mended = sieve(equal(SLOPE, (A - A.T) * x), [], seed=0), equal(SLOPE, (A + A.T) * x)
    variants = [mended, *(mutant.tree for mutant in mutants(mended))]
    assert passes(mended) and len(variants) > 5
    assert [passes(own) for own in variants] == [probe(own, []) for own in variants]


def test_its_points_meet_the_assumptions():
    false, doubled = equal(SLOPE, A * x), equal(SLOPE, 2 * A * x)
    assert sieve(false, [symmetric(A)], seed=0)(doubled) is True
    assert sieve(false, [], seed=0)(doubled) is False


def test_it_says_nothing_of_a_new_symbol_or_a_true_claim():
    assert sieve(equal(SLOPE, A * x), [], seed=0)(equal(SLOPE, y)) is None
    assert sieve(equal(SLOPE, (A + A.T) * x), [], seed=0) is None

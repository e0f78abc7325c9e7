import subprocess
import sys

import pytest

import derive
from derive import (
    Derivation,
    DerivationError,
    FreeOf,
    Verdict,
    absolute,
    binary,
    equal,
    exp,
    full_column_rank,
    gradient,
    log,
    matrix,
    named,
    norm,
    positive,
    probability,
    scalar,
    size,
    symmetric,
    text,
    trace,
    unequal,
    vector,
)
from derive.derivation import Role
from derive.derivation.steps import joined, weakest

m, n = size("m"), size("n")
X, S = matrix("X", m, n), matrix("S", n, n)
y, w = vector("y", m), vector("w", n)
a, b = scalar("a"), scalar("b")
J = named("J(#1)", norm(X * w - y) ** 2 / 2, w)


def test_the_engine_derives_the_normal_equation():
    d = Derivation()
    d.assume(full_column_rank(X))
    best = d.solve(equal(d.differentiate(J(w), w), 0), w)
    d.compare(best, (X.T * X).inv() * X.T * y)
    assert d.verdict is Verdict.PROVED
    assert full_column_rank(X) in d.conditions
    assert sum(step.computed for step in d.steps) == 2


def test_a_wrong_textbook_form_fails_with_a_counterexample():
    d = Derivation()
    slope = d.differentiate(J(w), w)
    with pytest.raises(
        AssertionError, match=r"(?s)^refuted: .*counterexample: .*X = .*left side: .*right side: "
    ) as caught:
        d.compare(slope, X.T * (y - X * w))
    example = caught.value.step.judgement.counterexample
    assert example.left != example.right


def test_comparing_an_answer_with_itself_adds_no_step():
    d = Derivation()
    slope = d.differentiate(J(w), w)
    d.compare(slope, slope)
    assert len(d.steps) == 1


def test_symbols_that_only_print_alike_are_still_compared():
    with pytest.raises(DerivationError):
        Derivation().compare(vector("v", n), vector("v", n, raised=True))


def test_a_chain_is_judged_link_by_link_and_headed_by_its_ends():
    d = Derivation()
    d.equal(2 * a * b, a**2 + b**2 - (a - b) ** 2)
    d.at_most(a**2 + b**2)
    d.then(b**2 + a**2)
    assert [step.continues for step in d.steps] == [False, True, True]
    assert d.steps[1].formula.left == d.steps[0].formula.right
    assert d.headlines[0].formula == (2 * a * b <= b**2 + a**2)


def test_a_false_link_is_blamed_alone():
    d = Derivation(keep_going=True)
    d.equal((a + b) ** 2, a**2 + b**2)
    d.then(b**2 + a**2)
    assert [step.verdict for step in d.steps] == [Verdict.REFUTED, Verdict.PROVED]
    assert d.verdict is d.headlines[0].verdict is Verdict.REFUTED


def test_a_chain_needs_a_start_and_one_direction():
    d = Derivation()
    with pytest.raises(ValueError, match="no chain"):
        d.then(a)
    d.assume(a > 0)
    with pytest.raises(ValueError, match="no chain"):
        d.then(a)
    d.claim(a**2 >= 0)
    with pytest.raises(ValueError, match="cannot go on"):
        d.at_most(1)


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("=", "=", "="),
        ("=", "<=", "<="),
        ("<", "<=", "<"),
        (">=", ">=", ">="),
        ("!=", "=", "!="),
        ("!=", "!=", None),
        ("<=", ">=", None),
    ],
)
def test_comparisons_join(first, second, whole):
    assert joined(first, second) == whole


def test_a_supposition_ends_with_its_block():
    d = Derivation()
    with d.supposing(symmetric(S)):
        d.equal(gradient(w.T * S * w, w), 2 * S * w)
        d.assume(positive(a))
    assert d.assumptions == (positive(a),)
    with pytest.raises(DerivationError, match="refuted"):
        d.equal(gradient(w.T * S * w, w), 2 * S * w)


def test_a_supposition_is_a_condition_only_of_a_headline_under_it():
    d = Derivation()
    with d.supposing(symmetric(S)):
        d.equal(a * S / a, S.T)
    assert set(d.conditions) == {symmetric(S), unequal(a, 0)}
    d.equal(trace(S), trace(S.T))
    assert d.conditions == ()


def test_conclude_marks_the_headline():
    d = Derivation()
    d.equal(a + a, 2 * a)
    d.conclude()
    d.update(a, a - b)
    assert [step.formula for step in d.headlines] == [equal(a + a, 2 * a)]
    d.conclude()
    assert [step.formula for step in d.headlines] == [equal(a + a, 2 * a), d.steps[-1].formula]
    assert d.steps[-1].role is Role.UPDATE


def test_a_named_theorem_is_never_a_proof_nor_an_excuse():
    d = Derivation()
    d.claim(absolute(a + b) <= absolute(a) + absolute(b), theorem="The triangle inequality")
    assert d.verdict is Verdict.CHECKED
    with pytest.raises(DerivationError):
        d.claim(absolute(a + b) >= absolute(a) + absolute(b), theorem="The triangle inequality")


def test_definitions_alone_show_nothing():
    d = Derivation()
    d.define(J)
    assert not d.verdict.holds
    assert weakest([Verdict.GIVEN, Verdict.PROVED, Verdict.CHECKED]) is Verdict.CHECKED


def test_an_equation_the_engine_cannot_solve_is_a_failed_step():
    d = Derivation(keep_going=True)
    with pytest.raises(DerivationError, match="found no answer"):
        d.solve(equal(X.T * exp(X * w), w), w)
    assert d.verdict is Verdict.UNDECIDED


def test_simplify_and_exponential_family_are_judged():
    label, p = scalar("y"), scalar("p")
    d = Derivation()
    assert text(d.simplify((a + b) ** 2 - a**2 - b**2 - a * b)) in ("ab", "a b")
    d.assume(probability(p))
    d.assume(binary(label))
    parts = d.exponential_family(p**label * (1 - p) ** (1 - label), label)
    d.compare(parts.natural, log(p / (1 - p)))
    d.claim(FreeOf(parts.log_partition, (label,)))
    assert d.verdict is Verdict.PROVED
    with pytest.raises(DerivationError):
        d.compare(parts.natural, log(p))


def test_python_equality_is_not_a_claim():
    with pytest.raises(TypeError, match="equal"):
        Derivation().claim(a == a)


def test_importing_the_package_loads_no_mathematics():
    code = "import sys; from derive import check_text, limits; assert not {'numpy', 'sympy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_public_name_exists_and_no_other():
    assert all(getattr(derive, name) is not None for name in derive.__all__)
    with pytest.raises(AttributeError):
        _ = derive.no_such_name

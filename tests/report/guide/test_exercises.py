import pytest

from derive.derivation import Guide, named
from derive.judge import Verdict, judge
from derive.language import build as b
from derive.language.printing import text
from derive.report.guide.exercises import exercises


@pytest.mark.parametrize("seed", range(4))
def test_exactly_one_line_is_changed_and_it_is_false(sample, seed):
    worked = Guide([sample], seed).work("square-of-a-sum")
    (exercise,) = exercises([worked], seed)
    changed = [place for place, line in enumerate(exercise.lines) if line != worked.steps[place]]
    assert changed == [exercise.place]
    wrong = exercise.lines[exercise.place].formula
    assert wrong.left == exercise.original.formula.left
    assert judge(wrong, seed=seed + 100).verdict is Verdict.REFUTED


@pytest.mark.parametrize("seed", range(4))
def test_a_slip_adds_nothing_that_would_give_it_away(sample, seed):
    (exercise,) = exercises([Guide([sample], seed).work("square-of-a-sum")], seed)
    wrong, right = (text(step.formula) for step in (exercise.lines[exercise.place], exercise.original))
    assert wrong != right and len(wrong) <= len(right) and set(wrong) <= {*right, "−"}


def test_only_the_names_that_the_lines_use_are_given(sample):
    t = b.scalar("t")
    inner, spare = named("A", t + 1), named("S", t - 1)
    outer = named("B", inner() ** 2)

    @sample.result("names", "Names", "名")
    def names(d):
        for definition in (inner, spare, outer):
            d.define(definition)
        d.equal(outer(), (t + 1) * (t + 1))
        d.then(t**2 + t + t + 1)
        d.then(t**2 + 2 * t + 1)

    (exercise,) = exercises([Guide([sample]).work("names")], 0)
    assert [step.formula for step in exercise.givens] == [inner, outer]


def test_a_mutant_that_is_still_true_is_no_exercise(sample):
    t = b.scalar("t")

    @sample.result("zeros", "Zeros", "零")
    def zeros(d):
        d.assume(b.equal(t, 0))
        d.equal(t, t + t)
        d.then(t + t + t)
        d.then(t - t)

    worked = Guide([sample]).work("zeros")
    assert worked.verdict.holds
    assert exercises([worked], 0) == ()


@pytest.mark.parametrize("seed", range(6))
def test_no_other_option_is_the_correction_of_the_slip(sample, seed):
    s, t = b.scalar("s"), b.scalar("t")
    expanded = s**2 + 2 * s * t + t**2

    @sample.result("twice", "Twice", "两次")
    def twice(d):
        d.equal((s + t) ** 2, expanded)
        d.equal((t + s) * (s + t), s * s + s * t + t * s + t * t)
        d.then(expanded)

    (exercise,) = exercises([Guide([sample], seed).work("twice")], seed)
    assert exercise.place == 1

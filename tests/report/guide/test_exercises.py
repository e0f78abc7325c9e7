import pytest

from derive.derivation import Guide
from derive.judge import Verdict, judge
from derive.language import build as b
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

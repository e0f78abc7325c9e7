"""A small share of `benchmarks/identities.py`, and that the benchmark can tell a fault when it meets one."""

from dataclasses import replace

import pytest

from benchmarks.identities import FAULTS, SETTLED, Outcome, assess, trials
from benchmarks.random_notes.notes import random_note
from derive.checking import check_text
from tests.marking import some_or_all


@pytest.mark.parametrize("count", some_or_all([20, 60], [20]))
def test_no_false_identity_passes_and_no_true_one_is_an_error(count):
    done = list(trials(range(count), jobs=1))
    assert [(trial.note.text, trial.reason) for trial in done if trial.outcome in FAULTS] == []
    assert sum(trial.outcome in SETTLED for trial in done) >= 0.9 * count


@pytest.mark.parametrize(("seed", "fault"), [(2, Outcome.PASSED), (3, Outcome.FALSE_ALARM)])
def test_a_verdict_against_the_truth_is_a_fault(seed, fault):
    note = random_note(seed)
    mislabelled = replace(note, true=not note.true)
    assert assess(mislabelled, check_text(note.text, note.name)).outcome is fault


@pytest.mark.parametrize(("factor", "is_error"), [("", False), ("2", True)])
def test_samples_are_not_rows_of_a_namesake_matrix_that_they_do_not_fit(factor, is_error):
    note = check_text(
        r"Let $W \in \mathbb{R}^{n \times m}$, $U \in \mathbb{R}^{m \times m}$, $w \in \mathbb{R}^m$ and "
        r"$u_i \in \mathbb{R}^n$. Then $$\sum_{i=1}^N (WUw)^T u_i = " + factor + r"\sum_{i=1}^N u_i^T WUw$$"
    )
    assert (note.steps[-1].is_error, note.steps[-1].holds) == (is_error, not is_error)

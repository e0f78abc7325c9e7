"""`derive practice`: what is accepted, what is not, and how the dialogue ends."""

import os
import re
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from derive import chapters
from derive.derivation import Derivation
from derive.judge import probe
from derive.language.build import equal, scalar
from derive.language.mutants import mutants
from derive.language.statements import Implies
from derive.reader.expressions import CannotRead
from derive.report.guide import formulas
from derive.tutor.exercise import Exercise, Outcome, has_blank
from tests.marking import some_or_all

ROOT = Path(__file__).parents[2]
RESULTS = [result.id for chapter in chapters.load() for result in chapter.results]
each_result = pytest.mark.parametrize("id", some_or_all(RESULTS, RESULTS[::8]))


@pytest.fixture
def practise(derive, guide, monkeypatch):
    monkeypatch.setattr("derive.report.guide.loading.load_guide", lambda seed: guide)
    return lambda *words, typing=(): derive("practice", *words, typing=typing)


def right_side(step):
    """As LaTeX, without the sign in front of it."""
    return formulas.latex(step.formula.parts[-1])


@each_result
@pytest.mark.parametrize("printed", [formulas.text, right_side], ids=["whole lines", "right sides"])
def test_a_result_is_completed_by_its_own_lines(practise, guide, id, printed):
    lines = [printed(step) for step in guide.work(id).steps if has_blank(step)]
    status, out, _ = practise(id, typing=lines)
    assert status == 0
    assert lines
    assert out.count("Right (") == len(lines), out
    assert f"Done. You worked out {len(lines)} of {len(lines)} line" in out


def false_answers(step):
    """The step with one slip in its right side, for as many slips as the numbers show to be false."""
    *head, right = step.formula.parts
    slips = list(mutants(right))
    Random(0).shuffle(slips)
    return (slip.tree for slip in slips if probe(type(step.formula)(*head, slip.tree), step.assumptions) is False)


@each_result
def test_no_false_line_is_accepted(guide, id):
    steps = guide.work(id).steps
    slips = [(at, next(false_answers(step), None)) for at, step in enumerate(steps) if has_blank(step)]
    for place, slip in slips:
        if slip is not None:
            assert Exercise(steps).answer(place, formulas.latex(slip)).outcome is not Outcome.RIGHT
    assert slips


def at_the_line(guide, id, start):
    """An exercise, and the place of its first line that is printed with this start."""
    steps = guide.work(id).steps
    return Exercise(steps), next(at for at, step in enumerate(steps) if formulas.text(step.formula).startswith(start))


GRADIENT = ("normal-equation", "∇_θ J(θ) = ")
SOLUTION = ("normal-equation", "XᵀXθ = Xᵀy ⟺")


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        (GRADIENT, r"X^\top (X\theta - y)", r"X^\top (X\theta + y)"),
        (GRADIENT, "X^T (X theta - y)", "2 X^T (X theta - y)"),
        (GRADIENT, "= X'Xtheta - X'y", "= X'y - X'Xtheta"),
        (GRADIENT, "X.T @ (X @ theta - y)", "X.T @ (X @ theta)"),
        (GRADIENT, "$-X^T(y - X\\theta)$", "$X^T(y - X\\theta)$"),
        (GRADIENT, "sum_i (theta^T x_i - y_i) x_i", "sum_i (theta^T x_i) x_i"),
        (GRADIENT, "sum_{k=1}^m x^(k) (x^(k)^T theta - y^(k))", "sum_{k=2}^m x^(k) (x^(k)^T theta - y^(k))"),
        (GRADIENT, "grad_theta (norm(X theta - y)**2 / 2)", "grad_theta (norm(X theta - y)**2)"),
        (GRADIENT, "∇_θ J = Xᵀ(Xθ − y)", "2 ∇_θ J = Xᵀ(Xθ − y)"),
        (GRADIENT, "Xᵀ(Xθ − y) = XᵀXθ − Xᵀy", "Xᵀ(Xθ + y) = XᵀXθ − Xᵀy"),
        (SOLUTION, "theta = inv(X^T X) X^T y", "theta = X^T y"),
        (SOLUTION, "(X^T X)^-1 X^T y", "(X^T X) X^T y"),
        (SOLUTION, "<=> X^T (X theta - y) = 0", "<=> X theta = y"),
        (("sigmoid-slope", "dσ(z)/dz"), "sigma(z) sigma(-z)", "sigma(z) (1 + sigma(z))"),
        (("bias-variance", "E_{p;ε∼N(0,σ²)}[(f + ε"), "(f - mu)^2 + Var(p) + sigma^2", "E[(f - p)^2]"),
        (("product-cost", "(AB)ᵢₖ"), "A_{i,:} B_{:,k}", "2 A_{i,:} B_{:,k}"),
        (("gram-matrix", "‖Xx‖² ≥"), ">= 0", ">= 1"),
    ],
)
def test_any_equivalent_form_is_accepted_and_its_false_twin_gets_a_counterexample(guide, line, right, wrong):
    exercise, place = at_the_line(guide, *line)
    refusal = exercise.answer(place, wrong)
    assert refusal.outcome is Outcome.WRONG
    assert refusal.judgement.counterexample
    assert exercise.answer(place, right).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        (GRADIENT, r"\nabla_\theta J(\theta)"),
        (GRADIENT, "(∇_θ J(θ)) + 0"),
        (GRADIENT, "1 * grad J = grad J"),
        (SOLUTION, "X^T X theta = X^T y"),
        (SOLUTION, "X^T y = X^T X theta"),
    ],
)
def test_a_repeat_does_not_advance(guide, line, typed):
    exercise, place = at_the_line(guide, *line)
    assert exercise.answer(place, typed).outcome is Outcome.REPEAT


def test_nor_does_a_repeat_of_the_students_own_line(guide):
    exercise, place = at_the_line(guide, *GRADIENT)
    own = "-(2 X^T (y - X theta) + X^T y - X^T y) / 2"
    assert [exercise.answer(at, own).outcome for at in (place, place + 1)] == [Outcome.RIGHT, Outcome.REPEAT]


def test_a_final_answer_is_no_repeat_however_early_it_was_typed(guide):
    exercise, typed = Exercise(guide.work("logistic-gradient").steps), "sum_i (y^(i) - sigma(theta^T x^(i))) x^(i)"
    assert {exercise.answer(place, typed).outcome for place in range(2, 6)} == {Outcome.RIGHT}
    assert exercise.answer(5, typed.replace("-", "+")).outcome is Outcome.WRONG


def test_a_later_line_of_the_chain_skips_ahead(guide):
    exercise, place = at_the_line(guide, *GRADIENT)
    reached = exercise.answer(place, "X^T X theta - X^T y").reached
    assert reached > place + 1
    assert formulas.text(exercise.steps[reached]) == "= XᵀXθ − Xᵀy"


def test_a_true_but_weaker_line_is_neither_accepted_nor_called_wrong():
    t, derivation = scalar("t"), Derivation()
    derivation.claim(t**2 + 1 >= 1)
    derivation.claim(Implies(equal(t, 2), equal(t + 1, 3)))
    exercise = Exercise(derivation.steps)
    assert [exercise.answer(0, line).outcome for line in ("0", "2/2")] == [Outcome.ASIDE, Outcome.RIGHT]
    assert [exercise.answer(1, line).outcome for line in ("t > 0", "2t = 4")] == [Outcome.ASIDE, Outcome.RIGHT]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("X^T (X theta", "no partner"),
        ("z + 1", "no symbol z"),
        ("X X theta", "cannot multiply"),
        ("X theta - y", "cannot compare"),
        (r"\frobnicate X", "not known"),
        ("X is symmetric", "square"),
        ("theta is positive", "an expression is expected"),
        ("(" * 60 + "X" + ")" * 60, "nested"),
        ("__import__('os')", ""),
    ],
)
def test_what_cannot_be_read_names_its_cause(guide, typed, cause):
    exercise, place = at_the_line(guide, *GRADIENT)
    with pytest.raises(CannotRead, match=cause or None):
        exercise.answer(place, typed)


def test_the_dialogue(practise, guide):
    first = next(step for step in guide.work("normal-equation").steps if has_blank(step))
    typing = ["", "X^T (", "X^T y", "hint", "hint", "hint", "answer", "quit", "never read"]
    status, out, err = practise("normal-equation", typing=typing)
    replies = out.split("\n> ")[1:]
    assert (status, err, len(replies)) == (0, "", 8)
    expected = ["hint, answer or quit", "could not be read", "take m = 1", formulas.plain(first.reason), "It begins"]
    expected += ["last hint", formulas.text(first), "Stopped. You worked out 0 of 1 line."]
    for words, reply in zip(expected, replies, strict=True):
        assert words in " ".join(reply.split())
    assert formulas.text(first) not in out.split("> answer")[0]


def test_typed_text_cannot_steer_the_terminal(practise):
    _, out, _ = practise("trace-cyclic", typing=["\x1b[2J[bold]\0", r"x_{\text{" + "\x1b]0;title\x07}}"])
    assert out.count("could not be read") == 2
    assert not {"\x1b", "\0", "\x07"} & set(out)


def test_an_unknown_id_suggests_the_nearest(practise):
    status, out, err = practise("normal-equasion")
    assert (status, out) == (2, "")
    assert "normal-equation" in err


def test_without_an_id_the_student_chooses(practise):
    status, out, _ = practise(typing=["trace-cyclik", "trace-cyclic"])
    assert status == 0
    assert "did you mean trace-cyclic?" in out
    assert "tr(ABC) = ?" in out


def test_a_long_line_is_asked_for_again_and_an_endless_one_refused(practise):
    status, out, err = practise("trace-cyclic", typing=["A" * 100_000, "tr(CAB)", "A" * 3_000_000])
    assert "limit" in out.partition("Right")[0]
    assert (status, err.count("\n")) == (2, 1)


def test_a_pipe_with_crlf_a_bom_and_stray_bytes():
    typed = b"\xef\xbb\xbftr(CAB)\r\n\xff\xfe\r\ntr(BCA)"
    command = [sys.executable, "-m", "derive", "practice", "trace-cyclic"]
    run = subprocess.run(command, input=typed, capture_output=True, cwd=ROOT, env={**os.environ, "PYTHONUTF8": "1"})
    assert (run.returncode, run.stderr) == (0, b"")
    assert b"Done. You worked out 2 of 2 lines." in run.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("ending", "status"), [("Ctrl-D", 0), ("Ctrl-C", 130)])
def test_on_a_terminal(ending, status):
    keyboard, screen = os.openpty()
    command = [sys.executable, "-m", "derive", "practice", "trace-cyclic"]

    def until_prompt():
        shown = b""
        while b"\n> " not in re.sub(rb"\x1b\[[?\d;]*\w|\r", b"", shown):
            assert select.select([keyboard], [], [], 60)[0], shown
            shown += os.read(keyboard, 4096)
        return shown

    process = subprocess.Popen(command, stdin=screen, stdout=screen, stderr=subprocess.PIPE, cwd=ROOT)
    try:
        until_prompt()
        os.write(keyboard, b"tr(CAB)\n")
        assert b"Right" in until_prompt()
        # Readline misses a signal that comes between its prompt and its wait, so press again as a person would.
        for _ in range(6):
            process.send_signal(signal.SIGINT) if ending == "Ctrl-C" else os.write(keyboard, b"\x04")
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
                break
        assert process.returncode == status
    finally:
        process.kill()
        complaints = process.communicate()[1]
        os.close(keyboard)
        os.close(screen)
    assert complaints == b""


def test_the_session_in_the_docs(practise):
    page = (ROOT / "docs" / "diff-and-practice.md").read_text(encoding="utf-8")
    command, *session = page.partition("```text\n")[2].partition("```")[0].splitlines()
    _, out, _ = practise(*command.split()[3:], typing=[line[2:] for line in session if line.startswith("> ")])
    assert " ".join(" ".join(session[session.index("…") + 1 :]).split()) in " ".join(out.split())

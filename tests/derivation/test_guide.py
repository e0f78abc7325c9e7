import numpy as np
import pytest

from derive import Verdict, equal, exp, matrix, scalar, size, vector
from derive.derivation import A, Chapter, Erratum, Guide, Measurement, Quoted, Remark, Update
from derive.judge import ill_formed

a, b = scalar("a"), scalar("b")
X, w = matrix("X", size("m"), size("n")), vector("w", size("n"))
TRUE, FALSE = equal(a + a, 2 * a), equal(a + a, a)


def guide_of(**writers):
    chapter = Chapter("c", "Chapter", "章", "", {})
    for id, write in writers.items():
        chapter.result(id, id, id)(write)
    return Guide([chapter])


@pytest.mark.parametrize(
    ("lemma", "verdict"),
    [
        (lambda d: d.claim(TRUE), Verdict.PROVED),
        (lambda d: d.claim(TRUE, theorem="A theorem"), Verdict.CHECKED),
        (lambda d: d.claim(FALSE), Verdict.REFUTED),
    ],
)
def test_a_result_is_as_weak_as_what_it_uses(lemma, verdict):
    guide = guide_of(
        lemma=lemma, middle=lambda d: d.claim(TRUE, uses="lemma"), top=lambda d: d.claim(TRUE, uses=["middle"])
    )
    assert guide.work("top").verdict is verdict
    assert guide.work("top").steps[0].verdict is Verdict.PROVED


def test_only_what_is_needed_is_run_and_only_once():
    runs = []

    def writer(name, *uses):
        return lambda d: (runs.append(name), d.claim(TRUE, uses=uses))

    guide = guide_of(lemma=writer("lemma"), other=writer("other"), top=writer("top", "lemma"))
    assert runs == []
    guide.work("top")
    guide.work("lemma")
    assert runs == ["top", "lemma"]


def test_a_result_cannot_lean_on_itself_or_a_later_one():
    guide = guide_of(first=lambda d: d.claim(TRUE, uses="second"), second=lambda d: d.claim(TRUE, uses="second"))
    for id in guide.results:
        with pytest.raises(ValueError, match="not an earlier result"):
            guide.work(id)


def test_an_engine_failure_fails_the_result_without_a_traceback():
    def write(d):
        d.claim(TRUE)
        d.compare(d.solve(equal(X.T * exp(X * w), w), w), w)

    worked = guide_of(hard=write).work("hard")
    assert [step.verdict for step in worked.steps] == [Verdict.PROVED, Verdict.UNDECIDED]
    assert not worked.verdict.holds


@pytest.mark.parametrize(
    ("kind", "fields", "verdict", "confirmed"),
    [
        ("math", {"printed": FALSE, "correct": TRUE}, Verdict.REFUTED, True),
        ("math", {"printed": TRUE, "correct": TRUE}, Verdict.PROVED, False),
        ("math", {"printed": FALSE, "correct": FALSE}, Verdict.REFUTED, False),
        ("math", {"printed": Update(a, a + b), "correct": Update(a, a - b)}, Verdict.REFUTED, True),
        ("math", {"printed": Update(a, a + b), "correct": Update(a, b + a)}, Verdict.PROVED, False),
        ("math", {"printed": "Words.", "correct": "Other words."}, None, False),
        ("prose", {"printed": "Words.", "correct": "Other words."}, None, True),
        (
            "typo",
            {"printed": Quoted("wX", "Xw"), "correct": X * w, "claim": lambda: equal(w * X, 0)},
            Verdict.ILL_FORMED,
            True,
        ),
        ("typo", {"printed": Quoted("2a", "a + a"), "correct": a + a, "claim": TRUE}, Verdict.PROVED, False),
    ],
)
def test_an_erratum_is_confirmed_by_the_judge(kind, fields, verdict, confirmed):
    judged = Guide([]).judge_erratum(Erratum(A(1), kind, "A slip", matters="", result="", covers=[], **fields))
    assert (judged.judgement and judged.judgement.verdict) is verdict
    assert judged.confirmed is confirmed


def test_quoted_text_goes_to_the_reader():
    guide = Guide([], find_error=lambda text: None if text.endswith(")") else ill_formed("Never closed."))
    for text, verdict in (("(a", Verdict.ILL_FORMED), ("(a)", None)):
        erratum = Erratum(
            A(1), "typo", "A slip", printed=Quoted(text, "a"), correct=a, matters="", result="", covers=[]
        )
        judgement = guide.judge_erratum(erratum).judgement
        assert (judgement and judgement.verdict) is verdict


@pytest.mark.parametrize(("claim", "confirmed"), [(None, True), (FALSE, True), (TRUE, False)])
def test_a_remark_must_really_fail_without_its_condition(claim, confirmed):
    assert Guide([]).judge_remark(Remark(A(1), "Title", "Text.", result="", claim=claim)).confirmed is confirmed


@pytest.mark.parametrize(
    ("found", "confirmed"), [([3, 7], True), ([3, 7.001], False), ([3, np.nan], False), ([3, 7, 0], False), (3, False)]
)
def test_a_demo_that_disagrees_fails(found, confirmed):
    chapter = Chapter("c", "Chapter", "章", "", {})
    chapter.demo("d", "Demo", result="")(
        lambda seed: [Measurement("Xw", found, X * w, {X: [[1, 2], [3, 4]], w: [1, 1]})]
    )
    assert Guide([chapter]).run_demo(chapter.demos[0]).confirmed is confirmed

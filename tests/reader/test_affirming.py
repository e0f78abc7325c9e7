"""A step is confirmed by a fact only where the prose grants it."""

from itertools import product
from pathlib import Path

import pytest

from derive.reader.check import check_document
from derive.reader.source import read_text
from tests.marking import some_or_all

DECLARED = r"Let $A \in \mathbb{R}^{n \times n}$, $v \in \mathbb{R}^n$ and $x, y \in \mathbb{R}$."
# Each fact, with a step that needs it.
FACTS = {
    "$x > 0$": "|x| = x",
    "$A$ is symmetric": "A^T v = A v",
    "$y = 2x$": "x + y = 3x",
    "$v^T v = 1$": "x v^T v = x",
    "$v_i = 1$ for all $i$": r"\sum_{i=1}^n v_i x = n x",
    "$x$ and $y$ are independent random variables": "E[xy] = E[x] E[y]",
}
# Each wording that grants a fact, with a twin that does not.
WORDINGS = [
    ("Suppose that @.", "Suppose somebody insists that @."),
    ("We know that @.", "We gather that @."),
    ("By Lemma 3, @.", "In the vanilla variant, @."),
    ("Convexity ensures that @.", "Weight decay favours that @."),
    ("Assume @, as usual.", "Assume @, except early on."),
    ("Assume @ throughout.", "Assume @ near the optimum."),
    ("Recall that @.", "Is it so that @?"),
    ("Assume @. This is standard.", "Assume @. We now drop this assumption."),
    ("Assume the following:\n\n- @\n\n", "The solver tries these in turn:\n\n- @\n\n"),
    ("假设 @。", "有人猜想 @。"),
]
# The notes of these two files are model-written.
GRANTED, NOT_GRANTED = (
    (Path(__file__).parent / "wording" / name).read_text("utf-8").split("\n----\n")
    for name in ("granted.txt", "not_granted.txt")
)
PAIRS = list(product(FACTS, range(len(WORDINGS))))


def judgements(text, given=""):
    return [finding.judgement for finding in check_document(read_text(text), [read_text(given)])]


def last_verdict(text):
    return judgements(text)[-1].verdict


@pytest.mark.parametrize("pair", some_or_all(PAIRS, PAIRS[::7]), ids=str)
def test_only_the_wording_that_grants_the_fact_confirms_the_step(pair):
    fact, number = pair
    verdicts = [
        last_verdict(f"{DECLARED} {own.replace('@', fact)}\nThen $${FACTS[fact]}$$") for own in WORDINGS[number]
    ]
    assert [verdict.holds for verdict in verdicts] == [True, False]


@pytest.mark.parametrize("number", some_or_all(range(len(GRANTED)), range(0, len(GRANTED), 20)))
def test_a_granted_fact_confirms(number):
    assert last_verdict(GRANTED[number]).holds, GRANTED[number]


@pytest.mark.parametrize("number", some_or_all(range(len(NOT_GRANTED)), range(0, len(NOT_GRANTED), 20)))
def test_a_fact_that_is_only_mentioned_does_not_confirm(number):
    assert not last_verdict(NOT_GRANTED[number]).holds, NOT_GRANTED[number]


@pytest.mark.parametrize(
    ("general", "partial"),
    [
        (r"Let $v_i \ge 0$ for every $i$.", r"Let $v_i \ge 0$ for every even $i$."),
        (r"At each step $i$, $v_i \ge 0$.", r"Pick an $i$ for which $v_i \ge 0$."),
        (r"Let $v_i \ge 0$ for $i \le n$.", r"Let $v_i \ge 0$ for $i \le 3$."),
        (r"Suppose $\forall i: v_i \ge 0$.", r"Suppose $\exists i: v_i \ge 0$."),
        (r"Suppose $v_j \ge 0$.", r"Let $j$ be the index of the largest entry. Suppose $v_j \ge 0$."),
    ],
)
def test_only_a_fact_about_every_index_is_summed(general, partial):
    verdicts = [last_verdict(rf"{DECLARED} {words} Then $$\sum_{{i=1}}^n v_i \ge 0$$") for words in (general, partial)]
    assert [verdict.holds for verdict in verdicts] == [True, False]


def test_the_step_names_the_line_in_doubt_and_a_hint_settles_it():
    note = f"{DECLARED}\nThe first layer leaves $x > 0$.\n@\nThen $$|x| = x$$"
    last = judgements(note.replace("@", ""))[-1]
    assert (last.verdict.holds, "line 2" in last.reason) == (False, True)
    assert last_verdict(note.replace("@", "<!-- derive: $x > 0$ -->")).holds


def test_unread_words_leave_a_fact_standing_within_its_own_sentence():
    assert last_verdict(f"{DECLARED} Along a ray $x > 0$, the distance is $$|x| = x$$").holds
    assert not last_verdict(f"{DECLARED} Along a ray $x > 0$. The distance is $$|x| = x$$").holds


def test_a_doubt_in_a_given_file_spares_its_other_sentences():
    found = judgements("Then $$|x + y| = 3|x|$$ Then $$|y| = 2x$$", "Let $y = 2x$. The first layer leaves $x > 0$.")
    assert [own.verdict.holds for own in found] == [True, False]


def test_a_list_ends_where_the_next_clause_starts():
    note = "Let $X$, $Y$ and $Z$ be random variables. Assume $X$ is independent of $Z$@. Then $$E[XY] = E[X] E[Y]$$"
    assert last_verdict(note.replace("@", " and $Y$")).holds
    assert not last_verdict(note.replace("@", ", and $Y$ is independent of $Z$")).holds


@pytest.mark.parametrize(
    ("excused", "bare", "step"),
    [
        ("Relabelling if need be, we assume $x \\le y$. Then", "Then", r"$$\min(x, y) = x$$"),
        (
            r"Let $h: \mathbb{R} \to \mathbb{R}$ be odd. Then",
            r"Let $h: \mathbb{R} \to \mathbb{R}$. Then",
            "$$h(-x) = -h(x)$$",
        ),
        ("We averaged the two triangles, so", "So", "$A^T = A$."),
    ],
)
def test_a_step_that_unread_words_may_justify_is_no_error(excused, bare, step):
    assert [last_verdict(f"{DECLARED} {words} {step}").is_error for words in (excused, bare)] == [False, True]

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
# The notes of these files are model-written.
GRANTED, NOT_GRANTED, REMARKED_ON = (
    (Path(__file__).parent / "wording" / name).read_text("utf-8").split("\n----\n")
    for name in ("granted.txt", "not_granted.txt", "remarked_on.txt")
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


@pytest.mark.parametrize("number", some_or_all(range(len(REMARKED_ON)), range(0, len(REMARKED_ON), 20)))
def test_after_unread_words_a_true_step_gets_a_quiet_note_that_names_its_fact(number):
    finding = list(check_document(read_text(REMARKED_ON[number])))[-1]
    assert (finding.severity, finding.judgement.reason[:16]) == ("note", "It holds by line"), REMARKED_ON[number]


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


# Each fact, with a symbol that it narrows and a step that needs it.
NARROWED = [
    ("Assume $x > 0$.", "x", "|x| = x"),
    (r"Assume $x \ge y$.", "x", r"e^x \ge e^y"),
    ("Let $y = 2x$.", "y", "x + y = 3x"),
    ("Assume $v^T v = 1$.", "v", "x v^T v = x"),
    (r"Assume $v_i \ge 0$ for all $i$.", "v", r"\sum_{i=1}^n v_i \ge 0"),
    ("Assume $A$ is symmetric.", "A", "A^T v = A v"),
    (r"Let $X \sim N(0, 1)$.", "X", "E[X^2] = 1"),
    ("Let $X$ and $Y$ be independent random variables.", "Y", "E[XY] = E[X] E[Y]"),
    ("Let $f$ be convex.", "f", r"f((x + y)/2) \le (f(x) + f(y))/2"),
    ("Let $f(x) = x^2$.", "f", "f(2x) = 4 f(x)"),
    ("Assume $a$ and $b$ are independent.", "b", "p(a, b) = p(a) p(b)"),
]
FREEING = [
    "Now let @ be arbitrary.",
    "Take any @.",
    "Consider a generic @.",
    "Now @ can be anything.",
    "设 @ 是任意的。",
]
FREED = list(product(range(len(NARROWED)), range(len(FREEING))))


@pytest.mark.parametrize("pair", some_or_all(FREED, FREED[::6]), ids=str)
def test_a_symbol_that_is_introduced_again_loses_its_own_facts(pair):
    (fact, symbol, step), words = NARROWED[pair[0]], FREEING[pair[1]]
    notes = [f"{DECLARED} {fact} {words.replace('@', f'${name}$')} Then $${step}$$" for name in ("w", symbol)]
    assert [last_verdict(note).holds for note in notes] == [True, False]


def test_a_new_declaration_ends_a_fact_even_with_no_formula_between():
    note = "Let $A$ be symmetric. This is standard. Now let $@$ be a square matrix. Then $$A^T = A$$"
    assert [last_verdict(note.replace("@", name)).holds for name in "BA"] == [True, False]


def test_a_fact_about_all_values_outlasts_a_new_choice_of_one():
    note = rf"{DECLARED} Assume $v^T A v \ge 0$@. Take any $v$. Then $$|v^T A v| = v^T A v$$"
    assert [last_verdict(note.replace("@", words)).holds for words in (" for all $v$", "")] == [True, False]


@pytest.mark.parametrize("comma", ["", ","])
def test_a_fronted_quantifier_needs_no_comma(comma):
    note = rf"""Let $s = Uh + c$, $q = \mathrm{{softmax}}(s)$, and for one-hot $t${comma} the cost @
    $J = -\sum_k t_k \log q_k$. Then $$\frac{{\partial J}}{{\partial s}} = q - t$$"""
    assert [last_verdict(note.replace("@", verb)).holds for verb in ("is", "might be")] == [True, False]


@pytest.mark.parametrize(
    ("bound", "left", "right", "wrong"),
    [
        (r"xy \ge 0", "|x + y|", "|x| + |y|", "|x| - |y|"),
        (r"xy \ge 0", r"\sqrt{x^2 y^2}", "xy", "-xy"),
        (r"1 - xy \ge 0", r"\max(0, 1 - xy)", "1 - xy", "0"),
        (r"xy \ge 1", r"\mathrm{relu}(xy)", "xy", "-xy"),
        (r"f(x) \ge 0", "|f(x)|", "f(x)", "-f(x)"),
    ],
)
def test_a_supposed_inequality_picks_the_branch_of_an_equation(bound, left, right, wrong):
    true, false = (last_verdict(f"{DECLARED} Assume ${bound}$. Then $${left} = {side}$$") for side in (right, wrong))
    assert (true.holds, false.is_error) == (True, True)


@pytest.mark.parametrize("words", [r"Assume $f(x) \ge 0$ for all $x$.", "Let $f$ be a nonnegative function."])
def test_a_function_of_the_wrong_sign_is_no_counterexample(words):
    steps = ("|f(y)| = f(y)", "(f(y) + 1)^2 = f(y)^2 + 1")
    assert [last_verdict(f"{DECLARED} {words} Then $${step}$$").is_error for step in steps] == [False, True]

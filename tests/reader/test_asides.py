"""What is said beside a statement, or later in its sentence, bears on it."""

import pytest

from derive.reader.check import check_document
from derive.reader.source import read_text
from tests.reader.judging import holding, last

SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$. Then "


@pytest.mark.parametrize(
    "note",
    [
        r"$$|z|^2 = z^2 \quad (z \in \mathbb{@})$$",
        r"$$|z|^2 = z^2 \quad [\text{for } z \in \mathbb{@}]$$",
        r"$$(z \in \mathbb{@}) \quad |z|^2 = z^2$$",
        r"$$|z|^2 = z^2$$ ($z \in \mathbb{@}$).",
        r"$$|z|^2 = z^2$$ $(z \in \mathbb{@})$.",
        r"$$|z|^2 = z^2$$ holds for all $z \in \mathbb{@}$.",
        r"$$|z|^2 = z^2$$ holds on $\mathbb{@}$.",
        r"$$|\underbrace{z}_{\in \mathbb{@}}|^2 = z^2$$",
    ],
)
def test_a_set_counts_wherever_it_stands(note):
    assert holding(f"Then {note}", "R", "C") == [True, False]


@pytest.mark.parametrize(
    ("note", "right", "wrong"),
    [
        (r"Then $$|x| = x \quad (x @ 0)$$", r"\geq", "<"),
        (r"Then $$|a + b| = |a| + |b| \quad (ab @ 0)$$", r"\geq", r"\leq"),
        (r"Then $$\sum_{t=0}^\infty x^t = \frac{1}{1 - x} \quad (|x| @ 1)$$", "<", ">"),
        (r"Then $$\log(x^2) = 2 \log x \quad (x @ 0)$$", ">", "<"),
        (r"Then $$\sum_{i=1}^n 2^i \geq 2 \quad (n = @, \dots)$$", "1, 2", "0, 1"),
        (r"Then $$\sum_{i=1}^n 2^i \geq 2$$ holds for all $n \in \mathbb{Z}_{@ 0}$.", ">", r"\geq"),
        (r"Then $$\frac{d}{dx}(ux) = u \quad (u = @^2)$$", "y", "x"),
        (r"Then $$\frac{d}{dx}(ux) = u \quad (u \text{ depends on } @)$$", "y", "x"),
        (r"Then $$\frac{d}{dx}(ux) = u.$$ Recall that $u$ depends on $@$.", "y", "x"),
        (r"Then $$ab = ba \quad \text{for @ } a, b$$", "scalars", "matrices"),
        (r"Then $$ab = ba$$ holds whenever $a$ and $b$ are @.", "scalars", "matrices"),
        (r"Then $$\underbrace{p}_{@} \underbrace{q}_{@} = qp$$", r"1 \times 1", r"4 \times 4"),
        (r"Then $$E[cX] = cE[X]$$ holds even for @ $c$.", "large", "random"),
    ],
)
def test_an_aside_narrows_or_widens_its_letter(note, right, wrong):
    assert holding(note, right, wrong) == [True, False]


@pytest.mark.parametrize(
    ("note", "supposing", "other"),
    [
        (r"Then $$|x| = x \quad (@ x > 0)$$", r"\text{if }", r"\text{unless }"),
        (r"Then $$|x| = x \quad (@ x > 0)$$", "", r"\Rightarrow"),
        (r"Then $$|x| = x$$ @ $x \in \mathbb{R}_+$.", "for", "implies"),
        (r"Then $$|x| = x$$ @ $x \in \mathbb{R}_+$.", "with", "with equality if"),
        (SQUARE + r"$$A + A^T = 2A \quad (\text{@ } A \text{ is symmetric})$$", "since", "so"),
    ],
)
def test_only_a_condition_confirms(note, supposing, other):
    assert holding(note, supposing, other) == [True, False]


def test_a_cited_lemma_is_no_condition():
    assert holding(r"Let $x > 0$. Then $$\log x @ x - 1 \quad (\log x @ x - 1)$$", r"\leq", r"\geq") == [True, False]


@pytest.mark.parametrize(("closing", "is_error"), [(r"\text{(as } x \text{)}", False), (r"\text{as } x)", True)])
def test_a_bracket_may_open_and_close_in_words(closing, is_error):
    assert last(rf"$$x + x = 2x \quad {closing} = x + x$$").verdict.is_error is is_error


def test_what_holds_on_a_range_does_not_serve_a_letter_that_is_taken_over():
    note = r"Let $f(x) \le g(x)$ for $x \ge 0$. Then for all $x @$, $$f(x) - g(x) \le 0$$"
    assert holding(note, r"\ge 0", r"\in \mathbb{R}") == [True, False]


@pytest.mark.parametrize(
    "tail", [" ($u = @^2$).", " even after setting $u = @^2$.", ". Recall that $u = @^2$, with $x > 0$."]
)
def test_a_formula_that_trails_a_step_ties_its_letter(tail):
    notes = (r"Then $$\frac{d}{dx}(ux) = u$$" + tail.replace("@", own) for own in "yx")
    firsts = (min(check_document(read_text(note, "note.md")), key=lambda found: found.span) for note in notes)
    assert [found.judgement.verdict.holds for found in firsts] == [True, False]


def verdicts(note):
    found = sorted(check_document(read_text(note, "note.md")), key=lambda own: own.span)
    return [own.judgement.verdict.holds for own in found if own.judgement.verdict != "given"]


@pytest.mark.parametrize("joint", [", ", r" \qquad ", r", \quad "])
def test_a_range_after_a_statement_is_its_condition(joint):
    note = r"Let $x \in \mathbb{R}$. Then $$\sqrt{x^2} = x" + joint + "x @ 0$$"
    assert [verdicts(note.replace("@", sign)) for sign in (r"\geq", r"\leq")] == [[True], [False]]


@pytest.mark.parametrize("second", [r", & x &< 0", r"&& \text{for all } x \in \mathbb{R}", ""])
def test_a_condition_stays_with_its_row(second):
    note = r"Let $x \in \mathbb{R}$. Then $$\begin{aligned} |x| &= x, & x &> 0 \\ |2x| &= 2x @ \end{aligned}$$"
    assert [verdicts(note.replace("@", own)) for own in (", & x &> 0", second)] == [[True, True], [True, False]]


@pytest.mark.parametrize(
    "note",
    [
        r"Let $x @$. Then $$|x| = x \quad [x \ge 0]$$",
        r"Let $x @$. Then $$|x| = x \quad (\text{since } x \ge 0)$$",
        r"Let $x @$. Then $$1 + \underbrace{x}_{\ge 0} \ge 1$$",
    ],
)
def test_a_reason_in_the_margin_does_not_narrow_a_declared_letter(note):
    assert holding(note, "> 0", r"\in \mathbb{R}") == [True, False]


def test_a_system_that_is_supposed_holds_as_a_whole():
    note = r"Let $x \in \mathbb{R}$. Suppose $$x^2 = 4, \quad x @ 0.$$ Then $$x^3 \geq 1$$"
    assert holding(note, ">", "<") == [True, False]


def test_a_private_character_in_a_formulas_words_is_no_symbol():
    assert holding("$$x + x = @x \\quad \\text{as \ue000 is positive } x$$", "2", "3") == [True, False]

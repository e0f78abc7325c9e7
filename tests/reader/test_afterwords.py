"""What a letter stands for may be told before the letter, after the step, or in no sentence at all."""

import pytest

from derive.reader.check import check_document
from derive.reader.source import read_text
from tests.reader.judging import holding, last

STEP = r"$$\frac{d}{dx}(ux) = u$$"


def holds(note):
    """Of the last display, whatever follows it."""
    start = note.rindex("$$", 0, note.rindex("$$"))
    findings = check_document(read_text(note, "note.md"))
    return [own for own in findings if start <= own.span.start <= note.rindex("$$")][-1].judgement.verdict.holds


@pytest.mark.parametrize(
    "sequel",
    [
        "As before, $u = @^2$.",
        "Keep in mind that $u = @^2$.",
        "\n\nIn this formula $u = @^2$.",
        "Observe that $u$ depends on $@$.",
        "This is the product rule. Recall $u = @^2$.",
    ],
)
def test_the_next_sentences_may_tie_a_letter(sequel):
    assert [holds(f"Then {STEP} {sequel}".replace("@", own)) for own in "tx"] == [True, False]


def test_a_sentence_that_brings_in_something_new_leaves_the_step_alone():
    assert [holds(f"Then {STEP} {own} $u = x^2$.") for own in ("Now let", "Recall that")] == [True, False]


@pytest.mark.parametrize(
    "opening",
    [
        "Shorten $e^{2@}$ to $u$.",
        "We name $e^{2@}$ simply $u$.",
        "The factor $e^{2@}$, henceforth $u$, is positive.",
        "Consider $e^{2@}$. Call it $u$.",
        "We have $y = e^{2@} + 1$. Call the first term $u$.",
        "Take $y$ and `u = 2*@ + 1`.",
        r"\begin{tabular}{ll} $u$ & $@^2$ \\ $v$ & $3$ \end{tabular}",
        "| symbol | meaning |\n|---|---|\n| $u$ | thickness, equal to $1 + @$ |\n\n",
    ],
)
def test_a_letter_may_be_tied_by_no_equation(opening):
    assert holding(f"{opening} Then {STEP}", "t", "x") == [True, False]


@pytest.mark.parametrize(
    "other",
    ["where the inequality is strict if", "with strict inequality once", "where the gap grows for"],
)
def test_a_trailing_condition_on_something_else_is_none_on_the_step(other):
    note = r"Let $t \in \mathbb{R}$. Then $$t^2 \ge t,$$ @ $t > 1$."
    assert [holds(note.replace("@", own)) for own in ("where", other)] == [True, False]


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (r"Let $X \sim N(0, 1)$. $$E[cX] = c E[X].$$ The factor $c$ is the sign of $@$.", "b", "X"),
        (r"Let $X$ be random and $p(@) \propto e^{-@^2}$. $$E[\theta X] = \theta E[X]$$", "z", r"\theta"),
        (r"Let $X \sim N(0, 1)$. $$\mathrm{Var}(aX) = a^2 \mathrm{Var}(X) \tag{$a$ @}$$", "constant", "random"),
        (r"For $y$, $$x/x = 1 \quad (x = @)$$", "2", "0"),
        (r"Take $(x_i)_{i=@}^d$. Then $$\sum_i x_i = \sum_{i=1}^d x_i$$", "1", "0"),
        (r"Take $x_@, \dots, x_d$. Then $$\sum_i x_i = \sum_{i=1}^d x_i$$", "1", "0"),
        (r"Let $n \ge @$. Then $$\operatorname{tr} I_n \ge 1$$", "1", "0"),
        (r"For $y$, $$\frac{d^2}{dw^2} E[@] = 0$$", "X - w", r"\sqrt{(X - w)^2}"),
        (r"For $y$, $$\frac{d}{dw} E[\frac{X - w}{@}] = 0$$", "w - X", "|X - w|"),
    ],
)
def test_what_is_random_and_what_reaches_zero(note, true, false):
    assert [holds(note.replace("@", own)) for own in (true, false)] == [True, False]


def test_a_differential_may_stand_in_a_numerator():
    note = r"For $a > 0$, $$\int_0^a \frac{@x\,dx}{1 + x^2} = \log(1 + a^2)$$"
    assert [last(note.replace("@", own)).verdict.value for own in ("2", "")] == ["proved", "refuted"]

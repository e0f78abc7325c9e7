"""A note may give a standard sign a meaning of its own. The usual one then confirms nothing."""

import pytest

from tests.reader.judging import holding, last


@pytest.mark.parametrize(
    ("head", "usual", "own", "step"),
    [
        (r"\tanh(x)", r"\sinh(x) / \cosh(x)", r"\max(-1, \min(1, x))", r"\frac{d}{dx} \tanh(x) = 1 - \tanh^2(x)"),
        ("|z|", r"\max(z, -z)", r"\max(z, 0)", "|-z| = |z|"),
        ("Var(X)", "E[X^2] - E[X]^2", "E[|X - E[X]|]", "Var(3X) = 9 Var(X)"),
        (
            r"\operatorname{tr}(A)",
            r"\sum_{i=1}^n A_{ii}",
            r"\frac1n \sum_{i=1}^n A_{ii}",
            r"\operatorname{tr}(I_n) = n",
        ),
        (
            r"\mathrm{softmax}(z)_i",
            r"e^{z_i} / \sum_j e^{z_j}",
            r"e^{z_i/2} / \sum_j e^{z_j/2}",
            r"\log \mathrm{softmax}(z)_i = z_i - \log \sum_j e^{z_j}",
        ),
    ],
)
def test_a_formula_for_a_sign_changes_nothing_only_if_it_is_the_usual_one(head, usual, own, step):
    assert holding(f"Define ${head} = @$. Then $${step}$$", usual, own) == [True, False]


@pytest.mark.parametrize(
    ("other", "redefining", "step"),
    [
        ("c = 10", "e = 10", r"\ln e = 1"),
        (r"a \star b := ab + a + b", r"a \cdot b := ab + a + b", r"a \cdot 0 = 0"),
        (r"g(x) = \max(x, 0)", r"[x] = \max(x, 0)", "[1 - m] + m = 1"),
        ("g(t) := f(t + 1) - f(t)", "f'(t) := f(t + 1) - f(t)", "f'(t) = 2t"),
    ],
)
def test_constants_brackets_and_marks_can_be_defined_too(other, redefining, step):
    assert holding(f"Let $@$. Let $f(t) = t^2$. Then $${step}$$", other, redefining) == [True, False]


@pytest.mark.parametrize(
    ("mentions", "explains", "step"),
    [
        (r"Here $\log p$ is the score.", r"Here $\log p$ means the score.", r"\log(e^a) = a"),
        ("The logarithm is monotonic.", r"Every $\log$ silently shifts its input.", r"\log(e^a) = a"),
        (r"$A^T$ denotes the transpose.", r"$A^T$ denotes the inverse.", "(A B)^T = B^T A^T"),
        ("The sum of these is a popular pooling.", "The summation sign hides a weight.", r"\sum_{i=1}^n c = n c"),
        ("Let $I$ be the identity of suitable size.", "Let $I$ be the input image.", "W I = W"),
        ("The test has two degrees of freedom.", "Angles are in degrees.", r"\frac{d}{dt} \sin t = \cos t"),
        ("除法比较慢。", "本文的除法一律向下取整。", r"2 \frac{n}{2} = n"),
    ],
)
def test_words_about_a_sign_contest_it_and_words_about_a_value_do_not(mentions, explains, step):
    assert holding(f"@\n\n$$2a = a + a$$\n\n$${step}$$", mentions, explains) == [True, False]


def test_an_angle_with_its_unit_needs_no_convention():
    assert holding(r"Angles are in degrees. $$\sin @ = 1/2$$", r"30^\circ", r"(\pi/6)") == [True, False]


def test_a_step_without_the_sign_stands_and_one_with_it_names_it():
    note = r"Our $\exp$ is the fast kind. Then $$@$$"
    assert last(note.replace("@", "2a = a + a")).verdict.holds
    assert "the usual exp" in last(note.replace("@", r"\exp(2a) = \exp(a)^2")).reason

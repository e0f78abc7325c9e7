"""A letter is taken for a fixed real number only where no notation or formula makes it something else."""

import pytest

from tests.reader.judging import holding

COMMUTING, ORDERED = "(ab)^2 = a^2 b^2", r"a^2 + b^2 \geq 2ab"
MATRICES, VECTORS = r"Let $X, Y \in \mathbb{R}^{n \times n}$. ", r"Let $x, y \in \mathbb{R}^n$. "


@pytest.mark.parametrize(
    ("opening", "real", "other", "step"),
    [
        (r"Let $a, b \in @$.", r"\mathbb{Q}", "SO(3)", COMMUTING),
        (r"Let $a, b \in \{m \in @ : m \neq 0\}$.", r"\mathbb{R}", r"\mathbb{R}^{3 \times 3}", COMMUTING),
        (r"Let $a, b \in \{1, @\}$.", "2, 5", "i, -i", ORDERED),
        (r"Let $(a, b) \in \mathbb{@}^2$.", "R", "C", ORDERED),
        (r"Let $\{a, b\} \subset \mathbb{@}$.", "R", "H", COMMUTING),
        (r"Both $a, b$ lie in $\mathbb{R}@$.", "", r"^{2 \times 2}", COMMUTING),
        (r"Let $@ : \mathbb{R}^3 \to \mathbb{R}^3$.", "f, g", "a, b", COMMUTING),
        (r"Let $@ \neq 0$.", "a - b", "[a, b]", COMMUTING),
        (r"Let $\operatorname{Im} @ > 0$.", "z", "a", ORDERED),
        (r"Let $F: \mathbb{R} \to \mathbb{@}$.", "R", "C", "|F(t)|^2 = F(t)^2"),
        (r"Let $a, b \in @$.", r"\mathbb{Q}", r"\mathrm{End}(V)", "(1 + a)(1 + b) = (1 + b)(1 + a)"),
        (r"Let $a \sim \mathcal{@}(0, 1)$.", "N", "CN", "E[a^2] = E[|a|^2]"),
        (r"Let $a = 1 + 2\sqrt{@}$.", "3", "-1", "|a^2 + 1| = |a|^2 + 1"),
        (r"Let $a = e^{@ t}$.", "k", "i", r"\sqrt{a^4} = a^2"),
    ],
)
def test_notation_that_is_not_modelled_may_make_a_letter_no_real_number(opening, real, other, step):
    assert holding(f"{opening} Then $${step}$$", real, other) == [True, False]


@pytest.mark.parametrize(
    ("note", "number", "other"),
    [
        (MATRICES + r"Let $a = @(XY)$ and $b = X + Y$. Then $$ab = ba$$", r"\det", ""),
        (MATRICES + r"Let $f(t) = @(X + tY)$. Then $$f(s) f(t) = f(t) f(s)$$", r"\det", ""),
        (VECTORS + r"Let $a = @x$ and $b = @y$. Then $$|a \cdot b| = |a| |b|$$", "x^T ", "2"),
        (r"Let $a = @$ and $b = @ + c$. Then $$(a \cdot b)^2 = (a \cdot a)(b \cdot b)$$", "2", "(1, 2)"),
        (
            r"Let $f: \mathbb{R}@ \to \mathbb{R}$. Then "
            r"$$\nabla^2 f(x) \nabla^2 f(y) = \nabla^2 f(y) \nabla^2 f(x)$$",
            "",
            "^n",
        ),
    ],
)
def test_a_name_has_the_shape_of_its_formula(note, number, other):
    assert holding(note, number, other) == [True, False]


@pytest.mark.parametrize(
    "opening",
    [
        r"Let $r \propto @$.",
        r"Let $r \in \arg\min_s (s - @)^2$.",
        r"Let $r = \Pr(X \le @)$.",
        r"Consider $\{(r, @) : r = @^3\}$.",
        "Abbreviate $e^{2@}$ by $r$.",
        "Let $0 < r < 1$ be the accuracy of $@$.",
        "Let $(r, s)$ be the residuals of $@$.",
    ],
)
def test_a_letter_moves_with_what_it_is_tied_to(opening):
    assert holding(opening + r" Then $$\frac{d}{dw}(rw) = r$$", "v", "w") == [True, False]


def test_a_function_without_its_argument_is_no_constant():
    assert holding(r"Let $@: \mathbb{R} \to \mathbb{R}$. Then $$\frac{d}{dt}(gt) = g$$", "f", "g") == [True, False]


@pytest.mark.parametrize("family", [r"r_1, \dots, r_n", r"\{r_i\}", r"r = (r_1, \dots, r_n)", r"(r_i)_{i=1}^n"])
def test_a_listed_family_moves_with_what_it_is_worked_out_from(family):
    note = rf"Let ${family}$ be the residuals of $@$. Then $$\frac{{\partial}}{{\partial w}} (r_i w) = r_i$$"
    assert holding(note, "v", "w") == [True, False]


@pytest.mark.parametrize(
    ("note", "fixed", "running"),
    [
        (r"Let $m = \max_j A_{@j}$. Then $$\sum_{i=1}^n (A_{i1} - m) = \sum_{i=1}^n A_{i1} - nm$$", "1", "i"),
        (r"Let $s = 1$ if $@$ is even and $s = -1$ otherwise. Then $$\sum_{i=1}^6 s\,i = 21 s$$", "k", "i"),
        (r"Let $B \sim \mathrm{Poisson}(1)$ and $N = 1 + @$. Then $$E\left[\sum_{i=1}^N 2\right] = 2N$$", "k", "B"),
    ],
)
def test_a_value_that_is_kept_as_a_letter_still_moves(note, fixed, running):
    assert holding(note, fixed, running) == [True, False]


@pytest.mark.parametrize(
    "step",
    [r"\frac{d}{dw} E[\mathbb{1}(X \le @)] = 0", r"\frac{d^2}{dw^2} E[|X - @| + w] = 0"],
)
def test_a_mean_smooths_the_jump_that_a_derivative_would_miss(step):
    assert holding(f"Then $${step}$$", "c", "w") == [True, False]

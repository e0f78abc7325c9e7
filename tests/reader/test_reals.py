"""A link that needs a finite real number is not confirmed where the note may have made its letter something else."""

import pytest

from tests.reader.judging import holding, last

COMMUTING, ORDERED, MODULUS = "(ab)^2 = a^2 b^2", r"1 + a^2 \geq 1", "|a|^2 = a^2"
STRICT, CANCELLED = "a + 1 > a", "a + b - a = b"


@pytest.mark.parametrize(
    ("opening", "real", "other", "step"),
    [
        ("Let $a$ be @.", "the residual", "a non-real number", ORDERED),
        ("Let $a$ be @.", "a real number", "a square root of $-1$", ORDERED),
        ("Let $a$ be a point @.", "of the line", "on the unit circle", MODULUS),
        ("Let $a$ be the error @.", "of the model", "phasor", MODULUS),
        ("Let $a$ and $b$ be @.", "two scores", "rotations", COMMUTING),
        ("Let $a$ and $b$ be two scores.@", "", " Now let $a$ and $b$ be rotations.", COMMUTING),
        ("Let $a$ and $b$ be points of @.", "the plane", "a Lie group", COMMUTING),
        ("Let $a$ be a stopping time@.", "", ", possibly infinite", STRICT),
        ("Let $a$ be @ real number.", "a", "an extended", STRICT),
        (r"Let $a = \lim_{x \to 0^+} @$.", "x", "1/x", STRICT),
        ("Let $a$ be $d@/dx$.", "y", "", "ax = xa"),
        (r"Let $a = \frac{d@}{dx} - x$.", "y", "", "ax = xa"),
        ("Take the @ $a$ and $b$.", "rewards", "permutations", COMMUTING),
        ("设 $a$ 和 $b$ 为@。", "两个得分", "两个置换", COMMUTING),
        (r"@ $a, b \in R$.", "Let", "In a ring $R$, let", COMMUTING),
        (r"Let $a = \sqrt{@}$.", "4", "-4", MODULUS),
        (r"Let $c > 0$ and $a = \sqrt{@}$.", "c", "-c", MODULUS),
        ("Let $a = (@)^{1/2}$.", "3", "1 - 3", MODULUS),
        ("Let $a = 1 + 2@$.", "k", "j", MODULUS),
        (r"Let $a, b \sim @$.", "P", r"\mathrm{Haar}", COMMUTING),
        (r"Let $a, b \sim @$.", "N(0, 3)", "W(I, 3)", COMMUTING),
        (r"Let $a \sim \mathcal{N}@(0, 1)$.", "", r"_{\mathbb{C}}", "E[a^2] = E[|a|^2]"),
        ("Take $y$ and `a: @`.", "float", "complex", MODULUS),
        ("Take $y$ and `a = @`.", "2.5e-3", "1 + 2j", MODULUS),
        ("For $y$,", "R", "C", MODULUS + r" \tag{$a \in \mathbb{@}$}"),
        (r"Let $a \in [0, \infty@$.", ")", "]", STRICT),
        (r"Let $0 \le a @ \infty$.", "<", r"\le", STRICT),
        (r"Let $a \in \mathbb{R} \cup \{@\}$.", "0", r"\infty", CANCELLED),
        (r"Let $a \in @{\mathbb{R}}$.", "", r"\overline", CANCELLED),
        (r"Let $a = \sum_{k=1}^\infty @$.", "2^{-k}", "1/k", STRICT),
        (r"Let $a = \int_0^1 \frac{dx}{@}$.", "1 + x", "x", CANCELLED),
        (r"Let $a = 1 + 2 + 4 + @$.", "8", r"\cdots", STRICT),
        (r"Let $a = \frac{d@}{dx}$.", "y", "", "ax = xa"),
        (r"Let $a = \frac{\partial @}{\partial x} + x$.", "y", "", "ax = xa"),
        (r"Let $a = @$.", "3", r"|\emptyset|", r"\sum_{i=1}^a 1 \geq 1"),
    ],
)
def test_a_letter_is_a_finite_real_number_only_where_nothing_unread_says_otherwise(opening, real, other, step):
    assert holding(f"{opening} Then $${step}$$", real, other) == [True, False]


def test_a_link_that_holds_in_any_ring_needs_no_number():
    note = "Let $a$ and $b$ be rotations. Then $$(a + b)^2 = a^2 + @ + b^2$$"
    assert holding(note, "ab + ba", "2ab") == [True, False]


def test_the_reason_names_the_letters():
    reason = last("Let $a$, $b$ and $c$ be rotations. Then $$abc = cba$$").reason
    assert reason.startswith("It holds if a, b and c are real numbers")


def test_a_matrix_is_not_tried_as_the_limit_of_an_integral():
    assert last(r"For a force $F$, $$\int_0^L F \, dx = FL$$").verdict.holds

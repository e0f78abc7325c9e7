"""A letter has the range that its set gives it, and a count may be 0 or less where the note allows that."""

import pytest

from tests.reader.judging import holding, last


@pytest.mark.parametrize(
    ("step", "right", "wrong"),
    [
        ("|x| = x", r"\mathbb{R}_{\ge 0}", r"\mathbb{R}_{\le 0}"),
        ("|x| = -x", r"\mathbb{R}_{< 0}", r"\mathbb{R}_{> 0}"),
        ("|x| = -x", r"\mathbb{R}_-", r"\mathbb{R}_+"),
        ("|x| = x", r"\mathbb{R}_{++}", r"\mathbb{R}_{\neq 0}"),
        ("|x| = x", r"\mathbb{R}_0^+", "R_k"),
        (r"x^2 \geq x", r"\mathbb{R}_{\geq 1}", r"\mathbb{R}_{\geq -1}"),
        (r"x \geq 1", r"\mathbb{Z}_{> 0}", r"\mathbb{Z}_{\geq 0}"),
        (r"x \geq 1", r"\mathbb{N}^+", r"\mathbb{N}"),
        (r"x \geq 1", r"\{1, 2, \dots\}", r"\{1, 1/2, \dots\}"),
        (r"x \geq 0", r"\{0, 1, \dots\}", r"\{0, -1, \dots\}"),
        ("x x^T = x^T x", r"\mathbb{R}", r"\mathbb{S}^n"),
    ],
)
def test_the_mark_on_a_set_is_read(step, right, wrong):
    assert holding(rf"Let $x \in @$. Then $${step}$$", right, wrong) == [True, False]


@pytest.mark.parametrize(
    "allowing_none",
    [
        r"Let $0 \le n \le N$.",
        "Let $n > -1$ be an integer.",
        r"Let $n \in \mathbb{Z}_{\ge 0}$.",
        r"Let $n \in \mathbb{N} \cup \{0\}$.",
        "Let $n$ be a count that may be zero.",
        "Let $n$ be the number of failures, possibly zero.",
        "Let $n$ be a natural number (including zero).",
        r"Let $n = 0, 1, \dots, N$.",
        r"Let $n \sim \mathrm{Poisson}(\lambda)$.",
    ],
)
def test_a_sum_may_be_empty_where_the_note_allows_it(allowing_none):
    assert holding(rf"{allowing_none} Then $$\sum_{{i=1}}^n e^{{x_i}} @ 0$$", r"\geq", ">") == [True, False]


@pytest.mark.parametrize(
    "opening", ["", r"Let $1 \le n \le N$.", "Let $n$ be the number of samples.", r"Let $n = 2, 3, \dots$."]
)
def test_a_sum_has_a_term_otherwise(opening):
    assert holding(rf"{opening} Then $$\sum_{{i=1}}^n e^{{x_i}} @ 0$$", ">", "<") == [True, False]


@pytest.mark.parametrize(
    "note",
    [
        r"Let $m \in @$. Then $$\sum_{k=m}^{m+1} k \geq 0$$",
        r"Let $m \in @$ and $A$ be positive definite. Then $$\det((2A)^m) \geq \det(A^m)$$",
    ],
)
def test_a_lower_limit_or_an_exponent_may_be_negative(note):
    assert holding(note, r"\mathbb{N}", r"\mathbb{Z}") == [True, False]


def test_who_writes_a_sum_says_that_its_range_is_not_reversed():
    assert holding(r"Let $n$ be an integer. Then $$\sum_{k=1}^n k = n(n @ 1)/2$$", "+", "-") == [True, False]


@pytest.mark.parametrize("space", [r"\mathbb{R} \setminus (-1, 1)", r"\{1, 3, \dots, 9\}", r"\mathbb{R}_{> a}"])
def test_a_set_that_is_not_modelled_may_rule_a_counterexample_out(space):
    verdicts = [
        last(rf"Let $x \in {own}$ and $y > 0$. Then $$x^4 y \geq x^2 y$$").verdict for own in (space, r"\mathbb{R}")
    ]
    assert [own.is_error for own in verdicts] == [False, True]


def test_an_index_from_zero_may_lie_outside_a_sum():
    note = r"Then $$\frac{\partial}{\partial w_k} \sum_{j=1}^d w_j^2 = 2 w_k, \quad k = @, \dots, d$$"
    assert holding(note, "1", "0") == [True, False]


def test_a_bound_is_on_each_letter_of_a_list():
    assert holding(r"Let $@ b \geq 2$. Then $$ab \geq a + b$$", "a,", "c,") == [True, False]

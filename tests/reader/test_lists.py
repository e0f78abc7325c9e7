"""Words beside a list are about some of its items, and often only about the nearest."""

import pytest

from tests.reader.judging import holding, last

SIGN, TURNED = "|x| + c = x + c", "A^T + B = A + B"
SQUARE = r"\in \mathbb{R}^{n \times n}"


@pytest.mark.parametrize(
    ("shared", "apart", "step"),
    [
        ("Let $x$ and $c$ be positive.", r"Let $x \in \mathbb{R}$ and $c$ be a positive constant.", SIGN),
        ("Let $x, c$ be positive constants.", r"Let $x \in \mathbb{R}, c$ be a positive constant.", SIGN),
        ("Let $x, a, c$ be positive.", r"Let $x \in \mathbb{R}$ and $a, c$ be positive constants.", SIGN),
        ("Take positive constants $c$ and $x$.", r"Take positive constants $a, c$ and $x \in \mathbb{R}$.", SIGN),
        (f"Let $A {SQUARE}$ and $B {SQUARE}$ be symmetric.", f"Let $A {SQUARE}$ and $B$ be symmetric.", TURNED),
        (
            f"Let $A {SQUARE}$ and $B {SQUARE}$ be covariance matrices.",
            f"Let $A {SQUARE}$ and $B {SQUARE}$ be the covariance matrix.",
            TURNED,
        ),
        (
            "Let $B$ and $A$ be symmetric and orthogonal.",
            "Let $B$ and $A$ be symmetric and orthogonal, respectively.",
            TURNED,
        ),
        (f"Let $A {SQUARE}$ and $B, C$ all be symmetric.", f"Let $A {SQUARE}$ and $B, C$ be symmetric.", TURNED),
        ("Let $x$ and $c$ both be positive.", r"Let $x \in \mathbb{R}$ and $c$ be small and positive.", SIGN),
        ("Let $B, A$ be symmetric matrices.", "Let $B, A$ be a symmetric and an orthogonal matrix.", TURNED),
        ("设 $B$ 和 $A$ 均为对称矩阵。", "设 $B$ 和 $A$ 分别为对称矩阵和正交矩阵。", TURNED),
    ],
)
def test_a_quality_is_not_handed_to_another_item(shared, apart, step):
    assert holding(f"@ Then $${step}$$", shared, apart) == [True, False]


def test_the_last_item_of_a_list_is_supposed_too():
    note = r"Let $W \in \mathbb{R}^{n \times n}$, $x \in \mathbb{R}^n$ and $W^T W = I$. Then $$\|Wx\|^2 = @ \|x\|^2$$"
    assert holding(note, "", "2") == [True, False]


def test_the_last_item_of_one_formula_is_described():
    note = r"Let $x \in \mathbb{R}, z$ be a @ number. Then $$|z|^2 + x = z^2 + x$$"
    assert holding(note, "real", "complex") == [True, False]


@pytest.mark.parametrize(
    ("step", "true", "false"),
    [
        (r"E[cX] = @ E[X]", "c", "c^2"),
        (r"\Pr(e^{cX} \ge e^{ct}) \le e^{@} \mathbf{E}\, e^{cX}", "-ct", "-2ct"),
    ],
)
def test_a_constant_before_a_random_variable_stays_one(step, true, false):
    note = f"Let $t > 0$, $c > 0$ and $X$ be a random variable. Then $${step}$$"
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize("sequel", ["$X$ be random", "$X, Y$ be random variables"])
def test_one_that_may_be_random_too_grounds_no_error(sequel):
    note = "Let $c@$ and " + sequel + ". Then $$E[cX] = c E[X]$$"
    assert [last(note.replace("@", own)).verdict.is_error for own in ("", " > 0")] == [True, False]

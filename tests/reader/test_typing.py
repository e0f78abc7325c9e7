"""Notation as converters and authors type it, each with a false twin."""

import pytest

from tests.reader.judging import holding, last

VECTORS = r"Let $x, y \in \mathbb{R}^n$ and $A \in \mathbb{R}^{n \times n}$."


@pytest.mark.parametrize(
    ("step", "true", "false"),
    [
        (r"{\partial \over \partial w} \tanh(wt) = t(1 @ \tanh^2(wt))", "-", "+"),
        (r"\Pr\left( {a\left| b \right.} \right) \Pr(@) = \Pr\left( {a, b} \right)", "b", "a"),
        (r"I\left( {U;V} \right) = H(U) + H(V) @ H\left( {U,V} \right)", "-", "+"),
        (r"\mathbb{H}[U \mid V, W] @ \mathbb{H}[U \mid V]", r"\leq", r"\geq"),
        (r"\intop_0^1 t^2 dt = 1/@", "3", "2"),
        (r"x_1 + \cdot\cdot\cdot + x_n = \sum_{i=@}^n x_i", "1", "2"),
        (r"\mathbb{1}_{\{t > 0\}} + \mathbf{1}_{[t @ 0]} = 1", r"\leq", r"\geq"),
        (r"1\{s > 0 \wedge t > 0\} = 1\{s > 0\} @ 1\{t > 0\}", r"\cdot", "+"),
        (r"\mathbb{I}(s > 0) @ \mathbb{I}(t > 0) = \mathbb{I}(s > 0 \land t > 0)", r"\cdot", "+"),
        (r"|x^T y| @ \max_{1 \le i \le n} |x_i| \sum_{j=1}^n |y_j|", r"\leq", r"\geq"),
        (r"\sum_{j=1}^n x_j @ n \max_{i \in [n]} x_i", r"\leq", r"\geq"),
        (r"x^{\prime} A y = \mathrm{tr}(A @^{\prime})", "y x", "x y"),
        (r"\partial_k \sum_{i=1}^n x_i^2 = @x_k", "2", ""),
        (r"\mathbb{P}(B_1 \cup \cdots \cup B_k) @ \mathbb{P}(B_1) + \cdots + \mathbb{P}(B_k)", r"\leq", r"\geq"),
        (r"p(z_1, \dots, z_T) = p(z_1) p(z_2 | z_1) \cdots p(z_T | z_@, \dots, z_{T-1})", "1", "2"),
        (r"p(z_1, \dots, z_T) = p(z_T | z_{T-1}, \dots, z_1) \cdots p(z_2 | z_1) @", "p(z_1)", ""),
        (r"p(z_1, \dots, z_T | c) = p(z_1 @) p(z_2 | z_1, c) \cdots p(z_T | z_1, \dots, z_{T-1}, c)", "| c", ""),
        (r"B_1 @ \cdots @ B_k = \prod_{i=1}^k B_i", r"\cdot", r"\otimes"),
    ],
)
def test_it_is_read(step, true, false):
    assert holding(f"{VECTORS} Then $${step}$$", true, false) == [True, False]


def test_a_short_partial_derivative_is_never_refuted_as_one_by_its_index():
    note = VECTORS + r" Then $$\partial_k \sum_{i=1}^n y_i^2 = 2 y_k$$"
    assert "does not say by what" in last(note).reason


@pytest.mark.parametrize(
    ("opening", "step", "true", "false"),
    [
        (r"Let $a_1, \dots, a_n > 0$.", r"\sqrt{a_@^2} = a_@", "1", "0"),
        (r"Let $a_@, \dots, a_n > 0$.", r"\sum_{i=1}^n |a_i| = \sum_{i=1}^n a_i", "1", "2"),
        (r"Let $a_@, \dots, a_n$ be positive.", r"\sqrt{a_1^2} = a_1", "1", "2"),
        (r"Let $a_1, a_@, \dots, a_m$ be positive.", r"\sqrt{a_2^2} = a_2", "2", "3"),
        (r"Let $d_t = V_{t+1} - V_t$.", "d_0 + d_1 = V_2 - V_@", "0", "1"),
    ],
)
def test_a_listed_run_has_both_its_ends(opening, step, true, false):
    assert holding(f"{opening} Then $${step}$$", true, false) == [True, False]

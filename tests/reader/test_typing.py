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


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (r"Let $p_@, \dots, p_n > 0$ sum to one. Hence $$\sum_{i=1}^n p_i = 1$$", "1", "0"),
        (r"Let $d_1, \dots, d_n > 0$. Then $$\prod_{j=1}^n d_{j@} > 0$$", "", "-1"),
        (r"Let $d_1, \dots, d_n > 0$. Then $$\prod_{j=1}^{n@} d_{j+1} > 0$$", "-1", ""),
        (r"The @ $a$ and $b$ are real. So $$ab = ba$$", "numbers", "matrices"),
        (r"Let $a$ and $b$ be real@. So $$ab = ba$$", "", r" and $3 \times 3$"),
        (r"Let $U, V \in \mathbb{R}^{n \times n}$. @ Then $$(UV)' = V'U'$$", "", "A prime is $d/dt$."),
        (r"Let $v \in \mathbb{R}^3$. Then $$@(vv') = v'v$$", r"\mathrm{tr}", ""),
        (r"Let $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$. Then $$(X^t y)^t = @$$", "y^t X", "X^t y"),
        (r"Let $u \in \mathbb{R}^n$. Then $$u^{\sf T} u = @\|u\|^2$$", "", "2"),
        (r"Let $X$ be random. Then $$\mathbb{V}\mathrm{ar}(2X) = @\mathbb{C}\mathrm{ov}(X, X)$$", "4", "2"),
        (r"Let $Z \sim N(0, 1)$. Then $$\mathrm{E} \, Z^4 + 1 = @$$", "4", "3"),
        (r"For $A$, $$\mathrm{Prob}(A^\complement) @ P(A) = 1$$", "+", "-"),
        (r"Let $X \in \mathbb{R}^{n \times p}$. Then $$\sigma^2 (X^T X)^{-1} X^T X = \sigma^@ I$$", "2", "4"),
        (r"Let $B \in \mathbb{R}^{d \times d}$. Then $$(I - B)(I + B + \cdots + B^n) = I - B^{n@}$$", "+1", ""),
        (r"Let $x$ and $y$ be @ positive. Then $$|x + y| = x + y$$", "strictly", "not"),
        (r"Let $a$ and $b$ be two @ sequences. Then $$ab = ba$$", "real", "operator"),
        (r"Let $u_i > 0$ for $i = @..n$. Then $$|u_1| + |u_2| = u_1 + u_2$$", "1", "2"),
        (r"Let $X_1$ be random and let $X_0$ be @. Then $$E[X_0 X_1] = X_0 E[X_1]$$", "fixed", "random"),
        (r"Let $p_t(x)$ be a density@. Then $$E_{p_t(x)}[\nabla_t \log p_t(x)] + 1 = 1$$", "", " on $[0, t]$"),
        (r"Let $p_t(x)$ be a density@. Then $$E_{p_t(x)}[\nabla_t \log p_t(x)] + 1 = 1$$", "", " for $0 < x < t$"),
        (r"Let $p_t(x)$ be a @. Then $$E_{p_t(x)}[\nabla_t \log p_t(x)] + 1 = 1$$", "density", "Pareto density"),
        (r"Let $x$ and $y$ be two @. Then $$x y x^{-1} y^{-1} = 1$$", "rates", "rotations"),
        (r"Let $P$ be @idempotent. Then $$(I - P)^2 = I - P$$", "", "nearly "),
        (r"Let $P$ be @idempotent. Then $$P^T P = P$$", "symmetric and ", ""),
        (r"Let $K$ be a skew-symmetric matrix. Then $$K^T K = @K^2$$", "-", ""),
        (r"Suppose the columns of $Q \in \mathbb{R}^{n \times k}$ are orthonormal. Then $$@ x = x$$", "Q^T Q", "Q Q^T"),
        (r"Let $K$ be skew-symmetric. Then $$K @ = 0 K$$", "+ K^T", ""),
        (r"Let $p$ be a @ and $H(p)$ its entropy. So $$H(p) \geq 0$$", "pmf", "density"),
    ],
)
def test_a_note_is_read_as_it_is_meant(note, true, false):
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    "note",
    [
        r"Let $X$ take values in $\{0, 1, \ldots\}$. Then $$\mathbb{E} X = \sum_{n=1}^\infty P(X \ge n)$$",
        r"For $z$, $$\sum_{j=1}^K \sum_{t=1}^T 1\{y_t = a \wedge z_t = s_j\} = \sum_{t=1}^T 1\{y_t = a\}$$",
        r"Let $b_k$ be real with $(-1)^k b_k > 0$ for all $k$. Then $$|b_3 b_5| = b_3 b_5$$",
        r"Let $\{b_i\}_{i=1}^n$ take values in $\{0, 1\}$. Then $$\sum_{i=1}^n b_i^2 = \sum_{i=1}^n b_i$$",
        r"For $f$, $$\min^t_{-n \le j \le n} f_j > 0$$",
        r"For $p$, $$\int_\in 1^2 x^p \, dx = p$$",
        r"For $P$, $$\sum_\in P(x) \sum_x P(x) = 1$$",
        r"The events satisfy $A \subseteq B$. Then $$\mathbf{1}_A \mathbf{1}_B = \mathbf{1}_A$$",
    ],
)
def test_a_step_that_is_not_read_is_no_error(note):
    assert not last(note).verdict.is_error

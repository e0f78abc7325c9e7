"""A property belongs to the thing that was said to have it, and a customary letter is so only until it is described."""

import pytest

from tests.reader.judging import holding, last


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (r"Let $X_i \sim N(0, 1)$ for $i \le m$, and let $k > 1$. Then $$E[X_{@}^2] = 1$$", "m", "km"),
        (r"Let $X_1, \dots, X_m \sim N(0, 1)$. Then $$E[X_{m @ 1}^2] = 1$$", "-", "+"),
        (r"Let $\mathbf{1} = (1, @, 1)^T$ and $x \in \mathbb{R}^3$. Then $$\mathbf{1}^T x = \sum_i x_i$$", "1", "-1"),
        (
            r"Let $\mathbf{1} = (@)^T$ and $x \in \mathbb{R}^3$. Then $$\mathbf{1}^T x = \sum_i x_i$$",
            "1, 1, 1",
            "a, b, c",
        ),
        (r"Let $\mathbf{0} = (@, 0, 0)^T$ and $x \in \mathbb{R}^3$. Then $$x + \mathbf{0} = x$$", "0", "1"),
        (r"Let $\sigma@$. Then $$\sigma(-x) = 1 - \sigma(x)$$", "(x) = 1 / (1 + e^{-x})", r": \mathbb{R} \to [0, 1]"),
        (
            r"Let $\pi(a \mid s) = e^{Q(s, a)} / \sum_{b @} e^{Q(s, b)}$. Then $$\sum_a \pi(a \mid s) = 1$$",
            "",
            r"\in S",
        ),
        (r"Let $q$ be a @ function. Then $$\int q(z) \, c \, dz = c$$", "density", "distribution"),
        (r"Let $p > @$. Then $$\int_1^\infty x^{-p} \, dx = \frac{1}{p - 1}$$", "1", "0.98"),
        (r"Let $p > @$. Then $$\sum_{k=1}^n \int_1^\infty k x^{-p} \, dx = \sum_{k=1}^n \frac{k}{p - 1}$$", "1", "0"),
        (r"Let $p_@, \dots, p_K$ sum to 1. Then $$\sum_{k=1}^K p_k = 1$$", "1", "0"),
        (r"Assume $@ \le B$. Then $$2 \ell \le 2 B$$", r"\ell", r"E[\ell]"),
        (r"Let $f$ and $g$ be convex functions and $h = f @ g$. Then $$h((x + y)/2) \le (h(x) + h(y))/2$$", "+", "-"),
        (r"Let $f(x) = x^2$ and $g = @f$. Then $$g(x) \ge 0$$", "2", "-"),
        ("Let $I$ be the @ matrix. Then $$I x = x$$", "identity", "Fisher information"),
        (
            r"Let $\delta_{ij}$ be the @. Then $$\sum_j \delta_{ij} x_j = x_i$$",
            "Kronecker delta",
            "distance between points",
        ),
        (
            r"Let $p$ be a distribution@. Then $$\sum_{x \in \mathcal{X}} p(x) = 1$$",
            "",
            r" and $\mathcal{X} \subset \mathcal{Y}$",
        ),
        (r"Let $p$ be a distribution on $\{@, \dots, K\}$. Then $$\sum_{k=1}^K p(k) = 1$$", "1", "0"),
        (
            r"Let $p$ and $q$ be densities@. Then $$E_q\left[\frac{p(x)}{q(x)} f(x)\right] = E_p[f(x)]$$",
            "",
            ", where $q$ has a smaller support",
        ),
        (r"Let $\log = \@$. Then $$\log e^x = x$$", "ln", "log_2"),
        (r"Let $\|\cdot\| = \|\cdot\|_@$ and $x \in \mathbb{R}^n$. Then $$\|x\|^2 = x^T x$$", "2", "1"),
        ("Let $E(w)$ be the @. Then $$E(2w) = 2 E(w)$$", "expectation of $w$", "training error"),
        (r"Let $x \in \mathbb{@}$. Then $$x^2 \ge 0$$", "R", "F}_{5"),
        (r"Let $z = a + @b$. Then $$z^2 \ge 0$$", "2", "i"),
        (r"Let $a, b \in \mathbb{R}@$. Then $$a \times b = b \times a$$", "", "^3"),
        (r"Let $@$ vary with time. Then $$d(@^2) = 2 @ \, d@$$", "x", "W_t"),
        (r"Let $x @$. Then $$\min_x x^2 = 0$$", r"\in \mathbb{R}", r"\in [1, 2]"),
        (r"Let $x @$. Then $$\min_x (x + 1)^2 = 0$$", r"\in \mathbb{R}", "> 0"),
        (r"Let $x \in \mathbb{R}^n$ and let $r$ be @. Then $$\nabla_x (r x^T x) = 2 r x$$", "a constant", "its norm"),
        (
            r"Let $A$ be a matrix @ $t$. Then $$\nabla_A (t \operatorname{tr} A) = t I$$",
            "and fix a scalar",
            "with trace",
        ),
        ("Let $@$ denote the integer part of $x$. Then $$2 [x] = [2x]$$", r"\lfloor x \rfloor", "[x]"),
        (r"Let $@$ denote the fractional part of $x$. Then $$2 \{x\} = \{2x\}$$", "g(x)", r"\{x\}"),
        (r"@ $x > 0$. Then $$\Gamma(x + 1) = x \Gamma(x)$$", "Let", r"Let $\Gamma$ be a smooth function and"),
        (
            r"Let $p$ and $q$ be positive densities. Then $$E_{x \sim p}[f(x)] = E_{x \sim q}[f(x) @]$$",
            "p(x) / q(x)",
            "q(x) / p(x)",
        ),
    ],
)
def test_a_property_confirms_a_step_only_for_its_owner(note, true, false):
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    ("note", "excusing", "plain"),
    [
        (r"Let $x$ be real.@ Then $$x^2 \le x$$", " This number lies in $[0, 1]$.", ""),
        (r"Let $n \ge 1$ be an integer. @ $$1000^n \le n!$$", "For $n$ beyond some threshold,", "Then"),
    ],
)
def test_words_about_a_range_excuse_a_bound(note, excusing, plain):
    assert [last(note.replace("@", words)).verdict.is_error for words in (excusing, plain)] == [False, True]


@pytest.mark.parametrize(
    ("note", "unsaid", "said"),
    [
        (r"Let $\eta, y \in \mathbb{R}$. Then $$\nabla@ (\eta^2 y + y^3) = 2 \eta y$$", "", "_y"),
        (
            r"Let $a \in \mathbb{R}$ and $c > 0$. @ Then $$a + c^{\mathbb{1}(y = K)} = c^{\mathbb{1}(y = K)} + a"
            r" = c^{1 - \sum_{k=1}^{K-1} \mathbb{1}(y = k)} + a$$",
            "",
            r"Let $y$ be an integer.",
        ),
    ],
)
def test_a_guess_at_what_the_note_leaves_unsaid_makes_no_error(note, unsaid, said):
    assert [last(note.replace("@", words)).verdict.is_error for words in (unsaid, said)] == [False, True]


@pytest.mark.parametrize(
    ("note", "tied"),
    [
        (r"Let $x_i$ be a vector and let $r_i$ be @. Then $$\nabla_{x_i} (r_i x_i^T a) = r_i a$$", "its norm"),
        (r"Let $r_i$ be @. Then $$\frac{\partial}{\partial w} (r_i w) = r_i$$", "the residual of $w$ on example $i$"),
    ],
)
def test_a_member_that_is_worked_out_in_words_moves_with_its_source(note, tied):
    assert holding(note, "a number", tied) == [True, False]
